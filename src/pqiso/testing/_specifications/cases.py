"""One trial of a formula: its arguments, in some coordinates, and what the oracle expects."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from random import Random
from typing import Any, NamedTuple, TypeAlias

from hypothesis import strategies as st

from .._oracle.curves import MontgomeryCurve, MontgomeryPoint, OracleCurve
from .._oracle.fields import OracleElement, OracleField, is_element
from .kinds import kinds_of_curve
from .lines import LineCoordinates, Ratio

Values: TypeAlias = Sequence[OracleElement]
_SALTS = st.integers(0, 1 << 30)


def show(values: Values) -> str:
    """A projective tuple, with its last non-zero entry made 1."""
    pivot = next((value for value in reversed(values) if value), 1)
    return f"({' : '.join(str(value / pivot) for value in values)})"


def proportional(got: Values, expected: Values) -> bool:
    pairs = list(zip(got, expected, strict=False))
    g0, e0 = next(((g, e) for g, e in pairs if e), (0, 0))
    if not e0:
        return len(got) == len(expected) and not any(got)
    return bool(g0) and all(g * e0 == e * g0 for g, e in pairs)


class Gravity(IntEnum):
    """Over a small prime a wrong curve may be a twist by chance, so the gravest fault is shown."""

    SINGULAR = 1
    OTHER_MODEL = 2
    TWIST = 3
    WRONG = 4


class Fault(NamedTuple):
    text: str
    gravity: Gravity = Gravity.WRONG


def _diagnose(A: OracleElement | None, right: MontgomeryCurve) -> Fault:
    if A is None:
        return Fault("that is not an elliptic curve", Gravity.SINGULAR)
    got = MontgomeryCurve(right.field, A, right.B)
    j, right_j = got.j_invariant(), right.j_invariant()
    found = f"A = {A}, not {right.A}"
    if j != right_j:
        return Fault(f"that is a wrong curve: {found}, and j = {j}, not {right_j}")
    if got.is_isomorphic(right):
        text = f"that is another model of the right curve, so key bytes would differ: {found}"
        return Fault(text, Gravity.OTHER_MODEL)
    return Fault(f"that is the twist of the right curve, with the same j: {found}", Gravity.TWIST)


_Judge: TypeAlias = Callable[[Values], Fault | None]


class _Want(NamedTuple):
    """The next `size` results; `judge` returns what is wrong with them, or None."""

    size: int
    judge: _Judge
    optional: bool


def malformed(results: Sequence[Any], size: int) -> Fault | None:
    """A fault unless the results are that many field elements."""
    for value in results:
        if not (isinstance(value, int) or is_element(value)):
            return Fault(f"it returns a {type(value).__name__} where a field element belongs")
    return None if len(results) == size else Fault(f"it returns {len(results)} values, not {size}")


class Focus(NamedTuple):
    """The one input that a directed case makes special, such as "Q", and its kind."""

    name: str
    kind: str


class Excluded(Exception):
    """The inputs that were drawn do not meet the formula's preconditions."""


class Case:
    """Built by a specification, which draws values, then calls `give_*` and `want_*`.

    A random case draws through hypothesis, so that it shrinks. A directed case has a `focus`, and
    draws from `random`, because hypothesis would begin with the simplest value of everything.
    """

    field: OracleField

    def __init__(self, draw: st.DrawFn, focus: Focus | None, seed: int) -> None:
        self.draw, self.focus = draw, focus
        self.random = Random(f"{seed} {focus} {draw(_SALTS)}" if focus else 0)
        self.ell: int | None = None
        self.g = 2
        self.offered: dict[Focus, None] = {}
        self.start_over()

    def start_over(self) -> None:
        self.arguments: list[Any] = []
        self.wants: list[_Want] = []
        self.judge_all: Callable[[list[Any]], Fault | None] | None = None  # in place of `wants`
        self.notes: list[str] = []
        self.kinds: set[str] = set()
        self.has_pole = False  # some ratio is infinite, so a formula that divides cannot serve

    def wanted(self, name: str, kinds: Iterable[str]) -> str | None:
        """Offer to make the named input each of these kinds, and return the one to make now."""
        offers = dict.fromkeys(Focus(name, kind) for kind in kinds)
        self.offered |= offers
        return self.focus.kind if self.focus and self.focus in offers else None

    def integer(self, least: int, most: int) -> int:
        if self.focus:
            return self.random.randint(least, most)
        return self.draw(st.integers(least, most))

    def element(self, nonzero: bool = False) -> OracleElement:
        return self.field.element(self.integer(int(nonzero), self.field.order - 1))

    def use(self, curve: OracleCurve, **named: object) -> None:
        self.field = curve.field
        self.kinds |= kinds_of_curve(curve)
        self.notes.append(f"curve: {curve}")
        self.notes += [f"{name} = {value}" for name, value in named.items()]

    def scaled(self, values: Values) -> Values:
        scale = self.element(nonzero=True)
        return tuple(scale * value for value in values)

    def scaled_ratio(self, ratio: Ratio) -> Values:
        self.has_pole |= not ratio[1]
        return self.scaled(ratio)

    def judge(self, results: list[Any]) -> Fault | None:
        """What is wrong with the function's results, or None."""
        if self.judge_all:
            return self.judge_all(results)
        size = sum(want.size for want in self.wants)
        least = sum(want.size for want in self.wants if not want.optional)
        if fault := malformed(results, size if len(results) != least else least):
            return fault
        values = [self.field(value) for value in results]
        for want in self.wants:
            if values and (fault := want.judge(values[: want.size])):
                return fault
            values = values[want.size :]
        return None

    def copied_arguments(self) -> list[Any]:
        """Arguments whose lists a function may change."""
        return [list(value) if isinstance(value, list) else value for value in self.arguments]

    def want(self, size: int, judge: _Judge, optional: bool = False) -> None:
        self.wants.append(_Want(size, judge, optional))

    def give(self, *values: Any) -> None:
        self.arguments += values

    def give_points(self, coordinates: LineCoordinates, *points: MontgomeryPoint) -> None:
        for point in points:
            self.give(*self.scaled_ratio(coordinates.point(point)))

    def give_curve(self, coordinates: LineCoordinates, curve: MontgomeryCurve) -> None:
        self.give(*self.scaled_ratio(coordinates.curve(curve)))

    def want_ratio(self, label: str, expected: Values) -> None:
        def judge(got: Values) -> Fault | None:
            if proportional(got, expected):
                return None
            return Fault(f"{label} is {show(got)}, but should be {show(expected)}")

        self.has_pole |= not expected[-1]
        self.want(len(expected), judge)

    def want_point(self, coordinates: LineCoordinates, label: str, point: MontgomeryPoint) -> None:
        self.want_ratio(f"{coordinates.letter}({label})", coordinates.point(point))

    def want_exactly(self, label: str, *expected: OracleElement) -> None:
        def judge(got: Values) -> Fault | None:
            if tuple(got) == expected:
                return None
            return Fault(f"{label} is {tuple(got)}, but should be {expected}")

        self.want(len(expected), judge)

    def want_curve(self, coordinates: LineCoordinates, curve: MontgomeryCurve) -> None:
        expected = coordinates.curve(curve)

        def judge(got: Values) -> Fault | None:
            if proportional(got, expected):
                return None
            reason, gravity = _diagnose(coordinates.coefficient(*got), curve)
            return Fault(f"the curve is {show(got)}, not {show(expected)}; {reason}", gravity)

        self.want(2, judge)


Specification: TypeAlias = Callable[[Case], None]
