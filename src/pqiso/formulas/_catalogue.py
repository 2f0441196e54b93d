"""The catalogue. A module of this package adds to it with the `formula` decorator, and no list.

    @formula("montgomery.xdbl", source="CLN 3", requires="C24 != 0")
    def xdbl(X: Element, Z: Element, A24p: Element, C24: Element) -> Pair: ...

To count a formula, each argument is taken for one field element. Further keywords name its sizes,
with their defaults, as in `k=255`. Each size is passed on as the argument of that name, unless
`inputs` is given. That is a function of the sizes which describes the arguments itself:

    inputs=lambda n: {"values": [ELEMENT] * n}, n=3
"""

from __future__ import annotations

import difflib
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import import_module
from typing import Any, TypeAlias, TypeVar

from .._util.coerce import as_int, describe, shown
from .._util.errors import InvalidParameters
from ._tracing.calls import signature_of, takes
from ._tracing.constants import cost_with_constants
from ._tracing.languages import as_html
from ._tracing.trace import ELEMENT, Cost, Trace, record

__all__ = ["ELEMENT", "LARGEST_DEGREE", "Element", "Elements", "Formula", "Pair", "formula"]

Element: TypeAlias = Any  # anything with + - * that accepts small ints
Pair: TypeAlias = tuple[Element, Element]
Elements: TypeAlias = tuple[Element, ...]
_Inputs: TypeAlias = Callable[..., Mapping[str, Any]]
_Arguments: TypeAlias = tuple[list[tuple[str, Any]], dict[str, Any]]  # as `record` takes them
_Function = TypeVar("_Function", bound=Callable[..., Any])

LARGEST_DEGREE, LARGEST_DIMENSION = 100_001, 8
# The sizes that are integers. At these limits a trace has a few million steps.
_LARGEST_SIZES = {
    "ell": LARGEST_DEGREE,
    "baby": 1000,
    "n": 1 << 16,
    "k": 1 << 10240,
    "g": LARGEST_DIMENSION,
}


@dataclass(frozen=True)
class Formula:
    """A catalogued formula. Call it with elements of any field.

    `source` says which paper it comes from, and `requires` states its preconditions.
    """

    name: str
    source: str
    requires: str
    _function: Callable[..., Any] = field(repr=False)
    _inputs: partial[Mapping[str, Any]] = field(repr=False)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        for index, name in self._integer_arguments:
            if index < len(args):
                args = (*args[:index], as_int(args[index], name), *args[index + 1 :])
            elif name in kwargs:
                kwargs[name] = as_int(kwargs[name], name)
        return self._function(*args, **kwargs)

    @cached_property
    def _integer_arguments(self) -> list[tuple[int, str]]:
        """The positions and names of the scalars and degrees, which are no field elements."""
        parameters = inspect.signature(self._function).parameters.values()
        return [(i, p.name) for i, p in enumerate(parameters) if p.annotation in (int, "int")]

    @property
    def __wrapped__(self) -> Callable[..., Any]:
        """The plain function, so that `inspect.signature` shows its arguments."""
        return self._function

    def __reduce__(self) -> tuple[Callable[[str], Formula], tuple[str]]:
        return get, (self.name,)

    @property
    def description(self) -> str:
        """What the formula computes, and the order of its results."""
        return inspect.getdoc(self._function) or ""

    @property
    def arguments(self) -> tuple[str, ...]:
        """The names of its arguments, in order."""
        return tuple(inspect.signature(self._function).parameters)

    @property
    def sizes(self) -> dict[str, Any]:
        """What the cost depends on, such as the degree `ell`, with the values behind `cost`."""
        return dict(self._inputs.keywords)

    @property
    def cost(self) -> Cost:
        """The field operations of one call, counted by running it at the default `sizes`."""
        return trace(self).cost

    def _repr_html_(self) -> str:
        return as_html(trace(self), self.name, describe_formula(self, {}))


def describe_formula(entry: Formula, sizes: Mapping[str, Any]) -> str:
    """What a heading says of a catalogued formula at those sizes."""
    fixed = [f"{name} = {shown(size)}" for name, size in (entry.sizes | dict(sizes)).items()]
    lines = [
        entry.description,
        f"Requires: {entry.requires}." if entry.requires else "",
        f"Source: {entry.source}.",
        f"Written out for {', '.join(fixed)}." if fixed else "",
    ]
    return "\n".join(filter(None, lines))


_FORMULAS: dict[str, Formula] = {}


def formula(
    name: str, *, source: str, requires: str = "", inputs: _Inputs = dict, **sizes: int
) -> Callable[[_Function], _Function]:
    """Enter a function in the catalogue as "family.name", and return it unchanged."""

    def register(function: _Function) -> _Function:
        if name in _FORMULAS and _FORMULAS[name]._function.__module__ != function.__module__:
            raise InvalidParameters(f"two formulas are named {name!r}")
        _FORMULAS[name] = Formula(name, source, requires, function, partial(inputs, **sizes))
        return function

    return register


