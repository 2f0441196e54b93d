"""Programs that the build has lowered in advance, so that a first call traces and plans nothing.

They are no format of ours to keep. They belong to one build, and are lowered on demand if absent.
pqiso/_prepare.py lists the schemes that have some.
"""

from __future__ import annotations

import marshal
import os
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._native.field import NativeField
from .._native.program import Code, Program, RoutineCode, Scalar
from .._util import tuning
from .layout import Layout

if TYPE_CHECKING:
    from .builder import Builder

Writer = Callable[[], "Builder"]

FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "_prepared_programs")
# The code of a program for one core depends on whether it is packed, and not on its back end.
LAYOUTS = Layout("portable", False, 1), Layout("ifma-emulated", True, 1)

_MARSHAL_VERSION = 4  # which every Python that we support reads


def path(name: str, layout: Layout) -> str:
    return os.path.join(FOLDER, f"{name}{'.packed' if layout.packed else ''}.bin")


def _plain(value: Any) -> Any:
    """Marshal takes no named tuples."""
    if isinstance(value, list):
        return [*map(_plain, value)]
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def keep(name: str, layout: Layout, write: Writer) -> None:
    code = _plain(write().encode(layout.packed))
    with open(path(name, layout), "wb") as stream:
        stream.write(zlib.compress(marshal.dumps(code, _MARSHAL_VERSION)))


def find(name: str | None, layout: Layout) -> Code | None:
    if name is None or layout.cores > 1:
        return None
    try:
        with open(path(name, layout), "rb") as stream:
            code = Code(*marshal.loads(zlib.decompress(stream.read())))
    except (OSError, zlib.error):
        return None
    routines = [RoutineCode(*routine) for routine in code.routines]
    return code._replace(routines=routines, scalars=[Scalar(*k) for k in code.scalars])


def program(name: str | None, layout: Layout, field: NativeField, write: Writer) -> Program:
    """The build's program of that name, or else the one that `write` makes."""
    code = find(name, layout) or write().encode(layout.packed)
    return Program(code, field, tuning.LATE_MICROSECONDS)
