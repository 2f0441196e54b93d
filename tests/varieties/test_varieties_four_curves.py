"""Chains from four curves, against outside vectors, ordinary isogenies and chains from two."""

import pickle
import random
from collections import Counter
from itertools import permutations

import pytest
from varieties_squares import Square, random_basis, random_curve

import pqiso
from pqiso import Curve, EllipticCurve, Engine, Fp2, Product, ThetaVariety
from pqiso._varieties.general import GeneralChain, elliptic_factors, programs
from pqiso._varieties.general.factors import vanishing_constants

P_SMALL = 2**7 * 3**4 * 5 - 1
P_WIDE = 3 * 2**34 - 1


def invariants(curves):
    return Counter(E.j_invariant() for E in curves)


def mixed(generators, bits, rng):
    """Other generators of the same group."""
    rows = list(generators)
    for _ in range(8):
        j, k = rng.sample(range(len(rows)), 2)
        factor = rng.randrange(1 << bits)
        rows[j] = tuple(P + factor * Q for P, Q in zip(rows[j], rows[k], strict=True))
    return rows


def random_kernel(curves, bits, rng):
    """The graph of a symmetric matrix, in bases with one pairing, is isotropic."""
    g, order = len(curves), 1 << bits
    bases = [random_basis(E, order, rng) for E in curves]
    pairings = [P.curve.weil_pairing(P, Q, order) for P, Q in bases]
    seconds = [
        pairings[0].log(value, order) * Q for value, (_, Q) in zip(pairings, bases, strict=True)
    ]
    upper = [[rng.randrange(order) for _ in range(g)] for _ in range(g)]
    return [
        tuple((j == c) * bases[c][0] + upper[min(j, c)][max(j, c)] * seconds[c] for c in range(g))
        for j in range(g)
    ]


def side_by_side(first, second):
    zeros = [tuple(P.curve.infinity for P in kernel[0]) for kernel in (first, second)]
    return [G + zeros[1] for G in first] + [zeros[0] + G for G in second]


def isogeny(kernel, length, **options):
    return Product(*(P.curve for P in kernel[0])).isogeny(kernel, length, **options)


def agree(found, expected):
    """Whether two lists of full images are equal, up to an isomorphism of products."""
    ours, theirs = list(zip(*found, strict=True)), list(zip(*expected, strict=True))

    def same(first, second):
        maps = first[0].curve.isomorphisms(second[0].curve)
        return any(f.map(first) == list(second) for f in maps)

    return any(all(map(same, order, theirs)) for order in permutations(ours))


def test_vectors(vectors, engine):
    for case in vectors("group_action.json")["chains"]:
        F = Fp2(int(case["p"], 16))

        def element(parts, F=F):
            return F(*(int(part, 16) for part in parts))

        curves = [Curve(F, element(A)) for A in case["A"]]
        kernel = [
            tuple(
                E.point(element(P["x"]), element(P["y"])) if P else E.infinity
                for E, P in zip(curves, G, strict=True)
            )
            for G in case["generators"]
        ]
        Phi = Product(*curves).isogeny(kernel, length=case["n"], engine=engine)
        expected = Counter(map(element, case["curve_factors_j"]))
        assert invariants(Phi.codomain.elliptic_factors()) == expected
        assert Phi.splits == (expected.total() == 4)
        chain = Phi._chain.last._chain
        assert [step + 1 for step in chain.steps.singular] == case["singular_steps"]
        assert vanishing_constants(chain.null_point).bit_count() == case["vanishing_constants"]


@pytest.mark.parametrize("seed", range(6))
def test_two_kani_squares_side_by_side(seed):
    """Their natural extra torsion is not isotropic, and the chain must not mind."""
    rng = random.Random(seed)
    squares = [Square.random(P_SMALL, 27, 5, rng) for _ in range(2)]
    kernels = [
        [(s.phi(T), s.gamma(T)) for T in random_basis(s.phi.domain, 128, rng)] for s in squares
    ]
    kernel = mixed(side_by_side(*kernels), 7 * (seed > 0), rng)
    points = [tuple(P.curve.random_point(rng) for P in kernel[0]) for _ in range(4)]
    points += [kernel[0], tuple(4 * P for P in kernel[1]), tuple(64 * P for P in points[0])]
    Phi = isogeny(kernel, 5, points=points, with_y=True)
    expected = [squares[0].kani(*X[:2]) + squares[1].kani(*X[2:]) for X in points]
    assert Phi.splits and agree(Phi.images, expected)
    assert Phi.map(points) == [tuple(P.x_only() for P in image) for image in Phi.images]


