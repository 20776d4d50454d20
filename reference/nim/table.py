"""What the window shows and what its keys do, apart from any drawing."""

from dataclasses import dataclass, field, replace
from random import Random

from .game import HUMAN, PLAYERS, Game


@dataclass
class Table:
    game: Game
    rng: Random
    multiples: bool
    paused: bool = False
    earlier_wins: list[int] = field(default_factory=lambda: [0, 0])

    @property
    def wins(self) -> list[int]:
        won = None if self.game.tokens else self.game.last_side
        return [count + (side == won) for side, count in enumerate(self.earlier_wins)]

    @property
    def machine_to_move(self) -> bool:
        return bool(self.game.tokens) and self.game.mover != HUMAN

    def take(self, count: int) -> None:
        if self.game.mover == HUMAN and count in self.game.legal:
            self.game = self.game.after(count)

    def step(self) -> None:
        if self.machine_to_move:
            self.game = self.game.after_machine(self.rng)

    def undo(self) -> None:
        """Back to a human's turn. With no human playing, back one move, and wait there."""
        watching = HUMAN not in self.game.players
        self.paused = self.paused or watching
        while self.game.taken:
            self.game = replace(self.game, taken=self.game.taken[:-1])
            if watching or self.game.mover == HUMAN:
                break

    def restart(self) -> None:
        self.earlier_wins, self.game = self.wins, replace(self.game, taken=())

    def change_player(self, side: int) -> None:
        names = list(self.game.players)
        names[side] = PLAYERS[(PLAYERS.index(names[side]) + 1) % len(PLAYERS)]
        self.earlier_wins, self.game = [0, 0], Game(self.game.pile, (names[0], names[1]))

    def toggle_multiples(self) -> None:
        self.multiples = not self.multiples

    def toggle_pause(self) -> None:
        self.paused = not self.paused
