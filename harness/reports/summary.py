"""What the class page says of the whole class: what waits or changed, the spread, the causes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from harness.model.marks import MarkChange, Result
from harness.model.records import Cause, Record
from harness.reports.words import number, tone, verdict_words

MOST_BARS = 12  # more would not fit a phone


@dataclass(frozen=True)
class Reason:
    text: str
    suggested: float | None
    results: list[Result]


@dataclass(frozen=True)
class Group:
    title: str
    cause: Cause | None  # None for faulty code whose cause was not named
    kinds: dict[str, list[Result]]  # by the title that each student was given

    @property
    def count(self) -> int:
        return sum(map(len, self.kinds.values()))


@dataclass(frozen=True)
class Spread:
    bars: list[tuple[str, int]]
    waiting: int  # these are in no bar, and not in the mean
    mean: float | None


@dataclass(frozen=True)
class Changed:
    """What a re-mark did to one student's marks."""

    changes: list[MarkChange]
    exported: bool
    fell: bool


def worst_tone(record: Record) -> str:
    return min(map(tone, record.findings.values()), key=("bad", "open", "slow", "good").index)


def changes_by_student(changes: Sequence[MarkChange]) -> list[Changed]:
    """Those already exported come first, and within that those whose mark fell."""
    by_id = defaultdict(list)
    for change in changes:
        by_id[change.id].append(change)
    students = [
        Changed(own, any(each.exported for each in own), any(each.fell for each in own))
        for own in by_id.values()
    ]
    return sorted(students, key=lambda student: (not student.exported, not student.fell))


def waiting_reasons(results: Sequence[Result], label: str) -> list[Reason]:
    """Those who wait for a part's mark, with like reasons together and the commonest first."""
    alike = defaultdict(list)
    for result in results:
        mark, findings = result.parts[label], result.record.findings.get(label)
        if mark.mark is None:
            unsaid = [d for d in (findings.doubts if findings else ()) if d not in mark.reason]
            alike[" ".join([mark.reason, *unsaid]), mark.suggested].append(result)
    reasons = [Reason(text, suggested, who) for (text, suggested), who in alike.items()]
    return sorted(reasons, key=lambda reason: -len(reason.results))


def untimed(results: Sequence[Result]) -> list[Reason]:
    alike = defaultdict(list)
    for result in results:
        if result.untimed:
            alike[result.untimed].append(result)
    return [Reason(text, None, who) for text, who in alike.items()]


def flags(results: Sequence[Result]) -> list[Reason]:
    alike = defaultdict(list)
    for result in results:
        for label, mark in result.parts.items():
            if mark.flag:
                alike[f"({label}) {mark.flag}"].append(result)
    return [Reason(text, None, who) for text, who in alike.items()]


def notes(results: Sequence[Result]) -> list[Reason]:
    alike = defaultdict(list)
    for result in results:
        for note in dict.fromkeys(result.record.notes):
            alike[note].append(result)
    return [Reason(text, None, who) for text, who in alike.items()]


def cause_groups(results: Sequence[Result], part: str) -> list[Group]:
    """The commonest first, whether or not it has a name."""
    named: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    causes: dict[str, Cause] = {}
    unnamed = defaultdict(list)
    for result in results:
        findings = result.record.findings[part]
        if cause := findings.cause:
            causes.setdefault(cause.label, cause)
            named[cause.label][cause.title].append(result)
        elif findings.mend:
            unnamed["A slip that a small change mends"].append(result)
        elif findings.failure:
            unnamed[f"{verdict_words(findings)}: no cause named"].append(result)
    groups = [Group(title, None, {title: who}) for title, who in unnamed.items()]
    for label, kinds in named.items():
        # Titles can differ within a cause, and one student's must not speak for the others.
        title = causes[label].title if len(kinds) == 1 else label.replace("-", " ").capitalize()
        groups.append(Group(title, causes[label], kinds))
    return sorted(groups, key=lambda group: (-group.count, not group.cause))


def spread(marks: Sequence[float | None], out_of: float) -> Spread:
    """A bar counts the marks from its label up to the next, so the last holds only full marks."""
    given = [mark for mark in marks if mark is not None]
    width = max(1, ceil(out_of / MOST_BARS))
    starts = [*range(0, ceil(out_of), width), number(out_of)]
    counts = Counter(starts[-1] if mark >= out_of else mark // width * width for mark in given)
    return Spread(
        [(str(start), counts[start]) for start in starts],
        len(marks) - len(given),
        round(sum(given) / len(given), 1) if given else None,
    )
