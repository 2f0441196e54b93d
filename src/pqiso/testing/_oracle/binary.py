"""The oracle in characteristic 2: small fields GF(2^m), with affine chords and tangents."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from ..._util.errors import InvalidParameters
from .fields import OracleElement, OracleField

# An irreducible polynomial of each degree, with its coefficients as bits.
MODULI = {2: 0x7, 3: 0xB, 4: 0x13, 5: 0x25, 6: 0x43, 7: 0x83, 8: 0x11B, 10: 0x409, 12: 0x1009}


@dataclass(frozen=True, repr=False)
class BinaryField(OracleField):
    """GF(2)[z] modulo `MODULI[degree]`."""

    def __post_init__(self) -> None:
        if self.p != 2 or self.degree not in MODULI:
            raise InvalidParameters(f"the oracle has no field of {self.p}^{self.degree} elements")

    def __call__(self, re: Any, im: int = 0) -> OracleElement:
        return BinaryElement(self, 0).__add__(re)

    def element(self, index: int) -> OracleElement:
        return BinaryElement(self, index % self.order)

    @cached_property
    def quadratic_roots(self) -> dict[OracleElement, OracleElement]:
        """A root of t^2 + t = c, for each c that has one."""
        return {t * t + t: t for t in map(self.element, range(0, self.order, 2))}

    def __repr__(self) -> str:
        return f"GF(2^{self.degree}) = GF(2)[z]/({_polynomial(MODULI[self.degree])})"


def _polynomial(bits: int) -> str:
    powers = [n for n in reversed(range(bits.bit_length())) if bits >> n & 1]
    return "+".join({0: "1", 1: "z"}.get(n, f"z^{n}") for n in powers) or "0"


class BinaryElement(OracleElement):
    """A polynomial in z, whose coefficients are the bits of `re`. An int counts modulo 2."""

    __slots__ = ()

    def __init__(self, field: OracleField, bits: int) -> None:
        self.field, self.re, self.im = field, bits, 0

    def _bits(self, other: Any) -> int:
        bits = self._parts(other)[0]
        return bits if isinstance(other, OracleElement) else bits % 2

    def __add__(self, other: OracleElement | int) -> OracleElement:
        return BinaryElement(self.field, self.re ^ self._bits(other))

    __radd__ = __sub__ = __add__

    def __neg__(self) -> OracleElement:
        return self

    def __mul__(self, other: OracleElement | int) -> OracleElement:
        degree, product = self.field.degree, 0
        for bit in f"{self._bits(other):b}":
            product = product << 1 ^ self.re * int(bit)
            product ^= MODULI[degree] * (product >> degree)
        return BinaryElement(self.field, product)

    __rmul__ = __mul__

    def inverse(self) -> OracleElement:
        if not self:
            raise ZeroDivisionError(f"division by zero in {self.field}")
        return self ** (self.field.order - 2)

    def __truediv__(self, other: OracleElement | int) -> OracleElement:
        return self * BinaryElement(self.field, self._bits(other)).inverse()

    def is_square(self) -> bool:
        return True

    def sqrt(self) -> OracleElement:
        return self ** (self.field.order // 2)

    def __repr__(self) -> str:
        return _polynomial(self.re)


BinaryPoint: TypeAlias = tuple[OracleElement, OracleElement]


@dataclass(frozen=True)
class BinaryCurve:
    """y^2 + xy = x^3 + ax^2 + b, with b != 0."""

    field: BinaryField
    a: OracleElement
    b: OracleElement

    def lift(self, x: OracleElement) -> BinaryPoint | None:
        """A point with that x, or None if x belongs to the twist."""
        if not x:
            return x, self.b.sqrt()
        t = self.field.quadratic_roots.get(x + self.a + self.b / (x * x))
        return None if t is None else (x, x * t)

    def negate(self, P: BinaryPoint | None) -> BinaryPoint | None:
        return P and (P[0], P[0] + P[1])

    def multiply(self, k: int, P: BinaryPoint) -> BinaryPoint | None:
        """[k]P for k >= 0."""
        total = None
        for bit in f"{k:b}":
            total = self.add(self.add(total, total), P if bit == "1" else None)
        return total

    def order_up_to_4(self, P: BinaryPoint | None) -> int | None:
        """The order of P if it is 1, 2 or 4."""
        return 1 if P is None else 2 if not P[0] else 4 if P[0] ** 4 == self.b else None

    def add(self, P: BinaryPoint | None, Q: BinaryPoint | None) -> BinaryPoint | None:
        """P + Q, where None is infinity."""
        if P is None or Q is None:
            return P or Q
        (x1, y1), (x2, y2) = P, Q
        if x1 == x2 and y2 == x1 + y1:
            return None
        slope = x1 + y1 / x1 if x1 == x2 else (y1 + y2) / (x1 + x2)
        x3 = slope * slope + slope + x1 + x2 + self.a
        return x3, slope * (x1 + x3) + x3 + y1
