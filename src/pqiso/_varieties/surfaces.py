"""Principally polarised abelian varieties: products of two or four curves, and all the others.

These classes lead to each other, so they share a module. The work is done in computing.py.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product, starmap
from typing import TYPE_CHECKING, Any, SupportsIndex

from .._curves import CubicCurve, Curve, EllipticCurve, Point, XPoint, equation
from .._fields import (
    FieldElement,
    FieldMismatch,
    NoSolution,
    context,
    cubic_roots,
    not_a_method,
    sort_key,
)
from .._native.engine import Engine
from .._util.batch import Progress, checked_items
from .._util.errors import InvalidParameters
from .computing import ChainRequest, Computed, checked_request, compute, compute_many
from .general import EllipticFactor, elliptic_factors
from .genus_two import null_points, richelot, walk
from .genus_two.curve import GenusTwoCurve
from .pairs import PairLike, as_pair, as_pairs, parts_of


class _Surface:
    """What every form of a principally polarised abelian surface can do."""

    __slots__ = ()

    def _class(self) -> tuple[FieldElement, ...]:
        raise NotImplementedError

    def neighbours(self) -> list[Jacobian | Product]:
        """The codomains of the 15 (2,2)-isogenies, or NoSolution if one is not rational."""
        raise NotImplementedError

    def theta_null_point(self) -> tuple[FieldElement, ...]:
        """One of the surface's theta null points of level 2, or NoSolution if none is rational."""
        raise NotImplementedError

    def is_isomorphic(self, other: Jacobian | Product | ThetaSurface) -> bool:
        """Whether the two are isomorphic as polarised varieties over the algebraic closure."""
        if not isinstance(other, _Surface):
            raise InvalidParameters(
                f"expected a Jacobian, a Product or a ThetaSurface, not {type(other).__name__}"
            )
        ours, theirs = self._class(), other._class()
        if ours[0].field != theirs[0].field:
            raise FieldMismatch("the two surfaces must lie over the same field")
        return (type(self) is Product) == (type(other) is Product) and ours == theirs

    def walk(self, digits: Iterable[SupportsIndex]) -> Jacobian | Product:
        """The end of a walk of (2,2)-isogenies, in which each digit from 0 to 7 chooses a step.

        No kernel meets that of the way back. The end is right up to a twist. Over Fp2 with
        p = 3 mod 4, a superspecial end is the twist on which Frobenius is -p.
        """
        steps = walk.as_digits(digits)
        null = walk.walk(self.theta_null_point(), steps)
        try:
            return Jacobian.from_theta_null_point(null)
        except NoSolution:
            return Product(*(factor.curve for factor in elliptic_factors(null)))


def geometric_class(surface: _Surface) -> tuple[FieldElement, ...]:
    """A Jacobian's absolute invariants, or a product's j-invariants in ascending order."""
    return surface._class()


def _from_quotient(quotient: richelot.Quotient) -> Jacobian | Product:
    if isinstance(quotient, list):
        return Jacobian._from_factors(quotient)
    cubics = (richelot.expand([(-root, root.field(1)) for root in roots]) for roots in quotient)
    return Product(*(EllipticCurve(a6.field, [0, a2, 0, a4, a6]) for a6, a4, a2, _ in cubics))


class Jacobian(GenusTwoCurve, _Surface):
    """The Jacobian of the curve y^2 = f(x) of genus 2, over a field of characteristic above 3.

    `f` lists the coefficients of a polynomial of degree 5 or 6, with the constant term first.
    """

    __slots__ = ()

    def _class(self) -> tuple[FieldElement, ...]:
        return self.absolute_invariants()

    def neighbours(self) -> list[Jacobian | Product]:
        return list(map(_from_quotient, richelot.from_jacobian(self._linear_factors())))


