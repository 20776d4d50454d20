"""The tutors' marks for one class: applies those that count, and saves new ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from msgspec import structs

from harness.marking.belonging import Class, given_together
from harness.marking.tutor_file import Entry, Given, MarksFile, changing, missing_from, read_marks
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.model.marks import EarlierMark, Mark, Result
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
        self._class = marked
        self.entries: list[Entry] = []
        self._given: dict[str, dict[str, Given]] = {}
        self._take(read_marks(path))

    def refresh(self) -> None:
        """Take in what other processes have saved."""
        if (marks := read_marks(self.path)).marks != self.entries:
            self._take(marks)

    def given(self, id: str) -> dict[str, Given]:
        """The marks that count, by part."""
        return dict(self._given.get(id, {}))

    def earlier(self, id: str) -> dict[str, Entry]:
        """For each part with no mark that counts, the one likeliest to be meant for it."""
        offers, given = self._offers.get(id, {}), self._given.get(id, {})
        return {label: near[-1] for label, near in offers.items() if label and label not in given}

    def restored(self, record: Record, label: str) -> Given:
        """The earlier mark, for the work as it now is. If tutors disagreed, they still do."""
        if (earlier := self.earlier(record.id).get(label)) is None:
            raise UserError(f"{record.id} has no earlier mark for ({label}) to restore.")
        # Other marks for a blank hand-in may be another class's.
        near = [earlier] if self._class.is_blank(record) else self._offers[record.id][label]
        together = (e for e in reversed(near) if given_together(e, earlier))
        return reduce(
            _joined, (Given(e.value, e.out_of, record.digest, e.comment) for e in together)
        )

    def apply(self, result: Result) -> Result:
        """A tutor's mark wins over the marker's."""
        record, parts = result.record, dict(result.parts)
        for label, given in self.given(record.id).items():
            if label in parts:
                parts[label] = _overridden(parts[label], given, verdict(record, label))
        for label, entry in self.earlier(record.id).items():
            why = self._class.difference(entry, record)
            renamed = (entry.id, entry.name) != (record.id, record.name)
            earlier = EarlierMark(entry.value, entry.out_of, entry.comment, why, renamed)
            parts[label] = replace(parts[label], earlier=earlier)
        return replace(result, parts=parts)

    def save(self, changes: Sequence[Change]) -> None:
        """Make all of the changes, or none if any mark is no longer what the person saw."""
        if not changes:
            return
        with changing(self.path) as marks:
            if marks.marks != self.entries:
                self._take(marks)
            for change in changes:
                record = self._class.by_id.get(change.id)
                if record is None or (change.after and change.after.digest != record.digest):
                    raise Overtaken("That mark was for work that is not in this class.")
                held = self.given(change.id).get(change.part)
                if _as_seen(held) not in (_as_seen(change.before), _as_seen(change.after)):
                    raise Overtaken(
                        f"Part ({change.part}) was marked elsewhere in the meantime, "
                        "so nothing was saved. Look at that mark, then try again."
                    )
            last = {(change.id, change.part): change.after for change in changes}
            marks.marks = [
                e for e in marks.marks if (e.id, e.part) not in last or not self._class.counts(e)
            ]
            for (id, part), given in last.items():
                for one in (*given.rivals, given) if given else ():
                    marks.marks.append(self._entry(self._class.by_id[id], part, one))
        # Only these students' marks have changed, and none that is offered as an earlier one.
        ids = {change.id for change in changes}
        now = self._counting([entry for entry in marks.marks if entry.id in ids])
        self.entries, self._given = marks.marks, self._given | {id: now[id] for id in ids}

    def combine(self, paths: Sequence[Path]) -> None:
        """Add other tutors' marks, as older than ours, so that ours count in a disagreement."""
        name = self._class.assignment.name
        theirs = [entry for path in reversed(paths) for entry in _marks_in(path, name)]
        with changing(self.path) as marks:
            marks.marks[:0] = missing_from(marks.marks, map(self._completed, theirs))
        self._take(marks)

    def move(self, old: str, label: str) -> int:
        """Give the marks of a part that has gone, named by its label or title, to another part."""
        named = [e for e in self._partless() if old in (e.part, e.question)]
        if len({(entry.part, entry.question) for entry in named}) != 1:
            raise UserError(f"{old!r} is not the label or title of one marked part that has gone.")
        with changing(self.path) as marks:
            kept, question = missing_from(named, marks.marks), self._class.questions[label]
            # As the oldest, so that a mark which the part already has goes on counting.
            marks.marks = [
                *(structs.replace(e, part=label, question=question) for e in named),
                *kept,
            ]
        self._take(marks)
        return len(named)

    def complete(self) -> None:
        """Marks from an older format take the question, files and verdict that they count for."""
        if any(self._completed(entry) != entry for entry in self.entries):
            with changing(self.path) as marks:
                marks.marks = list(map(self._completed, marks.marks))
            self._take(marks)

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
        return tuple(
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

    def _entry(self, record: Record, part: str, given: Given) -> Entry:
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
        )

    def _counting(self, entries: Sequence[Entry]) -> defaultdict[str, dict[str, Given]]:
        """The newest mark for a part counts, and any other that differs is its rival."""
        counting: defaultdict[str, dict[str, Given]] = defaultdict(dict)
        for entry in filter(self._class.counts, reversed(entries)):
            given = Given(entry.value, entry.out_of, entry.digest, entry.comment, (), entry.verdict)
            newer = counting[entry.id].get(entry.part)
            counting[entry.id][entry.part] = _joined(newer, given) if newer else given
        return counting

    def _take(self, marks: MarksFile) -> None:
        labels = self._class.questions  # a mark from an older format is known only by its label
        unused = [e for e in marks.marks if e.part not in labels or not self._class.counts(e)]
        self.entries, self._given = marks.marks, dict(self._counting(marks.marks))
        self._offers = self._class.offers(unused)
        self.elsewhere = sum(entry.assignment == self._class.assignment.name for entry in unused)


