"""The class-group action on plain integers, by any method."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from .._native import csidh as native
from .._native.engine import Engine, resolve
from .._util.coerce import as_choice, as_int, as_integers
from .._util.errors import InvalidKey, InvalidParameters
from ..params._csidh import MAX_PRIMES, METHODS, Parameters, as_parameters
from ._key_space import objection, under_method
from ._strategy import group_action

MAX_EXPONENT = 1_000_000

_OBJECTIONS = {
    "floor": None,
    "ordinary": "the curve is ordinary, not supersingular",
    "surface": "the curve is on the wrong level of the volcano: it is supersingular, but "
    "A^2 - 4 is a square, so it has three points of order 2 and is on the surface",
}


def to_wire(parameters: Parameters, A: int) -> bytes:
    size = parameters.public_key_bytes
    return ((A << 8 * size) % parameters.p).to_bytes(size, "little")


@lru_cache(maxsize=64)
def _inverse_of_radix(p: int, size: int) -> int:
    """1/R modulo p, where a curve travels as A R in `size` bytes."""
    return pow(2, -8 * size, p)


def from_wire(parameters: Parameters, data: bytes) -> int:
    return (
        int.from_bytes(data, "little") * _inverse_of_radix(parameters.p, len(data)) % parameters.p
    )


def curve_objection(parameters: Parameters, A: int, engine: Engine) -> str | None:
    """Why A is not a valid curve, if it is not."""
    if not 0 <= A < parameters.p:
        return "A is not canonical: it must be from 0 to p - 1"
    if A in (2, parameters.p - 2):
        return "the curve is singular (A = 2 or A = -2)"
    return _OBJECTIONS[group_action(parameters, engine.backend).classify(A)] if A else None


def checked_curve(parameters: Parameters, A: int, engine: Engine) -> int:
    if reason := curve_objection(parameters, A, engine):
        raise InvalidKey(f"not a {parameters.name} curve: {reason}")
    return A


def as_model(model: Any) -> str:
    return as_choice(model, "curve model", native.CONSTANT_TIME_MODELS)


def checked_exponents(parameters: Parameters, exponents: Any) -> list[int]:
    values = list(as_integers(exponents, "exponents", MAX_PRIMES, InvalidKey))
    if len(values) != len(parameters.primes):
        raise InvalidKey(
            f"{parameters.name} needs {len(parameters.primes)} exponents, one a prime, "
            f"not {len(values)}"
        )
    return values


def unbounded_exponents(parameters: Parameters, exponents: Any) -> list[int]:
    """Exponents that need not lie in the set's key space."""
    values = checked_exponents(parameters, exponents)
    if max(map(abs, values)) > MAX_EXPONENT:
        raise InvalidKey(
            f"each unit of an exponent is one isogeny, so it must be from -{MAX_EXPONENT} to "
            f"{MAX_EXPONENT}; pqiso.classgroup acts by classes of any size"
        )
    return values


def action(
    parameters: str | Parameters,
    A: int,
    exponents: Iterable[int],
    method: str | None = None,
    *,
    model: str = "montgomery",
    engine: Engine | None = None,
) -> int:
    """The coefficient of the curve that the exponents, one a prime, take y^2 = x^3 + Ax^2 + x to.

    `method` defaults to the set's own. "montgomery", "hybrid", "edwards-w" and "edwards-w-ratio"
    run in variable time and take any exponents. "ctidh", "mcr", "oayt", "dummy-free",
    "derandomised" and "derandomised-dummy-free" apply their rule to the set's bounds, and
    compute in the `model` "montgomery" or "edwards-w".
    Python handles the exponents and the result in variable time: use PrivateKey for secrets.
    """
    parameters, engine = as_parameters(parameters), resolve(engine)
    method = parameters.method if method is None else method
    as_choice(method, "method", (*native.VARIABLE_TIME_METHODS, *METHODS))
    if as_model(model) != "montgomery" and method not in METHODS:
        raise InvalidParameters(
            f"model is for the constant-time methods; the method {method} has its own curve model"
        )
    A = checked_curve(parameters, as_int(A, "A", InvalidKey), engine)

    if method in METHODS:
        values = checked_exponents(parameters, exponents)
        if method != parameters.method:
            parameters = under_method(parameters, parameters.name, method)
        if reason := objection(parameters, values):
            raise InvalidKey(f'{reason}; the method "montgomery" takes any exponent')
        secret = native.Exponents.from_values(values)
        (wire,) = group_action(parameters, engine.backend).act([A], [secret], model=model)
        return from_wire(parameters, wire)

    values = unbounded_exponents(parameters, exponents)
    return group_action(parameters, engine.backend).act_var(method, A, values)
