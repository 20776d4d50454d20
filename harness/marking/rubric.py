"""Turns findings into marks by the rubric."""

from dataclasses import replace

from harness.model.assignment import Assignment, CodePart, WrittenPart
from harness.model.faults import LIMITS
from harness.model.marks import Mark, Result
from harness.model.records import Answer, Findings, Kind, Record, Score
from harness.model.words import counted

STEPS = 6  # credit for being partly right comes in so many steps, so that the seed seldom moves it
LUCK = 0.15  # guessing can come this far from its usual score towards a perfect one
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
    if findings.mend and findings.mend.is_guess:
        findings = replace(findings, mend=None)
    repaired, said = findings.repaired, findings.summary
    judged = repaired.findings if repaired else findings
    value, reason = _for_right_code(part, judged) if judged.passed else _for_faulty(part, judged)
    if repaired and findings.mend and (mended := _for_faulty(part, findings))[0] >= (value or 0):
        judged, (value, reason) = findings, mended
    doubts = [*findings.doubts] or _own_doubts(part, findings, value)
    if not doubts:
        return Mark(value, value, part.points, reason)
    if repaired:
        said = f"As handed in: {said} {repaired.change} Then: {repaired.findings.summary}"
    if findings.verdict == "no-submission" and any(part.task.file in doubt for doubt in doubts):
        said = ""  # the doubt says the same, and more
    # A suggestion must be safe to accept unread.
    unsafe = judged.unjudged and not (value and is_explained(part, judged))
    unsafe = unsafe or not (value or judged.passed or _earns_nothing(part, judged))
    said = " ".join([said, *(doubt for doubt in doubts if doubt not in said)]).strip()
    return Mark(None, None if unsafe else value, part.points, said)


def is_explained(part: CodePart, findings: Findings) -> bool:
    """Whether faulty code has a share for its cause or its mend, and not just for its score."""
    return findings.mend is not None or part.share_for(findings.cause) is not None


def _is_final(part: CodePart, findings: Findings) -> bool:
    """Whether the cause decides alone: the config gave its share, or it means no attempt."""
    cause = findings.cause
    return cause is not None and (
        part.label_for(cause) in part.final_causes or part.share_for(cause) == 0
    )


def _earns_nothing(part: CodePart, findings: Findings) -> bool:
    """Whether 0 is known to be due: for no attempt, or where the rubric itself says so."""
    cause, mend = findings.cause, findings.mend
    if findings.verdict == "no-submission" or _is_final(part, findings):
        return True
    if cause and cause.no_attempt:
        return True
    mends = [part.mends[mend.edits > 1]] if mend else part.mends
    return findings.verdict != "forbidden" and not (part.correct and any([part.partial, *mends]))


def _keeps_bug(findings: Findings) -> bool:
    return any(score.keeps_bug for score in findings.scores)


def _own_doubts(part: CodePart, findings: Findings, value: float | None) -> list[str]:
    """One slip can stop good code from showing what it can do, and that must not be silent."""
    if findings.repaired:
        return ["It does better after a change by the marker, so a tutor decides what it earns."]
    if value is None and findings.growth and findings.growth.only_moves:
        return [
            f"It exceeds {part.within} only by moving or copying items. A tutor decides whether "
            "that counts.",
        ]
    if value is None:
        return ["Its growth was not established."]
    if findings.verdict == "load-error" and not _is_final(part, findings):
        return ["It does not load, so a tutor will read the code."]
    if findings.passed:
        return []
    if is_explained(part, findings) and (value or _earns_nothing(part, findings)):
        return []
    if not value and _keeps_bug(findings):
        return ["It still goes wrong wherever the starter does, so a tutor will read the code."]
    if not value:
        return ["It earned no partial credit, so a tutor will read the code."]
    whole = any(s.right == s.tried > 0 or _whole_kinds(s) for s in findings.scores)
    right, tried = _totals(findings)
    if findings.unjudged and findings.verdict in LIMITS:
        return [
            "It ran out of time or memory, but gave no wrong answer, so a tutor will read the code."
        ]
    if findings.verdict in CUT_SHORT and right <= tried / 2 and not whole:
        return [
            "It crashed or met a limit on too many cases to be judged, so a tutor will read the "
            "code."
        ]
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
    """The best that its cause, its mend or its score gives."""
    cause, mend, summary = findings.cause, findings.mend, findings.summary
    offers, is_final = [], _is_final(part, findings)
    if findings.share is not None and not is_final:
        value = _points(part, findings.share)
        return value, f"{summary} That earns {value:g}."
    if _keeps_bug(findings) and not is_final:
        return 0, summary
    if cause and (share := part.share_for(cause)) is not None:
        value = _points(part, share)
        offers.append((value, f"{cause.title}, for which the rubric gives {value:g}. {summary}"))
    if mend and not is_final:
        value = _points(part, part.mends[mend.edits > 1])
        edits = f"{mend.edits} small changes" if mend.edits > 1 else "One small change"
        offers.append((value, f"{summary} {edits} would put it right, which earns {value:g}."))
    # A cause's share replaces the estimate from the score. A mend only ever adds an offer.
    if not offers or (mend and not is_final):
        value, scored = _by_score(part, findings)
        offers.append((value, f"{summary} {scored}".strip()))
    return max(offers, key=lambda offer: offer[0])


