"""A maximal order of any algebra, by enlarging Z[i, j] at one prime after another."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from math import prod

from ..._fields import factor_fully
from ..._util.squares import sqrt_mod
from . import spans
from .elements import Algebra, Quaternion, fraction_of, table_of
from .integers import Table, combine
from .spans import Span


def _ring_of(table: Table, lattice: Span) -> Span | None:
    """The order that a lattice with 1 generates, or None if that ring is not an order."""
    while spans.norm(table, lattice) == 1:
        if (larger := spans.product(table, lattice, lattice)) == lattice:
            return lattice
        lattice = larger
    return None


def _with_squarefree_square(x: Quaternion) -> tuple[Quaternion, int, set[int]]:
    """The multiple of a pure quaternion whose square is squarefree, that square, and its primes."""
    square = Fraction(-x.norm())
    factors = factor_fully(abs(square.numerator * square.denominator), "an invariant")
    x = x * square.denominator / prod(ell ** (e // 2) for ell, e in factors)
    return x, int(-x.norm()), {ell for ell, e in factors if e % 2}


def maximal_order(algebra: Algebra) -> Span:
    """The same one on every run."""
    table = table_of(algebra)
    (i, a, a_primes), (j, b, b_primes) = map(_with_squarefree_square, (algebra.i, algebra.j))
    generators = [algebra(1), i, j, i * j]
    for ell in (a_primes | b_primes) - {2}:
        # ell divides the square of u, and not that of v. The two anticommute.
        u, v = (j, i) if a % ell else (i, j) if b % ell else (i, i * j / ell)
        generators.append(v)
        if (root := sqrt_mod(int(-v.norm()), ell)) is not None:
            generators.append(u * (v - root) / ell)
    order = _ring_of(table, spans.generated(list(map(fraction_of, generators))))
    assert order is not None
    # Only 2 is left. A larger order holds half of some element of this one.
    while spans.discriminant(table, order) != algebra.discriminant:
        rows, denominator = order
        halves = (combine(bits, rows) for bits in product((0, 1), repeat=4) if any(bits))
        lattices = (spans.total(order, Span((half,), 2 * denominator)) for half in halves)
        order = next(filter(None, (_ring_of(table, lattice) for lattice in lattices)))
    return order
