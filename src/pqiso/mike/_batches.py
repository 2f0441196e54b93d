"""Many keys at once: one key a lane, and the lanes' groups spread over threads."""

from collections.abc import Iterable

from .._compiler.layout import Layout
from .._native.engine import LANES, Engine, resolve
from .._util.batch import MAX_COUNT, Progress, checked_items, in_groups, run_chunked
from .._util.coerce import as_bounded
from .._util.errors import InvalidParameters
from ..params._mike import Parameters, as_parameters
from ._keys import (
    DegenerateChain,
    PrivateKey,
    PublicKey,
    as_private,
    check_pair,
    find_public_keys,
    shared_secrets,
)

_MOST_ROUNDS = 200  # of drawing again. Even at the smallest primes, some of the keys are good.


def generate_many(
    parameters: str | Parameters,
    count: int,
    *,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[PrivateKey]:
    """`count` private keys, with their public keys already computed on lanes and threads."""
    chosen, runner = as_parameters(parameters), resolve(engine)
    count, threads = as_bounded(count, "count", 0, MAX_COUNT), runner.batch_threads

    def work(start: int, stop: int) -> list[PrivateKey]:
        layout, good = Layout.for_batch(runner, chosen.p, stop - start, "wide"), list[PrivateKey]()
        for _ in range(_MOST_ROUNDS):
            keys = [PrivateKey.generate(chosen) for _ in range(start + len(good), stop)]
            good += find_public_keys(keys, layout, threads)
            if start + len(good) == stop:
                return good
        raise DegenerateChain("this prime is too small: its keys lead to curves over Fp")

    return run_chunked(count, LANES * threads, work, progress, "keys")


def exchange_many(
    private_keys: Iterable[PrivateKey],
    public_keys: Iterable[PublicKey],
    *,
    engine: Engine | None = None,
    progress: Progress = None,
) -> list[bytes | DegenerateChain]:
    """What `PrivateKey.exchange` gives for each pair of keys, computed on lanes and threads.

    If a pair's chain degenerates, which happens only at toy primes, its place in the list holds the
    `DegenerateChain` error, and the other pairs keep their secrets.
    """
    keys = checked_items(private_keys, "private_keys", as_private)
    peers = checked_items(public_keys, "public_keys", lambda peer: peer, len(keys))
    if len(keys) != len(peers):
        raise InvalidParameters(f"{len(keys)} private keys, but {len(peers)} public keys")
    pairs = list(zip(keys, peers, strict=True))
    checked_items(pairs, "public_keys", lambda pair: check_pair(*pair))
    runner = resolve(engine)
    threads = runner.batch_threads

    def of_one_set(group: list[tuple[PrivateKey, PublicKey]]) -> list[bytes | DegenerateChain]:
        layout = Layout.for_batch(runner, group[0][0].parameters.p, len(group), "wide")
        return shared_secrets(group, layout, threads)

    def work(start: int, stop: int) -> list[bytes | DegenerateChain]:
        return in_groups(pairs[start:stop], lambda pair: pair[0].parameters, of_one_set)

    return run_chunked(len(pairs), LANES * threads, work, progress, "exchanges")
