"""The tree of cyclic ell^e-isogenies from a curve, in plain Python: set-up and verification.

A node's subtree holds the kernels P + [k]Q, and the digits of k, least significant first, choose
the branches. Leaf number i of a tree lies under root i mod (ell + 1), with k = i div (ell + 1).
Checkpoints store such numbers, so a change to the basis or the numbering needs a new format.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from .._curves import Curve, FieldElement, Fp2, Isogeny, equation
from .._util.coerce import as_int, describe
from .._util.errors import InvalidParameters
from ..formulas._montgomery.arithmetic import j_invariant, ladder3, xadd, xdbl, xtpl
from ..formulas._montgomery.isogenies import eval2, eval3, isogeny2, isogeny3

# (X : Z) for a point, and (A + 2C : 4C) for a curve.
Projective = tuple[FieldElement, FieldElement]
Basis = tuple[Projective, Projective, Projective]  # P, Q and P - Q


def as_ell(ell: Any) -> int:
    if (value := as_int(ell, "ell")) not in (2, 3):
        raise InvalidParameters(f"ell must be 2 or 3, not {describe(value)}")
    return value


def leaf_count(ell: int, depth: int) -> int:
    """The number of cyclic subgroups of order ell^depth."""
    return int((ell + 1) * ell ** (depth - 1)) if depth else 1


def draws(label: str, bound: int) -> Iterator[int]:
    """Numbers below `bound` that depend on the label alone, in every release."""
    for counter in count():
        stream = hashlib.shake_256(f"pqiso.cssi {label} {counter}".encode())
        yield int.from_bytes(stream.digest(bound.bit_length() // 8 + 16), "little") % bound


def _curve(A: FieldElement) -> Projective:
    return A + 2, A.field(4)


def affine(value: Projective) -> FieldElement:
    """X/Z, with 0 for infinity."""
    return value[0] / value[1] if value[1] else value[1]


def _scale(point: Projective, curve: Projective, ell: int, times: int) -> Projective:
    """[ell^times] point."""
    multiply = xdbl if ell == 2 else xtpl
    for _ in range(times):
        point = multiply(*point, *curve)
    return point


def _isogeny(
    curve: Projective, ell: int, kernel: Projective, points: Sequence[Projective]
) -> tuple[Projective, list[Projective]]:
    """One step, and the images of the points. For ell = 2, the dual has the kernel (0, 0)."""
    if kernel[0] or ell == 3:
        construct, evaluate = (isogeny2, eval2) if ell == 2 else (isogeny3, eval3)
        A24p, C24, *constants = construct(*kernel)
        return (A24p, C24), [evaluate(*point, *constants) for point in points]
    # The kernel (0, 0): x -> x + A + 1/x lands on y^2 = x^3 - 2A x^2 + (A^2 - 4) x. Rescale that.
    A = 4 * affine(curve) - 2
    scale = (A * A - 4).sqrt()
    return _curve(-2 * A / scale), [(X * X + A * X * Z + Z * Z, scale * X * Z) for X, Z in points]


@dataclass(frozen=True)
class Node:
    """A curve with a basis of its ell^height-torsion. Q points back to the parent."""

    ell: int
    height: int
    curve: Projective
    basis: Basis

    @property
    def j(self) -> FieldElement:
        numerator, denominator = j_invariant(*self.curve)
        result: FieldElement = numerator / denominator
        return result

    def child(self, digit: int) -> Node:
        """Take the step under P + [digit]Q."""
        P, Q, D = self.basis
        line = [D, P]  # P + [c]Q, for c from digit - ell to digit
        for _ in range(digit):
            line.append(xadd(*line[-1], *Q, *line[-2]))
        while len(line) <= self.ell:
            line.insert(0, xadd(*line[0], *Q, *line[1]))
        kernel = _scale(line[-1], self.curve, self.ell, self.height - 1)
        points = [line[-1], _scale(Q, self.curve, self.ell, 1), line[0]]
        curve, (P, Q, D) = _isogeny(self.curve, self.ell, kernel, points)
        return Node(self.ell, self.height - 1, curve, (P, Q, D))

    def pruned(self, height: int) -> Node:
        """The same node, with only `height` levels under it."""
        P, Q, D = (_scale(x, self.curve, self.ell, self.height - height) for x in self.basis)
        return Node(self.ell, height, self.curve, (P, Q, D))


class Tree:
    """Every cyclic isogeny of degree up to ell^e from one supersingular curve."""

    def __init__(self, A: FieldElement, ell: int, e: int) -> None:
        self.A, self.ell, self.e = A, ell, e
        self.top = Node(ell, e, _curve(A), self._find_basis())

    def _find_basis(self) -> Basis:
        field, curve, native = self.A.field, _curve(self.A), Curve(self.A.field, self.A)
        cofactor = (field.p + 1) // self.ell**self.e
        found: dict[FieldElement, FieldElement] = {}  # x of the multiple of order ell -> x
        for n in draws("point", field.size - 1):
            multiple = cofactor * native.x_point(field(1 + n, (1 + n) // field.p))
            if not multiple:
                continue
            point = multiple.x, field(1)
            low = _scale(point, curve, self.ell, self.e - 1)
            if low[1] and not _scale(low, curve, self.ell, 1)[1]:
                found.setdefault(affine(low), affine(point))
            if len(found) == 2:
                break
        u, v = found.values()
        # x(P + Q) and x(P - Q) are the roots of a quadratic. Either serves: Q has no sign yet.
        a, b, c = equation(native).sum_and_difference(u, v)
        root = (b * b - a * c).sqrt()
        root = min(root, -root, key=lambda x: (x.re, x.im))
        points = [(x, field(1)) for x in (u, v, (b + root) / a)]
        # The three are a basis in any order. For ell = 2, Q must be the one above (0, 0).
        Q, P, D = sorted(points, key=lambda x: bool(_scale(x, curve, self.ell, self.e - 1)[0]))
        return P, Q, D

    @cached_property
    def roots(self) -> list[Node]:
        """The ell + 1 neighbours of the curve."""
        P, Q, D = self.top.basis
        turned = Node(self.ell, self.e, self.top.curve, (Q, P, D))
        return [*map(self.top.child, range(self.ell)), turned.child(0)]

    def tops(self, depth: int) -> list[Node]:
        """The highest nodes of the tree cut off at `depth`."""
        return [root.pruned(depth - 1) for root in self.roots] if depth else [self.top.pruned(0)]

    def path(self, depth: int, leaf: int) -> list[FieldElement]:
        """The depth + 1 j-invariants from the curve to a leaf."""
        k, root = divmod(leaf, self.ell + 1)
        nodes = [self.top, self.roots[root].pruned(depth - 1)] if depth else [self.top]
        for _ in range(depth - 1):
            k, digit = divmod(k, self.ell)
            nodes.append(nodes[-1].child(digit))
        return [node.j for node in nodes]

    def kernel(self, leaf: int) -> FieldElement:
        """The x of a generator of the kernel that leads to a leaf at depth e."""
        k, root = divmod(leaf, self.ell + 1)
        P, Q, D = self.top.basis
        if root == self.ell:
            P, Q, root = Q, P, 0
        return affine(ladder3(*P, *Q, *D, affine(self.top.curve), root + self.ell * k))

    def isogeny(self, leaf: int) -> Isogeny[Curve, Curve]:
        """The isogeny to a leaf at depth e."""
        curve = Curve(self.A.field, self.A)
        return curve.isogeny(curve.x_point(self.kernel(leaf)), self.ell**self.e)

    def leaf_along(self, path: Sequence[FieldElement]) -> int | None:
        """A leaf at depth e that is reached through these j-invariants, if there is one."""
        # Two branches may share a j-invariant, so this is a search.
        stack = [(node, 1, leaf) for leaf, node in enumerate(self.roots)]
        while stack:
            node, depth, leaf = stack.pop()
            if node.j != path[depth]:
                continue
            if depth == self.e:
                return leaf
            weight = leaf_count(self.ell, depth)
            stack += [(node.child(c), depth + 1, leaf + weight * c) for c in range(self.ell)]
        return None


# The Hilbert class polynomials that divide the discriminant of the modular polynomial, as
# X + c or X^2 + b X + c: discriminants -3, -4, -7, -15 and -3, -4, -8, -11, -20, -32, -35.
_DOUBLE_EDGES = {
    2: ((0,), (-1728,), (3375,), (191025, -121287375)),
    3: (
        (0,),
        (-1728,),
        (-8000,),
        (32768,),
        (-1264000, -681472000),
        (-52250000, 12167000000),
        (117964800, -134217728000),
    ),
}


def double_edge_invariants(field: Fp2, ell: int) -> set[FieldElement]:
    """Every j-invariant from which two ell-isogenies lead to the same neighbour."""
    roots = set()
    for *linear, c in _DOUBLE_EDGES[ell]:
        if linear:
            b, root = field(linear[0]), field(linear[0] ** 2 - 4 * c).sqrt()
            roots |= {(root - b) / 2, (-root - b) / 2}
        else:
            roots.add(field(-c))
    return roots
