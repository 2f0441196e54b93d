"""Whether two compositions with the same ends are the same map.

If they differ, their difference is an isogeny of bounded degree, and so has a small kernel. Maps
that agree on a larger group are therefore equal.
"""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Sequence
from itertools import islice
from math import gcd, isqrt

from ..._fields import can_extend, extension
from ..group.counting import ERROR_BITS, order_if_easy
from ..group.equation import Equation
from ..group.extensions import too_large
from ..group.lifting import samples
from .stage import Stage, all_over, degree_bound_of, degree_of, images_on, pullback_of
from .sums import Sum, Term, merged, terms_of


def _agree(a: Sequence[Stage], b: Sequence[Stage], twisted: bool, tries: int, seed: bytes) -> bool:
    points, end = samples(a[0].domain.side(twisted), seed), a[-1].codomain.side(twisted)
    for count in (1, tries - 1):  # the first point nearly always tells
        batch = list(islice(points, count))
        if images_on(end, a, batch, twisted) != images_on(end, b, batch, twisted):
            return False
    return True


def _sizes(curve: Equation) -> tuple[int, int]:
    """At most the number of points of the curve, and of the group that its twist's points add."""
    q = curve.field.size
    if (order := order_if_easy(curve)) is None:
        least = q - 2 * isqrt(q) - 1
        return least, least * least // 4
    return order, order * (2 * q + 2 - order) // gcd(order, 4)


def _terms(stages: Sequence[Stage]) -> set[Term]:
    return set(merged(terms_of(stages)))


def are_equal(a: Sequence[Stage], b: Sequence[Stage]) -> bool:
    """The answer is wrong with a probability below 2^-128."""
    curve = a[0].domain
    if a == b or _terms(a) == _terms(b):
        return True
    if not any(isinstance(f, Sum) for f in (*a, *b)) and degree_of(a) != degree_of(b):
        return False
    kernel_size = (isqrt(degree_bound_of(a)) + isqrt(degree_bound_of(b)) + 2) ** 2
    u, v = pullback_of(curve, a), pullback_of(curve, b)
    if u is not None and v is not None:
        if u != v:
            return False
        kernel_size //= curve.field.p  # the difference is inseparable, or zero
        if not kernel_size:
            return True
    # The seed ties the samples to the maps, so that no map can be chosen to suit them.
    seed, (one_side, both_sides) = hashlib.sha256(pickle.dumps((a, b))).digest(), _sizes(curve)
    if (bits := (one_side // kernel_size).bit_length() - 1) > 0:
        return _agree(a, b, False, -(-ERROR_BITS // bits), seed)
    if not all(_agree(a, b, twisted, ERROR_BITS + 1, seed) for twisted in (False, True)):
        return False
    if kernel_size < both_sides:
        return True
    # Over an extension, the curve has more than twice as many points as the kernel can hold.
    degree = (kernel_size.bit_length() + 3) // (curve.field.size.bit_length() - 1) + 1
    if not can_extend(curve.field, degree):
        raise too_large(curve.field, degree, "the points that could tell these maps apart lie")
    field = extension(curve.field, degree)
    bits = (field.size // 2 // kernel_size).bit_length() - 1
    return _agree(all_over(a, field), all_over(b, field), False, -(-ERROR_BITS // bits), seed)


def as_integer(stages: Sequence[Stage]) -> int | None:
    """The k such that the map is multiplication by k, if there is one."""
    domain, codomain = stages[0].domain, stages[-1].codomain
    terms = merged(terms_of(stages))
    if not any(part for _, part in terms):
        return sum(k for k, _ in terms)
    u = pullback_of(domain, stages)
    if (u and domain != codomain) or (u is not None and u.frobenius() != u):
        return None
    if domain != codomain:
        candidates = [0]
    else:
        root = isqrt(degree := degree_of(stages))
        candidates = [root, -root] * (root * root == degree)
    return next(
        (k for k in candidates if are_equal(stages, [Sum(domain, codomain, [(k, ())])])), None
    )
