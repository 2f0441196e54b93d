"""Check a formula in a user's own coordinates against the group law."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ..._util.errors import InvalidParameters
from ...formulas._tracing.calls import takes
from ...formulas._tracing.trace import flatten
from .._oracle.curves import AnyPoint, OracleCurve, OraclePoint
from .._specifications import kinds as _kinds
from .._specifications.cases import Case, Excluded
from .._specifications.draws import draw_scalar
from .calls import parameter_names, require_call, require_function
from .coordinates import Coordinates, UserCurve, maps_of
from .curve_search import build_on_curve
from .own_draws import directed_point, one_of, require, scaled_coordinates, use_curve
from .report import CheckReport
from .runner import Runner


def _as_points(result: Any, what: str) -> list[AnyPoint]:
    points = list(flatten(result))
    if not points or not all(isinstance(point, OraclePoint) for point in points):
        raise InvalidParameters(f"{what} must return a point or a tuple of points")
    return points


def _is_scalar(name: str) -> bool:
    return name[0].islower()


def _arithmetic_inputs(case: Case, curve: OracleCurve, names: list[str]) -> dict[str, Any]:
    point_names = [name for name in names if not _is_scalar(name)]
    points = [directed_point(case, curve, name) for name in point_names]
    if len(points) > 1:
        if kind := case.wanted("two points", _kinds.PAIR_KINDS):
            points[1] = one_of(case, _kinds.partners(points[0], kind))
        case.kinds |= _kinds.kinds_of_pair(points[0], points[1])
    case.kinds = case.kinds.union(*map(_kinds.kinds_of_point, points))
    drawn = iter(points)
    return {
        name: draw_scalar(case, name=name) if _is_scalar(name) else next(drawn) for name in names
    }


def check_arithmetic(
    function: Callable[..., Any],
    coordinates: Coordinates,
    computes: Callable[..., Any],
    *,
    given: Callable[..., Any] | None = None,
    requires: Callable[..., Any] | None = None,
    skip: Iterable[str] = (),
    max_examples: int = 100,
    seed: int = 0,
) -> CheckReport:
    """Test a doubling, an addition, a multiple or a ladder step against the group law.

    `computes` says what the function should return, as in `lambda P, Q: P + Q`. Its parameters
    are points if their names begin with a capital, and otherwise scalars from 0 up, as in
    `lambda P, k: k * P`. It may return a tuple of points.

    The function is called with the coordinates of each point, then the curve's constants if it
    takes them, then the scalars. If it needs other points, `given` lists them all, as in
    `lambda P, Q: (P, Q, P - Q)`. `requires` takes the same parameters, and returns whether they
    meet your preconditions. The other options, and the result, are those of `check_formula`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    require_function(function)
    maps, names = maps_of(coordinates), parameter_names(computes, "computes")
    if all(map(_is_scalar, names)):
        raise InvalidParameters("computes must take a point, whose name begins with a capital")
    for what, other in (("given", given), ("requires", requires)):
        if other is not None and not (callable(other) and takes(other, len(names))):
            raise InvalidParameters(f"{what} must be a function of ({', '.join(names)})")

    def build(case: Case, curve: UserCurve) -> None:
        inputs = _arithmetic_inputs(case, curve.reference, names)
        require(requires, *inputs.values())
        scalars = [value for name, value in inputs.items() if _is_scalar(name)]
        points = [value for name, value in inputs.items() if not _is_scalar(name)]
        if given:
            points = _as_points(given(*inputs.values()), "given")
        results = [maps.projective(P) for P in _as_points(computes(*inputs.values()), "computes")]
        if any(maps.encode(result, curve) is None for result in results):
            raise Excluded
        use_curve(case, maps, curve, inputs)
        for P in points:
            case.give(*scaled_coordinates(case, maps, curve, P))
        width = len(case.arguments) // len(points)
        if require_call(function, len(case.arguments), len(curve.constants), len(scalars)):
            case.give(*curve.constants)
        case.give(*scalars)
        for number, result in enumerate(results, 1):
            label = f"result {number}" if len(results) > 1 else "the result"
            case.want(width, partial(maps.judge, label, point=result, curve=curve))

    def specification(case: Case) -> None:
        build_on_curve(case, maps, 1, partial(build, case))

    return Runner(function, specification, "right", skip, max_examples, seed).run()
