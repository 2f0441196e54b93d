"""What the group law on the mu4 forms, and the ladder on their Kummer line, must return."""

from __future__ import annotations

from functools import partial

from .._oracle.binary import BinaryCurve, BinaryPoint
from .._oracle.fields import OracleElement
from .binary import Forms, binary_curve, binary_field, binary_point, two_binary_points
from .cases import Case, Excluded, Specification, Values
from .draws import draw_scalar


def _curve(case: Case, form: str) -> tuple[BinaryCurve, OracleElement]:
    """A curve that has the form, and the c for which b = 1/c^8."""
    field = binary_field(case)
    a, c = field(0) if form == "semisplit" else case.element(), case.element(nonzero=True)
    return binary_curve(case, field, a, c**-8), c


def _coordinates(form: str, curve: BinaryCurve, c: OracleElement, P: BinaryPoint | None) -> Values:
    if form == "Kummer":
        return (c * c * P[0], curve.field(1)) if P else (curve.field(1), curve.field(0))
    return Forms(curve, P, c).coordinates(form) if P else tuple(map(curve.field, (1, 1, 0, 1)))


def _double(case: Case, form: str) -> None:
    curve, c = _curve(case, form)
    P = binary_point(case, curve, lambda P: True, infinity=True)
    case.give(*case.scaled(_coordinates(form, curve, c, P)))
    case.give(*((curve.a, c**-4) if form == "twisted" else (c**-4,)))
    case.want_ratio("[2]P", _coordinates(form, curve, c, curve.add(P, P)))


def _sum(case: Case, form: str) -> None:
    curve, c = _curve(case, form)
    P, Q = two_binary_points(case, curve)
    difference = curve.add(P, curve.negate(Q))
    if curve.order_up_to_4(difference) == (4 if form == "semisplit" else 1):
        raise Excluded
    at = partial(_coordinates, form, curve, c)
    case.give(*case.scaled(at(P)), *case.scaled(at(Q)))
    if form == "twisted":
        case.give(curve.a)
    if form == "Kummer":
        case.give(at(difference)[0], c * c)
        case.want_ratio("[2]P", at(curve.add(P, P)))
    case.want_ratio("P + Q", at(curve.add(P, Q)))


def _ladder(case: Case, recover: bool) -> None:
    curve, c = _curve(case, "Kummer")
    P = binary_point(case, curve, lambda P: not recover or bool(P[0]))
    k = case.integer(1, 99) if recover else draw_scalar(case)
    low = curve.multiply(k, P)
    high, at = curve.add(low, P), partial(_coordinates, "Kummer", curve, c)
    if not recover:
        case.give(at(P)[0], c * c, k)
        case.want_ratio("[k]P", at(low))
        case.want_ratio("[k + 1]P", at(high))
    elif low and high:
        case.give(*case.scaled(at(low)), *case.scaled(at(high)), *P, c * c)
        case.want_exactly(f"[{k}]P", *low)
    else:
        raise Excluded


SPECIFICATIONS: dict[str, Specification] = {
    "mu4.twisted_add": partial(_sum, form="twisted"),
    "mu4.twisted_double": partial(_double, form="twisted"),
    "mu4.semisplit_add": partial(_sum, form="semisplit"),
    "mu4.semisplit_double": partial(_double, form="semisplit"),
    "mu4.ladder_step": partial(_sum, form="Kummer"),
    "mu4.ladder": partial(_ladder, recover=False),
    "mu4.ladder_point": partial(_ladder, recover=True),
}
