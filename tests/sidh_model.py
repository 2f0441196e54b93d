"""SIDH with affine points and Velu's sums. It shares no formula with the product."""

import functools
import random
from math import prod

from pqiso import sidh
from pqiso.testing._oracle.curves import MontgomeryCurve as Curve
from pqiso.testing._oracle.fields import Fp2
from pqiso.testing._oracle.velu import velu

MODELS = ["montgomery", "edwards", "edwards-after-ladder", "edwards-isogeny"]
OTHER = {"alice": "bob", "bob": "alice"}

toy = functools.cache(sidh.Parameters.from_prime)


def degrees(parameters, role):
    if role == "alice":
        return [2] * (parameters.e2 % 2) + [4] * (parameters.e2 // 2)
    return [3] * parameters.e3 + [5] * parameters.e5


def encode(*elements):
    size = (elements[0].field.p.bit_length() + 7) // 8
    return b"".join(n.to_bytes(size, "little") for x in elements for n in (x.re, x.im))


def encode_basis(P, Q):
    return encode(P.x, Q.x, (P - Q).x)


def basis(parameters, role):
    field = Fp2(parameters.p)
    curve = Curve(field, field(parameters.A), field(1))
    xs = parameters.basis_a if role == "alice" else parameters.basis_b
    P, Q, difference = (curve.lift(field(*x)) for x in xs)
    Q = Q if difference.x == (P - Q).x else -Q
    assert difference.x == (P - Q).x
    return P, Q


def push(kernel, steps, points):
    """The codomain, and the images of the points."""
    if len(steps) == 1:
        phi = velu(kernel)
        assert phi.degree == steps[0]
        return phi.codomain, [phi(point) for point in points]
    first, rest = steps[: len(steps) // 2], steps[len(steps) // 2 :]
    _, (kernel, *points) = push(prod(rest) * kernel, first, [kernel, *points])
    return push(kernel, rest, points)


def key_bytes(parameters, role, k):
    """The private key whose kernel is P + [k]Q."""
    if role == "alice":
        return k.to_bytes((parameters.e2 + 7) // 8, "little")
    three, five = 3**parameters.e3, 5**parameters.e5
    if parameters.e5:
        size = 8 * -(-max(three, five).bit_length() // 64)
        return (k % three).to_bytes(size, "little") + (k % five).to_bytes(size, "little")
    return k.to_bytes((three.bit_length() - 1 + 7) // 8, "little")


def scalars(parameters, role):
    """Every k that a private key may stand for."""
    order = prod(degrees(parameters, role))
    if parameters.name == "p751-cln":
        step = 2 if role == "alice" else 3
        return range(step, order, step)
    return range(order if role == "alice" or parameters.e5 else 2 ** (order.bit_length() - 1))


class Party:
    def __init__(self, parameters, role, k):
        self.k, self.steps = k, degrees(parameters, role)
        self.key = sidh.PrivateKey.from_bytes(parameters, role, key_bytes(parameters, role, k))
        P, Q = basis(parameters, role)
        self.curve, self.images = push(P + k * Q, self.steps, basis(parameters, OTHER[role]))
        self.public = sidh.PublicKey.from_bytes(parameters, role, encode_basis(*self.images))

    def secret(self, peer):
        P, Q = peer.images
        return encode(push(P + self.k * Q, self.steps, [])[0].j_invariant())


@functools.cache
def pair(parameters, seed=1):
    """Alice, Bob and their secret."""
    if isinstance(parameters, str):
        parameters = sidh.Parameters.named(parameters)
    rng, parties = random.Random(seed), []
    for role in OTHER:
        ks = scalars(parameters, role)
        parties.append(Party(parameters, role, rng.randrange(ks.start, ks.stop, ks.step)))
    return *parties, parties[0].secret(parties[1])


def check_pair(parameters, seed=1, **options):
    alice, bob, secret = pair(parameters, seed)
    for own, peer in ((alice, bob), (bob, alice)):
        assert own.key.public_key(**options) == own.public
        assert own.key.exchange(peer.public, **options) == secret
