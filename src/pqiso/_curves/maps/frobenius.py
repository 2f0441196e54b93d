"""The map (x, y) -> (x^p, y^p), and its dual."""

from __future__ import annotations

from ..._fields import Field, FieldElement, element_of, lowest_terms, ring_over
from ..group.counting import is_supersingular, order_if_countable
from ..group.division import DivisionPolynomials
from ..group.equation import Equation, HasEquation, equation
from ..group.extensions import curve_over
from ..group.point import Point, XPoint, height, make_point, make_x_point, moved, x_or_zero
from .stage import Points, Recipe, Stage, XMap

_LARGEST_WRITTEN_PRIME = 256  # the map on x of [p] has the degree p^2


def _conjugate_curve(curve: Equation) -> Equation:
    """The curve whose coefficients are the images of this one's under Frobenius."""
    B, a2, a4, a6 = (a.frobenius() for a in (curve.B, curve.a2, curve.a4, curve.a6))
    shear = curve.shear and (curve.shear[0].frobenius(), curve.shear[1].frobenius())
    conjugate = Equation(curve.kind, curve.context, B, (a2, a4, a6), curve.order, shear)
    return curve if conjugate == curve else conjugate


def _conjugates(
    points: Points, curve: Equation, y_scale: FieldElement | int, times: int = 1
) -> list[Point | XPoint]:
    xs = (x_or_zero(P).frobenius(times) for P in points)
    return [
        make_point(curve, x, y_scale * height(P).frobenius(times), bool(P))
        if isinstance(P, Point)
        else make_x_point(curve, x, bool(P))
        for P, x in zip(points, xs, strict=True)
    ]


def _twisted_scale(curve: Equation) -> FieldElement:
    """sqrt(d)^p / sqrt(d), for the d of `x_twist`."""
    inside = curve.context
    return inside.non_square ** (inside.field.p // 2)


def hasse_invariant(curve: Equation) -> FieldElement:
    """The pullback of the dual of Frobenius. It takes time in proportion to p."""
    p = curve.field.p
    power = curve.cubic_polynomial().pow_trunc(p // 2, p)
    return element_of(curve.context, power[p - 1]) / curve.B ** (p // 2)


class Frobenius(Stage):
    """The inseparable isogeny of degree p, onto the curve with the conjugate coefficients."""

    def __init__(self, domain: Equation | HasEquation) -> None:
        self.domain = equation(domain)
        self.codomain, self.degree = _conjugate_curve(self.domain), self.domain.field.p

    @property
    def pullback(self) -> FieldElement:
        return self.domain.context.zero

    def push(self, points: Points) -> list[Point | XPoint]:
        return _conjugates(points, self.codomain, 1)

    def push_twisted(self, points: Points) -> list[Point | XPoint]:
        return _conjugates(points, self.codomain, _twisted_scale(self.domain))

    def dual(self) -> list[Stage]:
        return [Verschiebung(self.domain)]

    def over(self, field: Field) -> list[Stage]:
        return [Frobenius(curve_over(self.domain, field))]

    def x_maps(self) -> list[XMap]:
        ring = ring_over(self.domain.context)
        return [(ring.one.left_shift(self.degree), ring.one)]

    def recipe(self) -> Recipe:
        return Frobenius, (self.domain,)


class Verschiebung(Stage):
    """The dual of Frobenius. That is one to one on points, so we undo it and multiply by p."""

    def __init__(self, codomain: Equation | HasEquation) -> None:
        self.codomain = equation(codomain)
        self.domain, self.degree = _conjugate_curve(self.codomain), self.codomain.field.p

    @property
    def pullback(self) -> FieldElement | None:
        inside = self.domain.context
        if is_supersingular(self.domain):
            return inside.zero
        order = order_if_countable(self.domain) if inside.degree == 1 else None
        return None if order is None else inside.field(1 - order)  # the trace of Frobenius

    def push(self, points: Points) -> list[Point | XPoint]:
        return [self.degree * P for P in _conjugates(points, self.codomain, 1, -1)]

    def push_twisted(self, points: Points) -> list[Point | XPoint]:
        scale = 1 / _twisted_scale(self.domain).frobenius(-1)
        preimages = _conjugates(points, self.codomain.x_twist(), scale, -1)
        return [moved(self.degree * P, self.codomain) for P in preimages]

    def dual(self) -> list[Stage]:
        return [Frobenius(self.codomain)]

    def over(self, field: Field) -> list[Stage]:
        return [Verschiebung(curve_over(self.codomain, field))]

    def x_maps(self) -> list[XMap]:
        """[p] is a function of x^p, and that function is ours."""
        ring, p = ring_over(self.domain.context), self.degree
        if p > _LARGEST_WRITTEN_PRIME:
            return super().x_maps()
        N, D = lowest_terms(*DivisionPolynomials(self.codomain).x_of_multiple(p))
        return [(ring.of_scalars(N.coeffs()[::p]), ring.of_scalars(D.coeffs()[::p]))]

    def recipe(self) -> Recipe:
        return Verschiebung, (self.codomain,)
