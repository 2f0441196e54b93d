"""`pqiso recover`: the 2022 attack on SIDH, step by step, on a new key or on a given one."""

import argparse
import sys
import textwrap
from time import perf_counter

from .. import sidh
from ..sidh._internal import MAX_GUESSES
from . import _key_files
from ._common import add_engine_arguments, add_json_argument, engine_from, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parameters",
        nargs="?",
        default="p434",
        help="an SIDH set's name (see `pqiso info`), a saved set, or a prime (default: p434)",
    )
    parser.add_argument(
        "--key", metavar="FILE", help="Bob's public key, as hex, base64 or raw (default: a new one)"
    )
    parser.add_argument(
        "--max-guesses",
        type=int,
        default=MAX_GUESSES,
        help=f"refuse a set that needs more guesses (default: {MAX_GUESSES})",
    )
    add_engine_arguments(parser)
    add_json_argument(parser)


def _parameters(text: str) -> sidh.Parameters:
    if text.isdecimal() and len(text) < 2000:  # Python refuses to read much longer integers
        return sidh.Parameters.from_prime(int(text))
    if text.lower().endswith(".json"):
        return sidh.Parameters.load(text)
    return sidh.Parameters.named(text)


def _read_public_key(path: str, parameters: sidh.Parameters) -> sidh.PublicKey:
    what = f"a {parameters.name} public key"
    data = _key_files.read_key(path, parameters.public_key_bytes, what)
    with _key_files.blamed_on(path):
        return sidh.PublicKey.from_bytes(parameters, "bob", data)


def run(args: argparse.Namespace) -> None:
    parameters, engine = _parameters(args.parameters), engine_from(args)
    steps: list[str] = []

    def explain(sentence: str) -> None:
        steps.append(sentence)
        if not args.json:
            text = f"{len(steps)}. {sentence}"
            print(textwrap.fill(text, 96, subsequent_indent="   ", break_long_words=False))

    if args.key is None:
        bob = sidh.PrivateKey.generate(parameters, "bob")
        public = bob.public_key(engine=engine)
        explain(f"Bob makes a key pair for {parameters.name}. The attack sees only the public key.")
    else:
        bob, public = None, _read_public_key(args.key, parameters)
    began = perf_counter()
    key = sidh.recover_key(
        public,
        max_guesses=args.max_guesses,
        explain=explain,
        engine=engine,
        progress=sys.stderr.isatty(),
    )
    seconds = perf_counter() - began

    if args.json:
        print_json(
            {
                "parameters": parameters.name,
                "public_key": public.to_bytes().hex(),
                "private_key": key.to_bytes().hex(),
                "steps": steps,
                "seconds": round(seconds, 3),
            }
        )
        return
    print(f"Recovered key: {key.to_bytes().hex()}")
    if bob:
        print(f"Bob's own key: {bob.to_bytes().hex()}")
    print(f"The attack took {seconds:.2f} seconds.")
