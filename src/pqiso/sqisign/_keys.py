"""Key objects, and verification in batches. Signing is imported only when a private key is made."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from .._native.engine import LANES, Engine, resolve
from .._util.batch import Progress, checked_items, in_groups, run_chunked
from .._util.coerce import as_bytes, kind_of
from .._util.errors import InvalidKey, InvalidParameters, InvalidSignature
from .._util.keys import Key, Public, warn_of_small_set
from . import _formats as formats
from ._parameters import NAMES, Parameters, as_parameters, calling_instruction, made_by
from ._verify import verdicts


class PublicKey(Public[Parameters]):
    """A curve, with a hint from which a basis of its torsion is found. It verifies signatures."""

    __slots__ = ("_data",)
    _MAKERS = "PublicKey.from_bytes or PrivateKey.public_key"
    _data: bytes

    @classmethod
    def from_bytes(cls, parameters: str | Parameters, data: Any) -> PublicKey:
        """Read the specification's format, or raise InvalidKey.

        This checks the encoding. A curve that is not supersingular passes, but verifies nothing.
        """
        parameters = as_parameters(parameters)
        what, size = f"a {parameters.name} public key", parameters.public_key_bytes
        if len(data := as_bytes(data, what)) != size:
            raise InvalidKey(formats.wrong_length(what, data, size, formats.VERSION_2_PUBLIC_KEYS))
        if reason := formats.curve_objection(parameters, data):
            raise InvalidKey(f"not a {parameters.name} public key: {reason}")
        key = object.__new__(cls)
        key._parameters, key._data = parameters, data
        return key

    def to_bytes(self) -> bytes:
        """The key in the specification's format."""
        return self._data

    def verify(self, signature: Any, message: Any, *, engine: Engine | None = None) -> None:
        """Return if the signature is this key's on the message, or else raise InvalidSignature.

        The message is bytes, or a file that is open for reading bytes. Anyone can turn a valid
        signature into another one on the same message, so never use a signature as an identifier.
        """
        parameters, engine = self._parameters, resolve(engine)
        signature, blocks = as_bytes(signature, "a signature"), formats.as_blocks(message)
        if len(signature) != (size := parameters.signature_bytes):
            what, old_sizes = f"a {parameters.name} signature", formats.VERSION_2_SIGNATURES
            raise InvalidSignature(formats.wrong_length(what, signature, size, old_sizes))
        if not verdicts(parameters, [(self._data, signature, blocks)], engine)[0]:
            raise InvalidSignature("the signature is not valid for this key and this message")

    def _identity(self) -> tuple[Parameters, bytes]:
        return self._parameters, self._data


def _as_public(key: Any) -> PublicKey:
    if not isinstance(key, PublicKey):
        raise InvalidKey(
            f"expected a sqisign.PublicKey, not {kind_of(key)}; PublicKey.from_bytes makes one"
        )
    return key


