"""The oracle's Fp and Fp2, on the integers of Python and gmpy2.

They repeat what `pqiso.Fp` and `pqiso.Fp2` do, on purpose: those take their inverses, powers and
roots from the C core, so a fault there would be on both sides of a comparison.
"""

from __future__ import annotations

import operator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from math import gcd
from typing import Any

from gmpy2 import invert, powmod

from ..._util.coerce import as_bounded
from ..._util.errors import InvalidParameters
from ..._util.primes import is_prime, jacobi, valuation


@dataclass(frozen=True)
class OracleField:
    """GF(p^degree) for an odd prime p. Degree 2 adjoins i, whose square is `non_residue`."""

    p: int
    degree: int = 1
    non_residue: int = -1

    def __post_init__(self) -> None:
        if self.p == 2 or not is_prime(self.p):
            raise InvalidParameters(f"p must be an odd prime, not {self.p}")
        if self.degree not in (1, 2):
            raise InvalidParameters(f"degree must be 1 or 2, not {self.degree}")
        if self.degree == 2 and jacobi(self.non_residue, self.p) != -1:
            raise InvalidParameters(f"{self.non_residue} is a square modulo {self.p}")

    def __call__(self, re: Any, im: int = 0) -> OracleElement:
        """The element re + im i. `re` may also be a pair, or an element, such as pqiso's own."""
        if isinstance(re, tuple | list):
            return self(*re) + self(0, im)
        if is_element(re):
            source = as_field(re.field)
            if source != self and (source.p != self.p or re.im):
                raise InvalidParameters(f"an element of {source} is not in {self}")
            return self(re.re, re.im + im)
        if im and self.degree == 1:
            raise InvalidParameters(f"an element of {self} has no imaginary part")
        return OracleElement(self, operator.index(re), operator.index(im))

    def __repr__(self) -> str:
        if self.degree == 1:
            return f"GF({self.p})"
        generator = "" if self.non_residue == -1 else f" with i^2 = {self.non_residue}"
        return f"GF({self.p}^2){generator}"

    @property
    def order(self) -> int:
        """The number of elements."""
        return int(self.p**self.degree)

    @cached_property
    def non_square(self) -> OracleElement:
        """A fixed element that has no square root."""
        candidates = (self(n, self.degree - 1) for n in count())
        return next(x for x in candidates if not x.is_square())

    def element(self, index: int) -> OracleElement:
        """Element number `index`, modulo the order of the field."""
        im, re = divmod(index % self.order, self.p)
        return OracleElement(self, re, im)


@lru_cache(maxsize=256)
def Fp(p: int) -> OracleField:
    return OracleField(p, 1)


@lru_cache(maxsize=256)
def Fp2(p: int, non_residue: int | None = None) -> OracleField:
    """By default i^2 is -1 if that is no square, and otherwise the least number that is none."""
    if non_residue is None:
        non_residue = next((n for n in range(-1, p) if jacobi(n, p) == -1), -1)
    return OracleField(p, 2, (non_residue + 1) % p - 1)


def is_element(value: object) -> bool:
    """Whether a value is a field element of the oracle or of pqiso. Only public names are read."""
    return hasattr(value, "re") and hasattr(value, "im") and hasattr(value, "field")


def as_field(field: Any) -> OracleField:
    """The oracle's copy of a field."""
    if isinstance(field, OracleField):
        return field
    if not (hasattr(field, "p") and hasattr(field, "degree")):
        raise InvalidParameters(
            f"expected a field from pqiso or pqiso.testing, not {type(field).__name__}"
        )
    if field.degree == 1:
        return Fp(field.p)
    if not hasattr(field, "non_residue"):
        raise InvalidParameters("pqiso.testing has only the fields Fp and Fp2, and no other GF")
    return Fp2(field.p, field.non_residue)


