"""A grade sheet from any LMS: who is on it, and where their marks go."""

from dataclasses import dataclass

from harness.lms.table import Table


@dataclass(frozen=True)
class Student:
    row: int  # in the table's rows
    id: str  # the one that the LMS imports by
    name: str  # empty if the sheet gives none
    maximum: float
    aliases: tuple[str, ...] = ()  # student number, login, email address
    group: str = ""
    closed: str = ""  # why the LMS wants no mark for them
    submitted: str | None = None  # as written; None if this LMS's sheets have no times
    deadlines: tuple[str, ...] = ()  # their own, granted in the LMS, as written
    late: bool = False
    draft: bool = False


@dataclass(frozen=True)
class Sheet:
    table: Table
    students: tuple[Student, ...]
    grade: int  # the column to fill
    title: str = ""  # that column's; empty where the whole sheet is one assignment's
    comment: int | None = None
    comment_format: int | None = None  # the column that says how comments are marked up
    # Columns in which the import would misread a spreadsheet's decimal comma.
    numeric: tuple[int, ...] = ()
    # For ids that people choose, whose leading zeros a spreadsheet drops: the column of them.
    logins: int | None = None
    by_name: bool = False  # whether the LMS's download shares no id with its sheet
    encoding: str = "utf-8"

    @property
    def heading(self) -> str:
        return self.table.header[self.grade]

    def grade_of(self, student: Student) -> str:
        """As written; empty unless the sheet already gives them a number."""
        cell = self.table.rows[student.row][self.grade].strip()
        return cell if any(map(str.isdigit, cell)) else ""
