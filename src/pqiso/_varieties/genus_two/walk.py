"""Walks of (2,2)-isogenies that never go back, at three square roots a step."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import SupportsIndex

from ..._compiler.builder import Values
from ..._compiler.layout import Layout
from ..._fields import (
    FieldBuilder,
    FieldContext,
    FieldElement,
    NoSolution,
    context_of,
    sqrt_or_none,
)
from ..._native.program import Program
from ..._util import tuning
from ..._util.coerce import as_integers, describe
from ..._util.errors import InvalidParameters
from ...formulas._theta.any_dimension import hadamard, terms, times
from ...formulas._theta.steps import radical_step

MAX_STEPS = 1 << 20

Null = tuple[FieldElement, ...]


def as_digits(given: Iterable[SupportsIndex]) -> tuple[int, ...]:
    digits = as_integers(given, "digits", MAX_STEPS)
    for index, digit in enumerate(digits):
        if not 0 <= digit < 8:
            raise InvalidParameters(
                f"digits[{index}] is {describe(digit)}, but each must be from 0 to 7"
            )
    return digits


@lru_cache(maxsize=32)
def _program(inside: FieldContext, steps: int, layout: Layout) -> Program:
    builder = FieldBuilder(inside)
    null: Values = builder.load_all(4)
    for _ in range(steps):
        (null,) = builder.formula(radical_step, "4 3 -> 4", null, builder.load_all(3))
    builder.store_all(null)
    return builder.finish(layout)


def _careful_step(null: Null, turns: Null) -> Null:
    """`radical_step`, where the first term may be zero, as it is on some products."""
    squares = terms(null)
    if squares[0]:
        return radical_step(null, turns)
    pivot = next(filter(None, squares))
    return hadamard((squares[0], *times(turns, tuple((pivot * s).sqrt() for s in squares[1:]))))


def walk(null: Null, digits: Sequence[int]) -> Null:
    """A digit turns the coordinates of the dual null point, which chooses the next kernel."""
    if not digits:
        return null
    inside = context_of(null[0])
    if (i := sqrt_or_none(-inside.one)) is None:
        raise NoSolution(f"a walk needs a square root of -1, which {inside.name} lacks; use Fp2")
    units = inside.one, i
    turns = [(s, t, sign * s * t) for sign in (1, -1) for t in units for s in units]
    encoded = list(map(inside.encode, turns))
    layout = Layout.for_call(inside.engine, int(inside.p), None)._replace(cores=1)
    null = hadamard(times((inside.one, *turns[digits[0]]), hadamard(null)))
    following = (*digits[1:], 0)
    for start in range(0, len(following), tuning.RICHELOT_STEPS_A_CALL):
        part = following[start : start + tuning.RICHELOT_STEPS_A_CALL]
        inputs = inside.encode(null) + b"".join([encoded[digit] for digit in part])
        data, failed = _program(inside, len(part), layout).run(inputs)
        if any(data) and not any(failed):
            null = tuple(inside.decode(data))
            continue
        for index, digit in enumerate(part, start):
            try:
                null = _careful_step(null, turns[digit])
            except NoSolution:
                raise NoSolution(
                    f"the walk cannot follow digits[{index}], because that surface has no theta "
                    f"null point over {inside.name}; every superspecial one over Fp2 has"
                ) from None
    return null
