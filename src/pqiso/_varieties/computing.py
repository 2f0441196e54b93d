"""Chains of (2,2)-isogenies from a product, one at a time or in batches.

Every chain is first run as the plain case: a gluing, and no product before the end. That is one
native call, which checks the kernel as it goes. Only a chain that fails there is looked at closely.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, SupportsIndex, cast

from .._fields import Field, WrongOrder, context, engine_for
from .._models.theta import ChainShape
from .._native.engine import LANES, Engine
from .._util import tuning
from .._util.batch import Progress, checked_items, in_groups, run_chunked
from .._util.coerce import as_bounded, describe
from .._util.errors import InvalidParameters, PqisoError
from . import signs, transport
from .pairs import Curves, Kernel, Pair, PairLike, as_kernel, as_pairs, two_torsion
from .pieces import GeneralPiece, GluedPiece, Piece, pieces_of
from .running import Job, run_and_keep, run_chain, run_chains
from .shortcuts import ChainStart, Shortcut
from .splitting import ChainEnd

# The (p, length) whose last kernel came without extra torsion. The next one is tried that way.
_without_extra_torsion: set[tuple[int, int]] = set()


class ChainRequest(NamedTuple):
    curves: Curves
    kernel: Kernel
    length: int
    points: list[Pair]
    with_y: bool
    engine: Engine

    def carried(self) -> list[Pair]:
        """The points that go through the native call."""
        count = len(self.points)
        if not count or count + self.with_y * (count + 1) > tuning.MOST_CARRIED_THETA_POINTS:
            return []
        if self.with_y:
            return signs.with_sums(signs.anchor(self.curves, 0), self.points)
        return self.points

    def in_standard_form(self) -> ChainRequest:
        """The same chain on Montgomery curves, over Fp[i] if there is such a field."""
        if len(self.kernel) > 2 or not transport.is_needed(self.curves):
            return self
        P, Q, *points = map(transport.standard_pair, (*self.kernel, *self.points))
        return self._replace(curves=(P[0].curve, P[1].curve), kernel=(P, Q), points=points)


class Computed(NamedTuple):
    """A chain as its pieces, with the images of its request's points. The pieces may work on other
    curves than the request's: see transport.py."""

    request: ChainRequest
    pieces: Sequence[Piece | Shortcut]  # the last is a Piece
    images: list[Any]

    @classmethod
    def of(
        cls, request: ChainRequest, pieces: Sequence[Piece], images: list[Any] | None = None
    ) -> Computed:
        """It pushes the request's points, unless their images are known."""
        if images is None:
            with_y = request.with_y and pieces[-1].splits
            images = cls(request, pieces, []).push(request.points, with_y)
        return cls(request, pieces, images)

    @property
    def last(self) -> Piece:
        return cast(Piece, self.pieces[-1])

    def push(self, points: list[Pair], with_y: bool) -> list[Any]:
        if not points:
            return []
        if self._own_field():
            points = list(map(transport.standard_pair, points))
        for piece in self.pieces[:-1]:
            points = piece.push_full(points)
        images = self.last.push_full(points) if with_y else self.last.push(points)
        return [*map(self.restored, images)]

    def _own_field(self) -> Field | None:
        """The user's field, if the pieces work on other curves than the user's."""
        curves = self.request.curves
        return curves[0].field if len(curves) == 2 and transport.is_needed(curves) else None

    def restored(self, value: Any) -> Any:
        """A result of the pieces, over the user's field."""
        field = self._own_field()
        return transport.restored(value, field) if field else value

    def seen_from(self, request: ChainRequest) -> Computed:
        """This chain, as the answer to the request whose standard form it answers."""
        if request is self.request:
            return self
        seen = self._replace(request=request)
        return seen._replace(images=[*map(seen.restored, self.images)])


def checked_request(
    curves: Curves,
    kernel: object,
    length: SupportsIndex,
    points: Iterable[PairLike],
    with_y: bool,
    engine: Engine | None,
) -> ChainRequest:
    n = as_bounded(length, "length", 1)
    field = curves[0].field
    if field.degree != 2 or not (inside := context(field)).has_parts:
        raise InvalidParameters("a chain needs curves over Fp2")
    generators = as_kernel(curves, kernel)
    if n > two_torsion(field.p):
        raise WrongOrder(
            f"no point has order 2^{describe(n)}, because that does not divide "
            f"p {'+' if field.p % 4 == 3 else '-'} 1; the length is the exponent n, not 2^n"
        )
    engine, pairs = engine_for(inside, engine), as_pairs(curves, points, with_y)
    return ChainRequest(curves, generators, n, pairs, bool(with_y), engine)


def _likely_extra_torsion(request: ChainRequest) -> bool:
    p, n = request.curves[0].field.p, request.length
    return n + 2 <= two_torsion(p) and (p, n) not in _without_extra_torsion


