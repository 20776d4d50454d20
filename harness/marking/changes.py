"""Works out whose marks have moved since the reports were last written, and why."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from harness.marking.belonging import names_swapped, questions
from harness.marking.counting import verdict
from harness.model.assignment import Assignment
from harness.model.groups import grouped
from harness.model.marks import MarkChange, Result
from harness.model.words import counted

MOST_TOLD = 20  # students in the terminal; the class page has them all


@dataclass(frozen=True)
class PartStanding:
    mark: float | None
    out_of: float
    by_tutor: bool
    verdict: str
    ticked: dict[str, float] = field(default_factory=dict)  # the points that the mark follows


@dataclass(frozen=True)
class Standing:
    """As much of a student's result as is needed to explain a later change."""

    name: str
    digest: str
    parts: dict[str, PartStanding]
    penalty: float | None  # its share; None while it is not known
    total: float | None
    files: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Baseline:
    """The class as it was last reported."""

    students: dict[str, Standing]  # by id
    rubric: dict[str, str]  # each part's settings, as text to compare
    cohort: str | None
    assignment: str = ""  # its name
    questions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Changed:
    """What has happened to one student's marks."""

    changes: list[MarkChange]  # the total follows the parts

    @property
    def exported(self) -> bool:
        return any(change.exported for change in self.changes)

    @property
    def fell(self) -> bool:
        return any(change.fell for change in self.changes)


def baseline(results: Sequence[Result], assignment: Assignment, cohort: str | None) -> Baseline:
    def settings(part: object) -> str:
        kept = {k: v for k, v in vars(part).items() if isinstance(v, int | float | dict | tuple)}
        return ascii({name: value for name, value in kept.items() if name != "criteria"})

    rubric = {part.label: settings(part) for part in assignment.parts}
    students = {result.record.id: _standing(result) for result in results}
    return Baseline(students, rubric, cohort, assignment.name, questions(assignment))


def _standing(result: Result) -> Standing:
    record = result.record
    parts = {
        label: PartStanding(
            mark.mark,
            mark.out_of,
            mark.by_tutor,
            verdict(record, label),
            {criterion.id: criterion.points for criterion in mark.ticked if mark.follows},
        )
        for label, mark in result.parts.items()
    }
    share = None if result.untimed else result.penalty.share if result.penalty else 0
    return Standing(record.name, record.digest, parts, share, result.total, record.files)


def compare(before: Baseline, now: Baseline, exported: Collection[str]) -> list[MarkChange]:
    """A mark that a tutor has just given or cleared is no news to them, and is left out."""
    changes = []
    for id, new in now.students.items():
        old = before.students.get(id)
        if old is None or (old.name != new.name and old.digest != new.digest):
            continue  # a new student, or another with the same id
        reasons = []
        for label, part in new.parts.items():
            was = old.parts.get(label)
            if was and was.mark != part.mark and (why := _why(id, label, before, now)):
                reasons.append(why)
                changes.append(
                    MarkChange(id, new.name, label, was.mark, part.mark, why, id in exported)
                )
        if old.parts.keys() != new.parts.keys():
            reasons.append("The assignment's parts have changed.")
        if old.penalty is not None and old.penalty != new.penalty:
            then = "waits for a time" if new.penalty is None else f"is now {new.penalty * 100:g}%"
            reasons.append(f"The late penalty was {old.penalty * 100:g}% and {then}.")
        elif new.penalty and not reasons and _out_of(old) != _out_of(new):
            reasons.append("The rubric has changed.")
        if reasons and old.total != new.total:
            why = " ".join(dict.fromkeys(reasons))
            changes.append(
                MarkChange(id, new.name, None, old.total, new.total, why, id in exported)
            )
    return changes


def _out_of(standing: Standing) -> float:
    return sum(part.out_of for part in standing.parts.values())


def _why(id: str, label: str, before: Baseline, now: Baseline) -> str:
    old, new = before.students[id], now.students[id]
    was, part = old.parts[label], new.parts[label]
    lost = " The tutor's mark no longer counts." if was.by_tutor and not part.by_tutor else ""
    if old.digest != new.digest:
        return f"The hand-in has changed.{lost}"
    if names_swapped(old.files, new.files):
        return f"The hand-in's files have swapped names.{lost}"
    if before.questions.get(label) not in (None, now.questions[label]):
        return f"The part's title has changed.{lost}"
    if was.out_of != part.out_of:
        return f"The rubric has changed: the part was out of {was.out_of:g}.{lost}"
    if was.ticked.keys() == part.ticked.keys() and was.ticked != part.ticked:
        return "A criterion's points have changed."
    if was.by_tutor or part.by_tutor:
        if before.assignment not in ("", now.assignment):
            return f"The assignment's name has changed.{lost}"
        if before.cohort != now.cohort:
            return f"The cohort has changed.{lost}"
        return f"The student's name has changed.{lost}" if old.name != new.name else ""
    if was.verdict != part.verdict:
        return f"The verdict was {was.verdict} and is now {part.verdict}."
    if before.rubric.get(label, now.rubric[label]) != now.rubric[label]:
        return "The rubric has changed."
    return "The cases, the assignment or the marker have changed."


def still_true(changes: Sequence[MarkChange], now: Baseline) -> list[MarkChange]:
    """Without those that have been overtaken, as by a tutor's mark."""
    marks: dict[tuple[str, str | None], float | None] = {}
    for id, student in now.students.items() if changes else ():
        marks[id, None] = student.total
        marks |= {(id, label): part.mark for label, part in student.parts.items()}
    return [c for c in changes if (c.id, c.part) in marks and marks[c.id, c.part] == c.after]


def by_student(changes: Sequence[MarkChange]) -> list[Changed]:
    """Those already exported come first, and within that those whose mark fell."""
    ordered = sorted(changes, key=lambda change: (change.id, change.part is None))
    students = map(Changed, grouped((change.id, change) for change in ordered).values())
    return sorted(students, key=lambda student: (not student.exported, not student.fell))


def say_changes(changes: Sequence[MarkChange]) -> list[str]:
    """A line for each student, the most urgent first."""

    def figure(mark: float | None) -> str:
        return "waiting" if mark is None else f"{mark:g}"

    lines = []
    for student in by_student(changes):
        own, id = student.changes, student.changes[0].id
        who = id if own[0].name == id else f"{id} ({own[0].name:.60})"
        moves = ", ".join(
            f"{f'({c.part})' if c.part else 'total'} {figure(c.before)} -> {figure(c.after)}"
            for c in own
        )
        why = own[-1].why if own[-1].part is None else " ".join(dict.fromkeys(c.why for c in own))
        fell = "FELL" if student.fell else ""
        lines.append(f"  {fell:4}  {who}{', already exported' * student.exported}: {moves}. {why}")
    if not lines:
        return []
    more = len(lines) - MOST_TOLD
    rest = [f"  and {more:,} more on the class page."] if more > 0 else []
    return [f"Marks changed for {counted(len(lines), 'student')}:", *lines[:MOST_TOLD], *rest]
