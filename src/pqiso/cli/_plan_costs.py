"""The values that the flags of `pqiso plan` take: costs in all their forms, and degrees."""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from .._util.errors import InvalidStrategy
from .._util.text import quoted
from .._util.trees import MAX_LEAVES
from ..planner._internal import read_cost_cells

_Key = TypeVar("_Key")


def number(text: str) -> float:
    try:
        return int(text) if re.fullmatch(r"\s*[+-]?[0-9]+\s*", text) else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected a number, as 27.8, not {quoted(text)}"
        ) from None


def _once_each(pairs: Iterable[tuple[_Key, Any]], what: str) -> dict[_Key, Any]:
    result: dict[_Key, Any] = {}
    for key, value in pairs:
        if key in result:
            raise argparse.ArgumentTypeError(f"{what} {key} is given twice")
        result[key] = value
    return result


def _price(text: str) -> Any:
    """A number, or counts of field operations such as 4M+2S+4a."""
    terms = [re.fullmatch(r"\s*([0-9]{1,9})([MSCaI])\s*", term) for term in text.split("+")]
    if not all(terms):
        return number(text)
    from ..formulas import Cost

    return Cost(**_once_each(((term[2], int(term[1])) for term in terms if term), "the count of"))


def _by_key(text: str, what: str, example: str, price: Callable[[str], Any]) -> dict[int, Any]:
    try:
        pairs = [item.split(":") for item in text.strip(", ").split(",")]
        return _once_each([(int(key), price(value)) for key, value in pairs], what)
    except ValueError:
        message = f"expected costs by {what}, as {example}, not {quoted(text)}"
        raise argparse.ArgumentTypeError(message) from None


class CostFile(list[Any]):
    """Costs by position, with the path that they were read from."""

    path: str


def files_in(values: Iterable[Any]) -> Iterator[str]:
    """The paths of the files of costs among some parsed arguments."""
    for value in values:
        if isinstance(value, CostFile):
            yield value.path
        elif isinstance(value, dict):
            yield from files_in(value.values())


def _from_file(path: str) -> list[Any]:
    try:
        cells = read_cost_cells(path)
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{path}: {error.strerror}") from None
    except InvalidStrategy as error:
        raise argparse.ArgumentTypeError(f"{path}: {error}") from None
    costs = CostFile()
    costs.path = path
    for cell in cells:
        try:
            costs.append(_price(cell))
        except argparse.ArgumentTypeError as error:
            raise argparse.ArgumentTypeError(f"{path}: position {len(costs)}: {error}") from None
    return costs


def cost(text: str) -> Any:
    if text.startswith("@"):
        return _from_file(text[1:])
    return _by_key(text, "degree", "3:12,5:21", _price) if ":" in text else _price(text)


def cost_by_curve(text: str) -> dict[int, Any]:
    def price(value: str) -> Any:
        return None if value.strip().lower() == "none" else cost(value)

    return _by_key(text, "column", "0:32,5:none", price)


def weights(text: str) -> dict[str, float]:
    pairs = [re.split("[:=]", item) for item in text.strip(", ").split(",")]
    if any(len(pair) != 2 for pair in pairs):
        raise argparse.ArgumentTypeError(f"expected weights, as S=0.8,a=0.05, not {quoted(text)}")
    return _once_each(((unit.strip(), number(value)) for unit, value in pairs), "the weight")


def size(text: str) -> tuple[float, ...]:
    return tuple(map(number, re.split("[x,]", text)))


def degrees(text: str) -> list[int]:
    degrees: list[int] = []
    for item in re.split(r"[\s,]+", text.strip(", ")):
        match = re.fullmatch(r"([0-9]{1,30})(?:(?:[x^]|\*\*)([0-9]{1,30}))?", item)
        if not match or int(match[2] or 1) == 0:
            raise argparse.ArgumentTypeError(f"expected degrees, as 3^70,5^45, not {item!r}")
        if len(degrees) + int(match[2] or 1) > MAX_LEAVES:
            raise argparse.ArgumentTypeError(f"the limit is {MAX_LEAVES} leaves")
        degrees += [int(match[1])] * int(match[2] or 1)
    return degrees
