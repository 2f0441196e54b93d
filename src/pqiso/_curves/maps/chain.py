"""Chains of isogenies between Montgomery curves, with a cyclic kernel of smooth order.

One is a sequence of parts, nearly always a single native run. Each part sends (x, y) to
(f(x), y f'(x)), which multiplies B by f's leading coefficient. The curves here therefore carry only
a true A; cyclic.py rescales B and y once, at the end.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import mul
from typing import Any

from ..._fields import FieldElement, WrongOrder
from ..._models.montgomery_run import run_program
from ..._native.arithmetic import Status, can_pack
from ..._native.engine import Engine
from ..._native.isogeny_runs import RunLayout, RunRecords
from ..._util import tuning
from ..._util.coerce import describe
from ..group.equation import Equation, equation, montgomery_equation
from ..group.point import (
    Point,
    XPoint,
    decode_points,
    decode_x_points,
    encode_points,
    height,
    make_point,
    of_same_kinds,
    with_height,
)
from . import plans
from .plans import Splits
from .pushing import push_in_chunks
from .rational import RationalMap, four_isogeny_above_origin, two_isogeny_at_origin
from .stage import Points

# Up to this degree, the core has a formula for a step's leading coefficient.
_LARGEST_CLOSED_FORM = 4


def wrong_order(n: int) -> WrongOrder:
    """The error for a generator whose order is not n."""
    return WrongOrder(f"the order of the kernel is not the one given, {describe(n)}")


class Run:
    """A native chain."""

    def __init__(self, domain: Equation, layout: RunLayout, engine: Engine) -> None:
        self._domain = self.codomain = domain
        self._context = inside = domain.context
        self._layout, self._engine = layout, engine
        field = inside.native_field(engine.backend)
        self._records = RunRecords(inside.arithmetic, field, engine.backend, layout)
        self._leading: FieldElement | None = None

    def construct(
        self, kernel: XPoint, carried: Points, on_threads: bool
    ) -> tuple[Status, list[Point | XPoint]]:
        inside, form = self._context, self._domain
        points = encode_points((*carried, kernel))
        data = self._construct_on_threads(points, len(carried)) if on_threads else None
        if data is None:
            status, data = self._records.construct(inside.encode((form.a2,)) + points)
            if status is not Status.OK:
                return status, []
        (A,) = inside.decode(data[: inside.element_bytes])
        self.codomain = montgomery_equation(inside, A, form.B, form.order)
        return Status.OK, [*decode_x_points(self.codomain, data[inside.element_bytes :])]

    def walk(self, first: FieldElement, digits: bytes) -> int:
        """Find each kernel from the one before it. Returns how many steps exist."""
        inside, form = self._context, self._domain
        done, data = self._records.walk(inside.encode((first,)), digits)
        self.codomain = montgomery_equation(inside, inside.decode(data)[0], form.B, form.order)
        return done

    def kernels(self) -> list[FieldElement]:
        """The x-coordinates of a walk's kernels."""
        return [*map(self._context.from_coefficients, self._records.kernels())]

    def _construct_on_threads(self, points: bytes, extra: int) -> bytes | None:
        """None if threads would not help, or if the kernel is unfit: one thread then says why."""
        inside, field, layout = self._context, self._context.field, self._layout
        if (threads := plans.useful_threads(layout, field.p, self._engine)) == 1:
            return None
        backend, d = self._engine.backend, inside.native_modulus
        program = run_program(field.p, field.degree, backend, layout, extra, threads, d)
        curve = inside.encode((self._domain.a2 + 2, field(4)))
        stored, failed = program.run(curve + points, threads=threads)
        return None if any(failed) else self._records.adopt(stored, extra)

    @property
    def leading(self) -> FieldElement:
        """The limit of f(x) / x."""
        if self._leading is None and self._has_closed_form:
            numerator, denominator = self._context.decode(self._records.leading())
            self._leading = numerator / denominator
        elif self._leading is None:
            self._push_full([])
        assert self._leading is not None
        return self._leading

    @property
    def _has_closed_form(self) -> bool:
        return self._layout.largest_degree <= _LARGEST_CLOSED_FORM

    def push(self, points: Points) -> list[Point | XPoint]:
        if all(isinstance(P, XPoint) for P in points):
            return self._push(points, with_y=False)
        return self._push_full(points)

    def _push_full(self, points: Points) -> list[Point | XPoint]:
        full = [with_height(P) for P in points]
        if self._leading is None and not self._has_closed_form:
            full.append(make_point(self._domain, self._context.zero, self._context.one))
        images = self._push(full, with_y=True)
        if len(full) > len(points):  # f(1/x) = 1/f(x), so the leading coefficient is 1 / f'(0)
            self._leading = height(images.pop()).inverse()
        return of_same_kinds(points, images)

    def _push(self, points: Points, with_y: bool) -> list[Any]:
        decode = decode_points if with_y else decode_x_points

        def push(some: Points, threads: int) -> Sequence[Point | XPoint]:
            return decode(self.codomain, self._records.push(encode_points(some), with_y, threads))

        return push_in_chunks(points, self._engine, push)


