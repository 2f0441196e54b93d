"""Find the arrays and constants that source code declares. Nothing is evaluated, or guessed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..._util.errors import InvalidStrategy
from ..._util.text import quoted
from .tokens import NEWLINE, Group, as_integer, integers_in, is_number, is_word

_ASSIGNMENTS = ("=", ":=", ":", "+=", "*=")
_ENDS = (",", ";", NEWLINE)
# Calls that keep a list as it is.
_WRAPPERS = {"array", "asarray", "c", "list", "Sequence", "Strategy", "tuple", "vector", "Vector"}
_MUTATORS = {"append", "extend", "insert", "pop", "push", "remove", "reverse", "sort"}
_LOOK_BACK = 24  # tokens of a declaration

Items = Sequence[str | Group]


class Array(NamedTuple):
    """`name` has the names of the structures around it, as in params.A.strategy."""

    name: str
    group: Group
    size: int | None = None
    doubt: str = ""  # why its value may not be its entries

    def entries(self) -> list[int]:
        items = self.group.items
        if "|" in items and not is_number(items[0]):  # Magma's [ Integers() | 1, 2 ]
            items = items[items.index("|") + 1 :]
        if items[:1] == items[-1:] == ["*"]:  # and its [* 1, 2 *]
            items = items[1:-1]
        label = quoted(self.name) if self.name else "the list"
        if self.doubt:
            raise InvalidStrategy(f"{label} {self.doubt}; give its entries alone")
        if len(items) == 3 and items[1] == ";":
            raise InvalidStrategy(f"{label} may repeat one entry, as in Rust; write them all out")
        entries = integers_in(items)
        for item in items if self.group.opening == "{" else ():
            if isinstance(item, str) and item[0] == "0" and item.isdigit() and int(item) > 7:
                raise InvalidStrategy(f"{label} holds {item}, which C and Go take for octal")
        if self.size not in (None, len(entries)):
            raise InvalidStrategy(
                f"{label} is declared with {self.size} entries, but has {len(entries)}"
            )
        return entries

    def rows(self) -> list[list[int]]:
        rows = [item for item in self.group.items if item not in _ENDS]
        if not all(isinstance(row, Group) for row in rows):
            raise InvalidStrategy(f"{quoted(self.name)} must be a table with a row for each step")
        return [integers_in(row.items) for row in rows if isinstance(row, Group)]


def _is_square(item: object) -> bool:
    return isinstance(item, Group) and item.opening == "["


def _stated_size(items: Items) -> int | None:
    """The 7 of C's `s[7]`, Go's `[7]uint32` or Rust's `[u32; 7]`."""
    for item in items:
        if isinstance(item, Group) and item.opening == "[" and item.items[-2:-1] in ([], [";"]):
            last = item.items[-1] if item.items else ""
            return (
                int(last) if isinstance(last, str) and last.isdecimal() and len(last) < 9 else None
            )
    return None


def _declared_name(left: Items) -> str:
    """The name in what stands before an assignment sign."""
    if ":" in left[1:]:  # Rust's and Python's `name: type`
        left = left[: left.index(":", 1)]
    elif "var" in left[:-1]:  # Go's `var name type`
        left = left[: left.index("var") + 2]
    names = [item.strip("\"'") for item in left if isinstance(item, str)]
    return names[-1] if names else ""


def _is_constructor(between: Items, group: Group) -> bool:
    """Whether what stands between the sign and the brackets only gives the list a type."""
    words = [item for item in between if item not in ("&", "\\", ".", "!", "*")]
    if not words or group.opening == "{":  # a Go type, or a C cast
        return all(is_word(item) or isinstance(item, Group) for item in words)
    if not all(map(is_word, words)):
        return False
    return words[-1] in _WRAPPERS if group.opening == "(" else words == ["vec"]


