"""From a maximal order to its curve, and back."""

from __future__ import annotations

import random

from .._curves import CubicCurve, EllipticCurve, equation
from .._fields import as_generator
from .._util.batch import Progress, reporter
from .._util.errors import InvalidParameters
from ._isogenies.sites import translate
from ._isogenies.start import start_at
from ._quaternions.algebra import QuaternionAlgebra
from ._quaternions.elements import check_definite
from ._quaternions.ideals import Order, as_order, check_maximal
from ._quaternions.isomorphism import carried


def curve_from_order(
    order: Order, rng: random.Random | None = None, *, progress: Progress = None
) -> EllipticCurve:
    """A curve over `Fp2(p)` with (p + 1)^2 points whose ring of endomorphisms is this order.

    The order is a maximal one of any algebra that is ramified at p and at infinity. It fixes the
    j-invariant up to conjugation, and the curve has the one with the smaller imaginary part.
    """
    order, rng = as_order(order), as_generator(rng)
    check_definite(order.algebra, "the curve of an order")
    p = order.algebra.p
    check_maximal(order, "the curve of an order")
    start = start_at(p)
    ideal = start.order.connecting_ideal(carried(order, start.algebra))
    curve = translate(start, ideal, 2, rng, progress)[0].curve
    a, b = curve.to_weierstrass()
    conjugated = 2 * curve.j_invariant().im > p
    found = EllipticCurve(curve.field, [a.conjugate(), b.conjugate()] if conjugated else [a, b])
    equation(found).order = (p + 1) ** 2
    return found


def endomorphism_ring(curve: CubicCurve, *, progress: Progress = None) -> Order:
    """A maximal order of `QuaternionAlgebra(p)` that is isomorphic to a supersingular curve's ring.

    The ring holds the endomorphisms over every extension of the curve's field. The search takes
    time and memory in proportion to the square root of p, and p may have up to 48 bits.
    """
    from ._isogenies import paths  # this loads numpy

    if not isinstance(curve, CubicCurve):
        raise InvalidParameters(f"expected a curve, not {type(curve).__name__}")
    p = curve.field.p
    if p.bit_length() > paths.MAX_BITS:
        raise InvalidParameters(
            f"p has {p.bit_length()} bits, and the limit for finding a ring of endomorphisms is "
            f"{paths.MAX_BITS}; this is the hard problem on which isogeny-based cryptography rests"
        )
    if not curve.is_supersingular():
        raise InvalidParameters(
            "the curve is ordinary, so its endomorphisms are not an order of a quaternion algebra"
        )
    if p == 3:
        return QuaternionAlgebra(p).special_order()
    # The trace and the norm carry j, up to conjugation, from any field into ours.
    start, j = start_at(p), curve.j_invariant()
    trace, norm = (start.field(x.coefficients[0]) for x in (j + j.frobenius(), j * j.frobenius()))
    j = (trace + (trace * trace - 4 * norm).sqrt()) / 2
    with reporter(progress, "Searching for a path to E0") as report:
        return paths.ideal_of(start, j, report).smallest_equivalent().right_order()
