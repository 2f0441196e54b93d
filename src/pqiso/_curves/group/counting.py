"""The number of points on a curve: among the few that its j allows, by search, or from PARI."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from math import isqrt, lcm
from typing import SupportsIndex

from ..._fields import GF, WrongOrder, as_order, context
from ..._util.coerce import describe
from ..._util.errors import InvalidParameters
from ..._util.squares import representations
from .equation import Equation, Kind, equation
from .extensions import extended_order
from .lifting import samples
from .pari import count_with_pari, why_not
from .point import Point, XPoint, encode_points, infinity, moved

# Below this size of field, every x is tried. Above it, the orders of points on the curve and its
# twist always single out the count (Mestre; Cremona and Sutherland for any field above 49).
_EXHAUSTIVE_SIZE = 256
_ALWAYS_COUNTED_BITS = 20
_MAX_COUNTED_BITS = 64
ERROR_BITS = 128  # a test on samples errs with a probability below 2^-128
_ORDER_CHECKS = 4
# On a curve that we cannot count, orders of points are sought up to so many bits.
_SEARCHED_BITS, _SHORT_SEARCH_BITS, _LONG_SEARCH_FIELD_BITS = 32, 24, 1024


def _kills_samples(curve: Equation, n: int, tries: int) -> bool:
    # The seed ties the samples to the curve, so that no curve can be chosen to suit them.
    return not any(n * P.x_only() for P in islice(samples(curve, curve.encoded), tries))


def _supersingular_orders(curve: Equation) -> list[tuple[int, int]]:
    """Each order that the curve could have if it were supersingular, with the group's exponent."""
    p, q = curve.field.p, curve.field.size
    if curve.field.degree % 2:
        return [(q + 1, q + 1)]
    s = isqrt(q)
    orders = [((s + 1) ** 2, s + 1), ((s - 1) ** 2, s - 1)]
    if not curve.is_montgomery:  # 4 divides none of these
        a, b = curve.centred()
        traces = [0] if not b and p % 4 == 3 else [s, -s] if not a and p % 3 == 2 else []
        orders += [(q + 1 - trace,) * 2 for trace in traces]
    return orders


def order_if_easy(curve: Equation) -> int | None:
    """The order if it is known, if the curve is supersingular, or if the field is tiny.

    On an ordinary curve, each exponent kills a share of the points below 16 / sqrt(q) (Sutherland,
    "Identifying supersingular elliptic curves"). The other orders are tried only on curves that
    are known to be supersingular, and each is nearly coprime to the rest.
    """
    bits = curve.field.size.bit_length()
    if curve.order is None and bits <= _ALWAYS_COUNTED_BITS:
        curve.order = _count_by_search(curve)
    if curve.order is None:
        tries = ERROR_BITS // ((bits - 1) // 2 - 4) + 1
        fitting = (n for n, e in _supersingular_orders(curve) if _kills_samples(curve, e, tries))
        curve.order = next(fitting, None)
    return curve.order


def _count_by_automorphisms(curve: Equation) -> int | None:
    """The order of an ordinary curve with j = 0 or 1728, whose Frobenius is a unit times a power
    of x + y sqrt(-d), for x^2 + d y^2 = p."""
    if curve.field.p == 3 or all(coefficients := curve.centred()):
        return None
    q, d = curve.field.size, 1 if coefficients[0] else 3
    x, y = u, v = next(representations([(curve.field.p, 1)], d))
    for _ in range(curve.field.degree - 1):
        x, y = x * u - d * y * v, x * v + y * u
    traces = [2 * x, 2 * y] if d == 1 else [2 * x, x + 3 * y, x - 3 * y]
    orders = [int(q + 1 + sign * trace) for trace in traces for sign in (1, -1)]
    for P, Q in zip(samples(curve), samples(curve.x_twist()), strict=False):
        orders = [n for n in orders if not (n * P or (2 * q + 2 - n) * Q)]
        if len(orders) == 1:  # Mestre's theorem says that this soon happens
            break
    return orders[0]


