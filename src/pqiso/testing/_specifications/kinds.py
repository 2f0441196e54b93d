"""The kinds of input on which formulas break: how to recognise each, and how to find one."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from .._oracle.curves import AnyPoint, MontgomeryCurve, OracleCurve, OraclePoint
from .._oracle.fields import OracleElement, OracleField
from .._oracle.search import next_prime, points_of_order

CURVE_KINDS = ("j = 0", "j = 1728", "A = 0", "A = 6")
_ORDERS = {"order 2": 2, "order 3": 3, "order 4": 4}
_ABSCISSAS = {"x = 0": 0, "x = 1": 1, "x = -1": -1}
POINT_KINDS = ("infinity", *_ORDERS, *_ABSCISSAS)
_DIFFERENCES = {f"difference of {kind}": kind for kind in _ORDERS}
PAIR_KINDS = ("equal points", "opposite points", *_DIFFERENCES)
KERNEL_KINDS = ("kernel generator", "kernel point")
SCALAR_KINDS = ("scalar 0", "scalar 1", "full-size scalar")
ELEMENT_KINDS = {"element 0": 0, "element 1": 1, "element -1": -1}
KINDS = (*CURVE_KINDS, *POINT_KINDS, *PAIR_KINDS, *KERNEL_KINDS, *SCALAR_KINDS, *ELEMENT_KINDS)

FULL_SIZE_BITS = 1030  # just past sixteen words, so above every scalar of SIKE and CSIDH-1024
_J_OF_A_6 = 287496


def large_field() -> OracleField:
    """A field in which no multiple of a point is exceptional by chance."""
    return OracleField(next_prime((1 << 61) - 1, 4))


def kinds_of_curve(curve: OracleCurve) -> set[str]:
    """A Weierstrass curve has no A, so it counts as A = 0 or 6 if its j is that of such a curve."""
    j = curve.j_invariant()
    tests = [j == 0, j == 1728, j == 1728, j == _J_OF_A_6]
    if isinstance(curve, MontgomeryCurve):
        tests[2:] = curve.A == 0, curve.A == 6
    return {kind for kind, holds in zip(CURVE_KINDS, tests, strict=True) if holds}


def kinds_of_point(P: AnyPoint) -> set[str]:
    if not P:
        return {"infinity"}
    kinds = {kind for kind, x in _ABSCISSAS.items() if P.x == x}
    if not (double := P + P):
        kinds.add("order 2")
    elif double.x == P.x:
        kinds.add("order 3")
    elif not P.curve.cubic(double.x):
        kinds.add("order 4")
    return kinds


def kinds_of_pair(P: AnyPoint, Q: AnyPoint) -> set[str]:
    difference = kinds_of_point(P - Q)
    kinds = {kind for kind, order in _DIFFERENCES.items() if order in difference}
    return kinds | {kind for kind, R in zip(PAIR_KINDS, (Q, -Q), strict=False) if P == R}


def kinds_in_kernel(P: AnyPoint, K: AnyPoint, phi: Callable[[AnyPoint], object]) -> set[str]:
    if not P or phi(P):
        return set()
    return set(KERNEL_KINDS) if P.x == K.x else {"kernel point"}


def kinds_of_scalar(k: int) -> set[str]:
    return {f"scalar {k}"} if k in (0, 1) else {"full-size scalar"} if k >> 255 else set()


def special_coefficient(field: OracleField, kind: str) -> OracleElement | None:
    """The A of a Montgomery curve of that kind. For j = 1728 it is the one that is not 0."""
    if kind.startswith("A"):
        return field(0 if kind == "A = 0" else 6)
    square = field(3) if kind == "j = 0" else field(9) / 2
    return square.sqrt() if square.is_square() else None


def special_points(curve: OracleCurve, kind: str) -> list[OraclePoint[Any]]:
    """Points of one of the `POINT_KINDS`, or the differences that one of the `PAIR_KINDS` needs."""
    kind = _DIFFERENCES.get(kind, kind)
    if kind in _ABSCISSAS:
        point = curve.lift(_ABSCISSAS[kind])
        return [point] if point else []
    if kind not in _ORDERS:
        return [curve.infinity]
    # On a Montgomery curve, x = 0 and x = +-1 have orders 2 and 4, but are kinds of their own.
    apart = _ABSCISSAS.values() if isinstance(curve, MontgomeryCurve) else ()
    return [P for P in points_of_order(curve, _ORDERS[kind]) if P.x not in apart]


def partners(P: OraclePoint[Any], kind: str) -> list[OraclePoint[Any]]:
    """Points Q for which (P, Q) is one of the `PAIR_KINDS`."""
    if kind == "opposite points":
        return [-P]
    return [P - difference for difference in special_points(P.curve, kind)]


def kernel_point(K: OraclePoint[Any], order: int, kind: str, random: Random) -> OraclePoint[Any]:
    """The generator K, or another finite point of its group."""
    if kind == "kernel generator" or order == 2:
        return K
    return random.randint(2, max(2, order - 2)) * K
