"""A schedule as a table that other code can run: who reads and writes which slot, after what.

A slot holds one point. Slot 0 starts with the kernel's generator, unless ladders make it. The slots
for kernel multiples are reused. Each extra point keeps one slot after those.

With several generators, generator j starts in slot j, and each step names its generator. A
construction has one step for each: they hand over their points, and the last builds the isogeny.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from ..._util.errors import InvalidStrategy
from .._machine import Machine
from .._operations import EXTRA_ROW, KINDS, Node, Operation, Placement, generator_numbers
from .replay import as_placement, with_constructions

NONE = -1  # no slot, or no step


def fields_of(generators: int) -> tuple[str, ...]:
    """The columns of a table. The waits follow them."""
    return "core", "kind", "row", "column", "source", "target", *("generator",) * (generators > 1)


class TableRow(NamedTuple):
    """One step. `waits` numbers the steps, all on other cores, that must end before it starts."""

    operation: Placement
    source: int
    target: int
    waits: tuple[int, ...]

    def numbers(self, width: int, generators: int) -> tuple[int, ...]:
        """The step as a row of an exported table, with `width` places for waits."""
        kind, row, column, core, generator = self.operation
        owner = (NONE if generator is None else generator,) * (generators > 1)
        waits = self.waits + (NONE,) * (width - len(self.waits))
        return core, KINDS.index(kind), row, column, self.source, self.target, *owner, *waits

    @classmethod
    def from_numbers(cls, numbers: Sequence[int], generators: int) -> "TableRow":
        fields = fields_of(generators)
        if len(numbers) < len(fields) or not 0 <= numbers[1] < len(KINDS):
            raise InvalidStrategy(f"each step must list its {', '.join(fields)} and waits")
        core, kind, row, column, source, target, *owner = numbers[: len(fields)]
        operation = as_placement((KINDS[kind], row, column, core, *set(owner) - {NONE}))
        waits = tuple(wait for wait in numbers[len(fields) :] if wait != NONE)
        return cls(operation, source, target, waits)


def _timed(
    operations: Sequence[Operation], machine: Machine
) -> Iterator[tuple[Placement, float, float]]:
    """The operation of each step, with its start and its end."""
    placements = list(map(Placement.of, operations))
    times = {
        placement: (op.start, op.start + duration)
        for placement, op, duration in zip(
            placements, operations, machine.durations(operations), strict=True
        )
    }
    end: float = 0
    for op in with_constructions(placements, machine.costs.leaves):
        start, end = times.get(op) or (end, end)
        if op.kind == "construct":
            for j in generator_numbers(machine.generators):
                yield op._replace(generator=j), start, end
        else:
            yield op, start, end


def _allocated(operations: Sequence[Operation], machine: Machine) -> Iterator[TableRow]:
    """Give each point a slot that is free at its time, so that reuse holds no core up.

    The steps come in the order of time, and wait for all that they need. Extra points get no slot.
    """
    order, starts, ends = zip(*_timed(operations, machine), strict=True)
    unread = Counter(op.reads for op in order if op.kind != "ladder")
    given = () if order[0].kind == "ladder" else generator_numbers(machine.generators)
    slots: dict[Node, int] = {(0, 0, j): slot for slot, j in enumerate(given)}
    readers: list[list[int]] = [[] for _ in slots]  # of the point that each slot holds
    makers: dict[Node | int, int] = {}
    leaving: list[tuple[float, int]] = []
    free: list[int] = []
    for index, (op, start, end) in enumerate(zip(order, starts, ends, strict=True)):
        point, result, source, target = op.reads, op.gives, NONE, NONE
        waits = [makers.get(point), makers.get(op.column) if op.kind == "eval" else None]
        makers[result or op.column] = index
        if op.row >= 0 and op.kind != "ladder":
            source = slots[point]
            unread[point] -= 1
            others = max((ends[reader] for reader in readers[source]), default=0)
            if result and not unread[point] and others <= start:
                target = source
            else:
                readers[source].append(index)
                if not unread[point]:
                    heappush(leaving, (max(others, end), source))
        if op.row >= 0 and result:
            while leaving and leaving[0][0] <= start:
                free.append(heappop(leaving)[1])
            if target == NONE and free:  # one that this core read last needs no wait
                target = min(free, key=lambda slot: order[readers[slot][-1]].core != op.core)
                free.remove(target)
            elif target == NONE:
                target = len(readers)
                readers.append([])
            waits += readers[target]
            slots[result], readers[target] = target, []
        yield TableRow(op, source, target, tuple(wait for wait in waits if wait is not None))


def stored_in(steps: Iterable[TableRow], generators: int) -> int:
    """One less than the number of slots for kernel multiples, counted for each generator."""
    return max([0, *(step.target for step in steps if step.operation.row >= 0)]) // generators


def stored_points(operations: Sequence[Operation], machine: Machine) -> int:
    return stored_in(_allocated(operations, machine), machine.generators)


def table_of(operations: Sequence[Operation], machine: Machine) -> list[TableRow]:
    """The steps of core 0 in their order, then those of core 1, and so on."""
    steps = list(_allocated(operations, machine))
    first_extra = (1 + stored_in(steps, machine.generators)) * machine.generators
    cores = [step.operation.core for step in steps]
    by_core = sorted(range(len(steps)), key=cores.__getitem__)
    numbers = {index: number for number, index in enumerate(by_core)}
    awaited: dict[tuple[int, int], int] = {}  # the last step of one core that another waited for
    table = []
    for index in by_core:
        op, source, target, needs = steps[index]
        if op.row < 0:
            source = target = first_extra + EXTRA_ROW - op.row
        waits = []
        for need in sorted(needs, reverse=True):
            if cores[need] != op.core and awaited.get((op.core, cores[need]), NONE) < need:
                awaited[op.core, cores[need]] = need
                waits.append(numbers[need])
        table.append(TableRow(op, source, target, tuple(sorted(waits))))
    return table


def _runnable_order(table: Sequence[TableRow]) -> list[int]:
    """One order in which threads could run the steps."""
    followers: list[list[int]] = [[] for _ in table]
    missing, latest = [], dict[int, int]()
    for number, (op, _, _, waits) in enumerate(table):
        if not all(0 <= wait < len(table) for wait in waits):
            raise InvalidStrategy(f"step {number} waits for a step that does not exist")
        needs = {*waits, latest[op.core]} if op.core in latest else set(waits)
        for need in needs:
            followers[need].append(number)
        missing.append(len(needs))
        latest[op.core] = number
    order = [number for number, count in enumerate(missing) if not count]
    for number in order:
        for follower in followers[number]:
            missing[follower] -= 1
            if not missing[follower]:
                order.append(follower)
    if len(order) < len(table):
        stuck = next(number for number, count in enumerate(missing) if count)
        raise InvalidStrategy(f"step {stuck} never starts: the cores wait for each other")
    return order


def checked_order(table: Sequence[TableRow], generators: int) -> list[Placement]:
    """The table's operations, if every way to run it on threads reads the right points."""
    contents = {slot: op.reads for op, slot, _, _ in table if op.row < 0 and not op.column}
    if all(step.operation.kind != "ladder" for step in table):
        contents.update(enumerate((0, 0, j) for j in generator_numbers(generators)))
    # For each step, the last step of each core that is sure to have ended by its end.
    ended: dict[int, dict[int, int]] = {}
    by_core: dict[int, dict[int, int]] = {}
    writers: dict[int, int] = {}
    readers: dict[int, list[int]] = {}
    handed: dict[int, list[int]] = {}  # by column: the steps of its construction so far
    constructions: dict[int, int] = {}
    order = _runnable_order(table)
    for number in order:
        op, source, target, waits = table[number]
        known = {**by_core.get(op.core, {}), op.core: number}
        for wait in waits:
            known.update({c: last for c, last in ended[wait].items() if last > known.get(c, NONE)})
        ended[number] = by_core[op.core] = known
        needs = []
        if op.kind != "ladder":
            if source < 0 or contents.get(source) != op.reads:
                raise InvalidStrategy(
                    f"step {number} ({op}) may not find its point in slot {source}"
                )
            needs.append(writers.get(source, number))
            readers.setdefault(source, []).append(number)
        if op.kind == "eval":
            if op.column not in constructions:
                raise InvalidStrategy(f"step {number} ({op}) does not wait for its isogeny")
            needs.append(constructions[op.column])
        if op.gives is None:
            earlier = handed.setdefault(op.column, [])
            if (op.generator or 0) != len(earlier) or len(earlier) == generators:
                raise InvalidStrategy(f"step {number} ({op}) is repeated, or out of order")
            needs += earlier
            earlier.append(number)
            if len(earlier) == generators:
                constructions[op.column] = number
        elif target < 0:
            raise InvalidStrategy(f"step {number} ({op}) has no slot for its result")
        else:
            needs += [writers.get(target, number), *readers.pop(target, ())]
            writers[target], contents[target] = number, op.gives
        for need in needs:
            if known.get(table[need].operation.core, NONE) < need:
                raise InvalidStrategy(f"step {number} ({op}) does not wait for step {need}")
    built = set(constructions.values())
    return [
        op._replace(generator=None) if number in built else op
        for number in order
        if (op := table[number].operation).kind != "construct" or number in built
    ]
