"""Split vectors as binary trees over the leaves 0..e-1. Nothing here recurses: trees are deep."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from .coerce import as_bounded, as_integers
from .errors import InvalidStrategy

MAX_LEAVES = 5000

Vector = tuple[int, ...]


def walk(
    leaves: int, choose: Callable[[int, int, int], int], first: int = 0
) -> Iterator[tuple[int, int, int]]:
    """Yield (first leaf, leaves, split) for each subtree, in the order of a split vector.

    The split is `choose(first leaf, leaves, points saved above)`. The subtree's root is the point
    (e - first - leaves, first). It is multiplied `split` times to serve the first `leaves - split`
    leaves, and is itself saved for the other `split`.
    """
    pending = [(first, leaves, 0)]
    while pending:
        first, leaves, saved = pending.pop()
        while leaves > 1:
            split = choose(first, leaves, saved)
            yield first, leaves, split
            leaves -= split
            pending.append((first + leaves, split, saved))
            saved += 1


def subtrees(vector: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Walk the tree of a given vector."""
    splits = iter(vector)
    return walk(len(vector) + 1, lambda _first, _leaves, _saved: next(splits))


def grow(leaves: int, choose: Callable[[int, int, int], int], first: int = 0) -> Vector:
    """Build the vector of the tree that `choose` describes."""
    return tuple([split for _, _, split in walk(leaves, choose, first)])


def saved_by_column(vector: Sequence[int]) -> Vector:
    """How many saved points go through each isogeny."""
    changes = [0] * (len(vector) + 1)
    for first, leaves, split in subtrees(vector):
        changes[first] += 1
        changes[first + leaves - split] -= 1
    return tuple(accumulate(changes))


def as_leaves(value: int) -> int:
    return as_bounded(value, "the number of leaves", 1, MAX_LEAVES, InvalidStrategy)


def as_entries(values: Iterable[int], what: str) -> Vector:
    return as_integers(values, what, MAX_LEAVES, InvalidStrategy)


def as_vector(values: Iterable[int]) -> Vector:
    """Return a valid split vector, or name its first wrong entry."""
    vector = as_entries(values, "a strategy")
    for index, (_, leaves, split) in enumerate(subtrees(vector)):
        if not 1 <= split < leaves:
            expected = "1" if leaves == 2 else f"from 1 to {leaves - 1}"
            raise InvalidStrategy(
                f"the entry at index {index} is {split}, but it splits {leaves} leaves and must be "
                f"{expected} ({len(vector)} entries make a strategy of {len(vector) + 1} leaves)"
            )
    return vector
