"""What the commands use beyond the public names: the methods by name, and the files of plans."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .._util.errors import InvalidStrategy
from ._costs import COST_KEYS, Costs, as_cost
from ._optimal import balanced, isogeny_based, multiplication_based, optimal
from ._reading.read import Document, read_document, read_stream
from ._reading.read_costs import read_cost_cells
from ._schedule import Plan, Schedule, machine_of, schedule
from ._scheduling.bounds import affordable
from ._strategy import Strategy
from ._tables import tables_text
from ._thesis import thesis, thesis_ladder_split
from ._writing.export import WRITERS, check_name
from ._writing.plot import as_size, check_picture, rendered
from ._writing.report import report

__all__ = [
    "COST_KEYS",
    "METHODS",
    "WRITERS",
    "Costs",
    "Document",
    "Plan",
    "as_size",
    "by_method",
    "check_name",
    "check_picture",
    "comparison",
    "ladder_cost",
    "ladder_split",
    "read_cost_cells",
    "read_document",
    "read_stream",
    "rendered",
    "tables_text",
]

_TEXTBOOK = {
    "balanced": balanced,
    "multiplication-based": multiplication_based,
    "isogeny-based": isogeny_based,
}
METHODS = ("optimal", "thesis", "thesis-appendix", "thesis-ladder-split", *_TEXTBOOK)


def by_method(method: str, costs: Costs, max_stored: int | None = None) -> Strategy:
    """The strategy of any method but the ladder split, which is a schedule."""
    e, model = costs.leaves, costs.arguments()
    if method == "optimal":
        return optimal(e, **model, max_stored=max_stored)
    if method in _TEXTBOOK:
        return _TEXTBOOK[method](e).with_costs(**model)
    variant = "appendix" if method == "thesis-appendix" else "printed"
    found = thesis(e, model["mul_cost"], model["eval_cost"], costs.cores, variant=variant)
    return found.with_costs(**model)


def ladder_cost(main: float, costs: Costs, fixed_base: bool) -> Callable[[int], float]:
    """A ladder shrinks with its row. Without precomputed multiples, multiplications follow it."""
    e, main = costs.leaves, as_cost(main, "--ladder-cost")
    return lambda row: main * (e - row) / e + (0 if fixed_base else sum(costs.mul[e - row :]))


def ladder_split(
    costs: Costs, scheduling: dict[str, Any], lower_leaves: int | None
) -> tuple[Schedule, str]:
    """The thesis's two triangles as a schedule, and a note with the counts that it prints."""
    e, model = costs.leaves, costs.arguments()
    scheduling = {"ladder_cost": lambda row: sum(costs.mul[: e - row]), **scheduling}
    split = thesis_ladder_split(
        e,
        model["mul_cost"],
        model["eval_cost"],
        costs.cores,
        construct_cost=model["construct_cost"],
        ladder_cost=scheduling["ladder_cost"],
        lower_leaves=lower_leaves,
    )
    note = (
        f"As the thesis counts: b = {split.lower.leaves - 1}, {split.multiplications} "
        f"multiplications, {split.evaluations} serial and {split.rounds} parallel evaluations."
    )
    vector = split.vector
    return schedule(e, **model, **scheduling, strategy=vector, ladder_rows=vector[:1]), note


def comparison(plan: Plan, label: str, notes: list[str], name: str, max_stored: int | None) -> str:
    """A report of the plan, beside those strategies for its costs that are quick to find."""
    costs, rivals = machine_of(plan).costs, {}
    if affordable(costs._replace(cores=max(costs.cores, max_stored or 0))):
        rivals["optimal"] = by_method("optimal", costs, max_stored)
        if costs.cores > 1 and costs.uniform and costs.leaves <= 1000:
            rivals["thesis"] = by_method("thesis", costs)
        if costs.cores > 1:
            sequential = by_method("optimal", costs._replace(cores=1))
            rivals["one-core optimum"] = sequential.with_costs(**costs.arguments())
    for method in _TEXTBOOK:
        with suppress(InvalidStrategy):  # it may multiply on a curve that does not allow it
            rivals[method] = by_method(method, costs)
    return report(plan, label, rivals, notes, name)
