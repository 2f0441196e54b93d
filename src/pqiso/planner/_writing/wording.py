"""The sentences that sum a plan up. A plan shows itself with them, so they import no plan."""

from typing import Protocol

from .._operations import Operation


class Planned(Protocol):
    """A strategy or a schedule."""

    @property
    def leaves(self) -> int: ...
    @property
    def cores(self) -> int: ...
    @property
    def cost(self) -> float: ...
    @property
    def stored(self) -> int: ...
    @property
    def operations(self) -> tuple[Operation, ...]: ...


def number(value: float) -> str:
    """A cost, without the noise that summing floats leaves in its last digits."""
    return str(value) if isinstance(value, int) else f"{value:.12g}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def headline(plan: Planned) -> str:
    leaves, cores = counted(plan.leaves, "leaf", "leaves"), counted(plan.cores, "core")
    return f"{type(plan).__name__} for {leaves} on {cores}, cost {number(plan.cost)}"


def memory_line(plan: Planned) -> str:
    each = " for each generator" * (getattr(plan, "generators", 1) > 1)
    return f"It needs room for {counted(plan.stored, 'saved point')}{each}."
