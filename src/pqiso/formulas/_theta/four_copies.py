"""The chain of the class group action, which starts from four copies of a curve and stays in Fp.

A point of B y^2 = x^3 + A x^2 + x is (X, Z, W), with x = X / Z and y = W / Z^2. Infinity is
(1, 0, 0). Each point's B is chosen so that its y is 1, which spares all square roots.

The first step is singular, so it reads H(x(R + Y) * x(R - Y)) of a point R, for an auxiliary point
Y, where later steps read H(x(R)^2). This follows Dartois and Duparc (2026).
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from .._catalogue import Element, Elements
from .._montgomery.arithmetic import xdbladd
from .any_dimension import by_edge, hadamard, times, walk_constants
from .chains import constants_along

Quadratic = tuple[Element, Element]  # u + v sqrt(beta)
_Step = tuple[Elements, Element, Elements]

# These avoid every edge at which the terms of a generator can vanish, for a kernel whose matrix is
# (1, 1; 1, 0) modulo 4. The patterns were observed in many chains, and a witness guards them.
_GLUING_WALK = 15, 12, 13, 12, 14, 10, 11, 3, 7, 4, 5, 1, 9, 8, 0, 2, 6
_WALK = 1, 0, 2, 3, 7, 6, 14, 15, 13, 5, 4, 12, 8, 9, 11, 10


def ladder_step(R: Elements, S: Elements, base: Elements) -> Elements:
    """2 R and R + S, where `base` is the x-coordinate of S - R and then (A + 2) / 4."""
    return xdbladd(R[0], R[1], S[0], S[1], base[0], 1, base[1])


def _chord(X: Element, Z: Element, x: Element, A: Element) -> Quadratic:
    """(N, D) such that the sum of the points with X / Z and x lies at (N -+ 2 B W y) / D."""
    scaled, product = x * Z, x * X
    return (product + Z) * (X + scaled) + (A + A) * (product * Z), (X - scaled) ** 2


def recover(R: Elements, S: Elements, base: Elements) -> Elements:
    """R as (X, Z, W), from S = R + (x, 1), where `base` is (x, A, B). Okeya and Sakurai (2001)."""
    x, A, B = base
    numerator, denominator = _chord(R[0], R[1], x, A)
    scale = (B + B) * S[1]
    return scale * R[0], scale * R[1], scale * (numerator * S[1] - denominator * S[0])


def double(R: Elements, base: Elements) -> Elements:
    """2 R, for any B, with the `base` of `ladder_step`. It holds for every point."""
    X, Z, W = R
    total, difference = X + Z, X - Z
    plus, minus, both = total**2, difference**2, total * difference
    tangent = minus + base[1] * (plus - minus)
    square, high, low = both**2, plus * tangent, minus * tangent
    return square, high - low, (W + W) * both * (high + low - square)


def variants(R: Elements) -> Sequence[Elements]:
    """-R and R + (0, 0)."""
    X, Z, W = R
    return (X, Z, -W), (Z, X, -W)


def _tensor(low: Sequence[Quadratic], high: Sequence[Quadratic], beta: Element) -> list[Quadratic]:
    scaled = [(u, v, beta * v) for u, v in high]
    return [(a * u + b * w, a * v + b * u) for (u, v, w), (a, b) in product(scaled, low)]


def _change_basis(z: Elements) -> Elements:
    """From the product's theta coordinates to those in which the kernel is in position."""
    blocks = [hadamard((z[k], z[7 - k], z[8 + (k ^ 1)], z[12 + (k ^ 2)])) for k in range(4)]
    return tuple(block[high] for high in range(4) for block in blocks)


def terms(*arguments: Elements) -> Elements:
    """What the gluing reads of a point, from its four components and (x, A, beta, xi - 1, xi + 1).

    Each component of Y is (x, 1). Its B times the point's own is beta, and xi is x(2^n Q).
    """
    *components, (x, A, beta, low, high) = arguments
    factors = []
    for X, Z, W in components:
        numerator, denominator = _chord(X, Z, x, A)
        plus, minus, odd = numerator + denominator, numerator - denominator, W + W
        factors.append([(low * plus, low * odd), (high * minus, high * odd)])
    pairs = _tensor(factors[0], factors[1], beta), _tensor(factors[2], factors[3], beta)
    even, odd = map(_change_basis, zip(*_tensor(*pairs, beta), strict=True))
    return hadamard(tuple(u**2 - beta * v**2 for u, v in zip(even, odd, strict=True)))


def first_step(*vectors: Elements) -> _Step:
    """The curve is the terms of zero and of T1 - T2. The sum T1 + T2 would not connect the walk."""
    *kernel, of_zero, of_difference = vectors
    constants, witness = constants_along(by_edge(kernel) | {3: of_difference}, _GLUING_WALK)
    return hadamard(times(of_zero, constants)), witness, constants


def second_step(*vectors: Elements) -> _Step:
    """Any one edge at the index 10 may be lost here, so the relations of three are added up."""
    w = by_edge(vectors[:4])
    known = walk_constants(w, _WALK[:-1])
    divisor = w[1][10] + w[2][10] + w[4][10]
    last = sum(w[c][10 ^ c] * known[10 ^ c] for c in (1, 2, 4))
    constants = tuple(last if j == 10 else known[j] * divisor for j in range(16))
    return constants, vectors[5][0] * last * (constants[_WALK[0]] * constants[_WALK[-2]]), constants


def later_step(*vectors: Elements) -> _Step:
    constants, witness = constants_along(by_edge(vectors[:4]), _WALK)
    return constants, vectors[5][0] * witness, constants
