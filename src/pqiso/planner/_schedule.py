"""Schedules: the operations of a chain on k cores, with no barrier after each isogeny."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from .._util.errors import InvalidStrategy
from .._util.frozen import Frozen
from .._util.trees import Vector, as_entries, as_vector
from ._costs import (
    MAX_GENERATORS,
    Cost,
    Costs,
    CurveCost,
    Price,
    Weights,
    as_cost,
    as_count,
    as_weights,
    cost_keywords,
    ladder_costs,
)
from ._machine import Machine
from ._operations import Operation, Placement
from ._optimal import as_cap
from ._scheduling.births import checked_births, splits_of
from ._scheduling.bounds import best_bound
from ._scheduling.list_scheduling import Timetable
from ._scheduling.shapes import thrifty_ladders
from ._strategy import Strategy, costed, costs_of

if TYPE_CHECKING:
    import networkx

MAX_EFFORT = 1000
_ROUNDING = 1e-9  # sums of the same costs in different orders differ by less than this share


class Schedule(Frozen, uncompared=("_machine", "_listed", "_proved_bound")):
    """What `schedule` returns. `operations` is sorted by start, in a topological order.

    Split i of `strategy` is made `advance[i]` columns early, and the points of `ladder_rows` come
    from ladders, so `operations` need not be those of `strategy` alone.
    """

    operations: tuple[Operation, ...]
    cost: float
    strategy: Strategy
    advance: Vector
    ladder_rows: Vector
    _machine: Machine
    _listed: bool = True  # whether one pass of the list scheduler gives these operations
    _proved_bound: float = 0  # from the exact search

    @property
    def leaves(self) -> int:
        """The number of isogenies in the chain."""
        return self.strategy.leaves

    @property
    def cores(self) -> int:
        """The number of cores that it was planned for."""
        return self.strategy.cores

    @property
    def generators(self) -> int:
        """The number of the kernel's generators that are scheduled apart."""
        return self._machine.generators

    @cached_property
    def stored(self) -> int:
        """The most kernel multiples that exist at one time, less the one that is being worked on.

        Extra points are left out, and several generators count as one point. On one core with one
        generator, this is the strategy's `stored`.
        """
        from ._scheduling.steps import stored_points

        return stored_points(self.operations, self._machine)

    @cached_property
    def lower_bound(self) -> float:
        """No schedule of any strategy ends sooner under these costs."""
        bound = max(best_bound(self._machine), self._proved_bound)
        return self.cost if abs(bound - self.cost) <= _ROUNDING * self.cost else bound

    @property
    def proved_optimal(self) -> bool:
        """Whether the cost meets the lower bound. If not, it may still be optimal."""
        return self.lower_bound == self.cost

    @property
    def recipe(self) -> dict[str, Any]:
        """JSON values that, as keywords of `schedule` beside the same costs, rebuild this one."""
        recipe: dict[str, Any] = {
            "strategy": list(self.strategy.vector),
            "advance": list(self.advance),
            "ladder_rows": list(self.ladder_rows),
        }
        if not self._listed:
            placements = map(Placement.of, self.operations)
            recipe["order"] = [list(op[: 4 + (op.generator is not None)]) for op in placements]
        return recipe

    def to_dag(self) -> "networkx.DiGraph[Operation]":
        """The operations as nodes, with their fields and `cost`; an edge is a dependency."""
        return self._machine.graph(self.operations)

    def _repr_html_(self) -> str:
        from ._writing.drawing import as_html

        return as_html(self)

    def __repr__(self) -> str:
        return f"<Schedule: {self.leaves} leaves on {self.cores} cores, cost {self.cost:.12g}>"


Plan = Strategy | Schedule


def machine_of(plan: Plan) -> Machine:
    return plan._machine if isinstance(plan, Schedule) else Machine(costs_of(plan))


def _checked_ladder_rows(machine: Machine, births: list[int], rows: Iterable[int]) -> Vector:
    chosen = as_entries(rows, "ladder_rows")
    if not machine.ladders:
        if chosen:
            raise InvalidStrategy("ladder_rows needs ladder_cost")
        return ()
    for row in chosen:
        if not 0 <= row < len(births) or births[row]:
            raise InvalidStrategy(
                f"ladder row {row} is not one that column 0 of the strategy keeps"
            )
        if machine.ladders[row] == inf:
            raise InvalidStrategy(f"ladder_cost offers no ladder for row {row}")
    return tuple(sorted({0, *chosen}))


def _default_ladder_rows(machine: Machine, births: list[int]) -> Vector:
    rows = set(thrifty_ladders(machine, births))
    if rows and machine.costs.cores > 1 and len(births) > 1:
        first_split = births.index(0, 1)
        if machine.ladders[first_split] <= machine.ladders[0]:  # it ends beside the main ladder
            rows.add(first_split)
    return tuple(sorted(rows))


def _listed(machine: Machine, births: list[int], rows: Vector) -> Schedule:
    """One pass of the list scheduler."""
    timetable = Timetable(machine, births, rows)
    operations = timetable.operations()
    if timetable.makespan == inf:
        for op in operations:
            if op.kind == "mul":
                machine.costs.check_possible(op.column, op.row)
    vector, early = splits_of(births)
    strategy = costed(vector, machine.costs)
    return Schedule(operations, timetable.makespan, strategy, early, rows, machine)


