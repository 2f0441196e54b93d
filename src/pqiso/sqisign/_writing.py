"""Verification up to the hash, as one native program with no branch.

Its input is A_pk, A_aux and three hints of four elements, for E_pk, E_chl and E_aux. Its key holds
the challenge and the bits that steer its selections. Its output is A_chl and A_com.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from .._compiler.builder import Builder, Value
from .._compiler.chain import Chain, Link
from .._compiler.layout import Layout
from .._compiler.shapes import routine
from .._models import montgomery, theta_models
from .._native.program import Scalar
from ..formulas._sqisign import verification as formulas
from ._parameters import Parameters
from ._selections import AUXILIARY_IS_E0, MASKS, PUBLIC_IS_E0, mask_bytes


def _splits(builder: Builder, link: Link) -> None:
    """The codomain is a product, in the one way that tells the two factors apart."""
    builder.require(link.domain.bundles[0], 3, zero=True)


def _response_chain(length: int) -> Chain:
    """It meets no product before its end. The generators come without y, so the gluing has no
    defect to test."""
    generic, no_product = theta_models.generic_model(), theta_models.leads_to_no_product
    middle = [generic.checking(no_product, theta_models.is_isotropic)] * (length - 2)
    first = theta_models.gluing_model(False).checking(no_product)
    return Chain([first, *middle, generic.checking(_splits)])


class Writer:
    def __init__(self, parameters: Parameters, layout: Layout) -> None:
        self.parameters, self.layout = parameters, layout
        self.flags = 8 * parameters.challenge_bytes  # in bits, like the masks' place
        self.masks, self.mask_bits = self.flags + 8, 8 * mask_bytes(parameters)
        self.builder = Builder(
            parameters.p, key_bytes=(self.masks + 2 * MASKS * self.mask_bits) // 8
        )

    def call(
        self, formula: Callable[..., Any], shapes: str, *inputs: Value, times: int = 1
    ) -> range:
        return self.builder.call(routine(formula, shapes), *inputs, times=times)

    def basis(
        self, A: Value, hint: Value, k: int, flag: int | None
    ) -> tuple[list[Value], Value, Value]:
        """(P, Q, P - Q) in E[2^k], and the curve's two forms. On E0, the hint names Q itself."""
        builder, parameters = self.builder, self.parameters
        curve, a24 = self.call(formulas.curve_forms, "1 -> 2 1", A)
        starts = self.call(_starting_points(parameters.cofactor), "1 2 4 -> 2 2", A, curve, hint)
        P, S = self.call(formulas.double_both, "2 2 1 -> 2 2", *starts, a24, times=parameters.f - k)
        quadratic, b = self.call(formulas.sum_and_difference, "2 2 1 -> 2 1", P, S, A)
        chosen = builder.apply("sqisign.root", quadratic)
        Q, error = self.call(formulas.difference, "2 1 2 -> 2 1", quadratic, b, chosen)
        builder.require(error, 0, zero=True)
        if flag is not None:
            Q, S = (builder.select(self.flags + flag, *pair, 2) for pair in ((S, Q), (Q, S)))
        return [P, Q, S], curve, a24

    def canonical(self, null: Value) -> Value:
        """The coefficient of the canonical model, from a theta null point."""
        (six,) = self.call(formulas.coefficients, "2 1 -> 3", null, self.builder.constant((0, 1)))
        return self.builder.apply("sqisign.largest", six)

    def challenge_curve(self, A: Value, hint: Value) -> Value:
        builder, bits, layout = self.builder, self.parameters.security_bits, self.layout
        basis, curve, a24 = self.basis(A, hint, bits + 2, PUBLIC_IS_E0)
        k = Scalar(bits, ((0, bits // 8),))
        K = montgomery.held(montgomery.ladder(builder, montgomery.LADDER_STEP, basis, a24, k))
        step, domain = montgomery.model("montgomery", 4, layout.packed), montgomery.held(curve)
        chain = Chain([step.checking(partial(montgomery.has_order, 4)), *[step] * (bits // 2 - 1)])
        (image,) = chain.write(
            builder, layout, domain, [step.multiple(builder, K, domain)], [K]
        ).images
        return self.canonical(image.bundles[0])  # a point of order 4 is a theta null point

    def apply_matrix(self, basis: Sequence[Value], a24: Value) -> list[Value]:
        """The two points whose coordinates in the basis are the matrix's columns, side by side."""
        builder, steps = self.builder, self.parameters.n + 3
        xP, xQ, x_sum, x_gap, product, total = self.call(
            formulas.affine_differences, "2 2 2 -> 1 1 1 1 1 2", *basis
        )
        builder.require(product, 0, zero=False)
        step = routine(formulas.chain_step, "2 2 2 2 2 1 1 1 -> 2 2 2")
        both = step.beside(step) if self.layout.packed else None

        def pick(column: int, mask: int, bit: int, *pair: Value, size: int = 2) -> Value:
            place = self.masks + (MASKS * column + mask) * self.mask_bits
            return builder.select(place + bit, pair[0], pair[1], size)

        infinity = builder.constant(1, 0)
        states: list[Sequence[Value]] = [
            (total, infinity, pick(column, 2, steps, *basis[:2])) for column in (0, 1)
        ]
        for bit in reversed(range(steps)):
            operands = []
            for column, (odd, even, mixed) in enumerate(states):
                partner = pick(column, 0, bit, odd, even)
                doubled = pick(column, 1, bit, mixed, partner)
                side = pick(column, 2, bit, xP, xQ, size=1)
                diagonal = pick(column, 3, bit, x_gap, x_sum, size=1)
                operands.append([odd, even, mixed, partner, doubled, diagonal, side, a24])
            if bit and both:
                results = builder.call(both, *operands[0], *operands[1])
                states = [results[:3], results[3:]]
            elif bit:
                states = [builder.call(step, *values) for values in operands]
        return [values[4] for values in operands]

    def commitment_curve(self, points: Sequence[Value], curves: Sequence[Value]) -> Value:
        builder, shapes = self.builder, "2 2 2 2 1 1 -> 2:4 2:4 2:4 2:4 2:4"
        *coordinates, product = self.call(formulas.on_product, shapes, *points, *curves)
        ones = builder.constant(1, 1)
        kernel = [[*coordinates[2 * j : 2 * j + 2], ones, builder.constant(j)] for j in (0, 1)]
        end = _response_chain(self.parameters.n).write(builder, self.layout, [product], kernel)
        null, others = self.call(formulas.first_factor, "4 -> 2 4", end.codomain.bundles[0])
        builder.require_all([others], zero=False)
        return self.canonical(null)

    def write(self) -> Builder:
        builder, k = self.builder, self.parameters.n + 2
        public, auxiliary = builder.load(1), builder.load(1)
        hints = [builder.load(4) for _ in range(3)]
        challenge = self.challenge_curve(public, hints[0])
        basis, _, a24 = self.basis(challenge, hints[1], k, None)
        response = self.apply_matrix(basis, a24)
        (P, Q, _), _, _ = self.basis(auxiliary, hints[2], k, AUXILIARY_IS_E0)
        commitment = self.commitment_curve([*response, P, Q], [challenge, auxiliary])
        builder.store(challenge, 1)
        builder.store(commitment, 1)
        return builder


@cache
def _starting_points(cofactor: int) -> Callable[..., Any]:
    return partial(formulas.starting_points, cofactor)
