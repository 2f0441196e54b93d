"""Points of a curve: with both coordinates, or with x alone."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar, cast, overload

from ..._fields import (
    ElementLike,
    Field,
    FieldElement,
    NoSolution,
    NotOnCurve,
    OtherSpelling,
    as_field,
    as_multiple,
    element_order,
    is_from_sage,
    multiply_add,
    sqrt_or_none,
    with_hints,
)
from ..._util.batch import checked_items
from ..._util.coerce import as_int
from ..._util.errors import InvalidParameters
from .. import hints
from . import serialised
from .equation import C_co, Equation, HasEquation, Kind, MontgomeryForm, equation
from .extensions import curve_over
from .group_law import affine_sum
from .in_sage import point_to_sage
from .montgomery_forms import refuse_characteristic_3

_new = object.__new__
_INFINITY = r"$\mathcal{O}$"

P = TypeVar("P", bound="_Projective")


def _refuse_sage_point(value: object) -> None:
    """It would otherwise compare as unequal to the same point of ours."""
    if is_from_sage(value) and hasattr(value, "xy"):
        raise OtherSpelling("this is one of Sage's points; convert it first, as E(P)")


class _Algorithms:
    """What points ask of modules that build on this one. cubic_curve.py enters each here."""

    multiple_of_order: Callable[[XPoint], int]
    logarithm: Callable[[Point, Any, SupportsIndex | None], int | tuple[int, int]]
    division_points: Callable[[Point, int], list[Point]]


ALGORITHMS = _Algorithms()


@with_hints(hints.POINT)
class _Projective(HasEquation, Generic[C_co]):
    """What both kinds of point share. Infinity is stored with x = y = 0 and `finite` false."""

    __slots__ = ("_finite", "_x")
    __array_ufunc__ = None  # so that numpy's integers defer to __rmul__

    _finite: bool
    _x: FieldElement

    @property
    def curve(self) -> C_co:
        """The curve that holds the point."""
        return cast(C_co, self._equation.curve)

    @property
    def x(self) -> FieldElement:
        """The affine x-coordinate. Infinity has none, and raises NoSolution."""
        if not self._finite:
            raise NoSolution("the point at infinity has no affine coordinates")
        return self._x

    def is_infinity(self) -> bool:
        """Whether this is the group's identity. Such a point is also false in an `if`."""
        return not self._finite

    def order(self, multiple: SupportsIndex | None = None) -> int:
        """The point's order. A `multiple` of it saves counting the points of the curve."""
        point = self.x_only()
        n = ALGORITHMS.multiple_of_order(point) if multiple is None else as_multiple(multiple)
        return element_order(point, n, operator.mul, operator.not_)

    def x_only(self) -> XPoint[C_co]:
        """The point without its y-coordinate."""
        return make_x_point(self._equation, self._x, self._finite)

    def _multiply(self: P, k: int) -> P:
        raise NotImplementedError

    def _same_x(self, other: _Projective) -> bool:
        return (self._x, self._finite, self._equation) == (other._x, other._finite, other._equation)

    def _equals_integer(self, other: Any) -> bool:
        """`P == 0` asks whether P is infinity."""
        if isinstance(other, _Projective) or not hasattr(other, "__index__"):
            _refuse_sage_point(other)
            return NotImplemented  # type: ignore[no-any-return]
        try:
            return operator.index(other) == 0 and not self._finite
        except TypeError:  # an array of numpy's
            return NotImplemented  # type: ignore[no-any-return]

    if not TYPE_CHECKING:

        def __getitem__(self, index):
            raise OtherSpelling("a point has no items; pqiso writes P.x, P.y and P.xy()")

        __iter__ = None

    def __mul__(self: P, k: SupportsIndex) -> P:
        try:
            scalar = operator.index(k)
        except TypeError:
            return NotImplemented
        return self._multiply(scalar) if self._finite and scalar != 1 else self

    __rmul__ = __mul__

    def __bool__(self) -> bool:
        return self._finite


