"""The programs that the build lowers in advance."""

import subprocess
import sys

import pytest

from pqiso import _prepare, sidh, sqisign
from pqiso._compiler import prepared
from pqiso._compiler.layout import Layout
from pqiso.sidh import _programs
from pqiso.sidh._computation import EXCHANGE, Computation

SMALLEST = ("p434", "p324_3", "mike-fast-1")
PROGRAMS = [
    pytest.param(
        name,
        layout,
        write,
        id=f"{name}-{layout.backend}",
        marks=[] if name.split(".")[0] in SMALLEST else [pytest.mark.slow],
    )
    for name, layout, write in _prepare.programs()
]
HEAVY = "numpy gmpy2 flint networkx pqiso.planner pqiso.formulas pqiso._curves pqiso._fields"


@pytest.mark.parametrize(("name", "layout", "write"), PROGRAMS)
def test_the_programs_of_the_build_are_current(name, layout, write):
    assert prepared.find(name, layout) == write().encode(layout.packed)


def test_a_program_with_options_is_not_taken_from_the_build(monkeypatch):
    asked = []
    monkeypatch.setattr(prepared, "find", lambda name, _: asked.append(name))
    plain = Computation(sidh.Parameters.named("p434"), "alice", EXCHANGE)
    for computation in (plain, plain._replace(model="edwards"), plain._replace(role="bob")):
        _programs.program.__wrapped__(computation, Layout("portable", False, 1))
    assert asked == ["p434.alice.exchange", None, None]


def test_a_damaged_file_is_lowered_again(monkeypatch, tmp_path):
    monkeypatch.setattr(prepared, "FOLDER", str(tmp_path))
    name, layout, write = next(_prepare.programs())
    prepared.keep(name, layout, write)
    (path,) = tmp_path.iterdir()
    assert prepared.find(name, layout)
    path.write_bytes(path.read_bytes()[:-9])
    assert prepared.find(name, layout) is None


@pytest.mark.parametrize("backend", ["auto", "portable"])
def test_a_first_verification_imports_nothing_heavy(backend):
    parameters = sqisign.Parameters.named("p324_3")
    key = bytes([6, *[0] * (parameters.public_key_bytes - 2), 2])
    signature = bytes([6, *[0] * (parameters.signature_bytes - 3), 2, 2])
    script = (
        "import sys; from pqiso import Engine, sqisign\n"
        f"key = sqisign.PublicKey.from_bytes('p324_3', {key!r})\n"
        f"sqisign.verify_many([key], [{signature!r}], [b''], engine=Engine({backend!r}))\n"
        "assert sqisign._programs.program.cache_info().currsize\n"
        f"print(*sys.modules.keys() & {set(HEAVY.split())!r})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
