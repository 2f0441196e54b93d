"""A user's own coordinates, tied to the oracle's curves by the maps that the user gives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from ..._util.coerce import as_choice, as_integers
from ..._util.errors import InvalidParameters
from ...formulas._tracing.calls import takes
from ...formulas._tracing.trace import flatten
from .._oracle.curves import (
    AnyPoint,
    LongWeierstrassCurve,
    MontgomeryCurve,
    OracleCurve,
    OraclePoint,
)
from .._oracle.fields import OracleElement, OracleField
from .._specifications.cases import Fault, Values, malformed, proportional, show
from .calls import parameter_names, require_function

_MOST_COORDINATES = 64


class UserCurve(NamedTuple):
    """A curve as the user's constants, and as the oracle's curve that they map to."""

    constants: Values
    reference: OracleCurve
    up_to_twist: bool  # a Montgomery curve whose B the user leaves out


def _same_up_to_scaling(got: Values, expected: Values, weights: Sequence[int]) -> bool:
    entries = list(zip(got, expected, weights, strict=True))
    if any(bool(g) != bool(e) or (not w and g != e) for g, e, w in entries):
        return False
    ratios = [(g / e, w) for g, e, w in entries if e and w]
    return all(r**v == s**w for (r, w), (s, v) in combinations(ratios, 2))


def _as_weights(weights: Sequence[int] | None, what: str) -> tuple[int, ...] | None:
    return None if weights is None else as_integers(weights, what, _MOST_COORDINATES)


class Coordinates:
    """How your points and curves map to and from a Weierstrass or a Montgomery curve.

    `model` is "weierstrass" or "montgomery". Your curve is a tuple of constants, and your point a
    tuple of coordinates. Each map may return None for what your coordinates cannot express.

    - `to_curve(*constants)` returns (a, b) or (a1, a2, a3, a4, a6) for a Weierstrass curve. For a
      Montgomery curve it returns (A, B), or A alone if you do not tell a curve from its twist.
    - `from_curve(a, b)` or `from_curve(A, B)` returns your constants. Without it, the constants
      are drawn at random, so you need it only if they depend on each other.
    - `from_point(X, Y, Z, *constants)` returns your coordinates of a projective point on the curve
      that `to_curve` gives. Infinity is (0, 1, 0), and every other point has Z = 1.
    - `to_point(*coordinates, *constants)` returns a projective (X, Y, Z). Leave it out if your
      coordinates do not determine the point.

    With `x_only`, both maps of points use (X, Z) instead, and infinity is (1, 0).

    A point stays the same when each coordinate is multiplied by t to the power of its entry in
    `weights`: all 1 by default, (2, 3, 1) for Jacobian coordinates, and (0, 0) for affine ones.
    `curve_weights` says the same of the constants that `from_curve` returns; by default they are
    not scaled.
    """

    def __init__(
        self,
        model: str,
        *,
        to_curve: Callable[..., Any],
        from_point: Callable[..., Any],
        to_point: Callable[..., Any] | None = None,
        from_curve: Callable[..., Any] | None = None,
        x_only: bool = False,
        weights: Sequence[int] | None = None,
        curve_weights: Sequence[int] | None = None,
    ) -> None:
        montgomery = as_choice(model, "model", ("weierstrass", "montgomery")) == "montgomery"
        scalings = _as_weights(weights, "weights"), _as_weights(curve_weights, "curve_weights")
        names = tuple(parameter_names(to_curve, "to_curve"))
        self._maps = CoordinateMaps(
            montgomery, to_curve, from_curve, to_point, from_point, bool(x_only), *scalings, names
        )
        self._maps.check_arguments()

    def __repr__(self) -> str:
        model = "Montgomery" if self._maps.montgomery else "Weierstrass"
        return f"<coordinates on a {model} curve, with constants ({', '.join(self._maps.names)})>"


def maps_of(coordinates: object) -> CoordinateMaps:
    if not isinstance(coordinates, Coordinates):
        raise InvalidParameters(f"expected testing.Coordinates, not {type(coordinates).__name__}")
    return coordinates._maps


class CoordinateMaps(NamedTuple):
    """The user's maps, called with checks on what they return."""

    montgomery: bool
    to_curve: Callable[..., Any]
    from_curve: Callable[..., Any] | None
    to_point: Callable[..., Any] | None
    from_point: Callable[..., Any]
    x_only: bool
    weights: tuple[int, ...] | None
    curve_weights: tuple[int, ...] | None
    names: tuple[str, ...]  # of the constants

    def check_arguments(self) -> None:
        require_function(self.from_point, "a function for from_point")
        for what in ("from_curve", "to_point"):
            if (function := getattr(self, what)) is not None:
                require_function(function, f"a function for {what}")
        arguments = ["X", *["Y"] * (not self.x_only), "Z", *self.names]
        if not takes(self.from_point, len(arguments)):
            raise InvalidParameters(f"from_point must take ({', '.join(arguments)})")
        if self.from_curve and not takes(self.from_curve, 2):
            raise InvalidParameters(
                f"from_curve must take {'(A, B)' if self.montgomery else '(a, b)'}"
            )
        if self.curve_weights is not None and len(self.curve_weights) != len(self.names):
            raise InvalidParameters(f"curve_weights must have {len(self.names)} entries")

    def _call(
        self, what: str, field: OracleField, arguments: Values, sizes: Sequence[int] = ()
    ) -> Values | None:
        """A map that divides by zero has met something that it cannot express."""
        try:
            result = getattr(self, what)(*arguments)
        except ZeroDivisionError:
            return None
        if result is None:
            return None
        values = list(flatten(result))
        size = len(values) if not sizes or len(values) in sizes else sizes[0]
        if fault := malformed(values, size):
            raise InvalidParameters(f"{what} is not usable: {fault.text}")
        return tuple(map(field, values))

    def curve(self, field: OracleField, constants: Values) -> UserCurve | None:
        """None unless the constants give an elliptic curve."""
        values = self._call("to_curve", field, constants, (2, 1) if self.montgomery else (2, 5))
        if values is None:
            return None
        try:
            if not self.montgomery:
                return UserCurve(constants, LongWeierstrassCurve.of(field, values), False)
            A, B, *_ = *values, field(1)
            return UserCurve(constants, MontgomeryCurve(field, A, B), len(values) == 1)
        except InvalidParameters:  # singular
            return None

    def curve_like(self, reference: OracleCurve, coefficients: Values) -> UserCurve | None:
        """The user's form of a curve, through `from_curve`."""
        constants = self._call("from_curve", reference.field, coefficients, [len(self.names)])
        if constants is None:
            return None
        curve = self.curve(reference.field, constants)
        if curve is None or not isomorphisms(reference, curve):
            raise InvalidParameters(
                f"the maps of curves do not round-trip over {reference.field}: from_curve"
                f"{tuple(coefficients)} is {constants}, and to_curve makes of that "
                + ("no curve" if curve is None else "a curve that is not isomorphic")
            )
        return curve

    def projective(self, P: AnyPoint) -> Values:
        field = P.curve.field
        X, Y, Z = (P.x, P.y, field(1)) if P else (field(int(self.x_only)), field(1), field(0))
        return (X, Z) if self.x_only else (X, Y, Z)

    def encode(self, point: Values, curve: UserCurve) -> Values | None:
        """The user's coordinates of a projective point, which must map back to it."""
        field, sizes = curve.reference.field, [len(self.weights)] if self.weights else []
        values = self._call("from_point", field, [*point, *curve.constants], sizes)
        if values is not None and not any(values) and any(self.weights_of(values)):
            raise InvalidParameters(
                f"from_point gives only zeros for {show(point)} over {field}; "
                "return None for a point that your coordinates cannot express"
            )
        if values is not None:
            self.require_round_trip(point, values, curve, "from_point")
        return values

    def require_round_trip(self, point: Values, values: Values, curve: UserCurve, via: str) -> None:
        if self.to_point is None:
            return
        back = self._decode(values, curve)
        if back is None or not proportional(back, point):
            raise InvalidParameters(
                f"the maps of points do not round-trip over {curve.reference.field}, with the "
                f"constants {curve.constants}: {via} takes {show(point)} to {values}, and to_point "
                f"takes that to {'nothing' if back is None else show(back)}"
            )

    def _decode(self, values: Values, curve: UserCurve) -> Values | None:
        assert self.to_point is not None
        arguments = [*values, *curve.constants]
        if not takes(self.to_point, len(arguments)):
            raise InvalidParameters(
                f"to_point must take {len(values)} coordinates, then ({', '.join(self.names)})"
            )
        return self._call("to_point", curve.reference.field, arguments, [3 - self.x_only])

    def weights_of(self, values: Values) -> Sequence[int]:
        return self.weights or [1] * len(values)

    def judge(self, label: str, got: Values, point: Values, curve: UserCurve) -> Fault | None:
        """Whether `got` stands for the projective point, which the user's maps can express."""
        expected = self.encode(point, curve)
        assert expected is not None
        if _same_up_to_scaling(got, expected, self.weights_of(got)):
            return None
        # Weighted coordinates, such as Jacobian ones, write infinity in more ways than one.
        if self.to_point and not point[-1] and proportional(self._decode(got, curve) or [], point):
            return None
        return Fault(f"{label} is {tuple(got)}, but should be {expected} up to scaling")


def scale(values: Values, weights: Sequence[int], t: OracleElement) -> Values:
    return tuple(value * t**weight for value, weight in zip(values, weights, strict=True))


def isomorphisms(source: OracleCurve, target: UserCurve) -> list[Callable[[AnyPoint], AnyPoint]]:
    """Every isomorphism onto the user's curve. Up to a twist, only the images' x is meaningful."""
    curve = target.reference

    def isomorphism(
        c: OracleElement, r: OracleElement, s: OracleElement
    ) -> Callable[..., AnyPoint]:
        def apply(P: AnyPoint) -> AnyPoint:
            if not P:
                return curve.infinity
            x = c * P.x + r
            return OraclePoint(curve, (x, s * (P.y - source.axis(P.x)) + curve.axis(x)))

        return apply

    found = []
    for c, r in source.x_isomorphisms(curve):
        factors = (c**3 * source.B / curve.B).roots(2)
        found += [isomorphism(c, r, s) for s in factors or [c] * target.up_to_twist]
    return found
