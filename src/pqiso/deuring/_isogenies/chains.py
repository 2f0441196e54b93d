"""An isogeny of odd degree to the curve of an ideal, by a chain in dimension two.

This needs p = c 2^f - 1 with a small c. For an element x of the ideal I with an odd
d = N(x) / N(I), Kani's lemma evaluates the isogeny of the equivalent ideal of norm d. The lemma
is in Kani, "The number of curves of genus two with elliptic differentials", 1997.
"""

from __future__ import annotations

import random
from typing import NamedTuple

from ..._curves import XPoint
from ..._varieties import Product
from .._quaternions.elements import Quaternion
from .._quaternions.ideals import LeftIdeal
from .._quaternions.integers import gcd
from .._quaternions.lattices import elements_by_size, scaled_norm
from . import matrices, norm_equation
from .basis import MAX_COFACTOR
from .canonical import canonical_basis
from .matrices import Basis
from .start import Start

_MOST_DETOURS = 16


def allows(start: Start) -> bool:
    """Whether the norm equation has room at this prime, and is faster than the sieve."""
    cofactor = (start.p + 1) >> start.f
    limit = MAX_COFACTOR if start.p >> 112 else 1024
    return start.q == 1 and cofactor < limit and cofactor**4 << 16 < start.p


def kani_images(
    basis: Basis, far: Basis, n: int, points: Basis | None = None
) -> tuple[list[XPoint], list[XPoint]]:
    """The images of P, Q and P - Q under the isogenies phi and tau that start a square.

    phi has an odd degree d, and tau has the degree 2^n - d. `basis` is a basis of E[2^(n+2)], and
    `far` is its image in the opposite corner of the square, divided by d. The points P and Q lie
    on E. By default they are the basis.
    """
    (P, Q), zero = points or basis, far[0].curve.infinity
    T1, T2 = zip(basis, far, strict=True)
    # The chain sends 2 T2 to a point of order 2 on the codomain of phi, which tells it apart.
    pushed = [(P, zero), (Q, zero), (P - Q, zero), (T2[0] + T2[0], T2[1] + T2[1])]
    chain = Product(P.curve, zero.curve).isogeny([T1, T2], length=n, points=pushed)
    *images, (marker, _) = chain.images
    left, right = [image[0] for image in images], [image[1] for image in images]
    return (left, right) if marker else (right, left)


class KaniChain(NamedTuple):
    """The arguments of `kani_images`, for the isogeny of the equivalent ideal of an element.

    If there is a chain `before`, the isogeny of that comes first.
    """

    element: Quaternion
    degree: int
    near: Basis
    far: Basis
    length: int
    before: KaniChain | None = None

    def images(self, basis: Basis) -> Basis:
        """The images on the canonical model, up to one of its automorphisms."""
        basis = self.before.images(basis) if self.before else basis
        return canonical_basis(kani_images(self.near, self.far, self.length, basis)[0])


def find(start: Start, ideal: LeftIdeal, rng: random.Random) -> KaniChain | None:
    """A chain for any ideal of the special order. None is as good as impossible above 60 bits."""
    return _directly(start, ideal, rng) or _by_detour(start, ideal, rng)


def _directly(start: Start, ideal: LeftIdeal, rng: random.Random) -> KaniChain | None:
    """Find two isogenies to the curve with odd degrees that add up to 2^e. This is the usual way.

    The first, followed by the dual of the second, is an endomorphism that we can evaluate. That
    gives a square with E0 in two opposite corners, and Kani's lemma gives its sides.
    """
    if (pair := norm_equation.solve(ideal, start.f - 2, rng)) is None:
        return None
    (first, second), basis = pair, start.basis(1 << start.f)
    degree = scaled_norm(ideal, first)
    # The action modulo 2^(f - 1) will do, because the chain ignores an error of order 2.
    around = start.action(second * first.conjugate() / (ideal.norm * degree), 1 << start.f - 1)
    return KaniChain(first, degree, basis, matrices.apply(basis, around), start.f - 2)


def _by_detour(start: Start, ideal: LeftIdeal, rng: random.Random) -> KaniChain | None:
    """Reach a curve near E0, where the norm equation has no room, by way of a random curve.

    An isogeny of odd degree s near sqrt(p) leads on from that curve. A random one of degree
    2^n - s extends it to a third curve, which is the opposite corner of a square, as in signing.
    """
    n, order = start.f - 3, start.order
    basis = start.basis(4 << n)
    for _ in range(_MOST_DETOURS):
        elsewhere = order.random_class(8, rng)
        if (before := _directly(start, elsewhere, rng)) is None:
            continue
        between = elsewhere.equivalent(before.element).conjugate() * ideal
        element, s = next(pair for pair in elements_by_size(between) if pair[1] % 2)
        rest, degree = (1 << n) - s, s * before.degree
        if rest < 1 or gcd(rest, degree * start.p) > 1:
            continue
        onward = ideal.equivalent(element) & order.random_ideal(rest, rng)
        if last := _directly(start, onward, rng):
            move = start.action(last.element / (last.degree * s), 4 << n)
            far = matrices.apply(last.images(basis), move)
            return KaniChain(element, degree, before.images(basis), far, n, before)
    return None
