"""Chains of isogenies from a user's own formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, SupportsIndex

from .. import formulas, planner
from .._compiler.chain import Chain, Model
from .._compiler.layout import Layout
from .._compiler.planning import Plan
from .._compiler.traced import Traced
from .._fields import (
    Field,
    FieldBuilder,
    FieldContext,
    FieldElement,
    as_field,
    context,
    engine_for,
    layout_for,
)
from .._native.engine import Engine
from .._native.program import Program
from .._util import tuning
from .._util.batch import checked_items, run_chunked
from .._util.coerce import as_bounded
from .._util.errors import InvalidParameters, InvalidStrategy
from .._util.trees import MAX_LEAVES
from .own_formulas import MOST_ELEMENTS, failure, in_rows
from .snapshot import Snapshot
from .steps import ROLES, OwnStep, Sizes

_Formula = Callable[..., Any]
_Tuple = tuple[FieldElement, ...]

_Step = tuple[str | _Formula | None, str | _Formula, str | _Formula]

_STATE_VERSION = 1
_MOST_STARTING_STEPS = 64


def _step(given: Any, prefix: str = "", may_lack_multiply: bool = False) -> OwnStep:
    if not isinstance(given, tuple | list) or len(given) != len(ROLES):
        raise InvalidParameters(f"{prefix[:-1]} must be three formulas: {', '.join(ROLES)}")
    multiply, construct, evaluate = given
    lacks = multiply is None and may_lack_multiply
    return OwnStep(
        None if lacks else Snapshot.of(f"{prefix}multiply", multiply),
        Snapshot.of(f"{prefix}construct", construct),
        Snapshot.of(f"{prefix}evaluate", evaluate),
    )


class _Job(NamedTuple):
    """All that a chain's program depends on. With `later`, it also gives every constant."""

    chain: Chain
    sizes: Sizes
    last: Sizes  # on the last curve
    inside: FieldContext
    layout: Layout
    carried: int
    later: bool
    strategy: Plan | None

    def plan(self) -> Plan:
        return self.chain.plan(self.inside.field.p, self.layout, self.carried, self.strategy)


@lru_cache(maxsize=32)
def _chain_program(job: _Job) -> Program:
    builder, (point, curve, generators) = FieldBuilder(job.inside), job.sizes
    domain = builder.load_all(curve)
    kernel, points = (
        [builder.load_all(point) for _ in range(n)] for n in (generators, job.carried)
    )
    end = job.chain.write(builder, job.layout, domain, kernel, points, job.plan())
    for held in (end.codomain, *end.images):
        builder.store_all(held.bundles)
    for link in end.links if job.later else ():
        builder.store_all(link.constants)
    return builder.finish(job.layout)


def _push(
    job: _Job, constants: Sequence[FieldElement], points: list[_Tuple], engine: Engine
) -> list[_Tuple]:
    """Map many points through a chain whose constants are known, one point a lane."""
    inside, builder = job.inside, FieldBuilder(job.inside)
    point = builder.load_all(job.sizes.point)
    builder.store_all(job.chain.push(builder, point, (tuple(x.coefficients) for x in constants)))
    program = builder.finish(layout_for(inside, job.chain.models[-1].evaluate, engine, len(points)))

    def work(start: int, stop: int) -> list[_Tuple]:
        data = inside.encode(x for P in points[start:stop] for x in P)
        output, failed = program.run(data, count=stop - start, threads=engine.batch_threads)
        if any(failed):
            who = f"points[{start + failed.index(1)}]: evaluate"
            raise failure(who, (model.evaluate for model in job.chain.models))
        return in_rows(inside.decode(output), job.last.point)

    return run_chunked(len(points), program.lanes * engine.batch_threads, work, None, "points")


