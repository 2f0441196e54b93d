"""Long chains that start through products, and chains at primes that are 1 mod 4."""

import random
from itertools import count

import pytest
from varieties_squares import random_basis, random_model, random_point_of_order

import pqiso
from pqiso import Curve, EllipticCurve, Engine, Fp2, KaniKernel, Product
from pqiso._models import theta
from pqiso._util import tuning
from pqiso._util.primes import is_prime
from pqiso._varieties.shortcuts import SumAndDifference

N = 40
P127 = 2**127 - 1


def far_curve(F, rng):
    E = Curve(F, 6)
    return E.isogeny(random_point_of_order(E, 2**100, rng)).codomain


def scaled_kernel(E, k, order, rng):
    """Its first step is (X, Y) -> (X + Y, X - Y), and diagonal ones follow as k is near 1 or -1."""
    P, Q = random_basis(E, order, rng)
    return [(P, k * P), (Q, -pow(k, -1, order) * Q)]


@pytest.mark.parametrize("extra", [0, 2])
@pytest.mark.parametrize("k", [3, 5, 9, 2**5 - 1, 2**11 + 1, 2**13 - 1, 2**20 + 1, 2**37 + 1, 1])
def test_looking_ahead_changes_no_result(k, extra, monkeypatch):
    rng = random.Random(k)
    E = far_curve(Fp2(P127), rng)
    kernel = scaled_kernel(E, k, 1 << N + extra, rng)
    points = [(E.random_point(rng), E.random_point(rng)), (E.random_point(rng), E.infinity)]
    monkeypatch.setattr(tuning, "LEAST_STEPS_TO_LOOK_AHEAD", N + (k % 3 == 0))
    quick = Product(E, E).isogeny(kernel, N, points=points)
    monkeypatch.undo()
    monkeypatch.setattr(tuning, "THETA_LOOKAHEAD", N)
    plain = Product(E, E).isogeny(kernel, N, points=points)
    assert (quick.codomain, quick.images) == (plain.codomain, plain.images)
    assert quick.map(points * 7) == plain.images * 7 and quick(points[0]) == plain.images[0]


@pytest.mark.parametrize(("d1", "d2"), [(3, 1), (5, 3), (15, 1), (27, 5)])
def test_a_product_after_a_few_surfaces(backend, d1, d2, monkeypatch):
    """The kernel is Kani's for the first steps, and then goes on at random."""
    p = next(p for c in count(1) if is_prime(p := c * 135 * 2**110 - 1))
    rng, order = random.Random(d1), 4 << N
    E0 = far_curve(Fp2(p, engine=Engine(backend)), rng)
    phi, gamma = (E0.isogeny(random_point_of_order(E0, d, rng), d) for d in (d1, d2))
    P, Q = random_basis(E0, order, rng)
    a = 1 + (d1 + d2) * rng.randrange(order)
    b = -d1 * pow(a * d2, -1, order)
    kernel = [(phi(P), a * gamma(P)), (phi(Q), b * gamma(Q))]
    domain = Product(phi.codomain, gamma.codomain)
    points = [tuple(E.random_point(rng) for E in domain.curves), *[[4 * T for T in kernel[0]]]]
    quick = domain.isogeny(kernel, N, points=points)
    assert quick._chain.pieces[0].length == (d1 + d2).bit_length() - 1
    assert quick.images[1] == quick.codomain.null_point
    monkeypatch.setattr(tuning, "THETA_LOOKAHEAD", N)
    plain = domain.isogeny(kernel, N, points=points)
    assert (quick.codomain, quick.images) == (plain.codomain, plain.images)


@pytest.mark.parametrize("level", [5, 20, N])
def test_a_kernel_that_is_not_isotropic_is_refused_at_any_depth(level):
    rng = random.Random(level)
    E = far_curve(Fp2(P127), rng)
    (P, R), (Q, S) = scaled_kernel(E, 5, 4 << N, rng)
    with pytest.raises(pqiso.NotIsotropic):
        Product(E, E).isogeny([(P, R), (Q, (1 + (1 << level - 1)) * S)], N)


def test_the_graph_of_any_isomorphism_is_passed_on_the_curves(monkeypatch):
    rng = random.Random(4)
    E = far_curve(Fp2(P127), rng)
    move = random_model(E, rng)
    kernel = [(P, move(R)) for P, R in scaled_kernel(E, 5, 4 << N, rng)]
    domain, point = Product(E, move.codomain), (E.random_point(rng), move(E.random_point(rng)))
    quick = domain.isogeny(kernel, N, points=[point])
    assert move.codomain != E and isinstance(quick._chain.pieces[0], SumAndDifference)
    monkeypatch.setattr(tuning, "THETA_LOOKAHEAD", N)
    plain = domain.isogeny(kernel, N, points=[point])
    assert (quick.codomain, quick.images) == (plain.codomain, plain.images)


