"""The two trees of an instance: from leaves that seem to meet, to a verified isogeny."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from .._curves import FieldElement, Fp2
from .._models.montgomery_plans import first_splits
from .._native.cssi import Forest, Words, fingerprint
from .._native.engine import Engine
from . import _graph
from ._instance import Instance

Pair = tuple[int, int]


def _pair(x: FieldElement) -> Pair:
    return x.re, x.im


class Meeting:
    """The start's tree down to depth `near`, and the target's down to the rest of e."""

    def __init__(self, instance: Instance, near: int, engine: Engine, threads: int) -> None:
        self.instance, self.depths = instance, (near, instance.e - near)
        self._field, self._engine, self._threads = Fp2(instance.p), engine, threads
        self._trees = [
            _graph.Tree(self._field(*A), instance.ell, instance.e)
            for A in (instance.start, instance.target)
        ]

    def _forests(self, raised: int) -> list[Forest]:
        p, ell, forests = self.instance.p, self.instance.ell, []
        splits = first_splits(ell, max(self.depths))
        for tree, depth in zip(self._trees, self.depths, strict=True):
            tops = tree.tops(depth - raised)
            nodes = [[_pair(_graph.affine(x)) for x in (top.curve, *top.basis)] for top in tops]
            forests.append(
                Forest.planted(
                    p, ell, tops[0].height, nodes, splits, self._engine.backend, self._threads
                )
            )
        return forests

    @cached_property
    def forests(self) -> list[Forest]:
        """The two trees in native form, each as the subtrees under its roots."""
        return self._forests(0)

    @cached_property
    def _parents(self) -> list[Forest]:
        return self._forests(1)

    @cached_property
    def _double_edges(self) -> Words:
        invariants = _graph.double_edge_invariants(self._field, self.instance.ell)
        return np.array([fingerprint(self.instance.p, _pair(j)) for j in invariants], np.uint64)

    def _plausible(self, pairs: Words) -> list[Pair]:
        """Drop, at native speed, false matches and paths that turn back in the middle.

        A target that is close to the start gives as many of the latter as there are leaves.
        """
        near, far = (forest.prints(pairs[:, side]) for side, forest in enumerate(self.forests))
        keep = near == far
        if min(self.depths):
            before, after = (
                forest.prints(pairs[:, side] % np.uint64(forest.leaves))
                for side, forest in enumerate(self._parents)
            )
            keep &= (before != after) | np.isin(near, self._double_edges)
        return sorted(map(tuple, pairs[keep].tolist()))

    def first_solution(self, pairs: Words) -> Pair | None:
        """The first of these (start leaf, target leaf) rows that solves the instance."""
        if not len(pairs):
            return None
        return next((pair for pair in self._plausible(pairs) if self.isogeny(pair)), None)

    def isogeny(self, pair: Pair) -> tuple[list[Pair], Pair] | None:
        """The path and the kernel's x for two leaves, if they give a solution.

        The answer does not rest on the search: the path is computed again from the kernel.
        """
        start, target = self._trees
        down, up = start.path(self.depths[0], pair[0]), target.path(self.depths[1], pair[1])
        leaf = start.leaf_along(down + up[-2::-1]) if down[-1] == up[-1] else None
        if leaf is None:
            return None
        path = [curve.j_invariant() for curve in start.isogeny(leaf).curves()]
        if path[-1] != target.top.j:
            return None
        return list(map(_pair, path)), _pair(start.kernel(leaf))
