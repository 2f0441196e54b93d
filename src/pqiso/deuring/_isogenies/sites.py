"""Curves that an isogeny from E0 has reached, each with the routes by which we can evaluate it.

The isogeny phi of an ideal I is psi x / d, where x is any element of I and psi is the isogeny of
the equivalent ideal of norm d = N(x) / N(I). We call psi a route. The division by d is possible
only on points of an order coprime to d, so other points need another route.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..._curves import (
    Equation,
    Isogeny,
    Isomorphism,
    Point,
    PointwiseStage,
    Stage,
    equation,
    pullback_of,
    push_all,
    stages_of,
)
from ..._fields import FieldElement
from ..._util.batch import Progress
from ..._util.tuning import LONGEST_VELU_TIME
from .._quaternions.elements import Quaternion
from .._quaternions.ideals import LeftIdeal
from .._quaternions.integers import coprime_part
from . import chains, matrices, smooth, velu
from .canonical import canonical_curve
from .chains import KaniChain
from .matrices import Basis
from .sides import Side
from .start import Start

_MOST_CHAINS = 64  # one chain in three has a degree that is coprime to the cofactor


class _Table(PointwiseStage):
    """An isogeny that is known on the torsion of an order n coprime to its degree."""

    def __init__(self, basis: Basis, images: Basis, n: int, degree: int) -> None:
        self.domain, self.codomain, self.degree = equation(basis[0]), equation(images[0]), degree
        self._basis, self._images, self._n = basis, images, n

    def push_full(self, points: Sequence[Point], twisted: bool) -> list[Point]:
        rows = [point.log(self._basis, self._n) for point in points]
        return self._images[0].curve.combinations(self._images, rows)

    def dual(self) -> list[Stage]:
        P, Q = (self.degree % self._n * point for point in self._basis)
        return [_Table(self._images, (P, Q), self._n, self.degree)]


class Route:
    """An isogeny psi from E0, and the quaternion with which a site's isogeny is psi times it."""

    def __init__(self, psi: Isogeny, element: Quaternion) -> None:
        self.psi, self.element = psi, element
        self.is_table = isinstance(stages_of(psi)[0], _Table)

    def reach(self, side: Side, n: int) -> int:
        """The largest divisor of n on whose torsion we can evaluate psi and its dual."""
        if not self.is_table:
            return n
        return coprime_part(n, self.psi.degree) if side.form == equation(self.psi.domain) else 1

    def push(self, points: Sequence[Point], side: Side, back: bool = False) -> list[Any]:
        """The images under psi or its dual, with coordinates as on the side."""
        psi, field = self.psi.dual() if back else self.psi, side.form.field
        psi = psi if field == psi.domain.field else psi.change_field(field)
        return push_all(stages_of(psi), points, side.sign < 0)


