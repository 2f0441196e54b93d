"""Check a function that takes and returns what a catalogued formula does."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ... import formulas
from ..._util.coerce import as_bounded
from ..._util.errors import InvalidParameters
from ...formulas._catalogue import LARGEST_DIMENSION, require_arguments
from ...formulas._odd import half_degree
from .._specifications import SPECIFICATIONS
from .._specifications.cases import Case
from .calls import require_function
from .report import CheckReport
from .runner import Runner

_LARGEST_DEGREE = 2001


def check_formula(
    function: Callable[..., Any],
    like: str,
    *,
    ell: int | None = None,
    g: int | None = None,
    skip: Iterable[str] = (),
    max_examples: int = 100,
    seed: int = 0,
) -> CheckReport:
    """Test a function that takes and returns what the catalogued formula `like` does.

    Its results are compared with the affine group law or Velu's formulas, up to projective
    scaling. It gets `max_examples` random inputs, and then each special kind of input that the
    formula's preconditions allow, except the kinds named in `skip`. A failure raises
    AssertionError with a counterexample. `ell` fixes the degree of an odd-degree formula, and
    `g` the dimension of a theta formula, which is 2 by default.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    catalogued = formulas.get(like)
    require_function(function)
    if ell is not None:
        if "ell" not in catalogued.sizes:
            raise InvalidParameters(f"{like} has no degree to choose")
        ell = 2 * half_degree(ell) + 1
        if ell > _LARGEST_DEGREE:
            raise InvalidParameters(f"ell must be at most {_LARGEST_DEGREE}, not {ell}")
    if g is not None and "g" not in catalogued.sizes:
        raise InvalidParameters(f"{like} has no dimension to choose")
    dimension = 2 if g is None else as_bounded(g, "g", 1, LARGEST_DIMENSION)

    def specification(case: Case) -> None:
        case.ell, case.g = ell, dimension
        SPECIFICATIONS[like](case)
        require_arguments(function, catalogued, len(case.arguments))

    return Runner(function, specification, f"a formula like {like}", skip, max_examples, seed).run()