class Product(_Surface):
    """The product of two or of four curves. Its chains need supersingular curves over an Fp2.

    Each may be a Curve or an EllipticCurve. The factors of a codomain are always Curves.
    A point of the product is a tuple with one point on each curve, such as (P1, P2).
    """

    __slots__ = ("_curves",)

    def __init__(self, E1: CubicCurve, E2: CubicCurve, *more: CubicCurve) -> None:
        if len(more) not in (0, 2):
            raise InvalidParameters(f"a product has two or four curves, not {2 + len(more)}")
        for curve in (E1, E2, *more):
            if not isinstance(curve, CubicCurve):
                raise InvalidParameters(
                    f"a factor must be a Curve or an EllipticCurve, not {type(curve).__name__}"
                )
        inside = equation(E1).context
        for curve in (E2, *more):
            if equation(curve).context is not inside and curve.field != inside.field:
                raise FieldMismatch("the curves of a product must lie over the same field")
        self._curves: tuple[Any, ...] = E1, E2, *more

    @property
    def curves(self) -> tuple[Curve, ...]:
        """The factors."""
        return self._curves

    def elliptic_factors(self) -> list[Curve]:
        """The curves that split off, which for a product are all its factors."""
        return list(self._curves)

    def _class(self) -> tuple[FieldElement, ...]:
        return tuple(sorted((curve.j_invariant() for curve in self._curves), key=sort_key))

    def _cubics(self) -> list[richelot.Cubic]:
        if len(self._curves) != 2:
            raise InvalidParameters("this needs a surface, and not a product of four curves")
        forms = map(equation, self._curves)
        cubics = [[form.B * x for x in cubic_roots(form.a2, form.a4, form.a6)] for form in forms]
        if any(len(roots) < 3 for roots in cubics):
            raise richelot.two_torsion_is_missing()
        return [sorted(roots, key=sort_key) for roots in cubics]

    def neighbours(self) -> list[Jacobian | Product]:
        alpha, beta = self._cubics()
        halves = ([phi.codomain for phi in E.isogenies_prime_degree(2)] for E in self._curves)
        glued = (richelot.glued(alpha, order) for order in permutations(beta))
        return [*starmap(Product, product(*halves)), *map(_from_quotient, glued)]

    def theta_null_point(self) -> tuple[FieldElement, ...]:
        return null_points.of_product(self._cubics())

    @property
    def null_point(self) -> tuple[FieldElement, ...]:
        """A product is held as its curves, with no null point, so this raises NoSolution."""
        raise NoSolution("the variety is a product of curves; use .curves, or .theta_null_point()")

    def isogeny(
        self,
        kernel: Sequence[PairLike],
        length: SupportsIndex,
        *,
        points: Iterable[PairLike] = (),
        with_y: bool = False,
        engine: Engine | None = None,
    ) -> ProductIsogeny:
        """The chain of `length` (2,2)-isogenies whose kernel is given as [(P1, P2), (Q1, Q2)].

        With n = `length`, the two generators have order 2^n. They may also have order 2^(n+2),
        which is faster, and then four times them generate the kernel. The images of `points` are
        in the result's `.images`. They are full points if `with_y` is set, as for `map`.

        On four curves, the kernel is four generators with four components each, and they must have
        order 2^(n+2).
        """
        request = checked_request(self._curves, kernel, length, points, with_y, engine)
        return ProductIsogeny(*compute(request))

    @staticmethod
    def isogenies(
        kernels: Iterable[Sequence[PairLike]],
        length: SupportsIndex,
        *,
        points: Iterable[Iterable[PairLike]] | None = None,
        with_y: bool = False,
        engine: Engine | None = None,
        progress: Progress = None,
    ) -> list[ProductIsogeny]:
        """Many independent chains of one length over one field, on all lanes and cores.

        Each kernel starts from the product on which its own points lie. `points` holds one list
        of points for each kernel.
        """
        listed = checked_items(kernels, "kernels", lambda kernel: kernel)
        g = 4 if listed and isinstance(listed[0], (tuple, list)) and len(listed[0]) == 4 else 2
        listed = checked_items(
            listed, "kernels", lambda k: parts_of(k, g, "the kernel", "generators")
        )
        lists = (
            [()] * len(listed) if points is None else checked_items(points, "points", lambda x: x)
        )
        if len(lists) != len(listed):
            raise InvalidParameters(
                f"points must hold one list for each of the {len(listed)} kernels, not {len(lists)}"
            )

        def checked(item: Any) -> ChainRequest:
            domain = product_under(item[0][0], "the first generator", g)
            if domain.curves[0].field != listed[0][0][0].curve.field:
                raise FieldMismatch("all the chains of a batch must lie over the same field")
            return checked_request(domain.curves, item[0], length, item[1], with_y, engine)

        given = checked_items(zip(listed, lists, strict=True), "kernels", checked)
        return [ProductIsogeny(*chain) for chain in compute_many(given, progress)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Product) and self._curves == other._curves

    def __hash__(self) -> int:
        return hash(self._curves)

    def __reduce__(self) -> tuple[Any, ...]:
        return Product, self._curves

    def __repr__(self) -> str:
        return f"Product{self._curves!r}"

    if not TYPE_CHECKING:

        def __call__(self):
            not_a_method("Phi.domain and Phi.codomain")


@dataclass(frozen=True)
class ThetaSurface(_Surface):
    """The codomain of a chain that does not split: the Jacobian of a curve of genus 2.

    `null_point` is its theta null point of level 2, scaled so that its first non-zero coordinate
    is 1. One surface has many null points, so different values may stand for the same surface.
    """

    null_point: tuple[FieldElement, ...]

    @property
    def curves(self) -> tuple[Curve, Curve]:
        """This surface has no factors, so this raises NoSolution."""
        raise NoSolution("the codomain is not a product of two curves; test .splits first")

    def elliptic_factors(self) -> list[Curve]:
        """The curves that split off, of which a Jacobian has none."""
        return []

    def jacobian(self) -> Jacobian:
        """This surface as `Jacobian.from_theta_null_point` gives it."""
        return Jacobian.from_theta_null_point(self.null_point)

    def _class(self) -> tuple[FieldElement, ...]:
        return self.jacobian().absolute_invariants()

    def neighbours(self) -> list[Jacobian | Product]:
        return self.jacobian().neighbours()

    def theta_null_point(self) -> tuple[FieldElement, ...]:
        self.jacobian()  # this checks the null point
        return tuple(self.null_point)


