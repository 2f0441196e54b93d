"""The fast case: integral left ideals of O0 in the algebra with i^2 = -1 and j^2 = -p.

Such an ideal is closed under multiplication by i on the left, so it is a module of rank two over
the Gaussian integers. That makes all the work on lattices two-dimensional. An element
(z + w j) / 2 is written here as the vector (Re z, Im z, Re w, Im w), which is twice the element.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, count

from . import spans
from .integers import (
    Table,
    Vector,
    combine,
    conjugate,
    divide,
    gcd,
    gcdext,
    inner,
    is_odd_prime,
    multiply,
    nearest,
    scale,
)
from .spans import Span

Pair = tuple[Vector, Vector]
OMEGA = (0, 1, 1, 0)  # 1 and (i + j) / 2 are a basis of O0 over Z[i]


def in_order(x: Vector) -> bool:
    """Whether a vector of integers stands for an element of O0."""
    return not ((x[0] - x[3]) % 2 or (x[1] - x[2]) % 2)


def doubled(x: Vector, denominator: int) -> Vector | None:
    """Twice x / denominator, if that quaternion lies in O0. The fraction is in lowest terms."""
    if denominator == 1:
        return scale(2, x)
    return x if denominator == 2 and in_order(x) else None


def times(re: int, im: int, x: Vector) -> Vector:
    """The product with a Gaussian integer on the left."""
    z0, z1, w0, w1 = x
    return re * z0 - im * z1, re * z1 + im * z0, re * w0 - im * w1, re * w1 + im * w0


def plus(x: Vector, re: int, im: int, y: Vector) -> Vector:
    """x + (re + im i) y."""
    z0, z1, w0, w1 = y
    return (
        x[0] + re * z0 - im * z1,
        x[1] + re * z1 + im * z0,
        x[2] + re * w0 - im * w1,
        x[3] + re * w1 + im * w0,
    )


def product(table: Table, x: Vector, y: Vector, divisor: int = 1) -> Vector:
    """x y / divisor, if that lies in O0."""
    return divide(multiply(table, x, y), 2 * divisor)


def _hermitian(table: Table, x: Vector, y: Vector) -> tuple[int, int]:
    """The form that is linear over Z[i] in x, and is 4 times the norm at (x, x)."""
    return inner(table, x, y), x[1] * y[0] - x[0] * y[1] + table.ab * (x[3] * y[2] - x[2] * y[3])


def _quotient(a: int, b: int, c: int, d: int) -> tuple[int, int]:
    """The Gaussian integer that is nearest to (a + b i) / (c + d i)."""
    norm = c * c + d * d
    return nearest(a * c + b * d, norm), nearest(b * c - a * d, norm)


class GaussianIdeal:
    """An ideal as its norm and a basis over Z[i]."""

    __slots__ = ("_basis", "_hermite", "norm", "table")

    def __init__(self, table: Table, norm: int, basis: Pair) -> None:
        self.table, self.norm, self._basis = table, norm, basis
        self._hermite: Pair | None = None

    @staticmethod
    def spanned(table: Table, elements: Sequence[Vector], norm: int | None = None) -> GaussianIdeal:
        """The ideal that these elements span over Z[i], together with its norm times O0."""
        if norm is None:
            crossed = (h for x, y in combinations(elements, 2) for h in _hermitian(table, x, y))
            norm = gcd(*(inner(table, x, x) // 4 for x in elements), *(h // 2 for h in crossed))
        ideal = GaussianIdeal(table, norm, _hermite_basis(norm, elements))
        ideal._hermite = ideal._basis
        return ideal

    @staticmethod
    def generated(
        table: Table, elements: Sequence[Vector], norm: int | None = None
    ) -> GaussianIdeal:
        """The ideal that these elements generate, together with its norm if that is given."""
        turned = [product(table, OMEGA, x) for x in elements]
        return GaussianIdeal.spanned(table, [*elements, *turned], norm)

    @staticmethod
    def from_span(table: Table, lattice: Span) -> GaussianIdeal | None:
        """The same lattice, if it is of the fast case."""
        if table[:2] != (1, -1) or table.ab % 4 != 3 or table.ab < 0 or lattice.denominator > 2:
            return None
        elements = [scale(2 // lattice.denominator, row) for row in lattice.rows]
        if not all(map(in_order, elements)):
            return None
        ideal = GaussianIdeal.generated(table, elements)
        return ideal if ideal.span() == lattice else None

    def span(self) -> Span:
        """The same lattice over the integers."""
        pair = self.hermite_basis()
        return spans.span([*pair, *(times(0, 1, x) for x in pair)], 2)

    def hermite_basis(self) -> Pair:
        """The basis that equal ideals share. Its first element lies in Z[i]."""
        if self._hermite is None:
            self._hermite = _hermite_basis(self.norm, self._basis)
        return self._hermite

    def reduced_basis(self) -> Pair:
        """A shortest element, and a shortest one that is independent of it over Z[i]."""
        self._basis = _lagrange(self.table, *self._basis)
        return self._basis

    def times(self, x: Vector, denominator: int) -> GaussianIdeal | None:
        """The product with the quaternion x / denominator, if that lies in O0."""
        # A factor scales all lengths alike, so the basis stays reduced.
        products = [multiply(self.table, y, x) for y in self.reduced_basis()]
        if denominator != 1 and any(n % denominator for y in products for n in y):
            return None
        first, second = (divide(y, denominator) for y in products)
        if not (in_order(first) and in_order(second)):
            return None
        norm = self.norm * inner(self.table, x, x) // denominator**2
        return GaussianIdeal(self.table, norm, (first, second))

    def equivalent(self, x: Vector) -> GaussianIdeal:
        """The ideal I conj(x) / N(I), for an element x of I."""
        ideal = self.times(conjugate(x), 2 * self.norm)
        assert ideal is not None
        return ideal

    def element_of_prime_norm(self) -> Vector:
        """A short element whose norm is an odd prime times that of the ideal."""
        first, second = self.reduced_basis()
        a, c = (inner(self.table, x, x) // (4 * self.norm) for x in (first, second))
        re, im = (h // (2 * self.norm) for h in _hermitian(self.table, second, first))
        for x, y in _spiral():  # a primitive form takes prime values, so this ends
            if is_odd_prime(a * (x * x + y * y) + re * x + im * y + c):
                break
        return plus(second, x, y, first)

    def __add__(self, other: GaussianIdeal) -> GaussianIdeal:
        return GaussianIdeal.spanned(self.table, self._basis + other._basis)

    def __and__(self, other: GaussianIdeal) -> GaussianIdeal:
        # The intersection is the inverse of the sum of the inverses, and 1/I is conj(I) / N(I).
        elements = [scale(other.norm, x) for x in self._basis]
        elements += [scale(self.norm, x) for x in other._basis]
        total, norms = GaussianIdeal.spanned(self.table, elements), self.norm * other.norm
        meet = total if total.norm == norms else total.times((norms, 0, 0, 0), total.norm)
        assert meet is not None
        return meet


def _spiral() -> Iterator[tuple[int, int]]:
    """Every pair of integers, in squares of growing size around (0, 0)."""
    yield 0, 0
    for size in count(1):
        for along in range(-size, size):
            yield from ((size, along), (-along, size), (-size, -along), (along, -size))


def _hermite_basis(norm: int, elements: Sequence[Vector]) -> Pair:
    """The basis (2 N / g, 0), (z, g) in the coordinates (z, w), where g is the gcd of all the w."""
    second = scale(norm, OMEGA)
    # The gcd of the integers |w|^2 is fast, and it leaves Euclid's algorithm little to do.
    for x in elements:
        _, s, t = gcdext(second[2], x[2] * x[2] + x[3] * x[3])
        z0, z1, w0, w1 = combine((s, t), (second, times(x[2], -x[3], x)))
        second = z0 % (2 * norm), z1 % (2 * norm), w0, w1
    for x in elements:
        while second[2] ** 2 + second[3] ** 2 > 1 and (x[2] or x[3]):
            re, im = _quotient(*x[2:], *second[2:])
            x = plus(x, -re, -im, second)
            if x[2] or x[3]:
                x, second = second, x
    while second[2] <= 0 or second[3] < 0:
        second = times(0, 1, second)
    first = (*_quotient(2 * norm, 0, *second[2:]), 0, 0)
    re, im = _quotient(*second[:2], *first[:2])
    return first, plus(second, -re, -im, first)


def _lagrange(table: Table, first: Vector, second: Vector) -> Pair:
    """Lagrange's reduction over Z[i]: shorten the second element by the first, and swap them."""
    # The lengths and the Hermitian product are updated, which costs less than finding them again.
    length, other_length = inner(table, first, first), inner(table, second, second)
    re, im = _hermitian(table, second, first)
    while True:
        x, y = nearest(re, length), nearest(im, length)
        new_re, new_im = re - x * length, im - y * length
        other_length -= x * (re + new_re) + y * (im + new_im)
        second = plus(second, -x, -y, first)
        if other_length >= length:
            return first, second
        first, second = second, first
        length, other_length, re, im = other_length, length, new_re, -new_im
