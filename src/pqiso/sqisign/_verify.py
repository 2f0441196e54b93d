"""Verification. Keys and signatures arrive with the right lengths, and are otherwise unchecked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._compiler.layout import Layout
from .._native.core import Secret
from .._native.engine import Engine
from .._util.batch import pieces
from .._util.coerce import decode_integers, encode_integers
from . import _formats as formats
from . import _starts as starts
from ._parameters import Parameters
from ._programs import program
from ._selections import AUXILIARY_IS_E0, PUBLIC_IS_E0, mask_bytes, masks_of


class _Item(NamedTuple):
    """The program's input in its parts, and its key."""

    curves: bytes
    public_hint: bytes
    challenge_hint: bytes
    auxiliary_hint: bytes
    key: bytes


def _item(parameters: Parameters, public_key: bytes, signature: bytes) -> _Item | None:
    """None if the bytes alone show that the signature is invalid."""
    size, bits = 2 * parameters.integer_bytes, parameters.n + 2
    entries = signature[size : size + 4 * parameters.entry_bytes]
    a, b, c, d = decode_integers(entries, parameters.entry_bytes)
    # The normal form also has every entry below 2^bits.
    if formats.curve_objection(parameters, signature) or (
        formats.normal_form(((a, b), (c, d)), bits) != ((a, b), (c, d))
    ):
        return None
    public, auxiliary = public_key[:size], signature[:size]
    first = starts.for_curve(parameters, public, public_key[-1])
    last = starts.for_curve(parameters, auxiliary, signature[-2])
    if first is None or last is None:
        return None
    flags = (not any(public)) << PUBLIC_IS_E0 | (not any(auxiliary)) << AUXILIARY_IS_E0
    masks = encode_integers(
        masks_of(a, c, bits + 1) + masks_of(b, d, bits + 1), mask_bytes(parameters)
    )
    key = formats.challenge_in(parameters, signature) + bytes([flags]) + masks
    middle = starts.encoded(parameters, *divmod(signature[-1], 2))
    return _Item(public + auxiliary, first, middle, last, key)


def _run(
    parameters: Parameters, items: Sequence[_Item], engine: Engine
) -> list[tuple[bytes, bytes | None]]:
    """For each item, the coefficient of E_chl, and that of E_com unless a test failed."""
    single = len(items) == 1
    p, count = parameters.p, len(items)
    layout = (
        Layout.for_call(engine, p, "wide") if single else Layout.for_batch(engine, p, count, "wide")
    )
    output, failed = program(parameters, layout).run(
        b"".join([part for item in items for part in item[:-1]]),
        Secret.of(b"".join([item.key for item in items])),
        len(items),
        layout.cores if single else engine.batch_threads,
    )
    curves = pieces(output, 2 * count)
    return [(curves[2 * i], None if bad else curves[2 * i + 1]) for i, bad in enumerate(failed)]


def commitments(
    parameters: Parameters, signed: Sequence[tuple[bytes, bytes]], engine: Engine
) -> list[bytes | None]:
    """For each public key and signature, the encoded commitment curve, or None if a test fails."""
    parsed = (_item(parameters, *pair) for pair in signed)
    items = {index: item for index, item in enumerate(parsed) if item}
    curves: list[bytes | None] = [None] * len(signed)
    results = _run(parameters, [*items.values()], engine) if items else []
    for (index, item), (challenge, commitment) in zip(items.items(), results, strict=True):
        _, signature = signed[index]
        if (hint := signature[-1]) >= 2:
            curves[index] = commitment
        elif found := starts.for_curve(parameters, challenge, hint):  # its search needs E_chl
            ((_, curves[index]),) = _run(parameters, [item._replace(challenge_hint=found)], engine)
    return curves


def verdicts(
    parameters: Parameters, items: Sequence[tuple[bytes, bytes, Iterable[bytes]]], engine: Engine
) -> list[bool]:
    """Whether each public key, signature and message go together. A message comes in blocks, so it
    may be a large file."""
    curves = commitments(parameters, [item[:2] for item in items], engine)
    return [
        curve is not None
        and formats.challenge(parameters, key, curve, message)
        == formats.challenge_in(parameters, signature)
        for (key, signature, message), curve in zip(items, curves, strict=True)
    ]
