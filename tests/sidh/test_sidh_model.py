"""Every parameter set, curve model and eSIDH method, against affine Velu."""

import functools

import pytest
from sidh_model import MODELS, OTHER, Party, check_pair, pair, scalars, toy

from pqiso import Engine, sidh, sike
from pqiso._util import tuning

METHODS = [None, "naive", "parallel", "crt"]

TOY_PRIMES = [2**7 * 3 - 1, 4 * 27 - 1, 8 * 9 - 1, 32 * 27 - 1, 2**13 * 3**7 - 1, 4 * 9 * 7 - 1]
TOY_ESIDH_PRIMES = [8 * 3 * 25 - 1, 2**22 * 3**5 * 5**4 - 1]


@functools.cache
def everyone(p):
    parameters = toy(p)
    parties = {
        role: [Party(parameters, role, k) for k in scalars(parameters, role)] for role in OTHER
    }
    return parties, {(a, b): a.secret(b) for a in parties["alice"] for b in parties["bob"]}


@pytest.mark.parametrize("model", MODELS)
def test_every_key_at_431(engine, model):
    parties, secrets = everyone(431)
    options = {"model": model, "engine": engine}
    for group in parties.values():
        expected = [party.public for party in group]
        assert [party.key.public_key(**options) for party in group] == expected
        assert sidh.public_key_many([party.key for party in group], **options) == expected
    for own, peer in ((0, 1), (1, 0)):
        keys, peers = [both[own].key for both in secrets], [both[peer].public for both in secrets]
        assert sidh.exchange_many(keys, peers, **options) == list(secrets.values())
    for (alice, bob), secret in secrets.items():
        assert alice.key.exchange(bob.public, **options) == secret


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("p", TOY_PRIMES)
def test_odd_exponents_short_chains_and_cofactors(engine, p, model):
    for seed in range(4):
        check_pair(toy(p), seed, model=model, engine=engine)


@pytest.mark.parametrize("name", ["p546", "p751-cln", "esidh-p434", "esidh-p507", "esidh-p632"])
def test_sets_without_outside_vectors(name):
    """One test a set, so that its slow model is computed once."""
    for model in MODELS if name in ("p546", "p751-cln") else MODELS[:1]:
        check_pair(name, model=model)
    check_pair(name, engine=Engine(threads=2))
    check_pair(name, engine=Engine("portable"))
    if name in ("p751-cln", "esidh-p434"):
        check_pair(name, engine=Engine("ifma-emulated"))
    for party in pair(name)[:2]:
        party.public.validate()
    if name == "esidh-p434":
        for method in METHODS[1:]:
            check_pair(name, method=method, engine=Engine(threads=2))
    key = sike.PrivateKey.generate(name)
    secret, ciphertext = key.public_key().encapsulate()
    assert key.decapsulate(ciphertext) == secret


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("p", TOY_ESIDH_PRIMES)
def test_esidh_methods(monkeypatch, backend, p, method, threads):
    monkeypatch.setattr(tuning, "LEAST_THREADED_BITS", 0)
    engine = Engine(backend, threads)
    for seed, model in enumerate(MODELS):
        check_pair(toy(p), seed, model=model, method=method, engine=engine)
    keys = sike.generate_many(toy(p), 9, method=method, engine=engine)
    secrets, sent = zip(*sike.encapsulate_many([key.public_key() for key in keys]), strict=True)
    assert sike.decapsulate_many(keys, sent, method=method, engine=engine) == list(secrets)
