"""Sums of multiples of points. On a back end with lanes, each lane runs one ladder."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..._native.arithmetic import multiply_lanes
from ..._util import tuning
from ..._util.batch import checked_items
from ..._util.coerce import as_int, iterator_of
from ..._util.errors import InvalidParameters
from .equation import Equation
from .point import Point, decode_points, encode_points, full_point, height, infinity


def combinations(curve: Equation, points: Iterable[Any], rows: Iterable[Any]) -> list[Point]:
    """For each row of integers k, the sum of k[i] * points[i]."""
    bases = checked_items(points, "points", lambda point: full_point(curve, point))

    def terms(row: Any) -> list[tuple[int, Point]]:
        if (entries := iterator_of(row)) is None:
            raise InvalidParameters(f"a row must be a list of integers, not {type(row).__name__}")
        found = [(as_int(k, "a scalar"), P) for P, k in zip(bases, entries, strict=False)]
        if len(found) < len(bases) or next(entries, None) is not None:
            raise InvalidParameters(f"a row needs one integer for each of {len(bases)} points")
        return found

    table = checked_items(rows, "rows", terms)
    multiples = iter(_multiples(curve, [term for row in table for term in row]))
    return [sum((next(multiples) for _ in row), infinity(curve)) for row in table]


def _multiples(curve: Equation, terms: Sequence[tuple[int, Point]]) -> list[Point]:
    inside = curve.context
    found: dict[int, Point] = {}
    field = inside.native_field(inside.engine.backend)
    frame = curve.frame()
    if (
        frame.is_montgomery
        and field.lanes > 1
        and inside.p.bit_length() <= tuning.MOST_BITS_FOR_LADDER_LANES
    ):
        # The ladder cannot start from infinity or from a point of order 2.
        wanted = [at for at, (k, P) in enumerate(terms) if abs(k) > 1 and height(P)]
        for start in range(0, len(wanted), field.lanes):
            places = wanted[start : start + field.lanes]
            if len(places) <= field.lanes_cost:
                break
            group = [terms[at] for at in places]
            data = encode_points((P if k > 0 else -P for k, P in group), frame.via)
            data = multiply_lanes(field, frame.curve, data, [abs(k) for k, _ in group])
            found.update(zip(places, decode_points(curve, data, frame.via), strict=True))
    return [found[at] if at in found else k * P for at, (k, P) in enumerate(terms)]
