"""Judges one code part of one submission: from a session to its findings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from harness.judge import causes, forbid
from harness.judge.extras import cache_advice, look_further
from harness.judge.failure import describe
from harness.judge.growth import climb
from harness.judge.source import Source
from harness.model.evidence import Evidence
from harness.model.faults import TOO_COSTLY, Fault
from harness.model.records import NOT_CHECKED, Failure, Findings
from harness.model.runs import GrowthMeasurement, Run, Suite, SuiteResult
from harness.model.words import say_line
from harness.sandbox.process import Launcher
from harness.sandbox.session import Exhausted, Session, open_session

REPLAYS = 4  # faults of each kind that are tried in a new process, before none is believed
DEPTH_ADVICE = (
    "On the largest cases its recursion passes Python's usual limit of 1,000 calls, which was "
    "raised for marking. Working upwards in a loop has no such limit."
)


def judge_part(
    source: Source,
    suite: Suite,
    launcher: Launcher,
    faults: list[Run] | None = None,
    keep: Callable[[Evidence[Any]], object] = lambda evidence: None,
) -> Findings:
    """The runs that went wrong are added to `faults`, led by the one that is shown.

    `keep` is given the evidence of faulty code, which is weighed again once a mend is known.
    """
    source = source.under(suite.files)
    uses, faults = forbid.uses(source), [] if faults is None else faults
    if uses and uses[0].what:
        return _forbidden(source, uses[0])
    part = source.part
    with open_session(launcher, source.assignment, part.label, source.code.files) as session:
        try:
            while (found := _Attempt(source, suite, session, faults, keep).findings()) is None:
                pass
        except Exhausted as limit:
            summary = f"The code was too slow to be checked in {limit}."
            found = Findings("timeout", summary, doubts=(summary,), unjudged=True)
    doubts = [*found.doubts, *part.task.doubts(suite, source.code.files, lambda: source.syntax)]
    if uses:
        where = f"Line {uses[0].line} of {uses[0].file}"
        doubts.append(f"{where} works out a name as it runs, which may be a forbidden one.")
    unjudged = found.unjudged or len(doubts) > len(found.doubts)
    if session.refused and not found.passed:
        doubts.append(f"It tried to {session.refused}. That is refused, and may be why it failed.")
        unjudged = True
    advice = (*found.advice, *[DEPTH_ADVICE] * session.raise_limits)
    return replace(
        found, doubts=tuple(doubts), unjudged=unjudged, advice=advice, output=session.output
    )


def _forbidden(source: Source, use: forbid.Use) -> Findings:
    where = say_line(use.file, use.line, source.code.origins)
    message = f"{where[0].upper()}{where[1:]} uses {use.what}, which this part may not use."
    failure = Failure(None, (), False, message, fault=Fault.FORBIDDEN, file=use.file, line=use.line)
    doubt = f"A tutor decides what code that uses {use.what} earns."
    return Findings("forbidden", message, failure=failure, doubts=(doubt,))


class _Attempt:
    def __init__(
        self,
        source: Source,
        suite: Suite,
        session: Session,
        faults: list[Run],
        keep: Callable[[Evidence[Any]], object],
    ) -> None:
        self.faults, self.keep = faults, keep
        self.source, self.suite, self.session, self.task = source, suite, session, source.part.task
        self.climb = cache(partial(climb, self.task, session, suite))

    def findings(self) -> Findings | None:
        """None if the faults may be of the marker's making, and the session has been put right."""
        session, outcome = self.session, self.task.run_suite(self.session, self.suite, self.climb)
        if not outcome.every:
            summary = "It loads. Its tests are hidden, and are run only when it is marked."
            return Findings(NOT_CHECKED, summary, doubts=(summary,), unjudged=True)
        if not session.raise_limits and self._only_too_deep(outcome.every):
            session.raise_limits = True
            return None
        if not (faults := self.task.faults(outcome)):
            found = self._passed(outcome)
        elif worst := self._confirmed(faults):
            found = self._failed(outcome, worst, [])
        elif not session.isolated:  # one case's leftovers may have upset another
            session.isolated = True
            return None
        else:
            doubt = "It went wrong, but not when the same case was run again."
            found = self._failed(outcome, faults[0], [doubt])
        tried = "" if found.failure and found.failure.loading else outcome.tried
        return replace(
            found,
            summary=f"{found.summary} {tried}".strip(),
            moves_judged=outcome.judged,
            adversary=outcome.adversary,
            doubts=(*outcome.doubts, *found.doubts),
        )

    def _only_too_deep(self, runs: Sequence[Run]) -> bool:
        """Whether a recursion that met Python's limit would have ended, under a higher one."""
        run = next((run for run in runs if run.error.name == "RecursionError"), None)
        if run is None:
            return False
        options = replace(run.options, counted=True, raise_limits=True)
        return self.task.run(self.session, [run.case], options)[0].error.name != "RecursionError"

    def _confirmed(self, faults: Sequence[Run]) -> Run | None:
        """The first fault that shows again in a new process."""
        first = faults[0]
        if first.fault in (Fault.CLOCK, Fault.IDLE) and first.options.counted:
            return first  # it waits for a tutor anyway, and each further look costs seconds
        for verdict in dict.fromkeys(run.verdict for run in faults):
            for run in [run for run in faults if run.verdict == verdict][:REPLAYS]:
                if (again := self.task.replay(self.session, run)).verdict == verdict:
                    return again
        return None

    def _passed(self, outcome: SuiteResult) -> Findings:
        source, task = self.source, self.task
        advice = cache_advice(source.syntax) if self.suite.ladder else ()
        found = Findings(task.RIGHT, task.ALL_RIGHT, advice=advice)
        found = look_further(found, source, self.session, self.suite, self.climb(), outcome)
        if found.growth_kind != "exponential":
            return found
        # A small case on the ladder shows which functions the measured work is done in.
        finished = [run for run in self.climb().runs if not run.cut_short]
        trace = partial(self._trace, finished[len(finished) // 2])
        return replace(found, cause=causes.of_slowness(source, trace))

    def _trace(self, run: Run) -> Sequence[tuple[str, int]]:
        options = replace(run.options, counted=True, traced=True)
        return self.task.run(self.session, [run.case], options)[0].reply.lines

    def _failed(self, outcome: SuiteResult, worst: Run, doubts: list[str]) -> Findings:
        task, session, suite, source = self.task, self.session, self.suite, self.source
        if worst.reply.loaded and not doubts:
            worst = task.shrink(session, suite, worst, self.climb, outcome)
        self.faults += [worst, *task.faults(outcome)]
        failure = describe(task, session, worst, source.code.origins)
        if not failure.is_before_any_case:
            failure = replace(failure, paste=task.lines_to_paste(failure, source.syntax))
        made = task.decisions(outcome.every)
        # A cause must fit the case that is shown, too.
        last = task.decisions([worst])
        slips = [decision for decision in last if not decision.right]
        shown = slips[-1 if worst.cut_short else 0] if slips else None
        stale = task.is_stale(session, outcome.every)
        evidence = Evidence([*made, *last], failure, source.syntax, stale, shown)
        self.keep(evidence)
        cause = causes.diagnose(evidence, source, worst.error, partial(self._trace, worst))
        measured: GrowthMeasurement | None = (
            self.climb() if self.climb.cache_info().currsize else None
        )
        if worst.fault in (Fault.CLOCK, Fault.IDLE, Fault.ASLEEP) or (
            worst.overran and measured and measured.cliff
        ):
            doubts.append(
                "It ran out of time or memory, so whether its method is right is not known."
            )
        if not any(run.fault for run in outcome.runs) and causes.mentions(
            source.syntax, suite.size
        ):
            doubts.append(
                f"It failed only on smaller cases, and may assume a size of {suite.size}."
            )
        limits = TOO_COSTLY | {Fault.IDLE, Fault.ASLEEP}
        return Findings(
            str(worst.verdict),
            failure.message,
            scores=task.scores(suite, outcome),
            failure=failure,
            growth=measured.growth if measured and measured.growth.kind else None,
            cause=cause,
            pattern="" if cause or failure.loading else task.pattern(made),
            doubts=tuple(doubts),
            # Right code can meet a limit, so nothing is known against it.
            unjudged=all(run.fault in limits for run in outcome.every if run.fault),
        )
