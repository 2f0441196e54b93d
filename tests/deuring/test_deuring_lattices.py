"""Algebras, orders and ideals in general, against Sage's and PARI's answers and searches."""

import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from flint import fmpz_mat

import pqiso
from pqiso.deuring import QuaternionAlgebra
from pqiso.deuring._quaternions.isomorphism import carried

with_invariants = QuaternionAlgebra.from_invariants


@pytest.fixture
def cases(vectors):
    """Each case of a section, with its algebra, and with its lattices as rows of fractions."""

    def read(section):
        for case in vectors("algebra.json")["quaternions"][section]:
            yield with_invariants(*map(Fraction, case["algebra"])), case

    return read


def rows(lattice):
    return [[Fraction(c) for c in row] for row in lattice]


def test_algebras_and_their_maximal_orders(cases):
    for B, case in cases("algebras"):
        assert B.ramified_primes == [int(ell) for ell in case["ramified_primes"]]
        assert B.is_definite() == case["definite"]
        order = B.maximal_order()
        assert B.order(order.basis()).discriminant == int(case["discriminant"]) == B.discriminant


def test_a_maximal_order_of_every_small_algebra():
    values = [-30, -12, -9, -7, -2, -1, 1, 2, 3, 5, 6, Fraction(-15, 4), Fraction(14, 3)]
    for a, b in product(values, values):
        order = with_invariants(a, b).maximal_order()
        basis = order.basis()
        assert 1 in order and all(x * y in order for x in basis for y in basis)
        traces = fmpz_mat([[(x * y).trace() for x in basis] for y in basis])
        assert abs(traces.det()) == order.algebra.discriminant**2


def test_coordinates_stay_on_the_basis_of_an_order_that_equals_the_special_one():
    B = QuaternionAlgebra(431)
    order = B.lattice(B.special_order().basis()).left_order()
    basis = order.basis()
    assert order(0, 0, 1) == basis[2]
    order.hermite_basis()  # this finds out that it is the special order
    assert order.basis() == basis and order.coordinates(basis[2]) == (0, 0, 1, 0)


def test_orders(cases):
    for B, case in cases("orders"):
        if not case["is_order"]:
            with pytest.raises(pqiso.InvalidParameters, match=r"not an order|rank"):
                B.order(rows(case["lattice"]))
            continue
        order = B.order(rows(case["lattice"]))
        assert order.discriminant == int(case["discriminant"])
        assert order.is_maximal() == case["is_maximal"]
        assert order.left_order() == order.right_order() == order.inverse() == order
        assert order(*order.coordinates(order(1, -2, 3, 5) ** 2)) == order(1, -2, 3, 5) ** 2


def test_ideals(cases):
    for B, case in cases("ideals"):
        known = {
            k: B.lattice(rows(v)) for k, v in case.items() if isinstance(v, list) and len(v) == 4
        }
        first, second = known["I"], known["J"]
        assert (first.norm, second.norm) == (Fraction(case["norm_I"]), Fraction(case["norm_J"]))
        assert first.left_order() == second.left_order() == known["left_order"]
        assert first.right_order() == known["right_order_I"]
        assert first.conjugate() == known["conjugate_I"] == first.inverse() * first.norm
        assert first.conjugate() * second == known["conjugate_I_times_J"]
        assert (first & second, first + second) == (known["intersection"], known["sum"])
        assert first.is_equivalent(second) == case["equivalent"]
        assert first.is_equivalent(first.prime_equivalent())
        if "pushforward" in known:
            assert first.pushforward(second) == known["pushforward"]
            assert known["pushforward"].pullback(second) == first
        if "K" in known:
            assert known["K"].pullback(second) == known["pullback"]


def test_pairs_of_orders(cases):
    for B, case in cases("order_pairs"):
        first, second = B.order(rows(case["O1"])), B.order(rows(case["O2"]))
        assert first.is_isomorphic(second) == case["isomorphic"]
        ideal = first.connecting_ideal(second)
        assert ideal == B.lattice(rows(case["connecting_ideal"]))
        assert ideal.norm == int(case["connecting_norm"]) and ideal.right_order() == second
        assert ideal.is_equivalent(first) == case["connecting_is_principal"]


