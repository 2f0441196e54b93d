"""Text on its way in from a user's file, and on its way out to a terminal."""

import io
import json
from collections.abc import Iterable, Sequence


def decode_text(data: bytes) -> str:
    """The text of a file, with plain newlines and spaces.

    Our formats are ASCII outside their comments, so a byte of some legacy encoding can become
    U+FFFD: a comment does not mind, and anywhere else the reader refuses it.
    """
    text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\u00a0", " ")


def quoted(text: str) -> str:
    """A user's text for a message: short, and with its control characters escaped."""
    return repr(text[:40])


def aligned(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table whose columns are never wrapped or cut, so that it survives a pipe."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def escaped(text: str) -> str:
    """The text on one line, with every character that could command a terminal spelt out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
