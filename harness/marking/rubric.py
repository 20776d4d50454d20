"""Turns findings into marks by the rubric."""

from dataclasses import replace

from harness.model.assignment import Assignment, CodePart, WrittenPart
from harness.model.marks import Mark, Result
from harness.model.records import Answer, Findings, Record, Score
from harness.model.words import counted

STEP = 0.5  # partial credit comes in steps of this
LUCK = 0.15  # guessing can come this far from its usual score towards a perfect one
LIMITS = ("timeout", "memory")
CUT_SHORT = ("crash", "illegal-move", *LIMITS)


def mark_record(record: Record, assignment: Assignment) -> Result:
    parts = {}
    for part in assignment.parts:
        if isinstance(part, CodePart):
            mark = mark_code(part, record.findings[part.label])
        else:
            mark = _mark_written(part, record.answers.get(part.label))
        # A part that is worth nothing needs no tutor.
        parts[part.label] = mark if part.points else replace(mark, mark=0, suggested=0)
    return Result(record, parts)


def mark_code(part: CodePart, findings: Findings) -> Mark:
    """A mark that waits gives its findings and its doubts, and promises the student no number."""
    if findings.verdict == "marker-error":
        return Mark(None, None, part.points, findings.summary)
    repaired, said = findings.repaired, findings.summary
    judged = repaired.findings if repaired and not findings.mend else findings
    value, reason = _for_right_code(part, judged) if judged.passed else _for_faulty(part, judged)
    doubts = [*findings.doubts] or _own_doubts(part, findings, value)
    if not doubts:
        return Mark(value, value, part.points, reason)
    if repaired:
        said = f"As handed in: {said} {repaired.change} Then: {repaired.findings.summary}"
    # A suggestion must be safe to accept unread.
    unsafe = judged.unjudged and not (value and is_explained(part, judged))
    said = " ".join([said, *(doubt for doubt in doubts if doubt not in said)])
    return Mark(None, None if unsafe else value, part.points, said)


def is_explained(part: CodePart, findings: Findings) -> bool:
    """Whether faulty code has a share for its cause or its mend, and not just for its score."""
    return findings.mend is not None or part.share_for(findings.cause) is not None


def _is_final(part: CodePart, findings: Findings) -> bool:
    """Whether the cause decides alone: the config gave its share, or it means no attempt."""
    cause = findings.cause
    return cause is not None and (cause.label in part.final_causes or part.share_for(cause) == 0)


def _own_doubts(part: CodePart, findings: Findings, value: float | None) -> list[str]:
    """One slip can stop good code from showing what it can do, and that must not be silent."""
    if findings.repaired:
        return ["Whether the change is allowed is for a tutor to say."]
    if value is None and findings.growth and findings.growth.only_moves:
        return [
            f"It exceeds {part.within} only by moving or copying items. A tutor decides whether "
            "that counts.",
        ]
    if value is None:
        return ["Its growth was not established."]
    if findings.verdict == "load-error" and not _is_final(part, findings):
        return ["It does not load, so a tutor will read the code."]
    if findings.passed or is_explained(part, findings):
        return []
    if not value:
        return ["Nothing that it did could be credited, so a tutor will read the code."]
    whole = any(score.right == score.tried > 0 for score in findings.scores)
    right, tried = _totals(findings)
    if findings.unjudged and findings.verdict in LIMITS:
        return ["It met a limit and was never seen to be wrong, so a tutor will read the code."]
    if findings.verdict in CUT_SHORT and right <= tried / 2 and not whole:
        return ["It stopped too often to be judged, so a tutor will read the code."]
    return []


