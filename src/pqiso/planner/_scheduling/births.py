"""Plans as the column in which each row is born: the form that the scheduler works on.

Row r holds one saved point from column `births[r]` until it is the leaf of column e-1-r. That point
is multiplied out of the nearest row above that is born no later. Any births with births[0] = 0 and
0 <= births[r] <= e-1-r make a plan, which suits a local search.

A split vector multiplies as late as it can, so each multiplication holds up the next isogeny. An
earlier birth pays a few more evaluations to take the multiplications off that critical path. Births
and the pair (split vector, how many columns early each split is made) determine each other.
"""

from collections.abc import Iterable, Sequence

from ..._util.errors import InvalidStrategy
from ..._util.trees import Vector, as_entries, grow, subtrees


def births_of(vector: Sequence[int], advance: Sequence[int] = ()) -> list[int]:
    """Make each split `advance` columns early, or as early as its parent allows."""
    e = len(vector) + 1
    births = [0] * e
    for index, (first, leaves, split) in enumerate(subtrees(vector)):
        top = e - first - leaves
        column = first
        if advance:
            after = births[top + leaves] + 1 if first else 0
            column = max(first - advance[index], births[top], after)
        births[top + split] = column
    return births


def splits_of(births: Sequence[int]) -> tuple[Vector, Vector]:
    """The split vector and the advance of each split; the advance is () if all are zero."""
    e = len(births)
    advance = []

    def split(first: int, leaves: int, _saved: int) -> int:
        below = births[e - first - leaves + 1 : e - first]
        earliest = min(below)
        advance.append(first - earliest)
        return below.index(earliest) + 1

    return grow(e, split), tuple(advance) if any(advance) else ()


def parents_of(births: Sequence[int]) -> list[int]:
    """For each row, the row that it is multiplied out of."""
    parents = [0] * len(births)
    for row in range(1, len(births)):
        parent = row - 1
        while births[parent] > births[row]:
            parent = parents[parent]
        parents[row] = parent
    return parents


def checked_births(vector: Vector, advance: Iterable[int]) -> list[int]:
    wanted = as_entries(advance, "advance")
    if wanted and len(wanted) != len(vector):
        raise InvalidStrategy(f"advance needs {len(vector)} entries or none, not {len(wanted)}")
    births = births_of(vector, [max(columns, 0) for columns in wanted])
    for index, (first, leaves, split) in enumerate(subtrees(vector) if wanted else ()):
        if births[len(births) - first - leaves + split] != first - wanted[index]:
            raise InvalidStrategy(
                f"the entry at index {index} of advance is {wanted[index]}, but that split "
                f"cannot be made in column {first - wanted[index]}"
            )
    return births
