"""SQIsign keys in files, and the message that a command signs or verifies."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from .._native.engine import Engine
from .._util.errors import InvalidKey, InvalidParameters
from .._util.files import descriptor_of
from .._util.key_text import decode_key
from ..sqisign import NAMES, Parameters, PrivateKey, PublicKey
from ..sqisign._internal import VERSION_2_HINT, VERSION_2_PUBLIC_KEYS
from ._key_files import KeyPair, KeyScheme, PrivateFile, blamed_on, wrong_size

STATUS = "SQIsign is a candidate, not a standard, and its formats may change."
TIMING = (
    "SQIsign key generation and signing in pqiso take variable time, and leak the private key to "
    "anyone who can time them."
)


def add_timing_argument(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"{TIMING} {STATUS}"
    parser.add_argument(
        "--variable-time",
        action="store_true",
        help="accept that SQIsign leaks the private key through its timing",
    )


def check_timing(args: argparse.Namespace) -> None:
    if not args.variable_time:
        raise InvalidParameters(f"{TIMING} If nobody can time you, add --variable-time.")


def add_message_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "message",
        metavar="FILE",
        nargs="?",
        default="-",
        help="the message, of any size (default: -, which is standard input)",
    )
    parser.add_argument(
        "--params", choices=NAMES, help="the key's set (default: the set that its size shows)"
    )


@contextmanager
def open_message(path: str, *other_inputs: str) -> Iterator[BinaryIO]:
    """The message as a stream. Standard input that cannot hold it must not pass for empty."""
    on_input = [name == "-" or descriptor_of(name) == 0 for name in (path, *other_inputs)]
    if sum(on_input) > 1:
        raise InvalidParameters("standard input can supply only one of the files")
    if on_input[0] and sys.__stdin__ is None:
        raise InvalidParameters("standard input is closed, so name the message's file")
    if path == "-":
        yield sys.stdin.buffer
    else:
        with open(path, "rb") as stream:
            yield stream


def _decoded(path: str, data: bytes, name: str | None, kind: str) -> tuple[Parameters, bytes]:
    """The "public" or "private" key in a file's bytes. Each set's keys have a size of their own."""
    sets = [Parameters.named(each) for each in ([name] if name else NAMES)]
    sizes = [each.public_key_bytes if kind == "public" else each.private_key_bytes for each in sets]
    for parameters, size in zip(sets, sizes, strict=True):
        if (key := decode_key(data, size)) is not None:
            return parameters, key
    expected = f"a {name or 'SQIsign'} {kind} key of {' or '.join(map(str, sizes))} bytes"
    if kind == "public" and any(decode_key(data, size) for size in VERSION_2_PUBLIC_KEYS):
        raise InvalidKey(f"{path}: expected {expected}{VERSION_2_HINT}")
    raise wrong_size(path, data, expected)


def private_key(file: PrivateFile, args: argparse.Namespace, engine: Engine) -> PrivateKey:
    file.check_scheme("SQIsign")
    parameters, key = _decoded(file.path, file.data, args.params, "private")
    check_timing(args)
    with blamed_on(file.path):
        return PrivateKey.from_bytes(parameters, key, engine=engine, variable_time=True)


def public_key(path: str, data: bytes, name: str | None) -> PublicKey:
    parameters, key = _decoded(path, data, name, "public")
    with blamed_on(path):
        return PublicKey.from_bytes(parameters, key)


def _pair(key: PrivateKey) -> KeyPair:
    return KeyPair(key.parameters.name, key.to_bytes(), key.public_key().to_bytes())


def _generate(args: argparse.Namespace, engine: Engine) -> KeyPair:
    check_timing(args)
    return _pair(PrivateKey.generate(args.params, engine=engine, variable_time=True))


SCHEME = KeyScheme(
    "SQIsign", NAMES, _generate, lambda file, args, engine: _pair(private_key(file, args, engine))
)
