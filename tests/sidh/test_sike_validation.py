"""Decapsulation with `validate=True`."""

import hashlib

import pytest

from pqiso import sidh, sike


def wrong_ciphertexts(parameters, honest):
    """Each has bad points: dependent ones, the wrong torsion, zeros, and a changed bit."""
    x, tail = parameters.public_key_bytes // 3, honest[parameters.public_key_bytes :]
    other_torsion = sidh.PrivateKey.generate(parameters, "bob").public_key().to_bytes()
    return [
        honest[:x] * 2 + honest[2 * x :],
        other_torsion + tail,
        bytes(len(honest)),
        bytes([honest[0] ^ 1]) + honest[1:],
    ]


@pytest.mark.parametrize("name", ["p434", "esidh-p443"])
def test_bad_points_are_rejected_without_the_private_scalar(name, monkeypatch):
    key = sike.PrivateKey.generate(name)
    secret, honest = key.public_key().encapsulate()
    wrong = wrong_ciphertexts(key.parameters, honest)
    seed = key.to_bytes()[: key.parameters.message_bytes]
    rejections = [hashlib.shake_256(seed + data).digest(len(secret)) for data in wrong]
    assert key.decapsulate(honest, validate=True) == secret
    for validate in (False, True):
        found = sike.decapsulate_many([key] * 6, [honest, *wrong, honest], validate=validate)
        assert found == [secret, *rejections, secret]
    monkeypatch.setattr("pqiso.sidh._sike._decapsulate", None)
    assert [key.decapsulate(data, validate=True) for data in wrong] == rejections
    assert sike.decapsulate_many([key] * 4, wrong, validate=True) == rejections


def test_every_honest_ciphertext_passes_at_a_toy_prime():
    key = sike.PrivateKey.generate(sidh.Parameters.from_prime(431))
    for n in range(40):
        secret, ciphertext = key.public_key().encapsulate(bytes([n]) * 16)
        assert key.decapsulate(ciphertext, validate=True) == secret
