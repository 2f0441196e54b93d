"""The part of `pqiso bench` that times SQIsign, in interleaved rounds beside a peer library."""

import argparse
import ctypes
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any

from .._native.backends import backend_named, offered_backends
from .._native.engine import Engine
from .._util.errors import InvalidParameters, InvalidSignature
from ..sqisign import Parameters, PrivateKey, PublicKey, verify_many
from ._bench_cases import Case, Cases, print_rows, timed

_MESSAGE = bytes(range(32))
_KEYS = 4  # verification takes variable time, so it goes round several keys and signatures
_BATCH_A_THREAD = 32  # four times the lanes, after which a longer batch gains nothing

Signed = tuple[bytes, bytes]  # a public key, and its signature on the message


class _PeerLibrary:
    """The functions that docs/sqisign.md describes, from the first library that has this set."""

    def __init__(self, paths: Sequence[str], parameters: Parameters) -> None:
        names = [f"sqisign_{parameters.name}_{step}" for step in ("keypair", "sign", "verify")]
        for library in map(ctypes.CDLL, paths):
            if all(hasattr(library, name) for name in names):
                break
        else:
            raise InvalidParameters(f"no peer library exports all of {', '.join(names)}")
        self._keypair, self._sign, self._verify = (library[name] for name in names)
        self._public = ctypes.create_string_buffer(parameters.public_key_bytes)
        self._private = ctypes.create_string_buffer(parameters.private_key_bytes)
        self._signature = ctypes.create_string_buffer(parameters.signature_bytes)
        self._message = _MESSAGE, ctypes.c_size_t(len(_MESSAGE))

    def generate(self) -> None:
        if self._keypair(self._public, self._private):
            raise InvalidParameters("the peer fails to make a key")

    def sign(self, private_key: bytes) -> bytes:
        if self._sign(self._signature, *self._message, private_key):
            raise InvalidParameters("the peer fails to sign with our private key")
        return self._signature.raw

    def verify(self, public_key: bytes, signature: bytes) -> None:
        if self._verify(signature, *self._message, public_key):
            raise InvalidParameters("the peer rejects our signature")


def _verify(parameters: Parameters, engine: Engine, public_key: bytes, signature: bytes) -> None:
    """Like the peer, we start from the bytes of the key every time."""
    PublicKey.from_bytes(parameters, public_key).verify(signature, _MESSAGE, engine=engine)


def _verify_batch(parameters: Parameters, engine: Engine, batch: Sequence[Signed]) -> None:
    keys = [PublicKey.from_bytes(parameters, public_key) for public_key, _ in batch]
    signatures = [signature for _, signature in batch]
    if not all(verify_many(keys, signatures, [_MESSAGE] * len(batch), engine=engine)):
        raise InvalidSignature("a batch rejects a valid signature")


def _in_turn(verify: Callable[[bytes, bytes], None], signed: list[Signed]) -> Callable[[], None]:
    turns = cycle(signed)
    return lambda: verify(*next(turns))


def _contenders(parameters: Parameters, args: argparse.Namespace) -> Cases:
    engines = [Engine(backend, 1) for backend in args.backend or offered_backends()]
    peer = _PeerLibrary(args.peer, parameters) if args.peer else None
    keys = [PrivateKey.generate(parameters, variable_time=True) for _ in range(_KEYS)]
    signed = [(key.public_key().to_bytes(), key.sign(_MESSAGE)) for key in keys]
    cases: Cases = {}
    if peer:
        keys[0].public_key().verify(peer.sign(keys[0].to_bytes()), _MESSAGE)
        cases[Case("verify", "peer")] = _in_turn(peer.verify, signed)
        cases[Case("sign", "peer")] = partial(peer.sign, keys[0].to_bytes())
        cases[Case("keygen", "peer")] = peer.generate
    for engine in engines:
        backend = engine.backend
        cases[Case("verify", backend)] = _in_turn(partial(_verify, parameters, engine), signed)
        for threads in (args.threads or (1, 2)) if args.batch else ():
            size = min(
                args.batch, threads * (_BATCH_A_THREAD if backend_named(backend).lanes > 1 else 2)
            )
            batch = list(islice(cycle(signed), size))
            call = partial(_verify_batch, parameters, Engine(backend, threads), batch)
            cases[Case("verify", backend, threads, size)] = call
        cases[Case("sign", backend)] = partial(keys[0].sign, _MESSAGE, engine=engine)
        cases[Case("keygen", backend)] = partial(
            PrivateKey.generate, parameters, engine=engine, variable_time=True
        )
    return dict(sorted(cases.items(), key=lambda item: item[0].operation, reverse=True))


def measure(name: str, args: argparse.Namespace) -> list[dict[str, Any]]:
    """One row for each operation on each back end, with its speed against the peer's."""
    return timed(name, _contenders(Parameters.named(name), args), args)


def show(rows: Sequence[dict[str, Any]], args: argparse.Namespace) -> None:
    print(f"SQIsign: medians of {args.rounds} rounds. Our signing includes a verification.")
    print_rows(rows, args, 2)
