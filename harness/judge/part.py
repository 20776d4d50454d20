"""Judges one code part of one submission: from its source to its findings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from harness.judge import causes, forbid
from harness.judge.extras import cache_advice, check_growth, try_variants
from harness.judge.failure import describe
from harness.judge.growth import measure_growth
from harness.judge.source import Source
from harness.judge.trace import record
from harness.model.evidence import Evidence
from harness.model.faults import TOO_COSTLY, Fault
from harness.model.records import NOT_CHECKED, Failure, Findings
from harness.model.runs import LEAST_CAP, Run, Suite, SuiteResult, faulty
from harness.model.task import Attempt
from harness.model.trace import Trace
from harness.model.words import say_line
from harness.sandbox.process import Launcher
from harness.sandbox.session import NO_PRECAUTIONS, Exhausted, Precautions, Session, open_session

REPLAYS = 4  # faults of each kind that are tried in a new process, before none is believed
DEPTH_ADVICE = (
    "On the largest cases its recursion passes Python's usual limit of 1,000 calls, which was "
    "raised for marking. Working upwards in a loop has no such limit."
)


@dataclass(frozen=True)
class Judgement:
    """The findings, and for faulty code what the search for a mend starts from."""

    findings: Findings
    faults: Sequence[Run] = ()  # led by the one that the student is shown
    evidence: Evidence[Any] | None = None  # which is weighed again once a mend is known
    trace: Trace | None = None  # the whole run on the failing case, if it was asked for


def judge_part(
    source: Source,
    suite: Suite,
    launcher: Launcher,
    precautions: Precautions = NO_PRECAUTIONS,
    *,
    traced: bool = False,
) -> Judgement:
    source = source.under(suite.files)
    uses = forbid.uses(source, suite.excused)
    if uses and uses[0].what:
        return Judgement(_forbidden(source, uses[0]))
    label, files = source.part.label, source.code.files
    with open_session(launcher, source.assignment, label, files, precautions) as session:
        try:
            judged = _Examiner(source, suite, session, precautions).judge()
        except Exhausted as limit:
            summary = f"The code was too slow to be checked in {limit}."
            judged = Judgement(Findings("timeout", summary, doubts=(summary,), unjudged=True))
        if isinstance(judged, Judgement):
            found = _with_remarks(judged.findings, uses, session, precautions)
            trace = record(found, source, suite, session, judged.faults) if traced else None
            return replace(judged, findings=found, trace=trace)
    return judge_part(source, suite, launcher, judged, traced=traced)


def _with_remarks(
    found: Findings, uses: Sequence[forbid.Use], session: Session, precautions: Precautions
) -> Findings:
    """With what the code printed, and any doubt about what it uses or tried to do."""
    doubts = []
    if uses:
        where = f"Line {uses[0].line} of {uses[0].file}"
        doubts.append(f"{where} {uses[0].doubt}.")
    if session.refused and not found.passed:
        doubts.append(
            f"It tried to {session.refused}. The sandbox does not allow that, which may be why it "
            "failed."
        )
    return replace(
        found,
        doubts=(*found.doubts, *doubts),
        unjudged=found.unjudged or bool(doubts),
        advice=(*found.advice, *[DEPTH_ADVICE] * precautions.raise_limits),
        output=session.output,
    )


def _forbidden(source: Source, use: forbid.Use) -> Findings:
    where = say_line(use.file, use.line, source.code.origins)
    message = f"{where[0].upper()}{where[1:]} uses {use.what}, which this part may not use."
    failure = Failure(message, fault=Fault.FORBIDDEN, file=use.file, line=use.line)
    doubt = f"A tutor decides what code that uses {use.what} earns."
    return Findings("forbidden", message, failure=failure, doubts=(doubt,))


class _Examiner:
    def __init__(
        self, source: Source, suite: Suite, session: Session, precautions: Precautions
    ) -> None:
        self.source, self.suite, self.session, self.task = source, suite, session, source.part.task
        self.precautions = precautions
        self.growth = cache(partial(measure_growth, self.task, session, suite))
        self.attempt = Attempt(
            session, suite, source.code.files, lambda: source.syntax, self.growth
        )

    def judge(self) -> Judgement | Precautions:
        """Precautions mean: the faults may be the marker's own doing, so start again with these."""
        result = self.task.run_suite(self.attempt)
        if not result.every:
            summary = "It loads. Its tests are hidden, and are run only when it is marked."
            judged = Judgement(Findings(NOT_CHECKED, summary, doubts=(summary,), unjudged=True))
        elif not self.precautions.raise_limits and self._only_too_deep(result.every):
            return replace(self.precautions, raise_limits=True)
        elif not result.faults:
            judged = Judgement(self._passed(result))
        elif replayed := self._replayed(result.faults):
            judged = self._failed(result, replayed, repeats=True)
        elif not self.precautions.isolate:  # one case's leftovers may have upset another
            return replace(self.precautions, isolate=True)
        else:
            judged = self._failed(result, result.faults[0], repeats=False)
        found = judged.findings
        tried = "" if found.failure and found.failure.loading else result.tried
        found = replace(
            found,
            summary=f"{found.summary} {tried}".strip(),
            moves_judged=result.judged,
            details=result.details,
            doubts=(*result.doubts, *found.doubts),
            unjudged=found.unjudged or result.unjudged,
        )
        return replace(judged, findings=found)

    def _again(self, run: Run, **options: Any) -> Run:
        again = replace(run.options, counted=True, itemised=False, terse=False, **options)
        return self.task.run(self.session, [run.case], again)[0]

    def _trace(self, run: Run) -> Mapping[tuple[str, int], int]:
        return self._again(run, traced=True, cap=min(run.options.cap, LEAST_CAP)).reply.lines

    def _only_too_deep(self, runs: Sequence[Run]) -> bool:
        """Whether a recursion that met Python's limit would have ended, under a higher one."""
        run = next((run for run in runs if run.error.name == "RecursionError"), None)
        return bool(run and self._again(run, raise_limits=True).error.name != "RecursionError")

    def _replayed(self, faults: Sequence[Run]) -> Run | None:
        """The first fault that shows again in a new process."""
        first = faults[0]
        if self.suite.in_order:
            return first  # the cases were run in a new process, as they would be again
        if first.fault in (Fault.CLOCK, Fault.IDLE) and first.options.counted:
            return first  # it waits for a tutor anyway, and each further look costs seconds
        for verdict in dict.fromkeys(run.verdict for run in faults):
            for run in [run for run in faults if run.verdict == verdict][:REPLAYS]:
                self.session.restart()
                if (again := self._again(run)).verdict == verdict:
                    return again
        return None

    def _passed(self, result: SuiteResult) -> Findings:
        source, wording = self.source, self.task.WORDING
        advice = cache_advice(source.syntax) if self.suite.ladder else ()
        found = Findings(wording.verdict, wording.all_right, advice=advice)
        found = check_growth(found, source, self.attempt, result)
        found = try_variants(found, source, self.attempt, result)
        if found.growth_kind != "exponential":
            return found
        # A small case on the ladder shows which functions the measured work is done in.
        finished = [run for run in self.growth().runs if not run.cut_short]
        trace = partial(self._trace, finished[len(finished) // 2])
        return replace(found, cause=causes.of_slowness(source, trace))

    def _failed(self, result: SuiteResult, fault: Run, repeats: bool) -> Judgement:
        source = self.source
        analysis = self.task.analyse(self.attempt, result, fault, repeats)
        fault = analysis.run
        failure = describe(self.task, self.attempt, fault, source.code.origins)
        # A cause must fit the case that is shown, too.
        slips = [decision for decision in analysis.shown if not decision.right]
        shown = slips[-1 if fault.cut_short else 0] if slips else None
        decisions = [*analysis.decisions, *analysis.shown]
        evidence = Evidence(decisions, failure, source.syntax, analysis.stale, shown)
        trace = partial(self._trace, fault)
        cause = causes.diagnose(evidence, source, fault.error, trace, analysis.pattern)
        measured = self.growth() if self.growth.cache_info().currsize else None
        doubts = [] if repeats else ["It went wrong, but not when the same case was run again."]
        waited = (Fault.IDLE, Fault.ASLEEP)
        if fault.fault in (Fault.CLOCK, *waited) or (fault.overran and measured and measured.cliff):
            doubts.append(
                "It ran out of time or memory, so whether its method is right is not known."
            )
        if fault.error.name == "FileNotFoundError":
            doubts.append(
                "It looks for a file that may be missing from the hand-in or the starter."
            )
        if not faulty(result.runs) and causes.mentions(source.syntax, size := self.suite.size):
            doubts.append(f"It failed only on smaller cases, and may assume a size of {size}.")
        findings = Findings(
            str(fault.verdict),
            failure.message,
            scores=analysis.scores,
            share=analysis.share,
            failure=failure,
            growth=measured.growth if measured and measured.growth.kind else None,
            cause=cause,
            pattern="" if cause or failure.loading else analysis.pattern,
            doubts=tuple(doubts),
            # Right code can meet a limit, so nothing is known against it.
            unjudged=all(run.fault in (*TOO_COSTLY, *waited) for run in faulty(result.every)),
        )
        # Where it is in doubt whether the faults are faults, there is nothing to mend.
        return Judgement(findings, [fault, *result.faults], None if result.unjudged else evidence)
