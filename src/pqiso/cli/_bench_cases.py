"""What the schemes of `pqiso bench` share: the engines to try, and a table of timed operations."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .._native.backends import offered_backends
from .._native.engine import Engine
from .._util.timing import interleave
from ._common import print_table


class Case(NamedTuple):
    operation: str
    backend: str  # or "peer"
    threads: int = 1
    items: int = 1


Cases = dict[Case, Callable[[], object]]


def engines(args: argparse.Namespace) -> list[Engine]:
    backends = args.backend or offered_backends()
    return [Engine(backend, threads) for backend in backends for threads in args.threads or (1, 2)]


def timed(name: str, cases: Cases, args: argparse.Namespace) -> list[dict[str, Any]]:
    """One row for each case, with its speed against the peer's if there is one."""
    timings = interleave({str(case): call for case, call in cases.items()}, args.rounds)
    rows: list[dict[str, Any]] = []
    for case in cases:
        milliseconds = timings.seconds(str(case)) * 1e3 / case.items
        rows.append({"parameters": name, **case._asdict(), "milliseconds": milliseconds})
        if args.peer:
            peer = Case(case.operation, "peer")
            rows[-1]["speedup"] = timings.speedup(str(case), str(peer)) * case.items
    return rows


def print_rows(rows: Sequence[dict[str, Any]], args: argparse.Namespace, decimals: int) -> None:
    header = ["set", "operation", "back end", "threads", "items a call", "ms an item"]
    lines = [
        [row[key] for key in ("parameters", *Case._fields)]
        + [f"{row['milliseconds']:.{decimals}f}"]
        + ([f"{row['speedup']:.2f}x"] if args.peer else [])
        for row in rows
    ]
    print_table(header + ["speed against peer"] * bool(args.peer), lines)
