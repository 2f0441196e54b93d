"""The search for primes, and the command that runs it."""

import json
from itertools import product
from math import log2, prod

import pytest

from pqiso import csidh, sidh
from pqiso._util.primes import is_prime, primes_below
from pqiso.cli import main
from pqiso.params._search import search


def run(capsys, line):
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("family", "bits", "p", "limbs", "friendliness"),
    [
        ("esidh", 434, 2**218 * 3**70 * 5**45 - 1, 7, 3),
        ("esidh", 507, 2**256 * 3**79 * 5**54 - 1, 8, 4),
        ("esidh", 632, 2**321 * 3**96 * 5**67 * 7 - 1, 10, 5),
        ("esidh", 765, 2**388 * 3**119 * 5**81 - 1, 12, 6),
        ("sidh", 434, 2**216 * 3**137 - 1, 7, 3),
        ("sidh", 503, 2**250 * 3**159 - 1, 8, 3),
        ("sidh", 610, 2**305 * 3**192 - 1, 10, 4),
        ("sidh", 751, 2**372 * 3**239 - 1, 12, 5),
        ("csidh", 511, 4 * prod(primes_below(374)[1:]) * 587 - 1, 8, 0),
        ("csidh", 1020, 4 * prod(primes_below(734)[1:]) * 983 - 1, 16, 0),
    ],
    ids=lambda value: str(value)[:5],
)
def test_search_finds_table_8_2_and_the_csidh_primes(capsys, family, bits, p, limbs, friendliness):
    rows = run(capsys, f"primes {family} {bits} --count 3 --friendliness {friendliness}")
    (row,) = (row for row in rows if int(row["p"], 16) == p)
    assert (row["limbs"], row["friendliness"]) == (limbs, friendliness)
    assert row["cofactor"] * prod(ell**e for ell, e in row["powers"]) == p + 1


def test_search_misses_nothing():
    primes = set(primes_below(2**20))
    expected = [
        p
        for a, b, c, f in product(range(4, 20), range(2, 12), range(2, 9), (1, 7, 11, 13))
        if (p := 2**a * 3**b * 5**c * f - 1) in primes and p >= 2**13
        if abs(a - log2(3**b * 5**c)) <= 4 and abs(log2(3**b / 5**c)) <= 4
    ]
    found = [prime.p for prime in search("esidh", 14, 20, max_cofactor=13, imbalance=4)]
    assert sorted(found) == sorted(expected) and len(found) > 5


def test_csidh_primes_are_distinct():
    found = [prime.p for prime in search("csidh", 8, 24)]
    assert len(set(found)) == len(found) > 20 and 419 in found


@pytest.mark.parametrize("family", ["sidh", "esidh"])
def test_a_saved_sidh_set_exchanges_keys(capsys, tmp_path, family):
    rows = run(capsys, f"primes {family} 120-128 --count 4 --pick 3 --save {tmp_path / 'set.json'}")
    parameters = sidh.Parameters.load(tmp_path / "set.json")
    assert parameters.p == int(rows[2]["p"], 16)
    assert bool(parameters.e5) == (family == "esidh")
    alice, bob = (sidh.PrivateKey.generate(parameters, role) for role in ("alice", "bob"))
    assert alice.exchange(bob.public_key()) == bob.exchange(alice.public_key())


def test_a_saved_csidh_set_exchanges_keys(capsys, tmp_path):
    rows = run(capsys, f"primes csidh 60-64 --save {tmp_path / 'set.json'}")
    parameters = csidh.Parameters.load(tmp_path / "set.json")
    assert parameters.p == int(rows[0]["p"], 16)
    alice, bob = (csidh.PrivateKey.generate(parameters) for _ in range(2))
    assert alice.exchange(bob.public_key()) == bob.exchange(alice.public_key())


def test_an_empty_search_fails(capsys):
    assert main(["primes", "sidh", "752", "--max-cofactor", "1"]) == 1
    assert "no such prime" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "twos", "method"),
    [("--twos 3", 3, "oayt"), ("--friendliness 2 --ctidh --key-bits 40", 128, "ctidh")],
)
def test_searching_for_a_csidh_prime_with_a_cofactor(tmp_path, capsys, options, twos, method):
    path = tmp_path / "set.json"
    assert main(["primes", "csidh", "250", *options.split(), "--json", "--save", str(path)]) == 0
    found = [int(record["p"], 16) for record in json.loads(capsys.readouterr().out)]
    assert len(set(found)) == 10
    assert all(p.bit_length() == 250 and (p + 1) % 2**twos == 0 and is_prime(p) for p in found)
    parameters = csidh.Parameters.load(path)
    assert (parameters.p, parameters.method) == (found[0], method)
    alice, bob = csidh.PrivateKey.generate(parameters), csidh.PrivateKey.generate(parameters)
    assert alice.exchange(bob.public_key()) == bob.exchange(alice.public_key())


def test_saving_a_prime_never_destroys_a_key(tmp_path, capsys):
    key = tmp_path / "a.key"
    assert main(["keygen", str(key)]) == 0
    before = key.read_bytes()
    capsys.readouterr()
    for path, message in (key, "already exists"), (tmp_path / "absent" / "x", "directory"):
        assert main(["primes", "csidh", "40", "--save", str(path)]) == 2
        out, err = capsys.readouterr()
        assert message in err and not out  # refused before the search
    assert key.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("primes sidh big", "a number or a range"),
        ("primes sidh 500-400", "from 500"),
        ("primes sidh 99999", "to 4096"),
        ("primes sidh 434 --friendliness 4", "from 0 to 3"),
        ("primes csidh 511 --friendliness 8", "from 0 to 7"),
        ("primes sidh 434 --count 0", "positive"),
        ("primes sidh 434 --pick 2", "needs --save"),
    ],
)
def test_mistakes(capsys, line, message):
    assert main(line.split()) == 2
    captured = capsys.readouterr()
    assert message in captured.err and captured.err.count("\n") == 1 and not captured.out


def test_a_long_search_reports_and_keeps_its_primes_on_ctrl_c(capsys, monkeypatch):
    def is_prime(p):
        if p > 200:
            raise KeyboardInterrupt
        return p == 131

    monkeypatch.setattr("pqiso.params._search.is_prime", is_prime)
    monkeypatch.setattr("pqiso.cli._primes._LOG_SECONDS", 0)
    assert main(["primes", "csidh", "8"]) == 130
    out, err = capsys.readouterr()
    assert "4*3*11-1" in out and "candidates tested, 1 of 10 primes found" in err
