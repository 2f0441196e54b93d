"""Strategies and schedules for long chains of isogenies, in pure Python.

`optimal` plans for cores in lock step, such as vector lanes; `schedule` plans for threads.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from .._util.public import publish as _publish
from ._costs import Costs
from ._machine import Machine
from ._operations import Operation
from ._optimal import balanced, isogeny_based, multiplication_based, optimal
from ._schedule import Schedule, schedule
from ._strategy import Strategy
from ._thesis import LadderSplit, thesis, thesis_ladder_split

__all__ = [
    "LadderSplit",
    "Operation",
    "Schedule",
    "Strategy",
    "balanced",
    "export",
    "isogeny_based",
    "multiplication_based",
    "optimal",
    "parse_strategy",
    "plot",
    "read_strategy",
    "schedule",
    "thesis",
    "thesis_ladder_split",
]

# Loaded on first use: a key exchange plans, but reads and draws nothing.
_LAZY = {
    "export": "_writing.export",
    "parse_strategy": "_reading.read",
    "plot": "_writing.plot",
    "read_strategy": "_reading.read",
}

if TYPE_CHECKING:
    from ._reading.read import parse_strategy, read_strategy
    from ._writing.export import export
    from ._writing.plot import plot
else:

    def __getattr__(name: str) -> Any:
        if name in _LAZY:
            return getattr(_import_module(f".{_LAZY[name]}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


_publish(globals(), costs=Costs, machine=Machine)
