"""The isogeny between two sites that a quaternion stands for."""

from __future__ import annotations

import operator
import random
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any, SupportsIndex

from ..._curves import (
    Isogeny,
    Isomorphism,
    Point,
    PointwiseStage,
    Stage,
    equation,
    infinity,
    moved,
    pullback_of,
    samples,
    stages_of,
)
from ..._fields import Field, FieldElement, FieldMismatch
from ..._util.coerce import describe
from ..._util.errors import InvalidParameters
from .._quaternions.elements import Quaternion
from .._quaternions.ideals import LeftIdeal
from .._quaternions.integers import coprime_part
from . import matrices, smooth, velu
from .costs import costs_at
from .matrices import Basis
from .sites import Site, home, translate
from .start import projector, start_at


class QuaternionMap(PointwiseStage):
    """phi_B x / phi_A, for the isogenies phi_A and phi_B of two sites and a quaternion x."""

    def __init__(
        self, source: Site, target: Site, element: Quaternion, field: Field | None = None
    ) -> None:
        self.source, self.target, self.element = source, target, element
        self.start, self._field = source.start, field
        self.domain, self.codomain = (
            equation(site.curve.change_field(field) if field else site.curve)
            for site in (source, target)
        )

    @cached_property
    def degree(self) -> int:  # type: ignore[override]
        return int(self.element.norm() * self.target.ideal.norm // self.source.ideal.norm)

    @property
    def pullback(self) -> FieldElement | None:
        before, after = self.source.anchor, self.target.anchor
        if self.degree % self.start.p == 0:
            return self.domain.field(0)
        if not (isinstance(before, FieldElement) and isinstance(after, FieldElement)):
            return None
        return self.domain.field(after * self.start.pullback(self.element) / before)

    def dual(self) -> list[QuaternionMap]:
        element = self.degree * self.element.inverse()
        return [QuaternionMap(self.target, self.source, element, self._field)]

    def over(self, field: Field) -> list[Stage]:
        if field.degree % 2:
            raise FieldMismatch("the isogeny of an ideal needs a field that holds Fp2")
        return [QuaternionMap(self.source, self.target, self.element, field)]

    def record(self) -> tuple[Any, ...]:
        """The public values that make this map again."""
        return self.source.record(), self.target.record(), self.element

    def recipe(self) -> tuple[Any, tuple[Any, ...]]:
        if self._field:
            return Isogeny.change_field, (IdealIsogeny._restore(*self.record()), self._field)
        return IdealIsogeny._restore, self.record()

    def push_full(self, points: Sequence[Point], twisted: bool) -> list[Point]:
        side = self.start.side(self.domain.field, -1 if twisted else 1)
        end, n = self.codomain.x_twist() if twisted else self.codomain, side.exponent
        totals, rest, known = [infinity(end)] * len(points), n, set[Any]()
        while any(components := [projector(n, rest) * point for point in points]):
            pairs = [*product(self.source.routes, self.target.routes)]
            for before, after in (pair for pair in pairs if pair not in known):
                known.add((before, after))
                # The map is psi_B y dual(psi_A), for the two routes.
                y = after.element * self.element / (before.element * before.psi.degree)
                part = after.reach(side, before.reach(side, rest))
                if (part := coprime_part(part, self.start.denominator_of(y))) > 1:
                    kept = components if part == rest else [projector(n, part) * P for P in points]
                    pulled = [moved(P, side.form) for P in before.push(kept, side, back=True)]
                    images = after.push(self.start.apply(y, pulled, side, part), side)
                    totals = [R + moved(S, end) for R, S in zip(totals, images, strict=True)]
                    rest //= part
                    break
            else:
                site = self.target if self.target.common_degree(side, rest) > 1 else self.source
                site.add_route(side, site.common_degree(side, rest))
        return totals

    def on_basis(self, k: int) -> Basis:
        """The images of the basis of E0[2^k], for a map that starts at E0."""
        anchor, start = self.target.anchor, self.start
        if isinstance(anchor, tuple) and anchor[0] == k and start.denominator_of(self.element) % 2:
            return matrices.apply(anchor[1], start.action(self.element, 1 << k))
        P, Q = self.push_full(start.basis(1 << k), False)
        return P, Q

    @cached_property
    def _explicit(self) -> Isogeny | None:
        """The same map by Velu's formulas, if it starts or ends at E0 and has an easy degree."""
        start = self.start
        if self.source.ideal.norm > 1:
            back = self.dual()[0]._explicit if self.target.ideal.norm == 1 else None
            return back and back.dual()
        # The map is psi factor / phi_A, where the factor is an integer, or j times one.
        ideal = self.target.ideal * self.element
        own = smooth.own_element(start, ideal)
        cyclic = ideal.equivalent(own)
        if costs_at(start).powers_of(cyclic.norm) is None:
            return None
        psi, factor = velu.isogeny_of(start, cyclic, progress=False), own / cyclic.norm
        rest = QuaternionMap(home(start), self.target, self.element / factor)
        if u := rest.pullback:
            u /= pullback_of(equation(start.curve), stages_of(psi)) or 1
            psi = Isogeny(
                [psi, Isomorphism.with_pullback(equation(psi.codomain), self.target.form, u)]
            )
        else:
            wanted, images = rest.on_basis(start.f - 1), psi.map(start.basis(1 << start.f - 1))
            moves = psi.codomain.isomorphisms(self.target.curve)
            psi = next(move for move in moves if tuple(move.map(images)) == wanted) * psi
        multiple, _, inseparable, _ = map(int, factor.coefficients)
        psi = psi * start.curve.frobenius_isogeny() if inseparable else psi
        psi = psi * self.source.routes[0].psi.dual()
        psi = psi if (multiple or inseparable) == 1 else (multiple or inseparable) * psi
        return psi.change_field(self._field) if self._field else psi

    def steps(self) -> list[list[Stage]]:
        if self._explicit is None:
            return [[self]]
        return [step for stage in stages_of(self._explicit) for step in stage.steps()]

    def x_maps(self) -> list[Any]:
        if self._explicit is None:
            raise InvalidParameters(
                "the isogeny of an ideal has a rational function only if it starts or ends at E0, "
                "and if its kernel lies in fields within our limit on their size; this one has the "
                f"degree {describe(self.degree)}"
            )
        return [x_map for stage in stages_of(self._explicit) for x_map in stage.x_maps()]


class IdealIsogeny(Isogeny[Any, Any]):
    """An `Isogeny` that knows its ideal. The methods of `Correspondence` make one.

    Its duals, its multiples, and its sums and products with others on the same curves are found
    with quaternions, so they know their ideals too.
    """

    __slots__ = ("_frame", "_ideal", "_k", "_map", "_on_basis")
    _map: QuaternionMap
    # The ideal is a left ideal of the right order of the source's ideal times this quaternion.
    _frame: Quaternion
    _ideal: LeftIdeal | None
    _k: int
    _on_basis: Basis | None

    def __init__(self, ideal: LeftIdeal, k: int, basis: Basis, images: Basis) -> None:
        """Pickles of release ff2cbb5 hold these: the images of the basis of E0[2^k]."""
        start = start_at(ideal.algebra.p)
        site, element = translate(start, ideal, k, random.Random(0), None)
        for move in site.curve.automorphisms():
            anchor = site.anchor
            if isinstance(anchor, tuple):
                anchor = anchor[0], tuple(move.map(anchor[1]))
            else:
                anchor = anchor * (pullback_of(site.form, stages_of(move)) or 1)
            found = QuaternionMap(home(start), Site(start, site.ideal, site.curve, anchor), element)
            if found.on_basis(k) == tuple(images):
                self._become(found, start.algebra(1), k, ideal)
                return
        raise InvalidParameters("these are not the images under an isogeny of this ideal")

    def _become(
        self, stage: QuaternionMap, frame: Quaternion, k: int, ideal: LeftIdeal | None = None
    ) -> IdealIsogeny:
        Isogeny.__init__(self, [stage])
        self._map, self._frame, self._k, self._ideal = stage, frame, k, ideal
        self._on_basis = None
        return self

    @classmethod
    def _restore(
        cls,
        source: tuple[Any, ...],
        target: tuple[Any, ...],
        element: Quaternion,
        frame: Quaternion | None = None,
        k: int = 1,
    ) -> IdealIsogeny:
        """Pickles name this method, so its arguments are a stored format."""
        start = start_at(element.algebra.p)
        stage = QuaternionMap(Site(start, *source), Site(start, *target), element)
        return isogeny_of(stage, frame or start.algebra(1), k)

    def _with(self, element: Quaternion, target: Site | None = None) -> Isogeny:
        """Another map from the same curve."""
        if not element:
            return 0 * Isogeny([self])
        stage = QuaternionMap(self._map.source, target or self._map.target, element)
        return isogeny_of(stage, self._frame, self._k)

    @property
    def ideal(self) -> LeftIdeal:
        """The ideal, whose norm is the degree."""
        if self._ideal is None:
            site, element = end_of(self)
            self._ideal = (self._map.source.ideal * self._frame).inverse() * (site.ideal * element)
        return self._ideal

    @property
    def images(self) -> Any:
        """The images of `Correspondence.basis(k)`, after the isogeny that this one started from."""
        if self._on_basis is None:
            whole = QuaternionMap(home(self._map.start), *end_of(self))
            self._on_basis = whole.on_basis(self._k)
        return self._on_basis

    def dual(self) -> IdealIsogeny:
        """The isogeny back to the domain. Its ideal is the conjugate."""
        return isogeny_of(self._map.dual()[0], self._map.element * self._frame, self._k)

    def trace(self) -> int:
        """The integer `alpha + alpha.dual()`, for a map from a curve to itself."""
        is_quaternion = self._map.source == self._map.target
        return int(self._map.element.trace()) if is_quaternion else super().trace()

    def _quaternion_of(self, other: object) -> Quaternion | None:
        """The element of a map, or of an integer, that has the same two sites as this one."""
        stage = self._map
        if isinstance(other, IdealIsogeny):
            same = (other._map.source, other._map.target) == (stage.source, stage.target)
            return other._map.element if same else None
        is_scalar = hasattr(other, "__index__") and stage.source == stage.target
        return stage.start.algebra(operator.index(other)) if is_scalar else None  # type: ignore[arg-type]

    def __mul__(self, first: Isogeny | SupportsIndex) -> Isogeny:
        if isinstance(first, IdealIsogeny) and first._map.target == self._map.source:
            return first._with(self._map.element * first._map.element, self._map.target)
        if not isinstance(first, Isogeny) and hasattr(first, "__index__"):
            return self._with(self._map.element * first)
        return super().__mul__(first)

    def __rmul__(self, k: SupportsIndex) -> Isogeny:
        return self * k if hasattr(k, "__index__") else NotImplemented

    def __add__(self, other: Isogeny | SupportsIndex) -> Isogeny:
        if (element := self._quaternion_of(other)) is None:
            return super().__add__(other)
        return self._with(self._map.element + element)

    __radd__ = __add__

    def __neg__(self) -> Isogeny:
        return self._with(-self._map.element)

    def __eq__(self, other: object) -> bool:
        mine = self._map
        if (element := self._quaternion_of(other)) is not None:
            return element == mine.element
        if not (isinstance(other, IdealIsogeny) and other._map.source == mine.source):
            return super().__eq__(other)
        theirs = other._map
        kernels = (stage.target.ideal * stage.element for stage in (mine, theirs))
        if self.codomain != other.codomain or operator.ne(*kernels):
            return False
        # The two differ by an automorphism, and only 1 fixes a point of an order above 3.
        move = QuaternionMap(mine.target, theirs.target, theirs.element / mine.element)
        point = next(P for P in samples(mine.codomain) if 2 * P and 3 * P)
        return move.push_full([point], False) == [point]

    def __hash__(self) -> int:
        element = self._map.element
        is_integer = self._map.source == self._map.target and element == element.conjugate()
        return hash(element) if is_integer else super().__hash__()

    def __reduce__(self) -> tuple[Any, ...]:
        return IdealIsogeny._restore, (*self._map.record(), self._frame, self._k)


def isogeny_of(
    stage: QuaternionMap, frame: Quaternion, k: int, ideal: LeftIdeal | None = None
) -> IdealIsogeny:
    """The public face of a map."""
    return IdealIsogeny.__new__(IdealIsogeny)._become(stage, frame, k, ideal)


def end_of(phi: IdealIsogeny) -> tuple[Site, Quaternion]:
    """The site of the codomain, and the x for which its isogeny times x is the path from E0."""
    return phi._map.target, phi._map.element * phi._frame