def _attempt(request: ChainRequest, extra_torsion: bool, opening: int = 0) -> Computed | None:
    """Run a chain as the plain case. One step alone has no points of order 4 to work with."""
    if request.length == 1 and not extra_torsion:
        return None
    carried = request.carried()
    shape = ChainShape(request.length, extra_torsion, len(carried))
    end = run_chain(shape, (request.kernel, carried), request.engine, opening)
    return _plain(request, extra_torsion, end, opening) if end else None


def _attempt_many(requests: Sequence[ChainRequest], extra_torsion: bool) -> list[Computed | None]:
    """The same for many chains, which run together where they carry equally many points."""
    length, engine = requests[0].length, requests[0].engine
    if length == 1 and not extra_torsion:
        return [None] * len(requests)

    def run(jobs: list[Job]) -> list[ChainEnd | None]:
        return run_chains(ChainShape(length, extra_torsion, len(jobs[0][1])), jobs, engine)

    jobs: list[Job] = [(request.kernel, request.carried()) for request in requests]
    ends = zip(requests, in_groups(jobs, lambda job: len(job[1]), run), strict=True)
    return [_plain(request, extra_torsion, end) if end else None for request, end in ends]


def _plain(request: ChainRequest, extra_torsion: bool, end: ChainEnd, opening: int = 0) -> Computed:
    duals = end.carried() if request.points else ()
    images = None
    if duals and not request.with_y:
        images = end.images(duals)
    elif duals and end.zero_index is None:
        images = end.images(duals[1 : 1 + len(request.points)])
    elif duals:
        images = signs.signed(end.images(duals))
    piece = GluedPiece(request.kernel, request.length, extra_torsion, request.engine, end, opening)
    return Computed.of(request, [piece], images)


def _with_care(request: ChainRequest, tried: bool, near: Kernel | None = None) -> Computed:
    """Finish a chain that failed as the plain case, with extra torsion if `tried`."""
    curves, kernel, length, _, _, engine = request
    start = ChainStart(kernel, length, engine, near)
    extra_torsion = start.extra_torsion
    if extra_torsion != tried:
        remember = _without_extra_torsion.discard if extra_torsion else _without_extra_torsion.add
        remember((curves[0].field.p, length))
        if result := _attempt(request, extra_torsion):
            return result
    start.cut_on_curves()
    while start.is_long:
        if start.pieces and (result := _after(request, start)):
            return result
        if not start.cut_on_surfaces():
            break
        start.cut_on_curves()
    return Computed.of(request, pieces_of(kernel, length, extra_torsion, engine))


def _after(request: ChainRequest, start: ChainStart) -> Computed | None:
    """The whole chain, if what follows its start is the plain case."""
    points = request.points
    for piece in start.pieces if points else ():
        points = piece.push_full(points)
    curves = tuple(P.curve for P in start.kernel[0])
    rest = ChainRequest(curves, start.kernel, start.length, points, request.with_y, request.engine)
    # After these steps, what is left has one of a few lengths, whatever was cut off.
    opening = (start.length - request.length) % tuning.THETA_OPENING
    opening *= start.length > 2 * tuning.THETA_OPENING
    last = _attempt(rest, start.extra_torsion, opening)
    return last and Computed(request, [*start.pieces, last.last], last.images)


def _from_two_curves(request: ChainRequest) -> Computed:
    guess, length = _likely_extra_torsion(request), request.length
    if length < tuning.LEAST_STEPS_TO_LOOK_AHEAD:
        return _attempt(request, guess) or _with_care(request, guess)
    carried = request.carried()
    shape = ChainShape(length, guess, len(carried), kept_row=length - tuning.THETA_LOOKAHEAD)
    found = run_and_keep(shape, (request.kernel, carried), request.engine)
    if isinstance(found, ChainEnd):
        return _plain(request, guess, found)
    return _with_care(request, guess, found)


def _from_four_curves(request: ChainRequest) -> Computed:
    return Computed.of(request, [GeneralPiece(request.kernel, request.length, request.engine)])


def compute(given: ChainRequest) -> Computed:
    if len(given.kernel) > 2:
        return _from_four_curves(given)
    return _from_two_curves(given.in_standard_form()).seen_from(given)


def compute_many(given: Sequence[ChainRequest], progress: Progress) -> list[Computed]:
    g = len(given[0].kernel) if given else 2
    requests = checked_items(given, "kernels", ChainRequest.in_standard_form)

    def work(start: int, stop: int) -> Iterable[Computed]:
        guess = _likely_extra_torsion(requests[start])
        results = _attempt_many(requests[start:stop], guess) if g == 2 else [None] * (stop - start)
        finish = partial(_with_care, tried=guess) if g == 2 else _from_four_curves
        for index, result in enumerate(results, start):
            try:
                yield (result or finish(requests[index])).seen_from(given[index])
            except PqisoError as error:
                raise type(error)(f"kernels[{index}]: {error}") from None

    step = LANES * requests[0].engine.batch_threads if requests else 1
    return run_chunked(len(requests), step, work, progress, "chains")
