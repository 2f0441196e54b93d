"""The catalogue against the group law and Velu, and check_formula against wrong formulas."""

import re

import pytest

from pqiso import InvalidParameters, formulas
from pqiso.formulas._tracing.trace import flatten
from pqiso.testing import check_formula
from pqiso.testing._checks.runner import Runner
from pqiso.testing._oracle.binary import BinaryCurve, BinaryField
from pqiso.testing._specifications import SPECIFICATIONS

xdbl = formulas.get("montgomery.xdbl")


@pytest.mark.parametrize("name", SPECIFICATIONS)
def test_catalogue(name):
    check_formula(formulas.get(name), like=name, max_examples=6)


def test_every_formula_has_a_model():
    assert sorted(SPECIFICATIONS) == formulas.names()


@pytest.mark.slow
@pytest.mark.parametrize("name", SPECIFICATIONS)
def test_catalogue_at_length(name):
    check_formula(formulas.get(name), like=name, max_examples=200, seed=1)


@pytest.mark.parametrize("method", ["naf", "div8", "div8naf", "wnaf"])
@pytest.mark.parametrize("ell", [3, 5, 7, 9, 27, 29, 31, 89])
def test_every_residue_of_the_degree(method, ell):
    name = f"edwards.codomain_{method}"
    check_formula(formulas.get(name), like=name, ell=ell, max_examples=3)


@pytest.mark.parametrize("name", SPECIFICATIONS)
def test_no_specification_accepts_a_shifted_result(name):
    def shifted(*args):
        first, *rest = flatten(formulas.get(name)(*args))
        return first + 1, *rest

    # No fault is this grave, so nothing is shrunk.
    runner = Runner(shifted, SPECIFICATIONS[name], "right", (), max_examples=5, seed=0)
    runner.failure(gravity=99)
    assert runner.gravest


def complaint(function, like, **options):
    with pytest.raises(AssertionError) as failure:
        check_formula(function, like=like, max_examples=30, **options)
    return str(failure.value)


def test_a_failure_shrinks_to_a_small_prime_and_can_be_replayed():
    def slip(X, Z, A24p, C24):
        return xdbl(X, Z, A24p - C24, C24)

    text = complaint(slip, "montgomery.xdbl")
    assert int(re.search(r"field: GF\((\d+)\)", text)[1]) < 50
    assert "x([2]P)" in text and "call: slip(" in text


def test_the_printed_mu4_map_fails_over_a_small_binary_field():
    text = complaint(lambda X0, X1, X2, X3, c: (X0, c * X1, c * X2, X3), "mu4.split_to_semisplit")
    assert "equations of the semisplit form" in text and "GF(2^2)" in text


def test_the_printed_twisted_mu4_form_misses_the_points_of_its_own_map():
    def terms(point):
        X0, X1, X2, X3 = formulas.get("mu4.from_weierstrass")(*point)
        return X0**2 + b * X2**2 + X1 * X3, X0 * X1, X0 * X2

    field = BinaryField(2, 4)
    a, b = field.element(2), field.element(3)
    lifts = (BinaryCurve(field, a, b).lift(field.element(index)) for index in range(16))
    sides = list(map(terms, filter(None, lifts)))
    assert all(rest == a * right for rest, _, right in sides)
    assert not all(rest == a * wrong for rest, wrong, _ in sides)


def test_the_two_signs_of_tau_bar_are_told_apart():
    def other_sign(x, lambda_, c):
        return x**2, lambda_**2 + c**2

    assert "t(P)" in complaint(other_sign, "koblitz.tau_bar_affine")


def negated(A24p, C24):
    return C24 - A24p, C24


def test_a_twist_is_told_from_a_wrong_curve_and_from_another_model():
    like = "montgomery.codomain_hybrid"
    right = formulas.get(like)
    assert "is the twist" in complaint(lambda *a: negated(*right(*a)), like)
    assert "is a wrong curve" in complaint(lambda *a: right(*a)[::-1], like)
    # Over Fp2, where 4-isogenies live, -1 is a square.
    like = "montgomery.isogeny4"
    assert "another model" in complaint(lambda X, Z: negated(X**4, Z**4), like)


def test_scaling_affine_results_and_missing_constants_pass():
    def affine(X, Z, A24p, C24):
        x, A = X / Z, 4 * A24p / C24 - 2
        return (x * x - 1) ** 2 / (4 * x * (x * x + A * x + 1)), 1

    check_formula(affine, like="montgomery.xdbl", max_examples=40)
    check_formula(lambda X, Z: [-(X**4), -(Z**4)], like="montgomery.isogeny4", max_examples=10)


@pytest.mark.parametrize(
    ("function", "like", "message"),
    [
        (lambda X, Z, A, C: (0 * X, 0 * Z), "montgomery.xdbl", r"is \(0 : 0\)"),
        (lambda X, Z, A, C: (X,), "montgomery.xdbl", "returns 1 values, not 2"),
        (lambda X, Z, A, C: None, "montgomery.xdbl", "NoneType"),
        (lambda X, Z, A, C: (X / (Z - Z), Z), "montgomery.xdbl", "divides by zero"),
        (lambda X, Z: (Z**2 - X**2, Z**2, X + Z, X - Z), "montgomery.isogeny2", "its constants"),
    ],
)
def test_malformed_results(function, like, message):
    assert re.search(message, complaint(function, like))


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (xdbl, {"like": "xdbl"}, "did you mean"),
        (xdbl, {"like": "montgomery.xadd"}, r"must take \(XP, ZP"),
        (xdbl, {"like": "montgomery.xdbl", "ell": 5}, "no degree"),
        (xdbl, {"like": "montgomery.eval_odd", "ell": 4}, "must be odd"),
        (xdbl, {"like": "montgomery.xdbl", "max_examples": 0}, "at least 1"),
        ("xdbl", {"like": "montgomery.xdbl"}, "expected a function"),
    ],
)
def test_bad_input(function, options, message):
    with pytest.raises(InvalidParameters, match=message):
        check_formula(function, **options)
