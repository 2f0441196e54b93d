"""The exact search for short chains, over every way through the triangle and every order.

Time runs from the moment when the first isogeny is known. Until then only one core has work, and
it leaves every point of column 0 behind. A state lists the live points, each with the range of
leaves that it has to serve. Whenever an operation ends, each resting point may wait, be multiplied,
be evaluated, or branch to do both. States that cannot beat the best known schedule are dropped.

The search is a beam that grows wider on each pass. A pass that drops no other state is a proof.
"""

from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import accumulate, combinations, pairwise
from math import gcd, inf
from typing import NamedTuple

from ..._util.tuning import BEAM_WIDENING, FIRST_BEAM_WIDTH, TAIL_SHARE, VISITS_PER_EFFORT
from .._costs import Costs
from .._machine import Machine
from .._operations import EXTRA_ROW, Placement

MOST_LEAVES, MOST_EXTRA_POINTS = 14, 3
MOST_STATES = 4_000_000  # in one pass, which keeps the search within about 4 GB at any effort
_NO_MUL, _NO_EVAL = 1, 2
# A move that a point could have made on an idle core is put to sleep, since making it later gains
# nothing. It wakes once every core has been busy. These bits lie above the two others.
_ASLEEP = 2

# (row, column, first leaf, end leaf, time until it exists, moves that are ruled out)
Point = tuple[int, int, int, int, int, int]
State = tuple[Point, ...]
Move = tuple[str, int, int]
# The moves that led to a state, latest first: (time, moves, earlier history).
History = tuple[int, tuple[Move, ...], "History"] | None


class _Option(NamedTuple):
    """What a point may do now. The last three fields are as `_Tail.outlook` gives them."""

    moves: tuple[Move, ...]
    points: State
    work: int
    path: int
    load: int


