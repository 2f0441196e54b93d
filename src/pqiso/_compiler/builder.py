"""Write straight-line programs for the executor."""

from __future__ import annotations

from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from .._native.core import lib
from .._native.field import NativeField
from .._native.program import Code, Program, Scalar
from .._util import tuning
from .routine import Routine, built_in, bundles

if TYPE_CHECKING:
    from ..formulas._tracing.trace import Constant

SETUP: int = lib.PQISO_SETUP_CORE

Value = int  # a bundle, written once
Values = Sequence[Value]  # a vector of any length, in as few bundles as hold it
Element = int | tuple[int, ...]  # or its coefficients


def ladder_steps(kind: int, bits: int) -> int:
    """How often a ladder calls its routine."""
    return int(-(-bits // lib.PQISO_COMB_WINDOW)) if kind == lib.PQISO_COMB else bits


class Instruction(NamedTuple):
    kind: int
    core: int
    routine: Routine | None
    times: int
    argument: int
    outputs: Values
    inputs: Values

    def work(self, scalars: Sequence[Scalar]) -> tuple[Routine | None, int]:
        """The routine that takes this instruction's time, if any, and how often it runs."""
        if self.routine and self.kind != lib.PQISO_APPLY:
            return self.routine, ladder_steps(self.kind, scalars[self.argument].bits)
        return self.routine, self.times


class Builder:
    """Collects instructions on values, for the core in `.core`. Whatever depends on constants
    alone is done once, when the program is made.

    `embed` gives the element for a constant that a routine captured; integers need none.
    """

    def __init__(
        self,
        p: int,
        degree: int = 2,
        key_bytes: int = 0,
        embed: Callable[[Constant], Element] | None = None,
    ) -> None:
        self.core = 0
        self.stops_early = False  # at a failure; only for a program that holds no secret
        self.instructions: list[Instruction] = []
        self.scalars: list[Scalar] = []
        self.constants = bytearray()
        self.key_bytes, self.input_bytes, self.output_bytes = key_bytes, 0, 0
        self.p, self.degree, self._bytes = p, degree, (p.bit_length() + 7) // 8
        self._makers: list[int] = []  # the core of each value
        self._sizes: list[int] = []  # and its number of elements
        self._embed = embed or self._integer
        self._captured: dict[Routine, Values] = {}
        self._known: dict[tuple[Routine, tuple[Value, ...]], Values] = {}

    def _integer(self, constant: Constant) -> int:
        return int(pow(constant.value, -1 if constant.inverted else 1, self.p))

    def _emit(
        self,
        kind: int,
        inputs: Values,
        sizes: Sequence[int],
        *,
        routine: Routine | None = None,
        times: int = 1,
        argument: int = 0,
        constant: bool = False,
    ) -> range:
        first, core = len(self._makers), SETUP if constant else self.core
        values = range(first, first + len(sizes))
        self._makers += [core] * len(sizes)
        self._sizes += sizes
        self.instructions.append(Instruction(kind, core, routine, times, argument, values, inputs))
        return values

    def _scalar(self, scalar: Scalar) -> int:
        self.scalars.append(scalar)
        return len(self.scalars) - 1

    def constant(self, *elements: Element) -> Value:
        offset = len(self.constants)
        for element in elements:
            given = element if isinstance(element, tuple) else (element,)
            for coordinate in (*given, *[0] * self.degree)[: self.degree]:
                self.constants += (coordinate % self.p).to_bytes(self._bytes, "little")
        return self._emit(
            lib.PQISO_LOAD, (), [len(elements)], times=len(elements), argument=offset, constant=True
        )[0]

    def load(self, count: int) -> Value:
        """The next `count` elements of the input."""
        offset = self.input_bytes
        self.input_bytes += count * self.degree * self._bytes
        return self._emit(lib.PQISO_LOAD, (), [count], times=count, argument=offset)[0]

    def constants_of(self, elements: Sequence[Element], degree: int = 0) -> list[Value]:
        """Any number of constants, in as few bundles as hold them."""
        left, shapes = iter(elements), bundles(len(elements), degree=degree or self.degree)
        return [self.constant(*islice(left, bundle.size)) for bundle in shapes]

    def store(self, value: Value, count: int) -> None:
        """Append the first `count` elements of a value to the output."""
        self._emit(lib.PQISO_STORE, (value,), (), times=count, argument=self.output_bytes)
        self.output_bytes += count * self.degree * self._bytes

    def require(self, value: Value, *indices: int, zero: bool) -> None:
        """Fail the item unless those elements of the value are all zero, or none of them is."""
        chosen = sum(1 << index for index in indices)
        flags = lib.PQISO_ALL_ZERO * zero | lib.PQISO_STOP_EARLY * self.stops_early
        self._emit(lib.PQISO_REQUIRE, (value,), (), times=chosen, argument=flags)

    def select(self, bit: int, if_set: Value, if_clear: Value, count: int) -> Value:
        """The first `count` elements of one value or the other, by that bit of the item's key."""
        given = if_set, if_clear
        return self._emit(lib.PQISO_SELECT, given, [count], times=count, argument=bit)[0]

    def load_all(self, count: int) -> list[Value]:
        """`load`, for any number of elements."""
        return [self.load(bundle.size) for bundle in bundles(count, degree=self.degree)]

    def store_all(self, values: Values) -> None:
        for value in values:
            self.store(value, self._sizes[value])

    def require_all(self, values: Values, *, zero: bool) -> None:
        for value in values:
            self.require(value, *range(self._sizes[value]), zero=zero)

    def select_all(self, bit: int, if_set: Values, if_clear: Values) -> list[Value]:
        pairs = zip(if_set, if_clear, strict=True)
        return [self.select(bit, *pair, self._sizes[pair[0]]) for pair in pairs]

    def call(
        self, routine: Routine | str, *inputs: Value, times: int = 1, k: Scalar | None = None
    ) -> range:
        """The outputs of a routine, or of the built-in one of that name. With `times`, the outputs
        are fed back as the first inputs."""
        routine = built_in()[routine] if isinstance(routine, str) else routine
        if len(inputs) != len(routine.inputs):
            raise ValueError(f"{routine.name} takes {len(routine.inputs)} bundles")
        if routine.constants:
            if routine not in self._captured:
                embedded = [*map(self._embed, routine.constants)]
                self._captured[routine] = self.constants_of(embedded, routine.degree)
            inputs = *inputs, *self._captured[routine]
        makers = self._makers
        constant = k is None and makers[inputs[0]] == SETUP  # seldom, so ask that first
        constant = constant and all(makers[value] == SETUP for value in inputs)
        return self._emit(
            lib.PQISO_APPLY,
            inputs,
            [bundle.size for bundle in routine.outputs],
            routine=routine,
            times=times,
            argument=0 if k is None else self._scalar(k),
            constant=constant,
        )

    def apply(
        self, routine: Routine | str, *inputs: Value, times: int = 1, k: Scalar | None = None
    ) -> Value:
        """`call`, for a routine with one output. Zero times gives the first input."""
        return self.call(routine, *inputs, times=times, k=k)[0] if times else inputs[0]

    def once(self, routine: Routine, *inputs: Value) -> Values:
        """`call`, unless the program has made this very call before."""
        if (routine, inputs) not in self._known:
            self._known[routine, inputs] = self.call(routine, *inputs)
        return self._known[routine, inputs]

    def formula(
        self, function: Callable[..., Any], shapes: str, *vectors: Values, times: int = 1
    ) -> list[Values]:
        """The results of a formula with these shapes (see shapes.py), each as a vector."""
        from .shapes import parse, routine  # a program of built-in routines needs no tracer

        inputs = [value for vector in vectors for value in vector]
        outputs = iter(self.call(routine(function, shapes, self.degree), *inputs, times=times))
        return [[*islice(outputs, len(vector))] for vector in parse(shapes, self.degree)[1]]

    def ladder(self, kind: int, step: Routine, inputs: Values, k: Scalar) -> Value:
        """One of the three ladders of executor/api.h."""
        return self._emit(kind, inputs, [2], routine=step, argument=self._scalar(k))[0]

    def _assign_slots(self) -> tuple[list[int], int, int]:
        """A slot for each value, the number of constant slots, and the number of all."""
        makers, instructions = self._makers, self.instructions
        last_use = {value: i for i, step in enumerate(instructions) for value in step.inputs}
        shared = {v for step in instructions for v in step.inputs if makers[v] != step.core}
        ending: list[list[Value]] = [[] for _ in instructions]

        # Each core has two pools: for the values that only it reads, and for those that it shares.
        # A processor fetches the memory after what it reads, so each pool lies in one piece.
        pools = [(core, core != SETUP and value in shared) for value, core in enumerate(makers)]
        places = [0] * len(makers)
        sizes: defaultdict[tuple[int, bool], int] = defaultdict(int, {(SETUP, False): 0})
        free: defaultdict[tuple[int, bool], deque[int]] = defaultdict(deque)
        for index, step in enumerate(instructions):
            for value in step.outputs:
                pool = _, is_shared = pools[value]
                if len(free[pool]) > tuning.REUSE_DISTANCE * is_shared:
                    places[value] = free[pool].popleft() if is_shared else free[pool].pop()
                else:
                    places[value], sizes[pool] = sizes[pool], sizes[pool] + 1
                if step.core != SETUP:
                    ending[last_use.get(value, index)].append(value)
            for value in ending[index]:
                free[pools[value]].append(places[value])
        starts = dict(zip(sizes, accumulate(sizes.values(), initial=0), strict=False))
        slots = [starts[pool] + place for pool, place in zip(pools, places, strict=True)]
        return slots, sizes[SETUP, False], sum(sizes.values())

    def encode(self, packed: bool = False) -> Code:
        slots, constant_slots, slot_count = self._assign_slots()
        numbers: dict[Routine | None, int] = {None: 0}
        own = []
        words: list[int] = []
        values: list[int] = []
        for kind, core, routine, times, argument, outputs, inputs in self.instructions:
            if routine and routine not in numbers:
                code = routine.code(packed and routine.degree == self.degree)
                if not isinstance(code, int):
                    own.append(code)
                    code = lib.PQISO_FIRST_OWN_ROUTINE + len(own) - 1
                numbers[routine] = code
            words += kind, core, numbers[routine], times, argument
            values += outputs
            values += inputs
        return Code(
            packed,
            array("I", words).tobytes(),
            array("I", map(slots.__getitem__, values)).tobytes(),
            own,
            self.scalars,
            bytes(self.constants),
            constant_slots,
            slot_count,
            self.input_bytes,
            self.output_bytes,
            self.key_bytes,
        )

    def program(self, field: NativeField, packed: bool = False) -> Program:
        return Program(self.encode(packed), field, tuning.LATE_MICROSECONDS)
