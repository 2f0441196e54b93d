"""The table that `pqiso plan` prints: a plan beside the other strategies for the same costs."""

import io
from collections import Counter
from contextlib import redirect_stdout, suppress

from .. import planner
from .._util.errors import InvalidStrategy
from ..planner._costs import Costs
from ..planner._schedule import Plan
from ..planner._scheduling.bounds import affordable
from ..planner._writing.describe import cost_line, strategy_of
from ..planner._writing.source import named_lists, wrapped
from ..planner._writing.wording import headline, memory_line, number
from ._common import print_table

TEXTBOOK = {
    "balanced": planner.balanced,
    "multiplication-based": planner.multiplication_based,
    "isogeny-based": planner.isogeny_based,
}


def by_method(method: str, costs: Costs, max_stored: int | None = None) -> planner.Strategy:
    e, model = costs.leaves, costs.arguments()
    if method == "optimal":
        return planner.optimal(e, **model, max_stored=max_stored)
    if method in TEXTBOOK:
        return TEXTBOOK[method](e).with_costs(**model)
    variant = "appendix" if method == "thesis-appendix" else "printed"
    found = planner.thesis(e, model["mul_cost"], model["eval_cost"], costs.cores, variant=variant)
    return found.with_costs(**model)


def _rivals(costs: Costs, max_stored: int | None) -> dict[str, planner.Strategy]:
    """Those that are quick to find."""
    rivals = {}
    if affordable(costs._replace(cores=max(costs.cores, max_stored or 0))):
        rivals["optimal"] = by_method("optimal", costs, max_stored)
        if costs.cores > 1 and costs.uniform and costs.leaves <= 1000:
            rivals["thesis"] = by_method("thesis", costs)
        if costs.cores > 1:
            sequential = by_method("optimal", costs._replace(cores=1))
            rivals["one-core optimum"] = sequential.with_costs(**costs.arguments())
    for method in TEXTBOOK:
        with suppress(InvalidStrategy):  # it may multiply on a curve that does not allow it
            rivals[method] = by_method(method, costs)
    return rivals


def _row(name: str, entry: Plan, plan: Plan) -> list[object]:
    cost = entry.cost
    counts: list[object]
    if isinstance(entry, planner.Schedule):
        kinds = Counter(op.kind for op in entry.operations)
        counts = [kinds["mul"], kinds["eval"], "", entry.stored]
    else:
        counts = [entry.multiplications, entry.evaluations, entry.rounds, entry.stored]
        if isinstance(plan, planner.Schedule) and plan.ladder_rows:
            cost += plan._machine.ladders[0]  # a strategy has to wait for the main ladder
    return [name, number(cost), f"{cost / plan.cost if plan.cost else 1:.3f}", *counts]


def report(plan: Plan, label: str, notes: list[str], name: str, max_stored: int | None) -> str:
    rivals = _rivals(strategy_of(plan)._costs, max_stored)
    rivals.pop(label, None)
    bound = ""
    if isinstance(plan, planner.Schedule):
        bound = (
            f", lower bound {number(plan.lower_bound)}" + ": proved optimal" * plan.proved_optimal
        )
    if isinstance(plan, planner.Schedule) and plan._machine.sync and plan.cores > 1:
        notes = [*notes, "Only the schedule is charged sync_cost."]
    with redirect_stdout(io.StringIO()) as text:
        print(headline(plan) + bound, cost_line(plan), memory_line(plan), *notes, "", sep="\n")
        print_table(
            ["plan", "cost", "ratio", "muls", "evals", "rounds", "stored"],
            [_row(key, entry, plan) for key, entry in {label: plan, **rivals}.items()],
        )
        for key, entries in named_lists(plan, name).items():
            print(f"\n{key} = [\n{wrapped(entries)}\n]")
    return text.getvalue()
