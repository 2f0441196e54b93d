"""Options and output that several commands share."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, redirect_stdout

from .._native.engine import Engine
from .._util.files import output_descriptor
from .._util.text import aligned


def add_engine_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--backend",
        default="auto",
        help="the field arithmetic: auto (default), portable, arm64, adx, avx2 or ifma",
    )
    parser.add_argument("--threads", type=int, help="number of threads")


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_force_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--force", action="store_true", help="overwrite existing files")


def beside(*outputs: str | None) -> AbstractContextManager[object]:
    """Print to standard error if an output is standard output, where it must arrive alone."""
    taken = any(path is not None and output_descriptor(path) == 1 for path in outputs)
    return redirect_stdout(sys.stderr if taken else sys.stdout)


def engine_from(args: argparse.Namespace) -> Engine:
    return Engine(args.backend, args.threads)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(aligned(header, rows))
