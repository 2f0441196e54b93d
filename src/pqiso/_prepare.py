"""Lower the programs of the named parameter sets. The build runs this once the core exists."""

import os
import shutil
from collections.abc import Iterator

from ._compiler import prepared
from ._compiler.layout import Layout
from .mike import _internal as mike
from .sidh import _internal as sidh
from .sqisign import _internal as sqisign

_SCHEMES = mike.named_programs, sidh.named_programs, sqisign.named_programs


def programs() -> Iterator[tuple[str, Layout, prepared.Writer]]:
    for layout in prepared.LAYOUTS:
        for scheme in _SCHEMES:
            yield from ((name, layout, write) for name, write in scheme(layout))


if __name__ == "__main__":
    shutil.rmtree(prepared.FOLDER, ignore_errors=True)
    os.mkdir(prepared.FOLDER)
    for listed in programs():
        prepared.keep(*listed)
