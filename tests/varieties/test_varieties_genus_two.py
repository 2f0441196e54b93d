"""Jacobians, their neighbours and walks, against Sage's answers and PARI's point counts."""

import pickle
import random
from collections import Counter

import pytest
from pari_oracle import gp

import pqiso
from pqiso import GF, Curve, EllipticCurve, Fp, Fp2, Jacobian, Product, ThetaSurface
from pqiso._varieties.surfaces import geometric_class


def decoder(entry):
    F = GF(int(entry["p"]), 2, [*map(int, entry["modulus"])])
    return F, lambda values: tuple(F([*map(int, value)]) for value in values)


def classes(surfaces):
    return Counter((type(S), frozenset(Counter(geometric_class(S)).items())) for S in surfaces)


def test_curves_and_their_neighbours(vectors):
    for entry in vectors("algebra.json")["genus2"]["curves"]:
        F, decode = decoder(entry)
        J = Jacobian(F, decode(entry["f"]))
        assert J.igusa_clebsch() == decode(entry["igusa_clebsch"])
        assert J.absolute_invariants() == decode(entry["absolute"])
        found = J.neighbours()
        jacobians = [S.absolute_invariants() for S in found if isinstance(S, Jacobian)]
        products = [frozenset(geometric_class(S)) for S in found if isinstance(S, Product)]
        assert Counter(jacobians) == Counter(map(decode, entry["neighbour_jacobians"]))
        assert Counter(products) == Counter(
            frozenset(decode(j)) for j in entry["neighbour_products"]
        )
        assert ThetaSurface(J.theta_null_point()).is_isomorphic(J)


def test_gluings(vectors):
    for entry in vectors("algebra.json")["genus2"]["gluings"]:
        F, decode = decoder(entry)
        product = Product(*(EllipticCurve(F, decode(entry[name])) for name in ("E1", "E2")))
        wanted = set(decode(entry["j" if entry["splits"] else "absolute"]))
        assert any(set(geometric_class(S)) == wanted for S in product.neighbours()[9:])


def test_the_superspecial_graph_has_the_known_vertices(vectors):
    for entry in vectors("algebra.json")["genus2"]["graph"]:
        graph = pqiso.isogeny_graph(int(entry["p"]), dimension=2)
        assert Counter(map(len, graph)) == {3: int(entry["jacobians"]), 2: int(entry["products"])}
        assert {degree for _, degree in graph.out_degree} == {15}
        assert all(graph.has_edge(v, u) for u, v in graph.edges())


def frobenius_polynomial(surface):
    if isinstance(surface, Jacobian):
        f = [int(c.coefficients[0]) for c in surface.f]
        return f"hyperellcharpoly(Mod(1, {surface.field.p}) * Polrev({f}))"
    p = surface.curves[0].field.p
    return "*".join(f"(x^2 - ({p + 1 - E.order()}) * x + {p})" for E in surface.curves)


def test_neighbours_over_fp_have_the_right_twist():
    rng, F, rows, kinds = random.Random(1), Fp(103), [], Counter()
    for _ in range(12):
        a, b, c = rng.sample(range(1, 51), 3)
        squares = [-((a * b * c) ** 2), a * a * b * b + (a * a + b * b) * c * c]
        even = [squares[0], 0, squares[1], 0, -(a * a + b * b + c * c), 0, 1]
        scale = F(rng.randrange(1, 103))
        starts = [Jacobian(F, [scale * x for x in even])]
        starts.append(
            Product(*(EllipticCurve(F, [0, -u - v, 0, u * v, 0]) for u, v in [(a, b), (b, c)]))
        )
        for start in starts:
            try:
                found = start.neighbours()
            except pqiso.NoSolution:
                continue
            kinds.update((type(start), type(S)) for S in found)
            rows.append(f"#Set([{', '.join(map(frobenius_polynomial, [start, *found]))}])")
    assert len(kinds) == 4 and gp(None, f"[{', '.join(rows)}]") == [1] * len(rows)


