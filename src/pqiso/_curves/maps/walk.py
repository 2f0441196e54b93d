"""Walks in an isogeny graph, steered by digits. Degrees 2, 3 and 4 take one root a step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import SupportsIndex

from ..._fields import (
    TRIAL_BITS,
    Field,
    FieldElement,
    NoMontgomeryForm,
    NoSolution,
    both_roots,
    quadratic_roots,
    roots,
)
from ..._native.isogeny_runs import RunLayout
from ..._util.coerce import as_int, as_integers, describe
from ..._util.errors import InvalidParameters
from ..._util.primes import is_prime
from ..group.equation import Equation, Kind, montgomery_equation
from ..group.montgomery_forms import from_weierstrass
from ..group.point import make_x_point
from .chain import MontgomeryChain, Run
from .cyclic import Cyclic, OnMontgomeryCurve
from .isomorphism import Isomorphism, isomorphisms
from .prime_degree.neighbours import isogenies_of_prime_degree
from .stage import Recipe, Stage, XMap, all_over, dual_of, x_maps_of
from .x_maps import kernel_polynomial

MAX_STEPS = 1 << 16


def _dead_end(curve: Equation, ell: int, index: int, digit: int) -> NoSolution:
    return NoSolution(
        f"the walk cannot follow digits[{index}] = {digit}: over {curve.context.name}, that curve "
        f"has {'no' if not digit else 'too few'} isogenies of degree {ell} that do not go back"
    )


def _first_kernels(curve: Equation, ell: int) -> list[FieldElement]:
    """The x-coordinates of their generators. In an even degree, (0, 0) is the way back."""
    A, one = curve.a2, curve.context.one
    if ell == 3:
        return roots([-one, 0 * one, 6 * one, 4 * A, 3 * one])
    twos = quadratic_roots(A, one)
    return twos if ell == 2 else [x + root for x in twos for root in both_roots(x * x - 1)]


class _RadicalChain(MontgomeryChain):
    """One native run, whose kernels come from radical formulas."""

    def __init__(self, curve: Equation, ell: int, digits: Sequence[int]) -> None:
        if digits[0] >= len(firsts := _first_kernels(curve, ell)):
            raise _dead_end(curve, ell, 0, digits[0])
        self.run = Run(curve, RunLayout([ell] * len(digits), (), 0, False), curve.context.engine)
        if (done := self.run.walk(firsts[digits[0]], bytes(digits))) < len(digits):
            raise _dead_end(curve, ell, done, digits[done])
        self._ell, self.degree = ell, ell ** len(digits)
        self.parts, self.A, self.images = [self.run], self.run.codomain.a2, []

    def keeps_twist(self) -> bool:
        return self._ell == 3 or self.leading.is_square()


class Walk(OnMontgomeryCurve):
    """At least one radical step from a Montgomery curve."""

    def __init__(self, domain: Equation, ell: int, digits: tuple[int, ...]) -> None:
        super().__init__(domain, chain := _RadicalChain(domain, ell, digits))
        self._ell, self._digits, self._run = ell, digits, chain.run

    @cached_property
    def _one_by_one(self) -> list[Stage]:
        """The same map, as an ordinary stage for each kernel."""
        stages: list[Stage] = []
        for x in self._run.kernels():
            curve = stages[-1].codomain if stages else self.domain
            stages.append(Cyclic(make_x_point(curve, x), self._ell, [], None))
        return [*stages, Isomorphism.closing(stages, self)]

    def steps(self) -> list[list[Stage]]:
        *stages, closing = self._one_by_one
        *steps, last = (step for stage in stages for step in stage.steps())
        return [*steps, [*last, closing]]

    def dual(self) -> list[Stage]:
        return dual_of(self._one_by_one)

    def x_maps(self) -> list[XMap]:
        return x_maps_of(self._one_by_one)

    def over(self, field: Field) -> list[Stage]:
        return all_over(self._one_by_one, field)

    def recipe(self) -> Recipe:
        return self.domain.curve.walk, (self._ell, self._digits)


def _ways_on(curve: Equation, ell: int, last: Sequence[Stage]) -> list[Sequence[Stage]]:
    """The isogenies of prime degree from a curve, without the dual of the one that led there."""
    ways: list[Sequence[Stage]] = [found.stages for found in isogenies_of_prime_degree(curve, ell)]
    if not last:
        return ways
    j = last[0].domain.j_invariant()
    back = [way for way in ways if way[-1].codomain.j_invariant() == j]
    if len(back) > 1:
        kernel = kernel_polynomial(dual_of(last))
        back = [way for way in back if kernel_polynomial(way) == kernel]
    return [way for way in ways if way is not back[0]]


def _by_neighbours(curve: Equation, ell: int, digits: Sequence[int]) -> list[Stage]:
    """The ordinary way. A step of degree 4 is two of degree 2."""
    stages: list[Stage] = []
    last: Sequence[Stage] = ()
    for index, digit in enumerate(digits):
        for choice in divmod(digit, 2) if ell == 4 else (digit,):
            if choice >= len(ways := _ways_on(curve, 2 if ell == 4 else ell, last)):
                raise _dead_end(curve, ell, index, digit)
            stages += (last := ways[choice])
            curve = last[-1].codomain
    return stages


def _to_montgomery(curve: Equation, ell: int) -> Isomorphism | None:
    """The map to a Montgomery form that depends on the curve alone, if a walk can start there."""
    with suppress(NoMontgomeryForm):
        form = montgomery_equation(curve.context, *from_weierstrass(*curve.short_coefficients()))
        form.order = curve.order
        if ell == 3 or (form.a2**2 - 4).is_square():
            return next(isomorphisms(curve, form))
    return None


def walk(curve: Equation, degree: SupportsIndex, given: Iterable[SupportsIndex]) -> list[Stage]:
    """The stages of what `E.walk` returns."""
    ell = as_int(degree, "the degree")
    if ell >> TRIAL_BITS or not (ell == 4 or is_prime(ell)) or ell == curve.field.p:
        raise InvalidParameters(
            f"the degree of a step must be 4, or a prime below 2^{TRIAL_BITS} other than p, not "
            f"{describe(ell)}"
        )
    digits = as_integers(given, "digits", MAX_STEPS)
    if not digits:
        return [Isomorphism.times(curve, 1)]
    if not 0 <= min(digits) <= max(digits) < ell:
        index = next(i for i, digit in enumerate(digits) if not 0 <= digit < ell)
        raise InvalidParameters(
            f"digits[{index}] is {describe(digits[index])}, but each must be from 0 to {ell - 1}"
        )
    if ell <= 4 and curve.kind is Kind.MONTGOMERY:
        return [Walk(curve, ell, digits)]
    if ell <= 4 and (enter := _to_montgomery(curve, ell)):
        middle = Walk(enter.codomain, ell, digits)
        return [enter, middle, Isomorphism.to_weierstrass(middle.codomain)]
    return _by_neighbours(curve, ell, digits)
