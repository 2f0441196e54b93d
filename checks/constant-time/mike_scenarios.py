"""MIKE's scenarios. The default run keeps each named prime and shortens its chains."""

import os
import warnings
from contextlib import suppress
from functools import cache

import recording

from pqiso import Engine, InvalidKey, WeakKeyWarning, mike
from pqiso._native.backends import backend_named
from pqiso._util.frozen import Frozen
from pqiso._util.tuning import LEAST_THREADED_STEPS

BATCH = 5  # too many for packed calls, and too few to fill the lanes


@cache
def with_peer(name, e):
    """A named set, perhaps with a length that the constructor would refuse, and a public key."""
    named, parameters = mike.Parameters.named(name), object.__new__(mike.Parameters)
    Frozen.__init__(parameters, named.p, e or named.e)
    with recording.unrecorded():  # validation sees no secret
        data = bytes(mike.PrivateKey.generate(named).public_key(engine=Engine("portable")))
        return parameters, mike.PublicKey.from_bytes(parameters, data, engine=Engine("portable"))


def exchange(name, e, engine, count=1):
    parameters, peer = with_peer(name, e)
    if count == 1:
        key = mike.PrivateKey.from_seed(parameters, os.urandom(40))
        assert {key} == {mike.PrivateKey.from_bytes(parameters, key.to_bytes())}
        key.public_key(engine=engine)
        key.exchange(peer, engine=engine)
    else:
        keys = mike.generate_many(parameters, count, engine=engine)
        mike.exchange_many(keys, [peer] * count, engine=engine)


def mike_calls(backend, full):
    warnings.simplefilter("ignore", WeakKeyWarning)  # a shortened set is weak
    engine, first, slow = Engine(backend, 1), mike.NAMES[0], backend_named(backend).is_emulated
    for name in mike.NAMES if full or not slow else [first]:
        exchange(name, 12, engine)
    if full and not slow:
        exchange(first, None, engine)
    exchange(first, 13, engine, BATCH)  # an odd length starts with a 2-isogeny
    exchange(first, LEAST_THREADED_STEPS + 4, Engine(backend, 2))
    if full:
        exchange(mike.NAMES[-1], LEAST_THREADED_STEPS + 4, Engine(backend, 2))
        exchange(mike.NAMES[-1], 12, Engine(backend, 2), 2 * BATCH)
    with suppress(InvalidKey):
        mike.PrivateKey.from_bytes(first, b"\x55" * 29)

    # With P and Q in the wrong order, the chain breaks its last check.
    parameters, peer = with_peer(first, 12)
    half = len(peer._basis) // 2
    spoiled = mike.PublicKey._trusted(parameters, peer.A, peer._basis[half:] + peer._basis[:half])
    key = mike.PrivateKey.generate(parameters)
    assert isinstance(mike.exchange_many([key], [spoiled], engine=engine)[0], mike.DegenerateChain)
