"""pqiso.ChainModel against a plain loop over the same formulas, and against Vélu's."""

import copy
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqiso import (
    ChainModel,
    Curve,
    Engine,
    Fp,
    Fp2,
    InvalidParameters,
    InvalidStrategy,
    Product,
    formulas,
    planner,
    testing,
)
from pqiso._compiler import layout
from pqiso._util import tuning
from pqiso._util.primes import is_prime

THREES = ChainModel("montgomery.xtpl", "montgomery.isogeny3", "montgomery.eval3")


@pytest.fixture
def eager_threads(monkeypatch):
    for name in ("STEPS", "BITS", "PACKED_BITS"):
        monkeypatch.setattr(tuning, f"LEAST_THREADED_{name}", 0)
    monkeypatch.setattr(layout, "core_count", lambda: 4)


@pytest.mark.parametrize("count", [0, 3, 21])
def test_against_velu(backend, count):
    F = Fp2(next(p for c in range(1, 999) if is_prime(p := c * 2**66 * 81 - 1)))
    E, rng = Curve(F, 6), random.Random(1)
    K = E.torsion_basis(81)[0]
    points = [E.random_point(rng) for _ in range(count)]
    (A24p, C24), images = THREES.run(
        F,
        curve=(8, 4),
        kernel=[(K.x, 1)],
        length=4,
        points=[(P.x, 1) for P in points],
        engine=Engine(backend),
    )
    assert Curve(F, 4 * A24p / C24 - 2).j_invariant() == testing.velu(K).codomain.j_invariant()
    assert [X / Z for X, Z in images] == [E.isogeny(K, order=81)(P).x for P in points]


# Powers commute with each other, so every strategy must give the same values. A point has five
# coordinates, a curve six, and a kernel any number of generators.
def multiply(*values):
    return [x**3 for x in values[:5]]


def construct(*values):
    generators, curve = values[:-6], values[-6:]
    mixed = sum(i * x for i, x in enumerate(generators, 2))
    return [*(mixed * x + 7 for x in curve[::-1]), *curve[:5]]


def evaluate(*values):
    return [x**2 for x in (*values[1:5], values[0])]


def plainly(curve, kernel, length, points):
    for left in reversed(range(length)):
        last = kernel
        for _ in range(left):
            last = [multiply(*P, *curve) for P in last]
        results = construct(*(x for P in last for x in P), *curve)
        curve, constants = results[:6], results[6:]
        kernel, points = ([evaluate(*P, *constants) for P in side] for side in (kernel, points))
    return tuple(curve), [tuple(P) for P in points]


WIDE = ChainModel(multiply, construct, evaluate)


@settings(max_examples=8)
@given(
    F=st.sampled_from([Fp(2**64 - 189), Fp2(2**127 - 1), Fp2(2**128 - 173)]),
    generators=st.integers(1, 3),
    length=st.integers(1, 9),
    count=st.sampled_from([0, 1, 4, 9]),
    threads=st.integers(1, 3),
    shape=st.sampled_from([None, planner.balanced, planner.isogeny_based]),
    rng=st.randoms(use_true_random=True),
)
@pytest.mark.usefixtures("eager_threads")
def test_any_sizes(backend, F, generators, length, count, threads, shape, rng):
    curve = [F.random(rng) for _ in range(6)]
    kernel, points = (
        [[F.random(rng) for _ in range(5)] for _ in range(n)] for n in (generators, count)
    )
    found = WIDE.run(
        F,
        curve=curve,
        kernel=kernel,
        length=length,
        points=points,
        strategy=shape and shape(length),
        engine=Engine(backend, threads),
    )
    assert found == plainly(curve, kernel, length, points)


@pytest.mark.usefixtures("eager_threads")
def test_plans_and_costs():
    F, one = Fp2(431), Engine("portable", 1)
    assert THREES.costs == {
        role: formulas.cost(f"montgomery.{name}")
        for role, name in (("multiply", "xtpl"), ("construct", "isogeny3"), ("evaluate", "eval3"))
    }
    best = THREES.plan(F, length=40, points=2, engine=one)
    given_plan = THREES.plan(F, length=40, points=2, strategy=[1] * 39, engine=one)
    assert given_plan.vector == (1,) * 39
    assert best.cost < given_plan.cost
    prices = [cost.weighted(S=0.67, a=0.07) for cost in THREES.costs.values()]
    expected = planner.optimal(40, prices[0], prices[2], extra_points=2, construct_cost=prices[1])
    assert best.cost == pytest.approx(expected.cost)
    assert pickle.loads(pickle.dumps(THREES)) == THREES


