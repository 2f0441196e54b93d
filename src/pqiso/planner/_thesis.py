"""The planners of Cervantes-Vázquez's thesis: Algorithms 11-13, and the ladder split of 9.3-9.4.

They keep one strategy for each size. That is not optimal on several cores, where the best subtree
depends on how many points are carried through it.
"""

from collections.abc import Callable
from operator import add
from typing import NamedTuple

from .._util.coerce import as_choice
from .._util.errors import InvalidStrategy
from .._util.trees import Vector, grow
from ._costs import Costs, Price, as_cost, as_count, ladder_costs
from ._strategy import Strategy, costed

VARIANTS = ("printed", "appendix")


class _Table:
    """The split and the cost chosen for each size."""

    def __init__(self, costs: Costs, cores: int, variant: str) -> None:
        if not costs.uniform:
            raise InvalidStrategy("the thesis's planner needs costs that are the same everywhere")
        appendix = as_choice(variant, "variant", VARIANTS) == "appendix"
        e, p, q = costs.leaves, costs.mul[0], costs.eval[0]
        rounds = [-(-count // cores) for count in range(e + 1)]
        if appendix and cores > 1:
            rounds[cores + 1 :] = [count // cores + 1 for count in range(cores + 1, e + 1)]
        # saved[n]: the points that the strategy for n leaves pushes through each isogeny.
        saved, muls = [[], [0]], [0, 0]
        as_first: list[float] = []
        as_second: list[float] = []
        self.splits = [0, 0]
        self.costs: list[float] = [0, 0]
        for n in range(2, e + 1):
            as_first.append(muls[-1] * p + sum(rounds[count + 1] for count in saved[-1]) * q)
            as_second.append(self.costs[-1] + (n - 1) * p)
            totals = list(map(add, as_second, reversed(as_first)))
            best = min(totals)
            b = n - 1 - totals[::-1].index(best) if appendix else totals.index(best) + 1
            saved.append([count + 1 for count in saved[n - b]] + saved[b])
            muls.append(muls[n - b] + muls[b] + b)
            self.splits.append(b)
            self.costs.append(muls[n] * p + sum(map(rounds.__getitem__, saved[n])) * q)

    def vector(self, leaves: int) -> Vector:
        return grow(leaves, lambda _first, size, _saved: self.splits[size])


def thesis(
    e: int, mul_cost: Price, eval_cost: Price, cores: int = 1, *, variant: str = "printed"
) -> Strategy:
    """The strategy of Algorithms 11-13, which the thesis's Tables 9.2-9.5 use.

    The variant "appendix" gives the vectors of its Appendix A: it charges floor(i/k) + 1 rounds for
    i > k evaluations on k > 1 cores, and ties go to the largest split. Either result is costed like
    any other strategy.
    """
    costs = Costs.checked(e, mul_cost, eval_cost, cores)
    return costed(_Table(costs, costs.cores, variant).vector(costs.leaves), costs)


class LadderSplit(NamedTuple):
    """Two triangles. `lower` starts from a short ladder, on the cores that the main one leaves."""

    lower: Strategy
    upper: Strategy

    @property
    def vector(self) -> Vector:
        """The whole chain, as Appendix A prints it. A ladder stands in for the first split."""
        return (self.upper.leaves, *self.lower.vector, *self.upper.vector)

    @property
    def multiplications(self) -> int:
        """The multiplications of both triangles."""
        return self.lower.multiplications + self.upper.multiplications

    @property
    def evaluations(self) -> int:
        """The tables' "Serial": it counts the root's way through the lower triangle."""
        return self.lower.evaluations + self.lower.leaves + self.upper.evaluations

    @property
    def rounds(self) -> int:
        """The tables' "Parallel": it leaves the root's way out."""
        return self.lower.rounds + self.upper.rounds


def thesis_ladder_split(
    e: int,
    mul_cost: Price,
    eval_cost: Price,
    cores: int,
    *,
    construct_cost: float = 0,
    ladder_cost: Callable[[int], float] | None = None,
    lower_leaves: int | None = None,
    variant: str = "printed",
) -> LadderSplit:
    """Split a chain as in sections 9.3-9.4 of the thesis, whose tables print b = lower_leaves - 1.

    Unless it is given, `lower_leaves` is the most, up to half the chain, for which the short ladder
    and the lower triangle end no later than the main ladder: equation (9.2). `ladder_cost` is as
    for `schedule`; by default a ladder costs one multiplication for each leaf below its row.
    """
    costs = Costs.checked(e, mul_cost, eval_cost, cores)
    e, cores = costs.leaves, costs.cores
    if e < 2 or cores < 2:
        raise InvalidStrategy("a ladder split needs at least 2 leaves and 2 cores")
    construct = as_cost(construct_cost, "construct_cost", may_be_zero=True)
    lower, upper = _Table(costs, cores - 1, variant), _Table(costs, cores, variant)
    if lower_leaves is None:
        ladders = ladder_costs(ladder_cost or (lambda row: (e - row) * costs.mul[0]), e)
        # The rule that gives Table 9.2: the triangle has b + 1 leaves, the other terms have b.
        ends = {b: ladders[e - b] + lower.costs[b + 1] + b * construct for b in range(1, e // 2)}
        lower_leaves = 1 + max((b for b, end in ends.items() if end <= ladders[0]), default=0)
    m = as_count(lower_leaves, "lower_leaves", 1, e - 1)
    return LadderSplit(
        Strategy(lower.vector(m), costs.mul[0], costs.eval[0], cores - 1, construct_cost=construct),
        Strategy(upper.vector(e - m), costs.mul[0], costs.eval[0], cores, construct_cost=construct),
    )
