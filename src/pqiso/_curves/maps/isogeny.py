"""The public face of every map between two curves."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Generic, SupportsIndex, cast, overload

from ..._fields import (
    Degree,
    Field,
    FieldElement,
    FieldMismatch,
    NotOnCurve,
    as_field,
    coefficients_of,
    context,
    latex_integer,
    with_hints,
)
from ..._util.coerce import as_bounded, describe
from ..._util.errors import InvalidParameters
from .. import hints
from ..group.equation import C_co, D_co, Equation
from ..group.point import Point, XPoint, any_point, full_point, point_list
from . import comparison
from .isomorphism import Isomorphism
from .kernels import kernel_generators, preimages
from .prime_degree.steps import prime_steps
from .stage import Composition, Stage, all_over, degree_of, dual_of, flattened, push_all
from .sums import Sum, merged, terms_of, trace_of
from .x_maps import kernel_polynomial, x_map

MAX_POWER = 4096


@with_hints(hints.ISOGENY)
class Isogeny(Composition, Generic[C_co, D_co]):
    """A map between curves, such as `E.isogeny` makes.

    `psi * phi` applies phi and then psi. Maps with the same ends add, subtract and compare. An
    integer multiplies any map, and stands for that multiple beside an endomorphism.
    """

    __slots__ = ("_dual", "_generators", "_images")
    __array_ufunc__ = None  # so that numpy's integers defer to the reflected operators

    def __init__(
        self,
        stages: Sequence[Stage | Composition],
        images: Sequence[Point | XPoint] = (),
        generators: Sequence[Point | XPoint] = (),
    ) -> None:
        self._stages = flattened(stages)
        self._images, self._generators = tuple(images), tuple(generators)
        self._dual: Isogeny | None = None

    @property
    def _start(self) -> Equation:
        return self._stages[0].domain

    @property
    def _end(self) -> Equation:
        return self._stages[-1].codomain

    @property
    def domain(self) -> C_co:
        """The curve that points come from."""
        return cast(C_co, self._start.curve)

    @property
    def codomain(self) -> D_co:
        """The curve that points go to."""
        return cast(D_co, self._end.curve)

    @property
    def degree(self) -> int:
        """The degree. For a separable map, it is the size of the kernel."""
        return Degree(degree_of(self._stages))

    @property
    def images(self) -> list[Any]:
        """The images of the points that `E.isogeny` was given as `points=`."""
        return list(self._images)

    @overload
    def __call__(self, point: Point) -> Point[D_co]: ...

    @overload
    def __call__(self, point: XPoint) -> XPoint[D_co]: ...

    def __call__(self, point: Point | XPoint) -> Point | XPoint:
        """The image of one point: a Point for a Point, an XPoint for an XPoint."""
        return push_all(self._stages, [any_point(self._start, point)])[0]

    @overload
    def map(self, points: Iterable[Point]) -> list[Point[D_co]]: ...

    @overload
    def map(self, points: Iterable[XPoint]) -> list[XPoint[D_co]]: ...

    @overload
    def map(self, points: Iterable[Point | XPoint]) -> list[Point[D_co] | XPoint[D_co]]: ...

    def map(self, points: Iterable[Point | XPoint]) -> Sequence[Point | XPoint]:
        """The images of many points. They share lanes, threads and one inversion."""
        return push_all(self._stages, point_list(self._start, points))

    def dual(self) -> Isogeny[D_co, C_co]:
        """The isogeny back to the domain with `phi.dual()(phi(P)) == phi.degree * P`."""
        if self._dual is None:
            dual: Isogeny = Isogeny(dual_of(self._stages))
            self._dual, dual._dual = dual, self
        return self._dual

    def kernel(self) -> list[Any]:
        """Generators of the kernel, or NoSolution if their x-coordinates are not in the field.

        They are those that `E.isogeny` was given. Otherwise they are Points, and XPoints for
        whatever lies on the twist.
        """
        return list(self._generators or kernel_generators(self._stages))

    def kernel_polynomial(self) -> list[FieldElement]:
        """The monic polynomial whose roots are the kernel's x-coordinates, constant term first."""
        return kernel_polynomial(self._stages)

    def x_map(self) -> tuple[list[FieldElement], list[FieldElement]]:
        """The numerator and the monic denominator of an image's x-coordinate, in lowest terms.

        Each is a list of coefficients, with the constant term first.
        """
        numerator, denominator = (
            coefficients_of(self._start.context, f) for f in x_map(self._stages)
        )
        return numerator, denominator

    def preimages(self, point: Point) -> list[Point[C_co]]:
        """Every point over the field that the map sends to this one, sorted by coordinates."""
        return preimages(self._stages, full_point(self._end, point))

    def trace(self) -> int:
        """The integer `alpha + alpha.dual()`, for a map from a curve to itself."""
        if self._start != self._end:
            raise NotOnCurve("only a map from a curve to itself has a trace")
        return trace_of(self._stages)

    def change_field(self, field: Field) -> Isogeny[C_co, D_co]:
        """The same map between the same curves over an extension of their field."""
        own = self._start.field
        if as_field(field).p != own.p or field.degree % own.degree:
            name = context(field).name
            raise FieldMismatch(f"{name} is not an extension of {self._start.context.name}")
        return Isogeny(all_over(self._stages, field))

    def steps(self) -> list[Isogeny]:
        """Isogenies of prime degree that make up this one, in the order in which they apply.

        A part stays whole if its steps are not defined over the field, or are past our limits.
        """
        return [Isogeny(step) for step in prime_steps(self._stages)]

    def curves(self) -> list[Any]:
        """The domain, and then the codomain of each of `steps()`."""
        return [self.domain, *(step.codomain for step in self.steps())]

    def __mul__(self, first: Isogeny | SupportsIndex) -> Isogeny:
        if not isinstance(first, Isogeny):
            return self.__rmul__(first)
        if first._end != self._start:
            self._start.context.member(first._end.a2)
            raise NotOnCurve("in psi * phi, the codomain of phi must be the domain of psi")
        return Isogeny(first._stages + self._stages)

    def __rmul__(self, k: SupportsIndex) -> Isogeny:
        if not hasattr(k, "__index__"):
            return NotImplemented
        return Isogeny([*self._stages, Sum.multiplication(self._end, operator.index(k))])

    def __pow__(self, exponent: SupportsIndex) -> Isogeny:
        if self.domain != self.codomain:
            raise NotOnCurve("only a map from a curve to itself has powers")
        k = as_bounded(exponent, "the exponent of a map", 0, MAX_POWER)
        return Isogeny(self._stages * k or [Isomorphism.times(self._start, 1)])

    def _beside(self, other: object) -> Isogeny | None:
        """A map with the same ends as this one, or None if `other` is not one."""
        if isinstance(other, Isogeny):
            return other if (other.domain, other.codomain) == (self.domain, self.codomain) else None
        k = operator.index(cast(SupportsIndex, other))
        fits = k == 0 or self.domain == self.codomain
        return Isogeny([Sum(self._start, self._end, [(k, ())])]) if fits else None

    def __add__(self, other: Isogeny | SupportsIndex) -> Isogeny:
        if not (isinstance(other, Isogeny) or hasattr(other, "__index__")):
            return NotImplemented
        if (addend := self._beside(other)) is None:
            raise NotOnCurve(
                "maps add only if they have the same domain and the same codomain, and an integer "
                "adds only to a map from a curve to itself"
            )
        terms = merged(terms_of(self._stages) + terms_of(addend._stages))
        return Isogeny([Sum(self._start, self._end, terms)])

    __radd__ = __add__

    def __sub__(self, other: Isogeny | SupportsIndex) -> Isogeny:
        return -(-self + other)

    def __rsub__(self, other: SupportsIndex) -> Isogeny:
        return -self + other

    def __neg__(self) -> Isogeny:
        if isinstance(last := self._stages[-1], Sum):
            negated = Sum(last.domain, last.codomain, [(-k, parts) for k, parts in last.terms])
            return Isogeny([*self._stages[:-1], negated])
        return Isogeny([*self._stages, Isomorphism.times(self._end, -1)])

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, Isogeny) or hasattr(other, "__index__")):
            return NotImplemented
        rival = self._beside(other)
        return rival is not None and comparison.are_equal(self._stages, rival._stages)

    def __hash__(self) -> int:
        k = None
        with suppress(InvalidParameters):  # then `==` cannot find it equal to an integer either
            k = comparison.as_integer(self._stages)
        return hash((self._start, self._end) if k is None else k)

    def __reduce__(self) -> tuple[Any, ...]:
        return Isogeny, (self._stages, self._images, self._generators)

    def _known_degree(self) -> int | None:
        """The degree, unless it would take work to find."""
        hard = any(isinstance(f, Sum) and len(f.terms) > 1 for f in self._stages)
        return None if hard else self.degree

    def __repr__(self) -> str:
        degree = self._known_degree()
        kind = "made with a sum" if degree is None else f"of degree {describe(degree)}"
        return f"<Isogeny {kind}: {self.domain} -> {self.codomain}>"

    def _repr_latex_(self) -> str:
        ends = self._start.latex(), self._end.latex()
        degree = self._known_degree()
        label = "" if degree is None else rf"\deg {latex_integer(degree)}"
        return rf"$\left({ends[0]}\right) \xrightarrow{{{label}}} \left({ends[1]}\right)$"
