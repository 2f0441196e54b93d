"""What the key classes of MIKE, CSIDH and SQIsign have in common."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from .coerce import as_bytes, kind_of
from .errors import InvalidKey, WeakKeyWarning, warn_once

if TYPE_CHECKING:
    from typing import Protocol

    from typing_extensions import Self

    class _Named(Protocol):
        @property
        def name(self) -> str: ...


P = TypeVar("P", bound="_Named")  # a scheme's class of parameter sets

_MIN_SEED_BYTES = 32


def as_key_seed(value: Any) -> bytes:
    seed = as_bytes(value, "a seed")
    if len(seed) < _MIN_SEED_BYTES:
        raise InvalidKey(f"a seed must be at least {_MIN_SEED_BYTES} bytes long, not {len(seed)}")
    return seed


def warn_of_small_set(name: str, smallest: str) -> None:
    """Call this when a key is generated for a set that is smaller than the named set `smallest`."""
    message = (
        f"the parameter set {name} is smaller than {smallest}, the smallest named one, so use its "
        "keys for experiments only"
    )
    warn_once(message, WeakKeyWarning)


class Key(Generic[P]):
    """A key of one parameter set. Only methods that check their input make one."""

    __slots__ = ("_parameters",)
    _parameters: P
    _MAKERS: ClassVar[str]  # those methods, for the message below
    from_bytes: Callable[..., Any]
    to_bytes: Callable[..., bytes]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise TypeError(f"use {self._MAKERS}")

    @property
    def parameters(self) -> P:
        """The parameter set that this key belongs to."""
        return self._parameters

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return self.from_bytes, (self._parameters, self.to_bytes())

    def __repr__(self) -> str:
        return f"<{kind_of(self)} {self._parameters.name}>"


class Public(Key[P]):
    """A public key. It converts to bytes, and equals the keys that have its `_identity`."""

    __slots__ = ()
    _identity: Callable[..., Hashable]

    def __bytes__(self) -> bytes:
        return self.to_bytes()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Public):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"<{kind_of(self)} {self._parameters.name} {self.to_bytes()[:8].hex()}...>"


class Private(Key[P]):
    """A private key in native memory. Comparing and hashing it take constant time."""

    __slots__ = ("_public", "_secret")
    _MAKERS = "PrivateKey.generate or PrivateKey.from_bytes"
    _public: Any  # the public key, once it has been computed
    _secret: Any  # a `Secret`, or a value with its `equals` and `fingerprint`

    @classmethod
    def _trusted(cls, parameters: P, secret: Any) -> Self:
        key = object.__new__(cls)
        key._parameters, key._secret, key._public = parameters, secret, None
        return key

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Private):
            return NotImplemented
        return bool(self._parameters == other._parameters and self._secret.equals(other._secret))

    def __hash__(self) -> int:
        return hash((self._parameters, self._secret.fingerprint()))
