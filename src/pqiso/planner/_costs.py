"""The cost model: what each operation costs at each position of a chain, and on how many cores."""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice
from math import inf
from typing import Any, NamedTuple, Protocol

from .._util.coerce import as_bounded, iterator_of
from .._util.errors import InvalidStrategy
from .._util.trees import MAX_LEAVES, as_entries, as_leaves

MAX_CORES = 8192
MAX_EXTRA_POINTS = 1000
MAX_GENERATORS = 64
MAX_TABULATED_LEAVES = 1000  # a function of row and column is called e^2 / 2 times
MAX_COST = 1e100  # keeps every sum finite

# The keywords that state costs, in every function that takes them and in our JSON.
COST_KEYS = (
    "mul_cost",
    "eval_cost",
    "construct_cost",
    "cores",
    "extra_points",
    "degrees",
    "curve_mul_cost",
    "setup_cost",
)


class _Counted(Protocol):
    """A `formulas.Cost`: counts of field operations."""

    def weighted(self) -> float: ...


Price = float | _Counted
# One price, a function of the position 0..e-1, a list by position, or a mapping by degree.
Cost = Price | Callable[[int], Price] | Mapping[int, Price] | Iterable[Price]
Weights = Mapping[str, float] | None
# A cost for each of some columns, or a function of the row and the column. None is "not possible".
CurveCost = (
    Mapping[int, Cost | Iterable[Price | None] | None] | Callable[[int, int], Price | None] | None
)


