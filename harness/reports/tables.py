"""The class's marks for scripts (results.json) and for spreadsheets (marks.csv)."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict

from harness.model.assignment import Assignment
from harness.model.marks import Mark, Result
from harness.model.records import Findings, Record
from harness.model.values import untagged
from harness.reports.words import legible, number

# What results.json gives of a task's own details. Every failure has all of these keys.
DETAILS: dict[str, object] = {
    "moves": [],
    "student_starts": False,
    "best": [],
    "worth": None,
    "best_worth": None,
}
ADVERSARY = ("case", "moves", "student_starts", "total", "guaranteed")


def results_json(results: Sequence[Result], assignment: Assignment) -> str:
    """One submission a line, with no timings, so that two runs can be compared line by line."""
    lines = ",\n".join(json.dumps(_submission(result)) for result in results)
    name = json.dumps(assignment.name)
    return f'{{"format": 1, "assignment": {name}, "submissions": [\n{lines}\n]}}\n'


def marks_csv(results: Sequence[Result], assignment: Assignment) -> str:
    labels = [part.label for part in assignment.parts]
    sheet = io.StringIO()
    sheet.write("\ufeff")  # without it, Excel does not read the file as UTF-8
    writer = csv.writer(sheet)
    before = ["id", "name", "verdict", "growth", "diagnosis"]
    after = ["late_penalty", "total", "out_of", "waiting", "flagged"]
    writer.writerow(map(_cell, before + labels + after))
    for result in results:
        record, found, marks = result.record, result.record.headline, result.parts
        cause = found.cause.label if found.cause else None
        lost = result.penalty.share * result.out_of if result.penalty else None
        unmarked = [label for label in labels if marks[label].mark is None]
        waiting = " ".join([*unmarked, "late_penalty"] if result.untimed else unmarked)
        flagged = " ".join(label for label in labels if marks[label].flag)
        who = [record.id, record.name, found.verdict, found.growth_kind, cause]
        figures = [*(marks[label].mark for label in labels), lost, result.total, result.out_of]
        writer.writerow(map(_cell, [*who, *figures, waiting, flagged]))
    return sheet.getvalue()


def _cell(value: str | float | None) -> str | float | None:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(value, str):
        return _number(value)
    text = legible(value).replace("\t", " ").replace("\n", " ")
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _number(value: float | None) -> float | None:
    return None if value is None else number(value)


def _submission(result: Result) -> dict[str, object]:
    record, penalty, repaired = result.record, result.penalty, result.record.headline.repaired
    return {
        "id": record.id,
        "name": record.name,
        **_findings(record.headline),
        "parts": {label: _part(mark, record, label) for label, mark in result.parts.items()},
        "penalty": penalty and {"share": _number(penalty.share), "reason": penalty.reason},
        "untimed": result.untimed or None,
        "total": _number(result.total),
        "out_of": _number(result.out_of),
        "meant": repaired and {"change": repaired.change, **_findings(repaired.findings)},
        "notes": record.notes,
        "submitted": record.submitted,
    }


def _findings(findings: Findings) -> dict[str, object]:
    growth = findings.growth if findings.growth_kind else None
    failure, adversary = findings.failure, findings.details.get("adversary")
    return {
        "verdict": findings.verdict,
        "growth": findings.growth_kind,
        "degree": growth and growth.degree,
        "within": growth and growth.within,
        "costly_line": {"file": growth.file, "line": growth.line}
        if growth and growth.line
        else None,
        "moves_judged": findings.moves_judged,
        "diagnosis": findings.cause and findings.cause.label,
        "summary": findings.summary,
        "failure": failure
        and {
            "case": untagged(failure.case),
            **{key: untagged(failure.details.get(key, usual)) for key, usual in DETAILS.items()},
            "message": failure.message,
            "file": failure.file or None,
            "line": failure.line or None,
        },
        "mend": findings.mend and asdict(findings.mend),
        "adversary": adversary and {key: untagged(adversary[key]) for key in ADVERSARY},
        "failed_tests": findings.details.get("failed_tests"),
        "abilities": findings.abilities,
        "doubt": " ".join(findings.doubts) or None,
        "advice": findings.advice,
    }


def _part(mark: Mark, record: Record, label: str) -> dict[str, object]:
    part: dict[str, object] = {
        "mark": _number(mark.mark),
        "suggested": _number(mark.suggested),
        "out_of": _number(mark.out_of),
        "reason": mark.reason,
        "by_tutor": mark.by_tutor,
        "comment": mark.comment,
        "criteria": [{"text": each.text, "points": number(each.points)} for each in mark.ticked],
        "flag": mark.flag,
    }
    if found := record.findings.get(label):
        part |= _findings(found)
    if answer := record.answers.get(label):
        example = answer.example and [_number(value) for value in answer.example]
        part |= {"status": answer.status, "example": example, "source": answer.source}
    return part
