import json
import pickle
from pathlib import Path

import numpy
import pytest
from sidh_model import basis, check_pair, toy

from pqiso import InvalidParameters, sidh
from pqiso._util.primes import is_prime
from pqiso.sidh import Parameters


@pytest.mark.parametrize("name", ["p546", "esidh-p434", "esidh-p507", "esidh-p632"])
def test_our_stored_bases_can_be_rebuilt(name):
    stored = Parameters.named(name)
    exponents = {2: stored.e2, 3: stored.e3, 5: stored.e5}
    assert Parameters.from_prime(stored.p, exponents=exponents) == stored


def test_the_generators_of_cln():
    """[3^239](11, y) and [2^372](6, y), each beside its image under (x, y) -> (-x, iy)."""
    parameters = Parameters.named("p751-cln")
    for role, z, cofactor in (("alice", 11, 3**239), ("bob", 6, 2**372)):
        P, Q = basis(parameters, role)
        assert P.x == (cofactor * P.curve.lift(P.curve.field(z))).x == -Q.x


@pytest.mark.parametrize("name", sidh.NAMES)
def test_named_sets_save_and_pickle(tmp_path, name):
    parameters = Parameters.named(name)
    assert is_prime(parameters.p) and str(parameters.p.bit_length()) in name
    parameters.save(tmp_path / "set.json")
    loaded = Parameters.load(tmp_path / "set.json")
    assert (loaded, hash(loaded), loaded.name) == (parameters, hash(parameters), name)
    assert pickle.loads(pickle.dumps(parameters)) is parameters


def test_part_of_the_torsion():
    parameters = Parameters.from_prime(numpy.int64(2**13 * 3**7 - 1), exponents={2: 9, 3: 4})
    assert repr(parameters) == "<sidh.Parameters custom-p25: p = 2^9*3^4*432 - 1>"
    check_pair(pickle.loads(pickle.dumps(parameters)))


def test_a_file_of_version_1_opens():
    assert Parameters.load(Path(__file__).with_name("sidh-parameters-1.json")) == toy(431)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(tmp_path, encoding):
    path = tmp_path / "set.json"
    toy(599).save(path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert Parameters.load(path) == toy(599)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"version": 2}, "version"),
        ({"p": "0x1b1"}, "4 and 3 must divide"),
        ({"p": None}, "'p' is malformed"),
        ({"e2": 5}, "exponent of 2 must be from 2 to 4"),
        ({"e3": 2}, "basis_b has the wrong order"),
        ({"A": 0}, "basis_a is not"),
        ({"A": 5}, "A = 0 or A = 6"),
        ({"cln": True}, "only p751-cln"),
        ({"secret_bytes": 0}, "from 8 to 64"),
        ({"basis_a": [[1, 2]]}, "'basis_a' is malformed"),
        ({"basis_b": [[431, 0]] * 3}, "not from 0 to p - 1"),
    ],
)
def test_damaged_files(tmp_path, change, reason):
    path = tmp_path / "set.json"
    toy(431).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InvalidParameters, match=f"set.json.*{reason}"):
        Parameters.load(path)


@pytest.mark.parametrize(
    ("p", "exponents", "reason"),
    [
        (1295, None, "must be prime"),
        (-1, None, "must be prime"),
        (433, None, "4 and 3 must divide"),
        (431.0, None, "must be an integer"),
        (2**5000 * 3 - 1, None, "at most 4096"),
        (431, {2: 4, 3: 3, 7: 1}, "primes 2, 3 and 5"),
        (431, {2: 4}, "exponent of 3"),
    ],
    ids=range(7),
)
def test_bad_primes(p, exponents, reason):
    with pytest.raises(InvalidParameters, match=reason):
        Parameters.from_prime(p, exponents=exponents)
