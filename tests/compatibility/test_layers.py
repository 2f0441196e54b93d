"""Imports point one way, lazy ones included."""

import ast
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


def imported_names(source, package):
    """Each import, wherever it stands, as a dotted name whose end need not be a module."""
    for node in ast.walk(ast.parse(source)):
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


def test_every_module_imports_downwards():
    found = {}
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        if parts[0] not in ("__init__", "_aliases"):
            package = ".".join(("pqiso", *parts[:-1]))
            found["/".join(parts)] = faults(parts[0], path.read_text(encoding="utf-8"), package)
    assert len(found) > 100
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


def test_no_modules_import_each_other_in_a_circle():
    paths = {path: ("pqiso", *path.relative_to(ROOT).parts) for path in ROOT.rglob("*.py")}
    modules = {
        ".".join(parts).removesuffix(".py").removesuffix(".__init__"): path
        for path, parts in paths.items()
    }
    graph = networkx.DiGraph()
    for module, path in modules.items():
        for name in imported_names(path.read_text("utf-8"), ".".join(paths[path][:-1])):
            graph.add_edge(module, name if name in modules else name.rpartition(".")[0])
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
