"""Known answers from PQCrypto-SIDH and the eSIDH library, on every back end."""

import hashlib
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from sidh_model import MODELS, OTHER

from pqiso import Engine, InvalidKey, planner, sidh, sike
from pqiso._native.backends import backend_named

SIKE_SETS = ["p434", "p503", "p610", "p751"]
SIDH_FILES = {
    **{name: f"sidh_{name}.json" for name in SIKE_SETS},
    **{f"{name}-round1": f"sidh_{name}_round1.json" for name in ("p503", "p751")},
    **{f"esidh-{name}": f"esidh_{name}.json" for name in ("p443", "p765")},
}


@pytest.fixture(params=[1, 2], ids=["1-thread", "2-threads"])
def engine(backend, request):
    if backend_named(backend).is_emulated and request.param == 2:
        pytest.skip("the emulation shares its threading with ifma, and is slow")
    return Engine(backend, request.param)


def some(cases, engine):
    """Every case runs the same steps, so one is enough for the slow emulation. It is also enough
    for the second thread of a back end that is not the default."""
    repeated = engine.threads == 2 and engine.backend != Engine().backend
    return cases[:1] if repeated or backend_named(engine.backend).is_emulated else cases


def unhex(record, *keys):
    return [bytes.fromhex(record[key]) for key in keys]


def rsp_entries(text):
    blocks = [block.splitlines() for block in text.split("\n\n") if "count" in block]
    return [dict(line.strip().split(" = ") for line in lines if " = " in line) for lines in blocks]


