"""The isogeny whose kernel one point generates, on a curve of either class.

A Curve runs a Montgomery chain. So does an EllipticCurve that has a Montgomery form, and it then
moves the result to Velu's codomain. Any other takes Velu's steps one by one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from math import prod
from typing import cast

from ..._fields import Field, FieldElement, NoMontgomeryForm, engine_for, multiply_add
from ..._native.engine import Engine
from ..._util import tuning
from ..group.counting import annihilator, count_points, is_supersingular
from ..group.equation import Equation, Kind, MontgomeryForm, equation, montgomery_equation
from ..group.lifting import samples
from ..group.montgomery_forms import refuse_characteristic_3
from ..group.point import Point, XPoint, make_x_point, rescaled
from .chain import MontgomeryChain, wrong_order
from .dual import Dual
from .isomorphism import Isomorphism, matched
from .plans import Splits, step_degrees, step_primes
from .stage import Points, Recipe, Stage, XMap, push_all, x_maps_of
from .velu import Velu

_MAX_SAMPLES = 2048


def walk_strategy(
    kernel: XPoint,
    degrees: Sequence[int],
    step: Callable[[XPoint, int], Sequence[Stage]],
    points: Points = (),
    splits: Splits | None = None,
) -> tuple[list[list[Stage]], list[Point | XPoint]]:
    """One `step` for each of the degrees, whose product is the kernel's order, and the images of
    the points. The strategy is a balanced one unless `splits` gives another."""
    steps, given = [], iter(splits or ())
    saved, sizes = [*points, kernel], [len(degrees)]
    for at, degree in enumerate(degrees):
        generator, leaves = saved.pop().x_only(), sizes.pop()
        while leaves > 1:
            split = next(given, leaves - leaves // 2)
            saved.append(generator)
            sizes.append(split)
            leaves -= split
            generator *= prod(degrees[at + leaves : at + leaves + split])
        steps.append(list(step(generator, degree)))
        saved = push_all(steps[-1], saved)
    return steps, saved


class OnMontgomeryCurve(Stage):
    """A whole chain. The codomain keeps the domain's B if that names the right twist."""

    def __init__(self, domain: Equation, chain: MontgomeryChain) -> None:
        self.domain, self.degree, self._chain = domain, chain.degree, chain
        B = domain.B if chain.keeps_twist() else domain.twisted_coefficient()
        self.codomain = montgomery_equation(domain.context, chain.A, B, domain.order)
        self.images = self._finish(chain.images)

    @cached_property
    def _scaling(self) -> FieldElement:
        """The c with which the whole map is (x, y) -> (f(x), c y f'(x))."""
        leading, before, after = self._chain.leading, self.domain.B, self.codomain.B
        return (leading if before == after else leading * before / after).sqrt()

    @property
    def pullback(self) -> FieldElement:
        return self._scaling.inverse()

    def push(self, points: Points) -> list[Point | XPoint]:
        return self._finish(self._chain.push(points))

    def _finish(self, points: Points) -> list[Point | XPoint]:
        return rescaled(points, self.codomain, None, lambda: self._scaling)


class _ByMontgomeryForm:
    """Velu's map has the leading coefficient 1, and keeps a2. That fixes his codomain."""

    def __init__(
        self,
        kernel: XPoint,
        degree: int,
        points: Points,
        engine: Engine,
        splits: Splits | None,
        via: MontgomeryForm,
    ) -> None:
        form = equation(kernel)
        self._via = via
        start = rescaled([kernel, *points], via.form, (via.scale, via.shift))
        self._chain = MontgomeryChain(cast(XPoint, start[0]), degree, start[1:], engine, splits)

        scale = self._chain.leading * via.scale
        inverse = scale.inverse()
        # The codomain's cubic is u^3 + linear u^2 + inverse^2 u, at u = x - root.
        linear = self._chain.A * inverse
        root = (linear - form.a2) * form.context.third
        gap = root - linear
        partial = multiply_add(gap, root, inverse * inverse)
        cubic = form.a2, multiply_add(gap + root, root, partial), -root * partial
        image = Equation(form.kind, form.context, form.B, cubic, form.order, form.shear)
        self._back = MontgomeryForm(image, self._chain.A, root, scale, inverse)
        image.settle_montgomery_form(self._back)
        self.codomain = image
        self.images = self._finish(self._chain.images)
        self.pullback = form.context.one

    def push(self, points: Points) -> list[Point | XPoint]:
        via = self._via
        return self._finish(self._chain.push(rescaled(points, via.form, (via.scale, via.shift))))

    def _finish(self, points: Points) -> list[Point | XPoint]:
        scale, root = self._back.inverse_scale, self._back.root
        return rescaled(points, self.codomain, (scale, root), lambda: scale * self._via.scale)


