"""Runs a suite's cases from the smallest up, for as long as the code's counted steps allow."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby

from harness.model.evidence import spread
from harness.model.faults import Fault
from harness.model.runs import HEADROOM, Case, Run, RunOptions, Suite, SuiteResult, faulty
from harness.model.words import counted
from harness.tasks.budget import COUNTED_BUDGET
from harness.tasks.compared.reading_out import CIRCLE

Runner = Callable[[Sequence[Case], RunOptions], list[Run]]

FEWEST_OF_A_SIZE = 10  # are run whatever they cost
# Passing the cap is slowness, not an endless loop, if a smaller case came within this factor of it.
NEXT_SIZE_COSTS = 64
CUBIC = 8  # a cost that grows by more when the size doubles is taken to be exponential
LUCK = 4  # by this factor a case may cost more than the others foretold
LOW_CAP = 10_000  # once the cap has been met, so that meeting it again costs little
WASTE = 8_000_000  # steps that may go on cases which are never finished
ENOUGH = 100  # cases, or half of all there are, before slow code is taken to be right
MOST_DEATHS = 5  # times that the code may be stopped or end its process, before the rest is left
CHEAP = 20_000  # steps; for a case that costs less, sending each reply at once would take longer


def run_by_size(run: Runner, suite: Suite, noun: str) -> SuiteResult:
    schedule = _Schedule(run, suite.cap, suite.size)
    groups = [list(cases) for _, cases in groupby(suite.cases, lambda case: case.size)]
    for number, cases in enumerate(groups):
        schedule.run_size(cases, max(0, COUNTED_BUDGET - schedule.spent) // (len(groups) - number))
    runs, doubts = schedule.runs, []
    tried = f"{counted(len(runs), noun)} judged."
    if schedule.is_slow:
        tried += " It is too slow for the largest."
    elif len(runs) < len(suite.cases) and not any(run.fatal for run in runs):
        tried += " That is fewer than usual, because the code is slow."
    if suite.kept_back:
        tried += f" Marking also uses {counted(suite.kept_back, noun)} that this check keeps back."
    if len(runs) < min(ENOUGH, len(suite.cases) / 2) and any(not run.fault for run in runs):
        doubts.append("Too little of it could be checked.")
    options = None if schedule.is_slow else RunOptions(suite.cap)
    return SuiteResult(
        runs,
        faulty(runs),
        sum(run.judged for run in runs),
        tried,
        options=options,
        doubts=tuple(doubts),
    )


class _Schedule:
    def __init__(self, run: Runner, cap: int, size: int) -> None:
        self._run, self.cap, self.size = run, cap, size
        self.runs: list[Run] = []
        self.spent = self.wasted = self.costliest = self.deaths = 0
        self.is_slow = self.stopped = False

    def run_size(self, cases: Sequence[Case], budget: int) -> None:
        """The first few show what the others will cost."""
        before, first, rest = self.spent, cases[:3], cases[3:]
        self._run_all(first)
        each = max(1, (self.spent - before) // len(first))
        chosen = set(spread(rest, max(FEWEST_OF_A_SIZE, budget // each)))
        self._run_all([case for case in rest if case in chosen or case.essential])

    def _run_all(self, cases: Sequence[Case]) -> None:
        while cases and not self.stopped:
            is_cheap = bool(self.runs) and self.costliest < CHEAP and not self.deaths
            runs = self._run(cases, RunOptions(self.cap, terse=is_cheap))
            cases = cases[len(runs) :]
            for run in runs:
                steps = run.steps
                self.spent += steps
                # A foul after many steps is as a rule a loop that prints without end.
                is_foul = run.reply.fault is Fault.FOUL and run.error.message != CIRCLE
                if run.fatal or (is_foul and steps > LOW_CAP):
                    self._after_fatal(run)
                elif not (self.is_slow and run.fault is Fault.ERROR):
                    # Beyond its reach, slow code may also pass a limit of Python's own.
                    self.costliest = max(self.costliest, steps)
                    self.runs.append(run)

    def _was_coming(self, overrun: Run) -> bool:
        """Whether the code's cost on smaller cases explains it, so that it is no endless loop."""
        size = overrun.case.size
        if not (self.runs and overrun.case.essential and size > self.size):
            return self.costliest * NEXT_SIZE_COSTS > self.cap
        if overrun.reply.fault is not Fault.STEPS:
            return True  # work that is not counted gave no warning
        # This case may be far larger than the last, so the cost is taken to go on growing.
        top = max(2, self.runs[-1].case.size)
        half = max((run.steps for run in self.runs if run.case.size <= top // 2), default=1)
        factor = max(1, self.costliest / max(1, half))  # when the size last doubled
        times = 2 * (size - top) / top if factor > CUBIC else math.log2(size / top)
        return bool(self.costliest * factor ** min(times, 30) * LUCK > self.cap)

    def _after_fatal(self, run: Run) -> None:
        first_overrun = run.overran and not self.wasted and run.reply.loaded
        if first_overrun and self._was_coming(run):
            self.is_slow = True
        if not (self.is_slow and run.overran and run.fault is not Fault.WRONG_ANSWER):
            self.runs.append(run)
        if run.reply.fault is Fault.STEPS:
            self.wasted += self.cap
            least = LOW_CAP if self.is_slow else max(LOW_CAP, HEADROOM * self.costliest)
            self.cap = min(self.cap, least)
        else:
            self.deaths += 1
        # Each of these has taken seconds.
        costly = run.reply.fault in (Fault.CLOCK, Fault.IDLE, Fault.MEMORY, Fault.DISK)
        is_used_up = self.deaths >= MOST_DEATHS or (self.wasted > WASTE and not first_overrun)
        never_ends = (
            self.wasted > self.cap and not self.costliest and len(self.runs) >= FEWEST_OF_A_SIZE
        )
        self.stopped = costly or is_used_up or never_ends or not run.reply.loaded
