"""Isogenies of any odd degree in Edwards YZ coordinates.

The curve (C, D) is the twisted Edwards curve (a, d) of the thesis's chapter 5.
"""

from .._catalogue import Element, Pair
from .._odd import (
    WHOLE_KERNEL,
    Kernel,
    generator_formula,
    kernel_formula,
    multiples,
    product,
    raise_directly,
    raise_div8,
    raise_wnaf,
)
from .._scalars import binary_digits, naf_digits
from .convert import point_to_edwards
from .y_coordinates import yadd, ydbl_short


@generator_formula("edwards.kernel_points", source="thesis Table 5.1")
def kernel_points(YK: Element, ZK: Element, C: Element, D: Element, ell: int) -> list[Pair]:
    """The kernel K, [2]K, ..., [s]K of an isogeny of degree 2s + 1, as a list of (Y, Z)."""
    return multiples((YK, ZK), (C, D), ell, ydbl_short, yadd)


@kernel_formula("edwards.eval_odd", source="thesis Table 5.1")
def eval_odd(Y: Element, Z: Element, kernel: Kernel) -> Pair:
    """The image (Y, Z) of a point under an isogeny of odd degree."""
    terms = [(Y * Zi, Z * Yi) for Yi, Zi in kernel]
    u, v = product(s + t for s, t in terms), product(s - t for s, t in terms)
    return point_to_edwards((Z + Y) * u**2, (Z - Y) * v**2)


@kernel_formula(
    "edwards.eval_moody_shumow",
    source="Kim-w (3); Kim-hybrid 3.2, with x^2 for x^3",
    requires=f"{WHOLE_KERNEL}, each as affine (x, y); the image is an affine point",
)
def eval_moody_shumow(x: Element, y: Element, d: Element, kernel: Kernel) -> Pair:
    """The affine image (x, y) of a point of x^2 + y^2 = 1 + d x^2 y^2."""
    xx, yy = x**2, y**2
    weight = d**2 * (xx * yy)
    squares = [(alpha**2, beta**2) for alpha, beta in kernel]
    scale = 1 / product(bb * (1 - weight * (aa * bb)) for aa, bb in squares)
    return (
        x * scale * product(bb * xx - aa * yy for aa, bb in squares),
        y * scale * product(bb * yy - aa * xx for aa, bb in squares),
    )


def _products(kernel: Kernel) -> Pair:
    return product(Z for _, Z in kernel), product(Y for Y, _ in kernel)


@kernel_formula("edwards.codomain_binary", source="thesis (5.1) (Meyer-Reith)")
def codomain_binary(C: Element, D: Element, kernel: Kernel) -> Pair:
    """The codomain (C^l prod(Z)^8, D^l prod(Y)^8), by square and multiply."""
    return raise_directly(C, D, *_products(kernel), binary_digits(2 * len(kernel) + 1))


@kernel_formula("edwards.codomain_naf", source="thesis (5.4), Algorithm 5")
def codomain_naf(C: Element, D: Element, kernel: Kernel) -> Pair:
    """The codomain (C, D), with l in non-adjacent form."""
    return raise_directly(C, D, *_products(kernel), naf_digits(2 * len(kernel) + 1))


@kernel_formula("edwards.codomain_div8", source="thesis (5.5), (5.6)")
def codomain_div8(C: Element, D: Element, kernel: Kernel) -> Pair:
    """The codomain (C, D), with l split as 8k + r."""
    return raise_div8(C, D, *_products(kernel), 2 * len(kernel) + 1)


@kernel_formula("edwards.codomain_div8naf", source="thesis 5.1.3")
def codomain_div8naf(C: Element, D: Element, kernel: Kernel) -> Pair:
    """The codomain (C, D), with l split as 8k + r and k in non-adjacent form."""
    return raise_div8(C, D, *_products(kernel), 2 * len(kernel) + 1, naf_digits)


@kernel_formula("edwards.codomain_wnaf", source="the future work of thesis chapter 5")
def codomain_wnaf(C: Element, D: Element, kernel: Kernel) -> Pair:
    """The codomain (C, D), with l in the cheapest non-adjacent form of width 2, 3 or 4."""
    return raise_wnaf(C, D, *_products(kernel), 2 * len(kernel) + 1)
