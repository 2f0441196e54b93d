"""What every field, every element and the inside of every field have in common.

The three refer to each other, so they share a module. `pairs.py` and `general.py` hold the two
kinds of element, and `fields.py` holds the classes that users call.
"""

from __future__ import annotations

import hashlib
import operator
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, product
from math import gcd
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, SupportsIndex, Union

from gmpy2 import jacobi, mpz

from .._native.arithmetic import Arithmetic, arithmetic
from .._native.engine import Engine
from .._native.field import MAX_ROOT_DEGREE, Modulus, NativeField, native_field
from .._util.batch import checked_items
from .._util.coerce import as_bounded, as_int, describe
from .._util.errors import InvalidParameters
from . import hints
from .arguments import as_data, as_generator, is_from_sage
from .errors import DivisionByZero, FieldMismatch, NoSolution
from .latex import latex_field, latex_polynomial
from .logarithms import check_fits, native_logarithms, with_true_order
from .orders import as_multiple, element_order

MOST_LISTED = 1 << 20


class ForeignElement(Protocol):
    """An element of another library's field, such as those of `pqiso.testing`."""

    @property
    def re(self) -> int: ...

    @property
    def im(self) -> int: ...


Operand = Union["FieldElement", SupportsIndex]
ElementLike = Union[Operand, Sequence[Operand], ForeignElement]  # noqa: UP007


@hints.with_hints(hints.FIELD)
class Field:
    """The part of `GF` that needs to know no other field."""

    _context: FieldContext
    _p: int
    degree: int  # over Fp

    def __call__(self, re: ElementLike, im: SupportsIndex = 0) -> FieldElement:
        raise NotImplementedError

    def to_sage(self) -> Any:
        raise NotImplementedError

    def _element_to_sage(self, x: FieldElement, K: Any) -> Any:
        raise NotImplementedError

    def _standard(self, degree: int) -> Field:
        raise NotImplementedError

    @property
    def p(self) -> int:
        """The characteristic."""
        return self._p

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._context.size

    @property
    def modulus(self) -> list[int]:
        """The monic polynomial over Fp of which `t` is a root, constant term first."""
        return list(self._context.modulus)

    @property
    def t(self) -> FieldElement:
        """The generator of the field, `F([0, 1])`. Fp has none."""
        if self._context.degree == 1:
            raise AttributeError("t")
        return self._context.from_coefficients((0, 1))

    def from_bytes(self, data: bytes) -> FieldElement:
        """The element whose `to_bytes()` this is."""
        inside = self._context
        data = as_data(data, "an element of this field", inside.element_bytes)
        if max(inside.numbers(data)) >= inside.p:
            raise InvalidParameters("the bytes hold a number that is not below p")
        return inside.decode(data)[0]

    def random(self, rng: random.Random | None = None) -> FieldElement:
        """A uniform element, from `rng` or else from the operating system."""
        rng, p = as_generator(rng), self.p
        return self._context.from_coefficients([rng.randrange(p) for _ in range(self.degree)])

    def elements(self) -> list[FieldElement]:
        """All the elements, from 0, 1, 2 on. The field may have up to 2^20 of them."""
        return list(self)

    def __iter__(self) -> Iterator[FieldElement]:
        inside = self._context
        if inside.size > MOST_LISTED:
            raise InvalidParameters(
                f"{inside.name} is too large to list: the limit is {MOST_LISTED:,} elements; "
                "random() draws one"
            )
        rows = product(range(self.p), repeat=inside.degree)
        return (inside.from_coefficients(row[::-1]) for row in rows)

    def batch_invert(self, elements: Iterable[ElementLike]) -> list[FieldElement]:
        """All the inverses, for one inversion and three products an element."""
        inside = self._context
        values = checked_items(elements, "elements", inside.member)
        if not all(values):
            raise DivisionByZero(
                f"elements[{values.index(inside.zero)}] is zero: it has no inverse"
            )
        return inside.decode(inside.arithmetic.invert(inside.encode(values))) if values else []

    def __contains__(self, value: object) -> bool:
        return isinstance(value, FieldElement) and value.field == self

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Field) and self._context.identity == other._context.identity
        )

    def __hash__(self) -> int:
        return hash((self._context.p, self._context.degree))

    def _repr_latex_(self) -> str:
        return f"${latex_field(self.p, self.degree)}$"


