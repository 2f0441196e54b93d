"""Many keys at once, on lanes and threads."""

from collections.abc import Iterable
from itertools import islice

from .._native.backends import backend_named
from .._native.engine import Engine, resolve
from .._util.batch import MAX_COUNT, Progress, checked_items, in_groups, reporter, run_chunked
from .._util.coerce import as_bounded
from .._util.errors import InvalidParameters
from ..params._csidh import Parameters, as_parameters
from ._action import as_model
from ._keys import (
    PrivateKey,
    PublicKey,
    as_private,
    as_public,
    check_pair,
    exponents_of,
    public_from,
    remember_public,
)
from ._strategy import group_action


def _act_many(
    pairs: Iterable[tuple[PrivateKey, int]],
    count: int,
    engine: Engine,
    progress: Progress,
    label: str,
    hashed: bool = False,
    model: str = "montgomery",
) -> list[tuple[PrivateKey, bytes]]:
    """Each key with its action on its curve. The pairs are drawn only as they are needed."""
    if not count:
        return []
    threads, waiting, finished = engine.batch_threads, iter(pairs), 0

    def of_one_set(group: list[tuple[PrivateKey, int]]) -> Iterable[tuple[PrivateKey, bytes]]:
        nonlocal finished
        keys, curves = zip(*group, strict=True)
        wires = group_action(keys[0].parameters, engine.backend, -(-len(keys) // threads)).act(
            curves,
            [*map(exponents_of, keys)],
            model=model,
            hashed=hashed,
            threads=threads,
            # At large primes a single call takes seconds, so it reports as it goes.
            progress=lambda done, total: report(finished + len(keys) * done // (total + 1), count),
        )
        finished += len(keys)
        return zip(keys, wires, strict=True)

    def work(start: int, stop: int) -> list[tuple[PrivateKey, bytes]]:
        chunk = list(islice(waiting, stop - start))
        return in_groups(chunk, lambda pair: pair[0].parameters, of_one_set)

    step = threads * backend_named(engine.backend).lanes
    with reporter(progress, label) as report:
        return run_chunked(count, step, work, report, label)


def _checked_pairs(
    private_keys: Iterable[PrivateKey], public_keys: Iterable[PublicKey]
) -> list[tuple[PrivateKey, int]]:
    keys = checked_items(private_keys, "private_keys", as_private)
    peers = checked_items(public_keys, "public_keys", as_public, len(keys))
    if len(keys) != len(peers):
        raise InvalidParameters(f"{len(keys)} private keys, but {len(peers)} public keys")
    checked_items(zip(keys, peers, strict=True), "pairs", lambda pair: check_pair(*pair))
    return [(key, peer.A) for key, peer in zip(keys, peers, strict=True)]


def generate_many(
    parameters: str | Parameters,
    count: int,
    *,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[PrivateKey]:
    """`count` private keys, with their public keys already computed on lanes and threads."""
    parameters, engine = as_parameters(parameters), resolve(engine)
    count = as_bounded(count, "count", 0, MAX_COUNT)
    pairs = ((PrivateKey.generate(parameters, engine=engine), 0) for _ in range(count))
    results = _act_many(pairs, count, engine, progress, "keys")
    for key, wire in results:
        remember_public(key, wire)
    return [key for key, _ in results]


def exchange_many(
    private_keys: Iterable[PrivateKey],
    public_keys: Iterable[PublicKey],
    *,
    hashed: bool = False,
    model: str = "montgomery",
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[bytes]:
    """What `PrivateKey.exchange` gives for each pair of keys, computed on lanes and threads."""
    pairs, model = _checked_pairs(private_keys, public_keys), as_model(model)
    engine = resolve(engine)
    results = _act_many(pairs, len(pairs), engine, progress, "exchanges", bool(hashed), model)
    return [wire for _, wire in results]


def blind_many(
    private_keys: Iterable[PrivateKey],
    public_keys: Iterable[PublicKey],
    *,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[PublicKey]:
    """What `PrivateKey.blind` gives for each pair of keys, computed on lanes and threads."""
    pairs = _checked_pairs(private_keys, public_keys)
    results = _act_many(pairs, len(pairs), resolve(engine), progress, "blinded keys")
    return [public_from(key.parameters, wire) for key, wire in results]
