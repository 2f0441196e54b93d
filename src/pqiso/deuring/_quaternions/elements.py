"""The arithmetic of a quaternion algebra over Q, and its elements."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cached_property
from math import lcm, prod
from typing import Any, SupportsIndex, Union

from ..._fields import Degree, DivisionByZero, factor_fully, is_from_sage, with_hints
from ..._util.coerce import as_int, describe
from ..._util.errors import InvalidParameters
from ..._util.primes import valuation
from . import hints, sage
from .integers import (
    Rational,
    Table,
    Vector,
    as_ratio,
    combine,
    conjugate,
    divide,
    gcd,
    inner,
    jacobi,
    mpz,
    multiply,
    ratio,
    scale,
)

Scalar = SupportsIndex | Fraction
Operand = Union["Quaternion", Scalar]


def _is_ramified(a: int, b: int, ell: int) -> bool:
    """Whether the Hilbert symbol (a, b) is -1 at an odd prime."""
    m, n = valuation(a, ell), valuation(b, ell)
    u, v = a // ell**m, b // ell**n
    return jacobi((-1) ** (m * n) * u ** (n % 2) * v ** (m % 2) % ell, ell) == -1


@with_hints(hints.ALGEBRA)
class Algebra:
    """What a `QuaternionAlgebra` knows without orders: its elements, and its ramified primes."""

    def __init__(self, a: Rational, b: Rational) -> None:
        self._invariants, one = (a, b), a.denominator * b.denominator
        self._table = Table(*(mpz(int(one * value)) for value in (1, a, b, a * b)))

    @property
    def invariants(self) -> tuple[int | Fraction, int | Fraction]:
        """The squares of i and j."""
        return self._invariants

    @cached_property
    def _ramified(self) -> tuple[int, ...]:
        a, b = (value.numerator * value.denominator for value in self._invariants)
        primes = {ell for n in (a, b) for ell, _ in factor_fully(abs(n), "an invariant")}
        odd = sorted(ell for ell in primes - {2} if _is_ramified(a, b, ell))
        # The number of ramified places is even, and infinity is one if the algebra is definite.
        return (2,) * ((len(odd) + self.is_definite()) % 2) + tuple(odd)

    @property
    def ramified_primes(self) -> list[int]:
        """The finite primes at which the algebra is ramified, in ascending order."""
        return list(self._ramified)

    @property
    def discriminant(self) -> int:
        """The product of the ramified primes, which is the discriminant of a maximal order."""
        return Degree(prod(self._ramified))

    def is_definite(self) -> bool:
        """Whether every non-zero element has a positive norm."""
        return self._table.a < 0 and self._table.b < 0

    @property
    def p(self) -> int:
        """The prime of an algebra that is ramified at one prime and at infinity."""
        if len(self._ramified) != 1:
            primes = ", ".join(map(describe, self._ramified)) or "none"
            raise InvalidParameters(
                "this needs an algebra that is ramified at one prime p and at infinity, but the "
                f"ramified primes of this one are: {primes}"
            )
        return self._ramified[0]

    @property
    def i(self) -> Quaternion:
        """The first generator."""
        return self(0, 1)

    @property
    def j(self) -> Quaternion:
        """The second generator."""
        return self(0, 0, 1)

    @property
    def k(self) -> Quaternion:
        """The product i j."""
        return self(0, 0, 0, 1)

    def __call__(self, a: Scalar = 0, b: Scalar = 0, c: Scalar = 0, d: Scalar = 0) -> Quaternion:
        """The element a + b i + c j + d k, from integers or fractions."""
        pairs = []
        for value in a, b, c, d:
            if (pair := as_ratio(value)) is None:
                if value is a and (b, c, d) == (0, 0, 0) and _is_quaternion(a):
                    return member(self, a)
                raise InvalidParameters(
                    f"a coefficient must be an integer or a Fraction, not {type(value).__name__}"
                )
            pairs.append(pair)
        common = lcm(*(denominator for _, denominator in pairs))
        w, x, y, z = (numerator * (common // denominator) for numerator, denominator in pairs)
        return Quaternion(self, (w, x, y, z), common)

    def to_sage(self) -> Any:
        """Sage's algebra with the same invariants."""
        return sage.algebra(self._invariants)

    def __contains__(self, value: object) -> bool:
        return isinstance(value, Quaternion) and value.algebra == self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Algebra) and self._table == other._table

    def __hash__(self) -> int:
        return hash(self._table)


def table_of(algebra: Algebra) -> Table:
    """The multiplication table."""
    return algebra._table


def _is_quaternion(value: object) -> bool:
    return isinstance(value, Quaternion) or (
        is_from_sage(value) and hasattr(value, "coefficient_tuple")
    )


def check_same(algebra: Algebra, other: Algebra, what: str) -> None:
    """Refuse a value that belongs to another algebra."""
    if other is not algebra and other != algebra:
        raise InvalidParameters(
            f"{what} belongs to the algebra of another prime, or of other invariants"
        )


def member(algebra: Algebra, value: Any) -> Quaternion:
    """An element of this algebra, from one of ours, one of Sage's, or a number."""
    if isinstance(value, Quaternion):
        check_same(algebra, value.algebra, "the quaternion")
        return value
    if not _is_quaternion(value):
        return algebra(value)
    check_same(algebra, Algebra(*sage.invariants(value.parent())), "Sage's quaternion")
    return algebra(*value.coefficient_tuple())


