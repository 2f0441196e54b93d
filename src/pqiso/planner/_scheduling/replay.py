"""Time operations whose cores and order are already chosen, and check that they make a chain."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import inf
from operator import itemgetter
from typing import Any

from ..._util.coerce import as_int, iterator_of
from ..._util.errors import InvalidStrategy
from ..._util.trees import Vector
from .._machine import Machine
from .._operations import (
    EXTRA_ROW,
    KINDS,
    MAX_OPERATIONS,
    Node,
    Operation,
    Placement,
    check_operation_count,
    generator_numbers,
)


def as_placement(entry: Any) -> Placement:
    fields = list(islice(iterator_of(entry) or (), 6))
    if len(fields) == 5 and fields[4] is None:
        del fields[4]
    if len(fields) not in (4, 5) or fields[0] not in KINDS:
        raise InvalidStrategy(
            f"an operation must be a kind ({', '.join(KINDS)}), a row, a column and a core, and "
            "then a generator if there are several"
        )
    numbers = [as_int(field, "a row, column or core", InvalidStrategy) for field in fields[1:]]
    if max(map(abs, numbers)) > MAX_OPERATIONS:
        raise InvalidStrategy("an operation's row, column or core is far too large")
    return Placement(fields[0], *numbers)


def with_constructions(order: Sequence[Placement], leaves: int) -> list[Placement]:
    """Where a kernel has no construction, add one straight after it, on the same core."""
    constructed = {op.column for op in order if op.kind == "construct"}
    complete = []
    if leaves == 1 and not constructed and all(op.kind != "ladder" for op in order):
        complete.append(Placement("construct", 0, 0, 0))
    for op in order:
        complete.append(op)
        point = op.result
        if point and point[0] >= 0 and sum(point) == leaves - 1 and point[1] not in constructed:
            complete.append(Placement("construct", *point, op.core))
    return complete


def births_in(order: Iterable[Placement], leaves: int) -> list[int]:
    """For each row, the column from which evaluations alone lead to its leaf."""
    evaluated = {(op.row, op.column) for op in order if op.kind == "eval"}
    births = [leaves - 1 - row for row in range(leaves)]
    for row in range(leaves):
        while (row, births[row] - 1) in evaluated:
            births[row] -= 1
    return births


def _check_place(machine: Machine, op: Placement) -> None:
    costs, e = machine.costs, machine.costs.leaves
    if not 0 <= op.core < costs.cores:
        raise InvalidStrategy(f"the {op} is on core {op.core}, but there are {costs.cores} cores")
    if op.kind == "ladder" and not machine.ladders:
        raise InvalidStrategy(f"the {op} needs ladder_cost")
    below = e - 1 - op.row - op.column  # multiplications between the point and a kernel
    if op.row < 0:
        inside = op.kind == "eval" and op.row >= -costs.extra_points and op.column < e
    elif op.kind == "ladder":
        inside = op.column == 0 and below >= 0
    else:
        inside = below == 0 if op.kind == "construct" else below > 0
    whole = op.row < 0 or op.kind == "construct"
    if op.generator not in generator_numbers(1 if whole else machine.generators):
        raise InvalidStrategy(f"the {op} does not fit a kernel of {machine.generators} generators")
    if not inside or op.column < 0:
        raise InvalidStrategy(f"the {op} is not part of a chain of {e} isogenies")


def replay(
    machine: Machine, entries: Iterable[Sequence[object]]
) -> tuple[tuple[Operation, ...], float, list[int], Vector]:
    """Start each operation as early as it can: (operations, cost, births, ladder rows)."""
    costs, e = machine.costs, machine.costs.leaves
    if (items := iterator_of(entries)) is None:
        raise InvalidStrategy(f"order must be a list of operations, not {type(entries).__name__}")
    order = list(map(as_placement, islice(items, MAX_OPERATIONS + 1)))
    check_operation_count(len(order))
    for op in order:
        _check_place(machine, op)
    order = with_constructions(order, e) if machine.generators == 1 else order

    numbers = generator_numbers(machine.generators)
    given: list[Node] = [(EXTRA_ROW - j, 0, None) for j in range(costs.extra_points)]
    given += [(0, 0, j) for j in numbers if not machine.ladders]
    # When and on which core each point, and each isogeny, was finished.
    made: dict[Node | int, tuple[float, int | None]] = dict.fromkeys(given, (0, None))
    unused: set[Node] = set()
    busy: dict[int, float] = {}
    timed = []
    free_constructions = not any(costs.construct) and machine.generators == 1
    for op, duration in zip(order, machine.durations(order), strict=True):
        points = [] if op.kind == "ladder" else [op.reads]
        if op.kind == "construct":
            points = [(op.row, op.column, j) for j in numbers]
        needs: list[Node | int] = [*points, *[op.column] * (op.kind == "eval")]
        result = op.gives or op.column
        if duration == inf:
            raise InvalidStrategy(f"the costs do not allow the {op}")
        if result in made:
            raise InvalidStrategy(f"the {op} repeats an earlier result")
        start = busy.get(op.core, 0)
        for need in needs:
            if need not in made:
                what = "isogeny" if isinstance(need, int) else "point"
                raise InvalidStrategy(f"the {op} comes before its {what} exists")
            end, core = made[need]
            start = max(start, end if core in (None, op.core) else end + machine.sync)
        unused.difference_update(points)
        if op.gives and op.row >= 0:
            unused.add(op.gives)
        if op.kind == "construct" and free_constructions:
            made[result] = made[op.reads]
        else:
            busy[op.core] = start + duration
            made[result] = (busy[op.core], op.core)
            timed.append(((start, bool(duration), op.core), op.at(start)))
    if any(column not in made for column in range(e)):
        raise InvalidStrategy(f"the operations end before all {e} isogenies are known")
    if any((EXTRA_ROW - j, e, None) not in made for j in range(costs.extra_points)):
        raise InvalidStrategy("the operations do not push every extra point through every isogeny")
    if unused:
        raise InvalidStrategy(f"the point at (row, column) = {min(unused)[:2]} is never used")
    rows = tuple(sorted({op.row for op in order if op.kind == "ladder"}))
    operations = tuple(operation for _, operation in sorted(timed, key=itemgetter(0)))
    return operations, max(busy.values(), default=0), births_in(order, e), rows
