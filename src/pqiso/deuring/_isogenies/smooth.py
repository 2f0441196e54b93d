"""The search for an equivalent ideal whose degree Velu's formulas can reach.

The shortest equivalent ideals have norms near sqrt(p). Up to about 100 bits, a sieve finds an easy
norm among those in less time than the norm near p^3 from the KLPT algorithm would take.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement
from math import inf, prod
from operator import mul

from ..._fields import NoSolution
from ..._native.deuring import MOST_FORM_BITS, MOST_RADIUS, sieve
from ..._util.batch import Progress, ticker
from ..._util.errors import InvalidParameters
from ..._util.primes import valuation
from ..._util.tuning import ADMITTED_TIME, OWN_ISOGENY_ADVANTAGE, SIEVE_TIME
from .._quaternions import spans
from .._quaternions.elements import Quaternion, fraction_of
from .._quaternions.ideals import LeftIdeal
from .._quaternions.integers import gcd, is_odd_prime, isqrt
from .._quaternions.lattices import elements_by_size, scaled_norm, span_of
from . import klpt
from .costs import Costs, Power, costs_at, looks_smooth
from .start import Start

_MOST_SIEVE_BITS = 112
_MOST_ROUNDS = 64


def primitive(ideal: LeftIdeal, element: Quaternion) -> Quaternion:
    """An element of the ideal, divided by the largest integer that leaves it there."""
    weights = spans.coordinates(span_of(ideal), *fraction_of(element))
    assert weights is not None
    return element / gcd(*weights)


def own_element(start: Start, ideal: LeftIdeal) -> Quaternion:
    """The element whose equivalent ideal is the cyclic and separable part of the ideal itself."""
    factor = start.algebra.j if valuation(ideal.norm, start.p) % 2 else start.algebra(1)
    return primitive(ideal, ideal.norm * factor)


def obvious(start: Start, ideal: LeftIdeal, avoid: int) -> tuple[float, Quaternion | None]:
    """The better of the ideal itself and its smallest equivalent, with its time."""
    best, found = inf, None
    own = ideal.norm // start.p ** valuation(ideal.norm, start.p)
    candidates = [(own_element(start, ideal), OWN_ISOGENY_ADVANTAGE)] if looks_smooth(own) else []
    for element, advantage in *candidates, (ideal.basis()[0], 1):
        norm = scaled_norm(ideal, element)
        time = costs_at(start).time(norm) / advantage if gcd(norm, avoid * start.p) == 1 else inf
        if time < best:
            best, found = time, element
    return best, found


def search(
    start: Start, ideal: LeftIdeal, avoid: int, rng: random.Random, progress: Progress = None
) -> Quaternion:
    """An element for which N(x) / N(I) is in reach and coprime to `avoid` and to p."""
    costs, (best, found) = costs_at(start), obvious(start, ideal, avoid)
    avoid *= start.p
    with ticker("Searching for a smooth norm", progress) as tick:
        for effort, elements in _sieved(start, ideal, avoid, tick):
            for element in elements:
                element = primitive(ideal, element)
                if (time := costs.time(scaled_norm(ideal, element))) < best:
                    best, found = time, element
            if found is not None and best < 4 * max(effort, 3 * ADMITTED_TIME):
                return found
            # The table of all prime powers takes some time itself, so we ask for it late.
            if effort > 30 * ADMITTED_TIME and 3 * effort > _klpt_time(start, avoid):
                break
        if found is not None and best < max(16 * ADMITTED_TIME, _klpt_time(start, avoid)):
            return found
        return primitive(ideal, _by_klpt(start, ideal, avoid, rng, tick))


def _sieved(
    start: Start, ideal: LeftIdeal, avoid: int, tick: Callable[[], object]
) -> Iterator[tuple[float, list[Quaternion]]]:
    """The time spent so far, and new smooth elements. Each round takes four times the last."""
    yield 0, []
    basis, pairs = ideal.basis(), combinations_with_replacement(range(4), 2)
    form = [
        int((basis[r] * basis[s].conjugate()).trace() // ideal.norm) // (2 if r == s else 1)
        for r, s in pairs
    ]
    lengths = [scaled_norm(ideal, x) for x in basis]
    if start.p >> _MOST_SIEVE_BITS or lengths[3] >> MOST_FORM_BITS - 1:
        return
    costs, radii = costs_at(start), [0]
    for doublings in range(1, _MOST_ROUNDS):
        bound, before = 2 * lengths[3] << doublings, radii
        radii = [min(int(isqrt(bound // length)), MOST_RADIUS) for length in lengths]
        if radii == before and min(radii) == MOST_RADIUS:
            return
        effort = SIEVE_TIME * prod(2 * radius + 1 for radius in radii) / 2
        allowed = max(effort, ADMITTED_TIME * 1.3**doublings)
        base = {power.ell: power.exponent for power in costs.within(allowed, avoid)}
        # Signs, and the automorphism i if the basis is over Z[i], only repeat the values.
        z_least = 0 if basis[3] == start.algebra.i * basis[2] else -radii[2]
        for w in range(radii[3] + 1):
            tick()
            rows = sieve(form, base, radii, z_least, w)
            yield effort, [sum(map(mul, basis, row), start.algebra(0)) for row in rows]


def _cheapest(costs: Costs, size: int, avoid: int) -> list[Power] | None:
    """Powers whose primes, one for each, multiply to at least the size."""
    chosen, total = [], 1
    for power in costs.by_merit:
        if avoid % power.ell:
            chosen.append(power)
            if (total := total * power.ell) >= size:
                return chosen
    return None


def _klpt_time(start: Start, avoid: int) -> float:
    chosen = _cheapest(costs_at(start), start.p**3 << 24, avoid)
    return inf if chosen is None else sum({power.ell: power.time for power in chosen}.values())


def _by_klpt(
    start: Start, ideal: LeftIdeal, avoid: int, rng: random.Random, tick: Callable[[], object]
) -> Quaternion:
    costs, unfit = costs_at(start), start.p * start.q
    candidates = ((x, N) for x, N in elements_by_size(ideal) if is_odd_prime(N) and unfit % N)
    for attempt in range(_MOST_ROUNDS):
        element, N = min((next(candidates) for _ in range(4)), key=lambda pair: pair[1])
        small = ideal.equivalent(element)
        chosen = _cheapest(costs, prod(klpt.needed(start, N)) << 2 + attempt, avoid * N)
        if chosen is None:
            raise InvalidParameters(
                f"at this prime of {costs.bits} bits, the ideal needs more torsion than the fields "
                f"of degree up to {2 * costs.most_degree} hold, which are the largest that pqiso "
                "has; a prime c 2^f - 1 with c below 65536 has no such limit"
            )
        tick()
        if found := klpt.search(start, small, [power.ell for power in chosen], rng):
            return found * element / N
    raise NoSolution("the KLPT algorithm found no equivalent ideal of smooth norm")
