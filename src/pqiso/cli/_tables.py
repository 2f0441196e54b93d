"""`pqiso tables`: rebuild the strategy tables of the named SIDH and MIKE sets, or check them."""

import argparse
import os
import sys
from itertools import product
from pathlib import Path
from typing import Any

from .._compiler.layout import Layout
from .._compiler.planning import recipe_of
from .._util.coerce import as_choice
from .._util.errors import InvalidParameters
from .._util.files import check_output, write_output
from .._util.text import decode_text
from ..mike._internal import chain
from ..params import _mike
from ..params._sidh import NAMES, ROLES, Parameters
from ..planner._internal import tables_text
from ..sidh._internal import Task, search
from ._common import add_force_argument

# (whether formulas are packed in lanes, cores)
_MACHINES = (*((False, cores) for cores in (1, 2, 3, 4, 8)), (True, 1), (True, 2))
_EFFORT = 0.1
_NAMES = (*NAMES, *_mike.NAMES)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parameters", nargs="*", default=_NAMES, help="sets to build (default: all)"
    )
    parser.add_argument(
        "--directory", default="strategies", help="the tables' folder (default: strategies)"
    )
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if out of date")
    add_force_argument(parser)


def _table(task: Task, cores: int) -> dict[str, Any]:
    recipe = recipe_of(search(task, cores, _EFFORT))
    ladders = {str(row): task.ladder_cost(row) for row in recipe["ladder_rows"]}
    return {
        "party": task.role,
        "phase": task.phase,
        "packed": task.packed,
        "cores": cores,
        "degrees": tuple(task.party.degrees),
        "costs": {**task.costs, "sync_cost": task.sync_cost, "ladder_cost": ladders},
        "cost": round(task.priced(cores).scheduled(**recipe).cost, 2),
        **recipe,
    }


def _mike_table(parameters: _mike.Parameters, packed: bool, cores: int) -> dict[str, Any]:
    """A table for one core is a plain strategy, which any program can follow."""
    priced = chain(parameters, packed).priced(parameters.p, Layout("portable", packed, cores))
    recipe, costs = recipe_of(priced.search(_EFFORT)), dict(priced.costs)
    table = {"phase": "exchange", "packed": packed, "cores": cores, "costs": costs}
    if cores > 1:
        costs.update(sync_cost=priced.sync_cost, generators=priced.generators)
        table["advance"] = recipe["advance"]
    return table | {"cost": round(priced.follow(recipe).cost, 2), "strategy": recipe["strategy"]}


def _text(name: str) -> str:
    if name in _mike.NAMES:
        tables = [_mike_table(_mike.Parameters.named(name), *machine) for machine in _MACHINES]
        return tables_text(name, "Fp", tables)
    tables = [
        _table(Task(Parameters.named(name), role, fixed, packed=packed), cores)
        for role, fixed, (packed, cores) in product(ROLES, (True, False), _MACHINES)
    ]
    return tables_text(name, "Fp2", tables)


def run(args: argparse.Namespace) -> int:
    names = [as_choice(name, "parameter set", _NAMES) for name in args.parameters]
    directory, stale = Path(args.directory), 0
    if not args.check:
        os.makedirs(directory, exist_ok=True)
        for name in names:
            check_output(directory / f"{name}.json", args.force)
    elif not directory.is_dir():
        raise InvalidParameters(f"{directory} is not a directory")
    for name in names:
        text = _text(name)
        path = directory / f"{name}.json"
        current = path.exists() and decode_text(path.read_bytes()) == text
        if not current and not args.check:
            write_output(path, text.encode(), force=args.force)
        print(f"{path}: {'current' if current else 'out of date' if args.check else 'written'}")
        stale += args.check and not current
    if stale:
        print("run `pqiso tables` to rebuild them", file=sys.stderr)
    return int(bool(stale))
