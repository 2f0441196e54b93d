"""The names of the kernels, and the C table from which csrc/field/assembly.c chooses."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from ..._util.tuning import CORE

T = TypeVar("T")

LARGEST = 16  # limbs of an unrolled kernel
_WIDEST_STRIP = 8  # as in csrc/field/large.h
_WIDTHS = range(1, _WIDEST_STRIP + 1)
LARGEST_TRANSFORM = 16
_LEAST_SMALL_TRANSFORM_LIMBS = CORE["LEAST_SMALL_TRANSFORM_LIMBS"]
LINEAR = ("add", "sub", "add_loose", "sub_loose")


class Variant(NamedTuple):
    """The kernels for primes of one size that have at least these zero limbs and spare bits."""

    degree: int
    limbs: int
    zero_limbs: int
    spare_bits: int
    for_wide_cores: int = 0

    def name(self, operation: str) -> str:
        stem = f"pqiso_fp{self.degree}_{operation}_{self.limbs}"
        if operation in LINEAR:
            return stem
        return f"{stem}_z{self.zero_limbs}_s{self.spare_bits}{'_wide' * self.for_wide_cores}"

    @property
    def defines_linear(self) -> bool:
        """Sums and differences are the same for every variant of a size, so one writes them."""
        return self.zero_limbs == 0 and self.spare_bits > 0


class Transform(NamedTuple):
    """A Hadamard transform. A `friendly` prime has all of p + 1 in its top limb."""

    limbs: int
    friendly: bool
    size: int

    @property
    def name(self) -> str:
        return f"pqiso_transform_{self.size}_{self.limbs}{'_friendly' * self.friendly}"


def transforms() -> list[Transform]:
    """In the order of their table. A prime of one limb is always friendly."""
    kinds = itertools.product(range(1, LARGEST + 1), (False, True), (4, LARGEST_TRANSFORM))
    return [
        Transform(n, friendly, size)
        for n, friendly, size in kinds
        if (friendly or n > 1) and (size == LARGEST_TRANSFORM or n >= _LEAST_SMALL_TRANSFORM_LIMBS)
    ]


def zero_limb_counts(n: int) -> list[int]:
    """Best first. SIDH primes have about half of their limbs zero; c 2^k - 1 has all but one."""
    return sorted({0, min(1, n - 1), n // 4, (n - 1) // 2, n // 2, n - 1}, reverse=True)


def _strip_name(kind: str, number: int) -> str:
    return f"pqiso_{kind}_strip_{number}"


def strips(
    product: Callable[[str, int], T],
    square: Callable[[str, int], T],
    quotient: Callable[[str, int, int], T],
) -> Iterator[T]:
    """Every strip, as one architecture writes it from its name, its width and its zero limbs."""
    for width in _WIDTHS:
        yield product(_strip_name("product", width), width)
        yield square(_strip_name("square", width), width)
        yield quotient(_strip_name("quotient", width), width, 0)
    for zero_limbs in _WIDTHS[:-1]:
        yield quotient(_strip_name("friendly_quotient", zero_limbs), _WIDEST_STRIP, zero_limbs)


def kernel_table(variants: Iterable[Variant]) -> str:
    declarations, entries = [], []
    for variant in variants:
        *binary, unary = names = [variant.name(name) for name in ("mul", *LINEAR, "sqr")]
        declarations.append(f"pqiso_binary {', '.join(binary)};\npqiso_unary {unary};\n")
        entries.append(f"    {{{', '.join(map(str, variant))}, {{{', '.join(names)}}}}},\n")
    table = ["static const entry kernel_table[] = {\n", *entries, "};\n"]
    return "".join([*declarations, *table, transform_table()])


def transform_table() -> str:
    names = ", ".join(transform.name for transform in transforms())
    rows = "".join(
        f"    [{t.limbs - 1}][{int(t.friendly)}][{int(t.size == LARGEST_TRANSFORM)}] = {t.name},\n"
        for t in transforms()
    )
    table = "pqiso_transform_kernel *const pqiso_transform_kernels[][2][2]"
    return f"pqiso_transform_kernel {names};\n{table} = {{\n{rows}}};\n"


def strip_table() -> str:
    """The strips have the same names on every architecture."""
    declarations, rows = [], []
    for kind, numbers in (
        ("product", _WIDTHS),
        ("square", _WIDTHS),
        ("quotient", _WIDTHS),
        ("friendly_quotient", _WIDTHS[:-1]),
    ):
        names = ", ".join(_strip_name(kind, number) for number in numbers)
        declarations.append(f"pqiso_{kind.removeprefix('friendly_')}_strip {names};\n")
        rows.append(f"    .{kind} = {{NULL, {names}}},\n")
    return "".join([*declarations, "const pqiso_strip_table pqiso_strips = {\n", *rows, "};\n"])
