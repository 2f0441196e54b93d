"""Recognise the plans, tables and pictures that pqiso wrote, which it may replace unasked.

The whole file must be ours. An export that was pasted into a program, or a picture that was edited,
belongs to the user.
"""

import hashlib
import re
import zlib

_NUMBER = r"[-+.\deinf]+"
_HEADLINE = rf"(?:Strategy|Schedule) for \d+ lea(?:f|ves) on \d+ cores?, cost {_NUMBER}"
_MEMORY = r"It needs room for \d+ saved points?(?: for each generator)?\."
_COSTS = rf"(?:(?:\w+|main ladder) (?:by position|{_NUMBER}),? ?)*"
_ENTRIES = r"[-\d\s,;{}\[\]]*"
_JSON_KEYS = (
    r"version|leaves|\w+_cost|cores|extra_points|degrees|cost|vector|stored|slots|step_count|waits|"
    "advance|ladder_rows|lower_bound|proved_optimal|operations|steps|multiplications|evaluations|"
    "rounds|generators?|parameters|unit|tables"
)

# For each kind of text: how it begins, and what each later line may be.
_TEXTS = (
    (
        r'\{\n  "format": "pqiso-(?:plan|strategy-tables)",\n',
        rf'  "(?:{_JSON_KEYS})": .*|    [{{\[].*|  \],?|\}}|',  # a list may be empty
    ),
    (
        r"(?:first_leaf,leaves,split|kind,row,column,core,start,point,cost)"
        r"(?:,stored)?(?:,sync_cost)?(?:,generators)?\n",
        r"(?:mul|eval|construct|ladder)?[-+.\de,]*",
    ),
    (
        rf"(?://|#) {_HEADLINE}\n(?://|#) {_COSTS}\n(?://|#) {_MEMORY}\n"
        r"(?:(?://|#) Each core runs .*\n.*\n.*\n"
        r"(?:(?://|#) Generator j starts .*\n.*\n)?(?://|#) pqiso-plan .*\n)?"
        r"(?:#\[allow\(.*\n)?(?:#define |const |pub const )?(?P<name>\w+)_stored\b",
        r"(?:(?:#define|(?:pub )?const(?: unsigned)?(?: int)?|pub static|var) )?NAME"
        r"(?:_(?:leaves|cores|slots|step_count|waits|generators|advance|ladder_rows|steps))?\b"
        rf"(?:[-\d\s,;:={{}}\[\]]|usize|[ui]32|u?int32)*|(?:: usize)?(?: :?=)?{_ENTRIES}"
        r"|#\[allow\(dead_code, non_upper_case_globals\)\]",
    ),
    (
        rf"% {_HEADLINE}\n% {_MEMORY}\n",
        r"\\definecolor\{pqisocore.*|\\(?:begin|end)\{tikzpicture\}.*|  line cap=round\]"
        r"|  core \d+/\.style=\{draw=pqisocore\d+\},|  \\draw\[core \d+\] [-\d(), ]*;"
        r"|  \\(?:draw|fill) [\d(),]* circle\[radius=[\d.]+pt\];",
    ),
    (
        rf'digraph "\w+" \{{\n  label="{_HEADLINE}\. {_MEMORY}";\n  node .*\n',
        r"  (?:mul|eval|construct|ladder)_.*;|\}",
    ),
    (
        r'<\?xml .*\?>\n<graphml .*\n(?:  <key .*\n)*  <key .*"stored".*\n  <key .*"leaves".*\n',
        r'  <graph edgedefault="directed">| +<(?:node id|edge source)="[a-z]+_\w+".*'
        r'| +<data key="d\d">[^<]*</data>| *</(?:node|graph|graphml)>',
    ),
    (
        rf"{_HEADLINE}(?:, lower bound {_NUMBER}(?:: proved optimal)?)?\n{_COSTS}\n{_MEMORY}\n"
        r"(?:(?:Costs are nanoseconds|As the thesis counts|Only the schedule is).*\.\n)*"
        r"\nplan +cost +ratio [a-z ]*stored\n[- ]+\n"
        rf"(?:[-a-z]+(?: optimum|, scheduled)?(?: +{_NUMBER}){{5,6}}\n)+",
        rf"\S+ = \[|{_ENTRIES}",
    ),
)
_PNG_END = 12  # the bytes of the chunk that must come last


def _is_our_text(text: str) -> bool:
    for opening, line in _TEXTS:
        if found := re.match(opening, text):
            pattern = re.compile(line.replace("NAME", found.groupdict().get("name", "")))
            *lines, unfinished = text[found.end() :].split("\n")
            return not unfinished and all(map(pattern.fullmatch, lines))
    return False


def sealed(picture: bytes) -> bytes:
    """A PNG, SVG or PDF with a last comment that holds its own digest."""
    digest = hashlib.sha256(picture).hexdigest().encode()
    if picture.startswith(b"\x89PNG"):
        chunk = b"tEXtpqiso\0" + digest
        framed = (len(chunk) - 4).to_bytes(4, "big") + chunk + zlib.crc32(chunk).to_bytes(4, "big")
        return picture[:-_PNG_END] + framed + picture[-_PNG_END:]
    form = b"%%pqiso %s\n" if picture.startswith(b"%PDF") else b"<!-- pqiso %s -->\n"
    return picture + form % digest


def _is_our_picture(data: bytes) -> bool:
    seal_bytes = len(sealed(data[:_PNG_END])) - _PNG_END
    after = data[-_PNG_END:] if data.startswith(b"\x89PNG") else b""
    return sealed(data[: -seal_bytes - len(after)] + after) == data


def written_by_pqiso(data: bytes) -> bool:
    """Whether the bytes are a plan, a table or a picture of ours, and nothing more."""
    return _is_our_picture(data) or _is_our_text(data.decode("latin-1"))
