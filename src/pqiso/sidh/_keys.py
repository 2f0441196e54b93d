"""SIDH keys."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._compiler.layout import Layout
from .._native import kem
from .._native.core import Secret
from .._native.engine import Engine, resolve
from .._util.coerce import as_bytes, as_choice, decode_integers, kind_of
from .._util.errors import BrokenSchemeWarning, InvalidKey, warn_once
from .._util.frozen import Frozen
from ..params._sidh import ROLES, Parameters, as_parameters, coordinate_bytes, party_of
from ._computation import EXCHANGE, PUBLIC_KEY, Computation, request
from ._programs import program

if TYPE_CHECKING:
    from ._plans import PlanLike


def usable(parameters: str | Parameters) -> Parameters:
    """The set that a call was given. The first use of any in a process comes with a warning."""
    found = as_parameters(parameters)
    warn_once(
        "SIDH and SIKE were broken in 2022 (Castryck-Decru, Maino-Martindale, Robert): use them "
        "for research, teaching and benchmarks, never to protect data",
        BrokenSchemeWarning,
    )
    return found


def canonical(parameters: Parameters, data: Any, what: str) -> bytes:
    """The bytes of a public key, whose six coordinates must be below p."""
    key = as_bytes(data, f"{what} for {parameters.name}", parameters.public_key_bytes)
    for index, coordinate in enumerate(decode_integers(key, coordinate_bytes(parameters))):
        if coordinate >= parameters.p:
            part, point = ("real", "imaginary")[index % 2], ("P", "Q", "P - Q")[index // 2]
            raise InvalidKey(
                f"every coordinate of {what} must be below p, and the {part} part of x({point}) "
                "is not"
            )
    return key


def refuse_degenerate(data: bytes) -> None:
    third = len(data) // 3
    xs = data[:third], data[third : 2 * third], data[2 * third :]
    if bytes(third) in xs:
        raise InvalidKey("the public key is degenerate: a point has x = 0; expected full order")
    if len(set(xs)) < 3:
        raise InvalidKey("the public key is degenerate: two of P, Q and P - Q are equal")


def wrong_order() -> InvalidKey:
    return InvalidKey(
        "the public key is degenerate: its points do not have the expected order, or the wrong one "
        "lies above (0, 0) (is it damaged, or from the wrong role or parameter set?)"
    )


def sample(parameters: Parameters, role: str, count: int, prefix: int = 0) -> Secret:
    """`count` private keys, end to end, each after `prefix` random bytes."""
    party = party_of(parameters, role)
    stride = prefix + party.key_bytes
    keys = Secret.random(count * stride) if prefix else Secret(count * stride)
    for part in party.parts:
        kem.sample_into(keys, prefix + part.offset, stride, part.size, part.bound, part.step)
    return keys


def check_range(parameters: Parameters, role: str, key: Secret, prefix: int = 0) -> None:
    for part in party_of(parameters, role).parts:
        if not kem.in_range(key, prefix + part.offset, part.size, part.limit, part.step):
            power_of_two = part.limit & (part.limit - 1) == 0
            limit = f"2^{part.limit.bit_length() - 1}" if power_of_two else f"3^{parameters.e3}"
            kind = f"a non-zero multiple of {part.step}" if part.step > 1 else "a number"
            raise InvalidKey(
                f"the private key is out of range: at {parameters.name}, {role}'s scalar must be "
                f"{kind} below {limit}, little-endian"
            )


class PublicKey(Frozen):
    """The other party's basis, pushed through the secret isogeny of `role`."""

    parameters: Parameters
    role: str
    _data: bytes

    @classmethod
    def from_bytes(cls, parameters: str | Parameters, role: str, data: Any) -> PublicKey:
        """Read the key of `role`, its owner. Only its length and range are checked."""
        parameters, role = usable(parameters), as_choice(role, "role", ROLES)
        return cls(parameters, role, canonical(parameters, data, "an SIDH public key"))

    def to_bytes(self) -> bytes:
        """The coordinates x(P), x(Q) and x(P - Q), as `from_bytes` reads them."""
        return self._data

    def validate(self, *, engine: Engine | None = None) -> None:
        """Raise InvalidKey, naming the failed check, unless this is a basis of the right torsion on
        a supersingular curve that is not defined over Fp. It does not stop adaptive attacks."""
        from ._validation import validate

        refuse_degenerate(self._data)
        validate(self.parameters, self.role, self._data, resolve(engine))

    def __repr__(self) -> str:
        return f"<sidh.PublicKey {self.parameters.name} {self.role} {self._data[:8].hex()}...>"


