"""What every curve offers: a subgroup of prime order, its points, and multiplication."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

from .._native.core import Secret
from .._native.ecc import Scalars
from .._native.engine import LANES, Engine, resolve
from .._util.batch import Progress, checked_items, run_chunked
from .._util.coerce import as_bytes, as_int, decode_integers, encode_integers, iterator_of
from .._util.errors import InvalidKey, InvalidParameters

Affine: TypeAlias = tuple[int, int]
Point: TypeAlias = Affine | None  # None is infinity
PointLike: TypeAlias = Iterable[int] | None

# From encoded scalars, points and addends, and a thread count, to encoded results.
Multiplier: TypeAlias = Callable[[Scalars, bytes, bytes | None, int], bytes]

_UNCOMPRESSED, _COMPRESSED = b"\x04", (b"\x02", b"\x03")  # the first bytes of points in SEC 1


class _Validated(tuple[int, int]):
    """An (x, y) that remembers which subgroup it is known to lie in."""

    group: Group

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


def as_coordinates(point: Any) -> Affine:
    items = None if isinstance(point, bytes | bytearray) else iterator_of(point)
    if items is None:
        raise InvalidKey(
            f"a point must be (x, y), or None for infinity, not {type(point).__name__}"
        )
    coordinates = tuple(islice(items, 4))
    if len(coordinates) != 2:
        found = len(coordinates) if len(coordinates) < 4 else "more"
        raise InvalidKey(f"a point has 2 coordinates, not {found}")
    return as_int(coordinates[0], "x", InvalidKey), as_int(coordinates[1], "y", InvalidKey)


class Group(ABC):
    """A curve with a subgroup of odd prime order. A point is (x, y), or None for infinity."""

    def __init__(self, name: str, field_size: int, generator: Affine, order: int) -> None:
        self._name, self._field_size, self._order = name, field_size, order
        self._coordinate_bytes = ((field_size - 1).bit_length() + 7) // 8
        self._scalar_bytes = (order.bit_length() + 7) // 8
        self._generator = self._trusted(*generator)

    @abstractmethod
    def _objection(self, x: int, y: int, engine: Engine) -> str | None:
        """Why field elements x and y are not a point of the subgroup, if they are not."""

    @abstractmethod
    def _multiplier(self, method: str | None, width: int | None, engine: Engine) -> Multiplier:
        """The native call for these options, once they are checked."""

    @abstractmethod
    def _opposite(self, x: int, y: int) -> int:
        """The y of -(x, y)."""

    @abstractmethod
    def _lift(self, x: int, odd: bool) -> int:
        """The y of a compressed point."""

    @property
    @abstractmethod
    def methods(self) -> tuple[str, ...]:
        """The values of `method=`, the default first."""

    @property
    def name(self) -> str:
        """What messages call the curve."""
        return self._name

    @property
    def generator(self) -> Affine:
        """The point (x, y) that generates the subgroup."""
        return self._generator

    @property
    def order(self) -> int:
        """The prime order of the generator."""
        return self._order

    def _trusted(self, x: int, y: int) -> Affine:
        point = _Validated((x, y))
        point.group = self
        return point

    def _checked(self, point: Any, engine: Engine) -> Point:
        if point is None or (type(point) is _Validated and point.group is self):
            return point
        x, y = as_coordinates(point)
        if not (0 <= x < self._field_size and 0 <= y < self._field_size):
            reason: str | None = "a coordinate is negative, or too large for the field"
        else:
            reason = self._objection(x, y, engine)
        if reason:
            raise InvalidKey(f"not a point of {self._name}: {reason}")
        return self._trusted(x, y)

    def _encode(self, point: Point) -> bytes:
        return encode_integers(point or (0, 0), self._coordinate_bytes)

    def _decode(self, data: bytes) -> Iterator[Point]:
        numbers = decode_integers(data, self._coordinate_bytes)
        for x, y in zip(numbers[::2], numbers[1::2], strict=True):
            yield self._trusted(x, y) if x or y else None

    def _scalar(self, k: Any) -> bytes:
        return (as_int(k, "a scalar") % self._order).to_bytes(self._scalar_bytes, "little")

    def validate(self, point: PointLike, *, engine: Engine | None = None) -> Point:
        """Return the point if it is in the subgroup, and raise InvalidKey if not.

        Like every point that a curve returns, the result is not checked again when passed back.
        """
        return self._checked(point, resolve(engine))

    def __contains__(self, point: PointLike) -> bool:
        try:
            self.validate(point)
        except InvalidKey:
            return False
        return True

    def negate(self, point: PointLike, *, engine: Engine | None = None) -> Point:
        """-P."""
        checked = self.validate(point, engine=engine)
        return checked and self._trusted(checked[0], self._opposite(*checked))

    def add(self, P: PointLike, Q: PointLike, *, engine: Engine | None = None) -> Point:
        """P + Q, in variable time."""
        method = "jacobian" if "jacobian" in self.methods else None
        return self.multiply_add(P, 1, Q, method=method, engine=engine)

    def multiply(
        self,
        k: int,
        point: PointLike,
        *,
        method: str | None = None,
        width: int | None = None,
        engine: Engine | None = None,
    ) -> Point:
        """[k]point, for any integer k. `width` is for Koblitz163 only.

        Python's own integer arithmetic is not constant-time: keep secrets in a `PrivateKey`.
        """
        return self.multiply_add(None, k, point, method=method, width=width, engine=engine)

    def multiply_add(
        self,
        P: PointLike,
        k: int,
        Q: PointLike,
        *,
        method: str | None = None,
        width: int | None = None,
        engine: Engine | None = None,
    ) -> Point:
        """P + [k]Q, with the sum made before the closing inversion."""
        engine = resolve(engine)
        run, scalar = self._multiplier(method, width, engine), self._scalar(k)
        addend = None if P is None else self._encode(self._checked(P, engine))
        (result,) = self._decode(run(scalar, self._encode(self._checked(Q, engine)), addend, 1))
        return result

    def multiply_many(
        self,
        scalars: Iterable[int],
        points: Iterable[PointLike],
        *,
        method: str | None = None,
        width: int | None = None,
        engine: Engine | None = None,
        progress: Progress = None,
    ) -> list[Point]:
        """[k]P for each scalar and point in turn, on threads, and on lanes with "window"."""
        chosen = resolve(engine)
        run, threads = self._multiplier(method, width, chosen), chosen.batch_threads
        factors = checked_items(scalars, "scalars", self._scalar)
        bases = checked_items(
            points, "points", lambda P: self._encode(self._checked(P, chosen)), len(factors)
        )
        if len(factors) != len(bases):
            raise InvalidParameters(f"got {len(factors)} scalars for {len(bases)} points")

        def work(start: int, stop: int) -> Iterator[Point]:
            chunk = b"".join(factors[start:stop]), b"".join(bases[start:stop])
            return self._decode(run(*chunk, None, threads))

        return run_chunked(len(bases), LANES * threads, work, progress, "multiplications")


def from_sec1(curve: Group, data: bytes) -> Affine:
    """The coordinates that a public key's bytes stand for. They have yet to be validated."""
    size, tag = curve._coordinate_bytes, data[:1]
    if tag != _UNCOMPRESSED and tag not in _COMPRESSED:
        found = f"0x{tag.hex()}" if tag else "nothing"
        raise InvalidKey(f"a public key starts with 0x04, 0x02 or 0x03, not {found}")
    length = 1 + 2 * size if tag == _UNCOMPRESSED else 1 + size
    as_bytes(data, f"a public key of {curve.name} that starts with 0x{tag.hex()}", length)
    x = int.from_bytes(data[1 : 1 + size], "big")
    if tag == _UNCOMPRESSED:
        return x, int.from_bytes(data[1 + size :], "big")
    return x, curve._lift(x, odd=tag == _COMPRESSED[1])


def to_sec1(curve: Group, point: Affine) -> bytes:
    return _UNCOMPRESSED + b"".join(c.to_bytes(curve._coordinate_bytes, "big") for c in point)


def _secret_multiple(curve: Group, scalar: Secret, point: Affine, engine: Engine | None) -> bytes:
    return curve._multiplier(None, None, resolve(engine))(scalar, curve._encode(point), None, 1)


def public_point(curve: Group, scalar: Secret, engine: Engine | None) -> Point:
    """A private key's multiple of the generator."""
    return next(curve._decode(_secret_multiple(curve, scalar, curve.generator, engine)))


def shared_x(curve: Group, scalar: Secret, point: Affine, engine: Engine | None) -> bytes:
    """The big-endian x of a private key's multiple of a point. It never becomes an integer."""
    return _secret_multiple(curve, scalar, point, engine)[curve._coordinate_bytes - 1 :: -1]
