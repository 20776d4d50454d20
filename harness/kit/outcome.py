"""Says in lines of text what each check of one submission showed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.judge.other_python import OTHER_PYTHON
from harness.marking.rubric import is_explained, mark_record
from harness.model.assignment import Assignment, CodePart, WrittenPart
from harness.model.marks import Mark, Result
from harness.model.records import NOT_CHECKED, Findings, Record
from harness.reports.growth import growth_sentences
from harness.reports.lines import changes, mend_lines
from harness.reports.trace import first_steps
from harness.reports.words import HIDDEN_TEST, clipped

MOST_STEPS = 5
LONGEST_PASTE = 4000  # characters; a longer one is only on the page


@dataclass(frozen=True)
class Check:
    part: str
    name: str
    passed: bool | None  # None if it could not be made
    detail: str = ""


def with_doubt(result: Result, assignment: Assignment, part: CodePart, doubt: str) -> Result:
    record = result.record
    found = replace(record.findings[part.label], doubts=(doubt,))
    return mark_record(replace(record, findings={**record.findings, part.label: found}), assignment)


def is_estimate(result: Result, part: CodePart) -> bool:
    """Whether the mark is partial credit that naming its cause would replace."""
    found = result.record.findings[part.label]
    return not (found.passed or is_explained(part, found) or result.parts[part.label].mark is None)


def code_checks(result: Result, part: CodePart) -> list[Check]:
    """None fails only if the code gets its full mark with no person's decision."""
    found, task = result.record.findings[part.label], part.task
    if found.cause and found.cause.label == OTHER_PYTHON:
        return [Check(part.label, "It suits the version of Python", False, found.cause.evidence)]
    # Each check, with the verdicts that fail it.
    stages = {
        **({"It uses nothing that is forbidden": ("forbidden",)} if part.forbid else {}),
        f"{task.file} loads": ("no-submission", "load-error", "marker-error"),
        "It runs with no error, within the limits": ("crash", "timeout", "memory"),
        **{check: (verdict,) for check, verdict in task.WORDING.checks},
    }
    checks, sound = list[Check](), True
    for name, verdicts in stages.items():
        if sound and found.verdict == NOT_CHECKED and "crash" in verdicts:
            return [*checks, Check(part.label, [*stages][-1], None, found.summary)]
        is_last = name == [*stages][-1]
        failed = sound and (found.verdict in verdicts or (is_last and found.failure is not None))
        detail = found.summary if failed or (found.passed and is_last) else ""
        checks.append(Check(part.label, name, not failed if sound else None, detail))
        sound = sound and not failed
    if part.efficient:
        checks.append(_growth(found, part))
    if result.parts[part.label].mark is None:
        why = " ".join(found.doubts) or "As it stands, a tutor would have to read the code."
        why = found.summary if found.verdict == "marker-error" else why
        checks.append(Check(part.label, "The mark needs no tutor's decision", False, why))
    return checks


def _growth(found: Findings, part: CodePart) -> Check:
    bound = "polynomially" if part.within == "polynomial" else f"no faster than {part.within}"
    check, growth = Check(part.label, f"The work grows {bound}", None), found.growth
    if not found.passed or growth is None:
        return check
    return replace(check, passed=growth.efficient, detail=" ".join(growth_sentences(growth, part)))


def explanation(record: Record, part: CodePart, with_change: bool = False) -> Iterator[str]:
    """The failing case, what the code did, what was right, and then a hint.

    A mend's change is told only `with_change`, once the work can no longer be handed in.
    """
    found = record.findings[part.label]
    story = part.task.tell(found)
    if story.facts:
        yield "Where it goes wrong:"
        earlier = [step for step in story.steps[:-1] if not step.who][-MOST_STEPS:]
        yield from (
            f"  {clipped(step.before, 200)} gave {clipped(step.what, 200)}" for step in earlier
        )
        for fact in story.facts:
            first, *more = clipped(fact.text, 300).split("\n")
            yield from (f"  {fact.label}: {first}", *(f"    {line}" for line in more))
    if found.failure:
        yield from clipped(found.failure.traceback, 4000).splitlines()
    if found.failure and found.failure.hidden:
        yield HIDDEN_TEST
    if found.trace:
        yield from first_steps(record, found.trace)
    if mend := found.mend:
        places = " and ".join(line.place for line in mend_lines(mend, record))
        lead = "This is only a guess." if mend.is_guess else "You are close."
        yield f"{lead} Look for a slip at {places}."
        if with_change and not mend.is_guess:
            yield from ("This change puts it right:", *(f"  {line}" for line in changes(mend)))
    if found.cause:
        yield f"Likely cause: {found.cause.title}."
        if found.growth and found.growth.line:
            yield found.cause.evidence
        if found.cause.hint:
            yield f"Hint: {found.cause.hint}"
    elif found.pattern:
        yield found.pattern
    if repaired := found.repaired:
        yield f"It was also tried with this change, which you should make: {repaired.change}"
        yield f"  {repaired.findings.summary}"
    yield from (f"Advice, which costs no marks: {advice}" for advice in found.advice)


def lines_to_paste(found: Findings) -> list[str]:
    """With a heading. They must be printed as they are, neither indented nor wrapped."""
    paste = found.failure.paste if found.failure else ""
    if not 0 < len(paste) <= LONGEST_PASTE:
        return []
    return ["# To try it, start Python beside your code and paste these lines:", *paste.split("\n")]


def written(result: Result, assignment: Assignment) -> Iterator[tuple[WrittenPart, str]]:
    """Each written part, with where it was read and what was made of it."""
    for part in assignment.parts:
        if isinstance(part, WrittenPart):
            answer = result.record.answers.get(part.label)
            source = f"Read from {answer.source}. " if answer and answer.source else ""
            yield part, source + result.parts[part.label].reason


def expected_mark(result: Result, part: CodePart) -> str:
    mark, found = result.parts[part.label], result.record.findings[part.label]
    if found.verdict == NOT_CHECKED:
        return f"decided by the hidden tests, out of {mark.out_of:g}"
    return "roughly " * is_estimate(result, part) + say_mark(mark)


def say_mark(mark: Mark) -> str:
    if mark.mark is not None:
        return f"{mark.mark:g} of {mark.out_of:g}"
    suggestion = "" if mark.suggested is None else f"; the marker suggests {mark.suggested:g}"
    return f"for a tutor to mark, out of {mark.out_of:g}{suggestion}"


def missing_package(found: Findings) -> str | None:
    if found.failure is None or found.failure.error != "ModuleNotFoundError":
        return None
    named = re.search(r"No module named '(\w+)", found.failure.message)
    return named[1] if named else None