def _holds_entries(group: Group) -> bool:
    numbers = sum(map(is_number, group.items))
    if any(item in _ASSIGNMENTS for item in group.items):
        return False
    if group.opening == "(":
        return numbers > 1 or (numbers > 0 and "," in group.items)
    return numbers > 0 or all(item == NEWLINE for item in group.items)


def _statement_before(items: Items, index: int) -> Items:
    start = index
    while start > max(index - _LOOK_BACK, 0) and items[start - 1] not in (",", ";"):
        if items[start - 1] == NEWLINE and (start < 2 or items[start - 2] not in _ASSIGNMENTS):
            break
        start -= 1
    return [item for item in items[start:index] if item != NEWLINE]


def _arrays_in(outer: Group, path: str, doubt: str, is_value: bool) -> Iterator[Array]:
    """`is_value` says that `outer` is assigned or stands alone, so the lists in it are data."""
    items = outer.items
    for index, group in enumerate(items):
        if not isinstance(group, Group):
            continue
        before, after = _statement_before(items, index), items[index + 1 : index + 3]
        signs = [i for i, item in enumerate(before) if item in _ASSIGNMENTS]
        if before[:1] == ["#define"] and len(before) == 2:
            before, signs = [before[1], "="], [1]
        left, between = (before[: signs[-1]], before[signs[-1] + 1 :]) if signs else ([], before)
        follower = after[0] if after else NEWLINE
        body = [item for item in after if isinstance(item, Group) and item.opening == "{"]
        is_type = is_word(follower) and (body or after[1:] == ["="]) and not group.items[1:]
        if (
            follower in _ASSIGNMENTS
            or is_type
            or (_is_square(follower) and (before or not group.items))
        ):
            continue  # a type, or a size
        name = ".".join(filter(None, (path, _declared_name(left))))
        plain = _is_constructor(between, group)
        # A title may stand before a list on its own, but a subscript is not a list.
        titled = not signs and not outer.opening and len(group.items) > 2 and group.opening != "("
        titled = titled and all(map(is_word, before))
        is_block = group.opening == "{" and bool(before) and not _is_square(before[0])
        data = bool(signs) or titled or (is_value and plain and not is_block)
        own_doubt = doubt
        if signs and before[signs[-1]] in ("+=", "*="):
            own_doubt = "is changed after it is declared"
        elif data and (follower not in _ENDS or not (plain or titled)):
            own_doubt = "is part of an expression"
        if _holds_entries(group):
            if data and (plain or titled or (len(group.items) > 2 and group.opening != "(")):
                yield Array(name, group, _stated_size([*left, *between]), own_doubt)
        elif name.endswith("_steps") and signs:
            yield Array(name, group)
        else:
            yield from _arrays_in(group, name, own_doubt, data)


def _changed_names(group: Group) -> Iterator[str]:
    """The s of `s[3] = 1` and of `s.append(1)`."""
    items = [*group.items, NEWLINE, NEWLINE, NEWLINE]
    for i, item in enumerate(group.items):
        if isinstance(item, Group):
            yield from _changed_names(item)
        elif is_word(item):
            first, second, third = items[i + 1 : i + 4]
            assigned = _is_square(first) and second in _ASSIGNMENTS and is_number(third)
            if assigned or (first == "." and isinstance(second, str) and second in _MUTATORS):
                yield item


def arrays_of(text: Group) -> list[Array]:
    changed = set(_changed_names(text))
    return [
        array._replace(doubt="is changed after it is declared") if array.name in changed else array
        for array in _arrays_in(text, "", "", True)
    ]


def stated_constant(text: Group, name: str) -> int | None:
    """The value in `#define name 7`, `name = 7` or `name: usize = 7`."""
    for index, item in enumerate(text.items):
        if item == name:
            rest = [
                t for t in text.items[index + 1 : index + 5] if t not in ("=", ":=", ":", "usize")
            ]
            if rest and isinstance(rest[0], str) and is_number(rest[0]):
                return as_integer(rest[0], 0)
    return None
