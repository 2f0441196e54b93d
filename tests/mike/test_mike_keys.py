"""Keys, batches and mistakes."""

import hashlib
import itertools
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pqiso
from pqiso import Engine, InvalidKey, InvalidParameters, InvalidStrategy, csidh, mike, planner
from pqiso._compiler.layout import Layout
from pqiso._native import mike as native
from pqiso._native.core import Secret
from pqiso.mike._validation import bases
from pqiso.testing import strategies

NAME = "mike-fast-1"
TOY = mike.Parameters(5 * 2**32 - 1, 30)
TINY = mike.Parameters(8191, 10)


def seeded(parameters, number):
    return mike.PrivateKey.from_seed(parameters, bytes([number]) * 32)


def numbered(parameters, k):
    return mike.PrivateKey.from_bytes(
        parameters, k.to_bytes(parameters.private_key_bytes, "little")
    )


@pytest.mark.parametrize("parameters", [mike.Parameters.named(NAME), TOY, TINY])
def test_a_seed_gives_the_key_that_the_manual_specifies(parameters):
    seed, size = bytes(range(40)), parameters.private_key_bytes
    label = f"pqiso-mike-seed-1 {parameters.p} {parameters.e}\n".encode()
    k = int.from_bytes(hashlib.shake_256(label + seed).digest(size), "little")
    assert mike.PrivateKey.from_seed(parameters, seed) == numbered(
        parameters, k % 2**parameters.e // 8 * 8 + 3
    )


def test_new_keys_use_every_free_bit_and_no_other():
    ones, zeros = 0, 0
    for _ in range(64):
        k = int.from_bytes(mike.PrivateKey.generate(NAME).to_bytes(), "little")
        ones, zeros = ones | k, zeros | ~k % 2**232
    assert (ones, zeros) == (2**228 - 1 - 4, 2**232 - 1 - 3)


@given(st.lists(st.sampled_from([0, 1, 255, 256, 4095, 4096, 8190]), min_size=6, max_size=6))
def test_the_largest_model_is_found_among_ties_and_zeros(parts):
    p = 8191
    models = [
        (s * im % p, t * re % p)
        for re, im in zip(parts[::2], parts[1::2], strict=True)
        for s in (1, -1)
        for t in (1, -1)
    ]
    given = Secret.of(b"".join(part.to_bytes(2, "little") for part in parts))
    im, re = max(models)
    assert native.largest_models(given, 1, p) == (re + (im << 16)).to_bytes(4, "little")


@pytest.mark.parametrize("size", [1, 135, 136, 137, 384])
def test_the_hash_is_sha3(size):
    data = bytes(i % 251 for i in range(2 * size))
    digests = (hashlib.sha3_256(half).digest() for half in (data[:size], data[size:]))
    assert native.hashed(Secret.of(data), 2) == b"".join(digests)


@pytest.mark.parametrize(("p", "e"), [(TOY.p, 29), (TOY.p, 17), (3**9 * 2**62 - 1, 60)])
def test_own_primes_against_the_isogenies_of_curves(p, e):
    """Odd lengths, the least length and a large cofactor. `Curve.isogeny` gives the public j."""
    parameters, F = mike.Parameters(p, e), pqiso.Fp2(p)
    alice, bob = seeded(parameters, 1), seeded(parameters, 2)
    assert alice.exchange(bob.public_key()) == bob.exchange(alice.public_key())
    assert alice.exchange(bob.public_key()) != alice.exchange(alice.public_key())
    A, (xP, xQ, xD) = pqiso.params._mike.start(parameters)
    E = pqiso.Curve(F, A)
    P, Q = E.lift_x(F(*xP)), E.lift_x(F(*xQ))
    Q = Q if (P - Q).x == F(*xD) else -Q
    kernel = 4 * (P + int.from_bytes(alice.to_bytes(), "little") * Q)
    j = E.isogeny(kernel, 2**e).codomain.j_invariant()
    assert pqiso.Curve(F, F(*alice.public_key().A)).j_invariant() in (j, j**p)


@settings(max_examples=5)
@given(strategies(28))
def test_any_strategy_gives_the_same_secret(strategy):
    key, peer = seeded(TOY, 1), seeded(TOY, 2).public_key()
    assert key.exchange(peer, strategy=strategy) == key.exchange(peer)
    assert key.exchange(peer, strategy=list(strategy.vector)) == key.exchange(peer)


def test_a_schedule_serves_as_a_strategy():
    key, peer = seeded(TOY, 1), seeded(TOY, 2).public_key()
    plan = planner.schedule(28, 2, 1, cores=2, effort=0.01)
    assert key.exchange(peer, strategy=plan, engine=Engine(threads=2)) == key.exchange(peer)
    with pytest.raises(InvalidStrategy, match="has 28 leaves"):
        key.exchange(peer, strategy=planner.optimal(30, 2, 1))


def good_keys(parameters):
    keys = []
    for k in range(3, 2**parameters.e, 8):
        try:
            (key := numbered(parameters, k)).public_key()
            keys.append(key)
        except mike.DegenerateChain:
            continue
    return keys


