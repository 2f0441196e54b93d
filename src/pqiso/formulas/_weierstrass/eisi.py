"""The EiSi operators of Eid et al. on y^2 = x^3 + ax + b, with the paper's own products.

A point (Nx, Ny, U) is (Nx/U^2, Ny/U^3): these are Jacobian coordinates. Given as the int -3, the
coefficient a costs additions instead of products, as it does in the paper's counts.
"""

from ..._util.coerce import as_bounded
from .._catalogue import Element, Elements, Pair, formula
from .arithmetic import DISTINCT, jacobian_to_affine, rescale, whole_method

_FROM_ABOVE = (7, 15, 23, 27, 29, 31)  # Table 2 makes these as (k + 1)P - P
_MOST_DOUBLINGS = 1 << 16


def double_affine_with_square(x: Element, y: Element, a: Element) -> tuple[Elements, Element]:
    """[2]P, and the square of its U."""
    W, yy2 = 3 * x**2 + a, 2 * y**2
    UU = yy2 + yy2
    v = x * UU
    Nx = W**2 - v - v
    return (Nx, W * (v - Nx) - yy2 * UU, y + y), UU


def double_given_square(Nx: Element, Ny: Element, U: Element, UU: Element, a: Element) -> Elements:
    W, q = 3 * Nx**2 + a * UU**2, Ny + Ny
    qq = q**2
    v = Nx * qq
    Nx2 = W**2 - v - v
    return Nx2, W * (v - Nx2) - Ny * (qq * q), q * U


@formula("eisi.double_affine", source="Eid (6), (7), (30)-(32)")
def double_affine(x: Element, y: Element, a: Element) -> Elements:
    """[2]P as (Nx, Ny, U), for an affine P."""
    return double_affine_with_square(x, y, a)[0]


@formula("eisi.double", source="Eid (15)-(22)", a=-3)
def double(Nx: Element, Ny: Element, U: Element, a: Element) -> Elements:
    """[2]P as (Nx, Ny, U)."""
    return double_given_square(Nx, Ny, U, U**2, a)


@formula("eisi.add_affine", source="Eid (25)-(29)", requires=DISTINCT)
def add_affine(Nx: Element, Ny: Element, U: Element, x: Element, y: Element) -> Elements:
    """P + Q as (Nx, Ny, U), for an affine Q."""
    UU = U**2
    W, q = Ny - y * (UU * U), Nx - x * UU
    U3 = U * q
    square = U3**2
    v = x * square
    Nx3 = W**2 - v - Nx * q**2
    return Nx3, W * (v - Nx3) - y * (square * U3), U3


def _chord(xA: Element, yA: Element, xB: Element, yB: Element, U: Element) -> Elements:
    """The sum of two points that share the denominator U."""
    W, q = yB - yA, xB - xA
    qq = q**2
    v = xA * qq
    Nx = W**2 - v - xB * qq
    return Nx, W * (v - Nx) - yA * (qq * q), U * q


@formula("eisi.add", source="Eid (33)-(37)", requires=DISTINCT)
def add(
    NxA: Element, NyA: Element, UA: Element, NxB: Element, NyB: Element, UB: Element
) -> Elements:
    """P + Q as (Nx, Ny, U)."""
    return _chord(*rescale(NxA, NyA, UB), *rescale(NxB, NyB, UA), UA * UB)


@formula(
    "eisi.add_half",
    source="Eid Table 1",
    requires="the first triple is exactly what eisi.double makes of Q, and [2]Q is finite",
)
def add_half(Nx: Element, Ny: Element, U: Element, NxQ: Element, NyQ: Element) -> Elements:
    """[2]Q + Q as (Nx, Ny, U). The paper lists it as 2^n P + 2P, which holds for n = 2 only."""
    yy2 = 2 * NyQ**2
    return _chord(2 * (NxQ * yy2), 2 * yy2**2, Nx, Ny, U)


@formula("eisi.repeated_double", source="Eid 3", n=5, a=-3)
def repeated_double(x: Element, y: Element, a: Element, n: int) -> Elements:
    """[2^n]P as (Nx, Ny, U), for an affine P."""
    as_bounded(n, "n", 1, _MOST_DOUBLINGS)
    (Nx, Ny, U), UU = double_affine_with_square(x, y, a)
    for done in range(1, n):
        Nx, Ny, U = double_given_square(Nx, Ny, U, UU if done == 1 else U**2, a)
    return Nx, Ny, U


