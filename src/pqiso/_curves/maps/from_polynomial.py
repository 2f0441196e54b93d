"""The isogeny whose kernel a polynomial gives. Kernels over an extension come down as one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._fields import (
    Field,
    FieldElement,
    FieldMismatch,
    NotAKernel,
    coefficients_of,
    context,
    ring_over,
)
from ..._util.batch import checked_items
from ..._util.errors import InvalidParameters
from ..group.equation import Equation, HasEquation, Kind, equation
from ..group.extensions import curve_over
from ..group.point import XPoint, make_x_point
from .dual import Dual
from .isomorphism import matched, montgomery_by_x_map, onto_montgomery_curve
from .stage import CompoundStage, Recipe, Stage
from .velu import Velu
from .x_maps import MAX_POLYNOMIAL_DEGREE


class FromPolynomial(CompoundStage):
    """The isogeny whose kernel's x-coordinates are known to be the roots of h ** multiplicity."""

    def __init__(
        self, curve: Equation | HasEquation, h: Sequence[FieldElement], multiplicity: int
    ) -> None:
        domain = equation(curve)
        self._h, self._multiplicity = tuple(h), multiplicity
        self._velu = velu = Velu.from_polynomial(domain, h, multiplicity)
        self.parts: list[Stage] = [velu]
        if domain.kind is Kind.MONTGOMERY and velu.degree % 2:
            # An odd chain fixes x = 0 and x = 1, so this is the very map that a generator gives.
            fixed = [make_x_point(domain, domain.field(x)) for x in (0, 1)]
            zero, one = (P.x for P in velu.push(fixed))
            self.parts.append(montgomery_by_x_map(velu.codomain, domain, zero, 1 / (one - zero)))
        elif domain.kind is Kind.MONTGOMERY:
            self.parts.append(onto_montgomery_curve(velu.codomain, domain))
        self.domain, self.codomain, self.degree = domain, self.parts[-1].codomain, velu.degree

    def velu(self) -> Velu:
        """Velu's isogeny with the same kernel."""
        return self._velu

    def dual(self) -> list[Stage]:
        return [Dual(self)]

    def over(self, field: Field) -> list[Stage]:
        domain, h = curve_over(self.domain, field), [field(c) for c in self._h]
        return matched(FromPolynomial(domain, h, self._multiplicity), self)

    def recipe(self) -> Recipe:
        return FromPolynomial, (self.domain, self._h, self._multiplicity)


def _checked_kernel(curve: Equation, given: list[FieldElement]) -> tuple[list[FieldElement], int]:
    """(h, multiplicity), if Velu's formulas make an isogeny of the polynomial."""
    h, g = ring_over(curve.context)(given).monic(), curve.cubic_polynomial()
    if not h.is_squarefree():
        raise NotAKernel(
            "a kernel polynomial has each x-coordinate once, but this one repeats a root"
        )
    twos = h.gcd(g)  # each other root stands for two points
    h, multiplicity = (h * (h // twos), 1) if twos.degree() else (h, 2)
    coefficients = coefficients_of(curve.context, h)
    velu = Velu.from_polynomial(curve, coefficients, multiplicity)
    ((N, D),), image = velu.x_maps(), velu.codomain.cubic_polynomial()
    a6, a4, a2, _ = image.coeffs()
    slope = N.derivative() * D - N * D.derivative()
    if g * slope * slope != (((N + a2 * D) * N + a4 * D * D) * N + a6 * D**3) * D:
        raise NotAKernel("the roots of the polynomial are not the x-coordinates of a subgroup")
    return coefficients, multiplicity


def from_coefficients(curve: Equation, values: Sequence[Any]) -> list[Stage]:
    """The quotient by the kernel whose polynomial a user gave."""
    inside = curve.context
    given = checked_items(values, "coefficients", inside.member)
    while given and not given[-1]:
        given.pop()
    if not given:
        raise NotAKernel("the zero polynomial is not the polynomial of a kernel")
    if len(given) == 1:
        return []
    return [FromPolynomial(curve, *_checked_kernel(curve, given))]


def brought_down(field: Field, coefficients: Sequence[FieldElement]) -> list[FieldElement]:
    """The polynomial of a kernel over an extension, as one over the field."""
    try:
        return [field(c) for c in coefficients]
    except FieldMismatch:
        raise NotAKernel(
            f"the kernel is not defined over {context(field).name}, because Frobenius moves it; "
            "E.change_field(K).isogeny takes it"
        ) from None


def check_descends(ell: int) -> None:
    """Refuse a prime degree that is too large to come down from an extension."""
    if ell > MAX_POLYNOMIAL_DEGREE:
        raise InvalidParameters(
            f"a kernel over an extension may have prime factors up to {MAX_POLYNOMIAL_DEGREE}, "
            f"and this one has {ell}"
        )


def descended(curve: Equation, generator: XPoint, ell: int) -> FromPolynomial:
    """The isogeny over the curve's field whose kernel a point of prime order over an extension
    generates."""
    h = Velu.from_generator(generator, ell).polynomial()
    coefficients = brought_down(curve.field, coefficients_of(equation(generator).context, h))
    return FromPolynomial(curve, coefficients, 1 if ell == 2 else 2)
