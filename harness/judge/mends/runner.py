"""Runs versions of one file in the sandbox, and keeps count of what that costs."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache

from harness.judge.mends.trials import Trial, Trials
from harness.judge.source import Source
from harness.model.faults import Fault
from harness.model.runs import Case, Run, RunOptions, Suite
from harness.sandbox.process import Launcher
from harness.sandbox.session import Exhausted, Session, open_session

# Costs are in the steps of an empty loop, of which about 8 million take a second.
TIME_OF_A_STEP = 3  # in students' code
TIME_TO_TRACE = 15  # more for each step, where its line is recorded
# The search looks at its budget only between tries, and one try of slow code can take minutes.
MOST_SPENT = 80_000_000
STEPS_PER_BATCH, STEPS_PER_ANSWER, STEPS_PER_CHARACTER = 1_000, 60, 3
STEPS_PER_FAULT = {
    Fault.ERROR: 300,
    Fault.DIED: 100_000,  # this and the rest need a new process
    Fault.GARBLED: 100_000,
    Fault.MEMORY: 3_000_000,
    **dict.fromkeys((Fault.CLOCK, Fault.IDLE, Fault.ASLEEP), 16_000_000),
}
# Many edits make a loop endless, so the cap on one answer is kept low: enough for a cubic method
# on a small case, or some times what the code or the model has been seen to need.
SMALL_CAP, CAP_PER_SIZE_SQUARED, TIMES_NEEDED = 1_500, 20, 8
PATIENCE = 30  # times the cap, for a version that has been right so far
OF_EACH_SIZE, CHEAP = 2, 100_000  # cases that confirm a mend, and the most steps for one
LONGEST_COMPARED = 500  # characters of a wrong answer


class SandboxRunner:
    def __init__(
        self, source: Source, file: str, suite: Suite, launcher: Launcher, known: Sequence[Run]
    ) -> None:
        """`known` are runs of the code as it was handed in."""
        self.source, self.file, self.suite, self.launcher = source, file, suite, launcher
        self.task, self.spent, self.text = source.part.task, 0, ""
        self.traced = 0  # steps
        self.session: Session | None = None
        self.exits = ExitStack()
        self.needed: dict[int, int] = {}  # by size: steps for the dearest answer
        for run in known:
            self._learn(run)

    def close(self) -> None:
        """The next run opens a new session."""
        self.session, self.text = None, ""
        self.exits.close()

    def run(
        self, text: str, cases: Sequence[Case], *, stop: bool = False, trace: bool = False
    ) -> Trials:
        if self.session is None:
            assignment, label = self.source.assignment, self.source.part.label
            opened = open_session(self.launcher, assignment, label, self.source.code.files)
            self.session = self.exits.enter_context(opened)
            self.session.bring(self.suite.files, self.suite.hidden)
        if text != self.text or trace:
            self.text = text
            self.session.replace_source(self.file, text, is_base=trace)
            self.spent += STEPS_PER_CHARACTER * len(text)
        results: Trials = {}
        # A batch runs to its end, so batches start small where the first fault settles it.
        count = 1 if stop else len(cases)
        while batch := cases[len(results) : len(results) + count]:
            self._afford(batch, trace)
            cap = self._cap(batch, patient=stop and bool(results))
            options = RunOptions(cap, terse=True, traced=trace, typed=trace)
            runs = self.task.run(self.session, batch, options)
            self.spent += STEPS_PER_BATCH + sum(self.suite.case_steps + _cost(r) for r in runs)
            results |= {case: self._result(run) for case, run in zip(batch, runs, strict=False)}
            for run in runs:
                self.traced += run.steps if trace else 0
                if trace or not run.fault:
                    self._learn(run)
            if runs[-1].fatal or (stop and any(run.fault for run in runs)):
                break
            count *= 3
        return results

    def refutation(self, text: str, cases: Sequence[Case]) -> Case | None:
        """For a version that has passed all the small cases: one of these that it gets wrong.

        Raises Exhausted if it is far too slow for them. The code then had a cut-off for speed, and
        each try at removing that takes long.
        """
        self.run(text, ())
        assert self.session is not None
        for case in cases:
            options = RunOptions(self._cap([case], patient=True), terse=True)
            (run,) = self.task.run(self.session, [case], options)
            if run.overran and self.suite.ladder:
                raise Exhausted
            if run.fault and not run.overran:
                return case
        return None

    def refutation_by_size(self, text: str) -> Case | None:
        """Likewise, among a few cases of each size below the suite's, while they stay cheap.

        The cap is far above what the size before needed, so only an endless loop meets it.
        """
        self.run(text, ())
        assert self.session is not None
        for size in self.suite.small_sizes:
            for case in self.suite.small(size)[:OF_EACH_SIZE]:
                options = RunOptions(self._cap([case], patient=True), terse=True)
                (run,) = self.task.run(self.session, [case], options)
                if run.fault:
                    return case
                if run.steps > CHEAP:
                    return None
                self._learn(run)
        return None

    def _afford(self, cases: Sequence[Case], trace: bool) -> None:
        """Raises Exhausted if these, at what the code has needed so far, would cost too much."""
        steps = sum(self._needed(case.size) for case in cases)
        traced = self.traced + (steps if trace else 0)
        if self.spent + TIME_OF_A_STEP * steps + TIME_TO_TRACE * traced > MOST_SPENT:
            raise Exhausted

    def _needed(self, size: int) -> int:
        return max((steps for each, steps in self.needed.items() if each <= size), default=0)

    def _cap(self, cases: Sequence[Case], patient: bool) -> int:
        size = max(case.size for case in cases)
        needed = max([self._needed(size), *(case.model_steps for case in cases)])
        cap = max(SMALL_CAP + CAP_PER_SIZE_SQUARED * size**2, TIMES_NEEDED * needed)
        cap *= PATIENCE if patient else 1
        return min(self.suite.cap, cap)

    def _learn(self, run: Run) -> None:
        if not run.overran and run.error.name != "RecursionError":
            laps = [self.needed.get(run.case.size, 0), run.reply.loading, *run.reply.steps]
            self.needed[run.case.size] = max(laps)

    def _result(self, run: Run) -> Trial:
        stopped = run.fault not in (None, Fault.POOR_MOVE, Fault.WRONG_ANSWER)
        how = (run.error.name, run.error.message) if stopped else repr(run.reply.answers)
        lines = frozenset(line for file, line in run.reply.lines if file == self.file)
        outcome = run.fault and (run.fault, hash(how))
        crash = run.error.line if run.error.file == self.file else 0
        due = repr(run.case.key) if isinstance(run.case.key, list) else ""
        nearness = _nearness(how, due) if run.fault is Fault.WRONG_ANSWER else 0
        trial = Trial(
            not run.fault, run.steps, stopped, outcome, lines, crash, run.error, nearness, due
        )
        return (
            replace(trial, types=run.reply.types, call=self.task.due(run.case)) if lines else trial
        )


@lru_cache(maxsize=1024)
def _nearness(got: str, due: str) -> float:
    """The share of their words and brackets that two answers have in common, in any order."""
    one, other = (
        Counter(re.findall(r"[a-zA-Z]+|\d+|[\[{]", text[1:LONGEST_COMPARED])) for text in (got, due)
    )
    return (one & other).total() / max(1, (one | other).total())


def _cost(run: Run) -> int:
    fault = STEPS_PER_FAULT.get(run.fault, 0) if run.fault else 0
    return TIME_OF_A_STEP * run.steps + STEPS_PER_ANSWER * len(run.reply.steps) + fault
