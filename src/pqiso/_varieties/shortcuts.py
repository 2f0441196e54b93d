"""Getting quickly past the products at the start of a long chain.

The first steps depend only on multiples of the generators that have a small order, so we examine
those. A gluing fits its coordinates to its kernel. So if one follows, the chain's result does not
depend on the models of the curves before it, and we may take the cheapest way there.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .._curves import Point
from .._models.theta import ChainShape
from .._native.engine import Engine
from .._util import tuning
from .pairs import Kernel, Pair, multiples
from .pieces import DiagonalPiece, GluedPiece, diagonal_steps, examined
from .running import doubled, run_chain, steps_to_product


class SumAndDifference:
    """The step whose kernel is the graph of an isomorphism. It leads to two first curves."""

    length = 1

    def __init__(self, to_first: Callable[[Point], Point]) -> None:
        self._to_first = to_first

    @classmethod
    def with_kernel(cls, kernel: Kernel) -> SumAndDifference | None:
        first, second = (P.curve for P in kernel[0])
        if first == second and all(P == Q for P, Q in kernel):
            return cls(lambda point: point)
        found = (f for f in second.isomorphisms(first) if all(f(Q) == P for P, Q in kernel))
        return next(map(cls, found), None)

    def push_full(self, points: Sequence[Pair]) -> list[Pair]:
        moved = [(X, self._to_first(Y)) for X, Y in points]
        return [(X + Y, X - Y) for X, Y in moved]


Shortcut = SumAndDifference | DiagonalPiece | GluedPiece


class ChainStart:
    """Cuts `pieces` off the start of a chain. `kernel` and `length` describe what is left.

    It raises at once if the generators have the wrong order, or are dependent. `near` holds their
    multiples for the first THETA_LOOKAHEAD steps, if those are known.
    """

    def __init__(self, kernel: Kernel, length: int, engine: Engine, near: Kernel | None) -> None:
        self.kernel, self.length, self._engine = kernel, length, engine
        self._all_diagonal = False
        self.pieces: list[Shortcut] = []
        # `_near` serves `_reach` steps from where it was before the pieces in `_passed`.
        self._reach = min(length, tuning.THETA_LOOKAHEAD)
        self._near = near or self._doubled(kernel, length - self._reach)
        self._passed: list[Shortcut] = []
        self.extra_torsion, self._order2 = examined(
            self._doubled(self._near, self._reach - 1), length
        )

    @property
    def is_long(self) -> bool:
        """Whether a gluing is still to come, and the small multiples lie inside the kernel."""
        return self.length > tuning.THETA_LOOKAHEAD + 2 and not self._all_diagonal

    def _doubled(self, kernel: Kernel, times: int) -> Kernel:
        """A program is quicker than four ladders, but only a long chain repays lowering it."""
        return (
            doubled(kernel, times, self._engine) if self.is_long else multiples(1 << times, kernel)
        )

    def _small_multiples(self) -> tuple[Kernel, int]:
        """Multiples of the generators, and the steps for which they have extra torsion."""
        if self._reach < tuning.LEAST_THETA_LOOKAHEAD:
            self._reach, self._passed = tuning.THETA_LOOKAHEAD, []
            self._near = self._doubled(self.kernel, self.length - self._reach)
        while self._passed:
            self._near = tuple(self._passed.pop(0).push_full(self._near))
        return self._near, self._reach - 2 * (not self.extra_torsion)

    def _cut(self, piece: Shortcut) -> bool:
        self.pieces.append(piece)
        self._passed.append(piece)
        self.length, self._reach = self.length - piece.length, self._reach - piece.length
        self.kernel = tuple(piece.push_full(self.kernel))
        return True

    def _diagonal(self) -> bool:
        near, ahead = self._small_multiples()
        height = ahead + 2
        if (steps := diagonal_steps(near, height)) == height:  # the run may go further
            near, height = multiples(4 if self.extra_torsion else 1, self.kernel), self.length
            steps = diagonal_steps(near, height)
        self._all_diagonal = steps == self.length
        if not steps or self._all_diagonal:
            return False
        return self._cut(DiagonalPiece(near, height, steps, self._engine))

    def _isomorphism(self) -> bool:
        first, second = (P.curve for P in self.kernel[0])
        if first != second and first.j_invariant() != second.j_invariant():
            return False
        if self.pieces:
            near, ahead = self._small_multiples()
            self._order2 = multiples(2 << ahead, near)
        piece = SumAndDifference.with_kernel(self._order2)
        return piece is not None and self._cut(piece)

    def cut_on_curves(self) -> None:
        """Cut the next steps for as long as they need no surface."""
        while self.is_long:
            last = self.pieces[-1] if self.pieces else None
            # A gluing always follows a run of diagonal steps, and seldom follows another piece.
            if isinstance(last, DiagonalPiece):
                found = self._isomorphism()
            elif last:
                found = self._diagonal() or self._isomorphism()
            else:
                found = self._isomorphism() or self._diagonal()
            if not found:
                return

    def cut_on_surfaces(self) -> bool:
        """Cut a gluing and the steps after it, if they lead to a product soon."""
        near, ahead = self._small_multiples()
        if not (steps := steps_to_product(near, ahead, self._engine)):
            return False
        kernel = multiples(1 << ahead - steps, near)
        end = run_chain(ChainShape(steps, True), (kernel, ()), self._engine)
        return end is not None and self._cut(GluedPiece(kernel, steps, True, self._engine, end))
