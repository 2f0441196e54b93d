"""Which degrees Velu's formulas can reach at a prime, and about how long each takes.

A kernel of order m lies on E0 or on its twist over the field of degree k over Fp2, for the least k
with (-p)^k = 1 or -1 modulo m. The time grows quickly with k, so a degree is easy if it consists
of small prime powers with small k. Times are rough estimates in microseconds. They choose between
methods, and no result depends on them.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from math import inf, log2
from typing import NamedTuple

from gmpy2 import primorial

from ..._fields import can_extend, smooth_part
from ..._util.primes import primes_below
from .._quaternions.integers import coprime_part, gcd, mpz
from .start import Start

PRIME_LIMIT = 1 << 16


class Power(NamedTuple):
    """A prime power, where its points lie, and the time of its isogeny."""

    ell: int
    exponent: int
    k: int
    sign: int
    time: float


@lru_cache(maxsize=1)
def _primes() -> tuple[list[int], int]:
    return primes_below(PRIME_LIMIT), primorial(PRIME_LIMIT)


def looks_smooth(n: int) -> bool:
    """Whether every prime of n is below the limit."""
    return coprime_part(mpz(n), gcd(n, _primes()[1])) == 1


class Costs:
    """The estimates at one prime."""

    def __init__(self, start: Start) -> None:
        self._start, self.bits = start, start.p.bit_length()
        self.most_degree = max(k for k in range(1, 129) if k == 1 or can_extend(start.field, k))
        self._each = 6 + self.bits / 5 * self.product(10)  # for each point of a kernel
        self.power = cache(self._estimate)

    def product(self, k: int) -> float:
        """The time of a product in the field of degree k over Fp2."""
        return float(0.15 + 0.0014 * k**1.7 * (self.bits // 52 + 1) ** 1.5)

    def _estimate(self, ell: int, exponent: int) -> Power | None:
        """None if the points lie past the largest field."""
        modulus = self._start.with_denominator(ell**exponent)
        base = -self._start.p % modulus
        k, power = 1, base
        while power not in (1, modulus - 1):
            if (k := k + 1) > self.most_degree:
                return None
            power = power * base % modulus
        sign, product = 1 if power == 1 else -1, self.product(k)
        if k == 1:  # these are one native chain
            return Power(ell, exponent, k, sign, exponent * (10 + 3 * ell * product))
        field = 500 + 12 * k * k * product
        point = 1500 + 30 * k + (1500 + 12 * self.bits + 30 * k * log2(modulus)) * product
        step = 1000 + ell * (self._each + (k / 4 + 50 / k) * product + 25 / k)
        return Power(ell, exponent, k, sign, field + point + exponent * step)

    def powers_of(self, n: int) -> list[Power] | None:
        """The prime powers of a degree, if all are in reach."""
        if not looks_smooth(n):
            return None
        powers = [self.power(ell, exponent) for ell, exponent in smooth_part(int(n))[0]]
        return list(filter(None, powers)) if all(powers) else None

    def time(self, n: int) -> float:
        """The time for a degree, which may be infinite."""
        powers = self.powers_of(n)
        return inf if powers is None else sum(power.time for power in powers)

    def within(self, time: float, avoid: int) -> Iterator[Power]:
        """Every prime power that takes at most this time, and is coprime to `avoid`."""
        for ell in _primes()[0]:
            if ell * self._each > time:
                return
            for exponent in range(1, self.bits + 8 if avoid % ell else 0):
                if (power := self.power(ell, exponent)) is None or power.time > time:
                    break
                yield power

    @cached_property
    def by_merit(self) -> list[Power]:
        """Every prime power in reach, by the time that each bit of degree takes."""
        return sorted(self.within(inf, 1), key=lambda power: power.time / log2(power.ell))


costs_at = lru_cache(maxsize=16)(Costs)
