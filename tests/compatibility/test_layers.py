"""Imports point one way, lazy ones included, and reach a package through its interface."""

import ast
import functools
import re
import subprocess
import sys
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import networkx
import pytest

import pqiso

ROOT = Path(pqiso.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.rglob("*.py")
}
# A part may import its own layer, except where that is forbidden below, and any later one.
LAYERS = [
    {"cli", "__main__", "_prepare"},
    {"sidh", "sike", "mike", "csidh", "classgroup", "sqisign", "deuring", "cssi", "ecc"},
    {"params"},
    {"testing"},
    {"_own"},
    {"_varieties"},
    {"_curves"},
    {"_fields"},
    {"_models"},
    {"_compiler"},
    {"planner", "formulas", "_native"},
    {"_util"},
]
SIDEWAYS = {
    ("__main__", "cli"),
    ("sike", "sidh"),
    ("sqisign", "deuring"),
    ("planner", "formulas"),  # only to accept a formula's Cost
}
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
# These parts are boxes of tools, from which others take the module that they need.
TOOLBOXES = {"_util", "_native", "_compiler", "_models", "formulas", "params"}
# Every other part offers its __init__.py, and for the schemes and the planner one module more.
INTERNALS = {"_internal", "cssi._estimates", "sidh._sike"}
NOT_OURS = {"_replace", "_asdict", "_fields", "_getframe", "_ActionsContainer"}


@functools.cache
def nodes(source):
    """Those that the checks below look at."""
    kinds = ast.Import, ast.ImportFrom, ast.Attribute, ast.Name, ast.FunctionDef
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds)]


def imported_names(source, package):
    """Each import, wherever it stands, as a dotted name whose end need not be a module."""
    for node in nodes(source):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imported_parts(source, package):
    for top, part, *_ in (f"{name}.".split(".") for name in imported_names(source, package)):
        if top == "pqiso" and part != "__version__":
            yield part if part in DEPTH else "_curves"  # pqiso's own names come from there


def faults(part, source, package):
    return {
        other
        for other in imported_parts(source, package)
        if other != part and DEPTH[other] <= DEPTH[part] and (part, other) not in SIDEWAYS
    }


def trespasses(part, source, package):
    """The imports that take an underscore name of another part, or go past its interface."""
    found = set()
    for name in imported_names(source, package):
        module = name if name in MODULES else name.rpartition(".")[0]
        other, _, inside = module.removeprefix("pqiso.").partition(".")
        if module in MODULES and other not in (part, "pqiso"):
            offered = other in TOOLBOXES or not inside or {inside, f"{other}.{inside}"} & INTERNALS
            if not offered or name.startswith(f"{module}._"):
                found.add(name.removeprefix("pqiso."))
    return found


def sources():
    """The part, the text and the package of every module below the top of pqiso."""
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        if parts[0] not in ("__init__", "_aliases"):
            yield parts[0], path.read_text("utf-8"), ".".join(("pqiso", *parts[:-1]))


@pytest.mark.parametrize("check", [faults, trespasses])
def test_every_module_imports_downwards_and_through_interfaces(check):
    modules = list(sources())
    assert len(modules) > 100
    assert {(module[0], wrong) for module in modules for wrong in check(*module)} == set()


def test_no_part_reads_an_underscore_attribute_of_another():
    defined, read = set(), set()
    for part, source, _ in sources():
        for node in nodes(source):
            match node:
                case ast.Attribute(value=ast.Name("self" | "cls"), ctx=ast.Load()):
                    pass  # it may be inherited
                case ast.Attribute(attr=name, ctx=ast.Load()):
                    read.add((part, name))
                case ast.Attribute(attr=name) | ast.FunctionDef(name) | ast.Name(name, ast.Store()):
                    defined.add((part, name))
    private = {(part, name) for part, name in read if re.fullmatch("_[^_].*", name)}
    assert len(private) > 20
    assert {name for _, name in private - defined} <= NOT_OURS


def test_no_modules_import_each_other_in_a_circle():
    graph = networkx.DiGraph()
    for module, path in MODULES.items():
        package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
        for name in imported_names(path.read_text("utf-8"), package):
            graph.add_edge(module, name if name in MODULES else name.rpartition(".")[0])
    assert graph.has_edge("pqiso.csidh._keys", "pqiso.csidh._action")
    assert [part for part in networkx.strongly_connected_components(graph) if len(part) > 1] == []


def test_no_package_but_the_commands_is_crowded():
    sizes = Counter(path.parent for path in ROOT.rglob("*.py"))
    assert [folder.name for folder, size in sizes.items() if size > 22] == ["cli"]


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("def f():\n    from ..formulas import get", {"formulas"}),
        ("from .. import sike", {"sike"}),
        ("import pqiso._compiler.builder", {"_compiler"}),
        ("from .._util.errors import PqisoError", set()),
    ],
)
def test_the_check_itself(source, wrong):
    assert faults("_native", source, "pqiso._native") == wrong


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("from .._curves.group import point", {"_curves.group.point"}),
        ("from ..sidh._keys import PrivateKey", {"sidh._keys.PrivateKey"}),
        ("from .._util.files import _status", {"_util.files._status"}),
        ("from .._curves import Curve; from ..sidh import _internal", set()),
    ],
)
def test_the_check_of_interfaces_itself(source, wrong):
    assert trespasses("cli", source, "pqiso.cli") == wrong


def test_planning_and_formulas_never_load_the_core():
    script = (
        "import sys; from pqiso import formulas, planner; "
        "[formulas.cost(name) for name in formulas.names()]; planner.schedule(9, 2, 1, cores=2); "
        "sys.exit('pqiso._native._core' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_oracle_shares_no_field_or_curve_code_with_the_rest():
    used = {
        name.split(".")[1]
        for path in (ROOT / "testing" / "_oracle").glob("*.py")
        for name in imported_names(path.read_text("utf-8"), "pqiso.testing._oracle")
        if name.startswith("pqiso.") and not name.startswith("pqiso.testing._oracle.")
    }
    assert used == {"_util"}


def test_only_the_compiler_and_the_commands_ask_the_planner_for_plans():
    search = re.compile(r"planner\.(optimal|schedule)\(|planner import .*\b(optimal|schedule)\b")
    callers = {
        path.relative_to(ROOT).as_posix()
        for path in ROOT.rglob("*.py")
        if path.relative_to(ROOT).parts[0] not in ("planner", "cli")
        and search.search(path.read_text("utf-8"))
    }
    assert callers == {
        "_compiler/planning.py",
        "_compiler/loop_plans.py",
        "_models/montgomery_plans.py",
    }


def test_the_compiler_and_the_executor_name_no_curve_model():
    executor = Path(__file__).parents[2] / "csrc" / "executor"
    files = (ROOT / "_compiler").glob("*.py")
    for path in (*files, executor / "interpreter.c", executor / "run.c"):
        text = path.read_text(encoding="utf-8").lower()
        assert not [word for word in ("montgomery", "edwards", "theta") if word in text], path


def test_the_executor_includes_nothing_from_above_it():
    paths = [*(Path(__file__).parents[2] / "csrc" / "executor").iterdir()]
    included = {name for path in paths for name in re.findall(r'#include "(\w+)', path.read_text())}
    assert included == {"executor", "field", "packed", "support", "tuning"}
