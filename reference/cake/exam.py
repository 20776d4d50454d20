"""What Piece of Cake is marked on."""

from random import Random

from harness.judge.exam import Exam, Setup, game_key

from . import traps
from .example import judge_example
from .mistakes import DIAGNOSERS
from .public.rules import RULES
from .solver import solve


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


EXAM = Exam(
    key=game_key(RULES, solve),
    cases=traps.cases,
    size=32,
    small_sizes=range(2, 32, 2),
    growth_sizes=(6, 8, 10, 14, 20, 28, 50, 96),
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
