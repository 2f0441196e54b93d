"""Lattices of rank four as plain data, in a form that equal lattices share."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import lcm, prod
from typing import NamedTuple

from ..._util.errors import InvalidParameters
from .integers import Table, Vector, conjugate, divide, gcd, gcdext, inner, multiply_all, scale


class Span(NamedTuple):
    """A Hermite basis over its least denominator. Row r has only its first r + 1 coefficients."""

    rows: tuple[Vector, ...]
    denominator: int


def _eliminate(vectors: Sequence[Sequence[int]], column: int) -> tuple[Vector, list[Sequence[int]]]:
    """A vector with the gcd of a column, and vectors without that column that span the rest."""
    a = b = c = d = lead = 0
    rest = []
    for vector in vectors:
        w, x, y, z = vector
        if not (entry := vector[column]):
            rest.append(vector)
        elif lead and not entry % lead:
            n = entry // lead
            x, y = x - n * b if column > 1 else 0, y - n * c if column > 2 else 0
            rest.append((w - n * a, x, y, 0))
        else:
            common, s, t = gcdext(lead, entry)
            if lead:
                m, n = lead // common, entry // common
                rest.append((m * w - n * a, m * x - n * b, m * y - n * c, 0))
            a, b, c, d, lead = s * a + t * w, s * b + t * x, s * c + t * y, s * d + t * z, common
    return (a, b, c, d), rest


def span(vectors: Sequence[Sequence[int]], denominator: int) -> Span:
    """The lattice that these vectors, over this denominator, generate.

    For four columns, this takes less time than it takes to hand the numbers to FLINT.
    """
    (g, h, i, j), rest = _eliminate(vectors, 3)
    (d, e, f, _), rest = _eliminate(rest, 2)
    (b, c, _, _), rest = _eliminate(rest, 1)
    a = gcd(0, *[vector[0] for vector in rest])
    if not (a and c and f and j):
        raise InvalidParameters(
            "a lattice must have the rank 4, but these quaternions span one of rank "
            f"{sum(map(bool, (a, c, f, j)))}"
        )
    n, i = divmod(i, f)
    m, h = divmod(h - n * e, c)
    g = (g - n * d - m * b) % a
    n, e = divmod(e, c)
    b, d = b % a, (d - n * b) % a
    rows = (a, 0, 0, 0), (b, c, 0, 0), (d, e, f, 0), (g, h, i, j)
    if (common := gcd(denominator, j, f, c, a, b, d, e, g, h, i)) > 1:
        return Span(tuple(divide(row, common) for row in rows), denominator // common)
    return Span(rows, denominator)


def over_one_denominator(fractions: Sequence[tuple[Vector, int]]) -> Span:
    """Vectors that each have their own denominator, as rows that are not in Hermite's form."""
    common = lcm(*(denominator for _, denominator in fractions))
    return Span(tuple(scale(common // denominator, x) for x, denominator in fractions), common)


def generated(fractions: Sequence[tuple[Vector, int]]) -> Span:
    """The lattice of such vectors."""
    return span(*over_one_denominator(fractions))


def total(first: Span, second: Span) -> Span:
    """The sum."""
    return generated([(row, each.denominator) for each in (first, second) for row in each.rows])


def product(table: Table, first: Span, second: Span) -> Span:
    """The lattice that all products generate. Either factor may be any rows."""
    rows = [row for x in first.rows for row in multiply_all(table, x, second.rows)]
    return span(rows, table.one * first.denominator * second.denominator)


def conjugated(lattice: Span) -> Span:
    """The conjugates of all elements."""
    return span([conjugate(row) for row in lattice.rows], lattice.denominator)


def dual(table: Table, lattice: Span) -> Span:
    """The x for which x y has an integer trace, for every y of the lattice."""
    (a, *_), (b, c, *_), (d, e, f, _), (g, h, i, j) = lattice.rows
    # These are the columns of the inverse matrix, times its determinant.
    cofactors = (
        (c * f * j, -b * f * j, (b * e - c * d) * j, (c * d - b * e) * i + (b * h - c * g) * f),
        (0, a * f * j, -a * e * j, a * (e * i - f * h)),
        (0, 0, a * c * j, -a * c * i),
        (0, 0, 0, a * c * f),
    )
    # The trace form is diagonal, with 2 (1, a, b, -ab). These weights are ab / one over those.
    weights = scale(lattice.denominator, (table.ab, table.b, table.a, -table.one))
    rows = [[weight * x for weight, x in zip(weights, row, strict=True)] for row in cofactors]
    return span(rows, 2 * abs(table.ab) * a * c * f * j)


def intersection(table: Table, first: Span, second: Span) -> Span:
    """The common elements."""
    return dual(table, total(dual(table, first), dual(table, second)))


def right_quotient(table: Table, first: Span, second: Span) -> Span:
    """The x for which `first` times x lies in `second`."""
    return dual(table, product(table, dual(table, second), first))


def left_order(table: Table, lattice: Span) -> Span:
    """The x for which x times the lattice lies in the lattice."""
    return dual(table, product(table, lattice, dual(table, lattice)))


def coordinates(lattice: Span, x: Sequence[int], denominator: int) -> list[int] | None:
    """The integer coordinates of x / denominator on the rows, or None if it has none."""
    rest, found = list(scale(lattice.denominator, x)), [0] * 4
    for r in 3, 2, 1, 0:
        row = lattice.rows[r]
        found[r], remainder = divmod(rest[r], row[r] * denominator)
        if remainder:
            return None
        for c in range(r):
            rest[c] -= found[r] * row[c] * denominator
    return found


def includes(lattice: Span, other: Span) -> bool:
    """Whether the other lattice is a subset of this one."""
    return all(coordinates(lattice, row, other.denominator) is not None for row in other.rows)


def covolume(lattice: Span) -> Fraction:
    """The determinant of a basis. A sublattice has this times its index."""
    volume = prod(row[r] for r, row in enumerate(lattice.rows))
    return Fraction(int(volume), int(lattice.denominator) ** 4)


def norm(table: Table, lattice: Span) -> Fraction:
    """The greatest common divisor of the norms of all elements."""
    values = [inner(table, x, x) for x in lattice.rows]
    values += [2 * inner(table, x, y) for x, y in combinations(lattice.rows, 2)]
    return Fraction(int(gcd(*values)), int(table.one * lattice.denominator**2))


def discriminant(table: Table, order: Span) -> int:
    """The reduced discriminant of an order."""
    return int(4 * int(abs(table.ab)) * covolume(order) / int(table.one))


def gross_rows(order: Span) -> list[Vector]:
    """A basis of the 2 x - trace(x), over the order's denominator. The row that it omits is 1."""
    return [(0, 2 * b, 2 * c, 2 * d) for _, b, c, d in order.rows[1:]]
