"""Key generation and signing, on the Deuring correspondence. Both take variable time on secrets.

    E0 ---- commitment ----> E_com ---- auxiliary ----> E_aux
    |                          |                          |
  secret                    response                      |
    v                          v                          v
    E_pk --- challenge ----> E_chl ------- rho ---------> E'

The signer knows an ideal for every path from E0. The signature holds E_aux, and the images of one
basis of E_com under the response and the auxiliary isogeny, whose degrees add up to 2^n.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .._curves import Curve
from .._native.engine import Engine
from .._util.coerce import encode_integers
from .._util.errors import InvalidKey, InvalidParameters
from ..deuring import Correspondence, IdealIsogeny, LeftIdeal
from ..deuring._internal import Basis, canonical_basis, kani_images, matrices, short_odd_element
from . import _formats as formats
from ._formats import PrivatePart
from ._hints import hinted_basis
from ._parameters import Parameters
from ._verify import commitments

# Only toy parameters ever need a second attempt.
_MAX_ATTEMPTS = 16


class Signer:
    """The steps of key generation and signing for one parameter set."""

    def __init__(self, parameters: Parameters, engine: Engine) -> None:
        self.parameters, self.engine = parameters, engine
        self.deuring = Correspondence(parameters.p, engine=engine)
        self.order = self.deuring.order
        # A repeated commitment reveals the key, so no caller may supply a seeded generator.
        self.rng: random.Random = random.SystemRandom()

    def generate(self) -> tuple[bytes, PrivatePart]:
        """A public key and its secret."""
        return self._key_pair(self.order.random_class(self.parameters.security_bits, self.rng))

    def objection(self, public_key: bytes, secret: PrivatePart) -> str | None:
        """Why this secret is not the one of this public key."""
        norm = secret.ideal[0]
        if norm % 2 == 0 or norm == 1:
            return "the norm of its ideal must be odd and above 1"
        try:
            expected_key, expected = self._key_pair(self.order.inert_ideal(*secret.ideal))
        except InvalidParameters:
            return "its three integers do not describe a usable ideal"
        if expected_key != public_key:
            return "its ideal does not lead to its public key"
        return None if expected == secret else "its matrix does not match its public key"

    def sign(self, public_key: bytes, secret: PrivatePart, message: Iterable[bytes]) -> bytes:
        """A signature that has been verified."""
        parameters = self.parameters
        # A file can be read only once, and another attempt would have to hash it again.
        for _ in range(_MAX_ATTEMPTS if isinstance(message, Sequence) else 1):
            ideal = self.order.random_class(parameters.security_bits, self.rng)
            commitment = self.deuring.ideal_to_isogeny(ideal, parameters.n + 2, self.rng)
            curve = self._encode(commitment.codomain)
            challenge = formats.challenge(parameters, public_key, curve, message)
            signature = self._respond(secret, commitment, challenge)
            if signature is None:
                continue
            # The challenge is the hash of this curve, so this completes a verification.
            if commitments(parameters, [(public_key, signature)], self.engine) == [curve]:
                return signature
        raise InvalidKey(
            "signing made no valid signature: either the private key is damaged, or the "
            "parameters are so small that signing can fail by chance"
        )

    def _key_pair(self, ideal: LeftIdeal) -> tuple[bytes, PrivatePart]:
        """The rest of a key, which its ideal determines."""
        bits = self.parameters.security_bits
        isogeny = self.deuring.ideal_to_isogeny(ideal, bits + 2, self.rng)
        hint, basis = hinted_basis(isogeny.codomain, bits + 2)
        matrix = formats.normal_form(matrices.coordinates(basis, isogeny.images, 4 << bits), bits)
        public_key = self._encode(isogeny.codomain) + bytes([hint])
        return public_key, PrivatePart(ideal.inert_form(), matrix)

    def _respond(
        self, secret: PrivatePart, commitment: IdealIsogeny, challenge: bytes
    ) -> bytes | None:
        """The signature for a challenge, or None if this commitment has no usable response."""
        n = self.parameters.n
        target = self._challenge_ideal(secret, int.from_bytes(challenge, "little"))
        if target.norm == commitment.ideal.norm:
            return None
        found = short_odd_element(commitment.ideal, target, 1 << (n - 1), self.rng)
        if found is None:
            return None
        response, degree = found
        auxiliary_degree = (1 << n) - degree
        if auxiliary_degree % target.norm == 0 or auxiliary_degree % self.parameters.p == 0:
            return None
        # This ideal leads to E_chl, and on along a uniform isogeny rho of the auxiliary degree.
        onward = target & self.order.random_ideal(auxiliary_degree, self.rng)
        # Times the response, it is N(target) times the path from E0 over E_com and E_chl to E'.
        # Kani's lemma wants that path divided by the degree of the response.
        divided = pow(degree * target.norm, -1, 4 << n) * response
        far = self.deuring.ideal_to_isogeny(onward * divided, n + 2, self.rng)
        on_challenge, on_auxiliary = kani_images(commitment.images, far.images, n)
        return self._publish(
            canonical_basis(on_challenge), canonical_basis(on_auxiliary), challenge
        )

    def _challenge_ideal(self, secret: PrivatePart, challenge: int) -> LeftIdeal:
        """An inert ideal of prime norm that leads from E0 to E_chl."""
        # The kernel P + s Q on the public curve, pulled back to E0.
        (a, b), (c, d) = secret.matrix
        kernel = (a + b * challenge, c + d * challenge)
        pulled_back = self.deuring.kernel_to_ideal(kernel, self.parameters.security_bits)
        return (self.order.inert_ideal(*secret.ideal) & pulled_back).prime_equivalent()

    def _publish(self, on_challenge: Basis, on_auxiliary: Basis, challenge: bytes) -> bytes:
        """Describe the two images of a basis of E_com by one matrix between the hinted bases."""
        k = self.parameters.n + 2
        challenge_hint, challenge_basis = hinted_basis(on_challenge[0].curve, k)
        auxiliary_hint, auxiliary_basis = hinted_basis(on_auxiliary[0].curve, k)
        matrix = matrices.product(
            matrices.coordinates(on_challenge, challenge_basis, 1 << k),
            matrices.coordinates(auxiliary_basis, on_auxiliary, 1 << k),
        )
        curve, hints = self._encode(on_auxiliary[0].curve), (auxiliary_hint, challenge_hint)
        return formats.encode_signature(
            self.parameters, curve, formats.normal_form(matrix, k), challenge, hints
        )

    def _encode(self, curve: Curve) -> bytes:
        return encode_integers((curve.A.re, curve.A.im), self.parameters.integer_bytes)


signer = lru_cache(maxsize=16)(Signer)
