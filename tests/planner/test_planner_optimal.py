import functools
import itertools
import math
import pickle
import random
import subprocess
import sys
from fractions import Fraction

import networkx
import numpy
import pytest
from planner_checker import all_vectors, barrier_cost, makespan, walk

from pqiso import InvalidStrategy, planner
from pqiso.planner import Strategy

MODEL = ("e", "mul_cost", "eval_cost", "cores", "extra_points")


@pytest.fixture(params=["plain", "numpy"])
def either_path(request, monkeypatch):
    monkeypatch.setattr(
        "pqiso._util.tuning.PLAIN_PROGRAMME_STEPS", math.inf if request.param == "plain" else -1
    )


@functools.cache
def all_walks(e):
    return [walk(vector) for vector in all_vectors(e)]


def test_reference_rows(vectors, either_path):
    reference = vectors("planner_reference.json")
    for row in reference["full_size"] + reference["brute_force"]:
        strategy = planner.optimal(*(row[name] for name in MODEL))
        assert strategy.cost == row["optimal_cost"]
        if "optimal_strategy" in row:
            counts = row["optimal_counts"]
            assert list(strategy.vector) == row["optimal_strategy"]
            assert strategy.multiplications == counts["muls"]
            assert strategy.evaluations == counts["serial_evals"]
            assert strategy.rounds == counts["rounds"]


@pytest.mark.parametrize(
    ("cores", "cost"), [(2, 31886.0), (3, 27858.0), (4, 25328.8), (8, 20851.2)]
)
def test_known_costs(cores, cost):
    assert planner.optimal(239, 27.8, 17.0, cores).cost == pytest.approx(cost)


@pytest.mark.parametrize("e", range(1, 13))
def test_brute_force(e):
    shapes = {(len(rows), tuple(sorted(saved))) for rows, saved in all_walks(e)}
    for p, q in [(1, 1), (278, 170), (2, 7)]:
        for cores in (1, 2, 3, 4, 8):
            for extra in (0, 1, 3):
                best = min(
                    muls * p + q * sum(math.ceil((s + extra) / cores) for s in saved)
                    for muls, saved in shapes
                )
                assert planner.optimal(e, p, q, cores, extra).cost == best


@pytest.mark.parametrize("varying", [False, True])
def test_caps_and_varying_costs_against_brute_force(either_path, varying):
    rng = random.Random(1)
    for _ in range(120):
        e, cores, extra = rng.randint(1, 8), rng.randint(1, 9), rng.randint(0, 3)
        cap = rng.choice([None, 1, 2, 3, 7])
        p, q = ([rng.randint(1, 30) for _ in range(e)] for _ in "pq")
        model = (p, q, cores, extra) if varying else (p[0], q[0], cores, extra)
        strategy = planner.optimal(e, *model, max_stored=cap)
        allowed = [w for w in all_walks(e) if max(w[1]) <= (cap or e)]
        assert strategy.cost == min(barrier_cost(w, *model) for w in allowed)
        assert strategy.cost == barrier_cost(walk(strategy.vector), *model)
        assert strategy.stored == max(walk(strategy.vector)[1]) <= (cap or e)


@pytest.mark.parametrize("mul_cost", [27.8, lambda i: 20.1 + i % 3 / 7])
def test_both_paths_break_ties_alike(monkeypatch, mul_cost):
    plain = planner.optimal(60, mul_cost, 17.3, 3)
    monkeypatch.setattr("pqiso._util.tuning.PLAIN_PROGRAMME_STEPS", -1)
    assert planner.optimal(60, mul_cost, 17.3, 3) == plain


def test_every_form_of_cost_agrees():
    degrees = [3] * 9 + [5] * 6
    by_degree = planner.optimal(15, {3: 12, 5: 21}, {3: 6, 5: 10}, degrees=degrees)
    muls, evals = [12] * 9 + [21] * 6, [6] * 9 + [10] * 6
    for p, q in [(muls, numpy.array(evals)), (muls.__getitem__, lambda i: Fraction(evals[i]))]:
        other = planner.optimal(numpy.int64(15), p, q)
        assert (other, other.cost) == (by_degree, by_degree.cost)
    assert by_degree.degrees == tuple(degrees)


@pytest.mark.parametrize("construct_cost", [0, 5])
@pytest.mark.parametrize("e", [1, 2, 31])
def test_operations_run_and_take_the_stated_time(e, construct_cost):
    model = {
        "mul_cost": [10 + i % 4 for i in range(e)],
        "eval_cost": [7 + i % 3 for i in range(e)],
        "cores": 3,
        "extra_points": 2,
        "construct_cost": construct_cost,
    }
    strategy = planner.optimal(e, **model)
    assert makespan(strategy.operations, e, **model) == strategy.cost