class ChainModel:
    """Your own formulas for a chain of isogenies, planned and run natively.

    Points and curves are tuples of any number of field elements, in your own coordinates:

        multiply(*point, *curve) -> point, times the degree of one isogeny
        construct(*generator, ..., *curve) -> (*next_curve, *constants)
        evaluate(*point, *constants) -> point

    `construct` gets each generator's last multiple, and may leave the curve out of its arguments.
    Each formula is a function or a catalogue name, under the rules of `pqiso.compile`.

    `start` lists the three formulas for each of the first isogenies, if they are of another kind,
    such as a gluing. Such a step may end in other coordinates. After the first step, its `multiply`
    may be None, and nothing is then multiplied on its domain.
    """

    def __init__(
        self,
        multiply: str | _Formula,
        construct: str | _Formula,
        evaluate: str | _Formula,
        *,
        start: Iterable[_Step] = (),
    ) -> None:
        listed = checked_items(start, "start", lambda step: step, _MOST_STARTING_STEPS)
        first = [_step(step, f"start[{i}].", i > 0) for i, step in enumerate(listed)]
        self._begin((*first, _step((multiply, construct, evaluate))), None)

    def _begin(self, steps: tuple[OwnStep, ...], sizes: Sizes | None) -> None:
        """Check now that the formulas fit together, if their sizes are known."""
        self._steps = steps
        self._models: dict[tuple[Sizes, int], list[tuple[Model, Sizes]]] = {}
        if known := sizes or steps[0].guess_sizes():
            self._models_for(known)

    def _models_for(self, sizes: Sizes, degree: int = 2) -> list[tuple[Model, Sizes]]:
        """Each step's model for a field of that degree, with the sizes on its codomain."""
        if (sizes, degree) not in self._models:
            models: list[tuple[Model, Sizes]] = []
            for index, step in enumerate(self._steps, 1):
                model, after = step.model(
                    models[-1][1] if models else sizes, degree, index == len(self._steps)
                )
                if models:
                    earlier, between = models.pop()
                    models.append((earlier._replace(codomain=model.coordinates), between))
                models.append((model, after))
            self._models[sizes, degree] = models
        return self._models[sizes, degree]

    def _known_sizes(self) -> Sizes:
        if not self._models:
            raise InvalidParameters(
                "a formula takes *args, so the sizes of its points and curves are not known: name "
                "its arguments, or run the model once first"
            )
        return next(reversed(self._models))[0]  # a run knows better than the guess

    @property
    def costs(self) -> dict[str, formulas.Cost]:
        """The field operations of "multiply", "construct" and "evaluate". Those of the first steps
        have names such as "start[0].evaluate"."""
        models = [model for model, _ in self._models_for(self._known_sizes())]
        routines = [r for m in models for r in (m.multiply, m.construct, m.evaluate)]
        return {r.name: r.trace.cost for r in routines if isinstance(r, Traced)}

    def _job(
        self,
        inside: FieldContext,
        sizes: Sizes,
        length: SupportsIndex,
        points: int,
        strategy: Any,
        engine: Engine,
    ) -> _Job:
        leaves = as_bounded(length, "length", 1, MAX_LEAVES)
        if strategy is not None and not isinstance(strategy, Plan):
            strategy = planner.Strategy(strategy)
        if strategy is not None and strategy.leaves != leaves:
            raise InvalidStrategy(
                f"the strategy has {strategy.leaves} leaves, but the chain has {leaves} isogenies"
            )
        models = self._models_for(sizes, inside.degree)[:leaves]
        chain = Chain([model for model, _ in models] + [models[-1][0]] * (leaves - len(models)))
        layout = chain.layout(inside.field.p, layout_for(inside, chain.models[-1].evaluate, engine))
        later = points > tuning.MOST_CARRIED_POINTS
        return _Job(
            chain, sizes, models[-1][1], inside, layout, points * (not later), later, strategy
        )

    def plan(
        self,
        field: Field,
        *,
        length: SupportsIndex,
        points: SupportsIndex = 0,
        strategy: Plan | Iterable[int] | None = None,
        engine: Engine | None = None,
    ) -> Plan:
        """The strategy or schedule that `run` follows when it maps that many points.

        Its `cost` is the predicted time, counted in field products. More than eight points are
        mapped in a batch after the chain, and are no part of the plan.
        """
        inside, count = context(as_field(field)), as_bounded(points, "points", 0)
        chosen = engine_for(inside, engine)
        return self._job(inside, self._known_sizes(), length, count, strategy, chosen).plan()

    def run(
        self,
        field: Field,
        *,
        curve: Iterable[Any],
        kernel: Iterable[Iterable[Any]],
        length: SupportsIndex,
        points: Iterable[Iterable[Any]] = (),
        strategy: Plan | Iterable[int] | None = None,
        engine: Engine | None = None,
    ) -> tuple[_Tuple, list[_Tuple]]:
        """The last curve and the images of `points`, after `length` isogenies.

        `length` counts the steps of `start` too. `kernel` lists the generators. pqiso does not
        know your curves, so it cannot check that they have the right order. `strategy` replaces the
        planner's choice.
        """
        inside = context(as_field(field))
        chosen = engine_for(inside, engine)

        def as_tuple(values: Any, what: str = "coordinates") -> _Tuple:
            return tuple(checked_items(values, what, inside.member, MOST_ELEMENTS))

        domain = as_tuple(curve, "curve")
        generators = checked_items(kernel, "kernel", as_tuple, MOST_ELEMENTS)
        extras = checked_items(points, "points", as_tuple)
        if not generators or not generators[0]:
            raise InvalidParameters("kernel must list at least one generator, with its coordinates")
        sizes = Sizes(len(generators[0]), len(domain), len(generators))
        for what, given in (("kernel", generators), ("points", extras)):
            for index, P in enumerate(given):
                if len(P) != sizes.point:
                    raise InvalidParameters(
                        f"{what}[{index}] has {len(P)} coordinates, but kernel[0] has {sizes.point}"
                    )

        job = self._job(inside, sizes, length, len(extras), strategy, chosen)
        data = inside.encode(
            x for held in (domain, *generators, *extras[: job.carried]) for x in held
        )
        output, failed = _chain_program(job).run(data, threads=job.layout.cores)
        if any(failed):
            used = (r for m in job.chain.models for r in (m.multiply, m.construct, m.evaluate))
            raise failure("a formula of the chain", used)
        results = inside.decode(output)
        codomain, rest = tuple(results[: job.last.curve]), results[job.last.curve :]
        if job.later:
            return codomain, _push(job, rest, extras, chosen)
        return codomain, in_rows(rest, job.last.point)

    def __getstate__(self) -> tuple[Any, ...]:
        """The traces, because the functions may see other values by now."""
        steps = [[formula and formula.state() for formula in step] for step in self._steps]
        return _STATE_VERSION, steps, tuple(self._known_sizes()) if self._models else None

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, steps, sizes = state
        restored = (OwnStep(*(known and Snapshot(*known) for known in step)) for step in steps)
        self._begin(tuple(restored), sizes and Sizes(*sizes))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ChainModel) and self._steps == other._steps

    def __hash__(self) -> int:
        return hash(self._steps)

    def __repr__(self) -> str:
        *first, last = ([formula.name if formula else "None" for formula in s] for s in self._steps)
        named = [f"{role}={name}" for role, name in zip(ROLES, last, strict=True)]
        start = ", ".join(f"({', '.join(names)})" for names in first)
        return f"ChainModel({', '.join(named)}{f', start=[{start}]' * bool(first)})"
