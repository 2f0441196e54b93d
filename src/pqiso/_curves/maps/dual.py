"""Duals of separable isogenies.

On a supersingular curve the dual's kernel usually has x-coordinates in the field, so the dual is
another native chain. Elsewhere that kernel may lie in a large extension, and each step is reversed
on its own: by its kernel polynomial if p is large enough, and else one point at a time.
"""

from __future__ import annotations

from typing import Any, Protocol

from ..._fields import Field, FieldElement, Polynomial, element_of, lowest_terms, ring_over
from ..._util.errors import InvalidParameters
from ..group.division import DivisionPolynomials
from ..group.equation import Equation
from ..group.montgomery_forms import refuse_characteristic_3
from ..group.point import Point, XPoint, height, make_point, of_same_kinds, with_height
from .frobenius import Frobenius, hasse_invariant
from .isomorphism import Isomorphism
from .series import normalised_kernel
from .stage import CompoundStage, Points, Recipe, Stage, XMap, dual_of, separable_pullback
from .velu import Velu

_LARGEST_WRITTEN_DEGREE = 256  # the map on x of [m] has the degree m^2


class VeluLike(Protocol):
    """A stage that one isogeny of Velu's equals, up to an isomorphism."""

    domain: Equation
    codomain: Equation
    degree: int

    @property
    def pullback(self) -> FieldElement: ...

    def velu(self) -> Velu: ...


def _images_by_preimages(velu: Velu, xs: list[FieldElement]) -> list[list[FieldElement]]:
    """The value and the slope of the x-map of the dual of `velu`, or nothing at a pole.

    The dual sends X(x) to x([m] P), so it is constant on the roots of X - x0. Working modulo the
    square of that polynomial gives its slope too.
    """
    form = velu.domain
    ((N, D),) = velu.x_maps()
    results: list[list[FieldElement]] = []
    for x in xs:
        fibre = N - ring_over(form.context).scalar(x) * D
        top, bottom = DivisionPolynomials(form, fibre * fibre).x_of_multiple(velu.degree)
        if (unit := bottom % fibre) == 0:
            results.append([])
            continue
        value = (top % fibre)[unit.degree()] / unit.leading_coefficient()
        change = (top - value * bottom) // fibre * D % fibre
        slope = change[unit.degree()] / unit.leading_coefficient()
        results.append([element_of(form.context, value), element_of(form.context, slope)])
    return results


def _outer(f: Polynomial, N: Polynomial, D: Polynomial, degree: int) -> Polynomial:
    """The g with f = g(N / D) D^degree, one coefficient after another from the highest."""
    coefficients = []
    for k in range(degree, -1, -1):
        power = N**k
        coefficients.append(c := f[power.degree()] / power.leading_coefficient())
        f = (f - c * power) // D
    return f.context()(coefficients[::-1])


class _ByPreimages(Stage):
    """The dual of `velu`, in any characteristic that does not divide the degree."""

    def __init__(self, velu: Velu) -> None:
        self._velu, self.degree = velu, velu.degree
        self.domain, self.codomain = velu.codomain, velu.domain

    @property
    def pullback(self) -> FieldElement:
        return self.domain.context.field(self.degree)

    def push(self, points: Points) -> list[Point | XPoint]:
        inside, xs = self.domain.context, [P.x for P in points if P]
        results = iter(_images_by_preimages(self._velu, xs))
        images = []
        for P in map(with_height, points):
            found = next(results) if P else []
            x, slope = found or (inside.zero, inside.zero)
            y = height(P) * slope / self.degree
            images.append(make_point(self.codomain, x, y, bool(found)))
        return of_same_kinds(points, images)

    def x_maps(self) -> list[XMap]:
        """The function R with R(X(x)) = x([m] P)."""
        if self.degree > _LARGEST_WRITTEN_DEGREE:
            return super().x_maps()
        N, D = lowest_terms(*self._velu.x_maps()[0])
        table = DivisionPolynomials(self.codomain)
        top, bottom = lowest_terms(*table.x_of_multiple(self.degree))
        return [(_outer(top, N, D, self.degree), _outer(bottom, N, D, self.degree))]


def _by_kernel_polynomial(velu: Velu, multiplicity: int) -> list[Stage]:
    """The dual of `velu`, up to an isomorphism of its codomain."""
    m, form = velu.degree, velu.domain
    centring, (a, b) = Isomorphism.centring(velu.codomain), form.centred()
    # The centred x-coordinates of E[m] sum to zero, and the dual's kernel is the image of E[m].
    x_sum = -m * (velu.x_sum + (m - 1) * form.a2 / 3)
    h = normalised_kernel(velu.codomain.centred(), (m**4 * a, m**6 * b), m, x_sum, multiplicity)
    return [centring, Velu.from_polynomial(centring.codomain, h, multiplicity)]


def _reversed(step: VeluLike) -> list[Stage]:
    m, p = step.degree, step.domain.field.p
    refuse_characteristic_3(step.domain.field)
    if m == p:  # the step is the dual of Frobenius, up to an isomorphism
        frobenius, u = Frobenius(step.codomain), hasse_invariant(step.codomain) / step.pullback
        return [frobenius, Isomorphism.with_pullback(frobenius.codomain, step.domain, u)]
    if m % p == 0:
        raise InvalidParameters("p divides the degree, so give the kernel by points to get a dual")
    velu, multiplicity = step.velu(), 1 + m % 2
    parts: list[Stage] = [
        Isomorphism.with_pullback(step.codomain, velu.codomain, 1 / step.pullback)
    ]
    if p > 2 * (m // multiplicity) + 1:
        parts += _by_kernel_polynomial(velu, multiplicity)
    else:
        parts.append(_ByPreimages(velu))
    u = m / (step.pullback * separable_pullback(step.codomain, parts))
    return [*parts, Isomorphism.with_pullback(parts[-1].codomain, step.domain, u)]


class Dual(CompoundStage):
    """The dual of one step, whose kernel need not have any rational point."""

    def __init__(self, step: Any) -> None:
        self.domain, self.codomain, self.degree = step.codomain, step.domain, step.degree
        splits = len(step.steps()) > 1  # released pickles hold steps of degree 4
        self._step, self.parts = step, step.dual() if splits else _reversed(step)

    @property
    def pullback(self) -> FieldElement:
        u: FieldElement = self._step.pullback
        return self.degree / u

    def dual(self) -> list[Stage]:
        return [self._step]

    def over(self, field: Field) -> list[Stage]:
        return dual_of(self._step.over(field))

    def recipe(self) -> Recipe:
        return Dual, (self._step,)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Dual.__init__(self, state["_step"])  # release 405bac3 pickled every attribute