def _by_score(part: CodePart, findings: Findings) -> tuple[float, str]:
    """Of several scores, each that is wholly right keeps its share, even beyond `partial`."""
    scores = findings.scores or (Score(0, 0),)
    whole = [score for score in scores if score.right == score.tried > 0]
    if len(whole) == len(scores):  # it went wrong somewhere, so it cannot have all the points
        return _points(part, part.partial), ""
    rest = sum(_credit(score, part.partial) for score in scores if score not in whole)
    share = max(len(whole) / len(scores), min(part.partial, (len(whole) + rest) / len(scores)))
    value = _points(part, share)
    if len(scores) > 1:
        return value, f"That earns {value:g}."
    most = _points(part, part.partial)
    earns = f"That earns {value:g} of at most {most:g} for faulty code."
    return value, f"{_say_score(scores[0], part.task.WORDING.scored)} {earns}" if value else ""


def _credit(score: Score, most: float) -> float:
    """The share of each kind that is wholly right, and of the rest by how far it beats guessing."""
    if not score.tried or score.baseline >= 1:
        return 0
    kinds = score.kinds or [Kind("", 1, score.right, score.tried, free=True)]
    whole = _whole_kinds(score)
    right = sum(kind.share * kind.right / kind.tried for kind in kinds if kind.tried)
    skill = (right - score.baseline) / (1 - score.baseline)
    steps = int(STEPS * skill + 0.5) if skill > LUCK else 0
    return min(most, whole + max(0, most - whole) * steps / STEPS)


def _whole_kinds(score: Score) -> float:
    return sum(k.share for k in score.kinds if k.right == k.tried > 0 and not k.free)


def _say_score(score: Score, noun: str) -> str:
    if len(score.kinds) > 1:
        kinds = (f"{k.right:,} of {k.tried:,} {k.name} ({k.share:.0%})" for k in score.kinds)
        return (
            f"Each kind of {noun} has its own share of the credit. "
            f"It was right on {'; '.join(kinds)}."
        )
    return (
        f"It was right on {score.right:,} of the {counted(score.tried, noun)} used for partial "
        f"credit; doing nothing or guessing gets about {round(score.baseline * score.tried):,}."
    )


def _totals(findings: Findings) -> tuple[int, int]:
    return sum(s.right for s in findings.scores), sum(s.tried for s in findings.scores)


def _points(part: CodePart, share: float) -> float:
    """Exact to the hundredth, and always less than right code earns."""
    return round(min(share * part.correct, max(0, part.correct - 0.01)), 2)


def _mark_written(part: WrittenPart, answer: Answer | None) -> Mark:
    if answer is None:
        return Mark(None, None, part.points, "The marker could not read this part.")
    share, points = answer.share, part.points
    suggested = None if share is None else min(points, round(share * points, 2))
    return Mark(suggested if answer.settled else None, suggested, points, answer.evidence)
