"""Writes grades and comments into a copy of the sheet."""

import html
import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal

from harness.lms.sheet import Sheet, Student
from harness.lms.table import as_csv
from harness.model.marks import Result

# Our comment lies between these, so a second export replaces it and keeps what people wrote.
OPENING = "Marks by part:"
CLOSING = r"Total: [\d.]+ out of [\d.]+\."


def figure(value: float) -> str:
    """To two places, with halves rounded up, as a person would."""
    rounded = Decimal(f"{value:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return f"{rounded.normalize():f}"


def grade(result: Result, student: Student) -> str:
    assert result.total is not None
    return figure(result.total * student.maximum / result.out_of if result.out_of else 0)


def filled_csv(sheet: Sheet, results: Mapping[Student, Result]) -> bytes:
    rows = [list(row) for row in sheet.table.rows]
    if not sheet.table.commas:
        for row in rows:  # left as 7,5, an earlier grade would be imported as 7
            for column in sheet.numeric:
                if re.fullmatch(r"\d+,\d\d?|\d,\d+[Ee][-+]?\d+", row[column]):
                    row[column] = row[column].replace(",", ".")
    for student, result in results.items():
        row = rows[student.row]
        row[sheet.grade] = grade(result, student)
        if sheet.comment is not None:
            plain = sheet.comment_format is not None and "PLAIN" in row[sheet.comment_format]
            row[sheet.comment] = _comment(row[sheet.comment], _lines(result, student), plain)
        if sheet.logins is not None and result.record.id.lstrip("0") == student.id:
            row[sheet.logins] = result.record.id
    return as_csv([sheet.table.header, *rows], sheet.encoding)


def _lines(result: Result, student: Student) -> list[str]:
    lines = [OPENING]
    for label, part in result.parts.items():
        assert part.mark is not None
        # The marker's reason explains only the marker's own figure.
        words = part.comment or (part.reason if part.mark == part.suggested else "")
        lines += f"({label}) {figure(part.mark)}/{figure(part.out_of)}. {words}".splitlines()
        lines += [f"* {each.text} ({figure(each.points)})" for each in part.ticked]
    if result.penalty:
        lines.append(result.penalty.reason)
    if student.maximum != result.out_of:
        lines.append(f"Scaled from {result.total:g}/{figure(result.out_of)}.")
    lines.append(f"Total: {grade(result, student)} out of {figure(student.maximum)}.")
    return [_printable(line).strip() for line in lines]


def _printable(line: str) -> str:
    return line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)


def _comment(old: str, lines: list[str], plain: bool) -> str:
    if plain:
        new, gap = "\n".join(lines), "\n"
    else:
        # Moodle's CSV reader takes a backslash for an escape.
        new, gap = "<br>".join(html.escape(t).replace("\\", "&#92;") for t in lines), "<br>"
    before, _, rest = old.partition(OPENING)
    if closings := list(re.finditer(CLOSING, rest)):
        return before + new + rest[closings[-1].end() :]
    return old + gap + new if old.strip() else new
