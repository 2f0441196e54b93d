"""The correspondence, against endomorphisms written out on points and against Velu's formulas."""

import base64
import functools
import math
import pickle
import random
from fractions import Fraction

import pytest

import pqiso
from pqiso.deuring import Correspondence
from pqiso.deuring._isogenies import chains, smooth
from pqiso.deuring._isogenies.start import start_at

PRIMES = [2**19 - 1, 3 * 2**43 - 1, 5 * 2**32 - 1, 2**61 - 1]
correspondence = functools.cache(Correspondence)


def twice_the_image(element, point):
    """Apply 2 x = a + b i + c j + d k to a point, with i and j as maps of coordinates."""
    E = point.curve

    def i(R):
        return E.point(-R.x, E.field(pqiso.Fp2(E.field.p).i) * R.y) if R else R

    j = E.point(point.x.frobenius(), point.y.frobenius())
    a, b, c, d = (2 * element).coefficients
    return a * point + b * i(point) + c * j + d * i(j)


def agrees(phi, psi, basis):
    """Whether two maps differ on a basis only by an isomorphism of their codomains."""
    moves = psi.codomain.isomorphisms(phi.codomain)
    return any(tuple(move(psi(R)) for R in basis) == phi.images for move in moves)


@pytest.mark.parametrize("p", [31, 127, 223, *PRIMES, 5 * 2**248 - 1], ids=lambda p: str(p)[:9])
def test_the_action_is_that_of_the_endomorphisms(p):
    D, rng = correspondence(p), random.Random(1)
    element = D.order(*(rng.randrange(p) for _ in range(4)))
    (a, b), (c, d) = D.action(element)
    P, Q = D.basis()
    assert [twice_the_image(element, R) for R in D.basis(D.f)] == [a * P + c * Q, b * P + d * Q]
    assert (a * d - b * c - element.norm()) % 2 ** (D.f - 1) == 0


@pytest.mark.parametrize(
    ("p", "digests"),
    [
        (3 * 2**324 - 1, [0xF17BC4D3, 0xB1A6385B, 0x9FCBE0E6]),
        (27 * 2**500 - 1, [0xB187B4C0, 0xBFC8AA09, 0xD75E2D34]),
        (17 * 2**664 - 1, [0x4B8D62CE, 0x9E99452C, 0xCAA884DF]),
    ],
    ids=["p324_3", "p500_27", "p664_17"],
)
def test_the_basis_is_that_of_sqisign(p, digests):
    P, Q = correspondence(p).basis(correspondence(p).f)
    assert [R.x.re % 2**32 for R in (P, Q, P - Q)] == digests


@pytest.mark.parametrize("p", PRIMES)
def test_kernel_ideals_give_velus_isogenies(p):
    D, rng = correspondence(p), random.Random(2)
    # The short ones lead to curves so near E0 that the norm equation has no solution.
    for k in 1, 1, 2, 3, 4, 7, D.f // 2, D.f - 1:
        a, b = rng.choice([(1, rng.randrange(2**k)), (2 * rng.randrange(2**k), 1)])
        P, Q = D.basis(k + 1)
        half = a * P + b * Q
        kernel = 2 * half
        ideal = D.kernel_to_ideal(kernel, k)
        assert ideal == D.kernel_to_ideal(kernel.x_only(), k) == D.kernel_to_ideal((a, b), k)
        assert not any(twice_the_image(x, half) for x in ideal.basis())
        assert D.ideal_to_kernel(ideal).log(kernel, 2**k) % 2 == 1
        phi = D.ideal_to_isogeny(ideal, rng=rng)
        assert phi.degree == 2**k and not phi(kernel)
        assert agrees(phi, D.curve.isogeny(kernel, 2**k), D.basis())


@pytest.mark.parametrize(("p", "ell"), [(3 * 2**43 - 1, 3), (5 * 2**32 - 1, 5)])
@pytest.mark.parametrize("twos", [0, 1, 20])
def test_ideals_of_mixed_norm_give_velus_isogenies(p, ell, twos):
    D, rng = correspondence(p), random.Random(3)
    R, S = D.curve.torsion_basis(ell)
    for _ in range(3):
        odd, even = D.order.random_ideal(ell, rng), D.order.random_ideal(2**twos, rng)
        (kernel,) = (
            T
            for T in [S, *(R + m * S for m in range(ell))]
            if not any(twice_the_image(x, T) for x in odd.basis())
        )
        psi = D.curve.isogeny(kernel + D.ideal_to_kernel(even), ell << twos)
        assert agrees(D.ideal_to_isogeny(odd & even, rng=rng), psi, D.basis())