def test_other_kernels_of_one_length_share_the_long_program():
    rng = random.Random(1)
    E = far_curve(Fp2(P127), rng)
    theta._rest_program.cache_clear()
    theta.two_programs.cache_clear()
    for k in (5, 9, 17, 33):
        Product(E, E).isogeny(scaled_kernel(E, k, 2**102, rng), 100)
    assert (theta.two_programs.cache_info().misses, theta._rest_program.cache_info().misses) == (
        4,
        1,
    )


def supersingular(F):
    """A Montgomery curve with (p - 1)^2 points, from a j-invariant with complex multiplication."""
    j = next(
        j
        for d, j in ((3, 0), (7, -3375), (2, 8000), (11, -32768))
        if not pqiso.Fp(F.p)(-d).is_square()
    )
    E = EllipticCurve.from_j_invariant(F, j)
    return next(twist for twist in E.twists() if twist.order() == (F.p - 1) ** 2)


LARGE = next(p for c in count(1) if is_prime(p := c * 2**70 * 135 + 1) and p % 7 in (3, 5, 6))


# p - 1 is a multiple of both degrees, and of their sum.
@pytest.mark.parametrize(
    ("p", "d1", "d2"),
    [(13, 3, 1), (1009, 7, 9), (1009, 3, 1), (1009, 1, 1), (241, 3, 5), (LARGE, 27, 5)],
)
def test_kani_at_a_prime_that_is_1_mod_4(backend, p, d1, d2):
    F, rng = Fp2(p, engine=Engine(backend)), random.Random(p)
    E0, n = supersingular(F), (d1 + d2).bit_length() - 1
    K1, K2 = (random_point_of_order(E0, d, rng) for d in (d1, d2))
    phi, gamma = E0.isogeny(K1, d1), E0.isogeny(K2, d2)
    E3 = phi.codomain.isogeny(phi(K2), d2).codomain
    domain = Product(phi.codomain, gamma.codomain)
    points = [tuple(E.random_point(rng) for E in domain.curves) for _ in range(16)]
    on_first = [phi.dual()(X) + gamma.dual()(Y) for X, Y in points]
    for order in [1 << n] + [4 << n] * ((p - 1) % (4 << n) == 0):
        kernel = [(phi(T), gamma(T)) for T in random_basis(E0, order, rng)]
        Phi = domain.isogeny(kernel, n, points=points[:2], with_y=True)
        found = sorted(str(E.j_invariant()) for E in Phi.codomain.curves)
        assert found == sorted(str(E.j_invariant()) for E in (E0, E3))
        columns = zip(*Phi.images, *Phi.map(points[2:], with_y=True), strict=True)
        assert any(f.map(xs) == on_first for xs in columns for f in xs[0].curve.isomorphisms(E0))
        assert [chain.codomain for chain in Product.isogenies([kernel] * 9, n)] == [
            Phi.codomain
        ] * 9
    assert KaniKernel.from_isogenies(phi, gamma).isogeny().splits


def test_too_long_a_chain_at_a_prime_that_is_1_mod_4():
    E = supersingular(Fp2(1009))
    P, Q = E.torsion_basis(16)
    with pytest.raises(pqiso.WrongOrder, match="p - 1"):
        Product(E, E).isogeny([(P, Q), (Q, P)], 5)


def test_four_curves_at_a_prime_that_is_1_mod_4():
    """Two of Kani's chains side by side, and an isogeny from its images."""
    E0, rng = supersingular(Fp2(LARGE)), random.Random(5)
    phi, gamma = (E0.isogeny(random_point_of_order(E0, d, rng), d) for d in (27, 5))
    basis, zero = random_basis(E0, 2**7, rng), (phi.codomain.infinity, gamma.codomain.infinity)
    halves = [(phi(T), gamma(T)) for T in basis]
    kernel = [(*half, *zero) for half in halves] + [(*zero, *half) for half in halves]
    domain = Product(*[phi.codomain, gamma.codomain] * 2)
    found = [E.j_invariant() for E in domain.isogeny(kernel, 5).codomain.curves]
    assert found.count(E0.j_invariant()) == 2
    basis, R = E0.torsion_basis(2**20), E0.random_point(rng)
    assert pqiso.interpolate(basis, phi.map(basis), 27)(R) == phi(R)