class Drbg:
    """AES-256 CTR_DRBG without a derivation function (SP 800-90A), as NIST's tests use it."""

    def __init__(self, seed):
        self.key, self.counter = bytes(32), 0
        self._update(seed)

    def _stream(self, size):
        start = ((self.counter + 1) % 2**128).to_bytes(16, "big")
        self.counter += -(-size // 16)
        return Cipher(algorithms.AES(self.key), modes.CTR(start)).encryptor().update(bytes(size))

    def _update(self, data):
        state = bytes(a ^ b for a, b in zip(self._stream(48), data, strict=True))
        self.key, self.counter = state[:32], int.from_bytes(state[32:], "big")

    def draw(self, size):
        out = self._stream(size)
        self._update(bytes(48))
        return out


def known_answer(name, seed, engine):
    parameters, drbg = sidh.Parameters.named(name), Drbg(seed)
    bits = (3**parameters.e3).bit_length() - 1
    s, k = drbg.draw(parameters.message_bytes), drbg.draw((bits + 7) // 8)
    k = (int.from_bytes(k, "little") % 2**bits).to_bytes(len(k), "little")
    key = sike.PrivateKey.from_secret(name, s + k, engine=engine)
    secret, ciphertext = key.public_key().encapsulate(drbg.draw(len(s)), engine=engine)
    assert key.decapsulate(ciphertext, engine=engine) == secret
    return [key.public_key().to_bytes(), key.to_bytes(), ciphertext, secret]


def check_case(name, case, role, **options):
    other = OTHER[role]
    sk, pk, peer, shared = unhex(case, f"sk_{role[0]}", f"pk_{role[0]}", f"pk_{other[0]}", "shared")
    key = sidh.PrivateKey.from_bytes(name, role, sk)
    assert key.public_key(**options).to_bytes() == pk
    assert key.exchange(sidh.PublicKey.from_bytes(name, other, peer), **options) == shared


@pytest.mark.parametrize("name", SIDH_FILES)
def test_sidh(vectors, engine, name):
    if backend_named(engine.backend).is_emulated and name.endswith("round1"):
        pytest.skip("the final set has the same prime, and the emulation is slow")
    for case in some(vectors(SIDH_FILES[name])["cases"], engine):
        for role in OTHER:
            check_case(name, case, role, engine=engine)


@pytest.mark.parametrize("role", OTHER)
@pytest.mark.parametrize("name", SIDH_FILES)
def test_honest_keys_are_valid(vectors, name, role):
    for case in vectors(SIDH_FILES[name])["cases"]:
        sk, pk = unhex(case, f"sk_{role[0]}", f"pk_{role[0]}")
        if role == "bob" and name in SIKE_SETS and not any(sk):  # the kernel is then over Fp
            with pytest.raises(InvalidKey, match="subfield"):
                sidh.PublicKey.from_bytes(name, role, pk).validate()
        else:
            sidh.PublicKey.from_bytes(name, role, pk).validate()


@pytest.mark.parametrize("model", MODELS[1:])
def test_edwards_models(vectors, engine, model):
    for role in OTHER:
        check_case("p434", vectors("sidh_p434.json")["cases"][0], role, model=model, engine=engine)


@pytest.mark.parametrize("method", ["naive", "parallel", "crt"])
def test_esidh_methods(vectors, engine, method):
    for case in some(vectors("esidh_p443.json")["cases"], engine):
        check_case("esidh-p443", case, "bob", method=method, engine=engine)


@pytest.mark.parametrize("role", OTHER)
@pytest.mark.parametrize("name", ["p434", "p610"])
def test_the_strategies_of_sike(vectors, name, role):
    """At p610, Alice's leaves out the lone 2-isogeny."""
    strategy = vectors("sike_parameters.json")["parameters"][name][f"strategy_{role[0]}"]
    check_case(name, vectors(f"sidh_{name}.json")["cases"][0], role, strategy=strategy)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_strategies_of_the_thesis(vectors, threads):
    published = vectors("published_strategies.json")["strategies"]
    strategies = [entry["vector"] for entry in published if entry["prime"] == "p434"]
    assert len(strategies) == 5
    for strategy in strategies:
        case = vectors("sidh_p434.json")["cases"][0]
        check_case("p434", case, "alice", strategy=strategy, engine=Engine(threads=threads))


@pytest.mark.parametrize("role", OTHER)
def test_the_tables_of_cln(vectors, role):
    """Alice's leaves out the first 4-isogeny, which has its own formulas."""
    table = vectors("published_strategies.json")["strategies"][-2 if role == "alice" else -1]
    key = sidh.PrivateKey.generate("p751-cln", role)
    strategy = planner.Strategy.from_table(table["vector"])
    assert key.public_key(strategy=strategy) == key.public_key()


@pytest.mark.parametrize("name", SIDH_FILES)
def test_sidh_in_a_batch_of_awkward_size(vectors, backend, name):
    if backend_named(backend).is_emulated and name not in ("p434", "esidh-p443"):
        pytest.skip("the emulation has one looped kernel for all sizes")
    engine = Engine(backend, 1 if backend_named(backend).is_emulated else 2)
    about = backend_named(backend)
    count = 7 if about.is_emulated else 31 if about.lanes > 1 else 3
    cases = (vectors(SIDH_FILES[name])["cases"] * 11)[:count]
    for role, peer_role in (("alice", "bob"), ("bob", "alice")):
        rows = [
            unhex(c, f"sk_{role[0]}", f"pk_{role[0]}", f"pk_{peer_role[0]}", "shared")
            for c in cases
        ]
        sks, pks, peers, secrets = map(list, zip(*rows, strict=True))
        keys = [sidh.PrivateKey.from_bytes(name, role, sk) for sk in sks]
        peers = [sidh.PublicKey.from_bytes(name, peer_role, pk) for pk in peers]
        assert [pk.to_bytes() for pk in sidh.public_key_many(keys, engine=engine)] == pks
        assert sidh.exchange_many(keys, peers, engine=engine) == secrets


@pytest.mark.parametrize("name", SIKE_SETS)
def test_sike(vectors, engine, name):
    entries = rsp_entries(vectors(f"SIKE{name}.rsp"))
    assert len(entries) == 10
    for entry in some(entries, engine):
        seed, *expected = unhex(entry, "seed", "pk", "sk", "ct", "ss")
        assert known_answer(name, seed, engine) == expected
    for case in some(vectors(f"sike_{name}.json")["cases"], engine):
        sk, ciphertext, secret = unhex(case, "sk", "ct", "ss")
        key = sike.PrivateKey.from_bytes(name, sk)
        assert key.decapsulate(ciphertext, engine=engine) == secret


@pytest.mark.parametrize("name", SIKE_SETS)
def test_tampered_ciphertexts_in_a_batch_leave_their_neighbours_alone(vectors, backend, name):
    if backend_named(backend).is_emulated and name != "p434":
        pytest.skip("the emulation has one looped kernel for all sizes")
    good, bad = rsp_entries(vectors(f"SIKE{name}.rsp")), vectors(f"sike_{name}.json")["cases"]
    rows = [unhex(case, "sk", "ct", "ss") for case in [*good[:2], *bad, *good[2:]]]
    sks, ciphertexts, secrets = map(list, zip(*rows, strict=True))
    keys = [sike.PrivateKey.from_bytes(name, sk) for sk in sks]
    ciphertexts[6] = bytes(len(ciphertexts[6]))
    size = len(secrets[6])
    secrets[6] = hashlib.shake_256(sks[6][:size] + ciphertexts[6]).digest(size)
    assert sike.decapsulate_many(keys, ciphertexts, engine=Engine(backend, 1)) == secrets


# SHA-256 of pk, sk, ct and ss in the first entry of each of NIST's files.
DIGESTS = {
    "p434": "084717877678f61ffd1d064a3a12a6323df384b8f4a6bf2683aadd979638ac41",
    "p503": "7adf4a794c569bea17b188f3ebe8c3a4cb08fa0238725df8e8e75a7ecb08425e",
    "p610": "5476166a3acedb5086363b2c1a8e351f77d81dc86473b33ecc7dec423b7f226d",
    "p751": "4119649808fa1f05cd1e16a208335ba9573cd39b33fe5de5affc74671278eae9",
}


@pytest.mark.parametrize("name", SIKE_SETS)
def test_known_answers_without_the_outside_files(name):
    seed = Drbg(bytes(range(48))).draw(48)
    assert hashlib.sha256(b"".join(known_answer(name, seed, None))).hexdigest() == DIGESTS[name]


# Two private keys, and the SHA-256 of the public keys and the secret that another library gave.
EXCHANGES = json.loads(Path(__file__).with_name("known-answers.json").read_text())


@pytest.mark.parametrize("name", SIDH_FILES)
def test_known_exchanges_without_the_outside_files(name):
    known = EXCHANGES[name]
    alice, bob = (
        sidh.PrivateKey.from_bytes(name, role, bytes.fromhex(known[role]))
        for role in ("alice", "bob")
    )
    first, second = alice.public_key(), bob.public_key()
    for secret in alice.exchange(second), bob.exchange(first):
        found = hashlib.sha256(first.to_bytes() + second.to_bytes() + secret)
        assert found.hexdigest() == known["sha256"]