@pytest.mark.parametrize("length", [1, 2, 9, 32])
def test_a_diagonal_kernel_gives_four_ordinary_isogenies(length):
    rng = random.Random(length)
    tops = [random_basis(random_curve(P_WIDE, rng), 4 << length, rng)[0] for _ in range(4)]
    maps = [T.curve.isogeny(4 * T, 1 << length) for T in tops]
    kernel = [tuple((j == c) * T for c, T in enumerate(tops)) for j in range(4)]
    points = [tuple(T.curve.random_point(rng) for T in tops) for _ in range(3)]
    Phi = isogeny(mixed(kernel, length, rng), length)
    expected = [tuple(phi(P) for phi, P in zip(maps, X, strict=True)) for X in points]
    assert agree(Phi.map(points, with_y=True), expected)


def test_one_curve_splits_off_beside_a_threefold(engine):
    rng = random.Random(1)
    T = random_basis(random_curve(P_WIDE, rng), 2**14, rng)[0]
    rest = random_kernel([random_curve(P_WIDE, rng) for _ in range(3)], 14, rng)
    Phi = isogeny(mixed(side_by_side([(T,)], rest), 14, rng), 12, engine=engine)
    phi, (factor,) = T.curve.isogeny(4 * T, 2**12), Phi.codomain.elliptic_factors()
    points = [tuple(E.random_point(rng) for E in Phi.domain.curves) for _ in range(3)]
    found = [Phi.codomain.project(image)[0] for image in Phi.map(points)]
    wanted = [phi(X[0]).x_only() for X in points]
    assert any(f.map(found) == wanted for f in factor.isomorphisms(phi.codomain))
    assert not Phi.splits and isinstance(Phi.codomain, ThetaVariety)


