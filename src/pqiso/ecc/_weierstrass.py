"""Short Weierstrass curves over a prime field."""

from __future__ import annotations

from math import isqrt
from typing import Any

from .._native import ecc as native
from .._native.engine import Engine, resolve
from .._native.field import MAX_BITS, native_field
from .._util.coerce import as_choice, as_int
from .._util.errors import InvalidKey, InvalidParameters
from .._util.primes import is_prime
from ._group import Affine, Group, Multiplier, PointLike, as_coordinates

_CUSTOM = "the custom curve"


def _most_points(p: int) -> int:
    return p + 1 + isqrt(4 * p)


class WeierstrassCurve(Group):
    """y^2 = x^3 + ax + b modulo a prime p > 3, with a generator of odd prime order.

    The default method, "window", is constant-time. "affine", "projective", "jacobian",
    "double-and-add" and "base32" are for study, and leak the scalar.
    """

    __module__ = "pqiso.ecc"  # where pickle finds the named curves

    def __init__(self, p: int, a: int, b: int, generator: PointLike, order: int) -> None:
        p, order = as_int(p, "p"), as_int(order, "order")
        if p.bit_length() > MAX_BITS:
            raise InvalidParameters(f"p has {p.bit_length()} bits; the limit is {MAX_BITS}")
        if p <= 3 or not is_prime(p):
            raise InvalidParameters(f"p must be a prime above 3, not {p}")
        a, b = as_int(a, "a") % p, as_int(b, "b") % p
        if (4 * a**3 + 27 * b * b) % p == 0:
            raise InvalidParameters("the curve is singular: 4a^3 + 27b^2 = 0 modulo p")
        if order > _most_points(p):
            raise InvalidParameters("order is more than any curve modulo p has points")
        if order == 2 or not is_prime(order):
            raise InvalidParameters(
                f"order must be an odd prime, not {order}; clear the generator's cofactor"
            )
        if generator is None:
            raise InvalidParameters("the generator must not be infinity")
        try:
            x, y = as_coordinates(generator)
        except InvalidKey as error:
            raise InvalidParameters(f"generator: {error}") from None
        self._set_up(_CUSTOM, p, a, b, (x % p, y % p), order)
        if not self._on_curve(*self.generator):
            raise InvalidParameters("the generator is not on the curve")
        if not self._has_order(*self.generator, resolve(None)):
            raise InvalidParameters(f"the generator does not have order {order}")

    def _set_up(self, name: str, p: int, a: int, b: int, generator: Affine, order: int) -> None:
        super().__init__(name, p, generator, order)
        self._p, self._a, self._b = p, a, b
        self._native = native.Weierstrass(p, a, b, order.bit_length())
        self._may_have_cofactor = 2 * order <= _most_points(p)
        self._may_have_full_torsion = p % order == 1 and order * order <= _most_points(p)

    @property
    def p(self) -> int:
        """The prime of the field."""
        return self._p

    @property
    def a(self) -> int:
        """The coefficient of x, from 0 to p - 1."""
        return self._a

    @property
    def b(self) -> int:
        """The constant coefficient, from 0 to p - 1."""
        return self._b

    @property
    def methods(self) -> tuple[str, ...]:
        """The values of `method=`, the default first."""
        return tuple(native.WEIERSTRASS_METHODS)

    def _cubic(self, x: int) -> int:
        return (x * x + self._a) * x + self._b

    def _on_curve(self, x: int, y: int) -> bool:
        return (self._cubic(x) - y * y) % self._p == 0

    def _has_order(self, x: int, y: int, engine: Engine) -> bool:
        """By [order - 1]P = -P, since [order]P could be (0, 0), which is encoded like infinity."""
        run = self._multiplier("jacobian", None, engine)
        point, opposite = self._encode((x, y)), self._encode((x, -y % self._p))
        return y != 0 and run(self._scalar(-1), point, None, 1) == opposite

    def _pairs_trivially(self, x: int, y: int) -> bool:
        """Whether a point of the generator's order is a multiple of it."""
        from .._curves import EllipticCurve, Fp

        curve = EllipticCurve(Fp(self._p), [self._a, self._b])
        return curve.weil_pairing(curve(*self._generator), curve(x, y), self._order) == 1

    def _objection(self, x: int, y: int, engine: Engine) -> str | None:
        if not self._on_curve(x, y):
            return "it is not on the curve"
        if (self._may_have_cofactor and not self._has_order(x, y, engine)) or (
            self._may_have_full_torsion and not self._pairs_trivially(x, y)
        ):
            return "it is on the curve, but outside the generator's subgroup"
        return None

    def _multiplier(self, method: str | None, width: int | None, engine: Engine) -> Multiplier:
        name = as_choice("window" if method is None else method, "method", self.methods)
        if width is not None:
            raise InvalidParameters("only Koblitz163 takes a width")
        field = native_field(self._p, 1, engine.backend)
        return lambda scalars, points, addends, threads: self._native.multiply(
            scalars, points, addends, name, field, threads
        )

    def _opposite(self, x: int, y: int) -> int:
        return -y % self._p

    def _lift(self, x: int, odd: bool) -> int:
        from .._curves import Fp

        square = Fp(self._p)(self._cubic(x))
        if not square.is_square():
            raise InvalidKey(f"not a point of {self._name}: no point of the curve has that x")
        y = square.sqrt().re
        return y if y % 2 == odd else -y % self._p

    def _arguments(self) -> tuple[int, int, int, Affine, int]:
        x, y = self._generator
        return self._p, self._a, self._b, (x, y), self._order

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WeierstrassCurve):
            return NotImplemented
        return self is other or self._arguments() == other._arguments()

    def __hash__(self) -> int:
        return hash(self._arguments())

    def __reduce__(self) -> str | tuple[Any, ...]:
        return (WeierstrassCurve, self._arguments()) if self._name == _CUSTOM else self._name

    def __repr__(self) -> str:
        if self._name != _CUSTOM:
            return f"ecc.{self._name}"
        return "WeierstrassCurve(p={}, a={}, b={}, generator={}, order={})".format(
            *self._arguments()
        )


def standard_curve(name: str, p: int, b: int, x: int, y: int, order: int) -> WeierstrassCurve:
    """A named curve with a = -3. The tests check it, so that no import has to."""
    curve = WeierstrassCurve.__new__(WeierstrassCurve)
    curve._set_up(name, p, p - 3, b, (x, y), order)
    return curve
