"""Two elements of an ideal whose scaled norms are odd and add up to a power of two.

The method is that of Borin, Corte-Real Santos, Eriksen, Invernizzi, Mula, Schaeffler and
Vercauteren, "Qlapoti: Simple and Efficient Translation of Quaternion Ideals to Isogenies", 2025.
The small kappa and the congruence modulo 4 N are from "Qlapoty", ePrint 2026/1700.

In an inert ideal of norm N, the elements are N g1 + l a and N g2 + l a, where a lies in the ideal,
l is an integer, and g1 and g2 are Gaussian integers. Write a = (u + v i + kappa j) / 2,
r = N(a) / N and g1 + g2 = s + t i. The two norms then add up to N 2^e exactly when

    2^e - 2 l^2 r - l (u s + v t) = N m    and    |g1 - g2|^2 = 2 m - s^2 - t^2.

So (s, t) must be a short solution of one congruence, and the rest must be a sum of two squares.
"""

from __future__ import annotations

import random

from ..._util.squares import prime_as_two_squares
from .._quaternions import gaussian
from .._quaternions.elements import Quaternion
from .._quaternions.forms import reduced_plane_basis
from .._quaternions.gaussian import Pair
from .._quaternions.ideals import LeftIdeal
from .._quaternions.integers import Vector, gcd, inner, invert, isqrt
from .._quaternions.lattices import gaussian_of

_MAX_DRAWS = 1000

# One value of l in about 100 p / 2^e succeeds, so this many are a sign of an unlucky kappa.
_PATIENCE = 1024


def solve(ideal: LeftIdeal, e: int, rng: random.Random) -> tuple[Quaternion, Quaternion] | None:
    """Elements x and y of the ideal for which N(x) / N and N(y) / N are odd and add up to 2^e.

    The result is None if the class of the ideal leaves too few candidates. That happens at toy
    primes, and for curves that an isogeny of very small degree joins to E0.
    """
    fast = gaussian_of(ideal)
    shortest = fast.reduced_basis()[0]
    small = fast.equivalent(shortest)
    table, p, N, second = fast.table, fast.table.ab, small.norm, small.hermite_basis()[1]
    room = (N << e) // p  # while l^2 |kappa|^2 is below this, 2 l^2 r is below 2^e
    size = int(isqrt(isqrt(room)))
    for _ in range(min(_MAX_DRAWS, 16 * size * size)):
        re, im = divmod(rng.randrange((2 * size + 1) ** 2), 2 * size + 1)
        u, v, re, im = gaussian.times(re - size, im - size, second)
        # An odd |kappa|^2, with odd l and s + t, makes the chain begin with a gluing.
        if (re + im) % 2 == 0 or gcd(u, 2 * N) != 1:
            continue
        alpha = u % (2 * N), v % (2 * N), re, im
        most = min(isqrt(room // (re * re + im * im)), _PATIENCE * (p >> e))
        if found := _search(alpha, inner(table, alpha, alpha) // (4 * N), N, e, int(most)):
            x, y = (gaussian.product(table, each, shortest, N) for each in found)
            return Quaternion(ideal.algebra, x, 2), Quaternion(ideal.algebra, y, 2)
    return None


def _search(alpha: Vector, r: int, N: int, e: int, most: int) -> Pair | None:
    """Try the odd values of l up to `most` with one element of the inert ideal."""
    u, v, modulus, half = alpha[0], alpha[1], 4 * N, 2 * N
    u_inverse = invert(u, modulus)
    s1, t1, s2, t2 = reduced_plane_basis(modulus, -v * u_inverse % modulus)
    if s2 * s2 + t2 * t2 > 32 * N:  # a lopsided lattice has few points near a target
        return None
    if s1 * t2 < s2 * t1:  # the determinant is now the modulus
        s2, t2 = -s2, -t2
    reach = (2 << e) // N  # 2 m is hardly ever more than this
    # Solving modulo 4 N fixes m modulo 4, and this choice of m makes both norms odd.
    target = (1 << e) - (1 if r % 2 else 3) * N
    # (s, 0) solves the congruence for s = over / l - l times. Up to lattice points, it lies
    # s t1 / |(s1, t1)| from the line of (s1, t1), which rules out most l with one product.
    over, times = target * u_inverse % modulus, 2 * r * u_inverse % modulus
    gap_over, gap_times = over * t1 % modulus, times * t1 % modulus
    widest = isqrt(reach * (s1 * s1 + t1 * t1))
    for ell in range(1, most + 1, 2):
        try:
            inverse = invert(ell, modulus)
        except ZeroDivisionError:
            continue
        if (gap_over * inverse - gap_times * ell + widest) % modulus > widest + widest:
            continue
        s = (over * inverse - times * ell) % modulus
        a, b = (half + s * t2) // modulus, (half - s * t1) // modulus
        s, t = s - a * s1 - b * s2, -a * t1 - b * t2
        if (s + t) % 2 == 0 or (length := s * s + t * t) > reach:
            continue
        m = ((1 << e) - ell * (2 * ell * r + u * s + v * t)) // N
        if gap := prime_as_two_squares(2 * m - length):
            x, y = gap if (gap[0] - s) % 2 == 0 else gap[::-1]
            first, second = (
                gaussian.plus((N * (s + sign * x), N * (t + sign * y), 0, 0), ell, 0, alpha)
                for sign in (1, -1)
            )
            return first, second
    return None
