"""The native programs of a general chain. A vector of 2^g elements travels as its bytes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from ..._compiler.builder import Builder
from ..._compiler.chain import Chain, Link, Model
from ..._compiler.layout import Layout
from ..._fields import FieldBuilder, FieldContext, layout_for
from ..._models.theta_terms import step_model
from ..._native.engine import Engine
from ..._native.program import Program
from ..._util import tuning
from ..._util.batch import pieces
from ...formulas._catalogue import Elements
from ...formulas._theta import any_dimension as theta
from ...formulas._theta import chains

_Formula = Callable[..., Elements]


@lru_cache(maxsize=128)
def _formula_program(
    inside: FieldContext, g: int, formula: _Formula, sizes: tuple[int, ...], layout: Layout
) -> Program:
    """From vectors of these sizes to a theta point."""
    builder = FieldBuilder(inside)
    vectors = [builder.load_all(size) for size in sizes]
    if formula is chains.next_in_line:  # it divides by its second argument
        builder.require_all(vectors[1], zero=False)
    shapes = f"{' '.join(map(str, sizes))} -> {1 << g}"
    builder.store_all(*builder.formula(formula, shapes, *vectors))
    return builder.finish(layout)


@lru_cache(maxsize=128)
def _push_program(inside: FieldContext, g: int, steps: int, layout: Layout) -> Program:
    builder, size = FieldBuilder(inside), 1 << g
    point: Sequence[int] = builder.load_all(size)
    for _ in range(steps):
        constants = builder.load_all(size)
        (point,) = builder.formula(theta.evaluate, f"{size} {size} -> {size}", point, constants)
    builder.store_all(point)
    return builder.finish(layout)


def _run(program: Program, items: Sequence[bytes], threads: int) -> list[bytes]:
    """The result of each item, or no results at all if one has failed."""
    data, failed = program.run(b"".join(items), count=len(items), threads=threads)
    return [] if any(failed) else pieces(data, len(items))


def _record(builder: Builder, link: Link) -> None:
    builder.store_all(link.codomain.bundles)


def _model(g: int, degree: int, first: bool) -> Model:
    defects = len(chains.spare_edges(g))
    return step_model(g, degree, chains.checked_step, first, defects).checking(_record)


@lru_cache(maxsize=32)
def _chain_program(
    inside: FieldContext, g: int, length: int, layout: Layout
) -> tuple[Program, int]:
    builder, size, defects = FieldBuilder(inside), 1 << g, len(chains.spare_edges(g))
    chain = Chain(
        [_model(g, inside.degree, True), *[_model(g, inside.degree, False)] * (length - 1)]
    )
    layout = chain.layout(int(inside.p), layout)
    variety = [*builder.load_all(size), *builder.constants_of([1] * (1 + defects))]
    shapes = f"{size}:2 -> {size}:{2 * size}"
    kernel = [builder.formula(theta.terms, shapes, builder.load_all(size))[0] for _ in range(g)]
    for point in chain.write(builder, layout, variety, kernel).links[-1].kernel:
        builder.store_all(point.bundles)
    return builder.finish(layout), layout.cores


class Programs:
    """The programs for one field, dimension and engine."""

    def __init__(self, inside: FieldContext, g: int, engine: Engine) -> None:
        self._inside, self._g, self._size = inside, g, 1 << g
        self._layout = layout_for(inside, _model(g, inside.degree, False).evaluate, engine)
        self._lanes = self._layout._replace(packed=False, cores=1)

    def _program(self, formula: _Formula, *sizes: int) -> Program:
        return _formula_program(self._inside, self._g, formula, sizes, self._lanes)

    def embed(self, points: Sequence[bytes], matrices: bytes, threads: int) -> list[bytes]:
        """From (X, Z) on each curve to a theta point. `matrices` has each curve's, and then the
        change of basis."""
        program = self._program(chains.embedded, 2 * self._g, 4 * self._g, self._size**2)
        return _run(program, [point + matrices for point in points], threads)

    def push(self, points: list[bytes], constants: Sequence[bytes], threads: int) -> list[bytes]:
        """The images under steps that are not singular."""
        while constants:
            steps = min(tuning.LONGEST_THETA_PUSH, 1 << len(constants).bit_length() - 1)
            joined, constants = b"".join(constants[:steps]), constants[steps:]
            program = _push_program(self._inside, self._g, steps, self._lanes)
            points = _run(program, [point + joined for point in points], threads)
        return points

    def terms(self, first: Iterable[bytes], second: Iterable[bytes]) -> list[bytes]:
        """The Hadamard transform of the product of each two vectors."""
        program = self._program(chains.mixed_terms, self._size, self._size)
        return _run(program, [a + b for a, b in zip(first, second, strict=True)], 1)

    def push_singular(
        self, windows: Sequence[bytes], size: int, constants: bytes, threads: int
    ) -> list[bytes]:
        """A singular step takes each two neighbours in a window to the image of their middle."""
        pairs = enumerate(pairwise(windows), 1)
        items = [a + b + constants for k, (a, b) in pairs if k % size]
        return _run(self._program(chains.singular_image, *[self._size] * 3), items, threads)

    def widen(
        self, windows: Sequence[bytes], size: int, shift: bytes, threads: int
    ) -> list[bytes] | None:
        """Each window with one more point at both ends, unless that would divide by zero."""
        rows = [windows[start : start + size] for start in range(0, len(windows), size)]
        items = [row[end] + row[next_] + shift for row in rows for end, next_ in ((0, 1), (-1, -2))]
        if not (
            ends := _run(self._program(chains.next_in_line, *[self._size] * 3), items, threads)
        ):
            return None
        return [
            point for k, row in enumerate(rows) for point in (ends[2 * k], *row, ends[2 * k + 1])
        ]

    def generic_steps(
        self, null: bytes, kernel: Sequence[bytes], length: int
    ) -> tuple[list[bytes] | None, bytes]:
        """The constants of a chain's steps, up to the first one that meets a zero, or None if the
        kernel is not isotropic. The second result is the terms of the last step's kernel."""
        width = self._inside.element_bytes
        size, no_defects = width * self._size, bytes(width * len(chains.spare_edges(self._g)))
        program, cores = _chain_program(self._inside, self._g, length, self._layout)
        data, _ = program.run(null + b"".join(kernel), threads=cores)
        end = len(data) - self._g * size
        found: list[bytes] = []
        for record in pieces(data[:end], length):
            if not any(record[size : size + width]):
                break
            if record[size + width :] != no_defects:
                return None, b""
            found.append(record[:size])
        return found, data[end:]
