"""From a chain's costs to a plan for a program."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .. import planner
from .._util import tuning

Plan = planner.Strategy | planner.Schedule
Recipe = dict[str, list[int]]  # keywords of `planner.schedule` that rebuild a plan


def sync_cost(p: int, packed: bool, degree: int = 2) -> float:
    """Of handing a point to another core, in products of Fp or of Fp2."""
    products = tuning.SYNC_LIMB_PRODUCTS * (tuning.PACKED_SYNC_FACTOR if packed else 1)
    products *= 3 if degree == 1 else 1
    return round(products / ((p.bit_length() + 63) // 64) ** 2, 2)


class PricedChain(NamedTuple):
    """A chain as the planner sees it. `costs` are as `Chain.costs` gives them."""

    costs: Mapping[str, Any]
    cores: int
    sync_cost: float
    ladder_cost: Callable[[int], float | None] | None = None
    generators: int = 1  # that cores may take apart

    def scheduled(self, **options: Any) -> planner.Schedule:
        """The options are a recipe to follow, or else the effort of a search."""
        return planner.schedule(
            len(self.costs["mul_cost"]),
            cores=self.cores,
            sync_cost=self.sync_cost,
            ladder_cost=self.ladder_cost,
            generators=self.generators,
            **self.costs,
            **options,
        )

    def search(self, effort: float = tuning.EFFORT_ON_DEMAND) -> Plan:
        """The best strategy for one core, or a good schedule for several cores or for ladders."""
        if self.cores == 1 and not self.ladder_cost:
            return planner.optimal(len(self.costs["mul_cost"]), **self.costs)
        return self.scheduled(effort=effort if self.cores > 1 else 0)

    def follow(self, recipe: Recipe, as_schedule: bool = False) -> Plan:
        """A given plan with this chain's true costs. It is a plain strategy if that says all."""
        plain = not recipe.get("advance") and recipe.get("ladder_rows", [0]) == [0]
        if self.cores == 1 and plain and not as_schedule:
            return planner.Strategy(recipe["strategy"], **self.costs)
        return self.scheduled(**recipe)


def recipe_of(plan: Plan) -> Recipe:
    if isinstance(plan, planner.Schedule):
        return {key: plan.recipe[key] for key in ("strategy", "advance", "ladder_rows")}
    return {"strategy": list(plan.vector), "advance": [], "ladder_rows": [0]}