def test_equivalent_ideals_give_equal_curves_and_pairings_of_their_degrees():
    D, rng = correspondence(3 * 2**43 - 1), random.Random(4)
    start = D.curve.weil_pairing(*D.basis(30), 2**30)
    near = [D.order.random_ideal(2, rng) for _ in range(4)]
    for ideal in D.order.ideal(1), *near, D.order.random_class(8, rng):
        other = ideal.prime_equivalent()
        phi, psi = (D.ideal_to_isogeny(each, 30, rng) for each in (ideal, other))
        assert phi.codomain == psi.codomain
        assert psi.codomain.weil_pairing(*psi.images, 2**30) == start**other.norm
    assert pickle.loads(pickle.dumps(psi)) == psi and pickle.loads(pickle.dumps(D)) == D


@pytest.mark.parametrize("p", [31, 127, 191, 383, 863, 2**13 - 1])
def test_every_kernel_translates_at_a_tiny_prime(p):
    D, rng = correspondence(p), random.Random(5)
    P, Q = D.basis(D.f)
    for m in range(0, 16, 3):
        phi = D.ideal_to_isogeny(D.kernel_to_ideal(P + m * Q), 3, rng)
        assert agrees(phi, D.curve.isogeny(P + m * Q, 2**D.f), D.basis(3))


def test_an_ideal_of_norm_three_at_a_prime_with_a_large_cofactor():
    D = correspondence(1029 * 2**20 - 1)
    found = {D.random_isogeny(3, random.Random(n)).codomain.j_invariant() for n in range(12)}
    assert found == {D.curve.field(99004859), D.curve.field(54537157)}


def test_the_vector_of_an_ideal(vectors):
    (case,) = vectors("algebra.json")["deuring"]["ideal_to_j"]
    D = correspondence(int(case["p"]))
    ideal = D.order.ideal(D.algebra(*map(Fraction, case["generator"])), int(case["norm"]))
    assert D.ideal_to_isogeny(ideal).codomain.j_invariant() == D.curve.field(*map(int, case["j"]))


# These have i^2 = -1, -1, -2, -2, -3, -7, -11, -23 and -1.
GENERAL = [7, 431, 5, 101, 17, 769, 1009, 8089, 2**31 - 1]


def points_of(curve, rng, count=3):
    """Points of the curve, and x-only points of which some lie on its twist."""
    field = curve.field
    xs = [curve.x_point(field.random(rng)) for _ in range(2 * count)]
    return [curve.random_point(rng) for _ in range(count)], xs


@pytest.mark.parametrize("p", GENERAL)
def test_endomorphisms_are_a_ring_with_the_norm_as_the_degree(p):
    D, rng = correspondence(p), random.Random(6)
    E, B, n = D.curve, D.algebra, p + 1
    full, xs = points_of(E, rng)
    assert D.endomorphism(B.j).map(full + xs) == E.frobenius_isogeny().map(full + xs)
    basis = D.basis(order=n)
    for x in [*D.order.basis(), D.order(*(rng.randrange(p) for _ in range(4)))]:
        y = D.order(*(rng.randrange(9) for _ in range(4))) + 9
        alpha, beta = D.endomorphism(x), D.endomorphism(y)
        assert alpha.map(beta.map(full + xs)) == D.endomorphism(x * y).map(full + xs)
        assert [alpha(R) + beta(R) for R in full] == D.endomorphism(x + y).map(full)
        assert alpha.dual().map(alpha.map(xs)) == [x.norm() * R for R in xs]
        assert E.weil_pairing(*alpha.map(basis), n) == E.weil_pairing(*basis, n) ** x.norm()
        (a, b), (c, d) = D.action(x, order=n)
        assert alpha.map(basis) == E.combinations(basis, [(a, c), (b, d)])


