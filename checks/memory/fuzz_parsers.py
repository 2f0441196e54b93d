"""Fuzz one target of parser_targets.py with atheris: fuzz_parsers.py TARGET [libFuzzer's options].

It writes into the working directory. Given files instead of options, it replays them.
"""

import contextlib
import inspect
import json
import os
import random
import sys
import warnings
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import atheris
from parser_targets import TARGETS

from pqiso import PqisoError

# Only the parsers guide the search: coverage of arithmetic would slow it, and teach it nothing.
PARSERS = """_util.coerce _util.key_text _util.records cli._csidh_keys cli._key_files
    csidh._key_space csidh._keys cssi._checkpoint cssi._plans
    cssi._solve ecc._group ecc._keys params._csidh params._sidh params._sidh_bases
    planner._scheduling.births planner._scheduling.replay planner._scheduling.steps
    planner._reading.arrays planner._reading.read planner._reading.read_csv planner._reading.tokens
    planner._reading.read_costs planner._costs planner._tables _util.trees
    sidh._keys sidh._validation
    cli._sqisign_keys sqisign._formats sqisign._keys
    cli._mike_keys mike._keys mike._validation params._mike"""

# Changing bytes seldom turns one JSON value into another, so most of the changes do just that.
NUMBERS = [-1, 0, 1, 2, 3, 5, 7, 127, 128, 65535, 2**31, 2**63, 2**64, 10**30, 10**400]
NUMBERS += [0.5, 2.0, 1e-300, 1e300, float("inf"), float("nan")]
VALUES = [*NUMBERS, *map(repr, NUMBERS), None, True, "", "\ud800", "\n", "0x" + "f" * 4000, [], {}]


def changed(value: Any, rng: random.Random) -> Any:
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        at = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
        if (roll := rng.random()) < 0.05:
            del value[at]
        elif roll < 0.15 and isinstance(value, list):
            value.insert(rng.randrange(len(value)), value[at])
        else:
            value[at] = changed(value[at], rng)
        return value
    if type(value) is int and rng.random() < 0.5:
        return value + rng.choice((-2, -1, 1, 2))
    other = rng.choice(VALUES)
    return rng.choice([other] * 8 + [[other], {"vector": value}])


def mutate(seeds: list[bytes], data: bytes, most: int, seed: int) -> bytes:
    rng = random.Random(seed)
    if rng.random() < 0.3:  # most of a corpus is refused early, and one fault hides the next
        data = rng.choice(seeds)
    if data.startswith(b"{") and rng.random() < 0.7:
        with contextlib.suppress(ValueError, RecursionError):
            return json.dumps(changed(json.loads(data), rng)).encode()[:most]
    return atheris.Mutate(data, most)


def instrument(owner: Any, module: str) -> None:
    """Trace what a module or class defines. atheris itself can only choose whole packages."""
    for member in vars(owner).values():
        value = getattr(member, "__func__", member)
        if inspect.isfunction(value) and value.__globals__["__name__"] == module:
            atheris.instrument_func(value)
        elif inspect.isclass(value) and inspect.ismodule(owner) and "pqiso" in value.__module__:
            instrument(value, module)


def main() -> None:
    name, *options = sys.argv[1:]
    warnings.simplefilter("ignore")
    os.fsync = lambda descriptor: None  # waiting for the disk would take most of the time
    for module in PARSERS.split():
        instrument(import_module(f"pqiso.{module}"), f"pqiso.{module}")
    target = TARGETS[name]
    atheris.instrument_func(target.run)

    def run(data: bytes) -> None:
        with contextlib.suppress(PqisoError):
            target.run(data)

    seeds = list(target.seeds())
    if all(option.startswith("-") for option in options):
        (corpus := Path("corpus")).mkdir(exist_ok=True)
        for index, seed in enumerate(seeds):
            (corpus / f"seed-{index}").write_bytes(seed)
        # Reducing would swap a seed for any shorter input that the traced code cannot tell from it.
        options = [
            f"-runs={target.runs}",
            "-max_len=6000",
            "-reduce_inputs=0",
            *options,
            str(corpus),
        ]
    atheris.Setup([sys.argv[0], *options], run, custom_mutator=partial(mutate, seeds))
    atheris.Fuzz()


main()
