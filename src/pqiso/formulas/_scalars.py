"""The digits of a scalar, and the step that a ladder takes for each bit."""

from collections.abc import Callable

from ._catalogue import Element, Elements, Pair


def binary_digits(n: int) -> list[int]:
    """Most significant first."""
    return [int(bit) for bit in bin(n)[2:]]


def naf_digits(n: int, width: int = 2) -> list[int]:
    """The non-adjacent form of this width, most significant first."""
    digits, half = [], 1 << width - 1
    while n:
        digits.append((n + half) % (2 * half) - half if n % 2 else 0)
        n = (n - digits[-1]) // 2
    return digits[::-1]


def climb(
    bit: int, low: Pair, high: Pair, double_and_add: Callable[..., Elements], *constants: Element
) -> tuple[Pair, Pair]:
    """From [m]P and [m + 1]P to the same two points for 2m + bit."""
    doubled, other = (high, low) if bit else (low, high)
    X2, Z2, XS, ZS = double_and_add(*doubled, *other, *constants)
    return ((XS, ZS), (X2, Z2)) if bit else ((X2, Z2), (XS, ZS))