class Site:
    """A curve, and one isogeny from E0 to it whose degree is coprime to p.

    The isogeny is that of `ideal`. Its `anchor` tells it from its products with automorphisms: that
    is its pullback, or else its degree is odd and these are the images of the basis of E0[2^k].
    """

    def __init__(
        self,
        start: Start,
        ideal: LeftIdeal,
        curve: Any,
        anchor: FieldElement | tuple[int, Basis],
        first: Isogeny | KaniChain | None = None,
    ) -> None:
        self.start, self.ideal, self.curve, self.anchor = start, ideal, curve, anchor
        self._first = first

    @property
    def form(self) -> Equation:
        return equation(self.curve)

    def record(self) -> tuple[Any, ...]:
        """The public values that make this site again."""
        return self.ideal, self.curve, self.anchor

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Site) and self.record() == other.record())

    def __hash__(self) -> int:
        return hash(self.curve)

    @cached_property
    def routes(self) -> list[Route]:
        """Those found so far. With a pullback for an anchor, the first is the isogeny itself."""
        first, one = self._first, self.start.algebra(1)
        if isinstance(first, KaniChain):
            return [self._aligned(self._table(first), one)]
        if isinstance(self.anchor, FieldElement):
            return [self._aligned(first or velu.isogeny_of(self.start, self.ideal), one)]
        return []

    def add_route(self, side: Side, n: int) -> None:
        """Find a route whose degree is coprime to some primes of n, if not to all."""
        start, ideal, rng = self.start, self.ideal, random.Random(len(self.routes))
        by_chain = chains.allows(start) and side.form == equation(start.curve)
        for _ in range(_MOST_CHAINS if by_chain else 0):
            if (chain := chains.find(start, ideal, rng)) is None:
                break
            if coprime_part(n, chain.degree) > 1:
                self.routes.append(self._aligned(self._table(chain), chain.element / chain.degree))
                return
        avoid = n if isinstance(self.anchor, FieldElement) else 2 * n
        element = smooth.search(start, ideal, avoid, rng)
        psi = velu.isogeny_of(start, ideal.equivalent(element))
        self.routes.append(self._aligned(psi, element / psi.degree))

    def _table(self, chain: KaniChain) -> Isogeny:
        n = coprime_part(self.start.p + 1, chain.degree)
        basis = self.start.basis(n)
        return Isogeny([_Table(basis, chain.images(basis), n, chain.degree)])

    def _aligned(self, psi: Isogeny, element: Quaternion) -> Route:
        """Follow psi by the isomorphism that makes psi times the element our isogeny."""
        start, anchor = self.start, self.anchor
        if isinstance(anchor, FieldElement):
            if known := pullback_of(equation(start.curve), stages_of(psi)):
                u = anchor / (known * start.pullback(element))
                last = Isomorphism.with_pullback(equation(psi.codomain), self.form, u)
                return Route(Isogeny([psi, last]), element)
            # One of these images has an order above 4, so no automorphism but 1 fixes it.
            P, Q = self.routes[0].psi.map(start.basis(1 << start.f - 1))
            anchor = start.f - 1, (P, Q)
        n, wanted = 1 << anchor[0], list(anchor[1])
        images = psi.map(matrices.apply(start.basis(n), start.action(element, n)))
        moves = psi.codomain.isomorphisms(self.curve)
        return Route(next(move for move in moves if move.map(images) == wanted) * psi, element)

    def common_degree(self, side: Side, n: int) -> int:
        """The part of n whose primes no route avoids."""
        for route in self.routes:
            n //= coprime_part(route.reach(side, n), route.psi.degree)
        return n


def home(start: Start) -> Site:
    """E0 with the identity."""
    identity: Isogeny = Isogeny([Isomorphism.times(equation(start.curve), 1)])
    return Site(start, start.order, start.curve, start.field(1), identity)


def translate(
    start: Start, ideal: LeftIdeal, k: int, rng: random.Random, progress: Progress
) -> tuple[Site, Quaternion]:
    """A site, and the x for which its isogeny times x is one of the ideal.

    If it takes a chain, that also gives the images of E0[2^k].
    """
    by_chain = chains.allows(start) and smooth.obvious(start, ideal, 1)[0] > LONGEST_VELU_TIME
    if by_chain and (chain := chains.find(start, ideal, rng)):
        x, k = chain.element, max(k, 2)
        images = chain.images(start.basis(1 << k))
        site = Site(start, ideal.equivalent(x), images[0].curve, (k, images), chain)
        return site, x / chain.degree
    element = smooth.search(start, ideal, 1, rng, progress)
    equivalent = ideal.equivalent(element)
    psi = velu.isogeny_of(start, equivalent, progress)
    psi = psi.codomain.isomorphism_to(canonical_curve(psi.codomain)) * psi
    pullback = pullback_of(equation(start.curve), stages_of(psi))
    assert pullback
    return Site(start, equivalent, psi.codomain, pullback, psi), element / equivalent.norm
