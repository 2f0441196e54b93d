"""What a search reports: its progress, its statistics, and a solution or the lack of one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from .._curves import Curve, Fp2, Point
from .._util.errors import InvalidParameters, PqisoError
from ._estimates import PREDICTED_C1, PREDICTED_C2
from ._instance import Instance


@dataclass(frozen=True)
class Tally:
    """Work done, in a form that adds up over versions, workers and resumed runs."""

    steps: int = 0
    versions: int = 0
    collisions: int = 0
    distinct_collisions: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.steps + other.steps,
            self.versions + other.versions,
            self.collisions + other.collisions,
            self.distinct_collisions + other.distinct_collisions,
        )

    def beside(
        self, predicted: tuple[float, float], method: str, size: int, w: int, seconds: float
    ) -> Statistics:
        """These counts with the predicted steps and versions."""
        counts = self.steps, self.versions, self.collisions, self.distinct_collisions
        return Statistics(method, size, w, *counts, *predicted, seconds)


@dataclass(frozen=True)
class Statistics:
    """The work of a search, beside the thesis's predictions. A step is one leaf's j-invariant.

    `set_size` counts the leaves of both trees, and `w` the table's entries. The versions and the
    collisions are 0 for meet-in-the-middle. `predicted_versions` is the mean to a solution.
    """

    method: str
    set_size: int
    w: int
    steps: int
    versions: int
    collisions: int
    distinct_collisions: int
    predicted_steps: float
    predicted_versions: float
    seconds: float

    @property
    def c1(self) -> float:
        """Collisions in a function version, over w. The prediction is 1.3."""
        return self.collisions / (self.w * max(self.versions, 1))

    @property
    def c2(self) -> float:
        """Distinct collisions in a function version, over w. The prediction is 1.1."""
        return self.distinct_collisions / (self.w * max(self.versions, 1))

    def __str__(self) -> str:
        rows = [
            ("", "measured", "predicted"),
            ("steps", f"{self.steps:,}", f"{self.predicted_steps:,.0f}"),
        ]
        if self.method == "vow":
            rows += [
                ("function versions", f"{self.versions:,}", f"{self.predicted_versions:,.0f}"),
                ("collisions a version", f"{self.c1:.2f}w", f"{PREDICTED_C1:.2f}w"),
                ("distinct collisions", f"{self.c2:.2f}w", f"{PREDICTED_C2:.2f}w"),
            ]
        title = f"{self.method}: {self.set_size:,} points, w = {self.w:,}, {self.seconds:.2f} s"
        return "\n".join([title, *(f"{name:<21}{a:>19}{b:>19}" for name, a, b in rows)])


@dataclass(frozen=True)
class Solution:
    """A verified isogeny. Field elements are (re, im) pairs.

    `path` holds the e + 1 j-invariants from the start to the target, and `kernel_x` is the
    x-coordinate of a point of order ell^e, on the start curve, that generates the kernel.
    """

    instance: Instance
    path: list[tuple[int, int]] = field(hash=False)
    kernel_x: tuple[int, int]
    statistics: Statistics

    @property
    def kernel(self) -> Point:
        """That generator as a point. Its `curve` is the start."""
        # With B = 1 and p = 3 mod 4, a supersingular curve has (p + 1)^2 points, so y exists.
        field = Fp2(self.instance.p)
        return Curve(field, field(self.instance.start)).lift_x(self.kernel_x)


class NotFound(PqisoError):
    """The search ended with no isogeny. If it was `exhaustive`, there is none."""

    def __init__(self, message: str, exhaustive: bool, statistics: Statistics) -> None:
        super().__init__(message)
        self.exhaustive, self.statistics = exhaustive, statistics

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.exhaustive, self.statistics)


class InvalidCheckpoint(InvalidParameters):
    """A checkpoint file is damaged, or belongs to another search. It was left as it is."""


@dataclass(frozen=True)
class Progress:
    """Steps done in a stage ("precompute", "table" or "search"), and the time that is left.

    In a golden collision search `total` is only the mean, and `done` may pass it.
    """

    stage: str
    done: int
    total: int
    seconds_left: float | None


Listener = Callable[[Progress], object]


class Stage:
    """Tells a listener how one stage is going."""

    def __init__(
        self,
        listener: Listener | None,
        name: str,
        total: float,
        done: int = 0,
        lottery: bool = False,
    ) -> None:
        self._listener, self._name, self._total = listener, name, round(total)
        self._lottery, self._first, self._began = lottery, done, monotonic()

    def report(self, done: int) -> None:
        if self._listener is None:
            return
        # Function versions are independent trials: those that failed bring the end no closer.
        left = self._total if self._lottery else max(self._total - done, 0)
        pace = (monotonic() - self._began) / (done - self._first) if done > self._first else None
        self._listener(Progress(self._name, done, self._total, pace and left * pace))
