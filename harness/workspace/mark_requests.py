"""Turns what a tutor asks for into changes to the marks."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from msgspec import structs

from harness.marking.belonging import names_swapped
from harness.marking.criteria import total
from harness.marking.tutor import Change
from harness.marking.tutor_file import Given
from harness.model.assignment import Part
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.model.marks import Criterion
from harness.model.records import Findings, Record
from harness.workspace.gradebook import Gradebook

# A typed number, here and in the review's script. Three digits after a comma could be thousands.
NUMBER = r"^\s*[+−\-]?([0-9]+\.?|[0-9]*\.[0-9]+|[0-9]*,[0-9][0-9]?)\s*$"


def find_record(records: Sequence[Record], typed: str) -> Record:
    by_id = {record.id.casefold(): record for record in records}
    wanted = typed.strip().casefold()
    if wanted in by_id:
        return by_id[wanted]
    near = [record.id for record in records if wanted and wanted in record.name.casefold()]
    near = near or [by_id[id].id for id in get_close_matches(wanted, by_id)]
    hint = f"Did you mean {' or '.join(near[:3])}?" if near else "The ids are in marks.csv."
    raise UserError(f"The class that was last marked has no student with the id {typed!r}. {hint}")


def find_part(parts: Sequence[Part], typed: str) -> Part:
    wanted = typed.casefold().strip(" ().")
    for part in parts:
        if part.label.casefold().strip(" ().") == wanted:
            return part
    raise UserError(f"There is no part {typed!r}. Use {', '.join(p.label for p in parts)}.")


def find_criterion(book: Gradebook, part: Part, typed: str) -> Criterion:
    """By its number on the list, its words, or some of its words that no other has."""
    listed = list(book.tutor.criteria[part.label].values())
    wanted = " ".join(typed.split()).casefold()
    numbered = [c for number, c in enumerate(listed, 1) if wanted == str(number)]
    found = numbered or [c for c in listed if wanted == c.text.casefold()]
    if not found and wanted and not wanted.isdigit():
        found = [c for c in listed if wanted in c.text.casefold()]
    if len(found) != 1:
        raise UserError(
            f"{typed!r} fits {len(found) or 'none'} of the criteria for ({part.label}). "
            f"`grade mark --criteria {part.label}` lists them, with their numbers."
        )
    return found[0]


def read_number(typed: str) -> float:
    """NaN if it is not a number."""
    text = typed.replace("−", "-").replace(",", ".") if re.match(NUMBER, typed) else "nan"
    return float(text) + 0  # which turns -0 into 0


def read_value(typed: str, part: Part) -> float:
    if (value := read_number(typed)) == float(f"{part.points:g}"):
        return part.points  # which may be 2/3, or 0.7 + 0.1, and so cannot be typed exactly
    if 0 <= value <= part.points:
        return value
    raise UserError(
        f"The mark for part ({part.label}) must be a number from 0 to {part.points:g}, "
        f"not {typed!r}."
    )


def giving(
    book: Gradebook,
    record: Record,
    part: Part,
    value: float | None,
    comment: str | None = None,
    ticked: Collection[str] | None = None,
) -> Change:
    """With no `value`, it follows the criteria. With no `comment` or `ticked`, those stay."""
    before = book.tutor.held(record.id, part.label)
    if comment is None:
        comment = before.comment if before else ""
    comment = comment.strip().encode("utf-8", "replace").decode()  # a shell can pass any bytes
    ids = ticked_ids(before) if ticked is None else ticked
    ticks = tuple(each for each in book.tutor.criteria[part.label].values() if each.id in ids)
    if value is None and not ticks:
        raise UserError(f"No criterion is ticked for {record.id} ({part.label}), so give a mark.")
    mark = total(ticks, part.points) if value is None else value
    given = Given(mark, part.points, record.digest, comment, ticked=ticks, follows=value is None)
    return Change(record.id, part.label, before, given)


def ticked_ids(given: Given | None) -> set[str]:
    return {criterion.id for criterion in given.ticked} if given else set()


def accepting_suggestions(book: Gradebook) -> list[Change]:
    """For each part that waits and has a suggestion, unless a person has marked that very work."""
    return [
        giving(book, result.record, part, mark.suggested)
        for result in book.results()
        for part in book.course.assignment.parts
        if (mark := result.parts[part.label]).mark is None
        and mark.suggested is not None
        and part.label not in book.tutor.given(result.record.id)
        and not is_unchanged(book, result.record, part)
    ]


def restoring(book: Gradebook, record: Record, part: Part, comment: str | None = None) -> Change:
    """A comment that has been written since goes after the earlier one."""
    before, given = book.tutor.held(record.id, part.label), book.tutor.restored(record, part.label)
    if comment is None:
        comment = before.comment if before else ""
    if comment not in given.comment:
        given = structs.replace(given, comment=f"{given.comment}\n{comment}".strip())
    return Change(record.id, part.label, before, given)


def restoring_unchanged(book: Gradebook) -> list[Change]:
    return [
        restoring(book, record, part)
        for record in book.records
        for part in book.course.assignment.parts
        if is_unchanged(book, record, part)
    ]


def is_unchanged(book: Gradebook, record: Record, part: Part) -> bool:
    """Whether it has an earlier mark, given to the same id for the same files in their places.

    A hand-in that anyone could have made also needs the same name.
    """
    earlier = book.tutor.earlier(record.id).get(part.label)
    return (
        earlier is not None
        and record.id in (earlier.id, earlier.name)
        and earlier.digest == record.digest
        and not names_swapped(earlier.files, record.files)
        and (earlier.name == record.name or not book.marked.is_blank(record))
    )


def with_cause(records: Sequence[Record], typed: str, part: Part) -> list[Record]:
    """Those whose code for `part` has the cause. For a written part, any code part's counts."""
    groups = grouped(
        (label, record)
        for record in records
        for label in {f.cause.label.casefold() for f in findings_for(record, part) if f.cause}
    )
    if typed.casefold() not in groups:
        known = ", ".join(sorted(groups)) or "none"
        raise UserError(f"No student has the cause {typed!r}. The causes in this class: {known}.")
    return groups[typed.casefold()]


def findings_for(record: Record, part: Part) -> list[Findings]:
    own = record.findings.get(part.label)
    return [own] if own else list(record.findings.values())
