"""Searches for primes, points and curves. Each finds the same thing on every run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count, islice
from math import isqrt, lcm
from random import Random
from typing import Any

from ..._util.errors import InvalidParameters
from ..._util.primes import is_prime, primes_below
from .curves import AnyPoint, MontgomeryCurve, MontgomeryPoint, OracleCurve, OraclePoint
from .fields import OracleElement, OracleField
from .velu import velu

_SMALLEST_PRIME = 7
_TRIAL_PRIMES = primes_below(1 << 12)
_ATTEMPTS = 2000  # for a point of an order that about one try in ten reaches, at worst
_LARGEST_COUNTED_FIELD = 1 << 22


@lru_cache(maxsize=1024)
def next_prime(start: int, step: int) -> int:
    return next(n for n in count(start, step) if n >= _SMALLEST_PRIME and is_prime(n))


def supersingular_prime(step: int, above: int) -> int:
    """The least prime that is at least `above` and is -1 modulo `step`."""
    return next_prime(step * (1 + above // step) - 1, step)


def prime_factors(n: int) -> list[int]:
    factors = []
    for ell in _TRIAL_PRIMES:
        if n % ell == 0:
            factors.append(ell)
        while n % ell == 0:
            n //= ell
    if n > 1 and not is_prime(n):
        raise InvalidParameters(f"cannot factor the order: {n} has no prime factor below 4096")
    return factors if n == 1 else [*factors, n]


def _abscissas(field: OracleField, index: int) -> Iterator[OracleElement]:
    """All of a small field, or a sample of a large one: on a line in Fp2, squares are biased."""
    if field.order <= _ATTEMPTS:
        yield from (field.element(index + offset) for offset in range(field.order))
    else:
        yield field.element(index)
        sample = Random(index)
        yield from (field.element(sample.randrange(field.order)) for _ in range(_ATTEMPTS))


def find_point(
    curve: OracleCurve, index: int, order: int | None = None, accept: Callable[[Any], bool] = bool
) -> OraclePoint[Any] | None:
    """An acceptable point, with x number `index` if that serves. A search wastes no draws."""
    field = curve.field
    factors = [] if order is None else prime_factors(order)
    for x in _abscissas(field, index):
        point = curve.lift(x)
        if point is None:
            continue
        if order is not None:
            point = (field.p + 1) // order * point
            if order * point or not all(order // ell * point for ell in factors):
                continue
        if accept(point):
            return point
    return None


def find_kernel(curve: MontgomeryCurve, index: int, order: int) -> MontgomeryPoint:
    """A point of that order whose group does not hold (0, 0)."""
    point = find_point(curve, index, order, lambda K: bool(order % 2 or (order // 2 * K).x))
    assert point is not None  # the caller's curve is supersingular, and the order divides p + 1
    return point


@lru_cache(maxsize=1024)
def supersingular_walk(field: OracleField, turns: tuple[int, ...]) -> MontgomeryCurve:
    """A supersingular curve, reached from y^2 = x^3 + x by one odd isogeny for each turn."""
    if not turns:
        return MontgomeryCurve(field, field(0), field(1))
    curve = supersingular_walk(field, turns[:-1])
    ell = next((ell for ell in _TRIAL_PRIMES[1:] if (field.p + 1) % ell == 0), None)
    kernel = None if ell is None else find_point(curve, turns[-1] * (field.p + 2), ell)
    # An odd isogeny multiplies B by a square.
    return curve if kernel is None else MontgomeryCurve(field, velu(kernel).codomain.A, field(1))


def random_points(curve: OracleCurve, random: Random) -> Iterator[OraclePoint[Any]]:
    """Some affine points. A tiny curve may have none, so the supply ends."""
    for _ in range(200):
        if point := curve.lift(curve.field.element(random.randrange(curve.field.order))):
            yield -point if random.getrandbits(1) else point


def _multiple_of_order(P: AnyPoint, n: int) -> AnyPoint | None:
    """A multiple of P of order n, if there is one."""
    field = P.curve.field
    killer = lcm(n, field.p + 1)
    if killer * P:
        if field.order > _LARGEST_COUNTED_FIELD:
            return None
        # The number of points must be one of the multiples of n in Hasse's interval.
        radius = isqrt(4 * field.order)
        killer = max(n, (field.order + 1 - radius) // n * n)
        step, multiple = n * P, killer * P
        while multiple:
            killer, multiple = killer + n, multiple + step
            if killer > field.order + 1 + radius:
                return None
    for ell in prime_factors(n):
        while killer % ell == 0 and not killer // ell * P:
            killer //= ell
    return None if killer % n else killer // n * P


@lru_cache(maxsize=1024)
def points_of_order(curve: OracleCurve, n: int) -> tuple[OraclePoint[Any], ...]:
    """A few points of order exactly n. The search gives up early on a curve that shows none."""
    found: list[AnyPoint] = []
    samples = 12 if n <= 4 and curve.field.degree == 2 else 4  # Fp2 may have several such groups
    for tried, P in enumerate(islice(random_points(curve, Random(n)), samples)):
        if T := _multiple_of_order(P, n):
            found.append(T)
        elif tried and not found:
            break
    return tuple(dict.fromkeys(found))
