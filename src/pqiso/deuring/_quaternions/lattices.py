"""A lattice as a set of quaternions: its norm, its bases and its short elements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, islice, product
from typing import Any

from ..._fields import Degree, NoSolution
from ..._util.errors import InvalidParameters
from . import forms, spans
from .elements import Algebra, Quaternion, Scalar, check_definite, fraction_of, member, table_of
from .gaussian import GaussianIdeal
from .integers import Vector, as_ratio, combine, inner
from .spans import Span

IntegerBasis = tuple[Quaternion, Quaternion, Quaternion, Quaternion]

MAX_SHORT_ELEMENTS = 10**5
_MOST_ELEMENTS_BY_SIZE = 1 << 22


class _FractionalNorm(Fraction):
    """Like `Degree`, it may also be called, as in Sage."""

    __slots__ = ()

    def __call__(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fraction, (self.numerator, self.denominator)

    def __repr__(self) -> str:
        return repr(self())


class Lattice:
    """The part of `LeftIdeal` that involves no order and no other lattice.

    It is given as a Span, or in the fast case as a GaussianIdeal, and finds the other on demand.
    """

    def __init__(self, algebra: Algebra, lattice: Span | GaussianIdeal) -> None:
        self._algebra, self._table = algebra, table_of(algebra)
        self._fast = lattice if isinstance(lattice, GaussianIdeal) else None
        if isinstance(lattice, Span):
            self._span = lattice

    @cached_property
    def _span(self) -> Span:
        return gaussian_of(self).span()

    def _element(self, x: Vector) -> Quaternion:
        return Quaternion(self._algebra, x, self._span.denominator)

    def _hermite_elements(self) -> list[Quaternion]:
        return list(map(self._element, self._span.rows))

    @property
    def algebra(self) -> Algebra:
        """The algebra that holds the lattice."""
        return self._algebra

    @cached_property
    def _norm(self) -> int | Fraction:
        if self._fast:
            return Degree(self._fast.norm)
        norm = spans.norm(self._table, self._span)
        return Degree(norm) if norm.denominator == 1 else _FractionalNorm(norm)

    @property
    def norm(self) -> Any:
        """The greatest common divisor of the norms of the elements, or the isogeny's degree.

        It is an int, or a Fraction for some ideals that are not integral.
        """
        return self._norm

    @cached_property
    def _reduced(self) -> list[Vector]:
        return forms.reduced(self._table, self._span.rows)

    @cached_property
    def _basis_rows(self) -> Sequence[Vector]:
        return self._reduced if self._algebra.is_definite() else self._span.rows

    def basis(self) -> IntegerBasis:
        """A basis over the integers.

        In a definite algebra it is reduced: its norms are the successive minima, so its first
        element is a shortest one. In an indefinite algebra it is in Hermite's form.
        """
        if self._fast:
            first, second = self.reduced_basis()
            return first, self._algebra.i * first, second, self._algebra.i * second
        a, b, c, d = map(self._element, self._basis_rows)
        return a, b, c, d

    def short_elements(self, bound: Scalar) -> list[Quaternion]:
        """The non-zero elements of a norm up to the bound, shortest first. Of x and -x it has one.

        There may be up to 100,000 of them.
        """
        check_definite(self._algebra, "a list of short elements")
        if (limit := as_ratio(bound)) is None:
            raise InvalidParameters(f"the bound must be a number, not {type(bound).__name__}")
        table, basis = self._table, self._reduced
        scaled = max(0, limit[0] * table.one * self._span.denominator**2 // limit[1])
        found = forms.Orthogonalised(forms.gram_matrix(table, basis)).up_to(scaled)
        rows = list(islice(found, MAX_SHORT_ELEMENTS + 1))
        if len(rows) > MAX_SHORT_ELEMENTS:
            raise InvalidParameters(
                f"more than {MAX_SHORT_ELEMENTS} elements are that short; lower the bound"
            )
        vectors = sorted((combine(row, basis) for row in rows), key=lambda x: inner(table, x, x))
        return list(map(self._element, vectors))

    def hermite_basis(self) -> tuple[Quaternion, Quaternion]:
        """For an ideal of O0: the basis over Z[i] that equal ideals share. It starts in Z[i]."""
        first, second = gaussian_of(self).hermite_basis()
        return Quaternion(self._algebra, first, 2), Quaternion(self._algebra, second, 2)

    def reduced_basis(self) -> tuple[Quaternion, Quaternion]:
        """For an ideal of O0: a basis over Z[i] of a shortest element, and a shortest other one."""
        first, second = gaussian_of(self).reduced_basis()
        return Quaternion(self._algebra, first, 2), Quaternion(self._algebra, second, 2)

    def inert_form(self) -> tuple[int, int, int]:
        """(N, x, y), where N and x + y i + (i + j)/2 generate an ideal of O0 whose norm is N.

        An ideal has this form unless it is another ideal times a Gaussian integer that is not a
        unit. Such an ideal raises NoSolution.
        """
        z0, z1, *w = gaussian_of(self).hermite_basis()[1]
        if w != [1, 0]:
            raise NoSolution("the ideal has a factor in Z[i], so it has no inert form")
        return int(self.norm), int(z0 // 2 % self.norm), int(z1 // 2 % self.norm)

    def __contains__(self, element: object) -> bool:
        try:
            x = member(self._algebra, element)
        except InvalidParameters:
            return False
        return spans.coordinates(self._span, *fraction_of(x)) is not None

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Lattice) and (self._table, self._span) == (other._table, other._span)
        )

    def __hash__(self) -> int:
        return hash(self._span)


def span_of(lattice: Lattice) -> Span:
    """The lattice as plain data."""
    return lattice._span


def gaussian_or_none(lattice: Lattice) -> GaussianIdeal | None:
    """The lattice as a module over Z[i], if it is an integral left ideal of O0."""
    lattice._fast = lattice._fast or GaussianIdeal.from_span(lattice._table, lattice._span)
    return lattice._fast


def gaussian_of(lattice: Lattice) -> GaussianIdeal:
    """The same, for a lattice that must be such an ideal."""
    if (fast := gaussian_or_none(lattice)) is None:
        raise InvalidParameters(
            "a basis over Z[i] exists only for an integral left ideal of the special order, at a "
            "prime that is 3 mod 4; basis() gives a basis over the integers"
        )
    return fast


def scaled_norm(lattice: Lattice, element: Quaternion) -> int:
    """N(x) / N(I), which is the norm of the equivalent ideal of x."""
    return int(element.norm() // lattice.norm)


def elements_by_size(lattice: Lattice) -> Iterator[tuple[Quaternion, int]]:
    """Elements with ever larger coordinates on a reduced basis, each with N(x) / N(I)."""
    table, basis = lattice._table, lattice._reduced
    unit = int(int(table.one * lattice._span.denominator**2) * lattice.norm)
    rows = (
        row[::-1]
        for size in count(1)
        for row in product(range(size + 1), *[sorted(range(-size, size + 1), key=abs)] * 3)
        if size in map(abs, row)
    )
    for row in islice(rows, _MOST_ELEMENTS_BY_SIZE):
        x = combine(row, basis)
        yield lattice._element(x), int(inner(table, x, x) // unit)
