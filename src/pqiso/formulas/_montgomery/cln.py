"""The forms of Costello, Longa and Naehrig, whose isogenies return the curve as (A : C)."""

from ..._util.coerce import as_bounded
from .._catalogue import Element, Elements, Pair, formula
from .._scalars import binary_digits, climb
from . import arithmetic as _montgomery
from .arithmetic import add_from_sums, criss_cross, double_from_sums, j_fraction

_DIFFERENCE = "the affine difference xD is not 0"
_FIRST = "the kernel is the point with x = 1"


@formula("cln.j_invariant", source="CLN (1)")
def j_invariant(A: Element, C: Element) -> Pair:
    """The j-invariant as (numerator, denominator)."""
    return j_fraction(A, 2 * C)


@formula("cln.xadd", source="CLN Table 1", requires=_DIFFERENCE)
def xadd(XP: Element, ZP: Element, XQ: Element, ZQ: Element, xD: Element) -> Pair:
    """P + Q as (X, Z), given the affine x(P - Q)."""
    return _montgomery.xadd(XP, ZP, XQ, ZQ, xD, 1)


@formula("cln.xdbladd", source="CLN Table 1", requires=_DIFFERENCE)
def xdbladd(
    XP: Element, ZP: Element, XQ: Element, ZQ: Element, xD: Element, a24: Element
) -> Elements:
    """[2]P and P + Q as (X2P, Z2P, XS, ZS), given the affine x(P - Q) and a24 = (A + 2)/4."""
    return _montgomery.xdbladd(XP, ZP, XQ, ZQ, xD, 1, a24)


@formula("cln.xtpl", source="CLN Table 1", requires="P is neither infinity nor (0, 0)")
def xtpl(X: Element, Z: Element, A24p: Element, C24: Element) -> Pair:
    """[3]P as (X, Z), as [2]P + P."""
    total, difference = X + Z, X - Z
    X2, Z2 = double_from_sums(total, difference, A24p, C24)
    return add_from_sums(total, difference, X2 - Z2, X2 + Z2, X, Z)


@formula(
    "cln.ladder3",
    source="CLN Table 1 (De Feo-Jao-Plut)",
    requires="none of the affine xP, xQ and xD = x(P - Q) is 0",
    k=255,
)
def ladder3(xP: Element, xQ: Element, xD: Element, a24: Element, k: int) -> Pair:
    """P + [k]Q as (X, Z), left to right, for k >= 0. It branches on k."""
    as_bounded(k, "k", 0)
    one = xP**0
    # With m the bits read so far, these are [m]Q, [m + 1]Q and P + [m]Q.
    low, high, result = (one, 0 * xP), (xQ, one), (xP, one)
    for bit in binary_digits(k):
        result = xadd(*high, *result, xD) if bit else xadd(*low, *result, xP)
        low, high = climb(bit, low, high, xdbladd, xQ, a24)
    return result


@formula("cln.isogeny3", source="CLN (2)", requires="K has order 3")
def isogeny3(XK: Element, ZK: Element) -> Elements:
    """The 3-isogeny with kernel K, as (A, C, K1, K2). The constants are XK and ZK."""
    xx, zz = 3 * XK**2, ZK**2
    twice = zz + zz
    return zz**2 + 3 * xx * (twice - xx), 2 * (XK * ZK) * twice, XK, ZK


@formula("cln.eval3", source="CLN (3)", requires="constants from isogeny3")
def eval3(X: Element, Z: Element, K1: Element, K2: Element) -> Pair:
    """The image (X, Z) of a point under a 3-isogeny."""
    return X * (K1 * X - K2 * Z) ** 2, Z * (K2 * X - K1 * Z) ** 2


@formula("cln.first_isogeny4", source="CLN (4)", requires=_FIRST)
def first_isogeny4(A: Element) -> Pair:
    """The codomain (A, C) of the first 4-isogeny from the curve with affine coefficient A."""
    return 2 * (A + 6), A - 2


