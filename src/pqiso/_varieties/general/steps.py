"""The steps that a chain has taken so far, through which any point of the product can be pushed.

A step is singular if its codomain's dual null point has a zero, as a gluing's has. The image of X
then follows from those of X + Y and X - Y, for a fixed random point Y. So to pass s singular steps
we start from a window of reach s: the points X + jY for j = -s, 2 - s, ..., s, which we form on
the curves. If there are many such steps, the window stays narrow, and differential additions widen
it again now and then, on the domain of a step that is not singular.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain, pairwise

from ..._curves import Point, equation, samples
from ..._fields import FieldElement
from ..._native.engine import Engine
from ..._util import tuning
from ...formulas._theta import any_dimension as theta
from ...formulas._theta.gluing import basis_matrix, coordinates
from ..pairs import Pair, added, multiple
from .kernels import basis_of_order_four
from .programs import Programs
from .translations import change_of_basis, fixing

Vector = tuple[FieldElement, ...]


def _projective(point: Point) -> tuple[FieldElement, FieldElement]:
    inside = equation(point).context
    return (point.x, inside.one) if point else (inside.one, inside.zero)


class ThetaSteps:
    """It starts with no step, in coordinates that are fitted to the kernel's points of order 4."""

    def __init__(self, order4: Sequence[Pair], engine: Engine, seed: int) -> None:
        inside = self.inside = equation(order4[0][0]).context
        self.programs, self.zero = Programs(inside, len(order4), engine), multiple(0, order4[0])
        self.constants: list[bytes] = []
        self.singular: list[int] = []
        self._stops: list[int] = []  # the steps before which windows are widened
        self._shifts: dict[int, bytes] = {}

        bases = map(basis_of_order_four, zip(*order4, strict=True))
        matrices = [basis_matrix(*map(_projective, (R, S, R + R))) for R, S in bases]
        i = inside.field(-1).sqrt()
        kernel = [
            [
                coordinates(*_projective(P), matrix) if P + P else None
                for P, matrix in zip(R, matrices, strict=True)
            ]
            for R in order4
        ]
        units = {0: inside.zero, 1: inside.one, -1: -inside.one, 1j: i, -1j: -i}
        encoded = {unit: inside.encode([value]) for unit, value in units.items()}
        change = chain(*change_of_basis([fixing(components, i) for components in kernel]))
        self._matrices = inside.encode(chain(*matrices)) + b"".join(
            map(encoded.__getitem__, change)
        )
        self._seed, self._auxiliary = seed, {0: self.zero}

    def _translate(self, j: int) -> Pair:
        if j not in self._auxiliary:
            if j == 1:
                seeds = (bytes([self._seed, index]) for index in range(len(self.zero)))
                point = tuple(map(next, map(samples, map(equation, self.zero), seeds)))
            else:
                point = multiple(j, self._translate(1))
            self._auxiliary[j] = point
        return self._auxiliary[j]

    def _shift(self, step: int) -> bytes:
        """What adds 2Y to a point on the domain of a step that is not singular."""
        if step not in self._shifts:
            twice = tuple(self.inside.decode(self._images([self.zero], 2, 1, step)[-1]))
            inverses = theta.squares(tuple(self.inside.decode(self.constants[step])))
            self._shifts[step] = self.inside.encode(theta.times(theta.terms(twice), inverses))
        return self._shifts[step]

    def _images(
        self, points: Sequence[Pair], spare: int, threads: int, end: int, widen: bool = True
    ) -> list[bytes]:
        """The window of reach `spare` around each point, after the first `end` steps."""
        programs, left = self.programs, bisect_left(self.singular, end) + spare
        stops = self._stops[: bisect_left(self._stops, end)] if widen else []
        vectors: list[bytes] | None = []
        reach = 0
        for start, stop in pairwise([0, *stops, end]):
            singular = self.singular[
                bisect_left(self.singular, start) : bisect_left(self.singular, stop)
            ]
            # Widening divides by the last but one of a window, and X itself may have zeros.
            wanted = min(left, len(singular) + 4 - (left - len(singular)) % 2)
            if not start:
                vectors, reach = self._embedded(points, wanted, threads), wanted
            while vectors and reach < wanted:
                vectors = programs.widen(vectors, reach + 1, self._shift(start), threads)
                reach += 2
            if vectors is None:  # it has met a zero by accident
                return self._images(points, spare, threads, end, widen=False)
            for step in singular:
                vectors = programs.push(vectors, self.constants[start:step], threads)
                vectors = programs.push_singular(vectors, reach + 1, self.constants[step], threads)
                start, reach, left = step + 1, reach - 1, left - 1
            vectors = programs.push(vectors, self.constants[start:stop], threads)
        return vectors or []

    def _embedded(self, points: Sequence[Pair], reach: int, threads: int) -> list[bytes]:
        offsets = range(-reach, reach + 1, 2)
        moved = (added(X, self._translate(j)) if j else X for X in points for j in offsets)
        encoded = [self.inside.encode(chain(*map(_projective, X))) for X in moved]
        return self.programs.embed(encoded, self._matrices, threads)

    def images(self, points: Sequence[Pair], spare: int = 0, threads: int = 1) -> list[bytes]:
        """The image of each X, or with `spare` = 1 those of X - Y and of X + Y."""
        return self._images(points, spare, threads, len(self.constants))

    def push(self, points: Sequence[Pair], threads: int = 1) -> list[Vector]:
        return [tuple(self.inside.decode(data)) for data in self.images(points, 0, threads)]

    def terms(self, points: Sequence[Pair], singular: bool) -> list[Vector]:
        """What the next step reads of each point."""
        vectors = self.images(points, singular)
        halves = (vectors[::2], vectors[1::2]) if singular else (vectors, vectors)
        return [tuple(self.inside.decode(data)) for data in self.programs.terms(*halves)]

    def append(self, constants: Vector, singular: bool) -> None:
        step, since = len(self.constants), self._stops[-1] if self._stops else 0
        passed = len(self.singular) - bisect_left(self.singular, since)
        if singular and passed >= tuning.SINGULAR_STEPS_A_WIDENING and self.singular[-1] < step - 1:
            self._stops.append(step - 1)
        self.singular += [step] * singular
        self.constants.append(self.inside.encode(constants))
