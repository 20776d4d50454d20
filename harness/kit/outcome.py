"""Marks one submission, and says in lines of text what each check of it showed."""

import re
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.judge.examine import Examiner
from harness.judge.record import make_record
from harness.marking.rubric import mark_record
from harness.model.assignment import Assignment, WrittenPart
from harness.model.marks import Mark, Result
from harness.model.records import Findings, Record
from harness.model.submission import Submission
from harness.reports import story
from harness.reports.words import clipped
from harness.sandbox.process import Launcher

MOST_CALLS = 5


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool | None  # None if an earlier fault kept it from being made
    detail: str = ""


def mark_one(examiner: Examiner, launcher: Launcher, submission: Submission) -> Result:
    try:
        record = make_record(examiner, launcher, submission)
    except Exception as error:  # our own bug holds the mark
        traceback.print_exc()
        summary = f"The marker itself failed on this code ({type(error).__name__})."
        findings = Findings("marker-error", summary, doubts=(summary,))
        record = Record(
            submission.id,
            submission.name,
            submission.digest,
            {examiner.assignment.code_part.label: findings},
            {},
            {},
        )
    return mark_record(record, examiner.assignment)


def held(result: Result, assignment: Assignment, doubt: str) -> Result:
    findings = replace(result.record.headline, doubts=(doubt,))
    return mark_record(
        replace(result.record, findings={assignment.code_part.label: findings}), assignment
    )


def is_estimate(result: Result, assignment: Assignment) -> bool:
    """Whether the code's mark is partial credit that naming its cause would replace."""
    found, part = result.record.headline, assignment.code_part
    return not (found.passed or part.lists(found.cause) or result.parts[part.label].mark is None)


def code_checks(result: Result, assignment: Assignment) -> list[Check]:
    """All pass only if the code gets its full mark with no person's decision."""
    found, part, calls = result.record.headline, assignment.code_part, assignment.rules.calls
    # Each check, with the verdicts that fail it.
    stages = {
        f"{assignment.entry} loads": ("no-submission", "load-error", "marker-error"),
        "It runs with no error, within the limits": ("crash", "timeout", "memory"),
        **({} if calls else {"Every move is legal": ("illegal-move",)}),
    }
    checks, sound = [], True
    for name, verdicts in stages.items():
        if sound and found.verdict in verdicts:
            checks.append(Check(name, False, found.summary))
            sound = False
        else:
            checks.append(Check(name, sound or None))
    name = "Every answer is right" if calls else "Every move is a best move"
    checks.append(Check(name, found.passed, found.summary) if sound else Check(name, None))
    if part.efficient:
        checks.append(_growth(found, assignment))
    if result.parts[part.label].mark is None:
        why = " ".join(found.doubts) or "As it stands, a tutor would have to read the code."
        checks.append(Check("The mark needs no tutor's decision", False, why))
    return checks


def _growth(found: Findings, assignment: Assignment) -> Check:
    name, growth = "The work grows polynomially", found.growth
    if not found.passed or growth is None:
        return Check(name, None)
    if growth.kind == "polynomial":
        return Check(name, True, f"Its degree is about {growth.degree:g}.")
    if growth.kind == "exponential":
        return Check(name, False, f"It is exponential in the number of {assignment.unit}.")
    return Check(name, False, "Its growth could not be established.")


def explanation(record: Record, assignment: Assignment) -> Iterator[str]:
    """The smallest failing input, what was played, what was better, and then a hint."""
    found = record.headline
    if game := story.failing_game(found, replace(assignment, draw=None)):
        step = game.steps[-1]
        yield f"The smallest failing position found: {clipped(step.position, 300)}"
        if step.move is not None:
            yield f"  Your code chose: {clipped(step.move, 300)}"
        if game.best:
            yield f"  A best move is:  {clipped(' or '.join(game.best), 300)}"
    if calls := story.failing_calls(found, assignment)[-MOST_CALLS:]:
        yield "The smallest failing run found ends with:"
        for call in calls:
            yield f"  {clipped(call.text, 200)} gave {clipped(call.answer or 'no answer', 200)}"
        if calls[-1].expected is not None:
            yield f"  The right answer is {clipped(calls[-1].expected, 200)}"
    if found.failure:
        yield from clipped(found.failure.traceback, 4000).splitlines()
    if found.cause:
        yield f"Likely cause: {found.cause.title}."
        if found.cause.hint:
            yield f"Hint: {found.cause.hint}"
    elif found.pattern:
        yield found.pattern
    if record.headline.meant:
        yield f"You seem to have meant something else, so this was tried too: {record.headline.meant.change}"
        yield f"  {record.headline.meant.findings.summary}"
    yield from (f"Advice, which costs no marks: {advice}" for advice in found.advice)
    yield from (f"Note: {note}" for note in record.notes)


def written(result: Result, assignment: Assignment) -> Iterator[tuple[WrittenPart, str]]:
    """Each written part, with where it was read and what was made of it."""
    for part in assignment.parts:
        if isinstance(part, WrittenPart):
            answer = result.record.answers.get(part.label)
            source = f"Read from {answer.source}. " if answer and answer.source else ""
            yield part, source + result.parts[part.label].reason


def say_mark(mark: Mark) -> str:
    if mark.mark is not None:
        return f"{mark.mark:g} of {mark.out_of:g}"
    suggestion = "" if mark.suggested is None else f"; the marker suggests {mark.suggested:g}"
    return f"for a tutor to mark, out of {mark.out_of:g}{suggestion}"


def missing_package(found: Findings) -> str | None:
    message = found.failure.message if found.failure else ""
    named = re.search(r"No module named '(\w+)", message)
    return named[1] if named else None
