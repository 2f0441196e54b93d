"""Parameter sets. Every size follows from the prime and the security level."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any, SupportsIndex

from .._util.coerce import as_bounded, as_choice, as_int, describe
from .._util.errors import InvalidParameters
from .._util.primes import is_prime, valuation

_NAMED = {
    "p324_3": (3 * 2**324 - 1, 128),
    "p500_27": (27 * 2**500 - 1, 192),
    "p664_17": (17 * 2**664 - 1, 256),
}
NAMES = tuple(_NAMED)

# Below 40 bits, chains meet degenerate surfaces often, and a verifier rejects those.
_PRIME_BITS = (40, 1024)
_MAX_COFACTOR = 2**16  # the norm equation takes time in proportion to the cofactor


def calling_instruction() -> object:
    """The place in Python's bytecode from which the caller of this function was called.

    A private key's pickle of version 0.1 is a call of `from_bytes` without `variable_time`. Only an
    unpickler makes both that call and the key's set from a single instruction.
    """
    frame = sys._getframe(1).f_back
    return frame and (frame.f_code, frame.f_lasti)


class Parameters:
    """A prime p = c 2^f - 1 with a small cofactor c, and the length of a challenge in bits.

    `Parameters.named` gives the three sets of the specification. Others serve for experiments.
    """

    __slots__ = ("_f", "_made_at", "_n", "_name", "_p", "_security_bits")

    def __init__(self, p: SupportsIndex, security_bits: SupportsIndex) -> None:
        self._made_at = calling_instruction()
        self._p = p = as_int(p, "p")
        self._security_bits = bits = as_bounded(security_bits, "security_bits", 8, 512)
        if bits % 8:
            raise InvalidParameters(f"security_bits must be a multiple of 8, not {bits}")
        as_bounded(p.bit_length(), "the number of bits of p", *_PRIME_BITS)
        named = (p, bits) in _NAMED.values()
        if not named and not is_prime(p):
            raise InvalidParameters(f"p must be a prime, and {describe(p)} is not")
        self._f = f = valuation(p + 1, 2)
        if self.cofactor > _MAX_COFACTOR:
            raise InvalidParameters(
                f"p must be c 2^f - 1 with c below {_MAX_COFACTOR}, "
                f"but c is {describe(self.cofactor)}"
            )
        # The least n with 16^(n - 1) >= 2^bits p^2.
        self._n = n = (bits + (p * p).bit_length() + 3) // 4 + 1
        if max(n, bits) + 3 > f:
            raise InvalidParameters(
                f"{bits} bits of security need 2^{max(n, bits) + 3} to divide p + 1, "
                f"but only 2^{f} does"
            )
        self._name = f"p{f}_{self.cofactor}" + ("" if named else f"-{bits}")

    @staticmethod
    def named(name: str) -> Parameters:
        """The set "p324_3", "p500_27" or "p664_17", for NIST's category 1, 3 or 5."""
        return _named(as_choice(name, "SQIsign parameter set", NAMES))

    @property
    def name(self) -> str:
        """The set's name, which holds f and c. A set of your own also shows its security level."""
        return self._name

    @property
    def p(self) -> int:
        """The prime."""
        return self._p

    @property
    def f(self) -> int:
        """The exponent of 2 in p + 1."""
        return self._f

    @property
    def cofactor(self) -> int:
        """The odd part of p + 1."""
        return (self._p + 1) >> self._f

    @property
    def security_bits(self) -> int:
        """The length of a challenge in bits, which the specification calls lambda."""
        return self._security_bits

    @property
    def n(self) -> int:
        """The number of (2,2)-isogenies in a verification. A response has degree below 2^(n-1)."""
        return self._n

    @property
    def integer_bytes(self) -> int:
        """The size of an encoded integer below p. An element of Fp2 is two of those."""
        return (self._p.bit_length() + 7) // 8

    @property
    def entry_bytes(self) -> int:
        """The size of each of the four entries of a signature's matrix."""
        return (self._n + 2 + 7) // 8

    @property
    def challenge_bytes(self) -> int:
        """The size of a challenge."""
        return self._security_bits // 8

    @property
    def public_key_bytes(self) -> int:
        """The size of a public key."""
        return 2 * self.integer_bytes + 1

    @property
    def private_key_bytes(self) -> int:
        """The size of a private key, which begins with its public key."""
        return self.public_key_bytes + 3 * self.integer_bytes + 4 * self.challenge_bytes

    @property
    def signature_bytes(self) -> int:
        """The size of a signature."""
        return 2 * self.integer_bytes + 4 * self.entry_bytes + self.challenge_bytes + 2

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parameters) and self._name == other._name

    def __hash__(self) -> int:
        return hash(self._name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Parameters, (self._p, self._security_bits)

    def __repr__(self) -> str:
        if self._name in NAMES:
            return f"Parameters.named({self._name!r})"
        return f"Parameters({self.cofactor} * 2**{self._f} - 1, {self._security_bits})"


@cache
def _named(name: str) -> Parameters:
    return Parameters(*_NAMED[name])


def made_by(parameters: object, instruction: object) -> bool:
    """Whether that result of `calling_instruction` made the set."""
    return isinstance(parameters, Parameters) and parameters._made_at == instruction


def as_parameters(parameters: str | Parameters) -> Parameters:
    """The set that a call was given, by name or as a value."""
    return parameters if isinstance(parameters, Parameters) else Parameters.named(parameters)
