"""Every native field kernel against Python's integers."""

import functools
import hashlib
import itertools
import random

import pytest

from pqiso._native.backends import backend_named
from pqiso._native.core import ffi, lib
from pqiso._native.field import Counts, native_field
from pqiso._native.generate.table import zero_limb_counts
from pqiso._util.primes import is_prime, jacobi, primes_below


@functools.cache
def prime(bits, zero_bits=2):
    """The largest prime of this size with p + 1 divisible by 2^zero_bits."""
    return next(p for p in range(2**bits - 1, 0, -(2**zero_bits)) if is_prime(p))


def modulus(bits, zero_bits, rng):
    """Ring operations need only an odd modulus, and large primes are slow to find."""
    return ((rng.getrandbits(bits) | 7 << (bits - 3)) >> zero_bits << zero_bits) - 1


def multiply(x, y, p):
    if len(x) == 1:
        return [x[0] * y[0] % p]
    return [(x[0] * y[0] - x[1] * y[1]) % p, (x[0] * y[1] + x[1] * y[0]) % p]


def combine(x, y, sign, p):
    return [(u + sign * v) % p for u, v in zip(x, y, strict=True)]


MODELS = {
    "add": lambda x, y, p: combine(x, y, 1, p),
    "sub": lambda x, y, p: combine(x, y, -1, p),
    "mul": multiply,
    "sqr": lambda x, y, p: multiply(x, x, p),
    "loose_mul": lambda x, y, p: combine(multiply(x, x, p), multiply(y, y, p), -1, p),
    "doubled_mul": lambda x, y, p: [4 * u % p for u in multiply(x, y, p)],
    "loose_sqr": lambda x, y, p: [
        2 * u % p for u in combine(multiply(x, x, p), multiply(y, y, p), 1, p)
    ],
}


@functools.cache
def extremes(p, radix_bits):
    return [0, 1, p - 1, -pow(2, -radix_bits, p) % p]


def operands(field, rng):
    """Random coordinates, mixed with those that are extreme before or after scaling by R."""
    p = field.p
    edges = extremes(p, field.digits * field.digit_bits)
    return [
        rng.choice(edges) if rng.random() < 0.3 else rng.randrange(p)
        for _ in range(field.lanes * field.degree)
    ]


def values(field, coordinates):
    return [coordinates[i : i + field.degree] for i in range(0, len(coordinates), field.degree)]


def check_ring(field, rng):
    for operation, model in MODELS.items():
        for repeat in (1, 3) if field.lanes > 1 else (1, 1, 2, 5):
            a, b = operands(field, rng), operands(field, rng)
            expected = values(field, a)
            for _ in range(repeat):
                expected = [
                    model(x, y, field.p) for x, y in zip(expected, values(field, b), strict=True)
                ]
            assert values(field, field.probe(operation, a, b, repeat)) == expected, operation


@pytest.mark.parametrize("degree", [1, 2])
def test_every_size_zero_limb_count_and_headroom(backend, degree):
    rng = random.Random(degree)
    about = backend_named(backend)
    if about.lanes > 1:
        w = native_field(431, 1, backend).digit_bits
        digits = [1, 2, 3, 9, 15, 21] if about.is_emulated else [*range(1, 23), 40]
        sizes = [
            (w * n - spare, w * z)
            for n in digits
            for spare in (6, 30)
            for z in ({0, n // 2} if about.is_emulated else {0, min(1, n - 1), n // 2, n - 1})
            if w * z < w * n - spare - 3
        ]
    else:
        sizes = [
            (64 * n - spare, 64 * z)
            for n in [*range(1, 19), 32]
            for spare in (0, 1, 2, 4, 6)
            for z in (zero_limb_counts(n) if backend != "portable" else {0, n // 2, n - 1})
        ]
    for bits, zero_bits in [*sizes, (4096, 0), (10240, 5000)]:
        check_ring(native_field(modulus(bits, zero_bits or 2, rng), degree, backend), rng)


@pytest.mark.parametrize("wide", [0, 1])
def test_the_kernels_that_other_cores_would_get(wide):
    if not backend_named("adx").is_available:
        pytest.skip("this CPU cannot run the adx back end")
    rng, own = random.Random(wide), lib.pqiso_cpu_is_wide(wide)
    try:
        for n, spare in itertools.product((10, 12, 14, 16), (2, 4, 6)):
            for z in ((n - 1) // 2, n // 2, n - 1):
                p = modulus(64 * n - spare, 64 * z, rng)
                check_ring(native_field.__wrapped__(p, 2, "adx"), rng)
    finally:
        lib.pqiso_cpu_is_wide(own)


PRIMES = [3, 5, 7, 17, 431, 65537, 2**61 - 1, 2**224 - 2**96 + 1, 2**255 - 19, 2**521 - 1]


@pytest.mark.parametrize("p", [*PRIMES, 60, 62, 64, 123, 124, 128, 248, 434])
def test_inverses_and_square_roots(backend, p):
    p = p if p in PRIMES else prime(p)
    rng = random.Random(p)
    for degree in (1, 2) if p % 4 == 3 else (1,):
        field = native_field(p, degree, backend)
        for _ in range(24 // field.lanes):
            a = operands(field, rng)
            inverses, roots = (values(field, field.probe(op, a, a)) for op in ("inv", "sqrt"))
            for x, inverse, root in zip(values(field, a), inverses, roots, strict=True):
                assert multiply(x, inverse, p) == [int(any(x)), 0][:degree]
                assert any(inverse) == any(x)
                is_square = jacobi(x[0] if degree == 1 else x[0] ** 2 + x[1] ** 2, p) >= 0
                assert multiply(root, root, p) == (x if is_square else [0] * degree)


def test_inversion_of_every_element_of_small_fields():
    for p in primes_below(200)[1:]:
        field = native_field(p, 1, "portable")
        assert [field.probe("inv", [x], [0])[0] for x in range(1, p)] == [
            pow(x, -1, p) for x in range(1, p)
        ]


def test_counting_field():
    field = native_field(431, 2, "portable").counting()
    assert field.probe("loose_mul", [3, 4], [1, 0]) == [423, 24]
    field.probe("inv", [3, 4], [0, 0])
    assert field.take_counts() == Counts(mul=1, sqr=0, add=2, inv=1)
    assert field.take_counts() == Counts(0, 0, 0, 0)


@pytest.mark.parametrize("size", [0, 1, 135, 136, 137, 500])
def test_shake256(size):
    message, out = random.Random(size).randbytes(size), ffi.new("uint8_t[300]")
    lib.pqiso_shake256(out, 300, message, size)
    assert bytes(out) == hashlib.shake_256(message).digest(300)


def test_primality_against_a_sieve_and_pseudoprimes():
    assert [n for n in range(-5, 3000) if is_prime(n)] == primes_below(3000)
    assert [n for n in range(10**6, 1_030_000) if is_prime(n)] == [
        n for n in primes_below(1_030_000) if n > 10**6
    ]
    # Strong pseudoprimes to base 2 with no small factor.
    assert not any(map(is_prime, [1093**2, 25326001, 3825123056546413051]))
