"""Lattices, each of which is an ideal of its own left order, and the orders among them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, islice, product
from typing import Any, SupportsIndex

from ..._fields import Degree, NoSolution, as_generator, factor_fully, with_hints
from ..._util.batch import Progress, reporter
from ..._util.coerce import as_bounded, as_int, describe
from ..._util.errors import InvalidParameters
from ..._util.libraries import flint
from ..._util.primes import is_prime
from ..._util.squares import looks_prime
from . import classes, forms, gaussian, hints, spans
from .elements import (
    Algebra,
    Operand,
    Quaternion,
    Scalar,
    check_definite,
    check_same,
    fraction_of,
    member,
    table_of,
)
from .gaussian import GaussianIdeal
from .integers import Vector, as_ratio, combine, gcd, inner, ratio
from .spans import Span

Basis = tuple[Quaternion, Quaternion, Quaternion, Quaternion]

MAX_NORM_BITS = 1 << 14  # of a norm to search for. A search tests about so many numbers.
MAX_SHORT_ELEMENTS = 10**5
MAX_CLASS_DISCRIMINANT = 10**6  # there are about a twelfth as many classes
MAX_BRANDT_CLASSES = 4096
MAX_BRANDT_IDEALS = 10**6


class _FractionalNorm(Fraction):
    """Like `Degree`, it may also be called, as in Sage."""

    __slots__ = ()

    def __call__(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fraction, (self.numerator, self.denominator)

    def __repr__(self) -> str:
        return repr(self())


@with_hints(hints.LATTICE)
class LeftIdeal:
    """A lattice of rank four in a quaternion algebra, which is a left ideal of its left order.

    `B.lattice` and `O.ideal` make one. `I * J` is the product, `I & J` is the intersection, and
    `I + J` is the sum. `I * x`, `x * I` and `I / x` multiply by a quaternion or a number. An
    integral left ideal of the special order stands for an isogeny from E0.
    """

    __array_ufunc__ = None  # so that numpy's integers defer to the reflected operators

    def __init__(
        self, algebra: Algebra, lattice: Span | GaussianIdeal, left_order: Order | None = None
    ) -> None:
        self._algebra, self._table, self._left_order = algebra, table_of(algebra), left_order
        self._fast = lattice if isinstance(lattice, GaussianIdeal) else None
        if isinstance(lattice, Span):
            self._span = lattice

    @cached_property
    def _span(self) -> Span:
        pair = gaussian_of(self).hermite_basis()
        return spans.span([*pair, *(gaussian.times(0, 1, x) for x in pair)], 2)

    def _beside(self, lattice: Span | GaussianIdeal) -> LeftIdeal:
        """Another ideal that has the same left order."""
        return LeftIdeal(self._algebra, lattice, self._left_order)

    def _other(self, value: object) -> LeftIdeal:
        return as_ideal(self._algebra, value)

    def _element(self, x: Vector) -> Quaternion:
        return Quaternion(self._algebra, x, self._span.denominator)

    @property
    def algebra(self) -> Algebra:
        """The algebra that holds the lattice."""
        return self._algebra

    @cached_property
    def _norm(self) -> int | Fraction:
        if self._fast:
            return Degree(self._fast.norm)
        norm = spans.norm(self._table, self._span)
        return Degree(norm) if norm.denominator == 1 else _FractionalNorm(norm)

    @property
    def norm(self) -> Any:
        """The greatest common divisor of the norms of the elements, or the isogeny's degree.

        It is an int, or a Fraction for some ideals that are not integral.
        """
        return self._norm

    @property
    def order(self) -> Order:
        """The left order."""
        return self.left_order()

    def left_order(self) -> Order:
        """The x for which x I lies in I. It is the ring of endomorphisms of the domain."""
        if self._left_order is None:
            self._left_order = Order(self._algebra, spans.left_order(self._table, self._span))
        return self._left_order

    def right_order(self) -> Order:
        """The x for which I x lies in I. It is the ring of endomorphisms of the codomain."""
        return Order(self._algebra, spans.right_quotient(self._table, self._span, self._span))

    def is_integral(self) -> bool:
        """Whether the ideal lies inside its left order, and so also inside its right order."""
        return bool(self._fast) or spans.includes(self.left_order()._span, self._span)

    def conjugate(self) -> LeftIdeal:
        """The conjugates of all elements. This is the ideal of the dual isogeny."""
        return LeftIdeal(self._algebra, spans.conjugated(self._span))

    def inverse(self) -> LeftIdeal:
        """The x for which I x I lies in I. If an order of I is maximal, it is conj(I) / N(I)."""
        table, lattice = self._table, self._span
        quotient = spans.right_quotient(table, lattice, self.left_order()._span)
        return LeftIdeal(self._algebra, quotient)

    # Short elements

    @cached_property
    def _reduced(self) -> list[Vector]:
        return forms.reduced(self._table, self._span.rows)

    @cached_property
    def _basis_rows(self) -> Sequence[Vector]:
        return self._reduced if self._algebra.is_definite() else self._span.rows

    def basis(self) -> Basis:
        """A basis over the integers.

        In a definite algebra it is reduced: its norms are the successive minima, so its first
        element is a shortest one. In an indefinite algebra it is in Hermite's form.
        """
        # An order may learn late that it is O0, and its basis must stay that of its coordinates.
        if self._fast and not isinstance(self, Order):
            first, second = self.reduced_basis()
            return first, self._algebra.i * first, second, self._algebra.i * second
        a, b, c, d = map(self._element, self._basis_rows)
        return a, b, c, d

    def _shortest(self, what: str) -> Quaternion:
        check_definite(self._algebra, what)
        return self.reduced_basis()[0] if self._fast else self._element(self._reduced[0])

    def short_elements(self, bound: Scalar) -> list[Quaternion]:
        """The non-zero elements of a norm up to the bound, shortest first. Of x and -x it has one.

        There may be up to 100,000 of them.
        """
        check_definite(self._algebra, "a list of short elements")
        if (limit := as_ratio(bound)) is None:
            raise InvalidParameters(f"the bound must be a number, not {type(bound).__name__}")
        table, basis = self._table, self._reduced
        scaled = max(0, limit[0] * table.one * self._span.denominator**2 // limit[1])
        found = forms.Orthogonalised(forms.gram_matrix(table, basis)).up_to(scaled)
        rows = list(islice(found, MAX_SHORT_ELEMENTS + 1))
        if len(rows) > MAX_SHORT_ELEMENTS:
            raise InvalidParameters(
                f"more than {MAX_SHORT_ELEMENTS} elements are that short; lower the bound"
            )
        vectors = sorted((combine(row, basis) for row in rows), key=lambda x: inner(table, x, x))
        return list(map(self._element, vectors))

    # Equivalence

    def equivalent(self, element: Quaternion) -> LeftIdeal:
        """The ideal I conj(x) / N(I), for x in I. It has norm N(x) / N(I) and the same curve."""
        if not element or element not in self:
            raise InvalidParameters("the quaternion must be a non-zero element of the ideal")
        return self * (member(self._algebra, element).conjugate() / self._norm)

    def smallest_equivalent(self) -> LeftIdeal:
        """An equivalent integral ideal of the least norm, which is at most sqrt(p / 2)."""
        return self * (self._shortest("the smallest equivalent ideal").conjugate() / self._norm)

    def prime_equivalent(self) -> LeftIdeal:
        """An equivalent integral ideal of a small odd prime norm."""
        if self._fast or _as_gaussian(self):
            fast = gaussian_of(self)
            return self._beside(fast.equivalent(fast.element_of_prime_norm()))
        check_definite(self._algebra, "an equivalent ideal of prime norm")
        for element, norm in elements_by_size(self):
            if norm % 2 and looks_prime(norm) and is_prime(norm):
                return self.equivalent(element)
        raise NoSolution("no equivalent ideal of prime norm was found")

    def is_equivalent(self, other: LeftIdeal) -> bool:
        """Whether other = self * x for some x, so that both lead to isomorphic curves."""
        other = self._other(other)
        check_definite(self._algebra, "a test of equivalence")
        check_orders(self.left_order(), other.left_order(), "the left orders of the two ideals")
        # Every x that takes this lattice into the other is at least as long as one that fills it.
        quotient = spans.right_quotient(self._table, self._span, other._span)
        norm = LeftIdeal(self._algebra, quotient).basis()[0].norm()
        return norm * norm * spans.covolume(self._span) == spans.covolume(other._span)

    # Commuting squares

    def _check_coprime(self, other: LeftIdeal, what: str) -> None:
        if not (self.is_integral() and other.is_integral()):
            raise InvalidParameters(f"{what} needs integral ideals, which lie inside their orders")
        if (common := int(gcd(self.norm, other.norm))) > 1:
            raise InvalidParameters(
                f"{what} needs ideals of coprime norms, but {describe(common)} divides both"
            )

    def pushforward(self, along: LeftIdeal) -> LeftIdeal:
        """The ideal whose kernel is the image of this one's under the isogeny of `along`.

        Both have the same left order, and coprime norms. The result is a left ideal of the right
        order of `along`.
        """
        along = self._other(along)
        check_orders(self.left_order(), along.left_order(), "the left orders of the two ideals")
        self._check_coprime(along, "a pushforward")
        return along.inverse() * (self & along)

    def pullback(self, along: LeftIdeal) -> LeftIdeal:
        """The ideal whose pushforward along the other one is this one."""
        along = self._other(along)
        what = "this ideal's left order and the other's right order"
        check_orders(self.left_order(), along.right_order(), what)
        self._check_coprime(along, "a pullback")
        return along * self + along.left_order() * self._norm

    # Left ideals of O0 as modules over Z[i]

    def hermite_basis(self) -> tuple[Quaternion, Quaternion]:
        """For an ideal of O0: the basis over Z[i] that equal ideals share. It starts in Z[i]."""
        first, second = gaussian_of(self).hermite_basis()
        return Quaternion(self._algebra, first, 2), Quaternion(self._algebra, second, 2)

    def reduced_basis(self) -> tuple[Quaternion, Quaternion]:
        """For an ideal of O0: a basis over Z[i] of a shortest element, and a shortest other one."""
        first, second = gaussian_of(self).reduced_basis()
        return Quaternion(self._algebra, first, 2), Quaternion(self._algebra, second, 2)

    def inert_form(self) -> tuple[int, int, int]:
        """(N, x, y), where N and x + y i + (i + j)/2 generate an ideal of O0 whose norm is N.

        An ideal has this form unless it is another ideal times a Gaussian integer that is not a
        unit. Such an ideal raises NoSolution.
        """
        z0, z1, *w = gaussian_of(self).hermite_basis()[1]
        if w != [1, 0]:
            raise NoSolution("the ideal has a factor in Z[i], so it has no inert form")
        return int(self.norm), int(z0 // 2 % self.norm), int(z1 // 2 % self.norm)

    # Operators

    def _factor(self, value: object) -> Quaternion | None:
        if not isinstance(value, Quaternion) and as_ratio(value) is None:
            return None
        if not (x := member(self._algebra, value)).norm():
            raise InvalidParameters("a lattice cannot be multiplied by a factor whose norm is zero")
        return x

    def __mul__(self, other: LeftIdeal | Operand) -> LeftIdeal:
        if isinstance(other, LeftIdeal):
            product = spans.product(self._table, self._span, self._other(other)._span)
            return LeftIdeal(self._algebra, product)
        if (x := self._factor(other)) is None:
            return NotImplemented
        vector, denominator = fraction_of(x)
        fast = self._fast and self._fast.times(vector, denominator)
        return self._beside(
            fast or spans.product(self._table, self._span, Span((vector,), denominator))
        )

    def __rmul__(self, other: Operand) -> LeftIdeal:
        if (x := self._factor(other)) is None:
            return NotImplemented
        vector, denominator = fraction_of(x)
        if not any(vector[1:]):
            return self * x
        product = spans.product(self._table, Span((vector,), denominator), self._span)
        return LeftIdeal(self._algebra, product)

    def __truediv__(self, other: Operand) -> LeftIdeal:
        return NotImplemented if (x := self._factor(other)) is None else self * x.inverse()

    def __add__(self, other: LeftIdeal) -> LeftIdeal:
        if not isinstance(other, LeftIdeal):
            return NotImplemented
        if self._other(other)._fast and self._fast and other._fast:
            return self._beside(self._fast + other._fast)
        return LeftIdeal(self._algebra, spans.total(self._span, other._span))

    def __and__(self, other: LeftIdeal) -> LeftIdeal:
        if not isinstance(other, LeftIdeal):
            return NotImplemented
        if self._other(other)._fast and self._fast and other._fast:
            return self._beside(self._fast & other._fast)
        return LeftIdeal(self._algebra, spans.intersection(self._table, self._span, other._span))

    def __contains__(self, element: object) -> bool:
        try:
            x = member(self._algebra, element)
        except InvalidParameters:
            return False
        return spans.coordinates(self._span, *fraction_of(x)) is not None

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, LeftIdeal)
            and (self._table, self._span) == (other._table, other._span)
        )

    def __hash__(self) -> int:
        return hash(self._span)

    def _hermite_elements(self) -> list[Quaternion]:
        return list(map(self._element, self._span.rows))

    def to_sage(self) -> Any:
        """Sage's fractional ideal with the same elements, or its order if this is an Order."""
        if self._table.one != 1:
            raise InvalidParameters("Sage has lattices only where i^2 and j^2 are integers")
        basis, algebra = [x.to_sage() for x in self._hermite_elements()], self._algebra.to_sage()
        return algebra.quaternion_order(basis) if isinstance(self, Order) else algebra.ideal(basis)

    def __reduce__(self) -> tuple[Any, ...]:
        maker = "order" if isinstance(self, Order) else "lattice"
        return getattr(self._algebra, maker), (self._hermite_elements(),)

    def __repr__(self) -> str:
        return f"<LeftIdeal of norm {self.norm}, with the basis {self._hermite_elements()}>"


