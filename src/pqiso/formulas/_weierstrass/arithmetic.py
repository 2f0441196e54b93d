"""y^2 = x^3 + ax + b in affine, projective (X/Z, Y/Z) and Jacobian (X/Z^2, Y/Z^3) coordinates.

Given as the int -3, the coefficient a costs additions instead of products.
"""

from collections.abc import Callable
from functools import partial

from ..._util.coerce import as_bounded
from .._catalogue import Element, Elements, Pair, formula

GENERIC_SUMS = "no partial sum is infinity, or meets its addend or the opposite"
DISTINCT = "P != +-Q, and neither is infinity"
_WIDTH = 5

# The decorator for a method that computes [k]P. Its scalar is the example of Eid 6.2.
whole_method = partial(formula, requires=GENERIC_SUMS, k=10150, a=-3)


def _affine_chord(x: Element, y: Element, other_x: Element, slope: Element) -> Pair:
    sum_x = slope**2 - x - other_x
    return sum_x, slope * (x - sum_x) - y


@formula("weierstrass.affine_double", source="Eid (3)-(5)", requires="y != 0")
def affine_double(x: Element, y: Element, a: Element) -> Pair:
    """[2]P as (x, y)."""
    return _affine_chord(x, y, x, (3 * x**2 + a) / (y + y))


@formula("weierstrass.affine_add", source="Eid (2)", requires=DISTINCT)
def affine_add(xP: Element, yP: Element, xQ: Element, yQ: Element) -> Pair:
    """P + Q as (x, y)."""
    return _affine_chord(xP, yP, xQ, (yQ - yP) / (xQ - xP))


@formula("weierstrass.projective_double", source="Eid 2.2", requires="Z != 0", a=-3)
def projective_double(X: Element, Y: Element, Z: Element, a: Element) -> Elements:
    """[2]P as (X, Y, Z)."""
    w, s = 3 * X**2 + a * Z**2, (Y + Y) * Z
    r = Y * s
    b = (X + X) * r
    h = w**2 - b - b
    return h * s, w * (b - h) - 2 * r**2, s**2 * s


@formula("weierstrass.projective_add_affine", source="Eid 2.2", requires=DISTINCT)
def projective_add_affine(X: Element, Y: Element, Z: Element, x: Element, y: Element) -> Elements:
    """P + Q as (X, Y, Z), for an affine Q."""
    rise, run = y * Z - Y, x * Z - X
    square = run**2
    cube, r = square * run, square * X
    h = rise**2 * Z - cube - r - r
    return run * h, rise * (r - h) - cube * Y, cube * Z


@formula("weierstrass.jacobian_double", source="Eid 2.2", a=-3)
def jacobian_double(X: Element, Y: Element, Z: Element, a: Element) -> Elements:
    """[2]P as Jacobian (X, Y, Z). With a = -3 the slope factors."""
    zz, yy2 = Z**2, 2 * Y**2
    if isinstance(a, int) and a == -3:
        slope = 3 * ((X + zz) * (X - zz))
    else:
        slope = 3 * X**2 + a * zz**2
    v = (yy2 + yy2) * X
    X2 = slope**2 - v - v
    return X2, slope * (v - X2) - 2 * yy2**2, (Y + Y) * Z


@formula("weierstrass.jacobian_add_affine", source="Eid 2.2", requires=DISTINCT)
def jacobian_add_affine(X: Element, Y: Element, Z: Element, x: Element, y: Element) -> Elements:
    """P + Q as Jacobian (X, Y, Z), for an affine Q."""
    zz = Z**2
    rise, run = y * Z * zz - Y, x * zz - X
    square = run**2
    cube, v = square * run, square * X
    X3 = rise**2 - cube - v - v
    return X3, rise * (v - X3) - cube * Y, Z * run


def rescale(X: Element, Y: Element, factor: Element) -> Pair:
    """A Jacobian point's X and Y over a Z that is `factor` times larger."""
    square = factor**2
    return X * square, Y * (square * factor)


@formula("weierstrass.jacobian_to_affine", source="Eid 2.2", requires="Z != 0")
def jacobian_to_affine(X: Element, Y: Element, Z: Element) -> Pair:
    """(X/Z^2, Y/Z^3)."""
    return rescale(X, Y, 1 / Z)


