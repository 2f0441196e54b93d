"""Plans for one party's chain: cost models, the shipped tables, and planning on demand."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import mul
from typing import Any

from .. import planner
from .._compiler import shipped
from .._compiler.builder import ladder_steps
from .._compiler.chain import Chain, Model
from .._compiler.planning import Plan, PricedChain, Recipe, recipe_of, sync_cost
from .._compiler.routine import built_in
from .._models.montgomery import COMB_STEP, FIXED_STEP, LADDER_STEP, ladder_kind, model
from .._util import tuning
from .._util.errors import InvalidStrategy
from .._util.frozen import Frozen
from ..params._sidh import NAMES, Parameters, Party, is_cln, party_of

PlanLike = Plan | planner.LadderSplit | Iterable[int]


class Task(Frozen):
    """One chain. With `fixed_base` it starts from the party's basis, and carries the other's."""

    parameters: Parameters
    role: str
    fixed_base: bool
    model: str = "montgomery"
    method: str | None = None
    packed: bool = False

    @property
    def party(self) -> Party:
        return party_of(self.parameters, self.role)

    @property
    def phase(self) -> str:
        return "public_key" if self.fixed_base else "exchange"

    @cached_property
    def models(self) -> list[Model]:
        chain = [model(self.model, degree, self.packed) for degree in self.party.degrees]
        if is_cln(self.parameters) and self.role == "alice":
            construct, evaluate = built_in()["cln.first_isogeny4"], built_in()["cln.first_eval4"]
            chain[0] = model("montgomery", 4)._replace(construct=construct, evaluate=evaluate)
        return chain

    @cached_property
    def orders(self) -> list[int]:
        """The order of the point in each row of column 0."""
        return list(accumulate(self.party.degrees, mul))[::-1]

    @property
    def fives(self) -> int:
        """The length of the 5-chain, if eSIDH's method keeps that apart from the 3-chain."""
        if self.role == "alice" or self.method == "naive":
            return 0
        return self.parameters.e5 if self.method or self.fixed_base else 0

    @property
    def two_ladders(self) -> bool:
        """Whether row 0 holds only the 5-part of the kernel, beside a ladder for the 3-part."""
        return bool(self.fives) and (self.fixed_base or self.method == "parallel")

    @property
    def base_field_ladder(self) -> bool:
        return is_cln(self.parameters) and self.fixed_base and self.model != "edwards"

    def ladder_step(self, row: int = 0) -> str:
        """The routine that a ladder repeats. A comb beats the papers' fixed-base ladder, so that
        runs only where an option asks for their algorithms, or the order is too small for it."""
        if self.model == "edwards":
            return "edwards.ydbladd"
        if not self.fixed_base:
            return LADDER_STEP
        by_default = (
            self.model == "montgomery" and self.method is None and not is_cln(self.parameters)
        )
        return COMB_STEP if by_default and self.cofactor(row)[0] > 4 else FIXED_STEP

    def cofactor(self, row: int) -> tuple[int, range]:
        """The order of a ladder's point, and the positions of the degrees that multiply R."""
        leaves = len(self.models)
        if row == 0 and self.two_ladders:
            return 5**self.fives, range(leaves - self.fives)
        return self.orders[row], range(leaves - row, leaves)

    @cached_property
    def costs(self) -> dict[str, Any]:
        """Arguments for the planner. Positions of one degree cost alike, which plans faster."""
        degrees = [4 if degree == 2 else degree for degree in self.party.degrees]
        priced = [model(self.model, degree, self.packed) for degree in degrees]
        return Chain(priced).costs(self.packed, 3 * self.fixed_base)

    @property
    def sync_cost(self) -> float:
        return sync_cost(self.parameters.p, self.packed)

    def ladder_cost(self, row: int) -> float | None:
        if self.base_field_ladder and row:
            return None
        order, positions = self.cofactor(row)
        step = self.ladder_step(row)
        each = built_in()[step].cost(self.packed) + tuning.TABLE_LOOKUP_COST * (step == COMB_STEP)
        steps = ladder_steps(ladder_kind(step), (order - 1).bit_length())
        cost = steps * each + tuning.LADDER_START_COST
        multiplications = self.costs["mul_cost"][positions.start : positions.stop]
        return round(cost + (0 if self.fixed_base else sum(multiplications)), 2)

    def priced(self, cores: int) -> PricedChain:
        return PricedChain(self.costs, cores, self.sync_cost, self.ladder_cost)