@pytest.mark.parametrize(
    ("given_formulas", "reason"),
    [
        ({"multiply": 3}, "multiply must be a formula"),
        ({"multiply": max}, "'max' does not say what it takes"),
        ({"evaluate": lambda X, Z, *, K: (X, Z)}, "'K' is keyword-only"),
        ({"evaluate": lambda X, Z, K, w=3: (X, Z)}, "must take 4 arguments .* takes 3"),
        ({"multiply": lambda X, Z, A, C: (X, Z, A, C, X)}, "multiply returns 5"),
        ({"multiply": lambda X, Z, A, C: (X or Z, Z)}, "multiply .* branches"),
        ({"construct": lambda X, Z, A: (X, Z, A, A)}, "construct .* must take 4 arguments"),
        ({"construct": lambda X, Z: X}, "construct must return the next curve's 2"),
        ({"evaluate": "montgomery.eval4"}, "evaluate .* must take 4 arguments .* takes 5"),
        ({"evaluate": lambda X, Z, K1, K2: X}, "evaluate must return a point's 2"),
    ],
)
def test_bad_formulas(given_formulas, reason):
    names = {"multiply": "xtpl", "construct": "isogeny3", "evaluate": "eval3"}
    sound = {role: f"montgomery.{name}" for role, name in names.items()}
    with pytest.raises(InvalidParameters, match=reason):
        ChainModel(**sound | given_formulas)


@pytest.mark.parametrize(
    ("change", "error", "reason"),
    [
        ({"kernel": []}, InvalidParameters, "at least one generator"),
        ({"kernel": (1, 2)}, InvalidParameters, r"kernel\[0\]: coordinates must be a list"),
        ({"points": [(1, 2, 3)]}, InvalidParameters, r"points\[0\] has 3 coordinates"),
        ({"curve": (1, 2, 3)}, InvalidParameters, "multiply .* must take 5 arguments"),
        ({"length": 0}, InvalidParameters, "length must be from 1"),
        ({"strategy": [1]}, InvalidStrategy, "2 leaves, but the chain has 3"),
    ],
)
def test_bad_runs(change, error, reason):
    with pytest.raises(error, match=reason):
        THREES.run(Fp(101), **{"curve": (8, 4), "kernel": [(2, 1)], "length": 3} | change)


@pytest.mark.parametrize("count", [1, 12])
def test_division_by_zero(backend, count):
    model = ChainModel(lambda x, a: x * x, lambda x, a: (a, x), lambda x, k: 1 / (x - k))
    with pytest.raises(ZeroDivisionError, match="divided by zero"):
        model.run(
            Fp2(2**127 - 1),
            curve=[1],
            kernel=[[5]],
            length=1,
            points=[[5]] * count,
            engine=Engine(backend),
        )


def test_the_curve_does_not_take_the_place_of_a_default():
    model = ChainModel(lambda x, a: x * a, lambda x, w=7: x * w, lambda x: x)
    assert model.run(Fp(101), curve=[2], kernel=[[3]], length=1) == ((21,), [])


def test_the_limit_on_generators():
    model = ChainModel(lambda x, a: x, lambda *xs: sum(xs), lambda x: x)
    assert model.run(Fp(101), curve=[0], kernel=[[1]] * 255, length=1) == ((255 % 101,), [])
    with pytest.raises(InvalidParameters, match="300 generators; the limit for this model is 255"):
        model.run(Fp(101), curve=[0], kernel=[[1]] * 300, length=1)


def test_the_plan_counts_the_generators_that_a_run_had():
    model = ChainModel(lambda x, a: x * a, lambda x, y: x * y, lambda x: x * x)
    for_one = model.plan(Fp(101), length=4).cost
    model.run(Fp(101), curve=[2], kernel=[[3], [4]], length=4)
    assert model.plan(Fp(101), length=4).cost > for_one


