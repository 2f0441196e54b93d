"""Ctrl-C gets through a batch that would take minutes."""

import os
import signal
import sys
import threading

import pytest

from pqiso import ChainModel, Curve, Engine, Fp2, csidh, cssi, ecc, sidh, sike
from pqiso._native import waiting
from pqiso._native.core import lib
from pqiso._util import batch as _batch

COUNT = 20_000
ENGINE = Engine(threads=2)


def sike_batch(operation):
    key = sike.PrivateKey.generate("p434")
    return {
        sike.generate_many: ("p434", COUNT),
        sike.encapsulate_many: ([key.public_key()] * COUNT,),
        sike.decapsulate_many: ([key] * COUNT, [key.public_key().encapsulate()[1]] * COUNT),
    }[operation]


def exchanges(key, peer):
    return [key] * COUNT, [peer.public_key()] * COUNT


BATCHES = {
    **{
        f"sike.{call.__name__}": (call, lambda call=call: sike_batch(call))
        for call in (sike.generate_many, sike.encapsulate_many, sike.decapsulate_many)
    },
    "sidh.exchange_many": (
        sidh.exchange_many,
        lambda: exchanges(*(sidh.PrivateKey.generate("p434", role) for role in ("alice", "bob"))),
    ),
    "csidh.exchange_many": (
        csidh.exchange_many,
        lambda: exchanges(*[csidh.PrivateKey.generate("ctidh-512")] * 2),
    ),
    "ecc.multiply_many": (
        ecc.P521.multiply_many,
        lambda: (range(5 * COUNT), [ecc.P521.generator] * 5 * COUNT),
    ),
    "cssi.solve": (cssi.solve, lambda: (cssi.Instance.random(e=44, seed=1),)),
}


@pytest.mark.parametrize("name", BATCHES)
def test_ctrl_c_is_prompt(name):
    """The signal comes from another thread, so during a native call, once chunks have grown."""
    call, arguments = BATCHES[name]
    reports, sent = [], []

    def interrupt():
        os.kill(os.getpid(), signal.SIGINT)
        sent.append(len(reports))

    timer = threading.Timer(0.01, interrupt)

    def progress(*report):
        reports.append(report)
        if len(reports) == 3:
            timer.start()

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            call(*arguments(), engine=ENGINE, progress=progress)
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, handler)
    assert len(reports) <= sent[0] + 1


@pytest.mark.parametrize("seconds_an_item", [1e-4, 1e-2, 1.0])
def test_chunks_stop_growing_at_a_tenth_of_a_second(monkeypatch, seconds_an_item):
    sizes = []

    def work(start, stop):
        sizes.append(stop - start)
        return range(start, stop)

    monkeypatch.setattr(_batch, "perf_counter", lambda: sum(sizes) * seconds_an_item)
    assert _batch.run_chunked(3000, 2, work, None, "") == list(range(3000))
    assert max(sizes) == 2 if seconds_an_item == 1 else 0.05 <= max(sizes) * seconds_an_item <= 0.1


def test_ctrl_c_gets_through_one_long_native_call(monkeypatch):
    """The call stands for a chain at 4,096 bits. It returns only after the interrupt."""
    key, released, returned = sike.PrivateKey.generate("p434"), threading.Event(), []
    secret, ciphertext = key.public_key().encapsulate()
    monkeypatch.setattr("pqiso._util.tuning.LONG_WORK", 0)
    assert key.decapsulate(ciphertext) == secret

    def long_call():
        os.kill(os.getpid(), signal.SIGINT)
        returned.append(released.wait(30))

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            waiting.interruptibly(1, long_call, keep=None)
        assert not returned
    finally:
        released.set()
        signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_a_short_chain_of_long_formulas(threads, monkeypatch):
    """The chain would take minutes. Its helper thread must end too."""
    F = Fp2(2**2203 - 1)
    model = ChainModel(
        lambda x, a: x ** (2**3000), lambda x, a: (a, x), lambda x, k: (x + k) ** (2**3000)
    )
    chain = {
        "curve": [1],
        "kernel": [[F(2, 3)]],
        "length": 300,
        "engine": Engine("portable", threads=threads),
    }
    ended = threading.Event()

    def interruptibly(work, function, *arguments, keep):
        def interrupted(*arguments):
            os.kill(os.getpid(), signal.SIGINT)
            function(*arguments)
            ended.set()

        chosen = interrupted if function is lib.pqiso_program_run else function
        return waiting.interruptibly(work, chosen, *arguments, keep=keep)

    monkeypatch.setattr("pqiso._native.program.interruptibly", interruptibly)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            model.run(F, **chain)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert ended.wait(60)


@pytest.mark.parametrize(("terminal", "patience"), [(True, 0), (False, 0), (True, 1000)])
def test_a_terminal_that_is_kept_waiting_shows_progress(monkeypatch, capsys, terminal, patience):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(_batch, "PATIENCE_SECONDS", patience)
    sidh.Parameters.from_prime(431)
    sike.generate_many("p434", 1)
    cssi.solve(cssi.Instance.random(e=16, seed=1))
    out, err = capsys.readouterr()
    shown = [label in err for label in ("torsion bases", "keys", "searching")]
    assert not out and shown == [terminal and not patience] * 3
    sike.generate_many("p434", 1, progress=False)
    assert not capsys.readouterr().err


def test_signals_are_handled_during_a_long_computation():
    """Python runs handlers only between native calls, so one long call would count one signal."""
    handled = []

    def handler(*_):
        handled.append(True)
        if len(handled) == 5:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt):
            Curve(Fp2(2**9689 - 1), 6).torsion_basis(2**9689)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
