"""Unrolled MULX/ADX kernels for Fp and Fp2, by limb count. csrc/field/scalar.h has the bounds.

Every kernel is called as (field, out, a, b), in rdi, rsi, rdx and rcx. None branches on a value.
"""

from collections.abc import Iterator, Sequence

from . import adx_strips, adx_transforms, karatsuba
from .limbs import FREE, Accumulator, Constants, carry_chain, combine, reduce, store, words
from .source import assembly_file
from .table import LARGEST, LINEAR, Variant, transforms, zero_limb_counts
from .x86 import CONDITION, PREAMBLE, Function, Memory

_LARGEST_SMALL = 7


def variants() -> Iterator[Variant]:
    """Best first."""
    for n in range(1, LARGEST + 1):
        for z in zero_limb_counts(n):
            yield Variant(1, n, z, 1)
            if karatsuba.suits(n, z):
                yield Variant(2, n, z, 2, for_wide_cores=1)
            yield Variant(2, n, z, 2)
        if n + 2 <= len(FREE):
            yield Variant(1, n, 0, 0)


def _begin(name: str) -> Function:
    emit = Function(name)
    emit("mov", "rdi", "[rdi]")
    return emit


def _fp_product(variant: Variant) -> Function:
    emit, n = _begin(variant.name("mul")), variant.limbs
    saved_out, registers = emit.stack(1)[0], [*FREE, "rsi"]
    emit("mov", saved_out, "rsi")
    if n + 2 + (variant.spare_bits == 0) <= len(FREE):
        scanned = Memory(registers.pop())
        emit("mov", scanned.base, "rdx")
    else:
        store(emit, scanned := emit.stack(n), words(Memory("rdx"), n))
    accumulator = Accumulator(emit, registers, *variant[1:4])
    accumulator.montgomery(scanned, Memory("rcx"))
    emit("mov", "rdx", saved_out)
    accumulator.finish(Memory("rdx"))
    return emit


def _fp2_factors(emit: Function, n: int, operation: str, pairs: Sequence[Memory]) -> None:
    """Write two consecutive factors for the real part, and two for the imaginary part.

    A product is Gauss's three, none subtracted: with s = (a0 + a1) b0, whose first factor goes to
    the third pair, the result is s + a1 (-b0 - b1) and s + a0 (-b0 + b1).
    """
    bias, (real, imaginary) = words(Constants(n).fp2_bias, n), pairs[:2]
    a0, a1, b0, b1 = (words(Memory(base, at), n) for base in ("rdx", "rcx") for at in (0, n))
    if operation == "mul":
        combine(emit, pairs[2], combine(emit, imaginary, a0), ("add", a1))
        store(emit, real, a1)
        negated = combine(emit, imaginary + n, bias, ("sub", b0))
        combine(emit, real + n, negated, ("sub", b1))
        combine(emit, imaginary + n, words(imaginary + n, n), ("add", b1))
    else:
        combine(emit, real, a0, ("sub", a1), ("add", bias))
        combine(emit, real + n, combine(emit, imaginary + n, a1), ("add", a0))
        combine(emit, imaginary, a0, ("add", a0))


def _fp2_interleaved(variant: Variant, operation: str) -> Function:
    """The real and imaginary parts share one loop body, to spare the micro-op cache."""
    emit, n = _begin(variant.name(operation)), variant.limbs
    saved_out = emit.stack(1)[0]
    emit("mov", saved_out, "rsi")
    pairs = [emit.stack(2 * n) for _ in range(3)]
    _fp2_factors(emit, n, operation, pairs)
    accumulator, shared = Accumulator(emit, [*FREE, "rsi"], *variant[1:4]), None
    if operation == "mul":
        accumulator.wide_product(shared := emit.stack(2 * n), pairs[2], Memory("rcx"))
    emit("lea", "rcx", (pairs[0] + n).address)
    emit("1:")
    accumulator.montgomery(Memory("rcx", -n), Memory("rcx"), shared)
    emit("mov", "rdx", saved_out)
    accumulator.finish(Memory("rdx"))
    emit("add", saved_out, 8 * n)
    emit("add", "rcx", 16 * n)
    emit("lea", "rax", (pairs[2] + n).address)
    emit("cmp", "rcx", "rax")
    emit("jne", "1b")
    return emit


