"""Field powers, point multiples, pairings and logarithms, on the bytes of csrc/curves/api.h."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from functools import lru_cache
from math import isqrt
from typing import Any, TypeVar

from .._util import tuning
from .core import Pointer, check, ffi, lib, owned, to_words
from .field import Modulus, native_field, scalar_backend
from .lane_choice import choose
from .program import PACKED_HEADROOM
from .waiting import with_stop_flag

T = TypeVar("T")


class Status(Enum):
    OK = lib.PQISO_OK
    WRONG_ORDER = lib.PQISO_CURVES_WRONG_ORDER
    NO_SOLUTION = lib.PQISO_CURVES_NO_SOLUTION
    ABOVE_ORIGIN = lib.PQISO_CURVES_ABOVE_ORIGIN


def _integer(n: int) -> tuple[Pointer, int]:
    limbs = n.bit_length() // 64 + 1
    return to_words((n,), limbs), limbs


def multiply_lanes(field: Any, curve: bytes, points: bytes, scalars: Sequence[int]) -> bytes:
    """A multiple of each point, in a lane of its own. No scalar is negative, and no y is zero."""
    out, limbs = ffi.new("uint8_t[]", len(points)), max(scalars).bit_length() // 64 + 1
    arguments = curve, points, len(scalars), to_words(scalars, limbs), limbs
    check(lib.pqiso_curves_multiply_lanes_var(field.pointer, out, *arguments))
    return bytes(ffi.buffer(out))


def can_pack(p: int, degree: int, backend: str, modulus: Modulus = -1) -> bool:
    """Whether one call over this field gains by filling the lanes with its own products."""
    suits = degree == 2 and modulus == -1 and p.bit_length() > 64
    return suits and choose(backend, p, 1, "curve").spread


class DigitLayout:
    """A logarithm's radices, and a strategy for them that saves at most `saved` powers at once."""

    def __init__(self, radices: Sequence[int], splits: Sequence[int], saved: int) -> None:
        self.count = count = len(radices)
        largest = max(radices, default=0)
        # About how many group operations each target takes.
        self.operations = count * (isqrt(largest) + 4 * largest.bit_length() * count.bit_length())
        self.arguments = ffi.new("uint32_t[]", radices), count, ffi.new("uint32_t[]", splits), saved


