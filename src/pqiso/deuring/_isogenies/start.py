"""The curve E0, and the action of its endomorphisms on its points.

The quaternion j acts as Frobenius, and i acts as an endomorphism `iota` of degree q.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from ..._curves import (
    Curve,
    EllipticCurve,
    Fp2,
    Isogeny,
    Isomorphism,
    Point,
    equation,
    height,
    infinity,
    make_point,
)
from ..._fields import Field, FieldElement, context, factor_fully
from ..._native.engine import Engine, resolve
from ..._util.errors import InvalidParameters
from ..._util.primes import valuation
from .._quaternions.algebra import QuaternionAlgebra
from .._quaternions.elements import Quaternion, fraction_of
from .._quaternions.integers import coprime_part, gcd, jacobi
from .._quaternions.lattices import span_of
from . import matrices
from .basis import standard_basis
from .complex_multiplication import find_iota
from .matrices import Basis, Matrix
from .sides import MOST_SAMPLES, Side, combination


def projector(n: int, part: int) -> int:
    """The multiplier that keeps the component of order `part` of a point of order n."""
    return n // part * pow(n // part, -1, part)


class _Orbit(NamedTuple):
    """The torsion of one prime's power, as the images of one point P under the special order."""

    images: list[Point]  # under the order's basis
    theta: Quaternion
    basis: tuple[Point, Point]  # P and theta P


