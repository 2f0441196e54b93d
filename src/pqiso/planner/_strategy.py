"""A strategy as a value, costed in the per-isogeny model."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .._util.errors import InvalidStrategy
from .._util.frozen import Frozen
from .._util.trees import Vector, as_entries, as_vector, grow, saved_by_column, subtrees
from ._costs import Cost, Costs, CurveCost, Weights, cost_keywords
from ._machine import Machine
from ._operations import EXTRA_ROW, Operation, check_operation_count

if TYPE_CHECKING:
    import networkx


class Strategy(Frozen, uncompared=("_costs",)):
    """A way through the triangle of a chain of e isogenies: e-1 splits in pre-order.

    The cost is that of the per-isogeny model: multiplications and constructions are serial, and
    the points saved at each isogeny are evaluated in rounds of `cores`. See `optimal` for the
    forms that costs take. Strategies with equal vectors are equal, whatever their costs.
    """

    vector: Vector
    _costs: Costs

    def __init__(
        self,
        vector: "Iterable[int] | Strategy",
        mul_cost: Cost = 1,
        eval_cost: Cost = 1,
        cores: int = 1,
        extra_points: int = 0,
        *,
        construct_cost: Cost = 0,
        degrees: Iterable[int] | None = None,
        curve_mul_cost: CurveCost = None,
        setup_cost: Cost = 0,
        weights: Weights = None,
    ) -> None:
        splits = vector.vector if isinstance(vector, Strategy) else as_vector(vector)
        costs = Costs.checked(len(splits) + 1, **cost_keywords(locals()))
        self.__dict__.update(vector=splits, _costs=costs)
        if costs.curve_mul:
            for first, leaves, split in self.subtrees():
                top = self.leaves - first - leaves
                for row in range(top, top + split):
                    costs.check_possible(first, row)

    @classmethod
    def from_table(cls, table: Iterable[int]) -> "Strategy":
        """Expand a per-size table (Costello, Longa, Naehrig): entry n-1 splits any n leaves."""
        splits = as_entries(table, "a per-size table")
        if not splits or splits[0]:
            raise InvalidStrategy("a per-size table must start with 0")
        for index, split in enumerate(splits[1:], 1):
            if not 1 <= split <= index:
                raise InvalidStrategy(
                    f"the entry at index {index} of the per-size table is {split}, but it splits "
                    f"{index + 1} leaves and must be from 1 to {index}"
                )
        return cls(grow(len(splits), lambda _first, leaves, _saved: splits[leaves - 1]))

    def with_costs(
        self,
        mul_cost: Cost,
        eval_cost: Cost,
        cores: int = 1,
        extra_points: int = 0,
        *,
        construct_cost: Cost = 0,
        degrees: Iterable[int] | None = None,
        curve_mul_cost: CurveCost = None,
        setup_cost: Cost = 0,
        weights: Weights = None,
    ) -> "Strategy":
        """The same vector under other costs."""
        return Strategy(self, **cost_keywords(locals()))

    def subtrees(self) -> Iterator[tuple[int, int, int]]:
        """Yield (column, leaves, split) for each entry of the vector.

        On curve number `column`, the point that serves the next `leaves` isogenies is saved, and a
        copy of it is multiplied `split` times.
        """
        return subtrees(self.vector)

    @property
    def leaves(self) -> int:
        """The number of isogenies in the chain."""
        return len(self.vector) + 1

    @property
    def cores(self) -> int:
        """How many evaluations run side by side."""
        return self._costs.cores

    @property
    def degrees(self) -> tuple[int, ...] | None:
        """The degree of each isogeny, if they were given."""
        return self._costs.degrees

    @property
    def multiplications(self) -> int:
        """How many times a point is multiplied by a degree."""
        return sum(self.vector)

    @property
    def evaluations(self) -> int:
        """Evaluations of saved and extra points, each counted once."""
        return sum(self._saved) + self.leaves * self._costs.extra_points

    @property
    def rounds(self) -> int:
        """Batches of up to `cores` evaluations."""
        return sum(map(self._costs.rounds, self._saved))

    @property
    def stored(self) -> int:
        """The most kernel multiples saved at once, extra points aside."""
        return max(self._saved)

    @cached_property
    def _saved(self) -> tuple[int, ...]:
        return saved_by_column(self.vector)

    @cached_property
    def cost(self) -> float:
        """The time that the chain takes, in the unit of the costs."""
        costs = self._costs
        if costs.uniform:
            total = self.multiplications * costs.mul[0] + self.rounds * costs.eval[0]
        else:
            total = sum(sum(costs.mul_on(i)[i + n - b : i + n]) for i, n, b in self.subtrees())
            if costs.setup:
                total += sum(costs.setup[i] for i in {i for i, _, _ in self.subtrees()})
            total += sum(costs.rounds(s) * q for s, q in zip(self._saved, costs.eval, strict=True))
        return total + sum(costs.construct)

    @cached_property
    def operations(self) -> tuple[Operation, ...]:
        """Every operation, in an order that one core can follow."""
        check_operation_count(self.multiplications + self.evaluations)
        costs, e = self._costs, self.leaves
        constructs = any(costs.construct)
        extras: list[tuple[int, int | None]] = [(EXTRA_ROW, j) for j in range(costs.extra_points)]
        saved: list[tuple[int, int | None]] = []
        operations: list[Operation] = []
        runs: list[list[range]] = [[] for _ in range(e)]
        for first, leaves, split in self.subtrees():
            runs[first].append(range(e - first - leaves, e - first - leaves + split))
        clock: float = 0
        for column in range(e):
            del saved[-1:]  # the newest saved point is multiplied, or is the kernel
            setup = costs.setup_on(column)
            for rows in runs[column]:
                saved.append((rows.start, None))
                for row in rows:
                    operations.append(Operation("mul", row, column, 0, clock))
                    clock += costs.mul_on(column)[-1 - row] + setup
                    setup = 0
            if constructs:
                operations.append(Operation("construct", e - 1 - column, column, 0, clock))
                clock += costs.construct[column]
            carried = saved[::-1] + extras  # the point needed next stays on core 0
            for begin in range(0, len(carried), costs.cores):
                for core, (row, point) in enumerate(carried[begin : begin + costs.cores]):
                    operations.append(Operation("eval", row, column, core, clock, point))
                clock += costs.eval[column]
        return tuple(operations)

    def to_dag(self) -> "networkx.DiGraph[Operation]":
        """The operations as nodes, with their fields and `cost`; an edge is a dependency."""
        return Machine(self._costs).graph(self.operations)

    def __getstate__(self) -> dict[str, Any]:
        return {"vector": self.vector, "costs": self._costs.arguments()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(Strategy(state["vector"], **state["costs"]).__dict__)

    def _repr_html_(self) -> str:
        from ._writing.drawing import as_html

        return as_html(self)

    def __repr__(self) -> str:
        shown = ", ".join(map(str, self.vector[:12])) + (", ..." if self.leaves > 13 else "")
        return f"<Strategy [{shown}]: {self.leaves} leaves, cost {self.cost:.12g}>"


def costed(vector: Vector, costs: Costs) -> Strategy:
    """A strategy from a vector and costs that need no checks."""
    strategy = Strategy.__new__(Strategy)
    strategy.__dict__.update(vector=vector, _costs=costs)
    return strategy


def costs_of(strategy: Strategy) -> Costs:
    return strategy._costs
