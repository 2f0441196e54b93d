"""Every native routine, in every layout, against its Python formula."""

import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqiso import formulas
from pqiso._compiler.builder import Builder
from pqiso._compiler.routine import built_in
from pqiso._compiler.traced import elements
from pqiso._models.built_in import entries
from pqiso._models.montgomery import ladder
from pqiso._native.backends import backend_named
from pqiso._native.core import Secret
from pqiso._native.field import native_field
from pqiso._native.program import PACKED_HEADROOM, Scalar
from pqiso.formulas._tracing.trace import flatten
from pqiso.testing._oracle.fields import Fp2

# The last has the least room that packing allows: 507 bits in ten digits.
PRIMES = [2**61 - 1, 2**216 * 3**137 - 1, 2**256 * 3**79 * 5**54 - 1]
ENTRIES = {entry.routine.name: entry for entry in entries()}
# No formula can make SQIsign's two choices. Its vectors test them.
del ENTRIES["sqisign.root"], ENTRIES["sqisign.largest"]
SCALAR_BYTES = 2


def layouts(backend):
    return (False, True) if backend_named(backend).lanes > 1 else (False,)


@functools.cache
def program_for(name, p, backend, packed):
    builder, routine = Builder(p, key_bytes=SCALAR_BYTES), built_in()[name]
    k = Scalar(8 * SCALAR_BYTES, ((0, SCALAR_BYTES),)) if ENTRIES[name].scalar else None
    results = builder.call(name, *(builder.load(bundle.size) for bundle in routine.inputs), k=k)
    for value, bundle in zip(results, routine.outputs, strict=True):
        builder.store(value, bundle.size)
    return builder.program(native_field(p, 2, backend, PACKED_HEADROOM), packed)


def run(program, F, values, k=0):
    size = (F.p.bit_length() + 7) // 8
    data = b"".join(c.to_bytes(size, "little") for x in values for c in (x.re, x.im))
    out, _ = program.run(data, Secret.of(k.to_bytes(program.key_bytes, "little")))
    numbers = [int.from_bytes(out[i : i + size], "little") for i in range(0, len(out), size)]
    return list(map(F, numbers[::2], numbers[1::2]))


@pytest.mark.parametrize("name", ENTRIES)
@settings(max_examples=6)
@given(data=st.data())
def test_routine_equals_its_formula(backend, name, data):
    F = Fp2(data.draw(st.sampled_from(PRIMES)))
    rng = data.draw(st.randoms(use_true_random=True))
    inputs = [
        F(*(rng.choice([1, F.p - 1]) if rng.random() < 0.1 else rng.randrange(F.p) for _ in "ri"))
        for _ in range(elements(built_in()[name].inputs))
    ]
    k = rng.randrange(1, 256**SCALAR_BYTES)
    if name == "cln.secret_point":
        inputs = [F(rng.randrange(2, F.p - 1))]
        re, im, Z = formulas.get(name)(*inputs, k)
        expected = [re + im * F(0, 1), Z]
    else:
        expected = list(flatten(ENTRIES[name].formula(*inputs, *[k] * ENTRIES[name].scalar)))
    for packed in layouts(backend):
        found = run(program_for(name, F.p, backend, packed), F, inputs, k)
        if ENTRIES[name].scalar:  # the native ladders also run the leading zeros of k
            assert found[0] / found[1] == expected[0] / expected[1]
        else:
            assert found == expected


@pytest.mark.parametrize("name", [name for name, entry in ENTRIES.items() if entry.packed])
def test_native_products_are_those_of_the_formula(name):
    builder = Builder(431)
    builder.call(name, *(builder.load(bundle.size) for bundle in built_in()[name].inputs))
    field = native_field(431, 2, "portable").counting()
    builder.program(field).run(bytes(builder.input_bytes))
    cost = ENTRIES[name].routine.trace.cost
    assert field.take_counts()[:2] == (cost.M, cost.S)


@pytest.mark.parametrize("step", ["montgomery.xadd_fixed", "montgomery.xdbladd"])
@settings(max_examples=5)
@given(rng=st.randoms(use_true_random=True), k=st.integers(0, 2**16 - 1))
def test_three_point_ladders_equal_their_formula(backend, step, rng, k):
    F = Fp2(PRIMES[0])
    xs = [F(rng.randrange(F.p), rng.randrange(F.p)) for _ in range(3)]
    A24p, C24 = formulas.get("montgomery.recover_curve")(*xs)
    X, Z = formulas.get("montgomery.ladder3")(xs[0], 1, xs[1], 1, xs[2], 1, A24p / C24, k)

    builder = Builder(F.p, key_bytes=2)
    triple = builder.constant(*((x.re, x.im) for x in xs))
    curve = builder.apply("montgomery.recover_curve", triple)
    curve = builder.apply("affine", curve) if step == "montgomery.xdbladd" else curve
    point = ladder(builder, step, builder.call("projective3", triple), curve, Scalar(16, ((0, 2),)))
    builder.store(builder.apply("affine", point), 1)
    for packed in layouts(backend):
        program = builder.program(native_field(F.p, 2, backend, PACKED_HEADROOM), packed)
        assert run(program, F, [], k) == [X / Z]
