"""`pqiso plan`: plan a chain of isogenies, or cost and check a strategy, and write or draw it."""

import argparse
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

from .. import planner
from .._util.errors import InvalidParameters, InvalidStrategy
from .._util.files import Output, check_output, write_outputs
from .._util.text import escaped
from ..planner import _internal as plans
from ..planner._internal import COST_KEYS, METHODS, WRITERS, Costs, Document, Plan
from . import _plan_costs as values
from ._common import add_force_argument, add_json_argument

_SUFFIXES = {
    ".h": "c",
    ".m": "magma",
    ".mag": "magma",
    ".py": "python",
    ".rs": "rust",
    ".tex": "tikz",
    ".gv": "dot",
    ".txt": "table",
    "": "table",
}
_BUSY_SYNC_NANOSECONDS = 5000  # idle cores hand a value over in well under a microsecond


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: pqiso plan 239 --mul-cost 27.8 --eval-cost 17 --cores 2 --schedule"
    parser.add_argument("leaves", nargs="?", type=int, help="the number of isogenies, e")

    add = parser.add_argument_group(
        "costs",
        "A COST is a number, counts such as 4M+2S, a list by degree such as 3:12,5:21, or @FILE "
        "for a list by position.",
    ).add_argument
    add_cost = partial(add, type=values.cost, metavar="COST")
    add_cost("-p", "--mul-cost", help="multiplying by a degree (default 1)")
    add_cost("-q", "--eval-cost", help="evaluating an isogeny (default 1)")
    add_cost("--construct-cost", help="constructing one (default 0)")
    add("--weights", type=values.weights, help="prices of counts, in M, as S=0.8,a=0.05")
    add(
        "--curve-mul-cost",
        type=values.cost_by_curve,
        metavar="COSTS",
        help="multiplying on certain curves, as 0:32,5:none",
    )
    add_cost("--setup-cost", help="paid on each curve that multiplies")
    add("-k", "--cores", type=int, metavar="K", help="cores or lanes (default 1)")
    add("--extra-points", type=int, metavar="N", help="points carried through every isogeny")
    add("--degrees", type=values.degrees, help="the degrees in isogeny order, as 3^70,5^45")
    add(
        "--calibrate",
        nargs="?",
        const="p434",
        metavar="PARAMETERS",
        help="measure the costs here, in nanoseconds, for an SIDH or MIKE set (default p434)",
    )
    add("--party", choices=("alice", "bob"), help="whose chain to measure (default alice)")
    add("--backend", help="which back end to measure (default auto)")

    add = parser.add_argument_group("strategy").add_argument
    add("--method", choices=METHODS, metavar="NAME", help=f"one of {', '.join(METHODS)}")
    add("--max-stored", type=int, metavar="N", help="save at most N kernel multiples at once")
    add("--lower-leaves", type=int, metavar="N", help="the lower triangle of thesis-ladder-split")
    add("--check", "--strategy", metavar="FILE", help="cost this strategy; - is standard input")
    add("--name", help="the array to read from a file of several, and to write")

    add = parser.add_argument_group("schedule").add_argument
    add("--schedule", action="store_true", help="plan for threads: no barrier after each isogeny")
    add_cost = partial(add, type=values.number, metavar="COST")
    add_cost("--sync-cost", help="for a value to reach another core")
    add_cost("--ladder-cost", help="of the main ladder; plans shorter ones")
    add(
        "--generators",
        type=int,
        metavar="G",
        help="a kernel has G generators, which may go to different cores",
    )
    add("--fixed-base", action="store_true", help="the ladders start from precomputed multiples")
    add("--effort", type=values.number, help="scales the search's time (default 1)")

    add = parser.add_argument_group("output").add_argument
    add("--format", choices=("table", *WRITERS), help="default: by the output's name, or table")
    add("-o", "--output", metavar="FILE", help="write here instead of to standard output")
    add("--plot", metavar="FILE", help="draw the triangle and timeline to a .png, .svg or .pdf")
    add_force_argument(parser)
    add_json_argument(parser)

    add = parser.add_argument_group("picture").add_argument
    add("--size", type=values.size, metavar="WxH", help="in inches, as 5x4")
    add("--title", help="your own title; an empty one leaves it out")
    add("--no-labels", action="store_true", help="leave out the axes and the legends")
    add("--no-timeline", action="store_true", help="draw only the triangle")


