"""Key objects, signing at toy parameters, and bad input."""

import io
import pickle
import random
import subprocess
import sys
from collections import Counter
from itertools import product

import pytest
from sqisign_cases import TOY, accepts, known_answer, readable_verify

import pqiso
from pqiso import sqisign
from pqiso.deuring import QuaternionAlgebra
from pqiso.deuring._internal import short_odd_element
from pqiso.sqisign._formats import normal_form


@pytest.fixture(scope="module")
def key():
    return sqisign.PrivateKey.generate(TOY, variable_time=True)


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def test_fresh_signatures_differ_and_verify(engine):
    key = sqisign.PrivateKey.generate(TOY, engine=engine, variable_time=True)
    signatures = {key.sign(b"message", engine=engine) for _ in range(3)}
    assert len(signatures) == 3
    for signature in signatures:
        key.public_key().verify(signature, b"message", engine=engine)
        assert readable_verify(TOY, key.public_key().to_bytes(), signature, b"message")


def test_both_verifiers_agree_on_changed_bits(key):
    public, signature, rng = key.public_key().to_bytes(), key.sign(b""), random.Random(1)
    entries = [
        (public, flipped(signature, bit)) for bit in rng.sample(range(8 * len(signature)), 60)
    ]
    entries += [(flipped(public, bit), signature) for bit in rng.sample(range(8 * len(public)), 20)]
    for pk, sig in entries:
        verdict = accepts(TOY, {"pk": pk, "sig": sig, "msg": b""})
        assert verdict == readable_verify(TOY, pk, sig, b""), (pk.hex(), sig.hex())


def test_a_message_may_be_any_buffer_or_a_binary_file(key):
    message, public = bytes(range(256)) * 9000, key.public_key()
    signature = key.sign(io.BytesIO(message))
    for same in message, bytearray(message), memoryview(message), io.BytesIO(message):
        public.verify(bytearray(signature), same)
    with pytest.raises(pqiso.InvalidSignature):
        public.verify(signature, io.BytesIO(message[:-1]))
    for text in "text", io.StringIO("text"), None:
        with pytest.raises(pqiso.InvalidKey, match="must be bytes"):
            key.sign(text)


def test_one_open_file_cannot_serve_two_signatures(key):
    keys, signatures = [key.public_key()] * 2, [key.sign(b"text"), key.sign(b"")]
    with pytest.raises(pqiso.InvalidParameters, match=r"messages\[1\]: .* only once"):
        sqisign.verify_many(keys, signatures, [io.BytesIO(b"text")] * 2)
    files = (io.BytesIO(b"text") for _ in keys)
    assert sqisign.verify_many(keys, signatures, files) == [True, False]


def test_a_batch_mixes_sets_and_isolates_bad_signatures(key):
    entry, signature = known_answer("p324_3"), key.sign(b"toy")
    large, toy = sqisign.PublicKey.from_bytes("p324_3", entry["pk"]), key.public_key()
    rows = [
        (toy, signature, b"toy", True),
        (large, entry["sig"], entry["msg"], True),
        (toy, signature + b"\0", b"toy", False),
        (toy, b"", b"toy", False),
        (large, signature, b"toy", False),
        (toy, bytes(len(signature)), b"toy", False),
        (toy, signature, b"other", False),
        (toy, signature, b"toy", True),
    ]
    *columns, verdicts = zip(*rows, *rows, rows[0], strict=True)
    assert sqisign.verify_many(*columns) == list(verdicts)
    assert sqisign.verify_many([], [], []) == []
    with pytest.raises(pqiso.InvalidParameters, match="2 public keys, 1 signatures"):
        sqisign.verify_many([toy, toy], [signature], [b"", b""])
    with pytest.raises(pqiso.InvalidKey, match=r"public_keys\[0\]"):
        sqisign.verify_many([toy.to_bytes()], [signature], [b""])


def test_a_private_key_with_a_changed_bit_in_any_byte_is_refused(key):
    data, rng = key.to_bytes(), random.Random(2)
    for at in range(len(data)):
        with pytest.raises(pqiso.InvalidKey, match="not a p64_3-24 private key"):
            sqisign.PrivateKey.from_bytes(
                TOY, flipped(data, 8 * at + rng.randrange(8)), variable_time=True
            )


def test_a_private_key_with_another_public_key_is_refused(key):
    other = sqisign.PrivateKey.generate(TOY, variable_time=True).public_key().to_bytes()
    with pytest.raises(pqiso.InvalidKey, match="does not lead to its public key"):
        sqisign.PrivateKey.from_bytes(TOY, other + key.to_bytes()[len(other) :], variable_time=True)


@pytest.mark.parametrize("norm", [3, 3**44, 2**71 + 1])
def test_a_private_key_with_an_unusual_ideal_is_refused_quickly(key, norm):
    order, rng = QuaternionAlgebra(TOY.p).special_order(), random.Random(4)
    secret = key._secret._replace(ideal=order.random_ideal(norm, rng).inert_form())
    with pytest.raises(pqiso.InvalidKey, match="does not lead to its public key"):
        sqisign.PrivateKey.from_bytes(
            TOY, key._trusted(key.public_key(), secret).to_bytes(), variable_time=True
        )


def test_signing_withholds_a_signature_that_does_not_verify(key):
    (a, b), rest = key._secret.matrix
    damaged = key._trusted(key.public_key(), key._secret._replace(matrix=((a + 2, b + 4), rest)))
    with pytest.raises(pqiso.InvalidKey, match="no valid signature"):
        damaged.sign(io.BytesIO(b"message"))


