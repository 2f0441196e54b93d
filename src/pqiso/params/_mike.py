"""MIKE's parameter sets, and the torsion basis of their starting curve."""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

from .._util.coerce import as_choice, as_int, describe
from .._util.errors import InvalidParameters
from .._util.frozen import Frozen
from .._util.primes import is_prime, jacobi, trust_prime, valuation

# (c, f, e) for p = c 2^f - 1, from the authors' implementer's guide.
_SETS = {
    "mike-fast-1": (633, 308, 228),
    "mike-fast-3": (593, 474, 340),
    "mike-fast-5": (317, 628, 452),
    "mike-rigorous-1": (117, 374, 372),
    "mike-rigorous-3": (77, 566, 564),
    "mike-rigorous-5": (41, 758, 756),
}
NAMES = tuple(_SETS)
MAX_BITS = 2048

_NAME_OF = {((c << f) - 1, e): name for name, (c, f, e) in _SETS.items()}
_LEAST_STEPS = 4  # three gluings, and one step that gives the invariants
_MOST_TRIES = 4096  # each succeeds with a probability of about 1/4

Pair = tuple[int, int]


class Parameters(Frozen):
    """A prime p = c 2^f - 1, and the length e of the isogeny chains, which is at most f - 2.

    `Parameters(p, e)` checks them, and `Parameters.named` gives one of the authors' sets.
    """

    p: int
    e: int

    def __init__(self, p: int, e: int) -> None:
        super().__init__(as_int(p, "p"), as_int(e, "e"))
        if (self.p, self.e) in _NAME_OF:
            trust_prime(self.p)
        else:
            _check(self.p, self.e)
            start(self)

    @classmethod
    def named(cls, name: str) -> Parameters:
        """One of the sets in `mike.NAMES`."""
        return _named(as_choice(name, "MIKE parameter set", NAMES))

    @cached_property
    def name(self) -> str:
        """The name of one of the authors' sets, or else a label that gives the sizes."""
        return _NAME_OF.get((self.p, self.e), f"mike-p{self.p.bit_length()}-e{self.e}")

    @property
    def private_key_bytes(self) -> int:
        """The length of a private key, which holds e bits."""
        return (self.e + 7) // 8

    @property
    def public_key_bytes(self) -> int:
        """The length of a public key, which holds one element of Fp2."""
        return 2 * ((self.p.bit_length() + 7) // 8)

    def __reduce__(self) -> tuple[type[Parameters], Pair]:
        return Parameters, (self.p, self.e)

    def __repr__(self) -> str:
        f = valuation(self.p + 1, 2)
        shape = f"{describe((self.p + 1) >> f)}*2^{f} - 1"
        return f"<mike.Parameters {self.name}: p = {shape}, e = {self.e}>"


def _check(p: int, e: int) -> None:
    if p.bit_length() > MAX_BITS:
        raise InvalidParameters(f"p has {p.bit_length()} bits; MIKE takes at most {MAX_BITS}")
    if not is_prime(p):
        raise InvalidParameters(f"p must be prime, and {describe(p)} is not")
    # Validation proves that a curve is supersingular only if 2^(e + 1) is above the root of p.
    least, f = max(_LEAST_STEPS, (p.bit_length() - 1) // 2), valuation(p + 1, 2)
    if f - 2 < least:
        raise InvalidParameters(
            f"at a prime of this size MIKE needs 2^{least + 2} to divide p + 1, and only 2^{f} does"
        )
    if not least <= e <= f - 2:
        raise InvalidParameters(f"e must be from {least} to {f - 2} for this p, not {describe(e)}")


@cache
def _named(name: str) -> Parameters:
    c, f, e = _SETS[name]
    return Parameters((c << f) - 1, e)


def as_parameters(parameters: str | Parameters) -> Parameters:
    """The set that a call was given, by name or as an object."""
    return parameters if isinstance(parameters, Parameters) else Parameters.named(parameters)


def _half(curve: Any, x: Any) -> Any:
    """x of a half of the point. It solves x + 1/x = 2 h."""
    h = x + (x * x + curve.A * x + 1).sqrt()
    return h + (h * h - 1).sqrt()


def start(parameters: Parameters) -> tuple[int, tuple[Pair, ...]]:
    """The starting curve's A, and x(P), x(Q) and x(P - Q) for its basis of order 2^(e + 2).

    The curve is y^2 = x^3 - x, moved by x -> t (x + 1) with t^2 = 1/2. P comes from a point over
    Fp, and Q from its image under (x, y) -> (-x, i y). No public key depends on the choices left.
    """
    from .._curves import Curve, Fp2

    p, e = parameters.p, parameters.e
    f, field, t = valuation(p + 1, 2), Fp2(p), pow(2, -((p + 1) // 4), p)
    curve = Curve(field, -3 * t)
    for u in range(2, min(p, _MOST_TRIES)):
        if jacobi(u - 1, p) == jacobi(u**3 - u, p) == 1:
            B = ((p + 1) >> f) * curve.lift_x(field(t * (u + 1)))
            if 2 ** (f - 2) * B:
                break
    else:
        raise InvalidParameters("this prime is too small: its starting curve has no fit basis")
    x = (2 ** max(f - e - 3, 0) * B).x
    xs = x, 2 * t - x
    P, Q = (curve.lift_x(_half(curve, x) if e == f - 2 else x) for x in xs)
    return -3 * t % p, tuple((int(R.x.re), int(R.x.im)) for R in (P, Q, P - Q))
