"""CSIDH's parameter sets and their files."""

import json

import pytest

from pqiso import InvalidParameters, csidh
from pqiso._util.primes import primes_below
from pqiso.csidh import Parameters

PRIMES = (*primes_below(84)[1:], 227)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Parameters("csidh-512"), "named"),
        (lambda: Parameters([]), "empty"),
        (lambda: Parameters([2, 3]), "2 is not an odd prime"),
        (lambda: Parameters([3, 9]), "9 is not an odd prime"),
        (lambda: Parameters([5, 3, 7]), "ascending"),
        (lambda: Parameters([3, 65537]), "at most 65535"),
        (lambda: Parameters([3, 5, 13]), "is not prime"),
        (lambda: Parameters(primes_below(8000)[1:]), "the limit is 10240"),
        (lambda: Parameters(PRIMES, 128), "from 0 to 127"),
        (lambda: Parameters(PRIMES, [1, 2]), "expected 23 bounds"),
        (lambda: Parameters(PRIMES, 1, "hybrid"), "unknown constant-time method"),
        (lambda: Parameters(PRIMES, 1, batches=[23]), "only ctidh"),
        (lambda: Parameters(PRIMES, 1, "ctidh", batches=[22]), "add up to 23"),
        (lambda: Parameters(PRIMES, 127, "ctidh", batches=[23]), "split it"),
        (lambda: Parameters(PRIMES, simba=(0, 1)), "simba"),
        (lambda: Parameters(PRIMES, 8, key_format="nibbles"), "nibble"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InvalidParameters, match=message):
        call()


@pytest.mark.parametrize(
    ("cofactor", "message"),
    [
        *((bad, "positive multiple of 4, so that p is 3 mod 4") for bad in (0, -4, 1, 2, 6, 7)),
        (16, "not prime with the cofactor 16"),
        (8.0, "must be an integer"),
        pytest.param(2**100_000, "the limit is 10240", id="huge"),
    ],
)
def test_bad_cofactors(cofactor, message):
    with pytest.raises(InvalidParameters, match=message):
        Parameters((3, 5, 7), cofactor=cofactor)


def test_default_bounds_fill_the_class_group():
    assert Parameters(Parameters.named("csidh-512").primes).bounds == (5,) * 74
    for method in ("ctidh", "mcr", "dummy-free"):
        parameters = Parameters(PRIMES, method=method)
        assert 0 <= parameters.key_space_bits - parameters.p.bit_length() // 2 < 12


@pytest.mark.parametrize("name", csidh.NAMES)
def test_parameter_files_round_trip(tmp_path, name):
    Parameters.named(name).save(path := tmp_path / "set.json")
    assert (loaded := Parameters.load(path)) == Parameters.named(name) and loaded.name == name


VERSION_1 = """{"format": "pqiso-csidh-parameters", "version": 1, "primes": [3, 5, 7],
"bounds": [2, 1], "method": "ctidh", "batches": [2, 1], "simba": [1, 0], "key_format": "bytes",
"name": "toy"}"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_files_keep_opening(tmp_path, encoding):
    (path := tmp_path / "toy.json").write_bytes(VERSION_1.replace("\n", "\r\n").encode(encoding))
    assert Parameters.load(path) == Parameters((3, 5, 7), (2, 1), "ctidh", batches=(2, 1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "version 3"),
        ({"version": 2}, "'cofactor' is missing"),
        ({"version": 2, "cofactor": "eight"}, "must be a number"),
        ({"cofactor": 8}, "unknown entry 'cofactor' for version 1"),
        ({"format": "other"}, "not the right kind of file"),
        ({"primes": [3, 5, 13]}, "not prime"),
        ({"bounds": "5"}, "must be an integer"),
        ({"bound": 5}, "unknown entry 'bound'"),
    ],
)
def test_damaged_parameter_files(tmp_path, change, message):
    (path := tmp_path / "toy.json").write_text(json.dumps(json.loads(VERSION_1) | change))
    with pytest.raises(InvalidParameters, match=f"toy.json: .*{message}"):
        Parameters.load(path)
