"""Everything that runs on several threads, for ThreadSanitizer: threaded_work.py ROUNDS [PART...].

The sanitizer tracks order and not timing, so a short run shows a race. The primes are small, and
the limits that would keep them on one thread, or on this machine's cores, are lifted.
"""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import robustness_schemes as schemes

from pqiso import Curve, Engine, Fp2, cssi, ecc, mike, sidh
from pqiso._compiler import layout
from pqiso._native.engine import available_backends
from pqiso._util import tuning
from pqiso.sidh import _programs

SIDH = sidh.Parameters.from_prime(2**32 * 3**20 * 23 - 1)
ESIDH = sidh.Parameters.from_prime(2**5 * 3**2 * 5**2 * 17 - 1)
MIKE = mike.Parameters(5 * 2**32 - 1, 30)


def lift(module: object, **limits: object) -> None:
    for name, value in limits.items():
        getattr(module, name)  # a limit that was renamed must not go on applying unseen
        setattr(module, name, value)


def executor(backend: str) -> None:
    """One item on several threads, which wait for each other's slots."""
    for threads in (2, 3, 4, 8):
        for parameters in (SIDH, ESIDH):
            schemes.sike_on(parameters).agree(Engine(backend, threads))
            schemes.sidh_on(parameters).agree(Engine(backend, threads))


def generators(backend: str) -> None:
    """Two generators on teams of their own, which meet in each construction."""
    alice, bob = (mike.PrivateKey.from_seed(MIKE, bytes([seed]) * 32) for seed in (1, 2))
    secret, data = bob.exchange(alice.public_key()), bytes(bob.public_key())
    for engine in (Engine(backend, threads) for threads in (2, 3, 4, 8)):
        peer = mike.PublicKey.from_bytes(MIKE, data, engine=engine)
        assert alice.exchange(peer, engine=engine) == secret


def late_threads(backend: str) -> None:
    """Teams that stop at different places, and leave the rest to the caller."""
    for patience in (200, 2000):
        lift(tuning, LATE_MICROSECONDS=patience)
        _programs.program.cache_clear()
        schemes.sidh_on(SIDH).agree(Engine(backend, 3))
    lift(tuning, LATE_MICROSECONDS=0)
    _programs.program.cache_clear()


def curves(backend: str) -> None:
    E, n = Curve(Fp2(SIDH.p, engine=Engine(backend, 3)), 6), 3**20
    P, Q = E.torsion_basis(n)
    phi = E.isogeny(P, order=n, points=[Q.x_only()])
    assert phi.map([(P + Q).x_only()] * 100) == phi.images * 100


def batches(backend: str) -> None:
    engine = Engine(backend, 4)
    for batch in (schemes.sike_batch, schemes.sidh_batch, schemes.csidh_batch):
        batch(engine, count=70)
    schemes.ecc_batch(engine)
    schemes.ecc_batch(engine, ecc.Koblitz163)


def attacks(backend: str) -> None:
    instance, engine = cssi.Instance.random(e=16, seed=1), Engine(backend, 4)
    paths = [cssi.solve(instance, method, engine=engine).path for method in cssi.METHODS]
    assert paths[0] == paths[1] == paths[2]
    assert cssi.measure(instance, versions=1, w=32, precompute=2, engine=engine).collisions
    if backend == "portable":  # the table is shared out from 8,192 leaves on, on any back end
        cssi.solve(cssi.Instance.random(e=28, seed=1), "mitm", engine=engine)


def shared_keys(backend: str) -> None:
    """Python threads with one key, each with a team of its own."""
    for scheme in schemes.TOYS.values():
        key = scheme.generate()
        message, secret = scheme.challenge(key)
        with ThreadPoolExecutor(8) as pool:
            calls = [
                pool.submit(schemes.answer, key, message, Engine(backend, 2)) for _ in range(16)
            ]
        assert {call.result() for call in calls} == {secret}


def main() -> None:
    warnings.simplefilter("ignore")
    lift(tuning, LEAST_THREADED_STEPS=8, LEAST_THREADED_BITS=0, LEAST_THREADED_PACKED_BITS=0)
    lift(layout, core_count=lambda: 8)
    lift(tuning, LATE_MICROSECONDS=0)  # a sanitizer makes every thread late
    rounds, *chosen = sys.argv[1:]
    for part in (executor, generators, late_threads, curves, batches, attacks, shared_keys):
        if part.__name__ in chosen or not chosen:
            for backend in available_backends() * int(rounds):
                part(backend)


main()