class Point(_Projective[C_co]):
    """A point (x, y), or infinity. Make one with `E.point` or `E.lift_x`."""

    __slots__ = ("_y",)

    def __init__(self, curve: C_co, x: ElementLike, y: ElementLike) -> None:
        form = equation(curve)
        self._equation, self._finite, self._x = form, True, form.context.member(x)
        self._y = form.height(self._x, form.context.member(y))
        if form.B * self._y * self._y != form.cubic(self._x):
            raise NotOnCurve("the point does not satisfy the equation of the curve")

    @property
    def y(self) -> FieldElement:
        """The affine y-coordinate. Infinity has none, and raises NoSolution."""
        return self._equation.y(self.x, self._y)

    def xy(self) -> tuple[FieldElement, FieldElement]:
        """Both affine coordinates."""
        return self.x, self.y

    def __neg__(self) -> Point[C_co]:
        return make_point(self._equation, self._x, -self._y, self._finite)

    def __add__(self, other: Point) -> Point[C_co]:
        if not isinstance(other, Point):
            return NotImplemented
        curve = self._equation
        if other._equation is not curve:
            check_holds(curve, other)
        if not (self._finite and other._finite):
            return self if self._finite else other
        if (total := affine_sum(curve, self._x, self._y, other._x, other._y)) is None:
            return infinity(curve)
        point: Point = _new(Point)
        point._equation, point._finite, (point._x, point._y) = curve, True, total
        return point

    def __radd__(self, other: int) -> Point[C_co]:
        return self if type(other) is int and other == 0 else NotImplemented  # for sum()

    def __sub__(self, other: Point) -> Point[C_co]:
        return self + -other if isinstance(other, Point) else NotImplemented

    def _multiply(self, k: int) -> Point:
        if k < 0:
            return -self * -k
        if k == 2:
            return self + self
        form = self._equation
        frame, arithmetic = form.frame(), form.context.arithmetic
        multiply = arithmetic.multiply if frame.is_montgomery else arithmetic.jacobian_multiply
        data = multiply(frame.curve, encode_points((self,), frame.via), k)
        return decode_points(self._equation, data, frame.via)[0]

    @overload
    def log(self, base: Point, order: SupportsIndex | None = None) -> int: ...

    @overload
    def log(self, base: Sequence[Point], order: SupportsIndex | None = None) -> tuple[int, int]: ...

    def log(self, base: Any, order: SupportsIndex | None = None) -> Any:
        """The k with k * base == self; for a basis (P, Q), the (a, b) with a * P + b * Q == self.

        Each result is below the order of its base point, which must be smooth. P and Q must be
        independent. `order` is any multiple of the base points' orders.
        """
        return ALGORITHMS.logarithm(self, base, order)

    def division_points(self, n: SupportsIndex) -> list[Point[C_co]]:
        """Every point T over the field with n * T == self, sorted by coordinates."""
        return ALGORITHMS.division_points(self, as_int(n, "n"))

    def change_field(self, field: Field) -> Point[C_co]:
        """The same point on `curve.change_field(field)`."""
        curve = curve_over(self._equation, as_field(field))
        return make_point(curve, field(self._x), field(self._y), self._finite)

    def to_weierstrass(self) -> tuple[FieldElement, FieldElement] | None:
        """The point on `curve.to_weierstrass()`, or None for infinity."""
        form = self._equation
        refuse_characteristic_3(form.context.field)
        return ((self._x + form.a2 / 3) / form.B, self._y / form.B) if self else None

    def to_bytes(self) -> bytes:
        """The byte 0x04, x and y, or 0x00 for infinity. `E.point_from_bytes` reads it."""
        if not self:
            return serialised.write(serialised.INFINITY)
        return serialised.write(serialised.AFFINE, self.xy())

    def to_sage(self, field: Any = None) -> Any:
        """The point on `curve.to_sage(field)`."""
        return point_to_sage(self._equation, self.xy() if self else None, field)

    def to_edwards(self) -> tuple[FieldElement, FieldElement]:
        """The point on `curve.to_edwards()`, or NoSolution if it lies at infinity there."""
        if self._equation.kind is not Kind.MONTGOMERY:
            raise InvalidParameters("only the points of a Montgomery curve have an Edwards form")
        inside, x, y = self._equation.context, self._x, self._y
        if not x:
            return inside.zero, -inside.one if self else inside.one
        if not y or x == -1:
            raise NoSolution("the point lies at infinity on the Edwards curve")
        return x / y, (x - 1) / (x + 1)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Point):
            return self._same_x(other) and self._y == other._y
        return self._equals_integer(other)

    def __hash__(self) -> int:
        return hash((self._x, self._y)) if self._finite else 0

    def __reduce__(self) -> tuple[Any, ...]:
        return (Point, (self.curve, *self.xy())) if self else (getattr, (self.curve, "infinity"))

    def __repr__(self) -> str:
        return f"Point({self._x}, {self.y})" if self else "Point(infinity)"

    def _repr_latex_(self) -> str:
        latex = self._equation.context.latex
        return rf"$({latex(self._x)},\ {latex(self.y)})$" if self else _INFINITY


