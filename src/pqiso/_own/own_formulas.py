"""What `compile` and `ChainModel` share: tracing a user's formula, and programs over a field."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from .._compiler.routine import Routine, bundle_size
from .._compiler.traced import Traced
from .._fields import DivisionByZero, FieldElement, NoSolution
from .._native.program import MAX_OPERANDS
from .._util.errors import InvalidParameters, PqisoError
from ..formulas._tracing.trace import Trace, step_limit

MOST_STEPS = 50_000
# Inputs and constants together, and also results. Each kind may leave a bundle partly empty.
MOST_ELEMENTS = 1000
assert (MAX_OPERANDS - 4) * bundle_size(2) >= MOST_ELEMENTS


def traced(name: str, record: Callable[[], Trace]) -> Trace:
    """The trace that `record` makes, if a routine can be made from it."""
    try:
        with step_limit(MOST_STEPS):
            trace = record()
    except PqisoError as error:
        raise type(error)(f"{name}: {error}") from None
    except (TypeError, AttributeError, ValueError, IndexError) as error:
        reason = str(error).replace("_Symbol", "field element")
        raise InvalidParameters(
            f"{name} failed when it was traced ({reason}). Each argument of a formula is one field "
            "element, and it may only add, subtract, multiply, divide, and take integer powers and "
            "roots"
        ) from error
    constants = {constant.identity for constant in trace.constants.values()}
    inputs = sum(step.op == "input" for step in trace.steps) + len(constants)
    if not trace.outputs or any(constant.value is None for constant in trace.constants.values()):
        raise InvalidParameters(f"{name} must return field elements, but it returns nothing")
    if max(inputs, len(trace.outputs)) > MOST_ELEMENTS:
        raise InvalidParameters(
            f"{name} has {inputs} arguments and constants, and {len(trace.outputs)} results; the "
            f"limit for each is {MOST_ELEMENTS}"
        )
    return trace


def failure(who: str, routines: Iterable[Routine | None]) -> NoSolution:
    """The error for a run that failed. A program does not tell at which step."""
    costs = [routine.trace.cost for routine in routines if isinstance(routine, Traced)]
    if not any(cost.R for cost in costs):
        return DivisionByZero(f"{who} divided by zero")
    other = ", or divided by zero" * any(cost.I for cost in costs)
    return NoSolution(f"{who} took a root that does not exist in the field{other}")


def in_rows(elements: Sequence[FieldElement], width: int) -> list[tuple[FieldElement, ...]]:
    return [tuple(elements[start : start + width]) for start in range(0, len(elements), width)]
