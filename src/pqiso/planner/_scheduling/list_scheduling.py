"""List scheduling: whenever a core is free, start the operation with the longest path ahead."""

from bisect import insort
from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from itertools import accumulate
from math import inf

from ..._util import tuning
from .._machine import Machine
from .._operations import EXTRA_ROW, Operation, check_operation_count, generator_numbers
from .births import parents_of

_GIVEN = 0  # the task that stands for the inputs, which every core holds from the start


def task_count(births: Sequence[int], parents: Sequence[int], machine: Machine) -> int:
    e = len(births)
    triangle = e * (e - 1) - sum(births) - sum(parents)
    return triangle * machine.generators + e * machine.costs.extra_points


class Timetable:
    """One pass of the list scheduler. Tasks are numbered in a topological order, from 1."""

    def __init__(
        self, machine: Machine, births: Sequence[int], ladder_rows: Collection[int] = ()
    ) -> None:
        self._machine = machine
        # A kind, a row, a column and a generator. Extra point j is in row -1-j.
        self._names: list[tuple[str, int, int, int | None]] = [("", 0, 0, None)]
        self._durations: list[float] = [0]
        self._sources = [_GIVEN]  # who makes the point that a task reads
        self._isogenies = [_GIVEN]  # who makes the isogeny or curve that it uses
        self._others: dict[int, list[int]] = {}  # who makes a construction's further generators
        self._add_tasks(births, ladder_rows)
        self.makespan: float = inf
        if machine.costs.cores > 1:
            self._run()
        if machine.costs.cores == 1 or machine.sync:
            self._prefer_one_core()

    def _add_tasks(self, births: Sequence[int], ladder_rows: Collection[int]) -> None:
        costs, _, ladders, generators = self._machine
        names, durations = self._names, self._durations
        sources, isogenies = self._sources, self._isogenies
        e, parents = costs.leaves, parents_of(births)
        check_operation_count(task_count(births, parents, self._machine))
        born: list[list[int]] = [[] for _ in range(e)]
        for row in range(1, e):
            born[births[row]].append(row)

        def add(name: tuple[str, int, int, int | None], cost: float, source: int) -> int:
            names.append(name)
            durations.append(cost)
            sources.append(source)
            isogenies.append(_GIVEN)
            return len(names) - 1

        def share(cost: float) -> float:
            return cost / generators if generators > 1 else cost

        # By generator: who makes the point of each row. The first also has the extra points.
        numbers, setups = generator_numbers(generators), self._machine.setup_share
        held = [{0: _GIVEN} for _ in numbers]
        held[0].update({EXTRA_ROW - j: _GIVEN for j in range(costs.extra_points)})
        for row in ladder_rows:
            for j, makers in zip(numbers, held, strict=True):
                makers[row] = add(("ladder", row, 0, j), share(ladders[row]), _GIVEN)
        constructs = any(costs.construct) or generators > 1
        for column in range(e):
            for j, makers in zip(numbers, held, strict=True):
                for row in born[column]:
                    if row in makers:
                        continue
                    maker, muls = makers[parents[row]], costs.mul_on(column)
                    first = costs.setup and names[maker][0] != "mul"
                    setup = costs.setup[column] * setups if first else 0
                    for above in range(parents[row], row):
                        cost, setup = share(muls[-1 - above]) + setup, 0
                        maker = add(("mul", above, column, j), cost, maker)
                    makers[row] = maker
            leaf = e - 1 - column
            isogeny, *others = (makers.pop(leaf) for makers in held)
            if constructs:
                isogeny = add(("construct", leaf, column, None), costs.construct[column], isogeny)
            if others:
                self._others[isogeny] = others
            whole, each = costs.eval[column], share(costs.eval[column])
            for j, makers in zip(numbers, held, strict=True):
                count, begin = len(makers), len(names)
                names += [("eval", row, column, j) for row in makers]
                durations += [whole if row < 0 else each for row in makers]
                sources += makers.values()
                isogenies += [isogeny] * count
                makers.update(zip(list(makers), range(begin, begin + count), strict=True))

    def _teams(self) -> list[int]:
        """The team of each task. The constructions, like the extra points, go round the teams."""
        teams = self._machine.teams
        if teams == 1:
            return [0] * len(self._names)
        return [
            (row if row < 0 else column if j is None else j) % teams
            for _, row, column, j in self._names
        ]

    def _dependencies(self) -> tuple[list[float], list[list[int]], list[int]]:
        """For each task: minus the length of the longest path that starts with it, the tasks that
        use its result, and the number of results that it uses."""
        durations, sources, isogenies = self._durations, self._sources, self._isogenies
        count, others = len(durations), self._others
        urgency: list[float] = [0] * count
        users: list[list[int]] = [[] for _ in range(count)]
        missing = [0] * count
        for task in range(count - 1, 0, -1):
            path = urgency[task] = urgency[task] - durations[task]
            isogeny = isogenies[task]
            needs = (sources[task], isogeny) if isogeny else (sources[task], *others.get(task, ()))
            missing[task] = len(needs)
            for need in needs:
                users[need].append(task)
                if path < urgency[need]:
                    urgency[need] = path
        return urgency, users, missing

    def _run(self) -> None:
        durations, sources, isogenies = self._durations, self._sources, self._isogenies
        count, sync, others = len(durations), self._machine.sync, self._others
        slack, teams, team_of = tuning.STICKINESS * sync, self._machine.teams, self._teams()
        urgency, users, missing = self._dependencies()

        starts: list[float] = [0] * count
        arrivals: list[float] = [0] * count  # when a result reaches the other cores
        cores = [-1] * count
        # For each team, its ready tasks and its idle cores. The core that fell idle last is last.
        used = min(self._machine.costs.cores, max(count, teams))
        queues: list[tuple[list[tuple[float, int]], dict[int, None]]] = [
            ([], dict.fromkeys(reversed(range(team, used, teams)))) for team in range(teams)
        ]
        # The end of a task, or with its sign changed, its arrival at the other teams. Those do
        # other work until then.
        events: list[tuple[float, int]] = [(0, _GIVEN)]
        now: float = 0
        while events:
            now, event = heappop(events)
            task = abs(event)
            if event > 0:
                queues[team_of[task]][1][cores[task]] = None
            informed = users[task]
            if teams > 1 and task:
                informed = [u for u in informed if (team_of[u] == team_of[task]) == (event > 0)]
                if event > 0 and len(informed) < len(users[task]):
                    heappush(events, (arrivals[task], -task))
            for user in informed:
                missing[user] -= 1
                if not missing[user]:
                    insort(queues[team_of[user]][0], (urgency[user], user))
            if events and events[0][0] == now:
                continue
            for ready, idle in queues:
                while idle and ready:
                    place = 0
                    if slack and cores[sources[ready[0][1]]] not in idle and used > teams:
                        for index, (path, task) in enumerate(ready):
                            if path > ready[0][0] + slack:
                                break
                            if cores[sources[task]] in idle:
                                place = index
                                break
                    task = ready.pop(place)[1]
                    source, isogeny = sources[task], isogenies[task]
                    core = cores[source]
                    if cores[isogeny] in idle and (
                        core not in idle or arrivals[source] < arrivals[isogeny] > now
                    ):
                        core = cores[isogeny]
                    elif core not in idle:
                        core = next(reversed(idle))
                    del idle[core]
                    start = now
                    for need in others.get(task, ()) if others else ():
                        if arrivals[need] > start and cores[need] != core:
                            start = arrivals[need]
                    if arrivals[source] > start and cores[source] != core:
                        start = arrivals[source]
                    if arrivals[isogeny] > start and cores[isogeny] != core:
                        start = arrivals[isogeny]
                    end = start + durations[task]
                    starts[task], arrivals[task], cores[task] = start, end + sync, core
                    heappush(events, (end, task))
        self.makespan = now
        self._starts, self._cores = starts, cores

    def _prefer_one_core(self) -> None:
        """Run the tasks in turn, column by column, unless other cores gain more than they cost."""
        ends = list(accumulate(self._durations))
        if ends[-1] < self.makespan or self.makespan == inf:
            self.makespan, self._starts, self._cores = ends[-1], [0, *ends[:-1]], [0] * len(ends)

    def __len__(self) -> int:
        return len(self._names) - 1

    def operations(self) -> tuple[Operation, ...]:
        """The tasks by start. Ties go to free tasks, then by number, which is topological."""
        times = zip(self._starts, map(bool, self._durations), range(len(self._names)), strict=True)
        operations = []
        for start, _, task in sorted(times)[1:]:
            kind, row, column, generator = self._names[task]
            core = self._cores[task]
            if row < 0:
                operations.append(Operation(kind, EXTRA_ROW, column, core, start, EXTRA_ROW - row))
            else:
                operations.append(Operation(kind, row, column, core, start, generator))
        return tuple(operations)
