"""Check an isogeny in a user's own coordinates against Velu's formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from ..._util.coerce import as_bounded
from ..._util.errors import InvalidParameters
from ...formulas._tracing.calls import takes
from ...formulas._tracing.trace import flatten
from .._oracle.curves import AnyPoint, OracleCurve
from .._oracle.search import points_of_order, random_points
from .._oracle.velu import velu
from .._specifications import kinds as _kinds
from .._specifications.cases import Case, Fault, Gravity, Values, malformed
from .calls import name_of, parameter_names, require_call, require_function
from .coordinates import CoordinateMaps, Coordinates, UserCurve, isomorphisms, maps_of
from .curve_search import build_on_curve
from .own_draws import any_point, directed_point, one_of, require, scaled_coordinates, use_curve
from .report import CheckReport
from .runner import Runner

_LARGEST_DEGREE = 128  # the search for a kernel takes time in proportion


class _IsogenyCase:
    """One kernel, the points to push through it, and the verdict on what the user makes of them."""

    def __init__(self, case: Case, check: _IsogenyCheck, curve: UserCurve) -> None:
        self.case, self.check, self.maps = case, check, check.maps
        K = check.marked_kernel(curve) if check.kernel else self._kernel(curve.reference)
        if K is None:
            raise InvalidParameters(
                f"kernel does not give a point of order {check.degree} over {case.field}, with "
                f"the constants {curve.constants}"
            )
        self.phi, named = velu(K), {"K": K}
        # With two points, a sign that depends on the point cannot pass for an isomorphism.
        self.points = [self._point(K), any_point(case, K.curve)] if check.evaluate else []
        for points in [[K, P] for P in self.points] or [[K]]:
            require(check.requires, *points[: check.required_points])
        use_curve(case, self.maps, curve, named | dict(zip("PQ", self.points, strict=False)))
        self.encoded = [scaled_coordinates(case, self.maps, curve, P) for P in self.points]
        case.give(*(() if check.kernel else scaled_coordinates(case, self.maps, curve, K)))
        if require_call(check.construct, len(case.arguments), len(curve.constants), 0):
            case.give(*curve.constants)
        case.judge_all = self.judge

    def _kernel(self, curve: OracleCurve) -> AnyPoint:
        degree, case = self.check.degree, self.case
        kinds = {2: ["x = 0"], 4: ["x = 1", "x = -1"]}.get(degree, []) * self.maps.montgomery
        if kind := case.wanted("K", kinds):
            K = one_of(case, _kinds.special_points(curve, kind))
        else:
            K = one_of(case, points_of_order(curve, degree))
        case.kinds |= _kinds.kinds_of_point(K) & set(kinds)
        return K

    def _point(self, K: AnyPoint) -> AnyPoint:
        case = self.case
        if kind := case.wanted("P", _kinds.KERNEL_KINDS):
            P = _kinds.kernel_point(K, self.check.degree, kind, case.random)
        else:
            P = directed_point(case, K.curve, "P")
        case.kinds |= _kinds.kinds_of_point(P) | _kinds.kinds_in_kernel(P, K, self.phi)
        return P

    def judge(self, results: list[Any]) -> Fault | None:
        size, field, right = len(self.maps.names), self.case.field, self.phi.codomain
        if fault := malformed(results, max(size, len(results))):
            return fault
        values = tuple(map(field, results))
        if (codomain := self.maps.curve(field, values[:size])) is None:
            return Fault(f"its codomain {values[:size]} is not an elliptic curve", Gravity.SINGULAR)
        j, right_j = codomain.reference.j_invariant(), right.j_invariant()
        if j != right_j:
            return Fault(f"its codomain {values[:size]} has j = {j}, not {right_j}")
        if not (routes := isomorphisms(right, codomain)):
            return Fault(f"its codomain {values[:size]} is a twist of the right one", Gravity.TWIST)
        images = [self._image(point, values[size:]) for point in self.encoded]
        faults = [self._judge_route(route, codomain, images) for route in routes]
        return faults[0] if all(faults) else None

    def _image(self, point: Values, constants: Values) -> list[Any] | None:
        evaluate = self.check.evaluate
        assert evaluate is not None
        if not takes(evaluate, len(point) + len(constants)):
            raise InvalidParameters(
                f"{name_of(evaluate)} must take {len(point)} coordinates, then the "
                f"{len(constants)} values that follow the codomain"
            )
        try:
            return list(flatten(evaluate(*point, *constants)))
        except ZeroDivisionError:
            return None

    def _judge_route(
        self, route: Callable[[AnyPoint], AnyPoint], codomain: UserCurve, images: list[Any]
    ) -> Fault | None:
        """The fault if the user's isogeny is taken for Velu's, followed by this isomorphism."""
        for name, P, point, image in zip("PQ", self.points, self.encoded, images, strict=False):
            expected = self.maps.projective(route(self.phi(P)))
            if self.maps.encode(expected, codomain) is None:
                continue
            label = f"the image of {name} = {point}"
            if image is None:
                return Fault(f"it divides by zero for {label}")
            if fault := malformed(image, len(point)) or self.maps.judge(
                label, [self.case.field(value) for value in image], expected, codomain
            ):
                return fault
        return self._judge_next_kernel(route, codomain) if self.check.kernel else None

    def _judge_next_kernel(
        self, route: Callable[[AnyPoint], AnyPoint], codomain: UserCurve
    ) -> Fault | None:
        degree, domain = self.check.degree, self.phi.domain
        if (K := self.check.marked_kernel(codomain)) is None:
            return Fault(f"the kernel on its codomain does not have order {degree}")
        # If two isogenies of degree n^2 agree on a point of order above 4 n^2, they are equal.
        samples = islice(random_points(domain, Random(0)), 3)
        P = next((P for P in samples if _has_order_above(P, 4 * degree**2)), None)
        second = velu(K)
        returns = isomorphisms(domain, UserCurve((), second.codomain, False))
        if P and any(back(degree * P) == second(route(self.phi(P))) for back in returns):
            return Fault("the kernel on its codomain is that of the dual, so a chain turns back")
        return None


def _has_order_above(P: AnyPoint, bound: int) -> bool:
    multiple = P
    return all(multiple := multiple + P for _ in range(bound))


class _IsogenyCheck(NamedTuple):
    construct: Callable[..., Any]
    maps: CoordinateMaps
    degree: int
    evaluate: Callable[..., Any] | None
    kernel: Callable[..., Any] | None
    requires: Callable[..., Any] | None
    required_points: int  # the number that `requires` takes

    def marked_kernel(self, curve: UserCurve) -> AnyPoint | None:
        """The point that `kernel` names, if it is on the curve and has the right order."""
        assert self.kernel is not None
        coordinates = list(flatten(self.kernel(*curve.constants)))
        if fault := malformed(coordinates, 2):
            raise InvalidParameters(f"kernel must return an affine (x, y), but {fault.text}")
        try:
            K = curve.reference.point(*coordinates)
        except InvalidParameters:
            return None
        return K if not self.degree * K and _has_order_above(K, self.degree - 2) else None

    def specification(self, case: Case) -> None:
        def build(curve: UserCurve) -> None:
            _IsogenyCase(case, self, curve)

        build_on_curve(case, self.maps, 1 if self.kernel else self.degree, build)


def check_isogeny(
    construct: Callable[..., Any],
    coordinates: Coordinates,
    degree: int,
    *,
    evaluate: Callable[..., Any] | None = None,
    kernel: Callable[..., Any] | None = None,
    requires: Callable[..., Any] | None = None,
    skip: Iterable[str] = (),
    max_examples: int = 100,
    seed: int = 0,
) -> CheckReport:
    """Test a cyclic isogeny, of a degree from 2 to 128, against Velu's formulas.

    `construct` takes the coordinates of a kernel generator K, then the curve's constants if it
    needs them. It returns the codomain's constants, followed by any values that `evaluate` needs.
    `evaluate` takes the coordinates of a point P and those values, and returns the image. The
    codomain may be any curve that is isomorphic to Velu's, and the images must follow it.

    If the curve's form fixes the kernel, as for a radical isogeny, `kernel(*constants)` returns
    its generator as an affine (x, y) on the curve that `to_curve` gives. Then `construct` takes the
    constants alone, and the kernel on its codomain must not be that of the dual.

    `requires` takes (K) or (K, P), and returns whether they meet your preconditions. The other
    options, and the result, are those of `check_formula`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    require_function(construct)
    degree = as_bounded(degree, "degree", 2, _LARGEST_DEGREE)
    maps = maps_of(coordinates)
    if evaluate is not None:
        require_function(evaluate, "a function for evaluate")
    if kernel is not None and not (callable(kernel) and takes(kernel, len(maps.names))):
        raise InvalidParameters(f"kernel must be a function of ({', '.join(maps.names)})")
    required_points = 1 if requires is None else len(parameter_names(requires, "requires"))
    if not 1 <= required_points <= (2 if evaluate else 1):
        raise InvalidParameters("requires must take (K), or (K, P) if there is an evaluate")
    check = _IsogenyCheck(construct, maps, degree, evaluate, kernel, requires, required_points)
    claim = f"an isogeny of degree {degree}" + (f" with {name_of(evaluate)}" if evaluate else "")
    return Runner(construct, check.specification, claim, skip, max_examples, seed).run()