def _fp2_small(variant: Variant, operation: str) -> Function:
    """The same sums with no loop, and so with no copy of a."""
    emit, n = _begin(variant.name(operation)), variant.limbs
    a, b, out = Memory(FREE[n + 2]), Memory("rcx"), Memory("rsi")
    bias = words(Constants(n).fp2_bias, n)
    a0, a1, b0, b1 = (words(at, n) for at in (a, a + n, b, b + n))
    accumulator = Accumulator(emit, FREE[: n + 2], *variant[1:4])
    first, second, third = (emit.stack(n) for _ in range(3))
    emit("mov", a.base, "rdx")
    combine(emit, third, a0, ("add", a1))
    if operation == "sqr":
        combine(emit, first, bias, ("add", a0), ("sub", a1))
        combine(emit, second, a0, ("add", a0))
        accumulator.montgomery(first, third)
        accumulator.finish(out)
        accumulator.montgomery(a + n, second)
        accumulator.finish(out + n)
        return emit
    combine(emit, first, combine(emit, second, bias, ("sub", b0)), ("sub", b1))
    combine(emit, second, words(second, n), ("add", b1))
    accumulator.wide_product(shared := emit.stack(2 * n), third, b)
    accumulator.montgomery(a + n, first, shared)
    accumulator.finish(third)  # not yet to `out`, which may be a
    accumulator.montgomery(a, second, shared)
    accumulator.finish(out + n)
    store(emit, out, words(third, n))
    return emit


def _fp2_by_karatsuba(variant: Variant, operation: str) -> Function:
    emit, n = _begin(variant.name(operation)), variant.limbs
    records = [karatsuba.Record(n, emit.stack(karatsuba.Record.size(n))) for _ in range(3)]
    for record in records[:2]:
        emit("mov", record.target, "rsi")
        emit("add", "rsi", 8 * n)
    _fp2_factors(emit, n, operation, [record.at for record in records])

    def call(symbol: str, record: karatsuba.Record) -> None:
        emit("lea", "rcx", record.at.address)
        emit("call", symbol)

    product = f"SYMBOL(pqiso_product_{n})"
    if operation == "mul":
        store(emit, records[2].b, words(Memory("rcx"), n))
        call(product, records[2])
    for record in records[:2]:
        call(product, record)
    for record in records[:2]:
        if operation == "mul":
            emit("lea", "rdx", records[2].product.address)
            call(karatsuba.sum_reduction(n, variant.zero_limbs), record)
        else:
            call(f"SYMBOL(pqiso_reduction_{n}_z{variant.zero_limbs})", record)
    return emit


def _linear(variant: Variant, operation: str) -> Function:
    emit = _begin(variant.name(operation))
    n = variant.limbs
    bound = Constants(n).bound
    flag = FREE[0]
    spilled = max(0, n + 1 - len(FREE)) if operation != "add_loose" else 0
    value = [*FREE[1 : n + 1], *words(emit.stack(spilled), spilled)]
    for offset in range(0, variant.degree * n, n):
        out = Memory("rsi", offset)
        a, b = words(Memory("rdx", offset), n), words(Memory("rcx", offset), n)
        if operation == "add_loose":
            carry_chain(emit, "add", words(out, n), a, b)
        elif operation == "sub_loose":
            carry_chain(emit, "sub", value, a, b)
            carry_chain(emit, "add", value, value, words(bound, n))
            store(emit, out, value)
        elif operation == "add":
            emit("xor", flag, flag)
            carry_chain(emit, "add", value, a, b)
            emit("adc", flag, 0)
            store(emit, out, value)
            reduce(emit, out, value, bound, flag)
        else:
            emit("xor", flag, flag)
            carry_chain(emit, "sub", value, a, b)
            emit("sbb", flag, 0)
            emit("test", flag, flag)  # clears CF; ZF outlives the ADCX chain
            for j, word in enumerate(value):
                emit("mov", "rax", bound[j])
                emit("cmovz", "rax", flag)
                emit("adcx", "rax", word)
                emit("mov", out[j], "rax")
    return emit


def _fp_square(variant: Variant) -> Function:
    """csrc/field/assembly.c says for which primes it has room."""
    emit = _begin(variant.name("sqr"))
    saved_out = emit.stack(1)[0]
    emit("mov", saved_out, "rsi")
    emit("mov", "rcx", "rdx")
    accumulator = Accumulator(emit, [*FREE, "rsi"], *variant[1:4])
    accumulator.square(Memory("rcx"))
    emit("mov", "rdx", saved_out)
    accumulator.finish(Memory("rdx"))
    return emit


def assembly() -> str:
    parts = [function.text() for function in adx_strips.functions()]
    parts += [adx_transforms.function(transform).text() for transform in transforms()]
    for variant in variants():
        if variant.degree == 1:
            parts += _fp_product(variant).text(), _fp_square(variant).text()
        elif variant.limbs <= _LARGEST_SMALL:
            parts += [_fp2_small(variant, operation).text() for operation in ("mul", "sqr")]
        elif variant.for_wide_cores:
            parts += [_fp2_by_karatsuba(variant, operation).text() for operation in ("mul", "sqr")]
            parts.append(karatsuba.reduction(*variant[1:3]).text())
            if variant.zero_limbs == variant.limbs - 1:
                parts.append(karatsuba.product(variant.limbs).text())
        else:
            parts += [_fp2_interleaved(variant, operation).text() for operation in ("mul", "sqr")]
        if variant.defines_linear:
            parts += [_linear(variant, operation).text() for operation in LINEAR]
    return assembly_file(CONDITION, PREAMBLE, parts)
