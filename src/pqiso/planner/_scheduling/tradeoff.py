"""A lower bound that weighs work against waiting. docs/schedules.md has the proof.

A schedule is no shorter than its work shared among the cores, nor than its longest path, so it is
no shorter than any weighted mean of the two. A short path needs early multiplications, and those
cost evaluations. The programme here finds the least that any tree can pay for both together.
"""

from functools import lru_cache
from math import log
from typing import Any

import numpy

from ..._util import tuning
from .._costs import Costs

_Row = Any  # a numpy array by number of leaves


def _superadditive(values: _Row) -> _Row:
    """The least h above `values` with h(m + n) >= h(m) + h(n)."""
    h = numpy.maximum(values, 0)
    for n in range(2, len(h)):
        h[n] = max(h[n], (h[1:n] + h[n - 1 : 0 : -1]).max())
    return h


class _Weighing:
    def __init__(self, e: int, p: float, q: float, construct: float, cores: int) -> None:
        self.e, self.p, self.q, self.construct, self.cores = e, p, q, construct, cores
        self.sizes = numpy.arange(e + 1)
        self.work = numpy.zeros(e + 1)
        for n in range(2, e + 1):
            m = self.sizes[1:n]
            self.work[n] = ((n - m) * p + m * q + self.work[m] + self.work[n - m]).min()
        # A wait is rounded down to one of these where it is charged, and up where it helps.
        growth = 3 * 1.1 ** numpy.arange(int(log(e) / log(1.1)))
        self.waits = p * numpy.concatenate([numpy.arange(0, 3, 1 / 8), growth[growth < e]])
        # The size of the subtree to the left is rounded down to one of these.
        self.lefts = numpy.array(sorted({int(1.4**i) for i in range(int(log(e, 1.4)))} | {e}))
        self.left_class = numpy.searchsorted(self.lefts, self.sizes, "right") - 1

    def bound(self, weight: float, allowance: _Row) -> tuple[_Row, _Row]:
        """For each length, the least weighted mean of the waiting and of the work per core.

        `allowance` is the proof's h. The second result is the h that would have held no subtree's
        value down.
        """
        e, p, q = self.e, self.p, self.q
        per_work, per_wait = weight / self.cores, 1 - weight
        covered = numpy.append(self.waits[1:], numpy.inf)
        gained = allowance + self.construct * self.sizes
        chains = numpy.zeros((len(self.lefts), len(self.waits), e + 1))
        values, top = numpy.zeros((len(self.lefts), e + 1)), numpy.zeros(e + 1)
        wanted = numpy.zeros(e + 1)
        for n in range(2, e + 1):
            m = self.sizes[1:n]
            top[n] = (per_work * q * m + top[m] + values[-1, n - m]).min()
            rest = per_work * ((n - m) * p + m * q) + values[self.left_class[m], n - m]
            advance = numpy.searchsorted(gained, (n - 1) * p - covered)
            chains[:, :, n] = (chains[:, :, 1:n] + rest).min(axis=2)
            chains[:, :, n] += per_work * q * numpy.minimum(advance, self.lefts[:, None])
            least = (chains[:, :, n] + per_wait * self.waits).min(axis=1)
            wanted[n] = (least[-1] - per_work * self.work[n]) / per_wait
            values[:, n] = numpy.minimum(least, per_work * self.work[n] + per_wait * allowance[n])
        return top, _superadditive(wanted)

    def may_end_by(self, time: float, spans: _Row) -> bool:
        """Whether some first split leaves time both for its late multiplications and for the work.

        `spans[n]` bounds a chain of n leaves. Row b - 1 of each array is for a first split of b.
        """
        e, p, q, sizes = self.e, self.p, self.q, self.sizes
        work = self.work - (sizes - 1) * p + sizes * q  # of a first part, with the root carried
        second, advance = sizes[1:e], sizes[:e]
        column = e - second[:, None] - advance
        arrival = numpy.maximum(work / self.cores, spans + q)[column]
        ends = numpy.where(column > 0, arrival + advance * q + spans[second, None], numpy.inf)
        ends = numpy.minimum.accumulate(ends, axis=1)
        chains = numpy.zeros((e - 1, e))
        for n in range(2, e):
            m = sizes[1:n]
            needed = (ends[n - 1 :] + (n - 1) * p > time).sum(axis=1)
            rest = (n - m) * p + m * q + self.work[n - m]
            chains[n - 1 :, n] = (chains[n - 1 :, 1:n] + rest).min(axis=1)
            chains[n - 1 :, n] += numpy.where(needed < e, needed * q, numpy.inf)
        return bool((work[e - second] + chains[second - 1, second]).min() <= time * self.cores)


@lru_cache(maxsize=16)
def _best(e: int, p: float, q: float, construct: float, cores: int, extra_points: int) -> float:
    weighing = _Weighing(e, p, q, construct, cores)
    isogenies = numpy.maximum(weighing.sizes - 1, 0)
    allowance = _superadditive(0.6 * p * weighing.sizes * numpy.log(weighing.sizes + 0.5))
    best, spans = 0.0, isogenies * (q + construct)
    # Every weight and every allowance gives a bound. Each pass starts from the last one's.
    for weight, passes in tuning.TRADEOFF_WEIGHTS:
        for _ in range(passes):
            values, allowance = weighing.bound(weight, allowance)
            values += isogenies * (weight * construct / cores + (1 - weight) * (q + construct))
            spans = numpy.maximum(spans, values)
            extra = weight * e * extra_points / cores + (1 - weight) * bool(extra_points)
            best = max(best, float(values[e]) + extra * q)
    step = best / 64
    for _ in range(tuning.TRADEOFF_BISECTIONS):
        step /= 2
        if not weighing.may_end_by(best + step, spans):
            best += step
    return best


def after_first_isogeny(costs: Costs) -> float:
    """A bound on the time from the first isogeny to the end. Each cost is taken at its lowest."""
    p, q, construct = map(float, (min(costs.mul[1:]), min(costs.eval), min(costs.construct)))
    return _best(costs.leaves, p, q, construct, costs.cores, costs.extra_points)