def _check_flags(args: argparse.Namespace, scheduled: bool) -> None:
    """Refuse a flag that would otherwise be ignored."""
    split = args.method == "thesis-ladder-split"
    chosen = args.check is not None or args.method is not None
    needs: dict[str, tuple[object, str]] = {
        "sync_cost": (scheduled, "--schedule"),
        "ladder_cost": (scheduled, "--schedule"),
        "effort": (scheduled and not chosen, "--schedule, without --method or --check"),
        "fixed_base": (args.ladder_cost is not None, "--ladder-cost"),
        "lower_leaves": (split, "--method thesis-ladder-split"),
        "max_stored": (args.method in (None, "optimal"), "--method optimal"),
        **dict.fromkeys(("size", "title", "no_labels", "no_timeline"), (args.plot, "--plot")),
        "method": (args.check is None, "no --check"),
        "generators": (scheduled, "--schedule"),
        "party": (args.calibrate and not _is_mike(args), "--calibrate with an SIDH set"),
        "backend": (args.calibrate, "--calibrate"),
        "json": (args.format in (None, "json"), "no other --format"),
    }
    for flag, (allowed, need) in needs.items():
        if not allowed and getattr(args, flag) is not None and getattr(args, flag) is not False:
            raise InvalidParameters(f"--{flag.replace('_', '-')} needs {need}")


def _is_mike(args: argparse.Namespace) -> bool:
    return str(args.calibrate).startswith("mike")


def _calibrate(args: argparse.Namespace, leaves: int | None, scheduled: bool) -> dict[str, Any]:
    """The measured costs, with `sync_cost` and the `leaves` of the set's own chain."""
    from .._native.engine import Engine
    from . import _plan_measured

    engine, sync_cost = Engine(args.backend or "auto"), _plan_measured.hand_over()
    if scheduled and args.sync_cost is None and sync_cost > _BUSY_SYNC_NANOSECONDS:
        warnings.warn(
            f"a hand-over between cores took {sync_cost} ns: the machine is busy, or has one core; "
            "--sync-cost overrides it",
            stacklevel=1,
        )
    if _is_mike(args):
        measured = _plan_measured.for_mike(args.calibrate, engine, leaves)
    else:
        party = args.party or "alice"
        measured = _plan_measured.for_sidh(args.calibrate, party, engine, leaves, args.degrees)
    return measured | {"sync_cost": sync_cost}


def _stated_leaves(args: argparse.Namespace, document: Document | None) -> int | None:
    if not document:
        return len(args.degrees) if args.leaves is None and args.degrees else args.leaves
    found = document.strategy.leaves
    if args.leaves not in (None, found):
        raise InvalidStrategy(f"the strategy has {found} leaves, not {args.leaves}")
    return found


def _output_format(args: argparse.Namespace) -> str:
    if args.format or args.json:
        return str(args.format or "json")
    suffix = Path(args.output or "").suffix.lower()
    if suffix[1:] in WRITERS:
        return suffix[1:]
    if suffix not in _SUFFIXES:
        warnings.warn(
            f"{suffix} is not a known extension, so the format is table; --format chooses another",
            stacklevel=1,
        )
    return _SUFFIXES.get(suffix, "table")


def _check_outputs(args: argparse.Namespace) -> None:
    """Fail now, not after the search."""
    inputs = [*values.files_in(vars(args).values()), *filter(None, [args.check, args.calibrate])]
    if args.plot is not None:
        plans.check_picture(args.plot)
        check_output(args.plot, args.force, inputs)
    if args.size is not None:
        plans.as_size(args.size)
    if args.output is not None:
        check_output(args.output, args.force, inputs)
        if args.plot is not None and Path(args.plot).resolve() == Path(args.output).resolve():
            raise InvalidParameters("--output and --plot name the same file")


def _checked_file(args: argparse.Namespace) -> Document | None:
    if args.check != "-":
        return None if args.check is None else plans.read_document(args.check, args.name)
    if sys.stdin is None:
        raise InvalidParameters("standard input is closed")
    return plans.read_stream(sys.stdin.buffer, args.name)