class XPoint(_Projective[C_co]):
    """A point up to sign, on the curve or on its twist. Make one with `E.x_point`."""

    __slots__ = ()

    def __init__(self, curve: C_co, x: ElementLike) -> None:
        form = equation(curve)
        self._equation, self._x, self._finite = form, form.context.member(x), True

    def is_on_twist(self) -> bool:
        """Whether the y-coordinate lies outside the field."""
        return not (self._equation.cubic(self._x) * self._equation.B).is_square()

    def lift(self) -> Point[C_co]:
        """One of the two points with this x-coordinate: the one that `E.lift_x` gives."""
        return lift(self._equation, self._x) if self else infinity(self._equation)

    def change_field(self, field: Field) -> XPoint[C_co]:
        """The same point on `curve.change_field(field)`."""
        curve = curve_over(self._equation, as_field(field))
        return make_x_point(curve, field(self._x), self._finite)

    def add(self, other: XPoint, difference: XPoint) -> XPoint[C_co]:
        """x(P + Q), from P = self, Q = other and x(P - Q)."""
        return self.add_multiple(1, other, difference)

    def add_multiple(self, k: SupportsIndex, other: XPoint, difference: XPoint) -> XPoint[C_co]:
        """x(P + k Q), from P = self, Q = other and x(P - Q)."""
        curve, scalar = self._equation, as_int(k, "k")
        other = any_point(curve, other, "the other point").x_only()
        difference = any_point(curve, difference, "the difference").x_only()
        if not self._differs_by(other, difference):
            raise NotOnCurve("the third x-coordinate is not that of P - Q or P + Q")
        if scalar < 0:
            return self.add_multiple(-scalar, other, self.add(other, difference))
        frame = curve.frame()
        if frame.is_montgomery:
            points = encode_points((self, other, difference), frame.via)
            data = curve.context.arithmetic.x_add_multiple(frame.curve, points, scalar)
            if data is not None:
                return decode_x_points(curve, data, frame.via)[0]
        # The curve has no ladder, or a difference in it was infinity or (0, 0), which stops it.
        group = curve.side(self.is_on_twist() or other.is_on_twist())
        p, q = moved(self, group).lift(), moved(other, group).lift()
        gap = p - q
        if (gap._x, gap._finite) != (difference._x, difference._finite):
            q = -q
        total = p + scalar * q
        return make_x_point(curve, total._x, total._finite)

    def _differs_by(self, other: XPoint, difference: XPoint) -> bool:
        """Whether `difference` is x(P + Q) or x(P - Q)."""
        if not (self and other and difference):
            first, second, _ = sorted((self, other, difference), key=operator.not_)
            return first == second
        a, b, c = self._equation.sum_and_difference(self._x, other._x)
        return not (a * difference._x - 2 * b) * difference._x + c

    def _multiply(self, k: int) -> XPoint:
        form = self._equation
        frame, arithmetic = form.frame(), form.context.arithmetic
        if frame.is_montgomery:
            data = arithmetic.x_multiply(frame.curve, encode_points((self,), frame.via), abs(k))
            return decode_x_points(self._equation, data, frame.via)[0]
        if not (B := form.cubic(self._x)):
            return self if k % 2 else infinity(form).x_only()
        # The point is (x, 1) on the twist with this B, so it needs no square root.
        inside = form.context
        curve, point = (form.a2, B, form.a4, form.a6), (self._x, inside.one, inside.one)
        data = arithmetic.jacobian_multiply(inside.encode(curve), inside.encode(point), abs(k))
        return decode_points(self._equation, data)[0].x_only()

    def to_bytes(self) -> bytes:
        """The byte 0x05 and x, or 0x01 for infinity. `E.point_from_bytes` reads it."""
        if not self:
            return serialised.write(serialised.X_INFINITY)
        return serialised.write(serialised.X_ONLY, [self._x])

    def __neg__(self) -> XPoint[C_co]:
        return self

    def __eq__(self, other: object) -> bool:
        return self._same_x(other) if isinstance(other, XPoint) else self._equals_integer(other)

    def __hash__(self) -> int:
        return hash((self._x,)) if self._finite else 0

    def __reduce__(self) -> tuple[Any, ...]:
        return (XPoint, (self.curve, self._x)) if self else (infinity(self._equation).x_only, ())

    def __repr__(self) -> str:
        return f"XPoint({self._x})" if self else "XPoint(infinity)"

    def _repr_latex_(self) -> str:
        return rf"$({self._equation.context.latex(self._x)},\ \pm y)$" if self else _INFINITY


