"""The points of a curve over Fp, and of its quadratic twists, over the extensions of Fp2.

Let the curve be supersingular. The square of Frobenius is then X = -p on it. So over the field of
degree k over Fp2, its points are exactly the torsion of order |X^k - 1|, and those of its twist are
the torsion of order |X^k + 1|.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ..._curves import (
    CubicCurve,
    EllipticCurve,
    Equation,
    Isogeny,
    Point,
    equation,
    height,
    make_point,
    moved,
    push_all,
    samples,
    stages_of,
)
from ..._fields import Field, FieldElement, extension

MOST_SAMPLES = 1024  # of points, where at least one in twenty serves


def combination(weights: Iterable[int], points: Sequence[Point]) -> Point:
    """The sum of the points, each times its weight."""
    total: Point = points[0].curve.combinations(points, [map(int, weights)])[0]
    return total


class Side:
    """The curve B y^2 = f(x) over a field of degree k over Fp2, where f = x^3 + a x + b is over Fp.

    Its point (x, y) stands for (x, y sqrt(B)) on y^2 = f(x). `sign` is 1 if B is a square.
    """

    def __init__(self, form: Equation, sign: int) -> None:
        self.form, self.sign, self.p, self.k = form, sign, form.field.p, form.field.degree // 2
        self.exponent = abs((-self.p) ** self.k - sign)
        form.order = self.exponent**2
        if self.k > 1:
            form.settle_montgomery_form(None)

    @staticmethod
    def over(curve: CubicCurve, field: Field, sign: int) -> Side:
        """The curve or its twist over a field that holds Fp2."""
        form = equation(curve if field == curve.field else curve.change_field(field))
        return Side(form if sign == 1 else form.x_twist(), sign)

    def extended(self, modulus: int) -> Side:
        """The same curve over the least extension that holds the torsion of this order."""
        power = (-self.p) ** self.k * self.sign
        degree = next(n for n in range(1, modulus + 1) if pow(power, n, modulus) == 1 % modulus)
        if degree == 1:
            return self
        field, form = extension(self.form.field, degree), self.form
        curve = EllipticCurve(field, [field(form.a4), field(form.a6)])
        return Side(equation(curve).with_B(field(form.B)), self.sign**degree)

    @cached_property
    def _y_scale(self) -> FieldElement:
        return self.form.B ** (self.p // 2)

    def frobenius(self, point: Point, times: int = 1) -> Point:
        """The image under the map (x, y) -> (x^p, y^p) of y^2 = f(x), so many times."""
        if not point:
            return point
        x, y = point.x, height(point)
        for _ in range(times):
            x, y = x.frobenius(), y.frobenius() * self._y_scale
        return make_point(self.form, x, y)

    def with_generators(self, iota: Isogeny, point: Point) -> list[Point]:
        """The images of a point of E0 under 1, i, j and k, where i acts as iota."""
        field, by_j = self.form.field, self.frobenius(point)
        stages = stages_of(iota if field == iota.domain.field else iota.change_field(field))
        by_i, by_k = (moved(R, self.form) for R in push_all(stages, [point, by_j], twisted=True))
        assert isinstance(by_i, Point) and isinstance(by_k, Point)
        return [point, by_i, by_j, by_k]

    def torsion(self, m: int) -> Iterator[Point]:
        """Endless points that look uniform in the torsion of order m, which divides the exponent.

        With X = m s + r, the cofactor (X^k - sign) / m is s A + (r^k - sign) / m, where A is
        (X^k - r^k) / (X - r). Frobenius does the work of X, so the scalars have about
        log p + 2 k log m bits in place of k log p.
        """
        s, r = divmod(m // 2 - self.p, m)
        r -= m // 2
        for point in samples(self.form):
            total, n = point, 1  # A for the exponent n, times the point
            for bit in f"{self.k:b}"[1:]:
                total, n = self.frobenius(total, 2 * n) + r**n * total, 2 * n
                if bit == "1":
                    total, n = self.frobenius(point, 2 * n) + r * total, n + 1
            yield s * total + (r**self.k - self.sign) // m * point
