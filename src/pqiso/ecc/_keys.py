"""Diffie-Hellman keys, in the byte formats of SEC 1."""

from __future__ import annotations

from typing import Any

from .._native import ecc as native
from .._native.core import Secret
from .._native.engine import Engine
from .._util.coerce import as_bytes, kind_of, shown
from .._util.errors import InvalidKey, InvalidParameters
from ._group import Affine, Group, PointLike, from_sec1, public_point, shared_x, to_sec1
from ._koblitz import Koblitz163
from ._nist import P224, P256, P384, P521

_NAMED = {curve.name.lower(): curve for curve in (Koblitz163, P224, P256, P384, P521)}


def _as_curve(curve: Any) -> Group:
    if isinstance(curve, Group):
        return curve
    if isinstance(curve, str) and (named := _NAMED.get(curve.lower().replace("-", ""))):
        return named
    raise InvalidParameters(
        f"unknown curve {shown(curve)}; expected a WeierstrassCurve or one of {', '.join(_NAMED)}"
    )


class PublicKey:
    """A finite point of a curve's subgroup. Every constructor validates it."""

    __slots__ = ("_curve", "_point")
    _curve: Group
    _point: Affine

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise TypeError("use PublicKey.from_bytes or PublicKey.from_point")

    @classmethod
    def from_point(
        cls, curve: str | Group, point: PointLike, *, engine: Engine | None = None
    ) -> PublicKey:
        """The key with the coordinates (x, y). An invalid point raises InvalidKey."""
        curve = _as_curve(curve)
        checked = curve.validate(point, engine=engine)
        if checked is None:
            raise InvalidKey("infinity is not a public key")
        key = object.__new__(cls)
        key._curve, key._point = curve, checked
        return key

    @classmethod
    def from_bytes(
        cls, curve: str | Group, data: Any, *, engine: Engine | None = None
    ) -> PublicKey:
        """Read 0x04, x and y, big-endian; or over a prime field 0x02 or 0x03, and x."""
        curve, data = _as_curve(curve), as_bytes(data, "a public key")
        return cls.from_point(curve, from_sec1(curve, data), engine=engine)

    @property
    def curve(self) -> Group:
        """The curve that the key belongs to."""
        return self._curve

    @property
    def point(self) -> Affine:
        """The key's coordinates (x, y)."""
        return self._point

    def to_bytes(self) -> bytes:
        """The uncompressed form."""
        return to_sec1(self._curve, self._point)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicKey):
            return NotImplemented
        return (self._curve, self._point) == (other._curve, other._point)

    def __hash__(self) -> int:
        return hash((self._curve, self._point))

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicKey.from_bytes, (self._curve, self.to_bytes())

    def __repr__(self) -> str:
        return f"<ecc.PublicKey of {self._curve.name} {self.to_bytes()[:8].hex()}...>"


class PrivateKey:
    """A scalar from 1 to the order less one. It stays in C, and is used in constant time."""

    __slots__ = ("_curve", "_scalar")
    _curve: Group
    _scalar: Secret

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise TypeError("use PrivateKey.generate or PrivateKey.from_bytes")

    @classmethod
    def _trusted(cls, curve: Group, scalar: Secret) -> PrivateKey:
        key = object.__new__(cls)
        key._curve, key._scalar = curve, scalar
        return key

    @classmethod
    def generate(cls, curve: str | Group) -> PrivateKey:
        """A uniform key, from the operating system's randomness."""
        curve = _as_curve(curve)
        return cls._trusted(curve, native.random_scalar(curve.order))

    @classmethod
    def from_bytes(cls, curve: str | Group, data: Any) -> PrivateKey:
        """Read the scalar, big-endian, in as many bytes as the order has."""
        curve = _as_curve(curve)
        data = as_bytes(data, f"a private key of {curve.name}", (curve.order.bit_length() + 7) // 8)
        scalar = Secret.of(data[::-1])
        if not native.scalar_in_range(scalar, curve.order):
            raise InvalidKey(f"a private key of {curve.name} must be above 0 and below the order")
        return cls._trusted(curve, scalar)

    @property
    def curve(self) -> Group:
        """The curve that the key belongs to."""
        return self._curve

    def to_bytes(self) -> bytes:
        """The secret scalar, big-endian. Python cannot wipe these bytes."""
        return self._scalar.reveal()[::-1]

    def public_key(self, *, engine: Engine | None = None) -> PublicKey:
        """The scalar times the curve's generator."""
        point = public_point(self._curve, self._scalar, engine)
        return PublicKey.from_point(self._curve, point, engine=engine)

    def exchange(self, peer: PublicKey, *, engine: Engine | None = None) -> bytes:
        """The x of the shared point, big-endian. Derive keys from it; do not use it as one."""
        if not isinstance(peer, PublicKey):
            raise InvalidKey(
                f"expected an ecc.PublicKey, not {kind_of(peer)}; "
                "PublicKey.from_bytes or from_point makes one"
            )
        if peer.curve != self._curve:
            raise InvalidKey(f"the keys are on different curves: {self._curve!r}, {peer.curve!r}")
        return shared_x(self._curve, self._scalar, peer.point, engine)

    def __reduce__(self) -> tuple[Any, ...]:
        return PrivateKey.from_bytes, (self._curve, self.to_bytes())

    def __repr__(self) -> str:
        return f"<ecc.PrivateKey of {self._curve.name}>"
