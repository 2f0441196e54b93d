"""x-only arithmetic on By^2 = x^3 + (A/C)x^2 + x, held as (A24p : C24) = (A + 2C : 4C).

A point is (X : Z), and infinity is (1 : 0).
"""

from ..._util.coerce import as_bounded
from .._catalogue import ELEMENT, Element, Elements, Pair, formula
from .._scalars import binary_digits, climb

_DIFFERENCE = "the difference is neither infinity nor (0, 0)"


def double_from_sums(total: Element, difference: Element, A24p: Element, C24: Element) -> Pair:
    """[2]P, from X + Z and X - Z."""
    plus, minus = total**2, difference**2
    cross = plus - minus
    scaled = C24 * minus
    return scaled * plus, (scaled + A24p * cross) * cross


@formula("montgomery.xdbl", source="CLN 3; thesis (2.3)")
def xdbl(X: Element, Z: Element, A24p: Element, C24: Element) -> Pair:
    """[2]P as (X, Z)."""
    return double_from_sums(X + Z, X - Z, A24p, C24)


def criss_cross(plus: Element, minus: Element, other_minus: Element, other_plus: Element) -> Pair:
    """2(X X' - Z Z') and 2(X Z' - Z X'), from X + Z, X - Z, X' - Z' and X' + Z'."""
    left, right = minus * other_plus, plus * other_minus
    return left + right, left - right


def add_from_sums(
    plus: Element,
    minus: Element,
    other_minus: Element,
    other_plus: Element,
    XD: Element,
    ZD: Element,
) -> Pair:
    """P + Q, from the arguments of `criss_cross` and the difference D."""
    u, v = criss_cross(plus, minus, other_minus, other_plus)
    return ZD * u**2, XD * v**2


@formula("montgomery.xadd", source="CLN 3; thesis (2.4)", requires=_DIFFERENCE)
def xadd(XP: Element, ZP: Element, XQ: Element, ZQ: Element, XD: Element, ZD: Element) -> Pair:
    """P + Q as (X, Z), given D = P - Q."""
    return add_from_sums(XP + ZP, XP - ZP, XQ - ZQ, XQ + ZQ, XD, ZD)


@formula("montgomery.xdbladd", source="CLN 3", requires=_DIFFERENCE)
def xdbladd(
    XP: Element, ZP: Element, XQ: Element, ZQ: Element, XD: Element, ZD: Element, a24: Element
) -> Elements:
    """[2]P and P + Q as (X2P, Z2P, XS, ZS), given D = P - Q and the affine a24 = (A + 2)/4."""
    total, difference = XP + ZP, XP - ZP
    plus, minus = total**2, difference**2
    u, v = criss_cross(total, difference, XQ - ZQ, XQ + ZQ)
    cross = plus - minus
    return plus * minus, (minus + a24 * cross) * cross, ZD * u**2, XD * v**2


@formula("montgomery.xdbladd_projective", source="Kim-w Table 3", requires=_DIFFERENCE)
def xdbladd_projective(
    XP: Element,
    ZP: Element,
    XQ: Element,
    ZQ: Element,
    XD: Element,
    ZD: Element,
    A24p: Element,
    C24: Element,
) -> Elements:
    """[2]P and P + Q as (X2P, Z2P, XS, ZS), given D = P - Q, on a projective curve."""
    total, difference = XP + ZP, XP - ZP
    u, v = criss_cross(total, difference, XQ - ZQ, XQ + ZQ)
    return *double_from_sums(total, difference, A24p, C24), ZD * u**2, XD * v**2


@formula("montgomery.xadd_fixed", source="thesis 9.4.1", requires=f"x(T) != 1, and {_DIFFERENCE}")
def xadd_fixed(X: Element, Z: Element, XD: Element, ZD: Element, mu: Element) -> Pair:
    """P + T as (X, Z), given D = P - T and the precomputed mu = (x(T) + 1)/(x(T) - 1)."""
    total, scaled = X + Z, mu * (X - Z)
    return ZD * (total + scaled) ** 2, XD * (total - scaled) ** 2


