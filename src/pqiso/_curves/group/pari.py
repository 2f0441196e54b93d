"""Counting points with PARI, which is the optional extra `pari`, and a part of Sage."""

from __future__ import annotations

import signal
import sys
import threading
from importlib.util import find_spec
from typing import Any

from .equation import Equation

# Schoof, Elkies and Atkin's method takes minutes at this size.
MAX_PARI_BITS = 640
_MOST_STACK_BYTES = 1 << 32


def _cypari2() -> Any:
    """Its import takes over our signals. We leave it only a Ctrl-C that nobody handles."""
    names = ("SIGHUP", "SIGINT", "SIGALRM", "SIGTERM")
    handlers = {n: signal.getsignal(n) for n in (getattr(signal, name) for name in names)}
    is_new = "cysignals" not in sys.modules
    import cypari2

    for number, handler in handlers.items() if is_new else ():
        if handler not in (None, signal.default_int_handler):
            signal.signal(number, handler)
    return cypari2


def why_not(curve: Equation) -> str | None:
    """Why PARI cannot count this curve's points here and now, if it cannot."""
    if curve.field.size.bit_length() > MAX_PARI_BITS:
        return f"pqiso does not count an ordinary curve over more than {MAX_PARI_BITS} bits"
    if find_spec("cypari2") is None:
        return (
            "counting an ordinary curve over so large a field needs the extra `pari`, which "
            "pip install 'pqiso[pari]' adds"
        )
    if threading.current_thread() is not threading.main_thread():
        return "PARI counts points only on the main thread, so call E.order() there first"
    return None


def count_with_pari(curve: Equation) -> int:
    """The number of points. `why_not` must have given None."""
    pari = _cypari2().Pari()
    size, most = pari.stacksize(), pari.stacksizemax()
    if most < _MOST_STACK_BYTES // 4:  # this reserves addresses, and takes memory only as needed
        pari.allocatemem(size, _MOST_STACK_BYTES, silent=True)
        pari.default("debugmem", 0)
    field, coefficients = curve.field, curve.without_B()
    if field.degree == 1:
        return int(pari.ellinit([int(a) for a in coefficients], field.p).ellcard())
    t = pari.ffgen(pari.Polrev(field.modulus) * pari.Mod(1, field.p))
    values = [pari.Polrev(a.coefficients).subst("x", t) * t**0 for a in coefficients]
    return int(pari.ellinit(values).ellcard())
