"""MIKE's parameter sets."""

import gmpy2
import pytest

from pqiso import InvalidParameters, mike

P = 5 * 2**32 - 1


@pytest.mark.parametrize(
    ("p", "e", "message"),
    [
        (2**32 - 1, 30, "must be prime"),
        (-7, 30, "must be prime"),
        (2**2203 - 1, 2000, "at most 2048"),
        (431, 4, r"needs 2\^6 to divide"),
        (P, 31, "from 17 to 30"),
        (P, 16, "from 17 to 30"),
        (P, 30.0, "must be an integer"),
    ],
)
def test_mistakes_with_parameters(p, e, message):
    with pytest.raises(InvalidParameters, match=message):
        mike.Parameters(p, e)


def test_the_named_primes_are_prime():
    assert all(gmpy2.is_prime(mike.Parameters.named(name).p) for name in mike.NAMES)
