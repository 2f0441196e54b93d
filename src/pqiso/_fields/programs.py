"""Native programs over one of the user's fields."""

from __future__ import annotations

from functools import lru_cache
from numbers import Rational
from typing import TYPE_CHECKING

from .._compiler.builder import Builder, Element
from .._compiler.layout import Layout
from .._compiler.routine import Routine
from .._native.engine import Engine, resolve
from .._native.lane_choice import Work, lanes_cost
from .._native.program import PACKED_HEADROOM, Program
from .._util import tuning
from .._util.errors import PqisoError
from .base import FieldContext
from .errors import DivisionByZero

if TYPE_CHECKING:
    from ..formulas._tracing.trace import Constant


def constant_in(inside: FieldContext, constant: Constant) -> Element:
    """A constant that a formula captured, as an element of the field."""
    value, inverted = constant
    try:
        if isinstance(value, Rational):
            element = inside.member(value.numerator) / inside.member(value.denominator)
        else:
            element = inside.member(value)
        element = element.inverse() if inverted else element
    except DivisionByZero:
        raise DivisionByZero(
            f"the formula divides by a constant that is zero in {inside.name}"
        ) from None
    except PqisoError as error:
        raise type(error)(f"a constant of the formula does not fit: {error}") from None
    return tuple(element.coefficients)


def engine_for(inside: FieldContext, engine: Engine | None) -> Engine:
    return inside.engine if engine is None else resolve(engine)


def layout_for(
    inside: FieldContext, routine: Routine, engine: Engine, items: int | None = None
) -> Layout:
    """For one call that is mostly that routine, or for a batch of that many items."""
    p = int(inside.p)

    def layout(work: Work | None) -> Layout:
        if items is None:
            return Layout.for_call(engine, p, work)
        return Layout.for_batch(engine, p, items, work)

    packed = layout("wide")
    return packed if packed.packed and _packing_pays(inside, routine, packed) else layout(None)


@lru_cache(maxsize=128)
def _packing_pays(inside: FieldContext, routine: Routine, layout: Layout) -> bool:
    """Only Fp and Fp[i] can be packed. A formula may be too narrow to gain, unless it is over Fp[i]
    on lanes as fast as those that the packed costs were measured on."""
    can = inside.degree == 1 or (inside.degree, inside.non_residue) == (2, -1)
    if not can or inside.p.bit_length() < tuning.LEAST_PACKED_BITS:
        return False
    slowness = lanes_cost(layout.backend, int(inside.p)) / tuning.PACKED_COSTS_LANES_COST
    if inside.degree == 2 and slowness <= 1:
        return True
    return routine.cost(True) * slowness < routine.cost(False)


class FieldBuilder(Builder):
    """A builder for programs over one of the user's fields."""

    def __init__(self, inside: FieldContext) -> None:
        super().__init__(int(inside.p), inside.degree, embed=lambda c: constant_in(inside, c))
        self._inside = inside

    def finish(self, layout: Layout) -> Program:
        field = self._inside.native_field(layout.backend, PACKED_HEADROOM * layout.packed)
        return self.program(field, layout.packed)
