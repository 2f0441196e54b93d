"""`pqiso exchange`: one real key exchange, with its timings."""

import argparse
import os
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from types import ModuleType
from typing import Any

from .. import mike, sidh, sike
from .._native.engine import Engine
from .._util.errors import InvalidParameters
from .._util.records import record_kind
from .._util.text import escaped
from .._util.timing import interleave
from ..params._sidh import SIDH_MODELS
from ._common import add_engine_arguments, add_json_argument, engine_from, print_json
from ._mike_keys import STATUS

# The steps by name, the sizes of what is sent, and each side's secret.
_Exchange = tuple[dict[str, Callable[[], object]], dict[str, int], tuple[bytes, bytes]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parameters",
        nargs="*",
        default=["p434"],
        help="parameter sets, by name (see `pqiso info`) or as saved files (default: p434)",
    )
    parser.add_argument("--sidh", action="store_true", help="plain SIDH, rather than SIKE")
    parser.add_argument("--model", choices=SIDH_MODELS, help="the curve model; implies --sidh")
    add_engine_arguments(parser)
    add_json_argument(parser)


def _kem(parameters: sidh.Parameters, engine: Engine) -> _Exchange:
    generate = partial(sike.PrivateKey.generate, parameters, engine=engine)
    key = generate()
    encapsulate = partial(key.public_key().encapsulate, engine=engine)
    secret, ciphertext = encapsulate()
    decapsulate = partial(key.decapsulate, ciphertext, engine=engine)
    return (
        {"key generation": generate, "encapsulation": encapsulate, "decapsulation": decapsulate},
        {"public key": len(key.public_key().to_bytes()), "ciphertext": len(ciphertext)},
        (secret, decapsulate()),
    )


def _two_party(alice: Any, bob: Any, public_key: Callable[[Any], Any], **options: Any) -> _Exchange:
    alice_public, bob_public = public_key(alice), public_key(bob)
    steps: dict[str, Callable[[], Any]] = {
        "Alice's public key": partial(public_key, alice),
        "Bob's public key": partial(public_key, bob),
        "Alice's secret": partial(alice.exchange, bob_public, **options),
        "Bob's secret": partial(bob.exchange, alice_public, **options),
    }
    secrets = steps["Alice's secret"](), steps["Bob's secret"]()
    return steps, {"public key": len(bob_public.to_bytes())}, secrets


def _non_interactive(scheme: ModuleType, parameters: Any, engine: Engine) -> _Exchange:
    """MIKE and CSIDH, whose keys have the same methods."""

    def public_key(key: Any) -> object:
        """A key remembers its public key, so a copy has to do the work."""
        copy = scheme.PrivateKey.from_bytes(parameters, key.to_bytes(), engine=engine)
        return copy.public_key(engine=engine)

    alice, bob = (scheme.PrivateKey.generate(parameters, engine=engine) for _ in range(2))
    steps, sizes, secrets = _two_party(alice, bob, public_key, engine=engine)
    if scheme is mike:
        data = bytes(bob.public_key(engine=engine))
        steps["validating a key"] = partial(
            mike.PublicKey.from_bytes, parameters, data, engine=engine
        )
    return steps, sizes, secrets


def _parameters(name: str, args: argparse.Namespace) -> Any:
    if name in sidh.NAMES:
        return sidh.Parameters.named(name)
    from .. import csidh

    parameters: mike.Parameters | csidh.Parameters
    if name in mike.NAMES:
        parameters = mike.Parameters.named(name)
    elif name in csidh.NAMES:
        parameters = csidh.Parameters.named(name)
    elif not (name.lower().endswith(".json") or os.path.isfile(name)):
        raise InvalidParameters(
            f"unknown parameter set {name!r}; expected one of "
            f"{', '.join((*mike.NAMES, *sidh.NAMES, *csidh.NAMES))}, or a parameter file"
        )
    elif record_kind(name) == "pqiso-csidh-parameters":
        parameters = csidh.Parameters.load(name)
    else:
        return sidh.Parameters.load(name)
    if args.sidh or args.model:
        raise InvalidParameters(f"--sidh and --model do not apply to {name}")
    return parameters


def _prepare(parameters: Any, args: argparse.Namespace, engine: Engine) -> tuple[str, _Exchange]:
    if isinstance(parameters, mike.Parameters):
        return "MIKE", _non_interactive(mike, parameters, engine)
    if not isinstance(parameters, sidh.Parameters):
        from .. import csidh

        return "CSIDH", _non_interactive(csidh, parameters, engine)
    if not (args.sidh or args.model):
        return "SIKE", _kem(parameters, engine)
    options = {"engine": engine, "model": args.model or "montgomery"}
    alice, bob = (sidh.PrivateKey.generate(parameters, role) for role in ("alice", "bob"))
    return "SIDH", _two_party(alice, bob, methodcaller("public_key", **options), **options)


def _report(name: str, parameters: Any, args: argparse.Namespace, engine: Engine) -> dict[str, Any]:
    scheme, (steps, sizes, secrets) = _prepare(parameters, args, engine)
    timings = interleave(steps, rounds=5, turn_seconds=0.005)
    return {
        "scheme": scheme,
        "parameters": name,
        "backend": engine.backend,
        "threads": engine.threads,
        "bytes": sizes,
        "milliseconds": {step: round(timings.seconds(step) * 1e3, 3) for step in steps},
        "secrets": [secret.hex() for secret in secrets],
        "agree": secrets[0] == secrets[1],
    }


def _show(report: dict[str, Any]) -> None:
    threads = f"{report['threads']} thread{'s' * (report['threads'] > 1)}"
    name = escaped(report["parameters"])
    print(f"{report['scheme']} {name}: back end {report['backend']}, {threads}")
    for what, size in report["bytes"].items():
        print(f"  {what:<20}{size:>8} bytes")
    for step, milliseconds in report["milliseconds"].items():
        print(f"  {step:<20}{milliseconds:>8.2f} ms")
    for party, secret in zip(("Alice", "Bob"), report["secrets"], strict=True):
        print(f"  {party + ' holds':<20}{secret[:64]}{'...' * (len(secret) > 64)}")
    print("  The secrets agree." if report["agree"] else "  THE SECRETS DIFFER.")
    if report["scheme"] == "MIKE":
        print(f"  {STATUS}")


def run(args: argparse.Namespace) -> int:
    engine = engine_from(args)
    sets = [(name, _parameters(name, args)) for name in args.parameters]
    reports = []
    for name, parameters in sets:  # each is shown at once, so a warning stands beside its scheme
        reports.append(_report(name, parameters, args, engine))
        if not args.json:
            _show(reports[-1])
    if args.json:
        print_json(reports)
    return int(not all(report["agree"] for report in reports))
