"""The isogeny of an ideal of smooth norm, from kernel points over extension fields.

This follows Eriksen, Panny, Sotakova and Veroni, "Deuring for the People", 2023. The prime powers
that need the same field share one kernel point. Each isogeny is over Fp2 even though its kernel is
not, so it can be applied to the points in all the other fields.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from math import prod

from ..._curves import Isogeny, Isomorphism, Stage, equation, make_x_point, stages_of
from ..._fields import FieldElement, extension
from ..._util.batch import Progress, reporter
from .._quaternions.elements import Quaternion, fraction_of
from .._quaternions.ideals import LeftIdeal
from .._quaternions.integers import coprime_part
from .costs import Power, costs_at
from .quotients import Quotient
from .sides import MOST_SAMPLES, Side, combination
from .start import Start, projector


def _generator(ideal: LeftIdeal) -> Quaternion:
    """An element that generates a cyclic ideal together with its norm."""
    norm, rest, total = int(ideal.norm), int(ideal.norm), ideal.algebra(0)
    basis = ideal.basis()
    # The form N(x) / N(I) is primitive, so each prime misses its value at one of these.
    for x in (*basis, *(a + b for r, a in enumerate(basis) for b in basis[:r])):
        part = coprime_part(rest, int(x.norm()) // norm)
        total, rest = total + projector(norm, part) * x, rest // part
    return total


def _kernel(start: Start, side: Side, dual: Quaternion, powers: list[Power]) -> FieldElement:
    """The x of a generator of the image of the torsion of these prime powers under a quaternion."""
    m = _degree(powers)
    above = start.with_denominator(m)
    others = start.elements(m)
    for point in islice(side.torsion(above), MOST_SAMPLES):
        generators = side.with_generators(start.iota, point)
        # Other elements take the point anywhere in the torsion, for less than a new point costs.
        for other in islice(others, 6):
            vector, _ = fraction_of(dual * other * start.denominator)
            kernel = combination((n % above for n in vector), generators).x_only()
            if all(m // power.ell * kernel for power in powers):
                return kernel.x
    raise AssertionError("the ideal is not cyclic")


def _degree(powers: Iterable[Power]) -> int:
    return prod(power.ell**power.exponent for power in powers)


def isogeny_of(start: Start, ideal: LeftIdeal, progress: Progress = None) -> Isogeny:
    """An isogeny from E0 to a Weierstrass curve, for a cyclic ideal whose norm is in reach."""
    costs = costs_at(start)
    groups: defaultdict[tuple[int, int], list[Power]] = defaultdict(list)
    for power in costs.powers_of(ideal.norm) or ():
        groups[power.k, power.sign].append(power)

    def urgency(place: tuple[int, int]) -> float:
        """Points in large fields should pass through few isogenies, and not through large ones."""
        steps = sum(power.ell * power.exponent for power in groups[place])
        return costs.product(place[0]) / steps if place[0] > 1 else 0

    places = sorted(groups, key=urgency, reverse=True)
    dual, kernels = _generator(ideal).conjugate(), list[FieldElement]()
    form = equation(start.weierstrass)
    stages: list[Stage] = [Isomorphism.with_pullback(equation(start.curve), form, start.field(1))]
    with reporter(progress, "Isogenies") as report:
        for k, sign in places:
            report(len(kernels), 2 * len(places))
            side = start.side(extension(start.field, k), sign)
            kernels.append(_kernel(start, side, dual, groups[k, sign]))
        for done, place in enumerate(places):
            report(len(places) + done, 2 * len(places))
            degree = _degree(groups[place])
            if place[0] == 1:
                step = form.curve.isogeny(make_x_point(form, kernels.pop(0)), degree)
                kernels = [step(make_x_point(form, x)).x for x in kernels]
                stages, form = [*stages, *stages_of(step)], equation(step.codomain)
                continue
            for ell in (power.ell for power in groups[place] for _ in range(power.exponent)):
                degree //= ell
                quotient = Quotient(form, kernels[0], degree, ell)
                kernels = [quotient.push(x) for x in kernels[degree == 1 :]]
                stages, form = [*stages, quotient.stage], quotient.stage.codomain
    return Isogeny(stages)
