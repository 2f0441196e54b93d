"""Public and private keys."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from .._native import csidh as native
from .._native.engine import Engine, resolve
from .._util.coerce import as_bytes, as_int, kind_of
from .._util.errors import InvalidKey
from .._util.keys import Private, Public, as_key_seed, warn_of_small_set
from ..params._csidh import Parameters, as_parameters
from ._action import as_model, checked_exponents, curve_objection, from_wire, to_wire
from ._key_space import objection
from ._strategy import group_action

_SMALLEST_NAME, _SMALLEST_PRIME_BITS, _SMALLEST_KEY_BITS = "ctidh-511", 511, 220
# With at least 2^40 keys and curves, an honest party never draws a key that is zero.
_NEVER_ZERO_BITS = 40


@lru_cache(maxsize=64)
def _seed_label(parameters: Parameters) -> bytes:
    """What is hashed before a seed. Keys that users have stored as seeds depend on it."""
    parts = parameters.primes, parameters.batches, parameters.bounds
    lists = " ".join(",".join(map(str, part)) for part in parts)
    return f"pqiso-csidh-seed-1 {parameters.method} {parameters.cofactor} {lists}\n".encode()


class PublicKey(Public[Parameters]):
    """A supersingular curve y^2 = x^3 + A x^2 + x. Every constructor validates it."""

    __slots__ = ("_A",)
    _MAKERS = "PublicKey.from_bytes or PublicKey.from_coefficient"
    _A: int

    @classmethod
    def _trusted(cls, parameters: Parameters, A: int) -> PublicKey:
        key = object.__new__(cls)
        key._parameters, key._A = parameters, A
        return key

    @classmethod
    def from_bytes(
        cls, parameters: str | Parameters, data: Any, *, engine: Engine | None = None
    ) -> PublicKey:
        """Read the format of the reference code and highctidh: A 2^R mod p, little-endian."""
        parameters, engine = as_parameters(parameters), resolve(engine)
        data = as_bytes(data, f"a {parameters.name} public key", parameters.public_key_bytes)
        value, A = int.from_bytes(data, "little"), from_wire(parameters, data)
        if value >= parameters.p:
            reason: str | None = "its value is p or more, so it is not canonical"
        else:
            reason = curve_objection(parameters, A, engine)
        if reason is None:
            return cls._trusted(parameters, A)
        for order, plain in ("little", value), ("big", int.from_bytes(data, "big")):
            if curve_objection(parameters, plain, engine) is None:
                reason += f"; the bytes would pass as a plain {order}-endian A, which "
                reason += "PublicKey.from_coefficient takes"
                break
        raise InvalidKey(f"not a {parameters.name} public key: {reason}")

    @classmethod
    def from_coefficient(
        cls, parameters: str | Parameters, A: int, *, engine: Engine | None = None
    ) -> PublicKey:
        """The key with the plain Montgomery coefficient A."""
        parameters, A = as_parameters(parameters), as_int(A, "A", InvalidKey)
        if reason := curve_objection(parameters, A, resolve(engine)):
            raise InvalidKey(f"not a {parameters.name} public key: {reason}")
        return cls._trusted(parameters, A)

    @property
    def A(self) -> int:
        """The plain Montgomery coefficient."""
        return self._A

    def to_bytes(self) -> bytes:
        """The bytes that `from_bytes` reads. `bytes(key)` gives the same."""
        return to_wire(self._parameters, self._A)

    def twist(self) -> PublicKey:
        """The quadratic twist, with the coefficient -A. It is the key of the negated exponents."""
        return PublicKey._trusted(self._parameters, -self._A % self._parameters.p)

    def _identity(self) -> tuple[int, int]:
        """Sets that share a prime share their public keys."""
        return self._parameters.p, self._A

    def __reduce__(self) -> tuple[Any, tuple[Parameters, int]]:
        return PublicKey.from_coefficient, (self._parameters, self._A)


class PrivateKey(Private[Parameters]):
    """A secret exponent vector in its set's key space, which acts in constant time.

    Two keys are equal if their sets and their exponents are. That is decided in constant time.
    """

    __slots__ = ()
    _public: PublicKey | None
    _secret: native.Exponents

    @classmethod
    def _derived(
        cls, parameters: Parameters, seed: bytes | None, engine: Engine | None
    ) -> PrivateKey:
        actor = group_action(parameters, resolve(engine).backend)
        bits = parameters.p.bit_length()
        if bits < _SMALLEST_PRIME_BITS or parameters.key_space_bits < _SMALLEST_KEY_BITS:
            warn_of_small_set(parameters.name, _SMALLEST_NAME)
        return cls._trusted(parameters, actor.derive(_seed_label(parameters), seed))

    @classmethod
    def generate(cls, parameters: str | Parameters, *, engine: Engine | None = None) -> PrivateKey:
        """A key drawn uniformly from the key space, with the operating system's randomness."""
        return cls._derived(as_parameters(parameters), None, engine)

    @classmethod
    def from_seed(
        cls, parameters: str | Parameters, seed: Any, *, engine: Engine | None = None
    ) -> PrivateKey:
        """The key that a secret seed of at least 32 bytes stands for, derived in constant time.

        A seed gives the same key in every release. The manual specifies the derivation.
        """
        return cls._derived(as_parameters(parameters), as_key_seed(seed), engine)

    @classmethod
    def from_bytes(
        cls, parameters: str | Parameters, data: Any, *, engine: Engine | None = None
    ) -> PrivateKey:
        """Read one signed byte a prime, or one signed nibble for csidh-512 and csidh-1024."""
        parameters = as_parameters(parameters)
        data = as_bytes(data, f"a {parameters.name} private key", parameters.private_key_bytes)
        count, nibbles = len(parameters.primes), parameters.key_format == "nibbles"
        if nibbles and count % 2 and data[-1] & 0x0F:
            raise InvalidKey(f"not a {parameters.name} private key: its spare last nibble is not 0")
        exponents = native.Exponents.from_bytes(data, count, nibbles)
        if not group_action(parameters, resolve(engine).backend).in_key_space(exponents):
            reason = objection(parameters, exponents.values(), secret=True)
            raise InvalidKey(f"not a {parameters.name} private key: {reason}")
        return cls._trusted(parameters, exponents)

    @classmethod
    def from_exponents(cls, parameters: str | Parameters, exponents: Iterable[int]) -> PrivateKey:
        """The key with these exponents, one a prime. Python reads them in variable time."""
        parameters = as_parameters(parameters)
        values = checked_exponents(parameters, exponents)
        if reason := objection(parameters, values):
            raise InvalidKey(reason)
        return cls._trusted(parameters, native.Exponents.from_values(values))

    def to_bytes(self) -> bytes:
        """The secret bytes that `from_bytes` reads. Python cannot wipe this copy."""
        return self._secret.to_bytes(self._parameters.key_format == "nibbles")

    def _act(self, A: int, model: str, engine: Engine | None, hashed: bool = False) -> bytes:
        actor = group_action(self._parameters, resolve(engine).backend)
        return actor.act([A], [self._secret], model=as_model(model), hashed=hashed)[0]

    def public_key(self, *, engine: Engine | None = None) -> PublicKey:
        """This key's action on the curve with A = 0. The key remembers the result."""
        engine = resolve(engine)
        if self._public is None:
            self._public = public_from(self._parameters, self._act(0, "montgomery", engine))
        return self._public

    def exchange(
        self,
        peer: PublicKey,
        *,
        hashed: bool = False,
        model: str = "montgomery",
        engine: Engine | None = None,
    ) -> bytes:
        """The shared curve, in a public key's format. Derive keys from it; do not use it as one.

        With `hashed`, its SHAKE256 of the same length: what highctidh's `dh` returns. The `model`,
        "montgomery" or "edwards-w", changes how it is computed and not the result. If either key is
        zero, the secret would be public, so that raises `InvalidKey` on all but toy sets.
        """
        check_pair(self, peer)
        return self._act(peer.A, model, engine, bool(hashed))

    def blind(self, public_key: PublicKey, *, engine: Engine | None = None) -> PublicKey:
        """This key's action on a public key, as a new public key. It equals highctidh's `blind`.

        The result is the curve that `exchange` would give, so never use one pair of keys for both.
        """
        check_pair(self, public_key)
        return public_from(self._parameters, self._act(public_key.A, "montgomery", engine))


