"""The straight-line parts of SQIsign's verification. Each formula takes a bundle as one tuple.

A point of a curve is (X, Z). A curve is its affine A, or a24 = (A + 2)/4.
"""

from typing import Any

from .._catalogue import Element, Elements, Pair
from .._montgomery import arithmetic as montgomery
from .._theta import any_dimension as theta
from .._theta import gluing


def curve_forms(A: Elements) -> Any:
    """(A + 2 : 4), and a24."""
    return (A[0] + 2, 4), (A[0] + 2) / 4


def starting_points(cofactor: int, A: Elements, curve: Elements, hint: Elements) -> Any:
    """The multiples by the odd cofactor of the points at x = (A n + u)/d and (v - A(n + d))/d."""
    n, d, u, v = hint
    starts = A[0] * n + u, v - A[0] * (n + d)
    return [montgomery.ladder(X, d, curve[0], curve[1], cofactor) for X in starts]


def _double(P: Elements, a24: Element) -> Pair:
    return montgomery.double_from_sums(P[0] + P[1], P[0] - P[1], a24, 1)


def _add(P: Elements, Q: Elements, x_difference: Element) -> Pair:
    return montgomery.xadd(P[0], P[1], Q[0], Q[1], x_difference, 1)


def double_both(P: Elements, S: Elements, a24: Elements) -> Any:
    return _double(P, a24[0]), _double(S, a24[0])


def sum_and_difference(P: Elements, S: Elements, A: Elements) -> Any:
    """(a, b^2 - a g) and b, where x(P + S) and x(P - S) are the roots of a x^2 - 2 b x + g."""
    xx, zz, first, second = P[0] * S[0], P[1] * S[1], P[0] * S[1], S[0] * P[1]
    a, g = (first - second) ** 2, (xx - zz) ** 2
    b = (xx + zz) * (first + second) + (A[0] + A[0]) * (xx * zz)
    return (a, b**2 - a * g), b


def difference(quadratic: Elements, b: Elements, chosen: Elements) -> Any:
    """The specification's choice of those two points, and what is zero if the root is one."""
    (a, discriminant), (conjugate, root) = quadratic, chosen
    return (conjugate * b[0] - root, conjugate * a), root**2 - conjugate**2 * discriminant


def affine_differences(P: Elements, Q: Elements, D: Elements) -> Any:
    """x of P, Q, P + Q and D = P - Q, then their product, and P + Q as a point."""
    points = P, Q, montgomery.xadd(*P, *Q, *D), D
    inverses = montgomery.shared_inversion(*(point[1] for point in points))
    xs = [point[0] * inverse for point, inverse in zip(points, inverses, strict=True)]
    return xs, (xs[0] * xs[1]) * (xs[2] * xs[3]), points[2]


def chain_step(*bundles: Elements) -> Any:
    """One step of the binary chain for k P + l Q, from Bernstein's "Differential addition chains".

    Of the four pairs {k, k + 1} x {l, l + 1}, it keeps the odd one, the even one and a mixed one.
    """
    odd, even, mixed, partner, doubled, diagonal, side, a24 = bundles
    return (
        _add(odd, even, diagonal[0]),
        _double(doubled, a24[0]),
        _add(mixed, partner, side[0]),
    )


def coefficients(null: Elements, i: Elements) -> Any:
    """One of each of the three pairs A and -A of the curve with this theta null point."""
    a, b = null
    pairs = (a, b), (a + b, a - b), (i[0] * a + b, a + i[0] * b)
    tops, bottoms = zip(*(gluing.montgomery_curve(*pair) for pair in pairs), strict=True)
    return theta.times(tops, montgomery.shared_inversion(*bottoms))


def first_factor(null: Elements) -> Any:
    """The first factor's null point, and four elements that no true product has at zero."""
    a, b, c, d = gluing.split(theta.hadamard(null))
    return (a, c), (a * d, b, c, gluing.montgomery_curve(a, b)[1])


def on_product(U: Elements, V: Elements, P: Elements, Q: Elements, *curves: Elements) -> Any:
    """The coordinates of the generators (U, P) and (V, Q), and the product."""
    return [*zip(U, P, strict=True), *zip(V, Q, strict=True)], curves
