"""SIDH in batches: one key a lane, and the lanes' groups spread over threads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from .._compiler.layout import Layout
from .._native import kem
from .._native.backends import backend_named
from .._native.engine import Engine, resolve
from .._util.batch import MAX_COUNT, Progress, checked_items, pieces, run_chunked
from .._util.coerce import as_bounded, as_choice, kind_of
from .._util.errors import InvalidKey, InvalidParameters
from ..params._sidh import ROLES, Parameters, party_of
from ._computation import EXCHANGE, PUBLIC_KEY, Computation, request
from ._keys import (
    PrivateKey,
    PublicKey,
    peer_bytes,
    require_same,
    sample,
    secret_of,
    usable,
    wrong_order,
)
from ._programs import program

if TYPE_CHECKING:
    from ._plans import PlanLike

T = TypeVar("T")
LayoutAt = Callable[[int], Layout]  # for a chunk, given the prime


def checked_count(count: Any) -> int:
    return as_bounded(count, "count", 0, MAX_COUNT)


def alike(items: Iterable[Any], what: str, kind: type[T]) -> list[T]:
    """The keys as a list. They must have the parameter set, and any role, of the first."""
    first: list[Any] = []

    def check(key: Any) -> T:
        if not isinstance(key, kind):
            name = f"{kind.__module__.split('.')[1]}.{kind.__name__}"
            raise InvalidKey(f"expected an {name}, not {kind_of(key)}")
        if not first:
            first.append(key)
        require_same(first[0].parameters, key.parameters)  # type: ignore[attr-defined]
        if (role := getattr(first[0], "role", None)) != getattr(key, "role", None):
            raise InvalidKey(f"expected a key of {role}, like the first")
        return key

    return checked_items(items, what, check)


def paired(
    keys: Sequence[Any], items: Iterable[Any], what: str, check: Callable[[Any], T]
) -> list[T]:
    """One checked item for each private key."""
    checked = checked_items(items, what, check, len(keys))
    if len(checked) != len(keys):
        raise InvalidParameters(f"there are {len(keys)} private keys, but {len(checked)} {what}")
    return checked


def report_failure(failed: bytes, start: int) -> None:
    if 1 in failed:
        raise InvalidKey(f"public_keys[{start + failed.index(1)}]: {wrong_order()}")


def in_chunks(
    total: int,
    work: Callable[[slice, LayoutAt, int], Iterable[T]],
    engine: Engine | None,
    progress: Progress,
    label: str,
) -> list[T]:
    """Join the results of `work(items, layout_at, threads)`."""
    chosen = resolve(engine)
    threads = chosen.batch_threads

    def run(start: int, stop: int) -> Iterable[T]:
        return work(
            slice(start, stop), lambda p: Layout.for_batch(chosen, p, stop - start), threads
        )

    lanes = backend_named(chosen.backend).lanes
    return run_chunked(total, lanes * threads, run, progress, label)


def generate_many(
    parameters: str | Parameters,
    role: str,
    count: int,
    *,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[PrivateKey]:
    """`count` random private keys. `public_key_many` gives their public keys."""
    chosen, role = usable(parameters), as_choice(role, "role", ROLES)
    size = party_of(chosen, role).key_bytes

    def work(items: slice, _layout_at: LayoutAt, _threads: int) -> list[PrivateKey]:
        keys = sample(chosen, role, items.stop - items.start)
        return [
            PrivateKey(chosen, role, kem.part(keys, at, size)) for at in range(0, keys.size, size)
        ]

    return in_chunks(checked_count(count), work, engine, progress, "private keys")


def _run_many(
    job: Computation,
    keys: Sequence[PrivateKey],
    inputs: Sequence[bytes],
    engine: Engine | None,
    progress: Progress,
) -> list[bytes]:
    def work(items: slice, layout_at: LayoutAt, threads: int) -> list[bytes]:
        secrets = [secret_of(key) for key in keys[items]]
        data, count = b"".join(inputs[items]), len(secrets)
        layout = layout_at(job.parameters.p)
        outputs, failed = program(job, layout).run(data, kem.joined(secrets), count, threads)
        report_failure(failed, items.start)
        return pieces(outputs, count)

    return in_chunks(len(keys), work, engine, progress, "secrets" if inputs else "public keys")


def public_key_many(
    private_keys: Iterable[PrivateKey],
    *,
    model: str = "montgomery",
    strategy: PlanLike | None = None,
    method: str | None = None,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[PublicKey]:
    """The public key of each private key. All must share a parameter set and a role."""
    keys = alike(private_keys, "private_keys", PrivateKey)
    if not keys:
        return []
    job = request(keys[0].parameters, keys[0].role, PUBLIC_KEY, model, method, strategy)
    outputs = _run_many(job, keys, (), engine, progress)
    return [PublicKey(job.parameters, job.role, data) for data in outputs]


def exchange_many(
    private_keys: Iterable[PrivateKey],
    public_keys: Iterable[PublicKey],
    *,
    model: str = "montgomery",
    strategy: PlanLike | None = None,
    method: str | None = None,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[bytes]:
    """The secret of each private key with the public key beside it."""
    keys = alike(private_keys, "private_keys", PrivateKey)
    peers = paired(keys, public_keys, "public_keys", lambda peer: peer_bytes(keys[0], peer))
    if not keys:
        return []
    job = request(keys[0].parameters, keys[0].role, EXCHANGE, model, method, strategy)
    return _run_many(job, keys, peers, engine, progress)
