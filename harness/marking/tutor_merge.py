"""Brings stored classes up to date and joins them, keeping both sides of any disagreement."""

import secrets
from datetime import UTC, datetime

from msgspec.structs import replace

from harness.marking.cohort import Present, comparable, pair, recognise
from harness.marking.tutor_file import Class, Given, MarksFile, Student


def enrol(marks: MarksFile, present: Present) -> tuple[Class, dict[str, Student]]:
    """Record the present hand-ins. Gives their class, new if need be, and everyone's entry."""
    now = datetime.now(UTC)
    classes = recognise(marks.classes, present)
    if not classes:
        classes = [Class(secrets.token_hex(3), present.assignment, present.cohort, now, {}, [])]
        marks.classes += classes
    main, *shares = classes
    for share in shares:
        main.students += share.students
        main.sources |= share.sources
        marks.classes.remove(share)
    students = pair(main, present)
    for record in present.records:
        if record.id not in students:
            students[record.id] = Student(record.id, record.name, [])
            main.students.append(students[record.id])
        student = students[record.id]
        student.id, student.name = record.id, record.name
        if record.digest not in student.digests:
            student.digests.append(record.digest)
            main.seen = now
    main.cohort = present.cohort or main.cohort
    vacate(marks, present, main)
    main.sources[present.place] = present.roll
    return main, students


def vacate(marks: MarksFile, present: Present, keep: Class | None = None) -> None:
    """Once a path holds another class, it no longer speaks for the one that was there."""
    for stored in marks.classes:
        if stored is not keep and comparable(stored, present):
            stored.sources.pop(present.place, None)


def shelve(marks: MarksFile, other: Class) -> None:
    """Keep another tutor's class until its students are marked here."""
    twin = next((stored for stored in marks.classes if stored.key == other.key), None)
    if twin:
        absorb(twin, other, {})
    else:
        marks.classes.append(other)


def absorb(main: Class, other: Class, known: dict[int, Student]) -> None:
    """Add `other` to `main`. `known` gives main's entry by the `id()` of other's."""
    exact = {(student.id, student.name): student for student in main.students}
    for theirs in other.students:
        ours = known.get(id(theirs)) or exact.get((theirs.id, theirs.name))
        if ours is None:
            main.students.append(theirs)
            continue
        ours.digests[:0] = [digest for digest in theirs.digests if digest not in ours.digests]
        for part, given in theirs.marks.items():
            for one in (replace(given, rivals=()), *given.rivals):
                mine = ours.marks.get(part)
                ours.marks[part] = _joined(mine, one, ours.digests[-1]) if mine else one


def _joined(ours: Given, theirs: Given, latest: str) -> Given:
    comments = {ours.comment, theirs.comment} - {""}
    if (ours.value, ours.out_of) == (theirs.value, theirs.out_of) and len(comments) < 2:
        digest = latest if theirs.digest == latest else ours.digest
        return replace(ours, comment=ours.comment or theirs.comment, digest=digest)
    return ours if theirs in ours.rivals else replace(ours, rivals=(*ours.rivals, theirs))
