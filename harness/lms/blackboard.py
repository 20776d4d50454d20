"""Reads a download from Blackboard's Grade Centre."""

import re
from pathlib import Path

from harness.lms.columns import Column, Wanted, choose
from harness.lms.sheet import Sheet, Student
from harness.lms.table import find, read_table

EXPECTED = "a Blackboard Grade Centre download, with a Username heading"
NO_COLUMN = (
    "has no column for points, such as 'Essay [Total Pts: 10 Score] |123456'. "
    "Set the column's primary display to Score, then download it again."
)
EXEMPT = "exempt in Blackboard"
COMMENTS = ("Feedback to Learner", "Feedback to Student", "Feedback to User")
# These take no points: a total ("up to 40"), or a column shown in some other way.
NOT_POINTS = r"(?i)up to|text|letter|percentage|complete"


def _column(index: int, heading: str) -> Column | None:
    """From a heading such as `Essay [Total Pts: 10 Score] |123456`."""
    start, bar, id = heading.rpartition("|")
    title, bracket, details = start.rpartition("[")
    if not bar or not id.strip().isdigit() or (bracket and re.search(NOT_POINTS, details)):
        return None
    if not bracket:
        return Column(index, start.strip(), "", id.strip())
    points = re.search(r"\d[\d.,]*", details)
    return Column(index, title.strip(), points[0] if points else "", id.strip())


def read_sheet(path: Path, wanted: Wanted) -> Sheet:
    table = read_table(path, lambda row: find(row, "Username") is not None, EXPECTED)
    columns = [c for index, heading in enumerate(table.header) if (c := _column(index, heading))]
    column, points = choose(table, columns, wanted, NO_COLUMN)
    names, numbers = table.joined("First Name", "Last Name"), table.column("Student ID")
    exempt = [row[column.index].strip().casefold().startswith("exempt") for row in table.rows]
    students = tuple(
        Student(row, id, names[row], points, (id, numbers[row]), closed=EXEMPT * exempt[row])
        for row, id in enumerate(table.column("Username"))
        if id
    )
    # A column's comments lie between it and the next column of grades.
    later = [i for i, heading in enumerate(table.header) if i > column.index and "|" in heading]
    own = [""] * column.index + table.header[column.index : min(later, default=None)]
    return Sheet(
        table,
        students,
        column.index,
        column.title,
        comment=find(own, *COMMENTS),
        comment_format=find(own, "Feedback Format"),
        numeric=tuple(c.index for c in columns),
        logins=table.find("Username"),
        encoding="utf-8-sig",
    )
