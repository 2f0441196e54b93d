"""The ideals of prime norm of an order, and the graph that they make on its ideal classes."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import SupportsIndex

from ..._fields import factor_fully
from ..._util.batch import Progress, reporter
from ..._util.coerce import as_bounded, describe
from ..._util.errors import InvalidParameters
from ..._util.primes import is_prime
from ..._util.squares import sqrt_mod
from . import forms, spans
from .elements import Algebra
from .integers import Table, Vector, combine, conjugate, divide, inner, multiply, scale
from .spans import Span

MAX_CLASS_DISCRIMINANT = 10**6  # there are about a twelfth as many classes
MAX_BRANDT_CLASSES = 4096
MAX_BRANDT_IDEALS = 10**6
_MOST_DRAWS = 1024  # more than a third of all draws succeed


def zero_divisor(table: Table, order: Span, ell: int, exponent: int, rng: random.Random) -> Vector:
    """An element whose norm ell^exponent divides, and whose trace ell does not.

    It has the order's denominator. The prime ell does not divide the order's discriminant.
    """
    (rows, denominator), modulus = order, ell**exponent
    for _ in range(_MOST_DRAWS):
        x = combine([rng.randrange(ell) for _ in rows], rows)
        trace, norm = 2 * x[0] // denominator, inner(table, x, x) // (table.one * denominator**2)
        # The norm of x + t is a quadratic in t. Newton's method lifts a simple root of it.
        root = sqrt_mod(trace * trace - 4 * norm, ell)
        if root and (ell > 2 or norm % 2 == 0):
            t = (root - trace) * (ell + 1) // 2
            for _ in range(exponent.bit_length()):
                t = (t - (norm + t * trace + t * t) * pow(trace + 2 * t, -1, modulus)) % modulus
            return x[0] + t * denominator, x[1], x[2], x[3]
    raise AssertionError("the order is not a ring of matrices at this prime")


def cyclic_ideal(table: Table, order: Span, x: Vector, norm: int) -> Span:
    """The left ideal of x, which has the order's denominator, and of an integer."""
    rows, denominator = order
    unit = table.one * denominator
    multiples = [multiply(table, y, x) for y in rows] + [scale(norm * unit, y) for y in rows]
    return spans.span(multiples, unit * denominator)


def ideals_of_prime_norm(table: Table, order: Span, ell: int) -> Iterator[Span]:
    """The ell + 1 left ideals, or the one two-sided ideal if the algebra is ramified at ell."""
    rows, denominator = order
    if spans.discriminant(table, order) % ell == 0:
        dual = spans.dual(table, order)
        yield spans.intersection(
            table, order, Span(tuple(scale(ell, x) for x in dual.rows), dual.denominator)
        )
        return
    # Modulo ell, the multiples of x on the right are a plane, and each of its lines gives an ideal.
    x = zero_divisor(table, order, ell, 1, random.Random(0))
    yield (first := cyclic_ideal(table, order, x, ell))
    multiples = (divide(multiply(table, x, y), table.one * denominator) for y in rows)
    other = next(y for y in multiples if spans.coordinates(first, y, denominator) is None)
    for m in range(ell):
        yield cyclic_ideal(table, order, combine((1, m), (other, x)), ell)


def neighbours(table: Table, ideal: Span, ell: int) -> Iterator[Span]:
    """The left ideals inside this one whose norm is ell times its own."""
    order = spans.right_quotient(table, ideal, ideal)
    return (spans.product(table, ideal, step) for step in ideals_of_prime_norm(table, order, ell))


def representative(table: Table, ideal: Span) -> Span:
    """The integral ideal of least norm in the class. Equivalent ideals give the same one."""
    basis = forms.lll(table, ideal.rows)
    gram = forms.gram_matrix(table, basis)
    short = [(forms.value(gram, x, x), x) for x in forms.Orthogonalised(gram).up_to(gram[0][0])]
    least, divisor = min(short)[0], spans.norm(table, ideal) * int(ideal.denominator)
    factors = (conjugate(combine(x, basis)) for length, x in short if length == least)
    return min(
        spans.product(table, ideal, Span((scale(divisor.denominator, x),), divisor.numerator))
        for x in factors
    )


def ideal_classes(table: Table, order: Span, progress: Progress) -> list[Span]:
    """The representatives by ascending norm, for an order of a definite algebra.

    By strong approximation, the ideals of any one prime norm lead to every class.
    """
    if (n := spans.discriminant(table, order)) > MAX_CLASS_DISCRIMINANT:
        raise InvalidParameters(
            f"the order has too many ideal classes to list: its discriminant is {describe(n)}, "
            f"and the limit is {MAX_CLASS_DISCRIMINANT}"
        )
    if any(exponent > 1 for _, exponent in factor_fully(n)):
        raise InvalidParameters(
            "ideal classes need an order whose discriminant is squarefree, such as a maximal "
            f"order, but this one has the discriminant {n}"
        )
    ell = next(prime for prime in (2, 3, 5, 7, 11, 13, 17, 19, 23) if n % prime)
    found, seen = [order], {order}
    with reporter(progress, "Ideal classes") as report:
        for ideal in found:
            for neighbour in neighbours(table, ideal, ell):
                if (other := representative(table, neighbour)) not in seen:
                    seen.add(other)
                    found.append(other)
            report(len(found), None)
    return sorted(found, key=lambda ideal: (spans.norm(table, ideal), ideal))


def as_brandt_prime(value: SupportsIndex, n: int, algebra: Algebra) -> int:
    """An argument that is the prime of a Brandt matrix, for an order of the discriminant n."""
    ell = as_bounded(value, "ell", 2, MAX_BRANDT_IDEALS)
    if not is_prime(ell) or n // algebra.discriminant % ell == 0:
        raise InvalidParameters(
            f"ell must be a prime at which the order is maximal, and {ell} is not"
        )
    if n > 12 * MAX_BRANDT_CLASSES or n * ell > 12 * MAX_BRANDT_IDEALS:
        raise InvalidParameters(
            f"the Brandt matrix is too large: the discriminant is {describe(n)} and may be at "
            f"most {12 * MAX_BRANDT_CLASSES}, and its product with ell at most "
            f"{12 * MAX_BRANDT_IDEALS}"
        )
    return ell


def brandt_matrix(
    table: Table, representatives: Sequence[Span], ell: int, progress: Progress
) -> list[list[int]]:
    """Entry (r, s) counts the neighbours of class r that lie in class s."""
    places = {ideal: r for r, ideal in enumerate(representatives)}
    matrix = [[0] * len(places) for _ in places]
    with reporter(progress, "Brandt matrix") as report:
        for ideal, r in places.items():
            for neighbour in neighbours(table, ideal, ell):
                matrix[r][places[representative(table, neighbour)]] += 1
            report(r + 1, len(places))
    return matrix
