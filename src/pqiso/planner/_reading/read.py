"""Read strategies as people keep them: JSON, CSV, bare lists, and arrays pasted from source."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

from ..._util.coerce import as_bytes
from ..._util.errors import InvalidStrategy
from ..._util.text import decode_text, quoted
from ..._util.trees import MAX_LEAVES, as_leaves
from .. import _tables
from .._costs import COST_KEYS, MAX_GENERATORS, as_count
from .._operations import Placement
from .._scheduling.births import splits_of
from .._scheduling.replay import births_in
from .._scheduling.steps import TableRow, checked_order, stored_in
from .._strategy import Strategy
from .._writing.describe import FORMAT, VERSION
from . import read_csv
from .arrays import Array, arrays_of, stated_constant
from .tokens import (
    MAX_DEPTH,
    NEWLINE,
    Group,
    as_integer,
    integers_in,
    is_number,
    is_word,
    nested,
    tokens_of,
    too_much,
    without_comments,
)

MAX_BYTES = 1 << 24
MAX_TOKENS = 300_000
MAX_SCHEDULE_TOKENS = 3_000_000  # our own exports list every operation
_OPENING_TOKENS = 1000  # enough to see past the comments above a JSON object
_VERSIONS = {FORMAT: VERSION, _tables.FORMAT: _tables.VERSION}

_COMPANIONS = ("advance", "ladder_rows", "steps")
_NOT_VECTORS = (*COST_KEYS, *_COMPANIONS, "ladder_cost", "operations", "order", "costs")
_OUR_SCHEDULE = re.compile(r'"ladder_rows":|^kind,row,column,core,|pqiso-plan [0-9]+ \{')
_COST_NOTE = re.compile(r"^(?://|#) pqiso-plan ([0-9]{1,9}) (\{.*)", re.MULTILINE)
# What a terminal or a word processor adds: colours, and marks of no width.
_DECORATION = re.compile("[\u200b\ufeff]|\x1b\\[[0-9;]{0,20}[mK]")


class Document(NamedTuple):
    """A strategy, and whatever else its file says, as keywords of `schedule`."""

    strategy: Strategy
    costs: dict[str, Any]
    scheduling: dict[str, Any]


def _choose(names: Sequence[str], wanted: str | None) -> int:
    """Pick one of a file's lists, or say how to. The end of a dotted name is enough."""
    likely = [i for i, name in enumerate(names) if wanted in (None, name)]
    likely = likely or [i for i, name in enumerate(names) if name.endswith(f".{wanted}")]
    if len(likely) == 1:
        return likely[0]
    # A list that calls itself `strategy` or `vector` says that it is the one.
    prefix = "" if wanted is None else f"{wanted}."
    inside = {
        i: name.removeprefix(prefix) for i, name in enumerate(names) if name.startswith(prefix)
    }
    usual = set(read_csv.VECTOR_NAMES)
    declared = [i for i, rest in inside.items() if set(rest.strip().lower().split(".")) <= usual]
    if len(declared) == 1:
        return declared[0]
    if not names:
        raise InvalidStrategy("there is no list of integers")
    choices = [names[i] for i in likely] or names
    listed = ", ".join(repr(name[:60])[1:-1] or "(no name)" for name in choices[:30])
    listed += ", ..." * (len(choices) > 30)
    if not likely:
        raise InvalidStrategy(f"there is no list named {quoted(wanted or '')}, only {listed}")
    if len(set(choices)) == 1:
        raise InvalidStrategy(f"there are {len(likely)} lists of one name; keep only one")
    raise InvalidStrategy(f"there are several lists; choose one by name: {listed}")


def _integers(values: Any, what: str) -> list[int]:
    if not isinstance(values, list) or any(isinstance(value, list | dict) for value in values):
        raise InvalidStrategy(f"{what} must be a list of integers")
    return [v if type(v) is int else as_integer(str(v).strip(), i) for i, v in enumerate(values)]


