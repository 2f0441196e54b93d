"""What the isogenies of odd degree l = 2s + 1 share, in every model.

A kernel is the list of the s points K, [2]K, ..., [s]K. Every Edwards codomain has the form
(a^l Ba^8 : d^l Bd^8), which the `raise_*` functions compute.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeAlias

from .._util.coerce import as_int
from .._util.errors import InvalidParameters
from ._catalogue import ELEMENT, LARGEST_DEGREE, Element, Pair, formula
from ._scalars import binary_digits, naf_digits

Kernel: TypeAlias = Sequence[Pair]
WHOLE_KERNEL = "kernel is K, ..., [s]K for a point K of order 2s + 1"


def half_degree(ell: int) -> int:
    ell = as_int(ell, "ell")
    if ell % 2 == 0 or not 3 <= ell <= LARGEST_DEGREE:
        raise InvalidParameters(f"ell must be odd and from 3 to {LARGEST_DEGREE}, not {ell}")
    return ell // 2


# The decorators for a formula that takes a generator K and its order, and one that takes a kernel.
generator_formula = partial(formula, requires="K has odd order ell", ell=7)
kernel_formula = partial(
    formula,
    requires=WHOLE_KERNEL,
    inputs=lambda ell: {"kernel": [(ELEMENT, ELEMENT)] * half_degree(ell)},
    ell=7,
)


def product(factors: Iterable[Element]) -> Element:
    """Multiply in a balanced tree: the cost of a chain, at logarithmic depth."""
    queue = deque(factors)
    while len(queue) > 1:
        queue.append(queue.popleft() * queue.popleft())
    return queue[0]


def multiples(
    point: Pair, curve: Pair, ell: int, double: Callable[..., Pair], add: Callable[..., Pair]
) -> list[Pair]:
    """The kernel that `point` generates, by one doubling and s - 2 differential additions."""
    count = half_degree(ell)
    points = [point] if count == 1 else [point, double(*point, *curve)]
    while len(points) < count:
        points.append(add(*points[-1], *point, *points[-2]))
    return points


def _power(a: Element, d: Element, digits: Sequence[int]) -> Pair:
    """(a : d)^n. Only the ratio matters, so a digit -1 multiplies by (d : a)."""
    u, v = a, d
    for digit in digits[1:]:
        u, v = u**2, v**2
        if digit:
            u, v = (u * a, v * d) if digit > 0 else (u * d, v * a)
    return u, v


def raise_directly(a: Element, d: Element, Ba: Element, Bd: Element, digits: Sequence[int]) -> Pair:
    """(a^l Ba^8 : d^l Bd^8), from the digits of l."""
    u, v = _power(a, d, digits)
    return u * Ba**8, v * Bd**8


def raise_div8(
    a: Element,
    d: Element,
    Ba: Element,
    Bd: Element,
    ell: int,
    recode: Callable[[int], Sequence[int]] = binary_digits,
) -> Pair:
    """The same, as ((a^k Ba)^8 a^r : (d^k Bd)^8 d^r) for l = 8k + r: the squarings serve twice."""
    k, r = divmod(ell, 8)
    if k:
        u, v = _power(a, d, recode(k))
        Ba, Bd = u * Ba, v * Bd
    if r == 1:
        return Ba**8 * a, Bd**8 * d
    if r == 3:
        return (Ba**4 * a) ** 2 * a, (Bd**4 * d) ** 2 * d
    if r == 5:
        return (Ba**2 * a) ** 4 * a, (Bd**2 * d) ** 4 * d
    return (Ba * a) ** 8 * d, (Bd * d) ** 8 * a


def _starts_from_square(digits: Sequence[int]) -> bool:
    """The table has the square of the base, so it also serves a leading 1 and the 0 after it."""
    return max(map(abs, digits)) > 1 and digits[0] == 1 and len(digits) > 4


def _window_cost(digits: Sequence[int]) -> int:
    """The multiplications and squarings of `raise_wnaf`, for one half of the pair."""
    largest = max(map(abs, digits))
    table = 1 + largest // 2 if largest > 1 else 0
    squarings = len(digits) - 1 - _starts_from_square(digits) + 3 * (len(digits) < 4)
    return table + squarings + sum(map(bool, digits))


def raise_wnaf(a: Element, d: Element, Ba: Element, Bd: Element, ell: int) -> Pair:
    """The same, from the cheapest non-adjacent form of l with a width from 2 to 4.

    As in div8, Ba and Bd join the power before its last three squarings.
    """
    digits = min((naf_digits(ell, width) for width in (2, 3, 4)), key=_window_cost)
    largest, table = max(map(abs, digits)), {1: (a, d)}
    if largest > 1:
        aa, dd = table[2] = a**2, d**2
        for k in range(3, largest + 1, 2):
            table[k] = table[k - 2][0] * aa, table[k - 2][1] * dd
    if _starts_from_square(digits):
        digits = [2, *digits[2:]]
    u, v = table[digits[0]]
    for index, digit in enumerate(digits[1:], 1):
        if len(digits) - index == 3:
            u, v = u * Ba, v * Bd
        u, v = u**2, v**2
        if digit:
            s, t = table[digit] if digit > 0 else table[-digit][::-1]
            u, v = u * s, v * t
    return (u, v) if len(digits) > 3 else (u * Ba**8, v * Bd**8)
