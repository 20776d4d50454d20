"""Runs versions of one file in the sandbox, and keeps count of what that costs."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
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
ANSWERED = (Fault.POOR_MOVE, Fault.WRONG_ANSWER)


class SandboxRunner:
    def __init__(
        self, source: Source, file: str, suite: Suite, launcher: Launcher, known: Sequence[Run]
    ) -> None:
        """`known` are runs of the code as it was handed in."""
        self.source, self.file, self.suite, self.launcher = source, file, suite, launcher
        self.task, self.spent, self.text = source.part.task, 0, ""
        self.is_base = False  # whether `text` was compiled whole, so that its lines are exact
        self.traced = 0  # steps
        self.session: Session | None = None
        self.exits = ExitStack()
        self.needed: dict[int, int] = {}  # by size: steps for the dearest answer
        self.needed_up_to: dict[int, int] = {}  # likewise, with the smaller sizes
        for run in known:
            self._learn(run)

    def close(self) -> None:
        """The next run opens a new session."""
        self.session, self.text = None, ""
        self.exits.close()

    def run(self, text: str, cases: Sequence[Case], *, stop: bool = False) -> Trials:
        session, results = self._with_version(text), Trials()
        # A batch runs to its end, so batches start small where the first fault settles it.
        count = 1 if stop else len(cases)
        while batch := cases[len(results) : len(results) + count]:
            runs = self._run(session, batch, _options(self._cap(batch, stop and bool(results))))
            results |= self._results(batch, runs)
            if runs[-1].fatal or (stop and any(run.fault for run in runs)):
                break
            count *= 3
        return results

    def trace(self, text: str, cases: Sequence[Case], *, typed: bool = False) -> Trials:
        session = self._with_version(text, is_base=True)
        runs = self._run(session, cases, _options(self._cap(cases), traced=True, typed=typed))
        self.traced += sum(run.steps for run in runs)
        return self._results(cases, runs)

    def _with_version(self, text: str, is_base: bool = False) -> Session:
        if self.session is None:
            assignment, label = self.source.assignment, self.source.part.label
            opened = open_session(self.launcher, assignment, label, self.source.code.files)
            self.session = self.exits.enter_context(opened)
            self.session.bring(self.suite.files, self.suite.hidden)
        if text != self.text or (is_base and not self.is_base):
            self.text, self.is_base = text, is_base
            self.session.replace_source(self.file, text, is_base)
            self.spent += STEPS_PER_CHARACTER * len(text)
        return self.session

    def _run(self, session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
        self._afford(cases, options.traced)
        runs = self.task.run(session, cases, options)
        self.spent += STEPS_PER_BATCH
        for run in runs:
            self.spent += self.suite.case_steps + _cost(run)
            if options.traced or not run.fault:
                self._learn(run)
        return runs

    def refutation(self, text: str, cases: Sequence[Case]) -> Case | None:
        """For a version that has passed all the small cases: one of these that it gets wrong.

        Raises Exhausted if it is far too slow for them. The code then had a cut-off for speed, and
        each try at removing that takes long.
        """
        session = self._with_version(text)
        for case in cases:
            (run,) = self.task.run(session, [case], _options(self._cap([case], patient=True)))
            if run.overran and self.suite.ladder:
                raise Exhausted
            if run.fault and not run.overran:
                return case
        return None

    def refutation_by_size(self, text: str) -> Case | None:
        """Likewise, among a few cases of each size below the suite's, while they stay cheap.

        The cap is far above what the size before needed, so only an endless loop meets it.
        """
        session = self._with_version(text)
        for size in self.suite.small_sizes:
            for case in self.suite.small(size)[:OF_EACH_SIZE]:
                (run,) = self.task.run(session, [case], _options(self._cap([case], patient=True)))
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
        if size not in self.needed_up_to:
            smaller = (steps for each, steps in self.needed.items() if each <= size)
            self.needed_up_to[size] = max(smaller, default=0)
        return self.needed_up_to[size]

    def _cap(self, cases: Sequence[Case], patient: bool = False) -> int:
        size = max(case.size for case in cases)
        needed = max([self._needed(size), *(case.model_steps for case in cases)])
        cap = max(SMALL_CAP + CAP_PER_SIZE_SQUARED * size**2, TIMES_NEEDED * needed)
        cap *= PATIENCE if patient else 1
        return min(self.suite.cap, cap)

    def _learn(self, run: Run) -> None:
        if not run.overran and run.error.name != "RecursionError":
            steps = max([run.reply.loading, *run.reply.steps])
            if steps > self.needed.get(run.case.size, 0):
                self.needed[run.case.size], self.needed_up_to = steps, {}

    def _results(self, cases: Sequence[Case], runs: Sequence[Run]) -> Trials:
        """By the case that was asked for, since a game's run may hold a copy."""
        return dict(zip(cases, map(self._result, runs), strict=False))

    def _result(self, run: Run) -> Trial:
        fault, error = run.fault, run.error
        trial = Trial(not fault, run.steps, due=_due(run.case))
        if fault:
            trial.stopped, trial.error = fault not in ANSWERED, error
            how = (error.name, error.message) if trial.stopped else repr(run.reply.answers)
            trial.outcome = fault, hash(how)
            trial.crash = error.line if error.file == self.file else 0
            trial.nearness = _nearness(how, trial.due) if fault is Fault.WRONG_ANSWER else 0
        if run.reply.lines:
            trial.lines = frozenset([line for file, line in run.reply.lines if file == self.file])
        if trial.lines and run.options.typed:
            trial.types, trial.call = run.reply.types, self.task.due(run.case)
        return trial


@lru_cache(maxsize=256)
def _options(cap: int, traced: bool = False, typed: bool = False) -> RunOptions:
    return RunOptions(cap, terse=True, traced=traced, typed=typed)


@lru_cache(maxsize=256)
def _due(case: Case) -> str:
    return repr(case.key) if isinstance(case.key, list) else ""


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
