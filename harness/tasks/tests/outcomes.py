"""Runs tests in a session, and judges what pytest says of each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from harness.model.faults import Error, Fault, read_error
from harness.model.runs import Case, Reply, Run, RunOptions
from harness.model.task import Session
from harness.model.values import Json
from harness.tasks.tests.driver import FAILED, PASSED, SETTING_UP, SKIPPED, UNLOADED, XFAILED

MOST_STOPS = 3  # tests that may run out of time or memory before the rest are given up
# A student's file of such a name would take the test runner's place.
RUNNERS = (SETTING_UP[0], "pytest.py", "unittest.py", "pluggy.py", "_pytest.py")
FAILURES = ("", "AssertionError", "Failed", "an exception")  # names that do not mean a crash


@dataclass(frozen=True, eq=False)
class Test(Case):
    """`data` is how the driver is asked for it, and `key` is its id with the model answer."""

    weight: float = 1
    title: str = ""  # what a student is told that it is
    is_told: bool = True  # whether they are told how it failed
    instead: str = ""  # the author's words for that
    paste: str = ""

    def sent(self) -> list[Json]:
        return [self.data, self.is_told]


@dataclass(frozen=True)
class Outcome:
    """What the student's process said of one test."""

    outcome: str = ""  # such as PASSED; empty if it said nothing that makes sense
    id: str = ""
    score: float | None = None  # from @partial_credit
    missing: str = ""
    signs: Sequence[str] = ()
    imported: bool = False  # the student's file, by now


def as_test(case: Case) -> Test:
    assert isinstance(case, Test)
    return case


def outcome_of(reply: Reply) -> Outcome:
    match reply.answers:
        case [{"outcome": str(outcome), **rest}] if not reply.fault:
            score, signs = rest.get("score"), rest.get("signs")
            return Outcome(
                outcome if outcome in (PASSED, FAILED, SKIPPED, XFAILED, UNLOADED) else "",
                ascii(rest.get("id", ""))[1:-1][:300].replace("\\\\", "\\"),
                score if isinstance(score, float) and math.isfinite(score) else None,
                str(rest.get("missing", "")),
                [*map(str, signs)] if isinstance(signs, list) else (),
                rest.get("imported") is True,
            )
    return Outcome()


def score_of(run: Run) -> float:
    """As on Gradescope, a score that the test sets stands whether or not it then fails."""
    said = outcome_of(run.reply)
    if said.score is not None:
        return said.score
    return as_test(run.case).weight if said.outcome == PASSED else 0


def run_tests(session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
    """Stops after a fatal fault."""
    replies = session.ask(cases, options)
    return [_judge(c, options, r, session.hidden) for c, r in zip(cases, replies, strict=False)]


def run_all(
    session: Session, files: Mapping[str, bytes], hidden: bool, cases: Sequence[Case], cap: int
) -> list[Run]:
    """In a new process, and in another after each test that is stopped."""
    session.remove([name for name in RUNNERS if name not in files])
    session.bring(files, hidden)
    runs: list[Run] = []
    while len(runs) < len(cases):
        session.restart()
        runs += run_tests(session, cases[len(runs) :], RunOptions(cap))
        stops = sum(run.fatal and run.reply.fault is not Fault.STEPS for run in runs)
        if stops >= MOST_STOPS or not runs[-1].reply.loaded:
            break
    return runs


def _judge(case: Case, options: RunOptions, reply: Reply, hidden: bool) -> Run:
    test, run = as_test(case), Run(case, options, reply, 1, reply.fault, reply.error)
    if (score := score_of(run)) >= test.weight or math.isclose(score, test.weight):
        run.fault = None
    elif reply.fault is Fault.FOUL:
        run.fault = Fault.WRONG_ANSWER
    elif not reply.fault:
        outcome = outcome_of(reply).outcome
        run.fault = Fault.WRONG_ANSWER if outcome else Fault.GARBLED
        run.error = _error(reply.answers, hidden and not test.is_told)
        if hidden:  # the lines of a traceback would be the hidden file's
            run.error = Error(run.error.name, run.error.message)
        if outcome == UNLOADED or (outcome == FAILED and run.error.name not in FAILURES):
            run.fault = Fault.ERROR
    return run


def _error(answers: Any, hidden: bool) -> Error:
    try:
        return read_error(answers[0]["error"], hidden)
    except (LookupError, TypeError, ValueError):
        return Error()
