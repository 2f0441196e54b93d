"""Maps, curves and graphs as values: how they add, compare, hash and split."""

import pickle
import random
from pathlib import Path

import networkx as nx
import pytest
from test_curves_maps import compose

from pqiso import GF, Curve, EllipticCurve, Fp, Fp2, InvalidParameters, isogeny_graph
from pqiso._curves import stages_of


def test_a_curve_refuses_a_list_or_a_pair():
    for field, *coefficients in [
        (Fp(431), [1, 0]),
        (Fp2(431), (5, 7)),
        (Fp2(431), 6, [1, 0]),
        (GF(431, 3), [1, 0]),
    ]:
        with pytest.raises(InvalidParameters, match=r"EllipticCurve\(F, \[a, b\]\).*F\(5, 7\)"):
            Curve(field, *coefficients)


def test_sums_merge():
    E = Curve(Fp2(431), 0)
    iota, pi, P = E.automorphisms()[2], E.frobenius_isogeny(), E.random_point(random.Random(1))
    for step, on_images in [
        (lambda a: a + a, lambda R: R + R),
        (lambda a: a + iota * a, lambda R: R + iota(R)),
        (lambda a: pi * a - iota * a, lambda R: pi(R) - iota(R)),
        (lambda a: a + pickle.loads(pickle.dumps(a)), lambda R: R + R),
    ]:
        a, R = pi, pi(P)
        for count in range(1, 23):
            a, R = step(a), on_images(R)
            assert len(stages_of(a)[0].terms) <= 2 * count + 2
        assert a(P) == R


def test_a_sum_that_cannot_merge_is_refused_before_it_fills_the_memory():
    E = Curve(Fp2(431), 0)
    f, g = (
        iso * phi for phi in E.isogenies_prime_degree(5) for iso in phi.codomain.isomorphisms(E)[:1]
    )
    a = f
    with pytest.raises(InvalidParameters, match="different terms"):
        for _ in range(13):
            a = f * a + g * a


def test_equal_maps_are_equal_over_a_tiny_field():
    E = EllipticCurve(Fp(5), [4, 0])
    phi = E.isogeny(E(3, 2))
    assert phi + phi == 2 * phi == phi * 2 != 3 * phi
    other = E.isogeny(phi.kernel_polynomial())
    assert phi + other == 2 * phi and 41 * phi - other == 40 * phi != 41 * other - 161 * phi


def test_equal_values_hash_alike():
    E = Curve(Fp2(431), 0)
    iota, pi, phi = E.automorphisms()[2], E.frobenius_isogeny(), E.isogeny(E.point_of_order(9))
    for value, k in [
        (E.scalar_multiplication(3), 3),
        (iota * iota, -1),
        (pi * pi, -431),
        (phi.dual() * phi, 9),
        ((2 + iota) * (2 - iota), 5),
        (phi - E.isogeny(phi.kernel_polynomial()), 0),
        (iota * pi + pi * iota, 0),
    ]:
        assert value == k and hash(value) == hash(k)
    assert len({iota, -iota.dual(), 1 + iota - 1, phi, compose(phi.steps())}) == 2


@pytest.mark.parametrize(
    "E", [Curve(Fp2(431), 0), Curve(Fp(419), 0), EllipticCurve(Fp2(13), j=5)], ids=repr
)
def test_every_map_splits_into_steps_of_prime_degree(E):
    pi, p = E.frobenius_isogeny(), E.field.p
    polynomial = E.scalar_multiplication(4).kernel_polynomial()
    for phi, degrees in [
        (E.scalar_multiplication(4), [2] * 4),
        (-6 * pi, [p, 2, 2, 3, 3]),
        (E.scalar_multiplication(p), [p, p]),
        (E.isogeny(polynomial), [2] * 4),
        (E.isogeny(polynomial).dual(), [2] * 4),
    ]:
        assert [step.degree for step in phi.steps()] == degrees and compose(phi.steps()) == phi


