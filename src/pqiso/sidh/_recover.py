"""The 2022 key-recovery attack on SIDH, as a lesson. docs/breaking-sidh.md explains it.

The method is that of Maino, Martindale, Panny, Pope and Wesolowski, "A direct key recovery attack
on SIDH", 2023.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, SupportsIndex

from .._native.engine import LANES, Engine, resolve
from .._util.batch import Progress, reporter
from .._util.coerce import as_bounded, decode_integers, kind_of
from .._util.errors import InvalidKey, InvalidParameters
from ..params._sidh import Parameters, coordinate_bytes, party_of
from ._keys import PrivateKey, PublicKey, refuse_degenerate

if TYPE_CHECKING:
    from .._curves import Isogeny, Point
    from .._varieties import ProductIsogeny

MAX_GUESSES = 10_000


class _Attack:
    """The public values of one key, as points: Bob's secret isogeny is phi: E0 -> EB."""

    def __init__(self, key: PublicKey, max_guesses: int, engine: Engine) -> None:
        from .._curves import Curve, Fp2, lift_basis
        from ._recover_auxiliary import find_auxiliary, known_torsion

        self.key, self.engine, parameters = key, engine, key.parameters
        self.auxiliary = find_auxiliary(parameters, max_guesses)
        self.degree = 3**parameters.e3 * 5**parameters.e5
        F = Fp2(parameters.p, engine=engine)
        self.E0 = Curve(F, parameters.A)
        self.alice_basis, self.bob_basis = (
            lift_basis(self.E0, *map(F, basis))
            for basis in (parameters.basis_a, parameters.basis_b)
        )
        parts = decode_integers(key.to_bytes(), coordinate_bytes(parameters))
        a, b, c = xs = [F(re, im) for re, im in zip(parts[::2], parts[1::2], strict=True)]
        try:
            self.EB = Curve(F, (1 - a * b - b * c - c * a) ** 2 / (4 * a * b * c) - a - b - c)
            self.images = lift_basis(self.EB, *xs)
            self._check_images(1 << parameters.e2)
            self.probes = self.EB.torsion_basis(self.degree)
        except InvalidParameters:
            raise InvalidKey(
                f"this is not one of Bob's public keys for {parameters.name}: its points are not "
                "the image of Alice's basis under an isogeny of Bob's degree"
            ) from None
        self.e2 = known_torsion(parameters)
        if self.e2 < parameters.e2:
            self.alice_basis, self.images = (
                (2 * P, P + Q) for P, Q in (self.alice_basis, self.images)
            )

    def _check_images(self, order: int) -> None:
        before = self.E0.weil_pairing(*self.alice_basis, order)
        if self.EB.weil_pairing(*self.images, order) != before**self.degree:
            raise InvalidParameters

    def guesses(self) -> Iterator[Isogeny]:
        """Every cyclic isogeny psi of degree 3^g from EB. One undoes the last g steps of phi."""
        order = 3**self.auxiliary.guessed_steps
        P, Q = (self.degree // order * X for X in self.probes)
        for generator, step, count in ((P, Q, order), (Q, 3 * P, order // 3)):
            for _ in range(count):
                yield self.EB.isogeny(generator, order)
                generator += step

    def chains(self) -> Iterator[tuple[Isogeny, ProductIsogeny]]:
        """Each guess, with the chain that Kani's lemma splits if the guess is right."""
        from .._varieties import Product

        gamma = self.auxiliary
        spare = self.e2 - gamma.length
        shift = 1 << (spare - 2 if spare >= 2 else spare)
        # For the right guess, psi phi is 3^g times the shorter isogeny, so gamma gets that factor.
        ours = [shift * 3**gamma.guessed_steps * gamma(T) for T in self.alice_basis]
        theirs = [shift * gamma.multiplier * T for T in self.images]
        guesses = self.guesses()
        while batch := list(islice(guesses, LANES * self.engine.batch_threads)):
            kernels = [list(zip(psi.map(theirs), ours, strict=True)) for psi in batch]
            chains = Product.isogenies(kernels, gamma.length, engine=self.engine)
            yield from zip(batch, chains, strict=True)

    def kernels(self, psi: Isogeny, Phi: ProductIsogeny) -> Iterator[Point]:
        """Candidates for a generator of the kernel of phi. On the factor E0, Phi after psi is a
        multiple of the dual of phi, which maps the torsion of Bob's degree onto that kernel."""
        images = Phi.map([(X, self.E0.infinity) for X in psi.map(self.probes)], with_y=True)
        for X, Y in zip(*images, strict=True):
            if X.curve.j_invariant() == self.E0.j_invariant():
                # With two primes in the degree, neither X nor Y need have the full order.
                sums = (X, Y, X + Y, X - Y)
                full = [K for K in sums if K.order(self.degree) == self.degree][:1]
                yield from (back(K) for K in full for back in X.curve.isomorphisms(self.E0))

    def key_with(self, kernel: Point) -> PrivateKey | None:
        """The private key whose kernel this point generates, if it gives the public key."""
        a, b = kernel.log(self.bob_basis, self.degree)
        try:
            key = _private_key(self.key.parameters, b * pow(a, -1, self.degree))
        except (ValueError, OverflowError):  # a is not invertible, or the scalar is out of range
            return None
        return key if key.public_key(engine=self.engine) == self.key else None


def _private_key(parameters: Parameters, scalar: int) -> PrivateKey:
    parts = party_of(parameters, "bob").parts
    data = b"".join((scalar % part.order).to_bytes(part.size, "little") for part in parts)
    return PrivateKey.from_bytes(parameters, "bob", data)


def recover_key(
    public_key: PublicKey,
    *,
    max_guesses: SupportsIndex = MAX_GUESSES,
    explain: Callable[[str], object] | None = None,
    engine: Engine | None = None,
    progress: Progress = None,
) -> PrivateKey:
    """Recover Bob's private key from his public key alone, by the attack of 2022.

    The attack guesses the last few steps of Bob's isogeny, and tests each guess with one chain of
    (2,2)-isogenies. If the parameters would need more than `max_guesses` guesses, it raises
    NoAuxiliaryIsogeny. `explain`, such as `print`, is given a sentence about each step.
    """
    from ._recover_auxiliary import guess_count

    if not isinstance(public_key, PublicKey):
        raise InvalidKey(f"expected an sidh.PublicKey, not {kind_of(public_key)}")
    if public_key.role != "bob":
        raise InvalidKey("the attack takes Bob's public key, and this is Alice's")
    if explain is not None and not callable(explain):
        raise InvalidParameters(f"explain must be a function, not {type(explain).__name__}")
    refuse_degenerate(public_key.to_bytes())
    say, parameters = explain or (lambda _: None), public_key.parameters

    attack = _Attack(public_key, as_bounded(max_guesses, "max_guesses", 1), resolve(engine))
    steps, length, k, u, v = attack.auxiliary
    total = guess_count(steps)
    rest = f"{k}^2 * " * (k > 1) + f"3^{parameters.e3 - steps}"
    rest += f" * 5^{parameters.e5}" * (parameters.e5 > 0)
    say(
        f"The public key gives Bob's curve, and the images of a basis of the "
        f"2^{attack.e2}-torsion under his secret isogeny."
    )
    say(
        f"The starting curve has the endomorphism u + v*2i, with u = {u:#x} and v = {v:#x}. "
        f"Its degree is 2^{length} - {rest}, as Kani's lemma needs."
    )
    say(
        f"That leaves the last {steps} of Bob's 3-isogenies to guess, which can be done in "
        f"{total} ways. A chain of {length} (2,2)-isogenies tests each guess."
        if steps
        else f"Nothing is left to guess, so one chain of {length} (2,2)-isogenies is enough."
    )
    with reporter(progress, "guesses") as report:
        for number, (psi, Phi) in enumerate(attack.chains(), 1):
            report(number, total)
            keys = map(attack.key_with, attack.kernels(psi, Phi) if Phi.splits else ())
            if key := next(filter(None, keys), None):
                break
        else:
            raise InvalidKey(f"no private key of {parameters.name} has this public key")
    say(f"The chain of guess {number} splits into two curves, and one is the starting curve.")
    say(
        "On that curve the chain evaluates the dual of Bob's isogeny, which gives his kernel. "
        "A discrete logarithm in his basis turns the kernel into the private key."
    )
    say("The recovered key has the public key that the attack started from.")
    return key
