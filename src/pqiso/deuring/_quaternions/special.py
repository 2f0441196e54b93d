"""The special maximal order O0, its elements of a given norm, and its random ideals.

O0 holds Z[i] + Z[i] j with a small index, where i^2 = -q is small and j^2 = -p. So its norm form is
nearly N(z) + p N(w) for z and w in Z[i], which Cornacchia's method can solve.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from typing import Any, SupportsIndex

from ..._fields import NoSolution, as_generator
from ..._util.batch import ticker
from ..._util.coerce import as_bounded, describe
from ..._util.errors import InvalidParameters
from ..._util.primes import is_prime, valuation
from ..._util.squares import easy_factors, prime_as_two_squares, representations, sqrt_mod
from . import gaussian, spans
from .elements import Algebra, Operand, Quaternion, fraction_of, table_of
from .gaussian import OMEGA, GaussianIdeal
from .ideals import LeftIdeal, Order, as_cyclic_norm, as_element, as_norm, random_unit
from .integers import Vector, gcd, inner, is_odd_prime, isqrt, jacobi, mpz
from .lattices import span_of
from .spans import Span

# A norm of at least p times this leaves so many choices of w that a random search succeeds.
ROOM = 1 << 20
_DRAWS_PER_BIT = 1024  # about one draw in as many as the norm has bits succeeds, or in h times that
_MOST_CHOICES = 1 << 18  # of w, for a smaller norm


def special_invariants(p: int) -> tuple[int, int]:
    """The squares of i and j in `QuaternionAlgebra(p)`. They are the ones that Sage picks."""
    if p % 4 != 1:
        return -1, -1 if p == 2 else -p
    if p % 8 == 5:
        return -2, -p
    return -next(q for q in count(3, 4) if is_prime(q) and jacobi(p, q) == -1), -p


def _lattice(algebra: Algebra) -> Span | GaussianIdeal:
    """The orders of Pizer, "An algorithm for computing modular forms on Gamma0(N)", 1980."""
    p, q, i, j, k = algebra.p, int(-algebra.invariants[0]), algebra.i, algebra.j, algebra.k
    if p % 4 == 3:
        return GaussianIdeal(table_of(algebra), mpz(1), ((2, 0, 0, 0), OMEGA))
    if p == 2:
        more = [(1 + i + j + k) / 2]
    elif q == 2:
        more = [(1 + j + k) / 2, (i + 2 * j + k) / 4]
    else:
        c = sqrt_mod(-pow(p, -1, q), q) or 0
        more = [(1 + i) / 2, (j + k) / 2, (i + min(c, q - c) * k) / q]
    return spans.generated([fraction_of(x) for x in (algebra(1), i, j, k, *more)])


class SpecialOrder(Order):
    """The maximal order O0 of `QuaternionAlgebra(p)`, which is the ring of endomorphisms of E0.

    If p is 3 mod 4, it has the basis 1, i, (i + j)/2, (1 + k)/2, and E0 is y^2 = x^3 + x.
    """

    def __init__(self, algebra: Algebra) -> None:
        if not isinstance(algebra, Algebra):
            raise InvalidParameters(f"expected a QuaternionAlgebra, not {type(algebra).__name__}")
        if algebra.invariants != special_invariants(algebra.p):
            raise InvalidParameters(
                "only QuaternionAlgebra(p) has a special order, and this algebra has other "
                "invariants; use maximal_order()"
            )
        super().__init__(algebra, _lattice(algebra))
        self._p, self._q = mpz(algebra.p), int(-algebra.invariants[0])
        if self._fast:
            self._basis_rows = [(2, 0, 0, 0), (0, 2, 0, 0), OMEGA, (1, 0, 0, 1)]

    def coordinates(self, element: Operand) -> tuple[int, int, int, int]:
        """The coordinates of an element of the order on `basis()`."""
        if not self._fast:
            return super().coordinates(element)
        z0, z1, c, d = map(int, _doubled(as_element(self, element)))
        return (z0 - d) // 2, (z1 - c) // 2, c, d

    def inert_ideal(self, norm: SupportsIndex, x: SupportsIndex, y: SupportsIndex) -> LeftIdeal:
        """The ideal of this norm whose `inert_form()` is (norm, x, y). p must be 3 mod 4."""
        if not self._fast:
            raise InvalidParameters("only a prime that is 3 mod 4 has ideals in inert form")
        norm, table = mpz(as_bounded(norm, "the norm", 1)), self._table
        x, y = mpz(as_bounded(x, "x", 0, norm - 1)), mpz(as_bounded(y, "y", 0, norm - 1))
        second = 2 * x, 2 * y + 1, 1, 0
        if inner(table, second, second) % (4 * norm):
            raise InvalidParameters("the norm must divide the norm of x + y i + (i + j)/2")
        fast = GaussianIdeal(table, norm, ((2 * norm, 0, 0, 0), second))
        return LeftIdeal(self.algebra, fast, self)

    def represent_integer(self, n: SupportsIndex, rng: random.Random | None = None) -> Quaternion:
        """A random element of the order whose norm is n, or NoSolution.

        This always succeeds when n is above 2^20 p and is not a multiple of p, and no integer above
        1 then divides the element. For a smaller n it misses the elements that it would need
        factoring to find. The elements of norm p m are j times those of norm m.
        """
        n, rng, p = as_norm(n), as_generator(rng), int(self._p)
        power = valuation(n, p)
        prime = 1 + self.algebra.i if p == 2 else self.algebra.j
        if (element := self._represent(mpz(n // p**power), rng)) is None:
            raise NoSolution(
                f"no element of norm {describe(n)} was found; the search always succeeds for a "
                "norm that is above 2^20 p even without its factors p"
            )
        return prime**power * element

    def _represent(self, n: int, rng: random.Random) -> Quaternion | None:
        """With the element as (z + w j) / d, solve N(z) = d^2 n - p N(w) for each w in turn."""
        lattice = self._span
        target, p, roomy = lattice.denominator**2 * n, -self._table.b, n >= ROOM * self._p
        with ticker("Searching for an element") as tick:
            for w in self._parts_on_j(target // p, n.bit_length() * _DRAWS_PER_BIT * roomy, rng):
                tick()
                rest = target - p * (w[0] ** 2 + self._q * w[1] ** 2)
                factors = easy_factors(rest) if rest > 0 else None
                pairs = [(0, 0)] if rest == 0 else []
                pairs += [] if factors is None else islice(representations(factors, self._q), 64)
                pairs += [(y, x) for x, y in pairs if self._q == 1]
                found = [(s * x, t * y, *w) for x, y in pairs for s in (1, -1) for t in (1, -1)]
                rng.shuffle(found)
                for vector in found:
                    weights = spans.coordinates(lattice, vector, lattice.denominator)
                    if weights and not (roomy and gcd(*weights) > 1):
                        return Quaternion(self.algebra, vector, lattice.denominator)
        return None

    def _parts_on_j(self, bound: int, draws: int, rng: random.Random) -> Iterator[tuple[int, int]]:
        """Values of w with a norm up to the bound: so many random ones, or else each in turn."""
        a, _, b, c = (int(n) for row in self._span.rows[2:] for n in row[2:])
        # The values are a lattice with the basis (a, 0), (b, c), and this box holds them.
        width, height = int(isqrt(bound)) // a + 1, int(isqrt(bound // self._q)) // c
        size = (2 * width + 1) * (2 * height + 1)
        start = rng.randrange(size)
        indices = (
            (rng.randrange(size) for _ in range(draws))
            if draws
            else range(start, start + min(size, _MOST_CHOICES))
        )
        for index in indices:
            y, x = divmod(index % size, 2 * width + 1)
            yield (x - width) * a + (y - height) * b % a, (y - height) * c

    def random_ideal(self, norm: SupportsIndex, rng: random.Random | None = None) -> LeftIdeal:
        """A uniform ideal among those of this norm whose isogeny has a cyclic kernel.

        The norm must not be a multiple of p. Its factors need not be known.
        """
        norm, rng, p = mpz(as_cyclic_norm(norm, self._p)), as_generator(rng), self._p
        if self._fast:
            # The norm divides that of (z + j) / 2 if |z|^2 = -p mod 4 norm. A prime |z|^2 gives z.
            with ticker("Searching for a prime") as tick:
                m = -p % (4 * norm)
                while (pair := prime_as_two_squares(m)) is None:  # Dirichlet's theorem ends this
                    m += 4 * norm
                    tick()
            x, y = pair
            element = Quaternion(self.algebra, (-y, x, 1, 0) if x % 2 else (x, y, 1, 0), 2)
        else:
            element = self.represent_integer(norm * (ROOM * p + 1), rng)
        return cyclic_ideal(self, element * random_unit(self, int(norm), rng), norm)

    def random_class(
        self, security_bits: SupportsIndex = 128, rng: random.Random | None = None
    ) -> LeftIdeal:
        """An ideal of a small prime norm whose curve is as good as uniform.

        It is equivalent to a random ideal whose prime norm is just above p 2^(2 security_bits).
        """
        rng, p = as_generator(rng), self._p
        norm = _mixing_prime(p << 2 * as_bounded(security_bits, "security_bits", 1, 1024))
        if not self._fast:
            return super().random_ideal(norm, rng).prime_equivalent()
        while True:  # half of all draws succeed
            x = rng.randrange(int(norm))
            if jacobi(square := (-p - 4 * x * x) % norm, norm) == 1:
                break
        root = pow(square, (norm + 1) // 4, norm) * rng.choice((1, -1)) % norm
        odd_root = root if root % 2 else root + norm
        return self.inert_ideal(norm, x, odd_root // 2).prime_equivalent()

    def __reduce__(self) -> tuple[Any, ...]:
        return SpecialOrder, (self.algebra,)

    def __repr__(self) -> str:
        return f"SpecialOrder({self.algebra!r})"


def _doubled(element: Quaternion) -> Vector:
    vector = gaussian.doubled(*fraction_of(element))
    assert vector is not None
    return vector


def cyclic_ideal(order: SpecialOrder, element: Quaternion, norm: int) -> LeftIdeal:
    """The ideal of an element that no prime of the norm divides, and of that divisor of N(x)."""
    if order.algebra.p % 4 != 3:
        return LeftIdeal(order.algebra, span_of(order.ideal(element, norm)), order)
    fast = GaussianIdeal.generated(table_of(order.algebra), [_doubled(element)], mpz(norm))
    return LeftIdeal(order.algebra, fast, order)


@lru_cache(maxsize=16)
def _mixing_prime(least: int) -> int:
    """The next prime that is 3 mod 4, so that a square root modulo it is one power."""
    return next(n for n in map(mpz, count(int(least) | 3, 4)) if is_odd_prime(n))