def test_steps_of_sums_and_of_maps_that_the_field_cannot_split():
    E = Curve(Fp2(431), 0)
    alpha = 7 + 4 * E.automorphisms()[2]
    assert [step.degree for step in alpha.steps()] == [5, 13] and compose(alpha.steps()) == alpha
    without_halves = EllipticCurve(Fp(101), [5, 5])
    assert [step.degree for step in without_halves.scalar_multiplication(14).steps()] == [4, 7, 7]


@pytest.mark.parametrize("F", [Fp2(3), GF(3, 3)], ids=repr)
def test_kernel_polynomials_in_characteristic_3(F):
    for E in (Curve(F, A) for A in F.elements()[:8] if A * A != 4):
        points = E.points()
        for K in points[1:8]:
            try:
                phi = E.isogeny(K)
            except InvalidParameters as error:
                assert "Montgomery form" in str(error)
                continue
            h, xs = phi.kernel_polynomial(), {P.x for P in points if P and not phi(P)}
            assert len(h) - 1 == len(xs) and not any(
                sum(c * x**k for k, c in enumerate(h)) for x in xs
            )
            assert F.degree == 3 or compose(phi.steps()).map(points) == phi.map(points)
    E = Curve(Fp2(3), 0)
    assert E.isogeny(E(0, 0)).kernel_polynomial() == [0, 1]


def test_maps_that_characteristic_3_keeps_from_splitting_stay_whole():
    E = Curve(Fp2(3), 0)
    kills_every_x = E.isogeny([0, -1, 0, 0, 0, 0, 0, 0, 0, 1])
    assert not any(kills_every_x.map(E.x_point(x) for x in E.field))
    assert kills_every_x.steps() == [kills_every_x]

    E = Curve(Fp(3), 0)
    with pytest.raises(InvalidParameters, match="no Montgomery form"):
        E.isogeny(2 * E(2, 1))
    (step,) = (phi := E.isogeny(E(2, 1))).steps()
    assert (step.degree, step.codomain, step.x_map()) == (4, phi.codomain, phi.x_map())


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="this reads Linux's /proc")
def test_kernel_polynomials_leak_no_memory():
    E = Curve(Fp2(2**216 * 3**137 - 1), 6)
    phi = E.isogeny(E.point_of_order(81), 81)

    def pages_after(calls):
        for _ in range(calls):
            phi.kernel_polynomial()
        return int(Path("/proc/self/statm").read_text().split()[1])

    before = pages_after(10)
    assert pages_after(60) - before < 100  # python-flint's factor_squarefree lost 400


@pytest.mark.parametrize("p", [431, 433])
def test_the_graph_holds_j_invariants(p):
    graph = isogeny_graph(p, 2)
    for G in (graph, pickle.loads(pickle.dumps(graph)), graph.copy()):
        assert nx.utils.graphs_equal(G, graph)
        for node in graph:
            E = EllipticCurve(Fp2(p), j=Fp2(p)(GF(p, 4)(Fp2(p, G.graph["non_residue"])(node))))
            j = E.j_invariant()
            assert node in G and j in G and G.node(j) == node and GF(p, 4)(j) in G
        assert all(G.has_edge(j, phi.codomain.j_invariant()) for phi in E.isogenies_prime_degree(2))
        assert Fp2(p)(1, 1) not in G and Fp(7)(0) not in G and GF(p, 3).t not in G
        with pytest.raises(InvalidParameters, match=r"graph\.node\(j\)"):
            nx.is_path(G, [j, j])


def test_dir_lists_nothing_that_raises():
    E = EllipticCurve(Fp(101), [5, 5])
    P = E(65, 29)
    for value in (E, Curve(E.field, 3), P, P.x_only(), E.isogeny(P)):
        for name in dir(value):
            getattr(value, name)
    assert E.order.__func__ is EllipticCurve.order