AnyPoint = TypeVar("AnyPoint", bound=Point | XPoint)

# For the rest of the package.

# Infinity gives zeros.
x_or_zero: Callable[[Point | XPoint], FieldElement] = operator.attrgetter("_x")
height: Callable[[Point], FieldElement] = operator.attrgetter("_y")


def make_point(curve: Equation, x: FieldElement, y: FieldElement, finite: bool = True) -> Point:
    """A point that needs no check. `y` is its height: see equation.py."""
    point: Point = _new(Point)
    point._equation, point._x, point._y, point._finite = curve, x, y, finite
    return point


def make_x_point(curve: Equation, x: FieldElement, finite: bool = True) -> XPoint:
    """An x-only point that needs no check."""
    point: XPoint = _new(XPoint)
    point._equation, point._x, point._finite = curve, x, finite
    return point


def infinity(curve: Equation) -> Point:
    """The identity of the group."""
    return make_point(curve, curve.context.zero, curve.context.zero, False)


def lift_or_none(curve: Equation, x: FieldElement) -> Point | None:
    """The point with this x whose height is the root that `sqrt` gives, if there is one."""
    square = curve.cubic(x)
    y = sqrt_or_none(square if curve.B is curve.context.one else square / curve.B)
    return None if y is None else make_point(curve, x, y)


def lift(curve: Equation, x: FieldElement) -> Point:
    """The same, or NotOnCurve."""
    if (point := lift_or_none(curve, x)) is None:
        raise NotOnCurve("no point of the curve has this x-coordinate: it is on the twist")
    return point


def check_holds(curve: Equation, point: Point | XPoint, what: str = "the point") -> None:
    """Refuse a point of another curve."""
    if point._equation is not curve and point._equation != curve:
        curve.context.member(point._x)
        raise NotOnCurve(f"{what} belongs to another curve")


def any_point(curve: Equation, point: object, what: str = "the point") -> Point | XPoint:
    """An argument that must be a point of this curve, of either kind."""
    if not isinstance(point, (Point, XPoint)):
        _refuse_sage_point(point)
        raise InvalidParameters(f"{what} must be a point, not {type(point).__name__}")
    check_holds(curve, point, what)
    return point


def full_point(curve: Equation, point: object, what: str = "the point") -> Point:
    """An argument that must be a point of this curve with both coordinates."""
    if not isinstance(checked := any_point(curve, point, what), Point):
        raise InvalidParameters(f"{what} needs its y-coordinate; use .lift()")
    return checked


