"""Isogeny-based cryptography: strategies planned in Python, run in C and assembly.

SIDH and SIKE are broken, CSIDH's quantum security is disputed, and MIKE dates from 2026. SQIsign is
a candidate, not a standard, and our signing leaks the key through its timing. pqiso is unaudited.
"""

import sys as _sys
from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from . import _aliases
from ._native.engine import Engine
from ._util.errors import (
    BrokenSchemeWarning,
    InvalidKey,
    InvalidParameters,
    InvalidSignature,
    InvalidStrategy,
    PqisoError,
    WeakKeyWarning,
)
from ._util.libraries import flint as _flint
from ._util.public import PICKLED_PREFIX as _PICKLED_PREFIX
from ._util.public import publish as _publish

if TYPE_CHECKING:
    from ._curves import (
        GF,
        Curve,
        EllipticCurve,
        FieldElement,
        FieldMismatch,
        Fp,
        Fp2,
        Isogeny,
        NoMontgomeryForm,
        NoSolution,
        NotAKernel,
        NotOnCurve,
        Point,
        WrongOrder,
        XPoint,
        from_sage,
    )
    from ._own import ChainModel, CompiledFormula, compile
    from ._varieties import (
        DependentGenerators,
        Jacobian,
        KaniKernel,
        NoSuchIsogeny,
        NotIsotropic,
        Product,
        ProductIsogeny,
        ThetaSurface,
        ThetaVariety,
        TooLittleTorsion,
        interpolate,
        isogeny_graph,
    )

_aliases.install()
if "sage.all" in _sys.modules and "flint" not in _sys.modules:
    _flint()  # before SymPy imports it in a way that crashes beside Sage

__version__ = "0.2.0"
__all__ = [
    "GF",
    "BrokenSchemeWarning",
    "ChainModel",
    "CompiledFormula",
    "Curve",
    "DependentGenerators",
    "EllipticCurve",
    "Engine",
    "FieldElement",
    "FieldMismatch",
    "Fp",
    "Fp2",
    "InvalidKey",
    "InvalidParameters",
    "InvalidSignature",
    "InvalidStrategy",
    "Isogeny",
    "Jacobian",
    "KaniKernel",
    "NoMontgomeryForm",
    "NoSolution",
    "NoSuchIsogeny",
    "NotAKernel",
    "NotIsotropic",
    "NotOnCurve",
    "Point",
    "PqisoError",
    "Product",
    "ProductIsogeny",
    "ThetaSurface",
    "ThetaVariety",
    "TooLittleTorsion",
    "WeakKeyWarning",
    "WrongOrder",
    "XPoint",
    "compile",
    "from_sage",
    "interpolate",
    "isogeny_graph",
]

# Loaded on first use, so that `import pqiso` costs almost nothing.
_SUBMODULES = (
    "classgroup",
    "csidh",
    "cssi",
    "deuring",
    "ecc",
    "formulas",
    "mike",
    "planner",
    "sidh",
    "sike",
    "sqisign",
    "testing",
)
_OWN_NAMES = "ChainModel", "CompiledFormula", "compile"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return _import_module(f".{name}", __name__)
        if name in __all__ or name.startswith(_PICKLED_PREFIX):
            for package in ("._own",) if name in _OWN_NAMES else ("._curves", "._varieties"):
                if found := getattr(_import_module(package, __name__), name, None):
                    return found
        raise AttributeError(f"module 'pqiso' has no attribute {name!r}")


_publish(globals())
