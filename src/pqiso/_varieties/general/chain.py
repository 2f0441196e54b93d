"""A chain from a product of g curves. The method follows Dartois (2024).

A stretch of generic steps is one native `Chain`. Any other step is taken with care: its kernel is
pushed from the curves, and its constants come from whichever relations its zeros leave.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import pairwise, product

from ..._curves import push_in_chunks
from ..._fields import NoSolution
from ..._native.engine import Engine
from ..._util import tuning
from ..._util.batch import reporter
from ...formulas._theta import any_dimension as theta
from ..pairs import Pair, added, multiple
from .kernels import made_isotropic, of_order_four
from .steps import ThetaSteps, Vector

_MOST_ATTEMPTS = 32


class _Stuck(Exception):
    """The generators are not isotropic, or the auxiliary point has met a zero by accident."""


def _constants(w: Mapping[int, Vector]) -> Vector | None:
    """The solution of w[c][j] x[j] = w[c][j xor c] x[j xor c], if those relations fix it."""
    some = next(iter(w.values()))
    found, waiting = {0: some[0].field(1)}, [0]
    for j in waiting:
        for c, terms in w.items():
            here, there = terms[j], terms[j ^ c]
            if here and there and j ^ c not in found:
                found[j ^ c] = found[j] * here / there
                waiting.append(j ^ c)
            elif (here or there) and not (there and found[j] * here == found.get(j ^ c, 0) * there):
                raise _Stuck
    return tuple(found[j] for j in range(len(some))) if len(found) == len(some) else None


def _sums(kernel: Sequence[Pair]) -> Iterator[tuple[int, Pair]]:
    """Sums and then differences of the generators, each after the bits that choose them."""
    patterns = [row for row in product((0, 1, -1), repeat=len(kernel)) if 1 in row]
    for row in sorted(patterns, key=lambda row: (-1 in row, -row.count(0))):
        chosen = [multiple(sign, T) for sign, T in zip(row, kernel, strict=True) if sign]
        if len(chosen) > 1:
            yield sum(abs(sign) << bit for bit, sign in enumerate(row)), reduce(added, chosen)


class _Attempt:
    """One attempt at the whole chain. `checked` tells whether its last step had every relation,
    which proves the kernel isotropic."""

    def __init__(self, generators: Sequence[Pair], length: int, engine: Engine, seed: int) -> None:
        self._generators, self._length = generators, length
        self._kernels: dict[int, Sequence[Pair]] = {}
        self.steps = ThetaSteps(of_order_four(self._kernel(0), length), engine, seed)
        (self.null,) = self.steps.push([self.steps.zero])
        self.checked = False

    def _kernel(self, step: int) -> Sequence[Pair]:
        """The multiples of the generators that have order 8 after that many steps."""
        if step not in self._kernels:
            last = min(2 * step + 3, self._length - 1)
            points = [multiple(1 << self._length - 1 - last, G) for G in self._generators]
            for earlier in range(last, step, -1):
                self._kernels[earlier], points = points, [added(T, T) for T in points]
            self._kernels[step] = points
        return self._kernels[step]

    def run(self) -> None:
        steps, stretches, resume = self.steps, 0, 0
        edges = list(pairwise(theta.walk(len(self._generators))))
        with reporter(None, "isogenies") as report:
            while (done := len(steps.constants)) < self._length:
                report(done, self._length)
                singular = not all(theta.terms(self.null))
                of_zero, *kernel = steps.terms([steps.zero, *self._kernel(done)], singular)
                w = theta.by_edge(kernel)
                generic = not singular and all(self.null) and all(w[j ^ k][j] for j, k in edges)
                if generic and resume <= done <= self._length - tuning.SHORTEST_GENERIC_STRETCH:
                    self._generic_stretch(self._length - done)
                    # If stretches keep ending early, we try them ever more seldom.
                    resume, stretches = len(steps.constants) + (1 << stretches), stretches + 1
                else:
                    self._careful_step(w, of_zero, singular)

    def _generic_stretch(self, length: int) -> None:
        steps, inside = self.steps, self.steps.inside
        kernel = steps.images(self._generators)
        found, last = steps.programs.generic_steps(inside.encode(self.null), kernel, length)
        if found is None:
            raise _Stuck
        steps.constants += found
        self.null = theta.codomain(tuple(inside.decode(found[-1]))) if found else self.null
        self.checked = len(found) == length and all(inside.decode(last))

    def _careful_step(self, w: dict[int, Vector], of_zero: Vector, singular: bool) -> None:
        steps, self.checked = self.steps, all(map(all, w.values()))
        sums = _sums(self._kernel(len(steps.constants)))
        while (constants := _constants(w)) is None:
            c, point = next(sums, (0, steps.zero))
            if not c:
                raise _Stuck
            (terms,) = steps.terms([point], singular)
            # Two points for one c give the same relations, but each may lose other ones.
            w[c] = (
                tuple(w[c][j] if w[c][j] else t for j, t in enumerate(terms)) if c in w else terms
            )
        steps.append(constants, singular)
        self.null = theta.hadamard(theta.times(of_zero, constants))


class GeneralChain:
    """The chain of `length` steps whose kernel is four times g points of order 2^(length+2).

    A caller who knows that the points themselves are `isotropic` spares their pairings.
    """

    def __init__(
        self, generators: Sequence[Pair], length: int, engine: Engine, isotropic: bool = False
    ) -> None:
        for seed in range(_MOST_ATTEMPTS):
            attempt, given, finished = _Attempt(generators, length, engine, seed), generators, False
            with suppress(_Stuck):
                attempt.run()
                finished = True
            if not (isotropic or (finished and attempt.checked)):
                generators, isotropic = made_isotropic(generators, length), True
            if finished and list(given) == list(generators):
                self.steps, self.null_point, self._engine = attempt.steps, attempt.null, engine
                return
        raise NoSolution(
            "the field is too small for this chain: every auxiliary point that we tried met a zero"
        )

    def push(self, points: Sequence[Pair]) -> list[Vector]:
        """The images, as theta points."""
        return push_in_chunks(points, self._engine, self.steps.push)
