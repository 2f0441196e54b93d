"""The arithmetic of ideals, and orders. An ideal has two orders, and an order is an ideal."""

from __future__ import annotations

import random
from typing import Any, SupportsIndex

from ..._fields import Degree, NoSolution, as_generator, factor_fully, with_hints
from ..._util.batch import Progress
from ..._util.coerce import as_bounded, as_int, describe
from ..._util.errors import InvalidParameters
from ..._util.libraries import flint
from . import classes, forms, gaussian, hints, spans
from .elements import Algebra, Operand, Quaternion, check_definite, check_same, fraction_of, member
from .gaussian import GaussianIdeal
from .integers import as_ratio, combine, gcd, is_odd_prime
from .lattices import IntegerBasis, Lattice, elements_by_size, gaussian_or_none, span_of
from .spans import Span

MAX_NORM_BITS = 1 << 14  # of a norm to search for. A search tests about so many numbers.


@with_hints(hints.LATTICE)
class LeftIdeal(Lattice):
    """A lattice of rank four in a quaternion algebra, which is a left ideal of its left order.

    `B.lattice` and `O.ideal` make one. `I * J` is the product, `I & J` is the intersection, and
    `I + J` is the sum. `I * x`, `x * I` and `I / x` multiply by a quaternion or a number. An
    integral left ideal of the special order stands for an isogeny from E0.
    """

    __array_ufunc__ = None  # so that numpy's integers defer to the reflected operators

    def __init__(
        self, algebra: Algebra, lattice: Span | GaussianIdeal, left_order: Order | None = None
    ) -> None:
        super().__init__(algebra, lattice)
        self._left_order = left_order

    def _beside(self, lattice: Span | GaussianIdeal) -> LeftIdeal:
        """Another ideal that has the same left order."""
        return LeftIdeal(self._algebra, lattice, self._left_order)

    def _other(self, value: object) -> LeftIdeal:
        return as_ideal(self._algebra, value)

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

    # Equivalence

    def equivalent(self, element: Quaternion) -> LeftIdeal:
        """The ideal I conj(x) / N(I), for x in I. It has norm N(x) / N(I) and the same curve."""
        if not element or element not in self:
            raise InvalidParameters("the quaternion must be a non-zero element of the ideal")
        return self * (member(self._algebra, element).conjugate() / self._norm)

    def smallest_equivalent(self) -> LeftIdeal:
        """An equivalent integral ideal of the least norm, which is at most sqrt(p / 2)."""
        check_definite(self._algebra, "the smallest equivalent ideal")
        return self * (self.basis()[0].conjugate() / self._norm)

    def prime_equivalent(self) -> LeftIdeal:
        """An equivalent integral ideal of a small odd prime norm."""
        if fast := gaussian_or_none(self):
            return self._beside(fast.equivalent(fast.element_of_prime_norm()))
        check_definite(self._algebra, "an equivalent ideal of prime norm")
        for element, norm in elements_by_size(self):
            if is_odd_prime(norm):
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
        self._class_spans: list[Span] = []

    @property
    def discriminant(self) -> int:
        """The reduced discriminant."""
        return Degree(spans.discriminant(self._table, self._span))

    def is_maximal(self) -> bool:
        """Whether no larger order exists."""
        return self.discriminant == self._algebra.discriminant

    def basis(self) -> IntegerBasis:
        # An order may learn late that it is O0, and its basis must stay that of its coordinates.
        a, b, c, d = map(self._element, self._basis_rows)
        return a, b, c, d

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
        norm, rng, ideal = as_cyclic_norm(norm, self.discriminant), as_generator(rng), self._span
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
        check_same(self._algebra, other.algebra, "the ideal")
        for order in self, other:
            check_maximal(order, "a connecting ideal")
        product = self * other
        return self._beside((product / product.norm)._span)

    def _gross_form(self, what: str) -> forms.Gram:
        """The reduced Gram matrix of the lattice of the 2 x - trace(x)."""
        check_definite(self._algebra, what)
        basis = forms.reduced(self._table, spans.gross_rows(self._span))
        unit = self._table.one * self._span.denominator**2
        return [[int(n // unit) for n in row] for row in forms.gram_matrix(self._table, basis)]

    def gross_minima(self) -> tuple[int, int, int]:
        """The successive minima, as norms, of the Gross lattice of all 2 x - trace(x)."""
        a, b, c = (row[r] for r, row in enumerate(self._gross_form("the Gross lattice")))
        return a, b, c

    def is_isomorphic(self, other: Order) -> bool:
        """Whether the two are isomorphic as rings. The other may lie in another algebra."""
        grams = (order._gross_form("a test of isomorphism") for order in (self, as_order(other)))
        return forms.are_isometric(*grams)

    def _classes(self, progress: Progress) -> list[Span]:
        check_definite(self._algebra, "a list of ideal classes")
        if not self._class_spans:
            self._class_spans = classes.ideal_classes(self._table, self._span, progress)
        return self._class_spans

    def ideal_classes(self, *, progress: Progress = None) -> list[LeftIdeal]:
        """One left ideal of the least norm from each class. The first is the order itself."""
        return [self._beside(lattice) for lattice in self._classes(progress)]

    def brandt_matrix(self, ell: SupportsIndex, *, progress: Progress = None) -> list[list[int]]:
        """For a prime ell, entry (r, s) counts the ell-isogenies from class r to class s.

        The classes are those of `ideal_classes()`. Each row adds up to ell + 1, or to 1 if the
        algebra is ramified at ell.
        """
        ell = classes.as_brandt_prime(ell, self.discriminant, self._algebra)
        return classes.brandt_matrix(self._table, self._classes(progress), ell, progress)

    def __repr__(self) -> str:
        basis = self._hermite_elements()
        return f"<Order of discriminant {self.discriminant}, with the basis {basis}>"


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


def as_cyclic_norm(value: SupportsIndex, discriminant: int) -> int:
    """An argument that is the norm of a random ideal of an order of this discriminant."""
    norm = as_norm(value)
    if gcd(norm, discriminant) > 1:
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
