"""A curve and its points in Sage. Sage has no B, so (x, y) -> (B x, B^2 y) removes it."""

from __future__ import annotations

from typing import Any

from ..._fields import NotOnCurve
from .equation import Equation
from .group_law import Affine


def curve_to_sage(curve: Equation, K: Any = None) -> Any:
    """The Weierstrass curve over K."""
    coefficients = [a.to_sage(K) for a in curve.without_B()]
    from sage.schemes.elliptic_curves.constructor import EllipticCurve as SageCurve

    return SageCurve(coefficients[0].parent(), coefficients)


def point_to_sage(curve: Equation, xy: Affine | None, K: Any = None) -> Any:
    """The point on `curve_to_sage`. None stands for infinity."""
    E, B = curve_to_sage(curve, K), curve.B
    K = E.base_ring()
    return E((B * xy[0]).to_sage(K), (B * B * xy[1]).to_sage(K)) if xy else E(0)


def point_from_sage(curve: Equation, P: Any) -> Affine | None:
    """The inverse of `point_to_sage`."""
    field, B = curve.field, curve.B
    if tuple(map(field, P.curve().a_invariants())) != curve.without_B():
        raise NotOnCurve("Sage's point belongs to another curve")
    return (field(P[0]) / B, field(P[1]) / B**2) if P else None
