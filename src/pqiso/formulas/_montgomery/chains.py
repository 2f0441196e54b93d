"""Differential addition chains: multiply by a small public odd number in few additions."""

from functools import cache

from ..._util.errors import InvalidParameters
from .._catalogue import LARGEST_DEGREE, Element, Pair, formula
from .arithmetic import xadd, xdbl


def _steps_to(low: int, high: int, limit: int) -> list[bool] | None:
    """The steps from (1, 2) to (low, high), last first, if there are fewer than `limit`."""
    steps: list[bool] = []
    while low < high and len(steps) < limit:
        if high == 2:
            return steps
        other = high - low
        steps.append(low > other)
        low, high = (other, low) if low > other else (low, other)
    return None


@cache
def shortest_chain(n: int) -> tuple[bool, ...]:
    """The shortest continued-fraction chain for the odd number n >= 3, by exhaustive search.

    A chain holds (a, b, a + b) and starts at (1, 2, 3). A step keeps a + b and either b (True) or
    a (False), and adds the two; the one that it drops is their difference.
    """
    if not 3 <= n <= LARGEST_DEGREE or n % 2 == 0:
        raise InvalidParameters(f"a chain needs an odd number from 3 to {LARGEST_DEGREE}, not {n}")
    best = [False] * (n - 3)
    # The best ratios are near the golden one, so starting there cuts the other searches short.
    golden = round(n * 0.382)
    for low in (*range(golden, n // 2 + 1), *range(golden - 1, 0, -1)):
        best = _steps_to(low, n - low, len(best)) or best
    return tuple(reversed(best))


@formula(
    "chains.multiply",
    source="thesis 7.4.1",
    requires="no multiple of P below [ell]P is infinity or (0, 0)",
    ell=587,
)
def multiply(X: Element, Z: Element, A24p: Element, C24: Element, ell: int) -> Pair:
    """[ell]P as (X, Z) on a Montgomery curve, for odd ell, by the shortest chain."""
    a, b = (X, Z), xdbl(X, Z, A24p, C24)
    total = xadd(*b, *a, *a)
    for keep_larger in shortest_chain(ell):
        kept, dropped = (b, a) if keep_larger else (a, b)
        a, b, total = kept, total, xadd(*total, *kept, *dropped)
    return total
