"""Division polynomials."""

from __future__ import annotations

from ..._fields import Polynomial, ring_over
from .equation import Equation


class DivisionPolynomials:
    """`table[n]` is psi_n for odd n, and psi_n / 2y for even n, reduced by `modulus` if given."""

    def __init__(self, form: Equation, modulus: Polynomial | None = None) -> None:
        ring, one = ring_over(form.context), form.context.one
        b2, b4, b6, b8 = 4 * form.a2, 2 * form.a4, 4 * form.a6, 4 * form.a2 * form.a6 - form.a4**2
        self._x, self._modulus, self._four_y_squared = ring.x, modulus, 4 * form.cubic_polynomial()
        third = ring([b8, 3 * b6, 3 * b4, b2, 3 * one])
        fourth = ring([b4 * b8 - b6 * b6, b2 * b8 - b4 * b6, 10 * b8, 10 * b6, 5 * b4, b2, 2 * one])
        self._known = dict(enumerate([0 * ring.one, ring.one, ring.one, third, fourth]))

    def _product(self, total: Polynomial, *factors: Polynomial) -> Polynomial:
        for factor in factors:
            total = total * factor if self._modulus is None else total * factor % self._modulus
        return total

    def __getitem__(self, n: int) -> Polynomial:
        if n not in self._known:
            m, times = n // 2, self._product
            before, middle, after = self[m - 1], self[m], self[m + 1]
            if n % 2 == 0:
                terms = [times(self[m + 2], before, before), times(self[m - 2], after, after)]
                self._known[n] = times(middle, terms[0] - terms[1])
            else:
                terms = [
                    times(self[m + 2], middle, middle, middle),
                    times(before, after, after, after),
                ]
                terms[m % 2] = times(terms[m % 2], self._four_y_squared**2)
                self._known[n] = terms[0] - terms[1]
        return self._known[n]

    def x_of_multiple(self, n: int) -> tuple[Polynomial, Polynomial]:
        """x([n] P) as a quotient of polynomials in x(P), for n > 0."""
        square = self._product(self[n], self[n])
        neighbours = self._product(self[n - 1], self[n + 1])
        if n % 2:
            neighbours = self._product(neighbours, self._four_y_squared)
        else:
            square = self._product(square, self._four_y_squared)
        return self._product(square, self._x) - neighbours, square
