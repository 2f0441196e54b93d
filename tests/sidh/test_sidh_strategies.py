"""Users' strategies and schedules on the executor, on any number of threads."""

import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sidh_model import MODELS, OTHER, pair, toy

from pqiso import Engine, InvalidStrategy, planner, sidh, sike
from pqiso._compiler import layout
from pqiso._compiler.builder import SETUP
from pqiso._compiler.layout import Layout
from pqiso._native.core import Secret
from pqiso._native.field import native_field
from pqiso._util import tuning
from pqiso.sidh import _plans, _programs
from pqiso.sidh._computation import EXCHANGE, PUBLIC_KEY, Computation
from pqiso.sidh._writing import write

SIDH, ESIDH = toy(2**33 * 3**23 * 253 - 1), toy(2**22 * 3**5 * 5**4 - 1)


@pytest.fixture(autouse=True)
def real_threads(monkeypatch):
    """Have small primes, and machines with few cores, use every thread that is asked for."""
    monkeypatch.setattr(tuning, "LEAST_THREADED_BITS", 0)
    monkeypatch.setattr(layout, "core_count", lambda: 8)
    monkeypatch.setattr(tuning, "LATE_MICROSECONDS", 0)  # however few the cores, a team goes on
    _programs.program.cache_clear()


def check(parameters, role, **options):
    alice, bob, secret = pair(parameters)
    own, peer = (alice, bob) if role == "alice" else (bob, alice)
    assert own.key.public_key(**options) == own.public
    assert own.key.exchange(peer.public, **options) == secret


def leaves(parameters, role):
    return len(pair(parameters)[role == "bob"].steps)


def random_vector(rng, size):
    if size == 1:
        return []
    b = rng.randrange(1, size)
    return [b, *random_vector(rng, size - b), *random_vector(rng, b)]


@given(
    st.sampled_from([SIDH, ESIDH]),
    st.sampled_from(list(OTHER)),
    st.sampled_from(MODELS),
    st.sampled_from([1, 2, 3]),
    st.randoms(use_true_random=True, note_method_calls=False),
)
def test_any_split_vector(backend, parameters, role, model, threads, rng):
    vector = random_vector(rng, leaves(parameters, role))
    check(parameters, role, strategy=vector, model=model, engine=Engine(backend, threads))


@pytest.mark.parametrize("cores", [1, 2, 3, 4, 8])
@pytest.mark.parametrize("role", OTHER)
@pytest.mark.parametrize("parameters", [SIDH, ESIDH], ids=["sidh", "esidh"])
def test_plans_on_their_own_and_other_thread_counts(backend, parameters, role, cores):
    size, costs = leaves(parameters, role), {"mul_cost": 3, "eval_cost": 2, "cores": cores}
    split = planner.schedule(size, ladder_cost=lambda row: 2.0 * (size - row), effort=0, **costs)
    assert cores == 1 or len(split.recipe["ladder_rows"]) > 1
    for strategy in (None, planner.optimal(size, **costs), split):
        for threads in {1, cores}:
            check(parameters, role, strategy=strategy, engine=Engine(backend, threads))


@pytest.mark.parametrize("threads", [1, 2, 3])
@pytest.mark.parametrize("role", OTHER)
def test_the_ladder_split_of_the_thesis(backend, role, threads):
    split = planner.thesis_ladder_split(leaves(SIDH, role), 3, 2, cores=2, lower_leaves=5)
    steps = _plans.plan(_plans.Task(SIDH, role, False), threads, _plans.as_plan(split))
    assert steps.ladder_rows == (0, leaves(SIDH, role) - 5)
    check(SIDH, role, strategy=split, engine=Engine(backend, threads))


@pytest.mark.parametrize("threads", [3, 4, 8])
def test_the_shipped_tables(threads):
    alice, bob = (sidh.PrivateKey.generate("p434", role) for role in OTHER)
    engine = Engine(threads=threads)
    for own, peer in ((alice, bob), (bob, alice)):
        assert own.public_key(engine=engine) == own.public_key()
        assert own.exchange(peer.public_key(), engine=engine) == peer.exchange(own.public_key())


