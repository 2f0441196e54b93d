"""Whether some work is quickest in the lanes, and how, or on one lane."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal, NamedTuple

from .._util import tuning
from .backends import backend_named
from .field import native_field

Work = Literal["curve", "wide"]


class Choice(NamedTuple):
    """A back end, and whether each item fills its lanes by itself."""

    backend: str
    spread: bool


@lru_cache(maxsize=128)
def lanes_cost(backend: str, p: int) -> float:
    """The time of work on all the lanes, in that of the same work on one lane. See field.h."""
    return native_field(p, 1, backend).lanes_cost


@lru_cache(maxsize=512)
def choose(backend: str, p: int, count: int, spreading: Work | None) -> Choice:
    """The quickest way for one thread to do `count` items, which it may spread if they are of a
    kind that is given. If the lanes lose, the choice is the back end's one-lane partner."""
    about = backend_named(backend)
    if about.lanes == 1 or p.bit_length() > about.most_lane_bits:
        return Choice(about.scalar, False)
    cost = lanes_cost(backend, p)
    times = {Choice(about.scalar, False): float(count)}
    if spreading:
        share = tuning.SPREAD_SHARES[about.width][spreading]
        if about.width < about.lanes and p.bit_length() < tuning.LEAST_BUSY_BITS:
            share /= 2
        times[Choice(backend, True)] = count * cost / (about.lanes * share)
    times[Choice(backend, False)] = -(-count // about.lanes) * cost
    return min(times, key=times.__getitem__)


def for_many(backend: str, p: int) -> str:
    """The back end for work that keeps all lanes busy."""
    return choose(backend, p, backend_named(backend).lanes, None).backend
