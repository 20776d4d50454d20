"""Piece of Cake: its parts, its default rubric and what it is marked on."""

from random import Random

from harness import Assignment, CodePart, Game, Setup, WrittenPart, judge_complexity

from . import traps
from .example import judge_example
from .mistakes import DIAGNOSERS
from .public import answers, wording
from .public.hints import HINTS
from .public.picture import draw, draw_illegal
from .public.rules import RULES
from .public.withholding import may_beat_greedy
from .solver import solve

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

EXAMPLE_CRITERIA = {
    "Gives an example on which greedy guarantees less": 2,
    "Has the idea, but the example does not show it": 1,
    "Gives a total that is wrong": -0.5,
    "Gives no example that beats greedy": 0,
}
TIME_CRITERIA = {
    "States a bound that is right for the code": 1,
    "Counts the work soundly, but gets the wrong bound": 0.5,
    "Gives no bound that is right for the code": 0,
}
START_CRITERIA = {
    "Sees that the opening may be any of the n pieces": 0.5,
    "Solves the row that each leaves, and takes the best": 0.5,
    "Does not say what has to change": 0,
}


def tiny_cakes(rng: Random) -> list[Setup]:
    return [traps.plain(rng, size) for size in (2, 4)]


def other_thicknesses(rng: Random) -> list[Setup]:
    kinds = ((0, 1, 2, 3), (1, 12, 40, 300, 1000))
    return [traps.steered(rng, traps.grow(rng, 9, (traps.close,), kind), 0) for kind in kinds]


def computer_starts(rng: Random) -> list[Setup]:
    """Cakes on which the thickest piece is not a best opening."""
    setups: list[Setup] = []
    while len(setups) < 4:
        pieces = traps.plain(rng, 10).case
        worth = solve(pieces)
        worths = [worth((0, len(pieces)), index) for index in range(len(pieces))]
        if worths[pieces.index(max(pieces))] < max(worths) > worths[0]:
            setups.append(Setup(pieces, [0], student_starts=True))
    return setups


GAME = Game(
    "cake_picker.py",
    RULES,
    traps.cases,
    solve,
    size=32,
    unit="pieces",
    player="CakePicker",
    player_methods=["pick"],
    small_sizes=range(2, 32, 2),
    growth_sizes=(6, 8, 10, 14, 20, 28, 38, 54, 96),
    growth_cases=traps.hard_openings,
    valid=traps.is_cake,
    variants={
        "on a cake of 2 or 4 pieces": tiny_cakes,
        "with thicknesses outside 5 to 9": other_thicknesses,
    },
    abilities={"starts": computer_starts},
    diagnosers=(*DIAGNOSERS, *HINTS),  # the more exact ones first
    cause_labels=("changes-cake", "grabs-thick-end", "long-rows"),
    say_position=wording.say_position,
    say_move=wording.say_move,
    say_worth=wording.say_worth,
    draw=draw,
    draw_illegal=draw_illegal,
    paste=wording.paste,
    withhold=may_beat_greedy,
)

ASSIGNMENT = Assignment(
    "cake",
    "Piece of Cake",
    [
        WrittenPart(
            "a",
            "An example where greedy loses",
            2,
            judge_example,
            answers.judge_example,
            criteria=EXAMPLE_CRITERIA,
        ),
        CodePart("b", "Optimal play in polynomial time", GAME, 4, 2, causes=SHARE_BY_CAUSE),
        WrittenPart("c", "Running time", 1, judge_complexity, criteria=TIME_CRITERIA),
        WrittenPart("d", "If the computer starts", 1, answers.judge_start, criteria=START_CRITERIA),
    ],
    fixed=["cake.py"],
)
