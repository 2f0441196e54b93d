"""What the theta formulas for any dimension g must return, on a product of surfaces and a curve.

The theta point of a product is the tensor product of those of its factors. Each factor knows its
points by the group law of elliptic curves: a curve directly, and a surface through its gluing.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from .._oracle.curves import MontgomeryPoint
from .._oracle.search import find_point
from .._oracle.velu import velu
from .._strategies import kernels
from .cases import Case, Specification
from .draws import one_point
from .theta import Diagram, Vector, inverses, multiple, on_curve, pair_sum, squared, transform


class _Variety(NamedTuple):
    """A variety with a point P, and a step from it."""

    null: Vector
    point: Vector
    twice: Vector
    image: Vector
    codomain: Vector
    kernel: list[Vector]  # points of order 8


def _curve(case: Case, K: MontgomeryPoint) -> _Variety:
    T, phi = 6 * K, velu(24 * K)
    S = find_point(K.curve, case.integer(0, 1 << 24), 4, lambda S: 2 * S != 4 * T)
    P = find_point(K.curve, case.integer(0, 1 << 24))
    assert S is not None and P is not None
    case.use(K.curve, T=T, S=S, P=P)
    here = partial(on_curve, R=2 * T, S=S)
    there = partial(on_curve, R=phi(T), S=phi(S))
    return _Variety(here(0 * P), here(P), here(2 * P), there(phi(P)), there(phi(0 * P)), [here(T)])


def _surface(case: Case, K: MontgomeryPoint) -> _Variety:
    diagram = Diagram(case, K=K)
    here, there = diagram.surface(), diagram.second_step(diagram.second_constants())
    P, zero = diagram.P, diagram.zero
    image = there(pair_sum(P, multiple(4, diagram.T2)))
    kernel = [here(diagram.T1), here(diagram.T2)]
    return _Variety(here(zero), here(P), here(multiple(2, P)), image, there(zero), kernel)


def _tensor(x: Vector, y: Vector) -> Vector:
    return tuple(a * b for b in y for a in x)


def _product(first: _Variety, second: _Variety) -> _Variety:
    kernel = [_tensor(T, second.null) for T in first.kernel]
    kernel += [_tensor(first.null, T) for T in second.kernel]
    null, point, twice, image, codomain = map(_tensor, first[:5], second[:5])
    return _Variety(null, point, twice, image, codomain, kernel)


def _variety(case: Case) -> _Variety:
    K = case.draw(kernels(48, degree=2))
    factors = [_surface] * (case.g // 2) + [_curve] * (case.g % 2)
    return reduce(_product, [factor(case, K) for factor in factors])


def _squares(x: Vector) -> Vector:
    return tuple(value * value for value in x)


def _hadamard(case: Case, of_squares: bool) -> None:
    one_point(case)
    case.give(x := tuple(case.element() for _ in range(1 << case.g)))
    case.want_exactly("the transform", *(squared if of_squares else transform)(x))


def _doubling_constants(case: Case) -> None:
    null = _variety(case).null
    case.give(case.scaled(null))
    case.want_ratio("the first vector", inverses(squared(null)))
    case.want_ratio("the second vector", inverses(null))


def _double(case: Case, held: Callable[[Vector], Vector]) -> None:
    V = _variety(case)
    case.give(case.scaled(held(V.point)), inverses(squared(V.null)), inverses(V.null))
    case.want_ratio("[2]P", held(V.twice))


def _eval(case: Case, held: Callable[[Vector], Vector]) -> None:
    V = _variety(case)
    case.give(case.scaled(held(V.point)), inverses(transform(V.codomain)))
    case.want_ratio("the image", held(V.image))


def _step_constants(case: Case) -> None:
    V = _variety(case)
    for T in V.kernel:
        inverses(squared(T))  # excludes a zero
    case.give([case.scaled(squared(T)) for T in V.kernel])
    case.want_ratio("the vector of constants", inverses(transform(V.codomain)))


def _codomain(case: Case) -> None:
    V = _variety(case)
    case.give(case.scaled(inverses(transform(V.codomain))))
    case.want_ratio("the null point", V.codomain)


SPECIFICATIONS: dict[str, Specification] = {
    "theta.codomain": _codomain,
    "theta.double": partial(_double, held=tuple),
    "theta.double_squares": partial(_double, held=_squares),
    "theta.double_terms": partial(_double, held=squared),
    "theta.doubling_constants": _doubling_constants,
    "theta.eval": partial(_eval, held=tuple),
    "theta.eval_squares": partial(_eval, held=_squares),
    "theta.eval_terms": partial(_eval, held=squared),
    "theta.hadamard": partial(_hadamard, of_squares=False),
    "theta.step_constants": _step_constants,
    "theta.terms": partial(_hadamard, of_squares=True),
}
