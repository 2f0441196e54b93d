"""Elements of Fp and Fp2.

An element holds two of gmpy2's integers, because one sum or product of those costs less than a
call of our native core would. Powers and roots are native.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gmpy2 import invert, mpz

from .._native.engine import Engine
from .._util import tuning
from .base import Field, FieldContext, FieldElement, Operand
from .errors import DivisionByZero
from .hints import ELEMENT, with_hints

_new = object.__new__
_NOUGHT: int = mpz(0)


class PairContext(FieldContext):
    """The inside of Fp[t] with t^2 = `non_residue`, or of Fp, where that is an idle -1."""

    has_parts = True

    def __init__(
        self, field: Field, p: int, degree: int, non_residue: int, engine: Engine, name: str
    ) -> None:
        self.non_residue = non_residue
        self.t_squared = mpz(non_residue)
        super().__init__(
            field, p, (0, 1) if degree == 1 else (-non_residue % p, 0, 1), engine, name
        )
        self.generator_name = "i" if non_residue == -1 else "t"
        self.uses_karatsuba = non_residue != -1 or p.bit_length() >= tuning.KARATSUBA_BITS
        self.zero, self.one = reduced(self, 0, 0), reduced(self, 1, 0)

    def from_coefficients(self, coefficients: Sequence[int]) -> FieldElement:
        re, im = coefficients if len(coefficients) == 2 else (*coefficients, 0, 0)[:2]
        return reduced(self, re, im)

    def adopt(self, x: FieldElement) -> FieldElement:
        return from_parts(self, *parts(x))

    def encode(self, elements: Iterable[FieldElement]) -> bytes:
        width, degree = self.coordinate_bytes, self.degree
        return b"".join([n.to_bytes(width, "little") for x in elements for n in parts(x)[:degree]])

    def decode(self, data: bytes) -> list[FieldElement]:
        width, read = self.coordinate_bytes, mpz.from_bytes
        values = [read(data[at : at + width], "little") for at in range(0, len(data), width)]
        if self.degree == 1:
            return [from_parts(self, re, _NOUGHT) for re in values]
        return [from_parts(self, values[k], values[k + 1]) for k in range(0, len(values), 2)]


@with_hints(ELEMENT, hot=True)
class _Pair(FieldElement):
    __slots__ = ("_im", "_re")
    __doc__ = FieldElement.__doc__

    _context: PairContext
    _re: int  # each is an mpz, from 0 to p - 1
    _im: int

    @property
    def coefficients(self) -> list[int]:
        return [int(self._re), int(self._im)][: self._context.degree]

    @property
    def re(self) -> int:
        return int(self._re)

    @property
    def im(self) -> int:
        return int(self._im)

    @property
    def _sort_key(self) -> tuple[int, ...]:
        return self._im, self._re

    def _operand(self, other: object) -> FieldElement | None:
        if type(other) is int:
            return from_parts(self._context, other % self._context.p, _NOUGHT)
        return super()._operand(other)

    # The three ring operations build their results in place: a call would add a third to them.

    def __add__(self, other: Operand) -> FieldElement:
        context = self._context
        if type(other) is not _Pair or other._context is not context:
            return NotImplemented if (y := self._operand(other)) is None else self + y
        p, re, im = context.p, self._re + other._re, self._im + other._im
        result = _new(_Pair)
        result._context = context
        result._re = re if re < p else re - p
        result._im = im if im < p else im - p
        return result

    __radd__ = __add__

    def __sub__(self, other: Operand) -> FieldElement:
        context = self._context
        if type(other) is not _Pair or other._context is not context:
            return NotImplemented if (y := self._operand(other)) is None else self - y
        a, b, c, d = self._re, self._im, other._re, other._im
        result = _new(_Pair)
        result._context = context
        result._re = a - c if a >= c else a - c + context.p
        result._im = b - d if b >= d else b - d + context.p
        return result

    def __mul__(self, other: Operand) -> FieldElement:
        context = self._context
        a, b, p = self._re, self._im, context.p
        result = _new(_Pair)
        result._context = context
        if type(other) is _Pair and other._context is context:
            c, d = other._re, other._im
            if not d:
                result._re = a * c % p
                result._im = b * c % p if b else b
            elif context.uses_karatsuba:
                real, imaginary = a * c, b * d
                result._re = (real + context.t_squared * imaginary) % p
                result._im = ((a + b) * (c + d) - real - imaginary) % p
            else:
                result._re = (a * c - b * d) % p
                result._im = (a * d + b * c) % p
        elif type(other) is int:
            result._re = a * other % p
            result._im = b * other % p
        else:
            return NotImplemented if (y := self._operand(other)) is None else self * y
        return result

    __rmul__ = __mul__

    def __neg__(self) -> FieldElement:
        return reduced(self._context, -self._re, -self._im)

    def _square(self) -> FieldElement:
        re, im, context = self._re, self._im, self._context
        if context.non_residue != -1:
            return self * self
        return reduced(context, (re + im) * (re - im), 2 * re * im)

    def inverse(self) -> FieldElement:
        context = self._context
        if self._im:
            scale = invert(self._norm(), context.p)
            return reduced(context, self._re * scale, -self._im * scale)
        if not self._re:
            raise DivisionByZero("zero has no inverse")
        return from_parts(context, invert(self._re, context.p), self._im)

    def _frobenius(self, times: int) -> FieldElement:
        return self.conjugate() if times else self

    def conjugate(self) -> FieldElement:
        return from_parts(self._context, self._re, -self._im % self._context.p)

    def _norm(self) -> int:
        re, im, context = self._re, self._im, self._context
        return re if context.degree == 1 else (re * re - context.t_squared * im * im) % context.p

    def _trace(self) -> int:
        return self._context.degree * self._re

    def _is_odd(self) -> bool:
        return bool((self._re or self._im) & 1)

    def _unit_orders(self) -> list[int]:
        p = self.field.p
        return [p - 1] if not self._im else [p + 1] if self._norm() == 1 else [p - 1, p * p - 1]

    def __bool__(self) -> bool:
        return bool(self._re or self._im)

    def __eq__(self, other: object) -> bool:
        if type(other) is _Pair and other._context is self._context:
            return self._re == other._re and self._im == other._im
        if type(other) is int:
            return not self._im and self._re == other % self._context.p
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash((self._re, self._im)) if self._im else hash(self._re)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.field, (self.re, self.im)


_Pair.__name__ = FieldElement.__name__  # for messages

# For the rest of pqiso. The first three need a field that `has_parts`.

parts: Callable[[FieldElement], tuple[int, int]] = operator.attrgetter("_re", "_im")


def from_parts(context: FieldContext, re: int, im: int) -> FieldElement:
    """The element with these parts, which are gmpy2's integers from 0 to p - 1."""
    result = _new(_Pair)
    result._context = context  # type: ignore[assignment]
    result._re = re
    result._im = im
    return result


def reduced(context: FieldContext, re: int, im: int) -> FieldElement:
    """The element with these parts, which may be any integers."""
    result = _new(_Pair)
    result._context = context  # type: ignore[assignment]
    result._re = re % context.p
    result._im = im % context.p
    return result


def multiply_add(x: FieldElement, y: FieldElement, z: FieldElement) -> FieldElement:
    """x y + z, for elements of one field. In Fp and Fp2 it takes one reduction."""
    if type(x) is not _Pair or type(y) is not _Pair or type(z) is not _Pair:
        return x * y + z
    context, a, b, c, d = x._context, x._re, x._im, y._re, y._im
    result = _new(_Pair)
    result._context = context
    result._re = (a * c + context.t_squared * b * d + z._re) % context.p
    result._im = (a * d + b * c + z._im) % context.p
    return result
