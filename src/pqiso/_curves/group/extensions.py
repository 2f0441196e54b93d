"""Curves over a larger field than their own, and the way back."""

from __future__ import annotations

from functools import lru_cache
from math import lcm

from ..._fields import Field, FieldContext, FieldMismatch, context, element_order, factor_fully
from ..._util.coerce import describe
from ..._util.errors import InvalidParameters
from .equation import Equation


def extended_order(order: int, q: int, degree: int) -> int:
    """The number of points over q^degree elements, from the number over q."""
    trace = q + 1 - order
    before, power_sum = 2, trace
    for _ in range(degree - 1):
        before, power_sum = power_sum, trace * power_sum - q * before
    return int(q**degree + 1 - power_sum)


# One equation serves all the points that move, and keeps what is found out about it. Equal fields
# may have different engines, so the context is part of the key.
@lru_cache(maxsize=64)
def _converted(curve: Equation, inside: FieldContext) -> Equation:
    field = inside.field
    cubic = field(curve.a2), field(curve.a4), field(curve.a6)
    shear = curve.shear and (field(curve.shear[0]), field(curve.shear[1]))
    return Equation(curve.kind, inside, field(curve.B), cubic, None, shear)


def curve_over(curve: Equation, field: Field) -> Equation:
    """The same equation over another field, or FieldMismatch if that lacks a coefficient."""
    if field is curve.field:
        return curve
    if field.p != curve.field.p:
        raise FieldMismatch(
            f"a curve over {curve.context.name} cannot move to {context(field).name}"
        )
    result = _converted(curve, context(field))
    degree, rest = divmod(field.degree, curve.field.degree)
    if curve.order and not rest and result.order is None:
        result.order = extended_order(curve.order, curve.field.size, degree)
    return result


def unit_order(n: int, base: int, signs: bool = False) -> int:
    """The least k with base^k = 1 modulo n, or with base^k = -1 too if `signs`."""
    exponent = lcm(*((ell - 1) * ell ** (e - 1) for ell, e in factor_fully(n, "n")))
    ends = {1 % n, n - 1} if signs else {1 % n}
    return element_order(base % n, exponent, lambda x, k: pow(x, k, n), ends.__contains__)


def too_large(field: Field, degree: int, what: str) -> InvalidParameters:
    """The error for something that lies in an extension past our limit."""
    return InvalidParameters(
        f"{what} in an extension of degree {describe(degree)} of {context(field).name}, which is "
        "past the limit on the size of a field"
    )
