"""Find curves in a user's coordinates that are special, or that have the points a check needs.

The user's family need not hold such a curve over a given field, so the search runs over a fixed
list of small fields, with its own seeds. What it finds is the same on every run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from math import lcm
from random import Random

from ..._util.errors import InvalidParameters
from .._oracle.curves import LongWeierstrassCurve, MontgomeryCurve, OracleCurve
from .._oracle.fields import Fp, Fp2, OracleField
from .._oracle.search import next_prime, points_of_order, supersingular_prime
from .._specifications import kinds as _kinds
from .._specifications.cases import Case, Excluded, Values
from .._strategies import primes_in_class
from .coordinates import CoordinateMaps, UserCurve, scale

_MOST_TRIALS = 12_000  # in one field, which takes about a second
_ATTEMPTS = 24
_COMMON_ORDER = 16
_HOPELESS = 60  # so many refusals from the start mean that the coordinates do not suit the field
# Short Weierstrass curves of each kind, up to twists. y^2 = x^3 - 11x + 14 has the j of A = 6.
_SHORT_FORMS = {"j = 0": (0, 1), "j = 1728": (1, 0), "A = 0": (1, 0), "A = 6": (-11, 14)}


def _random_elements(field: OracleField, random: Random, count: int) -> Values:
    return tuple(field.element(random.randrange(field.order)) for _ in range(count))


def _through_from_curve(
    maps: CoordinateMaps, field: OracleField, drawn: Values, kind: str | None = None
) -> UserCurve | None:
    first, second = drawn
    reference: OracleCurve | None = None
    with suppress(InvalidParameters):  # singular
        if not maps.montgomery:
            if kind:
                a, b = _SHORT_FORMS[kind]
                first, second = (a * first**2, b * first**3) if a and b else (a * first, b * first)
            reference = LongWeierstrassCurve.of(field, (first, second))
        elif (A := _kinds.special_coefficient(field, kind) if kind else first) is not None:
            first, reference = A, MontgomeryCurve(field, A, second)
    return maps.curve_like(reference, (first, second)) if reference else None


def _candidates(
    maps: CoordinateMaps, field: OracleField, kind: str | None, trials: int, random: Random
) -> Iterator[UserCurve | None]:
    size = len(maps.names)
    if maps.from_curve:
        for _ in range(_HOPELESS if kind else trials):
            yield _through_from_curve(maps, field, _random_elements(field, random, 2), kind)
        return
    trials = min(4 * field.order, _MOST_TRIALS) if kind else trials
    if field.order**size <= trials:
        every = list(product(map(field.element, range(field.order)), repeat=size))
        random.shuffle(every)
        yield from (maps.curve(field, constants) for constants in every)
    else:
        yield from (maps.curve(field, _random_elements(field, random, size)) for _ in range(trials))


def _fields(order: int, kind: str | None, variant: int) -> Iterator[OracleField]:
    """Where p = -1 mod 12 `order`, the special curves are supersingular, with that torsion."""
    supersingular = supersingular_prime(lcm(12, order), 40)
    if kind:
        yield Fp(supersingular)
        yield Fp(supersingular_prime(lcm(24, order), 100))
    elif variant % 2:
        yield Fp2(next_prime(2 * variant + 11, 2))
    # Most curves have about p points, and many models force a factor 3 or 4 in that number.
    step = lcm(12, order)
    p = step * (1 + (50 if kind else 100 + 40 * variant) // step) - 1
    for _ in range(8):
        p = next_prime(p + 2, 2)
        yield Fp(p)
    yield Fp2(supersingular)
    if not kind:
        yield from (Fp2(p) for p in (23, 29, 31, 37, 41, 43))


@lru_cache(maxsize=1024)
def _search(
    maps: CoordinateMaps, curve_kind: str | None, point_kind: str | None, order: int, variant: int
) -> UserCurve | None:
    def suits(curve: OracleCurve) -> bool:
        if curve_kind == "j = 1728" and isinstance(curve, MontgomeryCurve) and not curve.A:
            return False  # a kind of its own
        return (
            (not curve_kind or curve_kind in _kinds.kinds_of_curve(curve))
            and (not point_kind or bool(_kinds.special_points(curve, point_kind)))
            and (order == 1 or bool(points_of_order(curve, order)))
        )

    if variant % 2 and (curve_kind or order > _COMMON_ORDER):
        # A rare curve is cheaper to find over Fp. Over Fp2 it then has more kernels to choose from.
        curve = _search(maps, curve_kind, point_kind, order, variant - 1)
        if curve is None or curve.reference.field.degree == 2:
            return curve
        field = Fp2(curve.reference.field.p)
        lifted = maps.curve(field, tuple(map(field, curve.constants)))
        return lifted if lifted and suits(lifted.reference) else curve
    for field in _fields(order, curve_kind, variant):
        random, refusals = Random(variant), 0
        candidates = _candidates(maps, field, curve_kind, 8 * (order + 4), random)
        for tried, curve in enumerate(candidates, 1):
            if curve and suits(curve.reference):
                return curve
            refusals += curve is None
            if refusals == tried == _HOPELESS:
                break
    return None


def _rescaled(case: Case, maps: CoordinateMaps, curve: UserCurve) -> UserCurve:
    case.field = curve.reference.field
    if maps.curve_weights is None:
        return curve
    constants = scale(curve.constants, maps.curve_weights, case.element(nonzero=True))
    scaled = maps.curve(case.field, constants)
    if scaled is None or scaled.reference != curve.reference:
        raise InvalidParameters(
            f"curve_weights do not fit: over {case.field}, to_curve gives different curves for "
            f"{curve.constants} and {constants}"
        )
    return scaled


def _any_curve(case: Case, maps: CoordinateMaps) -> UserCurve | None:
    if case.focus:
        p = next_prime(_kinds.large_field().p + 2 * case.integer(0, 200), 2)
    else:
        p = case.draw(primes_in_class(1, 2))
    case.field = field = Fp(p) if case.integer(1, 2) == 1 else Fp2(p)
    if maps.from_curve:
        return _through_from_curve(maps, field, (case.element(), case.element(nonzero=True)))
    return maps.curve(field, tuple(case.element() for _ in maps.names))


def build_on_curve(
    case: Case, maps: CoordinateMaps, order: int, build: Callable[[UserCurve], None]
) -> None:
    """Build the case on a curve that has points of that order, and suits the case's focus.

    `build` raises `Excluded` where the user's preconditions fail. A directed case then moves on to
    another curve, so that its kind is missed only if it is ruled out on all of them.
    """
    curve_kind = case.wanted("curve", _kinds.CURVE_KINDS)
    kind = case.focus.kind if case.focus else None
    point_kind = kind if kind in (*_kinds.POINT_KINDS, *_kinds.PAIR_KINDS) else None
    first = case.integer(0, 31) if order > 1 or case.focus else 0
    for attempt in range(first, first + (_ATTEMPTS if case.focus else 1)):
        if curve_kind or point_kind or order > 1:
            variant = (attempt - first) % 4 if curve_kind else attempt % 32
            if (curve := _search(maps, curve_kind, point_kind, order, variant)) is None:
                break
        elif (curve := _any_curve(case, maps)) is None:
            continue
        with suppress(Excluded):
            return build(_rescaled(case, maps, curve))
        case.start_over()
    raise Excluded
