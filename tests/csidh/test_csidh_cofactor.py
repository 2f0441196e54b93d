"""Primes with a cofactor other than 4: against PARI, and against brute force at tiny primes."""

import itertools
import json
import math
import pickle

import csidh_model as model
import pytest

from pqiso import Engine, InvalidKey, csidh
from pqiso._native.backends import backend_named
from pqiso._util.primes import is_prime, jacobi, primes_below
from pqiso.csidh import Parameters, PublicKey

VARIABLE_TIME = ("montgomery", "hybrid", "edwards-w", "edwards-w-ratio")
MODELS = ("montgomery", "edwards-w")


def in_constant_time(primes, cofactor, exponents, method, **options):
    """Splits the exponents into pieces that the method's key space has."""
    if method == "mcr":  # twisting turns the negative steps into positive ones
        parameters = Parameters(primes, 2, method, cofactor=cofactor)
        A = csidh.action(parameters, 0, [max(-e, 0) for e in exponents], **options)
        return csidh.action(
            parameters, -A % parameters.p, [max(e, 0) for e in exponents], **options
        )
    if method == "derandomised":
        first = [max(-1, min(e, 1)) for e in exponents]
        pieces, bounds = [first, [e - done for e, done in zip(exponents, first, strict=True)]], 1
    elif method == "derandomised-dummy-free":
        first, bounds = [1 if e > 0 else -1 for e in exponents], 1
        pieces = [first, [e - done for e, done in zip(exponents, first, strict=True)]]
    else:
        pieces, bounds = [exponents], 16 if method == "ctidh" else [2 + e % 2 for e in exponents]
    A = 0
    for piece in pieces:
        if method == "derandomised-dummy-free":
            bounds = [abs(e) for e in piece]
        A = csidh.action(Parameters(primes, bounds, method, cofactor=cofactor), A, piece, **options)
    return A


def check_every_method(primes, cofactor, exponents, A, engine):
    parameters = Parameters(primes, cofactor=cofactor)
    assert PublicKey.from_coefficient(parameters, A, engine=engine).A == A
    for method in VARIABLE_TIME:
        assert csidh.action(parameters, 0, exponents, method, engine=engine) == A, method
    methods = "ctidh", "mcr", "oayt", "dummy-free", "derandomised", "derandomised-dummy-free"
    for method, name in itertools.product(methods, MODELS):
        found = in_constant_time(primes, cofactor, exponents, method, model=name, engine=engine)
        assert found == A, (method, name)


def test_answers_from_pari(vectors, engine):
    cases = vectors("csidh_cofactor.json")["actions"]
    for case in cases[:: 3 if backend_named(engine.backend).is_emulated else 1]:
        arguments = case["primes"], int(case["cofactor"]), case["exponents"], int(case["A"])
        check_every_method(*arguments, engine)


def test_answers_from_pari_that_a_bare_clone_has(engine):
    check_every_method((3, 5, 7), 8, [2, 1, -2], 118, engine)
    exponents = [-1, 1, 0, 1, -2, -2, -2, 2]
    check_every_method(primes_below(24)[1:], 6464, exponents, 400809176143, engine)


TINY = [
    (primes, cofactor)
    for primes in [(3,), (5,), (3, 5), (3, 7)]
    for cofactor in range(8, 65, 4)
    if (p := cofactor * math.prod(primes) - 1) < 260 and is_prime(p)
]


@pytest.mark.parametrize(("primes", "cofactor"), TINY, ids=str)
def test_every_curve_at_tiny_primes(primes, cofactor):
    """The cofactors include odd factors, and repeats of the primes."""
    toy = Parameters(primes, 1, cofactor=cofactor)
    p = toy.p
    for engine, A in itertools.product(map(Engine, ("portable", "ifma-emulated")), range(p)):
        if A in model.supersingular(p):
            for sign, method in itertools.product((1, -1), (*VARIABLE_TIME, "oayt")):
                e = [sign] * len(primes)
                assert csidh.action(toy, A, e, method, engine=engine) == model.act(p, primes, A, e)
            wanted = model.act(p, primes, A, e)
            assert csidh.action(toy, A, e, model="edwards-w", engine=engine) == wanted
            continue
        cause = "wrong level" if model.order(p, A) == p + 1 else "ordinary"
        with pytest.raises(InvalidKey, match="singular .A" if A in (2, p - 2) else cause):
            PublicKey.from_coefficient(toy, A, engine=engine)


def test_validation_by_random_points_at_its_least_size():
    toy = Parameters((3, 5, 7), cofactor=48)
    assert toy.p.bit_length() == 13
    for A in range(3, toy.p, 23):
        valid = model.order(toy.p, A) == toy.p + 1 and jacobi(A * A - 4, toy.p) < 0
        try:
            assert PublicKey.from_coefficient(toy, A).A == A and valid
        except InvalidKey:
            assert not valid


def large_set(odd):
    primes = primes_below(60)[1:]
    cofactors = (odd << k for k in itertools.count(130))
    cofactor = next(c for c in cofactors if is_prime(c * math.prod(primes) - 1))
    return Parameters(primes, 2, "ctidh", cofactor=cofactor)


@pytest.mark.parametrize("odd", [3, 2**70 + 1])
def test_large_cofactors_in_single_calls_and_batches(engine, odd):
    parameters = large_set(odd)
    keys = csidh.generate_many(parameters, 9, engine=engine)
    for key in keys[0], keys[-1]:
        exponents = memoryview(key.to_bytes()).cast("b")
        assert csidh.action(parameters, 0, exponents, "montgomery") == key.public_key().A
    # With p = 7 mod 8, the curve with A = 6 is 2-isogenous to that with A = 0, on the surface.
    for A, cause in (6, "wrong level of the volcano"), (key.public_key().A + 1, "ordinary"):
        with pytest.raises(InvalidKey, match=cause):
            PublicKey.from_coefficient(parameters, A, engine=engine)


def test_only_a_cofactor_makes_a_file_version_2(tmp_path):
    for parameters, version in (Parameters((3, 5, 7)), 1), (large_set(3), 2):
        parameters.save(path := tmp_path / "set.json", force=True)
        record = json.loads(path.read_text())
        assert (record["version"], "cofactor" in record) == (version, version == 2)
        assert Parameters.load(path) == parameters == pickle.loads(pickle.dumps(parameters))
    assert Parameters((3, 5, 7), 1, cofactor=8) != Parameters((3, 5, 7), 1)
