"""CSIDH parameter sets: a prime, a key space and a constant-time method."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, pairwise
from math import comb, log2, prod
from typing import Any, NamedTuple

from .._util.coerce import as_choice, as_int, as_integers, as_name, describe, iterator_of
from .._util.errors import InvalidParameters
from .._util.frozen import Frozen
from .._util.primes import is_prime, trust_prime
from ._csidh_named import NAMED

MAX_BITS = 10240
MAX_DEGREE = 65535
MAX_PRIMES = 6541  # the odd primes up to MAX_DEGREE
MAX_BOUND = 127  # a private key has one signed byte a prime
MAX_BATCH_KEYS = 2**63  # a batch's exponents are drawn as one 64-bit rank

# Version 2 adds the cofactor. A set with the cofactor 4 is still written as version 1.
_FORMAT, _VERSIONS = "pqiso-csidh-parameters", (1, 2)
_FIELDS = ("primes", "bounds", "method", "batches", "simba", "key_format", "name")


class MethodRules(NamedTuple):
    """What sets one constant-time action apart from the others."""

    one_point: bool = False  # no negative exponents, so no point of the twist
    dummy_free: bool = False  # |e| is padded to its bound with pairs of opposite steps
    test_both: bool = False  # a step needs a kernel on the curve and on the twist (thesis 7.3.1)
    derandomised: bool = False  # one round, from points of full order


METHODS = {
    "ctidh": MethodRules(),
    "mcr": MethodRules(one_point=True),
    "oayt": MethodRules(test_both=True),
    "dummy-free": MethodRules(dummy_free=True, test_both=True),
    "derandomised": MethodRules(derandomised=True),
    "derandomised-dummy-free": MethodRules(dummy_free=True, derandomised=True),
}


def _integers(values: Any, what: str) -> tuple[int, ...]:
    return as_integers(values, what, MAX_PRIMES)


def _checked_primes(values: Any) -> tuple[int, ...]:
    if isinstance(values, str):
        raise InvalidParameters(
            "Parameters takes a list of primes; Parameters.named takes a set's name"
        )
    primes = _integers(values, "primes")
    if not primes:
        raise InvalidParameters("primes is empty")
    for ell in primes:
        if ell.bit_length() > MAX_DEGREE.bit_length():
            raise InvalidParameters(f"each prime must be at most {MAX_DEGREE}")
        if ell == 2 or not is_prime(ell):
            raise InvalidParameters(f"{ell} is not an odd prime")
    for ell, following in pairwise(primes):
        if ell >= following:
            raise InvalidParameters(
                f"primes must be distinct and ascending, but {following} follows {ell}"
            )
    return primes


def _checked_cofactor(value: Any, primes: tuple[int, ...]) -> int:
    cofactor = as_int(value, "cofactor")
    if cofactor < 4 or cofactor % 4:
        raise InvalidParameters(
            "the cofactor must be a positive multiple of 4, so that p is 3 mod 4, "
            f"not {describe(cofactor)}"
        )
    p = cofactor * prod(primes) - 1
    if p.bit_length() > MAX_BITS:
        raise InvalidParameters(f"p has {p.bit_length()} bits; the limit is {MAX_BITS}")
    if not is_prime(p):
        raise InvalidParameters(
            f"p = cofactor * (the product of the primes) - 1 is not prime with the cofactor "
            f"{describe(cofactor)}; `pqiso primes csidh` searches for one that is"
        )
    return cofactor


def _checked_batches(values: Any, count: int, method: str) -> tuple[int, ...]:
    if values is None and method == "ctidh":
        # Small primes fail often and slow their whole batch down, so the first batches are short.
        sizes: list[int] = []
        while sum(sizes) < count:
            sizes.append(min(2 + len(sizes), 8, count - sum(sizes)))
        return tuple(sizes)
    batches = (1,) * count if values is None else _integers(values, "batches")
    if sum(batches) != count or min(batches) < 1:
        raise InvalidParameters(f"batches must be positive sizes that add up to {count} primes")
    if method != "ctidh" and len(batches) != count:
        raise InvalidParameters(f"only ctidh puts several primes in a batch, not {method}")
    return batches


def batch_keys(size: int, bound: int, method: MethodRules) -> int:
    """How many exponent vectors one batch allows."""
    if method.one_point or method.dummy_free:
        return bound + 1
    return sum(2**k * comb(size, k) * comb(bound, k) for k in range(size + 1))


def _checked_bounds(values: Any, batches: tuple[int, ...], name: str, p: int) -> tuple[int, ...]:
    method = METHODS[name]
    if values is None and method.derandomised:
        values = 1
    elif values is None:
        # The class group has about sqrt(p) elements.
        wanted = 2 ** min(256, p.bit_length() // 2)
        enough = (
            bound
            for bound in range(1, MAX_BOUND)
            if prod(batch_keys(size, bound, method) for size in batches) >= wanted
        )
        values = next(enough, MAX_BOUND)
    if iterator_of(values) is None:
        values = [as_int(values, "bounds")] * len(batches)
    bounds = _integers(values, "bounds")
    if len(bounds) != len(batches):
        each = "batch" if name == "ctidh" else "prime"
        raise InvalidParameters(f"expected {len(batches)} bounds, one a {each}, not {len(bounds)}")
    limit = 1 if method.derandomised else MAX_BOUND
    for size, bound in zip(batches, bounds, strict=True):
        if not 0 <= bound <= limit:
            raise InvalidParameters(f"each bound of {name} must be from 0 to {limit}")
        if batch_keys(size, bound, method) > MAX_BATCH_KEYS:
            raise InvalidParameters(
                f"a batch of {size} primes with bound {bound} has over 2^63 keys; split it"
            )
    return bounds


def _checked_simba(values: Any, bounds: tuple[int, ...], method: str) -> tuple[int, int]:
    if values is None:
        if method == "ctidh" or METHODS[method].derandomised or len(bounds) < 30:
            return 1, 0
        return 3, max(bounds)
    simba = _integers(values, "simba")
    if len(simba) != 2 or not 1 <= simba[0] <= len(bounds) or not 0 <= simba[1] <= 1000:
        raise InvalidParameters(
            f"simba must be (groups, rounds), with 1 to {len(bounds)} groups and 0 to 1000 rounds"
        )
    if METHODS[method].derandomised and simba != (1, 0):
        raise InvalidParameters(f"{method} has a single round, so simba does not apply")
    return simba[0], simba[1]


class Parameters(Frozen, uncompared=["name"]):
    """A CSIDH parameter set, usable wherever a set's name is.

    `primes` are the ascending odd primes with p = cofactor * prod(primes) - 1, where `cofactor` is
    a multiple of 4. `method` is the constant-time action of the set's keys.
    `batches` gives the sizes of ctidh's runs of primes;
    every other method has one prime a batch. `bounds`, one for all or one a batch, limits the sum
    of |exponent| in a batch; the default gives about min(sqrt(p), 2^256) keys. `simba` is (groups,
    rounds): the primes are dealt into groups that take turns for that many rounds, then merge.
    `key_format` is "bytes" or "nibbles". `name` is only a label.
    """

    primes: tuple[int, ...]
    bounds: tuple[int, ...]
    method: str
    batches: tuple[int, ...]
    simba: tuple[int, int]
    key_format: str
    name: str
    cofactor: int

    def __init__(
        self,
        primes: Iterable[int],
        bounds: int | Iterable[int] | None = None,
        method: str = "oayt",
        *,
        cofactor: int = 4,
        batches: Iterable[int] | None = None,
        simba: Sequence[int] | None = None,
        key_format: str = "bytes",
        name: str | None = None,
    ) -> None:
        primes = _checked_primes(primes)
        cofactor = _checked_cofactor(cofactor, primes)
        p = cofactor * prod(primes) - 1
        as_choice(method, "constant-time method", METHODS)
        batches = _checked_batches(batches, len(primes), method)
        bounds = _checked_bounds(bounds, batches, method, p)
        if as_choice(key_format, "key format", ("bytes", "nibbles")) != "bytes" and max(bounds) > 7:
            raise InvalidParameters("a nibble holds exponents up to 7; use key_format='bytes'")
        self.__dict__.update(
            primes=primes,
            cofactor=cofactor,
            bounds=bounds,
            method=method,
            batches=batches,
            simba=_checked_simba(simba, bounds, method),
            key_format=key_format,
            name=("" if name is None else as_name(name)) or f"custom-{p.bit_length()}",
        )

    @staticmethod
    def named(name: str) -> Parameters:
        """A built-in set; `csidh.NAMES` lists them."""
        return _named(as_choice(name, "CSIDH parameter set", NAMED))

    @cached_property
    def p(self) -> int:
        """The characteristic of the field."""
        return self.cofactor * prod(self.primes) - 1

    @property
    def public_key_bytes(self) -> int:
        """The length of a public key and of a shared secret: p, in whole 64-bit words."""
        return (self.p.bit_length() + 63) // 64 * 8

    @property
    def private_key_bytes(self) -> int:
        """The length of a private key: a byte, or half of one, for each prime."""
        return (len(self.primes) + 1) // 2 if self.key_format == "nibbles" else len(self.primes)

    @cached_property
    def key_space_bits(self) -> float:
        """The base-2 logarithm of the number of private keys."""
        method = METHODS[self.method]
        return sum(log2(batch_keys(len(run), bound, method)) for run, bound in batch_runs(self))

    def _arguments(self) -> dict[str, Any]:
        names = _FIELDS if self.cofactor == 4 else (*_FIELDS, "cofactor")
        return {key: getattr(self, key) for key in names}

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the set as JSON. Only `force` replaces a file that holds another set."""
        from .._util.records import write_record

        entries = to_record(self)
        write_record(path, _FORMAT, 2 if "cofactor" in entries else 1, entries, force)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Parameters:
        """Read, and check, a set that `save` wrote."""
        from .._util.records import read_versioned_record

        try:
            version, record = read_versioned_record(path, _FORMAT, _VERSIONS)
            if ("cofactor" in record) != (version == 2):
                raise InvalidParameters(
                    "the entry 'cofactor' is missing"
                    if version == 2
                    else "unknown entry 'cofactor' for version 1"
                )
            return from_record(record)
        except InvalidParameters as error:
            raise InvalidParameters(f"{path}: {error}") from None

    def __reduce__(self) -> tuple[Any, tuple[dict[str, Any]]]:
        return from_record, (self._arguments(),)

    def __repr__(self) -> str:
        return f"<csidh.Parameters {self.name}: {len(self.primes)} primes, {self.method}>"


