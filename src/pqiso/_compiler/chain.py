"""A chain of isogenies as one value, which can be priced, planned and written into a program."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from .. import planner
from .._util.tuning import NARROW_NODE
from .builder import Builder, Element, Values
from .layout import Layout
from .lowering import Lowering, first_rows
from .model import Coordinates, Held, Link, Model
from .planning import Plan, PricedChain, recipe_of, sync_cost

__all__ = ["Chain", "Coordinates", "Held", "Link", "Model", "Written"]

Given = Held | Values  # plain bundles are in the coordinates of the chain's first model


class Written(NamedTuple):
    """The values of a chain in a program."""

    links: list[Link]
    images: list[Held]

    @property
    def codomain(self) -> Held:
        return self.links[-1].codomain


class Chain:
    """A sequence of models, each with its checks. Isogeny c is computed by `models[c]`.

    The first model must be able to multiply, and all must have the same number of generators.
    """

    def __init__(self, models: Iterable[Model]) -> None:
        self.models = tuple(models)
        self.generators = self.models[0].generators

    def __len__(self) -> int:
        return len(self.models)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chain) and self.models == other.models

    def __hash__(self) -> int:
        return hash((len(self), self.models[0], self.models[-1]))

    def _node(self) -> int:
        """The elements of Fp that the generators take up together, on the last curve."""
        evaluate = self.models[-1].evaluate
        return self.generators * evaluate.degree * sum(bundle.size for bundle in evaluate.outputs)

    def layout(self, p: int, layout: Layout) -> Layout:
        """The same layout, with only as many cores as can shorten this chain."""
        return layout.for_chain(p, len(self), self._node())

    def costs(self, packed: bool, points: int = 0) -> dict[str, Any]:
        """The planner's arguments, if the chain carries that many extra points."""
        models = self.models
        by_model = {model: model.costs(packed) for model in set(models)}
        muls, evals, constructs = zip(*map(by_model.__getitem__, models), strict=True)
        usual = next(filter(None, reversed(muls)))
        costs: dict[str, Any] = {
            "mul_cost": tuple(cost or usual for cost in muls),
            "eval_cost": evals,
            "construct_cost": constructs,
        }
        if any(model.prepare for model in by_model):
            costs["setup_cost"] = tuple(m.prepare.cost(packed) if m.prepare else 0 for m in models)
        last = models[-1].coordinates
        apart = {m for m in by_model if not (m.multiply and m.coordinates.reaches(last))}
        if apart:
            costs["curve_mul_cost"] = {c: muls[c] for c, m in enumerate(models) if m in apart}
        # The planner's point stands for all the generators, and so does its extra point.
        return {**costs, "extra_points": -(-points // self.generators)}

    def priced(self, p: int, layout: Layout, points: int = 0) -> PricedChain:
        """The chain as the planner sees it. Cores take the generators of a wide node apart."""
        wide = self._node() > NARROW_NODE
        sync = sync_cost(p, layout.packed and not wide, self.models[-1].evaluate.degree)
        apart = self.generators if wide and layout.cores > 1 else 1
        return PricedChain(self.costs(layout.packed, points), layout.cores, sync, None, apart)

    def plan(self, p: int, layout: Layout, points: int = 0, strategy: Plan | None = None) -> Plan:
        """The plan of the chain, with no ladders. A given strategy keeps its splits, and a schedule
        its early multiplications too."""
        return _plan(self, p, layout, points, strategy)

    @staticmethod
    def first_rows(plan: Plan) -> list[int]:
        """The rows that `write` asks a function for, if the plan has no ladders."""
        return first_rows(plan.operations)

    def write(
        self,
        builder: Builder,
        layout: Layout,
        curve: Given,
        kernel: Sequence[Given] | Callable[[int, int], Given],
        points: Sequence[Given] = (),
        plan: Plan | None = None,
    ) -> Written:
        """Add the chain to a program. The plan's cores count from `builder.core`.

        `kernel` lists the generators, or is a function of a row and the number of a generator. The
        function gives the points that the plan takes from ladders. If the plan has no ladders, it
        gives every point that the plan keeps on the first curve, and the chain multiplies none.
        """
        first = self.models[0].coordinates

        def held(given: Given) -> Held:
            return given if isinstance(given, Held) else Held(first, given)

        def source(row: int, generator: int) -> Held:
            return held(kernel(row, generator) if callable(kernel) else kernel[generator])

        plan = plan or self.plan(builder.p, layout, len(points))
        lowering = Lowering(builder, self.models, layout.packed, held(curve), source)
        images = lowering.run(plan.operations, [*map(held, points)], callable(kernel))
        return Written(lowering.links, images)

    def push(self, builder: Builder, point: Values, constants: Iterable[Element]) -> Values:
        """The image of a point, given the constants of every isogeny, one after another."""
        left = iter(constants)
        for model in self.models:
            shapes = model.evaluate.inputs[len(point) :]
            known = [builder.constant(*islice(left, bundle.size)) for bundle in shapes]
            point = builder.call(model.evaluate, *point, *known)
        return point


@lru_cache(maxsize=64)
def _plan(chain: Chain, p: int, layout: Layout, points: int, strategy: Plan | None) -> Plan:
    priced = chain.priced(p, layout, points)
    if strategy is None:
        return priced.search()
    recipe = recipe_of(strategy)
    del recipe["ladder_rows"]
    return priced.follow(recipe, isinstance(strategy, planner.Schedule))
