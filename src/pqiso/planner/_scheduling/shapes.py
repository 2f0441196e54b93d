"""A family of plans with a few knobs, which holds a good start for the local search."""

from math import inf
from typing import NamedTuple

from ..._util.trees import Vector, grow, saved_by_column, subtrees
from .._costs import Costs
from .._machine import Machine
from .._programme import programme
from .births import births_of

LADDER = -1  # as a birth: in column 0, from a ladder


class Shape(NamedTuple):
    ratio: float  # the cost of a multiplication, in evaluations, that the splits are planned for
    lead: float  # columns by which a split is made early, per multiplication still to come
    lag: float  # columns taken off every lead: small subtrees gain nothing from one
    block: float  # the largest split, as a fraction of the chain
    early: float  # scales the splits of column 0, whose subtrees have little time for a lead
    late: float  # scales the splits with no point saved above, which leave cores idle
    tail: float  # shrinks splits and lengthens leads near the end, where little work can wait
    ladders: float  # how many of the first splits come from ladders
    lower: float  # the fraction of the leaves below each of those ladders

    def scaled(self, knob: str, factor: float) -> "Shape":
        least, most, origin = _RANGES[knob]
        value = (getattr(self, knob) - origin) * factor + origin
        return self._replace(**{knob: min(max(value, least), most)})


# (least, most, origin): a knob that can be 0 is scaled about an origin below 0.
_RANGES: dict[str, tuple[float, float, float]] = {
    "ratio": (0.01, 1000, 0),
    "lead": (0, 50, -0.3),
    "lag": (0, 8, -1.5),
    "block": (0.02, 1, 0),
    "early": (0.1, 1.5, 0),
    "late": (0.1, 1.5, 0),
    "tail": (0, 10, -0.5),
    "ladders": (0, 50, -1.5),
    "lower": (0.02, 0.95, 0),
}


def sequential_splits(leaves: int, ratio: float) -> list[int]:
    """The one-core optimum by size. Its cost is convex, so a split grows by at most 1 a leaf."""
    splits, best = [0, 0], [0.0, 0.0]
    b = 1
    for n in range(2, leaves + 1):
        cost = best[b] + b * ratio + best[n - b] + n - b
        if b + 1 < n:
            larger = best[b + 1] + (b + 1) * ratio + best[n - b - 1] + n - b - 1
            if larger < cost:
                b, cost = b + 1, larger
        splits.append(b)
        best.append(cost)
    return splits


def _capped_splits(e: int, cap: int, ratio: float) -> list[list[int]]:
    """The one-core optimum's split, by the number of points already saved and then by size."""
    tables = programme(Costs.checked(e, ratio, 1), cap)
    return [[0, 0, *(tables.split(0, n, s) for n in range(2, e + 1))] for s in range(cap)]


def _within(cap: int, vector: Vector, advance: list[int]) -> list[int]:
    """Cut each advance short where it would push more than `cap` points through an isogeny."""
    saved = list(saved_by_column(vector))
    result = []
    for (first, _, _), wanted in zip(subtrees(vector), advance, strict=True):
        column = first
        while column > max(first - wanted, 0) and saved[column - 1] < cap:
            column -= 1
            saved[column] += 1
        result.append(first - column)
    return result


def shaped_births(machine: Machine, shape: Shape, cap: int | None = None) -> list[int]:
    """The plan of this shape. It tries to save at most `cap` points at once."""
    e = machine.costs.leaves
    splits = sequential_splits(e, shape.ratio)
    capped = _capped_splits(e, cap, shape.ratio) if cap else None
    laddered = []

    def haste(first: int) -> float:
        return 1 + shape.tail * max(4 * first / e - 3, 0)

    def split(first: int, leaves: int, saved: int) -> int:
        if capped and saved + 2 >= len(capped):
            return capped[saved][leaves]
        if machine.ladders and not first and saved < round(shape.ladders):
            below = min(max(round(leaves * shape.lower), 1), leaves - 1)
            laddered.append(e - below)
            return leaves - below
        scale = shape.early if not first else (1 if saved else shape.late) / haste(first)
        size = min((capped[saved] if capped else splits)[leaves] * scale, e * shape.block)
        return min(max(round(size), 1), leaves - 1)

    vector = grow(e, split)
    advance = [
        max(round(shape.lead * haste(first) * (leaves - 1) - shape.lag), 0)
        for first, leaves, _ in subtrees(vector)
    ]
    births = births_of(vector, _within(cap, vector, advance) if cap else advance)
    for row in (*laddered, *thrifty_ladders(machine, births)):
        if machine.ladders[row] < inf:
            births[row] = LADDER
    return births


def thrifty_ladders(machine: Machine, births: list[int]) -> list[int]:
    """Row 0, and the rows whose ladder costs less than the multiplications that it replaces."""
    if not machine.ladders:
        return []
    rows, muls = [0], 0.0
    for row in range(1, len(births)):
        muls += machine.costs.mul[-row]
        if not births[row]:
            if machine.ladders[row] < muls:
                rows.append(row)
            muls = 0
    return rows
