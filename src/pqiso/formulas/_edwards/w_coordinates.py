"""Edwards w-coordinates on x^2 + y^2 = 1 + (D/C) x^2 y^2. The curve is the pair (C, D).

A point is (W : Z), and the identity is (0 : 1). `edwards_w` has w = d x^2 y^2, and
`edwards_w_ratio` has w = x^2 / y^2, which is the same arithmetic with C and D exchanged.
"""

from .._catalogue import Element, Elements, Pair, formula
from .._montgomery.arithmetic import criss_cross
from .._montgomery.odd_degree import kernel_products
from .._odd import Kernel, generator_formula, kernel_formula, multiples, product, raise_div8

_DIFFERENCE = "w(P - Q) is not 0 or infinity"
_CSIDH = "a supersingular curve over Fp, with p = 3 mod 8"
_SWAPPED = "Kim-w 2.2, with C and D exchanged"


def _double(total: Element, difference: Element, C: Element, D: Element) -> Pair:
    plus, minus = total**2, difference**2
    cross, scaled = plus - minus, D * plus
    return (scaled - C * cross) * cross, scaled * minus


@formula("edwards_w.wdbl", source="Kim-w 2.2")
def wdbl(W: Element, Z: Element, C: Element, D: Element) -> Pair:
    """[2]P as (W, Z), for w = d x^2 y^2."""
    return _double(W + Z, W - Z, C, D)


@formula("edwards_w.wadd", source="Kim-w 2.2", requires=_DIFFERENCE)
@formula("edwards_w_ratio.wadd", source="Kim-w 2.2", requires=_DIFFERENCE)
def wadd(WP: Element, ZP: Element, WQ: Element, ZQ: Element, WD: Element, ZD: Element) -> Pair:
    """P + Q as (W, Z), given their difference, for either w."""
    u, v = criss_cross(WP + ZP, WP - ZP, WQ - ZQ, WQ + ZQ)
    return ZD * v**2, WD * u**2


@formula("edwards_w.wdbladd", source="Kim-w 2.2", requires=_DIFFERENCE)
def wdbladd(
    WP: Element,
    ZP: Element,
    WQ: Element,
    ZQ: Element,
    WD: Element,
    ZD: Element,
    C: Element,
    D: Element,
) -> Elements:
    """[2]P and P + Q as (W2P, Z2P, WS, ZS), given their difference, for w = d x^2 y^2."""
    total, difference = WP + ZP, WP - ZP
    u, v = criss_cross(total, difference, WQ - ZQ, WQ + ZQ)
    return *_double(total, difference, C, D), ZD * v**2, WD * u**2


@formula("edwards_w.wtpl", source="Kim-w 2.2")
def wtpl(W: Element, Z: Element, C: Element, D: Element) -> Pair:
    """[3]P as (W, Z), for w = d x^2 y^2."""
    plus, minus = (W + Z) ** 2, (W - Z) ** 2
    high, low = (D - C) * plus, C * minus
    even, odd = high * plus + low * minus, ((Z + Z) ** 2 - plus - minus) * (high + low)
    return W * (even + odd) ** 2, Z * (even - odd) ** 2


@generator_formula("edwards_w.kernel_points", source="Kim-w 4.1")
def kernel_points(WK: Element, ZK: Element, C: Element, D: Element, ell: int) -> list[Pair]:
    """The kernel K, [2]K, ..., [s]K as a list of (W, Z), for w = d x^2 y^2."""
    return multiples((WK, ZK), (C, D), ell, wdbl, wadd)


@kernel_formula("edwards_w.eval_odd", source="Kim-w Theorem 1")
@kernel_formula("edwards_w_ratio.eval_odd", source="Kim-w Theorem 3")
def eval_odd(W: Element, Z: Element, kernel: Kernel) -> Pair:
    """The image (W, Z) of a point under an isogeny of odd degree, for either w."""
    u, v = kernel_products(W, Z, kernel)
    return W * v**2, Z * u**2


