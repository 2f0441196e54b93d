"""The cases of compare.py. Both builds run this file, so a case uses only what both offer."""

import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Literal

import pqiso
from pqiso import Engine, csidh, sike, sqisign
from pqiso._native.field import native_field, scalar_backend

Call = Callable[[], object]

# Each prime, with the power of two that the cases use as an order.
PRIMES = {
    251: (5 * 2**248 - 1, 2**248),
    505: (27 * 2**500 - 1, 2**500),
    4090: (2**4090 - 350 * 2**64 - 1, 2**64),
}
CHAIN_PRODUCTS = 1000
SIGNED = json.loads((Path(__file__).parents[1] / "tests/sqisign/known-answers.json").read_text())
NO_SLOWER = 0.97
BACKENDS = "adx", "ifma", "auto"  # "auto" also reaches back ends that an earlier commit lacks


class OwnSeconds(float):
    """What a call returns if it has timed itself."""


@dataclass(frozen=True)
class Case:
    """`prepare` makes the inputs, untimed, and returns the call to time."""

    name: str
    prepare: Callable[[Engine], Call]
    floor: float | None = None
    backend: str = "auto"
    threads: int = 1
    # Against "gcc", both sides are the working tree, and ours is built by clang.
    against: Literal["commit", "gcc", "one thread"] = "commit"
    busy: bool = False  # whether other processes occupy every core meanwhile
    rounds: int = 11
    turn_seconds: float = 0.02
    per: int = 1  # the operations in one call


def sike_exchange(name: str, engine: Engine) -> Call:
    def call() -> object:
        key = sike.PrivateKey.generate(name, engine=engine)
        _, ciphertext = key.public_key().encapsulate(engine=engine)
        return key.decapsulate(ciphertext, engine=engine)

    return call


def sike_batch(name: str, engine: Engine) -> Call:
    return partial(sike.generate_many, name, 8, engine=engine)


def ctidh_exchange(name: str, engine: Engine) -> Call:
    """From the peer's bytes to the secret, validation included."""
    key = csidh.PrivateKey.generate(name)
    wire = key.public_key().to_bytes()
    return lambda: key.exchange(
        csidh.PublicKey.from_bytes(name, wire, engine=engine), engine=engine
    )


def product_chain(bits: int, engine: Engine) -> Call:
    """Products in Fp2 that each need the one before, in the field that one value at a time uses."""
    p, rng = PRIMES[bits][0], random.Random(bits)
    a, b = ([rng.randrange(p) for _ in range(2)] for _ in range(2))
    field = native_field(p, 2, scalar_backend(engine.backend))
    return partial(field.probe, "mul", a, b, CHAIN_PRODUCTS)


@cache
def curve_and_basis(bits: int, engine: Engine) -> tuple[pqiso.Curve, pqiso.Point, pqiso.Point]:
    p, n = PRIMES[bits]
    E = pqiso.Curve(pqiso.Fp2(p, engine=engine), 6)
    return E, *E.torsion_basis(n)


def isogeny(bits: int, engine: Engine) -> Call:
    """An isogeny whose degree is a power of two, with the images of three x-only points."""
    (E, U, V), n = curve_and_basis(bits, engine), PRIMES[bits][1]
    kernel = (U + random.Random(1).randrange(n) * V).x_only()
    points = [E.random_point(random.Random(seed)).x_only() for seed in range(3)]

    def call() -> object:
        phi = E.isogeny(kernel, order=n, points=points)
        return phi.codomain.A, [image.x for image in phi.images]

    return call


CURVE_CALLS = ("multiple", "torsion basis", "Weil pairing", "Tate pairing", "log", "log in a basis")


def curve_call(name: str, bits: int, engine: Engine) -> Call:
    (E, U, V), n = curve_and_basis(bits, engine), PRIMES[bits][1]
    j, k = (random.Random(seed).randrange(n) for seed in (2, 3))
    multiple, combination = k * U, j * U + k * V
    return {
        "multiple": lambda: k * U,
        # On a new curve each time, so that no cache can answer.
        "torsion basis": lambda: pqiso.Curve(E.field, E.A).torsion_basis(n),
        "Weil pairing": lambda: E.weil_pairing(U, V, n),
        "Tate pairing": lambda: E.tate_pairing(U, V, n),
        "log": lambda: multiple.log(U, n),
        "log in a basis": lambda: combination.log((U, V), n),
    }[name]


