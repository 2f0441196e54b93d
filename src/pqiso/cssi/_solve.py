"""The entry points: solve an instance, or measure the statistics of the collision search."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from .._native.engine import Engine, resolve
from .._util.batch import reporter
from .._util.coerce import as_bounded, as_choice, as_int
from .._util.errors import InvalidParameters
from . import _cluster, _mitm, _plans, _vow
from ._checkpoint import Checkpoint
from ._instance import Instance
from ._meeting import Meeting
from ._plans import Budget, VowOptions, as_memory, as_real
from ._results import Listener, NotFound, Solution, Statistics

METHODS = ("mitm", "mitm-dfs", "vow")


@dataclass(frozen=True)
class _Attack:
    instance: Instance
    budget: Budget
    engine: Engine | None
    checkpoint: Checkpoint
    listener: Listener | None

    def meeting(self, near: int) -> Meeting:
        engine = resolve(self.engine)
        return Meeting(self.instance, near, engine, engine.batch_threads)


@contextmanager
def _listening(progress: Any) -> Iterator[Listener]:
    """The user's listener, or else one that draws a bar if a terminal is kept waiting."""
    if callable(progress):
        yield progress
    elif progress is not None:
        raise InvalidParameters(f"progress must be a function, not {type(progress).__name__}")
    else:
        with reporter(None, "searching") as report:
            yield lambda now: report(now.done, now.total)


def _solution(meeting: Meeting, checkpoint: Checkpoint, statistics: Statistics) -> Solution:
    isogeny = meeting.isogeny(checkpoint.found) if checkpoint.found else None
    if isogeny is None:
        checkpoint.refuse("records a solution that does not verify")
    return Solution(meeting.instance, *isogeny, statistics)


def _solve_mitm(attack: _Attack, method: str, tradeoff: bool) -> Solution:
    instance, checkpoint = attack.instance, attack.checkpoint
    near = checkpoint.setting("table_depth", int)
    if near is not None and not 0 <= near <= instance.e // 2:
        checkpoint.refuse("is damaged: its table_depth is out of range")
    plan = _plans.plan_mitm(instance, method, attack.budget, tradeoff, near)
    meeting = attack.meeting(plan.near)
    if not checkpoint.found:
        checkpoint.begin(table_depth=plan.near)
        try:
            _mitm.search(meeting, plan, method == "mitm-dfs", checkpoint, attack.listener)
        finally:
            checkpoint.save()
    size, predicted = plan.entries + plan.scanned, (float(plan.expected_steps), 0.0)
    statistics = checkpoint.tally.beside(predicted, method, size, plan.entries, checkpoint.seconds)
    if not checkpoint.found:
        message = f"no cyclic isogeny of degree {instance.ell}^{instance.e} joins these curves"
        raise NotFound(f"{message}: the search was exhaustive", True, statistics)
    return _solution(meeting, checkpoint, statistics)