@formula("cln.first_eval4", source="CLN (5)", requires=_FIRST)
def first_eval4(X: Element, Z: Element, A: Element) -> Pair:
    """The image (X, Z) of a point under the first 4-isogeny. A is the domain's, affine."""
    plus, minus = (X + Z) ** 2, (X - Z) ** 2
    scaled = (2 - A) * (plus - minus)
    return plus * (4 * plus - scaled), minus * scaled


@formula("cln.isogeny4", source="CLN (6)", requires="K has order 4 and x(K) is not 1 or -1")
def isogeny4(XK: Element, ZK: Element) -> Elements:
    """The 4-isogeny with kernel K, as (A, C, X^2 + Z^2, X^2 - Z^2, 2XZ, X^4, Z^4)."""
    xx, zz = XK**2, ZK**2
    total, x4, z4 = xx + zz, xx**2, zz**2
    return 2 * (2 * x4 - z4), z4, total, xx - zz, (XK + ZK) ** 2 - total, x4, z4


@formula("cln.eval4", source="CLN (7)", requires="constants from isogeny4")
def eval4(
    X: Element, Z: Element, K1: Element, K2: Element, K3: Element, K4: Element, K5: Element
) -> Pair:
    """The image (X, Z) of a point under a 4-isogeny."""
    # An isomorphism moves the kernel to x = 1, and the first 4-isogeny follows.
    U, V = K3 * X - K1 * Z, K2 * Z
    minus, cross = (U - V) ** 2, 4 * (U * V)
    plus, scaled = minus + cross, K5 * minus
    return plus * (scaled - K4 * plus), cross * scaled


@formula("cln.distorted_difference", source="CLN 6", requires="P is on y^2 = x^3 + x, over Fp")
def distorted_difference(x: Element) -> Pair:
    """(X, Z) in Fp such that x(tau(P) - P) = iX/Z, where tau(x, y) = (-x, iy)."""
    return x**2 + 1, x + x


def base_field_step(X: Element, Z: Element, XQ: Element, ZQ: Element, x: Element) -> Elements:
    """[2]P and P + Q on y^2 = x^3 + x, where their difference has the affine coordinate x."""
    total, difference = X + Z, X - Z
    plus, minus = total**2, difference**2
    u, v = criss_cross(total, difference, XQ - ZQ, XQ + ZQ)
    return 2 * (plus * minus), (plus - minus) * (plus + minus), u**2, x * v**2


def distorted_sum(X: Element, Z: Element, X1: Element, Z1: Element, x: Element) -> Elements:
    """The result of `cln.secret_point`, from [k]P, [k + 1]P and x(P)."""
    # The chord through P and tau([k]P) needs y(P) y([k]P), which x([k + 1]P) determines.
    xz, xx = x * Z, x * X
    u, v = xz - X, xz + X
    scaled = Z1 * v
    return Z1 * u * (Z - xx), X1 * u**2 - scaled * (Z + xx), scaled * v


@formula(
    "cln.secret_point",
    source="CLN 6",
    requires="P is on y^2 = x^3 + x, over Fp; x is not 0; [k]P and [k + 1]P are not infinity",
    k=255,
)
def secret_point(x: Element, k: int) -> Elements:
    """(X0, X1, Z) in Fp such that x(P + [k] tau(P)) = (X0 + i X1)/Z, for k >= 1."""
    as_bounded(k, "k", 1)
    one = x**0
    low, high = (one, 0 * x), (x, one)
    for bit in binary_digits(k):
        low, high = climb(bit, low, high, base_field_step, x)
    return distorted_sum(*low, *high, x)


def first_step(_X: Element, _Z: Element, A24p: Element, C24: Element) -> Elements:
    """`first_isogeny4` on the curves of our chains: the codomain, and then the domain's A."""
    domain = 4 * (A24p / C24) - 2
    A, C = first_isogeny4(domain)
    return A + 2 * C, 4 * C, domain