def check_definite(algebra: Algebra, what: str) -> None:
    """Refuse an algebra in which lattices have no shortest elements."""
    if not algebra.is_definite():
        a, b = algebra.invariants
        raise InvalidParameters(
            f"{what} needs a definite algebra, in which i^2 and j^2 are negative, but this one is "
            f"indefinite, with i^2 = {a} and j^2 = {b}"
        )


@with_hints(hints.ELEMENT)
class Quaternion:
    """An element of an algebra, made by calling it. Integers and fractions mix with it freely."""

    __slots__ = ("_algebra", "_denominator", "_numerators")
    __array_ufunc__ = None  # so that numpy's integers defer to the reflected operators

    def __init__(self, algebra: Algebra, numerators: Vector, denominator: int) -> None:
        common = gcd(denominator, *numerators) * (1 if denominator > 0 else -1)
        if common != 1:
            numerators, denominator = divide(numerators, common), denominator // common
        self._algebra, self._numerators, self._denominator = algebra, numerators, denominator

    @property
    def algebra(self) -> Algebra:
        """The algebra that holds the element."""
        return self._algebra

    @property
    def coefficients(self) -> tuple[int | Fraction, ...]:
        """The four coefficients on 1, i, j and k."""
        return tuple(ratio(n, self._denominator) for n in self._numerators)

    def conjugate(self) -> Quaternion:
        """The element with i, j and k negated. On a curve it is the dual endomorphism."""
        return Quaternion(self._algebra, conjugate(self._numerators), self._denominator)

    def norm(self) -> int | Fraction:
        """The reduced norm, which is the element times its conjugate, or the degree on a curve."""
        table, x = table_of(self._algebra), self._numerators
        return ratio(inner(table, x, x), table.one * self._denominator**2)

    def trace(self) -> int | Fraction:
        """The reduced trace, which is the element plus its conjugate."""
        return ratio(2 * self._numerators[0], self._denominator)

    def inverse(self) -> Quaternion:
        """1 / self. A norm of zero raises an error that is NoSolution and ZeroDivisionError."""
        if self and not self.norm():
            raise DivisionByZero("the quaternion has the norm zero, so it has no inverse")
        return self.conjugate() / self.norm()

    def to_sage(self) -> Any:
        """The same element of `algebra.to_sage()`."""
        return sage.element(self._algebra.invariants, self.coefficients)

    def _operand(self, other: object) -> Quaternion | None:
        if isinstance(other, Quaternion) or as_ratio(other) is not None:
            return member(self._algebra, other)
        return None

    def _plus(self, sign: int, other: object) -> Quaternion:
        if (y := self._operand(other)) is None:
            return NotImplemented  # type: ignore[no-any-return]
        weights = y._denominator, sign * self._denominator
        total = combine(weights, (self._numerators, y._numerators))
        return Quaternion(self._algebra, total, self._denominator * y._denominator)

    def __add__(self, other: Operand) -> Quaternion:
        return self._plus(1, other)

    __radd__ = __add__

    def __sub__(self, other: Operand) -> Quaternion:
        return self._plus(-1, other)

    def __rsub__(self, other: Scalar) -> Quaternion:
        return (-self)._plus(1, other)

    def __neg__(self) -> Quaternion:
        return Quaternion(self._algebra, self._numerators, -self._denominator)

    def __mul__(self, other: Operand) -> Quaternion:
        if not isinstance(other, Quaternion):
            return self.__rmul__(other)
        table, y = table_of(self._algebra), member(self._algebra, other)
        product = multiply(table, self._numerators, y._numerators)
        return Quaternion(self._algebra, product, table.one * self._denominator * y._denominator)

    def __rmul__(self, other: Scalar) -> Quaternion:
        if (n := as_ratio(other)) is None:
            return NotImplemented
        return Quaternion(self._algebra, scale(n[0], self._numerators), n[1] * self._denominator)

    def __truediv__(self, other: Operand) -> Quaternion:
        if isinstance(other, Quaternion):
            return self * other.inverse()
        if (n := as_ratio(other)) is None:
            return NotImplemented
        if not n[0]:
            raise DivisionByZero("zero has no inverse")
        return Quaternion(self._algebra, scale(n[1], self._numerators), n[0] * self._denominator)

    def __rtruediv__(self, other: Scalar) -> Quaternion:
        return self.inverse().__rmul__(other)

    def __pow__(self, exponent: SupportsIndex) -> Quaternion:
        k = as_int(exponent, "an exponent")
        base, power = self if k >= 0 else self.inverse(), self._algebra(1)
        for bit in f"{abs(k):b}":
            power = power * power * base if bit == "1" else power * power
        return power

    def __bool__(self) -> bool:
        return any(self._numerators)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Quaternion) and other._algebra != self._algebra:
            return False
        y = self._operand(other)
        return NotImplemented if y is None else fraction_of(self) == fraction_of(y)

    def __hash__(self) -> int:
        coefficients = self.coefficients
        return hash(coefficients if any(coefficients[1:]) else coefficients[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return self._algebra, self.coefficients

    def __repr__(self) -> str:
        terms = [
            f"{value}{name}"
            for value, name in zip(self.coefficients, ("", "*i", "*j", "*k"), strict=True)
            if value
        ]
        return re.sub(r"(?<![\d/])1\*", "", " + ".join(terms)).replace("+ -", "- ") or "0"

    def _repr_latex_(self) -> str:
        return "$" + re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", repr(self)).replace("*", "") + "$"


def fraction_of(x: Quaternion) -> tuple[Vector, int]:
    """The numerators of the coefficients, over their least common denominator."""
    return x._numerators, x._denominator
