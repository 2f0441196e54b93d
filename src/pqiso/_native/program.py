"""The executor's programs: their encoded form, and running them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from .._util import tuning
from .core import Pointer, Secret, check, ffi, lib, owned, to_words
from .field import NativeField
from .waiting import interruptibly

PACKED_HEADROOM: int = lib.PQISO_PACKED_HEADROOM
MAX_OPERANDS: int = lib.PQISO_MAX_OPERANDS
MAX_REPEAT = 1 << 16

_STEP_WORK = {getattr(lib, f"PQISO_STEP_{name}"): work for name, work in tuning.STEP_WORK.items()}

_Shapes = Sequence[tuple[int, int]]  # the size and bound of each bundle: inputs, then outputs


def routine_table() -> Iterator[tuple[str, int, _Shapes, tuple[float, float]]]:
    """Each built-in routine's name, number of inputs, bundles, and direct and packed costs."""
    for number in count():
        if not (info := lib.pqiso_routine_at(number)):
            return
        shapes = [(b.size, b.bound) for b in info.bundles[0 : info.inputs + info.outputs]]
        yield ffi.string(info.name).decode(), info.inputs, shapes, (info.cost, info.packed_cost)


class Scalar(NamedTuple):
    """The low `bits` bits of (sum of key part times coefficient, mod an odd `modulus`) + `addend`.

    A part is (offset, size) in the key. With no modulus, the first part stands for the sum.
    """

    bits: int
    parts: tuple[tuple[int, int], ...]
    modulus: int = 0
    coefficients: tuple[int, ...] = ()
    addend: int = 0


class RoutineCode(NamedTuple):
    """A routine that a program brings along: see pqiso_routine_spec."""

    inputs: int
    bundles: _Shapes
    steps: Sequence[tuple[int, int, int, int]]
    temporaries: int
    packed_steps: bytes
    packed_terms: bytes
    packed_temporaries: int
    in_pairs: bool = False

    def spec(self) -> dict[str, Any]:
        return {
            "inputs": self.inputs,
            "outputs": len(self.bundles) - self.inputs,
            "bundles": ffi.new("pqiso_bundle[]", self.bundles),
            "steps": ffi.new("pqiso_field_step[]", self.steps),
            "length": len(self.steps),
            "temporaries": self.temporaries,
            "packed_steps": ffi.from_buffer("uint8_t[]", self.packed_steps),
            "packed_terms": ffi.from_buffer("uint8_t[]", self.packed_terms),
            "packed_step_bytes": len(self.packed_steps),
            "packed_term_bytes": len(self.packed_terms),
            "packed_temporaries": self.packed_temporaries,
            "in_pairs": self.in_pairs,
        }


class Code(NamedTuple):
    """A program as plain data: see pqiso_program_spec."""

    packed: bool
    instructions: bytes
    operands: bytes
    routines: Sequence[RoutineCode]
    scalars: Sequence[Scalar]
    constants: bytes
    constant_slots: int
    slots: int
    input_bytes: int
    output_bytes: int
    key_bytes: int

    @property
    def work(self) -> float:
        """Its number of instructions, where a call of a routine of its own counts by its length."""
        words = memoryview(self.instructions).cast("I")
        lengths = {
            number: sum(_STEP_WORK.get(step[0], tuning.SUM_WORK) for step in steps)
            for number, (_, _, steps, *_) in enumerate(self.routines, lib.PQISO_FIRST_OWN_ROUTINE)
        }
        calls = zip(words[2::5], words[3::5], strict=True) if lengths else ()
        return len(words) / 5 + sum(times * lengths.get(number, 0) for number, times in calls)


def _padded(values: Iterable[int]) -> list[int]:
    return [*values, 0, 0][:2]


def _numbers(k: Scalar) -> list[int]:
    scaled = [
        (coefficient << 64 * -(-size // 8)) % k.modulus
        for coefficient, (_, size) in zip(k.coefficients, k.parts, strict=False)
    ]
    return [k.modulus, *_padded(scaled), k.addend]


class Program:
    """A checked native program. A packed one runs one item across the lanes of its field."""

    def __init__(self, code: Code, field: NativeField, patience: int = 0) -> None:
        scalars = [
            (k.bits, _padded(at for at, _ in k.parts), _padded(size for _, size in k.parts))
            for k in code.scalars
        ]
        # These are named, because they must keep their buffers alive through the call.
        routines = [routine.spec() for routine in code.routines]
        instructions = ffi.from_buffer("pqiso_instruction[]", code.instructions)
        operands = ffi.from_buffer("uint32_t[]", code.operands)
        # Roughly the time of one item.
        self.work = int(code.work * (field.limbs**2 + 4) * max(1, field.degree**2 // 8))
        spec = {
            "field": field.pointer,
            "packed": code.packed,
            "patience": patience * (tuning.LONG_PATIENCE if self.work >= tuning.LONG_WORK else 1),
            "instructions": instructions,
            "length": len(instructions),
            "operands": operands,
            "operand_count": len(operands),
            "routines": ffi.new("pqiso_routine_spec[]", routines),
            "routine_count": len(routines),
            "constant_slots": code.constant_slots,
            "slots": code.slots,
            "constants": ffi.from_buffer("uint8_t[]", code.constants),
            "constant_bytes": len(code.constants),
            "input_bytes": code.input_bytes,
            "output_bytes": code.output_bytes,
            "key_bytes": code.key_bytes,
            "scalars": ffi.new("pqiso_scalar_spec[]", scalars),
            "numbers": to_words([n for k in code.scalars for n in _numbers(k)], field.limbs),
            "scalar_count": len(scalars),
        }
        out = ffi.new("pqiso_program **")
        arguments = out, ffi.new("pqiso_program_spec *", spec)
        kept = spec, routines, code, field
        check(interruptibly(self.work * field.lanes, lib.pqiso_program_new, *arguments, keep=kept))
        self.pointer: Pointer = owned(out[0], lib.pqiso_program_free)
        self.field = field
        self.lanes = 1 if code.packed else field.lanes
        self.key_bytes, self.input_bytes = code.key_bytes, code.input_bytes
        self.output_bytes = code.output_bytes

    def run(
        self, inputs: bytes = b"", keys: Secret | None = None, count: int = 1, threads: int = 1
    ) -> tuple[bytes, bytes]:
        """The outputs of `count` items, joined, and a byte for each that is 1 if it failed."""
        outputs, failed = self.run_secretly(inputs, keys, count, threads)
        return outputs.reveal(), failed

    def run_secretly(
        self, inputs: bytes, keys: Secret | None, count: int, threads: int
    ) -> tuple[Secret, bytes]:
        """`run`, with the outputs left in native memory."""
        keys = keys or Secret(0)
        if (len(inputs), keys.size) != (count * self.input_bytes, count * self.key_bytes):
            check(lib.PQISO_BAD_ARGUMENT)
        outputs, failed = Secret(count * self.output_bytes), ffi.new("uint8_t[]", count)
        arguments = self.pointer, threads, count, outputs.pointer, failed, inputs, keys.pointer
        check(
            interruptibly(
                self.work * min(count, self.lanes), lib.pqiso_program_run, *arguments, keep=self
            )
        )
        return outputs, ffi.buffer(failed)[:]
