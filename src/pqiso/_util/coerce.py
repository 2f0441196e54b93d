"""Accept integers and bytes in every form that users hold them."""

import operator
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import Any

from .errors import InvalidKey, InvalidParameters, PqisoError

_PRINTABLE_BITS = 4096  # Python refuses to print integers of more than 4,300 digits


def as_int(value: Any, what: str, error: type[PqisoError] = InvalidParameters) -> int:
    """Return a plain int for any object with `__index__` (Sage, gmpy2, numpy)."""
    try:
        return int(operator.index(value))
    except TypeError:
        raise error(f"{what} must be an integer, not {type(value).__name__}") from None


def describe(n: int) -> str:
    """An integer as a message should show it."""
    if n > 1 << 20 and n.bit_count() == 1:
        return f"2^{n.bit_length() - 1}"
    if n.bit_length() <= 128:
        return str(n)
    return f"a {'negative ' * (n < 0)}{n.bit_length()}-bit number"


def shown(value: Any) -> str:
    """Any value as a message should show it."""
    return describe(value) if isinstance(value, int) else repr(value)


def kind_of(value: object) -> str:
    """The name of a value's type. Every scheme has a PublicKey, so ours come with their package."""
    top, *below = type(value).__module__.split(".")
    package = below[:1] if top == "pqiso" and below and not below[0].startswith("_") else []
    return ".".join([*package, type(value).__name__])


def as_bounded(
    value: Any,
    what: str,
    least: int,
    most: int | None = None,
    error: type[PqisoError] = InvalidParameters,
) -> int:
    """Return a plain int from `least` to `most`."""
    number = as_int(value, what, error)
    if number < least or (most is not None and number > most):
        wanted = f"at least {least}" if most is None else f"from {least} to {most}"
        raise error(f"{what} must be {wanted}, not {describe(number)}")
    return number


def as_seed(value: Any) -> int:
    """Return a plain int that is short enough to be hashed, and stored, as decimal text."""
    seed = as_int(value, "seed")
    if seed.bit_length() > _PRINTABLE_BITS:
        raise InvalidParameters(
            f"seed must have at most {_PRINTABLE_BITS} bits, not {seed.bit_length()}"
        )
    return seed


def iterator_of(values: Any) -> Iterator[Any] | None:
    """An iterator over an ordered collection. Text, sets, mappings and numbers give None."""
    try:
        return None if isinstance(values, str | Mapping | Set) else iter(values)
    except TypeError:  # also a numpy array of no dimensions, which passes for an Iterable
        return None


def as_integers(
    values: Any, what: str, most: int, error: type[PqisoError] = InvalidParameters
) -> tuple[int, ...]:
    """Return up to `most` plain ints, none too long to print. An endless iterator is not read."""
    items = None if isinstance(values, bytes) else iterator_of(values)
    if items is None:
        raise error(f"{what} must be a list of integers, not {type(values).__name__}")
    entries = tuple(
        value if type(value) is int else as_int(value, f"the entry at index {i} of {what}", error)
        for i, value in enumerate(islice(items, most + 1))
    )
    if len(entries) > most:
        raise error(f"{what} is too long: the limit is {most} entries")
    if (largest := max(entries, key=abs, default=0)).bit_length() > _PRINTABLE_BITS:
        index = entries.index(largest)
        raise error(f"the entry at index {index} of {what} is too large: {describe(largest)}")
    return entries


def hex_hint(value: Any, length: int | None) -> str:
    """The end of a refusal, for a value that spells `length` bytes in hex, as a key file does."""
    digits = re.compile(rf"\s*(?:[0-9a-fA-F]{{2}}){{{length or '1,'}}}\s*")
    text = value.decode("latin-1") if isinstance(value, bytes) else value
    is_hex = isinstance(text, str) and digits.fullmatch(text)
    return "; this looks like hex text, so decode it with bytes.fromhex first" if is_hex else ""


def as_bytes(value: Any, what: str, length: int | None = None) -> bytes:
    """Return the bytes of any buffer, which must have `length` of them if that is given."""
    try:
        data = value if type(value) is bytes else memoryview(value).tobytes()
    except TypeError:
        found = type(value).__name__ + hex_hint(value, length)
        raise InvalidKey(f"{what} must be bytes, not {found}") from None
    if length is not None and len(data) != length:
        hint = hex_hint(data, length)
        raise InvalidKey(f"{what} must be {length} bytes long, not {len(data)}{hint}")
    return data


def encode_integers(integers: Iterable[int], size: int) -> bytes:
    """The integers one after another, in `size` little-endian bytes each."""
    return b"".join([n.to_bytes(size, "little") for n in integers])


def decode_integers(data: bytes, size: int) -> list[int]:
    """The inverse of `encode_integers`."""
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def as_choice(value: Any, what: str, choices: Collection[str]) -> str:
    """Return `value` if it is one of the named choices."""
    if not isinstance(value, str) or value not in choices:
        raise InvalidParameters(
            f"unknown {what} {shown(value)}; expected one of {', '.join(choices)}"
        )
    return value


def as_name(value: Any) -> str:
    """Return a label that is safe to print: no line break, terminal code or lone surrogate."""
    if not isinstance(value, str):
        raise InvalidParameters(f"name must be a string, not {type(value).__name__}")
    if not value.isprintable():
        raise InvalidParameters(f"name must be printable text, not {value[:40]!r}")
    return value
