"""The supersingular isogeny graph of a small prime, from modular polynomials.

No torsion has to be rational, so every p and every ell work. A j-invariant is a pair (re, im),
meaning re + im * sqrt(d) for the non-residue d nearest below zero: d = -1 when p = 3 mod 4.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NoReturn, SupportsIndex

from .._fields import FieldElement, Fp2, cubic_roots, extension, multiply_add, quadratic_roots
from .._util import tuning
from .._util.coerce import as_int, describe
from .._util.errors import InvalidParameters
from .._util.primes import is_prime, jacobi
from .maps.prime_degree.modular import modular_polynomial

MAX_PRIME = 1 << 17
MAX_DEGREE = 47

Pair = tuple[int, int]


def _divide(
    polynomial: Sequence[Any], root: FieldElement
) -> tuple[list[FieldElement], FieldElement]:
    """The quotient and remainder by X - root. The highest coefficient comes first."""
    partial = [polynomial[0]]
    for coefficient in polynomial[1:]:
        partial.append(multiply_add(partial[-1], root, coefficient))
    return partial[:-1], partial[-1]


def _supersingular_j_in_base_field(p: int) -> int:
    """A j in Fp whose curves have trace 0 mod p. One exists for every p."""
    import numpy as np

    if p % 3 != 1 or p % 4 == 3:
        return 0 if p % 3 != 1 else 1728 % p
    x = np.arange(p, dtype=np.int64)
    character = np.full(p, -1, dtype=np.int64)
    character[x * x % p] = 1
    character[0] = 0
    cubes, slopes = x**3, 3 * x + 2
    # y^2 = x^3 + 3 k x + 2 k has j = 1728 k / (k + 1).
    k = next(k for k in range(1, p - 1) if not character[(cubes + k * slopes) % p].sum())
    return 1728 * k * pow(k + 1, -1, p) % p


def _vertices(field: Fp2) -> list[Pair]:
    """Every supersingular j-invariant, by a walk that solves one quadratic at each."""
    rows = [[field(c) for c in reversed(row)] for row in reversed(modular_polynomial(2, field.p))]

    def cubic(j: FieldElement) -> list[FieldElement]:
        return [_divide(row, j)[1] for row in rows]

    start = field(_supersingular_j_in_base_field(field.p))
    neighbour = cubic_roots(*cubic(start)[1:])[0]
    seen, pending = {start, neighbour}, [(start, neighbour), (neighbour, start)]
    while pending:
        j, previous = pending.pop()
        for following in quadratic_roots(*_divide(cubic(j), previous)[0][1:]):
            if following not in seen:
                seen.add(following)
                pending.append((following, j))
    return sorted((j.re, j.im) for j in seen)


def _edges(field: Fp2, vertices: list[Pair], ell: int) -> Iterator[tuple[Pair, Pair]]:
    """Evaluate Phi at every pair of vertices by matrix products; its roots are all among them."""
    import numpy as np

    p, d = field.p, field.non_residue
    elements = [field(re, im) for re, im in vertices]
    re, im = np.array(vertices, dtype=np.int64).T
    powers = [(np.ones_like(re), np.zeros_like(re))]
    for _ in range(ell + 1):
        a, b = powers[-1]
        powers.append(((a * re + d * b * im) % p, (a * im + b * re) % p))
    real, imaginary = (np.array(part) for part in zip(*powers, strict=True))
    phi = np.array(modular_polynomial(ell, p), dtype=np.int64)
    coefficients = np.stack([phi @ real % p, phi @ imaginary % p])  # [part, power of X, vertex]
    # Floats are exact here: each sum is below 2 (ell + 2) p^2 < 2^53.
    left = coefficients.reshape(-1, len(vertices)).T.astype(np.float64)
    right = np.concatenate([real, d * imaginary % p]).astype(np.float64)
    for first in range(0, len(vertices), tuning.GRAPH_ROWS_AT_ONCE):
        rows = left[first : first + tuning.GRAPH_ROWS_AT_ONCE]
        quotients = rows @ right / p  # the real part of Phi, over p
        for source, matches in enumerate(quotients == np.rint(quotients), first):
            polynomial = [field(a, b) for a, b in coefficients[:, ::-1, source].T.tolist()]
            for target in np.flatnonzero(matches).tolist():
                while not (division := _divide(polynomial, elements[target]))[1]:
                    polynomial = division[0]
                    yield vertices[source], vertices[target]


class _Adjacency(dict[Any, Any]):
    """networkx's algorithms would take an element for a node that the graph lacks."""

    def __missing__(self, key: object) -> NoReturn:
        if isinstance(key, FieldElement):
            raise InvalidParameters("the nodes are pairs (re, im), so write graph.node(j) for j")
        raise KeyError(key)


@cache
def _graph_class() -> Any:
    import networkx as nx

    class IsogenyGraph(nx.MultiDiGraph):  # type: ignore[type-arg]
        adjlist_outer_dict_factory = _Adjacency

        def node(self, j: Any) -> Any:
            """The pair that stands for an element of any field, or None if it is not in Fp2."""
            if not isinstance(j, FieldElement):
                return j
            if j.field.p != self.graph["p"] or j.frobenius(2) != j:
                return None
            field = Fp2(j.field.p, self.graph["non_residue"])
            if j.field.degree == 2 and j.field != field:  # two such fields meet in a larger one
                j = extension(field, 2)(j)
            return tuple(field(j).coefficients)

        def has_node(self, n: Any) -> bool:
            return super().has_node(self.node(n))

        __contains__ = has_node

        def has_edge(self, u: Any, v: Any, key: Any = None) -> bool:
            return super().has_edge(self.node(u), self.node(v), key)

        def __reduce__(self) -> tuple[Any, ...]:  # a pickle names only public things
            return import_module("pqiso").isogeny_graph, (3,), nx.MultiDiGraph(self)

        def __setstate__(self, state: Any) -> None:
            self.clear()
            self.update(state)

    return IsogenyGraph


def supersingular_graph(p: SupportsIndex, ell: SupportsIndex) -> Any:
    """What `pqiso.isogeny_graph` returns in dimension one."""
    p, ell = as_int(p, "p"), as_int(ell, "ell")
    if not (2 < p < MAX_PRIME and is_prime(p)):
        raise InvalidParameters(f"p must be an odd prime below {MAX_PRIME}, not {describe(p)}")
    if not (ell <= MAX_DEGREE and is_prime(ell)) or ell == p:
        raise InvalidParameters(
            f"ell must be a prime up to {MAX_DEGREE}, and other than p, not {describe(ell)}"
        )
    non_residue = next(-k for k in range(1, p) if jacobi(-k, p) == -1)
    field = Fp2(p, non_residue)
    vertices = _vertices(field)
    graph = _graph_class()(p=p, ell=ell, non_residue=non_residue)
    graph.add_nodes_from(vertices)
    graph.add_edges_from(_edges(field, vertices, ell))
    return graph
