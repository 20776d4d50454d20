"""The tutors' marks for one class: applies those that count, and saves new ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from pathlib import Path

from msgspec import structs

from harness.marking import criteria
from harness.marking.belonging import Class, given_together
from harness.marking.criteria import following, say_criterion
from harness.marking.history import Stamp, stamp_now, tutor_name
from harness.marking.tutor_file import (
    Edit,
    Entry,
    Given,
    MarksFile,
    Place,
    changing,
    missing_from,
    read_marks,
)
from harness.marking.tutor_words import Event, events, say, when
from harness.marking.undo import Step, last_step
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.model.marks import Criteria, Criterion, EarlierMark, Mark, Result
from harness.model.records import Record
from harness.model.words import counted, first_few

MOST_NAMED = 5  # earlier marks, and reasons for them, in a notice


class Overtaken(UserError):
    """The work or its mark was changed elsewhere after it was read, so nothing was saved."""


@dataclass(frozen=True)
class Change:
    id: str
    part: str
    before: Given | None  # what the person saw
    after: Given | None  # None clears the mark


class TutorMarks:
    """The marks file, as it bears on one class."""

    def __init__(self, path: Path, marked: Class) -> None:
        self.path = path
        self.name = tutor_name()  # goes into the history with each change
        self._class = marked
        self._take(read_marks(path))

    def refresh(self) -> None:
        """Take in what other processes have saved."""
        if (marks := read_marks(self.path)) != self.file:
            self._take(marks)

    def held(self, id: str, label: str) -> Given | None:
        """The mark that counts, or the comment that a removed one left."""
        given = self._given.get(id, {}).get(label)
        return given if given and (given.value is not None or given.comment) else None

    def given(self, id: str) -> dict[str, Given]:
        """The marks that count, by part."""
        held = self._given.get(id, {})
        return {label: given for label, given in held.items() if given.value is not None}

    def having(self, label: str, criterion: str) -> list[Given]:
        """The marks for which the criterion with that id is ticked."""
        marks = (parts[label] for parts in self._given.values() if label in parts)
        return [given for given in marks if any(each.id == criterion for each in given.ticked)]

    def earlier(self, id: str) -> dict[str, Entry]:
        """For each part with no mark that counts, the one likeliest to be meant for it."""
        offers, given = self._offers.get(id, {}), self.given(id)
        return {label: near[-1] for label, near in offers.items() if label and label not in given}

    def restored(self, record: Record, label: str) -> Given:
        """The earlier mark, for the work as it now is. If tutors disagreed, they still do."""
        if (earlier := self.earlier(record.id).get(label)) is None:
            raise UserError(f"{record.id} has no earlier mark for ({label}) to restore.")
        # Other marks for a blank hand-in may be another class's.
        near = [earlier] if self._class.is_blank(record) else self._offers[record.id][label]
        together = (self._current(e, label) for e in reversed(near) if given_together(e, earlier))
        return reduce(
            _joined, (structs.replace(g, digest=record.digest, verdict="") for g in together)
        )

    def history(self, record: Record, label: str) -> list[Event]:
        """Oldest first. It goes back to the marks for the student's earlier hand-ins."""
        earlier = self._offers.get(record.id, {}).get(label, [])
        entries = [e for e in earlier if (e.id, e.name) == (record.id, record.name)]
        entries += self._entries.get((record.id, label), [])
        return list(events(_versions(entries), self._edits[label]))

    def apply(self, result: Result) -> Result:
        """A tutor's mark wins over the marker's."""
        record, parts = result.record, dict(result.parts)
        for label, given in self._given.get(record.id, {}).items():
            if label in parts:
                disputes = [self.disputes[label].get(each.id, "") for each in given.ticked]
                parts[label] = _overridden(parts[label], given, verdict(record, label), disputes)
        for label, entry in self.earlier(record.id).items():
            given, why = self.restored(record, label), self._class.difference(entry, record)
            renamed = (entry.id, entry.name) != (record.id, record.name)
            earlier = EarlierMark(given.value or 0, given.out_of, given.comment, why, renamed)
            parts[label] = replace(parts[label], earlier=earlier)
        return replace(result, parts=parts)

    def save(self, changes: Sequence[Change]) -> None:
        """Make all of the changes, or none if any mark is no longer what the person saw."""
        if not changes:
            return
        with self._changing() as marks:
            for change in changes:
                record = self._class.by_id.get(change.id)
                if record is None or (change.after and change.after.digest != record.digest):
                    raise Overtaken("That mark was for work that is not in this class.")
                held = self.held(change.id, change.part)
                if _as_seen(held) not in (_as_seen(change.before), _as_seen(change.after)):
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
        """Add other tutors' marks, as older than ours, so that ours count in a disagreement."""
        name = self._class.assignment.name
        files = [_marks_in(path, name) for path in reversed(paths)]
        with self._changing() as marks:
            theirs = (self._completed(entry) for file in files for entry in file.marks)
            new = missing_from(marks.marks, theirs)
            marks.marks[:0] = [entry for entry in new if not self._has_replaced(entry)]
            for file in files:
                marks.criteria = criteria.merged(
                    marks.criteria, file.criteria, stamp_now(self.name)
                )

    def _has_replaced(self, theirs: Entry) -> bool:
        """Whether we had this very mark, and have changed or removed it since."""
        ours = self._entries.get((theirs.id, theirs.part), []) if self._class.counts(theirs) else []
        return any(theirs.given == _alone(past) for entry in ours for past in entry.history)

    def move(self, old: str, label: str) -> int:
        """Give the marks of a part that has gone, named by its label or title, to another part."""
        named = [e for e in self._partless() if old in (e.part, e.question)]
        if len({(entry.part, entry.question) for entry in named}) != 1:
            raise UserError(f"{old!r} is not the label or title of one marked part that has gone.")
        with self._changing() as marks:
            kept, question = missing_from(named, marks.marks), self._class.questions[label]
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
        if entry.question is not None or not self._class.counts(entry):
            return entry
        record = self._class.by_id[entry.id]
        return structs.replace(
            entry,
            question=self._class.questions.get(entry.part),
            files=self._class.files_of(record),
            verdict=entry.verdict or verdict(record, entry.part),
        )

    @property
    def disagreements(self) -> tuple[str, ...]:
        on_criteria = (f"({p}) {why}" for p, each in self.disputes.items() for why in each.values())
        return tuple(on_criteria) + tuple(
            f"Tutors disagree on {id} ({part}): {say(given)} counts for now, against "
            f"{' and '.join(map(say, given.rivals))}. Settle it with grade review or grade mark."
            for id, marks in self._given.items()
            for part, given in marks.items()
            if given.rivals
        )

    @property
    def notices(self) -> tuple[str, ...]:
        return (*self.disagreements, *self._earlier_notice(), *self._partless_notice())

    def _earlier_notice(self) -> list[str]:
        reasons = {
            f"{record.id} ({label})": self._class.difference(entry, record)
            for record in self._class.records
            for label, entry in self.earlier(record.id).items()
        }
        if not reasons:
            return []
        by_reason = grouped((why, mark) for mark, why in reasons.items())
        named = first_few([*reasons], MOST_NAMED)
        lines = [f"  {first_few(marks, MOST_NAMED)}: {why}" for why, marks in by_reason.items()]
        return [
            f"Not counted: {counted(len(reasons), 'earlier mark')}, for {named}. Restore any in "
            "grade review, or with grade mark --restore ID PART or --restore-unchanged.",
            *lines[:MOST_NAMED],
        ]

    def _partless(self) -> list[Entry]:
        """Marks for the class's work that fit none of the parts."""
        return [
            entry
            for id, offers in self._offers.items()
            for entry in offers.get(None, ())
            if (entry.id, entry.digest) == (id, self._class.by_id[id].digest)
        ]

    def _partless_notice(self) -> list[str]:
        gone = grouped((f"({e.part}) {e.question or ''}".rstrip(), e.id) for e in self._partless())
        return [
            f"Not counted, as the part has gone: {part}, for {first_few(ids, MOST_NAMED)}. These "
            "marks are kept. If it is now another part, use grade mark --move OLD_PART NEW_PART."
            for part, ids in gone.items()
        ]

    def _place(self, label: str) -> Place:
        marked = self._class
        return Place(marked.assignment.name, marked.cohort, marked.questions.get(label))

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
            e for e in marks.marks if (e.id, e.part) not in after or not self._class.counts(e)
        ]
        for (id, part), given in after.items():
            record, old = self._class.by_id[id], self._entries.get((id, part), [])
            history = _versions(old)
            if old:  # the last is the one that counted: undo brings it back with its rivals
                history[-1] = structs.replace(history[-1], rivals=self._given[id][part].rivals)
            given = given or Given(None, old[-1].out_of if old else 0, record.digest)
            given = following(structs.replace(given, stamp=stamp), self.criteria.get(part, {}))
            marks.marks += [self._entry(record, part, rival) for rival in given.rivals]
            marks.marks.append(self._entry(record, part, given, history))

    def _entry(
        self, record: Record, part: str, given: Given, history: Sequence[Given] = ()
    ) -> Entry:
        return Entry(
            self._class.assignment.name,
            record.id,
            record.name,
            part,
            given.value,
            given.out_of,
            given.digest,
            given.comment,
            given.verdict or verdict(record, part),
            self._class.cohort,
            (self._class.reports,),
            self._class.questions.get(part),
            self._class.files_of(record),
            given.ticked,
            given.follows,
            given.stamp,
            tuple(history),
        )

    def _current(self, entry: Entry, label: str) -> Given:
        return following(entry.given, self.criteria.get(label, {}))

    def _take(self, marks: MarksFile) -> None:
        self.file, marked = marks, self._class
        counts = grouped((marked.counts(entry), entry) for entry in marks.marks)
        counting = counts.get(True, [])
        # A mark from an older format is known only by its label.
        unused = [*counts.get(False, []), *(e for e in counting if e.part not in marked.questions)]
        unused = [entry for entry in unused if entry.value is not None]
        self._entries = grouped(((entry.id, entry.part), entry) for entry in counting)
        self._offers = marked.offers(unused)
        self.elsewhere = sum(entry.assignment == marked.assignment.name for entry in unused)
        self._take_criteria(marks.criteria, counting)
        # The newest mark for a part counts, and any other that differs is its rival.
        self._given: dict[str, dict[str, Given]] = defaultdict(dict)
        for (id, part), together in self._entries.items():
            self._given[id][part] = reduce(
                _joined, (self._current(e, part) for e in together[::-1])
            )

    def _take_criteria(self, edits: Sequence[Edit], counting: Sequence[Entry]) -> None:
        self.criteria: Criteria = {}
        self.disputes: dict[str, dict[str, str]] = {}  # by label, then by criterion
        self._edits: dict[str, list[Edit]] = {}
        for part in self._class.assignment.parts:
            label = part.label
            # Edits go with the marks through a change of name, title or cohort.
            places = {self._place(label)} | {
                entry.place
                for id, offers in self._offers.items()
                for entry in offers.get(label, ())
                if entry.digest == self._class.by_id[id].digest
            }
            self._edits[label] = own = [edit for edit in edits if edit.place in places]
            ticked = (each for entry in counting if entry.part == label for each in entry.ticked)
            self.criteria[label] = criteria.listed(part, own, ticked)
            self.disputes[label] = {
                id: f"Tutors disagree on a criterion: {say_criterion(edit.criterion)} counts for "
                f"now, against {say_criterion(edit.rival)}. Settle it in grade review."
                for id, edit in criteria.latest(own).items()
                if edit.rival
            }


