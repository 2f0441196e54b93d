"""Function versions as Dask tasks. Each task thread keeps a table of its own."""

from __future__ import annotations

import secrets
import signal
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from time import monotonic, sleep
from typing import Any

from .._native.engine import Engine
from .._util import tuning
from .._util.errors import InvalidParameters, PqisoError
from ._checkpoint import Checkpoint
from ._instance import Instance
from ._meeting import Meeting, Pair
from ._plans import VowPlan
from ._results import Listener, Stage, Tally
from ._vow import Searcher

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 120
MAX_RETRIES = 25  # of one task; by default, Dask gives a task up after four deaths
_POLL_SECONDS = 0.02
_FETCH_SECONDS = 5


@dataclass(frozen=True)
class Job:
    """All that a worker needs. Without an engine, it takes its own best back end and one thread."""

    instance: Instance
    plan: VowPlan
    engine: Engine | None
    token: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass(frozen=True)
class _Outcome:
    tally: Tally
    found: Pair | None
    seconds: float


class _Ended(Exception):
    """The search that this task belongs to is over."""


# In a worker process: each job's searchers by thread, kept from task to task, and the jobs ended.
_searchers: dict[str, dict[int, Searcher]] = {}
_ended: set[str] = set()


def _run_versions(job: Job, first: int, count: int) -> _Outcome | None:
    def check(_: object) -> None:
        if job.token in _ended:
            raise _Ended

    try:
        check(None)
        mine, thread = _searchers.setdefault(job.token, {}), threading.get_ident()
        if thread not in mine:
            engine = job.engine or Engine()
            meeting = Meeting(job.instance, job.instance.e // 2, engine, engine.threads)
            mine[thread] = Searcher(meeting, job.plan, engine.threads, check)
        total, found, began = Tally(), None, monotonic()
        for version in range(first, first + count):
            check(None)
            tally, found = mine[thread].run(version, check)
            total += tally
            if found:
                break
        return _Outcome(total, found, monotonic() - began)
    except _Ended:
        _searchers.pop(job.token, None)
        return None


def _end(token: str) -> None:
    """Stop a job's running tasks, which Dask cannot do, and free its tables."""
    _ended.add(token)
    _searchers.pop(token, None)


def _load_dask() -> Any:
    try:
        return import_module("distributed")
    except ImportError:
        raise PqisoError("a cluster needs Dask: pip install 'pqiso[cluster]'") from None


def dask_setup(_worker: object) -> None:
    """Dask calls this in each local worker. Ctrl-C is for the parent, which then closes them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _local_cluster(workers: int) -> Any:
    return _load_dask().LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # The scheduler serves its health routes even with no dashboard: keep them on loopback.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        memory_limit=0,  # the budget is ours to keep; Dask would pause a worker that holds a table
        preload=[__name__],
        silence_logs="CRITICAL",
    )


@contextmanager
def connect(scheduler: Any, workers: int | None) -> Iterator[Any]:
    """A client for a scheduler or a new local cluster. A caller's own client stays open."""
    dask = _load_dask()
    if isinstance(scheduler, dask.Client):
        yield scheduler
        return
    if workers is None and not (
        hasattr(scheduler, "scheduler_address") or isinstance(scheduler, str)
    ):
        raise InvalidParameters("scheduler must be an address, a Dask cluster or a Dask client")
    if workers is None and not scheduler:
        raise InvalidParameters("the scheduler's address is empty")
    with ExitStack() as stack:
        if workers is not None:
            scheduler = stack.enter_context(_local_cluster(workers))
        try:
            client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise PqisoError(f"cannot reach the Dask scheduler {scheduler}: {error}") from None
        stack.callback(client.close)
        yield client


class _Dispatcher:
    """Keeps the workers busy, and gives the checkpoint their results in version order."""

    def __init__(self, client: Any, job: Job, checkpoint: Checkpoint) -> None:
        self._client, self._job, self._checkpoint = client, job, checkpoint
        self.running: dict[int, Any] = {}  # futures, by their first version
        self._early: dict[int, Tally] = {}  # done, but after a version that is not
        self._next, self._task_size = checkpoint.position, 1
        self._retries: Counter[int] = Counter()
        self._slots, self._counted, self._manned = 0, -1.0, monotonic()

    @property
    def steps(self) -> int:
        return self._checkpoint.tally.steps + sum(tally.steps for tally in self._early.values())

    def _count_slots(self) -> int:
        if (now := monotonic()) - self._counted > 1 or not self._slots:
            self._slots, self._counted = sum(self._client.nthreads().values()), now
            if self._slots:
                self._manned = now
            elif now - self._manned > WORKERLESS_SECONDS:
                raise PqisoError(f"the Dask cluster has had no worker for {WORKERLESS_SECONDS} s")
        return self._slots

    def submit(self, most: float) -> None:
        slots, done = self._count_slots(), self._checkpoint.tally
        while len(self.running) < 2 * slots and (self.steps < most or not self.running):
            # Near the end of the effort, no larger a task than is still wanted.
            wanted = (most - self.steps) * done.versions / max(done.steps, 1) / (2 * slots)
            count = max(1, int(min(self._task_size, wanted)))
            key = f"cssi-{self._job.token}-{self._next}"
            self.running[self._next] = self._client.submit(
                _run_versions, self._job, self._next, count, key=key
            )
            self._next += count

    def _outcome(self, first: int) -> _Outcome | None:
        """The result of a task that has ended, or None if it has to run again."""
        dask, future = _load_dask(), self.running[first]
        try:
            # A worker that froze keeps its result, so never wait long for one.
            outcome: _Outcome = future.result(timeout=_FETCH_SECONDS)
        except dask.TimeoutError:
            return None
        except dask.KilledWorker:
            # Dask blames a task for the deaths of a few workers, but ours are all alike.
            self._retries[first] += 1
            if self._retries[first] > MAX_RETRIES:
                raise PqisoError(
                    "the Dask workers keep dying; give each more memory, or use a smaller table"
                ) from None
            self._client.retry([future])
            return None
        del self.running[first]
        return outcome

    def collect(self) -> None:
        checkpoint = self._checkpoint
        for first in [first for first, future in self.running.items() if future.done()]:
            if (outcome := self._outcome(first)) is None:
                continue
            if outcome.found:
                checkpoint.advance(0, sum(self._early.values(), outcome.tally), outcome.found)
                self._early.clear()
                return
            self._early[first] = outcome.tally
            pace = max(outcome.seconds, 1e-6) / outcome.tally.versions
            self._task_size = max(1, int(tuning.CLUSTER_TASK_SECONDS / pace))
        while tally := self._early.pop(checkpoint.position, None):
            checkpoint.advance(tally.versions, tally)


def search(
    client: Any, job: Job, most: float, checkpoint: Checkpoint, listener: Listener | None
) -> None:
    """Run until the checkpoint holds a solution, or at least `most` steps.

    Dask runs a lost worker's tasks again elsewhere, and a version is the same function anywhere.
    """
    stage = Stage(listener, "search", job.plan.expected_steps, checkpoint.tally.steps, lottery=True)
    dispatcher = _Dispatcher(client, job, checkpoint)
    try:
        while not checkpoint.found and checkpoint.tally.steps < most:
            try:
                dispatcher.submit(most)
                sleep(_POLL_SECONDS)
                dispatcher.collect()
            except PqisoError:
                raise
            except Exception as error:  # a lost scheduler, a worker without pqiso, and the like
                cause = repr(error) if client.status == "running" else "its scheduler was lost"
                raise PqisoError(f"the Dask cluster failed: {cause}") from error
            stage.report(dispatcher.steps)
    finally:
        with suppress(Exception):  # the cluster may be gone
            if client.status == "running":
                client.cancel(list(dispatcher.running.values()))
                client.run(_end, job.token, on_error="ignore", callback_timeout=2)
