"""The native odd-degree isogenies against the Python formulas, and those against each other."""

import functools
import itertools
import random

import pytest

from pqiso import InvalidParameters, csidh, formulas
from pqiso._native.csidh_probe import POWERS, chain_additions, probe_isogeny
from pqiso._native.field import native_field
from pqiso._util.primes import is_prime, jacobi, primes_below
from pqiso.formulas._montgomery.chains import shortest_chain
from pqiso.testing._oracle.fields import OracleField as Field

get = formulas.get


@functools.cache
def instance(ell, degree=1):
    """A curve, two points of odd order and a point of order ell, all scaled at random."""
    p = next(p for c in itertools.count(2**55 + 1, 2) if is_prime(p := 4 * ell * c - 1))
    F, rng = Field(p, degree), random.Random(ell)

    def scaled(pair):
        factor = F.element(rng.randrange(1, F.order))
        return tuple(factor * x for x in pair)

    def multiple(k):
        return get("montgomery.ladder")(F(rng.randrange(p)), F(1), *curve, k)

    def has_order_ell(K):
        divisors = [d for d in range(1, ell) if ell % d == 0]
        return all(get("montgomery.ladder")(*K, *curve, d)[1] for d in divisors)

    curve = (F(8), F(4))
    K = next(K for _ in itertools.count() if has_order_ell(K := multiple((p + 1) // ell)))
    return F, scaled(curve), [scaled(multiple(4)) for _ in range(5)], scaled(K)


def ratios(pairs):
    return [x / z for x, z in pairs]


def native(backend, F, pairs, ell, **options):
    coordinates = [c for pair in pairs for x in pair for c in (x.re, x.im)[: F.degree]]
    out, _ = probe_isogeny(native_field(F.p, F.degree, backend), coordinates, ell, **options)
    elements = [F(*out[i : i + F.degree]) for i in range(0, len(out), F.degree)]
    return ratios(zip(elements[::2], elements[1::2], strict=True))


@functools.cache
def expected(ell, degree=1):
    _, curve, points, K = instance(ell, degree)
    kernel = get("montgomery.kernel_points")(*K, *curve, ell)
    images = [get("montgomery.eval_odd")(*point, kernel) for point in points]
    return ratios([get("montgomery.codomain_costello_hisil")(*curve, kernel), *images])


@pytest.mark.parametrize("degree", [1, 2])
def test_velu_and_square_root_velu(backend, degree):
    for ell in (3, 5, 7, 9, 11, 13, 15, 17, 31, 37, 67, 101):
        F, curve, points, K = instance(ell, degree)
        pairs = [curve, *points, K]
        assert native(backend, F, pairs, ell, model="montgomery", baby=0) == expected(ell, degree)
        for baby in range(-1, (ell + 3) // 4):
            assert native(backend, F, pairs, ell, baby=baby) == expected(ell, degree), (ell, baby)


def test_square_root_velu_with_many_baby_steps():
    F, curve, points, K = instance(1021)
    for baby in (*range(1, 70), 127, 128, 129, 255):
        assert native("portable", F, [curve, points[0], K], 1021, baby=baby) == expected(1021)[:2]


@pytest.mark.parametrize("power", POWERS)
def test_edwards_codomains_match_their_formulas_in_value_and_cost(power):
    for ell in (*range(3, 66, 2), 127, 353, 829, 1371, 3687):
        F, (A24p, C24), points, K = instance(ell)
        kernel = [(X - Z, X + Z) for X, Z in get("montgomery.kernel_points")(*K, A24p, C24, ell)]
        a, d = get(f"edwards.codomain_{power}")(A24p, A24p - C24, kernel)
        X, Z = points[0]
        y, z = get("edwards.eval_odd")(X - Z, X + Z, kernel)
        found = native("portable", F, [(A24p, C24), (X, Z), K], ell, baby=0, power=power)
        assert found == ratios([(a, a - d), (z + y, z - y)])

        counted = formulas.cost(f"edwards.codomain_{power}", ell=ell)
        assert products(ell, 0, baby=0, power=power) == 6 * (ell // 2 - 1) + counted.M + counted.S


def products(ell, points, **options):
    field = native_field(2**61 - 1, 1, "portable").counting()
    probe_isogeny(field, [3] * (4 + 2 * points), ell, **options)
    counts = field.take_counts()
    return counts.mul + counts.sqr


def test_each_degree_gets_its_cheapest_codomain():
    winners = set()
    for ell in range(3, 600, 2):
        costs = [products(ell, 0, baby=0, power=power) for power in POWERS]
        assert products(ell, 0, baby=0) == min(costs)
        winners.add(costs.index(min(costs)))
    assert len(winners) > 2 and POWERS.index("wnaf") in winners


@pytest.mark.parametrize("ell", [3, 5, 7, 29, 103, 211, 829, 1371, 3687])
def test_windowed_powers_on_lanes(backend, ell):
    F, curve, _, K = instance(ell)
    model = "spread" if native_field(419, 1, backend).lanes > 1 else "hybrid"
    assert native(backend, F, [curve, K], ell, model=model, power="wnaf") == expected(ell)[:1]


def test_square_root_velu_pays_for_large_degrees():
    assert products(7, 1) == products(7, 1, baby=0)
    assert products(587, 1) < 1300 < 3500 < products(587, 1, baby=0)


@pytest.mark.parametrize("family", ["edwards_w", "edwards_w_ratio"])
def test_w_coordinates(backend, family):
    """1 / w obeys the formulas of the Montgomery curve (D - C : D), or (C - D : C)."""
    for ell in (3, 5, 7, 13, 31):
        F, (A24p, C24), points, K = instance(ell)
        order = 1 if family == "edwards_w" else -1
        C, D = (C24 - A24p, C24)[::order]
        kernel = get(f"{family}.kernel_points")(*K[::-1], C, D, ell)
        C, D = get(f"{family}.codomain")(C, D, kernel)[::order]
        image = get(f"{family}.eval_odd")(*points[0][::-1], kernel)[::-1]
        found = native(backend, F, [(A24p, C24), points[0], K], ell, model="edwards-w", baby=0)
        assert found == ratios([(D - C, D), image])


@pytest.mark.parametrize(
    "batch", [(3, 5), (7, 11, 13), (3, 17, 41), (17, 19, 23, 29), (97, 101, 127), (251, 257, 587)]
)
def test_a_secret_degree_changes_the_result_but_not_the_work(backend, batch):
    lanes = native_field(419, 1, backend).lanes > 1
    variants = [{"baby": baby} for baby in (-1, 0, 1, 3) if 4 * baby < batch[-1]]
    variants += [{"model": "spread", "baby": b} for b in range(1 + (batch[0] > 16)) if lanes]
    for options in variants:
        work = set()
        for ell in batch:
            F, curve, points, K = instance(ell)
            pairs = [curve, *points, K]
            assert native(backend, F, pairs, ell, among=batch, **options) == expected(ell), options
            field = native_field(F.p, 1, backend).counting()
            probe_isogeny(field, [3] * 6, ell, among=batch, **options)
            work.add(field.take_counts())
        assert len(work) == 1


@pytest.mark.parametrize("baby", [0, 1])
def test_one_isogeny_spread_over_lanes(backend, baby):
    if native_field(419, 1, backend).lanes == 1:
        pytest.skip("this back end has one lane")
    for ell in (*range(17 if baby else 3, 66, 2), 101, 131, 163, 229, 257, 293, 587):
        F, curve, points, K = instance(ell)
        for count in (0, 3, 5):
            found = native(backend, F, [curve, *points[:count], K], ell, model="spread", baby=baby)
            assert found == expected(ell)[: count + 1], ell


def test_the_square_root_velu_formula():
    for ell, baby in [(5, 1), (13, 1), (13, 3), (31, 2), (67, 5), (101, 4), (101, 7), (587, 9)]:
        _, curve, points, K = instance(ell)
        out = get("sqrt_velu.isogeny")(*K, *curve, ell, baby, points)
        assert ratios(zip(out[::2], out[1::2], strict=True)) == expected(ell)
        costs = [formulas.cost("sqrt_velu.isogeny", ell=ell, baby=baby, n=n) for n in (0, 1)]
        evaluation = costs[1].M + costs[1].S - costs[0].M - costs[0].S
        assert products(ell, 1, baby=baby) - products(ell, 0, baby=baby) == evaluation
    with pytest.raises(InvalidParameters, match="above 4"):
        formulas.cost("sqrt_velu.isogeny", ell=11, baby=3)


def test_chains_are_shortest_and_multiply():
    depth_of, level = {}, {(1, 2)}
    for depth in range(13):
        for a, b in level:
            depth_of.setdefault(a + b, depth)
        level = {(kept, a + b) for a, b in level for kept in (a, b)}
    _, curve, (point, *_), _ = instance(3)
    for ell in (*primes_below(374)[1:], 587):
        assert len(shortest_chain(ell)) == depth_of[ell] == chain_additions(ell) - 1
        both = [get(name)(*point, *curve, ell) for name in ("chains.multiply", "montgomery.ladder")]
        assert len(set(ratios(both))) == 1


def test_the_native_chains_of_large_primes_are_shortest():
    for ell in (*primes_below(3500)[100::25], 65497, 65521):
        assert chain_additions(ell) == len(shortest_chain(ell)) + 1


def test_elligator_gives_a_point_on_each_side():
    F = Field(419)
    for A, u in itertools.product((0, 6, 158, 413), range(2, 418, 7)):
        C = F(u + A + 1) or F(1)
        found = get("elligator.projective")(A * C, C, F(u)) if A else None
        X, other, Z, t = found or get("elligator.base_curve")(F(u))
        sides = [(x**3 + A * x**2 + x).is_square() for x in (X / Z, other / Z)]
        assert sides == [t.is_square(), not t.is_square()]


@pytest.mark.parametrize(
    "p", [11, 419, 2**61 - 1, 2**64 - 59, 2**89 - 1, 2**128 - 159, 2**255 - 19, "ctidh-512"]
)
def test_the_square_test(backend, p):
    """Values near a simple fraction of p make the approximate comparisons go wrong."""
    p = csidh.Parameters.named(p).p if isinstance(p, str) else p
    field, rng, bits = native_field(p, 1, backend), random.Random(p), p.bit_length()
    values = [*range(min(p, 419)), *(2**k for k in range(bits)), *(-(2**k) for k in range(bits))]
    for _ in range(1000):
        near = p * rng.randrange(8) // rng.randrange(1, 9)
        values.append(near + rng.choice((1, -1)) * rng.getrandbits(rng.randrange(bits + 1)))
    for chunk in zip(*[(value % p for value in values)] * field.lanes, strict=False):
        assert field.probe("is_square", chunk, chunk) == [jacobi(x, p) >= 0 for x in chunk]