class Arithmetic:
    """The one-lane operations of a field. None stands for "no such value"."""

    def __init__(self, p: int, degree: int, backend: str, modulus: Modulus = -1) -> None:
        self._field = native_field(p, degree, scalar_backend(backend), 0, modulus)
        self._f, self._bits = self._field.pointer, p.bit_length()
        # The native functions take its one-lane field, and their ladders also its lanes.
        if can_pack(p, degree, backend, modulus):
            self._field = native_field(p, degree, backend, PACKED_HEADROOM)
            self._f = self._field.pointer
        self._is_fp2 = degree == 2 and isinstance(modulus, int)
        self._roots: dict[int, Pointer] = {}
        self.coordinate_bytes = (self._bits + 7) // 8
        self._size = degree * self.coordinate_bytes
        # About what a product takes in portable C. It only decides how a call waits.
        self.product_seconds = degree**1.6 * (20 + 2 * self._field.limbs**2) * 1e-9

    def run(self, products: float, function: Callable[..., T], *arguments: Any) -> T:
        """A native call of about so many field products, which Ctrl-C can stop if it is long."""
        if products * self.product_seconds < tuning.SHORT_SECONDS:
            return function(*arguments)
        return with_stop_flag(lambda: function(*arguments))

    def _call(
        self, products: float, function: Pointer, elements: int, *arguments: object
    ) -> bytes | None:
        out = ffi.new("uint8_t[]", elements * self._size)
        status = self.run(products, function, self._f, out, *arguments)
        return None if check(status or 0) else ffi.buffer(out)[:]

    def _call_total(
        self, products: float, function: Pointer, elements: int, *arguments: object
    ) -> bytes:
        return self._call(products, function, elements, *arguments) or b""

    def power(self, a: bytes, exponent: int) -> bytes:
        function = lib.pqiso_curves_power_var
        return self._call_total(exponent.bit_length(), function, 1, a, *_integer(exponent))

    def invert(self, elements: bytes) -> bytes:
        count = len(elements) // self._size
        return self._call_total(5 * count, lib.pqiso_curves_invert_var, count, elements, count)

    def sqrt(self, a: bytes) -> bytes | None:
        return self._call(5 * self._bits, lib.pqiso_curves_sqrt_var, 1, a)

    def root(self, a: bytes, n: int) -> bytes | None:
        """An n-th root, and then a generator of the roots of unity by which the others differ."""
        products, out = 32 * self._field.degree * self._bits, ffi.new("uint8_t[]", 2 * self._size)
        # Only the last degree is kept: its table may be large, and loops repeat one degree.
        if (roots := self._roots.get(n)) is None:
            roots = self.run(
                products, lambda: owned(lib.pqiso_roots_new(self._f, n), lib.pqiso_roots_free)
            )
            self._roots = {n: roots}
        found = self.run(products, lib.pqiso_roots_find_var, roots, out, a)
        return ffi.buffer(out)[:] if found else None

    def multiply(self, curve: bytes, point: bytes, k: int) -> bytes:
        function = lib.pqiso_curves_multiply_var
        return self._call_total(10 * k.bit_length(), function, 3, curve, point, *_integer(k))

    def jacobian_multiply(self, curve: bytes, point: bytes, k: int) -> bytes:
        function = lib.pqiso_curves_jacobian_multiply_var
        return self._call_total(16 * k.bit_length(), function, 3, curve, point, *_integer(k))

    def x_multiply(self, curve: bytes, point: bytes, k: int) -> bytes:
        function = lib.pqiso_curves_x_multiply_var
        return self._call_total(10 * k.bit_length(), function, 2, curve, point, *_integer(k))

    def x_add_multiple(self, curve: bytes, points: bytes, k: int) -> bytes | None:
        function = lib.pqiso_curves_x_add_multiple_var
        return self._call(10 * k.bit_length(), function, 2, curve, points, *_integer(k))

    def progression(self, curve: bytes, points: bytes, count: int) -> list[bytes]:
        function = lib.pqiso_curves_progression_var
        data = self._call_total(32 * count, function, 2 * count, curve, points, count)
        return [data[at : at + 2 * self._size] for at in range(0, len(data), 2 * self._size)]

    def power_sums(self, elements: bytes) -> bytes:
        count = len(elements) // self._size
        return self._call_total(4 * count, lib.pqiso_curves_power_sums_var, 3, elements, count)

    def velu(
        self, curve: bytes, kernel: bytes, by_roots: bool, multiplicity: int, points: bytes
    ) -> bytes:
        degree, count = len(kernel) // self._size - 1, len(points) // (3 * self._size)
        arguments = (curve, kernel, degree, by_roots, multiplicity, points, count)
        products = (5 * degree + 40) * count
        return self._call_total(products, lib.pqiso_curves_velu_var, 3 * count, *arguments)

    def weil(self, curve: bytes, points: Sequence[bytes], n: int) -> bytes | None:
        count, data = len(points), b"".join(points)
        pairs, products = count * (count - 1) // 2, 20 * count * count * n.bit_length()
        function = lib.pqiso_curves_weil_var
        return self._call(products, function, pairs, curve, data, count, *_integer(n))

    def tate(self, curve: bytes, points: bytes, n: int) -> bytes | None:
        p, degree = self._field.p, self._field.degree
        unitary = self._is_fp2 and (p + 1) % n == 0
        exponent = _integer((p + 1 if unitary else p**degree - 1) // n)
        arguments = (curve, points, *_integer(n), unitary, *exponent)
        products = 40 * n.bit_length() + degree * self._bits
        return self._call(products, lib.pqiso_curves_tate_var, 1, *arguments)

    def negated_logs(
        self, curve: bytes | None, elements: bytes, layout: DigitLayout
    ) -> tuple[Status, list[list[int]]]:
        count, targets = layout.count, len(elements) // (self._size * (3 if curve else 1)) - 1
        out = ffi.new("uint32_t[]", targets * count)
        status = self.run(
            (20 if curve else 1) * (1 + targets) * layout.operations,
            lib.pqiso_curves_negated_logs_var,
            *(self._f, out, curve or ffi.NULL, elements, targets, *layout.arguments),
        )
        rows = [ffi.unpack(out + k * count, count) for k in range(targets)]
        return Status(check(status)), rows


arithmetic = lru_cache(maxsize=128)(Arithmetic)
