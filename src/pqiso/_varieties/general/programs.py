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
from ...formulas._catalogue import Elements
from ...formulas._theta import any_dimension as theta
from ...formulas._theta import chains

_Writer = Callable[[Builder, int, int], None]


def _write_embedding(builder: Builder, g: int, _: int) -> None:
    sizes = 2 * g, 4 * g, 1 << 2 * g
    shapes = f"{' '.join(map(str, sizes))} -> {1 << g}"
    builder.store_all(*builder.formula(chains.embedded, shapes, *map(builder.load_all, sizes)))


def _write_push(builder: Builder, g: int, steps: int) -> None:
    size = 1 << g
    point: Sequence[int] = builder.load_all(size)
    for _ in range(steps):
        constants = builder.load_all(size)
        (point,) = builder.formula(theta.evaluate, f"{size} {size} -> {size}", point, constants)
    builder.store_all(point)


def _writer(formula: Callable[..., Elements], count: int, divides: bool = False) -> _Writer:
    """For a formula of that many vectors, which may divide by the second."""

    def write(builder: Builder, g: int, _: int) -> None:
        vectors = [builder.load_all(1 << g) for _ in range(count)]
        if divides:
            builder.require_all(vectors[1], zero=False)
        shapes = f"{f'{1 << g} ' * count} -> {1 << g}"
        builder.store_all(*builder.formula(formula, shapes, *vectors))

    return write


_write_terms = _writer(chains.mixed_terms, 2)
_write_singular_push = _writer(chains.singular_image, 3)
_write_widening = _writer(chains.next_in_line, 3, divides=True)


@lru_cache(maxsize=128)
def _batch_program(
    write: _Writer, inside: FieldContext, g: int, steps: int, layout: Layout
) -> Program:
    builder = FieldBuilder(inside)
    write(builder, g, steps)
    return builder.finish(layout)


def _record(builder: Builder, link: Link) -> None:
    builder.store_all(link.codomain.bundles)


def _model(g: int, degree: int, first: bool) -> Model:
    return step_model(g, degree, chains.checked_step, first, len(chains.spare_edges(g))).checking(
        _record
    )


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
        self._inside, self._g = inside, g
        self._vector_bytes = inside.element_bytes << g
        self._layout = layout_for(inside, _model(g, inside.degree, False).evaluate, engine)
        self._lanes = self._layout._replace(packed=False, cores=1)

    def _map(
        self, write: _Writer, items: Sequence[bytes], threads: int, steps: int = 0
    ) -> list[bytes]:
        program = _batch_program(write, self._inside, self._g, steps, self._lanes)
        data, failed = program.run(b"".join(items), count=len(items), threads=threads)
        return [] if any(failed) else _cut(data, self._vector_bytes)

    def embed(self, points: Sequence[bytes], matrices: bytes, threads: int) -> list[bytes]:
        """From (X, Z) on each curve to a theta point. `matrices` has each curve's, and then the
        change of basis."""
        return self._map(_write_embedding, [point + matrices for point in points], threads)

    def push(self, points: list[bytes], constants: Sequence[bytes], threads: int) -> list[bytes]:
        """The images under steps that are not singular."""
        while constants:
            steps = min(tuning.LONGEST_THETA_PUSH, 1 << len(constants).bit_length() - 1)
            joined, constants = b"".join(constants[:steps]), constants[steps:]
            points = self._map(_write_push, [point + joined for point in points], threads, steps)
        return points

    def terms(self, first: Iterable[bytes], second: Iterable[bytes]) -> list[bytes]:
        """The Hadamard transform of the product of each two vectors."""
        return self._map(_write_terms, [a + b for a, b in zip(first, second, strict=True)], 1)

    def push_singular(
        self, windows: Sequence[bytes], size: int, constants: bytes, threads: int
    ) -> list[bytes]:
        """A singular step takes each two neighbours in a window to the image of their middle."""
        pairs = enumerate(pairwise(windows), 1)
        return self._map(
            _write_singular_push, [a + b + constants for k, (a, b) in pairs if k % size], threads
        )

    def widen(
        self, windows: Sequence[bytes], size: int, shift: bytes, threads: int
    ) -> list[bytes] | None:
        """Each window with one more point at both ends, unless that would divide by zero."""
        rows = [windows[start : start + size] for start in range(0, len(windows), size)]
        items = [row[end] + row[next_] + shift for row in rows for end, next_ in ((0, 1), (-1, -2))]
        if not (ends := self._map(_write_widening, items, threads)):
            return None
        return [
            point for k, row in enumerate(rows) for point in (ends[2 * k], *row, ends[2 * k + 1])
        ]

    def generic_steps(
        self, null: bytes, kernel: Sequence[bytes], length: int
    ) -> tuple[list[bytes] | None, bytes]:
        """The constants of a chain's steps, up to the first one that meets a zero, or None if the
        kernel is not isotropic. The second result is the terms of the last step's kernel."""
        inside, size, width = self._inside, self._vector_bytes, self._inside.element_bytes
        program, cores = _chain_program(inside, self._g, length, self._layout)
        data, _ = program.run(null + b"".join(kernel), threads=cores)
        end, no_defects = (
            len(data) - self._g * size,
            bytes(width * len(chains.spare_edges(self._g))),
        )
        found: list[bytes] = []
        for record in _cut(data[:end], end // length):
            if not any(record[size : size + width]):
                break
            if record[size + width :] != no_defects:
                return None, b""
            found.append(record[:size])
        return found, data[end:]


def _cut(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]
