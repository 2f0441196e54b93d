"""Hypothesis strategies. Each shrinks towards a small prime, Fp, and small coordinates."""

from __future__ import annotations

from functools import partial
from math import lcm
from typing import Any

from hypothesis import strategies as st

from .._util.coerce import as_bounded
from .._util.errors import InvalidParameters
from .._util.trees import MAX_LEAVES, grow
from ..planner import Strategy
from ._oracle.curves import MontgomeryCurve, MontgomeryPoint, as_curve
from ._oracle.fields import OracleElement, OracleField, as_field
from ._oracle.search import find_kernel, find_point, next_prime, prime_factors, supersingular_walk

_MOST_BITS = 1024
_LONGEST_WALK = 4


def _as_order(value: int, what: str, least: int = 1) -> int:
    order = as_bounded(value, what, least)
    if order.bit_length() > _MOST_BITS:
        raise InvalidParameters(f"{what} has {order.bit_length()} bits; the limit is {_MOST_BITS}")
    return order


def primes_in_class(residue: int, modulus: int, bits: int = 24) -> st.SearchStrategy[int]:
    last = max((1 << bits) // modulus, 16)
    indices = st.integers(0, 16) | st.integers(0, last)
    return indices.map(lambda index: next_prime(residue + index * modulus, modulus))


def fields(
    *, degree: int | None = None, torsion: int = 1, bits: int = 24
) -> st.SearchStrategy[OracleField]:
    """Fp (degree 1), Fp2 (degree 2) or either, where p = 3 mod 4 and `torsion` divides p + 1.

    p has up to about `bits` bits, or more if the torsion needs them.
    """
    degree = None if degree is None else as_bounded(degree, "degree", 1, 2)
    modulus = lcm(4, _as_order(torsion, "torsion"))
    primes = primes_in_class(modulus - 1, modulus, as_bounded(bits, "bits", 1, _MOST_BITS))
    return st.builds(OracleField, primes, st.integers(1, 2) if degree is None else st.just(degree))


def elements(field: Any, *, nonzero: bool = False) -> st.SearchStrategy[OracleElement]:
    """Elements of a field that `fields` drew, or of a `pqiso.Fp` or `pqiso.Fp2`."""
    field = as_field(field)
    return st.integers(int(nonzero), field.order - 1).map(field.element)


def _supersingular_curves(field: OracleField) -> st.SearchStrategy[MontgomeryCurve]:
    turns = st.lists(st.integers(0, 7), max_size=_LONGEST_WALK)
    return turns.map(lambda path: supersingular_walk(field, tuple(path)))


def _any_curves(field: OracleField) -> st.SearchStrategy[MontgomeryCurve]:
    coefficients = elements(field).filter(lambda A: A * A != 4)
    return st.builds(MontgomeryCurve, st.just(field), coefficients, elements(field, nonzero=True))


def curves(field: Any = None, *, torsion: int | None = None) -> st.SearchStrategy[MontgomeryCurve]:
    """Montgomery curves B y^2 = x^3 + A x^2 + x, over `field` or over one that is drawn.

    With `torsion` they are supersingular, with B = 1 and points of every order that divides it:
    the group is Z/(p + 1) over Fp, and its square over Fp2.
    """
    if field is not None:
        field = as_field(field)
    if torsion is None:
        return fields().flatmap(_any_curves) if field is None else _any_curves(field)
    torsion = _as_order(torsion, "torsion")
    if field is None:
        return fields(torsion=lcm(3, torsion)).flatmap(_supersingular_curves)
    if (field.p + 1) % lcm(4, torsion):
        raise InvalidParameters(f"p + 1 = {field.p + 1} must be a multiple of 4 and of {torsion}")
    return _supersingular_curves(field)


def points(curve: Any, *, order: int | None = None) -> st.SearchStrategy[MontgomeryPoint]:
    """Affine points of a curve. For an exact `order`, draw the curve with that `torsion`."""
    curve = as_curve(curve)
    if order is not None:
        order = _as_order(order, "order")
        if order == 1:
            return st.just(curve.infinity)
    missing = f"found no point of order {order}; draw the curve from curves(torsion={order})"
    if order is not None and (curve.field.p + 1) % order:
        raise InvalidParameters(missing)

    def pick(index: int, negate: bool) -> MontgomeryPoint:
        point = find_point(curve, index, order)
        if point is None:
            raise InvalidParameters(missing)
        return -point if negate else point

    return st.builds(pick, st.integers(0, curve.field.order - 1), st.booleans())


def kernels(order: int, *, degree: int | None = None) -> st.SearchStrategy[MontgomeryPoint]:
    """Points of exactly that order, each on its own supersingular `.curve`, for `velu`.

    A kernel of even order never holds (0, 0), which is only possible over Fp2.
    """
    order = _as_order(order, "order", 2)
    degree = None if degree is None else as_bounded(degree, "degree", 1, 2)
    if order % 2 == 0 and degree == 1:
        raise InvalidParameters("a kernel of even order needs degree 2")
    prime_factors(order)
    over = fields(degree=degree if order % 2 else 2, torsion=lcm(3, order))
    domains, indices = over.flatmap(_supersingular_curves), st.integers(0, 1 << 48)
    return st.builds(partial(find_kernel, order=order), domains, indices)


def strategies(leaves: int | None = None) -> st.SearchStrategy[Strategy]:
    """Any `planner.Strategy` with that many leaves, or with 1 to 64."""

    @st.composite
    def trees(draw: st.DrawFn, size: int) -> Strategy:
        return Strategy(grow(size, lambda _first, below, _saved: draw(st.integers(1, below - 1))))

    if leaves is None:
        return st.integers(1, 64).flatmap(trees)
    return trees(as_bounded(leaves, "leaves", 1, MAX_LEAVES))
