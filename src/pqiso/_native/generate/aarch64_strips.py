"""The aarch64 loops from which csrc/field/large.c builds products of any size.

csrc/field/large.h says what each computes. A strip keeps its window, and the few limbs that
multiply every row, in registers. It walks along t in x0 and along x in x1, and x2 counts the rows.
"""

from collections.abc import Iterator

from .arm import Address, ArmFunction, add_halves
from .table import strips

_T, _X = Address("x0"), Address("x1")
_CARRY = "x4"


class _Strip(ArmFunction):
    def __init__(self, name: str, width: int) -> None:
        super().__init__(name, arguments=5)
        self.x, self.spare, self.top = self.take(3)
        self.window, self.b = self.take(width), self.take(width)

    def product_row(self, width: int) -> None:
        """The limb of t joins the chain of high halves, as its lowest link."""
        window, b, top = self.window[:width], self.b[:width], self.top
        self("ldr", self.x, "[x1]", 8)
        add_halves(self, "mul", [*window, top], [*window, "xzr"], self.x, b, self.spare)
        self("ldr", self.spare, _T)
        self("adds", self.spare, self.spare, window[0])
        self("str", self.spare, "[x0]", 8)
        for j, old in enumerate([*window[1:], top]):
            self("umulh", self.spare, self.x, b[j])
            self("adcs", window[j], old, self.spare)

    def clear_window(self) -> None:
        for register in self.window:
            self("mov", register, "xzr")

    def finish(self) -> None:
        """Take the remaining rows, and then add the window and the carry to t."""
        self("cbz", "x2", "2f")
        self("1:")
        self.product_row(len(self.window))
        self("sub", "x2", "x2", 1)
        self("cbnz", "x2", "1b")
        self("2:")
        self.load(self.b, _T)
        self("cmp", _CARRY, 1)
        for register, limb in zip(self.window, self.b, strict=True):
            self("adcs", register, register, limb)
        self.store(self.window, _T)
        self("cset", "x0", "cs")


def _product(name: str, width: int) -> ArmFunction:
    emit = _Strip(name, width)
    emit.load(emit.b, Address("x3"))
    emit.clear_window()
    emit.finish()
    return emit


def _square(name: str, width: int) -> ArmFunction:
    emit = _Strip(name, width)
    emit("mov", _CARRY, "xzr")
    emit.load(emit.b, _X)
    emit.clear_window()
    emit.point("x0", _T + 1)
    emit.point("x1", _X + 1)
    for i in range(1, width):
        emit.product_row(i)
    emit("sub", "x2", "x2", width)
    emit.finish()
    return emit


def _quotient(name: str, width: int, z: int) -> ArmFunction:
    emit = _Strip(name, width)
    window, q, m = [*emit.window, emit.top], emit.x, emit.b[z:]
    emit.load(emit.window, _T)
    emit.load(m, _X + z)
    for i in range(width):
        emit(*(("mov", q, window[0]) if z else ("mul", q, window[0], "x3")))
        emit.store([q], _T + i)
        add_halves(emit, "mul", window[z:], [*emit.window[z:], "xzr"], q, m, emit.spare)
        for j in range(z):
            emit("mov", window[j], window[j + 1])
        add_halves(emit, "umulh", window[z:], window[z + 1 :], q, m, emit.spare)
    emit.load(emit.b, _T)
    emit.point("x0", _T + width)
    emit.point("x1", _X + width)
    emit("sub", "x2", "x2", width)
    emit.finish()
    return emit


def _sum(operation: str) -> ArmFunction:
    """(out, a, b, n): an odd limb first, and then pairs."""
    emit = ArmFunction(f"pqiso_limbs_{operation}", arguments=4)
    a, b = emit.take(2), emit.take(2)
    emit.with_carry(operation, True, "xzr", "xzr", "xzr")
    emit("tbz", "x3", 0, "2f")
    for count, kind in (1, "r"), (2, "p"):
        emit("1:")
        emit(f"ld{kind}", *a[:count], "[x1]", 8 * count)
        emit(f"ld{kind}", *b[:count], "[x2]", 8 * count)
        for j in range(count):
            emit.with_carry(operation, False, a[j], a[j], b[j])
        emit(f"st{kind}", *a[:count], "[x0]", 8 * count)
        emit("sub", "x3", "x3", count)
        if count == 1:
            emit("2:")  # n is at least 2, so a pair follows
    emit("cbnz", "x3", "1b")
    emit("cset", "x0", "cs" if operation == "add" else "cc")
    return emit


def _double_and_add_squares() -> ArmFunction:
    """(t, a, n). Shifts do the doubling, which leaves the flags to the sum."""
    emit = ArmFunction("pqiso_limbs_double_and_add_squares", arguments=3)
    x, half, below, low, high, doubled = emit.take(6)
    emit("adds", below, "xzr", "xzr")
    emit("1:")
    emit("ldr", x, "[x1]", 8)
    emit.load([low, high], _T)
    emit("extr", doubled, high, low, 63)
    emit("extr", low, low, below, 63)
    emit("mov", below, high)
    for mnemonic, limb in ("mul", low), ("umulh", doubled):
        emit(mnemonic, half, x, x)
        emit("adcs", limb, limb, half)
    emit("stp", low, doubled, "[x0]", 16)
    emit("sub", "x2", "x2", 1)
    emit("cbnz", "x2", "1b")
    return emit


def functions() -> Iterator[ArmFunction]:
    yield from strips(_product, _square, _quotient)
    yield _sum("add")
    yield _sum("sub")
    yield _double_and_add_squares()
