"""The core under sanitizers, and every parser under a fuzzer. docs/checks.md describes the stages.

Each stage has a control: a planted fault that it must report.
"""

import argparse
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from builds import HERE, ROOT, Build, clang_file
from long_tests import LONG_TESTS, UNSUITABLE

FINDINGS = ROOT / "build/findings"
PARSERS = (  # the longest come first, so that the cores finish together
    "strategy signature key ciphertext key-file signing-key "
    "strategy-table sidh-parameters csidh-parameters checkpoint"
)
PROGRAM_RUNS = 80_000
FULL_SECONDS = 300  # for each fuzzer
SUMMARY = r"\d+ passed.*(?= in )|(?<=Done )\d+ runs|\d+ accepted.*"

OVERRUN = "from pqiso._native.core import lib; lib.pqiso_wipe(lib.pqiso_alloc(100, 1), 101)"
MISALIGNED = """from pqiso._native.core import *
lib.pqiso_field_new(ffi.cast("uint64_t *", (block := Secret(9)).pointer + 1), 1, 1, 0, 0)"""


@dataclass
class Job:
    name: str
    command: list[str | Path]
    environment: dict[str, str]
    must_report: str | None = None  # for a control
    folder: Path = ROOT


def fixed_addresses() -> list[str]:
    """Before LLVM 18, the sanitizers' shadow memory may clash with widely randomised mappings."""
    command = ["setarch", os.uname().machine, "-R"]
    usable = shutil.which("setarch") and subprocess.run([*command, "true"], capture_output=True)
    return command if usable and not usable.returncode else []


