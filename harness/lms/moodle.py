"""Reads Moodle's grading worksheet, and packs its zip of feedback files."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from harness.lms.columns import Wanted, maximum
from harness.lms.sheet import Sheet, Student
from harness.lms.table import find, read_table
from harness.model.errors import UserError
from harness.model.records import Record

REQUIRED = ("Identifier", "Grade", "Last modified (grade)")  # Moodle imports nothing without them
EXPECTED = f"a Moodle grading worksheet, with the headings {', '.join(REQUIRED)}"


def _in_english(header: Sequence[str]) -> list[str]:
    """A translated worksheet's headings, known by their order and by `Changed (<grade>)`."""
    english = list(header)
    if find(header, "Identifier") is not None:
        return english
    for graded, heading in enumerate(header[:40]):
        changed, _, what = heading.strip().removesuffix(")").partition("(")
        grade = find(header[:graded], what) if what else None
        if grade is None or not 2 <= grade < graded - 1:
            continue
        english[:2] = "Identifier", "Full name" if grade > 2 else "Status"
        english[grade : grade + 2] = "Grade", "Maximum grade"
        english[graded] = "Last modified (grade)"
        for index in range(2, graded):
            if index < grade and re.match("(?i)gr(ou|u|oe)p", header[index]):
                english[index] = "Group"
            elif index > grade + 1 and header[index].startswith(changed):
                english[index] = "Last modified (submission)"
        # The comments come next. Those of `Marker 1` and so on may follow, and are not imported.
        if graded + 1 < len(header) and not re.search(r"\d", header[graded + 1]):
            english[graded + 1] = "Feedback comments"
        break
    return english


def _is_header(row: Sequence[str]) -> bool:
    header = _in_english([cell for cell in row if cell.strip()])
    return None not in (find(header, heading) for heading in REQUIRED)


def read_sheet(path: Path, wanted: Wanted) -> Sheet:
    original = read_table(path, _is_header, EXPECTED)
    table = replace(original, header=_in_english(original.header))
    limits = table.column("Maximum grade")
    if table.find("Scale") is not None or (any(limits) and not re.search(r"\d", "".join(limits))):
        raise UserError(
            f"{path} is graded on a scale, so it takes no points. "
            "Set the assignment's grade type to Point, then download the worksheet again."
        )
    names, statuses, groups = map(table.column, ("Full name", "Status", "Group"))
    open_to_change, due = table.column("Grade can be changed"), table.column("Due date")
    submitted = table.column("Last modified (submission)")
    aliases = table.across("ID number", "Username", "Email address")
    students = tuple(
        Student(
            row,
            match[2],
            "" if names[row] == identifier else names[row],
            maximum(table, limits[row], wanted),
            aliases[row],
            group=groups[row],
            closed="locked in Moodle" * (open_to_change[row].casefold() == "no"),
            submitted=submitted[row],
            deadlines=_deadlines(statuses[row], due[row]),
            late=bool(re.search(r"(?i)\blate\b", statuses[row])),
            draft=statuses[row].casefold().startswith("draft"),
        )
        for row, identifier in enumerate(table.column("Identifier"))
        if (match := re.fullmatch(r"(\D*)(\d+)", identifier))
    )
    grade = table.find("Grade") or 0
    comment = table.find("Feedback comments")
    return Sheet(original, students, grade, comment=comment, numeric=(grade,), encoding="utf-8-sig")


def _deadlines(status: str, due: str) -> tuple[str, ...]:
    granted = re.findall(r"(?im)Extension granted until:? *(.*?)(?: - |$)", status)
    return (*granted, due) if due.strip("- ") else tuple(granted)


def page_name(student: Student, record: Record, from_moodle: bool) -> str | None:
    """The name under which Moodle delivers a page to this row; None if there is no such name.

    In a group assignment Moodle reads the number in it as a group's. Only its own download gives
    that number, and the default group has none.
    """
    name, number = student.name, student.id
    if student.group or (from_moodle and record.id.startswith("group-")):
        name, number = record.name, record.id.removeprefix("group-")
        if not from_moodle or not number.isdecimal():
            return None
    # Moodle splits the file's name at underscores, and goes by the number alone.
    name = re.sub(r"[\W_]+", " ", name)[:40].strip() or "Participant"
    return f"{name}_{number}_assignsubmission_file_feedback.html"


def feedback_zip(pages: Iterable[tuple[str, bytes]]) -> bytes:
    """Made again after every mark, so it is packed for speed."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, page in pages:
            archive.writestr(name, page)
    return data.getvalue()