def _count_over_subfield(curve: Equation, count: Callable[[Equation], int | None]) -> int | None:
    """The order, from that of a curve with the same j over a smaller field."""
    field, j = curve.field, curve.j_invariant()
    degree = next(k for k in range(1, field.degree + 1) if j.frobenius(k) == j)
    if degree == field.degree or field.p == 3 or j in (0, 1728):
        return None
    small = context(GF(field.p, degree, engine=curve.context.engine))
    c = small.field(j / (1728 - j))  # y^2 = x^3 + 3 c x + 2 c has this j
    order = count(Equation(Kind.BARE, small, small.one, (small.zero, 3 * c, 2 * c)))
    if order is None:
        return None
    order = extended_order(order, small.size, field.degree // degree)
    a, b = curve.short_coefficients()
    return order if (6 * a * b).is_square() else 2 * field.size + 2 - order


def order_if_countable(curve: Equation) -> int | None:
    """The order of the curve, or None if that would take PARI."""
    if order_if_easy(curve) is None:
        curve.order = _count_by_automorphisms(curve)
        curve.order = curve.order or _count_over_subfield(curve, order_if_countable)
    if curve.order is None and curve.field.size.bit_length() <= _MAX_COUNTED_BITS:
        curve.order = _count_by_search(curve)
    return curve.order


def is_supersingular(curve: Equation) -> bool:
    """Exact over small fields. Over others, wrong with a probability below 2^-128."""
    order = order_if_easy(curve)
    return order is not None and order % curve.field.p == 1


def count_points(curve: Equation, detail: str = "") -> int:
    """The order of the curve. If that is out of reach, `detail` starts the error."""
    order = curve.order or order_if_countable(curve)
    order = order or _count_over_subfield(curve, lambda small: count_points(small, detail))
    if order is None and (reason := why_not(curve)):
        raise InvalidParameters(
            f"{detail}{reason}; or give the number of points as order=n when you make the curve"
        )
    curve.order = order or count_with_pari(curve)
    return curve.order


def multiple_of_order(point: XPoint) -> int:
    """A multiple of the point's order: from the size of the curve, or else by a short search."""
    curve = equation(point)
    countable = order_if_countable(curve) is not None
    side = curve.side(point.is_on_twist())
    if countable:
        return annihilator(side)
    lifted, field_bits = moved(point, side).lift(), curve.field.size.bit_length()
    most = _SEARCHED_BITS if field_bits <= _LONG_SEARCH_FIELD_BITS else _SHORT_SEARCH_BITS
    for bits in range(8, most + 1, 8):
        if multiple := _multiple_between(lifted, 1, 1 << bits):
            return multiple
    order = count_points(curve, f"the order of the point is above 2^{most}, and ")
    return order if side is curve else 2 * curve.field.size + 2 - order


def annihilator(curve: Equation) -> int:
    """A multiple of every point's order that is as easy to factor as we can make it."""
    order, s = count_points(curve), isqrt(curve.field.size)
    if curve.field.degree % 2 == 0 and order in ((s + 1) ** 2, (s - 1) ** 2):
        return isqrt(order)
    return order


def accept_order(curve: Equation, given: SupportsIndex | None) -> None:
    """Keep the order that a user gave, if it kills samples of the curve and of its twist."""
    if given is None:
        return
    order, q = as_order(given), curve.field.size
    if q.bit_length() <= _ALWAYS_COUNTED_BITS:
        right = order == _count_by_search(curve)
    else:
        right = (
            (q + 1 - order) ** 2 <= 4 * q
            and _kills_samples(curve, order, _ORDER_CHECKS)
            and _kills_samples(curve.x_twist(), 2 * q + 2 - order, _ORDER_CHECKS)
        )
    if not right:
        raise WrongOrder(
            f"the number of points on the curve is not the one given, {describe(order)}"
        )
    curve.order = order


def x_progression(start: Point, step: Point, length: int) -> list[bytes]:
    """The encoded x-only points start + k * step, for k below `length`."""
    form, points = equation(start), encode_points((start, step))
    return form.context.arithmetic.progression(form.encoded, points, length)


def _multiple_between(point: Point, lowest: int, highest: int) -> int | None:
    """A positive number that kills the point, by baby steps and giant steps.

    It is None only if no number from `lowest` to `highest` does.
    """
    m = isqrt((highest - lowest) // 2) + 1
    babies = {x: j for j, x in enumerate(x_progression(infinity(equation(point)), point, m + 1))}
    first = lowest + m
    for i, x in enumerate(x_progression(first * point, 2 * m * point, m)):
        if x in babies:
            centre, j = first + 2 * m * i, babies[x]
            return int(centre + j if (centre - j) * point else centre - j)
    return None


def _count_by_search(curve: Equation) -> int:
    field = curve.field
    q = field.size
    if q <= _EXHAUSTIVE_SIZE:
        return q + 1 + sum((curve.cubic(x) * curve.B).legendre() for x in field.elements())
    radius = isqrt(4 * q)
    lowest, highest = q + 1 - radius, q + 1 + radius
    sides = [samples(curve), samples(curve.x_twist())]
    divisors = [4 if curve.is_montgomery else 1] * 2  # of the curve's order, and of the twist's
    while True:
        for side, points in enumerate(sides):
            point = next(points)
            divisors[side] = lcm(
                divisors[side], point.order(_multiple_between(point, lowest, highest))
            )
            step, other = divisors[side], divisors[1 - side]
            if 2 * radius // step > 1 << 16:
                continue
            multiples = range(-(-lowest // step) * step, highest + 1, step)
            fits = [n for n in multiples if (2 * q + 2 - n) % other == 0]
            if len(fits) == 1:
                return 2 * q + 2 - fits[0] if side else fits[0]
