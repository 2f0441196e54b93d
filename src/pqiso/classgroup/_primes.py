"""The primes p = f * 2^e - 1 at which the action works."""

from __future__ import annotations

import random
from functools import lru_cache
from typing import SupportsIndex

from .._native.field import MAX_BITS
from .._util.coerce import as_choice, as_int, describe
from .._util.primes import is_prime, trust_prime, valuation
from . import _forms as forms
from ._errors import UnsuitablePrime
from ._routes import short_route

NAMED = {
    "pegasis-500": (33 << 503) - 1,
    "pegasis-1000": (15 << 1004) - 1,
    "pegasis-1500": (9 << 1551) - 1,
    "pegasis-2000": (51 << 2026) - 1,
    "pegasis-4000": (63 << 4084) - 1,
}
NAMES = tuple(NAMED)

_MOST_COFACTOR = 1 << 14  # the time of the norm equation grows in proportion to f
_LEAST_EXPONENT = 13
_SURE_BITS = 160
_PROBES, _LEAST_SOLVED = 48, 12


def as_prime(value: str | SupportsIndex) -> int:
    if isinstance(value, str):
        p = NAMED[as_choice(value, "class group", NAMES)]
        trust_prime(p)
        return p
    return _checked(as_int(value, "p"))


@lru_cache(maxsize=64)
def _checked(p: int) -> int:
    if not 0 < p.bit_length() <= MAX_BITS or p < 0:
        raise UnsuitablePrime(f"p must be a prime of at most {MAX_BITS} bits, not {describe(p)}")
    e = valuation(p + 1, 2)
    cofactor = (p + 1) >> e
    if cofactor >= _MOST_COFACTOR:
        raise UnsuitablePrime(
            f"p must be f * 2^e - 1 with f below {_MOST_COFACTOR}, but here e is {e} and f is "
            f"{describe(cofactor)}; for a prime of CSIDH's shape, use pqiso.csidh"
        )
    if not is_prime(p):
        raise UnsuitablePrime(f"{cofactor} * 2^{e} - 1 is not a prime")
    if e < _LEAST_EXPONENT or (p.bit_length() < _SURE_BITS and not _has_solutions(p)):
        raise UnsuitablePrime(
            f"the prime {cofactor} * 2^{e} - 1 is too small: its norm equation has too few "
            "solutions; take a larger power of 2 or a smaller cofactor, such as 2^17 - 1"
        )
    return p


def _has_solutions(p: int) -> bool:
    """Whether so many classes need only one chain that each other is soon split into two such."""
    rng, solved = random.Random(0), 0
    for _ in range(_PROBES):
        route = short_route(forms.sample(p, rng), p)
        solved += bool(route and route.kernels)
        if solved == _LEAST_SOLVED:
            return True
    return False
