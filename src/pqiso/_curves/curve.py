"""Montgomery curves B y^2 = x^3 + A x^2 + x."""

from __future__ import annotations

from collections.abc import Sized
from typing import Any, SupportsIndex, cast

from .._fields import (
    ElementLike,
    Field,
    FieldElement,
    NoMontgomeryForm,
    NotOnCurve,
    as_field,
    context,
    is_from_sage,
)
from .._util.errors import InvalidParameters
from .cubic_curve import CubicCurve
from .elliptic_curve import EllipticCurve
from .group import counting, montgomery_forms, serialised
from .group.equation import CURVE_CLASSES, Kind, montgomery_equation
from .group.point import Point, make_point


class Curve(CubicCurve):
    """The Montgomery curve B y^2 = x^3 + A x^2 + x over a finite field.

    `order`, the number of points, spares counting an ordinary curve over a large field.
    """

    __slots__ = ()

    def __init__(
        self,
        field: Field,
        A: ElementLike,
        B: ElementLike = 1,
        *,
        order: SupportsIndex | None = None,
    ) -> None:
        inside = context(as_field(field))
        if any(isinstance(c, Sized) and not is_from_sage(c) for c in (A, B)):
            raise InvalidParameters(
                "a coefficient of a Curve is one element, not a list or a pair: write "
                "EllipticCurve(F, [a, b]) for y^2 = x^3 + a x + b, "
                "or Curve(F, F(5, 7)) for A = 5 + 7 t"
            )
        A, B = inside.member(A), inside.member(B)
        if not B or A * A == 4:
            raise InvalidParameters("the curve is singular: B must not be 0, nor A be 2 or -2")
        montgomery_equation(inside, A, B).belong_to(self)
        counting.accept_order(self._equation, order)

    @classmethod
    def from_j_invariant(cls, field: Field, j: ElementLike) -> Curve:
        """A curve with this j-invariant and B = 1, or NoMontgomeryForm. Equal j, equal curve."""
        return cls(field, montgomery_forms.coefficient_from_j(context(as_field(field)).member(j)))

    @classmethod
    def from_weierstrass(cls, field: Field, a: ElementLike, b: ElementLike) -> Curve:
        """A curve whose `to_weierstrass()` is y^2 = x^3 + a x + b, or NoMontgomeryForm."""
        member = context(as_field(field)).member
        return cls(field, *montgomery_forms.from_weierstrass(member(a), member(b)))

    @classmethod
    def from_edwards(cls, field: Field, a: ElementLike, d: ElementLike) -> Curve:
        """The curve whose `to_edwards()` is a x^2 + y^2 = 1 + d x^2 y^2."""
        member = context(as_field(field)).member
        return cls(field, *montgomery_forms.from_edwards(member(a), member(d)))

    @classmethod
    def from_bytes(cls, field: Field, data: bytes) -> Curve:
        """The curve over this field whose `to_bytes()` this is."""
        _, (A, B) = serialised.read(field, data, [serialised.MONTGOMERY], "a Montgomery curve")
        return cls(field, A, B)

    @property
    def A(self) -> FieldElement:
        """The coefficient of x^2."""
        return self._equation.a2

    @property
    def B(self) -> FieldElement:
        """The coefficient of y^2."""
        return self._equation.B

    def to_bytes(self) -> bytes:
        """The byte 0x10, then A and B. The field is not included."""
        return serialised.write(serialised.MONTGOMERY, (self.A, self.B))

    def to_edwards(self) -> tuple[FieldElement, FieldElement]:
        """(a, d) of a x^2 + y^2 = 1 + d x^2 y^2, reached by (x, y) -> (x / y, (x-1) / (x+1))."""
        return (self.A + 2) / self.B, (self.A - 2) / self.B

    def twist(self) -> Curve:
        """The quadratic twist, with the same A. Its B is 1 if that is possible.

        At j = 1728 over a field of 3 mod 4 elements, it is isomorphic to the curve itself.
        `twists()` has the other curve with that j-invariant.
        """
        form = self._equation
        B, order = form.twisted_coefficient(), form.twisted_order
        return cast(Curve, montgomery_equation(form.context, self.A, B, order).curve)

    def twists(self) -> list[Any]:
        """One curve of each isomorphism class with this j-invariant, starting with the curve.

        Each is a Curve if it has a Montgomery form, and otherwise an EllipticCurve.
        """
        found: list[Any] = [self]
        quadratic = self.twist()
        for other in EllipticCurve(self.field, self.to_weierstrass()).twists()[1:]:
            if quadratic.is_isomorphic(other):
                found.append(quadratic)
                continue
            try:
                found.append(Curve.from_weierstrass(self.field, *other.to_weierstrass()))
            except NoMontgomeryForm:
                found.append(other)
        return found

    def point_from_edwards(self, x: ElementLike, y: ElementLike) -> Point[Curve]:
        """The point that is (x, y) on `to_edwards()`."""
        x, y = map(self._equation.context.member, (x, y))
        a, d = self.to_edwards()
        if a * x * x + y * y != 1 + d * (x * y) ** 2:
            raise NotOnCurve("the point does not satisfy a x^2 + y^2 = 1 + d x^2 y^2")
        if not x:
            return self.infinity if y == 1 else self.point(0, 0)
        u = (1 + y) / (1 - y)
        return make_point(self._equation, u, u / x)

    def __reduce__(self) -> tuple[Any, ...]:
        return Curve, (self.field, self.A, self.B), self.__getstate__()

    def __repr__(self) -> str:
        twist = "" if self.B == 1 else f", B={self.B}"
        return f"Curve({self.field!r}, A={self.A}{twist})"


CURVE_CLASSES[Kind.MONTGOMERY] = Curve
