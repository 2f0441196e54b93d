"""The hybrid of SIDH on p751-cln and ECDH on the curve BigMont, over the same prime (CLN 8)."""

from __future__ import annotations

from functools import cache
from typing import Any

from .._native import kem
from .._native.core import Secret
from .._native.engine import Engine, resolve
from .._native.field import native_field, scalar_backend
from .._native.program import Program, Scalar
from .._util.coerce import as_bytes, as_choice, encode_integers, kind_of
from .._util.errors import InvalidKey
from .._util.frozen import Frozen
from ..params._sidh import ROLES, party_of
from ._keys import PrivateKey, PublicKey, usable

_SIDH = "p751-cln"
P = 2**372 * 3**239 - 1
A = 624450
_TRACE = int(
    "743FC8888E1D8916BAB6DD6500AD5265DFE2E04882877C"
    "26BA8CD28BE24D10D3E729B0BD07BC79699230B6BC69FEAC",
    16,
)
ORDER = (P + 1 - _TRACE) // 4  # prime, as is a quarter of the twist's order
GENERATOR = 3  # the least x of a point of that order
_BYTES = 94


@cache
def _ladder(backend: str) -> Program:
    """x([k + 3 ORDER]P): the shift gives every scalar the same length."""
    from .._compiler.builder import Builder  # which a SIKE call need not load

    builder = Builder(P, degree=1, key_bytes=_BYTES)
    point, curve = builder.load(2), builder.constant(A + 2, 4)
    k = Scalar((3 * ORDER).bit_length(), ((0, _BYTES),), addend=3 * ORDER)
    builder.store(builder.apply("affine", builder.apply("montgomery.ladder", point, curve, k=k)), 1)
    return builder.program(native_field(P, 1, backend))


def _check_prime_order(x: int, engine: Engine) -> None:
    """The ladder clears no cofactor, so another point could reveal the scalar modulo 4."""
    from .._curves import Curve, Fp

    if ORDER * Curve(Fp(P, engine=engine), A).x_point(x):
        raise InvalidKey(
            "the public key's ECDH point is not a multiple of the generator, as every honest one is"
        )


class BigMontPublicKey(Frozen):
    """An SIDH public key of 564 bytes, then an x-coordinate of 94."""

    sidh: PublicKey
    x: int

    @classmethod
    def from_bytes(cls, role: str, data: Any) -> BigMontPublicKey:
        """Read the key of `role`, its owner. Only its length and range are checked."""
        data = as_bytes(data, "a BigMont public key", 7 * _BYTES)
        x = int.from_bytes(data[-_BYTES:], "little")
        if x >= P:
            raise InvalidKey("the ECDH coordinate of a BigMont public key must be below p")
        return cls(PublicKey.from_bytes(_SIDH, role, data[:-_BYTES]), x)

    def to_bytes(self) -> bytes:
        """The SIDH public key and then the ECDH x-coordinate: 658 bytes."""
        return self.sidh.to_bytes() + self.x.to_bytes(_BYTES, "little")

    def validate(self, *, engine: Engine | None = None) -> None:
        """Validate both halves. An exchange always checks the classical one."""
        _check_prime_order(self.x, resolve(engine))
        self.sidh.validate(engine=engine)

    def __repr__(self) -> str:
        return f"<sidh.BigMontPublicKey {self.sidh.role} {self.to_bytes()[:8].hex()}...>"


class BigMontPrivateKey:
    """An SIDH key and an ECDH key. SIDH is broken, so only the classical half protects anything."""

    __slots__ = ("_scalar", "_sidh")

    def __init__(self, _sidh: PrivateKey, _scalar: Secret) -> None:
        """Use `generate` or `from_bytes`."""
        self._sidh, self._scalar = _sidh, _scalar

    @classmethod
    def generate(cls, role: str, *, engine: Engine | None = None) -> BigMontPrivateKey:
        """A random key for "alice" or "bob"."""
        scalar = Secret(_BYTES)
        kem.sample_into(scalar, 0, _BYTES, _BYTES, ORDER, 1)
        return cls(PrivateKey.generate(_SIDH, role), scalar)

    @classmethod
    def from_bytes(cls, role: str, data: Any) -> BigMontPrivateKey:
        """Read the SIDH scalar, then the ECDH scalar in 94 little-endian bytes."""
        size = party_of(usable(_SIDH), as_choice(role, "role", ROLES)).key_bytes
        data = as_bytes(data, f"{role}'s BigMont private key", size + _BYTES)
        scalar = Secret.of(data[size:])
        if not kem.in_range(scalar, 0, _BYTES, ORDER, 1) or kem.in_range(scalar, 0, _BYTES, 1, 1):
            raise InvalidKey("the ECDH scalar is out of range: expected 0 < k < the group order")
        return cls(PrivateKey.from_bytes(_SIDH, role, data[:size]), scalar)

    @property
    def role(self) -> str:
        """The owner of the key: "alice" or "bob"."""
        return self._sidh.role

    def to_bytes(self) -> bytes:
        """The SIDH scalar and then the ECDH scalar, as `from_bytes` reads them."""
        return self._sidh.to_bytes() + self._scalar.reveal()

    def _multiply(self, x: int, engine: Engine | None) -> bytes:
        point = encode_integers((x, 1), _BYTES)
        return _ladder(scalar_backend(resolve(engine).backend)).run(point, self._scalar)[0]

    def public_key(self, *, engine: Engine | None = None) -> BigMontPublicKey:
        """The SIDH public key, and the x-coordinate of the ECDH point."""
        x = int.from_bytes(self._multiply(GENERATOR, engine), "little")
        return BigMontPublicKey(self._sidh.public_key(engine=engine), x)

    def exchange(self, peer: BigMontPublicKey, *, engine: Engine | None = None) -> bytes:
        """The j-invariant, then the ECDH x-coordinate: 282 bytes, unhashed."""
        if not isinstance(peer, BigMontPublicKey):
            raise InvalidKey(f"expected an sidh.BigMontPublicKey, not {kind_of(peer)}")
        _check_prime_order(peer.x, resolve(engine))
        return self._sidh.exchange(peer.sidh, engine=engine) + self._multiply(peer.x, engine)

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return BigMontPrivateKey.from_bytes, (self.role, self.to_bytes())

    def __repr__(self) -> str:
        return f"<sidh.BigMontPrivateKey {self.role}>"
