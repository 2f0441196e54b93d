"""Embeddings between fields of one characteristic. They commute, and they must never change.

For each prime power n that divides its degree, a field has an *anchor*: a fixed root of our
standard modulus of degree n. It is the least one by `sort_key` that agrees with the field's anchor
of the next lower power, except that the standard field's own anchor is its generator. Exactly one
embedding of a field sends all of its anchors to those of a larger field, and we use that one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, count
from operator import mul

from .._util.libraries import flint
from .base import FieldContext, FieldElement, context_of, sort_key
from .errors import FieldMismatch
from .orders import smooth_part
from .polynomials import Polynomial, element_of, ring_over


def _evaluate(coefficients: Sequence[int], at: FieldElement) -> FieldElement:
    total = context_of(at).zero
    for c in reversed(coefficients):
        total = total * at + c
    return total


def _conjugates(x: FieldElement, number: int) -> Iterator[FieldElement]:
    for _ in range(number):
        yield x
        x = x.frobenius()


def quadratic_root(modulus: Sequence[int], large: FieldContext) -> FieldElement:
    """The root (sqrt(b^2 - 4 c) - b) / 2 of x^2 + b x + c. That of x^2 - d in Fp2(p, d) is t."""
    c, b, _ = modulus
    return (large.from_coefficients([b * b - 4 * c]).sqrt() - b) / 2


def _some_root(small: FieldContext, large: FieldContext) -> FieldElement:
    """A root in the large field of the small one's modulus.

    For a random c, the trace of c x is a polynomial in x whose values at the roots lie in Fp. Its
    powers follow a linear recurrence, whose roots are those values, and each value splits off the
    roots that share it. Over a large prime, that is one root at once.
    """
    if small.degree == 2:
        return quadratic_root(small.modulus, large)
    ring, over_fp = ring_over(large), flint().fmpz_mod_poly_ctx(int(small.p))

    def lifted(coefficients: Sequence[int]) -> Polynomial:
        return ring(large.from_coefficients([c]) for c in coefficients)

    rest = lifted(small.modulus)
    powers = [lifted(x.coefficients) for x in _conjugates(small.field.t, small.degree)]
    samples = map(large.sample, count())
    while rest.degree() > 1:  # two roots part in each round with a chance of about 1 - 1 / p
        images = list(_conjugates(next(samples), large.degree))
        trace = ring([])
        for i, power in enumerate(powers):
            trace += power * ring.scalar(sum(images[i :: small.degree], large.zero))
        term, sequence = ring([next(samples)]), []
        for _ in range(2 * rest.degree()):
            sequence.append(int(term.constant_coefficient().to_list()[0]))
            term = term * trace % rest
        for value, _ in over_fp.minpoly(sequence).roots()[:1]:
            rest = rest.gcd(trace - int(value))
    constant, leading = (element_of(large, c) for c in rest.coeffs())
    return -constant / leading


def _roots_that_agree(
    small: FieldContext, large: FieldContext, orders: Sequence[int]
) -> Iterator[FieldElement]:
    """The images of the small field's generator that respect the anchors of these degrees."""
    anchors = [(_anchor(small, n).coefficients, _anchor(large, n)) for n in orders]
    root = _some_root(small, large)
    images = [_evaluate(source, root) for source, _ in anchors]
    for conjugate in _conjugates(root, small.degree):
        if all(image == target for image, (_, target) in zip(images, anchors, strict=True)):
            yield conjugate
        images = [image.frobenius() for image in images]


@lru_cache(maxsize=256)
def _anchor(inside: FieldContext, n: int) -> FieldElement:
    small = inside.standard(n)
    if small.identity == inside.identity:
        return inside.field.t
    (((ell, e),), _) = smooth_part(n)
    return min(_roots_that_agree(small, inside, [n // ell] * (e > 1)), key=sort_key)


class _Embedding:
    """The map from a field into one whose degree is a multiple of its own, and the way back."""

    def __init__(self, small: FieldContext, large: FieldContext) -> None:
        self._small, self._large = small, large
        orders = [ell**e for ell, e in smooth_part(small.degree)[0]]
        if len(orders) == 1 and small.standard(small.degree).identity == small.identity:
            generator = _anchor(large, small.degree)
        else:
            generator = next(_roots_that_agree(small, large, orders))
        self._powers = [*accumulate([generator] * (small.degree - 1), mul, initial=large.one)]

    def up(self, x: FieldElement) -> FieldElement:
        """The image of an element of the small field."""
        constant, *rest = x.coefficients
        terms = (power * c for power, c in zip(self._powers[1:], rest, strict=True))
        return sum(terms, self._large.from_coefficients([constant]))

    @cached_property
    def _pivots(self) -> list[tuple[int, list[int]]]:
        """Gauss and Jordan's elimination on the images of 1, t, t^2 and so on. For each pivot, its
        column, and the element of the small field whose image has 1 there and 0 at the others."""
        p, degree, width = self._small.p, self._small.degree, self._large.degree
        rows = [
            power.coefficients + [int(i == j) for j in range(degree)]
            for i, power in enumerate(self._powers)
        ]
        columns = []
        for i in range(degree):
            columns.append(column := next(j for j, c in enumerate(rows[i]) if c))
            scale = pow(rows[i][column], -1, p)
            pivot = [c * scale % p for c in rows[i]]
            rows = [
                [(a - row[column] * b) % p for a, b in zip(row, pivot, strict=True)] for row in rows
            ]
            rows[i] = pivot
        return [(column, row[width:]) for column, row in zip(columns, rows, strict=True)]

    def down(self, y: FieldElement) -> FieldElement | None:
        """The element of the small field with this image, if there is one."""
        given, degree = y.coefficients, self._small.degree
        x = self._small.from_coefficients(
            [sum(given[column] * row[j] for column, row in self._pivots) for j in range(degree)]
        )
        return x if self.up(x) == y else None


_embedding = lru_cache(maxsize=128)(_Embedding)


def _not_in(source: FieldContext, target: FieldContext) -> FieldMismatch:
    return FieldMismatch(f"an element of {source.name} is not in {target.name}")


def convert(x: FieldElement, target: FieldContext) -> FieldElement:
    """An element as one of another field, by the embedding of either in the other."""
    source = context_of(x)
    if source.identity == target.identity:
        return target.member(x)
    # Two different Fp2 share only their Fp.
    if source.p != target.p or (source.has_parts and target.has_parts and x.im):
        raise _not_in(source, target)
    constant, *rest = x.coefficients
    if not any(rest):
        return target.from_coefficients([constant])
    if target.degree % source.degree == 0:
        return _embedding(source, target).up(x)
    if source.degree % target.degree:
        raise FieldMismatch(
            f"there is no embedding between {source.name} and {target.name}, because neither "
            "degree divides the other"
        )
    if target.degree == 1 or (y := _embedding(target, source).down(x)) is None:
        raise _not_in(source, target)
    return y
