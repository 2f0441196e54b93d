"""Check a formula against the user's own slow function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from hypothesis import strategies as st

from ..._util.coerce import as_bounded
from ..._util.errors import InvalidParameters
from ...formulas._tracing.calls import takes
from ...formulas._tracing.trace import flatten
from .._oracle.fields import is_element
from .._specifications.cases import Case, Excluded, Fault, malformed, proportional
from .._specifications.kinds import ELEMENT_KINDS, large_field
from .._strategies import fields
from .calls import name_of, parameter_names, require_function
from .report import CheckReport
from .runner import Runner


def _free_elements(case: Case, names: list[str]) -> list[Any]:
    case.field = large_field() if case.focus else case.draw(fields())
    kinds = [case.wanted(name, ELEMENT_KINDS) for name in names]
    values = [case.field(ELEMENT_KINDS[kind]) if kind else case.element() for kind in kinds]
    case.kinds |= {kind for kind, value in ELEMENT_KINDS.items() if value in values}
    return values


def _as_strategy(inputs: object) -> st.SearchStrategy[Any]:
    if isinstance(inputs, st.SearchStrategy):
        return inputs
    if isinstance(inputs, list | tuple) and all(isinstance(s, st.SearchStrategy) for s in inputs):
        return st.tuples(*inputs)
    raise InvalidParameters(
        "inputs must be a hypothesis strategy that draws a tuple of arguments, or a list with "
        "one strategy for each argument"
    )


def _agree(got: list[Any], expected: list[Any], projective: int) -> bool:
    if not projective:
        return got == expected
    if len(expected) % projective or malformed(expected, len(expected)):
        raise InvalidParameters(f"the reference must return elements in groups of {projective}")
    if malformed(got, len(expected)):
        return False
    starts = range(0, len(expected), projective)
    return all(proportional(got[i : i + projective], expected[i : i + projective]) for i in starts)


def check_against(
    function: Callable[..., Any],
    reference: Callable[..., Any],
    inputs: st.SearchStrategy[Sequence[Any]] | Sequence[st.SearchStrategy[Any]] | None = None,
    *,
    projective: int = 0,
    skip: Iterable[str] = (),
    max_examples: int = 100,
    seed: int = 0,
) -> CheckReport:
    """Test that a function returns what a slow `reference` does on the same arguments.

    `inputs` is a hypothesis strategy that draws a tuple of arguments, or a list with one strategy
    for each argument. Without it, the arguments are elements of one field, and each of them is
    also made 0, 1 and -1. An input is left out if the reference returns None or divides by zero.

    The results must be equal, so their scaling matters. With `projective=n`, each group of n
    results may differ by a factor. The other options, and the result, are those of `check_formula`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    require_function(function)
    require_function(reference, "a reference function")
    if isinstance(projective, bool) or as_bounded(projective, "projective", 0) == 1:
        raise InvalidParameters("projective is the number of coordinates in a point, such as 2")
    strategy = None if inputs is None else _as_strategy(inputs)
    names = parameter_names(reference, "reference") if strategy is None else []

    def specification(case: Case) -> None:
        arguments = _free_elements(case, names) if strategy is None else case.draw(strategy)
        if not isinstance(arguments, list | tuple):
            raise InvalidParameters(f"inputs drew a {type(arguments).__name__}, not a tuple")
        for callee in (function, reference):
            if not takes(callee, len(arguments)):
                raise InvalidParameters(f"{name_of(callee)} must take {len(arguments)} arguments")
        case.give(*arguments)
        for element in islice(filter(is_element, flatten(arguments)), 1):
            case.field = element.field
        try:
            result = reference(*case.copied_arguments())
        except ZeroDivisionError:
            raise Excluded from None
        if result is None:
            raise Excluded
        expected = list(flatten(result))

        def judge(got: list[Any]) -> Fault | None:
            if _agree(got, expected, projective):
                return None
            return Fault(f"it returns {tuple(got)}, and the reference returns {tuple(expected)}")

        case.judge_all = judge

    claim = f"the same as {name_of(reference)}"
    return Runner(function, specification, claim, skip, max_examples, seed).run()
