"""Reads Canvas's gradebook export."""

import re
from collections.abc import Sequence
from pathlib import Path

from harness.lms.columns import Column, Wanted, choose
from harness.lms.sheet import Sheet, Student
from harness.lms.table import find, read_table
from harness.model.errors import UserError

EXPECTED = "a Canvas gradebook export, with the headings Student, ID and Section"
NO_COLUMN = (
    "has no assignment's column, such as 'Homework (1234)'. "
    "Publish the assignment in Canvas, then export the gradebook again."
)
CLOSED = {"ex": "excused in Canvas", "n/a": "not assigned this work in Canvas"}


def _is_header(row: Sequence[str]) -> bool:
    return None not in (find(row, "Student", "LastName"), find(row, "ID"))


def read_sheet(path: Path, wanted: Wanted) -> Sheet:
    table = read_table(path, _is_header, EXPECTED)
    if table.find("Student", "LastName") != 0 or table.find("ID") not in (1, 2):
        raise UserError(
            f"{path}: Canvas imports only if Student and ID come first. Move them back."
        )
    limits = next((row for row in table.rows if find(row[:2], "Points Possible") is not None), None)
    columns = [
        Column(index, match[1].strip(), limits[index].strip() if limits else "", match[2])
        for index, heading in enumerate(table.header)
        if (match := re.fullmatch(r"(.*)\((\d+)\)", heading, re.DOTALL))
    ]
    column, points = choose(table, columns, wanted, NO_COLUMN)
    names = table.joined("Student", "FirstName", "LastName")
    aliases = table.across("SIS User ID", "SIS Login ID", "Integration ID")
    closed = [CLOSED.get(row[column.index].strip().casefold(), "") for row in table.rows]
    students = tuple(
        Student(row, id, names[row], points, aliases[row], closed=closed[row])
        for row, id in enumerate(table.column("ID"))
        if id
    )
    return Sheet(table, students, column.index, column.title)
