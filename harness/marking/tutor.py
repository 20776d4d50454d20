"""Saves, undoes and combines the tutors' marks for one class."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec import structs

from harness.marking import criteria
from harness.marking.belonging import Class
from harness.marking.counting import Counting, alone, as_seen, verdict, versions
from harness.marking.history import Stamp, stamp_now, tutor_name
from harness.marking.tutor_file import (
    Edit,
    Entry,
    Given,
    MarksFile,
    changing,
    missing_from,
    read_marks,
)
from harness.marking.undo import Step, last_step
from harness.model.errors import UserError
from harness.model.marks import Criterion
from harness.model.records import Record


class Overtaken(UserError):
    """The work or its mark was changed elsewhere after it was read, so nothing was saved."""


@dataclass(frozen=True)
class Change:
    id: str
    part: str
    before: Given | None  # what the person saw
    after: Given | None  # None clears the mark


class TutorMarks(Counting):
    def __init__(self, path: Path, marked: Class) -> None:
        super().__init__(read_marks(path), marked)
        self.path = path
        self.name = tutor_name()  # goes into the history with each change

    def refresh(self) -> None:
        """Take in what other processes have saved."""
        if (marks := read_marks(self.path)) != self.file:
            self._take(marks)

    def save(self, changes: Sequence[Change]) -> None:
        """Make all of the changes, or none if any mark is no longer what the person saw."""
        if not changes:
            return
        with self._changing() as marks:
            for change in changes:
                record = self.marked.by_id.get(change.id)
                if record is None or (change.after and change.after.digest != record.digest):
                    raise Overtaken("That mark was for work that is not in this class.")
                held = self.held(change.id, change.part)
                if as_seen(held) not in (as_seen(change.before), as_seen(change.after)):
                    raise Overtaken(
                        f"Part ({change.part}) was marked elsewhere in the meantime, "
                        "so nothing was saved. Look at that mark, then try again."
                    )
            after = {(change.id, change.part): change.after for change in changes}
            self._replace(marks, after, stamp_now(self.name))

    def edit(self, label: str, was: Criterion | None, now: Criterion | None) -> None:
        """Add, change or remove one of a part's criteria, for everyone."""
        with self._changing() as marks:
            either = was or now
            if either and self.criteria[label].get(either.id) != was:
                raise Overtaken("That criterion was changed elsewhere. It is shown as it now is.")
            marks.criteria.append(Edit(self._place(label), was, now, stamp_now(self.name)))

    def last_step(self) -> Step | None:
        entries = (entry for together in self._entries.values() for entry in together)
        return last_step(self.name, entries, self._edits)

    def undo(self, time: datetime) -> None:
        """Take back this tutor's last step, if it is still the one of that time."""
        with self._changing() as marks:
            if (step := self.last_step()) is None or step.time != time:
                raise Overtaken("The marks have been changed elsewhere since, so that step stays.")
            stamp = stamp_now(self.name, undoes=time)
            self._replace(marks, step.before, stamp)
            marks.criteria += [
                Edit(edit.place, edit.now, edit.was, stamp) for _, edit in step.edits
            ]

    def combine(self, paths: Sequence[Path]) -> None:
        """Add other tutors' marks, as older than ours, so that ours count in a disagreement.

        A mark that either tutor has seen and then replaced gives way, and stays in the history.
        """
        name = self.marked.assignment.name
        files = [_marks_in(path, name) for path in reversed(paths)]
        stamp = stamp_now(f"{self.name}, combining")  # so that undo does not take it for an edit
        with self._changing() as marks:
            theirs = (self._completed(entry) for file in files for entry in file.marks)
            both = [*missing_from(marks.marks, theirs), *marks.marks]
            marks.marks = _latest(both)
            for file in files:
                marks.criteria = criteria.merged(marks.criteria, file.criteria, stamp)

    def move(self, old: str, label: str) -> int:
        """Give the marks of a part that has gone, named by its label or title, to another part."""
        named = [e for e in self.partless() if old in (e.part, e.question)]
        if len({(entry.part, entry.question) for entry in named}) != 1:
            raise UserError(f"{old!r} is not the label or title of one marked part that has gone.")
        with self._changing() as marks:
            kept, question = missing_from(named, marks.marks), self.marked.questions[label]
            # As the oldest, so that a mark which the part already has goes on counting.
            marks.marks = [
                *(structs.replace(e, part=label, question=question) for e in named),
                *kept,
            ]
            places, place = {entry.place for entry in named}, self._place(label)
            moved = [structs.replace(e, place=place) for e in marks.criteria if e.place in places]
            marks.criteria[:0] = moved
        return len(named)

    def complete(self) -> None:
        """Marks from an older format take the question, files and verdict that they count for."""
        if any(self._completed(entry) != entry for entry in self.file.marks):
            with self._changing() as marks:
                marks.marks = list(map(self._completed, marks.marks))

    def _completed(self, entry: Entry) -> Entry:
        if entry.question is not None or not self.marked.counts(entry):
            return entry
        record = self.marked.by_id[entry.id]
        return structs.replace(
            entry,
            question=self.marked.questions.get(entry.part),
            files=self.marked.files_of(record),
            verdict=entry.verdict or verdict(record, entry.part),
        )

    @contextmanager
    def _changing(self) -> Iterator[MarksFile]:
        with changing(self.path) as marks:
            if marks != self.file:
                self._take(marks.copy())
            yield marks
        self._take(marks)

    def _replace(
        self, marks: MarksFile, after: dict[tuple[str, str], Given | None], stamp: Stamp
    ) -> None:
        """Each mark that counts gives way to a new one, and goes into its history."""
        marks.marks = [
            e for e in marks.marks if (e.id, e.part) not in after or not self.marked.counts(e)
        ]
        for (id, part), given in after.items():
            record, old = self.marked.by_id[id], self._entries.get((id, part), [])
            history = versions(old)
            if old:  # the last is the one that counted: undo brings it back with its rivals
                history[-1] = structs.replace(history[-1], rivals=self._given[id][part].rivals)
            given = given or Given(None, old[-1].out_of if old else 0, record.digest)
            given = self._following(structs.replace(given, stamp=stamp), part)
            marks.marks += [self._entry(record, part, rival) for rival in given.rivals]
            marks.marks.append(self._entry(record, part, given, history))

    def _entry(
        self, record: Record, part: str, given: Given, history: Sequence[Given] = ()
    ) -> Entry:
        return Entry(
            self.marked.assignment.name,
            record.id,
            record.name,
            part,
            given.value,
            given.out_of,
            given.digest,
            given.comment,
            given.verdict or verdict(record, part),
            self.marked.cohort,
            (self.marked.reports,),
            self.marked.questions.get(part),
            self.marked.files_of(record),
            given.ticked,
            given.follows,
            given.stamp,
            tuple(history),
        )


def _latest(entries: list[Entry]) -> list[Entry]:
    """Without those that are in another's history, unless undo has made them its rival again."""

    def name(entry: Entry, given: Given) -> object:
        return entry.place, entry.part, entry.id, alone(given)

    past = {name(entry, given) for entry in entries for given in entry.history}
    for entry in entries:
        if entry.stamp and entry.stamp.undoes:
            past -= {name(entry, rival) for given in entry.history for rival in given.rivals}
    return [entry for entry in entries if name(entry, entry.given) not in past]


def _marks_in(path: Path, assignment: str) -> MarksFile:
    if not path.is_file():
        raise UserError(f"{path} is not a file. Name the other tutor's marks file.")
    file = read_marks(path)
    file.marks = [entry for entry in file.marks if entry.assignment == assignment]
    file.criteria = [edit for edit in file.criteria if edit.place.assignment == assignment]
    if not (file.marks or file.criteria):
        raise UserError(f"{path} holds no marks for {assignment}.")
    return file
