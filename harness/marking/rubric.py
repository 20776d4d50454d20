"""Turns findings into marks by the rubric."""

from harness.model.assignment import Assignment, CodePart, WrittenPart
from harness.model.marks import Mark, Result
from harness.model.records import Answer, Findings, Record, Score

STEP = 0.5  # partial credit comes in steps of this
CUT_SHORT = ("crash", "illegal-move", "timeout", "memory")


def mark_record(record: Record, assignment: Assignment) -> Result:
    parts = {}
    for part in assignment.parts:
        if isinstance(part, CodePart):
            parts[part.label] = mark_code(part, record.findings[part.label])
        else:
            parts[part.label] = _mark_written(part, record.answers.get(part.label))
    return Result(record, parts)


def mark_code(part: CodePart, findings: Findings) -> Mark:
    """A mark that waits gives its findings and its doubt, and promises the student no number."""
    if findings.verdict == "marker-error":
        return Mark(None, None, part.points, findings.summary)
    meant, score = findings.meant, (findings.scores or [Score(0, 0)])[0]
    value, reason = _earned(part, meant.findings if meant else findings)
    doubt, found = " ".join(findings.doubts), findings.summary
    if meant:
        found = f"As handed in: {found} {meant.change} Then: {meant.findings.summary}"
        doubt = doubt or "Whether the change is allowed is for a tutor to say."
    elif not findings.passed and not part.lists(findings.cause):
        # One slip can stop good code from showing what it can do, and that must not be silent.
        if not score.right:
            doubt = doubt or "Nothing that it did could be credited, so a tutor will read the code."
        elif findings.verdict in CUT_SHORT and score.right <= score.tried / 2:
            doubt = doubt or "Its games ended too soon to judge it, so a tutor will read the code."
    if doubt:
        tried = score.right or meant
        suggested = None if findings.unjudged and not (value or tried) else value
        return Mark(None, suggested, part.points, found if doubt in found else f"{found} {doubt}")
    return Mark(value, value, part.points, reason)


def _earned(part: CodePart, findings: Findings) -> tuple[float, str]:
    if findings.passed:
        return _for_right_code(part, findings)
    score = (findings.scores or [Score(0, 0)])[0]
    cause, right, chances = findings.cause, score.right, score.tried
    if cause and part.lists(cause):
        value = _partial(part, part.causes[cause.label])
        return value, f"{cause.title}, for which the rubric gives {value:g}. {findings.summary}"
    if not right:
        return 0, findings.summary
    skill = (right / chances - score.baseline) / (1 - score.baseline)
    value = _partial(part, part.partial * max(0.01, skill))
    most = _partial(part, part.partial)
    return value, (
        f"{findings.summary} It was right on {right:,} of a sample of {chances:,} turns that "
        f"mattered, which earns {value:g} of at most {most:g} for faulty code."
    )


def _for_right_code(part: CodePart, findings: Findings) -> tuple[float, str]:
    reason = f"{findings.summary} That earns {part.correct:g}."
    growth = findings.growth
    if not part.efficient or growth is None:
        return part.correct, reason
    if growth.kind == "polynomial":
        degree = f"polynomial, of degree about {growth.degree:g}"
        return part.points, f"{reason} Its growth is {degree}, which earns {part.efficient:g}."
    if growth.kind == "exponential":
        return part.correct, f"{reason} Its growth is exponential, which loses {part.efficient:g}."
    return part.points if findings.brisk else part.correct, reason


def _partial(part: CodePart, share: float) -> float:
    """More than nothing unless the share is nothing, and always less than right code earns."""
    step = min(STEP, part.correct / 4)
    if not share or not step:
        return 0
    return min(part.correct - step, max(step, int(share * part.correct / step + 0.5) * step))


def _mark_written(part: WrittenPart, answer: Answer | None) -> Mark:
    if answer is None:
        return Mark(None, None, part.points, "The marker could not read this part.")
    suggested = None if answer.share is None else round(answer.share * part.points, 2)
    return Mark(suggested if answer.settled else None, suggested, part.points, answer.evidence)
