"""Lower a planned chain of isogenies to instructions. Nothing here knows any curve model."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from .._util import tuning
from ..planner import Operation
from .builder import Builder, Value, Values
from .model import Held, Link, Model
from .routine import Routine

_Node = tuple[int, int, int]  # row, column, and the number of a generator or of an extra point
_EXTRA_ROW = -1


def first_rows(operations: Iterable[Operation]) -> list[int]:
    """The rows that a plan keeps on the first curve, in rising order."""
    rows = {op.row for op in operations if op.column == 0 and op.kind in ("eval", "construct")}
    return sorted(rows - {_EXTRA_ROW})


class Lowering:
    """Follows a plan's operations, converting points and curves wherever the coordinates change.

    `source(row, generator)` gives a point of the first curve that the plan does not compute.
    """

    def __init__(
        self,
        builder: Builder,
        models: Sequence[Model],
        packed: bool,
        curve: Held,
        source: Callable[[int, int], Held],
    ) -> None:
        self.builder, self.models, self.source = builder, models, source
        self.links: list[Link] = []
        self._curves = [curve]
        # Whether an evaluation leaves lanes idle, so that it should run beside other work.
        self._fusing = bool(packed and models[-1].evaluate.beside(models[-1].evaluate))
        self._prepared: dict[tuple[Value, Routine, int], Values] = {}
        self._points: dict[_Node, Held] = {}
        # By core, oldest first: the inputs of evaluations that are planned but not yet written.
        self._waiting: defaultdict[int, dict[_Node, None]] = defaultdict(dict)
        # Those of them that are written, and so can be evaluated now.
        self._ready: defaultdict[int, list[_Node]] = defaultdict(list)

    def _multiplier(self, column: int, by: Model) -> Values:
        """What a multiplication takes after its point. Each core prepares a curve for itself."""
        bundles = self._curves[column].to(by.coordinates, self.builder, curve=True).bundles
        if by.prepare is None:
            return bundles
        key = bundles[0], by.prepare, self.builder.core
        if key not in self._prepared:
            assert by.multiply
            results = self._call(by.prepare, *bundles)
            cut = len(by.multiply.inputs) - len(by.multiply.outputs)
            self.builder.require_all(results[cut:], zero=False)
            self._prepared[key] = results[:cut]
        return self._prepared[key]

    def _operands(self, node: _Node) -> Values:
        point = self._points[node].to(self.models[node[1]].coordinates, self.builder)
        return *point.bundles, *self.links[node[1]].constants

    def _take(self, node: _Node) -> Values:
        """The operands of this point's evaluation, which is then no longer waiting."""
        del self._waiting[self.builder.core][node]
        self._ready[self.builder.core].remove(node)
        return self._operands(node)

    def _call(self, routine: Routine, *operands: Value) -> Values:
        """Write a routine, beside the most urgent evaluation that can run with it."""
        for node in self._ready[self.builder.core]:
            if fused := routine.beside(self.models[node[1]].evaluate):
                results = self.builder.call(fused, *operands, *self._take(node))
                self._keep_image(node, results[len(routine.outputs) :])
                return results[: len(routine.outputs)]
        return self.builder.call(routine, *operands)

    def _evaluate(self, node: _Node) -> None:
        self._point(node)
        if node in self._waiting[self.builder.core]:  # making its point may have brought it along
            self._keep_image(node, self._call(self.models[node[1]].evaluate, *self._take(node)))

    def _keep_image(self, node: _Node, bundles: Values) -> None:
        row, column, number = node
        by, image = self.models[column], (row, column + 1, number)
        self._points[image] = Held(by.codomain or by.coordinates, bundles)
        if image in self._waiting[self.builder.core]:
            insort(self._ready[self.builder.core], image, key=_urgency)

    def _point(self, node: _Node) -> Held:
        """The point, after the evaluations that it still waits for."""
        row, column, number = node
        first = column
        while (row, first, number) not in self._points:
            first -= 1
        for earlier in range(first, column):
            self._evaluate((row, earlier, number))
        return self._points[node]

    def _postpone(self, nodes: Sequence[_Node], awaited: bool) -> None:
        """Let evaluations wait for idle lanes, unless another core is going to read them."""
        for node in nodes:
            self._waiting[self.builder.core][node] = None
            if node in self._points:
                insort(self._ready[self.builder.core], node, key=_urgency)
        for node in nodes if awaited else ():
            self._evaluate(node)

    def _catch_up(self, column: int) -> None:
        """Write this core's waiting evaluations of the isogenies before `column`."""
        waiting = self._waiting[self.builder.core]
        while waiting and (oldest := next(iter(waiting)))[1] < column:
            self._evaluate(oldest)

    def _multiplying(self, row: int, column: int) -> Model:
        """Row r is multiplied by the degree of the r-th isogeny from the end. A curve that cannot
        be converted for that isogeny's model, such as a product before a gluing, uses its own."""
        by, own = self.models[-1 - row], self.models[column]
        differs = by.multiply and by.multiply is not own.multiply
        return by if differs and own.coordinates.reaches(by.coordinates) else own

    def _runs(self, operations: Sequence[Operation]) -> Iterable[tuple[Operation, int]]:
        """Each operation, and how many it stands for: multiplications that follow one another on a
        core, and whose middle points nothing else reads, make one instruction. They stay apart
        where each can take an evaluation along."""
        saved = {(row, column) for kind, row, column, _, _, _ in operations if kind == "eval"}
        firsts: list[Operation] = []
        counts: list[int] = []
        # By core: the multiplication that would continue its last one, and the place of that run.
        sequels: dict[int, tuple[tuple[object, ...] | None, int]] = {}
        for operation in operations:
            kind, row, column, core, _, point = operation
            sequel, place = sequels.pop(core, (None, 0))
            merges = kind == "mul" and not self._fusing
            by = self._multiplying(row, column).multiply if merges else None
            if sequel == (row, column, point, by) and (row, column) not in saved:
                counts[place] += 1
            else:
                place = len(counts)
                firsts.append(operation)
                counts.append(1)
            if merges:
                sequels[core] = (row + 1, column, point, by), place
        return zip(firsts, counts, strict=True)

    def _multiply(self, row: int, column: int, numbers: Sequence[int], times: int) -> None:
        builder, by, left = self.builder, self._multiplying(row, column), list(numbers)
        assert by.multiply
        pair = by.multiply.beside(by.multiply) if self._fusing and len(left) > 1 else None
        while left:
            together = [left.pop(0) for _ in range(2 if pair and len(left) > 1 else 1)]
            points = [self._point((row, column, number)) for number in together]
            given = [point.to(by.coordinates, builder).bundles for point in points]
            multiplier, size = self._multiplier(column, by), len(given[0])
            if pair and len(together) == 2:
                results: Values = builder.call(pair, *given[0], *multiplier, *given[1], *multiplier)
            elif times > 1:
                results = builder.call(by.multiply, *given[0], *multiplier, times=times)
            else:
                results = self._call(by.multiply, *given[0], *multiplier)
            for number, bundles in zip(together, (results[:size], results[size:]), strict=False):
                self._points[row + times, column, number] = Held(by.coordinates, bundles)

    def _construct(self, row: int, column: int) -> None:
        builder, by = self.builder, self.models[column]
        generators = [self._point((row, column, number)) for number in range(by.generators)]
        kernel = [point.to(by.coordinates, builder) for point in generators]
        domain = self._curves[column].to(by.coordinates, builder, curve=True)
        results = self._call(by.construct, *(v for held in (*kernel, domain) for v in held.bundles))
        cut = len(results) - len(by.evaluate.inputs) + len(kernel[0].bundles)
        self._curves.append(Held(by.codomain or by.coordinates, results[:cut]))
        self.links.append(Link(column, kernel, domain, self._curves[-1], results[cut:]))
        for check in by.checks:
            check(builder, self.links[-1])

    def _readers(self, operations: Sequence[Operation]) -> dict[_Node, int]:
        """The core that reads each point, or -1 for several."""
        readers: dict[_Node, int] = {}
        for _, row, column, core, _, point in operations:
            for number in self._numbers(row, point):
                if readers.setdefault((row, column, number), core) != core:
                    readers[row, column, number] = -1
        return readers

    def _numbers(self, row: int, point: int | None) -> Sequence[int]:
        """What an operation works on. One of the plan's extra points stands for as many of the
        chain's as the kernel has generators."""
        width = self.models[0].generators
        if point is None:
            return range(width)
        if row != _EXTRA_ROW:
            return (point,)
        return [j for j in range(width * point, width * (point + 1)) if (row, 0, j) in self._points]

    def run(
        self, operations: Sequence[Operation], extras: Sequence[Held], whole_column: bool
    ) -> list[Held]:
        """The images of the extra points. The plan must list its constructions. If it has no
        ladders, the source gives row 0, or else the `whole_column`."""
        builder, leaves, points = self.builder, len(self.models), self._points
        first_core = builder.core
        supplied = whole_column and operations[0].kind != "ladder"
        kept = first_rows(operations) if supplied else []
        points.update({(_EXTRA_ROW, 0, j): extra for j, extra in enumerate(extras)})
        shared = self._fusing and any(operation.core for operation in operations)
        patience = tuning.SHARED_PATIENCE if shared else tuning.PATIENCE
        readers = self._readers(operations) if shared else {}

        for (kind, row, column, core, _, point), times in self._runs(operations):
            builder.core, numbers = first_core + core, self._numbers(row, point)
            if kind == "ladder" or row == column == 0:
                self._supply(row, numbers)
            if kind == "mul" and supplied and not column:
                self._supply(row + times, numbers if row + times in kept else ())
            elif kind == "mul":
                self._multiply(row, column, numbers, times)
            elif kind == "construct":
                self._construct(row, column)
            elif kind == "eval" and self._fusing:
                awaited = any(readers.get((row, column + 1, j), core) != core for j in numbers)
                self._postpone([(row, column, number) for number in numbers], awaited)
                self._catch_up(column - patience)
            elif kind == "eval":
                evaluate = self.models[column].evaluate
                for node in [(row, column, number) for number in numbers]:
                    self._keep_image(node, builder.call(evaluate, *self._operands(node)))
        for builder.core in list(self._waiting):
            self._catch_up(leaves)
        builder.core = first_core
        return [points[_EXTRA_ROW, leaves, j] for j in range(len(extras))]

    def _supply(self, row: int, numbers: Sequence[int]) -> None:
        for number in numbers:
            if (row, 0, number) not in self._points:
                self._points[row, 0, number] = self.source(row, number)


def _urgency(node: _Node) -> tuple[int, int]:
    """The lower a point lies in the triangle, the sooner it leads to a kernel."""
    return -node[0], node[1]
