"""Public and private keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._compiler.layout import Layout
from .._native import kem
from .._native import mike as native
from .._native.core import Secret
from .._native.engine import Engine, resolve
from .._util.batch import pieces
from .._util.coerce import as_bytes, as_choice, kind_of
from .._util.errors import InvalidKey, PqisoError
from .._util.keys import Private, Public, as_key_seed, warn_of_small_set
from ..params._mike import NAMES, Pair, Parameters, as_parameters
from ._programs import program
from ._validation import CONVENTIONS, bases, coefficient, decoded, encoded, negated

if TYPE_CHECKING:
    from .._compiler.planning import Plan
    from ._plans import PlanLike

# An honest key is invalid with a probability of about 1 / sqrt(p). Below this size we look.
_TOY_BITS = 256


class DegenerateChain(PqisoError, ArithmeticError):
    """A chain of isogenies met a special variety, so it has no result. Only toy primes see this."""


class PublicKey(Public[Parameters]):
    """A supersingular curve y^2 = x^3 + A x^2 + x over Fp2. Every constructor validates it."""

    __slots__ = ("_A", "_basis")
    _MAKERS = "PublicKey.from_bytes"
    _A: Pair
    _basis: bytes | None  # what an exchange reads; a key of our own finds it when it is first used

    @classmethod
    def _trusted(cls, parameters: Parameters, A: Pair, basis: bytes | None = None) -> PublicKey:
        key = object.__new__(cls)
        key._parameters, key._A, key._basis = parameters, A, basis
        return key

    @classmethod
    def from_bytes(
        cls,
        parameters: str | Parameters,
        data: Any,
        *,
        convention: str = "largest",
        engine: Engine | None = None,
    ) -> PublicKey:
        """Read the real and the imaginary part of A, each little-endian.

        A curve has twelve such coefficients. A key of the authors' C program is the largest, and
        `convention="smallest"` reads a key of their Rust program.
        """
        parameters = as_parameters(parameters)
        layout = Layout.for_call(resolve(engine), parameters.p, "wide")
        convention = as_choice(convention, "convention", CONVENTIONS)
        data = as_bytes(data, f"a {parameters.name} public key", parameters.public_key_bytes)
        A = coefficient(parameters, data, convention)
        (basis,) = bases(parameters, [A], layout, layout.cores, convention)
        if isinstance(basis, InvalidKey):
            raise basis
        return cls._trusted(parameters, A, basis)

    @property
    def A(self) -> tuple[int, int]:
        """The real and the imaginary part of the largest Montgomery coefficient."""
        return self._A

    def to_bytes(self, *, convention: str = "largest") -> bytes:
        """The bytes that `from_bytes` reads under that convention. `bytes(key)` gives the first."""
        p, largest = self._parameters.p, as_choice(convention, "convention", CONVENTIONS)
        return encoded(p, [self._A if largest == "largest" else negated(p, self._A)])

    def _identity(self) -> tuple[Parameters, Pair]:
        return self._parameters, self._A


class PrivateKey(Private[Parameters]):
    """A secret integer below 2^e that is 3 mod 8, in native memory that is wiped.

    Everything that it does takes constant time, and so does comparing two keys.
    """

    __slots__ = ()
    _public: PublicKey | None
    _secret: Secret

    @classmethod
    def generate(cls, parameters: str | Parameters, *, engine: Engine | None = None) -> PrivateKey:
        """A uniformly random key. The work, and so the engine, comes with its use."""
        parameters = as_parameters(parameters)
        _warn_if_small(parameters)
        drawn = Secret.random(parameters.private_key_bytes)
        return cls._trusted(parameters, native.clamped(drawn, parameters.e))

    @classmethod
    def from_seed(
        cls, parameters: str | Parameters, seed: Any, *, engine: Engine | None = None
    ) -> PrivateKey:
        """The key that a secret seed of at least 32 bytes stands for.

        A seed gives the same key in every release. The manual specifies the derivation.
        """
        parameters, seed = as_parameters(parameters), as_key_seed(seed)
        _warn_if_small(parameters)
        label = f"pqiso-mike-seed-1 {parameters.p} {parameters.e}\n".encode()
        return cls._trusted(parameters, native.derived(label, Secret.of(seed), parameters.e))

    @classmethod
    def from_bytes(
        cls, parameters: str | Parameters, data: Any, *, engine: Engine | None = None
    ) -> PrivateKey:
        """Read the little-endian integer, as the authors' programs store it."""
        parameters = as_parameters(parameters)
        data = as_bytes(data, f"a {parameters.name} private key", parameters.private_key_bytes)
        secret = Secret.of(data)
        if not secret.equals(native.clamped(secret, parameters.e)):
            rule = "3 mod 8" if data[0] % 8 != 3 else f"below 2^{parameters.e}"
            raise InvalidKey(
                f"not a {parameters.name} private key: as a little-endian number it must be {rule}"
            )
        return cls._trusted(parameters, secret)

    def to_bytes(self) -> bytes:
        """The secret bytes that `from_bytes` reads. Python cannot wipe this copy."""
        return self._secret.reveal()

    def public_key(self, *, engine: Engine | None = None) -> PublicKey:
        """The curve that this key's isogeny reaches. The key remembers the result."""
        layout = Layout.for_call(resolve(engine), self.parameters.p, "wide")._replace(cores=1)
        if self._public is None:
            find_public_keys([self], layout, 1)
        if self._public is None:
            raise DegenerateChain(
                "this private key leads to a curve over Fp, which is no public key; draw another"
            )
        return self._public

    def exchange(
        self, peer: PublicKey, *, strategy: PlanLike | None = None, engine: Engine | None = None
    ) -> bytes:
        """The 32 bytes that both parties share. Derive keys from them and from both public keys.

        `strategy` is a split vector or a plan from `pqiso.planner`, with e - 2 leaves. It changes
        how the secret is computed, and not the result.
        """
        check_pair(self, peer)
        layout, plan = Layout.for_call(resolve(engine), self.parameters.p, "wide"), None
        if strategy is not None:
            from ._plans import as_plan

            plan = as_plan(strategy)
        (secret,) = shared_secrets([(self, peer)], layout, layout.cores, plan)
        if isinstance(secret, DegenerateChain):
            raise secret
        return secret