def test_all_pairs_at_a_tiny_prime_agree_or_fail_alone():
    keys = good_keys(TINY)
    assert 64 < len(keys) < 128  # the others lead to curves over Fp
    pairs = list(itertools.product(keys, repeat=2))
    found = mike.exchange_many([a for a, _ in pairs], [b.public_key() for _, b in pairs])
    by_pair = dict(zip(pairs, found, strict=True))
    failed = [pair for pair, secret in by_pair.items() if not isinstance(secret, bytes)]
    assert 0 < len(failed) < len(pairs) / 4
    for (a, b), secret in by_pair.items():
        assert secret == by_pair[b, a] or not isinstance(secret, bytes) or (b, a) in failed
    with pytest.raises(mike.DegenerateChain, match="no secret"):
        for a, b in failed:  # a single call may follow another strategy
            a.exchange(b.public_key())


def test_a_chain_that_goes_wrong_without_a_zero_gives_no_secret(engine):
    key, peer = seeded(TOY, 1), seeded(TOY, 2).public_key()
    half = len(peer._basis) // 2
    swapped = mike.PublicKey._trusted(TOY, peer.A, peer._basis[half:] + peer._basis[:half])
    with pytest.raises(mike.DegenerateChain):
        key.exchange(swapped, engine=engine)


def test_validation_accepts_one_key_for_each_conjugate_pair_of_supersingular_curves():
    """At p = 191 there are 17 supersingular j, and the class number h(-191) = 13 lie in Fp."""
    p, F = 191, pqiso.Fp2(191)
    curves = list(itertools.product(range(p), range(p // 2 + 1, p)))
    found = bases(mike.Parameters(p, 4), curves, Layout("portable", False, 1), 1)
    accepted = [A for A, basis in zip(curves, found, strict=True) if isinstance(basis, bytes)]
    js = {pqiso.Curve(F, F(*A)).j_invariant() for A in accepted}
    assert len(accepted) == (17 - 13) // 2
    assert len(js | {j**p for j in js}) == 17 - 13
    assert all(pqiso.Curve(F, F(*A)).is_supersingular() for A in accepted)


def test_batches_mix_sets_and_report_progress():
    seen = []
    keys = mike.generate_many(TOY, 19, progress=lambda done, total: seen.append((done, total)))
    assert (len(set(keys)), seen[-1]) == (19, (19, 19))
    keys.insert(3, seeded(NAME, 1))
    peers = [seeded(key.parameters, 9) for key in keys]
    found = mike.exchange_many(keys, [peer.public_key() for peer in peers])
    assert found == [peer.exchange(key.public_key()) for key, peer in zip(keys, peers, strict=True)]
    assert all(key.public_key() for key in mike.generate_many(TINY, 100))
    assert mike.generate_many(NAME, 0) == mike.exchange_many([], []) == []


def test_values_compare_hash_and_pickle():
    key = seeded(TOY, 1)
    for value in (key, key.public_key(), TOY, mike.Parameters.named(NAME)):
        copy = pickle.loads(pickle.dumps(value))
        assert (copy, hash(copy)) == (value, hash(value))
        assert b"._" not in pickle.dumps(value)
    assert key != seeded(TOY, 2) and key.public_key() != seeded(TOY, 2).public_key()
    assert repr(key) == "<mike.PrivateKey mike-p35-e30>"
    assert mike.PublicKey.from_bytes(TOY, bytearray(bytes(key.public_key()))) == key.public_key()


def test_mistakes_with_keys():
    key, parameters = seeded(NAME, 1), mike.Parameters.named(NAME)
    mistakes = {
        "must be 29 bytes long, not 28": lambda: mike.PrivateKey.from_bytes(NAME, bytes(28)),
        "must be 3 mod 8": lambda: numbered(parameters, 7),
        r"must be below 2\^228": lambda: numbered(parameters, 2**228 + 3),
        "at least 32 bytes": lambda: mike.PrivateKey.from_seed(NAME, bytes(31)),
        "bytes.fromhex": lambda: mike.PublicKey.from_bytes(NAME, bytes(key.public_key()).hex()),
        "not bytes; mike.PublicKey.from_bytes": lambda: key.exchange(bytes(key.public_key())),
        "not csidh.PublicKey": lambda: key.exchange(
            csidh.PublicKey.from_coefficient("csidh-512", 0)
        ),
        "another set": lambda: key.exchange(seeded(TOY, 1).public_key()),
        r"public_keys\[1\]: expected": lambda: mike.exchange_many([key] * 2, [key.public_key(), 5]),
        r"private_keys\[0\]: expected": lambda: mike.exchange_many([key.public_key()], [key]),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(InvalidKey, match=message):
            mistake()
    with pytest.raises(InvalidKey, match="another set"):
        seeded(TOY, 1).exchange(seeded(mike.Parameters(TOY.p, 28), 1).public_key())
    with pytest.raises(InvalidParameters, match="2 private keys, but 1"):
        mike.exchange_many([key, key], [key.public_key()])
    with pytest.raises(InvalidParameters, match="unknown convention"):
        key.public_key().to_bytes(convention="rust")
