"""One tokenizer for the C, Go, Rust, Python, Sage and Magma that strategies are kept in."""

import re
from typing import NamedTuple

from ..._util.errors import InvalidStrategy
from ..._util.text import quoted

MAX_DEPTH = 50
NEWLINE = "\n"

# `//` and `%` between two numbers are arithmetic. A spreadsheet's #N/A and the preprocessor's
# lines are not comments either: they stand where entries should, or decide which ones count.
_TOKEN = re.compile(
    r"""
    (?: [^\S\n]+ | \\\n | /\*.*?(?:\*/|\Z) | ```[^\n]*
      | (?: (?<![0-9])(?<![0-9][ ]) | (?!(?://|%)[ ]*[0-9]) ) (?://|%)[^\n]*
      | \#(?!N/A|[A-Z/0]+[!?]|(?:define|if|ifdef|ifndef|else|elif|endif)\b)[^\n]* )
    | (?P<token>
        "[^"\n]*" | (?<!\w)'[^'\n]*'(?!\w)
      | (?:(?<![\w)\]])[+-])? [0-9] (?:[eE][+-][0-9]|[\w.])*
      | \#[\w/!?]+ | \w+ | :?= | [-+*/!<>]= | \.\.\. | \n\s* | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_INTEGER = re.compile(
    r"([+-]?)(?:0x([0-9a-f]{1,18})|([0-9]{1,18})(?:\.0*)?)(?:[ul]{0,3}|r|_?[ui](?:8|16|32|64|size))",
    re.IGNORECASE,
)
_SCIENTIFIC = re.compile(r"[0-9](?:\.[0-9]*)?e\+?[0-9]{1,2}", re.IGNORECASE)
_CLOSING = {"[": "]", "{": "}", "(": ")"}


class Group(NamedTuple):
    """What stands between a pair of brackets."""

    opening: str
    items: "list[str | Group]"


def too_much(limit: int) -> InvalidStrategy:
    return InvalidStrategy(f"the text is too long: the limit is {limit} numbers, words and signs")


def tokens_of(text: str, limit: int) -> list[str]:
    """Numbers, words, strings, signs and line ends. Comments and spaces are left out."""
    tokens: list[str] = []
    for count, match in enumerate(_TOKEN.finditer(text)):
        if count > 2 * limit or len(tokens) > limit:
            raise too_much(limit)
        if token := match["token"]:
            tokens.append(NEWLINE if token[0] == NEWLINE else token)
    return tokens


def without_comments(text: str) -> str:
    return _TOKEN.sub(lambda match: match[0] if match["token"] or match[0].isspace() else " ", text)


def nested(tokens: list[str]) -> Group:
    """The whole text as a group with no brackets of its own."""
    stack = [Group("", [])]
    for token in tokens:
        if token in _CLOSING:
            if len(stack) > MAX_DEPTH:
                raise InvalidStrategy(f"brackets are nested more than {MAX_DEPTH} deep")
            stack.append(Group(token, []))
            stack[-2].items.append(stack[-1])
        elif token not in _CLOSING.values():
            stack[-1].items.append(token)
        elif _CLOSING.get(stack.pop().opening) != token:
            raise InvalidStrategy(f"a {token} closes nothing: is the list cut short?")
    if len(stack) > 1:
        raise InvalidStrategy(f"a {stack[-1].opening} is never closed: is the list cut short?")
    return stack[0]


def is_number(item: object) -> bool:
    return isinstance(item, str) and item.lstrip("+-\"'")[:1].isdigit()


def is_word(item: object) -> bool:
    return isinstance(item, str) and item.isidentifier()


def as_integer(token: str, index: int) -> int:
    token = token.strip("\"'")
    if match := _INTEGER.fullmatch(token):
        sign, hexadecimal, decimal = match.groups()
        return int(sign + hexadecimal, 16) if hexadecimal else int(sign + decimal)
    if _SCIENTIFIC.fullmatch(token) and float(token).is_integer():  # as numpy.savetxt writes
        return int(float(token))
    shown = quoted(token) if token else "empty"
    raise InvalidStrategy(f"the entry at index {index} is {shown}, not an integer")


def integers_in(items: "list[str | Group]") -> list[int]:
    """The entries of a list. Any line may begin or end with separators; no entry may be empty."""
    entries: list[int] = []
    separators, fresh_line = 0, True
    for item in items:
        if item in (",", ";", "|"):
            separators += 1
        elif item == NEWLINE:
            fresh_line = True
        else:
            token = item.opening if isinstance(item, Group) else item
            entries.append(
                as_integer("" if separators > 1 and not fresh_line else token, len(entries))
            )
            separators, fresh_line = 0, False
    return entries
