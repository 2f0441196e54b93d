"""Integer arithmetic on gmpy2, and quaternions as vectors of four integers.

gmpy2's numbers are annotated as int, since they mix freely.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import gmpy2

from ..._util.primes import is_prime
from ..._util.squares import looks_prime

mpz: Callable[[Any], int] = gmpy2.mpz
gcd: Callable[..., int] = gmpy2.gcd
gcdext: Callable[[int, int], tuple[int, int, int]] = gmpy2.gcdext
invert: Callable[[int, int], int] = gmpy2.invert
isqrt: Callable[[int], int] = gmpy2.isqrt
jacobi: Callable[[int, int], int] = gmpy2.jacobi

Rational = int | Fraction
Vector = tuple[int, int, int, int]  # coefficients on 1, i, j and k


def nearest(a: int, b: int) -> int:
    """The integer that is nearest to a / b. A half is rounded up."""
    return (2 * a + b) // (2 * b)


def ratio(a: int, b: int) -> Rational:
    """a / b as users get it: an int if it is one, and otherwise a Fraction."""
    whole, rest = divmod(a, b)
    return Fraction(int(a), int(b)) if rest else int(whole)


def as_ratio(value: Any) -> tuple[int, int] | None:
    """The numerator and denominator of any library's integer or fraction, or else None."""
    try:  # an array has __index__ too, which then raises
        if hasattr(value, "__index__") and not hasattr(value, "is_integral"):
            return mpz(operator.index(value)), 1
        parts = (  # they are methods in Sage
            part() if callable(part) else part for part in (value.numerator, value.denominator)
        )
        numerator, denominator = map(operator.index, parts)
    except (AttributeError, TypeError):
        return None
    return mpz(numerator), mpz(denominator)


def is_odd_prime(n: int) -> bool:
    """The test for searches, in which nearly every candidate fails."""
    return n > 2 and looks_prime(n) and is_prime(n)


def coprime_part(n: int, other: int) -> int:
    """The largest divisor of n that shares no prime with `other`."""
    while (common := gcd(n, other)) > 1:
        n, other = n // common, common * common
    return int(n)


class Table(NamedTuple):
    """The squares i^2 = a / one and j^2 = b / one, and their product ab / one."""

    one: int
    a: int
    b: int
    ab: int


def multiply_all(table: Table, x: Sequence[int], ys: Iterable[Sequence[int]]) -> list[Vector]:
    """The products x y for several y, each times `table.one`."""
    (one, a, b, ab), (x0, x1, x2, x3) = table, x
    if not (x1 or x2 or x3):
        return [scale(one * x0, y) for y in ys]
    ax1, bx2, ax3, bx3, abx3 = a * x1, b * x2, a * x3, b * x3, ab * x3
    if one != 1:
        x0, x1, x2, x3 = scale(one, x)
    return [
        (
            x0 * y0 + ax1 * y1 + bx2 * y2 - abx3 * y3,
            x1 * y0 + x0 * y1 + bx3 * y2 - bx2 * y3,
            x2 * y0 - ax3 * y1 + x0 * y2 + ax1 * y3,
            x3 * y0 - x2 * y1 + x1 * y2 + x0 * y3,
        )
        for y0, y1, y2, y3 in ys
    ]


def multiply(table: Table, x: Sequence[int], y: Sequence[int]) -> Vector:
    """The product of two quaternions, times `table.one`."""
    return multiply_all(table, x, (y,))[0]


def inner(table: Table, x: Sequence[int], y: Sequence[int]) -> int:
    """The bilinear form that is the norm at (x, x), times `table.one`."""
    one, a, b, ab = table
    return one * x[0] * y[0] - a * x[1] * y[1] - b * x[2] * y[2] + ab * x[3] * y[3]


def conjugate(x: Sequence[int]) -> Vector:
    """The quaternion with i, j and k negated."""
    return x[0], -x[1], -x[2], -x[3]


def scale(n: int, x: Sequence[int]) -> Vector:
    """n x."""
    return n * x[0], n * x[1], n * x[2], n * x[3]


def divide(x: Sequence[int], n: int) -> Vector:
    """x / n, for an n that divides x."""
    return x[0] // n, x[1] // n, x[2] // n, x[3] // n


def combine(weights: Iterable[int], vectors: Iterable[Sequence[int]]) -> Vector:
    """The sum of the vectors, each times its weight."""
    a = b = c = d = 0
    for n, (x0, x1, x2, x3) in zip(weights, vectors, strict=True):
        a, b, c, d = a + n * x0, b + n * x1, c + n * x2, d + n * x3
    return a, b, c, d
