"""Run a long batch as short native calls, so that Ctrl-C and progress reports get through."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from time import perf_counter
from typing import Any, TypeVar

from . import tuning
from .bar import PATIENCE_SECONDS, LateBar, stderr_is_terminal
from .errors import InvalidParameters, PqisoError

T = TypeVar("T")
R = TypeVar("R")

# True draws a bar on standard error, and False never does. None draws one on a terminal, once the
# call has lasted a while. A callable receives (done, total).
Progress = bool | Callable[[int, int], object] | None

MAX_COUNT = 100_000_000


@contextmanager
def reporter(progress: Progress, label: str) -> Iterator[Callable[[int, Any], object]]:
    """Turn a `progress=` argument into a function of (done, total). The total may be None."""
    if callable(progress):
        yield progress
    elif progress or (progress is None and stderr_is_terminal()):
        with closing(LateBar(label, 0 if progress else PATIENCE_SECONDS)) as bar:
            yield bar
    else:
        yield lambda done, total: None


@contextmanager
def ticker(label: str, progress: Progress = None) -> Iterator[Callable[[], object]]:
    """For work of unknown length: call the result at each step, and a terminal shows progress."""
    steps = count(1)
    with reporter(progress, label) as report:
        yield lambda: report(next(steps), None)


def run_chunked(
    total: int,
    step: int,
    work: Callable[[int, int], Iterable[T]],
    progress: Progress,
    label: str,
) -> list[T]:
    """Join the results of `work(start, stop)` over range(total).

    Chunks are multiples of `step` (lanes times threads), and grow until one takes about 0.1 s.
    """
    results: list[T] = []
    done, size = 0, step
    with reporter(progress, label) as report:
        while done < total:
            stop = min(total, done + size)
            began = perf_counter()
            results.extend(work(done, stop))
            if perf_counter() - began < tuning.CHUNK_SECONDS / 2 and size < tuning.LARGEST_CHUNK:
                size *= 2
            done = stop
            report(done, total)
    return results


def checked_items(
    items: Iterable[Any], what: str, check: Callable[[Any], T], most: int = MAX_COUNT
) -> list[T]:
    """Apply `check` to every item; an error gains the index of the item that caused it."""
    if isinstance(items, (str, bytes, bytearray)) or not isinstance(items, Iterable):
        raise InvalidParameters(f"{what} must be a list, not {type(items).__name__}")
    checked: list[T] = []
    for index, item in enumerate(items):
        if index == most:  # it may be endless
            raise InvalidParameters(f"expected at most {most} {what}, but there are more")
        try:
            checked.append(check(item))
        except PqisoError as error:
            raise type(error)(f"{what}[{index}]: {error}") from None
    return checked


def in_groups(
    items: Sequence[T], group_of: Callable[[T], Hashable], work: Callable[[list[T]], Iterable[R]]
) -> list[R]:
    """A result for each item, in order. `work` gives the results of one whole group at a time."""
    groups: dict[Hashable, list[int]] = {}
    for index, item in enumerate(items):
        groups.setdefault(group_of(item), []).append(index)
    results: dict[int, R] = {}
    for indices in groups.values():
        results.update(zip(indices, work([items[i] for i in indices]), strict=True))
    return [results[index] for index in range(len(items))]


def pieces(data: bytes, count: int) -> list[bytes]:
    """The output of a native call on `count` items, item by item."""
    size = len(data) // count
    return [data[at : at + size] for at in range(0, len(data), size)]