@formula("eisi.direct_double", source="Eid 3", requires="[2^n]P is finite", n=5, a=-3)
def direct_double(x: Element, y: Element, a: Element, n: int) -> Pair:
    """[2^n]P as (x, y), with one inversion."""
    return jacobian_to_affine(*repeated_double(x, y, a, n))


@formula(
    "eisi.direct_double_add",
    source="Eid 4.1",
    requires="[2^n]P is finite, and is not +-Q",
    n=5,
    a=-3,
)
def direct_double_add(x: Element, y: Element, xQ: Element, yQ: Element, a: Element, n: int) -> Pair:
    """[2^n]P + Q as (x, y), with one inversion."""
    Nx, Ny, U = repeated_double(x, y, a, n)
    return jacobian_to_affine(*add_affine(Nx, Ny, U, xQ, yQ))


class _Multiples(dict[int, Elements]):
    """[k]P for k from 2 to 32, each made as in Table 2 when it is first needed."""

    def __init__(self, x: Element, y: Element, a: Element) -> None:
        self.x, self.y, self.a = x, y, a

    def __missing__(self, k: int) -> Elements:
        if k == 2:
            point, self.UU = double_affine_with_square(self.x, self.y, self.a)
        elif k == 6:
            Nx, Ny, U = self[4]
            point = add_half(Nx, Ny, U, *self[2][:2])
        elif k % 2 == 0:
            Nx, Ny, U = self[k // 2]
            point = double_given_square(Nx, Ny, U, self.UU if k == 4 else U**2, self.a)
        else:
            Nx, Ny, U = self[k + 1 if k in _FROM_ABOVE else k - 1]
            point = add_affine(Nx, Ny, U, self.x, -self.y if k in _FROM_ABOVE else self.y)
        self[k] = point
        return point


@whole_method("eisi.multiple", source="Eid Table 2", k=31)
def multiple(x: Element, y: Element, a: Element, k: int) -> Elements:
    """[k]P as (Nx, Ny, U), for an affine P and k from 2 to 32."""
    as_bounded(k, "k", 2, 32)
    return _Multiples(x, y, a)[k]


@whole_method("eisi.direct_multiple", source="Eid Table 2", k=31)
def direct_multiple(x: Element, y: Element, a: Element, k: int) -> Pair:
    """[k]P as (x, y), with one inversion, for k from 2 to 32."""
    return jacobian_to_affine(*multiple(x, y, a, k))


@whole_method("eisi.double_and_add", source="Eid Algorithm 1")
def double_and_add(x: Element, y: Element, a: Element, k: int) -> Pair:
    """[k]P as (x, y), a run of zeros at a time. The printed algorithm skips the second bit."""
    as_bounded(k, "k", 2)
    *runs, trailing = bin(k)[3:].split("1")
    first, *rest = [(len(run) + 1, True) for run in runs] + [(len(trailing), False)]
    Nx, Ny, U = repeated_double(x, y, a, first[0])
    for doublings, then_add in (0, first[1]), *rest:
        for _ in range(doublings):
            Nx, Ny, U = double(Nx, Ny, U, a)
        if then_add:
            Nx, Ny, U = add_affine(Nx, Ny, U, x, y)
    return jacobian_to_affine(Nx, Ny, U)


@whole_method("eisi.base32", source="Eid 6.2")
def base32(x: Element, y: Element, a: Element, k: int) -> Pair:
    """[k]P as (x, y), by Horner's rule in base 32. Its work depends on the digits."""
    as_bounded(k, "k", 1)
    table = _Multiples(x, y, a)
    top, *digits = (k >> shift & 31 for shift in reversed(range(0, k.bit_length(), 5)))
    Nx, Ny, U = table[top] if top > 1 else (x, y, x - x + 1)
    for digit in digits:
        for _ in range(5):
            Nx, Ny, U = double(Nx, Ny, U, a)
        if digit == 1:
            Nx, Ny, U = add_affine(Nx, Ny, U, x, y)
        elif digit:
            Nx, Ny, U = add(Nx, Ny, U, *table[digit])
    return jacobian_to_affine(Nx, Ny, U)
