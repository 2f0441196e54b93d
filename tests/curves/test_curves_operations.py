"""Groups, preimages, rational maps and traces, against PARI and against lists of all points."""

import pickle
import random
import subprocess
import sys
from importlib.util import find_spec

import pytest
from pari_oracle import gp, random_prime
from test_curves_maps import span
from test_curves_weierstrass import P251, random_weierstrass

from pqiso import (
    GF,
    Curve,
    EllipticCurve,
    FieldMismatch,
    Fp,
    Fp2,
    InvalidParameters,
    InvalidStrategy,
    NoSolution,
    NotAKernel,
    NotOnCurve,
    WrongOrder,
    planner,
)
from pqiso._curves import equation
from pqiso._curves.group import pari
from pqiso._curves.maps import chain, kernels, plans
from pqiso._curves.maps.prime_degree.factoring import factored_kernels
from pqiso._native.isogeny_runs import RunRecords

TINY = [Fp(5), Fp(7), Fp(37), Fp2(5), Fp2(7), GF(5, 3)]
P127 = 2**127 - 1


def value(coefficients, x):
    return sum(c * x**k for k, c in enumerate(coefficients))


def in_pari(E, expression, **points):
    """`expression` in E and the points, over a field of any degree. `co` lists coefficients."""
    F = E.field

    def vector(elements):
        return (
            "[" + ", ".join(f"subst(Polrev({x.coefficients}), 'x, t) * t^0" for x in elements) + "]"
        )

    lines = [
        f"t = ffgen(Mod(1, {F.p}) * Polrev({F.modulus}), 'g);",
        f"co(v) = Vecrev((v * t^0).pol, {F.degree});",
        f"E = ellinit({vector(E.a_invariants())});",
        *(f"{name} = {vector(P.xy()) if P else [0]};" for name, P in points.items()),
    ]
    return gp(None, expression, "\n".join(lines))


