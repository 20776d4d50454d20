"""What the class page says of the class as a whole: what waits, the spread and the causes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from harness.findings import Cause
from harness.marking.result import Result
from harness.reports.words import number, verdict_words

MOST_BARS = 12


@dataclass(frozen=True)
class Reason:
    text: str
    suggested: float | None
    results: list[Result]


@dataclass(frozen=True)
class Group:
    title: str
    cause: Cause | None  # None for faulty code whose cause was not named
    results: list[Result]


@dataclass(frozen=True)
class Spread:
    bars: list[tuple[str, int]]
    waiting: int  # these are in no bar, and not in the mean
    mean: float | None


def waiting_reasons(results: Sequence[Result], label: str, is_code: bool) -> list[Reason]:
    """Those who wait for a part's mark, with like reasons together and the commonest first."""
    alike = defaultdict(list)
    for result in results:
        mark, doubt = result.parts[label], result.record.findings.doubt
        if mark.mark is None:
            extra = f" {doubt}" if is_code and doubt and doubt not in mark.reason else ""
            alike[mark.reason + extra, mark.suggested].append(result)
    reasons = [Reason(text, suggested, who) for (text, suggested), who in alike.items()]
    return sorted(reasons, key=lambda reason: -len(reason.results))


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


def cause_groups(results: Sequence[Result]) -> list[Group]:
    groups: dict[tuple[bool, str], Group] = {}
    for result in results:
        findings = result.record.findings
        if cause := findings.cause:
            key, title = (True, cause.label), cause.title
        elif findings.failure:
            key, title = (False, findings.verdict), f"{verdict_words(findings)}: no cause named"
        else:
            continue
        groups.setdefault(key, Group(title, cause, [])).results.append(result)
    return sorted(groups.values(), key=lambda group: (not group.cause, -len(group.results)))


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
