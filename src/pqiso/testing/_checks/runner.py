"""Run a function on random cases and on a case of each special kind, and shrink a failure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, find, reject, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample, Unsatisfiable

from ..._util.coerce import as_bounded, as_choice, as_seed
from ..._util.errors import InvalidParameters
from ...formulas._tracing.trace import flatten
from .._specifications.cases import Case, Excluded, Fault, Focus, Gravity, Specification
from .._specifications.kinds import KINDS
from .calls import name_of
from .report import CheckReport

_RANDOM_PER_DIRECTED = 50  # each kind is drawn once, and once more for so many random examples


class _Refusal(BaseException):
    """Carries a mistake of the caller's past hypothesis, which would shrink it and add notes."""


class Runner:
    """One check. `claim` completes "f is ..." in the message of a failure."""

    def __init__(
        self,
        function: Callable[..., Any],
        specification: Specification,
        claim: str,
        skip: Iterable[str],
        max_examples: int,
        seed: int,
    ) -> None:
        self.function, self.specification, self.claim = function, specification, claim
        kinds = skip if isinstance(skip, Iterable) and not isinstance(skip, str) else [skip]
        self.skip = {as_choice(kind, "kind of input", KINDS) for kind in kinds}
        self.max_examples, self.seed = as_bounded(max_examples, "max_examples", 1), as_seed(seed)
        self.offered: dict[Focus, None] = {}
        self.drawn: Counter[str] = Counter()
        self.judged = self.gravest = 0

    def fault(self, case: Case) -> Fault | None:
        try:
            fault = case.judge(list(flatten(self.function(*case.copied_arguments()))))
        except ZeroDivisionError:
            if case.has_pole:
                return None
            fault = Fault("it divides by zero")
        self.judged += 1
        self.drawn.update(case.kinds)
        self.gravest = max(self.gravest, fault.gravity if fault else 0)
        return fault

    def _case(self, draw: st.DrawFn, focus: Focus | None) -> Case | None:
        case = Case(draw, focus, self.seed)
        try:
            self.specification(case)
            if not case.kinds & self.skip:
                return case
        except Excluded:
            pass
        except InvalidParameters as error:
            raise _Refusal(error) from None
        finally:
            self.offered |= case.offered
        # Hypothesis draws again after a rejection, which is in vain for a kind that is ruled out.
        return None if focus else reject()

    def failure(self, gravity: int, focus: Focus | None = None) -> Case | None:
        """A case with a fault at least that grave. Without a focus, the smallest such case."""

        def fails(case: Case | None) -> bool:
            fault = self.fault(case) if case else None
            return fault is not None and fault.gravity >= gravity

        directed = 1 + self.max_examples // _RANDOM_PER_DIRECTED
        options = settings(
            max_examples=directed if focus else self.max_examples,
            database=None,
            deadline=None,
            derandomize=False,
            phases=(Phase.generate,) if focus else (Phase.generate, Phase.shrink),
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        try:
            return find(
                _cases(self._case, focus), fails, settings=options, random=Random(self.seed)
            )
        except (NoSuchExample, Unsatisfiable):
            return None
        except _Refusal as refusal:
            raise refusal.args[0] from None

    def _complaint(self) -> str | None:
        case = self.failure(Gravity.WRONG)
        if case is None and self.gravest:
            case = self.failure(self.gravest)
        for focus in list(self.offered):
            if not self.gravest and focus.kind not in self.skip:
                case = self.failure(Gravity.SINGULAR, focus)
        if not self.gravest:
            return None
        if case is None or (fault := self.fault(case)) is None:
            return "the function failed once, then passed on the same input"
        name, kinds = name_of(self.function), [kind for kind in KINDS if kind in case.kinds]
        lines = [
            f"{name} is not {self.claim}: {fault.text}",
            *([f"field: {case.field}"] if hasattr(case, "field") else []),
            *case.notes,
            *([f"kinds of input: {', '.join(kinds)}"] if kinds else []),
            f"call: {name}({', '.join(map(repr, case.arguments))})",
        ]
        return "\n  ".join(lines)

    def run(self) -> CheckReport:
        __tracebackhide__ = True  # pytest then shows the caller's line
        if complaint := self._complaint():
            raise AssertionError(complaint)
        if not self.judged:
            raise AssertionError(
                f"{name_of(self.function)} was not checked: every input was ruled out, or made it "
                "divide by zero"
            )
        offered = {focus.kind for focus in self.offered}
        kinds = {kind: self.drawn[kind] for kind in KINDS if kind in offered}
        return CheckReport(name_of(self.function), self.judged, kinds)


@st.composite
def _cases(draw: st.DrawFn, build: Callable[..., Case | None], focus: Focus | None) -> Case | None:
    return build(draw, focus)
