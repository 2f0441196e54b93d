"""Isomorphisms between curves of either class."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..._fields import (
    Field,
    FieldElement,
    NoSolution,
    both_roots,
    quadratic_roots,
    ring_over,
    roots,
    sort_key,
)
from ..group.equation import Equation, Kind, equation, montgomery_equation
from ..group.extensions import curve_over
from ..group.montgomery_forms import no_montgomery_codomain, refuse_characteristic_3
from ..group.point import Point, XPoint, make_x_point, rescaled
from .stage import Points, Recipe, Stage, XMap, push_all, separable_pullback

# If a kernel lacks any x-coordinate in the field, it lacks about a quarter of them or more.
_MAX_SAMPLES = 256


@dataclass(eq=False)
class Isomorphism(Stage):
    """(x, y) -> (x_scale * (x - root), y_scale * y), where y is a point's height."""

    domain: Equation
    codomain: Equation
    root: FieldElement
    x_scale: FieldElement
    y_scale: FieldElement
    degree: int = 1

    def recipe(self) -> Recipe:
        return Isomorphism, (self.domain, self.codomain, self.root, self.x_scale, self.y_scale)

    def __post_init__(self) -> None:  # a pickle holds public curves
        self.domain, self.codomain = equation(self.domain), equation(self.codomain)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Isomorphism.__init__(self, **state)  # the form of pickles up to release ff2cbb5

    @classmethod
    def times(cls, curve: Equation, sign: int) -> Isomorphism:
        """Multiplication by 1 or -1."""
        return cls(curve, curve, curve.field(0), curve.field(1), curve.field(sign))

    @classmethod
    def with_pullback(cls, domain: Equation, codomain: Equation, u: FieldElement) -> Isomorphism:
        """The one with this pullback, which the caller knows to exist."""
        refuse_characteristic_3(domain.field)
        scaling = u.inverse()
        x_scale = scaling * scaling * codomain.B / domain.B
        root = (codomain.a2 / x_scale - domain.a2) / 3
        return cls(domain, codomain, root, x_scale, scaling * x_scale)

    @classmethod
    def closing(cls, stages: Sequence[Stage], whole: Stage) -> Isomorphism:
        """The one that makes `whole` of separable stages with the same kernel."""
        middle, end = stages[-1].codomain, whole.codomain
        u = separable_pullback(end, [whole]) / separable_pullback(end, stages)
        if end.field.p > 3:
            return cls.with_pullback(middle, end, u)
        # In characteristic 3 the pullback does not fix the shift of x, so a point must.
        x_scale = end.B / (middle.B * u * u)
        xs = map(end.context.sample, range(_MAX_SAMPLES))
        points = (make_x_point(whole.domain, x) for x in xs)
        if (point := next((P for P in points if whole.push([P])[0]), None)) is None:
            raise NoSolution("the kernel holds every x-coordinate in the field")
        root = push_all(stages, [point])[0].x - whole.push([point])[0].x / x_scale
        return cls(middle, end, root, x_scale, x_scale / u)

    @classmethod
    def centring(cls, curve: Equation) -> Isomorphism:
        """The shift of x that removes the term in x^2."""
        inside = curve.context
        centred = Equation(Kind.BARE, inside, curve.B, (inside.zero, *curve.centred()), curve.order)
        return cls(curve, centred, curve.a2 / -3, inside.one, inside.one)

    @classmethod
    def to_weierstrass(cls, curve: Equation) -> Isomorphism:
        """The map onto the EllipticCurve with the coefficients `curve.to_weierstrass()`."""
        inside, scale = curve.context, curve.B.inverse()
        cubic = inside.zero, *curve.short_coefficients()
        short = Equation(Kind.WEIERSTRASS, inside, inside.one, cubic, curve.order)
        return cls(curve, short, curve.a2 / -3, scale, scale)

    @property
    def pullback(self) -> FieldElement:
        return self.x_scale / self.y_scale

    def push(self, points: Points) -> list[Point | XPoint]:
        x_map = self.x_scale, -self.x_scale * self.root
        return rescaled(points, self.codomain, x_map, lambda: self.y_scale)

    def dual(self) -> list[Isomorphism]:
        root = -self.root * self.x_scale
        return [Isomorphism(self.codomain, self.domain, root, 1 / self.x_scale, 1 / self.y_scale)]

    def then(self, second: Isomorphism) -> Isomorphism:
        """The composition."""
        root = self.root + second.root / self.x_scale
        scales = self.x_scale * second.x_scale, self.y_scale * second.y_scale
        return Isomorphism(self.domain, second.codomain, root, *scales)

    def over(self, field: Field) -> list[Stage]:
        ends = curve_over(self.domain, field), curve_over(self.codomain, field)
        return [Isomorphism(*ends, field(self.root), field(self.x_scale), field(self.y_scale))]

    def x_maps(self) -> list[XMap]:
        ring = ring_over(self.domain.context)
        return [(ring([-self.root * self.x_scale, self.x_scale]), ring.one)]