class Start:
    """E0 over Fp2, with its bases and its endomorphisms."""

    def __init__(self, p: int, engine: Engine) -> None:
        self.algebra = QuaternionAlgebra(p)
        self.order, self.p, self.f = self.algebra.special_order(), p, valuation(p + 1, 2)
        self.field = field = Fp2(p, engine=engine)
        self.q = int(-self.algebra.invariants[0])
        self.denominator = int(span_of(self.order).denominator)
        self.curve: Any
        if self.q == 1:
            self.curve = Curve(field, 0)
            form = equation(self.curve)
            self.iota: Isogeny = Isogeny([Isomorphism.with_pullback(form, form, field.i)])
        else:
            self.iota = find_iota(field, self.algebra)
            self.curve = self.iota.domain
        self._sides = lru_cache(64)(lambda inside, sign: Side.over(self.curve, inside.field, sign))
        self.basis: Callable[[int], Basis] = lru_cache(64)(self._basis)
        self._matrices = lru_cache(64)(self._find_matrices)
        self._orbit = lru_cache(64)(self._find_orbit)

    def side(self, field: Field, sign: int) -> Side:
        """E0 or its twist over a field that holds Fp2."""
        return self._sides(context(field), sign)

    @cached_property
    def weierstrass(self) -> EllipticCurve:
        """E0 with the same coordinates, as a curve all of whose quotients have its class."""
        curve = EllipticCurve(self.field, self.curve.to_weierstrass())
        equation(curve).order = (self.p + 1) ** 2
        return curve

    def pullback(self, x: Quaternion) -> FieldElement:
        """The factor by which a quaternion multiplies dx / y. No denominator is a multiple of p."""
        (a, b, *_), denominator = fraction_of(x)
        root = self.field.i if self.q == 1 else self.field(-self.q).sqrt()
        return (a + b * root) / denominator

    def _basis(self, n: int) -> Basis:
        """A basis of E0[n], for a divisor of p + 1. Its part of order 2^k is that of SQIsign."""
        twos, top = n & -n, 1 << self.f
        if n == top and self.q == 1:
            return standard_basis(self.curve, self.f)
        if n == top or twos == 1:
            found: Basis = self.curve.torsion_basis(n)
            return found
        P, Q = (top // twos * point for point in self.basis(top))
        R, S = self.basis(n // twos) if n > twos else (self.curve.infinity,) * 2
        return P + R, Q + S

    def with_denominator(self, n: int) -> int:
        """The order of the points whose images under 1, i, j and k give the action on E0[n]."""
        return n * self.denominator // coprime_part(self.denominator, n)

    def action(self, x: Quaternion, n: int) -> Matrix:
        """The matrix on `basis(n)`, for an element of the order over a number coprime to n."""
        below = 1 << (self.f - 1)
        if self.q == 1 and below % n == 0:  # all of these bases share their matrices
            vector, denominator = fraction_of(2 * x)
            weights = [entry * pow(denominator, -1, 2 * n) % (2 * n) for entry in vector]
            return matrices.combination(weights, self._generator_matrices, 2, n)
        return matrices.combination(self._coordinates(x, n), self._matrices(n), 1, n)

    @cached_property
    def _generator_matrices(self) -> list[Matrix]:
        """Those of 1, i, j and k on E0[2^f]. Halving them costs one bit."""
        n, side = 1 << self.f, self.side(self.field, 1)
        basis = self.basis(n)
        by_i, by_j = self.iota.map(basis), [side.frobenius(P) for P in basis]
        i, j = (matrices.coordinates(images, basis, n) for images in (by_i, by_j))
        return [((1, 0), (0, 1)), i, j, matrices.product(i, j)]

    def _find_matrices(self, n: int) -> list[Matrix]:
        basis, side = self.basis(n), self.side(self.field, 1)
        images = (self.apply(x, basis, side, n) for x in self.order.basis())
        return [matrices.coordinates(pair, basis, n) for pair in images]

    def denominator_of(self, x: Quaternion) -> int:
        """The least positive integer that takes a quaternion into the order."""
        denominator = fraction_of(x)[1]
        return int(denominator // gcd(denominator, *self.order.coordinates(x * denominator)))

    def _coordinates(self, x: Quaternion, n: int) -> list[int]:
        denominator = self.denominator_of(x)
        scale = pow(denominator, -1, n)
        return [entry * scale % n for entry in self.order.coordinates(x * denominator)]

    def apply(self, x: Quaternion, points: Sequence[Point], side: Side, n: int) -> list[Point]:
        """The images of points of order dividing n, under an element over a number coprime to n."""
        x = self.order(*self._coordinates(x, n))
        vector, denominator = fraction_of(x)
        easy = coprime_part(n, denominator)
        scale = projector(n, easy) * pow(int(denominator), -1, easy)
        weights = [entry * scale % n for entry in vector]
        images = [combination(weights, side.with_generators(self.iota, P)) for P in points]
        for ell, exponent in factor_fully(n // easy):  # these primes divide the denominator
            part = ell**exponent
            orbit, keep = self._orbit(side, ell, part), projector(n, part)
            for place, point in enumerate(points):
                a, b = (keep * point).log(orbit.basis, part)
                weights = self._coordinates(x * (a + b * orbit.theta), part)
                images[place] += combination(weights, orbit.images)
        return images

    def _find_orbit(self, side: Side, ell: int, n: int) -> _Orbit:
        """Divide a point of order n by the denominator, in an extension, to apply the order."""
        above = self.with_denominator(n)
        large, field = side.extended(above), side.form.field
        top = next(P for P in islice(large.torsion(above), MOST_SAMPLES) if above // ell * P)
        generators = large.with_generators(self.iota, top)

        def image(x: Quaternion) -> Point:
            R = combination(fraction_of(x * self.denominator)[0], generators)
            return make_point(side.form, field(R.x), field(height(R))) if R else infinity(side.form)

        theta = next(x for x in self.elements(ell) if _has_no_eigenvalue(x, ell))
        images = list(map(image, self.order.basis()))
        return _Orbit(images, theta, (image(self.algebra(1)), image(theta)))

    def elements(self, modulus: int) -> Iterator[Quaternion]:
        """Elements of the order that look uniform modulo an integer, the same on every run."""
        rng = random.Random(0)
        for _ in range(MOST_SAMPLES):
            yield self.order(*(rng.randrange(modulus) for _ in range(4)))


def _has_no_eigenvalue(x: Quaternion, ell: int) -> bool:
    trace, norm = int(x.trace()), int(x.norm())
    return bool(trace * norm % 2) if ell == 2 else jacobi(trace * trace - 4 * norm, ell) == -1


_starts = lru_cache(maxsize=16)(Start)


def start_at(p: int, engine: Engine | None = None) -> Start:
    """The one for a prime above 3."""
    if p in (2, 3):
        raise InvalidParameters(f"the Deuring correspondence needs a prime above 3, not p = {p}")
    return _starts(p, resolve(engine))