class _Tail:
    """The leaves from `start` on, as a chain of their own. Costs are whole numbers.

    `tails[i]` bounds the time from the moment when isogeny i is known to the end.
    """

    def __init__(self, costs: Costs, start: int, tails: list[int]) -> None:
        self.e, self.cores, self.extras = costs.leaves, costs.cores, costs.extra_points
        self.start, self.tails = start, tails
        self.mul, self.eval, self.construct = ([int(c) for c in own] for own in costs[:3])
        self.muls, self.evals = [0, *accumulate(self.mul)], [0, *accumulate(self.eval)]
        self.least = cache(self._least)
        self.outlook = cache(self._outlook)
        self.options = cache(self._options)
        self.visited, self.is_full = 0, False

    def _least(self, first: int, end: int) -> int:
        """The least work for these leaves, from the lowest point above them all."""
        if end == first + 1:
            return self.construct[first]
        return min(
            self.muls[end]
            - self.muls[cut]
            + self.evals[cut]
            - self.evals[first]
            + self.least(first, cut)
            + self.least(cut, end)
            for cut in range(first + 1, end)
        )

    def _outlook(self, point: Point) -> tuple[int, int, int]:
        """Three lower bounds: the point's work, the time to the end along its path, and cores times
        the time to the end if all of them worked for this point first."""
        row, column, first, end, wait, _ = point
        if row == EXTRA_ROW:
            work = wait + self.evals[self.e] - self.evals[column]
            return work, work, work
        if column > first:  # its isogeny is being constructed
            return wait, wait + self.tails[first], wait + self.cores * self.tails[first]
        way = wait + self.muls[self.e - row] + self.evals[first] - self.evals[column]
        works = [way - self.muls[j] + self.least(first, j) for j in range(first + 1, end + 1)]
        load = max(work + self.cores * self.tails[j] for j, work in enumerate(works, first))
        return works[-1], works[0] + self.tails[first], load

    def _option(self, moves: tuple[Move, ...], *points: Point) -> _Option:
        work = path = load = 0
        for point in points:
            own_work, own_path, own_load = self.outlook(point)
            work, path, load = work + own_work, max(path, own_path), max(load, work + own_load)
        return _Option(moves, points, work, path, load)

    def _options(self, point: Point, isogeny_known: bool) -> list[_Option]:
        row, column, first, end, wait, barred = point
        found = [self._option((), point)]
        if wait:
            return found
        barred |= barred >> _ASLEEP
        may_eval = isogeny_known and not barred & _NO_EVAL
        may_mul = row != EXTRA_ROW and not barred & _NO_MUL
        mul, evaluate = ("mul", row, column), ("eval", row, column)
        if row + column == self.e - 1 and row != EXTRA_ROW:
            made = (row, column + 1, first, end, self.construct[column], 0)
            return found + [self._option((("construct", row, column),), made)] * may_mul

        def multiplied(end: int) -> Point:
            return (row + 1, column, first, end, self.mul[-1 - row], 0)

        def evaluated(first: int) -> Point:
            return (row, column + 1, first, end, self.eval[column], 0)

        if may_mul and row < self.e - end:
            found.append(self._option((mul,), multiplied(end)))
        if may_eval and column < first:
            found.append(self._option((evaluate,), evaluated(first)))
        if not point[-1] & (_NO_MUL | _NO_EVAL):
            for cut in range(first + 1, end):
                if may_mul:
                    kept = (row, column, cut, end, 0, point[-1] | _NO_MUL)
                    found.append(self._option((mul,), multiplied(cut), kept))
                if may_eval:
                    kept = (row, column, first, cut, 0, point[-1] | _NO_EVAL)
                    found.append(self._option((evaluate,), kept, evaluated(cut)))
                if may_mul and may_eval:
                    found.append(self._option((mul, evaluate), multiplied(cut), evaluated(cut)))
        return found

    def _beginnings(self) -> Iterator[State]:
        e, start = self.e, self.start
        extras = ((EXTRA_ROW, start, e, e, 0, 0),) * self.extras
        for count in range(e - start - 1):
            for cuts in combinations(range(start + 2, e), count):
                ranges = pairwise((start + 1, *cuts, e))
                yield (*((e - end, start, first, end, 0, 0) for first, end in ranges), *extras)
        if start == e - 1:
            yield extras

    def _choices(self, state: State, time: int) -> list[tuple[tuple[Move, ...], State, int]]:
        """Each set of moves that may still end within `time`: (moves, points, work)."""
        cores = self.cores
        free, known = cores - sum(1 for point in state if point[4]), state[0][2]
        partial: list[tuple[tuple[Move, ...], State, int]] = [((), (), 0)]
        for point in state:
            options = [o for o in self.options(point, point[1] < known) if o.path <= time]
            partial = [
                (moves + more, points + new, work + own)
                for moves, points, work in partial
                for more, new, own, _, load in options
                if work + load <= time * cores and len(moves) + len(more) <= free
            ]
            self.visited += len(partial)
        return partial

    def _after(self, points: State) -> tuple[int, State] | None:
        """The time until an operation ends, and the state then. None if that state is pointless."""
        waits = [point[4] for point in points if point[4]]
        if not waits:
            return None
        step, idle, known = min(waits), len(waits) < self.cores, points[0][2]
        state = []
        for row, column, first, end, wait, barred in points:
            if wait:
                wait -= step
                if not wait and (
                    column == self.e
                    if row == EXTRA_ROW
                    else column > first
                    or (row + column == self.e - 1 and not self.construct[first])
                ):
                    continue
            elif idle:
                barred |= (_NO_MUL | _NO_EVAL * (column < known)) << _ASLEEP
            else:
                barred &= _NO_MUL | _NO_EVAL
            state.append((row, column, first, end, wait, barred))
        for left, right in pairwise(state):
            # The branch that waits to be multiplied could now take its neighbour's image instead.
            if left[5] & _NO_EVAL and not right[4]:
                return None
        if self.extras > 1:
            state.sort(key=lambda point: (point[2], point))
        return step, tuple(state)

    def sweep(self, limit: int, width: int, budget: float) -> tuple[int, History, float]:
        """Look for a schedule that ends by `limit`, keeping `width` states in each stretch of time.

        Return the limit for a better one still, the best one's moves, and the least bound of the
        states that were dropped for lack of room.
        """
        cores, stretch = self.cores, min(self.eval)
        best: History = None
        dropped: float = inf
        earliest: dict[State, int] = {}
        waiting: dict[int, dict[State, tuple[int, int, int, History]]] = {0: {}}
        for state in self._beginnings():
            _, _, work, path, load = self._option((), *state)
            if (bound := max(load, path * cores)) <= limit * cores:
                waiting[0][state] = (bound + work, bound, 0, None)
        self.visited += 1 << (self.e - self.start)
        stretches = [0]
        while stretches:
            layer = waiting.pop(heappop(stretches))
            room = width if self.visited < budget else 0
            ranked = sorted(layer.items(), key=lambda item: item[1][0])
            dropped = min([dropped, *(entry[1] / cores for _, entry in ranked[room:])])
            for state, (_, bound, now, history) in ranked[:room]:
                if earliest.get(state, now) < now:
                    continue
                if not state:
                    if now <= limit:
                        limit, best = now - 1, history
                    continue
                if len(earliest) > MOST_STATES:
                    self.is_full, dropped = True, min(dropped, bound / cores)
                    continue
                for moves, points, _ in self._choices(state, limit - now):
                    if (after := self._after(points)) is None:
                        continue
                    then, new = now + after[0], after[1]
                    if earliest.get(new, inf) <= then:
                        continue
                    earliest[new] = then
                    _, _, work, path, load = self._option((), *new)
                    bound = then * cores + max(load, path * cores)
                    if bound <= limit * cores:
                        index = then // stretch
                        if index not in waiting:
                            waiting[index] = {}
                            heappush(stretches, index)
                        rank = bound + then * cores + work
                        waiting[index][new] = (rank, bound, then, (now, moves, history))
        return limit, best, dropped

    def solve(self, limit: int, budget: float) -> tuple[History, int]:
        """The best schedule found that ends by `limit`, and a lower bound on every schedule."""
        best, bound, width = None, 0, FIRST_BEAM_WIDTH
        while bound <= limit and self.visited < budget and not self.is_full:
            limit, found, dropped = self.sweep(limit, width, budget)
            best, width = found or best, width * BEAM_WIDENING
            bound = max(bound, int(min(dropped, limit + 1)))
        return best, bound


