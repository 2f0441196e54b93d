"""Checks in a user's own coordinates: the example's seven formulas, spoiled, and bad input."""

import runpy
from functools import wraps
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import strategies as st

from pqiso import InvalidParameters, formulas
from pqiso.testing import Coordinates, check_against, check_arithmetic, check_isogeny

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "check_own_formulas.py"
own = SimpleNamespace(**runpy.run_path(str(EXAMPLE)))
FEW = {"max_examples": 5}


def twice(P):
    return 2 * P


def test_the_seven_formulas_meet_every_kind_that_they_allow():
    missed = {r.name: {kind for kind, n in r.kinds.items() if not n} for r in own.checks(3)}
    assert {name: kinds for name, kinds in missed.items() if kinds} == {
        "hessian_add": {"equal points", "difference of order 3"},
        "jacobian_add": {"infinity", "equal points"},
        "double_minus_3": {"j = 0"},
    }


def test_exceptional_cases_are_found_unless_they_are_stated():
    with pytest.raises(AssertionError, match="equal points"):
        check_arithmetic(own.jacobian_add, own.jacobian, lambda P, Q: P + Q, skip="infinity", **FEW)
    with pytest.raises(AssertionError, match="difference of order 3"):
        check_arithmetic(own.hessian_add, own.hessian, lambda P, Q: P + Q, skip="equal points")


@pytest.mark.parametrize(
    ("function", "coordinates"),
    [
        (own.double_minus_3, own.jacobian),
        (lambda X, Y, Z: own.hessian_double(Y, X, Z), own.hessian),
        (lambda x, y, a, b: own.theta_double(x, y, b, a), own.theta),
        (lambda X, Y, Z: (*own.double_minus_3(X, Y, Z)[:2], 2 * Y), own.jacobian_minus_3),
    ],
)
def test_wrong_doublings(function, coordinates):
    with pytest.raises(AssertionError, match=r"the result is .* should be"):
        check_arithmetic(function, coordinates, twice, max_examples=20)


def test_a_coordinate_that_to_point_ignores_is_checked_too():
    modified = Coordinates(
        "weierstrass",
        to_curve=lambda b: (-3, b),
        from_point=lambda X, Y, Z, b: (X, Y, Z, -3) if Z else None,
        to_point=lambda X, Y, Z, T, b: (X * Z, Y, Z**3),
        weights=(2, 3, 1, 4),
    )

    def double(X, Y, Z, T, *, stale=False):
        X, Y, Z = own.double_minus_3(X, Y, Z)
        return X, Y, Z, T if stale else -3 * Z**4

    assert check_arithmetic(double, modified, twice, **FEW).kinds["infinity"] == 0
    with pytest.raises(AssertionError):
        check_arithmetic(lambda X, Y, Z, T: double(X, Y, Z, T, stale=True), modified, twice, **FEW)


def test_a_ladder_step_with_a_difference_and_a_scaled_curve():
    line = Coordinates(
        "montgomery",
        x_only=True,
        to_curve=lambda A24p, C24: 4 * A24p / C24 - 2,
        from_curve=lambda A, B: (A + 2, 4),
        curve_weights=(1, 1),
        from_point=lambda X, Z, A24p, C24: (X, Z),
    )
    step = formulas.get("montgomery.xdbladd_projective")
    options = {"given": lambda P, Q: (P, Q, P - Q), "requires": lambda P, Q: (P - Q).x, **FEW}
    assert check_arithmetic(step, line, lambda P, Q: (2 * P, P + Q), **options).examples
    with pytest.raises(AssertionError, match="result 1"):
        check_arithmetic(lambda *a: step(*a[:7], 4), line, lambda P, Q: (2 * P, P + Q), **options)


def test_wrong_isogenies():
    def twisted(Y, Z, a, d):
        return [value * a.field.non_square for value in own.isogeny7(Y, Z, a, d)[:2]]

    def swapped(Y, Z, *kernel):
        return own.eval7(Y, Z, *kernel)[::-1]

    with pytest.raises(AssertionError, match="twist of the right one"):
        check_isogeny(twisted, own.edwards_line, 7, **FEW)
    with pytest.raises(AssertionError, match="has j ="):
        check_isogeny(own.isogeny7, own.edwards_line, 5, max_examples=20)
    with pytest.raises(AssertionError, match="the image of"):
        check_isogeny(own.isogeny7, own.edwards_line, 7, evaluate=swapped, **FEW)


def test_the_sign_of_an_image_must_not_depend_on_the_point():
    affine = Coordinates(
        "weierstrass",
        to_curve=lambda a, b: (a, b),
        from_point=lambda X, Y, Z, a, b: (X, Y) if Z else None,
        weights=(0, 0),
    )

    def construct(x, y, a, b):
        v = 3 * x * x + a
        return a - 5 * v, b - 7 * x * v, x, v

    def evaluate(x, y, xK, v):
        return x + v / (x - xK), y * (1 - v / (x - xK) ** 2)

    def unsigned(x, y, xK, v):
        x, y = evaluate(x, y, xK, v)
        return x, (y * y).sqrt()

    assert check_isogeny(construct, affine, 2, evaluate=evaluate, **FEW).kinds["j = 0"]
    with pytest.raises(AssertionError, match="the image of"):
        check_isogeny(construct, affine, 2, evaluate=unsigned, max_examples=20)


