"""The tutors' marks for one class: applies those that count, and saves new ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from harness.marking.belonging import Class
from harness.marking.tutor_file import Entry, Given, MarksFile, changing, missing_from, read_marks
from harness.model.errors import UserError
from harness.model.marks import EarlierMark, Mark, Result
from harness.model.records import Record
from harness.model.words import counted, first_few

MOST_NAMED = 5  # earlier marks, and reasons for them, in a notice


class Overtaken(UserError):
    """A mark was changed elsewhere after it was read, so nothing was saved."""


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
        return {label: entry for label, entry in offers.items() if label and label not in given}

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
        by_reason = defaultdict(list)
        for mark, why in reasons.items():
            by_reason[why].append(mark)
        named = first_few([*reasons], MOST_NAMED)
        lines = [f"  {first_few(marks, MOST_NAMED)}: {why}" for why, marks in by_reason.items()]
        return [
            f"Not counted: {counted(len(reasons), 'earlier mark')}, for {named}. Restore any in "
            "grade review, or with grade mark --restore ID PART or --restore-unchanged.",
            *lines[:MOST_NAMED],
        ]

    def _partless_notice(self) -> list[str]:
        marks = [
            f"{id} ({entry.part}) {entry.question or ''}".rstrip()
            for id, offers in self._offers.items()
            if (entry := offers.get(None)) and entry.digest == self._class.by_id[id].digest
        ]
        if not marks:
            return []
        return [
            f"Not counted, as the part has gone: {first_few(marks, MOST_NAMED)}. These marks are "
            "kept, and can be restored if a part has that title again."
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
        unused = [entry for entry in marks.marks if not self._class.counts(entry)]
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
        return structs.replace(ours, comment=ours.comment or theirs.comment)
    if _as_seen(theirs) in map(_as_seen, ours.rivals):
        return ours
    return structs.replace(ours, rivals=(theirs, *ours.rivals))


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
