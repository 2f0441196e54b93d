"""The maps of which an isogeny is composed, and what can be said of a sequence of them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import prod
from typing import Any, cast

from ..._fields import Field, FieldElement, NoSolution, Polynomial
from ..._util.errors import InvalidParameters
from ..group.equation import Equation
from ..group.point import Point, XPoint, moved, of_same_kinds, with_height

Points = Sequence[Point | XPoint]

# A rational function of x: its numerator and its denominator.
XMap = tuple[Polynomial, Polynomial]


# A callable and its arguments.
Recipe = tuple[Callable[..., Any], tuple[Any, ...]]


class Stage:
    """An isogeny that is applied as a whole. A sequence of stages applies the first one first."""

    domain: Equation
    codomain: Equation
    degree: int

    def recipe(self) -> Recipe:
        """A call that makes this stage, or an Isogeny of it alone. It compares and pickles us."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Stage) and self.recipe() == other.recipe())

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.recipe())

    def __reduce__(self) -> tuple[Any, ...]:
        make, arguments = self.recipe()
        return make, tuple(a.curve if isinstance(a, Equation) else a for a in arguments)

    @property
    def degree_bound(self) -> int:
        """At least the degree, and never hard to find."""
        return self.degree

    @property
    def pullback(self) -> FieldElement | None:
        """The u with which dx / y pulls back to u dx / y, or None if that is out of reach.

        A separable map is (x, y) -> (f(x), y f'(x) / u), and an inseparable one has u = 0.
        Pullbacks multiply under composition and add under sums. Two separable isogenies with the
        same kernel, codomain and pullback are equal.
        """
        return None

    def push(self, points: Points) -> list[Point | XPoint]:
        """The images of points of the domain, each of the kind that it came as."""
        raise NotImplementedError

    def push_twisted(self, points: Points) -> list[Point | XPoint]:
        """The same for coordinates on `domain.x_twist()`, giving those on `codomain.x_twist()`.

        The points' own curves mean nothing here. Most maps are linear in y, and need no more.
        """
        return self.push(points)

    def dual(self) -> Sequence[Stage]:
        """Stages that, after this one, multiply by the degree."""
        raise NotImplementedError

    def over(self, field: Field) -> Sequence[Stage]:
        """The same map over an extension of the field."""
        raise InvalidParameters("this map cannot be moved to a larger field")

    def steps(self) -> list[list[Stage]]:
        """The same map as isogenies of prime degree, as far as it splits into them."""
        return [[self]]

    def x_maps(self) -> list[XMap]:
        """Rational functions that, one after another, give the image's x-coordinate."""
        raise InvalidParameters(
            "pqiso has no rational function for this map, and so no kernel polynomial; try kernel()"
        )


class PointwiseStage(Stage):
    """A stage that needs y-coordinates. Either sign of a point gives its image the same x."""

    def push_full(self, points: Sequence[Point], twisted: bool) -> list[Point]:
        """The images of points of the domain, or of its `x_twist()` if `twisted`."""
        raise NotImplementedError

    def push(self, points: Points) -> list[Point | XPoint]:
        twisted = [isinstance(P, XPoint) and P.is_on_twist() for P in points]
        sides: dict[bool, list[Point]] = {False: [], True: []}
        for P, side in zip(points, twisted, strict=True):
            on_side = moved(P, self.domain.side(side))
            sides[side].append(on_side.lift() if isinstance(on_side, XPoint) else on_side)
        found = {side: iter(self.push_full(lifts, side)) for side, lifts in sides.items() if lifts}
        return of_same_kinds(points, (moved(next(found[side]), self.codomain) for side in twisted))

    def push_twisted(self, points: Points) -> list[Point | XPoint]:
        side = self.domain.x_twist()
        return [*self.push_full([moved(with_height(P), side) for P in points], True)]


class CompoundStage(Stage):
    """A separable stage that applies its `parts`, one after another."""

    parts: Sequence[Stage]

    @property
    def pullback(self) -> FieldElement:
        return separable_pullback(self.domain, self.parts)

    def push(self, points: Points) -> list[Point | XPoint]:
        return push_all(self.parts, points)

    def push_twisted(self, points: Points) -> list[Point | XPoint]:
        return push_all(self.parts, points, twisted=True)

    def x_maps(self) -> list[XMap]:
        return x_maps_of(self.parts)


class Composition:
    """The root of `Isogeny`."""

    __slots__ = ("_stages",)
    _stages: tuple[Stage, ...]


stages_of: Callable[[Composition], tuple[Stage, ...]] = operator.attrgetter("_stages")


def flattened(parts: Iterable[Stage | Composition]) -> tuple[Stage, ...]:
    """The stages of all the parts. A pickled stage may come back as an Isogeny."""
    return tuple(
        s for part in parts for s in ((part,) if isinstance(part, Stage) else stages_of(part))
    )


def push_all(
    stages: Sequence[Stage], points: Points, twisted: bool = False
) -> list[Point | XPoint]:
    """The images under one stage after another."""
    for stage in stages if points else ():
        points = stage.push_twisted(points) if twisted else stage.push(points)
    return list(points)


def images_on(
    side: Equation, stages: Sequence[Stage], points: Sequence[Point], twisted: bool
) -> list[Point]:
    """The same for full points, on the side of the codomain whose group law they follow."""
    return [moved(cast(Point, P), side) for P in push_all(stages, points, twisted)]


def dual_of(stages: Sequence[Stage]) -> list[Stage]:
    """The stages of the dual."""
    return [part for stage in reversed(stages) for part in stage.dual()]


def all_over(stages: Sequence[Stage], field: Field) -> list[Stage]:
    """The stages of the same map over an extension of the field."""
    extended = {stage: stage.over(field) for stage in set(stages)}
    return [part for stage in stages for part in extended[stage]]


def x_maps_of(stages: Sequence[Stage]) -> list[XMap]:
    """Rational functions that, one after another, give the x-coordinate of an image."""
    return [x_map for stage in stages for x_map in stage.x_maps()]


def degree_of(stages: Sequence[Stage]) -> int:
    """The degree of the composition."""
    return prod(stage.degree for stage in stages)


def nonzero_degree(stages: Sequence[Stage]) -> int:
    """The degree of a map that must have a finite kernel."""
    if not (degree := degree_of(stages)):
        raise NoSolution("the map is zero, so its kernel is the whole curve")
    return degree


def degree_bound_of(stages: Sequence[Stage]) -> int:
    """At least the degree of the composition."""
    return prod(stage.degree_bound for stage in stages)


def pullback_of(curve: Equation, stages: Sequence[Stage]) -> FieldElement | None:
    """The pullback of the composition, which starts at `curve`."""
    pullbacks = [stage.pullback for stage in stages]
    known = [u for u in pullbacks if u is not None]
    total: FieldElement = prod(known, start=curve.field(1))
    return total if len(known) == len(pullbacks) or not total else None


def separable_pullback(curve: Equation, stages: Sequence[Stage]) -> FieldElement:
    """The pullback of a composition that is known to have one."""
    pullback = pullback_of(curve, stages)
    assert pullback
    return pullback