def test_a_radical_isogeny_must_not_turn_back():
    def back(a1, a3):
        """The same codomain, in the form whose (0, 0) generates the kernel of the dual."""
        return 3 * a1, a1**3 - 27 * a3

    def has_sixth_roots(K):
        return K.curve.field.order % 3 == 1

    with pytest.raises(AssertionError, match="turns back"):
        check_isogeny(
            back, own.tate_form, 3, kernel=lambda a1, a3: (0, 0), requires=has_sixth_roots
        )


def test_scaling_matters_against_a_reference_unless_it_is_projective():
    def usual(*args):
        X, Z, U, W = own.cubical_step(*args)
        return X, Z, 4 * U, 4 * W

    with pytest.raises(AssertionError, match="not the same as slow_cubical_step"):
        check_against(usual, own.slow_cubical_step, own.ladder_states(), **FEW)
    check_against(usual, own.slow_cubical_step, own.ladder_states(), projective=2, **FEW)


def test_a_decorated_bound_method_is_given_its_own_arguments():
    def decorated(method):
        return wraps(method)(lambda *arguments: method(*arguments))

    class Doubler:
        @decorated
        def double(self, X, Y, Z):
            return own.double_minus_3(X, Y, Z)

    # If self were counted, the curve's one constant would pass for the fourth argument.
    assert check_arithmetic(Doubler().double, own.jacobian_minus_3, twice, **FEW).examples
    assert check_against(Doubler().double, own.double_minus_3, **FEW).examples


def test_default_and_listed_inputs_of_a_reference():
    with pytest.raises(AssertionError, match="element -1"):
        check_against(lambda x: (x * x - 1) / (x + 1), lambda x: x - 1, max_examples=1)
    assert check_against(lambda x: x**-1, lambda x: 1 / x, **FEW).kinds["element 0"] == 0
    with pytest.raises(AssertionError, match=r"call: <lambda>\(100\)"):
        check_against(lambda n: n % 100, lambda n: n, [st.integers(0, 999)])


def weierstrass(**changes):
    maps = {
        "to_curve": lambda a, b: (a, b),
        "from_point": lambda X, Y, Z, a, b: (X, Y, Z),
        "to_point": lambda X, Y, Z, a, b: (X, Y, Z),
    }
    return Coordinates("weierstrass", **maps | changes)


def run(computes=lambda P: P, function=lambda X, Y, Z: (X, Y, Z), **changes):
    return check_arithmetic(function, weierstrass(**changes), computes, max_examples=10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: run(to_point=lambda X, Y, Z, a, b: (X, -Y, Z)), "points do not round-trip"),
        (lambda: run(from_curve=lambda a, b: (b, a)), "curves do not round-trip"),
        (lambda: run(weights=(2, 3, 1)), "scaled by the weights"),
        (lambda: run(weights=(1, 1)), "from_point is not usable: it returns 3 values, not 2"),
        (lambda: run(curve_weights=(1, 1)), "curve_weights do not fit"),
        (lambda: run(curve_weights=(1,)), "must have 2 entries"),
        (lambda: run(from_point=lambda X, Y, Z, a, b: (X * Z, Y * Z, Z)), "only zeros"),
        (lambda: run(from_point=lambda x, y: (x, y)), r"must take \(X, Y, Z, a, b\)"),
        (lambda: run(to_point=lambda X, Y, Z: (X, Y, Z)), "must take 3 coordinates"),
        (lambda: run(to_curve=lambda a, b: (a, b, 1)), "to_curve is not usable"),
        (lambda: run(to_curve=lambda *c: c), "must name each"),
        (lambda: run(function=lambda X, Z: (X, Z)), "must take 3 coordinates"),
        (lambda: run(computes=lambda P: 2), "must return a point"),
        (lambda: run(computes=lambda p: p), "begins with a capital"),
        (lambda: run(computes="2P"), "expected a function for computes"),
        (lambda: Coordinates("hessian", to_curve=abs, from_point=abs), "unknown model"),
        (lambda: check_arithmetic(abs, "jacobian", twice), "expected testing.Coordinates"),
        (lambda: check_isogeny(abs, weierstrass(), 129), "from 2 to 128"),
        (lambda: check_isogeny(abs, own.tate_form, 5, kernel=lambda a, b: (0, 0)), "of order 5"),
        (lambda: check_against(abs, lambda x: x, [1]), "hypothesis strategy"),
        (lambda: check_against(abs, lambda x: x, st.integers()), "not a tuple"),
        (lambda: check_against(abs, lambda x: x, projective=True), "number of coordinates"),
    ],
)
def test_bad_input_gets_one_line(call, message):
    with pytest.raises(InvalidParameters, match=message) as error:
        call()
    assert "\n" not in str(error.value) and not getattr(error.value, "__notes__", None)


def test_a_check_that_judged_nothing_does_not_pass():
    with pytest.raises(AssertionError, match="was not checked"):
        check_against(abs, lambda x: None, [st.booleans()])


@pytest.mark.parametrize(
    "call",
    [
        lambda: formulas.cost(max),
        lambda: formulas.trace(max, like="montgomery.xdbl"),
        lambda: check_against(max, own.double_minus_3),
        lambda: check_arithmetic(max, own.jacobian_minus_3, twice),
    ],
)
def test_a_function_without_a_signature_is_refused_by_name(call):
    with pytest.raises(InvalidParameters, match="'max' does not say what it takes"):
        call()