def applies(machine: Machine) -> bool:
    costs = machine.costs
    return (
        2 < costs.leaves <= MOST_LEAVES
        and costs.extra_points <= MOST_EXTRA_POINTS
        and not (machine.sync or machine.ladders or costs.by_curve or machine.generators > 1)
        and min(costs.mul + costs.eval) > 1e-3 * max(costs.mul + costs.eval + costs.construct)
    )


def _in_whole_units(costs: Costs) -> tuple[Costs, float]:
    """The costs to twelve digits, as multiples of a unit, and that unit."""
    scale = 10.0 ** (12 - int(f"{max(costs.mul + costs.eval + costs.construct):e}".split("e")[1]))
    scaled = [[round(cost * scale) for cost in own] for own in costs[:3]]
    common = gcd(*scaled[0], *scaled[1], *scaled[2])
    mul, evaluate, construct = (tuple(cost // common for cost in own) for own in scaled)
    return costs._replace(mul=mul, eval=evaluate, construct=construct), common / scale


def _placements(costs: Costs, history: History) -> list[Placement]:
    """Put column 0 on core 0, and each later move on a core that is free by then."""
    e, events = costs.leaves, []
    while history is not None:
        now, moves, history = history
        events.append((now, moves))
    order = [Placement("mul", row, 0, 0) for row in range(e - 1)]
    order += [Placement("construct", e - 1, 0, 0)] * bool(costs.construct[0])
    busy: list[float] = [0] * min(costs.cores, e + costs.extra_points)
    extras: list[tuple[int, float]] = [(0, 0)] * costs.extra_points  # column, and since when
    ends: list[float] = [0] * len(order)
    for now, moves in reversed(events):
        for kind, row, column in moves:
            core = next(core for core, until in enumerate(busy) if until <= now)
            busy[core] = now + costs.of(kind, row, column)
            if row == EXTRA_ROW:
                point = next(j for j, at in enumerate(extras) if at[0] == column and at[1] <= now)
                extras[point], row = (column + 1, busy[core]), EXTRA_ROW - point
            order.append(Placement(kind, row, column, core))
            ends.append(busy[core])
    return _without_waste(order, ends, e)


def _without_waste(order: list[Placement], ends: list[float], e: int) -> list[Placement]:
    """Two ways may meet in one point. Keep the one that arrives first, and only what is used."""
    latest_first = sorted(range(len(order)), key=ends.__getitem__, reverse=True)
    makers = {order[index].result: index for index in latest_first}
    needed, kept = {(e - 1 - column, column) for column in range(e)}, []
    for index, op in reversed(list(enumerate(order))):
        if op.result is None or op.row < 0 or (op.result in needed and makers[op.result] == index):
            needed.add((op.row, op.column))
            kept.append(op)
    return kept[::-1]


def improve(costs: Costs, known: float, effort: float) -> tuple[list[Placement], float]:
    """A schedule that ends before `known`, or none, and a lower bound on every schedule."""
    whole, unit = _in_whole_units(costs)
    e, budget = costs.leaves, effort * VISITS_PER_EFFORT / min(costs.cores, 6)
    opening = sum(costs.mul[1:]) + costs.construct[0]
    # An improvement must be more than the rounding of the costs.
    limit = round((known - opening) / unit * (1 - 1e-10)) - 1
    tails = [0] * e
    tails[-1] = int(whole.eval[-1]) * bool(costs.extra_points)
    spare = TAIL_SHARE * budget
    for start in range(e - 2, 0, -1):
        tails[start] = tails[start + 1] + int(whole.eval[start] + whole.construct[start + 1])
        tail = _Tail(whole, start, tails)
        tails[start] = max(tails[start], tail.solve(limit, spare * 0.7)[1])
        spare -= tail.visited
    history, bound = _Tail(whole, 0, tails).solve(limit, (1 - TAIL_SHARE) * budget + max(spare, 0))
    return _placements(whole, history) if history else [], opening + bound * unit
