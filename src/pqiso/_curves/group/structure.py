"""The group of a curve's points: its shape, its generators, and lists of its elements."""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd

from ..._fields import factor_fully
from ..._util.coerce import describe
from ..._util.errors import InvalidParameters
from .counting import annihilator, count_points
from .equation import Equation
from .point import Point, infinity
from .torsion import basis, sylow_basis

MAX_LISTED_POINTS = 1 << 20


def check_listable(count: int, what: str) -> None:
    """Refuse a list that would be too long."""
    if count > MAX_LISTED_POINTS:
        raise InvalidParameters(
            f"{what} is {describe(count)}, and pqiso lists at most {MAX_LISTED_POINTS} points"
        )


def group_structure(curve: Equation) -> tuple[int, int]:
    """(n1, n2) such that the group is Z / n1 times Z / n2, where n2 divides n1."""
    order, n2 = count_points(curve), 1
    if (exponent := annihilator(curve)) != order:
        return exponent, exponent
    for ell, _ in factor_fully(gcd(order, curve.field.size - 1)):  # by the Weil pairing
        if order % ell**2 == 0:
            n2 *= ell ** sylow_basis(curve, ell)[3]
    return order // n2, n2


def group_generators(curve: Equation) -> list[Point]:
    """Independent points of the orders in `group_structure`, without those of order 1."""
    n1, n2 = group_structure(curve)
    if n1 == n2 > 1:
        return list(basis(curve, n1))
    P = Q = infinity(curve)
    for ell, _ in factor_fully(n1, "the order of the curve"):
        first, _, second, _ = sylow_basis(curve, ell)
        P, Q = P + first, Q + second
    return [T for T in (P, Q) if T]


def coset(start: Point, generators: Iterable[Point]) -> list[Point]:
    """The sums of a point with each element of the group that the generators span."""
    found = [start]
    for generator in generators:
        known, layer = set(found), found.copy()
        while layer[0] + generator not in known:
            layer = [T + generator for T in layer]
            found += layer
    return found


def sorted_points(points: Iterable[Point]) -> list[Point]:
    """Infinity comes first, and the others go by the coefficients of x and then of y."""
    return sorted(points, key=lambda P: P.x.coefficients + P.y.coefficients if P else [])


def all_points(curve: Equation) -> list[Point]:
    """Every point over the field."""
    if curve.field.size > 2 * MAX_LISTED_POINTS:  # so there is no need to count them
        check_listable(curve.field.size, "the size of the field")
    check_listable(count_points(curve), "the number of points")
    return sorted_points(coset(infinity(curve), group_generators(curve)))
