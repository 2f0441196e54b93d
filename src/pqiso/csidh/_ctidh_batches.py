"""Choose CTIDH's batches and bounds for any prime.

An action costs its isogenies, and a multiplication by nearly p + 1 in each round. We count the
field operations of the native isogeny for every run of primes that could be a batch. A batch with
the bound m needs a random number of rounds T, since a step fails 1 time in its least prime, and
the action needs the largest T of all. For any R, that is at most R plus the sum of max(T - R, 0).

So with R fixed, and a price on each bit of key space, the cost is a sum over the batches, and a
dynamic programme finds the best ones. We bisect on the price, try several R, and keep the result
whose expected cost is least.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from math import ceil, inf, log2
from typing import TYPE_CHECKING, Any

from .._native.engine import Engine, resolve
from .._native.field import native_field
from .._native.lane_choice import choose
from .._util import tuning
from .._util.batch import Progress, reporter
from .._util.coerce import shown
from .._util.errors import InvalidParameters
from .._util.primes import valuation
from ..params._csidh import MAX_BATCH_KEYS, MAX_BOUND, METHODS, Parameters, batch_keys

if TYPE_CHECKING:
    import numpy

    Array = numpy.typing.NDArray[numpy.float64]

Batches = list[tuple[int, int, int]]  # for each, its first prime's position, its size and its bound

_LARGEST_BATCH = 32
_COUNTING_PRIME = 2**61 - 1  # the counts of operations do not depend on the prime
_MOST_CANDIDATES = 40  # the numbers of rounds grow by an eighth, up to twice the largest bound


class _ActionCosts:
    """Costs in field multiplications. Tables are indexed by a batch's first prime and its size."""

    def __init__(self, base: Parameters, engine: Engine, tick: Callable[[], object]) -> None:
        import numpy

        from .._native.csidh_probe import chain_additions, probe_isogeny

        self.primes = primes = base.primes
        spread = choose(engine.backend, base.p, 1, "wide").spread
        field = native_field(_COUNTING_PRIME, 1, engine.backend).counting()
        addition = min(0.125, 64 / base.p.bit_length())

        def count(batch: tuple[int, ...], points: int) -> float:
            model = "spread" if spread else "hybrid"
            probe_isogeny(field, [3] * (4 + 2 * points), batch[-1], model=model, among=batch)
            counts = field.take_counts()
            return counts.mul + counts.sqr + addition * counts.add

        # To multiply a pair of points: a ladder's 3 products a bit on lanes, or else two chains.
        multiply = [
            3 * log2(ell) if spread else 12.0 * (1 + chain_additions(ell)) for ell in primes
        ]
        twos = valuation(base.cofactor, 2)
        odd_bits = log2(base.cofactor >> twos)
        self.round = sum(multiply) + (
            2 * twos + 3 * odd_bits if spread else 12 * twos + 24 * odd_bits
        )

        shape = len(primes), min(_LARGEST_BATCH, len(primes)) + 1
        self.isogeny, self.evaluate, self.multiply, self.padding = numpy.zeros((4, *shape))
        for first in range(len(primes)):
            for size in range(1, min(shape[1] - 1, len(primes) - first) + 1):
                batch, costs = primes[first : first + size], multiply[first : first + size]
                self.isogeny[first, size] = alone = count(batch, 0)
                self.evaluate[first, size] = count(batch, 2) - alone
                self.multiply[first, size] = max(costs)
                # Each prime that is not chosen hides among two, and costs as the dearer.
                self.padding[first, size] = sum(map(max, costs, costs[1:])) - sum(costs)
            tick()

    def steps(self, batch_count: int) -> tuple[Array, Array]:
        """What a batch adds for each step that succeeds, and for each round that it is in.

        With n leaves, a strategy multiplies by each prime about log2(n) times, and takes about
        log2(n) / 2 pairs of points through each isogeny; the planner does better on the dearer.
        """
        depth = log2(max(batch_count, 1))
        success = self.isogeny + 0.4 * depth * self.evaluate
        return success, 1.1 * depth * self.multiply + self.padding

    def still_owing(self, ell: int, most: int) -> Array:
        """Entry (m, r): the chance that r rounds leave some of m steps, for this least prime."""
        import numpy

        table = numpy.zeros((most + 1, 2 * most + 16))
        table[1:, 0] = 1
        for r in range(1, table.shape[1]):
            table[1:, r] = table[1:, r - 1] / ell + table[:-1, r - 1] * (1 - 1 / ell)
        return table

    def expected(self, batches: Batches) -> float:
        live = [batch for batch in batches if batch[2]]
        most = max((bound for *_, bound in live), default=0)
        success, attempt = self.steps(len(live))
        total, finished = 0.0, 1 - self.still_owing(3, most)[0]
        for first, size, bound in live:
            owing = self.still_owing(self.primes[first], most)[bound]
            total += bound * success[first, size] + owing.sum() * attempt[first, size]
            finished *= 1 - owing
        return float(total + self.round * (1 - finished).sum())