def test_a_chain_that_starts_with_a_gluing(backend):
    """The catalogue's theta formulas, against the chain that Product computes."""
    curve_double, matrix, terms, gluing, gluing_eval, isogeny, constants, double, image = (
        formulas.get(f"theta.{name}")
        for name in [
            "curve_double",
            "basis_matrix",
            "gluing_terms",
            "gluing",
            "gluing_eval",
            "isogeny",
            "doubling_constants",
            "double",
            "eval",
        ]
    )

    def double_both(*v):
        return curve_double(*v[:3], v[6]), curve_double(*v[3:6], v[7])

    def terms_of(P, m):
        u, v = (
            (m[k] * P[i] + m[k + 1] * P[i + 1], m[k + 2] * P[i] + m[k + 3] * P[i + 1])
            for i, k in ((0, 0), (3, 4))
        )
        return terms(u, v, P[2], P[5])

    def glue(*v):
        T1, T2, A = v[:6], v[6:12], v[12:]
        R, S, m = double_both(*T1, *A), double_both(*T2, *A), []
        for k in (0, 1):
            m += matrix(R[k][:2], S[k][:2], curve_double(*R[k], A[k])[:2])
        null, e, _ = gluing(terms_of(T1, m), terms_of(T2, m))
        return null, m, e

    def through(X1, Z1, W1, X2, Z2, W2, a, b, c, d, e, f, g, h, e0, e1, e2, e3):
        point = terms_of((X1, Z1, W1, X2, Z2, W2), (a, b, c, d, e, f, g, h))
        return gluing_eval(point, (e0, e1, e2, e3))

    model = ChainModel(
        lambda *v: double(v[:4], *constants(v[4:])),
        lambda *v: isogeny(v[:4], v[4:8])[:2],
        lambda *v: image(v[:4], v[4:]),
        start=[(double_both, glue, through)],
    )
    F, rng, n = Fp2(5 * 2**248 - 1), random.Random(2), 20
    E1, order = Curve(F, 6), 4 << n
    E2 = E1.isogeny(E1.torsion_basis(2**100)[0]).codomain
    (P, Q), (R, S) = E1.torsion_basis(order), E2.torsion_basis(order)
    k = E1.weil_pairing(Q, P, order).log(E2.weil_pairing(R, S, order), order)
    kernel = [(P, R), (Q, k * S)]
    points = [(E1.random_point(rng), E2.random_point(rng)) for _ in range(9)]
    expected = Product(E1, E2).isogeny(kernel, n, points=points)

    def flat(pairs):
        return [(U.x, 1, U.y, V.x, 1, V.y) for U, V in pairs]

    for count in (2, 9):
        arguments = {"kernel": flat(kernel), "points": flat(points[:count]), "length": n}
        null, images = model.run(F, curve=(E1.A, E2.A), engine=Engine(backend), **arguments)
        found = [tuple(x / vector[0] for x in vector) for vector in (null, *images)]
        assert found == [expected.codomain.null_point, *expected.images[:count]]
    assert model.costs["start[0].evaluate"].M > model.costs["evaluate"].M


def widen(x, k):
    return x * k, x


def test_nothing_is_multiplied_on_a_step_without_multiply():
    first = (lambda x, c: 3 * x, lambda x, c: (c + x, x), widen)
    second = (None, lambda x, y, c: (c * y, x), lambda x, y, k: (x + y) * k)
    model, F = ChainModel(*first[:2], lambda x, k: x * k, start=[first, second]), Fp(1009)
    operations = model.plan(F, length=9).operations
    assert 1 not in {op.column for op in operations if op.kind == "mul"}
    k = F(2 * 3**8)
    leaf = 2 * 3**7 * k, F(2 * 3**7)
    curve, x, point = (5 + k) * leaf[1], *((t * k + t) * leaf[0] for t in (2, 7))
    for left in reversed(range(7)):
        k = x * 3**left
        curve, x, point = curve + k, x * k, point * k
    assert model.run(F, curve=[5], kernel=[[2]], length=9, points=[[7]]) == ((curve,), [(point,)])
    assert model.run(F, curve=[5], kernel=[[2]], length=1, points=[[7]]) == ((7,), [(14, 7)])
    assert pickle.loads(pickle.dumps(model)) == model
    assert "start=[('<lambda>', '<lambda>', 'widen'), (None, " in repr(model)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ([(None, widen, widen)], r"start\[0\].multiply must be a formula"),
        ([(widen, widen)], r"start\[0\] must be three formulas"),
        ((widen, widen, widen), r"start\[0\] must be three formulas"),
        ([(lambda x, c: x, widen, lambda *v: v)], r"start\[0\].evaluate must name its arguments"),
        ([(lambda x, c: x, widen, lambda x, a, b, c: x)], "at most the 2 results"),
        ([(lambda x, c: x, widen, widen)], "multiply .* must take 3 arguments"),
        (3, "start"),
    ],
)
def test_a_start_that_does_not_fit(start, message):
    with pytest.raises(InvalidParameters, match=message):
        ChainModel(lambda x, c: x, widen, lambda x, k: x, start=start)


def scaled_by_k(*values):
    return FACTOR[0] * values[0]


FACTOR = [2]


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
@pytest.mark.parametrize("evaluate", [lambda x, k: FACTOR[0] * x, scaled_by_k])
def test_a_copy_sees_outside_variables_as_the_model_did(duplicate, evaluate):
    FACTOR[0] = 2
    formulas_ = (lambda x, c: x, lambda x, c: (c, x), evaluate)
    model, arguments = ChainModel(*formulas_), {"curve": [1], "kernel": [[1]], "length": 3}
    assert model.run(Fp2(103), points=[[1]], **arguments)[1] == [(8,)]
    FACTOR[0] = 3
    again = duplicate(model)
    assert again == model
    for same in (model, again):  # another field needs other routines, but the same traces
        assert same.run(Fp(103), points=[[1]], **arguments)[1] == [(8,)]
    later = ChainModel(*formulas_)
    assert later.run(Fp(103), points=[[1]], **arguments)[1] == [(27,)]
    assert later != model
