"""The coordinates on a Kummer line that the catalogue uses, in terms of Montgomery's x and A."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from .._oracle.curves import MontgomeryCurve, MontgomeryPoint
from .._oracle.fields import OracleElement

Ratio: TypeAlias = tuple[OracleElement, OracleElement]


@dataclass(frozen=True)
class LineCoordinates:
    """How a model writes a point, and a curve: as (aA + b : cA + d), for `matrix` (a, b, c, d)."""

    letter: str
    of_x: Callable[[OracleElement, OracleElement, OracleElement], Ratio]  # from X, Z and A
    matrix: tuple[int, int, int, int]

    def point(self, point: MontgomeryPoint) -> Ratio:
        field = point.curve.field
        X, Z = (point.x, field(1)) if point else (field(1), field(0))
        return self.of_x(X, Z, point.curve.A)

    def curve(self, curve: MontgomeryCurve) -> Ratio:
        a, b, c, d = self.matrix
        return a * curve.A + b, c * curve.A + d

    def coefficient(self, first: OracleElement, second: OracleElement) -> OracleElement | None:
        """The Montgomery A that a pair stands for, if that is a curve."""
        a, b, c, d = self.matrix
        denominator = a * second - c * first
        A = (d * first - b * second) / denominator if denominator else None
        return None if A is None or A * A == 4 else A


def _edwards_squares(X: OracleElement, Z: OracleElement, A: OracleElement) -> tuple[Ratio, Ratio]:
    """x^2 and y^2 on the Edwards curve with d = (A - 2)/(A + 2)."""
    return ((A + 2) * X * Z, X * X + A * X * Z + Z * Z), ((X - Z) ** 2, (X + Z) ** 2)


def _w_product(X: OracleElement, Z: OracleElement, A: OracleElement) -> Ratio:
    xx, yy = _edwards_squares(X, Z, A)
    return (A - 2) * xx[0] * yy[0], (A + 2) * xx[1] * yy[1]


def _w_ratio(X: OracleElement, Z: OracleElement, A: OracleElement) -> Ratio:
    xx, yy = _edwards_squares(X, Z, A)
    return xx[0] * yy[1], xx[1] * yy[0]


_EDWARDS_CURVE = (1, 2, 1, -2)
MONTGOMERY = LineCoordinates("x", lambda X, Z, A: (X, Z), (1, 2, 0, 4))
CLN = LineCoordinates("x", MONTGOMERY.of_x, (1, 0, 0, 1))
EDWARDS = LineCoordinates("y", lambda X, Z, A: (X - Z, X + Z), _EDWARDS_CURVE)
W_PRODUCT = LineCoordinates("w", _w_product, _EDWARDS_CURVE)
W_RATIO = LineCoordinates("w", _w_ratio, _EDWARDS_CURVE)
