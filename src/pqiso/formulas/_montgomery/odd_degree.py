"""Isogenies of any odd degree between Montgomery curves: kernel points, evaluation, codomain."""

from .._catalogue import Element, Pair, formula
from .._odd import (
    WHOLE_KERNEL,
    Kernel,
    generator_formula,
    kernel_formula,
    multiples,
    product,
    raise_div8,
)
from .arithmetic import criss_cross, xadd, xdbl

_ORDER_TWO = "T has order 2 and is not (0, 0)"


@generator_formula("montgomery.kernel_points", source="thesis Table 5.1")
def kernel_points(XK: Element, ZK: Element, A24p: Element, C24: Element, ell: int) -> list[Pair]:
    """The kernel K, [2]K, ..., [s]K of an isogeny of degree 2s + 1, as a list of (X, Z)."""
    return multiples((XK, ZK), (A24p, C24), ell, xdbl, xadd)


def kernel_products(X: Element, Z: Element, kernel: Kernel) -> Pair:
    """The products of X Xi - Z Zi and of X Zi - Z Xi, times one power of 2."""
    total, difference = X + Z, X - Z
    factors = [criss_cross(total, difference, Xi - Zi, Xi + Zi) for Xi, Zi in kernel]
    return product(u for u, _ in factors), product(v for _, v in factors)


@kernel_formula("montgomery.eval_odd", source="thesis (2.1), (2.2) (Costello-Hisil)")
def eval_odd(X: Element, Z: Element, kernel: Kernel) -> Pair:
    """The image (X, Z) of a point under an isogeny of odd degree."""
    u, v = kernel_products(X, Z, kernel)
    return X * u**2, Z * v**2


@kernel_formula("montgomery.codomain_costello_hisil", source="thesis Lemma 2.4.3, with pi squared")
def codomain_costello_hisil(A24p: Element, C24: Element, kernel: Kernel) -> Pair:
    """The codomain (A24p, C24), as A' = (A + 6 sum(1/x - x)) prod(x)^2."""
    xs, zs = kernel[0]
    over_x, over_z = zs, xs  # sum(1/x) = over_x / xs, and sum(x) = over_z / zs
    for X, Z in kernel[1:]:
        over_x, over_z = over_x * X + xs * Z, over_z * Z + zs * X
        xs, zs = xs * X, zs * Z
    half_a = xs * ((2 * A24p - C24) * (xs * zs) + 3 * (C24 * (over_x * zs - over_z * xs)))
    C = C24 * zs**3
    return half_a + C, 2 * C


@kernel_formula("montgomery.codomain_onuki_takagi", source="thesis Table 5.2")
def codomain_onuki_takagi(A24p: Element, C24: Element, kernel: Kernel) -> Pair:
    """The codomain (A24p, C24), as A' + 2 = (A + 2) (1 + 2 sum((x + 1)/(x - 1)))^2 prod(x)^2.

    The isogeny fixes x = 1, where the curve equation reads B y^2 = A + 2.
    """
    xs, zs = kernel[0]
    numerator, denominator = xs + zs, xs - zs
    for X, Z in kernel[1:]:
        difference = X - Z
        numerator = numerator * difference + denominator * (X + Z)
        denominator, xs, zs = denominator * difference, xs * X, zs * Z
    return A24p * ((denominator + 2 * numerator) * xs) ** 2, C24 * (denominator * zs) ** 2


@kernel_formula("montgomery.codomain_hybrid", source="Kim-w 4.2 (Meyer-Reith); thesis (5.5)")
def codomain_hybrid(A24p: Element, C24: Element, kernel: Kernel) -> Pair:
    """The codomain (A24p, C24), by way of the twisted Edwards curve (A + 2C, A - 2C) and div8."""
    sums, differences = product(X + Z for X, Z in kernel), product(X - Z for X, Z in kernel)
    a, d = raise_div8(A24p, A24p - C24, sums, differences, 2 * len(kernel) + 1)
    return a, a - d


@formula("montgomery.curve_from_two_torsion", source="Kim-w 4.1", requires=_ORDER_TWO)
def curve_from_two_torsion(XT: Element, ZT: Element) -> Pair:
    """The curve (A24p, C24) on which T has order 2."""
    minus = (XT - ZT) ** 2
    return minus, minus - (XT + ZT) ** 2


@kernel_formula(
    "montgomery.codomain_two_torsion",
    source="Kim-w 4.1; thesis Table 5.2 (Costello-Hisil)",
    requires=f"{_ORDER_TWO}; {WHOLE_KERNEL}",
)
def codomain_two_torsion(XT: Element, ZT: Element, kernel: Kernel) -> Pair:
    """The codomain (A24p, C24), from the image of a point of order 2."""
    return curve_from_two_torsion(*eval_odd(XT, ZT, kernel))


@formula(
    "montgomery.curve_from_three_points",
    source="Kim-w 4.1; thesis Table 5.2 (Costello-Hisil)",
    requires="no point is infinity or (0, 0)",
)
def curve_from_three_points(
    XP: Element, ZP: Element, XQ: Element, ZQ: Element, XD: Element, ZD: Element
) -> Pair:
    """The curve (A24p, C24) through P, Q and D = P - Q: a codomain, if they are images."""
    # The cubic (XP + ZP t)(XQ + ZQ t)(XD + ZD t), at t = 0, infinity, 1 and -1, holds the
    # symmetric functions of the three x that `recover_curve` uses.
    xx, zz, sums = XP * XQ, ZP * ZQ, (XP + ZP) * (XQ + ZQ)
    at_one, at_minus_one = sums * (XD + ZD), (2 * (xx + zz) - sums) * (XD - ZD)
    xs, zs = 2 * (xx * XD), 4 * (zz * ZD)
    scale = 4 * xs
    numerator = (zs - at_one + at_minus_one) ** 2 - scale * (at_one + at_minus_one - xs - zs)
    return numerator, 2 * (scale * zs)