def montgomery_by_x_map(
    curve: Equation, like: Equation, root: FieldElement, scale: FieldElement
) -> Isomorphism:
    """x -> scale (x - root). The codomain keeps the B of `like` if that names the right twist."""
    B = like.B if (curve.B * scale * like.B).is_square() else like.twisted_coefficient()
    A, y_scale = (3 * root + curve.a2) * scale, scale * (scale * curve.B / B).sqrt()
    codomain = montgomery_equation(curve.context, A, B, curve.order)
    return Isomorphism(curve, codomain, root, scale, y_scale)


def onto_montgomery_curve(curve: Equation, like: Equation) -> Isomorphism:
    """The map onto a Montgomery form, which keeps the B of `like` if it can."""
    if (via := curve.montgomery_form(eager=True)) is None:
        raise no_montgomery_codomain(curve.field)
    return montgomery_by_x_map(curve, like, via.root, via.scale)


def matched(extended: Stage, original: Stage) -> list[Stage]:
    """`original` over a larger field, from a stage over that field with the same kernel.

    The two may differ by an isomorphism, because each takes square roots in its own field.
    """
    field = extended.domain.field
    end = curve_over(original.codomain, field)
    u = field(separable_pullback(original.domain, [original])) / separable_pullback(end, [extended])
    if field.p == 3 and extended.codomain == end and u * u == 1 and original.degree % 2:
        return [extended, Isomorphism.times(end, 1 if u == 1 else -1)]  # both fix x = 0
    return [extended, Isomorphism.with_pullback(extended.codomain, end, u)]


def _montgomery_x_maps(
    before: Equation, after: Equation
) -> Iterator[tuple[FieldElement, FieldElement]]:
    """Try each point of order 2 as the new origin. This works in characteristic 3 too."""
    for root in [before.context.zero, *quadratic_roots(before.a2, before.a4)]:
        for scale in sorted(both_roots(1 / before.cubic_slope(root)), key=sort_key):
            if (3 * root + before.a2) * scale == after.a2:
                yield root, scale


def _x_maps(before: Equation, after: Equation) -> Iterator[tuple[FieldElement, FieldElement]]:
    """Scaling the centred x by s multiplies the centred coefficients by s^2 and s^3."""
    (a, b), (c, d), inside = before.centred(), after.centred(), before.context
    if (bool(a), bool(b)) != (bool(c), bool(d)):
        return
    if a and b:
        scales = [a * d / (b * c)]
    elif a:
        scales = sorted(both_roots(c / a), key=sort_key)
    else:
        scales = roots([-d / b, inside.zero, inside.zero, inside.one])
    for scale in scales:
        if a * scale**2 == c:
            yield (after.a2 / scale - before.a2) / 3, scale


def isomorphisms(domain: Equation, codomain: Equation) -> Iterator[Isomorphism]:
    """All of them over the field. The identity, if it fits, comes first."""
    montgomery = domain.kind is Kind.MONTGOMERY and codomain.kind is Kind.MONTGOMERY
    for root, x_scale in (_montgomery_x_maps if montgomery else _x_maps)(domain, codomain):
        for y_scale in sorted(both_roots(domain.B * x_scale**3 / codomain.B), key=sort_key):
            yield Isomorphism(domain, codomain, root, x_scale, y_scale)
