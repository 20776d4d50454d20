"""Finds the lines of a student's code that a fault or a mend points at."""

import re
from dataclasses import dataclass

from harness.model.faults import Fault
from harness.model.records import Failure, Mend, Record
from harness.model.words import say_line

_FRAME = re.compile(r'^  File "([^"\n]+)", line (\d{1,9})', re.MULTILINE)


@dataclass(frozen=True)
class Line:
    file: str
    number: int
    place: str  # in words: by its cell, if it is a notebook's
    column: int = 0  # of a syntax error, from 1


def fault_line(failure: Failure | None, record: Record) -> Line | None:
    """Where an error comes from a file of the course's, the student's line that called it."""
    if failure is None or failure.fault is Fault.WRONG_ANSWER:
        return None
    frames = [(file, int(number), 0) for file, number in _FRAME.findall(failure.traceback)]
    for file, number, column in reversed([*frames, (failure.file, failure.line, failure.column)]):
        if number and file in record.code:
            return Line(file, number, say_line(file, number, record.origins), column)
    return None


def mend_lines(mend: Mend | None, record: Record) -> list[Line]:
    if mend is None:
        return []
    return [Line(mend.file, n, say_line(mend.file, n, record.origins)) for n in mend.lines]


def changes(mend: Mend) -> list[str]:
    """The diff's own lines, each starting with "-", "+" or a space, and "…" between its hunks."""
    lines = [line.rstrip("\r") for line in mend.diff.split("\n")[3:] if line[:1] not in ("", "\\")]
    return ["…" if line.startswith("@@") else line for line in lines]
