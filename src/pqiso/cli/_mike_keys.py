"""MIKE keys in files."""

import argparse
import os
import re

from .._native.engine import Engine
from .._util.errors import InvalidKey
from .._util.key_text import decode_key, text_readings
from ..mike import NAMES, Parameters, PrivateKey, PublicKey
from ._key_files import KeyPair, KeyScheme, PrivateFile, WrongSize, blamed_on, read_key, wrong_size

STATUS = "MIKE dates from 2026 and rests on a new assumption, and its formats may change."


def is_meant(text: str | None) -> bool:
    """Whether a set's name is one of MIKE's, or else a slip for one."""
    mistyped = text and text.lower().startswith("mike") and not text.endswith(".json")
    return text in NAMES or bool(mistyped and not os.path.exists(str(text)))


def _chosen_set(file: PrivateFile, text: str | None) -> Parameters:
    """The set that the file or --params states. Nothing is guessed from a bare key's size."""
    if file.stated_set is None:
        if text is None:
            raise WrongSize(f"{file.path}: a bare MIKE private key needs --params")
        return Parameters.named(text)
    if (stated := file.stated_set.get("name")) not in NAMES:
        raise InvalidKey(f"{file.path}: it names the MIKE set {stated!r:.40}, which is unknown")
    if text not in (None, stated):
        raise InvalidKey(f"{file.path}: the key belongs to {stated}, and not to {text}")
    return Parameters.named(stated)


def private_key(file: PrivateFile, text: str | None) -> PrivateKey:
    file.check_scheme("MIKE")
    parameters = _chosen_set(file, text)
    size, key = parameters.private_key_bytes, next(text_readings(file.data), None)
    # Hex is never read as base64 too: that would give a mike-fast-1 key the size of mike-fast-3's.
    key = decode_key(file.data, size) if key is None else key
    if key is None or len(key) != size:
        raise wrong_size(file.path, file.data, f"a {parameters.name} private key of {size} bytes")
    with blamed_on(file.path):
        return PrivateKey.from_bytes(parameters, key)


def read_public(path: str, parameters: Parameters, convention: str, engine: Engine) -> PublicKey:
    key = read_key(path, parameters.public_key_bytes, f"a {parameters.name} public key")
    try:
        return PublicKey.from_bytes(parameters, key, convention=convention, engine=engine)
    except InvalidKey as error:
        reason = re.sub(r'convention="(\w+)"', r"--convention \1", str(error))
        raise InvalidKey(f"{path}: {reason}") from None


def add_convention_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--convention",
        choices=("largest", "smallest"),
        help="the form of a MIKE public key: largest as in its authors' C (default), or smallest "
        "as in their Rust",
    )


def _pair(key: PrivateKey, args: argparse.Namespace, engine: Engine) -> KeyPair:
    public = key.public_key(engine=engine).to_bytes(convention=args.convention or "largest")
    return KeyPair(key.parameters.name, key.to_bytes(), public, {"name": key.parameters.name})


SCHEME = KeyScheme(
    "MIKE",
    NAMES,
    lambda args, engine: _pair(PrivateKey.generate(args.params), args, engine),
    lambda file, args, engine: _pair(private_key(file, args.params), args, engine),
)
