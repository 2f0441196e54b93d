"""A user's functions: what messages call them, and which arguments they take."""

from collections.abc import Callable
from typing import Any

from ..._util.errors import InvalidParameters
from ...formulas import Formula
from ...formulas._tracing.calls import signature_of, takes


def name_of(function: Callable[..., Any]) -> str:
    """What messages call a formula. It is safe to print."""
    name = function.name if isinstance(function, Formula) else getattr(function, "__name__", "f")
    return name if name.isprintable() else ascii(name)


def require_function(function: object, what: str = "a function to check") -> None:
    if not callable(function):
        raise InvalidParameters(f"expected {what}, not {type(function).__name__}")


def parameter_names(function: Callable[..., Any], what: str) -> list[str]:
    """The positional parameters that have no default."""
    require_function(function, f"a function for {what}")
    parameters = signature_of(function).parameters.values()
    if any(p.kind is p.VAR_POSITIONAL for p in parameters):
        raise InvalidParameters(f"{what} must name each of its arguments, so it cannot take *args")
    return [p.name for p in parameters if p.default is p.empty and p.kind < p.VAR_POSITIONAL]


def require_call(function: Callable[..., Any], points: int, constants: int, scalars: int) -> bool:
    """Whether the function takes the curve's constants. It may do without them."""
    for with_curve in (True, False):
        if takes(function, points + constants * with_curve + scalars):
            return with_curve
    raise InvalidParameters(
        f"{name_of(function)} must take {points} coordinates, then the curve's {constants} "
        f"constants if it needs them{', then the scalars' * bool(scalars)}"
    )
