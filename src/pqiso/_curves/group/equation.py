"""The inside of a curve. Every curve is B y^2 = x^3 + a2 x^2 + a4 x + a6 to the algorithms.

A Montgomery curve has a4 = 1 and a6 = 0. A long Weierstrass equation gets this shape by completing
the square, so the y that its points store is the user's y + (a1 x + a3) / 2. We call that the
point's height. It changes sign with the point.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..._fields import (
    FieldContext,
    FieldElement,
    Polynomial,
    context_of,
    cubic_roots,
    latex_sum,
    multiply_add,
    ring_over,
    sqrt_or_none,
)
from ..._util import tuning
from .montgomery_forms import refuse_characteristic_3


class Kind(Enum):
    """The public class of a curve. Isogenies end at a curve of the kind that they start from."""

    MONTGOMERY = "Curve"
    WEIERSTRASS = "EllipticCurve"
    BARE = "a curve for our own use, whose equation need not suit either class"


class MontgomeryForm:
    """(x, y) -> (scale (x - root), y) takes a curve to the Montgomery curve with this A."""

    def __init__(
        self,
        source: Equation,
        A: FieldElement,
        root: FieldElement,
        scale: FieldElement,
        inverse_scale: FieldElement,
    ) -> None:
        self.root, self.scale, self.inverse_scale = root, scale, inverse_scale
        self._A, self._B, self._order = A, source.B, source.order

    @cached_property
    def form(self) -> Equation:
        """The Montgomery equation."""
        return montgomery_equation(
            context_of(self._A), self._A, self._B * self.scale**3, self._order
        )

    @cached_property
    def shift(self) -> FieldElement:
        """The image of x = 0."""
        return -self.scale * self.root

    def forth(self, x: FieldElement) -> FieldElement:
        return multiply_add(self.scale, x, self.shift)

    def back(self, x: FieldElement) -> FieldElement:
        return multiply_add(self.inverse_scale, x, self.root)


class Frame(NamedTuple):
    """How one native call sees a curve: encoded, and after the change `via` if there is one."""

    curve: bytes
    is_montgomery: bool
    via: MontgomeryForm | None = None


class Equation:
    """What points and maps know of their curve. `order` is the number of points, once known."""

    __slots__ = (
        "B",
        "_calls",
        "_curve",
        "_frame",
        "_montgomery",
        "_twist",
        "a2",
        "a4",
        "a6",
        "context",
        "field",
        "kind",
        "order",
        "shear",
    )

    def __init__(
        self,
        kind: Kind,
        context: FieldContext,
        B: FieldElement,
        cubic: tuple[FieldElement, FieldElement, FieldElement],
        order: int | None = None,
        shear: tuple[FieldElement, FieldElement] | None = None,
    ) -> None:
        self.kind, self.context, self.field, self.order = kind, context, context.field, order
        self.B = context.one if B is context.one or context.one == B else B
        self.a2, self.a4, self.a6 = cubic
        self.shear = shear  # (a1 / 2, a3 / 2), unless both are zero
        self._curve: HasEquation | None = None
        self._twist: Equation | None = None
        self._frame: Frame | None = None
        self._montgomery: tuple[MontgomeryForm | None] | None = None
        self._calls = 0

    @property
    def curve(self) -> Any:
        """The public curve, which is a Curve or an EllipticCurve as `kind` says."""
        if self._curve is None:
            self.belong_to(object.__new__(CURVE_CLASSES[self.kind]))
        return self._curve

    def belong_to(self, curve: HasEquation) -> None:
        """Become the inside of this curve."""
        self._curve, curve._equation = curve, self

    @property
    def _equation(self) -> Equation:
        return self

    def _key(self) -> tuple[object, ...]:
        return self.kind, self.a2, self.B, self.a4, self.a6, self.shear

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Equation) and self._key() == other._key())

    def __hash__(self) -> int:
        return hash((self.a2, self.B, self.a4, self.a6))

    @property
    def is_montgomery(self) -> bool:
        return not self.a6 and self.a4 == self.context.one

    def cubic(self, x: FieldElement) -> FieldElement:
        """The right-hand side."""
        return ((x + self.a2) * x + self.a4) * x + self.a6

    def cubic_slope(self, x: FieldElement) -> FieldElement:
        """The derivative of the right-hand side."""
        return (3 * x + 2 * self.a2) * x + self.a4

    def cubic_polynomial(self) -> Polynomial:
        """The right-hand side, as a polynomial."""
        return ring_over(self.context)([self.a6, self.a4, self.a2, self.context.one])

    def centred(self) -> tuple[FieldElement, FieldElement]:
        """(a, b) such that the right-hand side is t^3 + a t + b at t = x + a2 / 3."""
        centre = self.a2 / -3
        return self.cubic_slope(centre), self.cubic(centre)

    def cubic_discriminant(self) -> FieldElement:
        """The discriminant of the right-hand side, which is zero for a singular curve."""
        a, b, c = self.a2, self.a4, self.a6
        return (a * a - 4 * b) * b * b + ((18 * b - 4 * a * a) * a - 27 * c) * c

    def a_invariants(self) -> tuple[FieldElement, ...]:
        """(a1, a2, a3, a4, a6) of the equation as the user gave it, apart from B."""
        u, v = self.shear or (self.context.zero, self.context.zero)
        return 2 * u, self.a2 - u * u, 2 * v, self.a4 - 2 * u * v, self.a6 - v * v

    def without_B(self) -> tuple[FieldElement, ...]:
        """The same for the isomorphic curve that (x, y) -> (B x, B^2 y) reaches, whose B is 1."""
        B, (a1, a2, a3, a4, a6) = self.B, self.a_invariants()
        return a1, a2 * B, a3, a4 * B**2, a6 * B**3

    def height(self, x: FieldElement, y: FieldElement) -> FieldElement:
        """The height of the user's point (x, y)."""
        return y if self.shear is None else y + self.shear[0] * x + self.shear[1]

    def y(self, x: FieldElement, height: FieldElement) -> FieldElement:
        """The user's y-coordinate of a point."""
        return height if self.shear is None else height - self.shear[0] * x - self.shear[1]

    def sum_and_difference(
        self, x1: FieldElement, x2: FieldElement
    ) -> tuple[FieldElement, FieldElement, FieldElement]:
        """(a, b, c) such that x(P + Q) and x(P - Q) are the roots of a x^2 - 2 b x + c.

        x1 and x2 are x(P) and x(Q). Then a x(P - Q) = b + 2 B y(P) y(Q), for the heights y.
        """
        total, product = x1 + x2, x1 * x2
        b = (product + self.a4) * total + 2 * (self.a2 * product + self.a6)
        return (x1 - x2) ** 2, b, (product - self.a4) ** 2 - 4 * self.a6 * (total + self.a2)

    def short_coefficients(self) -> tuple[FieldElement, FieldElement]:
        """(a, b) of the isomorphic curve y^2 = x^3 + a x + b."""
        refuse_characteristic_3(self.field)
        (a, b), scale = self.centred(), self.B.inverse()
        return a * scale**2, b * scale**3

    def j_invariant(self) -> FieldElement:
        return 256 * (self.a2 * self.a2 - 3 * self.a4) ** 3 / self.cubic_discriminant()

    def latex(self) -> str:
        """The equation as the user gave it."""
        B, a1, a2, a3, a4, a6 = map(self.context.latex, (self.B, *self.a_invariants()))
        left = latex_sum([(B, "y^2"), (a1, "xy"), (a3, "y")])
        return f"{left} = {latex_sum([('1', 'x^3'), (a2, 'x^2'), (a4, 'x'), (a6, '')])}"

    # Twists

    @property
    def twisted_order(self) -> int | None:
        """The order of the quadratic twist, if the curve's is known."""
        return self.order and 2 * self.context.size + 2 - self.order

    def twisted_coefficient(self) -> FieldElement:
        """The B of a Montgomery curve's quadratic twist: 1 if that is possible."""
        return self.context.non_square if self.B.is_square() else self.context.one

    def x_twist(self) -> Equation:
        """The quadratic twist that shares the curve's x-coordinates.

        Its point (x, y) stands for (x, y sqrt(d)) on the curve, for the field's `non_square` d.
        """
        if self._twist is None:
            self._twist = self.with_B(self.B * self.context.non_square)
        self._twist.order = self._twist.order or self.twisted_order
        return self._twist

    def side(self, twisted: bool) -> Equation:
        """The curve itself, or its `x_twist()`."""
        return self.x_twist() if twisted else self

    def with_B(self, B: FieldElement) -> Equation:
        """A bare curve with the same cubic."""
        return Equation(Kind.BARE, self.context, B, (self.a2, self.a4, self.a6))

    # The native core is fastest on Montgomery curves, so other curves borrow one when they can.

    @property
    def encoded(self) -> bytes:
        """The curve as the native core reads it."""
        return self.plain_frame.curve

    @property
    def plain_frame(self) -> Frame:
        """The curve in its own coordinates."""
        if self._frame is None:
            data = self.context.encode((self.a2, self.B, self.a4, self.a6))
            self._frame = Frame(data, self.is_montgomery)
        return self._frame

    def frame(self) -> Frame:
        """The best coordinates for a native call. Ask once a call: the answer may change."""
        plain = self.plain_frame
        if plain.is_montgomery or (via := self.montgomery_form()) is None:
            return plain
        return Frame(via.form.encoded, True, via)

    def montgomery_form(self, *, eager: bool = False) -> MontgomeryForm | None:
        """None if the curve has no Montgomery form, or is not yet worth the search for one."""
        if self._montgomery is None:
            self._calls += 1
            # The roots of a cubic cost more than they save over a field of higher degree.
            worth = self._calls >= tuning.CALLS_WORTH_A_MONTGOMERY_FORM and self.field.degree <= 2
            if not (eager or worth) and self.a6:
                return None
            self._montgomery = (self._find_montgomery_form(),)
        return self._montgomery[0]

    def settle_montgomery_form(self, via: MontgomeryForm | None) -> None:
        """Spare the search. No result depends on the form, so None is always safe."""
        self._montgomery = (via,)

    def _find_montgomery_form(self) -> MontgomeryForm | None:
        if self.order is not None and self.order % 4:
            return None
        for root in cubic_roots(self.a2, self.a4, self.a6):
            if (inverse := sqrt_or_none(self.cubic_slope(root))) is not None:
                scale = inverse.inverse()
                A = (3 * root + self.a2) * scale
                return MontgomeryForm(self, A, root, scale, inverse)
        return None


def montgomery_equation(
    context: FieldContext, A: FieldElement, B: FieldElement, order: int | None = None
) -> Equation:
    """B y^2 = x^3 + A x^2 + x."""
    return Equation(Kind.MONTGOMERY, context, B, (A, context.one, context.zero), order)


class HasEquation:
    """A curve, or a point on one."""

    __slots__ = ("_equation",)
    _equation: Equation


# The classes build on points and maps, so each enters itself here.
CURVE_CLASSES: dict[Kind, type[HasEquation]] = {}

# The type of a point's or an isogeny's curve. Where none is named, only the user knows it.
if TYPE_CHECKING:
    import typing_extensions

    C_co = typing_extensions.TypeVar("C_co", bound=HasEquation, covariant=True, default=Any)
    D_co = typing_extensions.TypeVar("D_co", bound=HasEquation, covariant=True, default=Any)
else:
    C_co, D_co = TypeVar("C_co", covariant=True), TypeVar("D_co", covariant=True)

# The equation of a curve or a point. An equation gives itself.
equation: Callable[[HasEquation | Equation], Equation] = operator.attrgetter("_equation")
