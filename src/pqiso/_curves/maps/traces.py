"""The trace of one composition, from what it and its dual do to points of smooth order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import gcd, isqrt
from typing import Any

from ..._fields import MAX_PRIME_BITS, can_extend, expand, extension, factor, smooth_part
from ..._util.errors import InvalidParameters
from ..group.counting import annihilator, count_points
from ..group.equation import Equation
from ..group.extensions import curve_over, extended_order
from ..group.lifting import samples
from ..group.logarithm import on_curve
from .frobenius import Frobenius
from .stage import Stage, all_over, degree_of, images_on, pullback_of

_TRACE_SAMPLES = 24
# Traces also use the points over extensions, up to this degree and this many bits.
_TRACE_DEGREE, _TRACE_BITS = 24, 4096


def _sides(curve: Equation, *maps: Sequence[Stage]) -> Iterator[tuple[Equation, bool, int, Any]]:
    """The curve and then its twist, over larger and larger fields. With each comes whether it is
    the twist, a smooth divisor of its exponent, and the maps over its field."""
    for degree in range(1, _TRACE_DEGREE + 1):
        too_long = degree * curve.field.size.bit_length() > _TRACE_BITS
        if degree > 1 and (too_long or not can_extend(curve.field, degree)):
            return
        field = extension(curve.field, degree)
        large = curve_over(curve, field)
        extended = [all_over(stages, field) if degree > 1 else stages for stages in maps]
        for side in large, large.x_twist():
            primes = (smooth_part if degree > 1 else factor)(annihilator(side))[0]
            smooth = expand([(ell, e) for ell, e in primes if not ell >> MAX_PRIME_BITS])
            yield side, side is not large, smooth, extended


def trace_with_dual(curve: Equation, alpha: Sequence[Stage], beta: Sequence[Stage]) -> int:
    """The integer alpha + beta, for an endomorphism and its dual.

    Pullbacks give it modulo p, and each point gives it modulo the smooth part of its order.
    """
    span, q = 2 * isqrt(4 * degree_of(alpha)), curve.field.size
    for half in alpha, beta:
        power, rest = divmod(len(half), curve.field.degree)
        if power and not rest and all(isinstance(stage, Frobenius) for stage in half):
            return int(q**power + 1 - extended_order(count_points(curve), q, power))
    u, v = pullback_of(curve, alpha), pullback_of(curve, beta)
    residue, modulus = (0, 1) if u is None or v is None else (int(u + v), curve.field.p)
    sides = _sides(curve, alpha, beta)
    while modulus <= span and (found := next(sides, None)):
        side, twisted, smooth, halves = found
        for sample in islice(samples(side), _TRACE_SAMPLES):
            if modulus > span or modulus % smooth == 0:
                break
            P = annihilator(side) // smooth * sample
            if (gain := (n := P.order(smooth)) // gcd(n, modulus)) > 1:
                (R,), (S,) = (images_on(side, half, [P], twisted) for half in halves)
                residue += modulus * on_curve(R + S - residue * P, modulus * P, gain)
                modulus *= gain
    if modulus <= span:
        raise InvalidParameters(
            "the degree or trace of this map is out of reach: its terms have degrees too large for "
            "the curve's points of smooth order to tell"
        )
    return (residue + modulus // 2) % modulus - modulus // 2
