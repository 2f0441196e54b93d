"""Read a spreadsheet with a header: a column of splits, or a schedule's operations."""

import csv
from typing import Any

from ..._util.errors import InvalidStrategy
from ..._util.text import quoted
from .._costs import MAX_GENERATORS, as_count
from .._operations import EXTRA_ROW, Operation, Placement, dependency_graph
from .._scheduling.replay import as_placement
from .tokens import as_integer, is_number

VECTOR_NAMES = ("vector", "strategy", "split", "splits")
_HEADER_LINES = 50


def rows_of(text: str, name: str | None) -> list[dict[str, str]] | None:
    """The rows below the first line that is a header that we know, if there is one."""
    lines, wanted = text.split("\n"), {name.lower()} if name else set(VECTOR_NAMES)
    for number, line in enumerate(lines[:_HEADER_LINES]):
        delimiter = max(",;\t|", key=line.count)
        header = [cell.strip(" \t\"'").lower() for cell in line.split(delimiter, 1000)]
        known = wanted & set(header) or "first_leaf" in header or {"kind", "row"} <= set(header)
        if not known or any(map(is_number, header)):
            continue
        body = [row for row in lines[number + 1 :] if row.strip(' \t,;|"-:') and row != line]
        try:
            table = list(csv.reader(body, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InvalidStrategy(f"the CSV is malformed: {error}") from None
        if not table:
            raise InvalidStrategy("there is a header, but no entries below it")
        if any(header.count(title) > 1 for title in wanted):
            raise InvalidStrategy("there are several columns of one name; keep only one")
        used = wanted | {"leaves", "cost", "stored", "sync_cost", "generators", *Operation._fields}
        places = {title: i for i, title in enumerate(header) if title in used}
        return [
            {title: row[i].strip(" \t'") if i < len(row) else "" for title, i in places.items()}
            for row in table
        ]
    return None


def splits_in(rows: list[dict[str, str]], name: str | None) -> list[int]:
    titles = [title for title in ((name.lower(),) if name else VECTOR_NAMES) if title in rows[0]]
    if not titles:
        raise InvalidStrategy(f"there is no column named {quoted(name) if name else 'split'}")
    if len(titles) > 1:
        raise InvalidStrategy(f"there are several columns; choose one by name: {', '.join(titles)}")
    entries = [as_integer(row[titles[0]], index) for index, row in enumerate(rows)]
    stated = rows[0].get("leaves", "")
    # A list that is cut short can still be a valid strategy.
    if entries[0] and is_number(stated) and as_integer(stated, 0) != len(entries) + 1:
        raise InvalidStrategy(
            f"row 1 splits {stated} leaves, but {len(entries)} rows make {len(entries) + 1}"
        )
    return entries


def placement_of(fields: Any, index: int) -> Placement:
    """An operation as the CSV and the JSON of a schedule list it."""
    if not isinstance(fields, dict) or not fields.keys() >= {"kind", "row", "column", "core"}:
        raise InvalidStrategy("each of the operations needs a kind, a row, a column and a core")
    row, column, core = (as_integer(str(fields[key]), index) for key in ("row", "column", "core"))
    point = None if fields.get("point") in (None, "") else as_integer(str(fields["point"]), index)
    if row == EXTRA_ROW:
        row, point = row - (point or 0), None
    return as_placement((fields["kind"], row, column, core, point))


def _number(row: dict[str, str], title: str) -> float:
    try:
        value = float(row[title])
    except ValueError:
        raise InvalidStrategy(f"the {title} {quoted(row[title])} is not a number") from None
    return int(value) if value.is_integer() else value


def _shared(rows: list[dict[str, str]], title: str) -> float:
    if len({_number(row, title) for row in rows}) > 1:
        raise InvalidStrategy(f"{title} must be the same in every row")
    return _number(rows[0], title)


def generators_in(rows: list[dict[str, str]], order: list[Placement]) -> int:
    """The number that the file states, or else the number that its operations name."""
    named = 1 + max(op.generator or 0 for op in order)
    if "generators" not in rows[0]:
        return named
    return as_count(_shared(rows, "generators"), "generators", named, MAX_GENERATORS)


def _sync_cost(rows: list[dict[str, str]], order: list[Placement], leaves: int) -> float | None:
    """Exports of version 0.1 have no such column, but their shortest hand-over shows the cost."""
    if "sync_cost" in rows[0]:
        return _shared(rows, "sync_cost")
    if not {"start", "stored"} <= rows[0].keys():
        return None
    costs = {
        op.at(_number(row, "start")): _number(row, "cost")
        for row, op in zip(rows, order, strict=True)
    }
    edges = dependency_graph(costs.items(), leaves).edges
    gaps = [b.start - a.start - costs[a] for a, b in edges if a.core != b.core]
    return max(0, round(min(gaps, default=0), 9)) or None


def costs_in(
    rows: list[dict[str, str]], order: list[Placement], leaves: int, generators: int
) -> dict[str, Any]:
    """The costs that a schedule's operations were given. Those of unused ones do not matter."""
    seen: dict[str, dict[int, float]] = {"mul": {}, "eval": {}, "construct": {}, "ladder": {}}
    for row, op in zip(rows, order, strict=True):
        cost = _number(row, "cost")
        if generators > 1 and op.row < 0:  # a generator pays a share, but an extra point pays all
            cost /= generators
        place = {"mul": leaves - 1 - op.row, "ladder": op.row}.get(op.kind, op.column)
        if seen[op.kind].setdefault(place, cost) != cost:
            raise InvalidStrategy("these operations' costs depend on the curve; read their JSON")
    costs: dict[str, Any] = {"sync_cost": _sync_cost(rows, order, leaves)}
    for kind, default in (("mul", 1), ("eval", 1), ("construct", 0)):
        least = min(seen[kind].values(), default=default)
        shares = 1 if kind == "construct" else generators
        costs[f"{kind}_cost"] = [seen[kind].get(place, least) * shares for place in range(leaves)]
    if ladders := {row: share * generators for row, share in seen["ladder"].items()}:
        costs["ladder_cost"] = list(map(ladders.get, range(leaves)))
    return costs
