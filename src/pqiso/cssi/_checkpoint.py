"""The checkpoint file: small, versioned, checksummed JSON that is replaced atomically."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import asdict
from pathlib import Path
from time import monotonic
from typing import Any, NoReturn

from .._util.errors import InvalidParameters
from .._util.files import write_output
from .._util.text import decode_text
from ._instance import Instance
from ._results import InvalidCheckpoint, Tally

FORMAT, VERSION = "pqiso-cssi-checkpoint", 1
SAVE_SECONDS = 1.0
_MAX_BYTES = 1 << 16
_COUNT_LIMIT = 1 << 128  # beyond any search, and well within a float


def _checksum(body: dict[str, Any]) -> str:
    """A digest of the values, so that an editor's encoding and line ends do not matter."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _counts(values: Any, length: int) -> list[int]:
    if len(values) != length or not all(type(n) is int and 0 <= n < _COUNT_LIMIT for n in values):
        raise ValueError
    return list(values)


class Checkpoint:
    """How far a search has come, mirrored in a file if it has a path.

    `position` counts finished units: subtrees of the target's tree, or function versions.
    `settings` holds what gives the position its meaning, and `found` the leaves that meet.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None, instance: Instance, method: str
    ) -> None:
        if not isinstance(path, str | os.PathLike | None):
            raise InvalidParameters(f"checkpoint must be a path, not {type(path).__name__}")
        self._path, self._method = path, method
        # Decimal text: many JSON tools round a long number.
        self._instance = {
            "p": str(instance.p),
            "ell": instance.ell,
            "e": instance.e,
            "start": [str(part) for part in instance.start],
            "target": [str(part) for part in instance.target],
        }
        self.settings: dict[str, Any] | None = None
        self.found: tuple[int, int] | None = None
        self._done = 0, Tally()  # one value, so that Ctrl-C cannot part the two
        self._earlier_seconds = 0.0
        self._began = self._saved = monotonic()
        if path == "-":
            raise InvalidCheckpoint("a checkpoint is read again, so it needs a file's name, not -")
        if path is not None and os.path.exists(path):
            self._load(Path(path))

    @property
    def position(self) -> int:
        return self._done[0]

    @property
    def tally(self) -> Tally:
        return self._done[1]

    @property
    def seconds(self) -> float:
        return self._earlier_seconds + monotonic() - self._began

    def refuse(self, reason: str) -> NoReturn:
        raise InvalidCheckpoint(f"the checkpoint {self._path} {reason}; it was left untouched")

    def _read(self, path: Path) -> dict[str, Any]:
        if not path.is_file():
            self.refuse("is not a regular file")
        with path.open("rb") as stream:
            text = decode_text(stream.read(_MAX_BYTES))
        try:
            body = json.loads(text)
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            self.refuse("is damaged, or is no checkpoint" if text.strip() else "is empty")
        if body.get("format") != FORMAT:
            self.refuse("is some other kind of file")
        if body.get("version") != VERSION:
            self.refuse(f"has version {body.get('version')!r}, and this pqiso reads {VERSION}")
        if body.pop("sha256", None) != _checksum(body):
            self.refuse("is damaged: its checksum is wrong")
        return body

    def _load(self, path: Path) -> None:
        body = self._read(path)
        if body.get("instance") != self._instance:
            self.refuse("belongs to another instance")
        if body.get("method") != self._method:
            self.refuse(f"belongs to the method {body.get('method')}, not {self._method}")
        try:
            self.settings = dict(body["settings"])
            position, milliseconds = _counts([body["position"], body["milliseconds"]], 2)
            _counts(body["tally"].values(), 4)
            self._done = position, Tally(**body["tally"])
            if body["found"] is not None:
                near, far = _counts(body["found"], 2)
                self.found = near, far
        except (AttributeError, KeyError, TypeError, ValueError):
            self.refuse("is damaged: a field is missing or malformed")
        self._earlier_seconds = milliseconds / 1000

    def setting(self, name: str, kind: type, wanted: Any = None) -> Any:
        """The stored setting, which must agree with the caller's; without a file, the caller's."""
        if self.settings is None:
            return wanted
        try:
            stored = kind(self.settings[name])
        except (KeyError, OverflowError, TypeError, ValueError):
            self.refuse(f"is damaged: its {name} is missing or malformed")
        if wanted not in (None, stored):
            self.refuse(f"was made with {name} = {stored}, not {wanted}")
        return stored

    def begin(self, **settings: int | float) -> None:
        """Fix the settings and write the file, so that a bad path shows before any work."""
        self.settings = {name: repr(value) for name, value in settings.items()}
        self.save()

    def advance(self, units: int, work: Tally, found: tuple[int, int] | None = None) -> None:
        self.found = found  # first: a position past an unrecorded solution would lose it
        self._done = self.position + units, self.tally + work
        if monotonic() - self._saved >= SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        self._saved = monotonic()
        if self._path is None:
            return
        body = {
            "format": FORMAT,
            "version": VERSION,
            "instance": self._instance,
            "method": self._method,
            "settings": self.settings,
            "position": self.position,
            "tally": asdict(self.tally),
            "milliseconds": round(1000 * self.seconds),
            "found": self.found,
        }
        text = json.dumps({**body, "sha256": _checksum(body)}, indent=2)
        write_output(self._path, f"{text}\n".encode(), force=True)  # `_load` has vetted the file
