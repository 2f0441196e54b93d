"""What formulas on y^2 + xy = x^3 + ax^2 + b must return: lambda coordinates and the mu4 forms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from .._oracle.binary import MODULI, BinaryCurve, BinaryField, BinaryPoint
from .._oracle.fields import OracleElement
from .cases import Case, Excluded, Fault, Specification, Values, show

_ABOVE_F4 = tuple(degree for degree in MODULI if degree % 2 == 0)
_KINDS = {1: "infinity", 2: "order 2", 4: "order 4"}
_PAIRS = {1: "equal points", 2: "difference of order 2", 4: "difference of order 4"}
_field_of_degree = cache(partial(BinaryField, 2))


def binary_field(case: Case, degrees: Iterable[int] = MODULI) -> BinaryField:
    # A directed case takes a field in which a wrong result is unlikely to be right by chance.
    choices = [degree for degree in degrees if degree > 6 or not case.focus]
    case.field = field = _field_of_degree(choices[case.integer(0, len(choices) - 1)])
    return field


def binary_curve(case: Case, field: BinaryField, a: OracleElement, b: OracleElement) -> BinaryCurve:
    if case.focus and case.focus.kind.endswith("order 4") and b != 1:
        a = a * a + a  # such points need an a of trace 0; with b = 1, the formula may fix a
    case.notes.append(f"curve: y^2 + xy = x^3 + a x^2 + b with a = {a}, b = {b}")
    return BinaryCurve(field, a, b)


def _any_curve(case: Case) -> BinaryCurve:
    field = binary_field(case)
    return binary_curve(case, field, case.element(), case.element(nonzero=True))


def _lifts(case: Case, curve: BinaryCurve, xs: Iterable[OracleElement]) -> Iterator[BinaryPoint]:
    negate = case.integer(0, 1)
    return ((x, x + y if negate else y) for x, y in filter(None, map(curve.lift, xs)))


def _of_order(case: Case, curve: BinaryCurve, kind: str) -> Iterator[BinaryPoint]:
    """The points of order 2 and 4 have x = 0 and x^4 = b."""
    return _lifts(case, curve, [curve.b.sqrt().sqrt() if kind.endswith("4") else curve.field(0)])


def binary_point(
    case: Case,
    curve: BinaryCurve,
    accept: Callable[[BinaryPoint], bool],
    name: str = "P",
    infinity: bool = False,
) -> Any:
    """A point that meets the precondition. With `infinity`, it may be None."""
    field, kind = curve.field, case.wanted(name, list(_KINDS.values())[not infinity :])
    point = None
    if kind != "infinity":
        first = case.integer(0, field.order - 1)
        every = (field.element(first + offset) for offset in range(field.order))
        points = _of_order(case, curve, kind) if kind else _lifts(case, curve, every)
        if (point := next(filter(accept, points), None)) is None:
            raise Excluded
    case.notes.append(f"{name} = {point or 'infinity'}")
    case.kinds |= {kind for order, kind in _KINDS.items() if order == curve.order_up_to_4(point)}
    return point


def two_binary_points(case: Case, curve: BinaryCurve) -> tuple[Any, Any]:
    P = binary_point(case, curve, lambda P: True, infinity=True)
    if (kind := case.wanted("P and Q", [*_PAIRS.values(), "opposite points"])) is None:
        Q = binary_point(case, curve, lambda Q: True, "Q", infinity=True)
    else:
        shift = next(_of_order(case, curve, kind), None) if "order" in kind else None
        Q = curve.negate(P) if kind == "opposite points" else curve.add(P, shift)
        case.notes.append(f"Q = {Q or 'infinity'}")
    apart = curve.order_up_to_4(curve.add(P, curve.negate(Q)))
    case.kinds |= {kind for order, kind in _PAIRS.items() if order == apart}
    case.kinds |= {"opposite points"} if curve.negate(P) == Q else set()
    return P, Q


def _has_lambda(point: BinaryPoint | None) -> bool:
    return point is not None and bool(point[0])


def _lambda(point: BinaryPoint | None) -> Values:
    assert point is not None
    x, y = point
    return x, x + y / x, x.field(1)


def _to_lambda(case: Case) -> None:
    P = binary_point(case, _any_curve(case), _has_lambda)
    case.give(*P)
    case.want_ratio("P", _lambda(P))


def _from_lambda(case: Case) -> None:
    P = binary_point(case, _any_curve(case), _has_lambda)
    case.give(*case.scaled(_lambda(P)))
    case.want_exactly("P", *P)


def _double(case: Case) -> None:
    curve = _any_curve(case)
    P = binary_point(case, curve, lambda P: _has_lambda(curve.add(P, P)))
    case.give(*case.scaled(_lambda(P)), curve.a)
    case.want_ratio("[2]P", _lambda(curve.add(P, P)))


def _sum(case: Case, affine: bool) -> None:
    curve = _any_curve(case)
    P = binary_point(case, curve, _has_lambda)
    Q = binary_point(
        case, curve, lambda Q: Q[0] not in (0, P[0]) and _has_lambda(curve.add(P, Q)), "Q"
    )
    case.give(*case.scaled(_lambda(P)))
    case.give(*(_lambda(Q)[:2] if affine else case.scaled(_lambda(Q))))
    case.want_ratio("P + Q", _lambda(curve.add(P, Q)))


def _tau_bar(case: Case, affine: bool) -> None:
    field = binary_field(case, _ABOVE_F4[1:])  # over F4 itself, the only finite point has x = 0
    u = field.quadratic_roots[field(1)]
    a, c = (u + case.integer(0, 1) for _ in range(2))
    x, y = P = binary_point(case, binary_curve(case, field, a, field(1)), _has_lambda)
    image = _lambda((x * x, y * y + c * x * x))
    if affine:
        case.give(*_lambda(P)[:2], c)
        case.want_exactly("t(P)", *image[:2])
    else:
        case.give(*case.scaled(_lambda(P)), c)
        case.want_ratio("t(P)", image)


@dataclass(frozen=True)
class Forms:
    """A point in each model of its curve. All but "twisted" and "affine" need a = 0, b = 1/c^8."""

    curve: BinaryCurve
    point: BinaryPoint
    c: OracleElement

    def coordinates(self, form: str) -> Values:
        (x, y), c, one = self.point, self.c, self.curve.field(1)
        X0, X1, X3 = x * x, x * x + y, x * x + x + y
        return {
            "affine": (x, y),
            "Weierstrass": (x, y, one),
            "shifted Weierstrass": (x, y + c**-4, one),
            "twisted": (X0, X1, one, X3),
            "semisplit": (X0, X1, c**-4, X3),
            "split": (X0, X1 / c, c**-4, X3 / c),
        }[form]

    def holds(self, form: str, got: Values) -> bool:
        """Whether the equations of a mu4 form hold."""
        (X0, X1, X2, X3), a, b, c = got, self.curve.a, self.curve.b, self.c
        if form == "twisted":
            return X0**2 + b * X2**2 == X1 * X3 + a * X0 * X2 and (X1 + X3) ** 2 == X0 * X2
        first, second = (1, c**4) if form == "semisplit" else (c * c, c * c)
        return first * X1 * X3 == (X0 + X2) ** 2 and second * X0 * X2 == (X1 + X3) ** 2


def _form_map(case: Case, source: str, target: str, constant: str | None = None) -> None:
    """`constant` names the last argument: c, s = c^4, or b where b^3 = 1."""
    if constant is None:
        curve, c = _any_curve(case), case.field(1)
    else:
        field = binary_field(case, _ABOVE_F4 if constant == "b" else MODULI)
        c = case.element(nonzero=True)
        if constant == "b":
            c **= (field.order - 1) // 3
        curve = binary_curve(case, field, field(0), c**-8)
    forms = Forms(curve, binary_point(case, curve, bool), c)
    given = forms.coordinates(source)
    case.give(*(given if source == "affine" else case.scaled(given)))
    if constant is not None:
        case.give({"c": c, "s": c**4, "b": curve.b}[constant])
    case.want_ratio("the point", forms.coordinates(target))
    if (want := case.wants[-1]).size == 4:

        def judge(got: Values) -> Fault | None:
            if forms.holds(target, got):
                return want.judge(got)
            return Fault(f"{show(got)} does not satisfy the equations of the {target} form")

        case.wants[-1] = want._replace(judge=judge)


SPECIFICATIONS: dict[str, Specification] = {
    "koblitz.to_lambda": _to_lambda,
    "koblitz.from_lambda": _from_lambda,
    "koblitz.double": _double,
    "koblitz.add": partial(_sum, affine=False),
    "koblitz.add_affine": partial(_sum, affine=True),
    "koblitz.tau_bar": partial(_tau_bar, affine=False),
    "koblitz.tau_bar_affine": partial(_tau_bar, affine=True),
}
for _name, _source, _target, _constant in (
    ("from_weierstrass", "affine", "twisted", None),
    ("to_weierstrass", "twisted", "Weierstrass", None),
    ("split_to_semisplit", "split", "semisplit", "c"),
    ("semisplit_to_split", "semisplit", "split", "c"),
    ("semisplit_to_plain", "semisplit", "twisted", "s"),
    ("plain_to_semisplit", "twisted", "semisplit", "s"),
    ("split_to_weierstrass", "split", "shifted Weierstrass", "c"),
    ("semisplit_from_weierstrass", "affine", "semisplit", "b"),
    ("semisplit_to_weierstrass", "semisplit", "Weierstrass", "s"),
):
    SPECIFICATIONS[f"mu4.{_name}"] = partial(
        _form_map, source=_source, target=_target, constant=_constant
    )
