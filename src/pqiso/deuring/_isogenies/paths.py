"""From a supersingular j-invariant back to an ideal, by a search in the graph of 2-isogenies.

Two breadth-first searches, from E0 and from the curve, meet after about sqrt(p) steps. The ideal
then follows the path one step at a time: of the ideals that continue it, we take one whose curve is
the next. Conjugate j-invariants have the same ring of endomorphisms, so we do not tell them apart.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._fields import FieldElement, NoSolution, context, roots
from ..._native.deuring import neighbours
from ..._util import tuning
from .._quaternions import classes
from .._quaternions.elements import table_of
from .._quaternions.ideals import LeftIdeal
from .._quaternions.lattices import span_of
from .sites import translate
from .start import Start

MAX_BITS = 48
_MOST_NODES = 1 << 25  # in one level, which is some sixteen times what the largest prime needs
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)  # for fingerprints

Key = tuple[int, int]


def _key(j: FieldElement) -> Key:
    return j.re, min(j.im, -j.im % j.field.p)


class _Search:
    """The levels of a breadth-first search. Each is the j-invariants, and where each came from."""

    def __init__(self, j: FieldElement) -> None:
        self._p, inside = j.field.p, context(j.field)
        self._field = inside.native_field(inside.engine.backend)
        cubic = [
            ((j - 162000) * j + 8748000000) * j - 157464000000000,
            (1488 * j + 40773375) * j + 8748000000,
            (1488 - j) * j - 162000,
            j.field(1),
        ]
        self.levels: list[tuple[Any, Any]] = []
        self._append(np.array([(j.re, j.im)], np.uint64), np.zeros(1, np.uint32))
        self._first = np.array([(root.re, root.im) for root in roots(cubic)], np.uint64)

    def _append(self, nodes: Any, parents: Any) -> None:
        smaller = np.minimum(nodes[:, 1], np.uint64(self._p) - nodes[:, 1])
        prints = nodes[:, 0] * _MIXERS[0] + smaller * _MIXERS[1]
        self.prints, kept = np.unique(prints, return_index=True)
        self.levels.append((nodes[kept], parents[kept]))

    def advance(self, tick: Callable[[int], object]) -> None:
        """Add a level."""
        if len(self.levels) == 1:
            return self._append(self._first, np.zeros(len(self._first), np.uint32))
        (older, _), (nodes, parents) = self.levels[-2:]
        chunks = []
        for at in range(0, len(nodes), tuning.PATH_NODES_AT_ONCE):
            part = slice(at, at + tuning.PATH_NODES_AT_ONCE)
            chunks.append(neighbours(self._field, nodes[part], older[parents[part]]))
            tick(len(chunks[-1]))
        self._append(np.concatenate(chunks), np.arange(2 * len(nodes), dtype=np.uint32) // 2)

    def way_back(self, place: int) -> list[Key]:
        """From a node of the last level to the root."""
        keys = []
        for nodes, parents in reversed(self.levels):
            re, im = map(int, nodes[place])
            keys.append((re, min(im, self._p - im)))
            place = parents[place]
        return keys


def _path(
    first: FieldElement, last: FieldElement, report: Callable[[int, Any], object]
) -> list[Key]:
    """A shortest path."""
    searches, steps = (_Search(first), _Search(last)), 0

    def tick(count: int) -> None:
        nonlocal steps
        report(steps := steps + count, None)

    for _ in range(4 * MAX_BITS):
        near, far = searches
        _, *places = np.intersect1d(
            near.prints, far.prints, assume_unique=True, return_indices=True
        )
        for here, there in zip(*places, strict=True):
            back, onward = near.way_back(here), far.way_back(there)
            if back[0] == onward[0]:
                return back[::-1] + onward[1:]
        smaller = min(searches, key=lambda search: (len(search.prints), len(search.levels)))
        if len(smaller.prints) > _MOST_NODES:
            break
        smaller.advance(tick)
    raise NoSolution("the search found no path from the curve to E0")


def ideal_of(start: Start, j: FieldElement, report: Callable[[int, Any], object]) -> LeftIdeal:
    """A left ideal of the special order whose curve has this j-invariant or its conjugate."""
    table, rng = table_of(start.algebra), random.Random(0)
    path = _path(start.curve.j_invariant(), j, report)
    ideal: LeftIdeal = start.order
    back = None

    def leads_to(candidate: LeftIdeal, key: Key) -> bool:
        return _key(translate(start, candidate, 2, rng, False)[0].curve.j_invariant()) == key

    for done, key in enumerate(path[1:], 1):
        steps = classes.neighbours(table, span_of(ideal), 2)
        *some, last = (
            LeftIdeal(start.algebra, step, start.order) for step in steps if step != back
        )
        back = span_of(2 * ideal)
        ideal = next((step for step in some if leads_to(step, key)), last)
        report(done, len(path) - 1)
    if not leads_to(ideal, _key(j)):
        raise AssertionError("the ideal has left the path")
    return ideal
