"""Read a file of costs by position."""

import re

from ..._util.errors import InvalidStrategy
from .read import text_of
from .tokens import without_comments

_MAX_BYTES = 1 << 20


def read_cost_cells(path: str) -> list[str]:
    """The text of each cost in a list, in brackets or not, with perhaps one word above it."""
    with open(path, "rb") as stream:
        data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise InvalidStrategy("a file of costs may have at most 1 MiB")
    text = without_comments(text_of(data)).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1].replace("\n", " ")
    lines = [line.strip(" \t,;") for line in text.split("\n")]
    rows = [re.split(r"\s*[,;]\s*|(?<![\s+])\s+(?![\s+])", line) for line in lines if line]
    if rows and re.fullmatch(r'"?[^\W\d][\w ]*"?', " ".join(rows[0])):
        del rows[0]
    # An index beside each cost, or a decimal comma, would otherwise pass for more costs.
    if len(rows) > 1 and all(len(row) == 2 for row in rows):
        raise InvalidStrategy(
            "there are two columns; keep only the costs, and write decimals with a point"
        )
    return [cell.strip('"') for row in rows for cell in row]
