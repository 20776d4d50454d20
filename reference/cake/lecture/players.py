"""Who can take a seat, and greedy and optimal play on one cake to compare."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from ..cake_picker import CakePicker
from .game import LEFT, RIGHT, Game


@dataclass(frozen=True)
class Player:
    name: str
    choose: Callable[[Game], int] | None = None  # None for a person
    guest: bool = False  # a student's code, which may be slow or may fail


def optimal(game: Game) -> int:
    return CakePicker(game.cake).pick()


def greedy(game: Game) -> int:
    """The thickest legal piece, with the starter's choice on a tie."""
    cake = game.cake
    if cake.taken_min is None or cake.taken_max is None:
        return game.pieces.index(max(game.pieces))
    return max(cake.prev(cake.taken_min), cake.taken_max, key=game.pieces.__getitem__)


def built_in(seed: int) -> dict[str, Player]:
    chance = random.Random(seed)
    return {
        "human": Player("Human"),
        "greedy": Player("Greedy", greedy),
        "optimal": Player("Optimal", optimal),
        "random": Player("Random", lambda game: chance.choice(game.legal)),
    }


def rivals(game: Game) -> tuple[Game, Game]:
    """Two whole games, with greedy and then optimal play on the right.

    The left side keeps its opening, if it made one, and is optimal in both.
    """

    def played_out(right: Callable[[Game], int]) -> Game:
        line = game.rewound(1 if game.starts == LEFT else 0)
        while line.turn is not None:
            line = line.after(right(line) if line.turn == RIGHT else optimal(line))
        return line

    return played_out(greedy), played_out(optimal)
