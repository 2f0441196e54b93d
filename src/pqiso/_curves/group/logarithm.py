"""Discrete logarithms in smooth groups, by Pohlig and Hellman's method."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import gcd, lcm, prod
from typing import Any, SupportsIndex

from ..._fields import (
    NoSolution,
    WrongOrder,
    as_multiple,
    check_fits,
    native_logarithms,
    radices_of,
    with_true_order,
)
from ..._util import tuning
from ..._util.coerce import describe
from ..._util.errors import InvalidParameters
from . import pairing
from .equation import equation
from .lifting import samples
from .point import Point, encode_points, full_point

_NAMES = "the first base point", "the second base point", "the target"


def _helpers(base: Point, n: int) -> Iterator[Point]:
    """Points to pair with the base, without those that a square test already rules out.

    For T of order 2, the Tate pairing of order 2 with (x, y) is 1 if B (x - x(T)) is a square.
    """
    if n % 2:
        return samples(equation(base))
    B, T = equation(base).B, n // 2 * base.x_only()
    if not T:
        return iter(())
    return samples(equation(base), wanted=lambda x: not (B * (x - T.x)).is_square())


def _through_pairings(target: Point, base: Point, n: int) -> int | None:
    """Move the problem to the field, by Tate pairings with a point on which the base's has order n.

    The pairing is perfect, so such points are common. None means that none was met, or that the
    target is no multiple of the base.
    """
    inside, radical = equation(base).context, prod(set(radices_of(n)))
    for helper in islice(_helpers(base, n), tuning.MOST_PAIRING_HELPERS):
        value = pairing.tate(base, helper, n)
        if (value ** (n // radical)).order(radical) == radical:
            (k,) = inside.logarithms([pairing.tate(target, helper, n)], value, n)
            return k if k * base == target else None
    return None


def on_curve(target: Point, base: Point, n: int) -> int:
    """The k with k * base == target, for a base of order n."""
    curve = equation(base)
    check_fits(n, curve.field.size)
    if n.bit_length() >= tuning.LEAST_PAIRED_BITS and (curve.field.size - 1) % n == 0:
        with suppress(WrongOrder):  # the search below tells which point is at fault
            if (k := _through_pairings(target, base, n)) is not None:
                return k
    frame = curve.frame()
    points = encode_points((base, target), frame.via)
    return native_logarithms(curve.context.arithmetic, frame.curve, points, 1, n)[0]


def in_basis(R: Point, P: Point, Q: Point, n: int) -> tuple[int, int]:
    """(a, b) with R = a P + b Q, from e(P, R) = e(P, Q)^b and e(Q, R) = e(P, Q)^-a."""
    check_fits(n, equation(R).field.size)
    radices_of(n)
    base, *targets = pairing.weil([P, Q, R], n, _NAMES)
    try:
        b, minus_a = equation(R).context.logarithms(targets, base, n)
    except WrongOrder:
        raise WrongOrder(f"the two points are not a basis of E[n] (n is {describe(n)})") from None
    return -minus_a % n, b


def _beside_larger(R: Point, P: Point, Q: Point, n: int, m: int) -> tuple[int, int]:
    """(a, b) with R = a P + b Q, where the order m of Q divides the order n of P."""
    b = 0
    if m > 1:  # e(P, R) = e(P, Q)^b, and the primes that m lacks play no part
        level = gcd(n, pow(m, n.bit_length(), n))
        points = [n // level * T for T in (P, Q, R)]
        base, target, _ = pairing.weil(points, level, _NAMES)
        if base.order(level) != m:
            raise WrongOrder(
                "the two points are not a basis: they have a common multiple other than zero"
            )
        (b,) = equation(R).context.logarithms([target], base, m)
    return on_curve(R - b * Q, P, n), b


def in_span(R: Point, P: Point, Q: Point, n: int, m: int) -> tuple[int, int]:
    """(a, b) with R = a P + b Q, for independent points of the orders n and m."""
    if (exponent := lcm(n, m)) * R:
        raise NoSolution("there is no logarithm: the base does not generate the target")
    radices_of(exponent)
    v = gcd(m, pow(exponent // n, m.bit_length(), m))  # the primes at which Q has the larger order
    u = exponent // v
    n1, n2, m1, m2 = gcd(n, u), gcd(n, v), gcd(m, u), v
    a1, b1 = _beside_larger(v * R, v * P, v * Q, n1, m1)
    b2, a2 = _beside_larger(u * R, u * Q, u * P, m2, n2)
    a, b = (
        a1 + n1 * ((a2 - a1) * pow(n1, -1, n2) % n2),
        b1 + m1 * ((b2 - b1) * pow(m1, -1, m2) % m2),
    )
    return a, b


def logarithm(target: Point, base: Any, order: SupportsIndex | None) -> int | tuple[int, int]:
    """What `target.log` returns."""
    bases = list(base) if isinstance(base, (tuple, list)) else [base]
    if len(bases) != 2 and bases != [base]:
        raise InvalidParameters(f"a basis has two points, not {len(bases)}")
    P, *others = (full_point(equation(target), point, "the base") for point in bases)
    if not others:
        return with_true_order(lambda n: on_curve(target, P, n), P.order, order)
    (Q,) = others
    multiple = None if order is None else as_multiple(order, "the order")
    if multiple is not None:  # most users give the order of a basis, and finding it costs time
        try:
            return in_basis(target, P, Q, multiple)
        except NoSolution:
            raise
        except InvalidParameters:
            pass
    return in_span(target, P, Q, P.order(multiple), Q.order(multiple))
