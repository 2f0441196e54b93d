"""CSIDH keys in files."""

import argparse
import os

from .._native.engine import Engine
from .._util.errors import InvalidKey, InvalidParameters
from .._util.key_text import decode_key
from ..csidh import NAMES, Parameters, PrivateKey, PublicKey
from ..params._csidh import from_record, to_record
from ._key_files import KeyPair, KeyScheme, PrivateFile, read_key, wrong_size

_DEFAULT_SET = "ctidh-512"


def _parameters_from(text: str) -> Parameters:
    """A set by its name, or from a file that Parameters.save wrote."""
    if text not in NAMES and (text.endswith(".json") or os.path.exists(text)):
        return Parameters.load(text)
    return Parameters.named(text)


def _chosen_set(file: PrivateFile, text: str | None) -> Parameters | None:
    """The set that the file or --params states. If both do, they must agree."""
    given = None if text is None else _parameters_from(text)
    if file.stated_set is None:
        return given
    try:
        stated = from_record(file.stated_set)
    except InvalidParameters as error:
        raise InvalidKey(f"{file.path}: its parameter set is damaged: {error}") from None
    if given not in (None, stated):
        raise InvalidKey(
            f"{file.path}: the key belongs to another set than {text}; the file holds its own "
            "set, so leave out --params"
        )
    return stated


def private_key(
    file: PrivateFile, parameters: str | None, engine: Engine
) -> tuple[PrivateKey, str | None]:
    """The key in a file, and the name of its set, or None if several sets fit the key.

    Built-in sets with keys of one length have one prime, so the choice never changes a result.
    """
    file.check_scheme("CSIDH")
    path, data = file.path, file.data
    if (chosen := _chosen_set(file, parameters)) is None:
        names = sorted(NAMES, key=lambda name: name != _DEFAULT_SET)
        candidates = [Parameters.named(name) for name in names]
        expected = "a CSIDH private key of a built-in set (for another set, see --params)"
    else:
        candidates = [chosen]
        expected = f"a {chosen.name} private key of {chosen.private_key_bytes} bytes"
    keys, refusals = [], []
    for candidate in candidates:
        if (key := decode_key(data, candidate.private_key_bytes)) is not None:
            try:
                keys.append(PrivateKey.from_bytes(candidate, key, engine=engine))
            except InvalidKey as refusal:
                refusals.append(refusal)
    if keys:
        return keys[0], keys[0].parameters.name if len(keys) == 1 else None
    if not refusals:
        raise wrong_size(path, data, expected)
    scope = "" if chosen else "the key fits no built-in set (see --params); for example, it is "
    raise InvalidKey(f"{path}: {scope}{refusals[0]}")


def read_public(path: str, parameters: Parameters, name: str | None, engine: Engine) -> PublicKey:
    """`name` is what `private_key` returned, so that no message names a set that is a guess."""
    name = name or "CSIDH"
    key = read_key(path, parameters.public_key_bytes, f"a {name} public key")
    try:
        return PublicKey.from_bytes(parameters, key, engine=engine)
    except InvalidKey as error:
        raise InvalidKey(f"{path}: {str(error).replace(parameters.name, name, 1)}") from None


def _generate(args: argparse.Namespace, engine: Engine) -> KeyPair:
    text = args.params or _DEFAULT_SET
    parameters = _parameters_from(text)
    key = PrivateKey.generate(parameters, engine=engine)
    built_in = text in NAMES or parameters in map(Parameters.named, NAMES)
    public = key.public_key(engine=engine).to_bytes()
    stated = None if built_in else to_record(parameters)
    return KeyPair(parameters.name, key.to_bytes(), public, stated)


def _read(file: PrivateFile, args: argparse.Namespace, engine: Engine) -> KeyPair:
    key, name = private_key(file, args.params, engine)
    return KeyPair(name, key.to_bytes(), key.public_key(engine=engine).to_bytes())


SCHEME = KeyScheme("CSIDH", NAMES, _generate, _read)
