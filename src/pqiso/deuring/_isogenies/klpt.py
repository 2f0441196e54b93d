"""An equivalent ideal whose norm divides a given number of about the size p^3.

The algorithm is that of Kohel, Lauter, Petit and Tignol, "On the quaternion l-isogeny path
problem", 2014, with the search for close vectors of Petit and Smith, 2018. In an ideal of prime
norm N, it finds an element gamma mu, where gamma has the norm N T1 and mu has the norm T2.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod

from ..._fields import NoSolution
from ..._util.squares import easy_factors, representations, sqrt_mod
from .._quaternions.elements import Quaternion, fraction_of
from .._quaternions.forms import reduced_plane_basis
from .._quaternions.ideals import LeftIdeal
from .._quaternions.integers import isqrt, nearest
from .start import Start

_SLACK = 1 << 9  # each of the two norms exceeds the least possible one by this factor
_MOST_CLOSE_VECTORS = 1 << 13
_TRIES = 24  # values of gamma for one N


def needed(start: Start, N: int) -> tuple[int, int]:
    """The sizes of T1 and T2 for an ideal of prime norm N."""
    slack = _SLACK * start.q
    return max(start.p // N, 1) * slack, start.p * N**3 * slack


def search(
    start: Start, ideal: LeftIdeal, primes: Sequence[int], rng: random.Random
) -> Quaternion | None:
    """An element whose norm divides that of the ideal, a prime N, times all the `primes`."""
    N, (least, _), p, q = int(ideal.norm), needed(start, int(ideal.norm)), start.p, start.q
    generator = next(x for x in ideal.basis() if x / N not in start.order).conjugate()
    total, (i, j) = prod(primes), (start.algebra.i, start.algebra.j)
    for _ in range(_TRIES):
        T1 = 1
        for ell in rng.sample(primes, len(primes)):
            T1 *= ell if T1 * ell < 4 * least else 1
        try:
            gamma = start.order.represent_integer(N * T1, rng)
        except NoSolution:
            continue
        # The ideal holds gamma j (1 + D i) if that times the generator is zero modulo N.
        u, v = (fraction_of(start.denominator * gamma * x * generator)[0] for x in (j, j * i))
        pairs = [(a % N, b % N) for a, b in zip(u, v, strict=True)]
        D = next((-a * pow(b, -1, N) % N for a, b in pairs if b), 0)
        if any((a + D * b) % N for a, b in pairs) or (1 + q * D * D) % N == 0:
            continue
        T2 = total // T1
        if (scale := sqrt_mod(T2 * pow(p * (1 + q * D * D), -1, N), N)) is None:
            continue
        for z, t in islice(_close_vectors(p, q, N, D, scale, T2), _MOST_CLOSE_VECTORS):
            rest = (T2 - p * (z * z + q * t * t)) // (N * N)
            factors = easy_factors(rest) if rest > 0 else None
            for a, b in () if factors is None else representations(factors, q):
                return gamma * (N * (a + b * i) + j * (z + t * i))
    return None


def _close_vectors(
    p: int, q: int, N: int, D: int, scale: int, T2: int
) -> Iterator[tuple[int, int]]:
    """The (z, t) = scale (1, D) mod N that leave T2 - p (z^2 + q t^2) >= 0 a multiple of N^2."""
    z, t = scale, scale * D
    z += N * ((T2 - p * (z * z + q * t * t)) // N * pow(2 * p * scale, -1, N) % N)
    # The others differ from this one by N times the (c, d) with c + q D d = 0 mod N.
    s1, t1, s2, t2 = (N * x for x in reduced_plane_basis(N, -q * D % N, q))
    length, area, bound = s1 * s1 + q * t1 * t1, s1 * t2 - s2 * t1, T2 // p
    centre = nearest((z * t1 - t * s1) * area, area * area)
    for row in range(2 * int(isqrt(bound * length // (q * area * area))) + 2):
        b = centre + (row // 2 if row % 2 == 0 else -1 - row // 2)
        x, y = z + b * s2, t + b * t2
        a = nearest(x * s1 + q * y * t1, length)
        x, y = x - a * s1, y - a * t1
        if (room := bound - x * x - q * y * y) >= 0:
            reach = int(isqrt(room // length))
            yield from ((x + n * s1, y + n * t1) for n in range(-reach, reach + 1))