def _search_apart(task: Task, cores: int, effort: float) -> planner.Schedule:
    """eSIDH's two chains, each planned alone: the 3-chain carries the 5-chain's kernel point."""
    fives, threes = task.fives, len(task.models) - task.fives
    recipe: Recipe = {"strategy": [fives], "advance": [0], "ladder_rows": [0]}
    for positions, carried in ((slice(threes), 1), (slice(threes, None), 0)):
        costs = {key: cost[positions] for key, cost in task.costs.items() if key != "extra_points"}
        costs["extra_points"] = task.costs["extra_points"] + carried
        ladders = (lambda row: task.ladder_cost(fives + row)) if carried else None
        part = PricedChain(costs, cores, task.sync_cost, ladders)
        found = part.scheduled(effort=effort if cores > 1 else 0).recipe
        recipe["strategy"] += found["strategy"]
        recipe["advance"] += found["advance"] or [0] * len(found["strategy"])
        if carried and task.two_ladders:
            recipe["ladder_rows"] += [fives + row for row in found["ladder_rows"]]
    return task.priced(cores).scheduled(**recipe)


def search(task: Task, cores: int, effort: float) -> Plan:
    """Plan from scratch."""
    if task.fives:
        return _search_apart(task, cores, effort)
    chain = task.priced(cores)
    if cores == 1 and not task.fixed_base:  # a second ladder would only add work
        chain = chain._replace(ladder_cost=None)
    return chain.search(effort)


def as_plan(strategy: Any) -> Plan:
    """What `strategy=` was given. Costs do not matter here: `_given` puts in the true ones."""
    if isinstance(strategy, planner.LadderSplit):
        vector, rows = strategy.vector, (0, strategy.upper.leaves)
        costs = dict.fromkeys(("mul_cost", "eval_cost"), (1,) * (len(vector) + 1))
        return PricedChain(costs, 1, 0, lambda _: 1).scheduled(strategy=vector, ladder_rows=rows)
    return strategy if isinstance(strategy, Plan) else planner.Strategy(strategy)


def _given(task: Task, cores: int, strategy: Plan) -> Plan:
    """A user's strategy. A schedule keeps its ladders, if they exist here."""
    leaves = len(task.models)
    recipe = recipe_of(strategy)
    vector = recipe["strategy"]
    special_first = task.models[0].construct.name in ("montgomery.isogeny2", "cln.first_isogeny4")
    if special_first and len(vector) == leaves - 2:  # as in the tables of SIKE and CLN
        vector.insert(0, leaves - 1)
        recipe.update(advance=recipe["advance"] and [0, *recipe["advance"]], ladder_rows=[0])
    if len(vector) != leaves - 1:
        raise InvalidStrategy(
            f"{task.role}'s chain at {task.parameters.name} has {leaves} isogenies, so a strategy "
            f"needs {leaves - 1} entries, not {len(vector)}"
        )
    if task.base_field_ladder:
        recipe["ladder_rows"] = [0]
    return task.priced(cores).follow(recipe, isinstance(strategy, planner.Schedule))


@lru_cache(maxsize=64)
def plan(task: Task, cores: int, strategy: Plan | None = None) -> Plan:
    """The user's strategy, else a shipped table, else a quick search."""
    if strategy is not None:
        return _given(task, cores, strategy)
    name = task.parameters.name
    tabled = name in NAMES and task == Task(
        Parameters.named(name), task.role, task.fixed_base, packed=task.packed
    )
    if tabled and (
        recipe := shipped.recipes(name).get((task.role, task.phase, task.packed, cores))
    ):
        return task.priced(cores).follow(recipe)
    return search(task, cores, tuning.EFFORT_ON_DEMAND)
