"""`pqiso derive`: the MIKE or CSIDH secret of a private key file and a peer's public key file."""

import argparse
import json

from .._native.engine import Engine
from .._util.errors import InvalidParameters
from .._util.files import check_output, write_output
from .._util.key_text import encode_key
from . import _csidh_keys, _key_files, _mike_keys
from ._common import add_engine_arguments, add_json_argument, engine_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("private", metavar="PRIVATE", help="your private key: hex, base64 or raw")
    parser.add_argument("peer", metavar="PEER", help="the peer's public key: hex, base64 or raw")
    parser.add_argument(
        "--params", help="a set's name or a parameter file (default: the set that fits PRIVATE)"
    )
    parser.add_argument(
        "--hashed", action="store_true", help="give SHAKE256 of a CSIDH secret, as highctidh does"
    )
    _mike_keys.add_convention_argument(parser)
    parser.add_argument(
        "-o", "--output", default="-", help="write the secret to this file (mode 0600)"
    )
    _key_files.add_format_arguments(parser)
    add_engine_arguments(parser)
    add_json_argument(parser)


def _secret(args: argparse.Namespace, engine: Engine) -> tuple[bytes, str | None, bool]:
    """The secret, the name of its set if only one fits, and whether it is a hash."""
    file = _key_files.read_private(args.private)
    if file.scheme == "MIKE" or _mike_keys.is_meant(args.params):
        if args.hashed:
            raise InvalidParameters("--hashed is for CSIDH; a MIKE secret is always a hash")
        own, convention = _mike_keys.private_key(file, args.params), args.convention or "largest"
        other = _mike_keys.read_public(args.peer, own.parameters, convention, engine)
        return own.exchange(other, engine=engine), own.parameters.name, True
    key, name = _csidh_keys.private_key(file, args.params, engine)
    if args.convention:
        raise InvalidParameters("--convention is for MIKE, and does not apply to CSIDH")
    peer = _csidh_keys.read_public(args.peer, key.parameters, name, engine)
    return key.exchange(peer, hashed=args.hashed, engine=engine), name, args.hashed


def run(args: argparse.Namespace) -> None:
    engine = engine_from(args)
    _key_files.check_json_alone(args)
    # Whether the file already holds this very secret is known only at the end.
    check_output(args.output, True, filter(None, [args.private, args.peer, args.params]))
    shared, name, hashed = _secret(args, engine)
    secret = encode_key(shared, args.format)

    if args.json:
        record = {"parameters": name, "hashed": hashed, "secret": secret.decode().strip()}
        secret = f"{json.dumps(record, indent=2)}\n".encode()
    write_output(args.output, secret, private=True, force=args.force)
