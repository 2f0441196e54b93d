"""Packed steps as data (csrc/packed/packed.h), and the passes that only reorder or rename them."""

from itertools import count
from typing import NamedTuple

from ..._util import tuning

# A product must stay below this many times p^2: in a field with the headroom, and in any field.
FULL_ROOM, LEAST_ROOM = 1 << 13, 768  # from PQISO_PACKED_HEADROOM, and PQISO_PACKED_LEAST_ROOM
LANES = 8  # PACKED_LANES
LARGEST_BIAS = 6  # PACKED_LARGEST_BIAS
# In place of a term's second register: the term is the first one, transformed or as it is.
HADAMARD, WHOLE = -2, -1  # PACKED_HADAMARD and PACKED_WHOLE, as signed bytes

_MOST_REGISTERS = 250  # PACKED_MAX_REGISTERS
_MOST_TERMS = 255
_PAIRED, _HALF = 8, 16  # PACKED_PAIRED and PACKED_HALF
_KINDS = ("GATHER", "SQUARE4", "MUL2", "MUL4", "REDUCE", "SQUARE8", "MUL8")
_PAIRING_KINDS = ("SQUARE4", "MUL4", "SQUARE8", "MUL8")


class TooLarge(Exception):
    """The formula needs more registers or terms than the packed engine has."""


class Term(NamedTuple):
    lanes: tuple[int, ...]
    first: int
    second: int
    add: int
    subtract: int

    @property
    def fields(self) -> tuple[int, ...]:
        """The bytes of a packed_term, after its lanes."""
        return self.first, self.second % 256, self.add, self.subtract

    @property
    def registers(self) -> tuple[int, ...]:
        return (self.first,) if self.second in (HADAMARD, WHOLE) else (self.first, self.second)


class PackedStep(NamedTuple):
    kind: str
    target: int
    operands: tuple[list[Term], ...]
    biases: tuple[int, int] = (0, 0)
    half: bool = False  # only the first four lanes matter
    paired: bool = False  # it may run as one with the next step

    def reads(self, register: int) -> bool:
        return any(register in term.registers for operand in self.operands for term in operand)

    @property
    def code(self) -> int:
        """The kind of a packed_step, with its flags."""
        return _KINDS.index(self.kind) + _PAIRED * self.paired + _HALF * self.half

    @property
    def term_counts(self) -> list[int]:
        return [*map(len, self.operands), 0][:2]

    def renamed(self, names: dict[int, int]) -> "PackedStep":
        """The same step, reading other registers."""

        def renamed(term: Term) -> Term:
            first, *second = (names.get(register, register) for register in term.registers)
            return term._replace(first=first, second=second[0] if second else term.second)

        return self._replace(operands=tuple([*map(renamed, side)] for side in self.operands))


class PackedSteps(NamedTuple):
    steps: list[PackedStep]
    temporaries: int

    @property
    def cost(self) -> float:
        """In products of Fp2."""
        operands = [operand for step in self.steps for operand in step.operands]
        terms = sum(len(operand) - 1 + 2 * (operand[0].second == HADAMARD) for operand in operands)
        steps = sum(tuning.PACKED_STEP_COSTS[step.kind] for step in self.steps)
        return steps + terms * tuning.PACKED_TERM_COST

    def encoded(self) -> tuple[bytes, bytes]:
        """The bytes of the packed_step and of the packed_term structures."""
        steps = [(s.code, s.target, *s.term_counts, *s.biases) for s in self.steps]
        terms = [(*t.lanes, *t.fields) for s in self.steps for side in s.operands for t in side]
        return b"".join(map(bytes, steps)), b"".join(map(bytes, terms))


def paired(steps: list[PackedStep]) -> list[PackedStep]:
    """Put each full step right before a later one of its kind that can run with it, if any."""
    left = list(steps)
    result: list[PackedStep] = []
    while left:
        step = left.pop(0)
        for index, other in enumerate(left if step.kind in _PAIRING_KINDS else ()):
            between = left[:index]
            if any(s.kind != "GATHER" for s in between) or any(
                s.reads(step.target) for s in (*between, other)
            ):
                break
            if (other.kind, other.biases) == (step.kind, step.biases):
                result += *between, step._replace(paired=True)
                step, left = other, left[index + 1 :]
                break
        result.append(step)
    return result


def renumbered(steps: list[PackedStep], fixed: int) -> PackedSteps:
    """Give temporaries the lowest free registers. A step may overwrite its own operands."""
    last_use = {
        register: index
        for index, step in enumerate(steps)
        for operand in step.operands
        for term in operand
        for register in term.registers
    }
    names = {register: register for register in range(fixed)}
    busy_until: dict[int, int] = {}
    result = []
    for index, step in enumerate(steps):
        reading = step.renamed(names)
        if step.target >= fixed:
            name = next(name for name in count(fixed) if busy_until.get(name, 0) <= index)
            names[step.target], busy_until[name] = name, last_use.get(step.target, 0)
        result.append(reading._replace(target=names[step.target]))
    most_terms = max(max(step.term_counts) for step in steps)
    if max(names.values()) >= _MOST_REGISTERS or most_terms > _MOST_TERMS:
        raise TooLarge
    return PackedSteps(result, max(names.values()) + 1 - fixed)
