"""Runs faulty code once more on its failing case, to show it line by line."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from harness.judge.source import Source
from harness.model.audit import Place
from harness.model.evidence import spread
from harness.model.faults import Fault
from harness.model.records import Findings
from harness.model.runs import LEAST_CAP, Run, RunOptions, Suite, faulty
from harness.model.task import Task
from harness.model.trace import LONGEST_VALUE, MOST_RECORDED, MOST_VARIABLES, Trace, TraceStep
from harness.model.values import Json
from harness.sandbox.process import Launcher
from harness.sandbox.session import Exhausted, Session, open_session
from harness.source.imports import imported

KEPT = 40  # steps at the start of a long run, at its end, and around the one that is shown first
COMPARED = 20  # passing cases, and as many failing ones, whose lines are compared
COMPARED_CAP = 3000  # steps for each of those
# Running these again would take seconds, or bring no reply.
NOT_REPEATED = (Fault.CLOCK, Fault.IDLE, Fault.ASLEEP, Fault.MEMORY, Fault.DIED, Fault.GARBLED)


def record(
    found: Findings, source: Source, suite: Suite, session: Session, faults: Sequence[Run]
) -> Trace | None:
    """`faults` are led by the one that the student is shown. Hidden cases are never traced."""
    failure, task = found.failure, source.part.task
    if not failure or failure.is_before_any_case or failure.fault in NOT_REPEATED or suite.hidden:
        return None
    if source.is_untouched:  # there is nothing of the student's to show
        return None
    if _may_leave_state(source, suite):  # then only a new process shows the run as it first went
        session.bring(suite.files, suite.hidden)
    with suppress(Exhausted):
        fault = faults[0] if faults else _among_variants(task, session, suite)
        if not fault or not (fault := task.up_to_fault(session, fault)):
            return None
        cap, files = min(fault.options.cap, LEAST_CAP), tuple(source.modules)
        options = RunOptions(cap, most_answers=fault.options.most_answers, recorded=files)
        (run,) = task.run(session, [fault.case], options)
        steps = read_steps(run.reply.trace, files)
        if steps and (run.overran or run.like(fault)):  # otherwise it is not the run that failed
            return Trace(steps, len(steps), goes_on=len(steps) == MOST_RECORDED or run.overran)
    return None


def _may_leave_state(source: Source, suite: Suite) -> bool:
    """The student's own modules are executed afresh for each case, but no others are."""
    has_others = suite.files or suite.in_order or source.assignment.fixed
    return bool(has_others) or any(map(imported, source.modules.values()))


def with_trace(
    found: Findings,
    whole: Trace,
    source: Source,
    suite: Suite,
    launcher: Launcher,
    faults: Sequence[Run],
) -> Findings:
    """Opens the trace at the step that says most, and keeps it short."""
    telling: dict[Place, int] = {}
    if not found.mend:
        opened = open_session(launcher, source.assignment, source.part.label, source.code.files)
        with opened as session, suppress(Exhausted):
            session.bring(suite.files, suite.hidden)
            telling = _only_when_failing(source.part.task, session, suite, faults)
    start, why = _start(whole.steps, found, telling)
    return replace(found, trace=_shortened(replace(whole, start=start, why=why)))


def _among_variants(task: Task, session: Session, suite: Suite) -> Run | None:
    cases = [case for cases in suite.variants.values() for case in cases]
    return next(iter(faulty(task.run(session, cases, RunOptions(LEAST_CAP)))), None)


def read_steps(sent: Json, files: Sequence[str]) -> tuple[TraceStep, ...]:
    """It comes from the student's process, so what is malformed gives no steps at all."""
    steps: list[TraceStep] = []
    last: dict[int, dict[str, str]] = {}  # the variables of the latest call at each depth
    for row in sent[:MOST_RECORDED] if isinstance(sent, list) else ():
        match row:
            case [str(file), int(line), str(function), int(depth), str(note), dict(values)] if (
                file in files and 0 < line < 10**6
            ):
                now = {_text(k): _text(v) for k, v in [*values.items()][:MOST_VARIABLES]}
                before = {} if note == "is called" else last.get(depth, {})
                changed = tuple(name for name in now if now[name] != before.get(name))
                said = _text(function), _text(note, 2 * LONGEST_VALUE)
                steps.append(TraceStep(len(steps) + 1, file, int(line), *said, now, changed))
                last[depth] = now
            case _:
                return ()
    return tuple(steps)


def _text(value: object, most: int = LONGEST_VALUE) -> str:
    return value[:most].encode("utf-8", "replace").decode() if isinstance(value, str) else "?"


def _only_when_failing(
    task: Task, session: Session, suite: Suite, faults: Sequence[Run]
) -> dict[Place, int]:
    """Each line that no passing case of a sample runs, with how many failing ones do."""
    cases = [c for size in suite.small_sizes[:3] for c in suite.small(size)] or suite.cases
    failed = {run.case for run in faults}
    passing, failing = ([c for c in cases if (c in failed) is side] for side in (False, True))
    ran: dict[bool, Counter[Place]] = {False: Counter(), True: Counter()}
    for sample in (spread(passing, COMPARED), failing[:COMPARED]):
        for run in task.run(session, sample, RunOptions(COMPARED_CAP, terse=True, traced=True)):
            if not run.overran or run.case in failed:
                ran[bool(run.fault)].update(run.reply.lines.keys())
    return {line: n for line, n in ran[True].items() if line not in ran[False] and ran[False]}


def _start(
    steps: Sequence[TraceStep], found: Findings, telling: dict[Place, int]
) -> tuple[int, str]:
    lines = {
        at: (step.file, step.line) for at, step in enumerate(steps) if step.note != "is called"
    }
    if mend := found.mend:
        mended = {(mend.file, line) for line in mend.lines}
        if places := [at for at, line in lines.items() if line in mended]:
            return places[0], "It opens at the line to look at."
    elif places := [at for at, line in lines.items() if line in telling]:
        start = max(places, key=lambda at: telling[lines[at]])
        return start, "It opens at a line that the failing cases run and the passing ones do not."
    failure = found.failure
    if failure and failure.fault is Fault.ERROR:
        raised = (failure.file, failure.line), f"raises {failure.error}"
        if places := [at for at, line in lines.items() if (line, steps[at].note) == raised]:
            return places[-1], "It opens where the error is raised."
    return 0, ""


def _shortened(trace: Trace) -> Trace:
    steps, start = trace.steps, trace.start
    if len(steps) <= 3 * KEPT:
        return trace
    kept = [
        step
        for at, step in enumerate(steps)
        if at < KEPT
        or abs(at - start) < KEPT // 2
        or (at >= len(steps) - KEPT and not trace.goes_on)
    ]
    return replace(trace, steps=tuple(kept), start=kept.index(steps[start]))