@dataclass(frozen=True)
class ThetaVariety:
    """The codomain of a chain from four curves, unless it is again a product of four.

    `null_point` is its theta null point of level 2: sixteen elements, of which the first that is
    not zero is 1. One variety has many null points, so different values may stand for the same one.
    """

    null_point: tuple[FieldElement, ...]

    @property
    def curves(self) -> tuple[Curve, ...]:
        """This variety is no product of curves, so this raises NoSolution."""
        raise NoSolution("the codomain is not a product of four curves; try .elliptic_factors()")

    @cached_property
    def _factors(self) -> list[EllipticFactor]:
        return elliptic_factors(self._as_point(self.null_point))

    def _as_point(self, value: Iterable[Any]) -> list[FieldElement]:
        first = self.null_point[0] if self.null_point else None
        if not isinstance(first, FieldElement):
            raise InvalidParameters("a null point must be a tuple of field elements")
        point = checked_items(value, "coordinates", context(first.field).member, 16)
        if len(point) != 16 or not any(point):
            raise InvalidParameters("a theta point is sixteen elements, which are not all zero")
        return point

    def elliptic_factors(self) -> list[Curve]:
        """The curves that split off: none, one beside a threefold, or two beside a surface."""
        return [factor.curve for factor in self._factors]

    def project(self, point: Iterable[FieldElement]) -> list[XPoint[Curve]]:
        """The components of a theta point, such as an image, on the `elliptic_factors()`."""
        coordinates = self._as_point(point)
        return [factor.project(coordinates) for factor in self._factors]

    def __reduce__(self) -> tuple[Any, ...]:
        return ThetaVariety, (self.null_point,)


class ProductIsogeny:
    """A chain of 2-isogenies from a product of curves. `Product.isogeny` makes one."""

    __slots__ = ("_chain",)

    def __init__(self, request: ChainRequest, pieces: Sequence[Any], images: list[Any]) -> None:
        self._chain = Computed(request, pieces, images)

    @property
    def domain(self) -> Product:
        """The product that points come from."""
        return Product(*self._chain.request.curves)

    @property
    def codomain(self) -> Product | ThetaSurface | ThetaVariety:
        """A Product if the chain splits, and otherwise a ThetaSurface or a ThetaVariety."""
        chain = self._chain
        found = chain.restored(chain.last.codomain)
        if self.splits:
            return Product(*found)
        return ThetaSurface(found) if len(found) == 4 else ThetaVariety(found)

    @property
    def length(self) -> int:
        """The number n of steps in the chain."""
        return self._chain.request.length

    @property
    def splits(self) -> bool:
        """Whether the codomain is a product of curves, as the domain is."""
        return self._chain.last.splits

    @property
    def images(self) -> list[Any]:
        """The images of the points that `Product.isogeny` was given, in the form that `map` has.

        If the chain does not split they are theta points, even with `with_y`.
        """
        return list(self._chain.images)

    def __call__(self, point: PairLike, *, with_y: bool = False) -> Any:
        """The image of one point (R1, R2), in the form that `map` has."""
        pair = as_pair(self._chain.request.curves, point, with_y=with_y)
        return self._chain.push([pair], with_y)[0]

    def map(self, points: Iterable[PairLike], *, with_y: bool = False) -> list[Any]:
        """The images of many points. Each is a tuple of XPoints, one on each curve of the codomain.

        With `with_y`, each is a tuple of full Points. Their signs are consistent, across all calls:
        on each curve, the images are right up to one common sign. If the chain does not split, an
        image is a theta point, as a tuple of 4 or 16 elements, and `with_y` raises NoSolution.
        """
        return self._chain.push(as_pairs(self._chain.request.curves, points, with_y), with_y)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ProductIsogeny):
            return False
        return self._chain.request[:3] == other._chain.request[:3]

    def __hash__(self) -> int:
        return hash(self._chain.request[:3])

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.domain, *self._chain.request[1:5])

    def __repr__(self) -> str:
        end = "splits" if self.splits else "does not split"
        return f"<ProductIsogeny of length {self.length} from {self.domain}, which {end}>"


def _restore(domain: Product, *arguments: Any) -> ProductIsogeny:
    kernel, length, points, with_y = arguments
    return domain.isogeny(kernel, length, points=points, with_y=with_y)


def product_under(pair: object, what: str, count: int = 2) -> Product:
    """The product on which a tuple of that many points lies."""
    points = parts_of(pair, count, what, "points")
    for point in points:
        if not isinstance(point, (Point, XPoint)):
            raise InvalidParameters(f"{what} must hold points, not {type(point).__name__}")
    return Product(*(point.curve for point in points))
