"""How a class is reached: by one or two chains, and a few isogenies of degree 2.

The norm equation has no solution for a third of all classes, for those of tiny norm, and for most
at a toy prime. A step of degree 2 costs one square root and leads to a fresh equation, so those
steps are tried first. A class whose neighbours fail too is written as a product of two random ones.
Only at the smallest primes are some classes no such product, and they take a further chain.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .._util.primes import valuation
from .._util.tuning import FAILURES_WORTH_A_CHAIN, MOST_RADICAL_STEPS
from . import _forms as forms
from ._errors import UnsuitablePrime
from ._forms import Form
from ._norm_equation import Kernel, solve

_MOST_DETOUR = 16
_MOST_SPLITS = 2000


class Route(NamedTuple):
    """The class of (2, 1, c) to the power `steps`, times the classes of the kernels."""

    steps: int
    kernels: tuple[Kernel, ...]

    def then(self, other: Route) -> Route:
        return Route(self.steps + other.steps, self.kernels + other.kernels)


def chain_length(p: int) -> int:
    return valuation(p + 1, 2) - 3


def _neighbours(form: Form, p: int) -> Iterator[tuple[int, Form]]:
    """For each small number of steps, the class that remains after them."""
    yield 0, form
    sides = {1: form, -1: form}
    for distance in range(1, _MOST_DETOUR + 1):
        for sign in sides:
            sides[sign] = forms.compose(sides[sign], (2, -sign, (p + 1) // 8), p)
            yield sign * distance, sides[sign]


def short_route(form: Form, p: int) -> Route | None:
    """A route with at most one chain, if a search that costs less than a chain finds one."""
    (a, b, _), n = form, chain_length(p)
    if a & (a - 1) == 0:  # the neighbours of such a class are like it, and most have no solution
        steps = (a.bit_length() - 1) * int(2 - b % 4)
        return Route(steps, ()) if a <= 1 << MOST_RADICAL_STEPS else None
    # On average, a solution takes n / 5 attempts and f n / 3 values of k.
    effort, most = 3 * n // 2 + 200, 2 * n * ((p + 1) >> n + 3)
    for steps, rest in _neighbours(form, p):
        kernel, made = solve(rest, n, effort // 2, most)
        if kernel:
            return Route(steps, (kernel,))
        if (effort := effort - made) < n // 4:
            break
    return None


@lru_cache(maxsize=1024)
def _random_part(p: int, seed: int) -> tuple[Form, Route | None]:
    """The route of a random class, and the inverse of that class."""
    part = forms.sample(p, random.Random(seed))
    return forms.inverse(part), short_route(part, p)


def _find_route(form: Form, p: int, attempt: int) -> Route:
    if not attempt and (route := short_route(form, p)):
        return route
    taken, failures = Route(0, ()), 0
    for seed in range(attempt * _MOST_SPLITS, (attempt + 1) * _MOST_SPLITS):
        inverse, first = _random_part(p, seed)
        if first is None:
            continue
        rest = forms.compose(form, inverse, p)
        if second := short_route(rest, p):
            return taken.then(first).then(second)
        failures += 1
        if failures % FAILURES_WORTH_A_CHAIN == 0:
            form, taken = rest, taken.then(first)
    raise UnsuitablePrime("p is too small: the norm equation has too few solutions")


class Solved:
    """A reduced form, which remembers its route."""

    __slots__ = ("_p", "_route", "form")

    def __init__(self, form: Form, p: int) -> None:
        self.form, self._p = form, p
        self._route: Route | None = None

    def route(self, attempt: int) -> Route:
        """Each attempt gives another route, for use when a chain has met a zero by accident."""
        if attempt:
            return _find_route(self.form, self._p, attempt)
        self._route = self._route or _find_route(self.form, self._p, 0)
        return self._route
