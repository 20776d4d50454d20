"""Piece of Cake: its parts, its default rubric and how its games are put into words."""

from pathlib import Path

from harness import Assignment, CodePart, Move, WrittenPart, counted, judge_complexity

from .answers import judge_example, judge_start
from .hints import HINTS
from .picture import draw
from .rules import RULES, Arc, Pieces, row

SHARE_BY_CAUSE = {
    "greedy": 0,
    "short-lookahead": 0.25,
    # The search has the right shape and a wrong idea in it.
    "assumes-greedy-opponent": 0.5,
    "assumes-helpful-opponent": 0.5,
    "min-for-max": 0.5,
    # The method is sound, with one slip.
    "ends-swapped": 0.75,
    "returns-size": 0.75,
    "returns-row-position": 0.75,
    "index-not-wrapped": 0.75,
    "first-move": 0.75,
    "last-piece": 0.75,
    "equal-ends": 0.75,
    "gap-wraps": 0.75,
    "row-wraps": 0.75,
    "stale-state": 0.75,
}


def say_position(pieces: Pieces, arc: Arc) -> str:
    left = row(pieces, arc)
    return f"the row {' '.join(map(str, left))}" if left else "no cake"


def say_move(pieces: Pieces, index: Move) -> str:
    return f"piece {index} ({pieces[int(index)]} thick)"


ASSIGNMENT = Assignment(
    name="cake",
    title="Piece of Cake",
    public=Path(__file__).parent,
    entry="cake_picker.py",
    defines=("CakePicker",),
    methods=("pick",),
    fixed=("cake.py",),
    rules=RULES,
    unit="pieces",
    parts=(
        WrittenPart("a", "An example where greedy loses", 2, judge_example),
        CodePart("b", "Optimal play in polynomial time", 4, 2, causes=SHARE_BY_CAUSE),
        WrittenPart("c", "Running time", 1, judge_complexity),
        WrittenPart("d", "If the computer starts", 1, judge_start),
    ),
    diagnosers=HINTS,
    other_causes=("changes-cake", "grabs-thick-end", "long-rows"),
    say_position=say_position,
    say_move=say_move,
    say_worth=lambda worth: counted(worth, "unit"),
    draw=draw,
)
