"""Carry a maximal order from any algebra of discriminant p into `QuaternionAlgebra(p)`.

We find an element of the same prime norm r in both algebras. Each algebra is then Q(u) + Q(u) v,
where u^2 = -r and v anticommutes with u. The two v differ in their norms by a norm from Q(u), and
Legendre's equation gives that factor. Every number that it needs is chosen to be prime.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, product
from typing import TypeVar

from ..._fields import NoSolution
from ..._util.libraries import flint
from ..._util.primes import valuation
from ..._util.squares import easy_factors, representations, sqrt_mod
from . import forms, spans
from .algebra import QuaternionAlgebra
from .elements import Quaternion, fraction_of, table_of
from .ideals import Order
from .integers import combine, gcd, is_odd_prime
from .lattices import span_of

T = TypeVar("T")

_MOST_DRAWS = 1 << 22  # a prime takes about as many draws as it has bits


def _first(candidates: Iterable[T | None]) -> T:
    for found in islice(candidates, _MOST_DRAWS):
        if found is not None:
            return found
    raise NoSolution("no isomorphism to QuaternionAlgebra(p) was found")


def _draws(size: int, rng: random.Random) -> Iterator[list[int]]:
    """Vectors whose entries grow slowly."""
    for draw in range(_MOST_DRAWS):
        yield [rng.randint(-2 - draw // 8, 2 + draw // 8) for _ in range(size)]


def _of_prime_norm(basis: Sequence[Quaternion], avoid: int, rng: random.Random) -> Quaternion:
    """A combination whose norm is an odd prime times the gcd of all norms, and not in `avoid`."""
    common = gcd(*(x.norm() for x in (*basis, *(x + y for x, y in combinations(basis, 2)))))

    def candidate(weights: Sequence[int]) -> Quaternion | None:
        x = sum((n * y for n, y in zip(weights, basis, strict=True)), basis[0].algebra(0))
        r = int(x.norm()) // common
        return x if is_odd_prime(r) and avoid % r else None

    return _first(map(candidate, _draws(len(basis), rng)))


def _pure_basis(order: Order) -> list[Quaternion]:
    """A reduced basis of the Gross lattice."""
    basis = forms.lll(table_of(order.algebra), spans.gross_rows(span_of(order)))
    return [Quaternion(order.algebra, x, span_of(order).denominator) for x in basis]


def _anticommuting(order: Order, u: Quaternion, avoid: int, rng: random.Random) -> Quaternion:
    """An element that anticommutes with u, and whose norm is a prime times p and a power of 2."""
    basis, algebra = _pure_basis(order), order.algebra
    column = flint().fmpz_mat([[int((x * u).trace())] for x in basis])
    kernel = [list(map(int, row)) for row in column.hnf(transform=True)[1].tolist()[1:]]
    denominator = span_of(order).denominator
    rows = [fraction_of(x * denominator)[0] for x in basis]
    plane = forms.lll(table_of(algebra), [combine(weights, rows) for weights in kernel])
    return _of_prime_norm([Quaternion(algebra, x, denominator) for x in plane], avoid, rng)


def _with_norm(algebra: QuaternionAlgebra, r: int, rng: random.Random) -> Quaternion:
    """A pure quaternion (x i + y j + z k) / t of norm r: q x^2 + p (y^2 + q z^2) = r t^2."""
    p, q = algebra.p, int(-algebra.invariants[0])
    root = sqrt_mod(r * pow(q, -1, p), p)  # neither -r nor -q is a square modulo p
    assert root is not None

    def candidate(_: object) -> Quaternion | None:
        t = rng.randrange(q * p << 20, q * p << 21)
        x = root * t % p + p * rng.randrange(1 << 19)
        factors = easy_factors((r * t * t - q * x * x) // p)
        pair = None if factors is None else next(representations(factors, q), None)
        return pair and algebra(0, x, *pair) / t

    return _first(map(candidate, range(_MOST_DRAWS)))


def _solve_conic(coefficients: Sequence[int], primes: Sequence[Sequence[int]]) -> list[int]:
    """A non-zero solution of a x^2 + b y^2 + c z^2 = 0, for coprime squarefree coefficients.

    The form is a multiple of a b c on a lattice of that index, and is zero on a short vector of it.
    """
    basis = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    for place, factors in enumerate(primes):
        m, n = (place + 1) % 3, (place + 2) % 3
        for ell in factors:
            root = sqrt_mod(-coefficients[n] * pow(coefficients[m], -1, ell), ell)
            assert root is not None
            residues = [int(row[m] - root * row[n]) % ell for row in basis]
            pivot = next(r for r in range(3) if residues[r])
            steps = [-residue * pow(residues[pivot], -1, ell) % ell for residue in residues]
            steps[pivot] = ell - 1
            basis = [
                [x + step * y for x, y in zip(row, basis[pivot], strict=True)]
                for row, step in zip(basis, steps, strict=True)
            ]
    matrix = flint().fmpz_mat(basis)
    weights = flint().fmpz_mat(3, 3, [abs(coefficients[n // 4]) * (n % 4 == 0) for n in range(9)])
    gram = matrix * weights * matrix.transpose()
    short = gram.lll(transform=True, rep="gram", gram="exact")[1] * matrix
    vectors = (
        list(map(int, (flint().fmpz_mat([row]) * short).entries()))
        for row in product(sorted(range(-6, 7), key=abs), repeat=3)
        if any(row)
    )
    return _first(
        None if sum(c * x * x for c, x in zip(coefficients, v, strict=True)) else v for v in vectors
    )


def carried(order: Order, target: QuaternionAlgebra) -> Order:
    """An isomorphic order in the target, which is `QuaternionAlgebra(p)` for the order's odd p."""
    if order.algebra == target:
        return order
    p, rng, special = target.p, random.Random(0), target.special_order()
    u = _of_prime_norm(_pure_basis(order), p, rng)
    r = int(u.norm())
    v = _anticommuting(order, u, p * r, rng)
    twos = valuation(int(v.norm()), 2)
    s = int(v.norm()) // p >> twos
    new_u = _with_norm(target, r, rng)
    home = (special + special * new_u).right_order()  # a maximal order that holds new_u
    new_v = _anticommuting(home, new_u, p * r * s, rng)
    new_twos = valuation(int(new_v.norm()), 2)
    t, (fours, two) = int(new_v.norm()) // p >> new_twos, divmod(twos - new_twos, 2)
    x, y, z = _solve_conic((1, r, -s * t << two), ([], [r], [s, t, *[2] * two]))
    new_v = (x + y * new_u) * new_v * Fraction(2) ** fours / (z * t)
    # Both frames are orthogonal bases with the same multiplication table.
    frames = [(order.algebra(1), target(1)), (u, new_u), (v, new_v), (u * v, new_u * new_v)]
    return target.order(
        sum(((x / old).trace() * new / 2 for old, new in frames), target(0)) for x in order.basis()
    )