@pytest.mark.parametrize("threads", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_generic_chain_kills_its_kernel_and_nothing_more(backend, threads, monkeypatch):
    rng, lengths, run = random.Random(2), [], programs.Programs.generic_steps

    def watched(self, *arguments):
        found, last = run(self, *arguments)
        lengths.append(len(found))
        return found, last

    monkeypatch.setattr(programs.Programs, "generic_steps", watched)
    p, n = (P_WIDE, 32) if threads == 1 or "emulated" in backend else (5 * 2**248 - 1, 40)
    kernel = random_kernel([random_curve(p, rng) for _ in range(4)], n + 2, rng)
    Phi = isogeny(kernel, n, engine=Engine(backend, threads))
    X = tuple(E.random_point(rng) for E in Phi.domain.curves)
    for G in kernel:
        assert Phi(tuple(4 * P for P in G)) == Phi.codomain.null_point != Phi([2 * P for P in G])
        assert Phi(tuple(4 * P + R for P, R in zip(G, X, strict=True))) == Phi(X)
    assert Phi.codomain.elliptic_factors() == [] and sum(lengths) >= n - 4
    assert Phi.codomain == isogeny(kernel, n, engine=Engine("portable")).codomain


@pytest.mark.parametrize("p", [31, 127, 191, P_SMALL])
def test_the_general_chain_agrees_with_that_of_dimension_two_at_toy_primes(p):
    """Here products in the middle, and zeros by accident, are the rule."""
    rng = random.Random(p)
    for _ in range(8):
        n = rng.randint(1, ((p + 1) & -(p + 1)).bit_length() - 3)
        halves = [random_kernel([random_curve(p, rng) for _ in "12"], n + 2, rng) for _ in "12"]
        expected = [isogeny(half, n).codomain.elliptic_factors() for half in halves]
        general = elliptic_factors(GeneralChain(halves[0], n, Engine()).null_point)
        assert invariants(factor.curve for factor in general) == invariants(expected[0])
        Phi = isogeny(mixed(side_by_side(*halves), n, rng), n)
        assert invariants(Phi.codomain.elliptic_factors()) == invariants(expected[0] + expected[1])


def test_any_model_and_any_non_residue():
    F, rng = Fp2(P_WIDE, non_residue=-4), random.Random(3)
    E = EllipticCurve(F, Curve(F, 6).to_weierstrass())
    tops = [random_basis(E, 2**10, rng)[0] for _ in range(4)]
    kernel = [tuple((j == c) * T for c, T in enumerate(tops)) for j in range(4)]
    expected = [E.isogeny(4 * T, 2**8).codomain for T in tops]
    assert invariants(isogeny(kernel, 8).codomain.curves) == invariants(expected)


@pytest.fixture(scope="module")
def kernel():
    rng = random.Random(4)
    return random_kernel([random_curve(P_WIDE, rng) for _ in range(4)], 14, rng)


def test_values_and_batches(kernel):
    Phi = isogeny(kernel, 12, points=[kernel[0]])
    for value in Phi, Phi.domain, Phi.codomain:
        copy = pickle.loads(pickle.dumps(value))
        assert copy == value and hash(copy) == hash(value)
    batch = Product.isogenies([kernel] * 2, 12, points=[[], [kernel[0]]])
    assert batch == [Phi, Phi] and [chain.images for chain in batch] == [[], Phi.images]
    assert Phi.domain.elliptic_factors() == list(Phi.domain.curves)
    for refused in (lambda: Phi.codomain.curves), (lambda: Phi(kernel[0], with_y=True)):
        with pytest.raises(pqiso.NoSolution, match="not a product"):
            refused()
    with pytest.raises(pqiso.InvalidParameters, match="sixteen"):
        Phi.codomain.project(Phi.images[0][:4])


@pytest.mark.parametrize("null", [[1] * 16, [1] + [0] * 15])
def test_a_degenerate_null_point_is_named(null):
    with pytest.raises(pqiso.InvalidParameters, match="not the null point"):
        pqiso.ThetaVariety(tuple(map(pqiso.Fp2(431), null))).elliptic_factors()


@pytest.mark.parametrize("level", range(14))
def test_a_pairing_is_refused_exactly_if_it_shows_on_the_kernel(kernel, level):
    curve = kernel[0][0].curve
    error = next(
        T
        for T in curve.torsion_basis(2**14)
        if curve.weil_pairing(kernel[0][0], T, 2**14) ** 2**13 != 1
    )
    spoilt = [*kernel[:3], (kernel[3][0] + 2**level * error, *kernel[3][1:])]
    if level < 12:
        with pytest.raises(pqiso.NotIsotropic, match="not isotropic"):
            isogeny(spoilt, 12)
    else:
        Phi = isogeny(spoilt, 12)
        assert Phi.map([[4 * P for P in G] for G in kernel]) == [Phi.codomain.null_point] * 4


def test_refusals(kernel):
    curves = [P.curve for P in kernel[0]]
    fourfold, other = Product(*curves), Curve(Fp2(431), 6)
    cases = [
        (lambda: Product(*curves[:3]), pqiso.InvalidParameters, "two or four"),
        (lambda: Product(*curves[:3], other), pqiso.FieldMismatch, "same field"),
        (lambda: fourfold.isogeny(kernel[:2], 12), pqiso.InvalidParameters, "four generators"),
        (lambda: fourfold.isogeny([G[:2] for G in kernel], 12), pqiso.InvalidParameters, "four p"),
        (lambda: fourfold.isogeny(kernel, 14), pqiso.WrongOrder, r"order 2\^16"),
        (lambda: fourfold.isogeny(kernel, 11), pqiso.WrongOrder, r"order 2\^13"),
        (lambda: fourfold.isogeny(kernel, 2**12), pqiso.WrongOrder, "exponent"),
        (lambda: fourfold.isogeny([*kernel[:3], kernel[0]], 12), pqiso.DependentGenerators, "dep"),
        (lambda: fourfold.isogeny([G[::-1] for G in kernel], 12), pqiso.NotOnCurve, "first curve"),
    ]
    for call, error, words in cases:
        with pytest.raises(error, match=words):
            call()
