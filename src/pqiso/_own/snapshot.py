"""A formula of a `ChainModel`, fixed as it was when we traced it."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from .. import formulas
from .._util.errors import InvalidParameters
from ..formulas._tracing.calls import name_of, signature_of
from ..formulas._tracing.trace import ELEMENT, Trace, record
from .own_formulas import traced


def _arguments(function: Callable[..., Any]) -> tuple[int, bool]:
    """How many it needs, and whether it takes *args too. No coordinate replaces a default."""
    plain = function.__wrapped__ if isinstance(function, formulas.Formula) else function
    listed = signature_of(plain).parameters.values()
    needed = [parameter for parameter in listed if parameter.default is parameter.empty]
    for parameter in needed:
        if parameter.kind is parameter.KEYWORD_ONLY:
            raise InvalidParameters(
                f"{name_of(function)} must take coordinates by position, but its argument "
                f"{parameter.name!r} is keyword-only"
            )
    kinds = [parameter.kind for parameter in needed]
    star = inspect.Parameter.VAR_POSITIONAL
    return sum(kind < star for kind in kinds), star in kinds


class Snapshot:
    """A function with named arguments is traced at once, and then forgotten. One that takes *args
    is kept, and traced once for each number of arguments."""

    def __init__(
        self,
        role: str,
        name: str,
        needed: int,
        function: Callable[..., Any] | None,
        traces: dict[int, Trace],
    ) -> None:
        self.role, self.name = role, name
        self._needed, self._function, self._traces = needed, function, dict(traces)

    @classmethod
    def of(cls, role: str, given: Any) -> Snapshot:
        function = formulas.get(given) if isinstance(given, str) else given
        if not callable(function):
            raise InvalidParameters(
                f"{role} must be a formula or its name, not {type(function).__name__}"
            )
        needed, takes_more = _arguments(function)
        snapshot = cls(role, name_of(function), needed, function, {})
        if not takes_more:
            snapshot.trace(needed, "")
            snapshot._function = None
        return snapshot

    def state(self) -> tuple[Any, ...]:
        """The constructor's arguments, which name no private class."""
        return self.role, self.name, self._needed, self._function, self._traces

    @property
    def arity(self) -> int | None:
        return None if self._function else self._needed

    def accepts(self, count: int) -> bool:
        return count == self._needed or (count > self._needed and self.arity is None)

    def trace(self, count: int, wanted: str) -> Trace:
        """On `count` elements, which `wanted` describes."""
        name, function = f"{self.role} ({self.name})", self._function
        if not self.accepts(count):
            raise InvalidParameters(
                f"{name} must take {count} arguments ({wanted}), but it takes {self._needed}"
                + " or more" * (self.arity is None)
            )
        if function and count not in self._traces:
            inputs = [(f"x{i}", ELEMENT) for i in range(count)]
            self._traces[count] = traced(name, lambda: record(function, inputs, {}))
        return self._traces[count]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Snapshot) or self.state()[2:4] != other.state()[2:4]:
            return False
        both = [(t, other._traces[n]) for n, t in self._traces.items() if n in other._traces]
        return all(s == t and s.constants == t.constants for s, t in both)

    def __hash__(self) -> int:
        return hash(self._function or self._traces[self._needed])
