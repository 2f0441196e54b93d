"""Many actions by public exponents, on lanes and threads."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from .._native import csidh as native
from .._native.engine import Engine, resolve
from .._util import tuning
from .._util.batch import Progress, checked_items, run_chunked
from .._util.coerce import as_int
from .._util.errors import InvalidKey, InvalidParameters
from ..params._csidh import Parameters, as_parameters
from ._action import checked_curve, from_wire, unbounded_exponents
from ._strategy import group_action


def _on_lanes(
    parameters: Parameters, engine: Engine, curves: list[int], steps: list[list[int]]
) -> list[int]:
    """Lanes run in lock step, as a constant-time action whose bounds just fit these exponents."""
    bounds = [max(map(abs, column)) for column in zip(*steps, strict=True)]
    fitted = Parameters(
        parameters.primes, bounds, "ctidh", cofactor=parameters.cofactor, batches=[1] * len(bounds)
    )
    wires = group_action(fitted, engine.backend, len(curves)).act(
        curves,
        [native.Exponents.from_values(row) for row in steps],
        threads=engine.batch_threads,
        progress=lambda done, total: None,
    )
    return [from_wire(parameters, wire) for wire in wires]


def action_many(
    parameters: str | Parameters,
    coefficients: Iterable[int],
    exponent_lists: Iterable[Iterable[int]],
    *,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[int]:
    """What `action` gives for each coefficient and its exponents, computed on lanes and threads.

    The set's bounds do not apply: an exponent may be as large as a million, and the time grows with
    it. This takes variable time, so the exponents must not be secret from an observer.
    """
    from concurrent.futures import ThreadPoolExecutor  # a key exchange need not load it

    parameters, engine = as_parameters(parameters), resolve(engine)
    validated = cache(partial(checked_curve, parameters, engine=engine))

    def as_curve(A: Any) -> int:
        return validated(as_int(A, "A", InvalidKey))

    curves = checked_items(coefficients, "coefficients", as_curve)
    as_exponents = partial(unbounded_exponents, parameters)
    left = checked_items(exponent_lists, "exponent_lists", as_exponents, len(curves))
    if len(left) != len(curves):
        raise InvalidParameters(f"{len(curves)} coefficients, but {len(left)} lists of exponents")
    actor = group_action(parameters, engine.backend)

    def work(start: int, stop: int) -> list[int]:
        while busy := [i for i in range(start, stop) if any(left[i])]:
            most = tuning.CSIDH_STEPS_A_CALL
            steps = [[max(-most, min(e, most)) for e in left[i]] for i in busy]
            starts = [curves[i] for i in busy]
            reached: Iterable[int]
            # A step in constant time costs about two in variable time.
            if actor.lanes > 1 and 2 * actor.lanes_cost <= min(len(busy), actor.lanes):
                reached = _on_lanes(parameters, engine, starts, steps)
            else:
                reached = pool.map(partial(actor.act_var, "hybrid"), starts, steps)
            for i, A, taken in zip(busy, reached, steps, strict=True):
                curves[i], left[i] = A, [e - s for e, s in zip(left[i], taken, strict=True)]
        return curves[start:stop]

    with ThreadPoolExecutor(engine.batch_threads) as pool:
        return run_chunked(
            len(curves), actor.lanes * engine.batch_threads, work, progress, "actions"
        )
