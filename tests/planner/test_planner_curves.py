"""Multiplications whose cost depends on the curve."""

import math
import pickle
import random

import pytest
from planner_checker import all_vectors

from pqiso import InvalidStrategy, planner
from pqiso._util.trees import grow
from pqiso.planner._costs import Costs
from pqiso.planner._programme import Programme, programme
from pqiso.planner._short_head import HeadedProgramme


def theta(planning, n, **more):
    costs = {"curve_mul_cost": {0: 32}, "setup_cost": [0] + [16] * (n - 1)}
    return planning(n, 32, [52] + [16] * (n - 1), **costs, **more)


def stack_cost(vector, table, evals, setups, cores):
    """Follow SIKE's loop, and charge each operation where it happens."""
    e, entries, stack, row, total = len(vector) + 1, list(vector), [], 0, 0
    for column in range(e):
        total += setups[column] * (row < e - 1 - column)
        while row < e - 1 - column:
            stack.append(row)
            for _ in range(entries.pop(0)):
                total += table[row, column] or math.inf
                row += 1
        total += math.ceil(len(stack) / cores) * evals[column]
        row = stack.pop() if stack else None
    return total


def test_theta_chains_cost_what_their_own_recurrence_gives():
    assert [theta(planner.optimal, n).cost for n in (126, 248)] == [21376, 47572]


@pytest.mark.parametrize("seed", range(25))
def test_optimal_agrees_with_trying_every_strategy(seed):
    draw = random.Random(seed)
    e, cores = draw.randint(2, 8), draw.randint(1, 3)
    table = {
        (row, column): None if column and draw.random() < 0.2 else draw.randint(1, 30)
        for row in range(e)
        for column in range(e)
    }
    evals, setups = ([draw.randint(1, 20) for _ in range(e)] for _ in range(2))
    costs = {"curve_mul_cost": lambda row, column: table[row, column], "setup_cost": setups}
    found = planner.optimal(e, 1, evals, cores, **costs)
    assert found.cost == min(stack_cost(v, table, evals, setups, cores) for v in all_vectors(e))
    assert found.cost == stack_cost(found.vector, table, evals, setups, cores)
    assert pickle.loads(pickle.dumps(found)).cost == found.cost
    timed = planner.schedule(e, 1, evals, cores, **costs, effort=0.01)
    assert timed.lower_bound <= timed.cost <= found.cost
    assert all(table[op.row, op.column] for op in timed.operations if op.kind == "mul")


def test_one_core_pays_the_same_for_a_strategy_and_its_schedule():
    best = theta(planner.optimal, 40)
    assert theta(planner.schedule, 40, strategy=best).cost == best.cost
    assert sum(cost for _, cost in best.to_dag().nodes(data="cost")) == best.cost


def test_impossible_multiplications_are_refused():
    with pytest.raises(InvalidStrategy, match="from row 0 on curve 1"):
        planner.Strategy([2, 1], curve_mul_cost={1: None})
    with pytest.raises(InvalidStrategy, match="from row 0 on curve 1"):
        planner.schedule(3, 1, 1, 2, strategy=[2, 1], curve_mul_cost={1: None})
    with pytest.raises(InvalidStrategy, match="every multiplication on curve 0"):
        planner.optimal(3, 1, 1, curve_mul_cost={0: None})
    with pytest.raises(InvalidStrategy, match="no strategy stores at most 1"):
        planner.optimal(3, 1, 1, max_stored=1, curve_mul_cost={1: None})


@pytest.mark.parametrize("seed", range(40))
def test_a_short_head_is_planned_as_the_general_programme_plans_it(seed):
    rng = random.Random(seed)
    e, head, cores = rng.randint(11, 40), rng.randint(1, 5), rng.randint(1, 3)

    def by_column(least):
        return [rng.randint(least, 90) for _ in range(head)] + [rng.randint(1, 20)] * (e - head)

    own = {c: rng.choice([None, rng.randint(1, 30)] if c else [2]) for c in range(head)}
    costs = Costs.checked(e, 9, by_column(1), cores, seed % 3, 0, None, own, by_column(0))
    cap = rng.choice([None, rng.randint(3, 6)])
    quick = programme(costs, cap)
    assert isinstance(quick, HeadedProgramme)
    general = Programme(costs, cap + 1 if cap else cores, bool(cap))
    assert grow(e, quick.split) == grow(e, general.split)

    plain = costs._replace(curve_mul=(), setup=(), cores=1)
    if not plain.uniform:
        for end in range(2, e + 1):
            assert programme(plain).second_parts(end) == Programme(plain, 1, False).second_parts(
                end
            )