def _load(prefix: str = "") -> None:
    """Import the modules whose name, or whose folder's name, starts with a formula's family."""
    package = sys.modules[__package__]
    for module in pkgutil.walk_packages(package.__path__, f"{__package__}."):
        if any(part.lstrip("_").startswith(prefix) for part in module.name.split(".")[2:]):
            import_module(module.name)


def names() -> list[str]:
    """The names of all catalogued formulas, sorted."""
    _load()
    return sorted(_FORMULAS)


def get(name: str) -> Formula:
    """The catalogued formula of that name."""
    if not isinstance(name, str):
        raise InvalidParameters(f"a formula's name must be a string, not {type(name).__name__}")
    if name not in _FORMULAS:
        _load(name.partition(".")[0])
    if name not in _FORMULAS and name not in names():
        close = [known for known in names() if known.endswith(f".{name}")]
        close = close or difflib.get_close_matches(name, names())
        hint = f"did you mean {' or '.join(close)}?" if close else "`pqiso formulas` lists them"
        raise InvalidParameters(f"unknown formula {name!r}; {hint}")
    return _FORMULAS[name]


def _arguments(function: Callable[..., Any], given: Mapping[str, Any]) -> _Arguments:
    parameters = signature_of(function).parameters
    for name in given.keys() - parameters.keys():
        raise InvalidParameters(f"the function has no argument {name!r}")
    positional: list[tuple[str, Any]] = []
    keywords: dict[str, Any] = {}
    for name, parameter in parameters.items():
        default = ELEMENT if parameter.default is parameter.empty else parameter.default
        if parameter.kind is parameter.VAR_POSITIONAL:
            if name not in given:
                raise InvalidParameters(f"cannot tell how many elements *{name} holds; give like=")
            positional += [(f"{name}[{i}]", item) for i, item in enumerate(given[name])]
        elif parameter.kind is parameter.KEYWORD_ONLY:
            keywords[name] = given.get(name, default)
        elif parameter.kind is not parameter.VAR_KEYWORD:
            positional.append((name, given.get(name, default)))
    return positional, keywords


def require_arguments(function: Callable[..., Any], like: Formula, count: int) -> None:
    """Refuse a function that cannot be called as `like` is, with `count` arguments."""
    if not takes(function, count):
        raise InvalidParameters(
            f"a formula like {like.name} must take ({', '.join(like.arguments)})"
        )


def _catalogued_arguments(entry: Formula, sizes: Mapping[str, Any]) -> _Arguments:
    for name in sizes.keys() - entry.sizes.keys():
        known = ", ".join(entry.sizes) or "none"
        raise InvalidParameters(f"{entry.name} has no size {name!r}; its sizes: {known}")
    checked = dict(sizes)
    for name, size in sizes.items():
        if name in _LARGEST_SIZES or hasattr(size, "__index__"):
            checked[name] = as_int(size, name)
        if name in _LARGEST_SIZES and abs(checked[name]) > _LARGEST_SIZES[name]:
            found, limit = describe(checked[name]), describe(_LARGEST_SIZES[name])
            raise InvalidParameters(f"{name} is {found}; a trace takes at most {limit}")
    return _arguments(entry._function, entry._inputs(**checked))


def trace(function: str | Callable[..., Any], /, *, like: str | None = None, **sizes: Any) -> Trace:
    """Run a formula on symbols and return the record: its cost, data-flow DAG and depth.

    `function` is a catalogued formula, its name, or any straight-line function of field
    elements. For a plain function, keywords give the arguments that are not field elements;
    with `like`, it takes the arguments and `sizes` of that catalogued formula instead.
    """
    if isinstance(function, str):
        function = get(function)
    if isinstance(function, Formula):
        return record(function._function, *_catalogued_arguments(function, sizes))
    if not callable(function):
        raise InvalidParameters(f"expected a formula or its name, not {type(function).__name__}")
    if like is None:
        return record(function, *_arguments(function, sizes))
    model = get(like)
    positional, _ = _catalogued_arguments(model, sizes)
    require_arguments(function, model, len(positional))
    return record(function, positional, {})


def cost(
    function: str | Callable[..., Any],
    /,
    *,
    like: str | None = None,
    curve_constants: Iterable[str] | None = None,
    **sizes: Any,
) -> Cost:
    """The field operations of one call. `like` and `sizes` are as for `trace`.

    `curve_constants` names the arguments that are fixed for a curve. Products by them then count
    as C instead of M, and work on them alone is left out, since it can be done beforehand.
    """
    steps = trace(function, like=like, **sizes)
    return steps.cost if curve_constants is None else cost_with_constants(steps, curve_constants)