def test_classes_and_brandt_matrices(vectors):
    for case in vectors("algebra.json")["quaternions"]["class_numbers"]:
        order = QuaternionAlgebra(int(case["p"])).maximal_order()
        classes = order.ideal_classes()
        assert len(classes) == int(case["class_number"]) and classes[0] == order
        types = []
        for other in (ideal.right_order() for ideal in classes):
            types += [] if any(map(other.is_isomorphic, types)) else [other]
        assert len(types) == int(case["type_number"])
        polynomial = fmpz_mat(order.brandt_matrix(int(case["ell"]))).charpoly()
        assert polynomial.coeffs() == [int(c) for c in case["brandt_charpoly"]]


def test_classes_have_eichlers_mass():
    maximal = QuaternionAlgebra(23).maximal_order()
    eichler = maximal & maximal.random_ideal(5, random.Random(1)).right_order()
    three_primes = with_invariants(-3, -10).maximal_order()
    for order, mass in (
        (maximal, 22),
        (maximal.algebra.order(eichler.basis()), 22 * 6),
        (three_primes, 8),
    ):
        units = [len(ideal.right_order().short_elements(1)) for ideal in order.ideal_classes()]
        assert sum(Fraction(12, count) for count in units) == mass
    # At the ramified prime the matrix is Frobenius, which fixes the three curves over Fp.
    assert maximal.brandt_matrix(23) == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_gross_minima_and_oriented_walks(cases):
    for B, case in cases("gross"):
        assert B.order(rows(case["order"])).gross_minima() == tuple(map(int, case["minima"]))
    for B, case in cases("oriented_walks"):
        order, w = B.order(rows(case["order"])), B(*map(Fraction, case["w"]))
        for ell, m, e in (map(int, step) for step in case["steps"]):
            for _ in range(e):
                order = order.ideal(w - m, ell).right_order()
        assert order == B.order(rows(case["last_order"]))
        assert order.gross_minima() == tuple(map(int, case["minima"]))


def test_short_elements_and_reduced_bases_match_a_search():
    rng, B = random.Random(2), with_invariants(Fraction(-3, 2), -5)
    box = [B(*c) for c in product(range(-6, 7), range(-5, 6), range(-2, 3), range(-2, 3))]
    box = [x for x in box if 0 < x.norm() <= 40]
    for _ in range(6):
        lattice = B.lattice([[rng.randint(-4, 4) for _ in "1ijk"] for _ in range(6)])
        expected = {x for x in box if x in lattice}
        found = lattice.short_elements(40)
        assert {s * x for x in found for s in (1, -1)} == expected
        assert 2 * len(found) == len(expected)
        chosen = []
        for x in found:
            if fmpz_mat([y.coefficients for y in (*chosen, x)]).rank() > len(chosen):
                chosen.append(x)
        assert [x.norm() for x in lattice.basis()][: len(chosen)] == [x.norm() for x in chosen]


def test_a_lattice_without_an_inverse_has_its_true_orders():
    B = QuaternionAlgebra(7)
    lattice = B.lattice([1, B.i, B.j, 5 * B.k])
    box = [B(*c) for c in product(range(6), repeat=4)]
    for order, left in (lattice.left_order(), True), (lattice.right_order(), False):
        for x in box[::5]:
            products = (x * y if left else y * x for y in lattice.basis())
            assert (x in order) == all(z in lattice for z in products)
    inverse = lattice.inverse()
    assert lattice * inverse * lattice + lattice == lattice


@pytest.mark.parametrize("p", [13, 73])
@pytest.mark.parametrize("special", [True, False])
def test_random_ideals_of_any_order_are_uniform(p, special):
    rng, order = random.Random(3), QuaternionAlgebra(p).special_order()
    order = order if special else order.random_ideal(5, rng).right_order()
    seen = Counter(order.random_ideal(12, rng) for _ in range(240))
    assert len(seen) == 24 and sum((hits - 10) ** 2 / 10 for hits in seen.values()) < 53
    assert all(ideal.norm == 12 and ideal * 1 == order * ideal for ideal in seen)


