"""The search for a good plan: tune a shape, then anneal the births.

Every candidate is judged by a pass of the list scheduler. The budget counts scheduled operations,
and the arithmetic is + - * / on seeded numbers, so the result is the same on every machine.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import inf

from ..._util import tuning
from ..._util.trees import saved_by_column
from .._machine import Machine
from .._optimal import no_room, optimal_vector
from .births import births_of, parents_of
from .bounds import affordable, least_work, lower_bound
from .list_scheduling import Timetable, task_count
from .moves import Moves
from .shapes import LADDER, Shape, shaped_births, thrifty_ladders
from .steps import stored_points


def separate(plan: Sequence[int]) -> tuple[list[int], tuple[int, ...]]:
    """Births, and the rows that come from ladders."""
    rows = tuple(row for row, birth in enumerate(plan) if birth == LADDER)
    return [max(birth, 0) for birth in plan], rows


def _marked(births: list[int], ladder_rows: Sequence[int]) -> list[int]:
    return [LADDER if row in ladder_rows else birth for row, birth in enumerate(births)]


class _Search:
    def __init__(self, machine: Machine, effort: float, cap: int | None) -> None:
        self.machine, self.cap = machine, cap
        self.single = machine.for_one_generator()  # which suggests the plans that are judged
        self.reshapes = effort > tuning.QUICK_EFFORT and machine.costs.leaves > 2
        effort += max(effort - tuning.QUICK_EFFORT, 0) * (tuning.RESHAPING_BUDGET - 1)
        self.budget = effort * tuning.OPERATIONS_PER_EFFORT
        self.least_charge = tuning.OPERATIONS_PER_EFFORT / (
            tuning.PASSES_PER_LEAF * machine.costs.leaves
        )
        self.spent, self.passes = 0.0, 0
        self.best: tuple[float, list[int]] = (inf, [])
        self.known: dict[tuple[int, ...], float] = {}
        self.moves = Moves(self.single)
        self.random = self.moves.random
        costs = machine.costs
        self.mul_sums = [0, *accumulate(reversed(costs.mul))]
        self.eval_sums = [0, *accumulate(costs.eval)]

    def overflows(self, plan: list[int]) -> bool:
        """Whether more than `cap` points go through some isogeny."""
        if self.cap is None:
            return False
        changes = [-1] * len(plan)
        for birth in plan:
            changes[max(birth, 0)] += 1
        return max(accumulate(changes)) > self.cap

    def makespan(self, births: list[int], ladder_rows: Sequence[int]) -> float:
        timetable = Timetable(self.machine, births, ladder_rows)
        if self.cap is not None and timetable.makespan < inf:
            self.spent += len(timetable)
            operations = timetable.operations()
            if stored_points(operations, self.machine) > self.cap:
                return inf
        return timetable.makespan

    def judge(self, plan: list[int]) -> float:
        """The plan's makespan. The best plan is remembered."""
        key, charge = tuple(plan), max(self.least_charge, len(plan))
        self.passes += 1
        if key not in self.known:
            births, ladder_rows = separate(plan)
            count = task_count(births, parents_of(births), self.machine)
            self.known[key] = inf
            if (count <= tuning.LARGEST_CANDIDATE or not self.best[1]) and not self.overflows(plan):
                self.known[key] = self.makespan(births, ladder_rows)
                charge = max(charge, count)
        self.spent += charge
        if self.known[key] < self.best[0]:
            self.best = (self.known[key], plan)
        return self.known[key]

    def tune_shape(self) -> Shape:
        """Search the knobs one at a time, with shrinking steps."""
        costs, ladders = self.single.costs, self.single.ladders
        spare = costs.cores - 1.8 - costs.extra_points / 4
        shape = Shape(
            ratio=1.35 * self.mul_sums[-1] / self.eval_sums[-1],
            lead=max(spare / 3.5, 0),
            lag=2,
            block=0.25,
            early=0.9,
            late=1,
            tail=0.7,
            ladders=min(costs.cores - 1, 5) if ladders else 0,
            lower=min(0.2 + 0.05 * costs.cores, 0.6),
        )
        cost = self.judge(self.shaped(shape))
        knobs = ["ladders", "lower"] if ladders else []
        knobs += ["lead", "ratio", "lag", "tail", "block", "early", "late"]
        step = 0.4
        while self.may_tune():
            for knob in knobs:
                growth = 1 + step * (0.7 + 0.6 * self.random())
                before = shape
                for factor in (growth, 1 / growth):
                    while self.may_tune():
                        trial = shape.scaled(knob, factor)
                        trial_cost = self.judge(self.shaped(trial))
                        if trial_cost >= cost:
                            break
                        shape, cost = trial, trial_cost
                    if shape != before:
                        break
            step = max(step * 0.7, 0.12)
        return shape

    def shaped(self, shape: Shape) -> list[int]:
        e = self.machine.costs.leaves
        if self.cap is None or self.cap >= e - 1 or self.cap * e * e > tuning.LARGEST_CAPPED_TABLE:
            return shaped_births(self.single, shape)
        self.spent += self.cap * e * e / 50
        return shaped_births(self.single, shape, self.cap)

    def may_tune(self) -> bool:
        return self.passes < tuning.SHAPE_PASSES and self.spent < tuning.SHAPE_SHARE * self.budget

    def estimate(self, plan: list[int]) -> float:
        """A mix of the work per core and the critical path, in O(e): it screens out bad moves."""
        costs, _, ladders, _ = self.single
        e, muls, evals = len(plan), self.mul_sums, self.eval_sums
        births = [max(birth, 0) for birth in plan]
        parents = parents_of(births)
        born: list[list[int]] = [[] for _ in plan]
        for row, birth in enumerate(births):
            born[birth].append(row)
        # Times leave out the evaluations of all earlier columns, which every path has to make.
        ready: list[float] = [0] * e
        work: float = 0
        isogeny: float = 0
        for column, rows in enumerate(born):
            for row in rows:
                if plan[row] == LADDER:
                    ready[row] = cost = ladders[row]
                else:
                    cost = muls[row] - muls[parents[row]]
                    ready[row] = max(ready[parents[row]], isogeny) + cost
                work += cost + evals[e - 1 - row] - evals[column]
            isogeny = max(isogeny, ready[e - 1 - column]) + costs.construct[column]
        return work / costs.cores + tuning.PATH_WEIGHT * isogeny

    def anneal(self, shape: Shape, bound: float) -> None:
        cost, plan = self.best
        estimate = self.estimate(plan)
        unit = (self.mul_sums[-1] + self.eval_sums[-1]) / len(plan) / self.single.costs.cores
        first_heat = (tuning.RESHAPING_HEAT if self.reshapes else tuning.HEAT) * unit
        while self.spent < self.budget and self.best[0] > bound:
            reshape = self.reshapes and self.random() < tuning.RESHAPING_SHARE
            tolerance = (tuning.RESHAPING_TOLERANCE if reshape else tuning.TOLERANCE) * unit
            for _ in range(tuning.RESHAPING_PROPOSALS if reshape else tuning.PROPOSALS):
                trial = self.moves.reshaped(plan, shape) if reshape else self.moves.nudged(plan)
                if trial != plan:
                    self.spent += len(plan) / 3
                    if self.estimate(trial) <= estimate + tolerance and not self.overflows(trial):
                        break
            trial_cost = self.judge(trial)
            heat = first_heat * max(1 - self.spent / self.budget, 0)
            if trial_cost <= cost + heat * self.random():
                cost, plan, estimate = trial_cost, trial, self.estimate(trial)


