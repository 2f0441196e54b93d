"""Deterministic points of a given order, and bases of E[n].

Users store coordinates with respect to these bases, so the results must never change.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import gcd, prod

from ..._fields import Factors, NoSolution, WrongOrder, expand, factor_fully
from ..._util.coerce import describe
from ..._util.primes import valuation
from . import logarithm, pairing
from .counting import annihilator, count_points
from .equation import Equation
from .lifting import samples
from .point import Point, infinity

# Each sample settles a given prime with a probability of about one half, or more.
_MAX_SAMPLES = 256


def _multiples(curve: Equation, cofactor: int) -> Iterator[Point]:
    for point in islice(samples(curve), _MAX_SAMPLES):
        yield cofactor * point
    raise WrongOrder("the curve's points do not fit the number of points given for it")


def _assemble(samples: Iterator[Point], factors: Factors, beside: Point | None = None) -> Point:
    """A point of order n, independent of `beside`, from samples of E[n].

    Each sample contributes the primes at which it will do. Its multiple in E[radical] tells which.
    """
    n, radical = expand(factors), prod(ell for ell, _ in factors)
    beside = None if beside is None else n // radical * beside
    total, missing = None, factors
    while total is None or missing:
        point = next(samples)
        if beside is None:
            reach = (n // radical * point.x_only()).order(radical)
        else:
            reach = pairing.weil([beside, n // radical * point], radical, "PQ")[0].order(radical)
        good = [(ell, e) for ell, e in missing if reach % ell == 0]
        if good or not factors:
            part = n // expand(good) * point
            total = part if total is None else total + part
            missing = tuple(power for power in missing if power not in good)
    return total


def _is_square_group(curve: Equation) -> bool:
    """Whether the group is known to be (Z / m)^2, as on a supersingular curve over Fp2."""
    return annihilator(curve) != count_points(curve)


def sylow_basis(curve: Equation, ell: int) -> tuple[Point, int, Point, int]:
    """(P, a, Q, b): independent generators of the ell-part, of orders ell^a >= ell^b."""
    size = valuation(count_points(curve), ell)
    samples = _multiples(curve, count_points(curve) // ell**size)
    P, a = infinity(curve), 0
    while a < size:
        Q = next(samples)
        b = valuation(Q.order(ell**size), ell)
        if b > a:
            P, a, Q, b = Q, b, P, a
        while a + b > size:  # they overlap, so a multiple of P lowers the order of Q
            k = logarithm.on_curve(ell ** (b - 1) * Q, ell ** (a - 1) * P, ell)
            Q -= k * ell ** (a - b) * P
            b = valuation(Q.order(ell**b), ell)
        if a + b == size and (b == 0 or _independent(ell ** (a - 1) * P, ell ** (b - 1) * Q, ell)):
            return P, a, Q, b
    return P, a, infinity(curve), 0


def _independent(P: Point, Q: Point, ell: int) -> bool:
    return pairing.weil([P, Q], ell, "PQ")[0] != 1


def _lacking(curve: Equation, n: int, rank: int) -> NoSolution:
    what = "a point of order n" if rank == 1 else "a part of E[n]"
    twist = annihilator(curve.x_twist())
    hint = "; its twist does" if _is_square_group(curve) and twist % n == 0 else ""
    return NoSolution(
        f"over {curve.context.name} the curve lacks {what} (n is {describe(n)}){hint}"
    )


def _from_sylow_bases(curve: Equation, n: int, rank: int) -> list[Point]:
    """`rank` independent points of order n, in a group of unknown shape."""
    found = [infinity(curve)] * rank
    for ell, e in factor_fully(n, "n"):
        P, a, Q, b = sylow_basis(curve, ell)
        if (a, b)[rank - 1] < e:
            raise _lacking(curve, n, rank)
        for k, (point, height) in enumerate([(P, a), (Q, b)][:rank]):
            found[k] += ell ** (height - e) * point
    return found


def point_of_order(curve: Equation, n: int) -> Point:
    """A point of exact order n."""
    if annihilator(curve) % n:
        raise _lacking(curve, n, rank=1)
    cofactor = annihilator(curve) // n
    # A prime that does not divide q - 1 has a cyclic part, by the Weil pairing.
    if _is_square_group(curve) or gcd(n, curve.field.size - 1) == 1:
        return _assemble(_multiples(curve, cofactor), factor_fully(n, "n"))
    mixed = expand([(ell, e) for ell, e in factor_fully(n, "n") if curve.field.size % ell == 1])
    (point,) = _from_sylow_bases(curve, mixed, rank=1)
    return point + point_of_order(curve, n // mixed)


def basis(curve: Equation, n: int) -> tuple[Point, Point]:
    """A basis of E[n]. On a Montgomery curve, its second point lies above (0, 0) if n is even."""
    if n == 1:
        return infinity(curve), infinity(curve)
    if (curve.field.size - 1) % n:
        raise NoSolution(
            f"no curve over {curve.context.name} holds all of E[n] (n is {describe(n)}): "
            "n must divide the size of the field, less one"
        )
    if count_points(curve) % (n * n):
        raise _lacking(curve, n, rank=2)
    if _is_square_group(curve):
        factors, samples = factor_fully(n, "n"), _multiples(curve, annihilator(curve) // n)
        P = _assemble(samples, factors)
        Q = _assemble(samples, factors, beside=P)
    else:
        P, Q = _from_sylow_bases(curve, n, rank=2)
    if n % 2 == 0 and (n // 2 * Q.x_only()).x:
        return (P, P + Q) if (n // 2 * P.x_only()).x else (Q, P)
    return P, Q
