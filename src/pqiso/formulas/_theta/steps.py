"""The steps of a chain of (2,2)-isogenies, where dimension two allows shorter formulas.

Doubling and evaluation are those of any dimension.
"""

from collections.abc import Callable

from .._catalogue import ELEMENT, Element, Elements, formula
from .any_dimension import DMPR, hadamard, reciprocals, terms, times

_GENERIC = "the surface is not a product"


def vectors(**sizes: int) -> Callable[[], dict[str, Elements]]:
    """Describes the arguments that are tuples of elements."""
    return lambda: {name: (ELEMENT,) * size for name, size in sizes.items()}


@formula("theta.isogeny", source=DMPR, requires=_GENERIC, inputs=vectors(T1=4, T2=4))
def isogeny(T1: Elements, T2: Elements) -> tuple[Elements, Elements, Element]:
    """The step with kernel <4 T1, 4 T2>, from two points of order 8.

    It returns the codomain's null point, the constants for `theta.eval`, and a defect. The defect
    is zero exactly when the Weil pairing of 2 T1 and 2 T2 is 1.
    """
    h, k = terms(T1), terms(T2)
    low, high, middle, ends = k[0] * k[1], k[2] * k[3], k[1] * k[2], k[0] * k[3]
    dual = h[0] * low, h[1] * low, h[0] * middle, h[1] * ends
    constants = h[1] * high, h[0] * high, dual[3], dual[2]
    return hadamard(dual), constants, h[2] * dual[3] - h[3] * dual[2]


@formula("theta.radicands", source=DMPR, inputs=vectors(null=4))
def radicands(null: Elements) -> Elements:
    """(b^2, c^2, d^2), where (1 : b : c : d) is the dual null point of the next codomain."""
    first, *rest = terms(null)
    scale = 1 / first
    return tuple(value * scale for value in rest)


@formula(
    "theta.isogeny_order4", source=DMPR, requires=_GENERIC, inputs=vectors(T1=4, T2=4, roots=2)
)
def isogeny_order4(
    T1: Elements, T2: Elements, roots: Elements
) -> tuple[Elements, Elements, Element]:
    """The step with kernel <2 T1, 2 T2>, from two points of order 4.

    `roots` are square roots of the first two `theta.radicands`. The results are those of
    `theta.isogeny`, and the defect is zero exactly when the Weil pairing of T1 and T2 is 1.
    """
    (b, c), h, k = roots, terms(T1), terms(T2)
    scale = c * h[0]
    dual = scale, b * scale, c * scale, b * h[2]
    constants = reciprocals(dual)
    return hadamard(dual), constants, k[0] * b * dual[3] - k[1] * dual[2]


@formula("theta.isogeny_order2", source=DMPR, requires=_GENERIC, inputs=vectors(roots=3))
def isogeny_order2(roots: Elements) -> tuple[Elements, Elements]:
    """The null point and the constants of a step, from square roots of `theta.radicands`."""
    b, c, d = roots
    high = c * d
    return hadamard((1, b, c, d)), (b * high, high, b * d, b * c)


@formula(
    "theta.radical_step",
    source="Kunzweiler et al., Radical 2-isogenies and cryptographic hash functions (2025)",
    requires=_GENERIC,
    inputs=vectors(null=4, turns=3),
)
def radical_step(null: Elements, turns: Elements) -> Elements:
    """The next null point of a walk, from three square roots.

    `turns` is (s, t, st) or (s, t, -st), where s and t are 1 or i. Those eight choices give the
    same surface, and select the eight kernels of the following step that do not go back.
    """
    first, *rest = terms(null)
    return hadamard((first, *times(turns, tuple((first * term).sqrt() for term in rest))))