@pytest.mark.parametrize("p", [19, 29, 2**127 - 1])
def test_each_digit_takes_one_step_that_does_not_go_back(p, engine):
    F, rng = Fp2(p, engine=engine), random.Random(p)
    E = EllipticCurve(F, [1, 0] if p % 4 == 3 else [0, 1])
    start, digits = Product(E, E), [rng.randrange(8) for _ in range(12)]
    path = [start.walk(digits[:length]) for length in range(len(digits) + 1)]
    assert path[0].is_isomorphic(start)
    for length in range(len(digits)):
        ahead = classes(start.walk([*digits[:length], digit]) for digit in range(8))
        assert classes([path[length + 1]]) <= ahead
        assert ahead.keys() <= classes(path[length].neighbours()).keys()
    if p > 100:  # far from the start, all neighbours differ
        here, before = path[-2], path[-3]
        assert len(ahead) == 8 and len(classes(here.neighbours())) == 15
        # The eight are those that are not also one step from the surface before.
        assert not ahead.keys() & classes([before, *before.neighbours()]).keys()


def test_a_long_walk_is_cut_into_calls(monkeypatch):
    E = Curve(Fp2(2**61 - 1), 6)
    start, digits = Product(E, E).walk([1, 2, 3, 4, 5, 6]), [*range(8)] * 5
    whole = start.walk(digits)
    monkeypatch.setattr("pqiso._util.tuning.RICHELOT_STEPS_A_CALL", 7)
    assert pickle.loads(pickle.dumps(start)).walk(digits) == whole


def test_two_descriptions_of_one_kernel_give_isomorphic_surfaces():
    E = Curve(Fp2(5 * 2**248 - 1), 6)
    (P, Q), n = E.torsion_basis(2**12), 2**12
    phi = E.isogeny(E.torsion_basis(5)[0])
    kernel, product = [(P, phi(P)), (Q, -pow(5, -1, n) * phi(Q))], Product(E, phi.codomain)
    first, second = (product.isogeny(k, 10).codomain for k in (kernel, kernel[::-1]))
    shorter = product.isogeny([(2 * R, 2 * S) for R, S in kernel], 9).codomain
    assert first != second and first.is_isomorphic(second) and not first.is_isomorphic(shorter)
    assert sum(first.is_isomorphic(S) for S in shorter.neighbours()) == 1


F431 = Fp(431)
GENERIC = Jacobian(F431, [0, 24, -50, 35, -10, 1])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Jacobian(F431, [0, 0, 1, 0, 0, 1]), pqiso.InvalidParameters, "repeated root"),
        (lambda: Jacobian(F431, [1, 0, 0, 0, 1, 0]), pqiso.InvalidParameters, "degree 5 or 6"),
        (lambda: Jacobian(F431, [1] * 8), pqiso.InvalidParameters, "at most 7"),
        (lambda: Jacobian(Fp(3), [0, 1, 0, 0, 0, 1]), pqiso.InvalidParameters, "above 3"),
        (lambda: Jacobian(F431, [0, 1, 0, 0, 0, 1]).neighbours(), pqiso.NoSolution, "extension"),
        (lambda: GENERIC.walk([8]), pqiso.InvalidParameters, "from 0 to 7"),
        (
            lambda: Jacobian(Fp2(431), [0, 24, -50, 35, -10, 1]).walk([0] * 50),
            pqiso.NoSolution,
            "no theta null point",
        ),
        (lambda: GENERIC.is_isomorphic(5), pqiso.InvalidParameters, "not int"),
        (lambda: ThetaSurface(tuple(map(F431, (1, 2, 3, 6)))).jacobian(), pqiso.NoSolution, "prod"),
        (lambda: pqiso.isogeny_graph(257, dimension=2), pqiso.InvalidParameters, "255"),
        (lambda: pqiso.isogeny_graph(11, 3, dimension=2), pqiso.InvalidParameters, "must be 2"),
    ],
)
def test_mistakes_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
