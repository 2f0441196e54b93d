"""The table that `pqiso plan` prints: a plan beside the other strategies for the same costs."""

from collections import Counter
from collections.abc import Mapping

from ..._util.text import aligned
from .._schedule import Plan, Schedule, machine_of
from .describe import cost_line
from .source import named_lists, wrapped
from .wording import headline, memory_line, number

_HEADER = ("plan", "cost", "ratio", "muls", "evals", "rounds", "stored")


def _row(label: str, entry: Plan, plan: Plan) -> list[object]:
    cost = entry.cost
    counts: list[object]
    if isinstance(entry, Schedule):
        kinds = Counter(op.kind for op in entry.operations)
        counts = [kinds["mul"], kinds["eval"], "", entry.stored]
    else:
        counts = [entry.multiplications, entry.evaluations, entry.rounds, entry.stored]
        if isinstance(plan, Schedule) and plan.ladder_rows:
            cost += machine_of(plan).ladders[0]  # a strategy has to wait for the main ladder
    return [label, number(cost), f"{cost / plan.cost if plan.cost else 1:.3f}", *counts]


def report(plan: Plan, label: str, rivals: Mapping[str, Plan], notes: list[str], name: str) -> str:
    """`label` names the plan's row, and `name` its array."""
    title = headline(plan)
    if isinstance(plan, Schedule):
        title += f", lower bound {number(plan.lower_bound)}"
        title += ": proved optimal" * plan.proved_optimal
        if machine_of(plan).sync and plan.cores > 1:
            notes = [*notes, "Only the schedule is charged sync_cost."]
    rows = [_row(label, plan, plan)]
    rows += [_row(other, rival, plan) for other, rival in rivals.items() if other != label]
    lines = [title, cost_line(plan), memory_line(plan), *notes, "", aligned(_HEADER, rows)]
    for key, entries in named_lists(plan, name).items():
        lines.append(f"\n{key} = [\n{wrapped(entries)}\n]")
    return "\n".join(lines) + "\n"
