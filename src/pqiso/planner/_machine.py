"""The cores that a plan runs on, and what each of its operations costs there."""

from collections.abc import Sequence
from math import gcd
from typing import TYPE_CHECKING, NamedTuple

from ._costs import Costs
from ._operations import Operation, Placement, dependency_graph

if TYPE_CHECKING:
    import networkx


class Machine(NamedTuple):
    """All that a plan's time depends on. `ladders` has the cost of each row's, or is empty.

    The costs are those of all the `generators` together, and each generator takes an equal share.
    """

    costs: Costs
    sync: float = 0
    ladders: tuple[float, ...] = ()
    generators: int = 1

    @property
    def teams(self) -> int:
        """The cores form this many equal teams, and each generator stays with one of them."""
        return gcd(self.costs.cores, self.generators)

    @property
    def setup_share(self) -> float:
        """Each core that holds generators pays for a whole setup, and they share that."""
        generators = self.generators
        return min(self.costs.cores, generators) / generators if generators > 1 else 1

    def for_one_generator(self) -> "Machine":
        """A machine on which good plans have about the shape that they have on this one."""
        cores = -(-self.costs.cores // self.generators)
        return self._replace(costs=self.costs._replace(cores=cores), generators=1)

    def durations(self, operations: Sequence[Operation] | Sequence[Placement]) -> list[float]:
        """The cost of each operation. The first multiplication of a run also pays for the setup."""
        costs, _, ladders, generators = self
        multiplied = {op[1:3] for op in operations if op.kind == "mul"} if costs.setup else set()
        result, share = [], self.setup_share
        for kind, row, column, *_ in operations:
            cost = ladders[row] if kind == "ladder" else costs.of(kind, row, column)
            if generators > 1 and row >= 0 and kind != "construct":
                cost /= generators
            if kind == "mul" and costs.setup and (row - 1, column) not in multiplied:
                cost += costs.setup[column] * share
            result.append(cost)
        return result

    def graph(self, operations: Sequence[Operation]) -> "networkx.DiGraph[Operation]":
        timed = zip(operations, self.durations(operations), strict=True)
        return dependency_graph(timed, self.costs.leaves, self.generators)
