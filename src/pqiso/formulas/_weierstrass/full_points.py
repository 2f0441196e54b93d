"""Formulas on points with a y-coordinate, from which the build generates C for `Curve`.

They are not in the catalogue, because each has the coordinates that one loop of csrc/curves needs.
"""

from .._catalogue import Element, Elements, Pair
from .._montgomery.isogenies import eval4_with_parts, isogeny4
from .arithmetic import rescale


def recover_y(
    A: Element,
    B: Element,
    x: Element,
    y: Element,
    X1: Element,
    Z1: Element,
    X2: Element,
    Z2: Element,
) -> Elements:
    """Q as projective (X, Y, Z), from the finite P = (x, y), Q = (X1 : Z1) and Q + P = (X2 : Z2).

    Okeya and Sakurai: 2 B y y(Q) = (x(Q) x + 1)(x(Q) + x + 2 A) - 2 A - (x(Q) - x)^2 x(Q + P).
    """
    xz, az = x * Z1, 2 * (A * Z1)
    Y = ((x * X1 + Z1) * (X1 + xz + az) - az * Z1) * Z2 - (X1 - xz) ** 2 * X2
    scale = 2 * (B * y) * Z1 * Z2
    return scale * X1, Y, scale * Z1


def x_of_difference(
    A: Element, B: Element, xP: Element, yP: Element, xQ: Element, yQ: Element
) -> Pair:
    """P - Q as (X, Z) on a Montgomery curve, for P != Q."""
    Z = (xP - xQ) ** 2
    return B * (yP + yQ) ** 2 - (xP + xQ + A) * Z, Z


def translate(X: Element, Z: Element, XT: Element, ZT: Element) -> Pair:
    """P + T as (X, Z), for a point T of order 2 other than (0, 0)."""
    return X * XT - Z * ZT, X * ZT - Z * XT


def constants4_with_y(XK: Element, ZK: Element) -> Elements:
    """The constants of montgomery.isogeny4, and one more for `eval4_with_y`."""
    return *isogeny4(XK, ZK)[2:], 2 * (XK + XK) ** 2


def eval4_with_y(
    X: Element, Z: Element, Y: Element, K1: Element, K2: Element, K3: Element, K4: Element
) -> Elements:
    """The image of (X / Z, Y / Z^2) under a 4-isogeny. Y gains the Wronskian of the new X and Z."""
    (X4, Z4), (u, v, uu, vv) = eval4_with_parts(X, Z, K1, K2, K3)
    return X4, Z4, Y * K4 * (u * v) * (X4 + Z4 - (uu + vv) ** 2)


# The rest is on y^2 = x^3 + a2 x^2 + a4 x + a6, where (X, Y, Z) stands for (X / Z^2, Y / Z^3).
# A sum comes with its line, for Miller's algorithm: the slope times the new Z, and that Z squared.


def _third_point(
    X: Element, Y: Element, other_X: Element, Z: Element, slope: Element, a2: Element
) -> tuple[Elements, Pair]:
    """The sum of two points of a line, which are both written over Z."""
    zz = Z**2
    X3 = slope**2 - a2 * zz - X - other_X
    return (X3, slope * (X - X3) - Y, Z), (slope, zz)


def double_with_line(
    X: Element, Y: Element, Z: Element, a2: Element, a4: Element
) -> tuple[Elements, Pair]:
    """[2]P and its tangent, for a finite P."""
    zz, twice_y = Z**2, Y + Y
    slope = 3 * X**2 + zz * (2 * (a2 * X) + a4 * zz)
    yy2 = twice_y * Y
    moved_X = (yy2 + yy2) * X
    return _third_point(moved_X, 2 * yy2**2, moved_X, twice_y * Z, slope, a2)


def add_with_line(
    XP: Element, YP: Element, ZP: Element, XQ: Element, YQ: Element, ZQ: Element, a2: Element
) -> tuple[Elements, Pair]:
    """P + Q and their chord, for finite points. If P = Q, both Z and the slope are zero."""
    (X1, Y1), (X2, Y2) = rescale(XP, YP, ZQ), rescale(XQ, YQ, ZP)
    run = X2 - X1
    square = run**2
    return _third_point(X1 * square, Y1 * (square * run), X2 * square, ZP * ZQ * run, Y2 - Y1, a2)
