"""Nim as the marker sees it.

A case is the pile that the game starts with, a position is the number of tokens left, and a move
is the number taken. Taking the last token earns the game's one point.
"""

from types import ModuleType

from harness import Rules, Seat

PILE = 12
MOST = 3


def moves(pile: int, tokens: int) -> range:
    return range(1, min(MOST, tokens) + 1)


def seat(student: ModuleType, pile: int) -> Seat:
    return Seat(student.pick)


RULES = Rules(
    start=lambda pile: pile,
    moves=moves,
    after=lambda pile, tokens, taken: tokens - taken,
    gain=lambda pile, tokens, taken: int(taken == tokens),
    seat=seat,
)
