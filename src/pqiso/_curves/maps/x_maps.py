"""Isogenies written out: kernel polynomials, and the map on x as one rational function."""

from __future__ import annotations

from collections.abc import Sequence

from ..._fields import FieldElement, Polynomial, coefficients_of, lowest_terms, radical, ring_over
from ..._util.coerce import describe
from ..._util.errors import InvalidParameters
from .frobenius import Frobenius
from .stage import Stage, XMap, nonzero_degree, pullback_of, x_maps_of

MAX_POLYNOMIAL_DEGREE = 1 << 16


def _substituted(coefficients: list[Polynomial], N: Polynomial, D: Polynomial) -> Polynomial:
    """f(N / D) D^deg(f), for the f with these coefficients."""
    if not (half := len(coefficients) // 2):
        return coefficients[0]
    low, high = _substituted(coefficients[:half], N, D), _substituted(coefficients[half:], N, D)
    return low * D ** (len(coefficients) - half) + high * N**half


def _checked_x_maps(stages: Sequence[Stage], what: str) -> list[XMap]:
    if (degree := nonzero_degree(stages)) > MAX_POLYNOMIAL_DEGREE:
        raise InvalidParameters(
            f"the degree is {describe(degree)}, and {what} is written out only up to "
            f"the degree {MAX_POLYNOMIAL_DEGREE}; try kernel() or steps()"
        )
    return x_maps_of(stages)


def kernel_polynomial(stages: Sequence[Stage]) -> list[FieldElement]:
    """The monic polynomial that has each x-coordinate of the kernel as a simple root."""
    inside = stages[0].domain.context
    h = ring_over(inside).one
    for N, D in reversed(_checked_x_maps(stages, "a kernel polynomial")):
        h = radical(D * _substituted(h.coeffs(), N, D))
    return coefficients_of(inside, h)


def x_map(stages: Sequence[Stage]) -> XMap:
    """The x-coordinate of an image as one rational function, in lowest terms."""
    ring = ring_over(stages[0].domain.context)
    top, bottom = ring.x, ring.one
    for N, D in reversed(_checked_x_maps(stages, "the map on x")):
        gap = top.degree() - bottom.degree()
        top, bottom = (_substituted(f.coeffs(), N, D) * ring.one for f in (top, bottom))
        bottom *= D**gap
    return lowest_terms(top, bottom)


class _Ratio:
    """A rational function in lowest terms."""

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        self.top, self.bottom = lowest_terms(top, bottom)

    def __add__(self, other: _Ratio) -> _Ratio:
        return _Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: _Ratio) -> _Ratio:
        return self + _Ratio(-other.top, other.bottom)

    def __mul__(self, other: _Ratio) -> _Ratio:
        return _Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: _Ratio) -> _Ratio:
        return _Ratio(self.top * other.bottom, self.bottom * other.top)

    def __bool__(self) -> bool:
        return not self.top.is_zero()


def _generic_image(stages: Sequence[Stage]) -> tuple[_Ratio, _Ratio]:
    """(X, Y) such that the image of (x, y) is (X(x), y Y(x)). Only the first stages may be
    inseparable, and they must be Frobenius."""
    domain, ring = stages[0].domain, ring_over(stages[0].domain.context)
    power = next(at for at, stage in enumerate(stages) if not isinstance(stage, Frobenius))
    if not (u := pullback_of(domain, stages[power:])):
        raise InvalidParameters(
            "pqiso has no rational function for this sum, because a term is inseparable"
        )
    q, (N, D) = domain.field.p**power, x_map(stages[power:])
    if q * N.degree() > MAX_POLYNOMIAL_DEGREE:
        raise InvalidParameters(f"a term of this sum has a degree above {MAX_POLYNOMIAL_DEGREE}")
    slope = (N.derivative() * D - N * D.derivative()) * ring.scalar(u.inverse())
    y_factor = (domain.cubic_polynomial() * ring.scalar(domain.B.inverse())) ** (q // 2)
    N, D = N.inflate(q), D.inflate(q)
    return _Ratio(N, D), _Ratio(slope.inflate(q) * y_factor, D * D)


def x_map_of_sum(terms: Sequence[Sequence[Stage]]) -> XMap:
    """The map on x of a sum that is not zero. It adds the terms' images of the point (x, y)."""
    domain, codomain = terms[0][0].domain, terms[0][-1].codomain
    ring = ring_over(domain.context)
    # B y^2 on the codomain, for the y of the domain.
    weight = _Ratio(domain.cubic_polynomial() * ring.scalar(codomain.B / domain.B), ring.one)
    a2, a4 = (_Ratio(ring([c]), ring.one) for c in (codomain.a2, codomain.a4))
    total: tuple[_Ratio, _Ratio] | None = None
    for X, Y in map(_generic_image, terms):
        if total is None or not (total[0] - X or total[1] + Y):
            total = None if total else (X, Y)
            continue
        if run := total[0] - X:
            slope = (total[1] - Y) / run
        else:
            slope = ((X + X + X + a2 + a2) * X + a4) / (weight * (Y + Y))
        x = weight * slope * slope - a2 - X - total[0]
        total = x, slope * (X - x) - Y
    assert total is not None
    return total[0].top, total[0].bottom
