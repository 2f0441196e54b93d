"""The group law on the mu4 forms of mu4.py, and Kohel's ladder on their Kummer line.

The neutral element is (1 : 1 : 0 : 1), and a negative has X1 and X3 exchanged. The thesis gives
the costs of these formulas, but not the formulas. They are written from the forms' equations.

On the Kummer line, a point of y^2 + xy = x^3 + ax^2 + b is (U : V) = (e x : 1), where e^4 b = 1,
and the neutral element is (1 : 0). For the split form, e is c^2. The line does not depend on a.
"""

from ..._util.coerce import as_bounded
from .._catalogue import Element, Elements, Pair, formula
from .._scalars import binary_digits, climb

_TABLE = "thesis Table 2.1 (Kohel)"
_LADDER = "thesis 3.6 (Kohel)"


def _law(p: Element, q: Element, r: Element, s: Element) -> Elements:
    """What every addition law is made of: p + r, q + s, pq + rs and ps + qr."""
    first, second, mixed = p + r, q + s, p * q + r * s
    return first, second, mixed, first * second + mixed


# Over a field of odd degree every curve has a = 0 or 1, and the table's costs assume so.
@formula("mu4.twisted_add", source=_TABLE, requires="P != Q", a=1)
def twisted_add(
    X0: Element,
    X1: Element,
    X2: Element,
    X3: Element,
    Y0: Element,
    Y1: Element,
    Y2: Element,
    Y3: Element,
    a: Element,
) -> Elements:
    """P + Q on the twisted form, or with a = 0 on the plain one."""
    even, odd, straight, crossed = _law(X0 * Y2, X1 * Y3, X2 * Y0, X3 * Y1)
    twist = a * ((X1 + X3) * (Y1 + Y3) * even)
    return odd**2, crossed + twist, even**2, straight + twist


@formula("mu4.twisted_double", source=_TABLE, requires="root^2 = b", a=1)
def twisted_double(
    X0: Element, X1: Element, X2: Element, X3: Element, a: Element, root: Element
) -> Elements:
    """[2]P on the twisted form, or with a = 0 on the plain one."""
    scaled = root * X2
    U, V = (X0 + scaled) ** 2, (X1 + X3) ** 2
    product = U * V
    second = ((X0 + X3) * (X1 + scaled) + U + (a + root) * V) ** 2 + a * product
    return U**2, second, V**2, second + product


@formula("mu4.semisplit_add", source=_TABLE, requires="P - Q does not have order 4")
def semisplit_add(
    X0: Element,
    X1: Element,
    X2: Element,
    X3: Element,
    Y0: Element,
    Y1: Element,
    Y2: Element,
    Y3: Element,
) -> Elements:
    """P + Q on the semisplit form. It needs no constant of the curve, and P = Q is fine."""
    even, odd, straight, crossed = _law(X0 * Y1, X1 * Y2, X2 * Y3, X3 * Y0)
    return crossed, even**2, straight, odd**2


@formula("mu4.semisplit_double", source=_TABLE, requires="s_inverse = 1/s")
def semisplit_double(
    X0: Element, X1: Element, X2: Element, X3: Element, s_inverse: Element
) -> Elements:
    """[2]P on the semisplit form."""
    U, V = (X0 + X2) ** 2, (X1 + X3) ** 2
    second = ((X0 + X3) * (X1 + X2) + U + s_inverse * V) ** 2
    return U**2, second, s_inverse * V**2, second + U * V


@formula("mu4.ladder_step", source=_LADDER, requires="P - Q is (t : 1), and e^4 b = 1")
def ladder_step(
    UP: Element, VP: Element, UQ: Element, VQ: Element, t: Element, e: Element
) -> Elements:
    """[2]P and P + Q on the Kummer line, as (U2P, V2P, US, VS)."""
    left, right = UP * VQ, VP * UQ
    square = (left + right) ** 2
    return (UP + VP) ** 4, e * (UP * VP) ** 2, t * square + e * (left * right), square


@formula("mu4.ladder", source=_LADDER, requires="P is (t : 1), and e^4 b = 1", k=255)
def ladder(t: Element, e: Element, k: int) -> Elements:
    """[k]P and [k + 1]P on the Kummer line, as (U, V, U1, V1), for k >= 0. It branches on k."""
    as_bounded(k, "k", 0)
    one = t**0
    low, high = (one, 0 * t), (t, one)
    for bit in binary_digits(k):
        low, high = climb(bit, low, high, ladder_step, t, e)
    return *low, *high


@formula(
    "mu4.ladder_point",
    source="Lopez and Dahab",
    requires="x != 0, and neither [k]P nor [k + 1]P is the identity",
)
def ladder_point(
    U: Element, V: Element, U1: Element, V1: Element, x: Element, y: Element, e: Element
) -> Pair:
    """[k]P as an affine (x, y) of the Weierstrass curve, from the ladder's results and P."""
    Z, Z1 = e * V, e * V1
    both = Z * Z1
    inverse = 1 / (x * both)
    xk = U * (x * Z1) * inverse
    return xk, (xk + x) * ((U + x * Z) * (U1 + x * Z1) + (x**2 + y) * both) * inverse + y
