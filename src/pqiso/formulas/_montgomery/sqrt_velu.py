"""Square-root Velu (Bernstein, De Feo, Leroux and Smith, 2020) in Edwards y-coordinates.

With y = (X - Z)/(X + Z), (a, d) = (A + 2C, A - 2C) and h(y) = prod (y - y_k) over half of the
kernel, the isogeny sends (X : Z) to (X h(-y)^2 : Z h(y)^2), and the codomain needs h at 0 and at
infinity. The y-coordinates of P + Q and P - Q are the roots of a form that is quadratic in each
of y, y(P) and y(Q):

    a (y^2 + yP^2 + yQ^2 - 1) - d (y^2 yP^2 + y^2 yQ^2 + yP^2 yQ^2 - y^2 yP^2 yQ^2)
        - 2 (a - d) y yP yQ

So b baby steps Q = 1, 3, ..., 2b - 1 and some giant steps P = 2b, 6b, 10b, ... stand for 2b kernel
points a giant step. The product over the baby steps is a polynomial in yP, made by Karatsuba's
method. Its resultant with the giant steps is taken by Horner's rule, not by a remainder tree:
changing the sign of y changes only the sign of yP, so one evaluation serves h(y) and h(-y), at
one multiplication a kernel point.
"""

from collections.abc import Sequence
from functools import reduce
from operator import mul

from ..._util.errors import InvalidParameters
from .._catalogue import ELEMENT, Element, Elements, Pair, formula
from .arithmetic import criss_cross, xadd, xdbl

Polynomial = list[Element]  # lowest coefficient first


def _add(f: Polynomial, g: Polynomial, shift: int = 0) -> Polynomial:
    """f + t^shift g, where shift <= len(f)."""
    overlap = [x + y for x, y in zip(f[shift:], g, strict=False)]
    return [*f[:shift], *overlap, *f[shift + len(g) :], *g[len(overlap) :]]


def _karatsuba(f: Polynomial, g: Polynomial) -> Polynomial:
    if len(f) < len(g):
        f, g = g, f
    if len(g) == 1:
        return [x * g[0] for x in f]
    if len(f) == len(g) == 3:
        diagonal = [x * y for x, y in zip(f, g, strict=True)]
        first, second, third = (
            (f[i] + f[j]) * (g[i] + g[j]) - diagonal[i] - diagonal[j]
            for i, j in ((0, 1), (0, 2), (1, 2))
        )
        return [diagonal[0], first, second + diagonal[1], third, diagonal[2]]
    half = (len(f) + 1) // 2
    low = _karatsuba(f[:half], g[:half])
    if len(g) <= half:
        return _add(low, _karatsuba(f[half:], g), half)
    high = _karatsuba(f[half:], g[half:])
    mixed = _karatsuba(_add(f[:half], f[half:]), _add(g[:half], g[half:]))
    middle = [x - y for x, y in zip(mixed, _add(low, high), strict=True)]
    return _add(_add(low, middle, half), high, 2 * half)


def _product(factors: Sequence[Polynomial]) -> Polynomial:
    if len(factors) == 1:
        return factors[0]
    half = (len(factors) + 1) // 2
    return _karatsuba(_product(factors[:half]), _product(factors[half:]))


def _horner(f: Polynomial, t: Element) -> Element:
    return reduce(lambda value, coefficient: value * t + coefficient, reversed(f))


def _progression(first: Pair, second: Pair, step: Pair, count: int) -> list[Pair]:
    points = [first, second]
    while len(points) < count:
        points.append(xadd(*points[-1], *step, *points[-2]))
    return points[:count]


