"""What formulas within one curve, and maps between its models, must return: the group law."""

from __future__ import annotations

from functools import partial

from hypothesis import assume
from hypothesis import strategies as st

from .._oracle.curves import MontgomeryCurve, MontgomeryPoint, OraclePoint
from .._oracle.fields import OracleElement, OracleField
from .._strategies import curves, elements, fields, primes_in_class
from .cases import Case, Excluded, Fault, Specification, Values
from .draws import (
    anything,
    draw_curve,
    draw_kernel,
    draw_point,
    draw_scalar,
    one_point,
    special_field,
    two_points,
)
from .kinds import CURVE_KINDS
from .lines import CLN, EDWARDS, MONTGOMERY, W_PRODUCT, W_RATIO, LineCoordinates, Ratio


def _is_generic(coordinates: LineCoordinates, *points: MontgomeryPoint) -> bool:
    """Whether each coordinate is neither 0 nor infinity, as a difference's must be."""
    return all(all(coordinates.point(point)) for point in points)


def _a24(curve: MontgomeryCurve) -> OracleElement:
    return (curve.A + 2) / 4


def _want_multiple(case: Case, at: LineCoordinates, P: MontgomeryPoint, k: int) -> None:
    case.give_points(at, P)
    case.give_curve(at, P.curve)
    case.want_point(at, f"[{k}]P", k * P)


def _multiple(case: Case, at: LineCoordinates, k: int, generic: bool = False) -> None:
    _want_multiple(case, at, one_point(case, lambda P: not generic or _is_generic(at, P)), k)


def _sum(
    case: Case,
    at: LineCoordinates,
    *,
    double: bool = False,
    generic_in: LineCoordinates | None = None,
    affine_difference: bool = False,
    affine_curve: bool = False,
) -> None:
    P, Q = two_points(case, lambda P, Q: _is_generic(generic_in or at, P - Q))
    case.give_points(at, P, Q)
    if affine_difference:
        case.give((P - Q).x)
    else:
        case.give_points(at, P - Q)
    if affine_curve:
        case.give(_a24(P.curve))
    elif double:
        case.give_curve(at, P.curve)
    if double:
        case.want_point(at, "[2]P", 2 * P)
    case.want_point(at, "P + Q", P + Q)


def _fixed_sum(case: Case) -> None:
    P, Q = two_points(case, lambda P, Q: Q.x != 1 and _is_generic(MONTGOMERY, P - Q))
    case.give_points(MONTGOMERY, P, P - Q)
    case.give((Q.x + 1) / (Q.x - 1))
    case.want_point(MONTGOMERY, "P + Q", P + Q)


def _ladder(case: Case) -> None:
    P, k = one_point(case, lambda P: bool(P.x)), draw_scalar(case)
    _want_multiple(case, MONTGOMERY, P, k)
    case.give(k)


def _chain(case: Case) -> None:
    k = case.ell or 2 * case.integer(1, 30) + 1
    # An odd order well above k keeps the chain away from (0, 0) and infinity.
    P = draw_kernel(case, 4 * k + 1)
    case.use(P.curve, P=P)
    _want_multiple(case, MONTGOMERY, P, k)
    case.give(k)


def _elligator(case: Case, base_curve: bool) -> None:
    if case.focus:
        A = draw_curve(case, degree=1).A
        case.field = field = A.field
    else:
        case.wanted("curve", () if base_curve else CURVE_KINDS)
        case.field = field = case.draw(fields(degree=1))
        A = field(0) if base_curve else case.element(nonzero=True)
    u = case.element(nonzero=True)
    if A * A == 4 or not (base_curve or (A and u * u != 1)):
        raise Excluded
    curve = MontgomeryCurve(field, A, field(1))
    case.use(curve, u=u)
    if not base_curve:
        case.give_curve(CLN, curve)
    case.give(u)

    def judge(got: Values) -> Fault | None:
        X, other_X, Z, t = got
        if not Z:
            return Fault("Z is 0")
        on_curve, on_twist = (X, other_X) if t.is_square() else (other_X, X)
        if curve.cubic(on_curve / Z).is_square() and (-curve.cubic(on_twist / Z)).is_square():
            return None
        return Fault(f"x = {on_curve / Z} should be on the curve, and {on_twist / Z} on the twist")

    case.want(4, judge)


def _three_generic_points(case: Case) -> tuple[MontgomeryPoint, MontgomeryPoint]:
    return two_points(case, lambda P, Q: _is_generic(MONTGOMERY, P, Q, P - Q))


def _ladder3(case: Case, affine: bool) -> None:
    (P, Q), k = _three_generic_points(case), draw_scalar(case)
    if affine:
        case.give(P.x, Q.x, (P - Q).x)
    else:
        partial_sum, power = P, Q
        for position in range(k.bit_length()):
            if not _is_generic(MONTGOMERY, partial_sum, partial_sum - power):
                raise Excluded
            partial_sum, power = partial_sum + (k >> position & 1) * power, power + power
        case.give_points(MONTGOMERY, P, Q, P - Q)
    case.give(_a24(P.curve), k)
    case.want_point(MONTGOMERY, f"P + [{k}]Q", P + k * Q)


