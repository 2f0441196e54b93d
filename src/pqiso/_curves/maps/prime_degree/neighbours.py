"""All the separable isogenies of one prime degree from a curve."""

from __future__ import annotations

from collections.abc import Mapping
from typing import SupportsIndex

from ...._fields import TRIAL_BITS, can_extend, cubic_roots, sort_key
from ...._util.coerce import as_int, describe
from ...._util.errors import InvalidParameters
from ...._util.primes import is_prime
from ...._util.tuning import DEGREE_WORTH_COUNTING
from ...group.counting import order_if_countable, order_if_easy
from ...group.equation import Equation, equation
from ...group.extensions import too_large
from ...group.pari import why_not
from ...group.point import XPoint, make_x_point
from ..from_polynomial import FromPolynomial, check_descends, descended
from ..quotients import Quotient, quotient
from .eigenspaces import eigenvalues, eigenvectors
from .elkies import elkies_kernels
from .factoring import MAX_FACTORED_DEGREE, factored_kernels


def _from_eigenvectors(curve: Equation, ell: int, orders: Mapping[int, int]) -> list[Quotient]:
    if any(k > 1 for k in orders.values()):
        check_descends(ell)
    return [
        _from_point(K, ell) if equation(K) is curve else Quotient([descended(curve, K, ell)])
        for K in eigenvectors(curve, ell, orders)
    ]


def _from_point(K: XPoint, ell: int) -> Quotient:
    return quotient(equation(K), K if K.is_on_twist() else K.lift(), ell, (), None)


def _of_odd_degree(curve: Equation, ell: int) -> list[Quotient]:
    kernels = None if (is_counted := order_if_easy(curve)) else elkies_kernels(curve, ell)
    should_count = ell > MAX_FACTORED_DEGREE or (
        ell >= DEGREE_WORTH_COUNTING and not why_not(curve)
    )
    if kernels is None and (should_count or order_if_countable(curve)):
        orders = eigenvalues(curve, ell)
        if can_extend(curve.field, degree := max(orders.values(), default=1)):
            return _from_eigenvectors(curve, ell, orders)
        kernels = elkies_kernels(curve, ell) if is_counted else None
        if kernels is None and ell > MAX_FACTORED_DEGREE:
            raise too_large(curve.field, degree, f"a kernel of degree {ell} lies")
    if kernels is None:
        kernels = factored_kernels(curve, ell)
    return [Quotient([FromPolynomial(curve, h, 2)]) for h in kernels]


def isogenies_of_prime_degree(curve: Equation, degree: SupportsIndex) -> list[Quotient]:
    """One for each kernel, sorted by their codomains."""
    ell = as_int(degree, "the degree")
    if ell >> TRIAL_BITS or not is_prime(ell):
        raise InvalidParameters(
            f"the degree must be a prime below 2^{TRIAL_BITS}, not {describe(ell)}"
        )
    if ell == 2:
        xs = cubic_roots(curve.a2, curve.a4, curve.a6)
        found = [_from_point(make_x_point(curve, x), 2) for x in xs]
    else:
        found = _of_odd_degree(curve, ell)
    return sorted(found, key=lambda q: [*map(sort_key, q.stages[-1].codomain.a_invariants())])
