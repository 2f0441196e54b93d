"""Running chains that start with a gluing: from points to programs' inputs, and back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache

from .._compiler.layout import Layout
from .._curves import Equation, Point, equation, infinity, make_point, push_in_chunks
from .._fields import FieldContext, FieldElement, sqrt_or_none
from .._models.theta import (
    ChainShape,
    Ground,
    chain_program,
    doubling_program,
    push_program,
    two_programs,
)
from .._native.engine import Engine
from .._native.lane_choice import Work, for_many
from .._native.program import Program
from .._util.batch import pieces
from .._util.errors import InvalidParameters
from .pairs import Kernel, Pair, multiples
from .splitting import ChainEnd, Vector, root_of_minus_one

NOT_SUPERSINGULAR = (
    "both curves must be supersingular, with (p + 1)^2 points if p = 3 mod 4, "
    "and with (p - 1)^2 points if p = 1 mod 4"
)

Job = tuple[Kernel, Sequence[Pair]]


def _height(point: Point, inside: FieldContext) -> FieldElement:
    """The y-coordinate of a finite point, on the model of its curve that has B = 1."""
    B = equation(point).B
    if B is inside.one or inside.one == B:
        return point.y
    if (root := sqrt_or_none(B)) is None:
        raise InvalidParameters(NOT_SUPERSINGULAR)
    return point.y * root


def _point_inputs(pair: Pair, inside: FieldContext) -> list[FieldElement]:
    zero, one = inside.zero, inside.one
    first, second = ((P.x, one, _height(P, inside)) if P else (one, zero, zero) for P in pair)
    return [first[0], second[0], first[1], second[1], first[2], second[2]]


def _inputs(job: Job, inside: FieldContext) -> list[FieldElement]:
    kernel, points = job
    elements = [equation(P).a2 for P in kernel[0]]
    for P, Q in kernel:
        if P and Q:
            elements += P.x, Q.x, _height(P, inside), _height(Q, inside)
        else:  # This is no gluing. The point (0, 0) takes its place, and fails the order tests.
            elements += [inside.zero] * 4
    for pair in points:
        elements += _point_inputs(pair, inside)
    return elements


def _vectors(data: bytes, inside: FieldContext) -> list[Vector]:
    values = inside.decode(data)
    return [values[at : at + 4] for at in range(0, len(values), 4)]


@lru_cache(maxsize=64)
def _ground(inside: FieldContext) -> Ground:
    i = root_of_minus_one(inside)
    return Ground(int(inside.p), int(inside.non_residue), (i.re, i.im))


def _layout(ground: Ground, engine: Engine, count: int = 0) -> Layout:
    """For one call, or for a batch of that many chains. Only Fp[i] can be packed."""
    work: Work | None = "wide" if ground.non_residue == -1 else None
    if count:
        return Layout.for_batch(engine, ground.p, count, work)
    return Layout.for_call(engine, ground.p, work)


def _run(
    shape: ChainShape, job: Job, engine: Engine, inside: FieldContext, opening: int = 0
) -> tuple[bytes, bytes]:
    ground, data = _ground(inside), inside.encode(_inputs(job, inside))
    layout = _layout(ground, engine)
    if not opening:
        return chain_program(ground, shape, layout).run(data, threads=layout.cores)
    first, rest = two_programs(ground, shape, layout, opening)
    data, failed = first.run(data)
    return (data, failed) if failed[0] else rest.run(data, threads=layout.cores)


def run_chain(shape: ChainShape, job: Job, engine: Engine, opening: int = 0) -> ChainEnd | None:
    """Run a kernel with its points. None stands for a chain that is not the plain case: its kernel
    is unfit or has another order, or it has a diagonal step or a product in the middle.

    So many `opening` steps get a program of their own, which leaves one of a usual length.
    """
    inside = equation(job[0][0][0]).context
    data, failed = _run(shape, job, engine, inside, opening)
    return None if failed[0] else ChainEnd(inside, data)


def run_and_keep(shape: ChainShape, job: Job, engine: Engine) -> ChainEnd | Kernel | None:
    """`run_chain`. A chain that fails gives the generators of its `kept_row`, if it can."""
    inside = equation(job[0][0][0]).context
    data, failed = _run(shape, job, engine, inside)
    start = 12 * inside.element_bytes * bool(shape.kept_row)
    if not failed[0]:
        return ChainEnd(inside, data[start:])
    return _generators(job[0], data[:start]) if start and _is_input(job[0]) else None


def _is_input(kernel: Kernel) -> bool:
    """Whether a program gets these very points, and no stand-ins on other curves."""
    return all(P and equation(P).B == 1 for pair in kernel for P in pair)


def doubled(kernel: Kernel, times: int, engine: Engine) -> Kernel:
    """The generators times 2^times."""
    if not (times and _is_input(kernel)):
        return multiples(1 << times, kernel)
    inside = equation(kernel[0][0]).context
    ground = _ground(inside)
    program = doubling_program(ground, times, _layout(ground, engine))
    return _generators(kernel, program.run(inside.encode(_inputs((kernel, ()), inside)))[0])


def _generators(like: Kernel, data: bytes) -> Kernel:
    """Two points that a program has stored, on the curves of these."""
    forms = [equation(P) for P in like[0]]
    values = forms[0].context.decode(data)

    def point(form: Equation, X: FieldElement, Z: FieldElement, W: FieldElement) -> Point:
        if not Z:
            return infinity(form)
        scale = Z.inverse()
        return make_point(form, X * scale, W * scale * scale)

    return tuple(
        tuple(point(form, *values[at + k : at + 6 : 2]) for k, form in enumerate(forms))
        for at in (0, 6)
    )


def _first_product(data: bytes, inside: FieldContext) -> int:
    """In a recording, the number of steps up to the first product, or 0."""
    size = inside.element_bytes
    for step, start in enumerate(range(8 * size, len(data) - 4 * size, 8 * size), 1):
        if any(data.startswith(bytes(size), start + k * size) for k in range(4)):
            return step
    return 0


def steps_to_product(kernel: Kernel, length: int, engine: Engine) -> int:
    """For a gluing kernel with extra torsion, or 0 if its chain meets no product."""
    inside = equation(kernel[0][0]).context
    data, _ = _run(ChainShape(length, True, recorded=True), (kernel, ()), engine, inside)
    return _first_product(data, inside)


def run_chains(shape: ChainShape, jobs: Sequence[Job], engine: Engine) -> list[ChainEnd | None]:
    """`run_chain` for each job, with one job in each lane."""
    inside, count = equation(jobs[0][0][0][0]).context, len(jobs)
    ground = _ground(inside)
    program = chain_program(ground, shape, _layout(ground, engine, count))
    inputs = inside.encode([x for job in jobs for x in _inputs(job, inside)])
    data, failed = program.run(inputs, count=count, threads=engine.batch_threads)
    outputs = zip(pieces(data, count), failed, strict=True)
    return [None if has_failed else ChainEnd(inside, output) for output, has_failed in outputs]


class Recording:
    """The constants of a chain's steps, up to its end or to the first product on its way."""

    def __init__(self, kernel: Kernel, length: int, extra_torsion: bool, engine: Engine) -> None:
        inside = self._inside = equation(kernel[0][0]).context
        self._engine, shape = engine, ChainShape(length, extra_torsion, recorded=True)
        data, failed = _run(shape, (kernel, ()), engine, inside)
        vectors = _vectors(data, inside)
        self.length = _first_product(data, inside) or length
        if failed[0] and self.length == length:
            raise InvalidParameters(NOT_SUPERSINGULAR)
        spare = length + 2 * extra_torsion - (self.length + 2)
        if self.length < length and spare >= 0:
            # The run may have doubled on the last surface before the product, where that fails.
            shape = ChainShape(self.length, True, recorded=True)
            data, _ = _run(shape, (multiples(1 << spare, kernel), ()), engine, inside)
            vectors = _vectors(data, inside)
        self._vectors = vectors[:2] + vectors[3::2][: self.length]
        self.end = ChainEnd.between(inside, vectors[2 * self.length], vectors[2 * self.length + 2])

    @cached_property
    def _program(self) -> Program:
        vectors = [[(x.re, x.im) for x in vector] for vector in self._vectors]
        ground = _ground(self._inside)
        return push_program(ground, vectors, for_many(self._engine.backend, ground.p))

    def push(self, points: Sequence[Pair]) -> list[Vector]:
        """The dual coordinates of the images."""
        inside = self._inside

        def push(some: Sequence[Pair], threads: int) -> list[Vector]:
            inputs = inside.encode([x for X in some for x in _point_inputs(X, inside)])
            return _vectors(self._program.run(inputs, count=len(some), threads=threads)[0], inside)

        return push_in_chunks(points, self._engine, push)
