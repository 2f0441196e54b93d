"""What formulas on y^2 = x^3 + ax + b must return: the group law, carried over from the model."""

from __future__ import annotations

from functools import partial
from typing import TypeAlias

from .._oracle.curves import MontgomeryCurve, MontgomeryPoint
from .._oracle.fields import OracleElement, OracleField
from .._strategies import curves, primes_in_class
from .cases import Case, Excluded, Fault, Specification, Values
from .draws import anything, draw_curve, draw_point, draw_scalar, one_point, plain_point, two_points
from .kinds import CURVE_KINDS
from .lines import Ratio

# The powers of Z under X and Y; an affine point has no Z.
Weights: TypeAlias = tuple[int, int] | None
AFFINE, PROJECTIVE, JACOBIAN = None, (1, 1), (2, 3)
_LARGEST_SMALL_SCALAR = 130
_LARGE_ORDER = 331  # a prime above every partial sum of a small scalar


def _a(curve: MontgomeryCurve) -> OracleElement:
    return (3 - curve.A**2) / (3 * curve.B**2)


def _three_b(curve: MontgomeryCurve) -> OracleElement:
    return (2 * curve.A**3 - 9 * curve.A) / (9 * curve.B**3)


def _affine(point: MontgomeryPoint) -> Ratio:
    return (point.x + point.curve.A / 3) / point.curve.B, point.y / point.curve.B


def _give(case: Case, weights: Weights, point: MontgomeryPoint) -> None:
    if not point:
        assert weights is not None
        scale = case.element(nonzero=True)
        X = scale**2 if weights == JACOBIAN else case.field(0)
        case.has_pole = True
        case.give(X, scale ** weights[1], case.field(0))
        return
    x, y = _affine(point)
    case.notes.append(f"{point} is {x, y} on y^2 = x^3 + ax + b, with a = {_a(point.curve)}")
    if weights is None:
        case.give(x, y)
    else:
        Z = case.element(nonzero=True)
        case.give(x * Z ** weights[0], y * Z ** weights[1], Z)


def _want(case: Case, weights: Weights, label: str, point: MontgomeryPoint) -> None:
    expected = _affine(point) if point else "infinity"
    case.has_pole |= not point

    def judge(got: Values) -> Fault | None:
        found: object = tuple(got)
        if weights is not None and got[2]:
            found = got[0] / got[2] ** weights[0], got[1] / got[2] ** weights[1]
        elif weights is not None and got[1] and (weights == JACOBIAN or not got[0]):
            found = "infinity"
        return None if found == expected else Fault(f"{label} is {found}, but should be {expected}")

    case.want(2 if weights is None else 3, judge)


def _double(case: Case, source: Weights, target: Weights) -> None:
    P = one_point(case, anything if source == JACOBIAN else bool if target else lambda P: bool(P.y))
    _give(case, source, P)
    case.give(_a(P.curve))
    _want(case, target, "[2]P", 2 * P)


def _sum(case: Case, first: Weights, second: Weights) -> None:
    P, Q = two_points(case, lambda P, Q: P.x != Q.x)
    _give(case, first, P)
    _give(case, second, Q)
    _want(case, first, "P + Q", P + Q)


def _complete_sum(case: Case) -> None:
    P, Q = two_points(case, lambda P, Q: P == Q or bool(2 * (P - Q)))
    _give(case, PROJECTIVE, P)
    _give(case, PROJECTIVE, Q)
    case.give(_a(P.curve), _three_b(P.curve))
    _want(case, PROJECTIVE, "P + Q", P + Q)


def _normalised(case: Case) -> None:
    P = one_point(case)
    _give(case, JACOBIAN, P)
    _want(case, AFFINE, "P", P)


def _double_plus_half(case: Case) -> None:
    P = one_point(case, lambda P: bool(2 * P and 3 * P))
    (x, y), (x2, y2) = _affine(P), _affine(2 * P)
    Z = case.element(nonzero=True)
    U = 2 * y * Z**4  # a Jacobian doubling's 2YZ
    case.give(x2 * U**2, y2 * U**3, U, x * Z**2, y * Z**3)
    _want(case, JACOBIAN, "[3]P", 3 * P)