def _curve_through_points(case: Case, affine: bool) -> None:
    P, Q = _three_generic_points(case)
    if affine:
        case.give(P.x, Q.x, (P - Q).x)
    else:
        case.give_points(MONTGOMERY, P, Q, P - Q)
    case.want_curve(MONTGOMERY, P.curve)


def _any_curve(case: Case) -> MontgomeryCurve:
    curve = draw_curve(case)
    case.use(curve)
    return curve


def _j_invariant(case: Case, at: LineCoordinates) -> None:
    curve = _any_curve(case)
    case.give_curve(at, curve)
    case.want_ratio("j", (curve.j_invariant(), curve.field(1)))


def _inverses(case: Case) -> None:
    case.field = case.draw(fields())
    values = case.draw(st.lists(elements(case.field, nonzero=True), min_size=3, max_size=3))
    case.give(*values)
    case.want_exactly("the list of inverses", *(1 / value for value in values))


def _point_map(
    case: Case, source: LineCoordinates, target: LineCoordinates, with_curve: bool = False
) -> None:
    P = one_point(case, anything)
    case.give_points(source, P)
    if with_curve:
        case.give_curve(source, P.curve)
    case.want_point(target, "P", P)


def _curve_map(case: Case, source: LineCoordinates, target: LineCoordinates) -> None:
    curve = _any_curve(case)
    case.give_curve(source, curve)
    case.want_curve(target, curve)


def _twisted_coefficients(curve: MontgomeryCurve) -> Ratio:
    return (curve.A + 2) / curve.B, (curve.A - 2) / curve.B


def _coefficient_map(case: Case, to_edwards: bool) -> None:
    curve = _any_curve(case)
    montgomery, edwards = (curve.A, curve.B), _twisted_coefficients(curve)
    case.give(*(montgomery if to_edwards else edwards))
    case.want_exactly("the curve", *(edwards if to_edwards else montgomery))


def has_edwards_image(*points: MontgomeryPoint) -> bool:
    return all(point and point.y and point.x != -1 for point in points)


def edwards_image(point: MontgomeryPoint) -> Ratio:
    """The point on the twisted Edwards curve."""
    if not point or not point.x:
        field = point.curve.field
        return field(0), field(-1 if point else 1)
    return point.x / point.y, (point.x - 1) / (point.x + 1)


def _edwards_sum(case: Case) -> None:
    def accept(P: MontgomeryPoint, Q: MontgomeryPoint) -> bool:
        return all(not R or not R.x or has_edwards_image(R) for R in (P, Q, P + Q, P - Q))

    P, Q = two_points(case, accept)
    case.give(*edwards_image(P), *edwards_image(Q), *_twisted_coefficients(P.curve))
    case.want_exactly("P + Q", *edwards_image(P + Q))


def _affine_map(case: Case, to_edwards: bool) -> None:
    P = one_point(case, has_edwards_image)
    case.give(*((P.x, P.y) if to_edwards else edwards_image(P)))
    case.want_exactly("the point", *(edwards_image(P) if to_edwards else (P.x, P.y)))


def _untwisted_map(case: Case) -> None:
    A = draw_curve(case).A
    case.field = A.field
    root = case.element(nonzero=True)
    curve = MontgomeryCurve(A.field, A, (A + 2) / root**2)
    P = draw_point(case, curve, has_edwards_image)
    case.use(curve, P=P)
    x, y = edwards_image(P)
    case.give(P.x, P.y, root)
    case.want_exactly("the point", root * x, y)


def _sampled_point(case: Case) -> None:
    # Every x lies on the curve or on its twist, so choose B to suit it.
    A = draw_curve(case).A
    untwisted = MontgomeryCurve(A.field, A, A + 2)
    x = case.draw(elements(A.field).filter(lambda x: x != -1 and untwisted.cubic(x)))
    P = OraclePoint(MontgomeryCurve(A.field, A, untwisted.cubic(x)), (x, A.field(1)))
    case.use(P.curve, P=P)
    case.give((x - 1) / (x + 1), (A - 2) / (A + 2))
    case.want_point(W_PRODUCT, "P", P)
    rational = untwisted.lift(x) is not None
    complaint = Fault(f"rhs should {'' if rational else 'not '}be a square")
    case.want(1, lambda got: None if got[0].is_square() == rational else complaint)


def _csidh_key(case: Case, export: bool) -> None:
    field = OracleField(case.draw(primes_in_class(11, 24)))
    curve = case.draw(curves(field, torsion=3))
    if case.wanted("curve", ["A = 0"]):
        curve = MontgomeryCurve(field, field(0), field(1))
    case.use(curve)
    # The Edwards curve is B y^2 = x^3 + A x^2 + x with B = A + 2, for one of A and -A.
    untwisted = next(
        candidate
        for candidate in (MontgomeryCurve(field, A, A + 2) for A in (curve.A, -curve.A))
        if candidate.is_isomorphic(curve)
    )
    case.give_curve(*((EDWARDS, untwisted) if export else (MONTGOMERY, curve)))
    case.want_curve(*((MONTGOMERY, curve) if export else (EDWARDS, untwisted)))


