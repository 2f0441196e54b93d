"""Bad input, batches, threads and values, for chains in dimension two."""

import pickle
import random

import pytest
from varieties_squares import Square, agree, random_basis

import pqiso
from pqiso import Curve, EllipticCurve, Engine, Fp, Fp2, KaniKernel, Product, formulas
from pqiso._models.theta import chain_program
from pqiso._native.program import Program
from pqiso._util import tuning

P = 2**9 * 63 * 65 - 1
N = 7


@pytest.fixture(scope="module")
def square():
    return Square.random(P, 63, 65, random.Random(5))


@pytest.fixture(scope="module")
def domain(square):
    return Product(square.phi.codomain, square.gamma.codomain)


def kernel_of(square, order, seed=0):
    basis = random_basis(square.phi.domain, order, random.Random(seed))
    return [(square.phi(T), square.gamma(T)) for T in basis]


def times(k, pair):
    return k * pair[0], k * pair[1]


@pytest.mark.parametrize("order", [2**N, 2 ** (N + 2)])
def test_unfit_kernels(square, domain, engine, order):
    S, T = kernel_of(square, order)
    E1, E2 = domain.curves
    odd = S[0] + E1.point_of_order(3), S[1]
    cases = [
        ([times(2, S), times(2, T)], pqiso.WrongOrder, "first generator must have order 2\\^7 or"),
        ([S, times(8, T)], pqiso.WrongOrder, "second generator"),
        ([odd, T], pqiso.WrongOrder, "first generator"),
        ([S, times(0, T)], pqiso.WrongOrder, "second generator"),
        ([S, times(3, S)], pqiso.DependentGenerators, "same multiple of order 2"),
        ([S, (S[0] + 2 * T[0], S[1] + 2 * T[1])], pqiso.DependentGenerators, "dependent"),
        ([(S[0], E2.infinity), (T[0], E2.infinity)], pqiso.NotIsotropic, "not isotropic"),
        ([S[::-1], T], pqiso.NotOnCurve, "first component of the first generator"),
        ([S, (T[0], T[1].x_only())], pqiso.InvalidParameters, "needs its y-coordinates"),
        ([S, (T[0], None)], pqiso.InvalidParameters, "must be a point, not NoneType"),
        ([S], pqiso.InvalidParameters, "pair of generators, but it has 1"),
        (S, pqiso.InvalidParameters, "pair of points, not Point"),
    ]
    # Each of these is isotropic up to one more step than the one before.
    cases += [([S, (T[0], (1 + 2**k) * T[1])], pqiso.NotIsotropic, "Weil") for k in range(1, N)]
    for kernel, error, message in cases:
        with pytest.raises(error, match=message):
            domain.isogeny(kernel, N, engine=engine)


@pytest.mark.parametrize(("weierstrass", "non_residue"), [(True, -1), (True, -4), (False, -9)])
def test_other_curves_and_fields(weierstrass, non_residue):
    F = Fp2(P, non_residue=non_residue)
    E = EllipticCurve(F, [-11, 14]) if weierstrass else Curve(F, 6)
    phi = E.isogeny(E.point_of_order(63))
    gamma = phi.codomain.isogeny(phi.codomain.point_of_order(65))
    kani, R = KaniKernel.from_isogenies(phi, gamma), E.point_of_order(2**9)
    points = [(R, gamma.codomain.infinity), (3 * R, gamma.codomain.infinity)]
    Phi = kani.isogeny(points=points, with_y=True)
    assert Phi.domain.curves == (E, gamma.codomain) and pickle.loads(pickle.dumps(Phi)) == Phi
    side = [C.j_invariant() for C in Phi.codomain.curves].index(phi.codomain.j_invariant())
    image, tripled = (pair[side] for pair in Phi.images)
    assert image in [iso(phi(R)) for iso in phi.codomain.isomorphisms(image.curve)]
    assert tripled == 3 * image and Phi.map(points, with_y=True) == Phi.images
    assert Phi(points[0])[side] == image.x_only()
    (again,) = Product.isogenies([kani.generators], N, points=[points], with_y=True)
    assert (again, again.images) == (Phi, Phi.images)
    glued = kani.domain.isogeny([times(2, pair) for pair in kani.generators], N - 1, points=points)
    assert all(x in F for x in (*glued.codomain.null_point, *glued.images[0]))


def test_other_bad_input(square, domain):
    kernel, (E1, E2) = kernel_of(square, 2 ** (N + 2)), domain.curves
    elsewhere = Curve(Fp2(431), 6)
    twisted = E1.x_point(next(x for x in range(P) if E1.x_point(x).is_on_twist()))
    for call, error, message in [
        (lambda: Product(E1, elsewhere), pqiso.FieldMismatch, "same field"),
        (lambda: Product(E1, 6), pqiso.InvalidParameters, "EllipticCurve, not int"),
        (
            lambda: Product(*[Curve(Fp(431), 0)] * 2).isogeny([], 2),
            pqiso.InvalidParameters,
            "over Fp2",
        ),
        (lambda: domain.isogeny(kernel, 0), pqiso.InvalidParameters, "length"),
        (lambda: domain.isogeny(kernel, 2**N), pqiso.WrongOrder, "the exponent n"),
        (
            lambda: domain.isogeny([kernel[0], times(4, kernel[1])], N),
            pqiso.WrongOrder,
            "same order",
        ),
        (
            lambda: domain.isogeny(kernel, N, points=[(elsewhere.infinity, E2.infinity)]),
            pqiso.FieldMismatch,
            r"points\[0\]: the first component",
        ),
        (lambda: domain.isogeny(kernel, N)((twisted, E2.infinity)), pqiso.NotOnCurve, "twist"),
        (lambda: Product.isogenies([kernel], N, points=[]), pqiso.InvalidParameters, "one list"),
        (
            lambda: Product.isogenies([kernel, kernel[:1] * 2], N),
            pqiso.DependentGenerators,
            r"kernels\[1\]",
        ),
        (
            lambda: KaniKernel.from_isogenies(square.phi, square.phi),
            pqiso.InvalidParameters,
            "power of 2",
        ),
        (
            lambda: KaniKernel.from_images(*zip(*kernel, strict=True), (1023, 1)),
            pqiso.WrongOrder,
            "at least 10",
        ),
    ]:
        with pytest.raises(error, match=message):
            call()


