"""Decides which rows get a mark, and accounts for every student who gets none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.lms.cells import grade
from harness.lms.columns import number
from harness.lms.match import label, match
from harness.lms.sheet import Sheet, Student
from harness.marking.dates import readings
from harness.marking.late import LatePolicy, extended_students, extension, penalty
from harness.model.errors import UserError
from harness.model.marks import Result

UNFINISHED = "Not filled, unfinished (see grade review)"
DOUBTFUL = "Not filled, no sure match (settle with --pair ID=SHEET_ID)"
CLOSED = "Not filled, closed in the LMS"
UNTIMED = "Not filled, lateness unknown (download the worksheet afresh, in English)"
SHARED = "Not filled, an extension fits several students (give it by id)"
ONLY_MARKED = "Marked, but not in the sheet"
ONLY_SHEET = "In the sheet, but with no hand-in"
REPLACED = "Filled, replacing another grade"
PENALISED = "Filled, less a late penalty from the sheet's times (marks.csv is without it)"
UNPENALISED = "Filled, late according to the LMS but NOT penalised here"
DRAFT = "Filled, though the LMS calls the hand-in a draft"


@dataclass(frozen=True)
class Plan:
    filled: dict[Student, Result]
    lists: dict[str, list[str]]  # under each heading, students for the tutor to know about


def plan_export(
    sheet: Sheet,
    results: Sequence[Result],
    policy: LatePolicy | None,
    pairs: Sequence[tuple[str, str]] = (),
) -> Plan:
    by_id = {result.record.id: result for result in results}
    records = [result.record for result in results]
    matching = match(sheet, records, pairs)
    if not matching.rows and not matching.doubts:
        raise UserError(
            f"No student in {sheet.table.path} matches a submission. Check that it is this class's "
            "sheet, and download it with the students' names and ids."
        )
    extended = extended_students(policy, records).values() if policy else ()
    shared = {id for ids in extended if len(ids) > 1 for id in ids}
    lists = defaultdict(list)
    filled = {}
    for student, record in matching.rows.items():
        result, who = by_id[record.id], label(student)
        waiting = [key for key, part in result.parts.items() if part.mark is None or part.flag]
        if waiting:
            lists[UNFINISHED].append(f"{who}: {', '.join(waiting)}")
        elif student.closed:
            lists[CLOSED].append(f"{who}: {student.closed}")
        elif record.id in shared:
            lists[SHARED].append(who)
        elif (timed := _timed(result, student, policy)) is None:
            lists[UNTIMED].append(f"{who}: {student.submitted or 'no time given'}")
        else:
            filled[student] = timed
            old, new = sheet.table.rows[student.row][sheet.grade].strip(), grade(timed, student)
            if any(map(str.isdigit, old)) and number(old) != float(new):
                lists[REPLACED].append(f"{who}: {old} becomes {new}")
            if timed.penalty and not result.penalty:
                lists[PENALISED].append(f"{who}: {timed.penalty.share * 100:g}%")
            if (record.late or student.late) and not (policy and timed.record.submitted):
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
    return Plan(
        filled, {heading: who for heading, who in sorted(lists.items(), reverse=True) if who}
    )


def _timed(result: Result, student: Student, policy: LatePolicy | None) -> Result | None:
    """The result with the penalty that the sheet's times call for; None if they leave it open."""
    if policy is None or student.submitted is None or result.record.submitted:
        return result
    if not student.submitted.strip("- ") and result.record.headline.verdict == "no-submission":
        return result
    granted = [readings(deadline) for deadline in student.deadlines]
    if any(len(times) != 1 for times in granted):
        return None
    latest = max([extension(policy, result.record) or policy.due, *(min(t) for t in granted)])
    if latest > policy.due:
        policy = replace(policy, extensions={result.record.id: latest})
    times = readings(student.submitted) if ":" in student.submitted else set()
    possible = [replace(result.record, submitted=time.isoformat()) for time in sorted(times)]
    penalties = {penalty(policy, record) for record in possible}
    if len(penalties) != 1:
        return None
    return replace(result, record=possible[0], penalty=penalties.pop())
