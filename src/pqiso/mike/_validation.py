"""The six checks of a public key, which also find the torsion basis that an exchange needs.

Everything here is public, so it may branch. An element of Fp2 is a pair of integers.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from .._compiler.layout import Layout
from .._native import mike as native
from .._native.backends import backend_named
from .._native.field import NativeField, native_field
from .._util.batch import pieces
from .._util.coerce import decode_integers
from .._util.errors import InvalidKey
from ..params._mike import Pair, Parameters
from ._programs import program

CONVENTIONS = ("largest", "smallest")

_MOST_TRIES = 1024  # at least about a quarter of all tries succeed, whatever the curve


def _refusal(parameters: Parameters, reason: str) -> InvalidKey:
    return InvalidKey(f"not a {parameters.name} public key: {reason}")


def encoded(p: int, values: Iterable[Pair]) -> bytes:
    size = (p.bit_length() + 7) // 8
    return b"".join([(part % p).to_bytes(size, "little") for value in values for part in value])


def decoded(p: int, data: bytes) -> list[Pair]:
    parts = decode_integers(data, (p.bit_length() + 7) // 8)
    return list(zip(parts[::2], parts[1::2], strict=True))


def negated(p: int, A: Pair) -> Pair:
    """The smallest of a curve's twelve models is the negative of the largest."""
    return -A[0] % p, -A[1] % p


class _Curve:
    """y^2 = x^3 + A x^2 + x."""

    def __init__(self, field: NativeField, A: Pair) -> None:
        self.field, self.p, self.A = field, field.p, A
        self.a24 = self.product((A[0] + 2, A[1]), ((field.p + 1) // 4, 0))

    def product(self, first: Pair, *others: Pair) -> Pair:
        a, b = first
        for c, d in others:
            a, b = (a * c - b * d) % self.p, (a * d + b * c) % self.p
        return a, b

    def is_square(self, value: Pair) -> bool:
        return native.is_square(self.field, encoded(self.p, [value]))

    def cubic(self, x: Pair, z: Pair) -> Pair:
        """The right side at x / z, times z^4."""
        (a, b), (c, d), (e, f) = self.product(x, x), self.product(self.A, x, z), self.product(z, z)
        return self.product(x, z, (a + c + e, b + d + f))

    def _candidates(self) -> Iterator[tuple[Pair, Pair]]:
        """(u, v) for which x = -A u / (u + v) and x' = -A v / (u + v) are not squares. Since
        x + x' = -A and v / u is a square, either both lie on the curve or neither does."""
        tries = range(1, min(self.p // 2, _MOST_TRIES))
        if not self.is_square(self.A):
            return (((-h, 0), (h + 1, 0)) for h in tries)
        return (((1, 0), (0, h)) for h in tries if not self.is_square((1, h)))

    def points(self) -> list[Pair] | None:
        """(X : Z) of two points whose multiples are Q and P, if the curve is supersingular.

        This is the entangled basis of Zanon et al. (2018). The first is the difference of the
        points at x and at x', whose y-coordinates have the ratio sqrt(v / u).
        """
        A = self.A
        for u, v in self._candidates():
            X, Z = self.product(A, (-u[0], -u[1])), (u[0] + v[0], u[1] + v[1])
            if self.is_square(yy := self.cubic(X, Z)):
                root = _root(self.field, self.product(u, v))
                over, under = (u[0] + root[0], u[1] + root[1]), (u[0] - v[0], u[1] - v[1])
                under = self.product(under, u, A, Z)
                return [self.product(yy, over, over), self.product(under, under), X, Z]
        return None


@lru_cache(maxsize=256)
def _root(field: NativeField, square: Pair) -> Pair:
    re, im = field.probe("sqrt", square, (0, 0))
    return re, im


def coefficient(parameters: Parameters, data: bytes, convention: str) -> Pair:
    """The largest model of a key that has the right length, if it passes the next two checks."""
    (A,) = decoded(parameters.p, data)
    if max(A) >= parameters.p:
        raise _refusal(parameters, "it is out of range, since both parts of A must be below p")
    if not A[1]:
        raise _refusal(parameters, "its coefficient A lies in the subfield Fp")
    return A if convention == "largest" else negated(parameters.p, A)


def _objection(p: int, A: Pair, models: Sequence[Pair], convention: str) -> str | None:
    """The last two checks."""
    if not all(im for _, im in models):
        return "its curve has its j in Fp"
    im, re = max((max(im, p - im), max(re, -re % p)) for re, im in models)
    if (re, im) == A:
        return None
    reason = f"it is not canonical, since A must be the {convention} of its curve's twelve models"
    if negated(p, (re, im)) == A:
        other = CONVENTIONS[convention == "largest"]
        reason += f'; it is the {other}, which convention="{other}" reads'
    return reason


def bases(
    parameters: Parameters,
    curves: Sequence[Pair],
    layout: Layout,
    threads: int,
    convention: str = "largest",
) -> list[bytes | InvalidKey]:
    """For each coefficient, the input of an exchange with it, or else why it is no public key."""
    p = parameters.p
    field = native_field(p, 2, backend_named(layout.backend).scalar)
    found = [_Curve(field, A) for A in curves]
    inputs = [value for E in found for value in (E.a24, *(E.points() or [(0, 0)] * 4))]
    run = program("validation", parameters, layout).run
    outputs, failed = run(encoded(p, inputs), None, len(found), threads)
    models_size = 3 * parameters.public_key_bytes
    results: list[bytes | InvalidKey] = []
    for E, output, bad in zip(found, pieces(outputs, len(found)), failed, strict=True):
        if bad:
            results.append(_refusal(parameters, "its curve is not supersingular"))
        elif reason := _objection(p, E.A, decoded(p, output[:models_size]), convention):
            results.append(_refusal(parameters, reason))
        else:
            results.append(output[models_size:])
    return results
