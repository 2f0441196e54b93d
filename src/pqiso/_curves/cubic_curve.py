"""What Montgomery and Weierstrass curves share: the front door to points, maps and pairings."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex, TypeVar, cast

from .._fields import (
    ElementLike,
    Field,
    FieldElement,
    NoSolution,
    as_field,
    as_generator,
    as_order,
    is_from_sage,
    latex_field,
    not_a_method,
    refuse_root_options,
    with_hints,
)
from .._native.engine import Engine
from .._util.coerce import as_int
from .._util.errors import InvalidParameters
from . import hints
from .group import counting, pairing, serialised, structure, torsion
from .group.combinations import combinations
from .group.equation import CURVE_CLASSES, HasEquation, Kind, equation
from .group.extensions import curve_over
from .group.in_sage import curve_to_sage, point_from_sage
from .group.logarithm import logarithm
from .group.montgomery_forms import refuse_characteristic_3
from .group.point import (
    ALGORITHMS,
    Point,
    XPoint,
    full_point,
    height,
    infinity,
    lift,
    lift_or_none,
    make_x_point,
    point_list,
    x_or_zero,
)
from .maps.frobenius import Frobenius
from .maps.isogeny import Isogeny
from .maps.isomorphism import isomorphisms
from .maps.kernels import preimages
from .maps.prime_degree.neighbours import isogenies_of_prime_degree
from .maps.quotients import quotient
from .maps.stage import push_all
from .maps.sums import Sum
from .maps.walk import walk

if TYPE_CHECKING:
    from ..planner import Strategy

Self = TypeVar("Self", bound="CubicCurve")


@with_hints(hints.CURVE)
class CubicCurve(HasEquation):
    """The base of `Curve` and `EllipticCurve`."""

    __slots__ = ()

    @property
    def field(self) -> Field:
        """The field of definition."""
        return self._equation.context.field

    def j_invariant(self) -> FieldElement:
        """The invariant that the curve shares with its twists, and with no other curve."""
        return self._equation.j_invariant()

    def to_weierstrass(self) -> tuple[FieldElement, FieldElement]:
        """(a, b) of an isomorphic curve y^2 = x^3 + a x + b. `Point.to_weierstrass` is the map."""
        return self._equation.short_coefficients()

    def to_sage(self, field: Any = None) -> Any:
        """The curve in Sage, over `field` or else over `self.field.to_sage()`."""
        return curve_to_sage(self._equation, field)

    def change_field(self: Self, field: Field) -> Self:
        """The curve with the same equation over an extension, or over a subfield that holds it."""
        return cast(Self, curve_over(self._equation, as_field(field)).curve)

    # Points

    @property
    def infinity(self: Self) -> Point[Self]:
        """The identity of the group."""
        return infinity(self._equation)

    def point(self: Self, x: ElementLike, y: ElementLike) -> Point[Self]:
        """The point (x, y), or NotOnCurve."""
        return Point(self, x, y)

    def __call__(self: Self, *coordinates: Any) -> Point[Self]:
        """`E(x, y)` or `E((x, y))` is a point, and `E(0)` is infinity. Sage's points pass too."""
        if not coordinates:
            not_a_method("phi.domain, phi.codomain and P.curve")
        if len(coordinates) == 1:
            (given,) = coordinates
            if isinstance(given, (Point, XPoint)):
                return full_point(self._equation, given)
            if is_from_sage(given) and hasattr(given, "curve"):
                given = point_from_sage(self._equation, given) or 0
            if not isinstance(given, (tuple, list)) and given == 0:
                return self.infinity
            coordinates = tuple(given) if isinstance(given, (tuple, list)) else coordinates
        if len(coordinates) != 2:
            raise InvalidParameters("write a point as E(x, y), and infinity as E(0)")
        return Point(self, *coordinates)

    def x_point(self: Self, x: ElementLike) -> XPoint[Self]:
        """The x-only point with this coordinate. Every x names one, on the curve or its twist."""
        return XPoint(self, x)

    def lift_x(self: Self, x: ElementLike, **unknown: object) -> Point[Self]:
        """One of the two points with this x, always the same one, or NotOnCurve."""
        refuse_root_options("lift_x", unknown)
        return lift(self._equation, self._equation.context.member(x))

    def random_point(self: Self, rng: random.Random | None = None) -> Point[Self]:
        """A uniform affine point, from `rng` or else from the operating system."""
        rng = as_generator(rng)
        while True:
            point, negate = lift_or_none(self._equation, self.field.random(rng)), rng.getrandbits(1)
            if point is not None and (height(point) or not negate):
                return -point if negate else point

    def point_from_weierstrass(self: Self, x: ElementLike, y: ElementLike) -> Point[Self]:
        """The point that is (x, y) on `to_weierstrass()`."""
        refuse_characteristic_3(self.field)
        form = self._equation
        x = form.B * form.context.member(x) - form.a2 / 3
        return self.point(x, form.y(x, form.B * form.context.member(y)))

    def point_from_bytes(self, data: bytes) -> Any:
        """The Point or XPoint of this curve whose `to_bytes()` this is."""
        tag, elements = serialised.read(self.field, data, serialised.POINTS, "a point")
        if elements:
            return self.point(*elements) if tag == serialised.AFFINE else self.x_point(*elements)
        return self.infinity if tag == serialised.INFINITY else self.infinity.x_only()

    # The group

    def order(self) -> int:
        """The number of points. Most large ordinary curves need the extra `pari`."""
        return counting.count_points(self._equation)

    def is_supersingular(self) -> bool:
        """Exact over small fields. Over others, wrong with a probability below 2^-128."""
        return counting.is_supersingular(self._equation)

    def group_structure(self) -> tuple[int, int]:
        """(n1, n2) such that the points form the group Z / n1 times Z / n2, and n2 divides n1."""
        return structure.group_structure(self._equation)

    def generators(self: Self) -> list[Point[Self]]:
        """Independent points of the orders n1 and n2 of `group_structure()`, leaving out any 1."""
        return structure.group_generators(self._equation)

    def points(self: Self) -> list[Point[Self]]:
        """Every point of a curve that has at most 2^20, with infinity first."""
        return structure.all_points(self._equation)

    def torsion_basis(self: Self, n: SupportsIndex) -> tuple[Point[Self], Point[Self]]:
        """A basis (P, Q) of E[n], the same on every run.

        On a Montgomery curve, Q lies above (0, 0) if n is even.
        """
        return torsion.basis(self._equation, as_order(n, "n"))

    def x_torsion_basis(
        self: Self, n: SupportsIndex
    ) -> tuple[XPoint[Self], XPoint[Self], XPoint[Self]]:
        """x(P), x(Q) and x(P - Q) for a basis of E[n], on the curve or else on its twist."""
        try:
            P, Q = self.torsion_basis(n)
        except NoSolution as error:
            try:
                P, Q = torsion.basis(self._equation.x_twist(), as_order(n, "n"))
            except NoSolution:
                raise NoSolution(f"{error}, and its twist does not hold E[n] either") from None
        xP, xQ, xPQ = (make_x_point(self._equation, x_or_zero(R), bool(R)) for R in (P, Q, P - Q))
        return xP, xQ, xPQ

    def point_of_order(self: Self, n: SupportsIndex) -> Point[Self]:
        """A point of exact order n, the same on every run."""
        return torsion.point_of_order(self._equation, as_order(n, "n"))

    def combinations(
        self: Self, points: Iterable[Point], rows: Iterable[Iterable[SupportsIndex]]
    ) -> list[Point[Self]]:
        """For each row of integers k, the sum of k[i] * points[i]. The multiples share lanes."""
        return combinations(self._equation, points, rows)

    def weil_pairing(self, P: Point, Q: Point, n: SupportsIndex) -> FieldElement:
        """e_n(P, Q) for points of E[n], with the convention of PARI and Sage."""
        points = pairing.paired_points(self._equation, P, Q)
        return pairing.weil(points, as_order(n, "n"), "PQ")[0]

    def tate_pairing(self, P: Point, Q: Point, n: SupportsIndex) -> FieldElement:
        """The reduced Tate pairing of P in E[n] with any Q, which may lie over an extension.

        Its value lies in the least extension of their field that has the n-th roots of unity.
        """
        P, Q = pairing.paired_points(self._equation, P, Q)
        return pairing.tate(P, Q, as_order(n, "n"))

    # Maps

    def isogeny(
        self: Self,
        kernel: Point | XPoint | Iterable[Point | XPoint] | Iterable[ElementLike],
        order: SupportsIndex | None = None,
        *,
        points: Iterable[Point | XPoint] = (),
        engine: Engine | None = None,
        strategy: Strategy | Iterable[int] | None = None,
        **unknown: NoReturn,
    ) -> Isogeny[Self, Self]:
        """The separable isogeny with this kernel, onto a curve of the same class.

        The kernel is a generator, a list of generators, or the coefficients of its polynomial with
        the constant term first. `order` is the size of the kernel, which saves finding it. The
        images of `points` are in the result's `.images`. `engine` overrides the field's, and
        `strategy` the planner's choice. Generators may lie over an extension of the field.
        """
        hints.refuse_options(unknown)
        form = self._equation
        return Isogeny(*quotient(form, kernel, order, point_list(form, points), engine, strategy))

    def isogenies_prime_degree(self: Self, ell: SupportsIndex) -> list[Isogeny[Self, Self]]:
        """Every separable isogeny of prime degree ell over the field, one for each kernel.

        The points of a kernel need not be rational.
        """
        return [Isogeny(*found) for found in isogenies_of_prime_degree(self._equation, ell)]

    def walk(
        self: Self,
        ell: SupportsIndex,
        digits: Iterable[SupportsIndex],
        points: Iterable[Point | XPoint] = (),
    ) -> Isogeny[Self, Self]:
        """The isogeny that takes one step of degree ell for each digit, and never goes back.

        ell is a prime or 4, and each digit, from 0 to ell - 1, picks one of the ways on. The images
        of `points` are in the result's `.images`.
        """
        given, stages = point_list(self._equation, points), walk(self._equation, ell, digits)
        return Isogeny(stages, push_all(stages, given))

    def scalar_multiplication(self: Self, k: SupportsIndex) -> Isogeny[Self, Self]:
        """The map P -> k P."""
        return Isogeny([Sum.multiplication(self._equation, as_int(k, "k"))])

    def frobenius_isogeny(self: Self) -> Isogeny[Self, Self]:
        """The map (x, y) -> (x^p, y^p), onto the curve with the conjugate coefficients."""
        return Isogeny([Frobenius(self._equation)])

    def frobenius_endomorphism(self: Self) -> Isogeny[Self, Self]:
        """The map (x, y) -> (x^q, y^q), where q is the size of the field."""
        stages = [Frobenius(self._equation)]
        while len(stages) < self.field.degree:
            stages.append(Frobenius(stages[-1].codomain))
        return Isogeny(stages)

    def automorphisms(self: Self) -> list[Isogeny[Self, Self]]:
        """Every automorphism over the field. The first two are 1 and -1."""
        return self.isomorphisms(self)

    def isomorphisms(self, other: CubicCurve) -> list[Isogeny]:
        """Every isomorphism to `other` over the field, as an isogeny of degree 1."""
        if not isinstance(other, CubicCurve):
            raise InvalidParameters(f"expected a curve, not {type(other).__name__}")
        self._equation.context.member(equation(other).a2)
        return [Isogeny([stage]) for stage in isomorphisms(self._equation, equation(other))]

    def isomorphism_to(self, other: CubicCurve) -> Isogeny:
        """The first of `isomorphisms(other)`, or NoSolution. For the same curve, the identity."""
        if found := self.isomorphisms(other):
            return found[0]
        twisted = self.j_invariant() == other.j_invariant()
        reason = "they are twists of each other" if twisted else "their j-invariants differ"
        name = self._equation.context.name
        raise NoSolution(f"the curves are not isomorphic over {name}: {reason}")

    def is_isomorphic(self, other: CubicCurve) -> bool:
        """Whether an isomorphism exists over the field. Twists share j, yet have none."""
        return bool(self.isomorphisms(other))

    def __contains__(self, point: object) -> bool:
        return isinstance(point, (Point, XPoint)) and equation(point) == self._equation

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CubicCurve):
            return NotImplemented
        return self._equation == equation(other)

    def __hash__(self) -> int:
        return hash(self._equation)

    def __getstate__(self) -> tuple[None, dict[str, int | None]]:
        return None, {"_order": self._equation.order}

    def __setstate__(self, state: tuple[None, dict[str, int | None]]) -> None:
        self._equation.order = state[1]["_order"]

    def _repr_latex_(self) -> str:
        field = latex_field(self.field.p, self.field.degree)
        return rf"${self._equation.latex()} \text{{ over }} {field}$"


def _division_points(point: Point, n: int) -> list[Point]:
    return preimages([Sum.multiplication(equation(point), n)], point)


CURVE_CLASSES[Kind.BARE] = CubicCurve
ALGORITHMS.multiple_of_order = counting.multiple_of_order
ALGORITHMS.logarithm = logarithm
ALGORITHMS.division_points = _division_points
