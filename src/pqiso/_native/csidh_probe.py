"""Single odd-degree isogenies of the CSIDH code, to count, time and test."""

from collections.abc import Sequence

from .core import check, ffi, from_words, lib, to_words
from .csidh import VARIABLE_TIME_METHODS
from .field import NativeField

_PROBE_MODELS: dict[str, int] = {**VARIABLE_TIME_METHODS, "spread": lib.PQISO_CSIDH_SPREAD}
POWERS = ("binary", "naf", "div8", "div8naf", "wnaf")


def chain_additions(prime: int) -> int:
    """How many additions follow the one doubling when a point is multiplied by an odd prime."""
    return int(lib.pqiso_csidh_chain_additions(prime))


def probe_isogeny(
    field: NativeField,
    coordinates: Sequence[int],
    degree: int,
    *,
    model: str = "hybrid",
    among: Sequence[int] = (),
    baby: int = -1,
    power: str | None = None,
    repeat: int = 1,
) -> tuple[list[int], int]:
    """For tests and calibration: one isogeny, and the number of baby steps that it took.

    `coordinates` are those of the curve, the points and the kernel's generator; the result has
    those of the codomain and the images. The degree is hidden `among` others, if any are given.
    """
    degrees = ffi.new("uint32_t[]", sorted({degree, *among}))
    pair = 2 * field.degree
    probe = {
        "model": _PROBE_MODELS[model],
        "baby": baby,
        "power": POWERS.index(power) if power else -1,
        "degree": degree,
        "degrees": degrees,
        "degree_count": len(degrees),
        "point_count": len(coordinates) // pair - 2,
        "repeat": repeat,
    }
    words = to_words(coordinates, field.limbs)
    used = lib.pqiso_csidh_probe_isogeny(
        field.pointer, words, ffi.new("pqiso_csidh_probe *", probe)
    )
    return from_words(words, field.limbs, len(coordinates) - pair), check(used)