@pytest.mark.parametrize("p", [431, 3 * 2**43 - 1])
def test_the_top_bit_of_the_action_agrees_with_halves_over_an_extension(p):
    D = correspondence(p)
    K, x = pqiso.GF(p, 4), D.order(1, 2, 3, 5)
    (a, b), (c, d) = D.action(x, D.f)
    P, Q = (R.change_field(K) for R in D.basis(D.f))
    halves = [R.division_points(2)[0] for R in (P, Q)]
    assert [twice_the_image(x, R) for R in halves] == [a * P + c * Q, b * P + d * Q]


@pytest.mark.parametrize("p", GENERAL[:-1])
def test_every_rational_kernel_gives_velus_isogeny(p):
    D, rng = correspondence(p), random.Random(7)
    for kernel in points_of(D.curve, rng)[0]:
        ideal = D.kernel_to_ideal(kernel)
        assert D.ideal_to_kernel(ideal).log(kernel) and ideal.norm == kernel.order()
        phi, psi = D.ideal_to_isogeny(ideal, rng=rng), D.curve.isogeny(kernel)
        assert any(move * psi == phi for move in psi.codomain.isomorphisms(phi.codomain))
        assert ideal.norm > 600 or phi.kernel_polynomial() == psi.kernel_polynomial()


@pytest.mark.parametrize("p", [11, 1019, 23, 29, 41])  # these are 3, 3, 7, 5 and 1 mod 8
def test_every_kernel_whose_order_is_a_power_of_two_has_an_ideal(p):
    D = correspondence(p)
    for k in range(1, D.f + 1):
        P, Q = D.basis(k)
        for kernel in (R for m in range(2**k) for R in (P + m * Q, Q + m * P)):
            ideal = D.kernel_to_ideal(kernel)
            assert ideal.norm == 2**k and not any(D.endomorphism(x)(kernel) for x in ideal.basis())


def check_isogeny(phi, rng, twist=True):
    """Properties that no map but an isogeny of this degree has."""
    E, n = phi.domain, phi.domain.field.p + 1
    (P, Q, R), xs = points_of(E, rng)
    assert phi(P + Q) == phi(P) + phi(Q) and phi.dual()(phi(R)) == phi.degree * R
    assert phi.codomain.weil_pairing(phi(P), phi(Q), n) == E.weil_pairing(P, Q, n) ** phi.degree
    assert not twist or phi.dual().map(phi.map(xs)) == [phi.degree * T for T in xs]


@pytest.mark.parametrize("p", [*GENERAL, 3 * 2**43 - 1])
def test_isogenies_of_large_degree_work_on_every_point(p):
    D, rng = correspondence(p), random.Random(8)
    phi = D.random_isogeny(2**5 * 3**4 * (2**61 - 1), rng)
    check_isogeny(phi, rng)
    # An element of the ideal is the isogeny, and then the dual of that of an equivalent ideal.
    x = phi.ideal.basis()[1]
    psi = D.ideal_to_isogeny(phi.ideal.equivalent(x), rng=rng)
    points = [R for kind in points_of(D.curve, rng) for R in kind]
    assert any(
        psi.dual().map(move.map(phi.map(points))) == D.endomorphism(x).map(points)
        for move in phi.codomain.automorphisms()
    )
    again = D.ideal_to_isogeny(phi.ideal, rng=rng)
    assert (again == phi) == (again.map(points) == phi.map(points)) and again != 2 * phi
    assert (-again == phi) == ((-again).map(points) == phi.map(points))
    copy = pickle.loads(pickle.dumps(phi))
    assert copy == phi and copy.map(points) == phi.map(points) and copy.ideal == phi.ideal


@pytest.mark.parametrize("p", [431, 1009, 3 * 2**43 - 1])
def test_ideals_that_are_not_cyclic_or_not_separable(p):
    D, rng = correspondence(p), random.Random(9)
    ideal, (full, _) = D.order.random_ideal(35, rng), points_of(D.curve, rng)
    phi, psi = (D.ideal_to_isogeny(each, rng=rng) for each in (ideal, ideal * (6 * D.algebra.j)))
    expected = (6 * phi * D.curve.frobenius_isogeny()).map(full)
    assert psi.degree == 35 * 36 * p
    assert any(move.map(expected) == psi.map(full) for move in phi.codomain.automorphisms())