@pytest.mark.parametrize("degree", range(1, 13))
def test_curves_over_random_fields_agree_with_pari(degree):
    rng = random.Random(degree)
    F = GF(random_prime(rng, max(4, 36 // degree)), degree)
    E = random_weierstrass(F, rng)
    generators, (n1, n2) = E.generators(), E.group_structure()
    assert [P.order() for P in generators] == [n for n in (n1, n2) if n > 1]
    ell = next(ell for ell in range(2, 10**6) if n1 % ell == 0 or ell > 500)
    K, R = n1 // ell * generators[0] if n1 % ell == 0 else E.infinity, E.random_point(rng)
    phi = E.isogeny(K)
    expected = in_pari(
        E,
        "[concat(ellgroup(E), 1)[1..2], apply(co, ellisogeny(E, K)[1][1..5]), "
        "apply(co, ellisogenyapply(ellisogeny(E, K)[2], R)), "
        "[vecsort([co(j) | j <- Vec(polrootsmod(subst(polmodular(l), 'y, E.j)))]) "
        "| l <- [3, 5, 7]]]",
        K=K,
        R=R,
    )
    neighbours = [E.isogenies_prime_degree(ell) for ell in (3, 5, 7)]
    js = [{tuple(f.codomain.j_invariant().coefficients) for f in found} for found in neighbours]
    assert expected == [
        [n1, n2],
        [a.coefficients for a in phi.codomain.a_invariants()],
        [c.coefficients for c in phi(R).xy()],
        [sorted(map(list, found)) for found in js],
    ]
    assert R in phi.preimages(phi(R)) and phi.dual()(phi(R)) == phi.degree * R
    pi = E.frobenius_endomorphism()
    assert pi(R) == R and pi.trace() == F.size + 1 - n1 * n2 and pi.dual()(R) == F.size * R


@pytest.mark.parametrize("F", TINY, ids=repr)
def test_tiny_curves_point_by_point(F):
    rng = random.Random(F.size)
    for _ in range(5 if F.size < 100 else 1):
        E = random_weierstrass(F, rng)
        points = E.points()
        lifts = [E.lift_x(x) for x in F.elements() if not E.x_point(x).is_on_twist()]
        assert points[0] == 0 and len(set(points)) == len(points)
        assert set(points[1:]) == {*lifts, *(-P for P in lifts)}
        assert span([E.infinity, *E.generators()]) == set(points)
        pi = E.frobenius_endomorphism()
        maps = [E.isogeny(rng.sample(points, min(2, len(points)))[: rng.choice((1, 2))])]
        maps += [E.scalar_multiplication(rng.choice((-2, 0, 3, 4, 6))), pi - 1, 2 + pi, pi.dual()]
        for phi in maps:
            images = phi.map(points)
            for Q in (phi.codomain.infinity, rng.choice(images), rng.choice(phi.codomain.points())):
                assert phi.preimages(Q) == [
                    P for P, R in zip(points, images, strict=True) if R == Q
                ]
            if phi.degree:
                N, D = phi.x_map()
                assert len(N) - 1 == phi.degree and D[-1] == 1
                for P, R in zip(points[1:9], images[1:9], strict=True):
                    assert value(N, P.x) == R.x * value(D, P.x) if R else not value(D, P.x)
        if len(generators := E.generators()) == 2:
            for P, Q in (generators, generators[::-1], (2 * generators[0], generators[1])):
                for R in rng.sample(points, 3):
                    if R in span([P, Q]):
                        a, b = R.log((P, Q))
                        assert a * P + b * Q == R and a < P.order() and b < Q.order()
                    else:
                        with pytest.raises(NoSolution):
                            R.log((P, Q))


def test_preimages_on_a_curve_that_is_not_counted(monkeypatch):
    monkeypatch.setattr(kernels, "count_points", None)
    E = EllipticCurve(Fp(P127), [0, 4, 0, 3, 0])
    R = E.random_point(random.Random(1))
    halves = (2 * R).division_points(2)
    assert set(halves) == {R + T for T in (E(0), E(0, 0), E(-1, 0), E(-3, 0))}
    phi = E.isogeny(E(0, 0), 2)
    assert set(phi.preimages(phi(R))) == {R, R + E(0, 0)}
    assert -R in (15 * R).division_points(-15)


def test_division_by_a_large_integer():
    E = Curve(Fp2(P251), 6)
    R, n = E.random_point(random.Random(1)), 10 * 3**200
    found = (n * R).division_points(n)
    assert R in found and len(set(found)) == 100 and n * found[0] == n * R
    with pytest.raises(InvalidParameters, match="number of solutions is 2\\^200"):
        E(0).division_points(2**100)


def test_the_order_of_a_large_curve_needs_pari_only_if_nothing_else_tells_it(monkeypatch):
    monkeypatch.setattr(pari, "find_spec", lambda name: None)
    rng = random.Random(1)
    F = Fp(random_prime(rng, 90, 12, 1))
    curves = [EllipticCurve(F, ab) for c in range(1, 8) for ab in ([0, c], [c, 0])]
    assert [E.order() for E in curves] == gp(F, "[ellcard(E) | E <- curves]", curves=curves)
    small = EllipticCurve(Fp(10007), [3, 4])
    for K in (GF(10007, 6), GF(10007, 7)):
        for E in (EllipticCurve(K, [3, 4]), EllipticCurve(K, [3, 4]).twist()):
            assert E.order() == in_pari(E, "ellcard(E)")
    assert small.change_field(K).order() == E.twist().order()
    for degree in (3, 4):
        E = EllipticCurve(GF(P127, degree), [1, 0])
        assert E.is_supersingular() and E.order() == (P127**3 + 1, (P127**2 - 1) ** 2)[degree - 3]
    with pytest.raises(InvalidParameters, match=r"pqiso\[pari\]"):
        EllipticCurve(F, [3, 4]).order()


COUNT = """
import signal, threading, pqiso
handler = lambda *_: print("ours")
signal.signal(signal.SIGINT, handler)
E = pqiso.EllipticCurve(pqiso.Fp(2**66 + 9), [3, 4])
def elsewhere():
    try:
        E.order()
    except pqiso.InvalidParameters as error:
        print("main thread" in str(error))
(thread := threading.Thread(target=elsewhere)).start()
thread.join()
print(E.order(), pqiso.EllipticCurve(pqiso.GF(2**22 + 15, 3), [3, [1, 2, 3]]).order())
signal.raise_signal(signal.SIGINT)
print(signal.getsignal(signal.SIGTERM) == signal.SIG_DFL)
"""


@pytest.mark.skipif(not find_spec("cypari2"), reason="the extra `pari` is absent")
def test_pari_counts_and_leaves_the_programs_signals_alone():
    curves = EllipticCurve(Fp(2**66 + 9), [3, 4]), EllipticCurve(GF(2**22 + 15, 3), [3, [1, 2, 3]])
    orders = [str(in_pari(E, "ellcard(E)")) for E in curves]
    output = subprocess.check_output([sys.executable, "-c", COUNT], text=True)
    assert output.split() == ["True", *orders, "ours", "True"]


@pytest.mark.parametrize("ell", [3, 7, 11, 23, 31])
def test_an_uncounted_curve_has_the_isogenies_of_paris_modular_polynomial(ell):
    rng, F = random.Random(ell), Fp(P127)
    curves = [random_weierstrass(F, rng) for _ in range(4)]
    roots = f"[Vec(polrootsmod(subst(polmodular({ell}), 'y, E.j))) | E <- curves]"
    for E, expected in zip(curves, gp(F, roots, curves=curves), strict=True):
        found = E.isogenies_prime_degree(ell)
        assert sorted(phi.codomain.j_invariant().re for phi in found) == sorted(
            j for j, _ in expected
        )
        assert all(E.isogeny(phi.kernel_polynomial()) == phi for phi in found)


def test_sikes_curve_has_14_isogenies_of_degree_13():
    E = Curve(Fp2(2**216 * 3**137 - 1), 6)
    found, P = E.isogenies_prime_degree(13), E.random_point(random.Random(1))
    assert len({tuple(phi.kernel_polynomial()) for phi in found}) == 14
    assert all(phi.dual()(phi(P)) == 13 * P for phi in found[:3])


@pytest.mark.parametrize("kind", [Curve, EllipticCurve])
def test_a_kernel_over_an_extension_comes_down(kind):
    E = Curve(Fp2(431), 6)
    E = E if kind is Curve else EllipticCurve(E.field, E.to_weierstrass())
    K, R, n = GF(431, 12), E.random_point(random.Random(1)), 4 * 7 * 81
    large = E.change_field(K)
    T, U = large.torsion_basis(n)
    phi, above = E.isogeny(T, n), large.isogeny(T, n)
    assert phi.domain == E and phi.degree == n and phi.dual()(phi(R)) == n * R
    assert [K(c) for c in phi.kernel_polynomial()] == above.kernel_polynomial()
    extended = phi.change_field(K)
    assert extended(T) == 0 and extended(R.change_field(K)).change_field(E.field) == phi(R)
    assert extended.dual()(extended(U)) == 0 and pickle.loads(pickle.dumps(extended)) == extended
    assert E.isogeny([n // 7 * T, n // 7 * U]).codomain.is_isomorphic(E)


def test_a_tate_pairing_goes_to_the_field_of_its_roots_of_unity():
    E = next(
        E
        for b in range(1, 99)
        if (E := EllipticCurve(Fp(197), [1, b])).group_structure()[0] % 24 == 0
    )
    P, Q = E.point_of_order(24), E.change_field(Fp2(197)).random_point(random.Random(1))
    for R in (Q, E.generators()[0]):
        ours, above = E.tate_pairing(P, R, 24), [T.change_field(Fp2(197)) for T in (P, R)]
        expected = in_pari(
            Q.curve, f"co(elltatepairing(E, P, Q, 24)^{(197**2 - 1) // 24})", P=above[0], Q=above[1]
        )
        assert ours.field == Fp2(197) and ours.coefficients == expected


@pytest.mark.parametrize("n", [2**12, 2**13, 5 * 2**9, 3**5])
def test_a_strategy_changes_the_work_and_not_the_map(n, monkeypatch):
    M = Curve(Fp2(2**13 * 3**5 * 5 * 3 - 1), 6)
    W = EllipticCurve(M.field, M.to_weierstrass())
    slow = EllipticCurve(M.field, M.to_weierstrass())
    equation(slow).settle_montgomery_form(None)
    leaves = len(plans.step_degrees(n))
    for E in (M, W, slow):
        for K in E.torsion_basis(n):  # on a Curve, the second lies above (0, 0)
            R = E.random_point(random.Random(1))
            expected = E.isogeny(K, n)
            for size in {leaves, leaves - (n == 2**13)}:
                for strategy in (
                    planner.optimal(size, 1, 3),
                    [1] * (size - 1),
                    range(size - 1, 0, -1),
                ):
                    phi = E.isogeny(K, n, points=[R], strategy=strategy)
                    assert phi == expected and phi.images == [expected(R)]
    seen = []
    monkeypatch.setattr(chain, "RunRecords", lambda *a: seen.append(a[-1].splits) or RunRecords(*a))
    M.isogeny(M.torsion_basis(n)[0], n, strategy=[1] * (leaves - 1))
    assert seen == [(1,) * (leaves - 1)]
    with pytest.raises(InvalidStrategy, match=f"20 leaves, but the chain has {leaves}"):
        E.isogeny(K, n, strategy=[1] * 19)


def test_traces_and_equality_reach_into_extensions():
    E = EllipticCurve(Fp2(7), [1, 0])
    alpha = 1 + E.automorphisms()[2]
    psi = E.isogenies_prime_degree(5)
    beta = next(f * phi for phi in psi for f in phi.codomain.isomorphisms(E))
    t = beta.trace()
    assert beta**2 - t * beta + 5 == 0 and alpha.trace() == 2
    assert (beta**8).trace() == gp(None, f"polsym(x^2 - ({t}) * x + 5, 8)[9]")
    assert beta**8 == (t * beta - 5) ** 4 != (t * beta - 5) ** 4 + 7 * 48


def test_bad_requests():
    E, F = EllipticCurve(Fp(101), [5, 5]), Fp(P127)
    P, K = E(65, 29), GF(101, 2)
    moving = E.change_field(K).generators()[0]
    big = EllipticCurve(Fp(1000003), [5, 5])
    for error, message, mistake in [
        (InvalidParameters, "at most 2\\^20|at most 1048576", EllipticCurve(F, [5, 5]).points),
        (NotOnCurve, "to itself has a trace", E.isogeny(P).trace),
        (NotOnCurve, "another curve", lambda: E.isogeny(P).preimages(P)),
        (NotAKernel, "not defined over", lambda: E.isogeny(moving)),
        (FieldMismatch, "cannot move", lambda: E.change_field(Fp(103))),
        (FieldMismatch, "not in", lambda: moving.change_field(E.field)),
        (
            FieldMismatch,
            "not an extension",
            lambda: E.isogeny(P).change_field(K).change_field(E.field),
        ),
        (WrongOrder, "not a basis", lambda: P.log((P, 2 * P))),
        (InvalidStrategy, "one point", lambda: E.isogeny([P], strategy=[])),
        (
            InvalidParameters,
            r"extension of degree \d{4}",
            lambda: [
                big.isogenies_prime_degree(ell) for ell in (10007, 10009, 10037, 10039, 10061)
            ],
        ),
        (
            InvalidParameters,
            r"roots of unity lie in an extension of degree \d{3}",
            lambda: big.tate_pairing(T := big.generators()[0], T, T.order()),
        ),
    ]:
        with pytest.raises(error, match=message):
            mistake()


@pytest.mark.parametrize("ell", [3, 5, 7])
def test_factoring_finds_the_same_kernels_as_the_eigenspaces(ell):
    counts = set()
    for j in range(37):
        E = EllipticCurve(Fp(37), j=j)
        expected = [phi.kernel_polynomial() for phi in E.isogenies_prime_degree(ell)]
        found = factored_kernels(equation(E), ell)
        assert sorted(found, key=repr) == sorted(expected, key=repr)
        counts.add(len(found))
    assert len(counts) > 1


def test_a_dual_that_is_found_point_by_point_has_its_rational_function():
    E = EllipticCurve(Fp(5), [2, 1])
    dual = E.isogeny(E.point_of_order(7)).dual().change_field(GF(5, 3))
    numerator, denominator = dual.x_map()
    for x in GF(5, 3):
        image, bottom = dual(dual.domain.x_point(x)), value(denominator, x)
        assert image.x == value(numerator, x) / bottom if bottom else not image