def twisted_kernels(square, count):
    """Isotropic kernels of both orders, most of which do not split."""
    kernels = [kernel_of(square, 2 ** (N + 2 * (k % 5 > 0)), k) for k in range(count)]
    return [[(S[0] + k % 3 * T[0], S[1]), T] for k, (S, T) in enumerate(kernels)]


def test_a_batch_gives_what_single_calls_give(square, domain, backend):
    kernels, rng = twisted_kernels(square, 19), random.Random(0)
    point = tuple(E.random_point(rng) for E in domain.curves)
    points = [[point] * (k % 7 > 0) for k in range(len(kernels))]
    batch = Product.isogenies(kernels, N, points=points, with_y=True, engine=Engine(backend, 1))
    assert {Phi.splits for Phi in batch} == {False, True}
    for Phi, kernel, pushed in zip(batch, kernels, points, strict=True):
        alone = domain.isogeny(kernel, N, points=pushed, with_y=True, engine=Engine("portable"))
        assert (Phi.codomain, Phi.images) == (alone.codomain, alone.images)
    assert Product.isogenies([], N) == []


def test_threads_share_a_chain(square, domain, backend, monkeypatch):
    for name in ("STEPS", "BITS", "PACKED_BITS"):
        monkeypatch.setattr(tuning, f"LEAST_THREADED_{name}", 0)
    point = tuple(E.random_point(random.Random(1)) for E in domain.curves)
    for order in (2**N, 2 ** (N + 2)):
        kernel = kernel_of(square, order)
        one, two = (
            domain.isogeny(kernel, N, points=[point], engine=Engine(backend, threads))
            for threads in (1, 2)
        )
        assert (one.codomain, one.images) == (two.codomain, two.images)
    chain_program.cache_clear()


@pytest.mark.parametrize("order", [2**N, 2 ** (N + 2)])
def test_a_plain_chain_is_one_native_call(square, domain, order, monkeypatch):
    kernel, calls, run = kernel_of(square, order), [], Program.run
    domain.isogeny(kernel, N)
    monkeypatch.setattr(Program, "run", lambda *a, **k: calls.append(a) or run(*a, **k))
    assert domain.isogeny(kernel, N, points=kernel).splits and len(calls) == 1


def test_many_points(square, domain):
    rng = random.Random(2)
    points = [tuple(E.random_point(rng) for E in domain.curves) for _ in range(70)]
    Phi = domain.isogeny(kernel_of(square, 2**N), N, points=iter(points), with_y=True)
    assert agree(Phi.images, [square.kani(*point) for point in points])
    X, nothing = points[0][0], domain.curves[1].infinity
    assert Phi((X.x_only(), nothing)) == Phi((X, nothing))


def test_values_compare_hash_and_pickle(square, domain):
    split, other = (domain.isogeny(k, N, points=k) for k in twisted_kernels(square, 2))
    kani = KaniKernel.from_isogenies(square.phi, square.gamma)
    values = [domain, split, other, split.codomain, other.codomain, kani]
    copies = pickle.loads(pickle.dumps(values))
    assert copies == values and len({*values, *copies}) == len(values)
    assert copies[1].images == split.images
    with pytest.raises(pqiso.NoSolution, match="not a product"):
        other(kani.generators[0], with_y=True)


def test_a_known_answer_from_the_sqisign_code():
    F = Fp2(0x2FFCFFFF)
    E1, E2 = Curve(F, F(0x0, 0x1245B1BF)), Curve(F, F(0x0, 0x24AF6744))
    kernel = [
        (
            E1.point(F(0x5864991, 0x4EFEC1), F(0x186A59B0, 0x1C8BFD62)),
            E2.point(F(0xDAD210A, 0xE05B27B), F(0x2B806603, 0x25333F48)),
        ),
        (
            E1.point(F(0x2894EE02, 0x2E0A635C), F(0x2A95CD83, 0x1DE46E94)),
            E2.point(F(0x2F928363, 0xA6D3E56), F(0x12074EC7, 0x1E55CADD)),
        ),
    ]
    found = {E.j_invariant() for E in Product(E1, E2).isogeny(kernel, 14).codomain.curves}
    assert found == {F(0x46308, 0x0), F(0x943A9DC, 0x0)}


@pytest.mark.parametrize(
    ("name", "cost"),
    [
        ("double", "8M+8S+16a"),
        ("doubling_constants", "12M+4S+8a"),
        ("isogeny", "12M+8S+25a"),
        ("eval", "4M+4S+16a"),
    ],
)
def test_costs(name, cost):
    assert str(formulas.cost(f"theta.{name}")) == cost
