"""The key objects, as users hold and misuse them."""

import copy
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

from pqiso import Engine, InvalidKey, InvalidParameters, PqisoError, csidh
from pqiso._util.primes import primes_below
from pqiso.csidh import Parameters, PrivateKey, PublicKey

PRIMES = (*primes_below(84)[1:], 227)
SMALL = Parameters(PRIMES, method="ctidh")


@pytest.mark.parametrize("method", ["ctidh", "mcr", "oayt", "dummy-free", "derandomised"])
@pytest.mark.parametrize("count", [0, 1, 4, 5, 8, 19])
def test_batches_equal_single_calls(backend, method, count):
    parameters, engine = Parameters(PRIMES, 1, method), Engine(backend, threads=2)
    keys = csidh.generate_many(parameters, count, engine=engine)
    publics = [key.public_key() for key in keys]
    fresh = [PrivateKey.from_bytes(parameters, key.to_bytes()) for key in keys]
    assert [key.public_key() for key in fresh] == publics
    secrets = csidh.exchange_many(iter(keys), reversed(publics), hashed=True, engine=engine)
    assert secrets == [k.exchange(p, hashed=True) for k, p in zip(keys[::-1], publics, strict=True)]


def test_a_batch_may_mix_sets_and_reports_progress():
    sets = [SMALL, Parameters(PRIMES, 2, "mcr"), Parameters((3, 5, 7))] * 6
    keys, peers = (
        [*map(PrivateKey.generate, sets)],
        [PrivateKey.generate(s).public_key() for s in sets],
    )
    reports = []
    secrets = csidh.exchange_many(keys, peers, progress=lambda *report: reports.append(report))
    assert secrets == [key.exchange(peer) for key, peer in zip(keys, peers, strict=True)]
    assert reports[-1] == (18, 18)


def test_python_threads_share_a_key():
    key, peer = PrivateKey.generate(SMALL), PrivateKey.generate(SMALL).public_key()
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(key.exchange, [peer] * 32))) == 1


def test_sets_that_share_a_prime_share_public_keys():
    alice, bob = PrivateKey.generate("ctidh-512"), PrivateKey.generate("csidh-512")
    assert alice.exchange(bob.public_key()) == bob.exchange(alice.public_key())
    with pytest.raises(InvalidKey, match="different primes"):
        alice.exchange(PublicKey.from_coefficient("ctidh-1024", 0))


def test_values_pickle_and_secrets_do_not_print():
    key = PrivateKey.generate(SMALL)
    public = key.public_key()
    for clone in (copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))):
        assert clone(key).to_bytes() == key.to_bytes()
        assert {clone(public), clone(SMALL)} == {public, SMALL}
    assert repr(key) == f"<csidh.PrivateKey {SMALL.name}>"
    assert PrivateKey.generate(SMALL).to_bytes() != key.to_bytes()


def test_any_integer_and_any_buffer():
    exponents = numpy.array([1, -1, 0], dtype=numpy.int8)
    toy = Parameters(numpy.array([3, 5, 7]), numpy.int64(1))
    A = csidh.action(toy, numpy.int64(0), exponents)
    assert type(A) is int and PrivateKey.from_bytes(toy, exponents).public_key().A == A
    wire = PublicKey.from_coefficient(toy, A).to_bytes()
    assert PublicKey.from_bytes(toy, memoryview(bytearray(wire))).A == A


@pytest.mark.parametrize("parameters", [SMALL, "ctidh-512"], ids=["proof", "random point"])
def test_validation_tells_neighbours_apart(engine, parameters):
    A = PrivateKey.generate(parameters).public_key().A
    assert PublicKey.from_coefficient(parameters, A, engine=engine).A == A
    for ordinary in (A + 1, A - 1, A + 2):
        with pytest.raises(InvalidKey, match="ordinary"):
            PublicKey.from_coefficient(parameters, ordinary, engine=engine)


@pytest.mark.parametrize("order", ["little", "big"])
def test_a_plain_coefficient_is_recognised(order):
    with pytest.raises(InvalidKey, match=f"plain {order}-endian A.*from_coefficient"):
        PublicKey.from_bytes("ctidh-512", (6).to_bytes(64, order))


