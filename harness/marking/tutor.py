"""Decides which tutors' marks count for a class, and saves new ones.

A mark counts for the work that it was given for: the same assignment, cohort, id, name and
digest. Anyone may hand in nothing or the bare starter, so such a mark also needs the same reports
folder. Any other mark stays in the file, and is offered as an earlier mark.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from harness.marking.tutor_file import Entry, Given, MarksFile, changing, read_marks
from harness.model.errors import UserError
from harness.model.marks import EarlierMark, Mark, Result
from harness.model.records import Record
from harness.model.words import counted

MOST_NAMED = 5  # earlier marks in a notice


class Overtaken(UserError):
    """A mark was changed elsewhere after it was read, so nothing was saved."""


@dataclass(frozen=True)
class Change:
    id: str
    part: str
    before: Given | None  # what the person saw
    after: Given | None  # None clears the mark


@dataclass(frozen=True)
class Class:
    """The class that is being marked."""

    assignment: str
    cohort: str | None
    reports: str  # its key in its reports folder
    records: Sequence[Record]
    starter: Path

    @cached_property
    def by_id(self) -> dict[str, Record]:
        return {record.id: record for record in self.records}

    @cached_property
    def _starter_code(self) -> set[tuple[str, ...]]:
        texts = (file.read_text("utf-8-sig", "replace") for file in self.starter.rglob("*.py"))
        return {(), *(tuple(text.split()) for text in texts)}

    def is_blank(self, record: Record) -> bool:
        """Whether the hand-in is empty or the untouched starter."""
        written = (answer for answer in record.answers.values() if answer.status != "absent")
        if any(answer.text or answer.status == "unreadable" for answer in written):
            return False
        return all(tuple(text.split()) in self._starter_code for text in record.code.values())

    def difference(self, entry: Entry, record: Record) -> str:
        """Why a mark for this assignment does not count for the record; empty if it does."""
        if (entry.id, entry.name) != (record.id, record.name):
            who = entry.id if entry.name == entry.id else f"{entry.id} ({entry.name})"
            work = "the same" if entry.digest == record.digest else "other"
            return f"It was given to {who}, for {work} files."
        if entry.cohort != self.cohort:
            then = "before a cohort was named" if entry.cohort is None else f"in {entry.cohort}"
            work = "the same" if entry.digest == record.digest else "other"
            return f"It was given {then}, for {work} files."
        if entry.digest != record.digest:
            return "The hand-in has changed since."
        if self.reports not in entry.reports and self.is_blank(record):
            return "It was given to an empty or untouched hand-in in another class or folder."
        return ""

    def counts(self, entry: Entry) -> bool:
        record = self.by_id.get(entry.id) if entry.assignment == self.assignment else None
        return record is not None and not self.difference(entry, record)


class TutorMarks:
    """The marks file, as it bears on one class."""

    def __init__(self, path: Path, marked: Class) -> None:
        self.path = path
        self._class = marked
        self.refresh()

    def refresh(self) -> None:
        """Take in what other processes have saved."""
        self._take(read_marks(self.path))

    def given(self, id: str) -> dict[str, Given]:
        """The marks that count, by part."""
        return dict(self._given.get(id, {}))

    def earlier(self, id: str) -> dict[str, Entry]:
        """For each part with no mark that counts, the one likeliest to be meant for it."""
        return dict(self._earlier.get(id, {}))

    def apply(self, result: Result) -> Result:
        """A tutor's mark wins over the marker's."""
        record, parts = result.record, dict(result.parts)
        for label, given in self.given(record.id).items():
            if label in parts:
                parts[label] = _overridden(parts[label], given, verdict(record, label))
        for label, entry in self.earlier(record.id).items():
            if label in parts:
                why = self._class.difference(entry, record)
                earlier = EarlierMark(entry.value, entry.out_of, entry.comment, why)
                parts[label] = replace(parts[label], earlier=earlier)
        return replace(result, parts=parts)

    def save(self, changes: Sequence[Change]) -> None:
        """Make all of the changes, or none if any mark is no longer what the person saw."""
        if not changes:
            return
        with changing(self.path) as marks:
            now = self._counting(marks)
            for change in changes:
                record = self._class.by_id.get(change.id)
                if record is None or (change.after and change.after.digest != record.digest):
                    raise Overtaken("That mark was for work that is not in this class.")
                held = now[change.id].get(change.part)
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
        self._take(marks)

    def combine(self, paths: Sequence[Path]) -> None:
        """Add other tutors' marks, as older than ours, so that ours count in a disagreement."""
        theirs = [e for path in reversed(paths) for e in _marks_in(path, self._class.assignment)]
        with changing(self.path) as marks:
            ours = set(marks.marks)
            marks.marks[:0] = [entry for entry in dict.fromkeys(theirs) if entry not in ours]
        self._take(marks)

    def note_verdicts(self) -> None:
        """Marks from format 1 have no verdict beside them, so they take the present one."""

        def noted(entry: Entry) -> Entry:
            if entry.verdict or not self._class.counts(entry):
                return entry
            return structs.replace(entry, verdict=verdict(self._class.by_id[entry.id], entry.part))

        if any(noted(entry) != entry for entry in self.entries):
            with changing(self.path) as marks:
                marks.marks = list(map(noted, marks.marks))
            self._take(marks)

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
        earlier = [f"{id} ({part})" for id, marks in self._earlier.items() for part in marks]
        if not earlier:
            return self.disagreements
        named = ", ".join(earlier[:MOST_NAMED]) + ", …" * (len(earlier) > MOST_NAMED)
        return (
            *self.disagreements,
            f"Not counted, as given for other work: {counted(len(earlier), 'earlier mark')}, for "
            f"{named}. Restore any in grade review, or with grade mark --restore ID PART.",
        )

    def _entry(self, record: Record, part: str, given: Given) -> Entry:
        return Entry(
            self._class.assignment,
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
        )

    def _counting(self, marks: MarksFile) -> defaultdict[str, dict[str, Given]]:
        """The newest mark for a part counts, and any other that differs is its rival."""
        counting: defaultdict[str, dict[str, Given]] = defaultdict(dict)
        for entry in filter(self._class.counts, reversed(marks.marks)):
            given = Given(entry.value, entry.out_of, entry.digest, entry.comment, (), entry.verdict)
            newer = counting[entry.id].get(entry.part)
            counting[entry.id][entry.part] = _joined(newer, given) if newer else given
        return counting

    def _take(self, marks: MarksFile) -> None:
        marked, given = self._class, self._counting(marks)
        unused = [e for e in marks.marks if e.assignment == marked.assignment]
        unused = [e for e in unused if not marked.counts(e)]
        sharing: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for number, entry in enumerate(unused):
            for key in _keys(entry):
                sharing[key].append(number)
        earlier = {}
        for record in marked.records if unused else ():
            keys = _keys(record)
            if keys[-1] in sharing and marked.is_blank(record):
                keys.pop()  # everyone's blank hand-in has that digest
            numbers = sorted({number for key in keys for number in sharing.get(key, ())})
            # Sorted so that the most alike comes last, and among equals the newest.
            offers = sorted((unused[n] for n in numbers), key=lambda e: self._likeness(e, record))
            earlier[record.id] = {e.part: e for e in offers if e.part not in given[record.id]}
        self._given, self._earlier = dict(given), earlier
        self.entries, self.elsewhere = marks.marks, len(unused)

    def _likeness(self, entry: Entry, record: Record) -> tuple[int, bool]:
        return len({*_keys(entry)} & {*_keys(record)}), entry.cohort == self._class.cohort


def verdict(record: Record, part: str) -> str:
    """What the marker made of a code part, such as "optimal, polynomial"; empty for any other."""
    findings = record.findings.get(part)
    return ", ".join(filter(None, (findings.verdict, findings.growth_kind))) if findings else ""


def say(given: Given) -> str:
    return f"{given.value:g}/{given.out_of:g}" + (f" {given.comment!r}" if given.comment else "")


def _keys(work: Entry | Record) -> list[tuple[str, str]]:
    """One download's name for a student can be another's id, as an institution's number can."""
    as_name = [("name", work.id)] if isinstance(work, Record) else []
    return [*as_name, ("id", work.id), ("name", work.name), ("digest", work.digest)]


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
