"""Schedules in which the generators of a kernel meet only in the constructions."""

import json
import pickle

import networkx
import pytest

from pqiso import InvalidStrategy, planner
from pqiso.planner._reading.read import parse_document

COSTS = {"mul_cost": 24, "eval_cost": 12, "construct_cost": 5, "sync_cost": 2}


def end_of(plan, ladder_cost=None):
    """Replay a schedule of COSTS with no code of the planner's, and return the time of its end."""
    e, g = plan.leaves, plan.generators
    ready = {} if ladder_cost else {(0, 0, j): (0, None) for j in range(g)}
    busy = [0] * plan.cores
    for kind, row, column, core, start, point in plan.operations:
        needs, made, cost = [(row, column, point)], (row, column + 1, point), 12 / g
        if row < 0:
            needs, cost = needs[: column > 0], 12
        if kind == "eval":
            needs.append(column)
        elif kind == "mul":
            made, cost = (row + 1, column, point), 24 / g
        elif kind == "ladder":
            needs, made, cost = [], (row, 0, point), ladder_cost(row) / g
        else:
            assert row == e - 1 - column
            needs, made, cost = [(row, column, j) for j in range(g)], column, 5
        for end, maker in map(ready.__getitem__, needs):
            assert start >= end + (0 if maker in (None, core) else 2) - 1e-9
        assert made not in ready and start >= busy[core] - 1e-9
        busy[core] = start + cost
        ready[made] = busy[core], core
    assert all(column in ready for column in range(e))
    return max(busy)


@pytest.mark.parametrize("generators", [2, 3, 4])
@pytest.mark.parametrize("cores", [1, 2, 3, 4, 8])
@pytest.mark.parametrize(("leaves", "extra"), [(1, 0), (2, 1), (19, 0), (19, 2)])
def test_a_schedule_can_run_and_meets_its_bound(generators, cores, leaves, extra):
    options = {**COSTS, "cores": cores, "generators": generators, "extra_points": extra}
    plan = planner.schedule(leaves, effort=0.005, **options)
    assert end_of(plan) == pytest.approx(plan.cost)
    assert plan.lower_bound <= plan.cost
    assert planner.schedule(leaves, **options, **plan.recipe).operations == plan.operations


def test_each_generator_has_its_own_ladders():
    def ladder_cost(row):
        return 8 * (20 - row)

    plan = planner.schedule(
        20, **COSTS, cores=4, generators=2, ladder_cost=ladder_cost, effort=0.01
    )
    assert end_of(plan, ladder_cost) == pytest.approx(plan.cost)
    assert plan.lower_bound <= plan.cost


@pytest.mark.parametrize(("cores", "generators"), [(2, 2), (2, 4), (4, 4), (4, 2)])
def test_a_generator_stays_on_its_own_cores(cores, generators):
    plan = planner.schedule(30, **COSTS, cores=cores, generators=generators, effort=0)
    teams = min(cores, generators)
    worked = [op for op in plan.operations if op.kind != "construct"]
    assert all(op.core % teams == op.point % teams for op in worked)


@pytest.mark.parametrize(("cores", "gain"), [(2, 1.9), (3, 2.3), (4, 2.9)])
def test_the_gain_for_the_chain_of_mike(cores, gain):
    n = 225
    costs = {"curve_mul_cost": {0: 38}, "setup_cost": [0] + [58] * n, "construct_cost": 25}
    chain = n + 1, 128, [800] + [64] * n
    apart = planner.schedule(*chain, cores, 10, **costs, generators=2, effort=0.05)
    assert planner.optimal(*chain, **costs).cost / apart.cost > gain
    assert apart.cost < planner.schedule(*chain, cores, 10, **costs, effort=0.05).cost


@pytest.fixture(scope="module")
def plan():
    return planner.schedule(14, **COSTS, cores=4, generators=2, effort=0.01)


@pytest.mark.parametrize("form", ["json", "csv", "c", "rust", "python"])
def test_an_export_reads_back(plan, form):
    read = parse_document(planner.export(plan, form))
    again = planner.schedule(14, strategy=read.strategy, **read.costs, **read.scheduling)
    assert again.generators == 2
    assert {op[:4] + op[5:] for op in again.operations} == {
        op[:4] + op[5:] for op in plan.operations
    }
    assert form == "csv" or again.cost == plan.cost


@pytest.mark.parametrize("ladders", [{}, {"ladder_cost": lambda row: 30 - row}])
@pytest.mark.parametrize("leaves", [1, 9])
def test_a_csv_keeps_its_generators_and_the_cost_of_extra_points(leaves, ladders):
    plan = planner.schedule(leaves, 6, 4, 2, extra_points=2, generators=2, effort=0, **ladders)
    read = parse_document(planner.export(plan, "csv"))
    assert read.costs["eval_cost"] == [4] * leaves
    again = planner.schedule(leaves, strategy=read.strategy, **read.costs, **read.scheduling)
    assert (again.generators, again.cost) == (2, plan.cost)


@pytest.mark.parametrize("stated", ["1", "2.5", "many", "1000"])
def test_a_csv_with_a_wrong_number_of_generators_is_refused(plan, stated):
    text = planner.export(plan, "csv").replace(",2\n", f",{stated}\n")
    with pytest.raises(InvalidStrategy, match="generators"):
        parse_document(text)


def test_a_table_of_steps_computes_every_kernel(plan):
    document = json.loads(planner.export(plan))
    assert document["version"] == 2
    steps, done, kernels = document["steps"], set(), {}
    slots = {j: (0, 0, j) for j in range(2)}
    queues = [[n for n, step in enumerate(steps) if step[0] == core] for core in range(4)]
    while any(queues):  # the last core runs whenever it may
        queue = [q for q in queues if q and set(steps[q[0]][7:]) <= done | {-1}][-1]
        _, kind, row, column, source, target, j = steps[queue[0]][:7]
        assert slots[source] == (row, column, j) and target < document["slots"]
        if kind == 2:
            kernels.setdefault(column, []).append(j)
        else:
            assert kind == 0 or kernels[column] == [0, 1]
            slots[target] = row + (kind == 0), column + (kind == 1), j
        done.add(queue.pop(0))
    assert kernels == {column: [0, 1] for column in range(14)}


def test_a_table_that_forgets_a_generator_is_refused(plan):
    document = json.loads(planner.export(plan))
    next(step for step in document["steps"] if step[1] == 2 and step[6] == 1)[6] = 0
    with pytest.raises(InvalidStrategy, match="step"):
        planner.parse_strategy(json.dumps(document))


def test_graphs_and_pickles(plan):
    graph = plan.to_dag()
    assert all(graph.in_degree(op) == 2 for op in graph if op.kind == "construct")
    assert len(networkx.parse_graphml(planner.export(plan, "graphml"))) == len(plan.operations)
    assert pickle.loads(pickle.dumps(plan)).generators == 2


@pytest.mark.parametrize("generators", [0, 65, 1.5, "2"])
def test_a_bad_number_of_generators(generators):
    with pytest.raises(InvalidStrategy, match="generators"):
        planner.schedule(5, 2, 1, generators=generators)
