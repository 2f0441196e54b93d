"""A user's own formulas, run natively: `compile` and `ChainModel`."""

from .._util.public import publish
from .chain_model import ChainModel
from .compiled import CompiledFormula, compile

__all__ = ["ChainModel", "CompiledFormula", "compile"]

publish(globals(), "pqiso")