def search(machine: Machine, effort: float, cap: int | None) -> tuple[list[int], tuple[int, ...]]:
    """The births and ladder rows of the best plan found that stores at most `cap` points."""
    costs = machine.for_one_generator().costs
    # Where each core has whole generators, the least work is also the least time.
    divided = machine.generators > 1 and machine.teams == machine.costs.cores
    if divided and not machine.ladders and cap is None and affordable(costs):
        return births_of(optimal_vector(costs)), ()
    work, vector, ladder_rows = least_work(machine)
    alone = machine.costs.cores == 1 and machine.generators == 1 and not costs.by_curve
    if costs.leaves == 1 or (alone and (cap is None or max(saved_by_column(vector)) <= cap)):
        return births_of(vector), ladder_rows
    state = _Search(machine, effort, cap)
    state.judge(_marked(births_of(vector), ladder_rows))
    if affordable(costs) or cap is not None:  # with no early split, this one always fits the cap
        births = births_of(optimal_vector(costs, cap))
        state.judge(_marked(births, thrifty_ladders(machine, births)))
    if state.best[0] == inf:  # multiplying only on the first curve is always possible
        state.judge(_marked([0] * costs.leaves, ladder_rows))
    if state.best[0] == inf:
        raise no_room(cap)
    if not alone or machine.ladders:
        state.anneal(state.tune_shape(), lower_bound(machine, work))
    return separate(state.best[1])
