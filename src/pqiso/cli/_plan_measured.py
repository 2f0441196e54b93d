"""The costs that `pqiso plan --calibrate` measures on this machine, in nanoseconds."""

from functools import cache
from typing import Any

from .._compiler.calibration import hand_over_seconds, routine_seconds
from .._compiler.layout import Layout
from .._compiler.routine import Routine
from .._models.montgomery import model
from .._native.engine import Engine
from .._util.coerce import as_choice
from ..mike._internal import chain
from ..params import _mike, _sidh


def _nanoseconds(routine: Routine | None, p: int, layout: Layout, degree: int) -> int:
    return max(1, round(1e9 * routine_seconds(routine, p, layout, degree))) if routine else 0


def hand_over() -> int:
    return round(1e9 * hand_over_seconds())


def sidh_costs(
    parameters: str, party: str, engine: Engine
) -> tuple[tuple[int, ...], dict[str, dict[int, int]]]:
    """A party's degrees, and the planner's costs by degree."""
    chosen = _sidh.as_parameters(parameters)
    layout = Layout.for_call(engine, chosen.p)
    degrees = tuple(_sidh.party_of(chosen, as_choice(party, "party", _sidh.ROLES)).degrees)
    costs: dict[str, dict[int, int]] = {"mul_cost": {}, "eval_cost": {}, "construct_cost": {}}
    for degree in set(degrees):
        by = model("montgomery", degree, layout.packed)
        for key, routine in zip(costs, (by.multiply, by.evaluate, by.construct), strict=True):
            costs[key][degree] = _nanoseconds(routine, chosen.p, layout, 2)
    return degrees, costs


def for_sidh(
    name: str, party: str, engine: Engine, leaves: int | None, degrees: list[int] | None
) -> dict[str, Any]:
    """The costs by degree if a mixed chain is planned as it is, or else of its commonest step."""
    own, by_degree = sidh_costs(name, party, engine)
    if len(set(own)) > 1 and leaves in (None, len(own)) and degrees in (None, list(own)):
        return {"leaves": len(own), "degrees": own, **by_degree}
    commonest = max(set(own), key=own.count)
    return {"leaves": len(own)} | {key: costs[commonest] for key, costs in by_degree.items()}


def for_mike(name: str, engine: Engine, leaves: int | None) -> dict[str, Any]:
    """The costs of both generators: by position for the set's own chain, or of its last step."""
    parameters = _mike.Parameters.named(name)
    layout = Layout.for_call(engine, parameters.p, "wide")
    models = chain(parameters, layout.packed).models
    timed = cache(lambda routine: _nanoseconds(routine, parameters.p, layout, 1))
    by_position = {
        "mul_cost": [2 * timed(models[-1].multiply)] * len(models),
        "eval_cost": [2 * timed(by.evaluate) for by in models],
        "construct_cost": [timed(by.construct) for by in models],
        "setup_cost": [timed(by.prepare) for by in models],
    }
    measured: dict[str, Any] = {"leaves": len(models), "generators": 2}
    if leaves in (None, len(models)):
        return measured | by_position | {"curve_mul_cost": {0: 2 * timed(models[0].multiply)}}
    return measured | {key: costs[-1] for key, costs in by_position.items()}
