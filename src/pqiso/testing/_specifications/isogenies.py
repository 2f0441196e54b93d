"""What isogeny formulas must return: Velu's curve, and Velu's image of a point."""

from __future__ import annotations

from functools import partial

from ... import formulas
from ..._util.errors import InvalidParameters
from .._oracle.curves import MontgomeryCurve, MontgomeryPoint, OraclePoint
from .._oracle.fields import OracleElement
from .._oracle.velu import VeluIsogeny, velu
from .arithmetic import edwards_image, has_edwards_image
from .cases import Case, Excluded, Fault, Specification, Values, proportional, show
from .draws import anything, draw_curve, draw_kernel, draw_point
from .kinds import KERNEL_KINDS, kernel_point, kinds_in_kernel, kinds_of_point
from .lines import CLN, EDWARDS, MONTGOMERY, W_PRODUCT, W_RATIO, LineCoordinates

# Every residue mod 8, below 8 and above it, and degrees whose non-adjacent form has a -1.
_ODD_DEGREES = (3, 5, 7, 9, 11, 13, 15, 17, 19, 23, 29, 31, 59)


def _odd_degree(case: Case, least: int = 3) -> int:
    return _ODD_DEGREES[case.integer(_ODD_DEGREES.index(least), len(_ODD_DEGREES) - 1)]


def _kernel(
    case: Case, order: int | None = None, degree: int | None = None
) -> tuple[MontgomeryPoint, VeluIsogeny]:
    order = order or case.ell or _odd_degree(case)
    K = draw_kernel(case, order, degree)
    case.use(K.curve, K=f"{K}, of order {order}")
    return K, velu(K)


def _multiples(K: MontgomeryPoint, order: int) -> list[MontgomeryPoint]:
    points = [K]
    while len(points) < order // 2:
        points.append(points[-1] + K)
    return points


def _give_kernel(case: Case, at: LineCoordinates, K: MontgomeryPoint, order: int) -> None:
    case.give([case.scaled_ratio(at.point(point)) for point in _multiples(K, order)])


def _domain_point(case: Case, K: MontgomeryPoint, phi: VeluIsogeny) -> MontgomeryPoint:
    if kind := case.wanted("P", KERNEL_KINDS):
        P = kernel_point(K, phi.degree, kind, case.random)
        case.kinds |= kinds_of_point(P)
    else:
        P = draw_point(case, K.curve, anything)
    case.kinds |= kinds_in_kernel(P, K, phi)
    case.notes.append(f"P = {P}")
    return P


def _construction(
    case: Case, family: str, order: int, at: LineCoordinates, to: LineCoordinates
) -> None:
    """The constants may differ from the catalogue's, so long as its evaluation works with them."""
    K, phi = _kernel(case, order)
    case.give_points(at, K)
    if order == 5:
        case.give_curve(at, K.curve)
    case.want_curve(to, phi.codomain)
    evaluate, P = formulas.get(f"{family}.eval{order}"), _domain_point(case, K, phi)
    expected = to.point(phi(P))

    def judge(constants: Values) -> Fault | None:
        got = evaluate(*at.point(P), *constants)
        if proportional(got, expected):
            return None
        return Fault(f"its constants make {evaluate.name} give {show(got)}, not {show(expected)}")

    case.want(len(evaluate.arguments) - 2, judge, optional=True)


def _evaluation(
    case: Case, family: str, order: int, at: LineCoordinates, to: LineCoordinates
) -> None:
    K, phi = _kernel(case, order)
    P = _domain_point(case, K, phi)
    curve = at.curve(K.curve) if order == 5 else ()
    case.give_points(at, P)
    case.give(
        *formulas.get(f"{family}.isogeny{order}")(*case.scaled_ratio(at.point(K)), *curve)[2:]
    )
    case.want_point(to, "phi(P)", phi(P))


def _edwards_fused(case: Case) -> None:
    K, phi = _kernel(case, 4)
    P = _domain_point(case, K, phi)
    case.give_points(EDWARDS, K, P)
    case.want_point(EDWARDS, "phi(P)", phi(P))
    case.want_curve(EDWARDS, phi.codomain)


def _first_isogeny(case: Case, evaluate: bool) -> None:
    A = draw_curve(case).A
    curve = MontgomeryCurve(A.field, A, A + 2)
    K = OraclePoint(curve, (A.field(1), A.field(1)))
    case.use(curve, K=K)
    phi = velu(K)
    if evaluate:
        P = _domain_point(case, K, phi)
        case.give_points(CLN, P)
        case.want_point(CLN, "phi(P)", phi(P))
    else:
        case.want_curve(CLN, phi.codomain)
    case.give(A)


def _kernel_points(case: Case, at: LineCoordinates) -> None:
    K, phi = _kernel(case)
    case.give_points(at, K)
    case.give_curve(at, K.curve)
    case.give(phi.degree)
    for k, point in enumerate(_multiples(K, phi.degree), 1):
        case.want_point(at, f"[{k}]K", point)


def _odd_evaluation(case: Case, at: LineCoordinates) -> None:
    K, phi = _kernel(case)
    P = _domain_point(case, K, phi)
    case.give_points(at, P)
    _give_kernel(case, at, K, phi.degree)
    case.want_point(at, "phi(P)", phi(P))


def _odd_codomain(case: Case, at: LineCoordinates) -> None:
    K, phi = _kernel(case)
    case.give_curve(at, K.curve)
    _give_kernel(case, at, K, phi.degree)
    case.want_curve(at, phi.codomain)


