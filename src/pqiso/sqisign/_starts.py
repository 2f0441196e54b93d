"""From a hint to the two points from which a basis is made, as the program takes them.

The four elements (n, d, u, v) stand for x = (A n + u)/d and x = (v - A(n + d))/d.
"""

from __future__ import annotations

from functools import lru_cache

from .._util.coerce import encode_integers
from ._parameters import Parameters

# The index 0 stands for a search from 128 on. The designers' code gives up after this many values.
_FIRST_SEARCHED, _SEARCH_LENGTHS = 128, (256, 1024)


@lru_cache(maxsize=1024)
def encoded(parameters: Parameters, index: int, flag: int) -> bytes:
    """The hint for x = -A/(1 + index i) if the flag is set, and otherwise for x = index A."""
    n, d = ((parameters.p - 1, 0), (1, index)) if flag else ((index, 0), (1, 0))
    return encode_integers((*n, *d, 0, 0, 0, 0), parameters.integer_bytes)


@lru_cache(maxsize=16)
def of_e0(parameters: Parameters) -> bytes:
    """No hint works for A = 0, which has a fixed basis. The program multiplies by the cofactor."""
    from .. import deuring

    undo = pow(parameters.cofactor, -1, 2**parameters.f)
    P, Q = ((undo * point).x for point in deuring.Correspondence(parameters.p).basis(parameters.f))
    return encode_integers((0, 0, 1, 0, P.re, P.im, Q.re, Q.im), parameters.integer_bytes)


def for_curve(parameters: Parameters, coefficient: bytes, hint: int) -> bytes | None:
    """The hint on the curve with this encoded A, or None if its search finds nothing."""
    index, flag = divmod(hint, 2)
    if not any(coefficient):
        return of_e0(parameters)
    if index:
        return encoded(parameters, index, flag)
    from .._curves import Fp2  # an honest signer almost never needs this

    F = Fp2(parameters.p)
    A = F.from_bytes(coefficient)
    for index in range(_FIRST_SEARCHED, _FIRST_SEARCHED + _SEARCH_LENGTHS[flag]):
        x = -A / F(1, index) if flag else index * A
        if not (flag and F(1, index).is_square()) and (x * (x * (x + A) + 1)).is_square():
            return encoded(parameters, index, flag)
    return None
