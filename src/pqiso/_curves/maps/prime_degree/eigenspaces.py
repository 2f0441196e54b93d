"""The kernels of odd prime degree on a counted curve. They are the eigenspaces of Frobenius.

If the eigenvalue has the order k up to sign, then the kernel's x-coordinates lie in the extension
of degree k. Its points lie on the curve there if the k-th power is 1, and on the twist if it is -1.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress

from ...._fields import Field, NoSolution, extension
from ...._util.errors import InvalidParameters
from ...._util.squares import sqrt_mod
from ...group import torsion
from ...group.counting import count_points
from ...group.equation import Equation
from ...group.extensions import curve_over, unit_order
from ...group.point import XPoint, moved

# The most x-coordinates that we write into the kernel polynomials of one call.
_MOST_ROOTS = 1 << 22


def eigenvalues(curve: Equation, ell: int) -> dict[int, int]:
    """Each eigenvalue of Frobenius modulo ell, with its order up to sign."""
    q = curve.field.size
    trace = q + 1 - count_points(curve)
    if (root := sqrt_mod(trace * trace - 4 * q, ell)) is None:
        return {}
    values = {int((trace + r) * (ell + 1) // 2 % ell) for r in (root, -root)}
    return {value: unit_order(ell, value, signs=True) for value in sorted(values) if value}


def _subgroups(side: Equation, ell: int, may_be_several: bool) -> list[XPoint]:
    """A generator of each subgroup of order ell. There is at least one."""
    with suppress(NoSolution):
        if may_be_several:
            P, Q = torsion.basis(side, ell)
            found = [Q.x_only()]
            for _ in range(ell):
                found.append(P.x_only())
                P += Q
            return found
    return [torsion.point_of_order(side, ell).x_only()]


def eigenvectors(curve: Equation, ell: int, orders: Mapping[int, int]) -> list[XPoint]:
    """A generator of each kernel, over its least field. `orders` is from `eigenvalues`."""
    found: list[XPoint] = []
    for k, sign in sorted({(k, pow(value, k, ell)) for value, k in orders.items()}):
        large = curve_over(curve, extension(curve.field, k))
        side = large.side(twisted=sign != 1)
        rational = [value for value in orders if pow(value, k, ell) == sign]
        is_scalar = len(orders) == 1 and ell != curve.field.p
        generators = [
            moved(K, large) for K in _subgroups(side, ell, is_scalar or len(rational) > 1)
        ]
        if len(rational) > 1:
            wanted = [value for value in rational if orders[value] == k]
            generators = [K for K in generators if _has_eigenvalue(K, wanted, curve.field)]
        elif k > 1 and len(generators) * ell > 2 * _MOST_ROOTS:
            raise InvalidParameters(
                f"the curve has {ell + 1} isogenies of degree {ell} whose kernels lie in an "
                "extension, which is too many to write out; E.isogeny takes any one of them"
            )
        found += generators
    return found


def _has_eigenvalue(K: XPoint, values: Iterable[int], field: Field) -> bool:
    image = K.x.frobenius(field.degree)
    return any((value * K).x == image for value in values)
