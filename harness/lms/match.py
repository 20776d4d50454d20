"""Finds each submission's row in a sheet. In any doubt it finds none, and says why."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from harness.lms.sheet import Sheet, Student
from harness.marking.names import agree, lossy_spellings, spellings, words
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.model.records import Record


@dataclass(frozen=True)
class Matching:
    rows: dict[Student, Record]  # a group's record has a row for each member
    doubts: dict[str, str]  # by record id
    suspected: set[Student]  # the rows that those doubts are about


class _Roll:
    """The sheet's students, under each thing that they may be known by."""

    def __init__(self, sheet: Sheet) -> None:
        def index(keys: Callable[[Student], Iterable[str]]) -> dict[str, list[Student]]:
            return grouped((key, s) for s in sheet.students for key in set(keys(s)) if key)

        self.ids = index(lambda s: [s.id.casefold()])
        self.aliases = index(_aliases)
        self.unpadded = index(lambda s: (alias.lstrip("0") for alias in _aliases(s)))
        self.names = index(lambda s: (lossy_spellings if "?" in s.name else spellings)(s.name))
        self.groups = index(lambda s: ["".join(words(s.group))])

    def by_id(self, id: str) -> list[Student]:
        key = id.casefold()
        known_as = self.aliases.get(key) or self.unpadded.get(key.lstrip("0"), [])
        return list(dict.fromkeys(self.ids.get(key, []) + known_as))

    def by_name(self, name: str) -> list[Student]:
        keys = spellings(name) | lossy_spellings(name)
        return sorted({s for key in keys for s in self.names.get(key, ())}, key=lambda s: s.row)


def match(sheet: Sheet, records: Sequence[Record], pairs: Sequence[tuple[str, str]]) -> Matching:
    """`pairs` are the tutor's own word: a submission's id, and an id in the sheet."""
    roll = _Roll(sheet)
    rows = _paired(sheet, roll, records, pairs)
    settled = {record.id for record in rows.values()}
    claims: dict[Student, list[Record]] = defaultdict(list)
    doubts, suspected = {}, set()
    for record in records:
        if record.id in settled:
            continue
        students, doubt = _find(sheet, roll, record)
        if doubt:
            doubts[record.id] = doubt
            suspected.update(students)
        else:
            for student in students:
                claims[student].append(record)
    for student, claimants in claims.items():
        if len(claimants) == 1 and student not in rows:
            rows[student] = claimants[0]
            continue
        suspected.add(student)
        for record in claimants:
            doubts[record.id] = f"another hand-in also fits {label(student)}"
    if not rows and not doubts:
        raise UserError(
            f"No student in {sheet.table.path} matches a submission. Check that it is this class's "
            "sheet, and download it with the students' names and ids."
        )
    return Matching(dict(sorted(rows.items(), key=lambda pair: pair[0].row)), doubts, suspected)


def label(who: Student | Record) -> str:
    return f"{who.id} ({who.name})" if who.name not in ("", who.id) else who.id


def _aliases(student: Student) -> set[str]:
    return {a.casefold() for alias in student.aliases for a in (alias, alias.partition("@")[0])}


def _find(sheet: Sheet, roll: _Roll, record: Record) -> tuple[list[Student], str]:
    """The record's rows, or the rows that it might have and the reason for doubt."""
    # Moodle numbers groups apart from people, so a group's number is never looked up.
    if members := roll.groups.get("".join(words(record.name))):
        alike = {student.group for student in members}
        return members, "several groups have this name" * (len(alike) > 1)
    namesakes = roll.by_name(record.name)
    if record.name == record.id:  # a plain folder, called after any id or a name
        return _only(roll.by_id(record.id) or namesakes)
    if re.fullmatch(r"Participant[ \d]*", record.name):  # blind marking
        return _only(roll.ids.get(record.id, []))
    numbered = roll.by_id(record.id)
    if same := [s for s in numbered if s.name and agree(s.name, record.name)]:
        return _only(same)
    # A plain number may be Brightspace's own, and so only look like a student's number.
    if sheet.by_name and (record.id.isdigit() or not numbered):
        return _only(namesakes)
    if nameless := [s for s in numbered if not s.name and not s.group]:
        return _only(nameless)
    if numbered:
        return numbered, f"in the sheet, that id is {label(numbered[0])}"
    # Moodle numbers people afresh for each assignment, so this may be another one's sheet.
    return namesakes, f"the sheet has {label(namesakes[0])}, with another id" if namesakes else ""


def _only(students: list[Student]) -> tuple[list[Student], str]:
    return students, f"could be {' or '.join(map(label, students[:5]))}" * (len(students) > 1)


def _paired(
    sheet: Sheet, roll: _Roll, records: Sequence[Record], pairs: Sequence[tuple[str, str]]
) -> dict[Student, Record]:
    by_id = {record.id.casefold(): record for record in records}
    rows: dict[Student, Record] = {}
    for ours, theirs in pairs:
        where = f"--pair {ours}={theirs}"
        record = by_id.get(ours.casefold())
        if record is None:
            raise UserError(f"{where}: no submission has the id {ours!r}. See marks.csv for ids.")
        students = roll.ids.get(theirs.casefold().removeprefix("#")) or roll.by_id(theirs)
        if len(students) != 1:
            raise UserError(
                f"{where}: {len(students)} rows of {sheet.table.path} have the id {theirs!r}. "
                "Give the id of exactly one."
            )
        if rows.setdefault(students[0], record) is not record:
            raise UserError(f"{where}: another --pair names the same row. Keep one of them.")
    return rows
