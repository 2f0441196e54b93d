"""Write SIDH's programs: a ladder for the kernel, and a planned chain of isogenies."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from .._compiler.builder import Builder, Value
from .._compiler.chain import Chain, Held, Link
from .._compiler.layout import Layout
from .._compiler.planning import Plan
from .._models import montgomery
from .._models.montgomery import EDWARDS, MONTGOMERY, model
from .._native.program import Scalar
from .._util import tuning
from ..params._sidh import KeyPart, party_of
from ._computation import Computation
from ._plans import Task, plan


def _scalar(parts: Sequence[KeyPart], order: int) -> Scalar:
    """The key modulo `order`. eSIDH's two scalars combine by the Chinese remainder theorem."""
    if len(parts) == 1 and (order == parts[0].order or order % 2 == 0):
        bits = (min(order, parts[0].limit) - 1).bit_length()
        return Scalar(bits, ((parts[0].offset, parts[0].size),))
    whole = parts[0].order * (parts[1].order if len(parts) > 1 else 1)
    units = [whole // part.order * pow(whole // part.order, -1, part.order) for part in parts]
    terms = [
        ((p.offset, p.size), u % order) for p, u in zip(parts, units, strict=True) if u % order
    ]
    places, coefficients = zip(*terms, strict=True)
    return Scalar((order - 1).bit_length(), places, order, coefficients)


def _points(builder: Builder, xs: Value) -> list[Held]:
    return [*map(montgomery.held, builder.call("projective3", xs))]


def _lies_above_one(builder: Builder, link: Link) -> None:
    """The kernel's x is 1, so on the Edwards curve its y is 0."""
    builder.require(link.kernel[0].to(EDWARDS, builder).bundles[0], 0, zero=True)


def _checked_chain(task: Task) -> Chain:
    """The first kernel of each prime has its stated order only if R has its full order. It is also
    the only one that can lie where its formula is wrong."""
    models, degrees = list(task.models), task.party.degrees
    cln = models[0].construct.name == "cln.first_isogeny4"
    for column in (0, degrees.index(5)) if 5 in degrees else (0,):
        off_origin = degrees[column] % 2 == 0 and not cln
        check = partial(montgomery.has_order, degrees[column], off_origin=off_origin)
        models[column] = models[column].checking(check, *[_lies_above_one] * cln)
    return Chain(models)


class _SecretIsogeny:
    """Writes one party's chain."""

    def __init__(self, builder: Builder, task: Task) -> None:
        self.builder, self.task = builder, task
        offset = builder.key_bytes - task.party.key_bytes  # the scalars end the key
        self.key_parts = [part._replace(offset=part.offset + offset) for part in task.party.parts]
        xs = builder.constant(*task.party.basis) if task.fixed_base else builder.load(3)
        self.basis = _points(builder, xs)
        if task.fixed_base:
            curve = builder.constant(task.parameters.A + 2, 4)
        else:
            curve = builder.apply("montgomery.recover_curve", xs)
        self.curve = montgomery.held(curve)
        self.ladder_coordinates = EDWARDS if task.model == "edwards" else MONTGOMERY
        if task.ladder_step() == montgomery.LADDER_STEP:
            self.ladder_curve = builder.apply("affine", curve)
        else:
            converted = self.curve.to(self.ladder_coordinates, builder, curve=True)
            self.ladder_curve = converted.bundles[0]

    def _multiple(self, point: Held, positions: range, name: str) -> Held:
        for degree, run in groupby(map(self.task.party.degrees.__getitem__, positions)):
            point = model(name, degree).multiple(self.builder, point, self.curve, len(list(run)))
        return point

    def source(self, row: int, _generator: int) -> Held:
        """[c]R = [c](P + [k mod n]Q), where n is its order: the ladder shrinks as c grows. With
        a fixed basis, set-up multiplies the basis by c instead (thesis 9.4)."""
        task, builder, basis = self.task, self.builder, self.basis
        order, positions = task.cofactor(row)
        k = _scalar(self.key_parts, order)
        if task.base_field_ladder:
            return montgomery.held(builder.apply("cln.secret_point", *basis[0].bundles, k=k))
        if task.fixed_base:
            basis = [self._multiple(point, positions, "montgomery") for point in basis]
        given = [P.to(self.ladder_coordinates, builder).bundles[0] for P in basis]
        total = montgomery.ladder(builder, task.ladder_step(row), given, self.ladder_curve, k)
        point = Held(self.ladder_coordinates, (total,))
        return point if task.fixed_base else self._multiple(point, positions, task.model)

    def write(self, layout: Layout, steps: Plan, checked: bool) -> None:
        builder, task = self.builder, self.task
        kernel = self.source if steps.operations[0].kind == "ladder" else [self.source(0, 0)]
        if task.fixed_base:
            other = party_of(task.parameters, "bob" if task.role == "alice" else "alice")
            extras = _points(builder, builder.constant(*other.basis))
            end = Chain(task.models).write(builder, layout, self.curve, kernel, extras, steps)
            values = [montgomery.value_of(builder, image) for image in end.images]
            builder.store(builder.apply("affine3", *values), 3)
            return
        chain = _checked_chain(task) if checked else Chain(task.models)
        end = chain.write(builder, layout, self.curve, kernel, plan=steps)
        codomain = montgomery.value_of(builder, end.codomain, curve=True)
        fraction = builder.apply("montgomery.j_invariant", codomain)
        builder.require(fraction, 1, zero=False)
        builder.store(builder.apply("affine", fraction), 1)


def write(computation: Computation, layout: Layout) -> Builder:
    parameters, role, phases = computation[:3]
    key_bytes = computation.key_offset + party_of(parameters, role).key_bytes
    builder = Builder(parameters.p, key_bytes=key_bytes)
    cores = layout.cores if parameters.p.bit_length() >= tuning.LEAST_THREADED_BITS else 1
    first = max(1, cores // len(phases))
    shares = first, max(1, cores - first)  # the exchange is the longer, so it gets an odd core
    for index, (fixed_base, share) in enumerate(zip(phases, shares, strict=False)):
        method = computation.method if computation.strategy is None else "naive"
        task = Task(parameters, role, fixed_base, computation.model, method, layout.packed)
        builder.core = index * first % cores
        steps = plan(task, share, computation.strategy)
        _SecretIsogeny(builder, task).write(layout, steps, computation.checked)
    return builder
