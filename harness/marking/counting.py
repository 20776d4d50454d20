"""Which of the marks in the file count for a class, with their criteria and their history."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from msgspec import structs

from harness.marking import criteria
from harness.marking.belonging import Class, given_together
from harness.marking.criteria import following, say_criterion
from harness.marking.tutor_file import Edit, Entry, Given, MarksFile, Place
from harness.marking.tutor_words import Event, events, when
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.model.marks import Criteria, Criterion, EarlierMark, Mark, Result
from harness.model.records import Record


class Counting:
    """Reads the marks file's contents. `TutorMarks` also changes them."""

    def __init__(self, marks: MarksFile, marked: Class) -> None:
        self.marked = marked
        self._points = {part.label: part.points for part in marked.assignment.parts}
        self._take(marks)

    def _take(self, marks: MarksFile) -> None:
        self.file, marked = marks, self.marked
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
                _joined, (self._following(e.given, part) for e in together[::-1])
            )

    def _take_criteria(self, edits: Sequence[Edit], counting: Sequence[Entry]) -> None:
        self.criteria: Criteria = {}
        self.disputes: dict[str, dict[str, str]] = {}  # by label, then by criterion
        self._edits: dict[str, list[Edit]] = {}
        for part in self.marked.assignment.parts:
            label = part.label
            # Edits go with the marks through a change of name, title or cohort.
            places = {self._place(label)} | {
                entry.place
                for id, offers in self._offers.items()
                for entry in offers.get(label, ())
                if entry.digest == self.marked.by_id[id].digest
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

    def _place(self, label: str) -> Place:
        marked = self.marked
        return Place(marked.assignment.name, marked.cohort, marked.questions.get(label))

    def _following(self, given: Given, label: str) -> Given:
        """A mark out of other points is left as it was given: the criteria no longer fit it."""
        fits = given.ticked and self._points.get(label) == given.out_of
        return following(given, self.criteria[label]) if fits else given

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

    def moves(self, label: str, changed: Criterion) -> int:
        """How many marks would move if the criterion became this."""
        marks = self.having(label, changed.id)
        return sum(following(given, {changed.id: changed}).value != given.value for given in marks)

    def earlier(self, id: str) -> dict[str, Entry]:
        """For each part with no mark that counts, the one likeliest to be meant for it."""
        offers, given = self._offers.get(id, {}), self.given(id)
        return {label: near[-1] for label, near in offers.items() if label and label not in given}

    def restored(self, record: Record, label: str) -> Given:
        """The earlier mark, for the work as it now is. If tutors disagreed, they still do."""
        if (earlier := self.earlier(record.id).get(label)) is None:
            raise UserError(f"{record.id} has no earlier mark for ({label}) to restore.")
        # Other marks for a blank hand-in may be another class's.
        near = [earlier] if self.marked.is_blank(record) else self._offers[record.id][label]
        together = (
            self._following(e.given, label) for e in reversed(near) if given_together(e, earlier)
        )
        return reduce(
            _joined, (structs.replace(g, digest=record.digest, verdict="") for g in together)
        )

    def history(self, record: Record, label: str) -> list[Event]:
        """Oldest first. It goes back to the marks for the student's earlier hand-ins."""
        earlier = self._offers.get(record.id, {}).get(label, [])
        own = [e for e in earlier if (e.id, e.name) == (record.id, record.name)]
        before = [replace(e, what=f"Earlier mark: {e.what}") for e in events(versions(own), ())]
        now = versions(self._entries.get((record.id, label), []))
        return [*before, *events(now, self._edits[label])]

    def partless(self) -> list[Entry]:
        """Marks for the class's work that fit none of the parts."""
        return [
            entry
            for id, offers in self._offers.items()
            for entry in offers.get(None, ())
            if (entry.id, entry.digest) == (id, self.marked.by_id[id].digest)
        ]

    def apply(self, result: Result) -> Result:
        """A tutor's mark wins over the marker's."""
        record, parts = result.record, dict(result.parts)
        for label, given in self._given.get(record.id, {}).items():
            if label in parts:
                disputes = [self.disputes[label].get(each.id, "") for each in given.ticked]
                parts[label] = _overridden(parts[label], given, verdict(record, label), disputes)
        for label, entry in self.earlier(record.id).items():
            given, why = self.restored(record, label), self.marked.difference(entry, record)
            renamed = (entry.id, entry.name) != (record.id, record.name)
            earlier = EarlierMark(given.value or 0, given.out_of, given.comment, why, renamed)
            parts[label] = replace(parts[label], earlier=earlier)
        return replace(result, parts=parts)


def verdict(record: Record, part: str) -> str:
    """What the marker made of a code part, such as "optimal, polynomial"; empty for any other."""
    findings = record.findings.get(part)
    return ", ".join(filter(None, (findings.verdict, findings.growth_kind))) if findings else ""


def versions(entries: Sequence[Entry]) -> list[Given]:
    """All that these marks have ever been, once each, ending with the last mark's own history."""
    once: dict[Given, Given] = {}
    for entry in reversed(entries):
        for version in entry.given, *reversed(entry.history):
            once.setdefault(alone(version), version)
    return [*once.values()][::-1]


def alone(given: Given) -> Given:
    return structs.replace(given, rivals=())


def _marked(given: Given) -> object:
    return given.value, given.out_of, frozenset(criterion.id for criterion in given.ticked)


def as_seen(given: Given | None) -> object:
    return given and (_marked(given), given.comment, tuple(map(as_seen, given.rivals)))


def _joined(ours: Given, theirs: Given) -> Given:
    """Two tutors' marks for one piece of work."""
    if None in (ours.value, theirs.value):  # one was removed, so they cannot disagree
        kept = ours if theirs.value is None else theirs
        return structs.replace(kept, comment=kept.comment or ours.comment or theirs.comment)
    comments = {ours.comment, theirs.comment} - {""}
    if _marked(ours) == _marked(theirs) and len(comments) < 2:
        return structs.replace(ours, comment=ours.comment or theirs.comment)
    if as_seen(theirs) in map(as_seen, ours.rivals):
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