def public_from(parameters: Parameters, wire: bytes) -> PublicKey:
    return PublicKey._trusted(parameters, from_wire(parameters, wire))


def remember_public(key: PrivateKey, wire: bytes) -> None:
    key._public = public_from(key.parameters, wire)


def exponents_of(key: PrivateKey) -> native.Exponents:
    return key._secret


def as_private(key: Any) -> PrivateKey:
    if not isinstance(key, PrivateKey):
        raise InvalidKey(f"expected a csidh.PrivateKey, not {kind_of(key)}")
    return key


def as_public(key: Any) -> PublicKey:
    if not isinstance(key, PublicKey):
        raise InvalidKey(
            f"expected a csidh.PublicKey, not {kind_of(key)}; PublicKey.from_bytes makes one"
        )
    return key


def _never_zero(parameters: Parameters) -> bool:
    """There are about sqrt(p) curves."""
    return min(parameters.key_space_bits, parameters.p.bit_length() / 2) >= _NEVER_ZERO_BITS


def check_pair(key: PrivateKey, peer: Any) -> None:
    if as_public(peer).parameters.p != key.parameters.p:
        raise InvalidKey(
            f"a {key.parameters.name} private key cannot use a {peer.parameters.name} public key: "
            "the sets have different primes"
        )
    if not peer.A and (_never_zero(key.parameters) or _never_zero(peer.parameters)):
        raise InvalidKey(
            "the public key is all zeros, which is the starting curve, so the result would be your "
            "own public key; ask the peer for a real key"
        )
    if _never_zero(key.parameters) and key._secret.is_zero():
        raise InvalidKey(
            "the private key is all zeros, as in a wiped file, so the result would be the peer's "
            "public key; restore the key or generate a new one"
        )
