"""The optimal strategy of the per-isogeny model, and the three textbook ones."""

from collections.abc import Iterable
from math import inf

from .._util.errors import InvalidStrategy
from .._util.trees import MAX_LEAVES, Vector, as_leaves, grow
from ._costs import Cost, Costs, CurveCost, Weights, as_count, cost_keywords
from ._programme import programme
from ._strategy import Strategy, costed


def optimal(
    e: int,
    mul_cost: Cost,
    eval_cost: Cost,
    cores: int = 1,
    extra_points: int = 0,
    *,
    construct_cost: Cost = 0,
    degrees: Iterable[int] | None = None,
    max_stored: int | None = None,
    curve_mul_cost: CurveCost = None,
    setup_cost: Cost = 0,
    weights: Weights = None,
) -> Strategy:
    """The cheapest strategy for e isogenies when each one's evaluations run in rounds of `cores`.

    A cost is a number, a function of the position 0..e-1, a list by position, or a mapping by
    degree. `degrees` lists the degrees in isogeny order, and `mul_cost` at position i is the cost
    of multiplying by degree i. `extra_points` go through every isogeny. At most `max_stored` kernel
    multiples are saved at once.

    `curve_mul_cost` replaces `mul_cost` on some curves. It is a mapping from columns to costs, or a
    function of the row and the column; None means that the multiplication is not possible there.
    `setup_cost` is paid once on each curve on which the strategy multiplies.

    A `formulas.Cost` may stand for any number. It is counted in multiplications, and `weights`
    prices the other operations, as in `{"S": 0.8, "a": 0.05}`.
    """
    costs = Costs.checked(e, **cost_keywords(locals()))
    max_stored = as_cap(max_stored, costs.leaves)
    best = costed(optimal_vector(costs, max_stored), costs)
    if costs.curve_mul and max_stored and (best.stored > max_stored or best.cost == inf):
        raise no_room(max_stored)
    return best


def as_cap(max_stored: int | None, leaves: int) -> int | None:
    if max_stored is None:
        return None
    return as_count(max_stored, "max_stored", min(1, leaves - 1), MAX_LEAVES)


def no_room(cap: int | None) -> InvalidStrategy:
    return InvalidStrategy(
        f"no strategy stores at most {cap} points and multiplies only where curve_mul_cost allows"
    )


def optimal_vector(costs: Costs, cap: int | None = None) -> Vector:
    e = costs.leaves
    if costs.rounds(e - 1) <= 1 and (cap is None or cap >= e - 1):
        return (1,) * (e - 1)  # the fewest multiplications, and one round an isogeny
    return grow(e, programme(costs, cap).split)


def multiplication_based(e: int) -> Strategy:
    """Save only the root: e(e-1)/2 multiplications and e-1 evaluations."""
    return Strategy(range(as_leaves(e) - 1, 0, -1))


def isogeny_based(e: int) -> Strategy:
    """Save every multiple: e-1 multiplications and e(e-1)/2 evaluations."""
    return Strategy((1,) * (as_leaves(e) - 1))


def balanced(e: int) -> Strategy:
    """Halve every subtree: about (e/2) log2(e) of each operation."""
    return Strategy(grow(as_leaves(e), lambda _first, leaves, _saved: leaves // 2))
