"""The exact dynamic programme of the per-isogeny model.

With p and q the costs of a multiplication and an evaluation, k cores and c carried points:

    F(1, c) = ceil(c/k) q
    F(n, c) = min over 1 <= b < n of  b p + F(n-b, c+1) + F(b, c)
    F(n, c+k) = F(n, c) + n q

So k states of c suffice, or cap+1 under a cap on saved points. Where costs vary, F also depends on
the subtree's first leaf. Small tables are filled in plain Python, since importing numpy would take
longer; both ways add in the same order, and so break ties alike.
"""

from itertools import accumulate
from math import inf
from operator import add
from typing import Any

from .._util import tuning
from .._util.errors import InvalidStrategy
from ._costs import Costs
from ._short_head import HeadedProgramme, head_of, steps_for

MAX_STEPS = 4_000_000_000
MAX_CELLS = 20_000_000


def table_size(costs: Costs, states: int) -> tuple[int, int]:
    """The cells of the table, and the steps that fill it."""
    e = costs.leaves
    if costs.uniform:
        return states * e, states * e * e // 2
    if (head := head_of(costs, states)) is not None:
        return (head + 1) * states * e, steps_for(head, e, states)
    return states * e * e, states * e * e * e // 6


def programme(costs: Costs, cap: int | None = None) -> "Programme | HeadedProgramme":
    """The filled tables for these costs, with at most `cap` saved points."""
    if cap is not None and cap < costs.leaves - 1:
        states, capped = cap + 1, True
    else:
        states, capped = min(costs.cores, costs.leaves), False
    if (head := head_of(costs, states)) is not None:
        return HeadedProgramme(costs, head, states, capped)
    return Programme(costs, states, capped)