class _ByVelu:
    """One step of Velu's for each prime factor of the degree."""

    def __init__(self, kernel: XPoint, degree: int, points: Points, splits: Splits | None) -> None:
        degrees = step_primes(degree) if splits is None else step_degrees(degree)
        if splits is not None and len(degrees) > len(splits) + 1:  # it leaves out the first step
            splits = (len(degrees) - 1, *splits)
        if degree * kernel:
            raise wrong_order(degree)

        def step(generator: XPoint, ell: int) -> list[Stage]:
            if not generator:
                raise wrong_order(degree)
            if ell == 4:
                return [half for (half,) in walk_strategy(generator, [2, 2], step)[0]]
            return [Velu.from_generator(generator, ell)]

        steps, self.images = walk_strategy(kernel, degrees, step, points, splits)
        self._steps = [velu for stages in steps for velu in stages]
        self.codomain = self._steps[-1].codomain
        self.pullback = self.codomain.context.one

    def push(self, points: Points) -> list[Point | XPoint]:
        return push_all(self._steps, points)


class Cyclic(Stage):
    """The stage whose kernel a point of order `degree` > 1 generates."""

    def __init__(
        self,
        kernel: XPoint,
        degree: int,
        points: Points,
        engine: Engine | None,
        splits: Splits | None = None,
    ) -> None:
        self.kernel, self.degree, self.domain = kernel, degree, equation(kernel)
        self.engine = engine_for(self.domain.context, engine)
        self._map = self._construct(points, splits)
        self.codomain = self._map.codomain
        self.images: list[Point | XPoint] = self._map.images

    def _construct(
        self, points: Points, splits: Splits | None
    ) -> OnMontgomeryCurve | _ByMontgomeryForm | _ByVelu:
        if self.domain.kind is Kind.MONTGOMERY:
            chain = MontgomeryChain(self.kernel, self.degree, points, self.engine, splits)
            return OnMontgomeryCurve(self.domain, chain)
        eager = (
            self.degree >= tuning.DEGREE_WORTH_A_MONTGOMERY_FORM and self.domain.field.degree <= 2
        )
        if (via := self.domain.montgomery_form(eager=eager)) is not None:
            try:
                return _ByMontgomeryForm(self.kernel, self.degree, points, self.engine, splits, via)
            except NoMontgomeryForm:  # the codomain has none
                pass
        return _ByVelu(self.kernel, self.degree, points, splits)

    @property
    def pullback(self) -> FieldElement:
        return self._map.pullback

    def push(self, points: Points) -> list[Point | XPoint]:
        return self._map.push(points)

    def dual(self) -> list[Stage]:
        refuse_characteristic_3(self.domain.field)
        if (kernel := _dual_kernel(self)) is None:
            stages = reversed([stage for step in self.steps() for stage in step])
            return [Dual(f) if isinstance(f, Cyclic) else f.dual()[0] for f in stages]
        back = Cyclic(kernel, self.degree, [], self.engine)
        u = self.degree / (self.pullback * back.pullback)
        return [back, Isomorphism.with_pullback(back.codomain, self.domain, u)]

    def steps(self) -> list[list[Stage]]:
        if len(primes := step_primes(self.degree)) == 1:
            return [[self]]
        try:
            steps, _ = walk_strategy(self.kernel, primes, self._step)
        except NoMontgomeryForm:
            return [[self]]
        steps[-1].append(Isomorphism.closing([stage for step in steps for stage in step], self))
        return steps

    def _step(self, generator: XPoint, ell: int) -> list[Stage]:
        try:
            return [Cyclic(generator, ell, [], self.engine)]
        except NoMontgomeryForm:  # a curve on the way may lack one, though the last curve has it
            if self.domain.field.p == 3:  # and then it has no short Weierstrass form either
                raise
            leave = Isomorphism.to_weierstrass(equation(generator))
            return [leave, Cyclic(leave.push([generator])[0].x_only(), ell, [], self.engine)]

    def velu(self) -> Velu:
        """Velu's isogeny with the same kernel. The degree must be prime."""
        return Velu.from_generator(self.kernel, self.degree)

    def x_maps(self) -> list[XMap]:
        steps, _ = walk_strategy(
            self.kernel, step_primes(self.degree), lambda K, ell: [Velu.from_generator(K, ell)]
        )
        stages = [velu for (velu,) in steps]
        return x_maps_of([*stages, Isomorphism.closing(stages, self)])

    def over(self, field: Field) -> list[Stage]:
        return matched(Cyclic(self.kernel.change_field(field), self.degree, [], self.engine), self)

    def recipe(self) -> Recipe:
        return Cyclic, (self.kernel, self.degree, (), None)


def _dual_kernel(phi: Cyclic) -> XPoint | None:
    """A generator of phi(E[n]), if the curve is supersingular and x alone can name one."""
    curve, n = phi.domain, phi.degree
    if not is_supersingular(curve):
        return None
    if n % 2 == 0 if curve.field.degree % 2 else annihilator(curve) == count_points(curve):
        return None
    # At an even degree the kernel's side holds all of E[n]. Otherwise the twist holds half.
    side = curve.side(phi.kernel.is_on_twist() == (curve.field.degree % 2 == 0))
    for point in islice(samples(side), _MAX_SAMPLES):
        (image,) = phi.push([annihilator(side) // n * make_x_point(curve, point.x)])
        if image.order(n) == n:
            return image.x_only()
    return None