def verdict(record: Record, part: str) -> str:
    """What the marker made of a code part, such as "optimal, polynomial"; empty for any other."""
    findings = record.findings.get(part)
    return ", ".join(filter(None, (findings.verdict, findings.growth_kind))) if findings else ""


def _versions(entries: Sequence[Entry]) -> list[Given]:
    """All that these marks have ever been, once each, ending with the last mark's own history."""
    once: dict[Given, Given] = {}
    for entry in reversed(entries):
        for version in entry.given, *reversed(entry.history):
            once.setdefault(_alone(version), version)
    return [*once.values()][::-1]


def _alone(given: Given) -> Given:
    return structs.replace(given, rivals=())


def _marked(given: Given) -> object:
    return given.value, given.out_of, frozenset(criterion.id for criterion in given.ticked)


def _as_seen(given: Given | None) -> object:
    return given and (_marked(given), given.comment, tuple(map(_as_seen, given.rivals)))


def _joined(ours: Given, theirs: Given) -> Given:
    """Two tutors' marks for one piece of work."""
    if None in (ours.value, theirs.value):  # one was removed, so they cannot disagree
        kept = ours if theirs.value is None else theirs
        return structs.replace(kept, comment=kept.comment or ours.comment or theirs.comment)
    comments = {ours.comment, theirs.comment} - {""}
    if _marked(ours) == _marked(theirs) and len(comments) < 2:
        return structs.replace(ours, comment=ours.comment or theirs.comment)
    if _as_seen(theirs) in map(_as_seen, ours.rivals):
        return ours
    return structs.replace(ours, rivals=(theirs, *ours.rivals))


