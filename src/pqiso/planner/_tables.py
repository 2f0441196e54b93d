"""The files that `pqiso tables` writes, each with many plans."""

import json
from itertools import groupby, islice, repeat
from typing import Any

from .._util.errors import InvalidStrategy
from .._util.trees import MAX_LEAVES

FORMAT, VERSION = "pqiso-strategy-tables", 1


def _runs(values: Any) -> Any:
    """A number as it is, or a tuple of values as a list of [run length, value]."""
    if not isinstance(values, tuple):
        return values
    return [[len(list(run)), value] for value, run in groupby(values)]


def _row(table: dict[str, Any]) -> str:
    costs = {key: _runs(cost) for key, cost in table["costs"].items()}
    degrees = {"degrees": _runs(table["degrees"])} if "degrees" in table else {}
    return json.dumps(table | degrees | {"costs": costs}, separators=(",", ":"))


def tables_text(parameters: str, field: str, tables: list[dict[str, Any]]) -> str:
    """The file of a named set, whose costs count the products in `field`."""
    unit = f"products in {field}; a cost by position is a list of [run length, cost]"
    header = {"format": FORMAT, "version": VERSION, "generator": "pqiso tables"}
    header.update(parameters=parameters, unit=unit)
    lines = [f'  "{key}": {json.dumps(value)},' for key, value in header.items()]
    rows = ",\n".join(f"    {_row(table)}" for table in tables)
    return "\n".join(["{", *lines, '  "tables": [', rows, "  ]", "}\n"])


def _expanded(runs: Any) -> Any:
    """The inverse of `_runs`."""
    if not isinstance(runs, list):
        return runs
    values = (value for length, item in runs for value in repeat(item, length))
    return list(islice(values, MAX_LEAVES + 1))


def _plan(table: dict[str, Any]) -> dict[str, Any]:
    costs = {key: _expanded(cost) for key, cost in table["costs"].items()}
    if "ladder_cost" in costs:  # a table keeps the cost of only the ladders that it uses
        rows = map(str, range(len(table["strategy"]) + 1))
        costs["ladder_cost"] = list(map(costs["ladder_cost"].get, rows))
    return {**table, **costs, "degrees": _expanded(table.get("degrees"))}


def _name(table: dict[str, Any]) -> str:
    parts = table.get("party"), table["phase"], table["packed"] and "packed", str(table["cores"])
    return "_".join(filter(None, parts))


def plans_by_name(document: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each table under a name such as bob_exchange_2, or alice_public_key_packed_1."""
    try:
        return {_name(table): _plan(table) for table in document["tables"]}
    except KeyError as error:
        raise InvalidStrategy(f"the tables are damaged: an entry {error} is missing") from None
    except (AttributeError, OverflowError, TypeError, ValueError):
        raise InvalidStrategy("the tables are damaged: an entry is malformed") from None
