"""What the theta formulas of dimension two must return, by the group law of two elliptic curves.

The oracle has no group law on a Jacobian. It borrows the one of E1 x E2 through a gluing: a map
from there is right if it kills its kernel, is constant on the kernel's cosets, and turns doubling
on the curves into doubling on the surface.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from .._oracle.curves import MontgomeryPoint
from .._oracle.fields import OracleElement
from .._oracle.search import find_point
from .._oracle.velu import velu
from .._strategies import kernels
from .cases import Case, Excluded, Fault, Specification, Values, proportional, show
from .draws import anything, one_point

_Pair = tuple[MontgomeryPoint, MontgomeryPoint]
Vector = tuple[OracleElement, ...]
_Map = Callable[[_Pair], Vector]


def transform(x: Values) -> Vector:
    zero = x[0].field(0)
    return tuple(
        sum((-v if (j & k).bit_count() % 2 else v for k, v in enumerate(x)), zero)
        for j in range(len(x))
    )


def _times(x: Values, y: Values) -> Vector:
    return tuple(a * b for a, b in zip(x, y, strict=True))


def squared(x: Values) -> Vector:
    return transform(_times(x, x))


def inverses(x: Values) -> Vector:
    if not all(x):
        raise Excluded
    return tuple(1 / value for value in x)


def _same(x: Values, y: Values) -> bool:
    return any(y) and proportional(x, y)


def multiple(k: int, P: _Pair) -> _Pair:
    return k * P[0], k * P[1]


def pair_sum(P: _Pair, Q: _Pair) -> _Pair:
    return P[0] + Q[0], P[1] + Q[1]


def on_curve(P: MontgomeryPoint, R: MontgomeryPoint, S: MontgomeryPoint) -> Vector:
    """The theta coordinates that send R to (1 : 0), S to (1 : 1) and R + 2S to (0 : 1)."""
    poles = (R + 2 * S).x, R.x
    return tuple((P.x - x if P else x.field(1)) / (S.x - x) for x in poles)


class Diagram:
    """Two curves, points T1 and T2 of order 16 on their product, and two steps from there.

    [8]T1 and [8]T2 generate the kernel of the gluing, and [4]T1 and [4]T2 that of both steps. Their
    multiples of order `isotropic` pair to 1, and those of twice that order do not.
    """

    def __init__(self, case: Case, isotropic: int = 8, K: MontgomeryPoint | None = None) -> None:
        K = K or case.draw(kernels(48, degree=2))
        curve, phi, P = K.curve, velu(16 * K), 3 * K
        case.use(curve)
        Q = find_point(curve, case.integer(0, curve.field.order - 1), 16, lambda Q: 8 * P != 8 * Q)
        assert Q is not None
        # phi has degree 3, so the Weil pairings cancel where the determinant is -1/3, which is 5.
        a, b, c = 2 * case.integer(0, 7) + 1, case.integer(0, 15), case.integer(0, 15)
        d = (5 + isotropic + b * c) * pow(a, -1, 16)
        self.T1: _Pair = P, phi(a * P + b * Q)
        self.T2: _Pair = Q, phi(c * P + d * Q)
        self.zero = multiple(0, self.T1)
        self.bases = list(zip(multiple(4, self.T1), multiple(4, self.T2), strict=True))
        first, second = (find_point(T.curve, case.integer(0, 1 << 24)) for T in self.T1)
        self.P: _Pair = first, second  # type: ignore[assignment]
        case.notes += [f"T1 = {self.T1}", f"T2 = {self.T2}", f"P = {self.P}"]

    def coordinates(self, P: _Pair) -> list[Vector]:
        return [on_curve(X, *basis) for X, basis in zip(P, self.bases, strict=True)]

    def product_point(self, P: _Pair) -> Vector:
        (u0, u1), (v0, v1) = self.coordinates(P)
        return u0 * v0 + u1 * v1, u0 * v1 + u1 * v0, u0 * v0 - u1 * v1, u0 * v1 - u1 * v0

    def terms(self, P: _Pair) -> Vector:
        *halves, zero = (value / 2 for value in squared(self.product_point(P)))
        return *halves, P[0].y * P[1].y if all(P) else zero

    def gluing_constants(self) -> Vector:
        """They give the images of 2 T1 and 2 T2 the dual shapes (x, x, y, y) and (z, w, z, w)."""
        h, k = (inverses(self.terms(multiple(2, T))) for T in (self.T1, self.T2))
        return h[0], h[1], h[0] * k[2] / k[0], h[0] * k[2] * h[3] / (k[0] * h[2])

    def gluing(self, constants: Values | None = None) -> _Map:
        e = constants or self.gluing_constants()
        return lambda P: transform(_times(self.terms(P), e))

    def surface(self) -> _Map:
        """The gluing, unless it leads to a product."""
        inverses(self.product_point(self.zero))
        return self.gluing()

    def second_step(self, constants: Values) -> _Map:
        first = self.surface()
        return lambda P: transform(_times(squared(first(P)), constants))

    def second_constants(self) -> Vector:
        h, k = (inverses(squared(self.surface()(T))) for T in (self.T1, self.T2))
        return h[0] * k[0], h[1] * k[0], h[0] * k[2], h[1] * k[3] * k[0] / k[1]

    def doubles(self, f: _Map) -> bool:
        """Whether f(2P) is the double of f(P), in a form that has no division."""
        null, x, twice = f(self.zero), f(self.P), f(multiple(2, self.P))
        left = _times(transform(_times(twice, null)), squared(null))
        right = _times(squared(x), squared(x))
        return _same(left, right) if all(squared(null)) else True

    def judge_step(self, f: _Map, null: Values, cofactor: int) -> Fault | None:
        if not _same(null, f(self.zero)):
            return Fault(f"the null point is {show(null)}, but zero goes to {show(f(self.zero))}")
        for K in (multiple(cofactor, T) for T in (self.T1, self.T2)):
            if not _same(f(pair_sum(self.P, K)), f(self.P)):
                return Fault("with these constants, P and P plus a kernel point have two images")
        return None if self.doubles(f) else Fault("with these constants, doubling is not respected")


def _want_step(case: Case, diagram: Diagram, gluing: bool, isotropic: bool | None) -> None:
    def judge(got: Values) -> Fault | None:
        if isotropic is not None and isotropic == bool(got[8]):
            return Fault(
                f"the defect is {got[8]}, but the pairing is {'' if isotropic else 'not '}1"
            )
        f = diagram.gluing(got[4:8]) if gluing else diagram.second_step(got[4:8])
        return diagram.judge_step(f, got[:4], 8 if gluing else 4)

    case.want(8 + (isotropic is not None), judge)


def _roots(case: Case, null: Values, count: int) -> Vector:
    first, *rest = squared(null)
    return tuple((-1) ** case.integer(0, 1) * (value / first).sqrt() for value in rest[:count])


def _gluing(case: Case, order: int) -> None:
    isotropic = not case.integer(0, 1)
    diagram = Diagram(case, 4 if isotropic else 2)
    case.give(
        *(case.scaled(diagram.terms(multiple(16 // order, T))) for T in (diagram.T1, diagram.T2))
    )
    if order == 4:
        case.give(_roots(case, diagram.product_point(diagram.zero), 2))
    _want_step(case, diagram, True, isotropic)


def _isogeny(case: Case, order: int) -> None:
    isotropic = not case.integer(0, 1)
    diagram = Diagram(case, 8 if isotropic else 4)
    f = diagram.surface()
    if order > 2:
        case.give(*(case.scaled(f(multiple(8 // order, T))) for T in (diagram.T1, diagram.T2)))
    if order < 8:
        case.give(_roots(case, f(diagram.zero), 2 if order == 4 else 3))
    _want_step(case, diagram, False, isotropic if order > 2 else None)


def _gluing_eval(case: Case) -> None:
    diagram = Diagram(case)
    case.give(case.scaled(diagram.terms(diagram.P)), diagram.gluing_constants())
    case.want_ratio("the image", diagram.gluing()(pair_sum(diagram.P, multiple(8, diagram.T1))))


def _radicands(case: Case) -> None:
    diagram = Diagram(case)
    dual = inverses(diagram.second_constants())
    case.give(case.scaled(diagram.surface()(diagram.zero)))
    case.want_exactly("the result", *((value / dual[0]) ** 2 for value in dual[1:]))


def _radical_step(case: Case) -> None:
    diagram = Diagram(case)
    dual = inverses(diagram.second_constants())
    s, t = (case.field(-1).sqrt() ** case.integer(0, 1) for _ in range(2))
    turns = s, t, (-1) ** case.integer(0, 1) * s * t
    turned = dual[0], *(x * turn for x, turn in zip(dual[1:], turns, strict=True))
    case.give(case.scaled(diagram.surface()(diagram.zero)), turns)

    def judge(got: Values) -> Fault | None:
        if _same([x**2 for x in transform(got)], [x**2 for x in turned]):
            return None
        return Fault("the dual null point is not the codomain's, even up to signs")

    case.want(4, judge)


def _gluing_terms(case: Case) -> None:
    diagram = Diagram(case)
    case.give(*diagram.coordinates(diagram.P), *(P.y for P in diagram.P))
    case.want_ratio("the terms", diagram.terms(diagram.P))


def _basis_matrix(case: Case) -> None:
    diagram = Diagram(case)
    (R, S), P = diagram.bases[case.integer(0, 1)], diagram.P
    case.give(*(case.scaled((X.x, case.field(1))) for X in (R, S, 2 * R)))

    def judge(m: Values) -> Fault | None:
        for X in (R, S, R + 2 * S, *(X for X in P if X.curve == R.curve)):
            if not _same((m[0] * X.x + m[1], m[2] * X.x + m[3]), on_curve(X, R, S)):
                return Fault(f"the matrix gives {X} the wrong theta coordinates")
        return None

    case.want(4, judge)


def _curve_double(case: Case) -> None:
    P = one_point(case, anything)
    if not P.curve.B.is_square():
        raise Excluded
    root, scale, twice = P.curve.B.sqrt(), case.element(nonzero=True), 2 * P
    X, Z, W = (P.x, 1, P.y * root) if P else (1, 0, 0)
    case.give(scale * X, scale * Z, scale * scale * W, P.curve.A)

    def judge(got: Values) -> Fault | None:
        X, Z, W = got
        if twice:
            right = bool(Z) and twice.x * Z == X and twice.y * root * Z * Z == W
        else:
            right = bool(X) and not Z and not W
        return None if right else Fault(f"[2]P is {tuple(got)}, but should stand for {twice}")

    case.want(3, judge)


def _split(case: Case) -> None:
    diagram = Diagram(case)
    (u0, u1), (v0, v1) = diagram.coordinates(diagram.P)
    case.give(case.scaled(diagram.product_point(diagram.P)))
    case.want_ratio("the products", (u0 * v0, u0 * v1, u1 * v0, u1 * v1))


def _montgomery(case: Case, point: bool) -> None:
    diagram = Diagram(case)
    (R, S), P = diagram.bases[0], diagram.P[0]
    a, b = case.scaled(on_curve(0 * P, R, S))
    # The isomorphism sends 2R to (0, 0), and R to x = 1.
    origin = (2 * R).x
    scale = R.x - origin
    if point:
        case.give(*case.scaled(on_curve(P, R, S)), a, b)
        case.want_ratio("x(P)", (P.x - origin, scale))
        return
    case.give(a, b)
    case.want_ratio("(A : C)", (3 * origin + R.curve.A, scale))


SPECIFICATIONS: dict[str, Specification] = {
    "theta.basis_matrix": _basis_matrix,
    "theta.curve_double": _curve_double,
    "theta.gluing": partial(_gluing, order=8),
    "theta.gluing_eval": _gluing_eval,
    "theta.gluing_order4": partial(_gluing, order=4),
    "theta.gluing_terms": _gluing_terms,
    "theta.isogeny": partial(_isogeny, order=8),
    "theta.isogeny_order2": partial(_isogeny, order=2),
    "theta.isogeny_order4": partial(_isogeny, order=4),
    "theta.montgomery_curve": partial(_montgomery, point=False),
    "theta.montgomery_point": partial(_montgomery, point=True),
    "theta.radical_step": _radical_step,
    "theta.radicands": _radicands,
    "theta.split": _split,
}
