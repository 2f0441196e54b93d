import functools
import gc
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import pqiso
from pqiso import Engine
from pqiso._native.backends import backend_named, engine_backends
from pqiso._native.core import lib

ROOT = Path(__file__).resolve().parents[1]
VECTORS = ROOT.parent / "shared" / "vectors"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# Otherwise avx2 would leave the small primes of most tests to one lane.
lib.pqiso_cpu_quad_speed(1000)


def pytest_collection_finish():
    """Otherwise the garbage collector would walk through thousands of tests again and again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def vectors():
    """Load a file of outside vectors by name: parsed if it is JSON, else as text."""
    if not VECTORS.is_dir():
        report = pytest.fail if os.environ.get("PQISO_REQUIRE_VECTORS") else pytest.skip
        report("the interoperability vectors are not in ../shared/vectors")

    @functools.cache
    def load(name):
        text = (VECTORS / name).read_text()
        return json.loads(text) if name.endswith(".json") else text

    return load


@pytest.fixture(scope="session")
def link_with_core(tmp_path_factory):
    """Make a shared library from a test's C file and whatever it needs of the built core."""
    walks = sorted(ROOT.glob("build/temp*/csrc/csidh/walk.o"), key=os.path.getmtime)
    if not walks:
        report = pytest.fail if Path(pqiso.__file__).is_relative_to(ROOT) else pytest.skip
        report("this needs the object files that `python setup.py build_ext --inplace` leaves")
    built, archive = walks[-1].parents[2], tmp_path_factory.mktemp("core") / "core.a"
    # An old build may have left objects whose sources are gone. Of the generated ones, whose
    # sources stay too, the newest come first.
    objects = [built / c.relative_to(ROOT).with_suffix(".o") for c in ROOT.glob("csrc/**/*.c")]
    objects += sorted(built.glob("**/generated/*.o"), key=os.path.getmtime, reverse=True)
    subprocess.run(["ar", "qcs", archive, *objects], check=True)
    command = [*shlex.split(os.environ.get("CC", "cc")), "-shared", "-fPIC", f"-I{ROOT / 'csrc'}"]
    command += [f"-I{built / 'generated'}", *["-fopenmp"] * lib.pqiso_has_openmp()]

    def link(source, target, *flags):
        subprocess.run([*command, *flags, source, archive, "-o", target], check=True)

    return link


@pytest.fixture
def typeset(tmp_path):
    """Run pdflatex on some pages, and return its log. A LaTeX error fails the test."""

    def run(pages, *packages):
        for package in packages:
            if not shutil.which("pdflatex") or subprocess.call(["kpsewhich", f"{package}.sty"]):
                pytest.skip(f"pdflatex or its package {package} is not installed")
        names = ",".join(packages)
        preamble = rf"\documentclass{{article}}\usepackage{{{names}}}\begin{{document}}"
        body = "\\clearpage\n".join(pages)
        (tmp_path / "f.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}\n")
        command = ["pdflatex", "-halt-on-error", "f.tex"]
        return subprocess.check_output(command, cwd=tmp_path, input=b"")

    return run


@pytest.fixture(params=[backend.name for backend in engine_backends()])
def backend(request):
    if not backend_named(request.param).is_available:
        pytest.skip(f"this CPU cannot run the {request.param} back end")
    return request.param


@pytest.fixture
def engine(backend):
    return Engine(backend)