def _steps(
    K: Pair, A24p: Element, C24: Element, ell: int, baby: int
) -> tuple[list[Pair], list[Pair], list[Pair]]:
    """The baby steps, the giant steps, and the even multiples that those two leave out."""
    rows, rest = divmod(ell // 2, 2 * baby)
    two = xdbl(*K, A24p, C24)
    odd = _progression(K, K, two, baby + 1)[1:]  # -K, K, 3K, ...
    if baby == 1:
        start = two
    elif baby % 2:
        start = xdbl(*odd[baby // 2], A24p, C24)
    else:
        start = xadd(*odd[baby // 2], *odd[baby // 2 - 1], *two)
    giants = [start]
    if rows > 1:
        giants = _progression(start, start, xdbl(*start, A24p, C24), rows + 1)[1:]
    even = _progression(two, xdbl(*two, A24p, C24), two, rest) if rest > 1 else [two] * rest
    return odd, giants, even


def _common_denominator(points: Sequence[Pair]) -> tuple[list[Element], Element]:
    """The numerators of the points' y-coordinates over one denominator, and that denominator."""
    numerators = [X - Z for X, Z in points]
    sums = [X + Z for X, Z in points]
    before, after = sums[0], sums[-1]
    for i in range(1, len(points)):
        numerators[i] = numerators[i] * before
        before = before * sums[i]
    for i in range(len(points) - 2, -1, -1):
        numerators[i] = numerators[i] * after
        after = after * sums[i] if i else after
    return numerators, before


@formula(
    "sqrt_velu.isogeny",
    source="Bernstein, De Feo, Leroux, Smith 2020",
    requires="K has odd order ell > 4 baby",
    inputs=lambda ell, baby, n: {"ell": ell, "baby": baby, "points": [(ELEMENT, ELEMENT)] * n},
    ell=587,
    baby=6,
    n=1,
)
def isogeny(
    XK: Element,
    ZK: Element,
    A24p: Element,
    C24: Element,
    ell: int,
    baby: int,
    points: Sequence[Pair] = (),
) -> Elements:
    """The codomain (A24p, C24) of the isogeny with kernel <K>, then X and Z of each image."""
    if ell % 2 == 0 or not 0 < 4 * baby < ell:
        raise InvalidParameters(f"ell must be odd and above 4 * baby > 0, not {ell} and {baby}")
    a, d = A24p, A24p - C24
    babies, giants, even = _steps((XK, ZK), A24p, C24, ell, baby)
    rest = [(X - Z, X + Z) for X, Z in even]
    ys, scale = _common_denominator(giants)
    squares, scale_squared, twist = [y**2 for y in ys], scale**2, 2 * (C24 * scale)

    # For each baby step, the form as a polynomial in yP at y = 0 and at y = infinity (both even),
    # and the coefficient of -y yP.
    at_zero, at_infinity, mixed = [], [], []
    for X, Z in babies:
        Y, T = X - Z, X + Z
        tt = T**2
        gap = Y**2 - tt
        beta = d * gap
        alpha = C24 * tt - beta
        at_zero.append([(a * gap) * scale_squared, alpha])
        at_infinity.append([alpha * scale_squared, beta])
        mixed.append(twist * (Y * T))

    def resultant(factors: Sequence[Polynomial], others: Sequence[Element]) -> Element:
        polynomial = _product(factors)
        return reduce(mul, [*(_horner(polynomial, square) for square in squares), *others])

    a_new = a**ell * resultant(at_infinity, [T for _, T in rest]) ** 8
    d_new = d**ell * resultant(at_zero, [Y for Y, _ in rest]) ** 8
    result = [a_new, a_new - d_new]
    for X, Z in points:
        Y, T = X - Z, X + Z
        yy, tt, yt = Y**2, T**2, Y * T
        polynomial = _product(
            [
                [tt * zero[0] + yy * infinity[0], yt * cross, tt * zero[1] + yy * infinity[1]]
                for zero, infinity, cross in zip(at_zero, at_infinity, mixed, strict=True)
            ]
        )
        factors = [criss_cross(T, Y, *point) for point in rest]
        for y, square in zip(ys, squares, strict=True):
            even_part = _horner(polynomial[::2], square)
            odd_part = _horner(polynomial[1::2], square) * y
            factors.append((even_part + odd_part, even_part - odd_part))
        above, below = (reduce(mul, column) for column in zip(*factors, strict=True))
        result += [X * above**2, Z * below**2]
    return tuple(result)
