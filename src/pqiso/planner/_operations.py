"""Operations on the triangle of points, and the DAG of their dependencies."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .._util.errors import InvalidStrategy

if TYPE_CHECKING:
    import networkx

MAX_OPERATIONS = 2_000_000
KINDS = ("mul", "eval", "construct", "ladder")  # exported tables number them in this order
EXTRA_ROW = -1  # extra points lie outside the triangle


class Operation(NamedTuple):
    """One step of a plan. Point (row, column) is the image of [l^row]R on curve number `column`.

    "mul" reads (row, column) and gives (row+1, column); "eval" gives (row, column+1).
    "construct" reads the leaf (e-1-column, column) and gives isogeny number `column`.
    "ladder" gives (row, 0) from nothing. The evaluation of extra point j has `point` j and row -1.
    In a schedule with several generators, `point` is otherwise the generator that is worked on.
    Only a construction reads them all.
    """

    kind: str
    row: int
    column: int
    core: int
    start: float
    point: int | None = None


Node = tuple[int, int, int | None]  # a row, a column, and a generator if there are several


def generator_numbers(generators: int) -> Sequence[int | None]:
    return range(generators) if generators > 1 else (None,)


class Placement(NamedTuple):
    """An operation and its core, with no time. Extra point j is in row -1 - j."""

    kind: str
    row: int
    column: int
    core: int
    generator: int | None = None

    @classmethod
    def of(cls, operation: Operation) -> "Placement":
        kind, row, column, core, _, point = operation
        if row < 0:
            return cls(kind, row - (point or 0), column, core)
        return cls(kind, row, column, core, point)

    def at(self, start: float) -> Operation:
        if self.row >= 0:
            return Operation(self.kind, self.row, self.column, self.core, start, self.generator)
        return Operation(self.kind, EXTRA_ROW, self.column, self.core, start, EXTRA_ROW - self.row)

    @property
    def result(self) -> tuple[int, int] | None:
        """The point that it gives. A construction gives none."""
        if self.kind == "construct":
            return None
        return self.row + (self.kind == "mul"), self.column + (self.kind == "eval")

    @property
    def reads(self) -> Node:
        return self.row, self.column, self.generator

    @property
    def gives(self) -> Node | None:
        return (*point, self.generator) if (point := self.result) else None

    def __str__(self) -> str:
        owner = "" if self.generator is None else f" of generator {self.generator}"
        return f"{self.kind}{owner} at row {self.row}, column {self.column}"


def check_operation_count(count: int) -> None:
    if count > MAX_OPERATIONS:
        raise InvalidStrategy(
            f"this plan has {count} operations; at most {MAX_OPERATIONS} can be listed"
        )


def dependency_graph(
    timed: Iterable[tuple[Operation, float]], leaves: int, generators: int = 1
) -> "networkx.DiGraph[Operation]":
    """Link each (operation, cost), given in a topological order, to those whose results it uses."""
    import networkx

    graph: networkx.DiGraph[Operation] = networkx.DiGraph(leaves=leaves)
    makers: dict[Node, Operation] = {}
    isogenies: dict[int, Operation] = {}
    for operation, cost in timed:
        kind, row, column, _, _, point = operation
        # GraphML has no null, so an absent `point` is left out.
        fields: dict[str, Any] = {k: v for k, v in operation._asdict().items() if v is not None}
        graph.add_node(operation, **fields, cost=cost)
        needs = [makers.get((row, column, point))]
        if kind == "eval":
            needs.append(isogenies.get(column) or makers.get((leaves - 1 - column, column, None)))
            makers[row, column + 1, point] = operation
        elif kind == "mul":
            needs.append(isogenies.get(column - 1))
            makers[row + 1, column, point] = operation
        elif kind == "construct":
            needs = [makers.get((row, column, j)) for j in generator_numbers(generators)]
            isogenies[column] = operation
        else:
            makers[row, 0, point] = operation
        graph.add_edges_from((need, operation) for need in needs if need is not None)
    return graph
