"""A user's functions: what messages call them, and which arguments they take."""

import inspect
from collections.abc import Callable
from typing import Any

from ..._util.errors import InvalidParameters


def name_of(function: object) -> str:
    """A formula's name, in quotes and safe to print."""
    name = function if isinstance(function, str) else getattr(function, "name", None)
    return repr(str(name or getattr(function, "__name__", "the formula"))[:60])


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:
        raise InvalidParameters(f"{name_of(function)} does not say what it takes") from None


def takes(function: Callable[..., Any], count: int) -> bool:
    """Whether the function can be called with that many arguments."""
    try:
        signature_of(function).bind(*range(count))
    except TypeError:
        return False
    return True
