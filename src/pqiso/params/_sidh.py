"""SIDH and eSIDH parameter sets."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import cache, cached_property
from math import prod
from typing import Any, NamedTuple

from .._util.batch import ticker
from .._util.coerce import as_choice, as_int, as_name, describe
from .._util.errors import InvalidParameters
from .._util.frozen import Frozen
from .._util.primes import is_prime, trust_prime, valuation

NAMES = (
    *("p434", "p503", "p546", "p610", "p751", "p503-round1", "p751-round1", "p751-cln"),
    *("esidh-p434", "esidh-p443", "esidh-p507", "esidh-p632", "esidh-p765"),
)
ROLES = ("alice", "bob")
SIDH_MODELS = ("montgomery", "edwards", "edwards-after-ladder", "edwards-isogeny")
MAX_BITS = 4096

_FORMAT, _VERSION = "pqiso-sidh-parameters", 1

Basis = tuple[tuple[int, int], ...]  # x(P), x(Q), x(P - Q), each as (re, im)


class KeyPart(NamedTuple):
    """One scalar of a private key: the multiplier of Q in the torsion of one prime."""

    offset: int
    size: int
    order: int  # of that torsion
    bound: int  # new keys are below it
    limit: int  # keys that we read are below it
    step: int  # if above 1, keys are non-zero multiples of it


class Party(NamedTuple):
    """What one side of the exchange computes."""

    degrees: tuple[int, ...]
    basis: Basis
    parts: tuple[KeyPart, ...]

    @property
    def key_bytes(self) -> int:
        return sum(part.size for part in self.parts)


class Parameters(Frozen, uncompared=("name",)):
    """A prime p, a starting curve y^2 = x^3 + A x^2 + x, and a torsion basis for each party.

    Alice's isogeny has degree 2^e2, and Bob's 3^e3 5^e5. Make a set with `named`, `from_prime` or
    `load`, which check it.
    """

    name: str
    p: int
    e2: int
    e3: int
    e5: int
    A: int
    basis_a: Basis
    basis_b: Basis
    message_bytes: int
    secret_bytes: int
    _cln: bool = False  # generators (P, tau(P)), with the keys and first isogeny that they need

    @classmethod
    def named(cls, name: str) -> Parameters:
        """One of the sets in `sidh.NAMES`."""
        return named_set(as_choice(name, "SIDH parameter set", NAMES))

    @classmethod
    def from_prime(cls, p: int, *, exponents: Mapping[int, int] | None = None) -> Parameters:
        """The set of a prime 2^e2 3^e3 5^e5 f - 1, on the curve A = 6, with bases found for it.

        By default all of the 2- and 3-torsion is used, and the 5-torsion if 25 divides p + 1.
        `exponents`, such as {2: 216, 3: 137}, chooses otherwise. The result is deterministic.
        """
        from ._sidh_bases import find_basis

        p = _checked_prime(p)
        if exponents is None:
            exponents = {
                ell: valuation(p + 1, ell) for ell in (2, 3, 5)[: 2 if (p + 1) % 25 else 3]
            }
        if not isinstance(exponents, Mapping) or not set(exponents) <= {2, 3, 5}:
            raise InvalidParameters("exponents must be a mapping from the primes 2, 3 and 5")
        e2, e3, e5 = (as_int(exponents.get(ell, 0), "an exponent") for ell in (2, 3, 5))
        _check_exponents(p, e2, e3, e5)
        with ticker("finding torsion bases") as tick:
            bases = find_basis(p, 6, 2**e2, tick), find_basis(p, 6, 3**e3 * 5**e5, tick)
        size = 16 if p.bit_length() <= 448 else 24 if p.bit_length() <= 640 else 32
        return cls(f"custom-p{p.bit_length()}", p, e2, e3, e5, 6, *bases, size, size)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the set as versioned JSON. Only `force` replaces a file that holds another set."""
        from .._util.records import write_record

        write_record(path, _FORMAT, _VERSION, to_record(self), force)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Parameters:
        """Read, and check, a set that `save` wrote."""
        from .._util.records import read_record

        try:
            loaded = from_record(read_record(path, _FORMAT, _VERSION))
            _check_exponents(_checked_prime(loaded.p), loaded.e2, loaded.e3, loaded.e5)
            if loaded not in map(named_set, NAMES):
                _check_own_set(loaded)
        except InvalidParameters as error:
            raise InvalidParameters(f"{path}: {error}") from None
        return loaded

    @property
    def public_key_bytes(self) -> int:
        """The length of a public key, which holds three elements of Fp2."""
        return 6 * coordinate_bytes(self)

    @cached_property
    def _parties(self) -> dict[str, Party]:
        two, three, five = 2**self.e2, 3**self.e3, 5**self.e5
        alice = KeyPart(0, (self.e2 + 7) // 8, two, two, two, 2 if self._cln else 1)
        bob: tuple[KeyPart, ...]
        if self.e5:  # two scalars, in whole 64-bit words
            size = (max(three, five).bit_length() + 63) // 64 * 8
            bob = tuple(
                KeyPart(offset, size, order, order, 2 ** order.bit_length(), 1)
                for offset, order in ((0, three), (size, five))
            )
        else:
            bound = three if self._cln else 2 ** (three.bit_length() - 1)
            size = ((bound - 1).bit_length() + 7) // 8
            bob = (KeyPart(0, size, three, bound, bound, 3 if self._cln else 1),)
        return {
            "alice": Party((2,) * (self.e2 % 2) + (4,) * (self.e2 // 2), self.basis_a, (alice,)),
            "bob": Party((3,) * self.e3 + (5,) * self.e5, self.basis_b, bob),
        }

    @cached_property
    def _hash(self) -> int:
        return hash((self.p, self.basis_a))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, tuple[Any]]:
        if self.name in NAMES and self is named_set(self.name):
            return named_set, (self.name,)
        return from_record, (to_record(self),)

    def __repr__(self) -> str:
        powers = [f"{ell}^{e}" for ell, e in ((2, self.e2), (3, self.e3), (5, self.e5)) if e]
        cofactor = (self.p + 1) // prod((2**self.e2, 3**self.e3, 5**self.e5))
        shape = "*".join(powers + [str(cofactor)] * (cofactor > 1))
        return f"<sidh.Parameters {self.name}: p = {shape} - 1>"


def _checked_prime(value: Any) -> int:
    p = as_int(value, "p")
    if p.bit_length() > MAX_BITS:
        raise InvalidParameters(f"p has {p.bit_length()} bits; SIDH takes at most {MAX_BITS}")
    if not is_prime(p):
        raise InvalidParameters(f"p must be prime, and {p} is not")
    if (p + 1) % 12:
        raise InvalidParameters(f"4 and 3 must divide p + 1, which is {(p + 1) % 12} mod 12")
    return p


def _check_exponents(p: int, e2: int, e3: int, e5: int) -> None:
    for ell, exponent, least in ((2, e2, 2), (3, e3, 1), (5, e5, 0)):
        most = valuation(p + 1, ell)
        if not least <= exponent <= most:
            raise InvalidParameters(
                f"the exponent of {ell} must be from {least} to {most} for this p, "
                f"not {describe(exponent)}"
            )


def _check_own_set(own: Parameters) -> None:
    """Raise unless the set works as one from `from_prime` would."""
    from ._sidh_bases import check_bases

    if own.A not in (0, 6):
        raise InvalidParameters(f"the starting curve must have A = 0 or A = 6, not {own.A}")
    if own._cln:
        raise InvalidParameters("only p751-cln itself can have 'cln' set")
    if not (8 <= own.message_bytes <= 64 and 8 <= own.secret_bytes <= 64):
        raise InvalidParameters("message_bytes and secret_bytes must be from 8 to 64")
    bases = {"basis_a": (own.basis_a, 2**own.e2), "basis_b": (own.basis_b, 3**own.e3 * 5**own.e5)}
    with ticker("checking torsion bases") as tick:
        check_bases(own.p, own.A, bases, tick)


def party_of(parameters: Parameters, role: str) -> Party:
    return parameters._parties[role]


def is_cln(parameters: Parameters) -> bool:
    """Whether the set has the generators, keys and first isogeny of Costello, Longa and Naehrig."""
    return parameters._cln


def coordinate_bytes(parameters: Parameters) -> int:
    return (parameters.p.bit_length() + 7) // 8


def to_record(parameters: Parameters) -> dict[str, Any]:
    """Large numbers are hexadecimal strings, which every JSON reader keeps exact."""
    record = {key: getattr(parameters, key) for key in ("name", *_SMALL_ENTRIES)}
    record.update(p=hex(parameters.p), cln=parameters._cln)
    for key in ("basis_a", "basis_b"):
        record[key] = [list(map(hex, x)) for x in getattr(parameters, key)]
    return record


_SMALL_ENTRIES = ("e2", "e3", "e5", "A", "message_bytes", "secret_bytes")


def _number(value: Any) -> int:
    if type(value) not in (str, int):
        raise TypeError
    number = int(value, 0) if isinstance(value, str) else int(value)
    if number.bit_length() > 2 * MAX_BITS:  # Python could not print it in a later message
        raise ValueError
    return number


def _basis(value: Any) -> Basis:
    xP, xQ, xD = ((_number(re), _number(im)) for re, im in value)
    return xP, xQ, xD


def from_record(record: Mapping[str, Any]) -> Parameters:
    readers: dict[str, Any] = dict.fromkeys(("p", *_SMALL_ENTRIES), _number)
    readers.update(name=as_name, cln=bool, basis_a=_basis, basis_b=_basis)
    values = {}
    for key, read in readers.items():
        if key not in record:
            raise InvalidParameters(f"the entry {key!r} is missing")
        try:
            values[key] = read(record[key])
        except (TypeError, ValueError):
            raise InvalidParameters(f"the entry {key!r} is malformed") from None
    return Parameters(_cln=values.pop("cln"), **values)


@cache
def named_set(name: str) -> Parameters:
    with open(os.path.join(os.path.dirname(__file__), "sidh.json"), encoding="utf-8") as stream:
        record = json.load(stream)["sets"][name]
    trust_prime(_number(record["p"]))
    return from_record({"name": name, **record})


def as_parameters(parameters: str | Parameters) -> Parameters:
    """The set that a call was given, by name or as an object."""
    return parameters if isinstance(parameters, Parameters) else Parameters.named(parameters)


_named, _from_record = named_set, from_record  # as released pickles name them
