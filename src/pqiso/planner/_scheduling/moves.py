"""The changes that the search tries on a plan, which is a list of births.

`nudged` moves a few rows. `reshaped` changes a subtree as a whole: the cost of a tree is nearly
flat around its optimum, so such a change can fill an idle core for little extra work.
"""

import random
from bisect import bisect
from functools import lru_cache
from itertools import accumulate
from math import inf

from ..._util import tuning
from ..._util.trees import subtrees, walk
from .._machine import Machine
from .births import births_of, splits_of
from .shapes import LADDER, Shape, sequential_splits

_splits_by_size = lru_cache(maxsize=len(tuning.RATIO_FACTORS))(sequential_splits)


class _Tree:
    """A plan as a split vector, with each subtree's share of the attention."""

    def __init__(self, plan: list[int]) -> None:
        self.plan = plan
        self.vector, advance = splits_of([max(birth, 0) for birth in plan])
        self.advance = advance or (0,) * len(self.vector)
        self.subtrees = list(subtrees(self.vector))
        self.shares = list(accumulate(n * (n > 2) for _, n, _ in self.subtrees))


class Moves:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.random = random.Random(0).random  # the one method whose stream Python keeps fixed
        self._ratio = sum(machine.costs.mul) / sum(machine.costs.eval)
        self._tree: _Tree | None = None

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def nudged(self, plan: list[int]) -> list[int]:
        e, plan = len(plan), plan.copy()
        row, move = 1 + self.below(e - 1), self.below(10)
        end = min(row + 1 + self.below(12), e - 1)
        if move == 0 and self.machine.ladders:
            rows = [r for r in range(1, e) if plan[r] <= 0]
            row = rows[self.below(len(rows))]
            plan[row] = 0 if plan[row] == LADDER else LADDER
        elif move < 3:
            step = 1 + self.below(1 + (e - 1 - row - plan[row]) // 4)
            plan[row] = max(plan[row] + (step if self.below(2) else -step), 0)
        elif move < 5:  # live as long as another row does
            other = 1 + self.below(e - 1)
            plan[row] = max(plan[other] + other - row, 0)
        elif move < 8:
            end = min(row + 1, e - 1)
            plan[row], plan[end] = plan[end], plan[row]
        else:  # rotate a run of rows; each keeps its lifetime
            old = list(range(row, end + 1))
            old = [*old[1:], row] if move == 8 else [end, *old[:-1]]
            plan[row : end + 1] = [
                max(plan[r] + r - new, 0) if plan[r] > 0 else plan[r]
                for new, r in enumerate(old, row)
            ]
        for r in range(row, end + 1):
            plan[r] = min(plan[r], e - 1 - r)
            if plan[r] == LADDER and self.machine.ladders[r] == inf:
                plan[r] = 0
        return plan

    def reshaped(self, plan: list[int], shape: Shape) -> list[int]:
        if self._tree is None or self._tree.plan is not plan:
            self._tree = _Tree(plan)
        tree, move = self._tree, self.random()
        index = bisect(tree.shares, self.below(tree.shares[-1]))
        if move < 0.5:
            births = self._with_leaves_moved(plan, *tree.subtrees[index])
        elif move < 0.75 and tree.subtrees[index][0]:
            births = self._advanced(tree, index)
        else:
            births = self._regrown(tree, index, shape)
        for row, cost in enumerate(self.machine.ladders):
            if births[row] <= 0:
                births[row] = LADDER * (LADDER in (births[row], plan[row]) and cost < inf)
        return births

    def _advanced(self, tree: _Tree, index: int) -> list[int]:
        """Start a subtree's first run of multiplications earlier or later."""
        first, leaves, _ = tree.subtrees[index]
        change = (1 + self.below(leaves) // 6) * (1 if self.below(2) else -1)
        advance = list(tree.advance)
        for i, (column, size, _) in enumerate(tree.subtrees[index:], index):
            if column != first:
                break
            advance[i] = max(advance[i] + round(change * size / leaves), 0)
        return births_of(tree.vector, advance)

    def _regrown(self, tree: _Tree, index: int, shape: Shape) -> list[int]:
        """Move a subtree's split a little, and plan both parts afresh."""
        first, leaves, split = tree.subtrees[index]
        split += round((self.random() - self.random()) * leaves / 5)
        factor = tuning.RATIO_FACTORS[self.below(len(tuning.RATIO_FACTORS))]
        by_size = _splits_by_size(len(tree.plan), self._ratio * factor)
        top = min(max(split, 1), leaves - 1)
        lead, lag = shape.lead * (0.5 + self.random()), 3 * self.random()
        vector, advance = list(tree.vector), list(tree.advance)
        grown = walk(
            leaves, lambda _, size, _saved: top if size == leaves else by_size[size], first
        )
        for i, (column, size, vector[i]) in enumerate(grown, index):
            if column == first:
                advance[i] = round(tree.advance[index] * (size - 1) / (leaves - 1))
            else:
                advance[i] = max(round(lead * (size - 1) - lag), 0)
        return births_of(vector, advance)

    def _with_leaves_moved(self, plan: list[int], first: int, leaves: int, split: int) -> list[int]:
        """Take short-lived leaves out of one part of a subtree, and add as many to the other."""
        born, cut = plan[::-1], first + leaves - split  # by leaf, not by row
        rightwards = self.below(2)
        for _ in range(1 + self.below(1 + self.below(leaves)) // 8):
            parts = range(first + 1, cut - 1), range(cut + 1, first + leaves - 1)
            giver, taker = parts if rightwards else parts[::-1]
            spare = [leaf for leaf in giver if born[leaf] >= leaf - 1]
            places = [leaf for leaf in taker if born[leaf - 1] == leaf - 1]
            if not spare or not places:
                break
            old, new = spare[self.below(len(spare))], places[self.below(len(places))]
            new -= new > old
            del born[old]
            born = [column - (column > old) for column in born]
            born = [column + (column >= new) for column in born]
            born.insert(new, new - 1)
            cut += -1 if rightwards else 1
        return born[::-1]
