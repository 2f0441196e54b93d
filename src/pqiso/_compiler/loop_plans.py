"""Strategies for the hand-written loops of the core, each in the form that its loop reads.

Programs get their plans from planning.py, and the loops of one curve model from `_models`.
"""

from __future__ import annotations

from collections.abc import Sequence

from .. import planner
from .._util import tuning


def split_ranks(multiply: Sequence[float], evaluate: Sequence[float]) -> list[int]:
    """For each isogeny of a CSIDH round, a rank for the split just before it.

    A split ranks below those within its two parts. Failed and finished steps drop out at run time,
    and the tree that these ranks give on the rest is the planned one, pruned.
    """
    # A saved point must also lose the prime of each isogeny that it waits for.
    waiting = [m + e for m, e in zip(multiply, evaluate, strict=True)]
    ranks = [0] * len(multiply)
    subtrees = planner.optimal(len(multiply), multiply, waiting).subtrees()
    for rank, (first, leaves, split) in enumerate(subtrees):
        ranks[first + leaves - split] = rank
    return ranks


def for_logarithms(radices: Sequence[int], targets: int, on_curve: bool) -> planner.Strategy:
    """For Pohlig and Hellman's method, with one leaf for each digit.

    Raising to a radix stands for a multiplication, and removing a digit for an evaluation. Mixed
    radices are priced at their mean, since an exact plan would take longer than many logarithms.
    """
    square = tuning.DOUBLING_SHARE if on_curve else tuning.FIELD_COSTS[2][0]

    def power(k: int) -> float:
        return (k.bit_length() - 1) * square + k.bit_count() - 1

    def removal(radix: int) -> float:
        """The mean over the digits, of which zero is free."""
        return sum(1 + power(k) for k in range(1, radix)) / radix if radix < 8 else power(radix)

    shares = {radix: radices.count(radix) / len(radices) for radix in set(radices)}
    raising = sum(share * power(radix) for radix, share in shares.items())
    removing = sum(share * removal(radix) for radix, share in shares.items())
    base = raising * (len(shares) > 1)  # with one radix, the base's powers are in a table
    return planner.optimal(len(radices), targets * raising + base, targets * removing + base)
