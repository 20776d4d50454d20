"""What the page shows for one student and one part, and which entries are marked together."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from harness.model.assignment import CodePart, Part
from harness.model.marks import EarlierMark, Mark, Result
from harness.model.records import Answer, Record
from harness.model.words import about_the_code
from harness.reports.mistakes import mistake_of
from harness.reports.words import legible, verdict_words
from harness.review.marks import fingerprint, version
from harness.review.names import Mask


@dataclass(frozen=True)
class Work:
    title: str
    evidence: list[str]
    text: str = ""  # a written answer
    source: str = ""  # the file that holds it
    likeness: object = None  # equal for work that deserves the same mark for the same reason


def entry(
    result: Result, part: Part, key: str, own: Callable[[str], str], anyone: Callable[[str], str]
) -> dict[str, object]:
    """`own` masks this student's name. `anyone` masks every name, as a comment can hold any."""
    record, mark = result.record, result.parts[part.label]
    if isinstance(part, CodePart):
        work = _code(record, part, mark)
    else:
        work = _written(record.answers.get(part.label), mark)
    like = fingerprint(part.label, work.likeness or key, mark.suggested)
    return {
        "version": version(result, part.label),
        "like": like,  # equal for like work, whatever marks it has been given
        "group": fingerprint(like, replace(mark, reason="")),  # and with equal marks and comments
        "title": own(work.title),
        "evidence": [own(legible(line)) for line in work.evidence],
        "text": own(legible(work.text)),
        "file": record.originals.index(work.source) if work.source in record.originals else None,
        "mark": mark.mark,
        "suggested": mark.suggested,
        "by_tutor": mark.by_tutor,
        "comment": anyone(mark.comment),
        "flag": anyone(mark.flag),
        "earlier": mark.earlier and _earlier(mark.earlier, anyone),
    }


def _earlier(earlier: EarlierMark, anyone: Callable[[str], str]) -> EarlierMark:
    """Why it does not count can name someone who is not in the class to be masked."""
    if earlier.names_a_student and isinstance(anyone, Mask):
        earlier = replace(earlier, why="It was given under another id or name.")
    return replace(earlier, comment=anyone(earlier.comment))


def _written(answer: Answer | None, mark: Mark) -> Work:
    if answer is None:
        return Work("Not read", [mark.reason])
    return Work(
        answer.status.replace("-", " ").capitalize(),
        _distinct(answer.evidence, mark.reason),
        answer.text,
        answer.source,
        likeness=answer.group and answer.status != "unreadable" and (answer.status, answer.group),
    )


def _code(record: Record, part: CodePart, mark: Mark) -> Work:
    """Code is grouped by its mistake, as on the class page, unless it has doubts of its own."""
    findings, likeness = record.findings[part.label], None
    cause, failure = findings.cause, findings.failure
    mistake, title = mistake_of(part, findings)
    doubts = [doubt for doubt in findings.doubts if not (failure and failure.message in doubt)]
    is_plain = not findings.unjudged or (findings.passed and failure)
    if is_plain and not findings.repaired and (failure or (findings.passed and not doubts)):
        likeness = fingerprint(findings.verdict, mistake, findings.growth_kind, doubts)
    elif record.code and not findings.unjudged:  # it must be read, so only a copy is like it
        likeness = fingerprint(record.code, findings.verdict, findings.doubts)
    evidence = _distinct(
        *findings.doubts,
        mark.reason,
        "" if findings.verdict == "no-submission" else findings.summary,
        cause.evidence if cause else findings.pattern,
    )
    evidence = [*map(about_the_code, evidence)]
    return Work(title or verdict_words(findings), evidence, likeness=likeness)


def _distinct(*lines: str) -> list[str]:
    """Without the lines that another already says."""
    said = list(dict.fromkeys(line for line in lines if line))
    return [line for line in said if not any(line != other and line in other for other in said)]
