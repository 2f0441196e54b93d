"""Sums and integer multiples of isogenies, with their degrees and traces."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations
from math import isqrt, prod

from ..._fields import Field, FieldElement, sort_key
from ..._util.errors import InvalidParameters
from ..._util.tuning import MOST_SUM_TERMS
from ..group.division import DivisionPolynomials
from ..group.equation import Equation, HasEquation, equation
from ..group.extensions import curve_over
from ..group.point import Point, infinity
from .frobenius import Frobenius
from .isomorphism import Isomorphism
from .plans import step_primes
from .stage import (
    PointwiseStage,
    Recipe,
    Stage,
    XMap,
    all_over,
    degree_bound_of,
    degree_of,
    dual_of,
    flattened,
    images_on,
    pullback_of,
    x_maps_of,
)
from .traces import trace_with_dual
from .x_maps import x_map_of_sum

# An integer times a composition. No stages at all make the identity.
Term = tuple[int, tuple[Stage, ...]]

MAX_TERMS = 4096


def terms_of(stages: Sequence[Stage]) -> list[Term]:
    """A composition as a sum. Its integers come to the front, which makes its degree easy."""
    terms: list[Term] = [(1, ())]
    for part in stages:
        spreads = isinstance(part, Sum) and min(len(terms), len(part.terms)) <= 1
        if isinstance(part, Sum) and (spreads or len(terms) * len(part.terms) <= MOST_SUM_TERMS):
            terms = [(k * m, first + then) for k, first in terms for m, then in part.terms]
        else:
            terms = [(k, (*first, part)) for k, first in terms]
    return terms


def _simplified(k: int, stages: Sequence[Stage]) -> Term:
    """The same term, with its isomorphisms after any Frobenius, joined, and without their signs."""
    result: list[Stage] = []
    waiting: Isomorphism | None = None
    for stage in (*stages, None):
        if isinstance(stage, Isomorphism):
            waiting = waiting.then(stage) if waiting else stage
            continue
        if waiting and isinstance(stage, Frobenius):
            first = Frobenius(waiting.domain)
            r, u, v = (c.frobenius() for c in (waiting.root, waiting.x_scale, waiting.y_scale))
            stage, waiting = first, Isomorphism(first.codomain, stage.codomain, r, u, v)
        elif waiting:
            if sort_key(-waiting.y_scale) < sort_key(waiting.y_scale):
                k, waiting = -k, waiting.then(Isomorphism.times(waiting.codomain, -1))
            if waiting != Isomorphism.times(waiting.domain, 1):
                result.append(waiting)
            waiting = None
        result += [stage] if stage else []
    return k, tuple(result)


def merged(terms: Iterable[Term]) -> list[Term]:
    """The same sum, in which no two terms are made of the same stages."""
    totals: dict[tuple[Stage, ...], int] = {}
    for k, stages in (_simplified(*term) for term in terms):
        totals[stages] = totals.get(stages, 0) + k
    if len(totals) > MAX_TERMS:
        raise InvalidParameters(
            f"the sum has {len(totals)} different terms; the limit is {MAX_TERMS}"
        )
    return [(k, stages) for stages, k in totals.items() if k]


def trace_of(stages: Sequence[Stage]) -> int:
    """The trace of an endomorphism."""
    curve, terms = stages[0].domain, merged(terms_of(stages))
    return sum(
        k * (trace_with_dual(curve, part, dual_of(part)) if part else 2) for k, part in terms
    )


class Sum(PointwiseStage):
    """A sum of terms with one domain and one codomain. It may be zero."""

    def __init__(
        self,
        domain: Equation | HasEquation,
        codomain: Equation | HasEquation,
        terms: Sequence[Term],
    ) -> None:
        self.domain, self.codomain = equation(domain), equation(codomain)
        self.terms = tuple((k, flattened(stages)) for k, stages in terms if k)

    @classmethod
    def multiplication(cls, curve: Equation, k: int) -> Sum:
        """P -> k P."""
        return cls(curve, curve, [(k, ())])

    @cached_property
    def degree(self) -> int:  # type: ignore[override]
        """The degree is a quadratic form, in which a and b pair to the trace of dual(a) b."""
        total = sum(k * k * degree_of(stages) for k, stages in self.terms)
        for (k, a), (m, b) in combinations(self.terms, 2):
            cycle, back = [*b, *self._duals[a]], [*a, *self._duals[b]]
            total += (
                k * m * (2 * degree_of(a) if a == b else trace_with_dual(self.domain, cycle, back))
            )
        return total

    @cached_property
    def _duals(self) -> dict[tuple[Stage, ...], tuple[Stage, ...]]:
        return {stages: tuple(dual_of(stages)) for _, stages in self.terms}

    @property
    def degree_bound(self) -> int:
        if len(self.terms) == 1:
            return prod([self.terms[0][0] ** 2, degree_bound_of(self.terms[0][1])])
        return sum(isqrt(k * k * degree_bound_of(stages)) + 1 for k, stages in self.terms) ** 2

    @property
    def pullback(self) -> FieldElement | None:
        total = self.domain.context.zero
        for k, stages in self.terms:
            if (u := pullback_of(self.domain, stages)) is None:
                return None
            total += k * u
        return total

    def push_full(self, points: Sequence[Point], twisted: bool) -> list[Point]:
        side = self.codomain.side(twisted)
        totals = [infinity(side)] * len(points)
        for k, stages in self.terms:
            images = images_on(side, stages, points, twisted)
            totals = [total + k * image for total, image in zip(totals, images, strict=True)]
        return totals

    def dual(self) -> list[Stage]:
        terms = [(k, self._duals[stages]) for k, stages in self.terms]
        return [Sum(self.codomain, self.domain, terms)]

    def over(self, field: Field) -> list[Stage]:
        terms = [(k, tuple(all_over(stages, field))) for k, stages in self.terms]
        return [Sum(curve_over(self.domain, field), curve_over(self.codomain, field), terms)]

    def x_maps(self) -> list[XMap]:
        if len(self.terms) != 1:
            multiples = [
                (*stages, Sum.multiplication(self.codomain, k)) for k, stages in self.terms
            ]
            return [x_map_of_sum(multiples)]
        ((k, stages),) = self.terms
        table = DivisionPolynomials(self.codomain)
        return [*x_maps_of(stages), *map(table.x_of_multiple, step_primes(abs(k)))]

    def recipe(self) -> Recipe:
        return Sum, (self.domain, self.codomain, self.terms)