def point_list(curve: Equation, points: Iterable[object]) -> list[Point | XPoint]:
    """An argument that must be a list of points of this curve."""
    return checked_items(points, "points", lambda point: any_point(curve, point))


def curve_holding(curve: Equation, points: Iterable[object]) -> Equation:
    """The curve over the largest of the points' fields that is an extension of its own."""
    fields = [P._equation.field for P in points if isinstance(P, (Point, XPoint))]
    own = curve.field
    larger = [K for K in fields if K.p == own.p and K.degree % own.degree == 0]
    return curve_over(curve, max([own, *larger], key=lambda K: K.degree))


def encode_points(points: Iterable[Point | XPoint], via: MontgomeryForm | None = None) -> bytes:
    """A Point is x, its height, 1 and an XPoint is x, 1. Infinity is all zeros.

    `via` is that of the frame in which the native call sees the curve.
    """
    elements: list[FieldElement] = []
    for point in points:
        inside, x = point._equation.context, point._x
        z = inside.one if point._finite else inside.zero
        if via is not None and point._finite:
            x = via.forth(x)
        elements += (x, point._y, z) if isinstance(point, Point) else (x, z)
    return inside.encode(elements) if elements else b""


def _decoded(
    curve: Equation, data: bytes, via: MontgomeryForm | None, width: int
) -> list[FieldElement]:
    values = curve.context.decode(data)
    if via is not None:
        for k in range(0, len(values), width):
            if values[k + width - 1]:
                values[k] = via.back(values[k])
    return values


def decode_points(curve: Equation, data: bytes, via: MontgomeryForm | None = None) -> list[Point]:
    """The inverse of `encode_points`, for points with both coordinates."""
    v = _decoded(curve, data, via, 3)
    return [make_point(curve, v[k], v[k + 1], bool(v[k + 2])) for k in range(0, len(v), 3)]


def decode_x_points(
    curve: Equation, data: bytes, via: MontgomeryForm | None = None
) -> list[XPoint]:
    """The inverse of `encode_points`, for x-only points."""
    v = _decoded(curve, data, via, 2)
    return [make_x_point(curve, v[k], bool(v[k + 1])) for k in range(0, len(v), 2)]


def with_height(point: Point | XPoint) -> Point:
    """A point itself, or an x-only point with the height zero, to go through a map with others."""
    if isinstance(point, Point):
        return point
    return make_point(point._equation, point._x, point._equation.context.zero, point._finite)


def of_same_kinds(
    points: Iterable[Point | XPoint], images: Iterable[Point | XPoint]
) -> list[Point | XPoint]:
    """The image of each point, without its y-coordinate if the point had none."""
    pairs = zip(points, images, strict=True)
    return [image if isinstance(P, Point) else image.x_only() for P, image in pairs]


def rescaled(
    points: Iterable[Point | XPoint],
    curve: Equation,
    x_map: tuple[FieldElement, FieldElement] | None,
    y_scale: Callable[[], FieldElement] | None = None,
) -> list[Point | XPoint]:
    """The points on another curve, by x -> a x + b for `x_map` = (a, b), and a factor on y.

    That factor may be dear to find, so only a point with a y-coordinate asks for it.
    """
    images: list[Point | XPoint] = []
    for point in points:
        x, finite = point._x, point._finite
        if x_map and finite:
            x = multiply_add(x_map[0], x, x_map[1])
        if isinstance(point, XPoint):
            images.append(make_x_point(curve, x, finite))
        else:
            images.append(
                make_point(curve, x, y_scale() * point._y if y_scale else point._y, finite)
            )
    return images


def moved(point: AnyPoint, curve: Equation) -> AnyPoint:
    """The same coordinates on another curve."""
    if isinstance(point, Point):
        return cast(AnyPoint, make_point(curve, point._x, point._y, point._finite))
    return cast(AnyPoint, make_x_point(curve, point._x, point._finite))
