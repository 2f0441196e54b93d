"""The fields that users make, and how each takes in the values of other fields and of Sage."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import count, islice
from typing import Any, SupportsIndex, TypeVar

from .._native.engine import Engine, resolve
from .._native.field import MAX_BITS, MAX_DEGREE, MAX_FIELD_BITS
from .._native.general import is_irreducible
from .._util.batch import ticker
from .._util.coerce import as_bounded, as_int, describe, iterator_of
from .._util.errors import InvalidParameters
from .._util.primes import is_prime, jacobi
from . import sage
from .arguments import is_from_sage
from .base import ElementLike, Field, FieldElement, context
from .embeddings import convert, quadratic_root
from .errors import FieldMismatch
from .general import GeneralContext
from .hints import Degree
from .pairs import PairContext, reduced

Kind = TypeVar("Kind", bound="GF")

_MODULUS_BASE = 16


def _as_characteristic(value: SupportsIndex) -> int:
    p = as_int(value, "p")
    if p.bit_length() > MAX_BITS:
        raise InvalidParameters(f"p has {p.bit_length()} bits; the limit is {MAX_BITS}")
    if p == 2 or not is_prime(p):
        raise InvalidParameters(f"p must be an odd prime, and {describe(p)} is not")
    return p


def _largest_degree(p: int) -> int:
    return min(MAX_DEGREE, MAX_FIELD_BITS // p.bit_length())


def _default_non_residue(p: int) -> int:
    return -1 if p % 4 == 3 else next(d for d in count(2) if jacobi(d, p) == -1)


@lru_cache(maxsize=1024)
def _standard_modulus(p: int, k: int) -> tuple[int, ...]:
    """The first irreducible t^k + g(t), as the coefficients of g count upwards in base min(p, 16).

    Bytes and torsion bases depend on this rule, so it must never change. About one candidate in k
    is irreducible.
    """
    base, backend = min(p, _MODULUS_BASE), Engine().backend
    with ticker("searching for a modulus") as tick:
        for n in range(base**k):
            modulus = (*(n // base**i % base for i in range(k)), 1)
            if modulus[0] and is_irreducible(p, modulus, backend):
                return modulus
            tick()
    raise InvalidParameters("this field has no modulus with small coefficients; give your own")


def _as_coefficient(value: Any, p: int, what: str) -> int:
    """An integer, or an element of a prime field. Sage's pass for integers, whatever their p."""
    if isinstance(value, FieldElement) or is_from_sage(value):
        return int(Fp(p)(value))
    return as_int(value, what)


def _as_modulus(value: Any, p: int, k: int) -> tuple[int, ...]:
    """The monic multiple of a user's polynomial of degree k."""
    items = iterator_of(value.list() if is_from_sage(value) and hasattr(value, "list") else value)
    if items is None:
        raise InvalidParameters(
            f"modulus must be a list of coefficients, constant first, not {type(value).__name__}"
        )
    given = [_as_coefficient(c, p, "each coefficient of the modulus") for c in islice(items, k + 2)]
    if len(given) != k + 1 or given[k] % p == 0:
        raise InvalidParameters(
            f"the modulus must have degree {k}: give {k + 1} coefficients, from the constant term "
            "up to a leading one that is not zero"
        )
    scale = pow(given[k], -1, p)
    return tuple(c * scale % p for c in given)


