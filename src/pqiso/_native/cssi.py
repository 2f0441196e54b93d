"""Handles on the native isogeny trees, hash table and collision search.

Work goes to C in slices of about a tenth of a second at most, so that Ctrl-C is prompt.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._util import tuning
from .core import Pointer, check, ffi, lib, owned, to_words
from .field import NativeField, native_field
from .lane_choice import for_many

Words = NDArray[np.uint64]


def _pointer(array: Words) -> Pointer:
    return ffi.from_buffer("uint64_t[]", array)


def _plain(values: Sequence[int], limbs: int) -> Words:
    return np.frombuffer(ffi.buffer(to_words(values, limbs)), np.uint64)


def _cleared(cells: Words) -> Words:
    """Zero a table a slice at a time: the first touch of a large one takes seconds."""
    for low in range(0, len(cells), tuning.CELLS_A_SLICE):
        cells[low : low + tuning.CELLS_A_SLICE] = 0
    return cells


def fingerprint(p: int, j: tuple[int, int]) -> int:
    """The 64-bit hash by which the native code knows a j-invariant."""
    words = _plain(j, -(-p.bit_length() // 64))
    return int(lib.pqiso_cssi_print(_pointer(words), len(words)))


@dataclass(frozen=True, eq=False)
class Forest:
    """Equal subtrees of one isogeny tree. `data` holds their top nodes, or the leaves' prints."""

    field: NativeField
    ell: int
    height: int
    data: Words
    splits: bytes
    threads: int

    @classmethod
    def planted(
        cls,
        p: int,
        ell: int,
        height: int,
        nodes: Sequence[Sequence[tuple[int, int]]],
        splits: Sequence[int],
        backend: str,
        threads: int,
    ) -> Forest:
        """From nodes that are each (A + 2)/4, x(P), x(Q) and x(P - Q)."""
        field = native_field(p, 2, for_many(backend, p))
        data = _plain([part for node in nodes for x in node for part in x], field.limbs)
        return cls(field, ell, height, data.reshape(len(nodes), -1), bytes(splits), threads)

    @cached_property
    def _struct(self) -> tuple[Pointer, ...]:
        data, splits = _pointer(self.data), ffi.from_buffer("uint8_t[]", self.splits)
        fields = {"field": self.field.pointer, "ell": self.ell, "height": self.height}
        fields |= {"count": len(self.data), "splits": splits}
        fields["prints" if self.data.ndim == 1 else "nodes"] = data
        return ffi.new("pqiso_cssi_forest *", fields), data, splits

    @property
    def pointer(self) -> Pointer:
        return self._struct[0]

    @property
    def leaves(self) -> int:
        return int(len(self.data) * self.ell**self.height)

    @property
    def products_a_step(self) -> float:
        """Roughly what one leaf costs on its own, in products of two limbs."""
        if self.data.ndim == 1:
            return 1
        return (20 + 32 * self.height * math.log2(self.ell)) * self._weight

    @property
    def _weight(self) -> float:
        return max(1, self.field.limbs**2 / 4)

    @property
    def steps_a_call(self) -> int:
        return self.threads * math.ceil(tuning.PRODUCTS_A_SLICE / self.products_a_step)

    def subtrees_a_call(self, height: int) -> int:
        """How many subtrees of this height make a slice of depth-first search."""
        leaves = int(self.ell**height) * self.field.lanes
        cost = tuning.PRODUCTS_A_SEARCHED_LEAF * self._weight * leaves
        return self.threads * self.field.lanes * math.ceil(tuning.PRODUCTS_A_SLICE / cost)

    def prints(self, leaves: Words) -> Words:
        """The prints of any leaves, each by an isogeny of its own."""
        leaves, out = np.ascontiguousarray(leaves), np.empty(len(leaves), np.uint64)
        for low in range(0, len(leaves), self.steps_a_call):
            part = leaves[low : low + self.steps_a_call]
            arguments = _pointer(out[low:]), _pointer(part), len(part), self.threads
            check(lib.pqiso_cssi_walk_var(self.pointer, *arguments))
        return out

    def _descend(self, out: Words, stride: int, top: int, bottom: int, nodes: range) -> None:
        arguments = stride, top, bottom, nodes.start, len(nodes), self.threads
        check(lib.pqiso_cssi_descend_var(self.pointer, _pointer(out), *arguments))

    def subtree_prints(self, height: int, first: int, count: int) -> Words:
        """The prints under `count` nodes of that height: each node's first leaf, then second..."""
        out = np.empty(count * self.ell**height, np.uint64)
        self._descend(out, count, self.height - height, self.height, range(first, first + count))
        return out

    def lowered(self, height: int, report: Callable[[int], object]) -> Forest:
        """The same leaves, with everything above `height` precomputed."""
        if height == self.height > 0:
            return self
        bottom = self.height - height
        levels = min(max(bottom - 4, 0), 10 if self.ell == 2 else 6)
        tops = len(self.data) * self.ell ** (bottom - levels)
        size = tops * self.ell**levels
        out: Words = np.empty((size, self.data.shape[1]) if height else size, np.uint64)
        stride = max(self.subtrees_a_call(levels) // (1 + height), self.threads * self.field.lanes)
        for low in range(0, tops, stride):
            nodes = range(low, min(low + stride, tops))
            self._descend(out[low:], tops, bottom - levels, bottom, nodes)
            report(nodes.stop * self.ell**levels)
        return replace(self, height=height, data=out)


class Table:
    """Leaves numbered below `entries`, by print, in more than that many cells."""

    def __init__(self, entries: int, cells: int, threads: int) -> None:
        self._cells, self._threads = _pointer(_cleared(np.empty(cells, np.uint64))), threads
        self._table = ffi.new("pqiso_cssi_table *", [self._cells, cells, entries.bit_length()])

    def insert(self, prints: Words, leaves: Words) -> None:
        arguments = _pointer(prints), _pointer(leaves), len(leaves), self._threads
        lib.pqiso_cssi_insert_var(self._table, *arguments)

    def find(self, prints: Words, leaves: Words) -> Words:
        """A row (stored leaf, given leaf) for every match, and rarely for a near miss."""
        arguments, room = (_pointer(prints), _pointer(leaves), len(leaves), self._threads), 64
        while True:
            pairs = np.empty((room, 2), np.uint64)
            found = lib.pqiso_cssi_find_var(self._table, _pointer(pairs), room, *arguments)
            if found <= room:
                return pairs[:found]
            room = found


class CollisionSearch:
    """A golden collision search on the leaves of two forests, or on a random function."""

    def __init__(
        self,
        forests: Sequence[Forest] | None,
        *,
        size: int,
        cells: int,
        theta: float,
        trails: int,
        longest: int,
        threads: int,
    ) -> None:
        self._forests = forests  # C keeps pointers into them
        cost = forests[0].products_a_step if forests else 1
        threads = max(1, min(threads, int(trails / theta * cost / tuning.PRODUCTS_A_THREAD)))
        near, far = (forest.pointer for forest in forests) if forests else (ffi.NULL, ffi.NULL)
        threshold = min(int(theta * 2**64), 2**64 - 1)
        self._cells = np.empty(cells, np.uint64)
        fields = [
            near,
            far,
            _pointer(self._cells),
            size,
            cells,
            threshold,
            trails,
            longest,
            threads,
        ]
        search = lib.pqiso_cssi_search_new(ffi.new("pqiso_cssi_settings *", fields))
        self._search = owned(search, lib.pqiso_cssi_search_free)
        self._steps = math.ceil(tuning.PRODUCTS_A_SLICE / cost)
        self._counts, self._found = ffi.new("pqiso_cssi_counts *"), ffi.new("size_t *")
        self._pairs = np.empty((threads * lib.PQISO_CSSI_PAIRS_A_THREAD, 2), np.uint64)

    def begin(self, key: int) -> None:
        _cleared(self._cells)
        lib.pqiso_cssi_search_begin(self._search, key)

    def advance(self) -> tuple[bool, Words]:
        """Run a slice. Returns whether the version is over, and the rows that may be golden."""
        outputs = self._counts, _pointer(self._pairs), self._found
        over = lib.pqiso_cssi_search_advance_var(self._search, *outputs, self._steps)
        return bool(over), self._pairs[: self._found[0]].copy()

    def counts(self) -> tuple[int, int, int]:
        """Steps, collisions and distinct collisions in this version so far."""
        return self._counts.steps, self._counts.collisions, self._counts.distinct
