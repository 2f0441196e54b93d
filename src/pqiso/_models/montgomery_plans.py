"""Strategies for the hand-written loops that walk a chain of Montgomery curves."""

from __future__ import annotations

from collections.abc import Sequence

from .. import planner
from .._util import tuning
from .montgomery import model


def _costs(degree: int, packed: bool) -> tuple[float, float]:
    """Field products to multiply by a degree, and to evaluate an isogeny of that degree."""
    if degree > 5:  # a ladder; Velu's evaluation, or about what square-root Velu's takes
        return 12 * degree.bit_length(), min(2 * degree, 12 * degree**0.75)
    by = model("montgomery", degree)
    assert by.multiply
    evaluation = (packed and by.evaluate.beside(by.evaluate)) or by.evaluate
    return by.multiply.cost(packed), evaluation.cost(packed)


def for_isogenies(
    degrees: Sequence[int], packed: bool = False, extra_points: int = 0
) -> planner.Strategy:
    """For a chain of Montgomery curves. A 2 before a long run of 4s is priced like them."""
    uniform = len(degrees) >= tuning.SHORTEST_UNIFORM_RUN and degrees[1] == degrees[-1]
    priced = [degrees[-1]] * len(degrees) if uniform else degrees
    muls, evals = zip(*(_costs(degree, packed) for degree in priced), strict=True)
    lanes = tuning.PACKED_POINTS if packed else 1
    return planner.optimal(len(degrees), muls, evals, lanes, extra_points)


def first_splits(ell: int, height: int) -> list[int]:
    """For a point of each order ell^n up to ell^height, how often to multiply it by ell at first.

    Levels of degree 2 go in pairs. An odd one is left to the end, where it needs no evaluation.
    """
    unit = 2 if ell == 2 else 1
    sizes = range(2, -(-height // unit) + 1)
    first = {size: for_isogenies([ell**unit] * size).vector[0] for size in sizes}
    return [unit * first[-(-n // unit)] - n % unit if n > unit else 0 for n in range(height + 1)]
