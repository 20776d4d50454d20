"""What Nim is marked on: every line of the 12-token game, and every pile up to 200."""

from collections.abc import Callable
from itertools import product
from random import Random

from harness.judge.exam import Exam, Setup, game_key

from .public.rules import MOST, PILE, RULES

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


EXAM = Exam(
    key=game_key(RULES, solve),
    cases=cases,
    size=200,
    small_sizes=range(1, PILE + 1),
    # A search's cost swings with the pile's remainder, so every size has the same one.
    growth_sizes=(5, 9, 13, 17, 25, 33, 49, 69, 97, 137, 193, 273, 385),
    growth_cases=lambda rng, size: [Setup(size, student_starts=True)],
    showcase=PILE,
)
