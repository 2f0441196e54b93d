"""What no schedule can beat: the least total work, and the longest unavoidable path."""

from itertools import accumulate, pairwise
from math import inf

from ..._util import tuning
from ..._util.trees import Vector, grow
from .._costs import Costs
from .._machine import Machine
from .._programme import programme, table_size


def affordable(costs: Costs) -> bool:
    """Whether the exact programme for these costs takes under a second or so."""
    return table_size(costs, min(costs.cores, costs.leaves))[1] <= tuning.AFFORDABLE_STEPS


def on_cheapest_curves(costs: Costs) -> Costs:
    """Give each multiplication its lowest cost on any curve, and leave out the setups."""
    if not costs.by_curve:
        return costs
    lowest = [costs.mul_on(0)[0]]
    lowest += [min(costs.mul_on(c)[i] for c in range(i)) for i in range(1, costs.leaves)]
    return costs._replace(mul=(lowest[-1], *lowest[1:]), curve_mul=(), setup=())


def least_work(machine: Machine) -> tuple[float, Vector, tuple[int, ...]]:
    """The one-core optimum with ladders: (cost, vector, ladder rows).

    Where varying costs make the table too large, each operation is given its lowest cost. The
    result is then only a bound, and the strategy only a good one.
    """
    costs = on_cheapest_curves(machine.costs)._replace(cores=1, extra_points=0)
    e, ladders = costs.leaves, machine.ladders
    fixed = [*accumulate(costs.construct)][-1]
    fixed += machine.costs.extra_points * [*accumulate(costs.eval)][-1]
    if not affordable(costs):
        costs = costs._replace(mul=(min(costs.mul),) * e, eval=(min(costs.eval),) * e)
    tables = programme(costs)
    muls, evals = [0, *accumulate(costs.mul)], [0, *accumulate(costs.eval)]
    # Column 0 alone can use ladders. kept[m]: the first m leaves, with a point carried past them;
    # by_ladder[m]: the same, less the multiplications to their root, which a ladder replaces.
    best: float = 0
    kept, by_ladder, first_parts = [inf], [inf], [0, 0]
    for n in range(2, e + 1):
        kept.append(best + evals[n - 1])
        by_ladder.append(kept[-1] + (ladders[e - n + 1] if ladders else inf) + muls[n - 1])
        totals = [
            second + min(plain, laddered - muls[n])
            for second, plain, laddered in zip(
                tables.second_parts(n)[1:], kept[:0:-1], by_ladder[:0:-1], strict=True
            )
        ]
        best = min(totals)
        first_parts.append(n - 1 - totals.index(best))
    sizes = [e]
    while sizes[-1] > 1:
        sizes.append(first_parts[sizes[-1]])
    parts = list(pairwise(sizes))
    vector = [n - m for n, m in parts]
    for n, m in reversed(parts):
        vector += grow(n - m, tables.split, first=m)
    rows = [0, *(e - m for n, m in parts if by_ladder[m] - muls[n] < kept[m])] if ladders else []
    return best + fixed + (ladders[0] if ladders else 0), tuple(vector), tuple(rows)


def lower_bound(machine: Machine, work: float) -> float:
    """A quick bound on every schedule of every strategy, given a bound on the total work."""
    costs, ladders = machine.costs, machine.ladders
    if (generators := machine.generators) > 1:  # the path of one generator, or all the work
        constructions = sum(costs.construct)
        whole = machine._replace(costs=costs._replace(extra_points=0), generators=1)
        path = (lower_bound(whole, 0) - constructions) / generators + constructions
        return max(path, work / costs.cores)
    muls, evals = [0, *accumulate(costs.mul_on(0)[1:])], [0, *accumulate(costs.eval)]
    constructs = [*accumulate(costs.construct)][-1]
    last = evals[-1] if costs.extra_points else evals[-2]
    if not ladders:
        # Until the first isogeny exists, only one core has anything to do.
        alone = muls[-1] + costs.construct[0]
        return max(muls[-1] + constructs + last, alone + (work - alone) / costs.cores)
    first_leaf = min(cost + muls[-1 - row] for row, cost in enumerate(ladders))
    return max(
        first_leaf + constructs + last, ladders[0] + last + costs.construct[-1], work / costs.cores
    )


def best_bound(machine: Machine) -> float:
    """The quick bound, or the one that weighs work against waiting where that is higher."""
    bound, costs = lower_bound(machine, least_work(machine)[0]), machine.costs
    plain = costs.cores > 1 and machine.generators == 1 and not machine.ladders
    if not (plain and 2 < costs.leaves <= tuning.MOST_WEIGHED_LEAVES):
        return bound
    from .tradeoff import after_first_isogeny

    opening = sum(costs.mul_on(0)[1:]) + costs.construct[0]
    return max(bound, opening + after_first_isogeny(on_cheapest_curves(costs)))
