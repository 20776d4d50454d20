"""What the page shows for one student and one part, and which entries are marked together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from harness.marking.tutor_words import Event
from harness.model.assignment import CodePart, Part
from harness.model.marks import Mark, Result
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
    result: Result, part: Part, key: str, history: list[Event], mask: Mask | None
) -> dict[str, object]:
    """`mask` is None while names are shown."""
    record, mark = result.record, result.parts[part.label]
    theirs: Callable[[str], str] = mask or str
    ours: Callable[[str], str] = mask.ours if mask else str
    if isinstance(part, CodePart):
        work = _code(record, part, mark)
    else:
        work = _written(record.answers.get(part.label), mark)
    like = fingerprint(part.label, work.likeness or key, mark.suggested)
    earlier = mark.earlier and replace(mark.earlier, comment=theirs(mark.earlier.comment))
    if mask and earlier and earlier.names_a_student:  # who may not be in the class to be masked
        earlier = replace(earlier, why="It was given under another id or name.")
    return {
        "version": version(result, part.label),
        "like": like,  # equal for like work, whatever marks it has been given
        "group": fingerprint(like, replace(mark, reason="", given="")),  # and marked alike too
        "title": ours(work.title),
        "evidence": [ours(legible(file_titled(line, record, mask))) for line in work.evidence],
        "text": theirs(legible(work.text)),
        "file": record.originals.index(work.source) if work.source in record.originals else None,
        "mark": mark.mark,
        "suggested": mark.suggested,
        "by_tutor": mark.by_tutor,
        "ticked": [criterion.id for criterion in mark.ticked],
        "follows": mark.follows,
        "comment": theirs(mark.comment),
        "comment_version": fingerprint(mark.comment),  # the same whether or not it is masked
        "flag": theirs(mark.flag),
        "earlier": earlier,
        "history": [replace(event, what=theirs(event.what)) for event in history],
    }


def file_title(name: str, number: int, mask: Mask | None) -> str:
    """A file can be named after a nickname or initials, so a hidden one keeps only its type."""
    path = PurePosixPath(name)
    if mask and mask.is_ours(path.name):
        return path.name
    if mask:
        is_type = path.suffix[1:].isalnum() and len(path.suffix) <= 6
        return f"file-{number + 1}{path.suffix * is_type}"
    return " ".join(legible(name).split())


def file_titled(text: str, record: Record, mask: Mask | None) -> str:
    """The text, with the student's documents called what their tabs are."""
    names = [name for name in record.originals if mask and "." in name]
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, file_title(name, record.originals.index(name), mask))
    return text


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