def batch_runs(parameters: Parameters) -> Iterator[tuple[range, int]]:
    """For each batch, the positions of its primes and its bound."""
    sizes = parameters.batches
    for stop, size, bound in zip(accumulate(sizes), sizes, parameters.bounds, strict=True):
        yield range(stop - size, stop), bound


def to_record(parameters: Parameters) -> dict[str, Any]:
    entries = parameters._arguments()
    if "cofactor" in entries:  # as text, since many readers of JSON round large numbers
        entries["cofactor"] = hex(parameters.cofactor)
    return entries


def from_record(record: dict[str, Any]) -> Parameters:
    for key in record.keys() - {*_FIELDS, "cofactor"}:
        raise InvalidParameters(f"unknown entry {key[:40]!r}")
    if "primes" not in record:
        raise InvalidParameters("the entry 'primes' is missing")
    if isinstance(text := record.get("cofactor"), str):
        try:
            record = {**record, "cofactor": int(text, 0)}
        except ValueError:
            raise InvalidParameters(
                f"the cofactor must be a number such as '0x100', not {text[:40]!r}"
            ) from None
    return Parameters(**record)


_from_fields = from_record  # as released pickles name it


def as_parameters(parameters: str | Parameters) -> Parameters:
    """The set that a call was given, by name or as an object."""
    return parameters if isinstance(parameters, Parameters) else Parameters.named(parameters)


NAMES = tuple(NAMED)


@cache
def _named(name: str) -> Parameters:
    arguments = NAMED[name]
    trust_prime(arguments.get("cofactor", 4) * prod(arguments["primes"]) - 1)
    return Parameters(**arguments, name=name)
