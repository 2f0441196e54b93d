"""`pqiso sign`: a detached SQIsign signature on a file or on standard input."""

import argparse

from .._util.files import check_output, write_output
from .._util.key_text import encode_key
from . import _key_files, _sqisign_keys
from ._common import add_engine_arguments, add_json_argument, engine_from, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("private", metavar="PRIVATE", help="your private key: hex, base64 or raw")
    _sqisign_keys.add_message_arguments(parser)
    parser.add_argument("-o", "--output", default="-", help="write the signature to this file")
    _sqisign_keys.add_timing_argument(parser)
    _key_files.add_format_arguments(parser)
    add_engine_arguments(parser)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> None:
    _sqisign_keys.check_timing(args)
    engine = engine_from(args)
    _key_files.check_json_alone(args)
    check_output(args.output, args.force, [args.private, args.message])

    with _sqisign_keys.open_message(args.message, args.private) as message:
        key = _sqisign_keys.private_key(_key_files.read_private(args.private), args, engine)
        signature = encode_key(key.sign(message, engine=engine), args.format)

    if args.json:
        print_json({"parameters": key.parameters.name, "signature": signature.decode().strip()})
    else:
        write_output(args.output, signature, force=args.force)
