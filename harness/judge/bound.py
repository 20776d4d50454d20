"""Decides whether polynomial code meets a bound such as n log n.

The count decides: steps, and the items that built-in operations search or move. It is made on the
same cases everywhere, so the verdict is too. Logarithms are too small to see. Time, read from
outside the process, can only make a mark wait, where it shows work that the count has missed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.judge.growth import degrees, effort_at, slope
from harness.model.records import Cost, Growth
from harness.model.runs import MOST_CAP, SECONDS_PER_STEP, Run, Rung, RunOptions, Suite, faulty
from harness.model.task import Session, Task

# By how much a log-log slope may pass the bound's. A logarithm adds about 0.15.
CLEARLY_WITHIN, CLEARLY_BEYOND = 0.35, 0.65
ENOUGH_SIZE = 1024  # for code whose steps are within the bound so far
# A larger size is counted only if its effort should be below one of these. More is spent where
# the smaller sizes have left the verdict open.
EFFORT_IF_WITHIN, EFFORT_IF_BEYOND, EFFORT_IF_UNCLEAR = 200_000, 500_000, 2_000_000
COSTLY = 50_000  # effort, for one case
ALIKE = 1.2  # cases whose work is within this factor show that luck plays little part
MOST_TIMED = 600_000  # effort, for one case
LEAST_SECONDS = 0.1  # a shorter time says nothing
TIME_VARIES = 0.4  # by how much its slope may pass the count's, since memory caches fill
TIMINGS = 3  # which must all be too long
REPEATS = 300  # of a call under a bound below linear, where reading the case would hide one


@dataclass(frozen=True)
class Bounded:
    growth: Growth
    doubt: str | None = None
    run: Run | None = None  # on the largest size that was counted


def against_bound(
    task: Task, session: Session, suite: Suite, growth: Growth, bound: int
) -> Bounded:
    """`growth` is from the ladder, and `bound` is the power of n that is allowed."""
    costs, runs = _count(task, session, suite, bound)
    if wrong := next((run for run in runs if _is_wrong(run)), None):
        return _unknown(growth, goes_wrong(task, wrong))
    if len(costs) > 1:
        smaller = (cost for cost in growth.costs if cost.size < costs[0].size)
        degree, with_moves = degrees(*costs[-2:])
        if CLEARLY_WITHIN < degree - bound < CLEARLY_BEYOND:  # a wider span evens out luck
            degree, with_moves = degrees(costs[-3:][0], costs[-1])
        growth = replace(growth, costs=(*smaller, *costs), degree=degree, with_moves=with_moves)
    assert growth.degree is not None and growth.with_moves is not None
    last = next((run for run in reversed(runs) if not run.fault), None)
    if growth.degree >= bound + CLEARLY_BEYOND:
        return Bounded(replace(growth, within=False), run=last)
    if growth.degree > bound + CLEARLY_WITHIN:
        return _unknown(
            growth,
            f"Its work grows like n^{growth.degree:g}, which does not show clearly whether it "
            "meets the bound.",
        )
    if growth.with_moves > bound + CLEARLY_WITHIN and not suite.model_moves:
        return Bounded(replace(growth, only_moves=True), run=last)
    if stopped := next((run for run in runs if run.overran), None):
        return _unknown(growth, goes_wrong(task, stopped))
    if doubt := _missed_work(task, session, suite.timed, growth, bound):
        return _unknown(growth, doubt)
    return Bounded(replace(growth, within=True))


def _unknown(growth: Growth, doubt: str) -> Bounded:
    return Bounded(replace(growth, kind=None), doubt)


def goes_wrong(task: Task, run: Run) -> str:
    what = "runs out of time or memory" if run.overran else "goes wrong"
    return f"It {what} with {run.case.size:,} {task.unit}, so its growth is in doubt."


def _is_wrong(run: Run) -> bool:
    """Recursion as deep as a large case is long says nothing against the method."""
    return bool(run.fault) and not run.overran and run.error.name != "RecursionError"


def _count(task: Task, session: Session, suite: Suite, bound: int) -> tuple[list[Cost], list[Run]]:
    """Small cases hide the degree behind fixed costs and luck, so this goes on to larger ones."""
    costs: list[Cost] = []
    runs: list[Run] = []
    for rung in suite.counted:
        effort = 0.0
        if len(costs) > 1:
            degree, with_moves = degrees(*costs[-2:])
            effort = effort_at(rung.size, costs)
            most = EFFORT_IF_BEYOND if degree >= bound + CLEARLY_BEYOND else EFFORT_IF_UNCLEAR
            moves_are_clear = not CLEARLY_WITHIN < with_moves - bound < CLEARLY_BEYOND
            if degree <= bound + CLEARLY_WITHIN and moves_are_clear:
                most = EFFORT_IF_WITHIN if costs[-1].size < ENOUGH_SIZE else 0
            if effort > most:
                break
        runs.append(run := _costliest(task, session, rung, effort))
        if run.fault:
            break
        costs.append(run.reply.cost(rung.size))
    return costs, runs


def _costliest(task: Task, session: Session, rung: Rung, effort: float) -> Run:
    """Or the first that goes wrong. If a few cases cost much the same, the rest are not run."""
    options = RunOptions(MOST_CAP, raise_limits=True, itemised=True)
    few, most = 2 if effort > COSTLY else 3, int(EFFORT_IF_UNCLEAR / max(1, effort))
    runs = task.run(session, rung.cases[:few], options)
    work = [run.reply.cost(rung.size).work for run in runs]
    if not faulty(runs) and max(work) > ALIKE * min(work):
        runs += task.run(session, rung.cases[few:most], options)
    return (faulty(runs) or [max(runs, key=lambda run: run.reply.cost(rung.size).work)])[0]


def _missed_work(
    task: Task, session: Session, rungs: Sequence[Rung], growth: Growth, bound: int
) -> str | None:
    """Times ever larger secret cases. Their time must be long, and also outgrow the count."""
    options = RunOptions(MOST_CAP // 4, raise_limits=True, repeats=1 if bound else REPEATS)
    allowed, earlier = max(bound, growth.with_moves or 0), None

    def timed(rung: Rung) -> tuple[Run, Cost]:
        before = session.spent()
        (run,) = task.run(session, rung.cases[:1], options)
        return run, Cost(rung.size, max(1, run.steps), session.spent() - before)

    def is_too_long(low: Cost, high: Cost, run: Run) -> bool:
        explained = LEAST_SECONDS + (high.steps + len(run.case.order)) * SECONDS_PER_STEP / 2
        counted = max(allowed, slope(low.size, low.steps, high.size, high.steps))
        rise = slope(low.size, low.seconds, high.size, high.seconds)
        return high.seconds > explained and rise > counted + TIME_VARIES

    for rung in rungs:
        if effort_at(rung.size, growth.costs) * options.repeats > MOST_TIMED:
            break
        run, cost = timed(rung)
        if run.fault:
            return None if run.error.name == "RecursionError" else goes_wrong(task, run)
        if earlier and is_too_long(earlier, cost, run):
            again = (timed(rung)[1] for _ in range(TIMINGS - 1))
            if all(is_too_long(earlier, each, run) for each in again):
                return (
                    f"With {rung.size:,} {task.unit} its time grows far faster than its count of "
                    "steps, so some of its work cannot be counted."
                )
        earlier = cost
    return None
