"""The curve E0 at a prime that is 1 mod 4, where the curve with j = 1728 is ordinary."""

from __future__ import annotations

from itertools import islice

from ..._curves import EllipticCurve, Fp2, FromPolynomial, Isogeny, Isomorphism, equation
from ..._fields import extension
from ..._util.libraries import flint
from .._quaternions.algebra import QuaternionAlgebra
from .._quaternions.lattices import span_of
from .quotients import Quotient
from .sides import MOST_SAMPLES, Side, combination


def find_iota(field: Fp2, algebra: QuaternionAlgebra) -> Isogeny:
    """The endomorphism with the square -q of a curve over Fp. Its domain is E0.

    Frobenius changes its sign between the two twists, and only one sign makes the special order's
    elements with denominators into endomorphisms.
    """
    p, q, order = field.p, int(-algebra.invariants[0]), algebra.special_order()
    hilbert = flint().fmpz_poly.hilbert_class_poly(-8 if q == 2 else -q)
    ((j, _), *_) = sorted(flint().fmpz_mod_poly_ctx(p)(hilbert).roots(), key=lambda r: int(r[0]))
    a, b = (field(-30), field(56)) if q == 2 else EllipticCurve(field, j=int(j)).to_weierstrass()
    u, torsion = field(-q).sqrt(), 4 if q == 2 else q
    k, sign = next(
        (k, s) for k in range(1, q + 1) for s in (1, -1) if ((-p) ** k - s) % torsion == 0
    )
    # This is the numerator of an element of the order with the denominator `torsion`. On the right
    # twist it therefore vanishes on that torsion.
    witness = max(span_of(order).rows, key=lambda row: row[1] % q != 0)
    for d in 1, field.non_residue:
        curve = EllipticCurve(field, [a * d**2, b * d**3])
        side = Side.over(curve, extension(field, k), sign)
        points = islice(side.torsion(torsion), MOST_SAMPLES)
        if q == 2:
            quotient = FromPolynomial(curve, [field(-4 * d), field(1)], 1)
        else:  # the witness is i (a + b j) modulo q, so a + b j must map onto the kernel of iota
            images = (witness[1] * P + witness[3] * side.frobenius(P) for P in points)
            quotient = Quotient(equation(curve), next(filter(None, images)).x, 1, q).stage
        form, end = equation(curve), quotient.codomain
        if (end.a4, end.a6) == (u**4 * form.a4, u**6 * form.a6):
            iota: Isogeny = Isogeny([quotient, Isomorphism.with_pullback(end, form, u)])
            if q > 2:
                return iota
            P = next(P for P in points if 2 * P)
            basis = P, next(Q for Q in points if 2 * Q and 2 * Q != 2 * P)
            if not any(combination(witness, side.with_generators(iota, R)) for R in basis):
                return iota
    raise AssertionError("neither twist has the special order as its ring of endomorphisms")
