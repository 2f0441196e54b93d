"""What the commands that read and write key files share, whatever the scheme."""

import argparse
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from .._native.engine import Engine
from .._util.errors import InvalidKey, InvalidParameters
from .._util.key_text import MAX_KEY_FILE_BYTES, decode_key, encode_key, text_readings
from .._util.records import read_record, record_text
from .._util.text import decode_text
from ._common import add_force_argument

# Version 1 is the bare key. Version 2 is a JSON object that also holds the key's scheme and set.
_FORMAT, _VERSION = "pqiso-private-key", 2


class WrongSize(InvalidKey):
    """A file holds nothing of the size that was expected."""


class KeyPair(NamedTuple):
    parameters: str | None  # the set's name, or None if the key fits several sets
    private: bytes
    public: bytes
    stated_set: dict[str, Any] | None = None  # the set, if the bare key could pass for another's


class PrivateFile(NamedTuple):
    """A file that holds a private key. A bare key states no scheme and no set."""

    path: str
    data: bytes  # the key as hex, base64 or raw bytes
    scheme: str | None = None
    stated_set: dict[str, Any] | None = None

    def check_scheme(self, scheme: str) -> None:
        if self.scheme not in (None, scheme):
            raise WrongSize(f"{self.path}: it holds a key of {self.scheme!r:.40}, not of {scheme}")


class KeyScheme(NamedTuple):
    """What `pqiso keygen` needs from a scheme."""

    title: str
    sets: Collection[str]  # the values of --params that choose it
    generate: Callable[[argparse.Namespace, Engine], KeyPair]
    read: Callable[[PrivateFile, argparse.Namespace, Engine], KeyPair]


def add_format_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=("hex", "base64", "raw"),
        default="hex",
        help="how to write the output (default: hex)",
    )
    add_force_argument(parser)


def check_json_alone(args: argparse.Namespace) -> None:
    if args.json and (args.output != "-" or args.format == "raw"):
        raise InvalidParameters("--json cannot be combined with --output or --format raw")


@contextmanager
def blamed_on(path: str) -> Iterator[None]:
    """Name the file in the refusal of a key."""
    try:
        yield
    except (InvalidKey, InvalidParameters) as error:
        raise InvalidKey(f"{path}: {error}") from None


def read_file(path: str) -> bytes:
    with open(0 if path == "-" else path, "rb", closefd=path != "-") as stream:
        data = stream.read(MAX_KEY_FILE_BYTES + 1)
    if not data or len(data) > MAX_KEY_FILE_BYTES:
        raise InvalidKey(f"{path}: the file is {'too large for a key' if data else 'empty'}")
    return data


def private_text(scheme: str, pair: KeyPair, style: str) -> bytes:
    """The contents of a private key's file."""
    if pair.stated_set is None:
        return encode_key(pair.private, style)
    entries = {"scheme": scheme, "parameters": pair.stated_set, "key": pair.private.hex()}
    return record_text(_FORMAT, _VERSION, entries)


def parse_private(path: str, data: bytes) -> PrivateFile:
    if _FORMAT not in decode_text(data):
        return PrivateFile(path, data)
    with blamed_on(path):
        record = read_record(data, _FORMAT, _VERSION)
    for name, kind in ("scheme", str), ("parameters", dict), ("key", str):
        if not isinstance(record.get(name), kind):
            raise InvalidKey(f"{path}: the entry {name!r} is missing or damaged")
    key = record["key"].encode(errors="replace")
    return PrivateFile(path, key, record["scheme"], record["parameters"])


def read_private(path: str) -> PrivateFile:
    return parse_private(path, read_file(path))


def wrong_size(path: str, data: bytes, expected: str) -> InvalidKey:
    if _FORMAT in decode_text(data):
        return WrongSize(f"{path}: expected {expected}, but the file holds a private key")
    decoded = next(text_readings(data), None)
    found = f"holds {len(data)}" if decoded is None else f"decodes to {len(decoded)}"
    return WrongSize(f"{path}: expected {expected}, but the file {found} bytes")


def read_key(path: str, size: int, what: str) -> bytes:
    """The `size` bytes in a file of hex, base64 or raw bytes. `what` is like "a public key"."""
    data = read_file(path)
    if (key := decode_key(data, size)) is None:
        raise wrong_size(path, data, f"{what} of {size} bytes")
    return key
