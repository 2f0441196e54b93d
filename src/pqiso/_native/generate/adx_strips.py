"""The MULX/ADX loops from which csrc/field/large.c builds products of any size.

csrc/field/large.h says what each computes. A strip keeps its window in r8 to r15, and walks along
t in rdi and along x in rsi, with the few limbs that multiply every row at rcx. Each MULX writes its
high half where the window's old limb was, so the window moves down with no copying.
"""

from collections.abc import Iterator

from .limbs import words
from .table import strips
from .x86 import Function, Memory

_WINDOW = tuple(f"r{number}" for number in range(8, 16))
_T, _X, _B = Memory("rdi"), Memory("rsi"), Memory("rcx")


class _Strip(Function):
    def __init__(self, name: str, width: int) -> None:
        """Every strip's arguments begin with t, x and the number of limbs of x."""
        super().__init__(name)
        self.window = _WINDOW[:width]
        self.end, self.carry = words(self.stack(2), 2)
        self("lea", "rax", "[rsi+8*rdx]")
        self("mov", self.end, "rax")

    def row(self, width: int, first: int = 0) -> None:
        """Add rdx times limbs `first` to `width` of b. The flags are clear and rbp is zero. The
        limb below the first, in rbx or in the window, already holds its old value."""
        window = self.window
        for j in range(first, width):
            below = window[j - 1] if j else "rbx"
            if j > first:
                self("adox", below, window[j])
            self("mulx", window[j], "rax", _B[j])
            self("adcx", below, "rax")
        self("adox", window[width - 1], "rbp")
        self("adcx", window[width - 1], "rbp")

    def product_row(self, width: int, at: int) -> None:
        self("xor", "ebp", "ebp")
        self("mov", "rdx", _X[at])
        self("mov", "rbx", _T[at])
        self("adox", "rbx", self.window[0])
        self.row(width)
        self("mov", _T[at], "rbx")

    def advance(self, limbs: int) -> None:
        self("add", "rdi", 8 * limbs)
        self("add", "rsi", 8 * limbs)

    def clear_window(self) -> None:
        for register in self.window:
            self("xor", register, register)

    def finish(self) -> None:
        """Take the remaining rows, and then add the window and the carry to t."""
        self("jmp", "2f")
        self(".p2align 4")
        self("1:")
        self.product_row(len(self.window), 0)
        self.advance(1)
        self("2:")
        self("cmp", "rsi", self.end)
        self("jne", "1b")
        self("xor", "eax", "eax")
        self("sub", "rax", self.carry)
        for j, register in enumerate(self.window):
            self("adc", register, _T[j])
            self("mov", _T[j], register)
        self("mov", "eax", 0)
        self("adc", "eax", 0)


def _product(name: str, width: int) -> Function:
    emit = _Strip(name, width)
    emit("mov", emit.carry, "r8")
    emit.clear_window()
    emit.finish()
    return emit


def _square(name: str, width: int) -> Function:
    emit = _Strip(name, width)
    emit("mov", emit.carry, 0)
    emit("mov", "rcx", "rsi")
    emit.clear_window()
    for i in range(1, width):
        emit.product_row(i, i)
    emit.advance(width)
    emit.finish()
    return emit


def _quotient(name: str, width: int, zero_limbs: int) -> Function:
    emit = _Strip(name, width)
    inverse, window = emit.stack(1)[0], emit.window
    emit("mov", inverse, "rcx")
    emit("mov", emit.carry, "r8")
    emit("mov", "rcx", "rsi")
    for j, register in enumerate(window):
        emit("mov", register, _T[j])
    for i in range(width):
        emit("mov", "rdx", window[0])
        if zero_limbs:
            for j in range(zero_limbs):
                emit("mov", window[j], window[j + 1])
        else:
            emit("mov", "rbx", window[0])
            emit("imul", "rdx", inverse)
        emit("mov", _T[i], "rdx")
        emit("xor", "ebp", "ebp")
        emit.row(width, zero_limbs)
    emit("mov", "rcx", "rdi")
    emit.advance(width)
    emit.finish()
    return emit


def _sum(name: str, mnemonic: str) -> Function:
    """(out, a, b, n), a limb at a time and then four. LEA and DEC leave the carry alone."""
    emit = Function(name)
    emit("mov", "r8", "rcx")
    emit("shr", "r8", 2)
    emit("and", "ecx", 3)
    for width in (1, 4):
        emit("jrcxz", "2f")
        emit("1:")
        for j in range(width):
            emit("mov", "rax", _X[j])
            emit(mnemonic, "rax", Memory("rdx")[j])
            emit("mov", _T[j], "rax")
        for register in ("rdi", "rsi", "rdx"):
            emit("lea", register, Memory(register, width).address)
        emit("dec", "rcx")
        emit("jnz", "1b")
        emit("2:")
        emit("mov", *(("rcx", "r8") if width == 1 else ("eax", 0)))
    emit("adc", "eax", 0)
    return emit


def _double_and_add_squares() -> Function:
    """(t, a, n). LEA and JRCXZ leave both carries alone."""
    emit = Function("pqiso_limbs_double_and_add_squares")
    emit("mov", "rcx", "rdx")
    emit("xor", "eax", "eax")
    emit("1:")
    emit("mov", "rdx", _X[0])
    emit("mulx", "r9", "r8", "rdx")
    for j, half in enumerate(("r8", "r9")):
        emit("mov", "rax", _T[j])
        emit("adcx", "rax", "rax")
        emit("adox", "rax", half)
        emit("mov", _T[j], "rax")
    for register, step in (("rdi", 16), ("rsi", 8), ("rcx", -1)):
        emit("lea", register, f"[{register}{step:+}]")
    emit("jrcxz", "2f")
    emit("jmp", "1b")
    emit("2:")
    return emit


def functions() -> Iterator[Function]:
    yield from strips(_product, _square, _quotient)
    yield _sum("pqiso_limbs_add", "adc")
    yield _sum("pqiso_limbs_sub", "sbb")
    yield _double_and_add_squares()
