"""Judges part (a): whether greedy guarantees less than best play on the student's example."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from harness.findings import Answer
from harness.written.writing import Passage, Writing, missing, quoted, unread_note

from .lists import Row
from .meaning import Example, find_examples

MOST_EXAMPLES = 12

_HAS_LIST = re.compile(r"\d(?:\D{1,20}+\d++){2}")
_ON_TOPIC = re.compile(r"greedy|counter-? ?example|part_?a", re.I)
_COMPARES = re.compile(
    r"counter-? ?example|part_?a|optimal|best|better|fail|worse|los[est]|beat|only|but|instead",
    re.I,
)


@dataclass(frozen=True)
class Totals:
    greedy: tuple[Fraction, Fraction]  # taking the left end on a tie, and taking the right
    best: Fraction

    @property
    def beats_greedy(self) -> bool:
        return min(self.greedy) < self.best


Measure = Callable[[Row], Totals | None]  # for an odd row; None if it is too long to check


def _plain(value: Fraction) -> float:
    return int(value) if value.denominator == 1 and abs(value) < 2**53 else float(value)


def _say(*values: Fraction) -> str:
    return " ".join(str(_plain(v)) if Fraction(str(_plain(v))) == v else str(v) for v in values)


def _answer(example: Example, row: Row, status: str, evidence: str, share: float | None) -> Answer:
    answer = quoted([example.passage], status, evidence, share)
    return replace(answer, example=tuple(map(_plain, row[:999])), settled=status == "valid")


def _check_row(example: Example, row: Row, measure: Measure) -> Answer:
    shown = _say(*row[:40]) + (" ..." if len(row) > 40 else "")
    if min(row) < 0:
        return _answer(example, row, "invalid", f"{shown} has a negative thickness.", 0)
    if len(row) % 2 == 0:
        evidence = (
            f"{shown} has {len(row)} pieces, but the computer always faces an odd number. "
            "If it is a whole cake, the answer must say which piece the human takes first."
        )
        return _answer(example, row, "invalid", evidence, 0)
    totals = measure(row)
    if totals is None:
        evidence = f"{shown} has {len(row)} pieces, too many to check here, so a tutor checks it."
        return _answer(example, row, "unclear", evidence, None)
    low, high = sorted(totals.greedy)
    tie = f" (or {_say(high)}, if it breaks ties the other way)" if low != high else ""
    evidence = (
        f"Facing {shown}, greedy guarantees {_say(low)}{tie} and best play {_say(totals.best)}"
    )
    if not totals.beats_greedy:
        return _answer(example, row, "invalid", f"{evidence}, so greedy loses nothing here.", 0)
    if min(row) == 0:
        return _answer(example, row, "unclear", f"{evidence}, but a thickness is 0.", None)
    return _answer(example, row, "valid", f"{evidence}.", 1)


def _waits(answer: Answer, why: str, share: float | None) -> Answer:
    evidence = f"{answer.evidence} {why}"
    return replace(answer, status="unclear", evidence=evidence, share=share, settled=False)


def _beats_greedy(row: Row, measure: Measure) -> bool:
    """True too where the row is too long to tell."""
    totals = measure(row)
    return totals is None or totals.beats_greedy


def _states_totals(example: Example, row: Row, measure: Measure) -> bool:
    totals = measure(row)
    stated = set(re.findall(r"\d+(?:\.\d+)?", example.passage.text))
    return totals is not None and {_say(min(totals.greedy)), _say(totals.best)} <= stated


def _check(example: Example, measure: Measure) -> Answer:
    rows, cake = example.rows, example.listed
    answers = [_check_row(example, row, measure) for row in rows]
    if len({answer.status for answer in answers}) > 1:
        answers = [
            a for a, row in zip(answers, rows, strict=True) if _states_totals(example, row, measure)
        ]
    if len({answer.status for answer in answers}) != 1:
        evidence = f"It is not clear which piece of {_say(*cake)} the human takes first."
        return _answer(example, cake, "unclear", evidence, None)
    answer = answers[0]
    if answer.settled:
        return _waits(answer, example.doubt, None) if example.doubt else answer
    others = [row for row in example.later[:MOST_EXAMPLES] if len(row) % 2 and row not in rows]
    if example.unopened:
        others += [cake[at + 1 :] + cake[:at] for at in range(min(len(cake), 200))]
    if (
        answer.status == "invalid"
        and min(cake) >= 0
        and any(_beats_greedy(row, measure) for row in others)
    ):
        return _waits(answer, "A tutor will check whether another position was meant.", None)
    return answer


def _examples(passages: Sequence[Passage]) -> list[Example]:
    """Each example once, without short asides and those that the student sets aside."""
    found = [e for p in passages if _HAS_LIST.search(p.text) for e in find_examples(p)]
    found = [e for e in found if not e.set_aside] or found
    found = [e for e in found if len(e.listed) > 3] or found
    # "Row 1 2 3, from the cake 9 1 2 3" is one example.
    faced = {e.listed for e in found if len(e.listed) % 2}
    distinct: dict[tuple[Row, ...], Example] = {}
    for e in found[: MOST_EXAMPLES * 9]:
        if not (len(e.listed) % 2 == 0 and faced & {e.listed[1:], e.listed[:-1]}):
            distinct.setdefault(e.rows, e)
    return list(distinct.values())


def _unlabelled(writing: Writing) -> tuple[list[Example], bool]:
    """The examples in unlabelled text, and whether they are evidently answers to this part."""
    on_topic = [p for p in writing.unlabelled if _ON_TOPIC.search(p.text)]
    plain = [p for p in writing.unlabelled if not p.in_code and not p.aside]
    sure = [p for p in on_topic if not p.in_code or _COMPARES.search(p.text)]
    sure += [p for p in plain if re.search("answer|onlinetext", p.source, re.I) and p not in sure]
    if examples := _examples(sure):
        return examples, not writing.passages
    misplaced = [p for p in writing.elsewhere if _ON_TOPIC.search(p.text)]
    return _examples([*writing.numbered, *on_topic, *plain, *misplaced]), False


def judge_with(measure: Measure, writing: Writing) -> Answer:
    examples, sure = _examples(writing.passages), True
    if not examples:
        examples, sure = _unlabelled(writing)
    if writing.passages and not examples:
        evidence = f"No row of thicknesses could be read in this answer. {unread_note(writing)}"
        return quoted(
            writing.passages, "unreadable" if writing.unread else "unclear", evidence.strip()
        )
    if not examples or (writing.unread and not sure):
        return missing(writing)
    answers = [_check(example, measure) for example in examples[:MOST_EXAMPLES]]
    answer = answers[0]
    if len(examples) > MOST_EXAMPLES or len({other.status for other in answers}) > 1:
        rest = " ".join(other.evidence for other in answers[1:4])
        why = f"{rest} It is not clear which list is meant as the example."
        return _waits(answer, why, 1 if answer.settled and len(answers) == 2 else None)
    if not sure:
        return _waits(
            answer, "This list is not labelled as the answer.", 1 if answer.settled else None
        )
    if answer.settled and examples[0].set_aside:
        return _waits(answer, "The answer seems not to offer it as the example.", None)
    if answer.status == "invalid" and writing.unread:
        return replace(answer, evidence=f"{answer.evidence} {unread_note(writing)}")
    row = examples[0].rows[0]
    grouped = answer.status == "invalid" and len(answers) == 1
    return replace(answer, group=f"invalid {_say(*row[:99])}") if grouped else answer