def _solve_vow(
    attack: _Attack, options: VowOptions, effort: float, scheduler: Any, workers: int | None
) -> Solution:
    instance, checkpoint, listener = attack.instance, attack.checkpoint, attack.listener
    kinds = {"w": int, "alpha": float, "beta": float, "seed": int}
    stored = {name: checkpoint.setting(name, kinds[name], getattr(options, name)) for name in kinds}
    plan = _plans.plan_vow(instance, attack.budget, replace(options, **stored).checked())
    meeting, most = attack.meeting(instance.e // 2), effort * plan.expected_steps
    if not checkpoint.found and checkpoint.tally.steps < most:
        checkpoint.begin(**{name: getattr(plan, name) for name in kinds})
        try:
            if scheduler is None and workers is None:
                threads = resolve(attack.engine).batch_threads
                searcher = _vow.Searcher(meeting, plan, threads, listener)
                _vow.search(searcher, plan, most, checkpoint, listener)
            else:
                with _cluster.connect(scheduler, workers) as client:
                    job = _cluster.Job(instance, plan, attack.engine)
                    _cluster.search(client, job, most, checkpoint, listener)
        finally:
            checkpoint.save()
    predicted = plan.expected_steps, plan.expected_versions
    statistics = checkpoint.tally.beside(predicted, "vow", plan.size, plan.w, checkpoint.seconds)
    if not checkpoint.found:
        raise NotFound(
            f"vow found no isogeny of degree {instance.ell}^{instance.e} at effort {effort:g}"
            f" ({statistics.steps:,} steps, where {plan.expected_steps:,.0f} is the mean to a"
            " solution); raise the effort, or use mitm-dfs to be certain that there is none",
            False,
            statistics,
        )
    return _solution(meeting, checkpoint, statistics)


def solve(
    instance: Instance,
    method: str = "mitm-dfs",
    *,
    memory: float | str = _plans.DEFAULT_MEMORY,
    limit: float = _plans.DEFAULT_LIMIT,
    engine: Engine | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Listener | None = None,
    tradeoff: bool = False,
    w: int | None = None,
    precompute: int | str | None = None,
    effort: float | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    seed: int | None = None,
    scheduler: Any = None,
    workers: int | None = None,
) -> Solution:
    """Find the isogeny by "mitm", "mitm-dfs" or "vow", on every core unless `engine` says less.

    `memory` is the budget for the tables, in bytes or as text such as "2GB". A search that does
    not fit it, or is expected to take more than `limit` steps, raises OutOfReach at once; one
    that finds nothing raises NotFound. `checkpoint` names a file to save to and resume from.
    `progress` is called with a `Progress` many times a second.

    With `tradeoff`, meet-in-the-middle shrinks its table to the budget and takes longer.

    The rest is for "vow". The table has `w` cells, and the top `precompute` levels of each tree
    (or "all") are stored; both default to what the budget allows. A share alpha sqrt(w/size) of
    the points is distinguished, and a function version collects beta w of them (2.25 and 10).
    `seed` picks the versions. The search gives up at `effort` (20) times the expected steps.
    `scheduler` is a Dask address, cluster or client; `workers` starts a local cluster instead.
    """
    if not isinstance(instance, Instance):
        raise InvalidParameters(f"expected a cssi.Instance, not {type(instance).__name__}")
    method = as_choice(method, "method", METHODS)
    resolve(engine)
    budget = Budget(as_memory(memory), as_real(limit, "limit"), local=scheduler is None)
    saved = Checkpoint(checkpoint, instance, method)
    options = VowOptions(w, alpha, beta, seed, precompute).checked()
    if method != "vow":
        given = {**vars(options), "effort": effort, "scheduler": scheduler, "workers": workers}
        if names := [name for name, value in given.items() if value is not None]:
            raise InvalidParameters(f"{names[0]} is an option of the method vow, not of {method}")
    elif tradeoff:
        raise InvalidParameters("tradeoff is an option of mitm and mitm-dfs; vow fits any budget")
    if scheduler is not None and workers is not None:
        raise InvalidParameters("give a scheduler or a number of local workers, not both")
    effort = as_real(_plans.DEFAULT_EFFORT if effort is None else effort, "effort")
    workers = None if workers is None else as_bounded(workers, "workers", 1)
    with _listening(progress) as listener:
        attack = _Attack(instance, budget, engine, saved, listener)
        if method == "vow":
            return _solve_vow(attack, options, effort, scheduler, workers)
        return _solve_mitm(attack, method, bool(tradeoff))


def measure(
    subject: Instance | int,
    *,
    versions: int = 10,
    w: int | None = None,
    precompute: int | str | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    seed: int | None = None,
    memory: float | str = _plans.DEFAULT_MEMORY,
    limit: float = _plans.DEFAULT_LIMIT,
    engine: Engine | None = None,
    progress: Listener | None = None,
) -> Statistics:
    """Count the collisions in some function versions of "vow", without stopping at a solution.

    `subject` is an instance (Table 6.3 of the thesis), or the size of a set on which to walk a
    random function (Table 6.1). The options are those of `solve`.
    """
    engine, began = resolve(engine), monotonic()
    budget = Budget(as_memory(memory), as_real(limit, "limit"))
    options = VowOptions(w, alpha, beta, seed, precompute).checked()
    versions = as_bounded(versions, "versions", 1)
    if isinstance(subject, Instance):
        plan = _plans.plan_vow(subject, budget, options, versions)
        meeting = Meeting(subject, subject.e // 2, engine, engine.batch_threads)
    else:
        size = as_int(subject, "a subject that is no cssi.Instance")
        plan, meeting = _plans.plan_random_function(size, budget, options, versions), None
    with _listening(progress) as listener:
        searcher = _vow.Searcher(meeting, plan, engine.batch_threads, listener)
        tally = _vow.sample(searcher, plan, versions, listener)
    predicted = versions * plan.steps_a_version, plan.expected_versions
    return tally.beside(predicted, "vow", plan.size, plan.w, monotonic() - began)
