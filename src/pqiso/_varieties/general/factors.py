"""The curves that split off a variety, found from which of its even theta constants vanish."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from ..._curves import Curve, XPoint
from ..._fields import FieldElement, context_of
from ..._util.errors import InvalidParameters
from ...formulas._theta.gluing import montgomery_curve, montgomery_point
from .programs import Programs
from .translations import Translation

Vector = Sequence[FieldElement]


class EllipticFactor:
    """A curve that splits off. The two translations act on its own two theta coordinates alone:
    the first negates one of them, and the second exchanges them."""

    def __init__(self, null: Vector, negating: Translation, exchanging: Translation) -> None:
        field = null[0].field
        self._translations, self._i = (negating, exchanging), field(-1).sqrt()
        self._null = self._component(null)
        numerator, denominator = montgomery_curve(*self._null)
        if not denominator or numerator**2 == 4 * denominator**2:
            raise InvalidParameters(
                "this is not the null point of an abelian variety: a singular curve splits off"
            )
        A = numerator / denominator
        # This is the twist whose points of order 4 are rational.
        self.curve = Curve(field, A, 1 if (A + 2).is_square() else A + 2)

    def _component(self, point: Vector) -> tuple[FieldElement, FieldElement]:
        negating, exchanging = self._translations
        pairs = list(zip(point, negating.of(point, self._i), strict=True))
        seconds = exchanging.of([a - b for a, b in pairs], self._i)
        return next(filter(any, zip((a + b for a, b in pairs), seconds, strict=True)))

    def project(self, point: Vector) -> XPoint[Curve]:
        """The component of a theta point on this curve."""
        X, Z = montgomery_point(*self._component(point), *self._null)
        return self.curve.x_point(X / Z) if Z else self.curve.infinity.x_only()


@cache
def _odd(g: int) -> list[bool]:
    return [bool(Translation.numbered(number, g).turns) for number in range(1 << 2 * g)]


@cache
def _planes(g: int) -> list[tuple[int, int, int]]:
    """Each pair of translations that could belong to a curve, after the bits of the even constants
    that would then vanish."""
    odd, numbers = _odd(g), range(1 << 2 * g)
    masks = [sum(1 << e for e in numbers if odd[e ^ u] and not odd[e]) for u in numbers]
    translations = [Translation.numbered(number, g) for number in numbers]
    return [
        (masks[u] & masks[v] & masks[u ^ v], u, v)
        for u, v in combinations(numbers, 2)
        if u ^ v > v and translations[u].anticommutes(translations[v])
    ]


def vanishing_constants(null: Vector) -> int:
    """A bit for each even theta constant that is zero."""
    inside, size, g = context_of(null[0]), len(null), len(null).bit_length() - 1
    parts, width, odd = [inside.encode([x]) for x in null], inside.element_bytes, _odd(g)
    shifted = [b"".join([parts[t ^ shift] for t in range(size)]) for shift in range(size)]
    squares = b"".join(Programs(inside, g, inside.engine).terms(shifted[:1] * size, shifted))
    even = (e for e in range(size * size) if not odd[e])
    return sum(1 << e for e in even if squares.startswith(bytes(width), e * width))


def elliptic_factors(null: Vector) -> list[EllipticFactor]:
    """The curves that split off the variety with this null point, as a polarised product."""
    g, zeros = len(null).bit_length() - 1, vanishing_constants(null)
    return [
        EllipticFactor(null, Translation.numbered(u, g), Translation.numbered(v, g))
        for mask, u, v in (_planes(g) if zeros else ())
        if mask & zeros == mask
    ]
