"""The part of `pqiso bench` that times SIKE, beside its prediction and the multiplier's peak."""

import argparse
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from .. import sike
from .._compiler import calibration
from .._compiler.layout import Layout
from .._native import peak
from .._native.backends import backend_named
from .._native.core import Secret
from .._native.engine import Engine, core_count
from .._native.field import Counts, native_field
from .._util.primes import valuation
from .._util.timing import interleave
from ..sidh import Parameters
from ..sidh._internal import write_sike
from . import _sike_peers
from ._bench_cases import engines
from ._common import print_table

_PEAK_INSTRUCTIONS = 2**20


class _Mode(NamedTuple):
    engine: Engine
    keys: int  # 1 for single calls


def _our_sum(parameters: Parameters, mode: _Mode) -> None:
    engine = mode.engine
    if mode.keys == 1:
        key = sike.PrivateKey.generate(parameters, engine=engine)
        key.decapsulate(key.public_key().encapsulate(engine=engine)[1], engine=engine)
    else:
        keys = sike.generate_many(parameters, mode.keys, engine=engine)
        sent = sike.encapsulate_many([key.public_key() for key in keys], engine=engine)
        sike.decapsulate_many(keys, [ciphertext for _, ciphertext in sent], engine=engine)


@cache
def _counts(parameters: Parameters) -> Counts:
    """The Fp2 operations of the sum on one core."""
    field = native_field(parameters.p, 2, "portable").counting()
    layout = Layout("portable", False, 1)
    programs = [builder.program(field) for builder in write_sike(parameters, layout)]
    field.take_counts()
    for program in programs:
        program.run(bytes(program.input_bytes), Secret(program.key_bytes))
    return field.take_counts()


def _multiply_instructions(parameters: Parameters, backend: str) -> float:
    """How many the sum needs, if no lane is idle.

    A product in Fp2 is three in Fp and two reductions; a square is two and two.
    """
    field = native_field(parameters.p, 2, backend)
    n, width = field.digits, backend_named(backend).width
    reduction = n * (n - valuation(parameters.p + 1, 2) // field.digit_bits)
    counts = _counts(parameters)
    digit_products = counts.mul * (3 * n * n + 2 * reduction) + counts.sqr * 2 * (n * n + reduction)
    # A vector instruction gives one half of each of its products.
    return digit_products * (2 / width if width > 1 else 1)


def _predicted_seconds(parameters: Parameters, mode: _Mode) -> float:
    single, p = mode.keys == 1, parameters.p
    layout = (
        Layout.for_call(mode.engine, p) if single else Layout.for_batch(mode.engine, p, mode.keys)
    )
    total = sum(
        calibration.predicted_seconds(builder, p, layout)
        for builder in write_sike(parameters, layout)
    )
    lanes = 1 if layout.packed else layout.field(parameters.p).lanes
    return total if single else total / lanes / min(mode.engine.threads, core_count())


def _modes(args: argparse.Namespace) -> list[_Mode]:
    modes = []
    for engine in engines(args):
        # Without lanes, a few keys a thread show all that a batch can gain.
        has_lanes = backend_named(engine.backend).lanes > 1
        batch = args.batch if has_lanes else min(args.batch, 4 * engine.threads)
        modes += [_Mode(engine, keys) for keys in sorted({1, batch or 1})]
    return list(dict.fromkeys(modes))


def measure(name: str, args: argparse.Namespace) -> list[dict[str, Any]]:
    parameters = Parameters.named(name)
    modes = {str(mode): mode for mode in _modes(args)}
    contenders: dict[str, Callable[[], object]] = {}
    peer_set = Parameters.named(args.peer_set or parameters.name)
    found = _sike_peers.load(args.peer, peer_set) if args.peer else []
    peers = {f"{peer.family} {peer.keys}": peer for peer in found}
    contenders.update({label: peer.run for label, peer in peers.items()})
    contenders.update({label: partial(_our_sum, parameters, mode) for label, mode in modes.items()})
    for width in sorted({backend_named(mode.engine.backend).width for mode in modes.values()}):
        contenders[f"peak {width}"] = partial(peak.multiply, _PEAK_INSTRUCTIONS, width)
    timings = interleave(contenders, args.rounds)

    rows: list[dict[str, Any]] = []
    common = {"parameters": parameters.name, "threads": 1, "keys": 1}
    for label, peer in peers.items():
        backend = "peer" if peer.family == "PQCrypto-SIDH" else peer.family
        rows.append({**common, "backend": backend, "library": peer.family, "keys": peer.keys})
        rows[-1].update(microseconds=timings.seconds(label) / peer.keys * 1e6)
    for label, mode in modes.items():
        backend, threads = mode.engine.backend, mode.engine.threads
        seconds = timings.seconds(label) / mode.keys
        width, cores = backend_named(backend).width, min(threads, core_count())
        peak_calls = _multiply_instructions(parameters, backend) * mode.keys / _PEAK_INSTRUCTIONS
        share = peak_calls * timings.speedup(label, f"peak {width}") / cores
        rows.append({**common, "backend": backend, "threads": threads, "keys": mode.keys})
        rows[-1].update(microseconds=seconds * 1e6, multiplier_share=share)
        rows[-1].update(predicted_microseconds=_predicted_seconds(parameters, mode) * 1e6)
        for peer_label, peer in peers.items():
            ratio = timings.speedup(label, peer_label) * mode.keys / peer.keys
            if peer.family == "PQCrypto-SIDH":
                rows[-1].update(speedup=ratio)
            elif (peer.keys > 1) == (mode.keys > 1):  # a call beside a call, a batch beside a batch
                rows[-1].update(speedup_over_avxsike=ratio)
    return rows


_COLUMNS = {
    "parameters": ("Set", "{}"),
    "backend": ("Back end or peer", "{}"),
    "threads": ("Threads", "{}"),
    "keys": ("Keys per call", "{}"),
    "microseconds": ("Time per key", "{:.0f} us"),
    "predicted_microseconds": ("Predicted", "{:.0f} us"),
    "speedup": ("vs PQCrypto-SIDH", "{:.2f}x"),
    "speedup_over_avxsike": ("vs AVXSIKE", "{:.2f}x"),
    "multiplier_share": ("Multiplier busy", "{:.0%}"),
}


def show(rows: Sequence[dict[str, Any]], args: argparse.Namespace) -> None:
    print(f"SIKE key generation + encapsulation + decapsulation: medians of {args.rounds} rounds")
    columns = {key: column for key, column in _COLUMNS.items() if any(key in row for row in rows)}
    rows = [row | {"backend": row.get("library", row["backend"])} for row in rows]
    print_table(
        [title for title, _ in columns.values()],
        [
            [form.format(row[k]) if k in row else "" for k, (_, form) in columns.items()]
            for row in rows
        ],
    )
    if args.peer:
        print("A ratio above 1 means that pqiso is faster. Its ciphertext validation is off here,")
        print("so build PQCrypto-SIDH without PK_VALIDATION. AVXSIKE has no such step.")
