"""A CSSI instance: two supersingular curves, and the degree of the isogeny to find."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from types import MappingProxyType
from typing import Any

from .._curves import Curve, FieldElement, Fp2
from .._util.coerce import as_bounded, as_choice, as_int, as_seed
from .._util.errors import InvalidParameters
from .._util.primes import is_prime, valuation
from . import _graph
from ._estimates import MAX_EXPONENT, OutOfReach, estimate

MAX_PRIME_BITS = 1024
MAX_SET_SIZE = 2**48  # leaves, in any search
_LONGEST_START_WALK = 128

# (eA, eB, d) for p = 2^eA 3^eB d - 1, from Tables 6.2 and 6.3 of the thesis.
_THESIS_PRIMES = (
    (32, 20, 23),
    (34, 21, 109),
    (36, 22, 31),
    (38, 23, 271),
    (40, 25, 71),
    (42, 26, 37),
    (44, 27, 37),
    (50, 31, 179),
    (60, 37, 31),
    (70, 32, 127),
    (80, 25, 71),
)
PRIMES: Mapping[str, int] = MappingProxyType(
    {f"e{a}": 2**a * 3**b * d - 1 for a, b, d in _THESIS_PRIMES}
)


def _as_prime(p: Any) -> int:
    if isinstance(p, str):
        return PRIMES[as_choice(p, "prime", PRIMES)]
    prime = as_int(p, "p")
    if prime.bit_length() > MAX_PRIME_BITS:
        raise InvalidParameters(f"p has {prime.bit_length()} bits; the limit is {MAX_PRIME_BITS}")
    if prime < 7 or prime % 4 != 3 or not is_prime(prime):
        raise InvalidParameters(f"p must be a prime that is 3 mod 4 and at least 7, not {prime}")
    return prime


def _as_exponent(e: Any, p: int, ell: int) -> int:
    exponent, most = as_bounded(e, "e", 1), valuation(p + 1, ell)
    if exponent > most:
        raise InvalidParameters(f"{ell}^{exponent} must divide p + 1, but only {ell}^{most} does")
    return exponent


def _as_curve(value: Any, what: str, field: Fp2) -> tuple[int, int]:
    """Check a Montgomery coefficient, given as (re, im), an int or a field element."""
    if hasattr(value, "re") and hasattr(value, "im"):
        if getattr(getattr(value, "field", field), "p", field.p) != field.p:
            raise InvalidParameters(f"{what} belongs to a field with another p")
        value = value.re, value.im
    try:
        re, im = value
    except TypeError:
        re, im = value, 0
    except ValueError:
        raise InvalidParameters(f"{what} must be a pair (re, im), not {value!r}") from None
    parts = as_int(re, what), as_int(im, what)
    if not all(abs(part) < field.p for part in parts):
        raise InvalidParameters(f"{what} has a part that is not below p")
    A = field(*parts)
    if A * A == 4:
        raise InvalidParameters(f"{what} is singular: its coefficient A is 2 or -2")
    if not Curve(field, A).is_supersingular():
        raise InvalidParameters(
            f"{what} is not supersingular; give the Montgomery coefficient A, not the j-invariant"
        )
    return A.re, A.im


def _prime_for(ell: int, e: int) -> int:
    """The thesis's prime, or else a small one of the same balanced shape."""
    if ell == 2 and f"e{e}" in PRIMES:
        return PRIMES[f"e{e}"]
    other = 5 - ell
    # At least 2^24, so that even a tiny instance has one solution as a rule.
    base: int = next(n for k in count(2) if (n := ell**e * other**k) >= max(ell ** (2 * e), 2**24))
    return next(p for d in count(1) if (p := base * d - 1) % 4 == 3 and is_prime(p))


def _within_reach(e: Any, ell: int) -> int:
    """Refuse a degree that no search takes, before seconds go into planting a solution."""
    exponent = as_bounded(e, "e", 1, MAX_EXPONENT)
    if _graph.leaf_count(ell, exponent - exponent // 2) > MAX_SET_SIZE:
        costs = estimate(exponent, ell)
        raise OutOfReach(
            f"degree {ell}^{exponent}: out of reach, since a search handles at most 2^48 leaves; "
            f"mitm would take about 2^{costs['mitm'].total:.1f} steps and "
            f"2^{costs['mitm'].space:.1f} table entries",
            costs,
        )
    return exponent


def _random_walk(A: FieldElement, ell: int, e: int, label: str) -> FieldElement:
    leaf = next(_graph.draws(label, _graph.leaf_count(ell, e)))
    reached = _graph.Tree(A, ell, e).isogeny(leaf).codomain.A
    # A and -A are one curve. Fix the sign, which otherwise follows a square root's.
    return min(reached, -reached, key=lambda x: (x.re, x.im))


@dataclass(frozen=True, init=False)
class Instance:
    """Find a cyclic isogeny of degree ell^e from `start` to a curve with `target`'s j-invariant.

    The curves are y^2 = x^3 + A x^2 + x over Fp(i) with i^2 = -1, each given by A as (re, im).
    `p` is a prime or a name from `PRIMES`; it is 3 mod 4, and ell^e divides p + 1.
    """

    p: int
    e: int
    start: tuple[int, int]
    target: tuple[int, int]
    ell: int

    def __init__(self, p: int | str, e: int, start: Any, target: Any, ell: int = 2) -> None:
        p, ell = _as_prime(p), _graph.as_ell(ell)
        e, field = _as_exponent(e, p, ell), Fp2(p)
        start, target = _as_curve(start, "start", field), _as_curve(target, "target", field)
        self.__dict__.update(p=p, e=e, start=start, target=target, ell=ell)

    @classmethod
    def random(
        cls,
        p: int | str | None = None,
        e: int | None = None,
        *,
        ell: int = 2,
        seed: int | None = None,
        start: Any = None,
    ) -> Instance:
        """An instance with a solution. The same seed gives the same instance.

        Give `p`, `e` or both. `e` defaults to the largest that p allows, and `p` to a prime near
        ell^(2e). Without `start`, that is the end of a random walk too. A degree that no search
        can take raises OutOfReach.
        """
        ell = _graph.as_ell(ell)
        if p is None and e is None:
            raise InvalidParameters("a random instance needs a prime p, an exponent e, or both")
        p = _as_prime(_prime_for(ell, _within_reach(e, ell)) if p is None else p)
        e = _as_exponent(max(valuation(p + 1, ell), 1) if e is None else e, p, ell)
        _within_reach(e, ell)
        seed = secrets.randbits(128) if seed is None else as_seed(seed)
        field = Fp2(p)
        if start is None:
            A, steps = field(6), min(valuation(p + 1, ell), _LONGEST_START_WALK)
            for turn in range(2):
                A = _random_walk(A, ell, steps, f"start {seed} {turn}")
        else:
            A = field(*_as_curve(start, "start", field))
        return cls(p, e, A, _random_walk(A, ell, e, f"target {seed}"), ell)