class GF(Field):
    """The field Fp[t] / (modulus) of p^k elements, for an odd prime p. `K([c0, c1])` is c0 + c1 t.

    `modulus` lists an irreducible polynomial of degree k, constant term first. The default is a
    sparse one that never changes. `GF(p, 1)` is `Fp(p)`, and `GF(p, 2)` is `Fp2(p)`. The degree may
    be up to 256, and k times the bit length of p up to 131,072.
    """

    def __new__(
        cls,
        p: SupportsIndex,
        k: SupportsIndex = 1,
        modulus: Iterable[SupportsIndex | FieldElement] | None = None,
        *,
        engine: Engine | None = None,
    ) -> GF:
        p, k, engine = _as_characteristic(p), as_bounded(k, "k", 1), resolve(engine)
        if k > _largest_degree(p):
            raise InvalidParameters(
                f"the degree {describe(k)} is past the limit, which is {_largest_degree(p)} for a "
                f"prime of {p.bit_length()} bits"
            )
        given = None if modulus is None else _as_modulus(modulus, p, k)
        if k == 1:
            return Fp(p, engine=engine)
        if given is not None and not is_irreducible(p, given, engine.backend):
            raise InvalidParameters(
                "the modulus is reducible modulo p, so it gives no field; leave it out to get ours"
            )
        if k == 2 and (given is None or not given[1]):
            return Fp2(p, None if given is None else -given[0], engine=engine)
        field = object.__new__(cls)
        name = f"GF({describe(p)}, {k}{'' if given is None else _shown(given, describe)})"
        field._context = GeneralContext(field, p, given or _standard_modulus(p, k), engine, name)
        field._p, field.degree, field._shows_modulus = p, Degree(k), given is not None
        return field

    _shows_modulus: bool

    def __call__(self, re: ElementLike, im: SupportsIndex = 0) -> FieldElement:
        """The element re + im t.

        `re` may be an integer, a list of coefficients, or an element of ours or of Sage's. That
        element may come from a subfield, or from a larger field if it lies in this one.
        """
        inside = self._context
        if type(re) is int is type(im) and inside.has_parts and (not im or inside.degree == 2):
            return reduced(inside, re, im)
        element = self._element(re)
        return element if type(im) is int and not im else element + self._element((0, im))

    def _element(self, value: Any) -> FieldElement:
        inside = self._context
        if isinstance(value, FieldElement):
            return convert(value, inside)
        if isinstance(value, tuple | list | range) or getattr(value, "ndim", 0) == 1:
            return self._from_list(value)
        if is_from_sage(value):
            return self._from_sage(value)
        if all(hasattr(value, name) for name in ("re", "im", "field")):
            other = value.field
            if other.p != inside.p:
                raise FieldMismatch(f"the element belongs to another field than {inside.name}")
            if not value.im:
                return self(as_int(value.re, "re"))
            return self(_fp2(other.p, other.non_residue)(value.re, value.im))
        if isinstance(value, Iterator):
            raise InvalidParameters(
                f"an element's coefficients must be in a list, not a {type(value).__name__}"
            )
        return inside.from_coefficients([as_int(value, "a field element")])

    def _from_list(self, values: Sequence[Any]) -> FieldElement:
        inside = self._context
        if len(values) <= inside.degree and {*map(type, values)} == {int}:
            return inside.from_coefficients(values)
        if len(values) > max(inside.degree, 2):
            raise InvalidParameters(
                f"an element of {inside.name} has {inside.degree} coefficients, not {len(values)}"
            )
        if any(is_from_sage(c) and not sage.is_fraction(c) for c in values):
            raise FieldMismatch(
                "these coefficients come from Sage, whose field may have another modulus; write "
                "F(z) for an element z of Sage's, or int(c) for coefficients that are meant for F"
            )
        numbers = [_as_coefficient(c, self.p, "each coefficient") for c in values]
        if any(c % inside.p for c in numbers[inside.degree :]):
            raise FieldMismatch("an element of Fp has no imaginary part; use Fp2")
        return inside.from_coefficients(numbers[: inside.degree])

    def _standard(self, degree: int) -> Field:
        return _shared(self.p, degree, engine=self._context.engine)

    def _partner(self, K: Any) -> GF:
        """Our field for one of Sage's, which must have our characteristic."""
        if (p := sage.read_field(K)[0]) != self.p:
            raise FieldMismatch(
                f"Sage's field has characteristic {describe(p)}, unlike {self._context.name}"
            )
        return _same_modulus(K)

    def _from_sage(self, z: Any) -> FieldElement:
        if sage.is_fraction(z):
            return self(int(z.numerator())) / int(z.denominator())
        if not (hasattr(z, "parent") and sage.is_finite_field(z.parent())):
            raise FieldMismatch(
                f"expected an element z of one of Sage's finite fields, not {type(z).__name__}; "
                "write F(z)"
            )
        source = self._partner(z.parent())
        x = source(sage.read_coefficients(z, source.degree))
        if not any(x.coefficients[1:]):
            return self(int(x))
        self._require_degree(source)
        if isinstance(self, Fp2):
            constant, linear = x.coefficients
            return constant + linear * _sage_generator(self, z.parent())
        return self(x)

    def _require_degree(self, partner: GF) -> None:
        """Sage has embeddings of its own, and ours would silently disagree with them."""
        if partner.degree != self.degree:
            raise FieldMismatch(
                f"Sage's field has degree {partner.degree}, unlike {self._context.name}; move the "
                "element to a field of the same degree first"
            )

    def to_sage(self) -> Any:
        """The field in Sage: the one that it came from, or else one with the same modulus."""
        inside = self._context
        if inside.sage_field is None:
            inside.sage_field = sage.write_field(self.p, inside.modulus, inside.generator_name)
        return inside.sage_field

    def _element_to_sage(self, x: FieldElement, K: Any) -> Any:
        if K is None:
            K = self.to_sage()
        elif (degree := self._partner(K).degree) % self.degree:
            raise FieldMismatch(
                f"Sage's field has degree {degree}, so it does not hold {self._context.name}"
            )
        if not any(x.coefficients[1:]):
            return sage.write_element(K, [int(x)])
        self._require_degree(target := self._partner(K))
        if not isinstance(self, Fp2):
            return sage.write_element(K, target(x).coefficients)
        z = _sage_generator(self, K)
        v = x.im * pow(z.im, -1, self.p)
        return sage.write_element(K, [x.re - v * z.re, v])

    def __reduce__(self) -> tuple[Any, ...]:
        # The engine stays behind, because the next machine may not have its back end.
        return GF, (self.p, int(self.degree), self.modulus)

    def __repr__(self) -> str:
        extra = _shown(self.modulus, str) if self._shows_modulus else ""
        return f"GF({self.p}, {self.degree}{extra})"