@formula("montgomery.xtpl", source="Kim-hybrid Table 1")
def xtpl(X: Element, Z: Element, A24p: Element, C24: Element) -> Pair:
    """[3]P as (X, Z)."""
    total, difference = X + Z, X - Z
    plus, minus = total**2, difference**2
    twice_x = X + X
    high, low = A24p * plus, (A24p - C24) * minus
    even = low * minus - high * plus
    odd = (twice_x**2 - plus - minus) * (high - low)
    return X * (even + odd) ** 2, Z * (even - odd) ** 2


@formula("montgomery.xqpl", source="thesis Table 8.3")
def xqpl(X: Element, Z: Element, A24p: Element, C24: Element) -> Pair:
    """[5]P as (X, Z)."""
    plus, minus = (X + Z) ** 2, (X - Z) ** 2
    xx = (X + X) ** 2
    scaled = C24 * minus
    h = scaled + A24p * (plus - minus)
    # [2]P = (X2 : 4XZh) and [3]P = (X f^2 : Z g^2). In their sum, XZ cancels.
    X2 = scaled * plus
    f, g = X2 - h * (2 * (plus + minus) - xx), X2 - h * xx
    ff, gg = f**2, g**2
    shared = X2 * (ff - gg)
    return X * (shared + gg * f) ** 2, Z * (shared - ff * g) ** 2


def j_fraction(twice_a: Element, C24: Element) -> Pair:
    """256 (A^2 - 3C^2)^3 over C^4 (A^2 - 4C^2), from 2A and 4C."""
    cc = C24**2
    discriminant = twice_a**2 - cc
    return 64 * (cc + 4 * discriminant) ** 3, discriminant * cc**2


@formula("montgomery.j_invariant", source="CLN (1)")
def j_invariant(A24p: Element, C24: Element) -> Pair:
    """The j-invariant as (numerator, denominator)."""
    return j_fraction(2 * A24p - C24, C24)


@formula("montgomery.recover_curve", source="CLN 6", requires="no x is 0")
def recover_curve(xP: Element, xQ: Element, xD: Element) -> Pair:
    """(A24p, C24) from the affine x(P), x(Q) and x(P - Q)."""
    total, product = xP + xQ, xP * xQ
    denominator = 4 * (product * xD)
    numerator = (product + total * xD - 1) ** 2 - denominator * (total + xD - 2)
    return numerator, 4 * denominator


@formula(
    "montgomery.shared_inversion",
    source="CLN 6 (Montgomery's trick)",
    requires="no value is 0",
    inputs=lambda n: {"values": [ELEMENT] * n},
    n=3,
)
def shared_inversion(*values: Element) -> Elements:
    """The inverse of each value, for one inversion."""
    if not values:
        return ()
    prefixes = [values[0]]
    for value in values[1:]:
        prefixes.append(prefixes[-1] * value)
    running = 1 / prefixes.pop()
    inverses = []
    for value in values[:0:-1]:
        inverses.append(running * prefixes.pop())
        running = running * value
    return (running, *reversed(inverses))


@formula("montgomery.ladder", source="CLN 3", requires="P is neither infinity nor (0, 0)", k=255)
def ladder(X: Element, Z: Element, A24p: Element, C24: Element, k: int) -> Pair:
    """[k]P as (X, Z). It branches on k."""
    if k == 0:
        return X, 0 * Z
    low, high = (X, Z), xdbl(X, Z, A24p, C24)
    for bit in binary_digits(abs(k))[1:]:
        low, high = climb(bit, low, high, xdbladd_projective, X, Z, A24p, C24)
    return low


@formula(
    "montgomery.ladder3", source="thesis 9.3", requires="no P + [m]Q is infinity or (0, 0)", k=255
)
def ladder3(
    XP: Element,
    ZP: Element,
    XQ: Element,
    ZQ: Element,
    XD: Element,
    ZD: Element,
    a24: Element,
    k: int,
) -> Pair:
    """P + [k]Q as (X, Z), given D = P - Q, a24 = (A + 2)/4 and k >= 0. It branches on k."""
    as_bounded(k, "k", 0)
    # Right to left: Q doubles, P gathers the bits of k, and D stays their difference.
    for position in range(k.bit_length()):
        if k >> position & 1:
            XQ, ZQ, XP, ZP = xdbladd(XQ, ZQ, XP, ZP, XD, ZD, a24)
        else:
            XQ, ZQ, XD, ZD = xdbladd(XQ, ZQ, XD, ZD, XP, ZP, a24)
    return XP, ZP
