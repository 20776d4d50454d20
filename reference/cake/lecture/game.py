"""One game as a value: a move gives a new game, so undo is going back to an earlier one."""

import random
from dataclasses import dataclass, replace
from functools import cached_property

from ..public.rules import Arc, Pieces
from ..solver import solve
from .starter import cake as rules

LEFT, RIGHT = 0, 1


def bake(seed: int, size: int) -> Pieces:
    chance = random.Random(seed)
    return tuple(chance.randint(rules.THINNEST, rules.THICKEST) for _ in range(size))


@dataclass(frozen=True)
class Game:
    pieces: Pieces
    starts: int = LEFT
    moves: tuple[int, ...] = ()

    @cached_property
    def cake(self) -> rules.Cake:
        cake = rules.Cake(list(self.pieces))
        for index in self.moves:
            cake.take_piece(index)
        return cake

    @property
    def turn(self) -> int | None:
        """The side to move, or None once the cake is eaten."""
        return None if self.cake.is_empty() else (self.starts + len(self.moves)) % 2

    @property
    def taken(self) -> dict[int, int]:
        """The side that took each piece, in the order of play."""
        return {index: (self.starts + number) % 2 for number, index in enumerate(self.moves)}

    @property
    def arc(self) -> Arc:
        return self.cake.taken_max or 0, len(self.pieces) - len(self.moves)

    @property
    def legal(self) -> list[int]:
        return [index for index in range(len(self.pieces)) if self.cake.can_take_piece(index)]

    @cached_property
    def worths(self) -> dict[int, int]:
        """What each legal move guarantees its player from here on, that piece included."""
        worth = solve(self.pieces)
        return {index: worth(self.arc, index) for index in self.legal}

    def score(self, side: int) -> int:
        return sum(self.pieces[index] for index, who in self.taken.items() if who == side)

    def after(self, index: int) -> "Game":
        return replace(self, moves=(*self.moves, index))

    def rewound(self, count: int) -> "Game":
        """The game as it stood after its first `count` moves."""
        return replace(self, moves=self.moves[:count])