def _warn_if_small(parameters: Parameters) -> None:
    smallest = Parameters.named(NAMES[0])
    if parameters.e < smallest.e or parameters.p.bit_length() < smallest.p.bit_length():
        warn_of_small_set(parameters.name, smallest.name)


def as_private(key: Any) -> PrivateKey:
    if not isinstance(key, PrivateKey):
        raise InvalidKey(f"expected a mike.PrivateKey, not {kind_of(key)}")
    return key


def check_pair(key: PrivateKey, peer: Any) -> None:
    if not isinstance(peer, PublicKey):
        raise InvalidKey(
            f"expected a mike.PublicKey, not {kind_of(peer)}; mike.PublicKey.from_bytes makes one"
        )
    if peer.parameters != key.parameters:
        raise InvalidKey(
            f"a {key.parameters.name} private key cannot use a public key of another set, and this "
            f"one belongs to {peer.parameters!r}"
        )


def _find_bases(keys: Sequence[PublicKey], layout: Layout, threads: int) -> None:
    """Complete keys of one set. One that is not valid stays without a basis."""
    waiting = [*{id(key): key for key in keys if key._basis is None}.values()]
    if waiting:
        found = bases(keys[0].parameters, [key.A for key in waiting], layout, threads)
        for key, basis in zip(waiting, found, strict=True):
            key._basis = basis if isinstance(basis, bytes) else None


def find_public_keys(keys: Sequence[PrivateKey], layout: Layout, threads: int) -> list[PrivateKey]:
    """Let keys of one set remember their public keys. Return those that have one: at a toy prime,
    some do not."""
    parameters, secrets = keys[0].parameters, kem.joined([key._secret for key in keys])
    run = program("public_key", parameters, layout).run_secretly
    models, _ = run(b"", secrets, len(keys), threads)
    curves = decoded(parameters.p, native.largest_models(models, len(keys), parameters.p))
    found = [PublicKey._trusted(parameters, A) for A in curves]
    if toy := parameters.p.bit_length() < _TOY_BITS:
        _find_bases(found, layout, threads)
    for key, public in zip(keys, found, strict=True):
        key._public = None if toy and public._basis is None else public
    return [key for key in keys if key._public]


def shared_secrets(
    pairs: Sequence[tuple[PrivateKey, PublicKey]],
    layout: Layout,
    threads: int,
    strategy: Plan | None = None,
) -> list[bytes | DegenerateChain]:
    """The result for each pair of keys of one set."""
    keys, peers = zip(*pairs, strict=True)
    _find_bases(peers, layout, threads)
    run = program("exchange", keys[0].parameters, layout, strategy).run_secretly
    inputs = b"".join([peer._basis for peer in peers])
    invariants, failed = run(inputs, kem.joined([key._secret for key in keys]), len(keys), threads)
    secrets = pieces(native.hashed(invariants, len(keys)), len(keys))
    zero = "the chain of isogenies met a zero, so these two keys give no secret"
    return [DegenerateChain(zero) if bad else s for s, bad in zip(secrets, failed, strict=True)]