def verdict(record: Record, part: str) -> str:
    """What the marker made of a code part, such as "optimal, polynomial"; empty for any other."""
    findings = record.findings.get(part)
    return ", ".join(filter(None, (findings.verdict, findings.growth_kind))) if findings else ""


def say(given: Given) -> str:
    return f"{given.value:g}/{given.out_of:g}" + (f" {given.comment!r}" if given.comment else "")


def _as_seen(given: Given | None) -> object:
    return given and (given.value, given.out_of, given.comment, tuple(map(_as_seen, given.rivals)))


def _joined(ours: Given, theirs: Given) -> Given:
    comments = {ours.comment, theirs.comment} - {""}
    if (ours.value, ours.out_of) == (theirs.value, theirs.out_of) and len(comments) < 2:
        return replace(ours, comment=ours.comment or theirs.comment)
    if _as_seen(theirs) in map(_as_seen, ours.rivals):
        return ours
    return replace(ours, rivals=(theirs, *ours.rivals))


def _overridden(mark: Mark, given: Given, verdict: str) -> Mark:
    if given.out_of != mark.out_of:
        flag = (
            f"Marked {given.value:g} out of {given.out_of:g}, but it is now out of {mark.out_of:g}."
        )
        return replace(mark, mark=None, comment=given.comment, flag=flag)
    flags = []
    if given.verdict not in ("", verdict):
        flags.append(f"The verdict was {given.verdict} when this was marked, and is now {verdict}.")
    if given.rivals:
        rivals = (f"{rival.value:g} {rival.comment}".strip() for rival in given.rivals)
        flags.append(f"Tutors disagree. Another gave: {'; '.join(rivals)}")
    flag = " ".join(flags)
    return replace(mark, mark=given.value, by_tutor=True, comment=given.comment, flag=flag)


def _marks_in(path: Path, assignment: str) -> list[Entry]:
    if not path.is_file():
        raise UserError(f"{path} is not a file. Name the other tutor's marks file.")
    entries = [entry for entry in read_marks(path).marks if entry.assignment == assignment]
    if not entries:
        raise UserError(f"{path} holds no marks for {assignment}.")
    return entries
