"""Checks one example: does greedy guarantee less on it than best play does?"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from harness import Answer, quoted

from .candidates import Example
from .lists import Row
from .opening import after_opening
from .stated import Stated, stated_totals


@dataclass(frozen=True)
class Totals:
    greedy: tuple[Fraction, Fraction]  # taking the left end on a tie, and taking the right
    best: Fraction
    # The self-check leaves the totals for the student to work out.
    secret: bool = field(default=False, compare=False)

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
    group = {"valid": "valid", "invalid": f"invalid {_say(*row)}"}.get(status, "")
    return replace(answer, example=tuple(map(_plain, row)), group=group)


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
    if totals.secret:
        how_much = "less than" if totals.beats_greedy else "as much as"
        said = f"Facing {shown}, greedy guarantees {how_much} best play"
    if not totals.beats_greedy:
        return _answer(example, row, "invalid", f"{said}, so greedy loses nothing here.")
    if min(row) == 0:
        return _answer(example, row, "unclear", f"{said}, but a thickness is 0.")
    stated = stated_totals(example.passage.text, example.listed, row)
    return _with_totals(_answer(example, row, "valid", f"{said}."), stated, totals, sum(row))


def _with_totals(answer: Answer, stated: Stated, totals: Totals, whole: Fraction | int) -> Answer:
    """A valid example is settled by both true totals, and put in doubt by others."""
    greedy, best = {total for total in totals.greedy if total < totals.best}, {totals.best}
    true = {*totals.greedy, totals.best}
    of_human = {whole, *(whole - total for total in true)} - true
    for name, said, right in ("greedy", stated.greedy, greedy), ("best play", stated.best, best):
        if (said := (said & true) | (said - stated.incidental - of_human)) and not said & right:
            return waits(answer, f"The answer seems to give {_say(*sorted(said))} for {name}.")
    others = stated.numbers - stated.incidental - true - of_human
    if stated.numbers & greedy and stated.numbers & best:
        # A running total is a whole piece short, so a number this near is a rival guess.
        if rivals := {other for other in others if abs(other - totals.best) < totals.best / 5}:
            return waits(answer, f"The answer also gives {_say(*sorted(rivals))}.")
        return replace(answer, settled=True, group="")
    if others:
        return waits(answer, f"The answer gives {_say(*sorted(others))}, and not both totals.")
    evidence = f"{answer.evidence} The answer does not give both totals, so a tutor confirms it."
    return replace(answer, evidence=evidence)


def _another_may_hold(example: Example, measure: Measure) -> bool:
    cake = example.listed
    rows = {row for row in example.later if len(row) % 2} - set(example.faced.rows)
    if example.faced.unopened:
        rows.update(after_opening(cake, index) for index in range(len(cake)))
    return any((totals := measure(row)) is None or totals.beats_greedy for row in rows)


def verify(example: Example, measure: Measure) -> Answer:
    answers = [_check_row(example, row, measure) for row in example.faced.rows]
    if len(answers) > 1:
        answers = [answer for answer in answers if answer.settled] or answers
    if len({answer.status for answer in answers}) > 1:
        evidence = f"It is not clear which piece of {_say(*example.listed)} the human takes first."
        return _answer(example, example.listed, "unclear", evidence)
    answer = answers[0]
    if example.faced.doubt:
        return waits(answer, example.faced.doubt)
    if example.denied and answer.status == "valid":
        return waits(answer, "The answer seems not to offer it as the example.")
    if answer.status == "invalid" and _another_may_hold(example, measure):
        return waits(answer, "A tutor will check whether another position was meant.")
    return answer
