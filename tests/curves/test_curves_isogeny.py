import pickle
import random

import pytest
from pari_oracle import (
    SIZES,
    TINY_FIELDS,
    all_curves,
    all_points,
    disguised,
    gp,
    pair,
    random_curve,
    random_prime,
    supersingular_case,
)

from pqiso import (
    Curve,
    Engine,
    FieldMismatch,
    Fp,
    Fp2,
    InvalidParameters,
    NoMontgomeryForm,
    NotOnCurve,
    WrongOrder,
)
from pqiso._models.montgomery_run import run_program
from pqiso._native.engine import core_count
from pqiso._native.field import has_openmp
from pqiso._util import tuning

P251 = 5 * 2**248 - 1

# Velu's formulas, a prime at a time. The result is in short Weierstrass form: [a, b, images].
VELU = """
velu(E, K, n, points) = { my(f = factor(n), phi, change);
    for(i = 1, #f~, for(k = 1, f[i, 2],
        n /= f[i, 1]; phi = ellisogeny(E, ellmul(E, K, n)); E = ellinit(phi[1]);
        K = ellisogenyapply(phi[2], K); points = [ellisogenyapply(phi[2], P) | P <- points]));
    change = [1, -E.a2 / 3, 0, 0]; E = ellchangecurve(E, change);
    [E.a4, E.a6, [ellchangepoint(P, change) | P <- points]] };
"""


def assert_agrees_with_pari(phi, kernel, points):
    """One isomorphism (u^2 x, u^3 y) must take PARI's codomain and all its images to ours."""
    F = phi.domain.field
    a, b, images = gp(F, "velu(E, K, n, P)", VELU, E=phi.domain, K=kernel, n=phi.degree, P=points)
    model = Curve.from_weierstrass(F, a, b)
    theirs = [model.point_from_weierstrass(*P) if P != [0] else model.infinity for P in images]
    ours = phi.map(points)
    assert any(iota.map(theirs) == ours for iota in model.isomorphisms(phi.codomain))


def assert_is_isogeny(phi, kernel, points):
    images = phi.map(points)
    assert all(not R or phi.codomain.point(*R.xy()) == R for R in images)
    assert not phi(kernel) and phi(points[0] + points[1]) == images[0] + images[1]
    assert phi.map([P.x_only() for P in points]) == [R.x_only() for R in images]


@pytest.mark.parametrize("bits", SIZES)
def test_random_chains_agree_with_pari(bits):
    (p, n), rng = supersingular_case(bits, smooth_bits=40), random.Random(bits)
    E = disguised(Curve(Fp2(p), rng.choice([0, 6])), rng)
    P, Q = E.torsion_basis(n)
    kernel = Q if bits % 3 == 0 else P + rng.randrange(n) * Q
    points = [E.random_point(rng), E.random_point(rng), P, Q, kernel, E.point(0, 0), E.infinity]
    phi = E.isogeny(kernel, order=n, points=points)
    assert phi.degree == n and phi.domain == E and phi.codomain.B == E.B
    assert phi.images == [phi(R) for R in points]
    assert_agrees_with_pari(phi, kernel, points)
    assert phi.dual().map(phi.images) == [n * R for R in points]


@pytest.mark.parametrize("bits", [9, 12, 20, 33, 48])
def test_ordinary_curves_agree_with_pari(bits):
    rng = random.Random(bits)
    F = Fp(random_prime(rng, bits))
    for _ in range(4):
        E = random_curve(F, rng)
        P = E.random_point(rng)
        n = max(d for d in range(1, 200) if P.order() % d == 0)
        kernel, points = P.order() // n * P, [P, E.random_point(rng)]
        try:
            phi = E.isogeny(kernel)
        except NoMontgomeryForm:
            a, b, _ = gp(F, "velu(E, K, n, [])", VELU, E=E, K=kernel, n=n)
            with pytest.raises(NoMontgomeryForm):
                Curve.from_weierstrass(F, a, b)
            continue
        assert_agrees_with_pari(phi, kernel, points)
        assert phi.dual().map(phi.map(points)) == [n * R for R in points]


