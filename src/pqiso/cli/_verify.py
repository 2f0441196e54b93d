"""`pqiso verify`: check a detached SQIsign signature."""

import argparse
import sys

from .._util.errors import InvalidKey, InvalidSignature
from .._util.key_text import decode_key
from .._util.text import escaped
from ..sqisign._internal import VERSION_2_SIGNATURES
from . import _key_files, _sqisign_keys
from ._common import add_engine_arguments, add_json_argument, engine_from, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The exit status is 0 if the signature is valid. It is 1 if it is not, whatever the key "
        "file and the signature file hold. A file that cannot be read gives 2. "
        + _sqisign_keys.STATUS
    )
    parser.add_argument("public", metavar="PUBLIC", help="the signer's key: hex, base64 or raw")
    parser.add_argument("signature", metavar="SIGNATURE", help="the signature: hex, base64 or raw")
    _sqisign_keys.add_message_arguments(parser)
    add_engine_arguments(parser)
    add_json_argument(parser)


def _signature(path: str, name: str, size: int) -> bytes:
    """A signature of version 2 is read too, so that `verify` can say what it is."""
    data = _key_files.read_file(path)
    for length in size, *VERSION_2_SIGNATURES:
        if (signature := decode_key(data, length)) is not None:
            return signature
    raise _key_files.wrong_size(path, data, f"a {name} signature of {size} bytes")


def run(args: argparse.Namespace) -> int:
    engine, name, reason = engine_from(args), args.params, None
    with _sqisign_keys.open_message(args.message, args.public, args.signature) as message:
        try:
            key = _sqisign_keys.public_key(args.public, _key_files.read_file(args.public), name)
            name, size = key.parameters.name, key.parameters.signature_bytes
            signature = _signature(args.signature, name, size)
            key.verify(signature, message, engine=engine)
        except (InvalidKey, InvalidSignature) as error:
            reason = str(error)
    if args.json:
        print_json({"parameters": name, "valid": reason is None, "reason": reason})
    elif reason is None:
        print(f"{name}: the signature is valid")
    else:
        print(f"pqiso verify: {escaped(reason)}", file=sys.stderr)
    return 0 if reason is None else 1
