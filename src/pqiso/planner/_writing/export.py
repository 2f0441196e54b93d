"""Write a strategy or a schedule as data, source code or a graph."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..._util.coerce import as_choice
from ..._util.errors import InvalidParameters
from ..._util.trees import subtrees
from .._operations import Operation
from .._schedule import Plan, Schedule, machine_of
from .._strategy import Strategy
from .describe import FORMAT, as_plan, cost_model, sizes, step_rows, strategy_of, version_of
from .drawing import as_tikz
from .source import LANGUAGES, as_source
from .wording import headline, memory_line, number


def _json(plan: Plan, _name: str) -> str:
    fields: dict[str, Any] = {"format": FORMAT, "version": version_of(plan), "leaves": plan.leaves}
    fields.update(cost_model(plan), cost=plan.cost, vector=strategy_of(plan).vector)
    tables: dict[str, Sequence[object]] = {}
    if isinstance(plan, Schedule):
        rows = step_rows(plan)
        fields.update(sizes(plan, rows), advance=plan.advance, ladder_rows=plan.ladder_rows)
        fields.update(lower_bound=plan.lower_bound, proved_optimal=plan.proved_optimal)
        tables = {"operations": [op._asdict() for op in plan.operations], "steps": rows}
    else:
        counts = ("multiplications", "evaluations", "rounds", "stored")
        fields.update({count: getattr(plan, count) for count in counts})
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in fields.items()]
    for key, table in tables.items():
        listed = ",\n".join(f"    {json.dumps(row)}" for row in table)
        lines.append(f'  "{key}": [\n{listed}\n  ]')
    return "{\n" + ",\n".join(lines) + "\n}"


def _csv(plan: Plan, _name: str) -> str:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    shared: dict[str, float] = {"stored": plan.stored}
    if isinstance(plan, Strategy):
        header = ("first_leaf", "leaves", "split")
        rows = list(subtrees(plan.vector)) or [(0, 1, 0)]  # the per-size table of one leaf
    else:
        machine = machine_of(plan)
        header, shared["sync_cost"] = (*Operation._fields, "cost"), machine.sync
        if machine.generators > 1:  # the operations of a single leaf need not name any
            shared["generators"] = machine.generators
        durations = machine.durations(plan.operations)
        rows = [(*op, cost) for op, cost in zip(plan.operations, durations, strict=True)]
        rows = rows or [(*Operation("construct", 0, 0, 0, 0), 0)]  # one leaf, at no cost
    lines = [(*header, *shared), *((*row, *shared.values()) for row in rows)]
    return "\n".join(",".join("" if cell is None else str(cell) for cell in row) for row in lines)


def _label(operation: Operation) -> str:
    kind, row, column, _, _, point = operation
    if row < 0:
        return f"{kind}_extra{point}_{column}"
    return f"{kind}_{row}_{column}" + ("" if point is None else f"_generator{point}")


def _graphml(plan: Plan, _name: str) -> str:
    import networkx

    graph = networkx.relabel_nodes(plan.to_dag(), _label)
    graph.graph["stored"] = plan.stored
    for _, fields in graph.nodes(data=True):  # an attribute has one type throughout
        fields.update(start=float(fields["start"]), cost=float(fields["cost"]))
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *networkx.generate_graphml(graph)])


def _dot(plan: Plan, name: str) -> str:
    graph = plan.to_dag()
    lines = [
        f'digraph "{name}" {{',
        f'  label="{headline(plan)}. {memory_line(plan)}";',
        "  node [shape=box, style=filled, colorscheme=set312];",
    ]
    for op in graph:
        label = f"{_label(op).replace('_', ' ')}\\ncore {op.core} at {number(op.start)}"
        lines.append(f'  {_label(op)} [label="{label}", fillcolor={op.core % 12 + 1}];')
    lines += [f"  {_label(before)} -> {_label(after)};" for before, after in graph.edges]
    return "\n".join([*lines, "}"])


WRITERS: dict[str, Callable[[Plan, str], str]] = {
    "json": _json,
    "csv": _csv,
    **{key: partial(as_source, language) for key, language in LANGUAGES.items()},
    "tikz": as_tikz,
    "graphml": _graphml,
    "dot": _dot,
}


def check_name(name: object, format: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise InvalidParameters(f"the name {name!r} must be an identifier")
    if format in LANGUAGES and name in LANGUAGES[format].reserved.split():
        raise InvalidParameters(f"the name {name!r} is reserved in {LANGUAGES[format].title}")


def export(plan: Plan, format: str = "json", name: str = "strategy") -> str:
    """The plan as text, which also says how many saved points it needs.

    The formats are "json" and "csv"; the languages "c", "go", "rust", "python", "sage" and "magma",
    in which `name` names the array; the picture "tikz"; and the graphs "graphml" and "dot". In JSON
    and in the languages, a schedule comes with a table of steps that threads can run.
    """
    writer = WRITERS[as_choice(format, "format", WRITERS)]
    check_name(name, format)
    return writer(as_plan(plan), name) + "\n"
