"""Builds the C core as the cffi module pqiso._native._core.

Environment: CC, CFLAGS and LDFLAGS as usual; PQISO_WERROR=1 makes warnings errors;
PQISO_OPENMP=0 builds without threads.
"""

import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import CompileError, FileError, LinkError, PlatformError

CSRC = Path("csrc")
MODULE = "pqiso._native._core"
INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
FLAGS = ["-std=gnu11", "-O2", "-g0", "-fvisibility=hidden", "-Wall", "-Wextra"]
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")  # free-threaded Python has none

# What the core needs, and a probe that builds only where it is there.
REQUIREMENTS = {
    "a working C compiler, gcc or clang (Debian: build-essential)": "",
    "a 64-bit little-endian target other than Windows": (
        "#if __SIZEOF_POINTER__ != 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || _WIN32\n"
        "#error unsupported target\n#endif"
    ),
    "Python's C headers (Debian: python3-dev)": "#include <Python.h>",
}
# Nothing newer than OpenMP 4.0 may be linked: another package may have loaded an old run time.
OPENMP_PROBE = "#include <omp.h>\nint bound(void) { return omp_get_proc_bind(); }"


def with_includes(path: Path, folders: list[Path], seen: set[Path]) -> str:
    """The text of a file with each of our own includes inlined, once."""
    if path in seen:
        return ""
    seen.add(path)

    def inline(match: re.Match[str]) -> str:
        candidates = (folder / match[1] for folder in (path.parent, *folders))
        return with_includes(next(filter(Path.exists, candidates)), folders, seen)

    return INCLUDE.sub(inline, path.read_text(encoding="utf-8"))


class BuildCore(build_ext):
    """Generates sources, then compiles in parallel whatever has changed."""

    def generate(self, folder: Path) -> list[Path]:
        from cffi import FFI

        sys.path.insert(0, "src")
        from pqiso._models import built_in
        from pqiso._native.generate import generated_files

        folder.mkdir(parents=True, exist_ok=True)
        files = {**generated_files(), **built_in.generated_files()}
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        header = with_includes(CSRC / "pqiso.h", [CSRC], set())
        ffi = FFI()
        ffi.cdef(re.sub(r"^#(?!define \w+ +\S).*$", "", header, flags=re.MULTILINE))
        ffi.set_source(MODULE, '#include "pqiso.h"')
        ffi.emit_c_code(str(folder / "_core.c"))
        return [folder / name for name in [*files, "_core.c"] if not name.endswith(".h")]

    def builds(self, code: str, flags: list[str], link: bool = False) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "probe.c")
            source.write_text(f"{code}\nint probe;\n")
            try:
                objects = self.compiler.compile([str(source)], folder, extra_postargs=flags)
                if link:
                    self.compiler.link_shared_object(
                        objects, "probe.so", folder, extra_postargs=flags
                    )
            except (CompileError, LinkError):
                return False
        return True

    def openmp_flags(self) -> list[str]:
        if os.environ.get("PQISO_OPENMP") == "0":
            return []
        if self.builds(OPENMP_PROBE, ["-fopenmp"], link=True):
            return ["-fopenmp"]
        self.warn("this compiler has no OpenMP: pqiso will use one thread")
        return []

    def build_extension(self, ext: Extension) -> None:
        for need, probe in REQUIREMENTS.items():
            if not self.builds(probe, []):
                raise PlatformError(f"pqiso needs {need}")
        folders = [CSRC, Path(self.build_temp, "generated")]
        openmp = self.openmp_flags()
        flags = (
            FLAGS
            + openmp
            + ["-D_CFFI_NO_LIMITED_API="] * (not STABLE_ABI)
            + ["-Werror"] * (os.environ.get("PQISO_WERROR") == "1")
        )
        self.compiler.src_extensions = [*self.compiler.src_extensions, ".S"]

        def compile_if_changed(source: Path) -> str:
            (target,) = self.compiler.object_filenames([str(source)], output_dir=self.build_temp)
            inputs = repr((self.compiler.compiler_so, flags, with_includes(source, folders, set())))
            digest, stamp = hashlib.sha256(inputs.encode()).hexdigest(), Path(f"{target}.sha256")
            if self.force or not stamp.exists() or stamp.read_text() != digest:
                stamp.unlink(missing_ok=True)
                include_dirs = list(map(str, folders))
                self.compiler.compile(
                    [str(source)], self.build_temp, None, include_dirs, extra_postargs=flags
                )
                stamp.write_text(digest)
            return target

        sources = [*map(Path, ext.sources), *self.generate(folders[1])]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(compile_if_changed, sources))
        target = Path(self.get_ext_fullpath(ext.name))
        target.unlink(missing_ok=True)
        self.compiler.link_shared_object(objects, str(target), extra_postargs=openmp)

    def run(self) -> None:
        if self.editable_mode:  # pip would delete the objects, which tests and later builds reuse
            target = f"{sysconfig.get_platform()}-{sys.implementation.cache_tag}"
            self.build_temp = f"build/temp.{target}"
        super().run()
        # This runs the new core, which a cross build cannot do. pqiso then lowers on demand.
        root = Path(self.get_ext_fullpath(MODULE)).parents[2]
        command = [sys.executable, "-B", "-m", "pqiso._prepare"]
        whole = Path(root, "pqiso", "_prepare.py").exists()
        if whole and subprocess.run(command, cwd=root, capture_output=True).returncode:
            self.warn("no programs were lowered in advance, so a first call will be slower")


class BuildWithTables(build_py):
    """Copies the strategy tables: the link to them in src/ does not survive every checkout."""

    def run(self) -> None:
        super().run()
        tables = sorted(Path("strategies").glob("*.json"))
        if not tables:
            raise FileError("the strategy tables are missing from strategies/")
        folder = Path(self.build_lib, "pqiso", "_strategies")
        folder.mkdir(parents=True, exist_ok=True)
        for table in tables:
            self.copy_file(str(table), str(folder))


setup(
    ext_modules=[Extension(MODULE, sorted(map(str, CSRC.rglob("*.c"))), py_limited_api=STABLE_ABI)],
    cmdclass={"build_ext": BuildCore, "build_py": BuildWithTables},
    options={"bdist_wheel": {"py_limited_api": "cp310"}} if STABLE_ABI else {},
)