def projective_to_affine(X: Element, Y: Element, Z: Element) -> Pair:
    inverse = 1 / Z
    return X * inverse, Y * inverse


@formula(
    "weierstrass.complete_add",
    source="Renes, Costello and Batina",
    requires="P - Q does not have order 2",
    a=-3,
)
def complete_add(
    X1: Element,
    Y1: Element,
    Z1: Element,
    X2: Element,
    Y2: Element,
    Z2: Element,
    a: Element,
    b3: Element,
) -> Elements:
    """P + Q as projective (X, Y, Z), given b3 = 3b. P = +-Q and infinity are fine."""
    xx, yy, zz = X1 * X2, Y1 * Y2, Z1 * Z2
    xy = (X1 + Y1) * (X2 + Y2) - (xx + yy)
    yz = (Y1 + Z1) * (Y2 + Z2) - (yy + zz)
    xz = (X1 + Z1) * (X2 + Z2) - (xx + zz)
    azz = a * zz
    m, n, o = b3 * zz + a * xz, b3 * xz + a * (xx - azz), 3 * xx + azz
    plus, minus = yy + m, yy - m
    return xy * minus - yz * n, plus * minus + o * n, yz * plus + xy * o


def _binary(
    P: Elements, a: Element, k: int, double: Callable[..., Elements], add: Callable[..., Elements]
) -> Elements:
    as_bounded(k, "k", 1)
    total = P
    for bit in bin(k)[3:]:
        total = double(*total, a)
        if bit == "1":
            total = add(*total, *P[:2])
    return total


def _with_unit_z(x: Element, y: Element) -> Elements:
    """(x, y, 1), with 1 as a field element: the C code multiplies by it like any other."""
    return x, y, x - x + 1


@whole_method("weierstrass.affine_multiply", source="Eid 7")
def affine_multiply(x: Element, y: Element, a: Element, k: int) -> Elements:
    """[k]P as (x, y), left to right, with an inversion at every step."""
    return _binary((x, y), a, k, affine_double, affine_add)


@whole_method("weierstrass.projective_multiply", source="Eid 7")
def projective_multiply(x: Element, y: Element, a: Element, k: int) -> Pair:
    """[k]P as (x, y), left to right in projective coordinates."""
    total = _binary(_with_unit_z(x, y), a, k, projective_double, projective_add_affine)
    return projective_to_affine(*total)


@whole_method("weierstrass.jacobian_multiply", source="Eid 7")
def jacobian_multiply(x: Element, y: Element, a: Element, k: int) -> Pair:
    """[k]P as (x, y), left to right in Jacobian coordinates."""
    total = _binary(_with_unit_z(x, y), a, k, jacobian_double, jacobian_add_affine)
    return jacobian_to_affine(*total)


@whole_method(
    "weierstrass.window_multiply",
    source="Renes, Costello and Batina",
    requires="P has odd order, and no partial sum is infinity (the C code allows that too)",
)
def window_multiply(x: Element, y: Element, a: Element, b3: Element, k: int) -> Pair:
    """[k]P as (x, y) by signed 5-bit windows: complete sums, and Jacobian doublings between."""
    as_bounded(k, "k", 1)

    def add(P: Elements, Q: Elements) -> Elements:
        return complete_add(P[0], P[1], P[2], Q[0], Q[1], Q[2], a, b3)

    zero = x - x
    table = [(zero, zero + 1, zero), _with_unit_z(x, y)]
    while len(table) <= 1 << _WIDTH - 1:
        table.append(add(table[-1], table[1]))

    def term(window: int) -> Elements:
        bits = 2 * k >> _WIDTH * window & (2 << _WIDTH) - 1
        digit = (bits + 1) // 2 - (bits >> _WIDTH << _WIDTH)
        X, Y, Z = table[abs(digit)]
        return X, -Y if digit < 0 else Y, Z

    top = k.bit_length() // _WIDTH
    X, Y, Z = term(top)
    for window in reversed(range(top)):
        X, Y = X * Z, Y * Z**2
        for _ in range(_WIDTH):
            X, Y, Z = jacobian_double(X, Y, Z, a)
        X, Y, Z = add((X * Z, Y, Z**2 * Z), term(window))
    return projective_to_affine(X, Y, Z)