def test_dag(tmp_path):
    dag = Strategy([1, 1], construct_cost=1).to_dag()
    assert {(a[:3], b[:3]) for a, b in dag.edges} == {
        (("mul", 0, 0), ("mul", 1, 0)),
        (("mul", 0, 0), ("eval", 1, 0)),
        (("mul", 1, 0), ("construct", 2, 0)),
        (("construct", 2, 0), ("eval", 1, 0)),
        (("construct", 2, 0), ("eval", 0, 0)),
        (("eval", 1, 0), ("construct", 1, 1)),
        (("eval", 0, 0), ("eval", 0, 1)),
        (("construct", 1, 1), ("eval", 0, 1)),
        (("eval", 0, 1), ("construct", 0, 2)),
    }
    strategy = planner.optimal(40, 3, 2, extra_points=1)
    dag = strategy.to_dag()
    assert networkx.is_directed_acyclic_graph(dag) and networkx.is_weakly_connected(dag)
    assert sum(cost for _, cost in dag.nodes(data="cost")) == strategy.cost
    networkx.write_graphml(dag, tmp_path / "dag.graphml")


def test_textbook_strategies():
    def counts(strategy):
        return strategy.multiplications, strategy.evaluations

    assert counts(planner.multiplication_based(5000)) == (5000 * 4999 // 2, 4999)
    assert counts(planner.isogeny_based(5000)) == (4999, 5000 * 4999 // 2)
    assert counts(planner.balanced(64)) == (192, 192)
    assert planner.optimal(30, 1, 1, max_stored=1) == planner.multiplication_based(30)
    with pytest.raises(InvalidStrategy, match="operations"):
        planner.isogeny_based(5000).to_dag()


def test_strategies_are_values():
    strategy = planner.optimal(20, lambda i: 3 + i, 2, cores=2)
    copy = pickle.loads(pickle.dumps(strategy))
    assert (copy, copy.cost, copy.operations) == (strategy, strategy.cost, strategy.operations)
    assert len({strategy, copy, Strategy(list(strategy.vector)), planner.balanced(20)}) == 2
    with pytest.raises(AttributeError):
        strategy.vector = ()
    with pytest.raises(AttributeError):
        strategy.cost = 0


@pytest.mark.parametrize(
    ("vector", "message"),
    [
        ([4, 1, 1], "index 0 is 4.*from 1 to 3"),
        ([2, 2, 1], "index 1 is 2.*must be 1"),
        ([2, 1, 0], "index 2 is 0"),
        ([1, -1, 9], "index 1 is -1"),
        ([1, 1.5], "index 1 .* integer"),
        ("211", "list of integers"),
        (7, "list of integers"),
        (range(1, 10**12), "5000"),
        ([1] * 5000, "5000"),
    ],
)
def test_wrong_vectors(vector, message):
    with pytest.raises(InvalidStrategy, match=message):
        Strategy(vector)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *(({"mul_cost": c}, "mul_cost") for c in (0, -1, math.nan, math.inf, 10**400, "3", None)),
        ({"eval_cost": lambda i: 5 - i}, "eval_cost at position 5"),
        ({"eval_cost": [1, 2]}, "10 entries"),
        ({"eval_cost": {3: 1}}, "degrees="),
        ({"eval_cost": {3: 1}, "degrees": [3] * 9 + [5]}, "degree 5"),
        ({"degrees": [3]}, "10 degrees"),
        ({"construct_cost": -1}, "construct_cost"),
        ({"e": 0}, "leaves"),
        ({"e": 5001}, "5000"),
        ({"e": 2.5}, "integer"),
        ({"e": 4000, "mul_cost": lambda i: i + 1}, "limits"),
        ({"cores": 0}, "cores"),
        ({"extra_points": -1}, "extra_points"),
        ({"max_stored": 0}, "max_stored"),
    ],
)
def test_wrong_costs(change, message):
    with pytest.raises(InvalidStrategy, match=message):
        planner.optimal(**{"e": 10, "mul_cost": 1, "eval_cost": 1, **change})


def test_small_plans_import_nothing_heavy():
    script = (
        "import sys; from pqiso import planner; planner.optimal(239, 27.8, 17.0, 8).operations\n"
        "print([m for m in sys.modules if m in ('numpy', 'networkx', 'pqiso._native._core')])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_endless_lists_are_refused_and_numpy_scalars_are_numbers():
    with pytest.raises(InvalidStrategy, match="needs 9 entries"):
        planner.optimal(9, itertools.repeat(3), 2)
    with pytest.raises(InvalidStrategy, match="too long"):
        planner.optimal(9, 3, 2, degrees=itertools.repeat(3))
    assert planner.optimal(9, numpy.array(3), 2).cost == planner.optimal(9, 3, 2).cost


def test_a_path_is_never_a_file_descriptor_and_a_name_is_text():
    with pytest.raises(TypeError):
        planner.read_strategy(10**6)
    with pytest.raises(InvalidStrategy, match="name must be a string"):
        planner.parse_strategy("2, 1, 1", name=1)