def _overridden(mark: Mark, given: Given, verdict: str, disputes: list[str]) -> Mark:
    mark = replace(mark, comment=given.comment)
    if given.value is None:
        return mark
    mark = replace(mark, ticked=given.ticked, follows=given.follows, given=when(given.stamp))
    if given.out_of != mark.out_of:
        flag = (
            f"Marked {given.value:g} out of {given.out_of:g}, but it is now out of {mark.out_of:g}."
        )
        return replace(mark, mark=None, flag=flag)
    flags = list(filter(None, disputes))
    if given.verdict not in ("", verdict):
        flags.append(f"The verdict was {given.verdict} when this was marked, and is now {verdict}.")
    if given.rivals:
        rivals = (
            " ".join([f"{rival.value:g}", *map(say_criterion, rival.ticked), rival.comment]).strip()
            for rival in given.rivals
        )
        flags.append(f"Tutors disagree. Another gave: {'; '.join(rivals)}")
    return replace(mark, mark=given.value, by_tutor=True, flag=" ".join(flags))


def _marks_in(path: Path, assignment: str) -> MarksFile:
    if not path.is_file():
        raise UserError(f"{path} is not a file. Name the other tutor's marks file.")
    file = read_marks(path)
    file.marks = [entry for entry in file.marks if entry.assignment == assignment]
    file.criteria = [edit for edit in file.criteria if edit.place.assignment == assignment]
    if not (file.marks or file.criteria):
        raise UserError(f"{path} holds no marks for {assignment}.")
    return file
