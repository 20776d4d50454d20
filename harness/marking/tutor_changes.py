"""Turns what a tutor asks for into changes to the marks, and brings the reports up to date."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from harness.marking.tutor import Change
from harness.marking.tutor_file import Given
from harness.model.assignment import Part
from harness.model.errors import UserError
from harness.model.records import Record
from harness.workspace.gradebook import Gradebook


def find_record(records: Sequence[Record], typed: str) -> Record:
    by_id = {record.id.casefold(): record for record in records}
    wanted = typed.strip().casefold()
    if wanted in by_id:
        return by_id[wanted]
    near = [record.id for record in records if record.name.casefold() == wanted]
    near = near or [by_id[id].id for id in get_close_matches(wanted, by_id)]
    hint = f"Did you mean {' or '.join(near)}?" if near else "The ids are in marks.csv."
    raise UserError(f"The class that was last marked has no student with the id {typed!r}. {hint}")


def find_part(parts: Sequence[Part], typed: str) -> Part:
    wanted = typed.casefold().strip(" ().")
    for part in parts:
        if part.label.casefold().strip(" ().") == wanted:
            return part
    raise UserError(f"There is no part {typed!r}. Use {', '.join(p.label for p in parts)}.")


def read_value(typed: str, part: Part) -> float:
    # Three digits after a comma could be thousands, so they are refused.
    if re.fullmatch(r"\d+|\d*\.\d+|\d*,\d\d?", typed.strip()):
        value = float(typed.replace(",", "."))
        if value <= part.points:
            return value
    raise UserError(
        f"The mark for part ({part.label}) must be a number from 0 to {part.points:g}, "
        f"not {typed!r}."
    )


def giving(
    book: Gradebook, record: Record, part: Part, value: float, comment: str | None = None
) -> Change:
    """With no `comment`, an earlier one stays."""
    before = book.tutor.given(record.id).get(part.label)
    if comment is None:
        comment = before.comment if before else ""
    comment = comment.strip().encode("utf-8", "replace").decode()  # a shell can pass any bytes
    return Change(record.id, part.label, before, Given(value, part.points, record.digest, comment))


def accepting_suggestions(book: Gradebook) -> list[Change]:
    """For each part that waits, has a suggestion, and has never been marked by a person."""
    return [
        giving(book, result.record, part, mark.suggested)
        for result in book.results()
        for part in book.course.assignment.parts
        if (mark := result.parts[part.label]).mark is None
        and mark.suggested is not None
        and part.label not in book.tutor.given(result.record.id)
    ]


def with_cause(records: Sequence[Record], typed: str) -> list[Record]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        if record.headline.cause:
            groups.setdefault(record.headline.cause.label.casefold(), []).append(record)
    if typed.casefold() not in groups:
        known = ", ".join(sorted(groups)) or "none"
        raise UserError(f"No student has the cause {typed!r}. The causes in this class: {known}.")
    return groups[typed.casefold()]


def republish(book: Gradebook, ids: Collection[str] | None) -> None:
    """Goes round again if marks were saved meanwhile, so the last writer leaves nothing stale."""
    published = None
    while True:
        book.tutor.refresh()
        marks = [book.tutor.given(record.id) for record in book.records]
        if marks == published:
            return
        book.publish(ids)
        published = marks