class PrivateKey:
    """One party's scalar, in native memory that is wiped.

    `public_key` and `exchange` share these options, none of which changes their result:
    `model`, the form of the curves; `strategy`, a split vector or a plan from `pqiso.planner`;
    and for Bob in eSIDH, `method`: "naive", "parallel" or "crt".
    """

    __slots__ = ("_parameters", "_role", "_secret")

    def __init__(self, parameters: Parameters, role: str, _secret: Secret) -> None:
        """Use `generate` or `from_bytes`."""
        self._parameters, self._role, self._secret = parameters, role, _secret

    @classmethod
    def generate(
        cls, parameters: str | Parameters, role: str, *, engine: Engine | None = None
    ) -> PrivateKey:
        """A random key for "alice" or "bob". The work, and so the engine, comes with its use."""
        parameters, role = usable(parameters), as_choice(role, "role", ROLES)
        return cls(parameters, role, sample(parameters, role, 1))

    @classmethod
    def from_bytes(cls, parameters: str | Parameters, role: str, data: Any) -> PrivateKey:
        """Read a little-endian scalar; for Bob in eSIDH, two of them."""
        parameters, role = usable(parameters), as_choice(role, "role", ROLES)
        what = f"{role}'s private key for {parameters.name}"
        secret = Secret.of(as_bytes(data, what, party_of(parameters, role).key_bytes))
        check_range(parameters, role, secret)
        return cls(parameters, role, secret)

    @property
    def parameters(self) -> Parameters:
        """The parameter set that the key belongs to."""
        return self._parameters

    @property
    def role(self) -> str:
        """The owner of the key: "alice" or "bob"."""
        return self._role

    def to_bytes(self) -> bytes:
        """The little-endian scalar, as `from_bytes` reads it."""
        return self._secret.reveal()

    def _run(self, job: Computation, engine: Engine | None, data: bytes = b"") -> bytes:
        layout = Layout.for_call(resolve(engine), job.parameters.p)
        output, failed = program(job, layout).run(data, self._secret, threads=layout.cores)
        if failed[0]:
            raise wrong_order()
        return output

    def public_key(
        self,
        *,
        model: str = "montgomery",
        strategy: PlanLike | None = None,
        method: str | None = None,
        engine: Engine | None = None,
    ) -> PublicKey:
        """Compute the secret isogeny, and push the other party's basis through it."""
        job = request(self._parameters, self._role, PUBLIC_KEY, model, method, strategy)
        return PublicKey(self._parameters, self._role, self._run(job, engine))

    def exchange(
        self,
        peer: PublicKey,
        *,
        model: str = "montgomery",
        strategy: PlanLike | None = None,
        method: str | None = None,
        engine: Engine | None = None,
    ) -> bytes:
        """The shared j-invariant, unhashed."""
        job = request(self._parameters, self._role, EXCHANGE, model, method, strategy)
        return self._run(job, engine, peer_bytes(self, peer))

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return PrivateKey.from_bytes, (self._parameters, self._role, self.to_bytes())

    def __repr__(self) -> str:
        return f"<sidh.PrivateKey {self._parameters.name} {self._role}>"


def secret_of(key: PrivateKey) -> Secret:
    return key._secret


def peer_bytes(key: PrivateKey, peer: Any) -> bytes:
    if not isinstance(peer, PublicKey):
        raise InvalidKey(f"expected an sidh.PublicKey, not {kind_of(peer)}")
    require_same(key.parameters, peer.parameters)
    if peer.role == key.role:
        other = ROLES[key.role == "alice"]
        raise InvalidKey(f"{key.role} needs {other}'s public key, and this is {peer.role}'s")
    refuse_degenerate(peer.to_bytes())
    return peer.to_bytes()


def require_same(expected: Parameters, found: Parameters) -> None:
    if found is not expected and found != expected:
        other = "another set of that name" if found.name == expected.name else found.name
        raise InvalidKey(f"expected a key for the parameter set {expected.name}, not for {other}")