@pytest.mark.parametrize("p", [431, 1009, 3 * 2**43 - 1])
def test_a_translation_starts_where_another_ended(p):
    D, rng = correspondence(p), random.Random(10)
    first, second = D.order.random_ideal(10007, rng), D.order.random_ideal(3 * 10009, rng)
    phi, psi = (D.ideal_to_isogeny(ideal, rng=rng) for ideal in (first, second))
    after_phi = D.ideal_to_isogeny(second.pushforward(first), rng=rng, start=phi)
    after_psi = D.ideal_to_isogeny(first.pushforward(second), rng=rng, start=psi)
    assert after_phi.domain == phi.codomain and after_phi.degree == 3 * 10009
    check_isogeny(after_phi, rng)
    full, _ = points_of(D.curve, rng)
    one_way, other_way = after_phi.map(phi.map(full)), after_psi.map(psi.map(full))
    assert any(move.map(one_way) == other_way for move in after_phi.codomain.automorphisms())
    whole = after_phi * phi
    assert whole.ideal == first & second and whole.images == tuple(after_phi.map(phi.images))
    assert phi.dual().ideal == first.conjugate() and phi.dual() * phi == 10007 == phi * phi.dual()
    assert D.random_isogeny(5, rng, start=after_phi).domain == whole.codomain
    x = first.right_order().basis()[2]
    alpha, images = D.endomorphism(x, start=phi), phi.map(full)
    assert phi.dual().map(alpha.map(images)) == D.endomorphism(10007 * x).map(full)


def test_results_mix_with_other_isogenies_and_reach_other_fields():
    D, rng = correspondence(431), random.Random(11)
    phi = D.random_isogeny(10007, rng)
    step = phi.codomain.isogeny(phi.codomain.point_of_order(9))
    mixed = pickle.loads(pickle.dumps(step * phi + step * phi))
    R = D.curve.random_point(rng)
    assert mixed(R) == 2 * step(phi(R)) and mixed.degree == 36 * 10007
    assert phi - phi == 0 and phi + phi == 2 * phi != phi and (-phi)(R) == -phi(R)
    large = phi.change_field(pqiso.GF(431, 6))
    check_isogeny(phi, rng)
    S = large.domain.random_point(rng)
    assert large.dual()(large(S)) == 10007 * S
    assert large(R.change_field(S.curve.field)) == phi(R).change_field(S.curve.field)


