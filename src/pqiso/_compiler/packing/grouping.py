"""Group a formula's products into steps. Products with the longest way to go come first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from ..._util import tuning
from .steps import LANES
from .sums import Form, Product, Sums, lone_atom

Group = tuple[str, tuple[int, ...]]  # a kind of step, and its products in the order of the lanes
_Needs = dict[int, set[int]]


def _by_urgency(needs: _Needs) -> list[int]:
    height = dict.fromkeys(needs, 0)
    for product in reversed(needs):
        for earlier in needs[product]:
            height[earlier] = max(height[earlier], height[product] + 1)
    return sorted(needs, key=lambda product: -height[product])


def _search(window: Sequence[int], needs: _Needs, products: dict[int, Product]) -> Sequence[Group]:
    """The cheapest steps, each of which takes the first products that are ready."""
    needs = {product: needs[product].intersection(window) for product in window}

    @cache
    def best(done: frozenset[int]) -> tuple[float, tuple[Group, ...]]:
        ready = [product for product in window if product not in done and needs[product] <= done]
        if not ready:
            return 0.0, ()
        reductions = [product for product in ready if products[product].reduction]
        ready = [product for product in ready if product not in reductions]
        squares = [product for product in ready if len(products[product].factors) == 1]
        others = [product for product in ready if product not in squares]
        choices = [("SQUARE4", squares[:4]), ("MUL2", ready[:2]), ("MUL2", others[:2])]
        choices += [("MUL4", ready[:4]), ("MUL4", others[:4]), ("REDUCE", reductions[:4])]
        options = []
        for kind, chosen in choices:
            if chosen:
                cost, rest = best(done.union(chosen))
                group = kind, tuple(sorted(chosen))
                options.append((cost + tuning.PACKED_STEP_COSTS[kind], (group, *rest)))
        return min(options, key=lambda option: round(option[0], 6))

    return best(frozenset())[1]


def groups_over_fp2(sums: Sums) -> Iterator[Group]:
    """The kinds of step differ in width and in cost, so this searches. A long formula is searched a
    window at a time, and only the first half of a window's steps is kept, since its end was
    shortsighted."""
    needs = sums.needs()
    left = _by_urgency(needs)
    while left:
        found = _search(left[: tuning.PACKING_WINDOW], needs, sums.products)
        found = found[: len(found) // 2] if len(left) > tuning.PACKING_WINDOW else found
        yield from found
        done = {product for _, chosen in found for product in chosen}
        left = [product for product in left if product not in done]


def _homes(sums: Sums, outputs: Sequence[list[Form]]) -> dict[int, tuple[int, int]]:
    """For each product, its family and its lane. A family's products are read together, by a
    transform, as an output, or as the factors of another family. In one register, they need no
    gathering."""
    homes: dict[int, tuple[int, int]] = {}
    wanted = [*sums.transformed, *outputs]
    for family, forms in enumerate(wanted):  # the list grows meanwhile
        members = []
        for lane, atom in enumerate(map(lone_atom, forms)):
            if atom is not None and atom in sums.products and atom not in homes:
                homes[atom] = family, lane
                members.append(sums.products[atom].factors)
        if len(members) == LANES:
            wanted += ([factors[side] for factors in members] for side in (0, -1))
    return {atom: homes.get(atom, (len(wanted) + atom, 0)) for atom in sums.products}


def groups_over_fp(sums: Sums, outputs: Sequence[list[Form]]) -> Iterator[Group]:
    """A family that is ready and fills the lanes takes a step. Other products share steps."""
    products, needs, homes = sums.products, sums.needs(), _homes(sums, outputs)
    rank = {atom: place for place, atom in enumerate(_by_urgency(needs))}
    users: dict[int, list[int]] = {atom: [] for atom in products}
    for atom, earlier in needs.items():
        for needed in earlier:
            users[needed].append(atom)
    ready = [atom for atom in products if not needs[atom]]
    while ready:
        ready.sort(key=rank.__getitem__)
        reduction = products[ready[0]].reduction
        alike = [atom for atom in ready if products[atom].reduction == reduction]
        sizes, family = Counter(homes[atom][0] for atom in alike), homes[ready[0]][0]
        if sizes[family] == LANES:
            chosen = [atom for atom in alike if homes[atom][0] == family]
        else:
            chosen = [atom for atom in alike if sizes[homes[atom][0]] < LANES][:LANES]
        squares = all(len(products[atom].factors) == 1 for atom in chosen)
        kind = "REDUCE" if reduction else "SQUARE8" if squares else "MUL8"
        yield kind, tuple(sorted(chosen, key=homes.__getitem__))
        for atom in chosen:
            ready.remove(atom)
            for user in users[atom]:
                needs[user].remove(atom)
                if not needs[user]:
                    ready.append(user)
