"""Montgomery coefficients of a curve that is given in another way."""

from __future__ import annotations

from ..._fields import (
    Field,
    FieldElement,
    NoMontgomeryForm,
    both_roots,
    context,
    cubic_roots,
    sort_key,
)
from ..._util.errors import InvalidParameters


def refuse_characteristic_3(field: Field) -> None:
    """Completing the cube divides by 3."""
    if field.p == 3:
        raise InvalidParameters("this needs a short Weierstrass form, so p must be above 3")


def no_montgomery_codomain(field: Field) -> NoMontgomeryForm:
    """The error for a quotient that a Curve cannot hold, with the way out."""
    way_out = (
        "the isogenies of W = EllipticCurve(F, E.to_weierstrass()) take every kernel, and "
        "E.isomorphism_to(W) moves the points there"
        if field.p > 3
        else "use E.change_field to move to an extension, because an EllipticCurve needs p above 3"
    )
    return NoMontgomeryForm(
        f"the codomain has no Montgomery form over {context(field).name}; {way_out}"
    )


def coefficient_from_j(j: FieldElement) -> FieldElement:
    """The least A with this j-invariant. w = A^2 - 3 satisfies 256 w^3 = j (w - 1)."""
    c = j / 256
    candidates = [A for w in cubic_roots(0 * c, -c, c) for A in both_roots(w + 3)]
    if not candidates:
        raise NoMontgomeryForm(
            f"no Montgomery curve over {context(j.field).name} has this j-invariant; "
            "EllipticCurve(F, j=j) takes every j"
        )
    return min(candidates, key=sort_key)


def from_weierstrass(a: FieldElement, b: FieldElement) -> tuple[FieldElement, FieldElement]:
    """(A, B) = (3 r B, 1 / sqrt(3 r^2 + a)) for a root r of x^3 + a x + b; the least B."""
    refuse_characteristic_3(a.field)
    if not 4 * a**3 + 27 * b**2:
        raise InvalidParameters("the curve is singular: 4 a^3 + 27 b^2 is zero")
    roots = cubic_roots(0 * a, a, b)
    candidates = [(3 * r * B, B) for r in roots for B in both_roots(1 / (3 * r * r + a))]
    if not candidates:
        reason = "3 r^2 + a is a square at no root r" if roots else "it has no point of order 2"
        raise NoMontgomeryForm(
            f"the curve has no Montgomery form over {context(a.field).name}: {reason}; "
            "EllipticCurve(F, [a, b]) takes every curve"
        )
    return min(candidates, key=lambda pair: (sort_key(pair[1]), sort_key(pair[0])))


def from_edwards(a: FieldElement, d: FieldElement) -> tuple[FieldElement, FieldElement]:
    """(A, B) = (2 (a + d) / (a - d), 4 / (a - d))."""
    if not a * d * (a - d):
        raise InvalidParameters("the curve is singular: a and d must be distinct and not zero")
    return 2 * (a + d) / (a - d), 4 / (a - d)
