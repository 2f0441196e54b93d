"""The bytes of keys and signatures, and the hash that makes a challenge.

Integers are little-endian. An element of Fp2 is its real part and then its imaginary part.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from .._util.coerce import as_bytes, decode_integers, encode_integers, hex_hint
from .._util.errors import InvalidKey, InvalidParameters
from ._parameters import Parameters

Matrix = tuple[tuple[int, int], tuple[int, int]]

_BLOCK_BYTES = 1 << 20

# The lengths that version 2 of the specification has at its three levels.
VERSION_2_SIGNATURES = (148, 224, 292)
VERSION_2_PUBLIC_KEYS = (65, 97)  # its third length, 129, is that of p500_27
VERSION_2_HINT = "; this has a length of SQIsign version 2, and pqiso reads only version 3"


class PrivatePart(NamedTuple):
    """What a private key holds after its public key."""

    ideal: tuple[int, int, int]  # the inert form (N, x, y)
    matrix: Matrix  # gives the public basis in terms of the image of the basis of E0


def normal_form(matrix: Matrix, bits: int) -> Matrix:
    """The one of M and -M mod 2^bits whose first entry that tells them apart is the smaller."""
    entries, modulus = (*matrix[0], *matrix[1]), 1 << bits
    a, b, c, d = min([m % modulus for m in entries], [-m % modulus for m in entries])
    return (a, b), (c, d)


def curve_objection(parameters: Parameters, data: bytes) -> str | None:
    """Why the bytes of a key or a signature do not begin with the coefficient of a curve."""
    size, p = parameters.integer_bytes, parameters.p
    re, im = decode_integers(data[: 2 * size], size)
    if max(re, im) >= p:
        return "a part of its curve's coefficient is p or more"
    return "its curve is singular" if not im and re in (2, p - 2) else None


def encode_secret(parameters: Parameters, secret: PrivatePart) -> bytes:
    """The part of a private key that follows its public key."""
    ideal = encode_integers(secret.ideal, parameters.integer_bytes)
    return ideal + encode_integers(secret.matrix[0] + secret.matrix[1], parameters.challenge_bytes)


def decode_secret(parameters: Parameters, data: bytes) -> PrivatePart:
    """The inverse of `encode_secret`. It checks nothing."""
    size = parameters.integer_bytes
    norm, x, y = decode_integers(data[: 3 * size], size)
    a, b, c, d = decode_integers(data[3 * size :], parameters.challenge_bytes)
    return PrivatePart((norm, x, y), ((a, b), (c, d)))


def encode_signature(
    parameters: Parameters, auxiliary: bytes, matrix: Matrix, challenge: bytes, hints: Iterable[int]
) -> bytes:
    """The auxiliary curve, the matrix, the challenge, and the hints of E_aux and E_chl."""
    entries = encode_integers(matrix[0] + matrix[1], parameters.entry_bytes)
    return auxiliary + entries + challenge + bytes(hints)


def challenge_in(parameters: Parameters, signature: bytes) -> bytes:
    """The challenge that a signature claims to answer."""
    return signature[-2 - parameters.challenge_bytes : -2]


def as_blocks(message: Any) -> Iterable[bytes]:
    """A message in pieces: a buffer as one piece, or a binary file as it is read, once."""
    try:
        return (as_bytes(message, "a message"),)
    except InvalidKey:
        if not hasattr(message, "read"):
            raise
    if getattr(message, "seekable", bool)() and (position := message.tell()):
        end = message.seek(0, os.SEEK_END)
        message.seek(position)
        if position >= end > 0:
            raise InvalidParameters(
                "the message's file is at its end, so it would count as empty; call seek(0) first"
            )
    return _read_blocks(message)


def wrong_length(what: str, data: bytes, size: int, in_version_2: Iterable[int]) -> str:
    """Why some bytes are not `what`, which has `size` of them."""
    hint = VERSION_2_HINT if len(data) in in_version_2 else hex_hint(data, size)
    return f"{what} must be {size} bytes long, not {len(data)}{hint}"


def _read_blocks(file: Any) -> Iterator[bytes]:
    while block := as_bytes(file.read(_BLOCK_BYTES), "what is read from a message's file"):
        yield block


def challenge(
    parameters: Parameters, public_key: bytes, commitment: bytes, message: Iterable[bytes]
) -> bytes:
    """The hash of a public key, the coefficient of the commitment curve, and a message."""
    shake = hashlib.shake_256(b"SQI" + public_key + commitment)
    for block in message:
        shake.update(block)
    return shake.digest(parameters.challenge_bytes)