def _square_root_velu(case: Case) -> None:
    if case.ell == 3:
        raise InvalidParameters("square-root Velu needs a degree of at least 5")
    K, phi = _kernel(case, case.ell or _odd_degree(case, least=5))
    P = _domain_point(case, K, phi)
    case.give_points(MONTGOMERY, K)
    case.give_curve(MONTGOMERY, K.curve)
    baby = case.integer(1, phi.degree // 4)
    case.give(phi.degree, baby, [case.scaled_ratio(MONTGOMERY.point(P))])
    case.want_curve(MONTGOMERY, phi.codomain)
    case.want_point(MONTGOMERY, "phi(P)", phi(P))


def _two_torsion_codomain(case: Case) -> None:
    K, phi = _kernel(case, degree=2)
    A = K.curve.A
    case.give(*case.scaled_ratio(((A * A - 4).sqrt() - A, case.field(2))))
    _give_kernel(case, MONTGOMERY, K, phi.degree)
    case.want_curve(MONTGOMERY, phi.codomain)


def _two_torsion_curve(case: Case) -> None:
    T, _ = _kernel(case, 2)
    case.give_points(MONTGOMERY, T)
    case.want_curve(MONTGOMERY, T.curve)


def _affine_edwards_evaluation(case: Case) -> None:
    K, phi = _kernel(case, degree=2)
    A = K.curve.A
    root = (A + 2).sqrt()

    def untwisted(point: MontgomeryPoint) -> Values:
        x, y = edwards_image(point)
        return root * x, y

    P = _domain_point(case, K, phi)
    image = phi(P)
    if not has_edwards_image(P, image):
        raise Excluded
    kernel = [untwisted(point) for point in _multiples(K, phi.degree)]
    case.give(*untwisted(P), (A - 2) / (A + 2), kernel)
    x, y = edwards_image(image)
    xx = x * x * (phi.codomain.A + 2) / phi.codomain.B

    def judge(got: Values) -> Fault | None:
        # An isogeny and its negative have the same kernel, so x may have either sign.
        if (got[0] ** 2, got[1]) == (xx, y):
            return None
        return Fault(f"phi(P) is {tuple(got)}, but should have x^2 = {xx} and y = {y}")

    case.want(2, judge)


def _radicand(case: Case, order: int) -> None:
    """Its roots must lead `radicalN` to different kernels, one for each that does not go back."""
    K, phi = _kernel(case, order, degree=2)
    case.give(K.x)
    radical = formulas.get(f"montgomery.radical{order}")

    def judge(got: Values) -> Fault | None:
        found = {radical(K.x, root) for root in got[0].roots(order)}
        if len(found) == order and all(_leads_on(phi, K, x) for x in found):
            return None
        return Fault(f"the roots of {got[0]} do not give the {order} next kernels")

    case.want(1, judge)


def _leads_on(phi: VeluIsogeny, K: MontgomeryPoint, x: OracleElement) -> bool:
    """Whether x names a kernel of phi's degree on its codomain that does not lead back."""
    order = phi.degree
    if (T := phi.codomain.lift(x)) is None or order * T or not order // 2 * T:
        return False
    if order % 2 == 0:  # the way back is through (0, 0)
        return bool((order // 2 * T).x)
    return bool(x != -1 / (3 * K.x))


def _radical(case: Case, order: int) -> None:
    K, phi = _kernel(case, order, degree=2)
    roots = formulas.get(f"montgomery.radicand{order}")(K.x).roots(order)
    case.give(K.x, roots[case.integer(0, order - 1)])

    def judge(got: Values) -> Fault | None:
        if _leads_on(phi, K, got[0]):
            return None
        return Fault(f"x = {got[0]} is no kernel of degree {order} that leads on from the codomain")

    case.want(1, judge)


SPECIFICATIONS: dict[str, Specification] = {
    "cln.first_isogeny4": partial(_first_isogeny, evaluate=False),
    "cln.first_eval4": partial(_first_isogeny, evaluate=True),
    "edwards.isogeny4_and_eval": _edwards_fused,
    "edwards.eval_moody_shumow": _affine_edwards_evaluation,
    "montgomery.codomain_two_torsion": _two_torsion_codomain,
    "montgomery.curve_from_two_torsion": _two_torsion_curve,
    "sqrt_velu.isogeny": _square_root_velu,
}
for _family, _orders, _at, _to in (
    ("montgomery", (2, 3, 4, 5), MONTGOMERY, MONTGOMERY),
    ("paired", (4,), MONTGOMERY, MONTGOMERY),
    ("cln", (3, 4), CLN, CLN),
    ("edwards", (3, 4), EDWARDS, EDWARDS),
    ("hybrid", (3, 4), EDWARDS, MONTGOMERY),
):
    for _order in _orders:
        for _kind, _build in (("isogeny", _construction), ("eval", _evaluation)):
            SPECIFICATIONS[f"{_family}.{_kind}{_order}"] = partial(
                _build, family=_family, order=_order, at=_at, to=_to
            )
for _order in (2, 3, 4):
    SPECIFICATIONS[f"montgomery.radicand{_order}"] = partial(_radicand, order=_order)
    SPECIFICATIONS[f"montgomery.radical{_order}"] = partial(_radical, order=_order)
for _family, _at, _methods in (
    ("montgomery", MONTGOMERY, ("_costello_hisil", "_onuki_takagi", "_hybrid")),
    ("edwards", EDWARDS, ("_binary", "_naf", "_div8", "_div8naf", "_wnaf")),
    ("edwards_w", W_PRODUCT, ("",)),
    ("edwards_w_ratio", W_RATIO, ("",)),
):
    SPECIFICATIONS[f"{_family}.kernel_points"] = partial(_kernel_points, at=_at)
    SPECIFICATIONS[f"{_family}.eval_odd"] = partial(_odd_evaluation, at=_at)
    for _method in _methods:
        SPECIFICATIONS[f"{_family}.codomain{_method}"] = partial(_odd_codomain, at=_at)
