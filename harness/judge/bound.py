"""Decides whether polynomial code meets a bound such as n log n.

Steps show work done in Python, and time shows work done in C, as by `min` or `list.remove`. Both
are set against the bound and the model answer. Logarithms are too small to see, and a slope that
is neither clearly within the bound nor clearly beyond it waits for a tutor.
"""

from collections.abc import Sequence
from dataclasses import replace

from harness.judge.growth import slope, steps_slope
from harness.model.records import Cost, Growth
from harness.model.runs import MOST_CAP, Run, Rung, RunOptions, Suite, timing_options
from harness.model.task import Session, Task

# By how much a log-log slope may pass the bound's. A logarithm adds about 0.15, and caches 0.2.
CLEARLY_WITHIN, CLEARLY_BEYOND = 0.4, 0.65
# Times the model's seconds. Below the first, no slope can be read from the difference.
AS_FAST, FAR_SLOWER = 2.5, 5
COUNTED_UP_TO = 1024  # the largest size at which steps are counted
ENOUGH_STEPS = 400_000  # on one rung; the next would take seconds to count
ENOUGH_SECONDS = 0.4  # likewise, to time


def against_bound(
    task: Task, session: Session, suite: Suite, growth: Growth, degree: int
) -> tuple[Growth, str | None]:
    """The growth with `within` set, or else a doubt."""
    growth, fault = _with_larger_counts(task, session, suite, growth)
    assert growth.degree is not None
    if growth.degree >= degree + CLEARLY_BEYOND and not _is_wrong(fault):
        return replace(growth, within=False), None
    times: list[tuple[Rung, float]] = []
    for rung in suite.timed if not _is_wrong(fault) else ():
        seconds, fault = _time(task, session, rung, degree)
        if not fault or fault.overran:
            times.append((rung, seconds))
        is_clear = seconds > ENOUGH_SECONDS / 5 and _by_time(times, degree)[0] is False
        if fault or is_clear or seconds > max(ENOUGH_SECONDS, FAR_SLOWER * rung.seconds):
            break
    unknown = replace(growth, kind=None)
    if fault and _is_wrong(fault):
        return (
            unknown,
            f"It goes wrong with {fault.case.size} {task.unit}, so its growth is in doubt.",
        )
    within, timed = _by_time(times, degree)
    if not within and not fault and len(times) > 1:  # a second look, in case of a hiccup
        times[-2:] = [(r, min(t, _time(task, session, r, degree)[0])) for r, t in times[-2:]]
        within, timed = _by_time(times, degree)
    growth = replace(growth, timed_degree=round(max(0, timed), 1))
    if within is False:
        return replace(growth, within=False), None
    if within and not (fault and fault.overran) and (growth.degree or 0) <= degree + CLEARLY_WITHIN:
        return replace(growth, within=True), None
    return unknown, (
        f"Its steps grow like n^{growth.degree:g} and its time like n^{growth.timed_degree:g}, "
        "which does not show clearly whether it meets the bound."
    )


def _with_larger_counts(
    task: Task, session: Session, suite: Suite, growth: Growth
) -> tuple[Growth, Run | None]:
    """Small cases hide the degree behind fixed costs and luck."""
    costs: list[Cost] = []
    fault = None
    for rung in (rung for rung in suite.timed if rung.size <= COUNTED_UP_TO):
        if costs and costs[-1].steps > ENOUGH_STEPS:
            break
        runs = task.run(session, rung.cases, RunOptions(MOST_CAP, raise_limits=True))
        if fault := next((run for run in runs if run.fault), None):
            break
        costs.append(Cost(rung.size, max(1, sum(sum(r.reply.steps) for r in runs) // len(runs)), 0))
    if len(costs) < 2:
        return growth, fault
    shown = (*(cost for cost in growth.costs if cost.size < costs[0].size), *costs)
    degree = round(max(0, steps_slope(costs[0], costs[-1])), 1)
    return replace(growth, costs=shown, degree=degree), fault


def _time(task: Task, session: Session, rung: Rung, degree: int) -> tuple[float, Run | None]:
    before = session.spent()
    runs = task.run(session, rung.cases, replace(timing_options(degree), seconds=10 * rung.seconds))
    return session.spent() - before, next((run for run in runs if run.fault), None)


def _is_wrong(fault: Run | None) -> bool:
    """Recursion as deep as a large case is long says nothing against the method."""
    return fault is not None and not fault.overran and fault.error.name != "RecursionError"


def _by_time(times: Sequence[tuple[Rung, float]], degree: int) -> tuple[bool | None, float]:
    """Whether the times are within the bound, and their slope."""
    if not times:
        return True, 0
    if len(times) == 1:
        return None, 0
    (low, quick), (high, slow) = times[-2:]
    ratio, models = slow / high.seconds, slope(low.size, low.seconds, high.size, high.seconds)
    if ratio <= AS_FAST:
        return True, min(degree, slope(low.size, quick, high.size, slow))
    # The model's time stands for what both spend on reading the case and sending the answer.
    own = slope(low.size, max(quick - low.seconds, quick / 4), high.size, slow - high.seconds)
    only_reading = degree == 0 and len(high.cases[0].order) > high.size
    allowed = degree if only_reading else max(degree, models)
    if own <= allowed + CLEARLY_WITHIN:
        return True, own
    if ratio >= FAR_SLOWER and own >= allowed + CLEARLY_BEYOND:
        return False, own
    return None, own