def _for_right_code(part: CodePart, findings: Findings) -> tuple[float | None, str]:
    reason, growth = f"{findings.summary} That earns {part.correct:g}.", findings.growth
    if not part.efficient:
        return part.correct, reason
    if growth is None or growth.kind is None or growth.only_moves:
        return None, reason
    if growth.kind == "exponential":
        return part.correct, f"{reason} Its growth is exponential, which loses {part.efficient:g}."
    if growth.within is None:
        degree = f"polynomial, of degree about {growth.degree or 0:g}"
        return part.points, f"{reason} Its growth is {degree}, which earns {part.efficient:g}."
    if growth.within:
        return (
            part.points,
            f"{reason} Its growth is within {part.within}, which earns {part.efficient:g}.",
        )
    return (
        part.correct,
        f"{reason} It grows faster than {part.within}, which loses {part.efficient:g}.",
    )


def _for_faulty(part: CodePart, findings: Findings) -> tuple[float, str]:
    """The best that its cause or its mend gives, or else what its score does."""
    cause, mend, summary = findings.cause, findings.mend, findings.summary
    if findings.share is not None and not _is_final(part, findings):
        value = min(round(findings.share * part.correct, 2), max(0, part.correct - 0.01))
        return value, f"{summary} That earns {value:g}."
    by_score, scored = _by_score(replace(part, partial=0) if mend else part, findings)
    offers = []
    if cause and (share := part.share_for(cause)) is not None:
        value = _partial(part, share)
        offers.append((value, f"{cause.title}, for which the rubric gives {value:g}. {summary}"))
    if mend and not _is_final(part, findings):
        value = _partial(part, part.mends[mend.edits > 1])
        edits = f"{mend.edits} small changes" if mend.edits > 1 else "One small change"
        offers.append((value, f"{summary} {edits} would put it right, which earns {value:g}."))
    # What is wholly right, such as a test or one function of two, keeps its share.
    if not offers or (len(findings.scores) > 1 and mend and by_score > offers[-1][0]):
        offers.append((by_score, f"{summary} {scored}".strip()))
    return max(offers, key=lambda offer: offer[0])


def _by_score(part: CodePart, findings: Findings) -> tuple[float, str]:
    scores = findings.scores or (Score(0, 0),)
    whole = sum(score.right == score.tried > 0 for score in scores) if len(scores) > 1 else 0
    if whole == len(scores):  # it went wrong somewhere, so it cannot have all the points
        return _partial(part, part.partial), ""
    skill = sum(_skill(score) for score in scores if len(scores) == 1 or score.right < score.tried)
    value = round(part.correct * whole / len(scores), 2)
    rest = replace(part, correct=part.correct - value)
    more = _partial(rest, part.partial * skill / (len(scores) - whole))
    value = max(value, min(value + more, _partial(part, part.partial)))
    right, tried = _totals(findings)
    if len(scores) > 1:
        return value, f"That earns {value:g}."
    if not right:
        return 0, ""
    used = counted(tried, part.task.WORDING.scored)
    return value, (
        f"It was right on {right:,} of the {used} used for partial "
        f"credit; doing nothing or guessing gets about {round(scores[0].baseline * tried):,}. "
        f"That earns {value:g} of at most {_partial(part, part.partial):g} for faulty code."
    )


def _skill(score: Score) -> float:
    """0 for the score of doing nothing or guessing, and 1 for a perfect one."""
    if not score.tried or score.baseline >= 1:
        return 0
    skill = (score.right / score.tried - score.baseline) / (1 - score.baseline)
    return skill if skill > LUCK else 0


def _totals(findings: Findings) -> tuple[int, int]:
    return sum(s.right for s in findings.scores), sum(s.tried for s in findings.scores)


def _partial(part: CodePart, share: float) -> float:
    """More than nothing unless the share is nothing, and always less than right code earns."""
    step = min(STEP, part.correct / 4)
    if not share or not step:
        return 0
    return round(
        min(part.correct - step, max(step, int(share * part.correct / step + 0.5) * step)), 2
    )


def _mark_written(part: WrittenPart, answer: Answer | None) -> Mark:
    if answer is None:
        return Mark(None, None, part.points, "The marker could not read this part.")
    suggested = None if answer.share is None else round(answer.share * part.points, 2)
    return Mark(suggested if answer.settled else None, suggested, part.points, answer.evidence)
