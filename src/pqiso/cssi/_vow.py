"""Van Oorschot and Wiener's golden collision search (thesis 6.4), a function version at a time."""

from __future__ import annotations

from collections.abc import Callable

from .._native.cssi import CollisionSearch, Forest
from ._checkpoint import Checkpoint
from ._graph import draws
from ._meeting import Meeting, Pair
from ._plans import VowPlan
from ._results import Listener, Stage, Tally

Tick = Callable[[int], object]


def _precompute(meeting: Meeting, height: int, listener: Listener | None) -> list[Forest]:
    near, far = meeting.forests
    first, second = (forest.leaves // forest.ell**height for forest in (near, far))
    stage = Stage(listener, "precompute", first + second)
    return [
        near.lowered(height, stage.report),
        far.lowered(height, lambda done: stage.report(first + done)),
    ]


class Searcher:
    """One table, shared by all threads. Without a meeting, it walks a random function."""

    def __init__(
        self, meeting: Meeting | None, plan: VowPlan, threads: int, listener: Listener | None
    ) -> None:
        self._meeting, self._seed = meeting, plan.seed
        self._native = CollisionSearch(
            _precompute(meeting, plan.height, listener) if meeting else None,
            size=plan.size,
            cells=plan.w,
            theta=plan.theta,
            trails=plan.trails,
            longest=plan.longest_trail,
            threads=threads,
        )

    def run(self, version: int, tick: Tick, solving: bool = True) -> tuple[Tally, Pair | None]:
        """Run one function version to its end. `tick` hears the steps so far, and may raise."""
        self._native.begin(next(draws(f"version {self._seed} {version}", 2**64)))
        found = None
        while True:
            finished, pairs = self._native.advance()
            if solving and self._meeting and not found:
                found = self._meeting.first_solution(pairs)
            steps, collisions, distinct = self._native.counts()
            if finished:
                return Tally(steps, 1, collisions, distinct), found
            tick(steps)


def search(
    searcher: Searcher,
    plan: VowPlan,
    most: float,
    checkpoint: Checkpoint,
    listener: Listener | None,
) -> None:
    """Run until the checkpoint holds a solution, or at least `most` steps."""
    stage = Stage(listener, "search", plan.expected_steps, checkpoint.tally.steps, lottery=True)

    def tick(steps: int) -> None:
        stage.report(checkpoint.tally.steps + steps)

    while not checkpoint.found and checkpoint.tally.steps < most:
        checkpoint.advance(1, *searcher.run(checkpoint.position, tick))
        tick(0)


def sample(searcher: Searcher, plan: VowPlan, versions: int, listener: Listener | None) -> Tally:
    """Run a fixed number of versions, for their statistics alone."""
    stage, total = Stage(listener, "search", versions * plan.steps_a_version), Tally()

    def tick(steps: int) -> None:
        stage.report(total.steps + steps)

    for version in range(versions):
        total += searcher.run(version, tick, solving=False)[0]
        tick(0)
    return total
