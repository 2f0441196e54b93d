"""Isogenies given by their rational maps, in Python: the cases that the native formulas exclude."""

from __future__ import annotations

from collections.abc import Sequence

from ..._fields import FieldElement, context, sqrt_or_none
from ..group.equation import Equation, montgomery_equation
from ..group.montgomery_forms import no_montgomery_codomain
from ..group.point import Point, XPoint, height, infinity, make_point, make_x_point, x_or_zero

# The highest coefficient comes first.
_Coefficients = Sequence[FieldElement]


def _value_and_slope(
    polynomial: _Coefficients, x: FieldElement
) -> tuple[FieldElement, FieldElement]:
    value, slope = polynomial[0], context(x.field).zero
    for coefficient in polynomial[1:]:
        value, slope = value * x + coefficient, slope * x + value
    return value, slope


class RationalMap:
    """(x, y) -> (f(x), y f'(x)), where f is numerator / denominator.

    The codomain has the coefficient A, but no true B.
    """

    def __init__(
        self,
        domain: Equation,
        A: FieldElement,
        numerator: _Coefficients,
        denominator: _Coefficients,
    ) -> None:
        self.codomain = montgomery_equation(domain.context, A, domain.B, domain.order)
        self.numerator, self.denominator = numerator, denominator

    @property
    def leading(self) -> FieldElement:
        """The limit of f(x) / x."""
        return self.numerator[0] / self.denominator[0]

    def push(self, points: Sequence[Point | XPoint]) -> list[Point | XPoint]:
        return [self._image(point) for point in points]

    def _image(self, point: Point | XPoint) -> Point | XPoint:
        bottom, bottom_slope = _value_and_slope(self.denominator, x_or_zero(point))
        if not (point and bottom):
            zero = infinity(self.codomain)
            return zero if isinstance(point, Point) else zero.x_only()
        top, top_slope = _value_and_slope(self.numerator, x_or_zero(point))
        inverse = bottom.inverse()
        x = top * inverse
        if isinstance(point, XPoint):
            return make_x_point(self.codomain, x)
        slope = (top_slope - x * bottom_slope) * inverse
        return make_point(self.codomain, x, height(point) * slope)


def four_isogeny_above_origin(curve: Equation, x: FieldElement) -> RationalMap:
    """The kernel is the point with x = 1 or -1 (Costello, Longa and Naehrig, (4) and (5))."""
    one, A = curve.context.one, x * curve.a2
    # (t + 1)^2 (t^2 + A t + 1) / ((2 - A) t (t - 1)^2), where t is the sign times the variable.
    numerator = [one, x * (A + 2), 2 * A + 2, x * (A + 2), one]
    denominator = [x * (2 - A), 2 * (A - 2), x * (2 - A), curve.context.zero]
    return RationalMap(curve, 2 * (A + 6) / (A - 2), numerator, denominator)


def two_isogeny_at_origin(curve: Equation) -> RationalMap:
    """x + A + 1/x reaches the cubic with the roots 0, A + 2, A - 2. One must become the origin."""
    zero, one, A = curve.context.zero, curve.context.one, curve.a2
    for root, slope in (zero, A * A - 4), (A + 2, 4 * (A + 2)), (A - 2, 4 * (2 - A)):
        if (scale := sqrt_or_none(slope)) is not None:
            numerator, denominator = [one, A - root, one], [scale, zero]
            return RationalMap(curve, (3 * root - 2 * A) / scale, numerator, denominator)
    raise no_montgomery_codomain(curve.field)
