"""MIKE's three native programs. A first call finds them ready, so this loads no planner at once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from .._compiler import prepared
from .._compiler.layout import Layout
from .._native.program import Program
from ..params._mike import NAMES, Parameters

if TYPE_CHECKING:
    from .._compiler.builder import Builder
    from .._compiler.planning import Plan

# Each is a function of _writing.py, and has the degree of the field that it runs over.
_DEGREES = {"public_key": 2, "validation": 2, "exchange": 1}


def _write(task: str, parameters: Parameters, layout: Layout, strategy: Plan | None) -> Builder:
    from . import _writing

    if task == "exchange":
        return _writing.exchange(parameters, layout, strategy)
    write = _writing.validation if task == "validation" else _writing.public_key
    return write(parameters, layout)


@lru_cache(maxsize=64)
def program(
    task: str, parameters: Parameters, layout: Layout, strategy: Plan | None = None
) -> Program:
    name = f"{parameters.name}.{task}" if parameters.name in NAMES and strategy is None else None
    field = layout.field(parameters.p, _DEGREES[task])
    return prepared.program(
        name, layout, field, partial(_write, task, parameters, layout, strategy)
    )


def named_programs(layout: Layout) -> Iterator[tuple[str, prepared.Writer]]:
    for name in NAMES:
        for task in _DEGREES:
            yield f"{name}.{task}", partial(_write, task, Parameters.named(name), layout, None)
