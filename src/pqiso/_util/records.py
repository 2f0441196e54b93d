"""Our small JSON files, such as parameter sets and keys. Each names its format and version."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from .errors import InvalidParameters
from .files import FilePath, write_output
from .text import decode_text

_MAX_RECORD_BYTES = 1 << 20


def record_text(kind: str, version: int, entries: Mapping[str, Any]) -> bytes:
    """A JSON object that names its format and version, an entry a line."""
    record = {"format": kind, "version": version, **entries}
    lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in record.items())
    return f"{{\n{lines}\n}}\n".encode()


def write_record(
    path: FilePath, kind: str, version: int, entries: Mapping[str, Any], force: bool = False
) -> None:
    """Write such an object to a file."""
    write_output(path, record_text(kind, version, entries), force=force)


def _read_json(source: FilePath | bytes) -> Any:
    if isinstance(source, bytes):
        data = source
    else:
        with open(source, "rb") as stream:
            data = stream.read(_MAX_RECORD_BYTES + 1)
    if len(data) > _MAX_RECORD_BYTES:
        raise InvalidParameters(
            f"the file is too large: the limit is {_MAX_RECORD_BYTES >> 20} MiB"
        )
    try:
        return json.loads(decode_text(data))
    except (ValueError, RecursionError) as error:
        raise InvalidParameters(f"not JSON: {error}") from None


def record_kind(path: FilePath) -> Any:
    """The format that a file names, or None. `read_record` says what is wrong with such a file."""
    with suppress(InvalidParameters):
        if os.path.isfile(path) and isinstance(record := _read_json(path), dict):
            return record.get("format")
    return None


def read_record(path: FilePath | bytes, kind: str, version: int) -> dict[str, Any]:
    """The entries of such a file, or of its bytes. Errors leave the path to the caller."""
    return read_versioned_record(path, kind, [version])[1]


def read_versioned_record(
    path: FilePath | bytes, kind: str, versions: Sequence[int]
) -> tuple[int, dict[str, Any]]:
    """The version and the entries of such a file, for a format with several versions."""
    record = _read_json(path)
    if not isinstance(record, dict) or record.pop("format", None) != kind:
        raise InvalidParameters(f'not the right kind of file: expected "format": "{kind}"')
    if (found := record.pop("version", None)) not in versions:
        known = " and ".join(map(str, versions))
        raise InvalidParameters(f"format version {found!r}; this pqiso reads version {known}")
    return found, record
