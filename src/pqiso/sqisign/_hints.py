"""The basis of E[2^k] that a hint names. Its conventions decide the bytes of signatures."""

from __future__ import annotations

from itertools import count

from gmpy2 import jacobi

from .._curves import Curve, FieldElement, equation, lift_basis
from ..deuring._internal import Basis

_MAX_INDEX = 127


def hinted_basis(curve: Curve, k: int) -> tuple[int, Basis]:
    """The signer's hint for a supersingular curve with A other than 0, and the basis of E[2^k]."""
    A, field = curve.A, curve.field
    flag = A.is_square()
    # Either way x is not a square, so the point at x has all of 2^f in its order.
    for index in count(1):
        if flag and jacobi(1 + index * index, field.p) == 1:
            continue
        x = -A / field(1, index) if flag else index * A
        if not curve.x_point(x).is_on_twist():
            break
    cofactor = (field.p + 1) >> k
    x_P, x_S = ((cofactor * curve.x_point(start)).x for start in (x, -x - A))
    hint = 2 * (index if index <= _MAX_INDEX else 0) + flag
    return hint, lift_basis(curve, x_P, _difference(curve, x_P, x_S), x_S)


def _difference(curve: Curve, x1: FieldElement, x2: FieldElement) -> FieldElement:
    """The specification's choice between x(P - S) and x(P + S), given x(P) and x(S)."""
    a, b, g = equation(curve).sum_and_difference(x1, x2)
    bar = a.conjugate()
    return (bar * b - _square_root(bar**2 * (b**2 - a * g))) / (bar * a)


def _square_root(square: FieldElement) -> FieldElement:
    """The specification's choice between the two roots."""
    root, p = square.sqrt(), square.field.p
    if root.re and jacobi(root.re**2 + root.im**2, p) == 1:
        return root if jacobi(root.re, p) == 1 else -root
    return root if jacobi(root.im, p) == -1 else -root
