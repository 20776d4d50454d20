"""Decides which work and which question a tutor's mark belongs to.

A mark counts for the same assignment, question, cohort, student and files. Anyone may hand in
nothing or the bare starter, so such a mark also needs the same reports folder. Any other mark
stays in the file, and is offered as an earlier mark where it may have been meant.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from harness.marking.tutor_file import Entry
from harness.model.assignment import Assignment
from harness.model.groups import grouped
from harness.model.records import Record
from harness.model.submission import short_hash


def questions(assignment: Assignment) -> dict[str, str]:
    """By label. A question is known by its title, and by its place among any with that title."""
    found, seen = {}, Counter[str]()
    uses = Counter(part.title for part in assignment.parts)
    for part in assignment.parts:
        seen[part.title] += 1
        place = f" ({seen[part.title]} of {uses[part.title]})" if uses[part.title] > 1 else ""
        found[part.label] = part.title + place
    return found


def names_swapped(before: Mapping[str, str], now: Mapping[str, str]) -> bool:
    """Whether one of the same files has taken another's name. An LMS only gives new names."""
    return before != now and any(
        now.get(name, hash) != hash and hash in now.values() for name, hash in before.items()
    )


@dataclass(frozen=True)
class Class:
    """The class that is being marked."""

    assignment: Assignment
    cohort: str | None
    reports: str  # its key in its reports folder
    records: Sequence[Record]

    @cached_property
    def by_id(self) -> dict[str, Record]:
        return {record.id: record for record in self.records}

    @cached_property
    def questions(self) -> dict[str, str]:
        return questions(self.assignment)

    @cached_property
    def _starter_code(self) -> set[tuple[str, ...]]:
        files = self.assignment.starter.rglob("*.py")
        return {(), *(tuple(file.read_text("utf-8-sig", "replace").split()) for file in files)}

    def is_blank(self, record: Record) -> bool:
        """Whether the hand-in is empty or the untouched starter."""
        written = (answer for answer in record.answers.values() if answer.status != "absent")
        if any(answer.text or answer.status == "unreadable" for answer in written):
            return False
        return all(tuple(text.split()) in self._starter_code for text in record.code.values())

    def files_of(self, record: Record) -> dict[str, str]:
        """A record from an older format has no `files`, but it has the code that was marked."""
        marked = (file for file in self.assignment.files if file in record.code)
        return record.files or {file: short_hash(record.code[file].encode()) for file in marked}

    def counts(self, entry: Entry) -> bool:
        record = self.by_id.get(entry.id)
        return record is not None and not self.difference(entry, record)

    def difference(self, entry: Entry, record: Record) -> str:
        """Why the mark does not count for the record; empty if it does."""
        return f"{self._other_question(entry)} {self._other_work(entry, record)}".strip()

    def _other_question(self, entry: Entry) -> str:
        asked = f"({entry.part})" + f" “{entry.question}”" * bool(entry.question)
        if entry.assignment != self.assignment.name:
            return f"It was given for {asked} when the assignment was named {entry.assignment}."
        if entry.question not in (None, self.questions.get(entry.part)):
            return f"It was given for {asked}, and the parts have changed since."
        return ""

    def _other_work(self, entry: Entry, record: Record) -> str:
        files = "the same" if entry.digest == record.digest else "other"
        if (entry.id, entry.name) != (record.id, record.name):
            who = entry.id if entry.name == entry.id else f"{entry.id} ({entry.name})"
            return f"It was given to {who}, for {files} files."
        if entry.cohort != self.cohort:
            then = "before a cohort was named" if entry.cohort is None else f"in {entry.cohort}"
            return f"It was given {then}, for {files} files."
        if entry.digest != record.digest:
            return "The hand-in has changed since."
        if names_swapped(entry.files, record.files):
            return "The hand-in's files have swapped names since."
        if self.reports not in entry.reports and self.is_blank(record):
            return "It was given to an empty or untouched hand-in in another class or folder."
        return ""

    def offers(self, unused: Sequence[Entry]) -> dict[str, dict[str | None, list[Entry]]]:
        """By id and label, those of these marks that may have been meant, the likeliest last.

        Under None are the marks that fit no part of the assignment.
        """
        sharing = grouped((key, n) for n, entry in enumerate(unused) for key in _keys(entry))
        ours = [
            e for e in unused if e.assignment == self.assignment.name or self.reports in e.reports
        ]
        moved = {e.question for e in ours if e.question != self.questions.get(e.part)}
        offers = {}
        for record in self.records if unused else ():
            keys = _keys(record)
            if keys[-1] in sharing and self.is_blank(record):
                keys.pop()  # everyone's blank hand-in has that digest
            numbers = sorted({number for key in keys for number in sharing.get(key, ())})
            near = [unused[n] for n in numbers if self._is_for_this_assignment(unused[n], record)]
            # The most alike comes last, and among equals the newest.
            near.sort(key=lambda entry: self._likeness(entry, record))
            offers[record.id] = grouped((self._label_for(entry, moved), entry) for entry in near)
        return offers

    def _is_for_this_assignment(self, entry: Entry, record: Record) -> bool:
        """Another name may be this one's old name, or a second assignment's in the same file."""
        if entry.assignment == self.assignment.name:
            return True
        if entry.digest != record.digest or record.id not in (entry.id, entry.name):
            return False
        same_question = entry.question in (None, *self.questions.values())
        signs = [same_question, self.reports in entry.reports, not self.is_blank(record)]
        return sum(signs) >= 2

    def _label_for(self, entry: Entry, moved: Collection[str | None]) -> str | None:
        """Its question's label. Failing that its own, unless another question has moved there."""
        for label, question in self.questions.items():
            if question == entry.question:
                return label
        here = self.questions.get(entry.part)
        return None if here is None or here in moved else entry.part

    def _likeness(self, entry: Entry, record: Record) -> tuple[int, bool, bool]:
        shared = len({*_keys(entry)} & {*_keys(record)})
        return shared, entry.cohort == self.cohort, entry.question in self.questions.values()


def given_together(one: Entry, other: Entry) -> bool:
    """Whether two marks were for the same question and the same student's same files."""
    fields = attrgetter("assignment", "part", "question", "cohort", "id", "name", "digest")
    return fields(one) == fields(other) and not names_swapped(one.files, other.files)


def _keys(work: Entry | Record) -> list[tuple[str, str]]:
    """One download's name for a student can be another's id, as an institution's number can."""
    as_name = [("name", work.id)] if isinstance(work, Record) else []
    return [*as_name, ("id", work.id), ("name", work.name), ("digest", work.digest)]
