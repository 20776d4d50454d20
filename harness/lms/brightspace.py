"""Reads Brightspace's grades export."""

import re
from pathlib import Path

from harness.lms.columns import Column, Wanted, choose
from harness.lms.sheet import Sheet, Student
from harness.lms.table import find, read_table

IDS = ("OrgDefinedId", "Username")
EXPECTED = "a Brightspace grades export, with an OrgDefinedId or Username heading"
NO_COLUMN = (
    "has no column such as 'Essay Points Grade'. "
    "Export the grades again with 'Points grade' and the grade item ticked."
)


def _column(index: int, heading: str) -> Column | None:
    """From a heading such as `Essay Points Grade <Numeric MaxPoints:10 Weight:5>`."""
    match = re.search(r"(?i) Points Grade\s*(<|$)", heading)
    if not match:
        return None
    points = re.search(r"(?i)MaxPoints: ?(\d[\d.,]*)", heading[match.end() :])
    return Column(index, heading[: match.start()], points[1] if points else "")


def read_sheet(path: Path, wanted: Wanted) -> Sheet:
    table = read_table(path, lambda row: find(row, *IDS) is not None, EXPECTED)
    columns = [c for index, heading in enumerate(table.header) if (c := _column(index, heading))]
    column, points = choose(table, columns, wanted, NO_COLUMN)
    names, emails = table.joined("First Name", "Last Name"), table.column("Email")
    numbers, logins = ([cell.removeprefix("#") for cell in table.column(id)] for id in IDS)
    students = tuple(
        Student(row, id, names[row], points, (numbers[row], logins[row], emails[row]))
        for row in range(len(table.rows))
        if (id := numbers[row] or logins[row])
    )
    numeric = tuple(c.index for c in columns)
    return Sheet(table, students, column.index, column.title, numeric=numeric, by_name=True)
