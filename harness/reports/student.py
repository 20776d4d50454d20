"""A student's own page. It is handed only what that student may see."""

from dataclasses import replace

from harness.model.assignment import Assignment
from harness.model.marks import Result
from harness.model.records import Findings
from harness.reports.pages import template
from harness.reports.plot import growth_plot

MOST_FILES = 8


def student_page(result: Result, assignment: Assignment, practice: bool = False) -> str:
    """With `practice`, the page is a self-check, and its marks are only those to expect."""
    record = result.record
    parts = {part.label: part for part in assignment.parts}
    marks = {
        # The marker's suggestion is for the tutor, who may not follow it.
        label: replace(mark, flag="", earlier=None, suggested=mark.suggested if practice else None)
        for label, mark in result.parts.items()
    }
    for label, found in record.findings.items():
        if found.verdict == "marker-error" and not practice:
            marks[label] = replace(marks[label], reason="")
    return template("student.html").render(
        assignment=assignment,
        practice=practice,
        name=record.name,
        id=record.id,
        parts=parts,
        marks=marks,
        total=result.total,
        out_of=result.out_of,
        so_far=[mark for mark in marks.values() if mark.mark is not None],
        penalty=result.penalty,
        checked=[
            (part, _for_student(record.findings[part.label])) for part in assignment.code_parts
        ],
        answers={
            label: answer
            for label, answer in record.answers.items()
            if answer.text and label in parts
        },
        files=list(record.code.items())[:MOST_FILES],
        more_files=max(0, len(record.code) - MOST_FILES),
        growth_plot=growth_plot,
    )


def _for_student(findings: Findings) -> Findings:
    """An error of the marker's own may name its files, so nothing of it is passed on."""
    if findings.verdict == "marker-error":
        summary = "The marker could not check this code. That is no fault of yours."
        return Findings(findings.verdict, summary)
    meant = findings.meant and replace(
        findings.meant, findings=_for_student(findings.meant.findings)
    )
    return replace(findings, doubts=(), meant=meant)
