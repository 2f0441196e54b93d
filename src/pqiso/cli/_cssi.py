"""`pqiso cssi`: solve an instance, measure the collision search, or estimate the cost."""

from __future__ import annotations

import argparse
import logging
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from datetime import timedelta
from math import prod
from time import monotonic
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from .. import cssi
from .._util.errors import InvalidParameters
from ..cssi._estimates import NOTE, PREDICTED_C1, PREDICTED_C2
from ._common import add_engine_arguments, add_json_argument, engine_from, print_json, print_table

Listener = Callable[[cssi.Progress], object]

_THESIS_SIZES = (512, 448, 536, 614)
_MOST_BITS = 10_000
_LOG_SECONDS = 10  # between progress lines, where there is no terminal to draw a bar on

_INSTANCE = ("prime", "e", "ell", "seed", "start", "target")
_TUNING = ("memory", "limit", "w", "precompute", "alpha", "beta")
_SOLVING = ("method", "checkpoint", "tradeoff", "effort", "scheduler", "workers")
_OPTIONS = {
    "solve": (*_INSTANCE, *_TUNING, *_SOLVING, "version_seed"),
    "measure": (*_INSTANCE, *_TUNING, "version_seed", "versions", "size"),
    "estimate": ("e", "ell", "w", "processors", "bits"),
}


def _number(text: str) -> int:
    """An integer, a power such as 2^20, or a form as `pqiso primes` prints it: 2**32*3**20*23-1."""
    power = r"[0-9]{1,30}(?:\^[0-9]{1,4})?"
    plain = re.sub(r"\s*([*^+-])\s*", r"\1", text.strip()).replace("**", "^")
    if match := re.fullmatch(rf"({power}(?:\*{power}){{0,50}})([+-][0-9]{{1,30}})?", plain):
        factors = (factor.partition("^") for factor in match[1].split("*"))
        value = int(prod(int(base) ** int(e or 1) for base, _, e in factors) + int(match[2] or 0))
    else:
        try:
            value = int(text, 16 if "x" in text.lower() else 10)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text[:80]!r} is not an integer") from None
    if value.bit_length() > _MOST_BITS:
        raise argparse.ArgumentTypeError(f"a number may have at most {_MOST_BITS} bits")
    return value


def _prime(text: str) -> int | str:
    return text if text[:1].isalpha() else _number(text)


def _levels(text: str) -> int | str:
    return text if text == "all" else _number(text)


def _element(text: str) -> tuple[int, int]:
    real, _, imaginary = text.strip("()[] ").partition(",")
    return _number(real), _number(imaginary or "0")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An integer may be 2^20 or 2^4*3^3-1. The exit status is 1 if nothing is found."
    parser.add_argument(
        "action", nargs="?", choices=_OPTIONS, default="solve", help="default solve"
    )
    add = parser.add_argument_group("the instance (random, unless --target is given)").add_argument
    add("--prime", "--p", "-p", type=_prime, help=f"a prime, or one of {', '.join(cssi.PRIMES)}")
    add("--e", "-e", type=int, help="the isogeny has degree ell^e")
    add("--ell", type=int, help="2 (default) or 3")
    add("--seed", type=_number, help="of the random instance (default 0)")
    add("--start", type=_element, metavar="RE,IM", help="Montgomery A (with --target: default 6)")
    add("--target", type=_element, metavar="RE,IM", help="Montgomery A")
    add = parser.add_argument_group("solve").add_argument
    add("--method", choices=cssi.METHODS, help="default mitm-dfs, or vow on a cluster")
    add("--memory", metavar="SIZE", help="the budget for tables (default 1GiB)")
    add("--limit", type=_number, metavar="STEPS", help="refuse a longer search (default 2^46)")
    add("--checkpoint", metavar="FILE", help="save to this file, and resume from it")
    add("--tradeoff", action="store_true", default=None, help="mitm: shrink the table to fit")
    add = parser.add_argument_group("vow and measure").add_argument
    add("--w", "-w", type=_number, help="table entries (default: to suit the budget)")
    add("--precompute", type=_levels, metavar="LEVELS", help="top levels to store, or all")
    add("--alpha", type=float, help="a share alpha sqrt(w/size) is distinguished (default 2.25)")
    add("--beta", type=float, help="a function version has beta w trails (default 10)")
    add("--version-seed", type=_number, metavar="SEED", help="picks the function versions")
    add("--effort", type=float, help="give up at this many times the expected steps (default 20)")
    add("--scheduler", metavar="ADDRESS", help="run function versions on this Dask cluster")
    add("--workers", type=int, help="run them on a local Dask cluster of this many processes")
    add = parser.add_argument_group("measure").add_argument
    add("--versions", type=_number, help="how many function versions (default 10)")
    add("--size", type=_number, help="walk a random function on this many points instead")
    add = parser.add_argument_group("estimate (takes --e, --ell and --w too)").add_argument
    add("--processors", type=_number, help="default 1")
    add("--bits", type=int, nargs="+", help="the thesis's table for primes of these sizes")
    add_engine_arguments(parser)
    add_json_argument(parser)
    parser.add_argument("--quiet", action="store_true", help="show no progress")


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _forbid(args: argparse.Namespace, names: list[str], reason: str) -> None:
    for name in _given(args, *names):
        raise InvalidParameters(f"--{name.replace('_', '-')} does not go with {reason}")


def _instance(args: argparse.Namespace) -> cssi.Instance:
    if args.target is None:
        if args.prime is None and args.e is None:
            raise InvalidParameters("name an instance with --e or --prime, as in --e 32")
        options = _given(args, "e", "ell", "start")
        return cssi.Instance.random(args.prime, seed=args.seed or 0, **options)
    _forbid(args, ["seed"], "--target")
    if args.prime is None or args.e is None:
        raise InvalidParameters("--target needs --prime and --e")
    return cssi.Instance(args.prime, args.e, args.start or 6, args.target, **_given(args, "ell"))