@kernel_formula("edwards_w.codomain", source="Kim-w Theorem 2")
def codomain(C: Element, D: Element, kernel: Kernel) -> Pair:
    """The codomain (C^l prod(2Z)^8, D^l prod(W + Z)^8), for w = d x^2 y^2."""
    twice, sums = product(Z + Z for _, Z in kernel), product(W + Z for W, Z in kernel)
    return raise_div8(C, D, twice, sums, 2 * len(kernel) + 1)


@formula("edwards_w.from_y", source="Kim-w 4.2")
def from_y(Y: Element, Z: Element, C: Element, D: Element) -> Pair:
    """(W, Z) for w = d x^2 y^2, from the y-coordinate (Y : Z)."""
    yy, zz = Y**2, Z**2
    scaled = D * yy
    return scaled * (zz - yy), zz * (C * zz - scaled)


@formula("edwards_w.sample", source="Kim-w Algorithm 1, with W = t1 t0")
def sample(y: Element, d: Element) -> Elements:
    """(W, Z, rhs) for w = d x^2 y^2, from an affine y. x lies in the field if rhs is a square."""
    yy = y**2
    scaled, numerator = d * yy, 1 - yy
    denominator = 1 - scaled
    return numerator * scaled, denominator, numerator * denominator


@formula("edwards_w.import_key", source="Kim-w 4.2, completed", requires=_CSIDH)
def import_key(A24p: Element, C24: Element) -> Pair:
    """The curve (C, D) that is Fp-isomorphic to a CSIDH key: d = (A + 2)/(A - 2)."""
    return A24p - C24, A24p


@formula("edwards_w.export_key", source="Kim-w 4.2, completed", requires=_CSIDH)
def export_key(C: Element, D: Element) -> Pair:
    """The CSIDH key (A24p, C24) of the curve (C, D): A = 2(d + 1)/(d - 1).

    The textbook 2(1 + d)/(1 - d) comes with a B that is not a square, so it names the twist.
    """
    return D, D - C


@formula("edwards_w_ratio.wdbl", source=_SWAPPED)
def ratio_wdbl(W: Element, Z: Element, C: Element, D: Element) -> Pair:
    """[2]P as (W, Z), for w = x^2 / y^2."""
    return wdbl(W, Z, D, C)


@formula("edwards_w_ratio.wdbladd", source=_SWAPPED, requires=_DIFFERENCE)
def ratio_wdbladd(
    WP: Element,
    ZP: Element,
    WQ: Element,
    ZQ: Element,
    WD: Element,
    ZD: Element,
    C: Element,
    D: Element,
) -> Elements:
    """[2]P and P + Q as (W2P, Z2P, WS, ZS), given their difference, for w = x^2 / y^2."""
    return wdbladd(WP, ZP, WQ, ZQ, WD, ZD, D, C)


@formula("edwards_w_ratio.wtpl", source=_SWAPPED)
def ratio_wtpl(W: Element, Z: Element, C: Element, D: Element) -> Pair:
    """[3]P as (W, Z), for w = x^2 / y^2."""
    return wtpl(W, Z, D, C)


@generator_formula("edwards_w_ratio.kernel_points", source="Kim-w 4.1")
def ratio_kernel_points(WK: Element, ZK: Element, C: Element, D: Element, ell: int) -> list[Pair]:
    """The kernel K, [2]K, ..., [s]K as a list of (W, Z), for w = x^2 / y^2."""
    return kernel_points(WK, ZK, D, C, ell)


@kernel_formula("edwards_w_ratio.codomain", source="Kim-w Theorem 4")
def ratio_codomain(C: Element, D: Element, kernel: Kernel) -> Pair:
    """The codomain (C^l prod(W + Z)^8, D^l prod(2Z)^8), for w = x^2 / y^2."""
    D, C = codomain(D, C, kernel)
    return C, D


@formula("edwards_w_ratio.from_y", source="Kim-w 3.3")
def ratio_from_y(Y: Element, Z: Element, C: Element, D: Element) -> Pair:
    """(W, Z) for w = x^2 / y^2, from the y-coordinate (Y : Z)."""
    return from_y(Z, Y, D, C)
