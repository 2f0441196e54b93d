"""2-isogenies between abelian varieties of any dimension g, in theta coordinates of level 2.

A theta point is a projective vector of 2^g elements, which stands for a point up to sign. The null
point stands for zero, and for the variety itself. Every step divides by g points of order 2, and
translation by the i-th of them negates the coordinates whose index has bit i set.

A step and a doubling both begin with the `terms` of their point. So a chain can hold the terms in
place of the point, and a point that is both doubled and pushed is then squared only once. It can
also hold the squares. Every transform then feeds a product, so its sums need no reduction.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

from ..._util.coerce import as_bounded
from ..._util.errors import InvalidParameters
from .._catalogue import ELEMENT, Element, Elements, formula

DMPR = "Dartois, Maino, Pope and Robert 2024"
_DARTOIS = "Dartois 2024"

_STEPS = "the dual null point of the codomain has no zero"
_DOUBLES = "neither the null point nor its terms have a zero"
_formula = partial(formula, source=f"{DMPR}; {_DARTOIS}", g=2)


def _vector(g: int) -> Elements:
    return (ELEMENT,) * (1 << as_bounded(g, "g", 1))


def _vectors(*names: str) -> Callable[..., dict[str, Any]]:
    """Describes the arguments that hold 2^g elements."""
    return lambda g: dict.fromkeys(names, _vector(g))


def times(x: Elements, y: Elements) -> Elements:
    return tuple(a * b for a, b in zip(x, y, strict=True))


def squares(x: Elements) -> Elements:
    return tuple(a**2 for a in x)


def reciprocals(x: Sequence[Element]) -> Elements:
    """(1/x0 : 1/x1 : ...) for two or more values, in 3n - 6 products and without a division."""
    if len(x) == 2:
        return x[1], x[0]
    pairs, odd = list(zip(x[::2], x[1::2], strict=False)), len(x) % 2
    above = reciprocals([a * b for a, b in pairs] + [x[-1]] * odd)
    inverses = (v for (a, b), r in zip(pairs, above, strict=False) for v in (b * r, a * r))
    return (*inverses, *above[len(pairs) :])


@_formula("theta.hadamard", inputs=_vectors("x"))
def hadamard(x: Elements) -> Elements:
    """The dual coordinates of a theta point. Applied twice, it multiplies by 2^g."""
    if len(x) == 1:
        return tuple(x)
    if len(x) == 4:  # every chain in dimension two ends with this one in Python
        a, b, c, d = x[0] + x[1], x[0] - x[1], x[2] + x[3], x[2] - x[3]
        return a + c, b + d, a - c, b - d
    if len(x) % 2 or not len(x):
        raise InvalidParameters("the number of theta coordinates must be a power of two")
    pairs = list(zip(hadamard(x[: len(x) // 2]), hadamard(x[len(x) // 2 :]), strict=True))
    return *(a + b for a, b in pairs), *(a - b for a, b in pairs)


@_formula("theta.terms", inputs=_vectors("x"))
def terms(x: Elements) -> Elements:
    """The Hadamard transform of the squares, which is all that a step or a doubling reads."""
    return hadamard(squares(x))


@_formula("theta.doubling_constants", requires=_DOUBLES, inputs=_vectors("null"))
def doubling_constants(null: Elements) -> tuple[Elements, Elements]:
    """The two vectors that `theta.double` needs, from the variety's null point."""
    return reciprocals(terms(null)), reciprocals(null)


def _double_from(w: Elements, inner: Elements, outer: Elements) -> Elements:
    return times(hadamard(times(squares(w), inner)), outer)


@_formula("theta.double", requires=_DOUBLES, inputs=_vectors("x", "inner", "outer"))
def double(x: Elements, inner: Elements, outer: Elements) -> Elements:
    """[2]x, given the two vectors of `theta.doubling_constants`."""
    return _double_from(terms(x), inner, outer)


@_formula("theta.double_terms", requires=_DOUBLES, inputs=_vectors("w", "inner", "outer"))
def double_terms(w: Elements, inner: Elements, outer: Elements) -> Elements:
    """The `theta.terms` of [2]x, from those of x and the vectors of `theta.doubling_constants`."""
    return terms(_double_from(w, inner, outer))


@_formula("theta.eval", requires=_STEPS, inputs=_vectors("x", "constants"))
def evaluate(x: Elements, constants: Elements) -> Elements:
    """The image of a theta point under one step."""
    return hadamard(times(terms(x), constants))


@_formula("theta.eval_terms", requires=_STEPS, inputs=_vectors("w", "constants"))
def evaluate_terms(w: Elements, constants: Elements) -> Elements:
    """The `theta.terms` of a point's image under one step, from the point's own."""
    return terms(hadamard(times(w, constants)))


@_formula("theta.double_squares", requires=_DOUBLES, inputs=_vectors("s", "inner", "outer"))
def double_squares(s: Elements, inner: Elements, outer: Elements) -> Elements:
    """`theta.double` on the squares of the coordinates."""
    return squares(_double_from(hadamard(s), inner, outer))


@_formula("theta.eval_squares", requires=_STEPS, inputs=_vectors("s", "constants"))
def evaluate_squares(s: Elements, constants: Elements) -> Elements:
    """`theta.eval` on the squares of the coordinates."""
    return squares(hadamard(times(hadamard(s), constants)))


def telescope(over: Sequence[Element], under: Sequence[Element]) -> Elements:
    """L + 1 values with the ratios over[k] / under[k] from each to the next, in 3L - 3 products."""
    heads, tails = list(accumulate(over, mul)), list(accumulate(reversed(under), mul))[::-1]
    return tails[0], *map(mul, heads, tails[1:]), heads[-1]


def walk(g: int) -> list[int]:
    """The Gray code, along which a generic step finds its constants."""
    return [j ^ j >> 1 for j in range(1 << g)]


def by_edge(kernel: Sequence[Elements]) -> dict[int, Elements]:
    return {1 << i: w for i, w in enumerate(kernel)}


def walk_constants(w: Mapping[int, Elements], walk: Sequence[int]) -> dict[int, Element]:
    """A step's constants at the indices that a walk visits.

    w[c] holds the terms of the sum of the generators that the bits of c choose. Its image has the
    same dual coordinate at j and at j xor c, which gives the ratio of those two constants.
    """
    edges = [(w[j ^ k][j], w[j ^ k][k]) for j, k in pairwise(walk)]
    values = telescope([over for over, _ in edges], [under for _, under in edges])
    return dict(zip(reversed(walk), reversed(values), strict=True))


@_formula(
    "theta.step_constants",
    source=_DARTOIS,
    requires="no term is zero",
    inputs=lambda g: {"kernel": [_vector(g)] * g},
)
def step_constants(kernel: Sequence[Elements]) -> Elements:
    """The constants for `theta.eval` of the step whose kernel is 4 times g points of order 8.

    `kernel` holds the `theta.terms` of those points.
    """
    by_index = walk_constants(by_edge(kernel), walk(len(kernel)))
    return tuple(by_index[j] for j in range(len(by_index)))


@_formula("theta.codomain", source=_DARTOIS, requires=_STEPS, inputs=_vectors("constants"))
def codomain(constants: Elements) -> Elements:
    """The null point of a step's codomain, from the constants for `theta.eval`."""
    return hadamard(reciprocals(constants))
