"""An isogeny from its degree and its images of a basis of 2-power torsion, by Kani's lemma.

Let sigma: E1 -> E2 have an odd degree d, and let 2^n = a1^2 + a2^2 + (b1^2 + b2^2) d. As 2 x 2
matrices, the Gaussian integers alpha = a1 + a2 i and beta = b1 + b2 i commute, so

    (X, Y) -> (alpha X + (beta sigma)^ Y, alpha^ Y - beta sigma X)

is a chain of n steps from E1^2 x E2^2 to itself, whose kernel the images give (Robert 2022).
That equation needs d = 3 mod 4. An even d first loses its steps of degree 2, which the images show.
If d = 1 mod 4, we put the duals of two small isogenies of coprime degrees before sigma.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import gcd, isqrt
from typing import Any, NamedTuple, SupportsIndex

from gmpy2 import gcdext

from .._curves import (
    Equation,
    Isogeny,
    Point,
    PointwiseStage,
    Stage,
    equation,
    full_point,
    height,
    make_point,
    push_all,
    stages_of,
    x_or_zero,
)
from .._fields import Field, FieldMismatch, NoSolution, WrongOrder, extension
from .._util.coerce import as_bounded, describe
from .._util.errors import InvalidParameters
from .._util.primes import valuation
from .._util.squares import easy_factors, representations
from . import signs
from .errors import DependentGenerators, NoSuchIsogeny, TooLittleTorsion
from .general import GeneralChain, elliptic_factors
from .pairs import parts_of

Basis = tuple[Point, Point]

_AUXILIARY_DEGREES = 3, 7, 11, 19, 23, 31, 43, 47
_MOST_SLACK = 32  # bits by which 2^n may exceed the degree; about 2^slack / 6 sums are tried


class _Sum(NamedTuple):
    """2^length = a1^2 + a2^2 + (b1^2 + b2^2) d, where b1 and b2 are coprime."""

    length: int
    a: tuple[int, int]
    b: tuple[int, int]


@lru_cache(maxsize=64)
def _shortest_sum(degree: int) -> _Sum:
    """For a degree that is 3 mod 4. The first part must be easy to factor."""
    for length in range(degree.bit_length(), degree.bit_length() + _MOST_SLACK):
        most = (1 << length) // degree
        for b2 in range(0, isqrt(most) + 1, 2):
            for b1 in range(1, isqrt(most - b2 * b2) + 1, 2):
                if gcd(b1, b2) == 1:
                    factors = easy_factors((1 << length) - (b1 * b1 + b2 * b2) * degree)
                    if factors is not None and (a := next(representations(factors), None)):
                        return _Sum(length, (int(a[0]), int(a[1])), (b1, b2))
    raise NoSolution(f"no sum of squares was found for the degree {describe(degree)}")


def _scaled(k: int, basis: Basis) -> Basis:
    return k * basis[0], k * basis[1]


def _no_such_isogeny(reason: str) -> NoSuchIsogeny:
    return NoSuchIsogeny(f"no isogeny of that degree has these images: {reason}")


class _Embedding:
    """The chain that holds an isogeny whose degree is 3 mod 4. The basis has order 2^bits."""

    def __init__(self, basis: Basis, images: Basis, degree: int, bits: int) -> None:
        length, (a1, a2), (b1, b2) = _shortest_sum(degree)
        lower = 1 << bits - length - 2
        generators = []
        # The second scale leaves the kernel alone, and makes the extra torsion isotropic too.
        for T, U, scale in zip(basis, images, (1, 1 - (1 << length)), strict=True):
            first, second = (a * scale * lower % (1 << bits) * T for a in (a1, a2))
            third, fourth = b1 * (U := lower * U), b2 * U
            generators += [(first, second, third, -fourth), (-second, first, fourth, third)]
        self._chain = GeneralChain(generators, length, equation(basis[0]).context.engine, True)
        self._zero, self._weights = images[0].curve.infinity, gcdext(b1, b2)[1:]
        self._anchor = basis[0], images[0]

        # The factor that we want maps (u X, v X) to sigma(X), and (b2 X, -b1 X) to zero. That it
        # does so on all the torsion proves that it holds an isogeny of the right degree.
        points = self._rows([*basis, basis[0] + basis[1]], self._weights)
        pushed = self._chain.push(points + self._rows(basis, (b2, -b1)))
        wanted = (*images, images[0] + images[1], self._zero, self._zero)
        for factor in elliptic_factors(self._chain.null_point):
            found = list(map(factor.project, pushed))
            for isomorphism in factor.curve.isomorphisms(self._zero.curve):
                if isomorphism.map(found) == [T.x_only() for T in wanted]:
                    self._factor, self._isomorphism = factor, isomorphism
                    return
        raise _no_such_isogeny("the chain of Kani's lemma does not end at their curve")

    def _rows(self, points: Sequence[Point], weights: tuple[int, int]) -> list[tuple[Point, ...]]:
        return [(weights[0] * P, weights[1] * P, self._zero, self._zero) for P in points]

    def map(self, points: Sequence[Point]) -> list[Point]:
        anchor, image = self._anchor
        rows = self._rows([*points, *(P + anchor for P in points)], self._weights)
        found = self._isomorphism.map(map(self._factor.project, self._chain.push(rows)))
        pairs = zip(found, found[len(points) :], strict=False)
        return [signs.lifted(X, total, -image) for X, total in pairs]


class _Interpolated(PointwiseStage):
    """An isogeny of odd degree, as a sum of terms k * embedding(auxiliary(P))."""

    def __init__(
        self, basis: Basis, images: Basis, degree: int, bits: int, auxiliaries: Sequence[Isogeny]
    ) -> None:
        self.domain, self.codomain, self.degree = equation(basis[0]), equation(images[0]), degree
        self._basis, self._images, self._bits = basis, images, bits
        self._auxiliaries = auxiliaries
        self._extended: dict[Field, _Interpolated] = {}
        self._terms: list[tuple[int, Sequence[Stage], _Embedding]] = []
        weights = gcdext(*(psi.degree for psi in auxiliaries))[1:] if auxiliaries else ()
        for k, psi in zip(weights, auxiliaries, strict=True):
            moved, ell = (psi(basis[0]), psi(basis[1])), psi.degree
            embedding = _Embedding(moved, _scaled(ell, images), ell * degree, bits)
            self._terms.append((k, stages_of(psi), embedding))
        if not auxiliaries:
            self._terms.append((1, (), _Embedding(basis, images, degree, bits)))

    def push_full(self, points: Sequence[Point], twisted: bool) -> list[Point]:
        if twisted:
            return self._push_from_twist(points)
        totals = [self.codomain.curve.infinity] * len(points)
        for k, auxiliary, embedding in self._terms:
            moved: Any = push_all(auxiliary, points)
            totals = [R + k * S for R, S in zip(totals, embedding.map(moved), strict=True)]
        return totals

    def _push_from_twist(self, points: Sequence[Point]) -> list[Point]:
        """These are points of the curve itself over the quadratic extension."""
        field = self.domain.field
        (larger,) = self.over(extension(field, 2))
        K, twist = larger.domain.field, self.codomain.x_twist()
        root = K(self.domain.context.non_square).sqrt()
        lifts = [
            make_point(larger.domain, K(x_or_zero(P)), root * K(height(P)), bool(P)) for P in points
        ]
        return [
            make_point(twist, field(x_or_zero(R)), field(height(R) / root), bool(R))
            for R in larger.push_full(lifts, False)
        ]

    def over(self, field: Field) -> list[_Interpolated]:
        if field not in self._extended:
            P, Q, R, S = (T.change_field(field) for T in (*self._basis, *self._images))
            moved = [psi.change_field(field) for psi in self._auxiliaries]
            self._extended[field] = _Interpolated((P, Q), (R, S), self.degree, self._bits, moved)
        return [self._extended[field]]

    def dual(self) -> Sequence[Stage]:
        return stages_of(interpolate(self._images, _scaled(self.degree, self._basis), self.degree))

    def recipe(self) -> tuple[Any, tuple[Any, ...]]:
        return interpolate, (self._basis, self._images, self.degree)


def _as_basis(value: object, what: str) -> Basis:
    first, second = parts_of(value, 2, what, "points")
    if not isinstance(first, Point):
        raise InvalidParameters(
            f"{what} must hold points with their y-coordinates, not {type(first).__name__}"
        )
    return first, full_point(equation(first), second, f"the second point of {what}")


def _torsion_bits(basis: Basis) -> int:
    """The exponent of the order of a basis of 2-power torsion."""
    most = 2 << equation(basis[0]).context.size.bit_length() // 2 + 1
    orders = [0 if most * T else T.order(most) for T in basis]
    if orders[0] != orders[1] or orders[0] < 2:
        raise WrongOrder("the two points of the basis must have one order, which is a power of 2")
    first, second = _scaled(orders[0] // 2, basis)
    if first == second:
        raise DependentGenerators("the points are no basis: they have one multiple of order 2")
    return orders[0].bit_length() - 1


def _even_part(basis: Basis, images: Basis, bits: int, steps: int) -> tuple[Any, Basis, Basis]:
    """The first steps, of degree 2, and a smaller basis on their codomain with its images."""
    maps = []
    for left in range(bits, bits - steps, -1):
        (P, Q), (R, S) = basis, images
        choices = (P, R, Q, S), (Q, S, P, R), (P + Q, R + S, P, R)
        killed = next((row for row in choices if not (1 << left - 1) * row[1]), None)
        if killed is None:
            raise _no_such_isogeny("an isogeny of even degree sends a point of order 2 to zero")
        P, R, Q, S = killed
        maps.append(psi := P.curve.isogeny((1 << left - 1) * P, 2))
        basis, images = (psi(P), psi(Q + Q)), (R, S + S)
    return maps, basis, images


def _auxiliaries(curve: Equation) -> list[Isogeny]:
    """Two isogenies whose degrees are different primes that are 3 mod 4."""
    found: list[Isogeny] = []
    for ell in _AUXILIARY_DEGREES:
        found += curve.curve.isogenies_prime_degree(ell)[:1] if ell != curve.field.p else []
        if len(found) == 2:
            return found
    raise NoSolution(
        "a degree whose odd part is 1 mod 4 needs two isogenies of prime degrees that are 3 mod 4, "
        f"and the curve has too few over its field, up to {_AUXILIARY_DEGREES[-1]}"
    )


def interpolate(basis: Sequence[Point], images: Sequence[Point], degree: SupportsIndex) -> Isogeny:
    """The isogeny of this degree that takes a basis (P, Q) of E[2^k] to these two images.

    The degree may have large prime factors, and no endomorphism of the curves need be known. The
    order 2^k must exceed the degree by about ten bits. If it does not, `TooLittleTorsion` says how
    much is needed. Images that no such isogeny has raise `NoSuchIsogeny`.
    """
    source, target = _as_basis(basis, "basis"), _as_basis(images, "images")
    if source[0].curve.field != target[0].curve.field:
        raise FieldMismatch("the basis and its images must lie over the same field")
    whole, bits = as_bounded(degree, "degree", 1), _torsion_bits(source)
    steps = valuation(whole, 2)
    odd, curve = whole >> steps, equation(source[0])

    def require(needed: int, qualifier: str = "") -> None:
        if needed > bits:
            raise TooLittleTorsion(
                f"the degree {describe(whole)} needs the images of a basis of order {qualifier}"
                f"2^{needed}, but this basis has order 2^{bits}"
            )

    if whole.bit_length() > max(curve.context.size.bit_length(), 512):  # so that no search starts
        require(whole.bit_length() + 2, "at least ")
    # Isogenous curves have isogenies of the same odd degrees, so these tell the degrees.
    auxiliaries = _auxiliaries(curve) if odd > 1 and odd % 4 == 1 else []
    factors = [psi.degree for psi in auxiliaries] or [1] * (odd > 1)
    require(steps + 2 + max((_shortest_sum(ell * odd).length for ell in factors), default=0))
    if any(_scaled(1 << bits, target)):
        raise _no_such_isogeny(f"their orders do not divide 2^{bits}")
    before, after = (P.curve.weil_pairing(P, Q, 1 << bits) for P, Q in (source, target))
    if before**whole != after:
        raise _no_such_isogeny("their Weil pairing is not the basis's, to the power of the degree")

    maps, source, target = _even_part(source, target, bits, steps)
    if odd == 1:
        candidates = source[0].curve.isomorphisms(target[0].curve)
        maps += [next((iso for iso in candidates if tuple(iso.map(source)) == target), None)]
        if maps[-1] is None:
            raise _no_such_isogeny("no isomorphism fits what is left after the steps of degree 2")
        return Isogeny(maps)
    auxiliaries = _auxiliaries(equation(source[0])) if auxiliaries and steps else auxiliaries
    return Isogeny([*maps, _Interpolated(source, target, odd, bits - steps, auxiliaries)])
