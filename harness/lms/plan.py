"""Decides which rows get a mark, and accounts for every student who gets none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from harness.lms.cells import grade
from harness.lms.columns import number
from harness.lms.match import label, match
from harness.lms.sheet import Sheet, Student
from harness.marking.dates import readings
from harness.marking.late import SheetTime
from harness.model.marks import Result
from harness.model.records import Record

UNFINISHED = "Not filled, unfinished (these parts wait: run grade review)"
DOUBTFUL = "Not filled, no sure match (settle with --pair ID=SHEET_ID)"
CLOSED = "Not filled, closed in the LMS"
UNTIMED = "Not filled, lateness unknown"
ONLY_MARKED = "Marked, but not in the sheet"
ONLY_SHEET = "In the sheet, but with no hand-in"
REPLACED = "Filled, replacing another grade"
PENALISED = "Filled, less a late penalty"
UNPENALISED = "Filled, late according to the LMS but NOT penalised here"
DRAFT = "Filled, though the LMS calls the hand-in a draft"


@dataclass(frozen=True)
class Plan:
    filled: dict[Student, Result]
    lists: dict[str, list[str]]  # under each heading, students for the tutor to know about


def plan_export(
    sheet: Sheet,
    results: Sequence[Result],
    penalising: bool,
    pairs: Sequence[tuple[str, str]] = (),
) -> Plan:
    """`penalising` is whether the course has a late policy."""
    by_id = {result.record.id: result for result in results}
    records = [result.record for result in results]
    matching = match(sheet, records, pairs)
    lists = defaultdict(list)
    filled = {}
    for student, record in matching.rows.items():
        result, who = by_id[record.id], label(student)
        waiting = [key for key, part in result.parts.items() if part.mark is None or part.flag]
        if waiting:
            lists[UNFINISHED].append(f"{who}: {', '.join(waiting)}")
        elif student.closed:
            lists[CLOSED].append(f"{who}: {student.closed}")
        elif result.untimed:
            written = f" ({student.submitted})" if student.submitted else ""
            lists[UNTIMED].append(f"{who}{written}: {result.untimed}")
        else:
            filled[student] = result
            old, new = sheet.grade_of(student), grade(result, student)
            if old and number(old) != float(new):
                lists[REPLACED].append(f"{who}: {old} becomes {new}")
            if result.penalty:
                lists[PENALISED].append(f"{who}: {result.penalty.share * 100:g}%")
            if (record.late or student.late) and not (penalising and record.submitted):
                lists[UNPENALISED].append(who)
            if student.draft:
                lists[DRAFT].append(who)
    placed = {record.id for record in matching.rows.values()}
    for record in records:
        if record.id in matching.doubts:
            lists[DOUBTFUL].append(f"{label(record)}: {matching.doubts[record.id]}")
        elif record.id not in placed:
            lists[ONLY_MARKED].append(label(record))
    absent = (s for s in sheet.students if s not in matching.rows and s not in matching.suspected)
    lists[ONLY_SHEET] = list(map(label, absent))
    return Plan(filled, {title: who for title, who in sorted(lists.items(), reverse=True) if who})


def sheet_times(
    sheet: Sheet, records: Sequence[Record], pairs: Sequence[tuple[str, str]] = ()
) -> dict[str, list[SheetTime]]:
    """By id, the times that the sheet gives: one for each row, so several for a group."""
    times = defaultdict(list)
    for student, record in match(sheet, records, pairs).rows.items():
        if student.submitted is None:
            continue
        written = student.submitted.strip("- ")
        # A date alone would pass for the end of that day.
        submitted = sorted(readings(written)) if ":" in written else []
        granted = map(readings, student.deadlines)
        deadlines = [min(each) if len(each) == 1 else None for each in granted]
        times[record.id].append(SheetTime(written, submitted, deadlines))
    return dict(times)