def _settle_costs(
    args: argparse.Namespace, document: Document | None, scheduled: bool
) -> tuple[Costs, dict[str, Any]]:
    """The costs, and the further keywords of `schedule`.

    Flags override what was measured, which overrides what the file says.
    """
    stated, scheduling = (document.costs, dict(document.scheduling)) if document else ({}, {})
    model, e = dict(stated), _stated_leaves(args, document)
    if args.calibrate is not None:
        measured = _calibrate(args, e, scheduled)
        e = measured["leaves"] if e is None else e
        scheduling["sync_cost"] = measured["sync_cost"]
        if scheduled and "generators" in measured:
            scheduling.setdefault("generators", measured["generators"])
        model.update({key: measured[key] for key in COST_KEYS if key in measured})
    model.update({key: vars(args)[key] for key in COST_KEYS if vars(args)[key] is not None})
    if ("mul_cost" in model) != ("eval_cost" in model):
        raise InvalidParameters("give both --mul-cost and --eval-cost, or neither")
    if e is None:
        raise InvalidParameters("give the number of leaves, or --degrees, --check or --calibrate")
    costs = Costs.checked(e, **{"mul_cost": 1, "eval_cost": 1, **model}, weights=args.weights)
    for key in ("sync_cost", "generators"):
        if vars(args)[key] is not None:
            scheduling[key] = vars(args)[key]
    if args.ladder_cost is not None:
        scheduling["ladder_cost"] = plans.ladder_cost(args.ladder_cost, costs, args.fixed_base)
    if document and "order" in scheduling:
        # A file's own operations were placed for its own costs. Under others, place them afresh.
        same = all(model[key] == cost for key, cost in stated.items())
        same &= scheduling.get("sync_cost") == document.scheduling.get("sync_cost", args.sync_cost)
        same &= scheduling.get("generators", 1) == document.scheduling.get("generators", 1)
        if not same or ("ladder_cost" in scheduling) != bool(scheduling.get("ladder_rows")):
            del scheduling["order"]
    return costs, scheduling


def _find(
    args: argparse.Namespace, document: Document | None, scheduled: bool
) -> tuple[Plan, str, list[str]]:
    """The plan, its label in the report, and notes on it."""
    costs, scheduling = _settle_costs(args, document, scheduled)
    label = "given" if document else args.method or "optimal"
    if args.method == "thesis-ladder-split":
        split, note = plans.ladder_split(costs, scheduling, args.lower_leaves)
        return split, f"{label}, scheduled", [note]
    keywords = {**costs.arguments(), **scheduling, "max_stored": args.max_stored}
    if scheduled and not document and not args.method:
        effort = 1 if args.effort is None else args.effort
        return planner.schedule(costs.leaves, **keywords, effort=effort), "schedule", []
    strategy = document.strategy if document else plans.by_method(label, costs, args.max_stored)
    if scheduled:
        found = planner.schedule(costs.leaves, **keywords, strategy=strategy)
        return found, f"{label}, scheduled", []
    if args.max_stored is not None and strategy.stored > args.max_stored:
        raise InvalidStrategy(f"the strategy stores {strategy.stored} points, over --max-stored")
    return strategy.with_costs(**costs.arguments()), label, []


def run(args: argparse.Namespace) -> None:
    _check_outputs(args)
    style, name = _output_format(args), args.name or "strategy"
    document = _checked_file(args)
    if document and not (name := name.rpartition(".")[2]).isidentifier():
        name = "strategy"  # it only chose a list, which may have any name
    if style != "table":
        plans.check_name(name, style)
    scheduled = bool(args.schedule or (document and document.scheduling))
    scheduled |= args.method == "thesis-ladder-split"
    _check_flags(args, scheduled)

    plan, label, notes = _find(args, document, scheduled)
    if args.calibrate is not None:
        party = "an exchange" if _is_mike(args) else args.party or "alice"
        notes.insert(0, f"Costs are nanoseconds, measured for {party} at {args.calibrate}.")
    if style == "table":
        text = plans.comparison(plan, label, notes, escaped(name), args.max_stored)
    else:
        text = planner.export(plan, style, name)
    outputs = [] if args.output is None else [Output(args.output, text.encode())]
    if args.plot is not None:
        figure = planner.plot(
            plan,
            size=args.size,
            title=True if args.title is None else args.title,
            labels=not args.no_labels,
            timeline=not args.no_timeline,
        )
        outputs.append(Output(args.plot, plans.rendered(figure, args.plot)))
    write_outputs(outputs, args.force)
    if args.output is None:
        sys.stdout.write(text)
