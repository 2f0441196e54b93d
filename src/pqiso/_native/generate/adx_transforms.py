"""Hadamard transforms on limbs for x86-64: pqiso_transform_kernel in csrc/field/scalar.h.

Every round turns x[2i] and x[2i + 1] into x[i] and x[i + half], and writes after the one before.
"""

from .limbs import Constants, carry_chain, words
from .table import LARGEST_TRANSFORM, Transform
from .x86 import Function, Memory

_OUT, _IN, _OFFSET, _QUOTIENTS = Memory("rsi"), Memory("rdx"), "rcx", Memory("r8")
_A, _B, _TARGET = Memory("r9"), Memory("r10"), Memory("r11")
_COUNT, _HIGHS = "rbx", ("rbp", "r12")


def _butterfly(emit: Function, n: int, half: int, a: Memory, b: Memory) -> None:
    for operation, target in (("add", _TARGET), ("sub", _TARGET + half * n)):
        carry_chain(emit, operation, words(target, n), words(a, n), words(b, n))
    emit("add", _TARGET.base, 8 * n)


def _friendly_result(emit: Function, n: int, operation: str, quotient: str) -> None:
    """All of p + 1 is in the top limb, so taking q p off is mostly adding q, beside the sum."""
    top, sign = _HIGHS
    emit("mov", "rdx", quotient)
    emit("mov", sign, "rdx")
    emit("sar", sign, 63)
    emit("mov", top, "rdx")
    emit("imul", top, Constants(n).plus_one[n - 1])
    emit("xor", "eax", "eax")
    if operation == "sub":
        emit("stc")
    for j in range(n):
        emit("mov", "rax", _A[n + j])
        if operation == "sub":
            emit("not", "rax")
        emit("adcx", "rax", _A[j])
        emit("adox", "rax", sign if j else "rdx")
        if j == n - 1:
            emit("sub", "rax", top)
        emit("mov", _TARGET[j], "rax")


def _general_result(emit: Function, n: int, operation: str, quotient: str) -> None:
    carry_chain(emit, operation, words(_TARGET, n), words(_A, n), words(_A + n, n))
    emit("mov", "rdx", quotient)
    emit("xor", "eax", "eax")
    for j in range(n):
        emit("mulx", _HIGHS[j % 2], "rax", Constants(n).negated[j])
        emit("adcx", "rax", _TARGET[j])
        if j:
            emit("adox", "rax", _HIGHS[1 - j % 2])
        emit("mov", _TARGET[j], "rax")


def function(transform: Transform) -> Function:
    emit, (n, friendly, size) = Function(transform.name), transform
    half, values = size // 2, _QUOTIENTS + LARGEST_TRANSFORM

    def begin_round() -> None:
        emit("mov", _COUNT, half)
        emit("1:")

    def end_round(*advances: tuple[Memory, int]) -> None:
        for pointer, step in advances:
            emit("add", pointer.base, 8 * step)
        emit("dec", _COUNT)
        emit("jnz", "1b")

    def point(register: Memory, pointer: str) -> None:
        emit("mov", register.base, pointer)
        emit("add", register.base, _OFFSET)

    emit("lea", _TARGET.base, values.address)
    begin_round()
    point(_A, _IN[0])
    point(_B, _IN[1])
    _butterfly(emit, n, half, _A, _B)
    end_round((_IN, 2))
    for lifted in () if friendly else (words(values, n), words(values + half * n, n)):
        carry_chain(emit, "add", lifted, lifted, words(Constants(n).lift, n))
    emit("lea", _A.base, values.address)
    for _ in range(size.bit_length() - 3):
        emit("add", _TARGET.base, 8 * half * n)
        begin_round()
        _butterfly(emit, n, half, _A, _A + n)
        end_round((_A, 2 * n))
    begin_round()
    for operation, row in (("add", 0), ("sub", half)):
        point(_TARGET, _OUT[row])
        (_friendly_result if friendly else _general_result)(emit, n, operation, _QUOTIENTS[row])
    end_round((_A, 2 * n), (_OUT, 1), (_QUOTIENTS, 1))
    return emit
