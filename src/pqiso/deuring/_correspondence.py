"""Between ideals of the special order and isogenies from the curve E0."""

from __future__ import annotations

import random
from typing import Any, SupportsIndex

from .._curves import Isogeny, NoSolution, Point, WrongOrder, XPoint, any_point, equation
from .._fields import as_generator
from .._native.engine import Engine
from .._util.batch import Progress
from .._util.coerce import as_bounded, as_int, as_integers, describe
from .._util.errors import InvalidParameters
from .._util.libraries import flint
from ._isogenies.maps import IdealIsogeny, QuaternionMap, end_of, isogeny_of
from ._isogenies.matrices import Matrix
from ._isogenies.sides import combination
from ._isogenies.sites import Site, home, translate
from ._isogenies.start import start_at
from ._quaternions.algebra import QuaternionAlgebra
from ._quaternions.elements import Operand, Quaternion
from ._quaternions.ideals import LeftIdeal, as_element, as_ideal, check_orders
from ._quaternions.integers import coprime_part, gcd
from ._quaternions.lattices import gaussian_or_none
from ._quaternions.special import SpecialOrder, cyclic_ideal


class Correspondence:
    """The Deuring correspondence at a prime above 3, for a curve E0 with known endomorphisms.

    If p is 3 mod 4, then E0 is y^2 = x^3 + x, and the quaternion i acts as (x, y) -> (-x, i y). At
    every prime, j acts as Frobenius, and a product acts from right to left. Every method takes
    variable time.
    """

    def __init__(self, p: SupportsIndex, *, engine: Engine | None = None) -> None:
        self._start = start_at(as_int(p, "p"), engine)
        self._home = home(self._start)

    @property
    def curve(self) -> Any:
        """The curve E0 over Fp2. It is a Curve if p is 3 mod 4, and otherwise an EllipticCurve."""
        return self._start.curve

    @property
    def algebra(self) -> QuaternionAlgebra:
        """The quaternion algebra that is ramified at p and at infinity."""
        return self._start.algebra

    @property
    def order(self) -> SpecialOrder:
        """The special order O0, which is the ring of endomorphisms of E0."""
        return self._start.order

    @property
    def f(self) -> int:
        """The exponent of 2 in p + 1."""
        return self._start.f

    def basis(
        self, k: SupportsIndex | None = None, *, order: SupportsIndex | None = None
    ) -> tuple[Point, Point]:
        """The basis (P, Q) of E0[2^k], or of E0[order], that matrices and coordinates refer to.

        k is at most f, and is f - 1 by default. The basis for k is twice the one for k + 1. The
        order may be any divisor of p + 1.
        """
        return self._start.basis(self._torsion(k, order))

    def action(
        self,
        element: Operand,
        k: SupportsIndex | None = None,
        *,
        order: SupportsIndex | None = None,
    ) -> Matrix:
        """The matrix ((a, b), (c, d)) of an endomorphism on `basis(k)` or `basis(order=order)`.

        The endomorphism sends P to a P + c Q, and Q to b P + d Q.
        """
        return self._start.action(as_element(self.order, element), self._torsion(k, order))

    def kernel_to_ideal(
        self,
        kernel: Point | XPoint | tuple[SupportsIndex, SupportsIndex],
        k: SupportsIndex | None = None,
        *,
        order: SupportsIndex | None = None,
    ) -> LeftIdeal:
        """The ideal of the endomorphisms that vanish on a point of E0.

        The point's order is 2^k or `order`, and is found if neither is given. The point may also be
        given as its pair of coordinates in the basis of that order.
        """
        start = self._start
        if isinstance(kernel, Point | XPoint):
            point = self._kernel_point(kernel)
            n = point.order() if k is None and order is None else self._torsion(k, order)
            if n * point:
                raise WrongOrder(f"the order of the kernel does not divide {describe(n)}")
            x, y = point.log(start.basis(n), n)
        elif len(pair := as_integers(kernel, "the kernel", 2)) == 2:
            (x, y), n = pair, self._torsion(k, order)
        else:
            raise InvalidParameters("the kernel must be a point, or a pair of coordinates")
        if gcd(x, y, n) > 1:
            raise WrongOrder(f"the order of the kernel is less than {describe(n)}")

        def image(element: Any) -> list[int]:
            return [row[0] * x + row[1] * y for row in start.action(element, n)]

        if start.p % 8 == 7 and n.bit_count() == 1:
            # At these primes, theta has an odd trace and norm, and so no eigenvector modulo 2.
            # Then K and theta K are a basis, and we write omega K in it.
            theta, omega = self.order(0, 1, 0, 1), self.order(0, 0, 1)
            (tx, ty), (ox, oy) = image(theta), image(omega)
            scale = pow(x * ty - y * tx, -1, n)
            a, b = (ox * ty - oy * tx) * scale % n, (x * oy - y * ox) * scale % n
            return cyclic_ideal(self.order, a + b * theta - omega, n)
        # In Hermite's form, the last four rows are the combinations whose image is zero.
        rows = [[*image(e), *self.order.coordinates(e)] for e in self.order.basis()]
        rows += [[n, 0, 0, 0, 0, 0], [0, n, 0, 0, 0, 0]]
        hermite = flint().fmpz_mat(rows).hnf().tolist()
        return self.order.ideal(*(self.order(*map(int, row[2:])) for row in hermite[2:]))

    def _kernel_point(self, kernel: Point | XPoint) -> Point:
        any_point(equation(self.curve), kernel, "the kernel")
        if isinstance(kernel, XPoint) and kernel.is_on_twist():
            raise InvalidParameters("the kernel lies on the twist of E0, and it must lie on E0")
        return kernel.lift() if isinstance(kernel, XPoint) else kernel

    def ideal_to_kernel(self, ideal: LeftIdeal) -> Point:
        """A point that generates the kernel of an ideal whose norm divides p + 1."""
        start, n = self._start, int(self._own(ideal).norm)
        if (start.p + 1) % n:
            raise InvalidParameters(
                f"the kernel has a generator over Fp2 only if the norm divides p + 1, and "
                f"{describe(n)} does not; ideal_to_isogeny takes any norm"
            )
        # The dual of any element of the ideal sends E0[n] into the kernel.
        a, b, rest = 0, 0, n
        for element in ideal.basis():
            for x, y in zip(*start.action(element.conjugate(), n), strict=True):
                part = coprime_part(rest, gcd(x, y))
                a, b, rest = a + n // part * x, b + n // part * y, rest // part
        if rest > 1:
            raise NoSolution(
                "the ideal is an integer times another one, so no single point generates its kernel"
            )
        return combination((a % n, b % n), start.basis(n))

    def ideal_to_isogeny(
        self,
        ideal: LeftIdeal,
        k: SupportsIndex | None = None,
        rng: random.Random | None = None,
        *,
        start: Isogeny | None = None,
        progress: Progress = None,
    ) -> IdealIsogeny:
        """The isogeny of an integral ideal of any norm. Its `images` are those of `basis(k)`.

        The ideal is a left ideal of O0. With `start`, an earlier result, it is a left ideal of the
        right order of `start.ideal`, and the isogeny begins at `start.codomain`. The search is
        random, but the result is the same up to an automorphism of the codomain.
        """
        k, rng = self._torsion(k, None).bit_length() - 1, as_generator(rng)
        source, frame = self._end_of(start)
        if start is None:
            whole = self._own(ideal)
        else:
            before = source.ideal * frame
            what = "the ideal's left order and the right order of start.ideal"
            check_orders(as_ideal(self.algebra, ideal).left_order(), before.right_order(), what)
            whole = self._own(before * _integral(ideal))
        target, element = translate(self._start, whole, k, rng, progress)
        stage = QuaternionMap(source, target, element if start is None else element / frame)
        return isogeny_of(stage, frame, k, ideal)

    def random_isogeny(
        self,
        degree: SupportsIndex,
        rng: random.Random | None = None,
        *,
        start: Isogeny | None = None,
        progress: Progress = None,
    ) -> IdealIsogeny:
        """A uniform isogeny among those of this degree with a cyclic kernel.

        It begins at E0, or at the codomain of the earlier result `start`. p must not divide the
        degree.
        """
        degree = as_bounded(degree, "the degree", 1)
        if degree % self.curve.field.p == 0:
            raise InvalidParameters("the degree of a random isogeny must not be a multiple of p")
        site, frame = self._end_of(start)
        if start is None:
            ideal = self.order.random_ideal(degree, rng)
        elif gcd(degree, (before := site.ideal * frame).norm) == 1:
            # This way needs no factors of the degree.
            ideal = self.order.random_ideal(degree, rng).pushforward(before)
        else:
            ideal = before.right_order().random_ideal(degree, rng)
        return self.ideal_to_isogeny(ideal, rng=rng, start=start, progress=progress)

    def endomorphism(self, element: Operand, *, start: Isogeny | None = None) -> Isogeny:
        """The endomorphism of E0 that an element of O0 stands for.

        With `start`, an earlier result, it is the endomorphism of `start.codomain` for an element
        of the right order of `start.ideal`.
        """
        site, frame = self._end_of(start)
        order = self.order if start is None else (site.ideal * frame).right_order()
        if not (x := as_element(order, element)):
            zero: Isogeny = site.curve.scalar_multiplication(0)
            return zero
        return isogeny_of(QuaternionMap(site, site, frame * x / frame), frame, max(self.f - 1, 1))

    def _own(self, ideal: object) -> LeftIdeal:
        ideal = as_ideal(self.algebra, ideal)
        if not gaussian_or_none(ideal):  # that case takes no work on lattices
            check_orders(ideal.left_order(), self.order, "the ideal's left order and O0")
        return _integral(ideal)

    def _end_of(self, start: object) -> tuple[Site, Quaternion]:
        """`end_of` an earlier result, or E0 if there is none."""
        if start is None:
            return self._home, self.algebra(1)
        if not isinstance(start, IdealIsogeny):
            raise InvalidParameters(
                "start must be an isogeny from ideal_to_isogeny or random_isogeny, because only "
                "those know the endomorphisms of their codomains"
            )
        if start.domain.field.p != self._start.p:
            raise InvalidParameters("start is an isogeny at another prime")
        return end_of(start)

    def _torsion(self, k: SupportsIndex | None, order: SupportsIndex | None) -> int:
        if order is None:
            return 1 << (max(self.f - 1, 1) if k is None else as_bounded(k, "k", 1, self.f))
        if k is not None:
            raise InvalidParameters("give the torsion either as the exponent k or as order=")
        if (self._start.p + 1) % (n := as_bounded(order, "the order", 1)):
            raise InvalidParameters(f"the order must divide p + 1, and {describe(n)} does not")
        return n

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Correspondence) and self.algebra == other.algebra

    def __hash__(self) -> int:
        return hash(self.algebra)

    def __reduce__(self) -> tuple[Any, ...]:
        return Correspondence, (self._start.p,)

    def __repr__(self) -> str:
        p = self._start.p
        return f"Correspondence({f'{(p + 1) >> self.f} * 2**{self.f} - 1' if self.f > 4 else p})"


def _integral(ideal: LeftIdeal) -> LeftIdeal:
    if not ideal.is_integral():
        raise InvalidParameters(
            "only an integral ideal, which lies inside its left order, stands for an isogeny"
        )
    return ideal
