"""Other SIKE libraries, which `pqiso bench` calls through ctypes."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .. import sike
from .._native.engine import available_backends
from .._util.errors import InvalidParameters
from ..sidh import Parameters

_BATCH = 8  # keys in a call of AVXSIKE's high-throughput library
_BUFFER_BYTES = 1 << 14  # enough for eight keys of any size that a peer has


class Peer(NamedTuple):
    family: str  # "PQCrypto-SIDH" or "AVXSIKE"
    keys: int  # in one call
    run: Callable[[], None]  # key generation, encapsulation and decapsulation


def _checked(family: str, keys: int, functions: Sequence[Any], parameters: Parameters) -> Peer:
    """The peer, once it has agreed with itself and with us."""
    keypair, encapsulate, decapsulate = functions
    pk, sk, ct, sent, received = (ctypes.create_string_buffer(_BUFFER_BYTES) for _ in range(5))

    def run() -> None:
        keypair(pk, sk)
        encapsulate(ct, sent, pk)
        decapsulate(received, ct, sk)

    run()
    if sent.raw != received.raw:
        raise InvalidParameters(f"{family} does not decapsulate its own ciphertext")
    size = parameters.public_key_bytes
    ours = [
        sike.PublicKey.from_bytes(parameters, pk.raw[at : at + size]).encapsulate()
        for at in range(0, keys * size, size)
    ]
    decapsulate(received, b"".join(ciphertext for _, ciphertext in ours), sk)
    if not received.raw.startswith(b"".join(secret for secret, _ in ours)):
        raise InvalidParameters(f"{family} does not decapsulate our {parameters.name} ciphertext")
    return Peer(family, keys, run)


def _avxsike(library: ctypes.CDLL, parameters: Parameters) -> Peer | None:
    """Its functions do not name their set, so we see how many bytes of public key it writes."""
    if "ifma" not in available_backends():
        raise InvalidParameters("AVXSIKE needs a CPU with AVX-512 IFMA")
    pk, sk = (ctypes.create_string_buffer(b"\xff" * _BUFFER_BYTES, _BUFFER_BYTES) for _ in "ps")
    library.crypto_kem_keypair(pk, sk)
    written = len(pk.raw.rstrip(b"\xff"))  # no key ends in 0xff, since p leaves its top bit clear
    keys, rest = divmod(written, parameters.public_key_bytes)
    if rest or keys not in (1, _BATCH):
        return None
    encapsulate = getattr(library, "crypto_kem_enc_opt", library.crypto_kem_enc)
    functions = library.crypto_kem_keypair, encapsulate, library.crypto_kem_dec
    return _checked("AVXSIKE", keys, functions, parameters)


def load(paths: Sequence[str], parameters: Parameters) -> list[Peer]:
    """The first library of each kind that implements this set. At least one must."""
    names = [f"crypto_kem_{step}_SIKE{parameters.name}" for step in ("keypair", "enc", "dec")]
    peers: dict[tuple[str, int], Peer] = {}
    for library in map(ctypes.CDLL, paths):
        peer = None
        if all(hasattr(library, name) for name in names):
            peer = _checked("PQCrypto-SIDH", 1, [library[name] for name in names], parameters)
        elif all(hasattr(library, f"crypto_kem_{step}") for step in ("keypair", "enc", "dec")):
            peer = _avxsike(library, parameters)
        if peer:
            peers.setdefault((peer.family, peer.keys), peer)
    if not peers:
        raise InvalidParameters(
            f"no peer library exports {names[0]}, or is AVXSIKE's for {parameters.name}"
        )
    return list(peers.values())