def _describe(progress: cssi.Progress) -> str:
    text = f"{progress.done:,} of {progress.total:,} steps"
    if progress.seconds_left is None:
        return text
    return f"{text}, about {timedelta(seconds=round(min(progress.seconds_left, 1e13)))} left"


def _log_lines() -> Listener:
    due = monotonic() + 1

    def listener(progress: cssi.Progress) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + _LOG_SECONDS
            print(f"{progress.stage}: {_describe(progress)}", file=sys.stderr, flush=True)

    return listener


@contextmanager
def _bar() -> Iterator[Listener]:
    columns = TextColumn("{task.description}"), BarColumn(20), TaskProgressColumn()
    detail = TextColumn("{task.fields[detail]}")
    with Progress(*columns, detail, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("set-up", total=None, detail="")

        def listener(progress: cssi.Progress) -> None:
            text, done, total = _describe(progress), progress.done, progress.total
            display.update(
                task, description=progress.stage, completed=done, total=total, detail=text
            )

        yield listener


@contextmanager
def _search_options(args: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """What solve and measure share. Meanwhile SIGTERM acts like Ctrl-C, and so saves."""
    options = _given(args, *_TUNING) | {"seed": args.version_seed}
    if args.backend != "auto" or args.threads is not None:  # else each worker picks its own
        options["engine"] = engine_from(args)
    main_thread = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler) if main_thread else None
    logging.disable(logging.ERROR)  # Dask logs a traceback for each fault that we report in a line
    try:
        if args.quiet:
            yield options | {"progress": lambda _: None}
        else:
            with _bar() if sys.stderr.isatty() else nullcontext(_log_lines()) as listener:
                yield options | {"progress": listener}
    except MemoryError:
        raise InvalidParameters("the system refused the memory; lower --memory") from None
    finally:
        logging.disable(logging.NOTSET)
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)


def _statistics_json(statistics: cssi.Statistics) -> dict[str, Any]:
    ratios = {"c1": statistics.c1, "c2": statistics.c2}
    ratios |= {"predicted_c1": PREDICTED_C1, "predicted_c2": PREDICTED_C2}
    return asdict(statistics) | (ratios if statistics.method == "vow" else {})


def _text(element: tuple[int, int]) -> str:
    return f"{element[0]},{element[1]}"


def _solve(args: argparse.Namespace) -> int:
    instance, choices = _instance(args), _given(args, *_SOLVING)
    if _given(args, "scheduler", "workers"):
        choices.setdefault("method", "vow")
    report: dict[str, Any] = {"instance": asdict(instance)}
    try:
        with _search_options(args) as options:
            solution = cssi.solve(instance, **choices, **options)
    except cssi.NotFound as failure:
        print(f"pqiso cssi: {failure}", file=sys.stderr)
        if args.json:
            report |= {"path": None, "kernel_x": None, "exhaustive": failure.exhaustive}
            print_json(report | {"statistics": _statistics_json(failure.statistics)})
        else:
            print(failure.statistics)
        return 1
    if args.json:
        report |= {"path": solution.path, "kernel_x": solution.kernel_x}
        print_json(report | {"statistics": _statistics_json(solution.statistics)})
        return 0
    print(f"p = {instance.p}, degree {instance.ell}^{instance.e}")
    print(f"start A = {_text(instance.start)}\ntarget A = {_text(instance.target)}")
    print(f"kernel x = {_text(solution.kernel_x)} (verified)\n")
    print_table(("step", "j-invariant"), enumerate(map(_text, solution.path)))
    print(f"\n{solution.statistics}")
    return 0


def _measure(args: argparse.Namespace) -> int:
    if args.size is not None:
        _forbid(args, list(_INSTANCE), "--size")
    subject = _instance(args) if args.size is None else args.size
    with _search_options(args) as options:
        statistics = cssi.measure(subject, **_given(args, "versions"), **options)
    if args.json:
        print_json(_statistics_json(statistics))
    else:
        print(statistics)
    return 0


def _estimate(args: argparse.Namespace) -> int:
    if args.e is None:
        _forbid(args, ["ell", "w", "processors"], "the thesis's tables; give --e")
        sizes = args.bits or _THESIS_SIZES
        tables = {f"p near 2^{bits}": cssi.security_table(bits) for bits in sizes}
    else:
        _forbid(args, ["bits"], "--e")
        estimate = cssi.estimate(args.e, **_given(args, "ell", "w", "processors"))
        tables = {f"degree {estimate.ell}^{estimate.e}": list(estimate.costs.values())}
    if args.json:
        rows = {
            title: [asdict(cost) | {"calendar": cost.calendar} for cost in costs]
            for title, costs in tables.items()
        }
        print_json({"tables": rows, "note": NOTE})
        return 0
    for title, costs in tables.items():
        print(title)
        print_table(("attack", "processors", "space", "calendar", "total"), map(_cost_row, costs))
        print()
    print("Figures are base-2 logarithms; the unit of time is an isogeny of half the degree.")
    print(NOTE)
    return 0


def _cost_row(cost: cssi.Cost) -> list[str]:
    figures = cost.processors, cost.space, cost.calendar, cost.total
    name = f"{cost.attack} (quantum)" if cost.quantum else cost.attack
    return [name, *("-" if x is None else f"{round(x, 1):g}" for x in figures)]


def run(args: argparse.Namespace) -> int:
    others = [name for names in _OPTIONS.values() for name in names]
    _forbid(args, [name for name in others if name not in _OPTIONS[args.action]], args.action)
    return {"solve": _solve, "measure": _measure, "estimate": _estimate}[args.action](args)
