"""What the class page says of the whole class: what waits, and the spread of marks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil

from harness.model.groups import grouped
from harness.model.marks import Criterion, Result
from harness.model.records import Record
from harness.model.words import about_the_code
from harness.reports.words import number, tone

MOST_BARS = 12  # more would not fit a phone


@dataclass(frozen=True)
class Reason:
    text: str
    results: list[Result]
    suggested: float | None = None


@dataclass(frozen=True)
class Spread:
    bars: list[tuple[str, int]]
    waiting: int  # these are in no bar
    mean: float | None  # None while any wait: that is mostly faulty work, so the rest would flatter


def worst_tone(record: Record) -> str:
    return min(map(tone, record.findings.values()), key=("bad", "open", "slow", "good").index)


def waiting_reasons(results: Sequence[Result], label: str) -> list[Reason]:
    """Those who wait for a part's mark, with like reasons together and the commonest first."""
    waiting = (result for result in results if result.parts[label].mark is None)
    alike = grouped(((_why(each, label), each.parts[label].suggested), each) for each in waiting)
    reasons = [Reason(text, who, suggested) for (text, suggested), who in alike.items()]
    return sorted(reasons, key=lambda reason: -len(reason.results))


def _why(result: Result, label: str) -> str:
    reason, findings = result.parts[label].reason, result.record.findings.get(label)
    doubts = findings.doubts if findings else ()
    return about_the_code(" ".join([reason, *(doubt for doubt in doubts if doubt not in reason)]))


def remarks(results: Sequence[Result]) -> dict[str, list[Reason]]:
    """All else that staff should read, with those of whom it is said."""
    marks = [(label, mark, result) for result in results for label, mark in result.parts.items()]
    kinds = {
        "untimed": grouped((result.untimed, result) for result in results if result.untimed),
        "flags": grouped((f"({label}) {mark.flag}", r) for label, mark, r in marks if mark.flag),
        "notes": grouped((note, r) for r in results for note in dict.fromkeys(r.record.notes)),
    }
    return {kind: [Reason(*each) for each in alike.items()] for kind, alike in kinds.items()}


def ticks(
    results: Sequence[Result], label: str, criteria: Iterable[Criterion]
) -> list[tuple[Criterion, list[Record]]]:
    """Each of a part's criteria, with those for whom it is ticked."""
    who = grouped((each.id, r.record) for r in results for each in r.parts[label].ticked)
    return [(criterion, who.get(criterion.id, [])) for criterion in criteria]


def spread(marks: Sequence[float | None], out_of: float) -> Spread:
    """A bar counts the marks from its label up to the next, so the last holds only full marks."""
    given = [mark for mark in marks if mark is not None]
    width = max(1, ceil(out_of / MOST_BARS))
    starts = [*range(0, ceil(out_of), width), number(out_of)]
    counts = Counter(starts[-1] if mark >= out_of else mark // width * width for mark in given)
    return Spread(
        [(str(start), counts[start]) for start in starts],
        len(marks) - len(given),
        round(sum(given) / len(given), 1) if given and len(given) == len(marks) else None,
    )
