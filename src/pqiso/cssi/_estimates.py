"""What the generic attacks cost at any size (thesis 6.5). Every cost is a base-2 logarithm."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from .._util.coerce import as_bounded
from .._util.errors import InvalidParameters
from ._graph import as_ell, leaf_count

NOTE = (
    "These generic attacks are not what broke SIDH and SIKE. The torsion-point attacks of 2022"
    " recover a key from the auxiliary points in polynomial time, at every parameter size."
)
MAX_EXPONENT = 100_000
# Collisions and distinct collisions for each table cell and function version (thesis, Remark 16).
PREDICTED_C1, PREDICTED_C2 = 1.3, 1.1

# (processors, space) in the rows of Tables 6.4 and 6.5.
_BUDGETS = ((48, 64), (48, 80), (64, 80))


@dataclass(frozen=True)
class Cost:
    """One attack, in base-2 logarithms. The unit of time is one isogeny of half the degree.

    `space` counts table entries; it is None where the processors are all the memory there is.
    """

    attack: str
    processors: float
    space: float | None
    total: float
    quantum: bool = False

    @property
    def calendar(self) -> float:
        """The elapsed time, with every processor at work."""
        return self.total - self.processors


@dataclass(frozen=True)
class Estimate:
    """The cost of each generic attack on an isogeny of degree ell^e, by name."""

    e: int
    ell: int
    costs: Mapping[str, Cost] = field(hash=False)

    def __getitem__(self, attack: str) -> Cost:
        return self.costs[attack]

    def __reduce__(self) -> tuple[Any, ...]:
        return _estimate_from, (self.e, self.ell, tuple(self.costs.values()))

    def __str__(self) -> str:
        lines = [
            f"{cost.attack}: total time 2^{cost.total:.1f}, calendar time 2^{cost.calendar:.1f}"
            + ("" if cost.space is None else f", space 2^{cost.space:.1f}")
            for cost in self.costs.values()
        ]
        return "\n".join([*lines, NOTE])


class OutOfReach(InvalidParameters):
    """The search would not fit its memory budget or its limit on steps. See `estimate`."""

    def __init__(self, message: str, estimate: Estimate) -> None:
        super().__init__(message)
        self.estimate = estimate

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.estimate)


def _estimate_from(e: int, ell: int, costs: tuple[Cost, ...]) -> Estimate:
    return Estimate(e, ell, MappingProxyType({cost.attack: cost for cost in costs}))


def _logarithm(value: Any, what: str) -> float:
    if isinstance(value, float):
        if not 1 <= value < math.inf:
            raise InvalidParameters(f"{what} must be at least 1, not {value}")
        return math.log2(value)
    return math.log2(as_bounded(value, what, 1))


def estimate(e: int, ell: int = 2, *, processors: float = 1, w: float = 2**80) -> Estimate:
    """The cost of finding an ell^e-isogeny with that many processors and `w` table entries.

    The attacks are "mitm" (which ignores `w`), "mitm-tradeoff", "vow", "mesh", and the quantum
    "tani" and "grover". As in the thesis, communication is free and constants are dropped.
    """
    e, ell = as_bounded(e, "e", 1, MAX_EXPONENT), as_ell(ell)
    m, space = _logarithm(processors, "processors"), _logarithm(w, "w")
    near, far = (math.log2(leaf_count(ell, depth)) for depth in (e // 2, e - e // 2))
    n = e // 2 * math.log2(ell)  # the thesis's round figure for N, the leaves of one tree
    m = min(m, n)  # a processor for each leaf is the most that helps
    # Depth-first search is (e/12.4) log2 e times cheaper than an isogeny a leaf (6.3.2, ell = 2).
    bits = e * math.log2(ell)
    saving = math.log2(max(1.0, bits * math.log2(bits) / 12.4))
    table, cells = min(space, near), min(space, n)
    costs = (
        Cost("mitm", m, near, far + 1),
        Cost("mitm-tradeoff", m, table, max(near + far - table, far + 1) - saving),
        Cost("vow", m, cells, 1.5 * n - 0.5 * cells),
        Cost("mesh", m, None, 2 * n - 0.5 * m),
        Cost("tani", 0.0, 2 * n / 3, 2 * n / 3, quantum=True),
        Cost("grover", m, None, n + 0.5 * m, quantum=True),
    )
    return _estimate_from(e, ell, costs)


def security_table(bits: int) -> list[Cost]:
    """The rows of Tables 6.4 and 6.5 for a prime near 2^bits, in whole bits, halves down."""
    e = max(1, as_bounded(bits, "bits", 1, 2 * MAX_EXPONENT) // 2)
    rows = [
        estimate(e, processors=2**m, w=2**w)[attack]
        for attack in ("mitm-tradeoff", "vow", "mesh")
        for m, w in _BUDGETS
    ]
    return [
        Cost(row.attack, row.processors, row.space, math.ceil(row.total - 0.5))
        for row in dict.fromkeys(rows)
    ]