def verify_many(
    public_keys: Iterable[PublicKey],
    signatures: Iterable[Any],
    messages: Iterable[Any],
    *,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[bool]:
    """Whether each signature is valid for its key and its message, found on lanes and threads.

    A bad signature, of whatever length, affects only its own result. The keys may belong to
    different parameter sets.
    """
    engine = resolve(engine)
    keys = checked_items(public_keys, "public_keys", _as_public)
    signed = checked_items(
        signatures, "signatures", lambda item: as_bytes(item, "a signature"), len(keys)
    )
    files: dict[int, Any] = {}

    def as_blocks(message: Any) -> Iterable[bytes]:
        blocks = formats.as_blocks(message)
        if isinstance(blocks, Iterator):
            if id(message) in files:  # the second reader would see an empty message
                raise InvalidParameters(
                    "a file can be read only once, so open it for each signature"
                )
            files[id(message)] = message
        return blocks

    texts = checked_items(messages, "messages", as_blocks, len(keys))
    if not len(keys) == len(signed) == len(texts):
        raise InvalidParameters(
            f"there are {len(keys)} public keys, {len(signed)} signatures and {len(texts)} "
            "messages, but each key needs one signature and one message"
        )

    def set_of(i: int) -> Parameters | None:
        """None for a signature of the wrong length."""
        return keys[i].parameters if len(signed[i]) == keys[i].parameters.signature_bytes else None

    def of_one_set(indices: list[int]) -> list[bool]:
        if (parameters := set_of(indices[0])) is None:
            return [False] * len(indices)
        items = [(keys[i].to_bytes(), signed[i], texts[i]) for i in indices]
        return verdicts(parameters, items, engine)

    def work(start: int, stop: int) -> list[bool]:
        return in_groups(range(start, stop), set_of, of_one_set)

    return run_chunked(len(keys), LANES * engine.batch_threads, work, progress, "signatures")


def _require_variable_time(accepted: object) -> None:
    if accepted is not True:
        raise InvalidParameters(
            "SQIsign's private keys take variable time in pqiso, so they leak to anyone who can "
            "time their use. If nobody can time your program, write variable_time=True."
        )


class PrivateKey(Key[Parameters]):
    """An ideal whose isogeny leads from E0 to the public curve. It signs messages.

    Generating, loading and signing all take variable time, and leak the key to anyone who can time
    them. So `generate` and `from_bytes` work only with `variable_time=True`. The key is held in
    Python integers, which are not wiped from memory.
    """

    __slots__ = ("_public", "_secret")
    _MAKERS = "PrivateKey.generate or PrivateKey.from_bytes"
    _public: PublicKey
    _secret: formats.PrivatePart

    @classmethod
    def _trusted(cls, public: PublicKey, secret: formats.PrivatePart) -> PrivateKey:
        key = object.__new__(cls)
        key._parameters, key._public, key._secret = public.parameters, public, secret
        return key

    @classmethod
    def generate(
        cls,
        parameters: str | Parameters,
        *,
        engine: Engine | None = None,
        variable_time: bool = False,
    ) -> PrivateKey:
        """A new key, from the operating system's randomness. Its timing leaks the key."""
        from ._signing import signer

        _require_variable_time(variable_time)
        parameters, least = as_parameters(parameters), Parameters.named(NAMES[0])
        if parameters.p < least.p or parameters.security_bits < least.security_bits:
            warn_of_small_set(parameters.name, least.name)
        public, secret = signer(parameters, resolve(engine)).generate()
        return cls._trusted(PublicKey.from_bytes(parameters, public), secret)

    @classmethod
    def from_bytes(
        cls,
        parameters: str | Parameters,
        data: Any,
        *,
        engine: Engine | None = None,
        variable_time: bool = False,
    ) -> PrivateKey:
        """Read the specification's format, or raise InvalidKey. Its timing leaks the key.

        The rest of the key is computed again from its ideal, so every damaged key is refused.
        """
        from ._signing import signer

        _require_variable_time(made_by(parameters, calling_instruction()) or variable_time)
        parameters = as_parameters(parameters)
        data = as_bytes(data, f"a {parameters.name} private key", parameters.private_key_bytes)
        public = data[: parameters.public_key_bytes]
        secret = formats.decode_secret(parameters, data[len(public) :])
        if reason := signer(parameters, resolve(engine)).objection(public, secret):
            raise InvalidKey(f"not a {parameters.name} private key: {reason}")
        return cls._trusted(PublicKey.from_bytes(parameters, public), secret)

    def public_key(self) -> PublicKey:
        """The key that verifies this key's signatures."""
        return self._public

    def to_bytes(self) -> bytes:
        """The key in the specification's format, which begins with the public key."""
        return self._public.to_bytes() + formats.encode_secret(self.parameters, self._secret)

    def sign(self, message: Any, *, engine: Engine | None = None) -> bytes:
        """A fresh signature, already verified. Its timing leaks the key to anyone who measures it.

        The message is bytes, or a file that is open for reading bytes.
        """
        from ._signing import signer

        blocks = formats.as_blocks(message)
        public = self._public.to_bytes()
        return signer(self.parameters, resolve(engine)).sign(public, self._secret, blocks)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PrivateKey):
            return NotImplemented
        return (self._public, self._secret) == (other._public, other._secret)

    def __hash__(self) -> int:
        return hash(self._public)

    def __reduce__(self) -> tuple[Any, tuple[Parameters, bytes]]:
        load = partial(PrivateKey.from_bytes, variable_time=True)
        return load, (self.parameters, self.to_bytes())
