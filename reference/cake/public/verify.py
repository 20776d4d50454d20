"""Checks one example: does greedy guarantee less on it than best play does?"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from harness import Answer, quoted

from .lists import Row
from .meaning import Example
from .opening import after_opening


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


def _exactly(value: Fraction) -> str:
    decimal = value.denominator > 1 and Fraction(str(float(value))) == value
    return str(float(value) if decimal else value)


def _say(*values: Fraction) -> str:
    return " ".join(map(_exactly, values[:64])) + (" ..." if len(values) > 64 else "")


def _answer(example: Example, row: Row, status: str, evidence: str) -> Answer:
    share = {"valid": 1, "invalid": 0}.get(status)
    answer = quoted([example.passage], status, evidence, share)
    group = f"invalid {_say(*row)}" if status == "invalid" else ""
    return replace(answer, example=tuple(map(_plain, row)), settled=status == "valid", group=group)


def waits(answer: Answer, why: str, share: float | None = None) -> Answer:
    evidence = f"{answer.evidence} {why}"
    return replace(
        answer, status="unclear", evidence=evidence, share=share, settled=False, group=""
    )


def _check_row(example: Example, row: Row, measure: Measure) -> Answer:
    shown = _say(*row)
    if min(row) < 0:
        return _answer(example, row, "invalid", f"{shown} has a negative thickness.")
    if len(row) % 2 == 0:
        evidence = (
            f"{shown} has {len(row)} pieces, but the computer always faces an odd number. "
            "If it is a whole cake, the answer must say which piece the human takes first."
        )
        return _answer(example, row, "invalid", evidence)
    totals = measure(row)
    if totals is None:
        evidence = f"{shown} has {len(row)} pieces, too many to check here, so a tutor checks it."
        return _answer(example, row, "unclear", evidence)
    low, high = sorted(totals.greedy)
    tie = f" (or {_say(high)}, if it breaks ties the other way)" if low != high else ""
    said = f"Facing {shown}, greedy guarantees {_say(low)}{tie} and best play {_say(totals.best)}"
    if not totals.beats_greedy:
        return _answer(example, row, "invalid", f"{said}, so greedy loses nothing here.")
    if min(row) == 0:
        return _answer(example, row, "unclear", f"{said}, but a thickness is 0.")
    return _answer(example, row, "valid", f"{said}.")


def states_totals(example: Example, row: Row, measure: Measure) -> bool:
    """Whether the student gives this row's two totals, which shows that they meant it."""
    totals = measure(row) if len(row) % 2 else None
    stated = set(re.findall(r"\d+(?:\.\d+)?", example.passage.text))
    return totals is not None and {_say(min(totals.greedy)), _say(totals.best)} <= stated


def _another_may_hold(example: Example, measure: Measure) -> bool:
    cake = example.listed
    rows = {row for row in example.later if len(row) % 2} - set(example.faced.rows)
    if example.faced.unopened:
        rows.update(after_opening(cake, index) for index in range(len(cake)))
    return any((totals := measure(row)) is None or totals.beats_greedy for row in rows)


def verify(example: Example, measure: Measure) -> Answer:
    checked = {row: _check_row(example, row, measure) for row in example.faced.rows}
    answers = list(checked.values())
    if len(answers) > 1:
        answers = [a for r, a in checked.items() if states_totals(example, r, measure)] or answers
    if len({answer.status for answer in answers}) > 1:
        evidence = f"It is not clear which piece of {_say(*example.listed)} the human takes first."
        return _answer(example, example.listed, "unclear", evidence)
    answer = answers[0]
    if example.faced.doubt:
        return waits(answer, example.faced.doubt)
    if answer.status == "invalid" and _another_may_hold(example, measure):
        return waits(answer, "A tutor will check whether another position was meant.")
    return answer
