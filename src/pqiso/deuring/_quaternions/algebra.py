"""The public quaternion algebra, which also makes lattices and orders."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, SupportsIndex

from ..._fields import is_from_sage
from ..._native.field import MAX_BITS
from ..._util.batch import checked_items
from ..._util.coerce import as_int, describe
from ..._util.errors import InvalidParameters
from ..._util.primes import is_prime
from . import maximal, sage, spans
from .elements import Algebra, Operand, Quaternion, Scalar, fraction_of, member
from .ideals import LeftIdeal, Order, as_order
from .integers import Rational, as_ratio, ratio
from .special import SpecialOrder, special_invariants

_MOST_GENERATORS = 4096


def _as_invariant(value: object, name: str) -> Rational:
    if (pair := as_ratio(value)) is None or not pair[0]:
        found = type(value).__name__ if pair is None else "zero"
        raise InvalidParameters(f"{name} must be a non-zero integer or Fraction, not {found}")
    if (bits := max(part.bit_length() for part in pair)) > MAX_BITS:
        raise InvalidParameters(f"{name} has {bits} bits; the limit is {MAX_BITS}")
    return ratio(*pair)


class QuaternionAlgebra(Algebra):
    """An algebra over Q with the basis 1, i, j, k, where k = ij = -ji.

    `QuaternionAlgebra(p)` is the one that is ramified at the prime p and at infinity. It has
    j^2 = -p, and i^2 = -1 if p is 3 mod 4. `B(a, b, c, d)` is the element a + b i + c j + d k.
    """

    def __init__(self, p: SupportsIndex) -> None:
        p = as_int(p, "p")
        if p.bit_length() > MAX_BITS:
            raise InvalidParameters(f"p has {p.bit_length()} bits; the limit is {MAX_BITS}")
        if not is_prime(p):
            raise InvalidParameters(f"p must be a prime, and {describe(p)} is not")
        super().__init__(*special_invariants(p))
        self._ramified = (p,)  # so that nothing is factored

    @classmethod
    def from_invariants(cls, a: Scalar, b: Scalar) -> QuaternionAlgebra:
        """The algebra with i^2 = a and j^2 = b, for any non-zero integers or fractions."""
        algebra = cls.__new__(cls)
        Algebra.__init__(algebra, _as_invariant(a, "a"), _as_invariant(b, "b"))
        return algebra

    @cached_property
    def _special_prime(self) -> int | None:
        """The p for which this is `QuaternionAlgebra(p)`."""
        a, b = self.invariants
        p = 2 if b == -1 else -b
        return p if isinstance(p, int) and is_prime(p) and special_invariants(p) == (a, b) else None

    @cached_property
    def _special_order(self) -> SpecialOrder:
        return SpecialOrder(self)

    def special_order(self) -> SpecialOrder:
        """The maximal order O0 of `QuaternionAlgebra(p)`: the endomorphisms of the curve E0."""
        return self._special_order

    def maximal_order(self) -> Order:
        """A maximal order, the same on every run. It is the special order if there is one."""
        if self._special_prime:
            return self.special_order()
        return Order(self, maximal.maximal_order(self))

    def lattice(self, generators: Iterable[Operand | Iterable[Scalar]]) -> LeftIdeal:
        """The integer combinations of these elements, which must have the rank four.

        An element may also be given as its four coefficients.
        """

        def element(value: Any) -> Quaternion:
            if not isinstance(value, list | tuple) and getattr(value, "ndim", 0) != 1:
                return member(self, value)
            if len(value) != 4:
                raise InvalidParameters(f"a quaternion has 4 coefficients, not {len(value)}")
            return self(*value)

        elements = checked_items(generators, "generators", element, _MOST_GENERATORS)
        return LeftIdeal(self, spans.generated(list(map(fraction_of, elements))))

    def order(self, generators: Iterable[Operand | Iterable[Scalar]]) -> Order:
        """The same lattice as an order. It must hold 1 and be closed under multiplication."""
        order = as_order(self.lattice(generators))
        is_special = self._special_prime and order == self._special_order
        return self._special_order if is_special else order

    def __reduce__(self) -> tuple[Any, ...]:
        if self._special_prime:
            return QuaternionAlgebra, (self._special_prime,)
        return QuaternionAlgebra.from_invariants, self.invariants

    def __repr__(self) -> str:
        if self._special_prime:
            return f"QuaternionAlgebra({self._special_prime})"
        return f"QuaternionAlgebra.from_invariants{self.invariants}"


_with_invariants = lru_cache(maxsize=64)(QuaternionAlgebra.from_invariants)


def from_sage(value: Any) -> Any:
    """The algebra, quaternion, order or ideal that a Sage value is, or a list of them."""
    if isinstance(value, list | tuple):
        return [from_sage(item) for item in value]
    if is_from_sage(value):
        if hasattr(value, "coefficient_tuple"):
            return member(from_sage(value.parent()), value)
        if hasattr(value, "ramified_primes"):
            return _with_invariants(*sage.invariants(value))
        if hasattr(value, "quaternion_algebra") and hasattr(value, "basis"):
            algebra = from_sage(value.quaternion_algebra())
            make = algebra.order if hasattr(value, "unit_ideal") else algebra.lattice
            return make(value.basis())
    raise InvalidParameters(
        "deuring.from_sage takes a quaternion algebra, a quaternion, an order or an ideal of "
        f"Sage's, not {type(value).__name__}"
    )