def passes(job: Job) -> bool:
    job.folder.mkdir(exist_ok=True)
    # Little of the environment, whose strings a fuzzer would otherwise copy into its inputs.
    kept = {
        name: os.environ[name] for name in ("PATH", "PQISO_REQUIRE_VECTORS") if name in os.environ
    }
    variables = [f"{name}={value}" for name, value in job.environment.items()]
    command = [*fixed_addresses(), "env", *variables, *job.command]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(command, cwd=job.folder, env=kept, stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        log.seek(0)
        output = log.read()
    if job.must_report:
        passed, note = bool(process.returncode and job.must_report in output), "reported"
    else:
        passed, note = not process.returncode, ", ".join(re.findall(SUMMARY, output)) or "clean"
    if not passed:
        note = f"FAILED: no report of {job.must_report}" if job.must_report else "FAILED"
        print("\n".join(output.splitlines()[-150:]))
        for found in job.folder.glob("found-*"):
            FINDINGS.mkdir(parents=True, exist_ok=True)
            note += f", on {shutil.copy(found, FINDINGS / f'{job.folder.name}-{found.name}')}"
    print(f"{job.name}: {note} ({usage.ru_utime + usage.ru_stime:.0f} CPU s)", flush=True)
    return passed


def under_address(build: Build, guard_objects: bool) -> dict[str, str]:
    """Guards around Python's small objects show overruns of the bytes that it passes in, and make
    Python itself several times slower."""
    return build.environment() | {
        # Python never frees everything, so leak_tests.py counts our own blocks instead.
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=16",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "PYTHONMALLOC": "malloc" if guard_objects else "pymalloc",
        "PYTHONHASHSEED": "0",
        "OMP_WAIT_POLICY": "passive",
    }


def address(build: Build, full: bool) -> Iterator[Job]:
    python, environment = sys.executable, under_address(build, full)
    yield Job("control, an overrun", [python, "-c", OVERRUN], environment, "AddressSanitizer")
    yield Job(
        "control, misalignment", [python, "-c", MISALIGNED], environment, "misaligned address"
    )
    # --capture=sys lets a sanitizer's last words through.
    pytest = [python, "-m", "pytest", "-q", "-x", "--capture=sys", "-p", "no:cacheprovider"]
    for name, long in LONG_TESTS.items():
        chosen = " and ".join(f"not ({tests})" for tests in [UNSUITABLE, *([] if full else long)])
        yield Job(f"tests/{name}", [*pytest, f"tests/{name}", "-k", chosen], environment)
    paths = "-o", "pythonpath=tests/robustness"
    yield Job("leaks", [*pytest, *paths, HERE / "leak_tests.py"], environment)
    failures = "tests/robustness/failure_tests.py", "-k", "curve_package or in_csidh"
    yield Job("failures", [*pytest, *failures], environment)


def threads(build: Build, full: bool) -> Iterator[Job]:
    def environment(copy: Build) -> dict[str, str]:
        return copy.environment() | {
            "PYTHONPATH": f"{copy.folder}:{ROOT / 'tests/robustness'}",
            # Archer tells the sanitizer how OpenMP orders its threads.
            "OMP_TOOL_LIBRARIES": str(clang_file("libarcher.so")),
            "TSAN_OPTIONS": "ignore_noninstrumented_modules=1:halt_on_error=1",
            "OMP_WAIT_POLICY": "passive",
            "OPENBLAS_NUM_THREADS": "1",
        }

    work: list[str | Path] = [sys.executable, HERE / "threaded_work.py"]
    racy = environment(build.racy_copy())
    yield Job("control, a race", [*work, "3", "executor"], racy, "ThreadSanitizer: data race")
    yield Job("threads", [*work, "20" if full else "1"], environment(build))


def fuzzing(full: bool) -> list[str]:
    options = ["-timeout=60", "-artifact_prefix=found-"]
    if full:
        seed = 1 + secrets.randbits(31)
        return [*options, f"-seed={seed}", "-runs=-1", f"-max_total_time={FULL_SECONDS}"]
    return [*options, "-seed=1"]


def programs(build: Build, full: bool) -> Iterator[Job]:
    environment = {"ASAN_OPTIONS": "detect_leaks=0", "OMP_WAIT_POLICY": "passive"}
    options = [f"-runs={PROGRAM_RUNS}", "-max_len=800", "-len_control=20"]
    lax: list[str | Path] = [build.program_fuzzer(lax=True), *options, *fuzzing(False)]
    yield Job("control, a lax check", lax, environment, "AddressSanitizer", build.folder / "lax")
    sound: list[str | Path] = [build.program_fuzzer(), *options, *fuzzing(full)]
    yield Job("fuzz programs", sound, environment, folder=build.folder / "programs")


def parsers(build: Build, full: bool) -> Iterator[Job]:
    fuzz: list[str | Path] = [sys.executable, HERE / "fuzz_parsers.py"]
    control, plain = [*fuzz, "control", *fuzzing(False)], under_address(build, False)
    yield Job("control, a faulty parser", control, plain, "OverflowError", build.folder / "control")
    for name in PARSERS.split():
        environment = under_address(build, name in ("key", "ciphertext", "signature"))
        command = [*fuzz, name, *fuzzing(full)]
        yield Job(f"fuzz {name}", command, environment, folder=build.folder / name)


STAGES: dict[str, tuple[str, Callable[[Build, bool], Iterator[Job]]]] = {
    "address": ("asan", address),
    "threads": ("tsan", threads),
    "programs": ("asan", programs),
    "parsers": ("asan", parsers),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="checks/memory/run", description=__doc__)
    parser.add_argument("stages", nargs="*", help=f"of {', '.join(STAGES)} (default: all)")
    parser.add_argument("--full", action="store_true", help="every test, and longer fuzzing")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build here, and keep it")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    if unknown := set(args.stages) - set(STAGES):
        parser.error(f"unknown stage {unknown.pop()}")
    stages = [STAGES[name] for name in args.stages or STAGES]

    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        builds = {name: Build(folder / name, name, hide_avx512=not args.full) for name, _ in stages}
        for build in builds.values():
            began = sum(os.times()[:4])
            build.make()
            print(
                f"built with {build.sanitizer} ({sum(os.times()[:4]) - began:.0f} CPU s)",
                flush=True,
            )
        jobs = [job for name, stage in stages for job in stage(builds[name], args.full)]
        with ThreadPoolExecutor(args.jobs) as pool:
            failures = list(pool.map(passes, jobs)).count(False)
    print(f"{failures} of {len(jobs)} failed" if failures else f"all {len(jobs)} passed")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
