"""Retells a failing game, or a failing run of calls, step by step in the assignment's words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from harness.model.assignment import Assignment
from harness.model.records import BestResponse, Findings
from harness.model.rules import Case, Move

MOST_STEPS = 100  # of a longer game or run of calls, only the last are told
MOST_PICTURES = 40


@dataclass(frozen=True)
class Step:
    number: int
    yours: bool
    position: str
    move: str | None  # None where the code gave no legal move
    scores: tuple[int, int]  # the student's and the opponent's, before the move
    picture: Markup | None = None


@dataclass(frozen=True)
class Game:
    """Its last step is the one that went wrong."""

    steps: tuple[Step, ...]
    best: tuple[str, ...]
    lost: str


@dataclass(frozen=True)
class Call:
    number: int
    text: str
    answer: str | None
    expected: str | None


def failing_game(findings: Findings, assignment: Assignment) -> Game | None:
    failure = findings.failure
    if failure is None or failure.case is None or assignment.rules.calls:
        return None
    case = failure.case
    played: list[Move | None] = list(failure.moves)
    if findings.verdict != "suboptimal" or not played:
        played.append(None)
    steps = _steps(assignment, case, played, failure.student_starts)
    if assignment.draw:
        for at in range(max(0, len(steps) - MOST_PICTURES), len(steps)):
            before = steps[at].number - 1
            best = failure.best if at == len(steps) - 1 else ()
            picture = assignment.draw(case, failure.moves[:before], played[before], best)
            steps[at] = replace(steps[at], picture=Markup(picture))
    return Game(
        tuple(steps),
        tuple(assignment.say_move(case, move) for move in failure.best),
        _lost(assignment, failure.worth, failure.best_worth),
    )


def failing_calls(findings: Findings, assignment: Assignment) -> list[Call]:
    failure = findings.failure
    if failure is None or not failure.moves or not assignment.rules.calls:
        return []
    texts = [str(move) for move in failure.moves]
    calls = [
        Call(at, call, answer, answer)
        for at, (call, answer) in enumerate(zip(texts[::2], texts[1::2], strict=False), 1)
    ]
    expected = " or ".join(map(str, failure.best)) or None
    if len(texts) % 2:
        calls.append(Call(len(calls) + 1, texts[-1], None, expected))
    elif findings.verdict == "wrong-answer":
        calls[-1] = replace(calls[-1], expected=expected)
    return calls[-MOST_STEPS:]


def adversary_game(found: BestResponse, assignment: Assignment) -> list[Step]:
    return _steps(assignment, found.case, found.moves, found.student_starts)


def _steps(
    assignment: Assignment, case: Case, played: Sequence[Move | None], student_starts: bool
) -> list[Step]:
    rules = assignment.rules
    position = rules.start(case)
    scores = {True: 0, False: 0}
    steps = []
    for before, move in enumerate(played):
        yours = (before % 2 == 0) == student_starts
        if len(played) - before <= MOST_STEPS:
            where = assignment.say_position(case, position)
            what = None if move is None else assignment.say_move(case, move)
            steps.append(Step(before + 1, yours, where, what, (scores[True], scores[False])))
        if move is not None:
            scores[yours] += rules.gain(case, position, move)
            position = rules.after(case, position, move)
    return steps


def _lost(assignment: Assignment, worth: int | None, best_worth: int | None) -> str:
    """An amount where worths are told as amounts. Otherwise it is the outcome, such as a win."""
    if worth is None or best_worth is None:
        return ""
    best = assignment.say_worth(best_worth)
    is_amount = any(character.isdigit() for character in best)
    return assignment.say_worth(best_worth - worth) if is_amount else best