class FieldContext:
    """The inside of a field: what its elements, and the rest of pqiso, need to know about it.

    `context(F)` gives it. Fp and Fp2 `has_parts`, and only they have a `non_residue`.
    """

    has_parts: ClassVar[bool]
    non_residue = t_squared = 0  # the second is an mpz
    generator_name = "t"
    zero: FieldElement
    one: FieldElement

    def __init__(
        self, field: Field, p: int, modulus: Sequence[int], engine: Engine, name: str
    ) -> None:
        self.field, self.engine, self.name = field, engine, name  # the name is for messages
        self.modulus, self.degree = tuple(modulus), len(modulus) - 1
        self.identity = p, self.modulus
        self.p: int = mpz(p)
        self.size = int(self.p**self.degree)
        self.native_modulus: Modulus = self.non_residue or self.modulus
        self.arithmetic: Arithmetic = arithmetic(
            p, self.degree, engine.backend, self.native_modulus
        )
        self.coordinate_bytes = self.arithmetic.coordinate_bytes
        self.element_bytes = self.degree * self.coordinate_bytes
        self.sage_field: Any = None  # where `to_sage` goes

    def from_coefficients(self, coefficients: Sequence[int]) -> FieldElement:
        """The element with these coefficients: any integers, and at most `degree` of them."""
        raise NotImplementedError

    def adopt(self, x: FieldElement) -> FieldElement:
        """An element of an equal field, as an element of this very field."""
        return self.from_coefficients(x.coefficients)

    def encode(self, elements: Iterable[FieldElement]) -> bytes:
        """The bytes that the native core reads."""
        raise NotImplementedError

    def decode(self, data: bytes) -> list[FieldElement]:
        """The elements that the native core wrote. Each coefficient must be below p."""
        raise NotImplementedError

    def numbers(self, data: bytes) -> list[int]:
        """The coefficients in encoded elements."""
        width, read = self.coordinate_bytes, int.from_bytes
        return [read(data[at : at + width], "little") for at in range(0, len(data), width)]

    def native_field(self, backend: str, headroom: int = 0) -> NativeField:
        """The same field on a native back end."""
        return native_field(int(self.p), self.degree, backend, headroom, self.native_modulus)

    def standard(self, degree: int) -> FieldContext:
        """The field of this degree over Fp with our own modulus, on the same engine."""
        return self.field._standard(degree)._context

    @cached_property
    def prime_field(self) -> Field:
        return self.field if self.degree == 1 else self.standard(1).field

    def member(self, value: ElementLike) -> FieldElement:
        """Like a call of the field, but an element of another field does not pass."""
        if not isinstance(value, FieldElement):
            return self.field(value)
        if (other := value._context) is self:
            return value
        if other.identity != self.identity:
            hint = "; calling a field converts an element" * (other.p == self.p)
            raise FieldMismatch(f"expected an element of {self.name}, not {other.name}{hint}")
        return self.adopt(value)

    def sample(self, index: int, seed: bytes = b"") -> FieldElement:
        """A fixed sequence that looks random. Torsion bases depend on it: it must never change."""
        width = self.coordinate_bytes + 8
        stream = hashlib.shake_256(index.to_bytes(8, "little") + seed).digest(self.degree * width)
        starts = range(0, len(stream), width)
        return self.from_coefficients(
            [int.from_bytes(stream[at : at + width], "little") for at in starts]
        )

    def logarithms(self, targets: Sequence[FieldElement], base: FieldElement, n: int) -> list[int]:
        """The logarithm of each target to a base of order n."""
        check_fits(n, self.size)
        encoded = self.encode((base, *targets))
        return native_logarithms(self.arithmetic, None, encoded, len(targets), n)

    def latex(self, x: FieldElement) -> str:
        """An element for Jupyter, without the dollar signs."""
        return latex_polynomial(x.coefficients, self.generator_name)

    @cached_property
    def non_square(self) -> FieldElement:
        """A fixed non-square, by which curves are twisted."""
        if self.size % 4 == 3:
            return -self.one
        candidates = (
            self.from_coefficients((k, 1)[: self.degree]) if self.has_parts else self.sample(k)
            for k in count()
        )
        return next(x for x in candidates if not x.is_square())

    @cached_property
    def third(self) -> FieldElement:
        """1 / 3, for p > 3."""
        return self.one / 3


