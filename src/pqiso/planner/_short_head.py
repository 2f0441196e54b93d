"""The programme of _programme.py, for a chain whose isogenies are alike after the first few.

Chains in higher dimension start with a gluing, and then repeat one step. A subtree that starts
after that head costs the same anywhere, so the table needs one row for each column of the head and
one for all the rest. That takes quadratic time, where varying costs take cubic time and numpy.
"""

from itertools import accumulate
from math import inf
from operator import add

from .._util.tuning import LONGEST_HEAD, MOST_HEADED_STEPS
from ._costs import Costs, is_constant


def steps_for(head: int, leaves: int, states: int) -> int:
    return (head + 1) * states * leaves**2 // 2


def head_of(costs: Costs, states: int) -> int | None:
    """How many columns are unlike the rest, if this programme suits the costs."""
    e = costs.leaves
    if e <= LONGEST_HEAD + 2 or costs.uniform:
        return None
    setup = costs.setup or (0,) * e
    rest = slice(LONGEST_HEAD, None)
    if not all(map(is_constant, (costs.mul[rest], costs.eval[rest], setup[rest]))):
        return None
    if any(own is not costs.mul for own in costs.curve_mul[rest]):
        return None
    if not all(is_constant(costs.mul_on(c)[c + 1 :]) for c in range(LONGEST_HEAD)):
        return None
    prices = [(costs.mul_on(c)[-1], costs.eval[c], setup[c]) for c in range(LONGEST_HEAD + 1)]
    head = max((c + 1 for c, own in enumerate(prices) if own != prices[-1]), default=0)
    return head if steps_for(head, e, states) <= MOST_HEADED_STEPS else None


class HeadedProgramme:
    """The tables are indexed [column][state][leaves], and column `head` stands for every later one.

    `_as_first` holds the cost of a subtree with one more point carried, and `_as_second` its cost
    with the setup of its first curve. `_then` is that of a later subtree, with the multiplications
    that pass it.
    """

    def __init__(self, costs: Costs, head: int, states: int, capped: bool) -> None:
        self._costs, self._head, self._states = costs, head, states
        self._as_first: dict[int, list[list[float]]] = {}
        self._as_second: dict[int, list[list[float]]] = {}
        self._then: dict[int, list[list[float]]] = {}
        for column in reversed(range(head + 1)):
            self._fill(column, capped)

    def _fill(self, column: int, capped: bool) -> None:
        costs, states = self._costs, range(self._states)
        mul, setup = float(costs.mul_on(column)[-1]), costs.setup_on(column)
        firsts, seconds, then = ([[inf] for _ in states] for _ in range(3))
        self._as_first[column], self._as_second[column], self._then[column] = firsts, seconds, then
        best = [costs.rounds(state) * float(costs.eval[column]) for state in states]
        for n, evaluations in enumerate(accumulate(costs.eval[column:-1]), 1):
            if n > 1:
                best = [min(self._totals(column, n, state)) for state in states]
            deeper = [*best[1:], inf if capped else best[0] + evaluations]
            for state in states:
                firsts[state].append(deeper[state])
                seconds[state].append(best[state] + setup * (n > 1))
                later = self._as_second[self._head][state]
                then[state].append(later[n] + n * mul if n < len(later) else inf)
        if column:  # the subtree that reaches the end is never a first part
            n = costs.leaves - column
            for state in states:
                seconds[state].append(min(self._totals(column, n, state)) + setup)
                if column == self._head:
                    then[state].append(seconds[state][n] + n * mul)

    def _totals(self, column: int, leaves: int, state: int) -> list[float]:
        """Entry b - 1 is the cost with the first split b."""
        firsts = self._as_first[column][state]
        totals = list(map(add, self._then[column][state][1:leaves], firsts[leaves - 1 : 0 : -1]))
        for first in range(1, min(self._head - column, leaves)):  # the second part is in the head
            b = leaves - first
            second = self._as_second[column + first][state][b]
            totals[b - 1] = firsts[first] + second + b * self._costs.mul_on(column)[-1]
        return totals

    def split(self, first: int, leaves: int, saved: int) -> int:
        totals = self._totals(min(first, self._head), leaves, saved % self._states)
        return totals.index(min(totals)) + 1

    def second_parts(self, end: int) -> list[float]:
        parts = self._then[self._head][0][: max(end - self._head + 1, 1)][:end]
        return parts + [
            self._as_second[end - b][0][b] + b * self._costs.mul[-1] for b in range(len(parts), end)
        ]
