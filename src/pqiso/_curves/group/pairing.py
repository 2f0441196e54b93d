"""The Weil pairing and the reduced Tate pairing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, takewhile

from ..._fields import FieldElement, NoSolution, WrongOrder, can_extend, context, extension
from ..._util.coerce import describe
from .equation import Equation, equation
from .extensions import too_large, unit_order
from .point import Point, curve_holding, encode_points, full_point


def _refuse_other_orders(points: Sequence[Point], n: int, names: Sequence[str]) -> WrongOrder:
    name = next(name for name, point in zip(names, points, strict=True) if n * point)
    return WrongOrder(f"the order of {name} does not divide n, which is {describe(n)}")


def weil(points: Sequence[Point], n: int, names: Sequence[str]) -> list[FieldElement]:
    """e_n of each pair of the points: (0, 1), (0, 2), ..., (1, 2), ... They share doublings."""
    form = equation(points[0])
    frame = form.frame()
    encoded = [encode_points((point,), frame.via) for point in points]
    values = form.context.arithmetic.weil(frame.curve, encoded, n)
    if values is None:
        raise _refuse_other_orders(points, n, names)
    return form.context.decode(values)


def paired_points(curve: Equation, P: object, Q: object) -> list[Point]:
    """The arguments of a pairing, which may lie over an extension, on one curve."""
    if isinstance(P, Point) and isinstance(Q, Point) and equation(P) is equation(Q) is curve:
        return [P, Q]  # the general way takes an eighth of a pairing's time at 251 bits
    field = curve_holding(curve, (P, Q)).field
    return [
        full_point(curve_holding(curve, [point]), point, name).change_field(field)
        for name, point in zip("PQ", (P, Q), strict=True)
    ]


def tate(P: Point, Q: Point, n: int) -> FieldElement:
    """f_{n,P}(Q) ^ ((q - 1) / n), in the least extension whose size q is 1 modulo n."""
    field = equation(P).field
    if (field.size - 1) % n:
        if n * P:
            raise _refuse_other_orders([P], n, "P")
        if n % field.p == 0:
            raise NoSolution(
                f"p divides n, which is {describe(n)}, so no field has its roots of unity"
            )
        # Most embedding degrees are small, and finding a large one takes the factors of n.
        small = (
            k
            for k in takewhile(lambda k: can_extend(field, k), count(2))
            if pow(field.size, k, n) == 1
        )
        if not can_extend(field, degree := next(small, 0) or unit_order(n, field.size)):
            raise too_large(field, degree, "the n-th roots of unity lie")
        field = extension(field, degree)
        P, Q = P.change_field(field), Q.change_field(field)
    curve = equation(P)
    frame = curve.frame()
    value = context(field).arithmetic.tate(frame.curve, encode_points((P, Q), frame.via), n)
    if value is None:
        raise _refuse_other_orders([P], n, "P")
    return context(field).decode(value)[0]
