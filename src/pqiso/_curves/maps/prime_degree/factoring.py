"""The kernels of prime degree among the factors of a division polynomial."""

from __future__ import annotations

from ...._fields import FieldElement, Polynomial, coefficients_of, product
from ...group.division import DivisionPolynomials
from ...group.equation import Equation

# The polynomial has degree (ell^2 - 1) / 2, and factoring it is the cost.
MAX_FACTORED_DEGREE = 61


def factored_kernels(curve: Equation, ell: int) -> list[list[FieldElement]]:
    """Those of all separable isogenies of the odd prime degree ell.

    Multiplying by a generator of the units modulo ell permutes the irreducible factors of psi_ell.
    An orbit holds whole subgroups, so it is a kernel exactly if it has (ell - 1) / 2 roots.
    """
    half = ell // 2
    table = DivisionPolynomials(curve)
    unit = next(m for m in range(1, ell) if len({pow(m, 2 * k, ell) for k in range(half)}) == half)
    numerator, denominator = table.x_of_multiple(unit)

    def multiple_modulo(h: Polynomial) -> Polynomial:
        return numerator * (denominator % h).inverse_mod(h) % h

    pending = [f for f, _ in table[ell].factor()[1] if half % f.degree() == 0]
    kernels = []
    while pending:
        orbit = [pending.pop()]
        while sum(f.degree() for f in orbit) < half:
            last = orbit[-1]
            image = multiple_modulo(last)
            alike = (f for f in pending if f.degree() == last.degree())
            following = next((f for f in alike if f.compose_mod(image, last) == 0), None)
            if following is None:
                break
            pending.remove(following)
            orbit.append(following)
        h = product(orbit)
        if h.degree() == half and h.compose_mod(multiple_modulo(h), h) == 0:  # it is closed
            kernels.append(coefficients_of(curve.context, h))
    return kernels
