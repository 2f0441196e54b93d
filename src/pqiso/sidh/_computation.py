"""What one of SIDH's programs computes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from .._util.coerce import as_choice
from .._util.errors import InvalidParameters
from ..params._sidh import SIDH_MODELS, Parameters

if TYPE_CHECKING:
    from .._compiler.planning import Plan

METHODS = ("naive", "parallel", "crt")
PUBLIC_KEY, EXCHANGE, BOTH = (True,), (False,), (True, False)


class Computation(NamedTuple):
    """The public key, the shared secret, or both, in that order."""

    parameters: Parameters
    role: str
    phases: tuple[bool, ...]  # each task's `fixed_base`
    model: str = "montgomery"
    method: str | None = None
    strategy: Plan | None = None
    checked: bool = True  # whether a peer's key must give a sound kernel
    key_offset: int = 0  # bytes before the scalar in a private key

    def in_sike(self) -> Computation:
        """Bob's scalar follows his seed there, and no ciphertext may make him fail."""
        return self._replace(checked=False, key_offset=self.parameters.message_bytes)


def request(
    parameters: Parameters,
    role: str,
    phases: tuple[bool, ...],
    model: str = "montgomery",
    method: str | None = None,
    strategy: Any = None,
) -> Computation:
    """The computation that a call's options ask for, once they are checked."""
    if method is not None:
        as_choice(method, "eSIDH method", METHODS)
        if not parameters.e5:
            raise InvalidParameters(f"method= is for eSIDH, and {parameters.name} is not")
        if strategy is not None and method != "naive":
            raise InvalidParameters("a strategy covers Bob's whole chain: its method is 'naive'")
    if strategy is not None:
        from ._plans import as_plan

        strategy = as_plan(strategy)
    model = as_choice(model, "curve model", SIDH_MODELS)
    return Computation(parameters, role, phases, model, method, strategy)
