"""Any chain as a sequence of pieces, each from one product to the next or to the end.

A piece's `codomain` is its curves if it `splits`, and otherwise its null point.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from .._curves import Curve, Isogeny, Point
from .._fields import NoSolution, WrongOrder
from .._models.theta import ChainShape
from .._native.engine import Engine
from .._util import tuning
from .._util.errors import InvalidParameters
from . import signs
from .errors import DependentGenerators, NotIsotropic
from .general import EllipticFactor, GeneralChain, elliptic_factors
from .pairs import Curves, Kernel, Pair, added, multiples
from .running import NOT_SUPERSINGULAR, Recording, run_chain
from .splitting import ChainEnd, Vector, normalised

_NO_HEIGHTS = "the codomain is not a product of curves, so its points have no y-coordinates"


class DiagonalPiece:
    """A run of diagonal steps, which is one cyclic isogeny on each curve."""

    splits = True

    def __init__(self, kernel: Kernel, height: int, length: int, engine: Engine) -> None:
        """The generators have order 2^height, and their multiples of order 2^length count."""

        def isogeny(P: Point, Q: Point) -> Isogeny:
            K = (1 << height - length) * P
            K = K if (1 << length - 1) * K else (1 << height - length) * Q
            isogeny: Isogeny = P.curve.isogeny(K, 1 << length, engine=engine)
            return isogeny

        self.length, self._maps = length, [*map(isogeny, *kernel)]
        self.codomain = tuple(phi.codomain for phi in self._maps)

    def push_full(self, points: Sequence[Pair]) -> list[Pair]:
        first, second = (phi.map([X[k] for X in points]) for k, phi in enumerate(self._maps))
        return list(zip(first, second, strict=True))

    def push(self, points: Sequence[Pair]) -> list[Any]:
        return [(P.x_only(), Q.x_only()) for P, Q in self.push_full(points)]


class GluedPiece:
    """A gluing and the steps after it, up to the chain's end or to the next product.

    A chain that has run already gives its `end`. For a few later points it runs again and carries
    them, and it is recorded only once that would have been the cheaper way.
    """

    def __init__(
        self,
        kernel: Kernel,
        length: int,
        extra_torsion: bool,
        engine: Engine,
        end: ChainEnd | None = None,
        opening: int = 0,
    ) -> None:
        self._domain: Curves = kernel[0][0].curve, kernel[0][1].curve
        self._arguments = kernel, length, extra_torsion, engine
        self._opening = opening
        self._reruns_left = tuning.THETA_RERUNS if end else 0
        self.length = length if end else self._recording.length
        self.end = end or self._recording.end

    @cached_property
    def _recording(self) -> Recording:
        return Recording(*self._arguments)

    @property
    def splits(self) -> bool:
        return self.end.zero_index is not None

    @property
    def codomain(self) -> Curves | Vector:
        return self.end.codomain

    def push(self, points: Sequence[Pair]) -> list[Any]:
        if self._reruns_left > 0 and len(points) <= tuning.MOST_CARRIED_THETA_POINTS:
            self._reruns_left -= 1
            kernel, length, extra_torsion, engine = self._arguments
            shape = ChainShape(length, extra_torsion, len(points))
            end = run_chain(shape, (kernel, points), engine, self._opening)
            assert end is not None  # it has passed before
            return self.end.images(end.carried())
        self._reruns_left = 0
        return self.end.images(self._recording.push(points))

    def push_full(self, points: Sequence[Pair]) -> list[Pair]:
        if not self.splits:
            raise NoSolution(_NO_HEIGHTS)
        return signs.push_with_signs(self._domain, self.push, points)


class GeneralPiece:
    """A whole chain from four curves."""

    def __init__(self, kernel: Kernel, length: int, engine: Engine) -> None:
        self.length, self._domain = length, tuple(P.curve for P in kernel[0])
        self._chain = GeneralChain(kernel, length, engine)

    @cached_property
    def _factors(self) -> list[EllipticFactor]:
        """All of them if the codomain is a product of curves, and otherwise none."""
        factors = elliptic_factors(self._chain.null_point)
        return factors if len(factors) == len(self._domain) else []

    @property
    def splits(self) -> bool:
        return bool(self._factors)

    @cached_property
    def codomain(self) -> Curves | Vector:
        if self._factors:
            return tuple(factor.curve for factor in self._factors)
        return normalised(self._chain.null_point)

    def push(self, points: Sequence[Pair]) -> list[Any]:
        images = self._chain.push(points)
        if self._factors:
            return [tuple(factor.project(image) for factor in self._factors) for image in images]
        return list(map(normalised, images))

    def push_full(self, points: Sequence[Pair]) -> list[Pair]:
        if not self._factors:
            raise NoSolution(_NO_HEIGHTS)
        return signs.push_with_signs(self._domain, self.push, points)


Piece = DiagonalPiece | GluedPiece | GeneralPiece


def examined(kernel: Kernel, length: int) -> tuple[bool, Kernel]:
    """From the generators times 2^(length-1): whether their order is 2^(length+2) rather than
    2^length, and their multiples of order 2. Any other order is an error."""
    heights, lowest = [], []
    for name, generator in zip(("first", "second"), kernel, strict=True):
        height, last, point = length - 1, generator, generator
        while any(point) and height < length + 3:
            height, last, point = height + 1, point, added(point, point)
        if height not in (length, length + 2):
            raise WrongOrder(
                f"the {name} generator must have order 2^{length} or 2^{length + 2}, "
                f"for a chain of length {length}"
            )
        heights.append(height)
        lowest.append(last)
    if heights[0] != heights[1]:
        raise WrongOrder(
            f"the generators must have the same order, not 2^{heights[0]} and 2^{heights[1]}"
        )
    if lowest[0] == lowest[1]:
        raise DependentGenerators(
            "the generators are dependent: they have the same multiple of order 2"
        )
    return heights[0] > length, tuple(lowest)


def diagonal_steps(kernel: Kernel, length: int) -> int:
    """How many diagonal steps the chain starts with. The generators have order 2^length."""

    def pairing(P: Point, Q: Point) -> Any:
        return P.curve.weil_pairing(P, Q, 1 << length)

    first, second = map(pairing, *kernel)
    if first * second != 1:
        raise NotIsotropic(
            "the kernel is not isotropic: the Weil pairings e(P1, Q1) and e(P2, Q2) are not "
            "inverses of each other (the sign of each of the four points matters)"
        )
    steps = length
    while first != 1:
        first, steps = first * first, steps - 1
    return steps


def _halved(point: Point[Curve]) -> Point:
    """A half of a point of order 2."""
    r = point.x
    try:
        return point.curve.lift_x(r + (r * r - 1).sqrt() if r else 1)
    except InvalidParameters:
        raise InvalidParameters(NOT_SUPERSINGULAR) from None


def pieces_of(kernel: Kernel, length: int, extra_torsion: bool, engine: Engine) -> list[Piece]:
    """The whole chain, for generators that have been `examined`. Each piece takes pairings of the
    full order, and each glued one a program for its own length."""
    pieces: list[Piece] = []
    while True:
        exact = multiples(4 if extra_torsion else 1, kernel)
        if steps := diagonal_steps(exact, length):
            pieces.append(DiagonalPiece(exact, length, steps, engine))
        else:
            if length == 1 and not extra_torsion:
                kernel = tuple(tuple(map(_halved, generator)) for generator in kernel)
            pieces.append(GluedPiece(kernel, length, extra_torsion, engine))
        length -= pieces[-1].length
        if not length:
            return pieces
        kernel = tuple(pieces[-1].push_full(kernel))
