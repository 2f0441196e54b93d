"""How points share threads on their way through an isogeny that is already known."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from ..._native.engine import Engine
from ..._util.batch import run_chunked
from ..._util.tuning import LEAST_BATCHED_POINTS

P = TypeVar("P")
Image = TypeVar("Image")


def push_in_chunks(
    points: Sequence[P], engine: Engine, push: Callable[[Sequence[P], int], Iterable[Image]]
) -> list[Image]:
    """Join the results of `push(some points, threads)`. Many points go as a batch."""
    if len(points) < LEAST_BATCHED_POINTS:
        return list(push(points, engine.threads)) if points else []
    threads = engine.batch_threads

    def work(start: int, stop: int) -> Iterable[Image]:
        return push(points[start:stop], threads)

    return run_chunked(len(points), LEAST_BATCHED_POINTS * threads, work, None, "points")
