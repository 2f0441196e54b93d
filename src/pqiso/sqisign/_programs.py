"""The program of verification. A named set finds it ready, so nothing here imports the planner."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from .._compiler import prepared
from .._compiler.layout import Layout
from .._native.program import Program
from ._parameters import NAMES, Parameters

if TYPE_CHECKING:
    from .._compiler.builder import Builder


def _write(parameters: Parameters, layout: Layout) -> Builder:
    from ._writing import Writer

    return Writer(parameters, layout).write()


def named_programs(layout: Layout) -> Iterator[tuple[str, prepared.Writer]]:
    for name in NAMES:
        yield f"{name}.verify", partial(_write, Parameters.named(name), layout)


@lru_cache(maxsize=16)
def program(parameters: Parameters, layout: Layout) -> Program:
    name = f"{parameters.name}.verify" if parameters.name in NAMES else None
    layout = layout.for_chain(parameters.p, parameters.n)
    field = layout.field(parameters.p)
    return prepared.program(name, layout, field, partial(_write, parameters, layout))
