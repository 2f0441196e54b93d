"""Routines made from any straight-line formula, by tracing it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .._util import tuning
from ..formulas._tracing.trace import ELEMENT, Constant, Step, Trace, record
from .packing import FULL_ROOM, PackedSteps, TooLarge, pack
from .routine import Bundle, Routine, bundles
from .scalar import FieldSteps, field_steps
from .transforms import needed_steps, with_transforms

if TYPE_CHECKING:
    from .._native.program import RoutineCode

_LOADED_BOUND = 2  # PACKED_LOADED_BOUND


def _merged(traces: Sequence[Trace]) -> tuple[Trace, tuple[Constant, ...]]:
    """The traces side by side, less their unused steps, with the constants as the last inputs."""
    kept = [
        (part, index, step)
        for part, trace in enumerate(traces)
        for index, (step, needed) in enumerate(zip(trace.steps, needed_steps(trace), strict=True))
        if needed
    ]
    kept.sort(key=lambda entry: {"input": 0, "const": 1}.get(entry[2].op, 2))
    steps: list[Step] = []
    moved: dict[tuple[int, int], int] = {}
    constants: dict[object, tuple[int, Constant]] = {}
    for part, index, step in kept:
        place = len(steps)
        if step.op == "const":
            constant = traces[part].constants[index]
            place, _ = constants.setdefault(constant.identity, (place, constant))
            step = Step("input", label=step.label)
        if place == len(steps):
            steps.append(step._replace(operands=tuple(moved[part, i] for i in step.operands)))
        moved[part, index] = place
    outputs = [moved[part, index] for part, trace in enumerate(traces) for index in trace.outputs]
    return Trace(tuple(steps), tuple(outputs)), tuple(value for _, value in constants.values())


class Traced(Routine):
    """A routine that the executor interprets. Its traces run side by side, and their inputs and
    outputs fill the bundles in order. Only built-in routines are called `in_place`. Less
    `room` for packed products may cost reductions, and save the field a digit."""

    def __init__(
        self,
        name: str,
        traces: Sequence[Trace],
        inputs: Sequence[Bundle],
        outputs: Sequence[Bundle],
        in_place: bool = False,
        room: int = FULL_ROOM,
        degree: int = 2,
    ) -> None:
        self.name, self.inputs, self.outputs = name, tuple(inputs), tuple(outputs)
        self._traces, self._in_place, self._room = tuple(traces), in_place, room
        self.degree = degree = min(degree, 2)  # a larger field has the bundles and costs of Fp2
        self.trace, self.constants = _merged(traces)
        self.all_inputs = self.inputs + bundles(len(self.constants), _LOADED_BOUND, degree)
        given = sum(step.op == "input" for step in self.trace.steps), len(self.trace.outputs)
        if given != (elements(self.all_inputs), elements(self.outputs)):
            raise ValueError(f"the bundles of {name} do not fit its formula")
        self._fused: dict[Routine, Traced] = {}

    @classmethod
    def of(
        cls,
        formula: Callable[..., Any],
        inputs: Sequence[Bundle],
        outputs: Sequence[Bundle],
        name: str = "",
        in_place: bool = False,
        degree: int = 2,
    ) -> Traced:
        """From a function whose arguments are the inputs' elements, one after another."""
        trace = record(formula, [(f"x{i}", ELEMENT) for i in range(elements(inputs))], {})
        return cls(name or formula.__name__, [trace], inputs, outputs, in_place, degree=degree)

    @cached_property
    def _trace_with_rows(self) -> Trace:
        """Transforms are found before unused steps go, since a formula may ignore some rows."""
        return _merged([with_transforms(trace) for trace in self._traces])[0]

    @cached_property
    def steps(self) -> FieldSteps:
        return field_steps(self._trace_with_rows, self.all_inputs, self.outputs)

    @cached_property
    def packed_steps(self) -> PackedSteps | None:
        """None for a routine that divides, takes roots or is very long. It then runs unpacked."""
        cost = self.trace.cost
        too_long = self._products > tuning.MOST_PACKED_PRODUCTS[self.degree]
        if cost.I or cost.R or too_long or cost.a > tuning.MOST_PACKED_SUMS:
            return None
        try:
            shapes = self.all_inputs, self.outputs
            return pack(self._trace_with_rows, *shapes, self._in_place, self._room, self.degree)
        except TooLarge:
            return None

    @cached_property
    def _products(self) -> int:
        return sum(step.op in ("mul", "sqr") for step in self.trace.steps)

    @cached_property
    def _direct_cost(self) -> float:
        square, addition, inversion = tuning.FIELD_COSTS[self.degree]
        return round(self.trace.cost.weighted(S=square, a=addition, I=inversion), 2)

    def cost(self, packed: bool) -> float:
        if packed and self.packed_steps:
            return round(self.packed_steps.cost * tuning.PRODUCTS_IN_ONE_OF_FP2[self.degree], 2)
        return self.unpacked_cost if packed else self._direct_cost

    @property
    def unpacked_cost(self) -> float:
        """Its cost in a packed program, if its bundles leave the lanes for it."""
        moving = tuning.UNPACKING_COST * tuning.PRODUCTS_IN_ONE_OF_FP2[self.degree]
        return round(self._direct_cost + moving * len(self.inputs + self.outputs), 2)

    def beside(self, other: Routine) -> Traced | None:
        if not isinstance(other, Traced) or other.degree != self.degree:
            return None
        if other._products >= tuning.PRODUCTS_THAT_FILL_THE_LANES:
            return None
        if other not in self._fused:
            self._fused[other] = Traced(
                f"{self.name}+{other.name}",
                self._traces + other._traces,
                self.inputs + other.inputs,
                self.outputs + other.outputs,
                self._in_place,
                min(self._room, other._room),
                self.degree,
            )
        return self._fused[other] if self._fused[other].packed_steps else None

    @cached_property
    def in_pairs(self) -> Routine:
        """This routine over Fp[i], for a program over Fp. It is quicker than its formula written
        out on pairs, since it uses the kernels of Fp2. Its constants must lie in Fp."""
        return _InPairs(self)

    def code(self, packed: bool) -> RoutineCode:
        from .._native.program import RoutineCode

        lanes = self.packed_steps if packed else None
        return RoutineCode(
            len(self.all_inputs),
            [(bundle.size, bundle.bound) for bundle in self.all_inputs + self.outputs],
            self.steps.encoded(),
            self.steps.temporaries,
            *(lanes.encoded() if lanes else (b"", b"")),
            lanes.temporaries if lanes else 0,
        )


class _InPairs(Routine):
    """A routine over Fp[i] for a program over Fp, whose pairs are real and imaginary parts."""

    degree = 1

    def __init__(self, inner: Traced) -> None:
        self.name, self._inner = inner.name, inner
        self.inputs, self.outputs = (
            tuple(bundle._replace(size=2 * bundle.size) for bundle in side)
            for side in (inner.inputs, inner.outputs)
        )
        self.constants = tuple(part for real in inner.constants for part in (real, Constant(0)))

    def cost(self, packed: bool) -> float:
        return round(self._inner.cost(packed) * tuning.PRODUCTS_IN_ONE_OF_FP2[1], 2)

    def beside(self, other: Routine) -> Routine | None:
        fused = self._inner.beside(other._inner) if isinstance(other, _InPairs) else None
        return fused and fused.in_pairs

    def code(self, packed: bool) -> RoutineCode:
        return self._inner.code(packed)._replace(in_pairs=True)


def elements(of: Sequence[Bundle]) -> int:
    return sum(bundle.size for bundle in of)