class OracleElement:
    """re + im i. It mixes freely with ints, and with pqiso's elements of the same field."""

    __slots__ = ("field", "im", "re")

    def __init__(self, field: OracleField, re: int, im: int = 0) -> None:
        self.field, self.re, self.im = field, re % field.p, im % field.p

    def _parts(self, other: Any) -> tuple[int, int]:
        if isinstance(other, OracleElement) and other.field is self.field:
            return other.re, other.im
        if isinstance(other, int) or not is_element(other):
            return operator.index(other), 0
        if as_field(other.field) != self.field:
            raise InvalidParameters(f"cannot mix elements of {self.field} and {other.field}")
        return other.re, other.im

    def __add__(self, other: OracleElement | int) -> OracleElement:
        try:
            re, im = self._parts(other)
        except TypeError:
            return NotImplemented
        return OracleElement(self.field, self.re + re, self.im + im)

    __radd__ = __add__

    def __sub__(self, other: OracleElement | int) -> OracleElement:
        try:
            re, im = self._parts(other)
        except TypeError:
            return NotImplemented
        return OracleElement(self.field, self.re - re, self.im - im)

    def __rsub__(self, other: int) -> OracleElement:
        return -self + other

    def __neg__(self) -> OracleElement:
        return OracleElement(self.field, -self.re, -self.im)

    def __pos__(self) -> OracleElement:
        return self

    def __mul__(self, other: OracleElement | int) -> OracleElement:
        try:
            re, im = self._parts(other)
        except TypeError:
            return NotImplemented
        field = self.field
        return OracleElement(
            field, self.re * re + field.non_residue * self.im * im, self.re * im + self.im * re
        )

    __rmul__ = __mul__

    def _norm(self) -> int:
        return (self.re**2 - self.field.non_residue * self.im**2) % self.field.p

    def inverse(self) -> OracleElement:
        """1 / self. Zero raises ZeroDivisionError."""
        if not self:
            raise ZeroDivisionError(f"division by zero in {self.field}")
        scale = int(invert(self._norm(), self.field.p))
        return OracleElement(self.field, self.re * scale, -self.im * scale)

    def __truediv__(self, other: OracleElement | int) -> OracleElement:
        if not (is_element(other) or hasattr(other, "__index__")):
            return NotImplemented
        return self * OracleElement(self.field, *self._parts(other)).inverse()

    def __rtruediv__(self, other: int) -> OracleElement:
        return self.inverse() * other

    def __pow__(self, exponent: int) -> OracleElement:
        exponent = operator.index(exponent)
        base = self if exponent >= 0 else self.inverse()
        if base.im == 0 and self.field.p != 2:  # an integer modulo p
            return OracleElement(self.field, int(powmod(base.re, abs(exponent), self.field.p)))
        result = base if exponent else self.field(1)
        for bit in bin(abs(exponent))[3:]:
            result = result * result * base if bit == "1" else result * result
        return result

    def is_square(self) -> bool:
        """Whether the element has a square root in its own field."""
        return jacobi(self.re if self.field.degree == 1 else self._norm(), self.field.p) >= 0

    def sqrt(self) -> OracleElement:
        """One of the two square roots."""
        if not self.is_square():
            raise InvalidParameters(f"{self} is not a square in {self.field}")
        if not self:
            return self
        in_two_powers = self.field.degree == 2 and self.field.non_residue == -1
        return self._root_in_two_powers() if in_two_powers else self._root_by_tonelli_shanks()

    def roots(self, n: int) -> list[OracleElement]:
        """Every element of the field whose n-th power is this one, for n from 1 to 1000.

        They are sorted by (re, im), as in pqiso's own fields.
        """
        n, field = as_bounded(n, "n", 1, 1000), self.field
        if n == 1 or not self:
            return [self]
        ell = next(d for d in range(2, n + 1) if n % d == 0)
        units = field.order - 1
        if self ** (units // gcd(ell, units)) != 1:
            return []
        if units % ell:
            roots = [self ** pow(ell, -1, units)]
        elif ell == 2:
            roots = [root := self.sqrt(), -root]
        else:
            roots = self._roots_of_prime_degree(ell)
        found = (deeper for root in roots for deeper in root.roots(n // ell))
        return sorted(found, key=lambda x: (x.re, x.im))

    def _roots_of_prime_degree(self, ell: int) -> list[OracleElement]:
        """Adleman, Manders and Miller's method, for an ell-th power, where ell divides q - 1."""
        field, units = self.field, self.field.order - 1
        levels = valuation(units, ell)
        rest = units // ell**levels
        samples = (field.element(index + (field.degree - 1) * field.p) for index in count(1))
        generator = next(x for x in samples if x and x ** (units // ell) != 1) ** rest
        root = self ** pow(ell, -1, rest)
        # root^ell / self has order a power of ell. Each round divides that order by ell.
        for level in range(levels - 1):
            while (root**ell / self) ** (ell ** (levels - 2 - level)) != 1:
                root *= generator ** (ell**level)
        return [root * generator ** (k * ell ** (levels - 1)) for k in range(ell)]

    def _root_in_two_powers(self) -> OracleElement:
        """Tonelli and Shanks's time grows with the square of the exponent of 2 in p + 1, which for
        isogeny primes is large."""
        p = self.field.p
        power = self ** ((p - 3) // 4)
        root, excess = power * self, power * power * self  # root^2 = self * excess
        return root * (self.field(0, 1) if excess == -1 else (excess + 1) ** ((p - 1) // 2))

    def _root_by_tonelli_shanks(self) -> OracleElement:
        twos = valuation(self.field.order - 1, 2)
        odd = self.field.order >> twos
        root = self ** (odd // 2 + 1)
        error = root * root / self
        unit = self.field.non_square**odd if error != 1 else error
        while error != 1:
            level, power = 0, error
            while power != 1:
                level, power = level + 1, power * power
            fix = unit ** (1 << (twos - level - 1))
            twos, unit, root = level, fix * fix, root * fix
            error = error * unit
        return root

    def __bool__(self) -> bool:
        return bool(self.re or self.im)

    def __eq__(self, other: Any) -> bool:
        if isinstance(other, int):
            return self.im == 0 and self.re == other % self.field.p
        if is_element(other):
            same_parts = (self.re, self.im) == (other.re, other.im)
            return same_parts and self.field == as_field(other.field)
        return NotImplemented

    def __hash__(self) -> int:
        return hash((self.re, self.im)) if self.im else hash(self.re)

    def __repr__(self) -> str:
        return f"{self.re}+{self.im}i" if self.im else str(self.re)
