"""Write a plan as declarations in a programming language."""

import json
import keyword
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from ..._util.trees import Vector
from .._schedule import Plan, Schedule, machine_of
from .describe import FORMAT, cost_line, cost_model, sizes, step_rows, strategy_of, version_of
from .wording import headline, memory_line


class Language(NamedTuple):
    """`constant`, `array` and `table` are formats; the last two are followed by `closing`."""

    title: str
    comment: str
    constant: str
    array: str
    table: str
    closing: str
    reserved: str
    row: str = "[{}]"
    indent: str = " " * 4
    last_comma: str = ""


_PYTHON = Language(
    "Python",
    "#",
    "{name} = {value}",
    "{name} = [",
    "{name} = [",
    "]",
    " ".join(keyword.kwlist) + " __debug__",
)
_RUST = "#[allow(dead_code, non_upper_case_globals)]\npub "
LANGUAGES = {
    "c": Language(
        "C",
        "//",
        "#define {name} {value}",
        "const unsigned int {name}[{size}] = {{",
        "const int {name}[{size}][{width}] = {{",
        "};",
        """alignas alignof asm auto bool break case char const constexpr continue default do double
        else enum extern false float for goto if inline int long main nullptr register restrict
        return short signed sizeof static static_assert struct switch thread_local true typedef
        typeof typeof_unqual union unsigned void volatile while _Alignas _Alignof _Atomic _BitInt
        _Bool _Complex _Decimal32 _Decimal64 _Decimal128 _Generic _Imaginary _Noreturn _Pragma
        _Static_assert _Thread_local""",
        row="{{{}}}",
    ),
    "go": Language(
        "Go",
        "//",
        "const {name} = {value}",
        "var {name} = []uint32{{",
        "var {name} = [][{width}]int32{{",
        "}",
        """_ break case chan const continue default defer else fallthrough for func go goto if
        import init int32 interface main map package range return select struct switch type uint32
        var""",
        row="{{{}}}",
        indent="\t",
        last_comma=",",
    ),
    "rust": Language(
        "Rust",
        "//",
        _RUST + "const {name}: usize = {value};",
        _RUST + "const {name}: [u32; {size}] = [",
        _RUST + "static {name}: [[i32; {width}]; {size}] = [",
        "];",
        """_ Self abstract as async await become box break const continue crate do dyn else enum
        extern false final fn for gen if impl in let loop macro match mod move mut override priv pub
        ref return self static struct super trait true try type typeof unsafe unsized use virtual
        where while yield""",
        last_comma=",",
    ),
    "python": _PYTHON,
    "sage": _PYTHON._replace(title="Sage"),
    "magma": Language(
        "Magma",
        "//",
        "{name} := {value};",
        "{name} := [",
        "{name} := [",
        "];",
        """_ adj and assert assert2 assert3 assigned break by case cat catch clear cmpeq cmpne
        continue declare default delete diff div do elif else end eq error eval exists exit false
        for forall forward fprintf freeze function ge gt if iload import in intrinsic is join le
        load local lt meet mod ne not notadj notin notsubset or print printf procedure quit random
        read readi repeat require requirege requirerange restore return save sdiff select subset
        then time to true try until vprint vprintf vtime when where while xor""",
    ),
}
_LEGEND = """\
Each core runs its own steps in order. A step lists its core, its kind (0 multiplies,
1 evaluates, 2 constructs, 3 is a ladder), its row and column, the slot that it reads,
the slot that it writes, and the steps that must end first. -1 means no slot, or no step."""
_GENERATORS = """
Generator j starts in slot j, and a step lists its generator just before its waits. A
construction has a step for each: they hand over their points, and the last builds the isogeny."""


def wrapped(entries: Iterable[int], indent: str = " " * 4) -> str:
    text = ", ".join(map(str, entries))
    return textwrap.fill(text, 96, initial_indent=indent, subsequent_indent=indent)


def named_lists(plan: Plan, name: str) -> dict[str, Vector]:
    lists = {name: strategy_of(plan).vector}
    if isinstance(plan, Schedule):
        recipe = {f"{name}_advance": plan.advance, f"{name}_ladder_rows": plan.ladder_rows}
        lists.update({label: entries for label, entries in recipe.items() if entries})
    return lists


def as_source(language: Language, plan: Plan, name: str) -> str:
    rows = step_rows(plan) if isinstance(plan, Schedule) else []
    notes = [headline(plan), cost_line(plan), memory_line(plan)]
    if rows:  # the last note lets `pqiso plan --check` cost the table again
        notes += (_LEGEND + _GENERATORS * (machine_of(plan).generators > 1)).split("\n")
        notes.append(f"{FORMAT} {version_of(plan)} {json.dumps(cost_model(plan))}")
    lines = [f"{language.comment} {note}" for note in notes]
    for label, value in sizes(plan, rows).items():
        lines.append(language.constant.format(name=f"{name}_{label}", value=value))
    for label, entries in named_lists(plan, name).items():
        if not entries and language.title == "C":
            entries = (0,)  # C has no empty array; this is the per-size table of one leaf
        body = wrapped(entries, language.indent) + language.last_comma * bool(entries)
        lines += [language.array.format(name=label, size=len(entries)), body, language.closing]
    if rows:
        listed = (language.indent + language.row.format(", ".join(map(str, row))) for row in rows)
        lines += [
            language.table.format(name=f"{name}_steps", size=len(rows), width=len(rows[0])),
            ",\n".join(listed) + language.last_comma,
            language.closing,
        ]
    return "\n".join(lines)