ZERO = [0] * 74
REFUSALS = [
    (lambda: PublicKey.from_bytes("ctidh-512", bytes(63)), "64 bytes long, not 63$"),
    (lambda: PublicKey.from_bytes("ctidh-512", b"00" * 64 + b"\n"), "not 129; .* bytes.fromhex"),
    (lambda: PublicKey.from_bytes("ctidh-512", "00" * 64), "not str; .* bytes.fromhex"),
    (lambda: PublicKey.from_bytes("ctidh-512", "00" * 32), "must be bytes, not str"),
    (lambda: PublicKey.from_bytes("ctidh-512", b"\xff" * 64), "not canonical$"),
    (lambda: PublicKey.from_coefficient("ctidh-512", -2), "not canonical"),
    (lambda: PublicKey.from_coefficient("ctidh-512", 6.0), "must be an integer"),
    (
        lambda: PrivateKey.from_bytes("csidh-512", b"\x60" + bytes(36)),
        "-5 to 5, but the prime 3 has another",
    ),
    (lambda: PrivateKey.from_bytes("ctidh-512", b"\x06\xfb" + bytes(72)), "at most 10.* 3 to 5"),
    (lambda: PrivateKey.generate(SMALL).exchange(bytes(16)), "from_bytes makes one"),
    (lambda: csidh.action("csidh-512", 2, ZERO), "singular"),
    (lambda: csidh.action("csidh-512", 1, ZERO, "hybrid"), "ordinary"),
    (lambda: csidh.action("csidh-512", 0, ZERO[1:]), "needs 74 exponents"),
    (lambda: csidh.action("csidh-512", 0, [-1, *ZERO[1:]], "mcr"), "from 0 to 5, but the prime 3"),
    (lambda: csidh.action("csidh-512", 0, ZERO, "dummy-free"), "must be odd"),
    (lambda: csidh.action("csidh-512", 0, [2, *ZERO[1:]], "derandomised"), "from -1 to 1"),
    (lambda: csidh.action("csidh-512", 0, [10**30, *ZERO[1:]], "hybrid"), "to 1000000"),
    (lambda: csidh.exchange_many([PrivateKey.generate(SMALL), 5], []), r"private_keys\[1\]"),
]
BAD_PARAMETERS = [
    (lambda: PrivateKey.generate("csidh512"), "unknown CSIDH parameter set"),
    (lambda: csidh.action("csidh-512", 0, ZERO, "velu"), "unknown method"),
    (lambda: csidh.exchange_many([PrivateKey.generate(SMALL)], []), "1 private keys, but 0"),
    (lambda: csidh.generate_many(SMALL, -1), "from 0 to"),
]


@pytest.mark.parametrize(
    ("error", "call", "message"),
    [(InvalidKey, *case) for case in REFUSALS]
    + [(InvalidParameters, *case) for case in BAD_PARAMETERS],
)
def test_mistakes_are_named(error, call, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("method", ["ctidh", "oayt", "derandomised"])
def test_the_largest_degrees(engine, method):
    parameters = Parameters((3, 5, 65497, 65521), 1, method)
    exponents = [1, 0, 0, -1]
    expected = csidh.action(parameters, 0, exponents, "montgomery")
    assert csidh.action(parameters, 0, exponents, engine=engine) == expected != 0


def test_endless_and_huge_requests_are_refused_at_once():
    key = PrivateKey.generate(SMALL)
    for call in (
        lambda: csidh.generate_many(SMALL, 10**12),
        lambda: csidh.exchange_many([key], itertools.repeat(key.public_key())),
        lambda: csidh.action(SMALL, 0, itertools.repeat(1)),
        lambda: Parameters([3, 5, 7], itertools.repeat(1)),
    ):
        with pytest.raises(PqisoError, match=r"from 0 to|at most|too long"):
            call()


def test_hashed_takes_any_truth_value():
    key = PrivateKey.generate(SMALL)
    peer = key.public_key()
    assert csidh.exchange_many([key], [peer], hashed=None) == [key.exchange(peer, hashed=None)]
    assert key.exchange(peer, hashed=numpy.True_) == key.exchange(peer, hashed=True)
