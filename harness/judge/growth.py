"""Measures whether the cost of one answer grows polynomially with the size of the case.

The count repeats exactly, so it gives the degree. A student's process could count too little but
gains nothing by counting too much, so the count alone can show that code is exponential. To be
polynomial, the time that the parent sees must agree with it. Anything less clear waits.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from harness.model.faults import Fault
from harness.model.records import Cost, Growth
from harness.model.runs import (
    FIRST_CAP,
    LEAST_CAP,
    MOST_CAP,
    Case,
    GrowthMeasurement,
    Run,
    Rung,
    RunOptions,
    Suite,
)
from harness.model.task import Session, Task

# Slopes on a log-log plot.
GENTLE = 4.3  # the most that is clearly a polynomial, at these sizes
STEEP_BUT_LEVEL = 5.5  # so is this, if the slope has stopped rising
STEEP = 8  # the least that is clearly not. Pruned searches with a memo reach 7 by luck
RISING = 3.7  # exponential code is this steep before it meets a cap; an endless loop is not
NOISE = 0.05  # seconds
ENOUGH_EFFORT = 500_000  # for one size; a costlier one is skipped if growth looks polynomial
NEGLIGIBLE = 0.25  # items for each step, below which the items' own growth does not count


def measure_growth(task: Task, session: Session, suite: Suite) -> GrowthMeasurement:
    """Each size is capped by what a polynomial could cost after the one before, so exponential
    code is stopped within a fraction of a second."""
    ladder = _Ladder(task, session, suite)
    costs, runs = ladder.costs, ladder.runs
    for index, rung in enumerate(suite.ladder):
        if ladder.is_costly_but_gentle(rung.size):
            break
        run, cost = ladder.measure(rung.cases[0], ladder.cap(rung.size))
        if run.overran and costs:
            run, cost = ladder.look_again(suite.ladder[index - 1], rung, run, cost)
        runs.append(run)
        if run.overran and costs:
            return ladder.stopped(rung.size)
        if run.fatal or not run.reply.loaded:
            return GrowthMeasurement(Growth(None, tuple(costs)), runs, cliff=True)
        if not run.cut_short:
            costs.append(cost)
    ladder.skip_shortcuts()
    return ladder.conclude(runs)


class _Ladder:
    def __init__(self, task: Task, session: Session, suite: Suite) -> None:
        self.task, self.session, self.suite = task, session, suite
        self.costs: list[Cost] = []
        self.runs: list[Run] = []
        self.varies = False  # cases of one size differ widely in cost

    def measure(self, case: Case, cap: int, itemised: bool = True) -> tuple[Run, Cost]:
        if itemised and (not self.costs or _steepness(self.costs) > RISING):
            # It may well meet the cap, which takes several times as long when itemised.
            run, cost = self.measure(case, cap, itemised=False)
            if run.fatal or not run.reply.loaded:
                return run, cost
        before = self.session.spent()
        options = RunOptions(cap, most_answers=1, raise_limits=True, itemised=itemised)
        (run,) = self.task.run(self.session, [case], options)
        return run, run.reply.cost(case.size, self.session.spent() - before)

    def cap(self, size: int) -> int:
        return min(max(MOST_CAP, self.suite.cap), self._polynomial_cap(size))

    def _polynomial_cap(self, size: int) -> int:
        """A fixed cost, such as a table of a set size, does not grow with the rest."""
        if not self.costs:
            return max(FIRST_CAP, self.task.steps)
        fixed = self.costs[0].steps if len(self.costs) > 2 else 0
        growing = max(cost.steps for cost in self.costs) - fixed
        polynomial = growing * (size / self.costs[-1].size) ** STEEP
        return fixed + int(max(LEAST_CAP, polynomial, 2 * self.runs[0].reply.loading))

    def is_costly_but_gentle(self, size: int) -> bool:
        """Whether the next size would take long, only to confirm a polynomial."""
        if len(self.costs) < 2:
            return False
        effort = effort_at(size, self.costs)
        if effort > ENOUGH_EFFORT and _is_gentle(self.costs, self.suite.size) and not self.dips:
            return True
        return work_slope(*self.costs[-2:]) <= STEEP_BUT_LEVEL and effort > MOST_CAP / 2

    @property
    def dips(self) -> bool:
        """Whether the cost ever falls or leaps, as where a shortcut answers some cases at once."""
        pairs = list(pairwise(self.costs[-4:]))
        return any(high.work < low.work / 2 or work_slope(low, high) > STEEP for low, high in pairs)

    def skip_shortcuts(self) -> None:
        """Growth is that of the costliest cases, so each size's others are tried as well."""
        if not self.dips and _is_gentle(self.costs, self.suite.size):
            return
        rungs, kept = {rung.size: rung for rung in self.suite.ladder}, list[Cost]()
        for cost in self.costs:
            others = (
                self.measure(case, self.suite.cap)
                for case in rungs[cost.size].cases[1:]
                if cost.effort < ENOUGH_EFFORT / 10
            )
            tried = [cost, *(other for run, other in others if not run.cut_short)]
            costliest = max(tried, key=lambda each: each.work)
            if not kept or costliest.work >= kept[-1].work / 2:
                kept.append(costliest)
        self.costs[:] = kept

    def look_again(self, below: Rung, rung: Rung, run: Run, cost: Cost) -> tuple[Run, Cost]:
        """Some cases are cheap by luck, so the size before gets a second look, as this one does."""
        if run.fault is not Fault.STEPS or run.options.cap >= MOST_CAP:
            return run, cost
        others = [self.measure(case, self.runs[-1].options.cap) for case in below.cases[1:]]
        measured = [self.costs[-1], *(cost for run, cost in others if not run.cut_short)]
        self.costs[-1] = max(measured, key=lambda cost: cost.steps)
        self.varies = self.costs[-1].steps > 1.1 * min(cost.steps for cost in measured)
        cap = self.cap(rung.size)
        for case in rung.cases[1:] or rung.cases:
            run, cost = self.measure(case, cap)
            if run.overran:
                break
        return run, cost

    def stopped(self, size: int) -> GrowthMeasurement:
        """The code could not finish `size`."""
        costs, (*runs, run), unit = self.costs, self.runs, self.task.unit
        if run.reply.fault is not Fault.STEPS:
            if (
                costs[-1].size > 1.5 * self.suite.size
                and (found := self.conclude(runs)).growth.kind
            ):
                return found
            doubt = (
                f"With {size} {unit} it ran out of time or memory, though it had taken few "
                "steps, so its growth could not be counted."
            )
            steep = len(costs) > 1 and max(_steepness(costs), timed_slope(*costs[-2:])) > RISING
            cliff = not steep and costs[-1].seconds < NOISE
            return GrowthMeasurement(Growth(None, tuple(costs)), runs, cliff, doubt)
        shown = (*costs, Cost(size, run.options.cap, 0.0, finished=False))
        if run.options.cap < self._polynomial_cap(size):  # stopped for its cost, not for its growth
            return (
                self.conclude(runs)
                if steps_slope(*shown[-2:]) <= GENTLE
                else GrowthMeasurement(Growth(_exponential(costs), shown), runs)
            )
        if _steepness(costs) < RISING:
            return GrowthMeasurement(Growth(None, shown), self.runs, cliff=True)
        top, _ = self.measure(
            self.suite.ladder[-1].cases[0], max(LEAST_CAP, run.options.cap), itemised=False
        )
        if not top.cut_short:
            doubt = (
                f"Its cost explodes by {size} {unit}, yet it answers quickly with "
                f"{top.case.size}, so it seems to change method with the size."
            )
            return GrowthMeasurement(Growth(None, shown), [*runs, top], doubt=doubt)
        if self.varies:  # a pruned search with a memo starts as steeply, and then levels off
            double = [rung for rung in self.suite.ladder if rung.size <= 2 * size][-1]
            if not self.measure(double.cases[0], MOST_CAP // 5, itemised=False)[0].overran:
                return GrowthMeasurement(Growth(None, shown), runs)
        return GrowthMeasurement(Growth("exponential", shown), runs)

    def conclude(self, runs: Sequence[Run]) -> GrowthMeasurement:
        costs = self.costs
        if not _is_gentle(costs, self.suite.size):
            return GrowthMeasurement(Growth(_exponential(costs), tuple(costs)), runs)
        if not self._time_agrees():
            doubt = (
                "Its time grows far faster than its count of steps, "
                "so some of its work cannot be counted."
            )
            return GrowthMeasurement(Growth(None, tuple(costs)), runs, doubt=doubt)
        low, high = costs[-3], costs[-1]
        # A large fixed cost, such as a table of a set size, would flatten the slope.
        fixed = (
            costs[0].steps if 1.1 * costs[0].steps + 100 < low.steps < 10 * costs[0].steps else 0
        )
        varying = (replace(cost, steps=max(1, cost.steps - fixed)) for cost in (low, high))
        return GrowthMeasurement(Growth("polynomial", tuple(costs), *degrees(*varying)), runs)

    def _time_agrees(self) -> bool:
        """The last size's time is explained by its count, or rose as a polynomial's does."""
        rung = next(rung for rung in self.suite.ladder if rung.size == self.costs[-1].size)
        for _ in range(2):
            high = self.costs[-1]
            steps = high.effort + self.runs[-1].reply.loading
            explained = NOISE + steps * self.runs[-1].options.seconds_per_step
            allowed = max(GENTLE, work_slope(self.costs[-2], high) + 1)
            if high.seconds <= explained or timed_slope(self.costs[-2], high) <= allowed:
                return True
            again = self.measure(rung.cases[0], self.suite.cap)[1]
            self.costs[-1] = replace(high, seconds=min(high.seconds, again.seconds))
        return False


def _is_gentle(costs: Sequence[Cost], size: int) -> bool:
    if len(costs) < 4 or costs[-1].size < 0.85 * size:
        return False
    if costs[-1].size > 50 and costs[-1].work < costs[-1].size ** 2:
        return True  # so little work on so large a case, whatever luck does to the slopes
    # A slope that spans two rungs evens out cases that happen to be cheap.
    last, spanning = work_slope(*costs[-2:]), work_slope(costs[-3], costs[-1])
    before = work_slope(costs[-4], costs[-2])
    takes_off = last > 3.3 and last > before + 1  # as when a cache has become too small
    is_level = max(last, spanning) <= min(STEEP_BUT_LEVEL, before + 0.3)
    return is_level or (spanning <= GENTLE and last <= GENTLE + 0.5 and not takes_off)


def _exponential(costs: Sequence[Cost]) -> str | None:
    is_clear = len(costs) > 2 and steps_slope(*costs[-2:]) > STEEP - 1 and _steepness(costs) > STEEP
    return "exponential" if is_clear else None


def effort_at(size: int, costs: Sequence[Cost]) -> float:
    """What that size would take, if the last two costs go on rising as they did."""
    low, high = costs[-2:]
    rise = max(0, slope(low.size, low.effort, high.size, high.effort))
    return float(high.effort * (size / high.size) ** rise)


def degrees(low: Cost, high: Cost) -> tuple[float, float]:
    """Without and with the items moved.

    Each kind of work has its own slope, since in a sum a large lower term would hide a higher one.
    """

    def of_items(before: int, after: int) -> float:
        if after < NEGLIGIBLE * high.steps:
            return 0
        # Few items may be none by chance, so they are taken to have been barely negligible.
        return slope(low.size, before or NEGLIGIBLE * low.steps, high.size, after)

    degree = max(0, steps_slope(low, high), of_items(low.searched, high.searched))
    return round(degree, 1), round(max(degree, of_items(low.moved, high.moved)), 1)


def slope(size: float, cost: float, larger: float, larger_cost: float) -> float:
    return math.log(max(larger_cost, 1e-6) / max(cost, 1e-6)) / math.log(larger / size)


def steps_slope(low: Cost, high: Cost) -> float:
    return slope(low.size, low.steps, high.size, high.steps)


def work_slope(low: Cost, high: Cost) -> float:
    return slope(low.size, low.work, high.size, high.work)


def timed_slope(low: Cost, high: Cost) -> float:
    return slope(low.size, low.seconds, high.size, high.seconds)


def _steepness(costs: Sequence[Cost]) -> float:
    """The last slope, or that of the cost's increase where a fixed cost hides it."""
    if len(costs) < 2:
        return 0
    slopes = [steps_slope(*costs[-2:])]
    if len(costs) > 2:
        a, b, c = costs[-3:]
        slopes.append(steps_slope(a, c))
        if min(b.steps - a.steps, c.steps - b.steps) > 100:
            rates = (b.steps - a.steps) / (b.size - a.size), (c.steps - b.steps) / (c.size - b.size)
            slopes.append(1 + slope(a.size + b.size, rates[0], b.size + c.size, rates[1]))
    return max(slopes)