def _plain(value: Any) -> Any:
    """Undo what other tools do to a number: 2.0 and "2" are 2."""
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,18}(\.[0-9]+)?", value):
        value = float(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _order(fields: dict[str, Any]) -> list[Placement] | None:
    """The schedule's own operations. A table of steps is checked for races and wrong slots."""
    for key in ("steps", "operations"):
        if not isinstance(fields.get(key, []), list):
            raise InvalidStrategy(f"{key} must be a list")
    if "steps" not in fields:
        listed = fields.get("operations")
        return listed and [read_csv.placement_of(op, i) for i, op in enumerate(listed)]
    generators = as_count(fields.get("generators", 1), "generators", 1, MAX_GENERATORS)
    steps = [TableRow.from_numbers(_integers(row, "a step"), generators) for row in fields["steps"]]
    needed = {
        "slots": 1 + max((max(step.source, step.target) for step in steps), default=0),
        "stored": stored_in(steps, generators),
    }
    for key, least in needed.items():
        _check_room(fields, key, least)
    return checked_order(steps, generators)


def _check_room(fields: dict[str, Any], key: str, least: int) -> None:
    if isinstance(stated := fields.get(key), int) and stated < least:
        raise InvalidStrategy(f"the file states that {key} is {stated}, but it must be {least}")


def _document(entries: list[int], fields: dict[str, Any]) -> Document:
    """`fields` holds what else is known, under the keys of our JSON."""
    fields = {key: _plain(value) for key, value in fields.items() if value is not None}
    if len(entries) > MAX_LEAVES:
        raise InvalidStrategy(f"the list is too long: the limit is {MAX_LEAVES} leaves")
    strategy = Strategy.from_table(entries) if entries[:1] == [0] else Strategy(entries)
    if fields.get("leaves", strategy.leaves) != strategy.leaves:
        stated = quoted(str(fields["leaves"]))[1:-1]
        raise InvalidStrategy(
            f"the file states {stated} leaves, but its entries make {strategy.leaves}"
        )
    costs = {key: fields[key] for key in COST_KEYS if key in fields}
    if ("mul_cost" in costs) != ("eval_cost" in costs):
        raise InvalidStrategy("the file must give both mul_cost and eval_cost, or neither")
    if isinstance(by_column := costs.get("curve_mul_cost"), dict):
        costs["curve_mul_cost"] = {_plain(column): cost for column, cost in by_column.items()}
    keys = ("advance", "ladder_rows", "sync_cost", "ladder_cost", "order", "generators")
    scheduling = {key: fields[key] for key in keys if key in fields}
    if order := _order(fields):
        scheduling["order"] = order
        costs.setdefault("cores", 1 + max(op.core for op in order))
        costs.setdefault("extra_points", max(0, *(-op.row for op in order)))
    if not scheduling:
        _check_room(fields, "stored", strategy.stored)
    if "ladder_cost" in scheduling:
        ladders = scheduling["ladder_cost"]
        if not isinstance(ladders, list) or len(ladders) != strategy.leaves:
            raise InvalidStrategy(f"ladder_cost must list {strategy.leaves} costs, one a row")
        scheduling["ladder_cost"] = ladders.__getitem__
    return Document(Strategy(strategy, **costs), costs, scheduling)


def _check_version(found: Any, known: int) -> None:
    if _plain(found) not in range(1, known + 1):
        shown = quoted(str(found))[1:-1]
        raise InvalidStrategy(
            f"the plan has version {shown}; this pqiso reads up to version {known}"
        )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise InvalidStrategy(f"the key {quoted(key)} is repeated")
        result[key] = value
    return result


def _json_object(text: str) -> dict[str, Any]:
    try:
        value: dict[str, Any] = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InvalidStrategy(f"the JSON is malformed: {error}") from None
    return value


def _json_lists(
    value: dict[str, Any], path: tuple[str, ...] = ()
) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    """(name, entries, the object around them). An object's "vector" goes by the object's name."""
    if len(path) > MAX_DEPTH:
        raise InvalidStrategy(f"brackets are nested more than {MAX_DEPTH} deep")
    if (kind := value.get("format")) in tuple(_VERSIONS):
        _check_version(value.get("version"), _VERSIONS[kind])
    if kind == _tables.FORMAT:
        value = _tables.plans_by_name(value)
    keys = [key for key, item in value.items() if isinstance(item, list | dict)]
    keys = [key for key in keys if key not in _NOT_VECTORS]
    for key in keys:
        if isinstance(value[key], dict):
            yield from _json_lists(value[key], (*path, key))
        elif path and len(keys) == 1 and key.lower() in read_csv.VECTOR_NAMES:
            yield ".".join(path), value[key], value
        else:
            yield ".".join((*path, key)), value[key], value


def _from_json(text: str, name: str | None, limit: int) -> Document:
    try:
        value = _json_object(text)
    except InvalidStrategy:  # comments, single quotes and trailing commas
        tokens = [token for token in tokens_of(text, limit) if token != NEWLINE]
        kept = [
            f'"{token[1:-1]}"' if token[0] == "'" else token
            for token, following in zip(tokens, [*tokens[1:], ""], strict=True)
            if not (token in (",", ";") and following in ("]", "}", ""))
        ]
        value = _json_object(" ".join(kept))
    lists = list(_json_lists(value))
    own = value.get("format") == FORMAT  # it holds one plan, so a name is only for the output
    _, entries, fields = lists[_choose([found[0] for found in lists], None if own else name)]
    return _document(_integers(entries, "a strategy"), fields)


def _from_source(text: str, tree: Group, arrays: list[Array], name: str | None) -> Document:
    companions = {f"{array.name}_{key}" for array in arrays for key in _COMPANIONS}
    vectors = [array for array in arrays if array.name not in companions]
    chosen = vectors[_choose([array.name for array in vectors], name)]
    if not chosen.name:
        for line in _lines(tree.items):
            if is_number(line[0]) and (chosen.group in line or not any(map(is_word, line))):
                raise InvalidStrategy("there are numbers outside the list's brackets")
    fields: dict[str, Any] = {
        key: stated_constant(tree, f"{chosen.name}_{key}")
        for key in ("stored", "slots", "leaves", "cores", "generators")
    }
    for key in _COMPANIONS:
        if found := [array for array in arrays if array.name == f"{chosen.name}_{key}"]:
            array = found[_choose([array.name for array in found], None)]
            fields[key] = array.rows() if key == "steps" else array.entries()
    # A schedule's costs are in the last note above its constants.
    if "steps" in fields and (place := re.search(rf"\b{re.escape(chosen.name)}_stored\b", text)):
        for version, costs in _COST_NOTE.findall(text, 0, place.start())[-1:]:
            _check_version(version, VERSION)
            fields.update(_json_object(costs))
    return _document(chosen.entries(), fields)


def _from_csv(rows: list[dict[str, str]], name: str | None) -> Document:
    if "kind" not in rows[0] or "row" not in rows[0]:
        return _document(read_csv.splits_in(rows, name), {})
    order = [read_csv.placement_of(row, index) for index, row in enumerate(rows)]
    leaves = as_leaves(1 + max(sum(op.result or op[1:3]) * (op.row >= 0) for op in order))
    vector, advance = splits_of(births_in(order, leaves))
    generators = read_csv.generators_in(rows, order)
    costs = read_csv.costs_in(rows, order, leaves, generators) if "cost" in rows[0] else {}
    ladders = sorted({op.row for op in order if op.kind == "ladder"})
    fields = {"advance": advance, "ladder_rows": ladders, "operations": rows}
    if generators > 1:
        costs["generators"] = generators
    return _document(list(vector), costs | fields)


def _lines(items: Sequence[str | Group]) -> list[list[str | Group]]:
    lines: list[list[str | Group]] = [[]]
    for item in items:
        if item == NEWLINE:
            lines.append([])
        else:
            lines[-1].append(item)
    return [line for line in lines if any(item not in (",", ";") for item in line)]


def _is_title(line: list[str | Group]) -> bool:
    """Words above a bare list, unless they are a name that entries follow."""
    first = next((item for item in line if is_word(item) or is_number(item)), None)
    last = [item for item in line if item not in (",", ";")][-2:]
    entries_follow = all(map(is_number, last)) or (line[-1] == "," and is_number(last[-1]))
    return first is None or (is_word(first) and len(str(first)) > 1 and not entries_follow)


def _bare_list(tree: Group) -> list[str | Group]:
    """The text without the titles above it and the name before it."""
    lines = _lines(tree.items)
    start = next((i for i, line in enumerate(lines) if not _is_title(line)), len(lines) - 1)
    items = [item for line in lines[start:] for item in (*line, NEWLINE)]
    if items and is_word(items[0]):
        return items[2:] if items[1] in ("=", ":=", ":", ",", ";") else items[1:]
    return items


def text_of(data: str | bytes) -> str:
    try:
        raw = data.encode(errors="replace") if isinstance(data, str) else as_bytes(data, "text")
    except ValueError as error:
        raise InvalidStrategy(str(error)) from None
    if len(raw) > MAX_BYTES:
        # A very long schedule is still readable from the recipe at the top of its JSON.
        head, mark, _ = raw[: MAX_BYTES // 16].partition(b',\n  "operations": [')
        if not mark or FORMAT.encode() not in head:
            raise InvalidStrategy(f"the text is too long: the limit is {MAX_BYTES >> 20} MiB")
        raw = head + b"}"
    text = _DECORATION.sub("", decode_text(raw))
    return text.replace("\u201c", '"').replace("\u201d", '"').replace("\u2212", "-")


def parse_document(data: str | bytes, name: str | None = None) -> Document:
    if not isinstance(name, str | None):
        raise InvalidStrategy(f"name must be a string, not {type(name).__name__}")
    text = text_of(data)
    limit = MAX_SCHEDULE_TOKENS if _OUR_SCHEDULE.search(text, 0, MAX_BYTES // 16) else MAX_TOKENS
    if 2 * text.count(",") > limit:
        raise too_much(limit)
    if re.match(r'\s*\{\s*"[^0-9]', text):
        return _from_json(text, name, limit)
    tokens = tokens_of(text, limit)
    opening = [token for token in tokens[:_OPENING_TOKENS] if token != NEWLINE]
    if opening[:1] == ["{"] and opening[2:3] == [":"]:
        return _from_json(text, name, limit)
    if (rows := read_csv.rows_of(without_comments(text), name)) is not None:
        return _from_csv(rows, name)
    tree = nested(tokens)
    if arrays := arrays_of(tree):
        return _from_source(text, tree, arrays, name)
    if name is not None:
        raise InvalidStrategy(f"there is no list named {quoted(name)}")
    if not (entries := integers_in(_bare_list(tree))):
        raise InvalidStrategy("there is no list of integers")
    return _document(entries, {})


def read_stream(stream: BinaryIO, name: str | None) -> Document:
    """Take enough of the stream to read it, or to know that it is too long."""
    return parse_document(stream.read(MAX_BYTES + 1), name)


def read_document(path: str | os.PathLike[str], name: str | None) -> Document:
    try:
        with open(os.fspath(path), "rb") as stream:
            return read_stream(stream, name)
    except InvalidStrategy as error:
        raise InvalidStrategy(f"{os.fspath(path)}: {error}") from None


def parse_strategy(text: str | bytes, name: str | None = None) -> Strategy:
    """Read JSON, CSV, a bare list, or an array in C, Go, Rust, Python, Sage or Magma.

    A list that starts with 0 is a per-size table. `name` picks one list of several. The costs are
    those that a JSON object or an exported schedule states, and otherwise 1.
    """
    return parse_document(text, name).strategy


def read_strategy(path: str | os.PathLike[str], name: str | None = None) -> Strategy:
    """Read a file that holds what `parse_strategy` takes."""
    return read_document(path, name).strategy
