"""From classes and canonical coefficients to the inputs of the programs, and back."""

from __future__ import annotations

from collections.abc import Sequence

from gmpy2 import invert, mpz

from .._compiler.layout import Layout
from .._curves import Curve
from .._fields import Fp
from .._native.core import Secret
from .._native.engine import Engine
from .._util.batch import pieces
from .._util.coerce import decode_integers, encode_integers
from . import _surface as surface
from ._errors import UnsuitablePrime
from ._norm_equation import Kernel
from ._programs import first_column_keys, programs
from ._routes import Solved, chain_length

_MOST_ATTEMPTS = 40  # at the smallest primes, about one in ten meets a zero


def _inputs(field: Fp, A: int, n: int, attempt: int) -> bytes:
    p, size = mpz(field.p), (field.p.bit_length() + 7) // 8
    curve, (*starts, order4) = Curve(field, A), surface.eigenvectors(A, p)
    quarter = (A + 2) * ((p + 1) >> 2)

    def cubic(x: int) -> int:
        return ((x + A) * x + 1) * x

    auxiliary = 3 + attempt
    items = []
    for start, sign in zip(starts, (1, -1), strict=True):
        x = mpz(int((curve.x_point(start) * ((field.p + 1) >> n + 3)).x))
        B = cubic(x) % p
        values = [x, quarter, x, A, B, x, 1, sign, auxiliary]
        values += A, B * cubic(auxiliary), order4 - 1, order4 + 1, x, 1
        items += [encode_integers((value % p for value in values), size)] * 2
    return b"".join(items)


def _factor(data: bytes, kernel: Kernel, p: int) -> int | None:
    """The coefficient of the curve in the last variety, unless that is no such product."""
    null, (index, other) = decode_integers(data, len(data) // 16), kernel.indices
    a, b, c, d = (mpz(null[j]) for j in (0, index, other, index ^ other))
    first, second = pow(a, 4, p), pow(b, 4, p)
    if (a * d - b * c) % p or first == second:
        return None
    A = int(2 * (first + second) * invert(first - second, p) % p)
    return A if surface.is_canonical(A, p) else None


def _run_chains(
    field: Fp, jobs: Sequence[tuple[Kernel, int]], attempt: int, engine: Engine, batch: bool
) -> list[int | None]:
    p, count = field.p, len(jobs)
    layout = (
        Layout.for_batch(engine, p, count, "wide") if batch else Layout.for_call(engine, p, "wide")
    )
    n = chain_length(p)
    first_column, chain, cores = programs(p, n, layout)
    threads = engine.batch_threads if batch else cores
    by_curve = {A: _inputs(field, A, n, attempt) for A in {A for _, A in jobs}}
    keys = Secret.of(b"".join(first_column_keys(kernel.matrix, n) for kernel, _ in jobs))
    terms, _ = first_column.run(b"".join(by_curve[A] for _, A in jobs), keys, 4 * count, threads)
    nulls, failed = chain.run(terms, count=count, threads=threads)
    return [
        None if has_failed else _factor(null, kernel, p)
        for (kernel, _), null, has_failed in zip(jobs, pieces(nulls, count), failed, strict=True)
    ]


def act(field: Fp, jobs: Sequence[tuple[Solved, int]], engine: Engine, batch: bool) -> list[int]:
    """The action of each class on its coefficient, which the caller has validated."""
    results: dict[int, int] = {}
    for attempt in range(_MOST_ATTEMPTS):
        routes = {k: job[0].route(attempt) for k, job in enumerate(jobs) if k not in results}
        curves = {k: surface.step(jobs[k][1], route.steps, field.p) for k, route in routes.items()}
        for stage in range(max(len(route.kernels) for route in routes.values())):
            if moving := [k for k in curves if len(routes[k].kernels) > stage]:
                chains = [(routes[k].kernels[stage], curves.pop(k)) for k in moving]
                ends = zip(moving, _run_chains(field, chains, attempt, engine, batch), strict=True)
                curves.update((k, A) for k, A in ends if A is not None)
        results.update(curves)
        if len(results) == len(jobs):
            return [results[k] for k in range(len(jobs))]
    raise UnsuitablePrime("p is too small: every chain for this class met a zero by accident")