def _distorted(case: Case, with_scalar: bool) -> None:
    case.field = base = special_field(case, 1, 1) if case.focus else case.draw(fields(degree=1))
    field = OracleField(base.p, 2)
    curve = MontgomeryCurve(field, field(0), field(1))
    k = draw_scalar(case, 1) if with_scalar else -1

    def accept(P: MontgomeryPoint) -> bool:
        return bool(P.x) and (not with_scalar or bool(k * P and (k + 1) * P))

    real = draw_point(case, MontgomeryCurve(base, base(0), base(1)), accept)
    P = OraclePoint(curve, (field(real.x.re), field(real.y.re)))
    X, Z = MONTGOMERY.point(P + k * OraclePoint(curve, (-P.x, field(0, 1) * P.y)))
    case.use(real.curve, P=real)
    if with_scalar:
        assume(Z)
        case.give(real.x, k)
        case.want_ratio(f"x(P + [{k}] tau(P))", (base(X.re), base(X.im), base(Z.re)))
    else:
        case.give(real.x)
        case.want_ratio("x(tau(P) - P)/i", (base(X.im), base(Z.re)))


SPECIFICATIONS: dict[str, Specification] = {
    "montgomery.xdbl": partial(_multiple, at=MONTGOMERY, k=2),
    "montgomery.xtpl": partial(_multiple, at=MONTGOMERY, k=3),
    "montgomery.xqpl": partial(_multiple, at=MONTGOMERY, k=5),
    "montgomery.xadd": partial(_sum, at=MONTGOMERY),
    "montgomery.xdbladd": partial(_sum, at=MONTGOMERY, double=True, affine_curve=True),
    "montgomery.xdbladd_projective": partial(_sum, at=MONTGOMERY, double=True),
    "montgomery.xadd_fixed": _fixed_sum,
    "montgomery.ladder": _ladder,
    "montgomery.ladder3": partial(_ladder3, affine=False),
    "montgomery.j_invariant": partial(_j_invariant, at=MONTGOMERY),
    "montgomery.recover_curve": partial(_curve_through_points, affine=True),
    "montgomery.curve_from_three_points": partial(_curve_through_points, affine=False),
    "montgomery.shared_inversion": _inverses,
    "cln.j_invariant": partial(_j_invariant, at=CLN),
    "cln.xadd": partial(_sum, at=MONTGOMERY, affine_difference=True),
    "cln.xdbladd": partial(
        _sum, at=MONTGOMERY, double=True, affine_difference=True, affine_curve=True
    ),
    "cln.xtpl": partial(_multiple, at=MONTGOMERY, k=3, generic=True),
    "cln.ladder3": partial(_ladder3, affine=True),
    "cln.distorted_difference": partial(_distorted, with_scalar=False),
    "cln.secret_point": partial(_distorted, with_scalar=True),
    "chains.multiply": _chain,
    "elligator.projective": partial(_elligator, base_curve=False),
    "elligator.base_curve": partial(_elligator, base_curve=True),
    "edwards.add": _edwards_sum,
    "edwards.ydbl": partial(_multiple, at=EDWARDS, k=2),
    "edwards.ydbl_short": partial(_multiple, at=EDWARDS, k=2),
    "edwards.ytpl": partial(_multiple, at=EDWARDS, k=3),
    "edwards.yadd": partial(_sum, at=EDWARDS, generic_in=MONTGOMERY),
    "edwards.ydbladd": partial(_sum, at=EDWARDS, double=True),
    "edwards.j_invariant": partial(_j_invariant, at=EDWARDS),
    "edwards_w.sample": _sampled_point,
    "edwards_w.import_key": partial(_csidh_key, export=False),
    "edwards_w.export_key": partial(_csidh_key, export=True),
    "convert.point_to_edwards": partial(_point_map, source=MONTGOMERY, target=EDWARDS),
    "convert.point_to_montgomery": partial(_point_map, source=EDWARDS, target=MONTGOMERY),
    "convert.curve_to_edwards": partial(_curve_map, source=MONTGOMERY, target=EDWARDS),
    "convert.curve_to_montgomery": partial(_curve_map, source=EDWARDS, target=MONTGOMERY),
    "convert.coefficients_to_edwards": partial(_coefficient_map, to_edwards=True),
    "convert.coefficients_to_montgomery": partial(_coefficient_map, to_edwards=False),
    "convert.affine_to_edwards": partial(_affine_map, to_edwards=True),
    "convert.affine_to_montgomery": partial(_affine_map, to_edwards=False),
    "convert.affine_to_untwisted": _untwisted_map,
}
for _family, _at in (("edwards_w", W_PRODUCT), ("edwards_w_ratio", W_RATIO)):
    SPECIFICATIONS |= {
        f"{_family}.wdbl": partial(_multiple, at=_at, k=2),
        f"{_family}.wtpl": partial(_multiple, at=_at, k=3),
        f"{_family}.wadd": partial(_sum, at=_at),
        f"{_family}.wdbladd": partial(_sum, at=_at, double=True),
        f"{_family}.from_y": partial(_point_map, source=EDWARDS, target=_at, with_curve=True),
    }