class Order(LeftIdeal):
    """A lattice that holds 1 and is closed under multiplication. It is its own unit ideal.

    `B.order`, `B.maximal_order` and an ideal's `left_order` and `right_order` make one.
    """

    def __init__(self, algebra: Algebra, lattice: Span | GaussianIdeal) -> None:
        super().__init__(algebra, lattice, self)

    @property
    def discriminant(self) -> int:
        """The reduced discriminant."""
        return Degree(spans.discriminant(self._table, self._span))

    def is_maximal(self) -> bool:
        """Whether no larger order exists."""
        return self.discriminant == self._algebra.discriminant

    def __call__(
        self, a: SupportsIndex = 0, b: SupportsIndex = 0, c: SupportsIndex = 0, d: SupportsIndex = 0
    ) -> Quaternion:
        """The element with these integer coordinates on `basis()`."""
        weights = [as_int(value, "a coordinate") for value in (a, b, c, d)]
        return self._element(combine(weights, self._basis_rows))

    def coordinates(self, element: Operand) -> tuple[int, int, int, int]:
        """The coordinates of an element of the order on `basis()`."""
        x, denominator = fraction_of(as_element(self, element))
        target = [[int(n * self._span.denominator // denominator)] for n in x]
        basis = flint().fmpz_mat([list(map(int, row)) for row in self._basis_rows]).transpose()
        a, b, c, d = map(int, basis.solve(flint().fmpz_mat(target)).entries())
        return a, b, c, d

    def ideal(self, *generators: Operand) -> LeftIdeal:
        """The left ideal that these elements of the order generate. They may be integers."""
        if len(generators) == 1 and isinstance(generators[0], list | tuple):
            generators = tuple(generators[0])
        elements = [fraction_of(as_element(self, generator)) for generator in generators]
        if not any(any(vector) for vector, _ in elements):
            raise InvalidParameters("an ideal needs a generator that is not zero")
        if self._fast:
            doubled = [x for element in elements if (x := gaussian.doubled(*element))]
            return self._beside(GaussianIdeal.generated(self._table, doubled))
        lattice = spans.product(self._table, self._span, spans.over_one_denominator(elements))
        # The left order is larger than this one if the ideal has no inverse.
        return LeftIdeal(self._algebra, lattice)

    def random_ideal(self, norm: SupportsIndex, rng: random.Random | None = None) -> LeftIdeal:
        """A uniform left ideal among those of this norm whose isogeny has a cyclic kernel.

        The norm must be coprime to the discriminant. Only the special order can do without its
        factors.
        """
        norm, rng, ideal = as_cyclic_norm(self, norm), as_generator(rng), self._span
        for ell, exponent in factor_fully(norm, "the norm"):
            x = classes.zero_divisor(self._table, self._span, ell, exponent, rng)
            part = classes.cyclic_ideal(self._table, self._span, x, ell**exponent)
            ideal = spans.intersection(self._table, ideal, part)
        return self._beside(ideal) * random_unit(self, norm, rng) + self * norm

    def connecting_ideal(self, other: Order) -> LeftIdeal:
        """The smallest integral multiple of self * other, for two maximal orders.

        Its left order is this one, and its right order is the other.
        """
        other = as_order(other)
        for order in self, self._other(other):
            check_maximal(as_order(order), "a connecting ideal")
        product = self * other
        return self._beside((product / product.norm)._span)

    def _gross_form(self, what: str) -> list[list[int | Fraction]]:
        """The reduced Gram matrix of the lattice of the 2 x - trace(x)."""
        check_definite(self._algebra, what)
        # The first row of Hermite's form is 1, so the others give a basis.
        basis = forms.reduced(self._table, [(0, *row[1:]) for row in self._span.rows[1:]])
        unit = self._table.one * self._span.denominator**2
        return [[ratio(4 * n, unit) for n in row] for row in forms.gram_matrix(self._table, basis)]

    def gross_minima(self) -> tuple[int, int, int]:
        """The successive minima, as norms, of the Gross lattice of all 2 x - trace(x)."""
        a, b, c = (int(row[r]) for r, row in enumerate(self._gross_form("the Gross lattice")))
        return a, b, c

    def is_isomorphic(self, other: Order) -> bool:
        """Whether the two are isomorphic as rings. The other may lie in another algebra."""
        grams = (order._gross_form("a test of isomorphism") for order in (self, as_order(other)))
        return forms.are_isometric(*([list(map(int, row)) for row in gram] for gram in grams))

    def _classes(self, progress: Progress) -> list[Span]:
        check_definite(self._algebra, "a list of ideal classes")
        if (n := self.discriminant) > MAX_CLASS_DISCRIMINANT:
            raise InvalidParameters(
                f"the order has too many ideal classes to list: its discriminant is {describe(n)}, "
                f"and the limit is {MAX_CLASS_DISCRIMINANT}"
            )
        if any(exponent > 1 for _, exponent in factor_fully(n)):
            raise InvalidParameters(
                "ideal classes need an order whose discriminant is squarefree, such as a maximal "
                f"order, but this one has the discriminant {n}"
            )
        if "_class_spans" not in vars(self):
            with reporter(progress, "Ideal classes") as report:
                self._class_spans = classes.ideal_classes(
                    self._table, self._span, lambda done: report(done, None)
                )
        return self._class_spans

    def ideal_classes(self, *, progress: Progress = None) -> list[LeftIdeal]:
        """One left ideal of the least norm from each class. The first is the order itself."""
        return [self._beside(lattice) for lattice in self._classes(progress)]

    def brandt_matrix(self, ell: SupportsIndex, *, progress: Progress = None) -> list[list[int]]:
        """For a prime ell, entry (r, s) counts the ell-isogenies from class r to class s.

        The classes are those of `ideal_classes()`. Each row adds up to ell + 1, or to 1 if the
        algebra is ramified at ell.
        """
        ell, n = as_bounded(ell, "ell", 2, MAX_BRANDT_IDEALS), self.discriminant
        if not is_prime(ell) or n // self._algebra.discriminant % ell == 0:
            raise InvalidParameters(
                f"ell must be a prime at which the order is maximal, and {ell} is not"
            )
        if n > 12 * MAX_BRANDT_CLASSES or n * ell > 12 * MAX_BRANDT_IDEALS:
            raise InvalidParameters(
                f"the Brandt matrix is too large: the discriminant is {describe(n)} and may be at "
                f"most {12 * MAX_BRANDT_CLASSES}, and its product with ell at most "
                f"{12 * MAX_BRANDT_IDEALS}"
            )
        places = {lattice: r for r, lattice in enumerate(self._classes(progress))}
        matrix = [[0] * len(places) for _ in places]
        with reporter(progress, "Brandt matrix") as report:
            for lattice, r in places.items():
                for neighbour in classes.neighbours(self._table, lattice, ell):
                    matrix[r][places[classes.representative(self._table, neighbour)]] += 1
                report(r + 1, len(places))
        return matrix

    def __repr__(self) -> str:
        basis = self._hermite_elements()
        return f"<Order of discriminant {self.discriminant}, with the basis {basis}>"


def span_of(ideal: LeftIdeal) -> Span:
    """The lattice as plain data."""
    return ideal._span


def _as_gaussian(ideal: LeftIdeal) -> GaussianIdeal | None:
    table = table_of(ideal.algebra)
    if ideal._fast is None and table[:2] == (1, -1) and table.ab % 4 == 3 and table.ab > 0:
        rows, denominator = ideal._span
        vectors = [gaussian.doubled(*fraction_of(ideal._element(row))) for row in rows]
        if all(vectors):
            fast = GaussianIdeal.generated(table, list(filter(None, vectors)))
            if LeftIdeal(ideal.algebra, fast)._span == (rows, denominator):
                ideal._fast = fast
    return ideal._fast


def gaussian_of(ideal: LeftIdeal) -> GaussianIdeal:
    """An integral left ideal of O0 as a module over Z[i]."""
    if (fast := _as_gaussian(ideal)) is None:
        raise InvalidParameters(
            "a basis over Z[i] exists only for an integral left ideal of the special order, at a "
            "prime that is 3 mod 4; basis() gives a basis over the integers"
        )
    return fast


def is_ideal_of(order: Order, ideal: LeftIdeal) -> bool:
    """Whether an ideal is of the fast case, for the special order. That takes no lattice work."""
    return bool(order._fast and _as_gaussian(ideal))


def as_ideal(algebra: Algebra, value: object) -> LeftIdeal:
    """An argument that must be a lattice of this algebra."""
    if not isinstance(value, LeftIdeal):
        raise InvalidParameters(f"expected a LeftIdeal, not {type(value).__name__}")
    check_same(algebra, value.algebra, "the ideal")
    return value


def as_order(value: object) -> Order:
    """An argument that must be an order."""
    if isinstance(value, Order):
        return value
    if not isinstance(value, LeftIdeal):
        raise InvalidParameters(f"expected an Order, not {type(value).__name__}")
    if 1 not in value:
        raise InvalidParameters("the lattice is not an order, because it does not hold 1")
    if value * value != value:
        raise InvalidParameters(
            "the lattice is not an order, because a product of two of its elements lies outside it"
        )
    return Order(value.algebra, span_of(value))


def as_element(order: Order, value: object) -> Quaternion:
    """An argument that must lie in this order."""
    x = member(order.algebra, value)
    if not (gaussian.doubled(*fraction_of(x)) if order._fast else x in order):
        name = "the order" if type(order) is Order else "the special order"
        raise InvalidParameters(f"the quaternion does not lie in {name}")
    return x


def as_norm(value: SupportsIndex) -> int:
    """An argument that is a norm to search for."""
    norm = as_bounded(value, "the norm", 1)
    if (bits := norm.bit_length()) > MAX_NORM_BITS:
        raise InvalidParameters(f"the norm has {bits} bits; the limit is {MAX_NORM_BITS}")
    return norm


def as_cyclic_norm(order: Order, value: SupportsIndex) -> int:
    """An argument that is the norm of a random ideal."""
    norm = as_norm(value)
    if gcd(norm, order._table.ab if order._fast else order.discriminant) > 1:
        raise InvalidParameters(
            "the norm of a random ideal must not be a multiple of p, or of any prime that divides "
            "the order's discriminant"
        )
    return norm


def check_orders(first: Order, second: Order, what: str) -> None:
    """Refuse ideals that do not fit together."""
    if first != second:
        raise InvalidParameters(f"{what} do not match: they must be the same order")


def check_maximal(order: Order, what: str) -> None:
    """Refuse an order that is not maximal."""
    if not order.is_maximal():
        raise InvalidParameters(
            f"{what} needs a maximal order, whose discriminant is "
            f"{describe(order.algebra.discriminant)}, but this order's discriminant is "
            f"{describe(order.discriminant)}"
        )


def random_unit(order: Order, modulus: int, rng: random.Random) -> Quaternion:
    """A uniform unit modulo an integer, which moves an ideal of that norm to a uniform one."""
    while True:  # more than one draw in log(modulus) succeeds
        unit = order(*(rng.randrange(modulus) for _ in range(4))) or order(modulus)
        if gcd(unit.norm(), modulus) == 1:
            return unit


def elements_by_size(ideal: LeftIdeal, most: int = 1 << 22) -> Iterator[tuple[Quaternion, int]]:
    """Elements with ever larger coordinates on a reduced basis, each with N(x) / N(I)."""
    table, basis = ideal._table, ideal._reduced
    unit = int(int(table.one * ideal._span.denominator**2) * ideal.norm)
    rows = (
        row[::-1]
        for size in count(1)
        for row in product(range(size + 1), *[sorted(range(-size, size + 1), key=abs)] * 3)
        if size in map(abs, row)
    )
    for row in islice(rows, most):
        x = combine(row, basis)
        yield ideal._element(x), int(inner(table, x, x) // unit)
