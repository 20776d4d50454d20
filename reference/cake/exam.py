"""What Piece of Cake is marked on."""

from random import Random

from harness.staff.exam import Exam, Setup, game_key

from . import traps
from .example import judge_example
from .mistakes import DIAGNOSERS
from .public.rules import RULES
from .solver import solve


def tiny_cakes(rng: Random) -> list[Setup]:
    return [traps.plain(rng, size) for size in (2, 4)]


def other_thicknesses(rng: Random) -> list[Setup]:
    return [traps.plain(rng, 10, thicknesses) for thicknesses in (range(4), range(1, 1000))]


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


EXAM = Exam(
    key=game_key(RULES, solve),
    cases=traps.cases,
    size=32,
    small_sizes=range(2, 32, 2),
    growth_sizes=(6, 8, 10, 14, 20, 28, 38, 52, 72, 100),
    growth_cases=traps.hard_openings,
    least=min(traps.THICKNESSES),
    variants={
        "on a cake of 2 or 4 pieces": tiny_cakes,
        "with thicknesses outside 5 to 9": other_thicknesses,
    },
    abilities={"starts": computer_starts},
    diagnosers=DIAGNOSERS,
    judges={"a": judge_example},
)
