"""The part of `pqiso bench` that times MIKE."""

import argparse
from collections.abc import Sequence
from functools import partial
from typing import Any

from .. import mike
from .._native.backends import backend_named
from .._native.engine import Engine
from ._bench_cases import Case, Cases, engines, print_rows, timed


def _generate(name: str, items: int, engine: Engine) -> object:
    if items == 1:
        return mike.PrivateKey.generate(name).public_key(engine=engine)
    return mike.generate_many(name, items, engine=engine, progress=False)


def _exchange(key: mike.PrivateKey, data: bytes, items: int, engine: Engine) -> object:
    peers = [mike.PublicKey.from_bytes(key.parameters, data, engine=engine) for _ in range(items)]
    if items == 1:
        return key.exchange(peers[0], engine=engine)
    return mike.exchange_many([key] * items, peers, engine=engine, progress=False)


def measure(name: str, args: argparse.Namespace) -> list[dict[str, Any]]:
    """One row for each operation on each back end and number of threads, alone and in a batch."""
    key, data = mike.PrivateKey.generate(name), bytes(mike.PrivateKey.generate(name).public_key())
    operations = {"exchange": partial(_exchange, key, data), "keygen": partial(_generate, name)}
    cases: Cases = {}
    for operation, call in operations.items():
        for engine in engines(args):
            # Two groups of lanes a thread show all that a batch can gain.
            batch = min(args.batch, 2 * engine.threads * backend_named(engine.backend).lanes)
            for items in sorted({1, batch or 1}):
                case = Case(operation, engine.backend, engine.threads, items)
                cases[case] = partial(call, items, engine)
    return timed(name, cases, args)


def show(rows: Sequence[dict[str, Any]], args: argparse.Namespace) -> None:
    print(f"MIKE: medians of {args.rounds} rounds. An exchange includes validating the peer's key.")
    print_rows(rows, args, 3)
