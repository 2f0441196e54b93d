"""What a whole theta chain in any dimension g needs, beyond the formulas of one generic step.

A variety comes with a witness. It becomes zero at the first step that meets a zero which it cannot
divide by, and stays so.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from .._catalogue import Element, Elements
from . import any_dimension as theta
from .gluing import coordinates


def constants_along(w: Mapping[int, Elements], walk: Sequence[int]) -> tuple[Elements, Element]:
    """A step's constants from a walk through every index, and a value that is zero if one is."""
    by_index = theta.walk_constants(w, walk)
    constants = tuple(by_index[j] for j in range(len(by_index)))
    return constants, constants[walk[0]] * constants[walk[-1]]


def prepare_from_null(null: Elements, _witness: Elements) -> tuple[Elements, Elements]:
    """One zero would leave garbage in a multiple. We make all of it zero, which a witness shows."""
    terms = theta.terms(null)
    inner, outer = theta.reciprocals(terms), theta.reciprocals(null)
    defined = (terms[0] * inner[0]) * (null[0] * outer[0])
    return inner, tuple(defined * value for value in outer)


def prepare(constants: Elements, witness: Elements) -> tuple[Elements, Elements]:
    return prepare_from_null(theta.codomain(constants), witness)


@cache
def spare_edges(g: int) -> list[tuple[int, int]]:
    used = {(min(edge), max(edge)) for edge in pairwise(theta.walk(g))}
    edges = ((j, j | 1 << bit) for bit in range(g) for j in range(1 << g) if not j >> bit & 1)
    return [edge for edge in edges if edge not in used]


def embedded(points: Elements, matrices: Elements, change: Elements) -> Elements:
    """A point of a product, from (X, Z) and a basis matrix on each curve, in a changed basis."""
    z: Elements = ()
    for k in range(len(points) // 2):
        pair = coordinates(points[2 * k], points[2 * k + 1], matrices[4 * k : 4 * k + 4])
        z = tuple(a * b for a in pair for b in z) if z else pair
    rows = (change[start : start + len(z)] for start in range(0, len(change), len(z)))
    return tuple(sum(theta.times(row, z)) for row in rows)


def checked_step(*vectors: Elements) -> tuple[Elements, Sequence[Element], Elements]:
    """The edges that the walk leaves out give defects, which are zero for an isotropic kernel."""
    *kernel, _, (witness, *_) = vectors
    w = theta.by_edge(kernel)
    constants, nonzero = constants_along(w, theta.walk(len(kernel)))
    edges = spare_edges(len(kernel))
    defects = (w[j ^ k][j] * constants[j] - w[j ^ k][k] * constants[k] for j, k in edges)
    return constants, (witness * nonzero, *defects), constants


def mixed_terms(above: Elements, below: Elements) -> Elements:
    """H(x(X + Y) * x(X - Y)) is the product of the dual coordinates of the images of X and Y."""
    return theta.hadamard(theta.times(above, below))


def singular_image(above: Elements, below: Elements, constants: Elements) -> Elements:
    """The image of X, from X + Y and X - Y. The constants invert the dual image of Y."""
    return theta.hadamard(theta.times(mixed_terms(above, below), constants))


def next_in_line(point: Elements, previous: Elements, shift: Elements) -> Elements:
    """X + D, from X and X - D. `shift` is the terms of D, divided by those of zero."""
    return theta.times(theta.evaluate(point, shift), theta.reciprocals(previous))
