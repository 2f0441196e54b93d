"""`pqiso bench`: MIKE, SIKE and SQIsign on every back end, in turns with a peer library."""

import argparse

from .. import mike, sidh, sqisign
from .._util.coerce import as_choice
from .._util.errors import InvalidParameters
from . import _bench_mike, _bench_sike, _bench_sqisign
from ._common import add_json_argument, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parameters",
        nargs="*",
        default=["p434", "p751"],
        help="MIKE, SIKE or SQIsign sets, such as mike-fast-1, p434 or p324_3",
    )
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="LIBRARY",
        help="a shared library with PQCrypto-SIDH's functions, with AVXSIKE's, or with the "
        "SQIsign functions that the manual describes; may be repeated",
    )
    parser.add_argument(
        "--peer-set", metavar="NAME", help="the peer's set, if not the same as ours"
    )
    parser.add_argument(
        "--backend", action="append", help="a back end to time; may be repeated (default: all)"
    )
    parser.add_argument(
        "--threads",
        type=int,
        action="append",
        help="a number of threads; may be repeated (default: 1 and 2)",
    )
    parser.add_argument("--batch", type=int, default=256, help="keys in a batch; 0 for no batches")
    parser.add_argument("--rounds", type=int, default=15, help="interleaved rounds (default: 15)")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> None:
    if args.rounds < 1 or args.batch < 0:
        raise InvalidParameters("--rounds must be at least 1, and --batch at least 0")
    for name in args.parameters:
        as_choice(name, "parameter set", (*mike.NAMES, *sidh.NAMES, *sqisign.NAMES))
        if args.peer and name in mike.NAMES:
            raise InvalidParameters(f"--peer does not apply to {name}")
    schemes = (mike.NAMES, _bench_mike), (sidh.NAMES, _bench_sike), (sqisign.NAMES, _bench_sqisign)
    found = {
        part: [row for name in args.parameters if name in names for row in part.measure(name, args)]
        for names, part in schemes
    }
    if args.json:
        print_json([row for rows in found.values() for row in rows])
        return
    for part, rows in found.items():
        if rows:
            part.show(rows, args)