@pytest.mark.parametrize(("kind", "p"), [*TINY_FIELDS, (Fp, 43), (Fp2, 11)])
def test_every_kernel_of_tiny_curves(kind, p):
    F, rng = kind(p), random.Random(p)
    curves = all_curves(F)
    for E in curves if F.size < 20 else [*rng.sample(curves, 8), Curve(F, 0)]:
        points = all_points(E)
        subgroups = {frozenset(k * K for k in range(K.order())): K for K in points}
        for subgroup, kernel in subgroups.items():
            n = len(subgroup)
            for wrong in {1, 2 * n, 3 * n, n + 1, n // 2 or 5} - {n}:
                with pytest.raises((WrongOrder, NoMontgomeryForm)):
                    E.isogeny(kernel, order=wrong)
            try:
                phi = E.isogeny(kernel, order=n)
            except NoMontgomeryForm:
                assert n % 4 == 2 and E.point(0, 0) in subgroup and F.size % 4 == 3
                continue
            assert {P for P, R in zip(points, phi.map(points), strict=True) if not R} == subgroup
            assert Curve(F, phi.codomain.A, phi.codomain.B).order() == len(points)
            sample = rng.choices(points, k=3)
            assert_is_isogeny(phi, kernel, sample)
            if p > 2 * n + 1:
                assert phi.dual().map(phi.map(sample)) == [n * P for P in sample]


@pytest.mark.parametrize("j", [0, 1728])
def test_every_kernel_where_there_are_extra_automorphisms(j):
    E = Curve.from_j_invariant(Fp2(431), j)
    P, Q = E.torsion_basis(24)
    kernels = [P + k * Q for k in range(0, 24, 5)] + [Q, 3 * Q, 6 * Q, 12 * Q, 8 * Q, 2 * P + Q]
    points = [*E.torsion_basis(432), P]
    theirs = gp(
        E.field,
        "[ellinit(velu(E, K, ellorder(E, K), [])[1..2]).j | K <- kernels]",
        VELU,
        E=E,
        kernels=kernels,
    )
    for kernel, invariant in zip(kernels, theirs, strict=True):
        phi = E.isogeny(kernel)
        assert pair(phi.codomain.j_invariant()) == invariant
        assert_is_isogeny(phi, kernel, points)
        assert (phi.dual() * phi).map(points) == [phi.degree * R for R in points]


@pytest.mark.parametrize("ell", [101, 499, 503, 1201, 20011])
def test_large_prime_degrees(ell):
    rng = random.Random(ell)
    E = Curve(Fp2(random_prime(rng, 70, 12 * ell)), 6)
    kernel, points = E.point_of_order(6 * ell), [E.random_point(rng) for _ in range(3)]
    phi = E.isogeny(kernel, order=6 * ell)
    assert_is_isogeny(phi, kernel, points)
    assert phi.dual().map(phi.map(points)) == [6 * ell * R for R in points]
    if ell < 200:
        assert_agrees_with_pari(phi, kernel, points)


@pytest.mark.parametrize("name", ["p434", "p610"])
def test_sidh_vectors(vectors, name):
    """The same formulas and signs as SIKE, so the very same coordinates."""
    known = vectors("sike_parameters.json")["parameters"][name]
    case, width = vectors(f"sidh_{name}.json")["cases"][0], known["fp_bytes"]
    E = Curve(Fp2(int(known["p"], 16)), known["A"])
    bases = {
        side: [
            E.x_point([int(c, 16) for c in known[f"basis_{side}"][x]]) for x in ("xP", "xQ", "xR")
        ]
        for side in "ab"
    }
    for own, other, n in (("a", "b", 2 ** known["e2"]), ("b", "a", 3 ** known["e3"])):
        (P, Q, difference), secret = bases[own], bytes.fromhex(case[f"sk_{own}"])
        kernel = P.add_multiple(int.from_bytes(secret, "little"), Q, difference)
        images = E.isogeny(kernel, order=n, points=bases[other]).images
        key = b"".join(c.to_bytes(width, "little") for R in images for c in pair(R.x))
        assert key.hex() == case[f"pk_{own}"]


@pytest.mark.parametrize("n", [2**37, 2**38, 3**20 * 10, 2**33 * 3**20 * 5**3 * 7**2 * 31])
@pytest.mark.parametrize("threads", [1, 2])
def test_back_ends_and_threads_agree(n, backend, threads):
    rng = random.Random(1)
    p = random_prime(rng, 130, 2**38 * 3**20 * 5**3 * 7**2 * 31)
    E = Curve(Fp2(p, engine=Engine("portable", 1)), 6)
    P, Q = E.torsion_basis(n)
    points = [P, Q, E.infinity, P + Q] + [E.random_point(rng) for _ in range(7)]
    x_points = [R.x_only() for R in points[:4]]
    for kernel in (P + 5 * Q, Q):
        expected = E.isogeny(kernel, order=n)
        phi = E.isogeny(kernel, order=n, points=x_points, engine=Engine(backend, threads))
        assert phi.codomain == expected.codomain and phi.images == expected.map(x_points)
        assert phi.map([*points, *x_points]) == [expected(R) for R in (*points, *x_points)]
        with pytest.raises(WrongOrder):
            E.isogeny(2 * kernel, order=n, engine=Engine(backend, threads))


@pytest.mark.parametrize(("kind", "n"), [(Fp2, 2**65), (Fp2, 2**64), (Fp2, 3**32), (Fp, 5**32)])
def test_chains_on_two_threads(kind, n, backend, monkeypatch):
    if core_count() == 1 or not has_openmp():
        pytest.skip("there is no second thread")
    monkeypatch.setattr(tuning, "LEAST_THREADED_BITS", 0)
    monkeypatch.setattr(tuning, "LEAST_THREADED_PACKED_BITS", 0)
    rng, engine = random.Random(n), Engine(backend, 2)
    E = Curve(kind(random_prime(rng, 100, 12 * n)), 6)
    points = [E.random_point(rng), E.infinity]
    x_points = [R.x_only() for R in points]
    run_program.cache_clear()
    for kernel in E.torsion_basis(n) if kind is Fp2 else [E.point_of_order(n)]:
        expected = E.isogeny(kernel, order=n, engine=Engine("portable", 1))
        phi = E.isogeny(kernel, order=n, points=x_points, engine=engine)
        assert phi.images == expected.map(x_points) and phi.map(points) == expected.map(points)
    assert run_program.cache_info().currsize
    for wrong in (30 * E.point_of_order(n), E.point_of_order(3 * n)):
        with pytest.raises(WrongOrder):
            E.isogeny(wrong, order=n, points=x_points, engine=engine)


def test_many_points():
    E = Curve(Fp2(2**61 - 1), 6)
    kernel, P = E.point_of_order(2**9), E.random_point(random.Random(1))
    phi = E.isogeny(kernel, order=2**9)
    image = phi(P)
    assert phi.map(k * P for k in range(1100)) == [k * image for k in range(1100)]
    assert phi.map([]) == []


def test_kernels_on_the_twist_give_csidh():
    """Going back along the twist undoes a step, and A alone names the curve."""
    E = Curve(Fp(419), 0)
    forth = E.isogeny(E.point_of_order(105))
    middle = forth.codomain
    kernel = middle.x_point(middle.twist().point_of_order(105).x)
    assert middle.B == 1 and middle.isogeny(kernel, order=105).codomain == E
    P = E.point_of_order(420)
    assert forth.dual()(forth(P)) == 105 * P
    even = E.isogeny(P)
    assert (even * even.dual())(Q := even.codomain.random_point()) == 420 * Q


def test_composition_negation_and_pickling():
    E = Curve(Fp2(P251), 6)
    P, Q = E.torsion_basis(P251 + 1)
    phi = E.isogeny(5 * P, order=2**248)
    psi = phi.codomain.isogeny(phi(P), order=5)
    both = psi * phi
    assert both.degree == P251 + 1 and both(Q) == psi(phi(Q)) and (-both)(Q) == -both(Q)
    assert both.codomain.is_isomorphic(E.isogeny(P).codomain)
    assert phi.dual().dual() is phi and (phi.dual() * psi.dual()).dual()(Q) == both(Q)
    assert (
        phi.codomain.weil_pairing(phi(P), phi(Q), P251 + 1)
        == E.weil_pairing(P, Q, P251 + 1) ** 2**248
    )
    again = pickle.loads(pickle.dumps(both.dual()))
    assert again(both(Q)) == E.infinity and pickle.loads(pickle.dumps(both))(Q) == both(Q)
    assert E.isogeny(E.infinity)(P) == P


def test_bad_isogenies():
    E = Curve(Fp2(P251), 6)
    P, Q = E.torsion_basis(2**248)
    for kernel in (P, Q):
        for order in (1, 2**246, 2**247, 2**249, 2**250, 5 * 2**248, 3**150, 2**100000):
            with pytest.raises(WrongOrder):
                E.isogeny(kernel, order=order)
    with pytest.raises(WrongOrder):
        E.isogeny(E.infinity, order=2)
    with pytest.raises(InvalidParameters, match="not smooth"):
        E.isogeny(P, order=4 * (2**127 - 1))
    with pytest.raises(InvalidParameters, match="positive"):
        E.isogeny(P, order=-4)
    with pytest.raises(InvalidParameters, match="must be a point"):
        E.isogeny((P.x, P.y), order=4)
    phi = E.isogeny(P, order=2**248)
    with pytest.raises(NotOnCurve, match=r"points\[1\]"):
        phi.map([P, phi(Q)])
    with pytest.raises(NotOnCurve):
        phi * phi
    with pytest.raises(FieldMismatch):
        phi(Curve(Fp(P251), 6).point(0, 0))
