import json

import pytest

from pqiso import formulas
from pqiso.cli import main


def run(capsys, line):
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_formulas_lists_the_whole_catalogue(capsys):
    assert main(["formulas"]) == 0
    lines = capsys.readouterr().out.splitlines()[2:]
    assert [line.split()[0] for line in lines] == formulas.names()


def test_formulas_compares_at_a_degree(capsys):
    rows = run(capsys, "formulas edwards.codomain --compare --ell 11 --squaring 1")
    assert [row["weight"] for row in rows] == [20, 20, 22, 26, 28]
    assert rows[0]["cost"] == {"M": 14, "S": 6, "a": 0, "I": 0}


def test_formulas_leaves_out_what_cannot_serve_the_degree(capsys):
    assert main(["formulas", "sqrt_velu.isogeny", "montgomery.eval_odd", "--ell", "3"]) == 0
    captured = capsys.readouterr()
    assert "4M+2S+6a" in captured.out and "left out sqrt_velu.isogeny" in captured.err


def test_formulas_shows_one(capsys):
    assert main(["formulas", "montgomery.xdbladd", "--show", "--multipliers", "4"]) == 0
    text = capsys.readouterr().out
    assert "7M+4S+8a" in text and "3 on 4 multipliers" in text and "projective" not in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("formulas montgomery.xdbI", "did you mean"),
        ("formulas eval_odd --ell 8", "must be odd"),
        ("formulas xdbl --ell 7", "none of these"),
        ("formulas --squaring nan", "finite"),
        ("formulas --multipliers 0", "at least 1"),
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
