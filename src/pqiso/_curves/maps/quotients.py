"""From a kernel, in any form that users give it, to the isogeny."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import lcm
from typing import Any, NamedTuple

from ..._fields import NoMontgomeryForm, WrongOrder, as_order, is_from_sage
from ..._native.engine import Engine
from ..._util.batch import checked_items
from ..._util.coerce import describe, iterator_of
from ..._util.errors import InvalidParameters, InvalidStrategy
from ..group.equation import Equation, equation
from ..group.point import Point, XPoint, any_point, curve_holding
from .chain import wrong_order
from .cyclic import Cyclic, walk_strategy
from .from_polynomial import brought_down, check_descends, descended, from_coefficients
from .isomorphism import Isomorphism, onto_montgomery_curve
from .plans import as_splits, step_primes
from .stage import Points, Stage, all_over, degree_of, push_all
from .x_maps import MAX_POLYNOMIAL_DEGREE, kernel_polynomial


class Quotient(NamedTuple):
    """The arguments of an Isogeny."""

    stages: Sequence[Stage]
    images: Points = ()
    generators: Points = ()


def _cyclic(
    kernel: XPoint, n: int, points: Points, engine: Engine | None, strategy: Any = None
) -> Cyclic | None:
    if (n == 1) == bool(kernel) or n.bit_length() > equation(kernel).field.size.bit_length() + 1:
        raise wrong_order(n)
    splits = None if strategy is None else as_splits(strategy, n)
    return Cyclic(kernel, n, points, engine, splits) if n > 1 else None


def _from_generators(generators: Points, multiple: int, engine: Engine | None) -> list[Stage]:
    """Divide by one generator after another. `multiple` kills them all."""
    stages: list[Stage] = []
    pending: Points = [K.x_only() for K in generators]
    while pending:
        K, *pending = pending
        if step := _cyclic(K.x_only(), K.order(multiple), pending, engine):
            stages.append(step)
            pending = step.images
    return stages


def from_subgroup(
    curve: Equation, generators: Points, order: int | None, engine: Engine | None
) -> list[Stage]:
    """The quotient by the group that the points generate. `order` is a multiple of its size."""
    multiple = lcm(*(K.order(order) for K in generators))
    return _keeping_kind(
        curve, lambda first: _from_generators(push_all(first, generators), multiple, engine)
    )


def _keeping_kind(curve: Equation, divide: Callable[[list[Stage]], list[Stage]]) -> list[Stage]:
    """Stages that end at a curve of the same kind. `divide(first)` gives those that follow `first`.

    A curve on the way may lack a Montgomery form, though the last curve has one.
    """
    try:
        return divide([])
    except NoMontgomeryForm:
        leave = Isomorphism.to_weierstrass(curve)
        stages = [leave, *divide([leave])]
        return [*stages, onto_montgomery_curve(stages[-1].codomain, curve)]


def _from_extension(curve: Equation, generator: XPoint, n: int) -> list[Stage]:
    """One step after another comes down to the curve's field, and takes the generator along."""
    field, primes = equation(generator).field, step_primes(n)
    check_descends(max(primes, default=1))

    def divide(first: list[Stage]) -> list[Stage]:
        stages: list[Stage] = []

        def step(K: XPoint, ell: int) -> Sequence[Stage]:
            before = first + stages
            stages.append(descended(before[-1].codomain if before else curve, K, ell))
            return stages[-1].over(field) if len(stages) < len(primes) else ()

        walk_strategy(push_all(all_over(first, field), [generator])[0].x_only(), primes, step)
        return stages

    return _keeping_kind(curve, divide)


def _from_points(
    curve: Equation, generators: Sequence[Any], n: int | None, engine: Engine | None
) -> list[Stage]:
    """The generators may lie over an extension, if the group that they span is defined below."""
    large = curve_holding(curve, generators)
    points = checked_items(
        generators,
        "kernel",
        lambda K: any_point(curve_holding(curve, [K]), K, "a generator").change_field(large.field),
    )
    if large is curve:
        return from_subgroup(curve, points, n, engine)
    if len(points) == 1:
        return _from_extension(curve, points[0].x_only(), points[0].order(n))
    if not (stages := from_subgroup(large, points, n, engine)):
        return []
    return from_coefficients(curve, brought_down(curve.field, kernel_polynomial(stages)))


def quotient(
    curve: Equation,
    kernel: Any,
    order: Any,
    points: Points,
    engine: Engine | None,
    strategy: Any = None,
) -> Quotient:
    """What `curve.isogeny` computes."""
    n = None if order is None else as_order(order)
    if isinstance(kernel, (Point, XPoint)) and equation(kernel).field.degree > curve.field.degree:
        kernel = [kernel]
    if isinstance(kernel, (Point, XPoint)):
        K = any_point(curve, kernel, "the kernel")
        if step := _cyclic(K.x_only(), K.order() if n is None else n, points, engine, strategy):
            return Quotient([step], step.images, [K])
        return Quotient([Isomorphism.times(curve, 1)], points)

    if strategy is not None:
        raise InvalidStrategy(
            "a strategy needs a kernel that is one point over the curve's own field"
        )
    if is_from_sage(kernel):
        if not hasattr(kernel, "variable_name"):
            raise InvalidParameters("the kernel must be a point of ours: write E(P) for Sage's P")
        kernel = kernel.list()
    if iterator_of(kernel) is None:
        raise InvalidParameters(
            "the kernel must be a point, a list of points, or the coefficients of a polynomial, "
            f"not {type(kernel).__name__}"
        )
    items = checked_items(
        kernel, "entries of a kernel", lambda x: x, MAX_POLYNOMIAL_DEGREE // 2 + 2
    )
    generators: Points = []
    if not items or any(isinstance(item, (Point, XPoint)) for item in items):
        stages = _from_points(curve, items, n, engine)
        generators = items if all(equation(K) == curve for K in items) else []
    elif isinstance(kernel, tuple) and len(kernel) == 2:  # more likely a point than a polynomial
        raise InvalidParameters(
            "the kernel must be a point, so write E(x, y); a polynomial's coefficients go in a list"
        )
    else:
        stages = from_coefficients(curve, items)
    if n is not None and n != degree_of(stages):
        raise WrongOrder(f"the kernel has {describe(degree_of(stages))} points, not {describe(n)}")
    return Quotient(stages or [Isomorphism.times(curve, 1)], push_all(stages, points), generators)
