"""The curves, points and scalars of a case: at random, or of the kind that the case is to try."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from math import lcm

from .._oracle.curves import AtInfinity, MontgomeryCurve, MontgomeryPoint
from .._oracle.fields import OracleField
from .._oracle.search import find_kernel, find_point, supersingular_prime, supersingular_walk
from .._strategies import curves, kernels
from . import kinds as _kinds
from .cases import Case, Excluded

_SMALL_SCALARS = 1 << 12


def anything(*_: object) -> bool:
    return True


def special_field(case: Case, torsion: int, degree: int) -> OracleField:
    """For a directed case. With p = -1 mod 24, each special curve is supersingular over Fp."""
    if case.focus and case.focus.kind == "full-size scalar":
        return _kinds.large_field()
    above = 300 << case.integer(0, 2)
    return OracleField(supersingular_prime(lcm(24, torsion), above), degree)


def draw_curve(case: Case, torsion: int = 1, degree: int = 2) -> MontgomeryCurve:
    """Any curve. In a directed case it has every special point, and points of order `torsion`."""
    kind = case.wanted("curve", _kinds.CURVE_KINDS)
    if case.focus is None:
        return case.draw(curves())
    field = special_field(case, torsion, degree)
    if case.focus.kind == "full-size scalar":
        return MontgomeryCurve(field, field(case.integer(3, field.p - 3)), field(1))
    if kind is None:
        return supersingular_walk(field, (1, 2, 3, case.integer(0, 1)))
    A = _kinds.special_coefficient(field, kind)
    assert A is not None
    return MontgomeryCurve(field, A, field(1))


def draw_kernel(case: Case, order: int, degree: int | None = None) -> MontgomeryPoint:
    """A point of that order. For an even order, its group does not hold (0, 0)."""
    if case.focus is None:
        case.wanted("curve", _kinds.CURVE_KINDS)
        return case.draw(kernels(order, degree=degree))
    curve = draw_curve(case, order, degree or (case.integer(1, 2) if order % 2 else 2))
    return find_kernel(curve, case.integer(0, curve.field.order - 1), order)


def first_accepted(
    points: Iterable[MontgomeryPoint], accept: Callable[[MontgomeryPoint], bool]
) -> MontgomeryPoint:
    for point in points:
        with suppress(AtInfinity):
            if accept(point):
                return point
    raise Excluded


def plain_point(
    case: Case, curve: MontgomeryCurve, accept: Callable[[MontgomeryPoint], bool] = bool
) -> MontgomeryPoint:
    point = find_point(curve, case.integer(0, curve.field.order - 1), accept=accept)
    if point is None:
        raise Excluded
    return point


def draw_point(
    case: Case,
    curve: MontgomeryCurve,
    accept: Callable[[MontgomeryPoint], bool] = bool,
    name: str = "P",
) -> MontgomeryPoint:
    """A point that meets the precondition `accept`, which by default rules out infinity alone."""
    if kind := case.wanted(name, _kinds.POINT_KINDS):
        point = first_accepted(_kinds.special_points(curve, kind), accept)
    else:
        point = plain_point(case, curve, accept)
    case.kinds |= _kinds.kinds_of_point(point)
    return point


def one_point(case: Case, accept: Callable[[MontgomeryPoint], bool] = bool) -> MontgomeryPoint:
    curve = draw_curve(case)
    P = draw_point(case, curve, accept)
    case.use(curve, P=P)
    return P


def two_points(
    case: Case, accept: Callable[[MontgomeryPoint, MontgomeryPoint], bool]
) -> tuple[MontgomeryPoint, MontgomeryPoint]:
    curve = draw_curve(case)
    P = Q = plain_point(case, curve, lambda P: bool(P.x))
    if kind := case.wanted("P", _kinds.POINT_KINDS):
        P = first_accepted(_kinds.special_points(curve, kind), lambda P: accept(P, Q))
    elif kind := case.wanted("P and Q", _kinds.PAIR_KINDS):
        Q = first_accepted(_kinds.partners(P, kind), lambda Q: accept(P, Q))
    else:
        Q = draw_point(case, curve, lambda Q: accept(P, Q), "Q")
    case.kinds |= _kinds.kinds_of_point(P) | _kinds.kinds_of_point(Q) | _kinds.kinds_of_pair(P, Q)
    case.use(curve, P=P, Q=Q)
    return P, Q


def draw_scalar(case: Case, least: int = 0, most: int = _SMALL_SCALARS, name: str = "k") -> int:
    """A scalar from `least` to `most`, or one of full size."""
    kind = case.wanted(name, _kinds.SCALAR_KINDS)
    if kind == "full-size scalar":
        k = case.integer(1 << _kinds.FULL_SIZE_BITS - 1, (1 << _kinds.FULL_SIZE_BITS) - 1)
    else:
        k = case.integer(least, most) if kind is None else _kinds.SCALAR_KINDS.index(kind)
    if k < least:
        raise Excluded
    case.kinds |= _kinds.kinds_of_scalar(k)
    return k