class MontgomeryChain:
    """The chain whose kernel a point of order `degree` > 1 generates, and the points' images."""

    def __init__(
        self, kernel: XPoint, degree: int, points: Points, engine: Engine, splits: Splits | None
    ) -> None:
        self._kernel, self.degree, self._engine, self._splits = kernel, degree, engine, splits
        self.parts: list[Run | RationalMap] = []
        rides = len(points) <= tuning.MOST_CARRIED_X_POINTS and all(
            isinstance(P, XPoint) for P in points
        )
        carried = list(points) if rides else []
        while degree > 1:
            kernel, degree, carried = self._extend(kernel, degree, carried)
        self.A: FieldElement = self.parts[-1].codomain.a2
        self.images = carried if rides else self.push(points)

    def _extend(self, kernel: XPoint, n: int, carried: Points) -> tuple[XPoint, int, list[Any]]:
        """Add the next part. Returns the rest of the kernel, its order, and the points' images."""
        curve = equation(kernel)
        inside = curve.context
        packs = inside.has_parts and can_pack(
            inside.field.p, inside.degree, self._engine.backend, inside.non_residue
        )
        layout = plans.layout(n, len(carried), packs, self._splits)
        rest = n // layout.order
        run = Run(curve, layout, self._engine)
        on_threads = inside.has_parts and self._splits is None  # threads follow their own schedule
        riders = [*carried, kernel] if rest > 1 else carried
        status, images = run.construct(rest * kernel, riders, on_threads)
        if status is Status.OK:
            self.parts.append(run)
            return images.pop().x_only() if rest > 1 else kernel, rest, images
        if status is Status.WRONG_ORDER:
            raise wrong_order(self.degree)
        if n % 4:
            degree, part = 2, two_isogeny_at_origin(curve)
        else:
            degree, part = 4, four_isogeny_above_origin(curve, (n // 4 * kernel).x)
        self.parts.append(part)
        if self._splits is not None and len(self._splits) + 1 == len(plans.step_degrees(n)):
            self._splits = plans.without_first_leaf(self._splits)
        *images, image = part.push([*carried, kernel])
        return image.x_only(), n // degree, images

    @property
    def leading(self) -> FieldElement:
        """The limit of f(x) / x for the whole chain."""
        return reduce(mul, (part.leading for part in self.parts))

    def keeps_twist(self) -> bool:
        """Whether the leading coefficient is a square, so that the codomain can keep B."""
        if self.degree % 2:  # an odd step contributes a square
            return True
        if self.degree % 16 == 0:
            # The last even step is a native 4-isogeny. Its coefficient is a square times -g(x) at
            # its kernel, and B g(x) is a square there exactly if it is at our generator.
            return (-equation(self._kernel).cubic(self._kernel.x)).is_square()
        if self.degree % 4 and (twos := self.degree // 2 * self._kernel).x:
            # The only even step has the coefficient x of its kernel. Asking `leading` would push
            # a point through the odd steps too.
            return twos.x.is_square()
        return self.leading.is_square()

    def push(self, points: Points) -> list[Point | XPoint]:
        """The images under (x, y) -> (f(x), y f'(x))."""
        for part in self.parts:
            points = part.push(points)
        return list(points)
