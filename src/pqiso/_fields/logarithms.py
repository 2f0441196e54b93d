"""What discrete logarithms share in any smooth group: the digits of Pohlig and Hellman's method."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import SupportsIndex, TypeVar

from .._compiler import loop_plans
from .._native.arithmetic import Arithmetic, DigitLayout, Status
from .._util.coerce import describe
from .._util.errors import InvalidParameters
from .errors import NoSolution, WrongOrder
from .orders import as_multiple, factor

MAX_PRIME_BITS = 32

T = TypeVar("T")


def with_true_order(
    solve: Callable[[int], T],
    order_of_base: Callable[[int | None], int],
    given: SupportsIndex | None,
) -> T:
    """`solve(n)` for the order n of the base, where the user may have given any multiple of n."""
    if given is None:
        return solve(order_of_base(None))
    multiple = as_multiple(given, "the order")
    try:
        return solve(multiple)  # most users give n itself, and finding it costs as much again
    except NoSolution:
        raise
    except InvalidParameters as error:
        failure = error
    try:
        n = order_of_base(multiple)
    except WrongOrder:
        raise WrongOrder(
            f"the order of the base does not divide the one given, {describe(multiple)}"
        ) from None
    if n == multiple:
        raise failure
    return solve(n)


@lru_cache(maxsize=64)
def radices_of(n: int) -> tuple[int, ...]:
    """The prime factors of n, with repeats. The native code finds one digit for each."""
    factors, rest = factor(n)
    largest = max([rest, *(ell for ell, _ in factors)])
    if largest.bit_length() > MAX_PRIME_BITS:
        raise InvalidParameters(
            f"the order is not smooth: it has a factor, {describe(largest)}, that does not split "
            f"into primes below 2^{MAX_PRIME_BITS}"
        )
    return tuple(ell for ell, e in factors for _ in range(e))


@lru_cache(maxsize=64)
def _digit_layout(n: int, targets: int, on_curve: bool) -> DigitLayout:
    """How the native code finds so many logarithms to a base of order n."""
    if n == 1:
        return DigitLayout((), (), 0)
    strategy = loop_plans.for_logarithms(radices_of(n), targets, on_curve)
    return DigitLayout(radices_of(n), strategy.vector, strategy.stored)


def native_logarithms(
    arithmetic: Arithmetic, curve: bytes | None, encoded: bytes, targets: int, n: int
) -> list[int]:
    """Logarithms on a curve, or else in the field. `encoded` is a base of order n, then targets."""
    layout = _digit_layout(n, targets, curve is not None)
    status, digits = arithmetic.negated_logs(curve, encoded, layout)
    if status is Status.WRONG_ORDER:
        raise WrongOrder(f"the order of the base is not the one given, {describe(n)}")
    if status is Status.NO_SOLUTION:
        raise NoSolution("there is no logarithm: the base does not generate the target")
    logs = []
    for row in digits:
        value = 0
        for radix, digit in zip(reversed(radices_of(n)), reversed(row), strict=True):
            value = value * radix + digit
        logs.append(-value % n)
    return logs


def check_fits(n: int, q: int) -> None:
    """Refuse an order too large for any group over q elements, before we try to factor it."""
    if n > 2 * q + 1:
        raise WrongOrder(f"the order given, {describe(n)}, is larger than the group")
