"""`pqiso primes`: search for primes, and save one as a parameter set."""

import argparse
import re
import sys
from collections.abc import Callable
from itertools import islice
from time import monotonic

from .._util.batch import reporter
from .._util.errors import InvalidParameters
from .._util.files import check_output
from .._util.records import record_kind
from ..params import _csidh, _sidh
from ..params._search import FAMILIES, PrimeShape, search
from ._common import add_force_argument, add_json_argument, beside, print_json, print_table

_LOG_SECONDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("bits", help="size of p: a number such as 765, or a range such as 705-768")
    parser.add_argument(
        "--friendliness", type=int, metavar="G", help="at least G zero low 64-bit limbs in p + 1"
    )
    parser.add_argument(
        "--twos", type=int, metavar="K", help="for csidh: p + 1 is a multiple of 2^K, not just of 4"
    )
    parser.add_argument(
        "--max-cofactor", type=int, metavar="F", help="largest odd factor to add (default 100)"
    )
    parser.add_argument(
        "--imbalance",
        type=int,
        metavar="BITS",
        help="largest gap between the parties' degrees (default 16, less below 224 bits)",
    )
    parser.add_argument("--count", type=int, default=10, help="stop after so many (default 10)")
    parser.add_argument("--save", metavar="FILE", help="save a parameter set for the first prime")
    parser.add_argument("--pick", type=int, metavar="N", help="save the prime of rank N instead")
    parser.add_argument(
        "--ctidh", action="store_true", help="save a CTIDH set, with batches chosen for speed"
    )
    parser.add_argument(
        "--key-bits", type=int, metavar="BITS", help="with --ctidh: at least 2^BITS private keys"
    )
    add_force_argument(parser)
    add_json_argument(parser)


def _bit_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})(?:(?:-|\.\.)([0-9]{1,9}))?", text.strip())
    if not match:
        raise InvalidParameters(f"bits must be a number or a range such as 705-768, not {text!r}")
    return int(match[1]), int(match[2] or match[1])


def _save(prime: PrimeShape, args: argparse.Namespace) -> None:
    path, primes, cofactor = args.save, prime.odd_primes, prime.csidh_cofactor
    if args.ctidh:
        from ..csidh import choose_batches

        choose_batches(primes, cofactor=cofactor, key_space_bits=args.key_bits).save(
            path, force=args.force
        )
    elif prime.family == "csidh":
        _csidh.Parameters(primes, cofactor=cofactor).save(path, force=args.force)
    else:
        _sidh.Parameters.from_prime(prime.p).save(path, force=args.force)
    print(f"saved {prime} in {path}", file=sys.stderr)


def _record(rank: int, prime: PrimeShape) -> dict[str, object]:
    return {
        "rank": rank,
        "family": prime.family,
        "p": hex(prime.p),
        "form": str(prime),
        "bits": prime.p.bit_length(),
        "limbs": prime.limbs,
        "friendliness": prime.friendliness,
        "powers": prime.powers,
        "cofactor": prime.cofactor,
    }


class _Log:
    """At thousands of bits a search takes minutes, so it says how it is going.

    A terminal gets a bar, and anything else a line now and then.
    """

    def __init__(
        self, primes: list[PrimeShape], wanted: int, report: Callable[[int, int], object]
    ) -> None:
        self._primes, self._wanted, self._report = primes, wanted, report
        self._tested, self._due = 0, monotonic() + _LOG_SECONDS

    def __call__(self) -> None:
        self._report(len(self._primes), self._wanted)
        if monotonic() >= self._due and not sys.stderr.isatty():
            self._due = monotonic() + _LOG_SECONDS
            found = f"{len(self._primes)} of {self._wanted} primes found"
            print(f"{self._tested} candidates tested, {found}", file=sys.stderr, flush=True)
        self._tested += 1


def _show(primes: list[PrimeShape], as_json: bool) -> None:
    records = [_record(rank, prime) for rank, prime in enumerate(primes, 1)]
    if as_json:
        print_json(records)
    elif records:
        columns = ("rank", "form", "bits", "limbs", "friendliness")
        print_table(columns, ([record[key] for key in columns] for record in records))


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.count <= sys.maxsize:
        raise InvalidParameters(f"--count must be a positive number of primes, not {args.count}")
    if args.pick is not None and args.save is None:
        raise InvalidParameters("--pick chooses the prime to save, so it needs --save")
    pick = 1 if args.pick is None else args.pick
    if not 1 <= pick <= args.count:
        raise InvalidParameters(f"--pick must be from 1 to --count ({args.count}), not {pick}")
    if args.ctidh and (args.family != "csidh" or args.save is None):
        raise InvalidParameters(
            "--ctidh says what kind of set to save, so it needs csidh and --save"
        )
    if args.key_bits is not None and not args.ctidh:
        raise InvalidParameters(
            "--key-bits sizes the key space of a CTIDH set, so it needs --ctidh"
        )
    if args.save is not None:
        # A file that holds a set may hold this very one, which only the search can show.
        check_output(args.save, args.force or record_kind(args.save) is not None)
    primes: list[PrimeShape] = []
    try:
        with reporter(None, "primes found") as report:
            found = search(
                args.family,
                *_bit_range(args.bits),
                friendliness=args.friendliness,
                twos=args.twos,
                max_cofactor=args.max_cofactor,
                imbalance=args.imbalance,
                on_test=_Log(primes, args.count, report),
            )
            for prime in islice(found, args.count):
                primes.append(prime)
    except KeyboardInterrupt:  # Ctrl-C keeps the primes found so far
        with beside(args.save):
            _show(primes, args.json)
        raise
    with beside(args.save):
        _show(primes, args.json)
    if not primes:
        wider = (
            " or --max-cofactor" if args.family == "csidh" else ", --max-cofactor or --imbalance"
        )
        print(f"no such prime; widen the range of bits{wider}", file=sys.stderr)
        return 1
    if args.save is not None:
        if pick > len(primes):
            raise InvalidParameters(f"--pick is {pick}, but the search found {len(primes)}")
        _save(primes[pick - 1], args)
    return 0