def theta_chain(engine: Engine) -> Call:
    """A chain of 126 (2,2)-isogenies with extra torsion, from two curves far apart."""
    (E1, U, V), order = curve_and_basis(251, engine), 2**128
    E2 = E1.isogeny(U + 3 * V, order=PRIMES[251][1]).codomain
    (P, Q), (R, S) = E1.torsion_basis(order), E2.torsion_basis(order)
    k = E1.weil_pairing(Q, P, order).log(E2.weil_pairing(R, S, order), order)
    product, kernel = pqiso.Product(E1, E2), [(P, R), (Q, k * S)]
    return lambda: product.isogeny(kernel, 126, engine=engine).codomain


def signed(name: str) -> tuple[bytes, bytes, bytes]:
    """A public key, a signature and its message."""
    secret, signature, message = (
        bytes.fromhex(SIGNED[name][part]) for part in ("sk", "sig", "msg")
    )
    return secret[: sqisign.Parameters.named(name).public_key_bytes], signature, message


def verification(name: str, engine: Engine) -> Call:
    key, signature, message = signed(name)
    return partial(
        sqisign.PublicKey.from_bytes(name, key).verify, signature, message, engine=engine
    )


FIRST_CALLS = {
    "p324_3": """
from pqiso import sqisign
key = sqisign.PublicKey.from_bytes("p324_3", {!r})
key.verify({!r}, {!r})
""".format(*signed("p324_3")),
    "p751": """
from pqiso import sike
key = sike.PrivateKey.generate("p751")
key.decapsulate(key.public_key().encapsulate()[1])
""",
    "ctidh-2048": """
from pqiso import csidh
key = csidh.PrivateKey.generate("ctidh-2048")
key.exchange(csidh.PublicKey.from_bytes("ctidh-2048", key.public_key().to_bytes()))
""",
}
TIMED = """
import os, time
clock = time.process_time if os.environ.get("PQISO_BENCH_CLOCK") == "cpu" else time.perf_counter
began = clock()
{}
print(clock() - began)
"""


def start_up(name: str, _: Engine) -> Call:
    """The imports and a first exchange or verification, in a new process."""
    command = [sys.executable, "-W", "ignore", "-c", TIMED.format(FIRST_CALLS[name])]
    return lambda: OwnSeconds(subprocess.check_output(command))


def _cases() -> Iterator[Case]:
    for name in ("p434", "p751"):
        for backend in BACKENDS:
            yield Case(f"SIKE {name}, {backend}", partial(sike_exchange, name), NO_SLOWER, backend)
    for backend in BACKENDS:
        yield Case(
            f"ctidh-512, {backend}", partial(ctidh_exchange, "ctidh-512"), NO_SLOWER, backend
        )
        exchange = partial(ctidh_exchange, "ctidh-2048")
        yield Case(f"ctidh-2048, {backend}", exchange, NO_SLOWER, backend, rounds=7)
        yield Case(f"theta chain, {backend}", theta_chain, NO_SLOWER, backend)
        for name in sqisign.NAMES:
            yield Case(f"verify {name}, {backend}", partial(verification, name), NO_SLOWER, backend)
        chain = partial(product_chain, 4090)
        yield Case(f"Fp2 product, 4090 bits, {backend}", chain, None, backend, per=CHAIN_PRODUCTS)
    yield Case("2^64-isogeny, 4090 bits", partial(isogeny, 4090))
    yield Case("2^248-isogeny, 251 bits", partial(isogeny, 251))
    for bits in (251, 505):
        for name in CURVE_CALLS:
            yield Case(f"curves: {name}, {bits} bits", partial(curve_call, name, bits))
    for name in FIRST_CALLS:
        floor = 3 if name in sqisign.NAMES else NO_SLOWER
        yield Case(f"start-up, {name}", partial(start_up, name), floor, rounds=9)

    exchange = partial(sike_exchange, "p751")
    yield Case("two threads, idle, p751", exchange, NO_SLOWER, threads=2, turn_seconds=0.05)
    yield Case(
        *("two threads, busy, p751", exchange, 0.5),
        threads=2,
        against="one thread",
        busy=True,
        rounds=7,
        turn_seconds=0.1,
    )

    for backend in ("portable", "adx", "ifma"):
        work = {name: partial(sike_exchange, name) for name in ("p434", "p751")}
        work["ctidh-512"] = partial(ctidh_exchange, "ctidh-512")
        if backend == "ifma":
            work["a batch at p751"] = partial(sike_batch, "p751")
            work["ctidh-2048"] = partial(ctidh_exchange, "ctidh-2048")
        for name, prepare in work.items():
            yield Case(f"clang: {name}, {backend}", prepare, 0.9, backend, against="gcc", rounds=7)


CASES = {case.name: case for case in _cases()}

# Geometric means: the cases of each, and its floor.
MEANS = {
    "curves: geometric mean": ([name for name in CASES if name.startswith("curves")], NO_SLOWER)
}