def _shown(modulus: Sequence[int], show: Callable[[int], str]) -> str:
    return f", modulus=[{', '.join(map(show, modulus))}]"


def _paired(kind: type[Kind], p: int, degree: int, d: int, engine: Engine | None) -> Kind:
    field = object.__new__(kind)
    field._p, field._shows_modulus = p, degree == 2 and d != _default_non_residue(p)
    extra = f", non_residue={describe(d)}" * field._shows_modulus
    name = f"{kind.__name__}({describe(p)}{extra})"
    field._context = PairContext(field, p, degree, d, resolve(engine), name)
    return field


class Fp(GF):
    """The integers modulo an odd prime of up to 10,240 bits. `F(n)` is an element."""

    degree = Degree(1)

    def __new__(cls, p: SupportsIndex, *, engine: Engine | None = None) -> Fp:
        return _paired(cls, _as_characteristic(p), 1, -1, engine)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.p,)

    def __dir__(self) -> set[str]:
        return set(super().__dir__()) - {"t"}

    def __repr__(self) -> str:
        return f"Fp({self.p})"


class Fp2(GF):
    """The field Fp[t] of p^2 elements, where t^2 = `non_residue`. `F(re, im)` is re + im t.

    The default is -1 if p = 3 mod 4, and otherwise the least positive non-square.
    """

    degree = Degree(2)

    def __new__(
        cls,
        p: SupportsIndex,
        non_residue: SupportsIndex | None = None,
        *,
        engine: Engine | None = None,
    ) -> Fp2:
        p = _as_characteristic(p)
        d = _default_non_residue(p) if non_residue is None else as_int(non_residue, "non_residue")
        if jacobi(d, p) != -1:
            raise InvalidParameters(
                f"non_residue must not be a square modulo p, but {describe(d)} is one; "
                f"{describe(_default_non_residue(p))} would do"
            )
        return _paired(cls, p, 2, (d + p // 2) % p - p // 2, engine)

    @property
    def non_residue(self) -> int:
        """The d with t^2 = d, as the integer nearest to zero."""
        return self._context.non_residue

    @cached_property
    def i(self) -> FieldElement:
        """A square root of -1. It is the generator t if `non_residue` is -1."""
        return self.t if self.non_residue == -1 else self(-1).sqrt()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.p, self.non_residue)[: 1 + self._shows_modulus]

    def __repr__(self) -> str:
        return f"Fp2({self.p}{f', non_residue={self.non_residue}' * self._shows_modulus})"


_fp2 = lru_cache(maxsize=16)(Fp2)
_shared = lru_cache(maxsize=256)(GF)


def can_extend(field: Field, degree: int) -> bool:
    """Whether the extension of this degree is within the limits of `GF`."""
    return field.degree * degree <= _largest_degree(field.p)


def extension(field: Field, degree: int) -> Field:
    """The standard field of this degree over the given one, with its engine."""
    return field if degree == 1 else context(field).standard(field.degree * degree).field


@lru_cache(maxsize=64)
def _same_modulus(K: Any) -> GF:
    p, modulus = sage.read_field(K)
    return GF(p, len(modulus) - 1, modulus)


@lru_cache(maxsize=64)
def _sage_generator(field: Field, K: Any) -> FieldElement:
    """The image in an Fp2 of the generator of one of Sage's quadratic fields."""
    return quadratic_root(sage.read_field(K)[1], context(field))


def field_from_sage(K: Any) -> GF:
    """Our field for one of Sage's, which it remembers. One of degree 2 always becomes an Fp2."""
    sage.read_field(K)
    return _remembering(K)


@lru_cache(maxsize=64)
def _remembering(K: Any) -> GF:
    field = _same_modulus(K)
    if field.degree == 2 and not isinstance(field, Fp2):
        field = Fp2(field.p)
    context(field).sage_field = K
    return field
