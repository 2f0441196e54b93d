"""A user's own formula as a native routine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, SupportsIndex

from .._compiler.layout import Layout
from .._compiler.routine import bundles
from .._compiler.traced import Traced, elements
from .._fields import (
    Field,
    FieldBuilder,
    FieldContext,
    FieldElement,
    as_field,
    constant_in,
    context,
    engine_for,
    layout_for,
)
from .._native.engine import Engine
from .._native.program import MAX_REPEAT, Program
from .._util import tuning
from .._util.batch import Progress, checked_items, reporter, run_chunked
from .._util.coerce import as_bounded
from .._util.errors import InvalidParameters
from ..formulas import Cost, Trace, trace
from ..formulas._tracing.calls import name_of
from ..formulas._tracing.trace import flatten
from .own_formulas import failure, in_rows, traced

Results = tuple[FieldElement, ...]

_STATE_VERSION = 1


@lru_cache(maxsize=128)
def _program(routine: Traced, inside: FieldContext, layout: Layout, rounds: int) -> Program:
    builder = FieldBuilder(inside)
    inputs = [builder.load(bundle.size) for bundle in routine.inputs]
    builder.store_all(builder.call(routine, *inputs, times=rounds))
    return builder.finish(layout)


class CompiledFormula:
    """A formula that runs natively over one field. `pqiso.compile` makes it.

    Its arguments are the formula's field elements, in order or by name. You may group them in
    lists. An integer stands for an element.
    """

    def __init__(
        self, function: str | Callable[..., Any], field: Field, /, **keywords: Any
    ) -> None:
        field, name = as_field(field), name_of(function)
        self.__setstate__(
            (_STATE_VERSION, field, name, traced(name, lambda: trace(function, **keywords)))
        )

    def __getstate__(self) -> tuple[Any, ...]:
        """The trace, because the function may see other values by now."""
        return _STATE_VERSION, self.field, self._name, self._trace

    def __setstate__(self, state: tuple[int, Field, str, Trace]) -> None:
        _, field, self._name, self._trace = state
        self._inside = context(field)
        self._arguments = [str(step.label) for step in self._trace.steps if step.op == "input"]
        if not self._arguments:
            raise InvalidParameters(f"{self._name} must take at least one field element")
        # The first inputs are bundled like the outputs, so that `iterate` can feed them back.
        results = len(self._trace.outputs)
        fed = min(results, len(self._arguments))
        degree = self._inside.degree
        inputs = bundles(fed, degree=degree) + bundles(len(self._arguments) - fed, degree=degree)
        outputs = bundles(results, degree=degree)
        self._routine = Traced(self._name, [self._trace], inputs, outputs, degree=degree)
        self._constants = tuple(constant_in(self._inside, c) for c in self._routine.constants)

    @property
    def field(self) -> Field:
        """The field of its arguments and results."""
        return self._inside.field

    @property
    def cost(self) -> Cost:
        """The field operations of one call."""
        return self._trace.cost

    def _take_named(self, first: int, named: dict[str, Any]) -> list[Any]:
        """The values given by name, for the elements from position `first` on."""
        rest = self._arguments[first:]
        for name in named:
            if name not in rest:
                fault = "was given twice" if name in self._arguments else "is none of its elements"
                raise InvalidParameters(f"in a call of {self._name}, {name!r} {fault}")
        return [named.pop(name) for name in rest if name in named]

    def _checked(self, arguments: Any, named: dict[str, Any] | None = None) -> list[FieldElement]:
        values = list(flatten(arguments))
        if named:
            values += self._take_named(len(values), named)
        if len(values) != len(self._arguments):
            names = ", ".join(self._arguments[:8]) + ", ..." * (len(self._arguments) > 8)
            raise InvalidParameters(
                f"{self._name} takes {len(self._arguments)} elements ({names}), not {len(values)}"
            )
        return [*map(self._inside.member, values)]

    def _run(self, values: Sequence[FieldElement], engine: Engine | None, rounds: int) -> Results:
        inside = self._inside
        layout = layout_for(inside, self._routine, engine_for(inside, engine))._replace(cores=1)
        output, failed = _program(self._routine, inside, layout, rounds).run(inside.encode(values))
        if any(failed):
            raise failure(self._name, [self._routine])
        return tuple(inside.decode(output))

    def __call__(self, /, *arguments: Any, engine: Engine | None = None, **named: Any) -> Results:
        """The formula's results, as a flat tuple."""
        return self._run(self._checked(arguments, named), engine, 1)

    def map(
        self, rows: Iterable[Any], *, engine: Engine | None = None, progress: Progress = None
    ) -> list[Results]:
        """The results for each tuple of arguments, computed on vector lanes and on every core."""
        inside, width = self._inside, elements(self._routine.outputs)
        chosen = engine_for(inside, engine)
        encoded = checked_items(rows, "rows", lambda row: inside.encode(self._checked(row)))
        program = _program(
            self._routine, inside, layout_for(inside, self._routine, chosen, len(encoded)), 1
        )
        threads = chosen.batch_threads

        def work(start: int, stop: int) -> list[Results]:
            data = b"".join(encoded[start:stop])
            output, failed = program.run(data, count=stop - start, threads=threads)
            if any(failed):
                raise failure(f"rows[{start + failed.index(1)}]: {self._name}", [self._routine])
            return in_rows(inside.decode(output), width)

        return run_chunked(len(encoded), program.lanes * threads, work, progress, "rows")

    def iterate(
        self,
        /,
        rounds: SupportsIndex,
        *arguments: Any,
        engine: Engine | None = None,
        progress: Progress = None,
        **named: Any,
    ) -> Results:
        """Apply the formula `rounds` times. Each round's results replace the first arguments."""
        total, values = as_bounded(rounds, "rounds", 0), self._checked(arguments, named)
        width = elements(self._routine.outputs)
        if width > len(values):
            raise InvalidParameters(
                f"{self._name} cannot be iterated: its {width} results are more than its "
                f"{len(values)} arguments"
            )
        limbs = self._inside.coordinate_bytes // 8 + 3  # a call has its own overhead too
        growth = max(1, self._inside.degree**2 // 8)
        a_call = int(
            tuning.LIMB_PRODUCTS_A_CALL / (self._routine.cost(False) + 1) / limbs**2 / growth
        )
        step = max(1, min(MAX_REPEAT, a_call))
        with reporter(progress, "rounds") as report:
            for done in range(0, total, step):
                values[:width] = self._run(values, engine, min(step, total - done))
                report(min(total, done + step), total)
        return tuple(values[:width])

    def _identity(self) -> tuple[Any, ...]:
        steps = tuple(s if s.op == "root" else s[:2] for s in self._routine.trace.steps)
        return self.field, steps, self._routine.trace.outputs, self._constants

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CompiledFormula) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"<{self._name} compiled over {self._inside.name}: {self.cost}>"


def compile(
    function: str | Callable[..., Any], field: Field, /, **keywords: Any
) -> CompiledFormula:
    """Turn a straight-line formula into a native routine over a field. It needs no C compiler.

    `function` is a Python function of field elements, a catalogued formula, or the name of one. It
    may add, subtract, multiply, divide, and take integer powers, `x.sqrt()` and `x.roots(n)[i]`.
    It may use integers and elements of the field as constants. The keywords are those of
    `formulas.trace`: they fix the arguments that are not field elements.
    """
    return CompiledFormula(function, field, **keywords)
