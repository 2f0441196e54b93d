"""The class group and its elements, as users hold them."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import Any, SupportsIndex

from gmpy2 import mpz

from .._curves import CubicCurve, Curve, equation, montgomery_equation
from .._fields import FieldElement, FieldMismatch, Fp, as_generator, context
from .._native.engine import LANES, Engine, resolve
from .._util.batch import Progress, checked_items, run_chunked
from .._util.coerce import as_int, describe
from .._util.errors import InvalidParameters
from .._util.primes import valuation
from . import _forms as forms
from . import _surface as surface
from ._action import act
from ._errors import InvalidForm, NotCanonical, NotOnSurface, NotSupersingular
from ._primes import NAMED, as_prime
from ._routes import Solved

_MOST_BITS = 1 << 16  # of the coefficients of a form, whose reduction takes quadratic time


def _integer(value: object, what: str) -> int:
    number = as_int(value, what)
    if number.bit_length() > _MOST_BITS:
        raise InvalidParameters(f"{what} may have {_MOST_BITS} bits, not {number.bit_length()}")
    return number


class ClassGroup:
    """The class group of Q(sqrt(-p)), which acts on supersingular curves over Fp.

    `p` is one of `NAMES`, or any prime f * 2^e - 1 with a small f. The curves are those whose
    points of order 2 are all rational, in the Montgomery model where A + 2 and A - 2 are squares.
    Nothing here runs in constant time.
    """

    __slots__ = ("_field",)

    def __init__(self, p: str | SupportsIndex) -> None:
        self._field = Fp(as_prime(p))

    @property
    def p(self) -> int:
        """The prime. Every form has the discriminant -p."""
        return self._field.p

    @property
    def field(self) -> Fp:
        """The field over which the curves lie."""
        return self._field

    @property
    def identity(self) -> IdealClass:
        """The class of the principal ideals."""
        return _class_of(self, forms.from_norm(1, 1, self.p))

    def form(self, a: SupportsIndex, b: SupportsIndex, c: SupportsIndex) -> IdealClass:
        """The class of the form (a, b, c), with b^2 - 4 a c = -p and a > 0.

        It stands for the ideal (a, (pi - b) / 2), where pi is Frobenius. For odd a, its kernel is
        the subgroup of E[a] on which pi acts as b.
        """
        return IdealClass(self, a, b, c)

    def ideal(self, norm: SupportsIndex, eigenvalue: SupportsIndex) -> IdealClass:
        """The class of the ideal (norm, pi - eigenvalue), for an odd norm.

        The eigenvalue is a square root of -p modulo the norm. With the eigenvalue 1, the kernel
        consists of rational points, as it does for CSIDH's exponent +1.
        """
        a, root = _integer(norm, "norm"), _integer(eigenvalue, "eigenvalue")
        if a < 1 or a % 2 == 0:
            hint = "; for an even one use form, as in form(2, 1, (p + 1) // 8)" * (a > 0)
            raise InvalidForm(f"the norm must be odd and positive, not {describe(a)}{hint}")
        if (root * root + self.p) % a:
            raise InvalidForm(
                f"there is no such ideal: {describe(root)} is not a square root of -p modulo "
                f"{describe(a)}"
            )
        return _class_of(self, forms.from_norm(a, root if root % 2 else root + a, self.p))

    def random(self, rng: random.Random | None = None) -> IdealClass:
        """A class that is close to uniform, by a standard heuristic.

        The randomness is the operating system's, unless `rng` is given.
        """
        return _class_of(self, forms.sample(self.p, as_generator(rng)))

    @property
    def base_curve(self) -> Curve:
        """The curve with j = 1728. Only from there is `twist(a.act(E))` the action of 1 / a."""
        return self._trusted(surface.base_coefficient(self.p))

    def curve(self, A: SupportsIndex | FieldElement) -> Curve:
        """The curve y^2 = x^3 + A x^2 + x, after a check that the group acts on it.

        A must be canonical, and an integer must be from 0 to p - 1, so that each curve has exactly
        one name. Use this on every coefficient that comes from somebody else.
        """
        curve = self._with_coefficient(A)
        self._coefficient(curve)
        return curve

    def canonical(self, curve: CubicCurve | SupportsIndex | FieldElement) -> Curve:
        """The canonical curve that is isomorphic over Fp to a curve, or to that of a coefficient.

        The curve may be in any Montgomery or Weierstrass model.
        """
        if not isinstance(curve, CubicCurve):
            curve = self._with_coefficient(curve)
        self._check_supersingular(curve)
        if not isinstance(curve, Curve):
            curve = Curve.from_weierstrass(self._field, *curve.to_weierstrass())
        A = int(curve.A if curve.B.is_square() else -curve.A)
        self._check_surface(A)
        return self._trusted(surface.canonical(A, self.p))

    def twist(self, curve: Curve) -> Curve:
        """The quadratic twist of a canonical curve, in its canonical model. That is not -A."""
        return self._trusted(surface.canonical(-self._coefficient(curve), self.p))

    def act_many(
        self,
        classes: IdealClass | Iterable[IdealClass],
        curves: Curve | Iterable[Curve],
        *,
        engine: Engine | None = None,
        progress: Progress = None,
    ) -> list[Curve]:
        """The action of each class on its curve, computed on all lanes and cores.

        Either argument may be a single value, which then goes with each item of the other.
        """
        chosen, one_class = resolve(engine), isinstance(classes, IdealClass)
        one_curve = isinstance(curves, CubicCurve)
        given: Any = [classes] if one_class else classes, [curves] if one_curve else curves
        solved = checked_items(given[0], "classes", self._member)
        starts = checked_items(given[1], "curves", self._coefficient)
        solved *= len(starts) if one_class else 1
        starts *= len(solved) if one_curve else 1
        if len(solved) != len(starts):
            raise InvalidParameters(f"there are {len(solved)} classes, but {len(starts)} curves")

        def work(start: int, stop: int) -> Iterable[Curve]:
            jobs = list(zip(solved[start:stop], starts[start:stop], strict=True))
            return map(self._trusted, act(self._field, jobs, chosen, batch=True))

        return run_chunked(len(solved), LANES * chosen.batch_threads, work, progress, "actions")

    def _member(self, value: object) -> Solved:
        if not isinstance(value, IdealClass):
            raise InvalidParameters(f"expected an IdealClass, not {type(value).__name__}")
        if value.group != self:
            raise InvalidForm("the class belongs to the group of another prime")
        return value._solved

    def _trusted(self, A: int) -> Curve:
        inside = context(self._field)
        curve: Curve = montgomery_equation(inside, self._field(A), inside.one, self.p + 1).curve
        return curve

    def _with_coefficient(self, value: SupportsIndex | FieldElement) -> Curve:
        if not isinstance(value, FieldElement):
            value = as_int(value, "A")
            if not 0 <= value < self.p:
                raise InvalidParameters(f"A must be from 0 to p - 1, not {describe(value)}")
        A = context(self._field).member(value)
        if A * A == 4:
            raise NotSupersingular("the curve is singular, because A is 2 or -2")
        return Curve(self._field, A)

    def _check_supersingular(self, curve: CubicCurve) -> None:
        if curve.field != self._field:
            raise FieldMismatch("the curve must lie over the group's own field, which is Fp(p)")
        if equation(curve).order != self.p + 1 and not curve.is_supersingular():
            raise NotSupersingular(
                "the curve is ordinary, and the group acts on supersingular ones"
            )

    def _check_surface(self, A: int) -> None:
        if not surface.has_full_two_torsion(A, self.p):
            raise NotOnSurface(
                "the curve lies on the floor, as CSIDH's curves do: it has one point of order 2 "
                "over Fp, and the group acts on the curves that have three, such as base_curve"
            )

    def _coefficient(self, curve: object) -> int:
        """The A of a curve on which the group acts."""
        if not isinstance(curve, CubicCurve):
            raise InvalidParameters(
                f"expected a Curve, not {type(curve).__name__}; ClassGroup.curve makes one from A"
            )
        self._check_supersingular(curve)
        if isinstance(curve, Curve):
            self._check_surface(A := int(curve.A))
            if curve.B == 1 and surface.is_canonical(A, self.p):
                return A
        raise NotCanonical(
            "the curve is not in its canonical model, y^2 = x^3 + A x^2 + x with A + 2 and A - 2 "
            "both squares; ClassGroup.canonical converts it"
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ClassGroup) and self.p == other.p

    def __hash__(self) -> int:
        return hash((ClassGroup, self.p))

    def __reduce__(self) -> tuple[Any, ...]:
        return ClassGroup, (self.p,)

    def __repr__(self) -> str:
        e = valuation(self.p + 1, 2)
        name = next((repr(name) for name, p in NAMED.items() if p == self.p), None)
        return f"ClassGroup({name or f'{(self.p + 1) >> e} * 2**{e} - 1'})"


class IdealClass:
    """An element of a ClassGroup, which its methods `form`, `ideal` and `random` make.

    Classes multiply, divide and have powers. One remembers the solution of its norm equation, so
    its later actions are a little faster than its first.
    """

    __slots__ = ("_group", "_solved")

    def __init__(
        self, group: ClassGroup, a: SupportsIndex, b: SupportsIndex, c: SupportsIndex
    ) -> None:
        if not isinstance(group, ClassGroup):
            raise InvalidParameters(f"group must be a ClassGroup, not {type(group).__name__}")
        a, b, c = _integer(a, "a"), _integer(b, "b"), _integer(c, "c")
        if (discriminant := b * b - 4 * a * c) != -group.p:
            found = "-4p" if discriminant == -4 * group.p else describe(discriminant)
            raise InvalidForm(f"the discriminant b^2 - 4ac of a form must be -p, not {found}")
        if a < 0:
            raise InvalidForm("the form is negative definite; a and c must be positive")
        self._group, self._solved = group, Solved(forms.reduced(mpz(a), mpz(b), mpz(c)), group.p)

    @property
    def group(self) -> ClassGroup:
        """The group that this class belongs to."""
        return self._group

    @property
    def reduced(self) -> tuple[int, int, int]:
        """The one reduced form (a, b, c) of the class, with -a < b <= a <= c."""
        a, b, c = self._solved.form
        return int(a), int(b), int(c)

    def act(self, curve: Curve, *, engine: Engine | None = None) -> Curve:
        """The canonical curve that this class takes a canonical curve to."""
        group = self._group
        job = self._solved, group._coefficient(curve)
        return group._trusted(act(group.field, [job], resolve(engine), batch=False)[0])

    def inverse(self) -> IdealClass:
        """The class of the conjugate ideal."""
        return _class_of(self._group, forms.inverse(self._solved.form))

    def __mul__(self, other: IdealClass) -> IdealClass:
        if not isinstance(other, IdealClass):
            return NotImplemented
        group = self._group
        return _class_of(
            group, forms.compose(self._solved.form, group._member(other).form, group.p)
        )

    def __truediv__(self, other: IdealClass) -> IdealClass:
        return self * other.inverse() if isinstance(other, IdealClass) else NotImplemented

    def __pow__(self, exponent: SupportsIndex) -> IdealClass:
        k = as_int(exponent, "the exponent")
        return _class_of(self._group, forms.power(self._solved.form, k, self._group.p))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IdealClass) and self._solved.form == other._solved.form

    def __hash__(self) -> int:
        return hash(self._solved.form)

    def __reduce__(self) -> tuple[Any, ...]:
        return IdealClass, (self._group, *self.reduced)

    def __repr__(self) -> str:
        return f"{self._group!r}.form{self.reduced}"


def _class_of(group: ClassGroup, form: forms.Form) -> IdealClass:
    """From a form that is known to be reduced."""
    made = object.__new__(IdealClass)
    made._group, made._solved = group, Solved(form, group.p)
    return made