def _point_of_large_order(case: Case, k: int) -> MontgomeryPoint:
    """A point for which no partial sum on the way to [k]P, in any window, is exceptional."""
    if case.focus:
        curve = draw_curve(case, torsion=_LARGE_ORDER)
    else:
        case.wanted("curve", CURVE_KINDS)
        curve = case.draw(curves(OracleField(case.draw(primes_in_class(503, 4)))))
    P = multiple = plain_point(case, curve)
    # A scalar of full size comes with a field in which a small order is all that can go wrong.
    for _ in range(2 * (min(k, _LARGEST_SMALL_SCALAR) + 32)):
        if not (multiple := multiple + P):
            raise Excluded
    case.use(curve, P=P)
    return P


def _multiple(
    case: Case, target: Weights, largest: int | None = None, least: int = 1, with_b: bool = False
) -> None:
    k = case.integer(2, largest) if largest else draw_scalar(case, least, _LARGEST_SMALL_SCALAR)
    P = _point_of_large_order(case, k)
    _give(case, AFFINE, P)
    case.give(_a(P.curve), *[_three_b(P.curve)] * with_b, k)
    _want(case, target, f"[{k}]P", k * P)


def _doublings(case: Case, target: Weights, then_add: bool = False) -> None:
    n = case.integer(1, 8)
    P = one_point(case, lambda P: bool((1 << n) * P if target is AFFINE else P))
    label, result = f"[2^{n}]P", (1 << n) * P
    _give(case, AFFINE, P)
    if then_add:
        Q = draw_point(case, P.curve, lambda Q: Q.x != result.x, "Q")
        _give(case, AFFINE, Q)
        label, result = f"{label} + Q", result + Q
    case.give(_a(P.curve), n)
    _want(case, target, label, result)


SPECIFICATIONS: dict[str, Specification] = {
    "weierstrass.affine_double": partial(_double, source=AFFINE, target=AFFINE),
    "weierstrass.projective_double": partial(_double, source=PROJECTIVE, target=PROJECTIVE),
    "weierstrass.jacobian_double": partial(_double, source=JACOBIAN, target=JACOBIAN),
    "weierstrass.affine_add": partial(_sum, first=AFFINE, second=AFFINE),
    "weierstrass.projective_add_affine": partial(_sum, first=PROJECTIVE, second=AFFINE),
    "weierstrass.jacobian_add_affine": partial(_sum, first=JACOBIAN, second=AFFINE),
    "weierstrass.complete_add": _complete_sum,
    "weierstrass.jacobian_to_affine": _normalised,
    "weierstrass.affine_multiply": partial(_multiple, target=AFFINE),
    "weierstrass.projective_multiply": partial(_multiple, target=AFFINE),
    "weierstrass.jacobian_multiply": partial(_multiple, target=AFFINE),
    "weierstrass.window_multiply": partial(_multiple, target=AFFINE, with_b=True),
    "eisi.double_affine": partial(_double, source=AFFINE, target=JACOBIAN),
    "eisi.double": partial(_double, source=JACOBIAN, target=JACOBIAN),
    "eisi.add_affine": partial(_sum, first=JACOBIAN, second=AFFINE),
    "eisi.add": partial(_sum, first=JACOBIAN, second=JACOBIAN),
    "eisi.add_half": _double_plus_half,
    "eisi.repeated_double": partial(_doublings, target=JACOBIAN),
    "eisi.direct_double": partial(_doublings, target=AFFINE),
    "eisi.direct_double_add": partial(_doublings, target=AFFINE, then_add=True),
    "eisi.multiple": partial(_multiple, target=JACOBIAN, largest=32),
    "eisi.direct_multiple": partial(_multiple, target=AFFINE, largest=32),
    "eisi.double_and_add": partial(_multiple, target=AFFINE, least=2),
    "eisi.base32": partial(_multiple, target=AFFINE),
}
