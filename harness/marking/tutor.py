"""The marks that people have given to the class being marked."""

import os
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from harness.marking.cohort import Present, comparable, own_work, pair, recognise
from harness.marking.tutor_file import Class, Given, MarksFile, Student, changing, read_marks
from harness.marking.tutor_merge import absorb, enrol, shelve, vacate
from harness.model.errors import UserError
from harness.model.marks import TutorMark
from harness.model.records import Record


class Overtaken(UserError):
    """A mark was changed elsewhere after it was read, so nothing was saved."""


@dataclass(frozen=True)
class Change:
    id: str
    part: str
    before: Given | None  # what the person saw
    after: Given | None  # None clears the mark


class TutorMarks:
    def __init__(self, path: Path, present: Present) -> None:
        self.path = path
        self._present = present
        self.refresh()

    def refresh(self) -> None:
        """Take in what other processes have saved."""
        self._hold(read_marks(self.path))

    def of(self, record: Record) -> dict[str, TutorMark]:
        return {part: given.mark for part, given in self.given(record.id).items()}

    def given(self, id: str) -> dict[str, Given]:
        return dict(self._students[id].marks) if id in self._students else {}

    def save(self, changes: Sequence[Change]) -> None:
        """Make all of the changes, or none if any mark is no longer what the person saw."""
        if not changes:
            return
        with changing(self.path) as marks:
            main, students = enrol(marks, self._present)
            for change in changes:
                held = students[change.id].marks
                if change.after and change.after.digest not in students[change.id].digests:
                    raise Overtaken("That mark was for work that is not in this class.")
                if held.get(change.part) not in (change.before, change.after):
                    raise Overtaken(
                        f"Part ({change.part}) was marked elsewhere in the meantime, "
                        "so nothing was saved. Look at that mark, then try again."
                    )
                if change.after is None:
                    held.pop(change.part, None)
                else:
                    held[change.part] = change.after
            main.seen = datetime.now(UTC)
        self._hold(marks)

    def attach(self, key: str) -> None:
        """Take the tutor's word that a stored class is this one."""
        with changing(self.path) as marks:
            other = next((c for c in self._unattached(marks) if c.key == key), None)
            if other is None:
                keys = ", ".join(c.key for c in self._unattached(marks)) or "none"
                raise UserError(
                    f"{self.path} has no unattached marks called {key!r} for these students "
                    f"(it has: {keys})."
                )
            marks.classes.remove(other)
            self._absorb(marks, other)
        self._hold(marks)

    def combine(self, paths: Sequence[Path]) -> None:
        """Add other tutors' files. Classes that are not this one are kept beside it."""
        files = [_classes_in(path, self._present.assignment) for path in paths]
        with changing(self.path) as marks:
            for classes in files:
                for other in classes:
                    other.sources = {}  # their paths say nothing about ours
                same = recognise(classes, self._present)
                for other in classes:
                    if other in same or self._is_twin(marks, other):
                        self._absorb(marks, other)
                    else:
                        shelve(marks, other)
        self._hold(marks)

    def _is_twin(self, marks: MarksFile, other: Class) -> bool:
        """Whether `other` began as a copy of this class's entry."""
        return any(stored.key == other.key for stored in recognise(marks.classes, self._present))

    def remember(self) -> None:
        """Note new hand-ins and paths, so that a class is known through any number of changes."""
        stored = read_marks(self.path)
        if self._noted(deepcopy(stored)) != stored:
            # A marks file that cannot be written still serves for reading.
            with suppress(UserError), changing(self.path) as marks:
                self._noted(marks)

    def _noted(self, marks: MarksFile) -> MarksFile:
        if recognise(marks.classes, self._present):
            enrol(marks, self._present)
        elif self._present.records:
            vacate(marks, self._present)
        return marks

    def _absorb(self, marks: MarksFile, other: Class) -> None:
        main, ours = enrol(marks, self._present)
        absorb(main, other, {id(s): ours[key] for key, s in pair(other, self._present).items()})

    def _unattached(self, marks: MarksFile) -> list[Class]:
        attached = recognise(marks.classes, self._present)
        return [
            stored
            for stored in marks.classes
            if comparable(stored, self._present)
            and stored not in attached
            and any(student.marks for student in pair(stored, self._present).values())
        ]

    def _hold(self, marks: MarksFile) -> None:
        students: dict[str, Student] = {}
        for stored in recognise(marks.classes, self._present):
            students |= pair(stored, self._present)
        self._students = students
        kept = [s for c in marks.classes if comparable(c, self._present) for s in c.students]
        self.elsewhere = sum(len(s.marks) for s in kept) - sum(
            len(s.marks) for s in students.values()
        )
        self.disagreements = tuple(
            f"Tutors disagree on {id} ({part}): {say(given)} counts for now, against "
            f"{' and '.join(map(say, given.rivals))}. Settle it with grade review or grade mark."
            for id, student in students.items()
            for part, given in student.marks.items()
            if given.rivals
        )
        self.notices = self.disagreements + tuple(
            f"{self.path.name} has marks from {stored.seen:%Y-%m-%d} for "
            f"{sum(bool(s.marks) for s in pair(stored, self._present).values())} of these ids. "
            "They may be another class's, so they were not used. "
            f"If it is the same class, run: grade mark --attach {stored.key}"
            for stored in self._unattached(marks)
        )


def _classes_in(path: Path, assignment: str) -> list[Class]:
    if not path.is_file():
        raise UserError(f"{path} is not a file. Name the other tutor's marks file.")
    classes = [stored for stored in read_marks(path).classes if stored.assignment == assignment]
    if not classes:
        raise UserError(f"{path} holds no marks for {assignment}.")
    return classes


def say(given: Given) -> str:
    return f"{given.value:g}/{given.out_of:g}" + (f" {given.comment!r}" if given.comment else "")


def open_tutor_marks(
    path: Path,
    assignment: str,
    cohort: str | None,
    source: Path,
    records: Sequence[Record],
    starter: Path | None = None,
) -> TutorMarks:
    """The marks in `path` that belong to these students.

    Pass the assignment's `starter` folder: without it, any faulty code with no written answers
    might be the starter, and does not help to recognise the class.
    """
    path = Path(os.path.realpath(path))
    own = own_work(records, starter)
    present = Present(assignment, cohort, source.resolve(), path.parent, tuple(records), own)
    marks = TutorMarks(path, present)
    marks.remember()
    return marks
