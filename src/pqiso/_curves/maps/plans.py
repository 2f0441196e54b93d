"""From a smooth degree to cached, planned runs of isogenies."""

from __future__ import annotations

from functools import lru_cache
from itertools import groupby
from typing import Any

from ... import planner
from ..._compiler.layout import Layout
from ..._fields import TRIAL_BITS, smooth_part
from ..._models import montgomery_plans
from ..._native.engine import Engine
from ..._native.isogeny_runs import RunLayout
from ..._util import tuning
from ..._util.coerce import describe
from ..._util.errors import InvalidParameters, InvalidStrategy

Splits = tuple[int, ...]  # the vector of a strategy


def step_primes(n: int) -> list[int]:
    """The prime factors of an isogeny's degree, with repeats."""
    factors, rest = smooth_part(n)
    if rest > 1:
        raise InvalidParameters(
            f"the degree is not smooth: it has a factor, {describe(rest)}, with no prime divisor "
            f"below 2^{TRIAL_BITS}"
        )
    return [ell for ell, e in factors for _ in range(e)]


def step_degrees(n: int) -> list[int]:
    """The degrees of the isogenies that we compute for a cyclic kernel of n points.

    They ascend, so that the dearest isogenies carry the fewest points. Twos go in pairs, as fours.
    """
    primes = step_primes(n)
    twos = primes.count(2)
    return [2] * (twos % 2) + [4] * (twos // 2) + primes[twos:]


@lru_cache(maxsize=256)
def first_run(n: int) -> tuple[int, ...]:
    """The degrees with which a cyclic isogeny of degree n > 1 starts: all, unless they are many."""
    run: list[int] = []
    for _, group in groupby(step_degrees(n), lambda degree: 2 if degree == 4 else degree):
        alike = list(group)
        if len(alike) >= tuning.SHORTEST_UNIFORM_RUN:
            return tuple(run[: tuning.LONGEST_MIXED_RUN] or alike[: tuning.LONGEST_UNIFORM_RUN])
        run += alike
    return tuple(run[: tuning.LONGEST_MIXED_RUN])


def as_splits(strategy: Any, n: int) -> Splits:
    """A user's strategy for a cyclic isogeny of degree n. It may leave out a first step of 2."""
    splits, degrees = planner.Strategy(strategy).vector, step_degrees(n)
    if len(splits) + 1 not in (len(degrees), len(degrees) - degrees.count(2)):
        raise InvalidStrategy(
            f"the strategy has {len(splits) + 1} leaves, but the chain has {len(degrees)} steps: "
            "one for each prime factor of the degree, except that two twos make one of degree 4"
        )
    return splits


def without_first_leaf(splits: Splits) -> Splits | None:
    """The strategy for the rest of a chain, after its first isogeny."""
    leaves = len(splits) + 1
    for at, split in enumerate(splits):
        if (leaves := leaves - split) == 1:
            return splits[:at] + splits[at + 1 :]
    return None


@lru_cache(maxsize=256)
def layout(n: int, extra_points: int, may_pack: bool, splits: Splits | None = None) -> RunLayout:
    """The first run of a cyclic isogeny of degree n, with the given or the optimal strategy."""
    degrees = first_run(n) if splits is None else step_degrees(n)
    if splits is not None and len(degrees) > len(splits) + 1:  # it leaves out the step of degree 2
        degrees, splits = degrees[:1], None
    packed = may_pack and degrees[-1] <= 5 and len(degrees) >= tuning.SHORTEST_PACKED_RUN
    if splits is None:
        strategy = montgomery_plans.for_isogenies(degrees, packed, extra_points)
    else:
        strategy = planner.Strategy(splits)
    return RunLayout(degrees, strategy.vector, strategy.stored, packed)


def useful_threads(layout: RunLayout, p: int, engine: Engine) -> int:
    """How many of the engine's threads can shorten the run."""
    degrees = layout.degrees
    if engine.threads == 1 or not degrees[:2][-1] == degrees[-1] <= 5:
        return 1
    call = Layout.for_call(engine, p)._replace(packed=layout.packed)
    return call.for_chain(p, len(degrees)).cores