@pytest.mark.parametrize("threads", range(2, 9))
def test_encapsulation_uses_every_thread(threads):
    engine, message = Engine(threads=threads), bytes(SIDH.message_bytes)
    key = sike.PrivateKey.generate(SIDH).public_key()
    assert key.encapsulate(message, engine=engine) == key.encapsulate(message)

    layout = Layout("portable", False, threads)
    for request in _programs.encapsulation(sidh.Parameters.named("p434"), layout):
        cores = {instruction.core for instruction in write(request, layout).instructions}
        assert cores - {SETUP} == set(range(threads))


@pytest.mark.parametrize(
    ("strategy", "reason"),
    [
        ([1] * 5, "needs 22 entries, not 5"),
        ([1] * 21 + [2], "entry at index 21 is 2"),
        ([0] * 22, "entry"),
        (7, "int"),
    ],
)
def test_bad_strategies(strategy, reason):
    with pytest.raises(InvalidStrategy, match=reason):
        pair(SIDH)[1].key.public_key(strategy=strategy)


def test_a_damaged_installed_table(tmp_path, monkeypatch):
    monkeypatch.setattr(_plans.shipped, "FOLDER", tmp_path)
    (tmp_path / "p434.json").write_text('{"tables": [{"party": "ali')
    with pytest.raises(InvalidStrategy, match=r"p434\.json is damaged"):
        _plans.shipped.recipes.__wrapped__("p434")


# Products and squares in Fp2 at p434, on one core: a slower plan or formula shows here.
COUNTS = {
    ("alice", PUBLIC_KEY): (7108, 2868),
    ("alice", EXCHANGE): (6622, 3447),
    ("bob", PUBLIC_KEY): (7208, 3926),
    ("bob", EXCHANGE): (7045, 4518),
}


@pytest.mark.parametrize(("role", "phases"), COUNTS)
def test_operation_counts(role, phases):
    parameters = sidh.Parameters.named("p434")
    field = native_field(parameters.p, 2, "portable").counting()
    program = write(Computation(parameters, role, phases), Layout("portable", False, 1)).program(
        field
    )
    field.take_counts()
    program.run(bytes(program.input_bytes), Secret(program.key_bytes))
    counts = field.take_counts()
    assert (counts.mul, counts.sqr) == COUNTS[role, phases]


@pytest.mark.parametrize("patience", [1, 30, 200])
def test_a_team_may_stop_anywhere(backend, monkeypatch, patience):
    """With a patience of microseconds, members soon count as late, and the caller finishes."""
    monkeypatch.setattr(tuning, "LATE_MICROSECONDS", patience)
    alice, bob, *_ = pair(SIDH)
    public = bob.key.public_key()
    expected = alice.key.exchange(public, engine=Engine("portable", 1))
    for threads in (2, 3, 8) * 10:
        assert alice.key.exchange(public, engine=Engine(backend, threads)) == expected


SCRIPT = textwrap.dedent("""
    import os, sys
    from pqiso import Engine, sike
    from pqiso._compiler import layout

    layout.core_count = lambda: 8

    def run(threads):
        engine = Engine(threads=threads)
        key = sike.PrivateKey.from_secret("p434", bytes(range(43)) + b"\\1", engine=engine)
        secret, ciphertext = key.public_key().encapsulate(bytes(16), engine=engine)
        assert sike.decapsulate_many([key] * 3, [ciphertext] * 3, engine=engine) == [secret] * 3
        return ciphertext, key.decapsulate(ciphertext, engine=engine)

    expected = run(1)
    if sys.argv[1] == "one-core":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    assert run(2) == run(3) == run(8) == expected
    if (child := os.fork()) == 0:
        os._exit(run(2) != expected)
    assert os.waitpid(child, 0)[1] == 0 and run(2) == expected
""")


@pytest.mark.parametrize("case", ["plain", "one-core", "limited"])
def test_too_few_threads_too_few_cores_and_forks(case):
    limit = {"OMP_THREAD_LIMIT": "1"} if case == "limited" else {}
    command = [sys.executable, "-W", "ignore", "-c", SCRIPT, case]
    subprocess.run(command, env=os.environ | limit, check=True, timeout=200)
