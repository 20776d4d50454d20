"""A game of Nim between any two of a human, a random player and an optimal one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from .nim_player import pick
from .public.rules import MOST

HUMAN = "human"
MACHINES: dict[str, Callable[[int, Random], int]] = {
    "optimal": lambda tokens, rng: pick(tokens),
    "random": lambda tokens, rng: rng.randint(1, min(MOST, tokens)),
}
PLAYERS = (HUMAN, *MACHINES)
GROUP = MOST + 1


@dataclass(frozen=True)
class Game:
    pile: int
    players: tuple[str, str]
    taken: tuple[int, ...] = ()

    @property
    def tokens(self) -> int:
        return self.pile - sum(self.taken)

    @property
    def mover(self) -> str:
        return self.players[len(self.taken) % 2]

    @property
    def legal(self) -> range:
        return range(1, min(MOST, self.tokens) + 1)

    @property
    def last_side(self) -> int:
        """Who made the last move, and so has won if no tokens are left."""
        return (len(self.taken) - 1) % 2

    def name(self, side: int) -> str:
        return f"Player {side + 1} ({self.players[side]})"

    def after(self, count: int) -> "Game":
        return replace(self, taken=(*self.taken, count))

    def after_machine(self, rng: Random) -> "Game":
        return self.after(MACHINES[self.mover](self.tokens, rng))

    def last_move(self, multiples: bool) -> str:
        said = f"{self.name(self.last_side)} takes {self.taken[-1]}, leaving {self.tokens}"
        marked = multiples and self.tokens and self.tokens % GROUP == 0
        return f"{said}, a multiple of {GROUP}." if marked else f"{said}."
