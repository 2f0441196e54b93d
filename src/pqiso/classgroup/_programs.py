"""The two native programs of an action.

The first does all the work on the curve, with one generator of the kernel as an item. It writes
what the gluing reads of each multiple that the plan keeps, and that is the second one's input. The
second is the chain.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from .._compiler.builder import Builder, Values
from .._compiler.chain import Chain, Coordinates
from .._compiler.layout import Layout
from .._compiler.routine import Routine
from .._compiler.shapes import routine
from .._models.theta_terms import point_shape, step_model
from .._native.program import Program
from .._util import tuning
from .._util.coerce import encode_integers
from ..formulas._theta import any_dimension as theta
from ..formulas._theta import four_copies as formulas

_POINT = point_shape(4)

# The low bits of an item's key. Those of its two ladders follow.
IS_SECOND, IS_ON_TWIST, THIRD_MOVES, FOURTH_MOVES, FLAG_BITS = range(5)


class _OnTheCurve(Routine):
    """Only the price of doubling a generator in the first program, beside that on a variety."""

    def __init__(self, on_variety: Routine) -> None:
        self._on_variety = on_variety

    def cost(self, packed: bool) -> float:
        return round(self._on_variety.cost(packed) * tuning.FIRST_COLUMN_SHARES[bool(packed)], 2)

    def beside(self, other: Routine) -> None:
        return None


@cache
def _chain(n: int) -> Chain:
    generic, second = (
        step_model(4, 1, formulas.later_step),
        step_model(4, 1, formulas.second_step, from_null=True),
    )
    assert generic.multiply
    first = generic._replace(
        coordinates=Coordinates("four curves"),
        multiply=_OnTheCurve(generic.multiply),
        construct=routine(formulas.first_step, f"{f'{_POINT} ' * 6} -> {_POINT} 1:2 16:2", 1),
        prepare=None,
        codomain=second.coordinates,
    )
    return Chain([first, second, *[generic] * (n - 2)])


def _key_bytes(n: int) -> int:
    return (FLAG_BITS + 2 * (n + 3) + 7) // 8


def first_column_keys(matrix: Sequence[int], n: int) -> bytes:
    """The keys of the four items of one action, from the matrix of its kernel."""
    s11, s12, s21, s22 = matrix
    moves = bool((s11 - s21) & 4) << THIRD_MOVES | bool((s12 - s22) & 4) << FOURTH_MOVES
    keys = []
    for j, (s, t) in enumerate([(s11, s12), (s21, s22), (s11, s21), (s12, s22)]):
        swaps = (s ^ s << 1) | (t ^ t << 1) << n + 3
        keys.append(swaps << FLAG_BITS | moves | (j & 1) << IS_SECOND | (j >> 1) << IS_ON_TWIST)
    return encode_integers(keys, _key_bytes(n))


def _write_first_column(builder: Builder, n: int, rows: Sequence[int]) -> None:
    """The input is (x, (A + 2) / 4), (x, A, B), the base as (X, Z, W), the last argument of
    `formulas.terms`, and (x, 1). The output has the terms of each row, of zero, and of T1 - T2."""
    base, curve, start = builder.load_all(2), builder.load_all(3), builder.load_all(3)
    constants, first = builder.load_all(5), builder.load_all(2)
    zero, origin = builder.constants_of((1, 0, 0)), builder.constants_of((0, 1, 0))
    infinity = builder.constants_of((1, 0))

    def either(bit: int, one: Values, other: Values) -> tuple[Values, Values]:
        return builder.select_all(bit, other, one), builder.select_all(bit, one, other)

    def multiple(lowest: int) -> Values:
        """Each bit of the key tells whether the ladder's two points change places."""
        R: Values = infinity
        S: Values = first
        for bit in range(lowest + n + 2, lowest, -1):
            R, S = builder.formula(formulas.ladder_step, "2 2 2 -> 2 2", *either(bit, R, S), base)
        return builder.formula(formulas.recover, "2 2 3 -> 3", *either(lowest, R, S), curve)[0]

    def store_terms(*components: Values) -> None:
        builder.store_all(
            *builder.formula(formulas.terms, "3 3 3 3 5 -> 16", *components, constants)
        )

    points, reached = [start, multiple(FLAG_BITS), multiple(FLAG_BITS + n + 3)], 0
    for row in rows:
        if row > reached:
            points = [
                builder.formula(formulas.double, "3 2 -> 3", R, base, times=row - reached)[0]
                for R in points
            ]
        reached, own = row, either(IS_SECOND, points[0], zero)
        low, high = zip(*(either(IS_ON_TWIST, own[k], points[1 + k]) for k in (0, 1)), strict=True)
        store_terms(*low, *high)
    store_terms(zero, zero, zero, zero)
    negated, moved = builder.formula(formulas.variants, "3 -> 3 3", points[0])
    third = builder.select_all(THIRD_MOVES, origin, zero)
    store_terms(points[0], negated, third, builder.select_all(FOURTH_MOVES, moved, points[0]))


class Programs(NamedTuple):
    """The four outputs of `first_column` for an action, joined, are the input of `chain`. Its
    output is the last null point, and it fails if it met a zero by accident."""

    first_column: Program
    chain: Program
    cores: int


@lru_cache(maxsize=32)
def programs(p: int, n: int, layout: Layout) -> Programs:
    chain = _chain(n)
    layout = chain.layout(p, layout)
    plan = chain.plan(p, layout)
    rows = chain.first_rows(plan)
    first = Builder(p, degree=1, key_bytes=_key_bytes(n))
    _write_first_column(first, n, rows)

    builder, size = Builder(p, degree=1), first.output_bytes // (len(rows) + 2)

    def load(place: int, generator: int) -> Values:
        builder.input_bytes = generator * first.output_bytes + place * size
        return builder.load_all(16)

    curve = [*load(len(rows), 0), *load(len(rows) + 1, 0)]
    end = chain.write(builder, layout, curve, lambda row, j: load(rows.index(row), j), plan=plan)
    builder.input_bytes = 4 * first.output_bytes
    *constants, witness = end.codomain.bundles
    builder.require_all([witness], zero=False)
    builder.store_all(*builder.formula(theta.codomain, f"16:2 -> {_POINT}", constants))
    return Programs(
        first.program(layout._replace(packed=False).field(p, 1)),
        builder.program(layout.field(p, 1), layout.packed),
        layout.cores,
    )
