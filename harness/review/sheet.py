"""The class as the review's page needs it: a cell for each student and part."""

import hashlib
from typing import Any

from harness.model.assignment import CodePart, Part
from harness.model.marks import Result
from harness.model.records import Answer, Findings, Record
from harness.reports.words import verdict_words
from harness.workspace.gradebook import Gradebook


def standing(book: Gradebook, result: Result, label: str) -> dict[str, Any]:
    """The side of a cell that changes as marks are given."""
    mark, given = result.parts[label], book.tutor.given(result.record.id).get(label)
    return {"mark": mark.mark, "suggested": mark.suggested, "flag": mark.flag, "given": given}


def cell(book: Gradebook, result: Result, part: Part) -> dict[str, Any]:
    record, reason = result.record, result.parts[part.label].reason
    if isinstance(part, CodePart):
        shown = _code(record, reason)
    else:
        shown = _written(record.answers.get(part.label), reason)
    return standing(book, result, part.label) | shown


def _written(answer: Answer | None, reason: str) -> dict[str, Any]:
    if answer is None:
        return {"like": "", "title": "Not read", "text": "", "source": "", "evidence": [reason]}
    text = " ".join(answer.text.split())
    if answer.status == "unreadable":
        like = ""  # each must be looked at
    elif answer.group:
        like = f"group {answer.group}"
    else:
        like = text and _short(text.casefold(), answer.evidence)
    return {
        "like": like,
        "title": answer.status.replace("-", " ").capitalize(),
        "text": answer.text,
        "source": answer.source,
        "evidence": _distinct(answer.evidence, reason),
    }


def _code(record: Record, reason: str) -> dict[str, Any]:
    findings = record.headline
    title = verdict_words(findings)
    if record.headline.meant:
        like = ""  # the findings describe something other than the student's work
    elif findings.cause:
        like = _short(findings.cause.label, " ".join(findings.doubts))
    else:
        like = _short(findings.growth_kind, " ".join(findings.doubts)) if findings.passed else ""
    evidence = [" ".join(findings.doubts), reason, *_found(findings)]
    if record.headline.meant:
        evidence.append(f"{record.headline.meant.change} {record.headline.meant.findings.summary}")
    return {
        "like": like,
        "title": findings.cause.title if findings.cause else title,
        "text": findings.failure.traceback if findings.failure else "",
        "source": "",
        "evidence": _distinct(*evidence),
    }


def _found(findings: Findings) -> list[str]:
    return [
        findings.summary,
        findings.failure.message if findings.failure else "",
        findings.cause.evidence if findings.cause else findings.pattern,
    ]


def _distinct(*lines: str | None) -> list[str]:
    """Without the lines that another already says."""
    said = list(dict.fromkeys(line for line in lines if line))
    return [line for line in said if not any(line != other and line in other for other in said)]


def _short(*things: str | None) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:16]