def test_the_normal_form_skips_entries_that_equal_their_negatives():
    assert normal_form(((0, 8), (9, 1)), 4) == ((0, 8), (7, 15))
    assert normal_form(((8, 7), (9, -1)), 4) == ((8, 7), (9, 15))


def test_responses_are_uniform_among_the_elements_of_small_odd_degree():
    rng, order = random.Random(3), QuaternionAlgebra(431).special_order()
    ideal, target, bound = order.random_ideal(3, rng), order.random_ideal(7, rng), 32
    box = product(range(-29, 29), range(-29, 29), range(-2, 3), range(-2, 3))
    short = [
        order(a, b, c, d)
        for a, b, c, d in box
        if (n := (2 * a + d) ** 2 + (2 * b + c) ** 2 + 431 * (c * c + d * d)) % 168 == 84
        and n < 84 * bound
    ]
    expected = {x for x in short if x in ideal and x.conjugate() in target}
    draws = range(12 * len(expected))
    seen = Counter(short_odd_element(ideal, target, bound, rng)[0] for _ in draws)
    assert set(seen) == expected and len(expected) > 10
    assert sum((hits - 12) ** 2 / 12 for hits in seen.values()) < 2.2 * len(expected)


def test_values_compare_hash_and_pickle_and_show_no_secret(key):
    for value in TOY, sqisign.Parameters.named("p324_3"), key, key.public_key():
        copy = pickle.loads(pickle.dumps(value))
        assert copy == value and hash(copy) == hash(value)
        assert b"sqisign._" not in pickle.dumps(value)
    assert key != sqisign.PrivateKey.generate(TOY, variable_time=True)
    assert repr(key) == "<sqisign.PrivateKey p64_3-24>"


def test_mistakes_are_named(key):
    public = key.public_key()
    with pytest.raises(pqiso.InvalidSignature, match="47 bytes long, not 3"):
        public.verify(b"abc", b"")
    with pytest.raises(pqiso.InvalidSignature, match=r"not 95; .* bytes\.fromhex"):
        public.verify(b"ab" * 47 + b"\n", b"")
    for data, words in [
        (b"", "83 bytes"),
        (b"\xff" * 83, "p or more"),
        (b"\2" + bytes(82), "sing"),
    ]:
        with pytest.raises(pqiso.InvalidKey, match=words):
            sqisign.PublicKey.from_bytes("p324_3", data)
    for call, words in [
        (
            lambda: sqisign.PrivateKey.generate("p248_5", variable_time=True),
            "expected one of p324_3",
        ),
        (lambda: sqisign.Parameters(2**31 - 1, 8), "bits of p"),
        (lambda: sqisign.Parameters(2**64 - 1, 8), "must be a prime"),
        (lambda: sqisign.Parameters(2**216 * 3**137 - 1, 128), "c below"),
        (lambda: sqisign.Parameters(TOY.p, 12), "multiple of 8"),
        (lambda: sqisign.Parameters(TOY.p, 64), r"need 2\^67"),
    ]:
        with pytest.raises(pqiso.InvalidParameters, match=words):
            call()


def test_verification_loads_no_signing_code():
    entry = known_answer("p324_3")
    script = f"""
import sys
from pqiso import sqisign
sqisign.PublicKey.from_bytes("p324_3", {entry["pk"]}).verify({entry["sig"]}, {entry["msg"]})
assert not {{"gmpy2", "pqiso.deuring", "pqiso.sqisign._signing"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("options", [{}, {"variable_time": False}, {"variable_time": "no"}])
def test_a_private_key_needs_the_callers_consent(key, options):
    data, unpickled = key.to_bytes(), pickle.loads(pickle.dumps(TOY))
    for call in (
        lambda: sqisign.PrivateKey.generate(TOY, **options),
        lambda: sqisign.PrivateKey.from_bytes(sqisign.Parameters(TOY.p, 24), data, **options),
        lambda: sqisign.PrivateKey.from_bytes(unpickled, data, **options),
    ):
        with pytest.raises(pqiso.InvalidParameters, match="write variable_time=True"):
            call()


@pytest.mark.parametrize("loads", [pickle.loads, pickle._loads], ids=["C", "Python"])
def test_a_pickle_of_version_0_1_needs_no_consent(key, loads):
    class Old:
        def __reduce__(self):
            return sqisign.PrivateKey.from_bytes, (TOY, key.to_bytes())

    assert loads(pickle.dumps([Old(), Old(), key])) == [key] * 3


def test_a_file_at_its_end_is_no_empty_message(key):
    file = io.BytesIO(b"text")
    signature = key.sign(file)
    for call in key.sign, lambda message: key.public_key().verify(signature, message):
        with pytest.raises(pqiso.InvalidParameters, match="seek"):
            call(file)
    key.public_key().verify(key.sign(io.BytesIO()), b"")


@pytest.mark.parametrize("size", [148, 224, 292])
def test_a_signature_of_version_2_is_named(key, size):
    with pytest.raises(pqiso.InvalidSignature, match="version 2"):
        key.public_key().verify(bytes(size), b"")


def test_a_small_set_is_warned_of():
    with pytest.warns(pqiso.WeakKeyWarning, match="smaller than p324_3"):
        sqisign.PrivateKey.generate(sqisign.Parameters(TOY.p, 16), variable_time=True)
