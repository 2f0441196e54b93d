"""What every build generates from the standard library alone: assembly, and tuned constants."""

from ..._util.tuning import CORE
from . import aarch64, adx, quads
from .source import BANNER
from .table import kernel_table, strip_table


def generated_files() -> dict[str, str]:
    """The text of each generated file, by name. The preprocessor picks the architecture."""
    table = (
        f"{BANNER}#if PQISO_X86_64\n{kernel_table(adx.variants())}"
        f"#else\n{kernel_table(aarch64.variants())}#endif\n{strip_table()}"
    )
    tuned = "".join(f"    {name} = {value},\n" for name, value in CORE.items())
    return {
        "tuning.h": f"{BANNER}#pragma once\n\nenum {{\n{tuned}}};\n",
        "adx_kernels.S": adx.assembly(),
        "aarch64_kernels.S": aarch64.assembly(),
        "assembly_table.h": table,
        "avx2_kernels.S": quads.avx2_assembly(),
        "quad_table.h": quads.table(),
    }
