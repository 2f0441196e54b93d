"""Public-key validation (Costello, Longa and Naehrig, section 9).

A native program makes the multiples. Everything is public, so Python compares them. It does so on
plain integers, because a SIKE call must not import gmpy2, which our field elements need.
"""

import secrets
from functools import lru_cache, partial
from itertools import islice

from .._compiler.builder import Builder, Value
from .._compiler.layout import Layout
from .._models.montgomery import held, model
from .._native.core import Secret
from .._native.engine import Engine
from .._native.program import Program, Scalar
from .._util.coerce import decode_integers, encode_integers
from .._util.errors import InvalidKey
from ..params._sidh import Parameters, coordinate_bytes, is_cln

_SECURITY_BITS = 64  # an ordinary curve passes one random point with a chance of about 8/p

_Element = tuple[int, int]  # the real and the imaginary part, both reduced
_Pair = tuple[_Element, _Element]


def _torsion(parameters: Parameters, role: str) -> dict[int, int]:
    """A key holds the other party's torsion."""
    exponents = {2: parameters.e2} if role == "bob" else {3: parameters.e3, 5: parameters.e5}
    return {ell: exponent for ell, exponent in exponents.items() if exponent}


@lru_cache(maxsize=16)
def _program(parameters: Parameters, role: str, layout: Layout) -> Program:
    """Reads the key and a random x. Its scalar is the cofactor of 2, 3 and 5 in p + 1."""
    builder = Builder(parameters.p, key_bytes=coordinate_bytes(parameters))
    key, point = builder.load(3), builder.load(2)
    curve = builder.apply("montgomery.recover_curve", key)

    def multiple(value: Value, exponents: dict[int, int]) -> Value:
        for ell, times in exponents.items():
            if times:
                by = model("montgomery", ell)
                (value,) = by.multiple(builder, held(value), held(curve), times).bundles
        return value

    k = Scalar(_cofactor(parameters).bit_length(), ((0, builder.key_bytes),))
    killed = builder.apply("montgomery.ladder", point, curve, k=k)
    killed = multiple(killed, {2: parameters.e2, 3: parameters.e3, 5: parameters.e5})
    results = [builder.apply("montgomery.j_invariant", curve), multiple(point, {2: 1}), killed]
    torsion = _torsion(parameters, role)
    for ell, exponent in torsion.items():
        for generator in builder.call("projective3", key)[:2]:
            # Multiples of order 4 (or l again), of order l, twice that, and l times that.
            above = multiple(generator, {**torsion, ell: exponent - 1 - (ell == 2)})
            end = multiple(above, {2: int(ell == 2)})
            results += above, end, multiple(end, {2: 1}), multiple(end, {ell: 1})
    for value in results:
        builder.store(value, 2)
    return builder.program(layout.field(parameters.p), layout.packed)


def _cofactor(parameters: Parameters) -> int:
    return int((parameters.p + 1) // (2**parameters.e2 * 3**parameters.e3 * 5**parameters.e5))


def _multiples(parameters: Parameters, role: str, data: bytes, engine: Engine) -> list[_Pair]:
    p, size = parameters.p, coordinate_bytes(parameters)
    point = secrets.randbelow(p), 1 + secrets.randbelow(p - 1), 1, 0
    program = _program(parameters, role, Layout.for_call(engine, p)._replace(cores=1))
    cofactor = Secret.of(_cofactor(parameters).to_bytes(size, "little"))
    numbers = decode_integers(program.run(data + encode_integers(point, size), cofactor)[0], size)
    elements = list(zip(numbers[::2], numbers[1::2], strict=True))
    return list(zip(elements[::2], elements[1::2], strict=True))


def _same(p: int, first: _Pair, second: _Pair) -> bool:
    def product(x: _Element, y: _Element) -> _Element:
        return (x[0] * y[0] - x[1] * y[1]) % p, (x[0] * y[1] + x[1] * y[0]) % p

    return product(first[0], second[1]) == product(first[1], second[0])


def _failure(
    parameters: Parameters, role: str, data: bytes, engine: Engine, subfield: bool = False
) -> str | None:
    same = partial(_same, parameters.p)
    for _ in range(-(-_SECURITY_BITS // max(1, parameters.p.bit_length() - 4))):
        (numerator, denominator), doubled, killed, *rest = _multiples(
            parameters, role, data, engine
        )
        if not any(denominator):
            return "the curve is singular"
        # On a supersingular curve, [p + 1] kills a point, or doubles it if it is on the twist.
        if any(killed[1]) and not same(killed, doubled):
            return "the curve is ordinary, not supersingular"
    (a, b), (c, d) = numerator, denominator
    if not subfield and (a * d - b * c) % parameters.p == 0:
        return "the curve is a subfield curve: its j-invariant is in Fp"

    multiples = iter(rest)
    for ell, exponent in _torsion(parameters, role).items():
        P, Q = (tuple(islice(multiples, 4)) for _ in "PQ")
        for name, (_, end, _, beyond) in (("P", P), ("Q", Q)):
            if not any(end[1]) or any(beyond[1]):
                return f"{name} has the wrong order: expected the whole of {ell}^{exponent}"
        # CLN's generators share their point of order 2, and part only at order 4.
        shared_end = is_cln(parameters) and ell == 2
        if same(P[0], Q[0]) if shared_end else same(P[1], Q[1]) or same(P[2], Q[1]):
            return f"P and Q are dependent in the {ell}-torsion"
        if ell == 2 and any(Q[1][0]):
            return "the basis rule fails: Q does not lie above (0, 0)"
        if shared_end and P[0][0] != P[0][1]:
            return "the basis rule fails: P does not lie above x = 1"
    return None


def validate(parameters: Parameters, role: str, data: bytes, engine: Engine) -> None:
    if failure := _failure(parameters, role, data, engine):
        raise InvalidKey(f"{role}'s public key for {parameters.name} is invalid: {failure}")


def is_plausible_ciphertext(parameters: Parameters, data: bytes, engine: Engine) -> bool:
    """Whether a SIKE ciphertext begins with a basis of Bob's torsion on a supersingular curve.

    A subfield curve passes, since at a small prime honest senders reach one now and then.
    """
    points = data[: parameters.public_key_bytes]
    return _failure(parameters, "alice", points, engine, subfield=True) is None
