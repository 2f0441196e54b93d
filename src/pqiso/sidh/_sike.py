"""SIKE's keys and batches, which `pqiso.sike` publishes. They run SIDH's programs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from .._compiler.layout import Layout
from .._native import kem
from .._native.core import Secret
from .._native.engine import Engine, resolve
from .._native.program import Program
from .._util.batch import Progress, checked_items, pieces
from .._util.coerce import as_bytes
from .._util.errors import InvalidKey
from .._util.frozen import Frozen
from ..params._sidh import Parameters, is_cln, party_of
from . import _batches, _keys
from ._computation import EXCHANGE, PUBLIC_KEY, Computation, request
from ._programs import encapsulation, program


@lru_cache(maxsize=64)
def _kem(parameters: Parameters) -> kem.Kem:
    sizes = parameters.message_bytes, parameters.secret_bytes, parameters.e2
    return kem.Kem(*sizes, even=is_cln(parameters))


def _bob(parameters: Parameters, phases: tuple[bool, ...], method: str | None) -> Computation:
    return request(parameters, "bob", phases, method=method).in_sike()


def _alice(parameters: Parameters, layout: Layout) -> list[Program]:
    return [program(job, layout) for job in encapsulation(parameters, layout)]


class PublicKey(Frozen):
    """Bob's SIDH public key."""

    parameters: Parameters
    _data: bytes

    @classmethod
    def from_bytes(cls, parameters: str | Parameters, data: Any) -> PublicKey:
        """Only the length and range are checked; see `validate`."""
        parameters = _keys.usable(parameters)
        return cls(parameters, _keys.canonical(parameters, data, "a SIKE public key"))

    def to_bytes(self) -> bytes:
        """The coordinates x(P), x(Q) and x(P - Q), as `from_bytes` reads them."""
        return self._data

    def validate(self, *, engine: Engine | None = None) -> None:
        """As `sidh.PublicKey.validate`."""
        _keys.PublicKey(self.parameters, "bob", self._data).validate(engine=engine)

    def encapsulate(
        self, message: Any = None, *, engine: Engine | None = None
    ) -> tuple[bytes, bytes]:
        """A shared secret and its ciphertext. Give `message` only to reproduce known answers."""
        parameters, layout = self.parameters, Layout.for_call(resolve(engine), self.parameters.p)
        _keys.refuse_degenerate(self._data)
        if message is None:
            chosen = Secret.random(parameters.message_bytes)
        else:
            what = f"a message for {parameters.name}"
            chosen = Secret.of(as_bytes(message, what, parameters.message_bytes))
        secret, ciphertext, failed = _kem(parameters).encapsulate(
            _alice(parameters, layout), layout.cores, 1, chosen, self._data
        )
        if failed[0]:
            raise _keys.wrong_order()
        return secret, ciphertext

    def __repr__(self) -> str:
        return f"<sike.PublicKey {self.parameters.name} {self._data[:8].hex()}...>"


class PrivateKey:
    """The rejection seed s and Bob's scalar k, in wiped native memory; and his public key."""

    __slots__ = ("_public", "_secret")

    def __init__(self, _secret: Secret, _public: PublicKey) -> None:
        """Use `generate`, `from_bytes` or `from_secret`."""
        self._secret, self._public = _secret, _public

    @classmethod
    def _completed(
        cls, parameters: Parameters, secret: Secret, method: str | None, engine: Engine | None
    ) -> PrivateKey:
        layout = Layout.for_call(resolve(engine), parameters.p)
        bob = program(_bob(parameters, PUBLIC_KEY, method), layout)
        return cls(secret, PublicKey(parameters, bob.run(keys=secret, threads=layout.cores)[0]))

    @classmethod
    def generate(
        cls,
        parameters: str | Parameters,
        *,
        method: str | None = None,
        engine: Engine | None = None,
    ) -> PrivateKey:
        """A new key pair, from the operating system's randomness."""
        parameters = _keys.usable(parameters)
        secret = _keys.sample(parameters, "bob", 1, parameters.message_bytes)
        return cls._completed(parameters, secret, method, engine)

    @classmethod
    def from_secret(
        cls, parameters: str | Parameters, secret: Any, *, engine: Engine | None = None
    ) -> PrivateKey:
        """The key with these bytes as s || k."""
        parameters = _keys.usable(parameters)
        what = f"the secret s || k for {parameters.name}"
        native = Secret.of(as_bytes(secret, what, _secret_bytes(parameters)))
        _keys.check_range(parameters, "bob", native, parameters.message_bytes)
        return cls._completed(parameters, native, None, engine)

    @classmethod
    def from_bytes(
        cls, parameters: str | Parameters, data: Any, *, engine: Engine | None = None
    ) -> PrivateKey:
        """Read s || k || pk. A pk that is not that of k is refused: it would give wrong secrets."""
        parameters = _keys.usable(parameters)
        size, what = _secret_bytes(parameters), f"a SIKE private key for {parameters.name}"
        data = as_bytes(data, what, size + parameters.public_key_bytes)
        key = cls.from_secret(parameters, data[:size], engine=engine)
        if key._public._data != _keys.canonical(parameters, data[size:], "the public key in it"):
            raise InvalidKey(f"{what} is damaged: the public key in it is not that of its scalar")
        return key

    @property
    def parameters(self) -> Parameters:
        """The parameter set that the key belongs to."""
        return self._public.parameters

    def to_bytes(self) -> bytes:
        """The seed s, the scalar k and the public key, as `from_bytes` reads them."""
        return self._secret.reveal() + self._public._data

    def public_key(self, *, engine: Engine | None = None) -> PublicKey:
        """The public key, which was computed with the private one."""
        return self._public

    def decapsulate(
        self,
        ciphertext: Any,
        *,
        method: str | None = None,
        engine: Engine | None = None,
        validate: bool = False,
    ) -> bytes:
        """The shared secret. A wrong ciphertext of the right length gives an unrelated one.

        With `validate`, a ciphertext whose points are not a torsion basis gets that unrelated
        secret at once, so the private scalar never touches such points.
        """
        layout = Layout.for_call(resolve(engine), self.parameters.p)
        data = self._checked(ciphertext)
        if validate and (rejection := self._rejection(data, engine)):
            return rejection
        return _decapsulate([self], data, method, layout, layout.cores)

    def _rejection(self, ciphertext: bytes, engine: Engine | None) -> bytes | None:
        """The secret of a ciphertext that fails validation, or None if it passes."""
        from ._validation import is_plausible_ciphertext

        if is_plausible_ciphertext(self.parameters, ciphertext, resolve(engine)):
            return None
        return _kem(self.parameters).rejection(self._secret, ciphertext)

    def _checked(self, ciphertext: Any) -> bytes:
        parameters = self._public.parameters
        size = parameters.public_key_bytes + parameters.message_bytes
        return as_bytes(ciphertext, f"a ciphertext for {parameters.name}", size)

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return unpickled, (self._secret.reveal(), self._public)

    def __repr__(self) -> str:
        return f"<sike.PrivateKey {self.parameters.name}>"