@pytest.mark.parametrize(
    ("a", "b"), [(-7, -13), (-11, -13), (-12, -68), (-11, -73), (-431, -1), (-2, -431), (-3, -5)]
)
def test_orders_are_carried_between_algebras(a, b):
    rng, order = random.Random(4), with_invariants(a, b).maximal_order()
    target = QuaternionAlgebra(order.algebra.p)
    for _ in range(5):
        order = order.random_ideal(3 * 19, rng).right_order()
        image = carried(order, target)
        assert image.algebra == target and image.is_maximal() and image.is_isomorphic(order)


def test_values_are_equal_as_sets_and_pickle():
    B, special = with_invariants(Fraction(-3, 4), 5), QuaternionAlgebra(431).special_order()
    fast = special.inert_ideal(9, 3, 8)
    general = with_invariants(-1, -431).lattice(fast.basis())
    assert general == fast and hash(general) == hash(fast) and general.inert_form() == (9, 3, 8)
    assert special.ideal(1) == special == fast.left_order()
    for value in B, B.i / 3, B.maximal_order(), B.maximal_order() * B.i, fast.right_order():
        copy = pickle.loads(pickle.dumps(value))
        assert copy == value and hash(copy) == hash(value) and type(copy) is type(value)
        assert b"deuring._" not in pickle.dumps(value)


def test_mistakes_are_named():
    B, split = QuaternionAlgebra(431), with_invariants(1, -7)
    order, indefinite = B.maximal_order(), split.maximal_order()
    ideal, small = order.inert_ideal(9, 3, 8), B.order([1, B.i, B.j, B.k])
    for call, words in [
        (lambda: with_invariants(0, 1), "non-zero"),
        (lambda: with_invariants(1.5, 1), "not float"),
        (lambda: B.lattice([1, B.i, B.j, B.i + B.j]), "of rank 3"),
        (lambda: B.lattice([]), "of rank 0"),
        (lambda: B.lattice([[1, 2, 3]]), "4 coefficients"),
        (lambda: B.order([2, B.i, B.j, B.k]), "does not hold 1"),
        (lambda: B.order([1, B.i / 2, B.j, B.k]), "a product of two"),
        (lambda: (1 + split.i).inverse(), "norm zero"),
        (lambda: indefinite.ideal(1 + split.i), "rank 2"),
        (lambda: split.p, "ramified at one prime"),
        (lambda: ideal.is_equivalent(ideal.conjugate()), "do not match"),
        (lambda: ideal.pushforward(ideal.conjugate()), "do not match"),
        (lambda: ideal.pullback(ideal), "do not match"),
        (lambda: ideal.pushforward(ideal), "coprime norms, but 9"),
        (lambda: (ideal / 2).pushforward(ideal), "integral"),
        (lambda: order.connecting_ideal(small), "maximal order"),
        (lambda: order.connecting_ideal(indefinite), "another prime"),
        (lambda: order.is_isomorphic(ideal), "not an order"),
        (lambda: order.short_elements(10**4), "lower the bound"),
        (lambda: order.brandt_matrix(4), "must be a prime"),
        (lambda: small.ideal_classes(), "squarefree"),
        (lambda: QuaternionAlgebra(2**61 - 1).maximal_order().ideal_classes(), "too many"),
        (lambda: QuaternionAlgebra(2**61 - 1).maximal_order().brandt_matrix(2), "too large"),
        (lambda: B.i.reduced_norm(), r"pqiso writes x.norm\(\)"),
        (lambda: ideal.intersection(ideal), "pqiso writes I & J"),
        (indefinite.ideal_classes, "indefinite"),
        (indefinite.gross_minima, "indefinite"),
        (indefinite.smallest_equivalent, "indefinite"),
        (lambda: indefinite.is_equivalent(indefinite), "indefinite"),
        (lambda: indefinite.short_elements(5), "indefinite"),
    ]:
        with pytest.raises(pqiso.InvalidParameters, match=words):
            call()