def _key_bits(largest_size: int) -> Array:
    """The bits of key space by a batch's size and bound, or -inf where it has too many keys."""
    import numpy

    bits = numpy.full((largest_size + 1, MAX_BOUND + 1), -inf)
    for size in range(1, largest_size + 1):
        for bound in range(MAX_BOUND + 1):
            if (keys := batch_keys(size, bound, METHODS["ctidh"])) > MAX_BATCH_KEYS:
                break
            bits[size, bound] = log2(keys)
    return bits


def _cheapest(costs: Array) -> Batches:
    """The batches of least total, given costs by first prime, size and bound."""
    import numpy

    count, bounds, least = len(costs), costs.argmin(axis=2), costs.min(axis=2)
    rest, sizes = numpy.zeros(count + 1), [0] * count
    for first in reversed(range(count)):
        room = min(costs.shape[1], count - first + 1)
        totals = least[first, 1:room] + rest[first + 1 : first + room]
        sizes[first], rest[first] = int(totals.argmin()) + 1, totals.min()
    batches, first = [], 0
    while first < count:
        batches.append((first, sizes[first], int(bounds[first, sizes[first]])))
        first += sizes[first]
    return batches


def _candidates(costs: _ActionCosts, bits: Array, wanted: float) -> Iterator[Batches]:
    """The cheapest batches for each number of rounds, until more rounds stop helping."""
    import numpy

    count = len(costs.primes)
    fewest = next(r for r in range(1, MAX_BOUND + 1) if count * bits[1, r] >= wanted)
    batch_count, best, rounds, setbacks = ceil(count / 6), inf, max(fewest - 1, 1), 0
    while setbacks < 3 and rounds <= 2 * MAX_BOUND:
        most = min(MAX_BOUND, rounds + 1)
        owing = numpy.array([costs.still_owing(ell, most) for ell in costs.primes])
        success, attempt = costs.steps(batch_count)
        table = (
            success[:, :, None] * numpy.arange(most + 1)
            + attempt[:, :, None] * owing.sum(axis=2)[:, None, :]
            + costs.round * owing[:, :, rounds:].sum(axis=2)[:, None, :]
        )
        low, high, found = 0.0, 40.0, None  # the price of a bit is a power of 2
        for _ in range(tuning.PRICE_BISECTIONS):
            middle = (low + high) / 2
            batches = _cheapest(table - 2**middle * bits[:, : most + 1])
            if sum(bits[size, bound] for _, size, bound in batches) >= wanted:
                high, found = middle, batches
            else:
                low = middle
        if found:
            yield found
            cost, batch_count = costs.expected(found), sum(bound > 0 for *_, bound in found)
            best, setbacks = min(best, cost), 0 if cost < best else setbacks + 1
        rounds += 1 + rounds // 8


def _checked_key_bits(value: Any, base: Parameters) -> float:
    from numbers import Real  # a key exchange need not load it

    most = len(base.primes) * log2(2 * MAX_BOUND + 1)
    if value is None:
        return min(256, base.p.bit_length() // 2, int(most))
    is_number = isinstance(value, Real)
    if not (is_number and 1 <= value <= most):
        raise InvalidParameters(
            f"key_space_bits must be a number from 1 to {int(most)}, the most that "
            f"{len(base.primes)} primes can give, not {shown(value)}"
        )
    return float(value)


def choose_batches(
    primes: Iterable[int],
    *,
    cofactor: int = 4,
    key_space_bits: float | None = None,
    engine: Engine | None = None,
    progress: Progress = None,
) -> Parameters:
    """A CTIDH set for p = cofactor * prod(primes) - 1, with batches and bounds that make it fast.

    The set has at least 2^key_space_bits keys; the default is min(sqrt(p), 2^256). The choice rests
    on counts of the field operations of single calls, and is the same on every computer unless you
    pass an `engine` to tune for. It may differ between releases, so save the result.
    """
    base = Parameters(primes, 0, cofactor=cofactor)
    engine = Engine("portable") if engine is None else resolve(engine)
    wanted = _checked_key_bits(key_space_bits, base)
    bits, candidates = _key_bits(min(_LARGEST_BATCH, len(base.primes))), []
    ticks, total = itertools.count(1), len(base.primes) + _MOST_CANDIDATES
    with reporter(progress, "choosing batches") as report:
        costs = _ActionCosts(base, engine, lambda: report(next(ticks), total))
        for batches in _candidates(costs, bits, wanted):
            candidates.append(batches)
            report(next(ticks), total)
        report(total, total)
    _, sizes, bounds = zip(*min(candidates, key=costs.expected), strict=True)
    return Parameters(base.primes, bounds, "ctidh", cofactor=base.cofactor, batches=sizes)
