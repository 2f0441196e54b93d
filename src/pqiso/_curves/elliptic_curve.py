"""Curves in Weierstrass form, over any field of characteristic above 3."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from math import gcd
from typing import Any, SupportsIndex, cast

from .._fields import ElementLike, Field, FieldElement, as_field, context
from .._util.batch import checked_items
from .._util.errors import InvalidParameters
from .cubic_curve import CubicCurve
from .group import counting, serialised
from .group.equation import CURVE_CLASSES, Equation, Kind


def _coefficients_from_j(j: FieldElement) -> tuple[ElementLike, ElementLike]:
    """The curve that Sage picks."""
    if not j or j == 1728:
        return (1, 0) if j else (0, 1)
    k = j - 1728
    return -3 * j * k, -2 * j * k * k


class EllipticCurve(CubicCurve):
    """A Weierstrass curve over a finite field with p > 3.

    Two coefficients [a, b] give y^2 = x^3 + a x + b. Five, [a1, a2, a3, a4, a6], give
    y^2 + a1 x y + a3 y = x^3 + a2 x^2 + a4 x + a6. `j=` gives a curve with that j-invariant,
    and needs no field if j is an element.

    `order`, the number of points, spares counting an ordinary curve over a large field.
    """

    __slots__ = ()

    def __init__(
        self,
        field: Field | None = None,
        coefficients: Iterable[ElementLike] | None = None,
        *,
        j: ElementLike | None = None,
        order: SupportsIndex | None = None,
    ) -> None:
        if field is None:
            if not isinstance(j, FieldElement):
                raise InvalidParameters("the field must come first, as in EllipticCurve(F, j=0)")
            field = j.field
        inside = context(as_field(field))
        if field.p == 3:
            raise InvalidParameters("an EllipticCurve needs p above 3; a Curve takes p = 3")
        if j is not None and coefficients is None:
            coefficients = _coefficients_from_j(inside.member(j))
        elif j is not None or coefficients is None:
            raise InvalidParameters("give either the curve's coefficients or its j-invariant, j=")
        given = checked_items(coefficients, "coefficients", inside.member, most=5)
        if len(given) not in (2, 5):
            raise InvalidParameters(
                f"a curve takes [a, b] or [a1, a2, a3, a4, a6], not {len(given)} coefficients"
            )
        a1, a2, a3, a4, a6 = [inside.zero] * (5 - len(given)) + given
        u, v = a1 / 2, a3 / 2
        cubic = a2 + u * u, a4 + a1 * v, a6 + v * v
        shear = (u, v) if u or v else None
        Equation(Kind.WEIERSTRASS, inside, inside.one, cubic, None, shear).belong_to(self)
        if not self._equation.cubic_discriminant():
            raise InvalidParameters("the curve is singular: its discriminant is zero")
        counting.accept_order(self._equation, order)

    @classmethod
    def from_j_invariant(cls, field: Field, j: ElementLike) -> EllipticCurve:
        """The curve with this j-invariant that Sage's `EllipticCurve(j=j)` gives."""
        return cls(field, j=j)

    @classmethod
    def from_bytes(cls, field: Field, data: bytes) -> EllipticCurve:
        """The curve over this field whose `to_bytes()` this is."""
        _, coefficients = serialised.read(field, data, [serialised.WEIERSTRASS], "an EllipticCurve")
        return cls(field, coefficients)

    def a_invariants(self) -> tuple[FieldElement, ...]:
        """The coefficients (a1, a2, a3, a4, a6)."""
        return self._equation.a_invariants()

    def discriminant(self) -> FieldElement:
        """The discriminant of the equation, which is never zero."""
        return 16 * self._equation.cubic_discriminant()

    def to_bytes(self) -> bytes:
        """The byte 0x11, then the five coefficients. The field is not included."""
        return serialised.write(serialised.WEIERSTRASS, self.a_invariants())

    def twist(self) -> EllipticCurve:
        """The quadratic twist. Its x-coordinates are the curve's, times a fixed non-square.

        At j = 1728 over a field of 3 mod 4 elements, it is isomorphic to the curve itself.
        `twists()` has the other curve with that j-invariant.
        """
        form = self._equation
        d = form.context.non_square
        cubic = d * form.a2, d**2 * form.a4, d**3 * form.a6
        twist = Equation(form.kind, form.context, form.B, cubic, form.twisted_order)
        return cast(EllipticCurve, twist.curve)

    def twists(self) -> list[EllipticCurve]:
        """One curve of each isomorphism class with this j-invariant, starting with the curve.

        There are two, but four at j = 1728 if q = 1 mod 4, and six at j = 0 if q = 1 mod 3.
        """
        (a, b), inside, q = self.to_weierstrass(), self._equation.context, self.field.size
        if a and b:
            return [self, self.twist()]
        classes = gcd(4 if a else 6, q - 1)
        non_squares = (d for d in map(inside.sample, count()) if not d.is_square())
        d = next(d for d in non_squares if classes != 6 or d ** ((q - 1) // 3) != 1)
        return [self, *(EllipticCurve(self.field, (a * d**k, b * d**k)) for k in range(1, classes))]

    def _shortest(self) -> list[FieldElement]:
        coefficients = list(self.a_invariants())
        return coefficients if any(coefficients[:3]) else coefficients[3:]

    def __reduce__(self) -> tuple[Any, ...]:
        return EllipticCurve, (self.field, self._shortest()), self.__getstate__()

    def __repr__(self) -> str:
        return f"EllipticCurve({self.field!r}, {self._shortest()})"


CURVE_CLASSES[Kind.WEIERSTRASS] = EllipticCurve