class Programme:
    """The filled tables, from which the best strategy for any subtree can be read.

    A subtree is the first part of a split with one more point carried (`as_first`), or the second
    part, which pays for the multiplications (`as_second`). Both are indexed [state][leaves] under
    uniform costs; otherwise [state][first leaf][leaves] and [state][end leaf][leaves].
    """

    def __init__(self, costs: Costs, states: int, capped: bool) -> None:
        cells, steps = table_size(costs, states)
        if steps > MAX_STEPS or cells > MAX_CELLS:
            raise InvalidStrategy(
                f"planning {costs.leaves} leaves for {states} "
                f"{'numbers of stored points' if capped else 'cores'} takes {steps:.1e} steps and "
                f"{cells:.1e} table cells; the limits are {MAX_STEPS:.0e} and {MAX_CELLS:.0e}"
            )
        self._costs, self._uniform = costs, costs.uniform
        self._states, self._capped = states, capped
        self._mul_sums = [0.0, *accumulate(map(float, costs.mul))]
        self._eval_sums = [0.0, *accumulate(map(float, costs.eval))]
        self._plain = steps <= tuning.PLAIN_PROGRAMME_STEPS and not costs.by_curve
        self._leaf_rounds = [costs.rounds(state) for state in range(self._states)]
        self._as_first: Any
        self._as_second: Any
        if costs.by_curve:
            fill = self._fill_by_curve
        elif self._uniform:
            fill = self._fill_uniform if self._plain else self._fill_uniform_numpy
        else:
            fill = self._fill_varying if self._plain else self._fill_varying_numpy
        fill()

    def second_parts(self, end: int) -> list[float]:
        """Entry b: the best cost of the b leaves before `end`, plus multiplying past them."""
        row = self._as_second[0] if self._uniform else self._as_second[0][end]
        return list(row[:end]) if self._plain else list(row[:end].tolist())

    def split(self, first: int, leaves: int, saved: int) -> int:
        """The best first split of a subtree below `saved` saved points; ties go to small ones."""
        as_first = self._as_first[saved % self._states]
        as_second = self._as_second[saved % self._states]
        if not self._uniform:
            as_first, as_second = as_first[first], as_second[first + leaves]
        if not self._plain:
            sums = as_second[1:leaves] + as_first[leaves - 1 : 0 : -1]
            if self._costs.by_curve:
                sums += self._curve_muls[first, first + leaves - 1 : first : -1].cumsum()
            return int(sums.argmin()) + 1
        totals = list(map(add, as_second[1:leaves], as_first[leaves - 1 : 0 : -1]))
        return totals.index(min(totals)) + 1

    def _wrap(self, evaluations: Any) -> Any:
        """What one more point costs in the last state: a further round, or the cap is broken."""
        return inf if self._capped else evaluations

    def _fill_uniform(self) -> None:
        p, q = float(self._costs.mul[0]), float(self._costs.eval[0])
        firsts: list[list[float]] = [[] for _ in range(self._states)]
        seconds: list[list[float]] = [[] for _ in range(self._states)]
        best = [rounds * q for rounds in self._leaf_rounds]
        for n in range(1, self._costs.leaves):
            deeper = [*best[1:], best[0] + self._wrap(n * q)]
            for state, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
                first.append(deeper[state])
                second.append(best[state] + n * p)
                best[state] = min(map(add, second, reversed(first)))
        self._as_first = [[inf, *row] for row in firsts]
        self._as_second = [[inf, *row] for row in seconds]

    def _fill_uniform_numpy(self) -> None:
        import numpy

        e, p, q = self._costs.leaves, float(self._costs.mul[0]), float(self._costs.eval[0])
        # Stored backwards, so that the inner sum reads both tables forwards.
        backwards, seconds, totals = numpy.full((3, self._states, e), inf)
        best = numpy.array(self._leaf_rounds) * q
        for n in range(1, e):
            backwards[:-1, e - 1 - n] = best[1:]
            backwards[-1, e - 1 - n] = best[0] + self._wrap(n * q)
            seconds[:, n] = best + n * p
            numpy.add(seconds[:, 1 : n + 1], backwards[:, e - 1 - n : e - 1], out=totals[:, :n])
            best = totals[:, :n].min(axis=1)
        self._as_first, self._as_second = backwards[:, ::-1], seconds

    def _fill_varying(self) -> None:
        e, muls, evals = self._costs.leaves, self._mul_sums, self._eval_sums
        states = range(self._states)
        firsts = [[[inf] for _ in range(e + 1)] for _ in states]
        seconds = [[[inf] for _ in range(e + 1)] for _ in states]
        for n in range(1, e):
            for i in range(e - n + 1):
                if n == 1:
                    best = [rounds * float(self._costs.eval[i]) for rounds in self._leaf_rounds]
                else:
                    best = [
                        min(map(add, seconds[s][i + n][1:], firsts[s][i][:0:-1])) for s in states
                    ]
                best.append(best[0] + self._wrap(evals[i + n] - evals[i]))
                for s in states:
                    firsts[s][i].append(best[s + 1])
                    seconds[s][i + n].append(best[s] + (muls[i + n] - muls[i]))
        self._as_first, self._as_second = firsts, seconds

    def _fill_varying_numpy(self) -> None:
        import numpy

        e = self._costs.leaves
        muls, evals = numpy.array(self._mul_sums), numpy.array(self._eval_sums)
        firsts, seconds = numpy.full((2, self._states, e + 1, e), inf)
        best = numpy.outer(self._leaf_rounds, numpy.array(self._costs.eval, dtype=float))
        for n in range(1, e):
            firsts[:-1, : e - n + 1, n] = best[1:]
            firsts[-1, : e - n + 1, n] = best[0] + self._wrap(evals[n:] - evals[:-n])
            seconds[:, n:, n] = best + (muls[n:] - muls[:-n])
            best = (seconds[:, n + 1 :, 1 : n + 1] + firsts[:, : e - n, n:0:-1]).min(axis=2)
        self._as_first, self._as_second = firsts, seconds

    def _fill_by_curve(self) -> None:
        """A split's multiplications are made on the curve of its first leaf, so they are added to
        each sum. The second part pays only for the setup of its own first curve."""
        import numpy

        costs, e = self._costs, self._costs.leaves
        self._curve_muls = numpy.array([costs.mul_on(column) for column in range(e)], dtype=float)
        evals, setup = numpy.array(self._eval_sums), numpy.array(costs.setup or (0,) * e, float)
        firsts, seconds = numpy.full((2, self._states, e + 1, e), inf)
        best = numpy.outer(self._leaf_rounds, numpy.array(costs.eval, dtype=float))
        runs = numpy.zeros((e, e))  # [i, b]: b multiplications from the root over n + 1 leaves at i
        for n in range(1, e):
            firsts[:-1, : e - n + 1, n] = best[1:]
            firsts[-1, : e - n + 1, n] = best[0] + self._wrap(evals[n:] - evals[:-n])
            seconds[:, n:, n] = best + setup[: e - n + 1] * (n > 1)
            runs[: e - n, 1 : n + 1] = runs[: e - n, :n] + self._curve_muls.diagonal(n)[:, None]
            sums = seconds[:, n + 1 :, 1 : n + 1] + firsts[:, : e - n, n:0:-1]
            best = (sums + runs[: e - n, 1 : n + 1]).min(axis=2)
        self._as_first, self._as_second = firsts, seconds
