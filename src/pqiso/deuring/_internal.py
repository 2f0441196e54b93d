"""What SQIsign uses of the correspondence, beyond its public names."""

from __future__ import annotations

import random

from ._isogenies import matrices
from ._isogenies.canonical import canonical_basis
from ._isogenies.chains import kani_images
from ._isogenies.matrices import Basis
from ._quaternions import forms, gaussian
from ._quaternions.elements import Quaternion, table_of
from ._quaternions.ideals import LeftIdeal
from ._quaternions.integers import combine, conjugate, inner
from ._quaternions.lattices import gaussian_of

__all__ = ["Basis", "canonical_basis", "kani_images", "matrices", "short_odd_element"]

# About one draw in seven succeeds, unless the lattice has hardly any such element.
_MAX_DRAWS = 4096


def short_odd_element(
    ideal: LeftIdeal, target: LeftIdeal, bound: int, rng: random.Random
) -> tuple[Quaternion, int] | None:
    """A uniform element of conj(J) I among those whose q is odd and below the bound, and its q.

    I and J, the target, are inert ideals of coprime odd norms. An element of norm q N(I) N(J) is
    the isogeny of I, then an isogeny of degree q from the curve of I to the curve of J, and then
    the dual of the isogeny of J. A shortest element would verify too, but signatures would then
    reveal the private key.
    """
    table, norms = table_of(ideal.algebra), ideal.norm * target.norm
    x, y = gaussian_of(ideal).hermite_basis()[1], gaussian_of(target).hermite_basis()[1]
    # The lattice is also the intersection of conj(J) and I. The Chinese remainder theorem joins two
    # of their elements that agree in their parts on j and k.
    e = target.norm * pow(target.norm, -1, ideal.norm)
    joined = [
        combine((e, e - 1), (gaussian.times(*unit, x), conjugate(gaussian.times(*unit, y))))
        for unit in ((1, 0), (0, 1))
    ]
    rows = [(z0 % (2 * norms), z1 % (2 * norms), w0, w1) for z0, z1, w0, w1 in joined]
    basis = forms.lll(table, [(2 * norms, 0, 0, 0), (0, 2 * norms, 0, 0), *rows])
    # Twice the bilinear form of q, which makes every entry an integer.
    gram = [[entry // (2 * norms) for entry in row] for row in forms.gram_matrix(table, basis)]
    orthogonalised = forms.Orthogonalised(gram)
    for _ in range(_MAX_DRAWS):
        element = combine(orthogonalised.draw(2 * bound, rng), basis)
        degree = int(inner(table, element, element) // (4 * norms))
        if degree % 2 and degree < bound:
            return Quaternion(ideal.algebra, element, 2), degree
    return None
