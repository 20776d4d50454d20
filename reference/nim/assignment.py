"""Nim: its rubric and its cases: every line of the 12-token game, and every pile to 200."""

from collections.abc import Callable
from itertools import product
from random import Random

from harness import Assignment, CodePart, Game, Setup

from .public import wording
from .public.hints import HINTS
from .public.picture import draw, draw_illegal
from .public.rules import MOST, PILE, RULES

SHARE_BY_CAUSE = {
    "fixed-move": 0,
    "random": 0,
    "endgame-only": 0.25,
    "wrong-cycle": 0.25,
    # It solves a game, though not quite this one.
    "avoids-last-token": 0.5,
    "small-piles-only": 0.5,
    "stale-state": 0.5,
    # The method is sound, with one slip.
    "no-move-when-lost": 0.75,
    "returns-tokens-left": 0.75,
    "takes-too-many": 0.75,  # a mend finds it, so only findings stored by version 0.1 name it
}
LONGEST_GAME = 4  # the opponent's moves on 12 tokens, unless the student dawdles


def solve(pile: int) -> Callable[[int, int], int]:
    """A move is worth the win if it leaves a multiple of 4."""
    return lambda tokens, taken: int((tokens - taken) % (MOST + 1) == 0)


def cases(rng: Random, size: int) -> list[Setup]:
    """The largest pile prices the code. The rest rise, so that slow code gets as far as it can."""
    setups = [Setup(size, student_starts=True)]
    for pile in range(1, size):
        setups.append(Setup(pile, student_starts=True))
        if MOST < pile <= 3 * PILE:
            setups.append(Setup(pile))
        if pile == PILE:
            lines = product(range(MOST), repeat=LONGEST_GAME)
            setups += [Setup(PILE, line, starts) for line in lines for starts in (False, True)]
    return setups


GAME = Game(
    "nim_player.py",
    RULES,
    cases,
    solve,
    size=200,
    unit="tokens",
    player="pick",
    small_sizes=range(1, PILE + 1),
    # A search's cost swings with the pile's remainder, so every size has the same one.
    growth_sizes=(5, 9, 13, 17, 25, 33, 49, 69, 97, 137, 193, 273, 385),
    growth_cases=lambda rng, size: [Setup(size, student_starts=True)],
    valid=lambda pile: pile > 0,
    showcase=PILE,
    diagnosers=HINTS,
    cause_labels=("takes-too-many",),
    say_position=wording.say_position,
    say_move=wording.say_move,
    say_worth=wording.say_worth,
    draw=draw,
    draw_illegal=draw_illegal,
    paste=wording.paste,
)

ASSIGNMENT = Assignment(
    "nim",
    "Nim",
    [CodePart("b", "Optimal play in polynomial time", GAME, 4, 2, causes=SHARE_BY_CAUSE)],
)
