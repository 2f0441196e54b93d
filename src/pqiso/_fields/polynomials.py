"""Polynomials over our fields. python-flint does the work, and is imported on first use.

The rest of pqiso writes a polynomial as a list of elements, with the constant term first.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from .._util.libraries import flint
from .base import FieldContext, FieldElement, context_of, sort_key, sqrt_or_none

Polynomial = Any  # flint's fq_default_poly, whose own annotations refuse valid calls


class PolynomialRing:
    """Turns our lists into flint's polynomials, and back."""

    def __init__(self, p: int, modulus: tuple[int, ...]) -> None:
        import ctypes

        library, degree = flint(), len(modulus) - 1
        fits_a_word = p.bit_length() < 63
        if degree == 1:
            kind = "NMOD" if fits_a_word else "FMPZ_MOD"
            self._scalars = library.fq_default_ctx(p, 1, fq_type=kind, check_prime=False)
        else:
            self._scalars = library.fq_default_ctx(
                modulus=library.fmpz_mod_poly_ctx(p)(list(modulus)),
                fq_type="FQ_NMOD" if fits_a_word else "FQ",
                check_prime=False,
                check_modulus=False,
            )
        self._degree = degree
        self.of_scalars = library.fq_default_poly_ctx(self._scalars)
        self.x, self.one = self.of_scalars.gen(), self.of_scalars.one()
        # flint's values crash if they outlive their ring, as those in a traceback would at exit.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))

    def scalar(self, a: FieldElement) -> Any:
        """One of our elements as flint's."""
        return self._scalars(a.coefficients if self._degree > 1 else a.re)

    def __call__(self, coefficients: Iterable[FieldElement]) -> Polynomial:
        return self.of_scalars([self.scalar(a) for a in coefficients])


_rings = lru_cache(maxsize=None)(PolynomialRing)


def ring_over(inside: FieldContext) -> PolynomialRing:
    """The polynomials over a field."""
    return _rings(*inside.identity)


def element_of(inside: FieldContext, scalar: Any) -> FieldElement:
    """One of flint's elements as ours."""
    return inside.from_coefficients([*map(int, scalar.to_list())])


def coefficients_of(inside: FieldContext, f: Polynomial) -> list[FieldElement]:
    """One of flint's polynomials as our list."""
    return [element_of(inside, a) for a in f.coeffs()]


def product(factors: Sequence[Polynomial]) -> Polynomial:
    """The product of at least one polynomial, as a balanced tree."""
    half = len(factors) // 2
    return product(factors[:half]) * product(factors[half:]) if half else factors[0]


def lowest_terms(numerator: Polynomial, denominator: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The same rational function, with a monic denominator and no common factor."""
    common = numerator.gcd(denominator) * denominator.leading_coefficient()
    return numerator // common, denominator // common


def radical(f: Polynomial) -> Polynomial:
    """The monic polynomial with each root of f once.

    flint's own `radical` loses a root whose multiplicity p divides, and python-flint's
    `factor_squarefree` leaks memory.
    """
    rest = f.gcd(f.derivative())
    simple = f.monic() // rest
    p = int(f.context().characteristic())
    while rest.degree() >= p and (shared := rest.gcd(simple)).degree():
        rest //= shared
    if rest.degree() < p:
        return simple
    return simple * radical(f.context()([c.pth_root() for c in rest.coeffs()[::p]]))


def roots(coefficients: Sequence[FieldElement]) -> list[FieldElement]:
    """The distinct roots in the field, in a fixed order."""
    inside = context_of(coefficients[0])
    found = ring_over(inside)(coefficients).roots()
    return sorted((element_of(inside, root) for root, _ in found), key=sort_key)


def both_roots(square: FieldElement) -> list[FieldElement]:
    """Both square roots, or none."""
    root = sqrt_or_none(square)
    return [] if root is None else [root, -root]


def quadratic_roots(b: FieldElement, c: FieldElement) -> list[FieldElement]:
    """The roots of x^2 + b x + c. A double root comes twice."""
    root = sqrt_or_none(b * b - 4 * c)
    half = (b.field.p + 1) // 2
    return [] if root is None else [(root - b) * half, (-root - b) * half]


def cubic_roots(a2: FieldElement, a4: FieldElement, a6: FieldElement) -> list[FieldElement]:
    """The roots of x^3 + a2 x^2 + a4 x + a6."""
    return roots([a6, a4, a2, context_of(a6).one]) if a6 else [a6, *quadratic_roots(a2, a4)]