def unpickled(secret: bytes, public: PublicKey) -> PrivateKey:
    return PrivateKey(Secret.of(secret), public)


def _secret_bytes(parameters: Parameters) -> int:
    return parameters.message_bytes + party_of(parameters, "bob").key_bytes


def _decapsulate(
    keys: Sequence[PrivateKey], ciphertexts: bytes, method: str | None, layout: Layout, threads: int
) -> bytes:
    parameters = keys[0].parameters
    programs = (
        program(_bob(parameters, EXCHANGE, method), layout),
        program(Computation(parameters, "alice", PUBLIC_KEY), layout),
    )
    secrets = kem.joined([key._secret for key in keys])
    public_keys = b"".join([key._public._data for key in keys])
    return _kem(parameters).decapsulate(
        programs, threads, len(keys), ciphertexts, secrets, public_keys
    )


def generate_many(
    parameters: str | Parameters,
    count: int,
    *,
    method: str | None = None,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[PrivateKey]:
    """`count` new keys. `progress` is True for a bar, or a function of (done, total)."""
    chosen = _keys.usable(parameters)
    job, size = _bob(chosen, PUBLIC_KEY, method), _secret_bytes(chosen)

    def work(items: slice, layout_at: _batches.LayoutAt, threads: int) -> list[PrivateKey]:
        count = items.stop - items.start
        secrets = _keys.sample(chosen, "bob", count, chosen.message_bytes)
        output, _ = program(job, layout_at(chosen.p)).run(b"", secrets, count, threads)
        return [
            PrivateKey(kem.part(secrets, index * size, size), PublicKey(chosen, data))
            for index, data in enumerate(pieces(output, count))
        ]

    return _batches.in_chunks(_batches.checked_count(count), work, engine, progress, "keys")


def encapsulate_many(
    public_keys: Iterable[PublicKey], *, engine: Engine | None = None, progress: Progress = None
) -> list[tuple[bytes, bytes]]:
    """A (secret, ciphertext) for each key. All must share a parameter set."""
    keys = _batches.alike(public_keys, "public_keys", PublicKey)
    checked_items(keys, "public_keys", lambda key: _keys.refuse_degenerate(key._data))

    def work(
        items: slice, layout_at: _batches.LayoutAt, threads: int
    ) -> Iterable[tuple[bytes, bytes]]:
        parameters, count = keys[0].parameters, items.stop - items.start
        secrets, ciphertexts, failed = _kem(parameters).encapsulate(
            _alice(parameters, layout_at(parameters.p)),
            threads,
            count,
            Secret.random(count * parameters.message_bytes),
            b"".join([key._data for key in keys[items]]),
        )
        _batches.report_failure(failed, items.start)
        return zip(pieces(secrets, count), pieces(ciphertexts, count), strict=True)

    return _batches.in_chunks(len(keys), work, engine, progress, "encapsulations")


def decapsulate_many(
    private_keys: Iterable[PrivateKey],
    ciphertexts: Iterable[Any],
    *,
    method: str | None = None,
    engine: Engine | None = None,
    progress: Progress = None,
    validate: bool = False,
) -> list[bytes]:
    """The secret of each ciphertext under the key beside it. A wrong one affects no other.

    `validate` is as for `PrivateKey.decapsulate`.
    """
    keys = _batches.alike(private_keys, "private_keys", PrivateKey)
    data = _batches.paired(keys, ciphertexts, "ciphertexts", lambda item: keys[0]._checked(item))

    def work(items: slice, layout_at: _batches.LayoutAt, threads: int) -> list[bytes]:
        indices, layout = range(items.start, items.stop), layout_at(keys[0].parameters.p)
        found = {i: keys[i]._rejection(data[i], engine) or b"" for i in indices if validate}
        if passed := [i for i in indices if not found.get(i)]:
            joined = b"".join([data[i] for i in passed])
            secrets = _decapsulate([keys[i] for i in passed], joined, method, layout, threads)
            found.update(zip(passed, pieces(secrets, len(passed)), strict=True))
        return [found[i] for i in indices]

    return _batches.in_chunks(len(keys), work, engine, progress, "decapsulations")