@pytest.mark.parametrize("p", [2**61 - 1, 5 * 2**248 - 1], ids=["61", "251"])
def test_a_curve_next_to_e0_has_every_bit_of_torsion(p):
    D, rng = correspondence(p), random.Random(12)
    P, Q = D.basis(D.f)
    kernel = 2 ** (D.f - 2) * P
    near, velu = D.kernel_to_ideal(kernel), D.curve.isogeny(kernel, 4)
    x = near.basis()[2] + near.basis()[0]
    x += near.basis()[1] * (x.norm() // 4 % 2 == 0)
    phi = D.ideal_to_isogeny(near.equivalent(x), D.f, rng)
    wanted = D.endomorphism(x.conjugate()).map([P, Q])
    assert phi.degree > p // 32
    assert any(
        velu.dual().map(move.map(phi.images)) == wanted
        for move in phi.codomain.isomorphisms(velu.codomain)
    )


@pytest.mark.parametrize("p", [2**19 - 1, 1000117, 1000033])
def test_klpt_and_the_sieve_reach_the_same_curve(p, monkeypatch):
    D, rng = correspondence(p), random.Random(13)
    ideal = D.order.random_ideal(2**61 - 1, rng)
    expected = D.ideal_to_isogeny(ideal, rng=rng).codomain
    monkeypatch.setattr(chains, "allows", lambda start: False)
    monkeypatch.setattr(smooth, "obvious", lambda *_: (math.inf, None))
    monkeypatch.setattr(smooth, "_MOST_SIEVE_BITS", 0)
    assert smooth.search(start_at(p), ideal, 1, rng).norm() > ideal.norm * p**2
    assert D.ideal_to_isogeny(ideal, rng=rng).codomain == expected


OLD_PICKLE = """
gASV6wEAAAAAAACMDXBxaXNvLmRldXJpbmeUjAxJZGVhbElzb2dlbnmUk5QojAhidWlsdGluc5SMB2dldGF0dHKUk5RoAIwMU3Bl
Y2lhbE9yZGVylJOUaACMEVF1YXRlcm5pb25BbGdlYnJhlJOUSv///3+FlFKUhZRSlIwFaWRlYWyUhpRSlGgLKE0XJ0sASwBLAHSU
UpRoCyhN2xKMCWZyYWN0aW9uc5SMCEZyYWN0aW9ulJOUSv/d//9LAoaUUpRoFUsBSwKGlFKUSwB0lFKUhpRSlEsUjAVwcWlzb5SM
BVBvaW50lJOUaB6MBUN1cnZllJOUaB6MA0ZwMpSTlEr///9/hZRSlGgmSwBLAIaUUpRoJksBSwCGlFKUh5RSlE59lIwGX29yZGVy
lE5zhpRiaCZLAEomsCEBhpRSlGgmSuTDiHZKGzx3CYaUUpSHlFKUaCBoLGgmSusFYFtKL02WT4aUUpRoJkokrAAOStvR6UyGlFKU
h5RSlIaUaCBoImgmaCZKmMxQEkppp1l5hpRSlGgqh5RSlE59lGguTnOGlGJoJkr4s10xSopJEFmGlFKUaCZKROp8Iko+IKYxhpRS
lIeUUpRoIGhAaCZKFb2EMEruGKdWhpRSlGgmSpkDsS1KsO5hHIaUUpSHlFKUhpR0lFKULg==
"""


def test_a_pickle_of_release_ff2cbb5_opens():
    phi = pickle.loads(base64.b64decode(OLD_PICKLE))
    assert phi.degree == 10007 and [R.x.re for R in phi.images] == [828224504, 814005525]
    assert phi.map(correspondence(2**31 - 1).basis(20)) == list(phi.images)


def test_mistakes_are_named():
    D, other = correspondence(3 * 2**43 - 1), correspondence(431)
    ideal, elsewhere = D.order.random_ideal(7), pqiso.Curve(D.curve.field, 6)
    phi = D.ideal_to_isogeny(ideal)
    huge = Correspondence(2**800 + 847)
    for call, words in [
        (lambda: Correspondence(3), "above 3"),
        (lambda: Correspondence(15), "must be a prime"),
        (lambda: D.action(D.algebra.j / 2), "special order"),
        (lambda: D.action(1, 44), "from 1 to 43"),
        (lambda: D.action(1, order=5), r"must divide p \+ 1"),
        (lambda: D.basis(2, order=4), "either"),
        (lambda: D.kernel_to_ideal((2, 4), 10), "order of the kernel is less"),
        (lambda: D.kernel_to_ideal(D.basis(11)[0], 10), "order of the kernel does not divide"),
        (lambda: D.kernel_to_ideal(elsewhere.point_of_order(4), 2), "the kernel .* curve"),
        (lambda: D.kernel_to_ideal((1,), 10), "pair of coordinates"),
        (lambda: D.ideal_to_kernel(ideal), r"divides p \+ 1"),
        (lambda: D.ideal_to_kernel(D.order.ideal(2)), "times another"),
        (lambda: D.ideal_to_isogeny(5), "expected a LeftIdeal"),
        (lambda: D.ideal_to_isogeny(ideal.conjugate()), "do not match"),
        (lambda: D.ideal_to_isogeny(ideal / 2), "integral"),
        (lambda: D.ideal_to_isogeny(ideal, start=phi), "right order of start.ideal"),
        (lambda: D.random_isogeny(3, start=D.curve.scalar_multiplication(1)), "start must be"),
        (lambda: other.random_isogeny(3, start=phi), "another prime"),
        (lambda: other.random_isogeny(431), "isogeny must not be a multiple of p"),
        (lambda: phi(elsewhere.random_point()), "the point .* curve"),
        (lambda: huge.random_isogeny(2**2203 - 1), "more torsion than"),
    ]:
        with pytest.raises(pqiso.InvalidParameters, match=words):
            call()