class FieldElement:
    """An element of a finite field, made by calling the field. Integers mix with it freely."""

    __slots__ = ("_context",)
    __array_ufunc__ = None  # so that numpy's integers defer to the reflected operators

    _context: FieldContext

    def __new__(cls, field: Field, re: int, im: int) -> FieldElement:
        return field(re, im)

    @property
    def field(self) -> Field:
        """The field that holds the element."""
        return self._context.field

    @property
    def coefficients(self) -> list[int]:
        """The coefficients of 1, t, t^2 and so on: as many as the degree, each from 0 to p - 1."""
        raise NotImplementedError

    @property
    def re(self) -> int:
        """In Fp and Fp2, the real part, from 0 to p - 1."""
        raise NotImplementedError

    @property
    def im(self) -> int:
        """In Fp2, the coefficient of t, from 0 to p - 1. It is 0 in Fp."""
        raise NotImplementedError

    @property
    def _sort_key(self) -> tuple[int, ...]:
        return tuple(self.coefficients[::-1])

    def _operand(self, other: object) -> FieldElement | None:
        """An integer, or an element of an equal field, as an element of this very field."""
        if type(other) is int:
            return self._context.from_coefficients((other,))
        if isinstance(other, FieldElement):
            return self._context.member(other)
        if is_from_sage(other):
            return self.field(other)  # type: ignore[arg-type]
        try:
            value = operator.index(other)  # type: ignore[arg-type]
        except TypeError:
            return None
        return self._context.from_coefficients((value,))

    def __add__(self, other: Operand) -> FieldElement:
        raise NotImplementedError

    def __sub__(self, other: Operand) -> FieldElement:
        raise NotImplementedError

    def __mul__(self, other: Operand) -> FieldElement:
        raise NotImplementedError

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Operand) -> FieldElement:
        return NotImplemented if (y := self._operand(other)) is None else y - self

    def __neg__(self) -> FieldElement:
        return self._context.zero - self

    def __pos__(self) -> FieldElement:
        return self

    def __truediv__(self, other: Operand) -> FieldElement:
        return NotImplemented if (y := self._operand(other)) is None else self * y.inverse()

    def __rtruediv__(self, other: Operand) -> FieldElement:
        return NotImplemented if (y := self._operand(other)) is None else y * self.inverse()

    def __pow__(self, exponent: SupportsIndex) -> FieldElement:
        k = exponent if type(exponent) is int else as_int(exponent, "an exponent")
        if k == 2:
            return self._square()
        if k < 0:
            return self.inverse() ** -k
        context = self._context
        if k <= 4:
            return context.one if k == 0 else self if k == 1 else self._square() * self ** (k - 2)
        k = (k - 1) % (context.size - 1) + 1  # never 0, so that zero stays zero
        return context.decode(context.arithmetic.power(context.encode((self,)), k))[0]

    def _square(self) -> FieldElement:
        return self * self

    def inverse(self) -> FieldElement:
        """1 / self. Zero raises an error that is both NoSolution and ZeroDivisionError."""
        raise NotImplementedError

    def frobenius(self, times: SupportsIndex = 1) -> FieldElement:
        """The element to the power p, so many times over. A negative number undoes it."""
        return self._frobenius(as_int(times, "times") % self._context.degree)

    def _frobenius(self, times: int) -> FieldElement:
        raise NotImplementedError

    def conjugate(self) -> FieldElement:
        """The same as `frobenius()`. In Fp2 it changes the sign of `im`."""
        return self.frobenius()

    def _norm(self) -> int:
        raise NotImplementedError

    def _trace(self) -> int:
        raise NotImplementedError

    def norm(self) -> FieldElement:
        """The product of the element's conjugates, as an element of Fp."""
        return self._context.prime_field(self._norm())

    def trace(self) -> FieldElement:
        """The sum of the element's conjugates, as an element of Fp."""
        return self._context.prime_field(self._trace())

    def legendre(self) -> int:
        """The quadratic character of the element's own field: 1, -1, or 0 for zero."""
        return int(jacobi(self._norm(), self._context.p))

    def is_square(self) -> bool:
        """Whether the element has a square root in its own field."""
        return self.legendre() >= 0

    def sqrt(self, **unknown: object) -> FieldElement:
        """The square root whose first non-zero coefficient is even, or else NoSolution."""
        hints.refuse_root_options("sqrt", unknown)
        if (root := sqrt_or_none(self)) is None:
            raise NoSolution(f"the element is not a square in {self._context.name}")
        return root

    def roots(self, n: SupportsIndex) -> list[FieldElement]:
        """Every element of the field whose n-th power is this one, sorted by `coefficients`."""
        n, context = as_bounded(n, "n", 1), self._context
        if not self:
            return [self]
        number = gcd(n, units := context.size - 1)
        if number > MAX_ROOT_DEGREE:
            raise InvalidParameters(
                f"an element of {context.name} has {describe(number)} such roots or none, and the "
                f"limit for listing them is {MAX_ROOT_DEGREE:,}"
            )
        if n > MAX_ROOT_DEGREE:  # the same roots, if there are any, of a smaller degree
            found = (self ** pow(n // number, -1, units // number)).roots(number)
            return found if found and found[0] ** n == self else []
        if (data := context.arithmetic.root(context.encode((self,)), n)) is None:
            return []
        root, unity = context.decode(data)
        found = [root := root * unity for _ in range(number)]
        return sorted(found, key=lambda x: x.coefficients)

    def _is_odd(self) -> bool:
        """Whether the first non-zero coefficient is odd."""
        return next(filter(None, self.coefficients), 0) % 2 == 1

    def order(self, multiple: SupportsIndex | None = None) -> int:
        """The multiplicative order. Give a `multiple` of it if q - 1 is hard to factor."""
        if not self:
            raise NoSolution("zero has no multiplicative order")
        *divisors, n = self._unit_orders() if multiple is None else [as_multiple(multiple)]
        return element_order(self, as_multiple(n), pow, lambda x: x == 1, tuple(divisors))

    def _unit_orders(self) -> list[int]:
        """Last a multiple of the element's order, and before it any known divisors of that."""
        raise NotImplementedError

    def log(self, base: ElementLike, order: SupportsIndex | None = None) -> int:
        """The least k >= 0 with base ** k == self. The order of the base must be smooth.

        `order` is that order, or any multiple of it.
        """
        generator = self._context.member(base)
        return with_true_order(
            lambda n: self._context.logarithms([self], generator, n)[0], generator.order, order
        )

    def to_bytes(self) -> bytes:
        """The coefficients in order, each little-endian, in as many bytes as p takes."""
        return self._context.encode((self,))

    def to_sage(self, field: Any = None) -> Any:
        """The element in Sage: in `field`, or else in `self.field.to_sage()`."""
        return self.field._element_to_sage(self, field)

    def __int__(self) -> int:
        constant, *rest = self.coefficients
        if any(rest):
            raise FieldMismatch(
                "the element is not in Fp, so it has no integer value; use .coefficients"
            )
        return constant

    def __bool__(self) -> bool:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        """Each kind of element compares two of one context itself, and leaves the rest to this."""
        if isinstance(other, FieldElement) and other.field != self.field:
            return False
        try:
            return NotImplemented if (y := self._operand(other)) is None else self == y
        except FieldMismatch:  # one of Sage's
            return False

    def __hash__(self) -> int:
        constant, *rest = self.coefficients
        return hash((constant, *rest) if any(rest) else constant)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.field, (self.coefficients,)

    def __repr__(self) -> str:
        (constant, *rest), letter = self.coefficients, self._context.generator_name
        terms = [f"{c}*{letter}" + f"^{k}" * (k > 1) for k, c in enumerate(rest, 1) if c]
        return " + ".join([str(constant), *terms])

    def _repr_latex_(self) -> str:
        return f"${self._context.latex(self)}$"

    if not TYPE_CHECKING:

        def __call__(self):
            hints.not_a_method("P.x, P.y and E.A")


context: Callable[[Field], FieldContext] = operator.attrgetter("_context")
context_of: Callable[[FieldElement], FieldContext] = operator.attrgetter("_context")

# An ordering with no meaning, for choices that must be repeatable.
sort_key: Callable[[FieldElement], tuple[int, ...]] = operator.attrgetter("_sort_key")


def as_field(field: object) -> Field:
    """An argument that must be one of our fields."""
    if not isinstance(field, Field):
        hint = "; pqiso.from_sage converts one of Sage's" * is_from_sage(field)
        raise InvalidParameters(
            f"the field must be an Fp, an Fp2 or a GF, not {type(field).__name__}{hint}"
        )
    return field


def sqrt_or_none(x: FieldElement) -> FieldElement | None:
    """What `x.sqrt()` gives, or None for a non-square."""
    context = x._context
    if not x.is_square() or (data := context.arithmetic.sqrt(context.encode((x,)))) is None:
        return None
    (root,) = context.decode(data)
    return -root if root._is_odd() else root
