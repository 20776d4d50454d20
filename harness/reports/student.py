"""A student's own page. It is handed only what that student may see."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial

from harness.model.assignment import Assignment, CodePart
from harness.model.faults import Fault
from harness.model.marks import Result
from harness.model.records import Findings, Record
from harness.model.words import say_line
from harness.reports.growth import growth_sentences, growth_shown, growth_title
from harness.reports.highlight import Note
from harness.reports.lines import Line, changes, fault_line, mend_lines
from harness.reports.pages import template
from harness.reports.plot import growth_plot
from harness.reports.trace import line_text, place, traced_code
from harness.reports.words import tone

MOST_FILES = 8


@dataclass(frozen=True)
class _Section:
    """One code part, with the lines that it points at."""

    part: CodePart
    findings: Findings
    fault: Line | None
    mended: list[Line]


def student_page(result: Result, assignment: Assignment, practice: bool = False) -> str:
    """With `practice`, the page is a self-check: its marks are those to expect, and it names the
    line of a mend but never the change.
    """
    record = result.record
    parts = {part.label: part for part in assignment.parts}
    marks = {
        # The marker's suggestion is for the tutor, who may not follow it.
        label: replace(
            mark, flag="", given="", earlier=None, suggested=mark.suggested if practice else None
        )
        for label, mark in result.parts.items()
    }
    for label, found in record.findings.items():
        if found.verdict == "marker-error" and not practice:
            marks[label] = replace(marks[label], reason="")
    sections = [_section(part, record, practice) for part in assignment.code_parts]
    # The mark's own reason says that code is missing, and there is no more to tell.
    sections = [each for each in sections if each.findings.verdict != "no-submission"]
    notes = _notes(sections, record)
    faulty = {each.part.task.file for each in sections if tone(each.findings) in ("bad", "slow")}
    unfolded = {*notes, *faulty} & record.code.keys()
    files = sorted(record.code, key=lambda file: file not in unfolded)[:MOST_FILES]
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
        untimed=bool(result.untimed),
        sections=sections,
        answers={
            label: answer
            for label, answer in record.answers.items()
            if answer.text and label in parts
        },
        files=files,
        code=record.code,
        notes=notes,
        notebooks=list(record.origins),
        unfolded=unfolded,
        changes=changes,
        traced_code=partial(traced_code, record),
        line_text=partial(line_text, record),
        place=partial(place, record),
        growth_plot=growth_plot,
        growth_sentences=growth_sentences,
        growth_shown=growth_shown,
        growth_title=growth_title,
    )


def _section(part: CodePart, record: Record, practice: bool) -> _Section:
    found = _for_student(record.findings[part.label], practice)
    return _Section(part, found, fault_line(found.failure, record), mend_lines(found.mend, record))


def _for_student(findings: Findings, practice: bool) -> Findings:
    """An error of the marker's own may name its files, so nothing of it is passed on."""
    if findings.verdict == "marker-error":
        summary = "The marker could not check this code. That is no fault of yours."
        return Findings(findings.verdict, summary)
    repaired, mend = findings.repaired, findings.mend
    return replace(
        findings,
        doubts=(),
        repaired=repaired and replace(repaired, findings=_for_student(repaired.findings, practice)),
        mend=replace(mend, diff="") if mend and (practice or mend.is_guess) else mend,
    )


def _notes(sections: list[_Section], record: Record) -> dict[str, list[Note]]:
    """What each file's listing says beside its lines."""
    notes = defaultdict(list)

    def add(line: Line, section: _Section, text: str) -> None:
        label = f"({section.part.label}) " if len(sections) > 1 else ""
        cell = f" ({line.place})" if line.file in record.origins else ""
        notes[line.file].append(Note(line.number, f"{label}{text}{cell}", line.column))

    for section in sections:
        if section.fault and (failure := section.findings.failure):
            said = {
                Fault.FORBIDDEN: "This uses something forbidden",
                Fault.ERROR: f"{failure.raised} here",
            }
            add(section.fault, section, said.get(failure.fault or Fault.DIED, "It stopped here"))
        if (growth := section.findings.growth) and growth.file in record.code:
            place = say_line(growth.file, growth.line, record.origins)
            add(Line(growth.file, growth.line, place), section, "Most of the work is done here")
        for line in section.mended:
            add(line, section, "Look for a slip here")
    return dict(notes)