def _ordered(machine: Machine, order: Iterable[Sequence[object]]) -> tuple[Schedule, Schedule]:
    """The schedule that follows `order`, and the list scheduler's for the same births."""
    from ._scheduling.replay import replay

    operations, cost, births, rows = replay(machine, order)
    vector, early = splits_of(births)
    own = Schedule(operations, cost, costed(vector, machine.costs), early, rows, machine, False)
    try:
        listed = _listed(machine, births, rows)
    except InvalidStrategy:  # the order goes round a curve on which it may not multiply
        return own, own
    return listed if set(listed.operations) == set(operations) else own, listed


def _searched(machine: Machine, effort: float, cap: int | None) -> Schedule:
    from ._scheduling import exact
    from ._scheduling.search import search

    found = _listed(machine, *search(machine, effort, cap))
    if not (effort and machine.costs.cores > 1 and exact.applies(machine)):
        return found
    order, bound = exact.improve(machine.costs, found.cost, effort)
    for better in _ordered(machine, order) if order else ():
        if better.cost <= found.cost * (1 + _ROUNDING) and (cap is None or better.stored <= cap):
            found = better
    fields: dict[str, Any] = {name: getattr(found, name) for name in Schedule._fields}
    fields["_proved_bound"] = bound
    return Schedule(**fields)


def _given(
    machine: Machine,
    strategy: Strategy | Iterable[int],
    advance: Iterable[int],
    ladder_rows: Iterable[int] | None,
    order: Iterable[Sequence[object]] | None,
) -> Schedule:
    e = machine.costs.leaves
    vector = strategy.vector if isinstance(strategy, Strategy) else as_vector(strategy)
    if len(vector) + 1 != e:
        raise InvalidStrategy(f"{e} leaves need {e - 1} entries, not {len(vector)}")
    births = checked_births(vector, advance)
    if ladder_rows is None:
        rows = _default_ladder_rows(machine, births)
    else:
        rows = _checked_ladder_rows(machine, births, ladder_rows)
    if order is None:
        return _listed(machine, births, rows)
    found, _ = _ordered(machine, order)
    same_ladders = ladder_rows is None or rows == found.ladder_rows
    if (found.strategy.vector, found.advance) != splits_of(births) or not same_ladders:
        raise InvalidStrategy(
            "the operations belong to another strategy, advance or ladder_rows than the one given"
        )
    return found


def schedule(
    e: int,
    mul_cost: Cost,
    eval_cost: Cost,
    cores: int = 1,
    sync_cost: float = 0,
    construct_cost: Cost = 0,
    extra_points: int = 0,
    ladder_cost: Callable[[int], Price | None] | None = None,
    strategy: Strategy | Iterable[int] | None = None,
    effort: float = 1,
    *,
    degrees: Iterable[int] | None = None,
    advance: Iterable[int] = (),
    ladder_rows: Iterable[int] | None = None,
    curve_mul_cost: CurveCost = None,
    setup_cost: Cost = 0,
    weights: Weights = None,
    max_stored: int | None = None,
    order: Iterable[Sequence[object]] | None = None,
    generators: int = 1,
) -> Schedule:
    """Search for a short schedule of e isogenies on `cores` cores. Costs are as for `optimal`.

    A value takes `sync_cost` to reach another core. `ladder_cost(row)` is the cost of computing
    [l^row]R by a ladder, or None where there is no such ladder; row 0 is the main one. The search
    is deterministic, and its time is proportional to `effort`: several seconds at 1. The
    result's `stored` is at most `max_stored`.

    A kernel in higher dimension has several `generators`, which meet only in the constructions.
    Each is then multiplied and evaluated by itself, at an equal share of the costs, and stays on
    cores of its own where the numbers divide.

    With `strategy` there is no search, only one pass of the list scheduler. `advance`,
    `ladder_rows` and `order` then complete the plan, as in `Schedule.recipe`.
    """
    costs = Costs.checked(e, **cost_keywords(locals()))
    sync = as_cost(sync_cost, "sync_cost", may_be_zero=True)
    ladders = ladder_costs(ladder_cost, costs.leaves, as_weights(weights))
    machine = Machine(costs, sync, ladders, as_count(generators, "generators", 1, MAX_GENERATORS))
    effort, cap = as_cost(effort, "effort", may_be_zero=True), as_cap(max_stored, costs.leaves)
    if effort > MAX_EFFORT:
        raise InvalidStrategy(f"effort must be at most {MAX_EFFORT}, not {effort}")
    if strategy is None:
        if ladder_rows is not None or order is not None or as_entries(advance, "advance"):
            raise InvalidStrategy("advance, ladder_rows and order need a strategy")
        return _searched(machine, effort, cap)
    found = _given(machine, strategy, advance, ladder_rows, order)
    if cap is not None and found.stored > cap:
        raise InvalidStrategy(f"the schedule stores {found.stored} points, and the limit is {cap}")
    return found