def cost_keywords(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Of the arguments of a public function, those that `Costs.checked` takes."""
    return {key: arguments[key] for key in (*COST_KEYS, "weights")}


def as_count(value: Any, what: str, least: int, most: int) -> int:
    return as_bounded(value, what, least, most, InvalidStrategy)


def _weighted(counts: Any, weights: Weights) -> float:
    units = [unit for unit in vars(counts) if unit != "M"]
    for unit in weights or ():
        if unit not in units:
            raise InvalidStrategy(
                f"there is no weight {unit!r}: M counts as 1, and the others are {', '.join(units)}"
            )
    return float(counts.weighted(**weights or {}))


def as_weights(weights: Any) -> Weights:
    if not isinstance(weights, Mapping | None):
        raise InvalidStrategy(
            f'weights must be a mapping such as {{"S": 0.8}}, not {type(weights).__name__}'
        )
    return weights and {
        unit: as_cost(weight, f"the weight {unit!r}", may_be_zero=True)
        for unit, weight in weights.items()
    }


def as_cost(value: Any, what: str, weights: Weights = None, *, may_be_zero: bool = False) -> float:
    """Return a plain int or float. Integers stay integers, so that their totals are exact."""
    number: float
    if hasattr(value, "weighted"):
        value = _weighted(value, weights)
    try:
        number = value if type(value) is float else int(operator.index(value))
    except TypeError:
        try:
            number = float(None if isinstance(value, str | bytes) else value)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            raise InvalidStrategy(f"{what} must be a number, not {type(value).__name__}") from None
    if abs(number) > MAX_COST:
        raise InvalidStrategy(f"{what} must be finite, and at most {MAX_COST:g}")
    if not (number > 0 or (may_be_zero and number == 0)):
        expected = "zero or positive" if may_be_zero else "positive"
        raise InvalidStrategy(f"{what} must be {expected}, not {number}")
    return number


def _as_degrees(degrees: Iterable[int], leaves: int) -> tuple[int, ...]:
    result = as_entries(degrees, "degrees")
    if len(result) != leaves:
        raise InvalidStrategy(f"{leaves} leaves need {leaves} degrees, not {len(result)}")
    if min(result) < 2:
        raise InvalidStrategy(f"a degree must be at least 2, not {min(result)}")
    return result


def _cost_or_impossible(value: Any, what: str, weights: Weights) -> float:
    return inf if value is None or value == inf else as_cost(value, what, weights)


def _by_position(
    cost: Any,
    what: str,
    leaves: int,
    degrees: tuple[int, ...] | None,
    weights: Weights,
    check: Callable[[Any, str, Weights], float] = as_cost,
) -> tuple[float, ...]:
    if isinstance(cost, Mapping):
        if degrees is None:
            raise InvalidStrategy(f"{what} is given by degree, so degrees= is needed too")
        for degree in degrees:
            if degree not in cost:
                raise InvalidStrategy(f"{what} has no entry for degree {degree}")
        return tuple(check(cost[degree], f"{what}[{degree}]", weights) for degree in degrees)
    if not isinstance(cost, bytes) and (items := iterator_of(cost)) is not None:
        values = list(islice(items, MAX_LEAVES + 1))
        if len(values) != leaves:
            found = len(values) if len(values) <= MAX_LEAVES else "more"
            raise InvalidStrategy(f"{what} needs {leaves} entries, one a leaf, not {found}")
    elif callable(cost) and not hasattr(cost, "__float__"):  # Sage's numbers can be callable
        values = [cost(position) for position in range(leaves)]
    else:
        return (check(cost, what, weights),) * leaves
    return tuple(
        check(value, f"{what} at position {position}", weights)
        for position, value in enumerate(values)
    )


def _by_curve(
    cost: Any, mul: tuple[float, ...], degrees: tuple[int, ...] | None, weights: Weights
) -> tuple[tuple[float, ...], ...]:
    """Each column's multiplication costs by position, or () if every column's are `mul`."""
    if cost is None:
        return ()
    e = len(mul)
    columns = [mul] * e
    if isinstance(cost, Mapping):
        for key, entry in cost.items():
            column = as_count(key, "a column of curve_mul_cost", 0, e - 1)
            what = f"curve_mul_cost[{column}]"
            columns[column] = _by_position(entry, what, e, degrees, weights, _cost_or_impossible)
    elif not callable(cost):
        raise InvalidStrategy(
            "curve_mul_cost must be a mapping by column or a function of the row and the column, "
            f"not {type(cost).__name__}"
        )
    elif e > MAX_TABULATED_LEAVES:
        raise InvalidStrategy(
            f"curve_mul_cost may be a function for at most {MAX_TABULATED_LEAVES} leaves; "
            "give a mapping by column"
        )
    else:
        for column in range(e - 1):
            columns[column] = mul[: column + 1] + tuple(
                _cost_or_impossible(cost(row, column), f"curve_mul_cost({row}, {column})", weights)
                for row in reversed(range(e - 1 - column))
            )
    if inf in columns[0][1:]:
        raise InvalidStrategy("curve_mul_cost must allow every multiplication on curve 0")
    # Column c only ever multiplies by the degrees of the isogenies after isogeny c.
    columns = [mul if own[c + 1 :] == mul[c + 1 :] else own for c, own in enumerate(columns)]
    return () if all(own is mul for own in columns) else tuple(columns)


def ladder_costs(ladder_cost: Any, leaves: int, weights: Weights = None) -> tuple[float, ...]:
    """The cost of each row's ladder, infinite where there is none; () if ladders are left out."""
    if ladder_cost is None:
        return ()
    if not callable(ladder_cost):
        raise InvalidStrategy(
            f"ladder_cost must be a function of the row, not {type(ladder_cost).__name__}"
        )
    return tuple(
        (_cost_or_impossible if row else as_cost)(cost, f"ladder_cost at row {row}", weights)
        for row, cost in enumerate(map(ladder_cost, range(leaves)))
    )


def is_constant(values: tuple[float, ...]) -> bool:
    return values.count(values[0]) == len(values)


def _as_json(values: tuple[float, ...], used: int = 0) -> Any:
    """One value if those from position `used` on are all the same, and otherwise a list."""
    entries = [None if value == inf else value for value in values]
    return entries[-1] if is_constant(values[used:]) else entries


class Costs(NamedTuple):
    """Checked costs. Entry i of each tuple belongs to isogeny i, and to multiplying by its degree.

    The multiplication from row r removes the degree of isogeny e-1-r. `curve_mul` has a tuple like
    `mul` for each column, with infinity for what is not possible. It is empty if the curve makes no
    difference, and `setup` is empty if it is free.
    """

    mul: tuple[float, ...]
    eval: tuple[float, ...]
    construct: tuple[float, ...]
    cores: int
    extra_points: int
    degrees: tuple[int, ...] | None
    curve_mul: tuple[tuple[float, ...], ...] = ()
    setup: tuple[float, ...] = ()

    @classmethod
    def checked(
        cls,
        leaves: int,
        mul_cost: Cost,
        eval_cost: Cost,
        cores: int = 1,
        extra_points: int = 0,
        construct_cost: Cost = 0,
        degrees: Iterable[int] | None = None,
        curve_mul_cost: CurveCost = None,
        setup_cost: Cost = 0,
        weights: Weights = None,
    ) -> "Costs":
        leaves = as_leaves(leaves)
        chain = None if degrees is None else _as_degrees(degrees, leaves)
        weights = as_weights(weights)
        by_position = partial(_by_position, leaves=leaves, degrees=chain, weights=weights)
        mul = by_position(mul_cost, "mul_cost")
        or_zero = partial(as_cost, may_be_zero=True)
        setup = by_position(setup_cost, "setup_cost", check=or_zero)
        return cls(
            mul,
            by_position(eval_cost, "eval_cost"),
            by_position(construct_cost, "construct_cost", check=or_zero),
            as_count(cores, "cores", 1, MAX_CORES),
            as_count(extra_points, "extra_points", 0, MAX_EXTRA_POINTS),
            chain,
            _by_curve(curve_mul_cost, mul, chain, weights),
            setup if any(setup) else (),
        )

    @property
    def leaves(self) -> int:
        return len(self.mul)

    @property
    def by_curve(self) -> bool:
        """Whether it matters on which curve a multiplication is made."""
        return bool(self.curve_mul or self.setup)

    @property
    def uniform(self) -> bool:
        """Whether subtrees of one size cost the same anywhere. Constructions sway no choice."""
        return is_constant(self.mul) and is_constant(self.eval) and not self.by_curve

    def rounds(self, saved: int) -> int:
        """Batches needed to push `saved` kernel multiples and the extra points through."""
        return -(-(saved + self.extra_points) // self.cores)

    def mul_on(self, column: int) -> tuple[float, ...]:
        return self.curve_mul[column] if self.curve_mul else self.mul

    def setup_on(self, column: int) -> float:
        return self.setup[column] if self.setup else 0

    def check_possible(self, column: int, row: int) -> None:
        """Refuse to multiply from this row on a curve that does not allow it."""
        if self.of("mul", row, column) == inf:
            raise InvalidStrategy(
                f"the strategy multiplies from row {row} on curve {column}, "
                "which curve_mul_cost does not allow"
            )

    def of(self, kind: str, row: int, column: int) -> float:
        """The cost of a multiplication (setup aside), evaluation or construction."""
        if kind == "mul":
            return self.mul_on(column)[-1 - row]
        return self.eval[column] if kind == "eval" else self.construct[column]

    def arguments(self) -> dict[str, Any]:
        """The keywords that rebuild these costs, as plain JSON values."""
        named = {"mul_cost": self.mul, "eval_cost": self.eval, "construct_cost": self.construct}
        result = {name: _as_json(values) for name, values in named.items()}
        if self.curve_mul:
            result["curve_mul_cost"] = {
                column: _as_json(own, column + 1)
                for column, own in enumerate(self.curve_mul)
                if own != self.mul
            }
        if self.setup:
            result["setup_cost"] = _as_json(self.setup)
        result.update(cores=self.cores, extra_points=self.extra_points)
        if self.degrees is not None:
            result["degrees"] = list(self.degrees)
        return result
