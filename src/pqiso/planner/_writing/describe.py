"""What every export, picture and report says about a plan."""

from math import inf
from typing import Any

from ..._util.errors import InvalidStrategy
from .._schedule import Plan, Schedule, machine_of
from .._scheduling.steps import fields_of, table_of
from .._strategy import Strategy
from .wording import number

# Version 2 adds schedules with several generators. Every other plan is still written as version 1.
FORMAT, VERSION = "pqiso-plan", 2


def as_plan(plan: object) -> Plan:
    if not isinstance(plan, Strategy | Schedule):
        raise InvalidStrategy(f"expected a Strategy or a Schedule, not {type(plan).__name__}")
    return plan


def strategy_of(plan: Plan) -> Strategy:
    return plan.strategy if isinstance(plan, Schedule) else plan


def version_of(plan: Plan) -> int:
    return VERSION if machine_of(plan).generators > 1 else 1


def cost_model(plan: Plan) -> dict[str, Any]:
    """Every cost, as JSON values."""
    costs, sync, ladders, generators = machine_of(plan)
    model = costs.arguments()
    if isinstance(plan, Schedule):
        offered = [None if cost == inf else cost for cost in ladders]
        model.update(ladder_cost=offered or None, sync_cost=sync)
    if generators > 1:
        model["generators"] = generators
    return model


def cost_line(plan: Plan) -> str:
    model = cost_model(plan)
    model["main ladder"] = (model.pop("ladder_cost", None) or [0])[0]
    return ", ".join(
        f"{key} {'by position' if isinstance(value, list | dict) else number(value)}"
        for key, value in model.items()
        if value and key not in ("cores", "degrees")
    )


def step_rows(plan: Schedule) -> list[tuple[int, ...]]:
    """The table of steps: its `fields_of`, and then the steps to wait for."""
    table = table_of(plan.operations, machine_of(plan))
    width = max(1, *(len(step.waits) for step in table))
    return [step.numbers(width, plan.generators) for step in table]


def sizes(plan: Plan, rows: list[tuple[int, ...]]) -> dict[str, int]:
    """The constants that code needs to make room for a plan."""
    if isinstance(plan, Strategy):
        return {"stored": plan.stored}
    return {
        "stored": plan.stored,
        "leaves": plan.leaves,
        "cores": plan.cores,
        "slots": (plan.stored + 1) * plan.generators + machine_of(plan).costs.extra_points,
        "step_count": len(rows),
        "waits": len(rows[0]) - len(fields_of(plan.generators)),
        **({"generators": plan.generators} if plan.generators > 1 else {}),
    }
