"""What is on the projector, and all that the lecturer can do to it."""

import math
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import replace

from harness import NoMove

from .game import Game
from .players import Player, optimal, rivals
from .scenes import PRESETS, Scene, seeded
from .starter import cake_io

PAUSE = 0.9  # seconds between moves that no one asked for one by one


class Lesson:
    def __init__(
        self,
        scene: Scene,
        roster: dict[str, Player],
        seats: list[str],
        seed: int,
        size: int,
        background: Executor,
    ) -> None:
        self.roster, self.seats = roster, seats
        self.seed, self.size = seed, size  # of the latest random cake
        self.background = background  # where a guest thinks, so that the window stays alive
        self.guarantees = False
        self.table: float | None = None  # seconds for which it has been shown
        self.comparison: tuple[Game, Game] | None = None
        self.open(scene)

    # What can be seen

    @property
    def boards(self) -> tuple[Game, ...]:
        if self.comparison is None:
            return (self.game,)
        return tuple(game.rewound(self.compared) for game in self.comparison)

    def player(self, side: int) -> Player:
        return self.roster[self.seats[side]]

    @property
    def human_to_move(self) -> bool:
        turn = self.game.turn
        return turn is not None and not self.comparison and self.player(turn).choose is None

    @property
    def running(self) -> bool:
        """Whether a move is coming without the lecturer's help."""
        return self.autoplay or self.answering or self.thinking is not None

    # Changing the position

    def show(self, game: Game, *, glide: bool = False) -> None:
        self.game = game
        self.since_move = 0.0
        self.gliding = glide
        self.chosen: int | None = None
        self.thinking: Future[int] | None = None  # any answer on its way is for another position
        self.answering = False
        self.trouble = ""

    def open(self, scene: Scene) -> None:
        self.scene = scene
        if self.table is not None:
            self.table = 0.0
        self.restart()

    def restart(self) -> None:
        self.show(self.scene.game)
        self.autoplay = False
        self.answers: set[int] = set()  # the numbers of the moves that followed a person's
        self.compared = len(self.game.moves)
        if self.comparison:
            self.comparison = rivals(self.game)
        elif not self.game.moves:
            self._expect_answer()

    def _expect_answer(self) -> None:
        turn = self.game.turn
        if turn is not None and self.player(1 - turn).choose is None:
            self.answering = not self.human_to_move

    def take(self, index: int | None) -> None:
        """A person's move. A computer on the other side then answers by itself."""
        if self.human_to_move and index is not None:
            self._move(index)
            self._expect_answer()

    def _move(self, index: int) -> None:
        if self.answering:
            self.answers.add(len(self.game.moves))
        self.show(self.game.after(index), glide=True)
        if self.table is not None:
            self.table = math.inf  # the game has moved on, so the table catches up
        fault = self.scene.fault
        if self.game.turn is None or (fault and self.game == fault.before):
            self.autoplay = False

    def step(self) -> None:
        """Make the next move, whoever's it is. For a person, that is a best move."""
        if self.comparison:
            if self.compared < len(self.game.pieces):
                self.compared += 1
                self.show(self.game, glide=True)
            self.autoplay &= self.compared < len(self.game.pieces)
        elif self.game.turn is not None and self.thinking is None:
            player = self.player(self.game.turn)
            choose = player.choose or optimal
            if player.guest:
                self.trouble = ""
                self.thinking = self.background.submit(choose, self.game)
            else:
                self._ask(lambda: choose(self.game))

    def hear_guest(self) -> None:
        """Wait for the move that a guest is thinking about, if any."""
        if self.thinking is not None:
            self._ask(self.thinking.result)

    def _ask(self, answer: Callable[[], int]) -> None:
        try:
            self._move(answer())
        except NoMove as fault:
            self.show(self.game)
            self.trouble, self.autoplay = str(fault), False

    def undo(self) -> None:
        """Take back a move, and with a computer's answer the move that it answered."""
        self.autoplay = False
        count = len(self.game.moves)
        if self.comparison:
            self.compared = max(self.compared - 1, 0)
        else:
            count = max(count - (2 if count - 1 in self.answers else 1), 0)
            self.answers = {number for number in self.answers if number < count}
        self.show(self.game.rewound(count))

    def update(self, seconds: float) -> None:
        self.since_move += seconds
        if self.table is not None:
            self.table += seconds
        if self.thinking is not None:
            if self.thinking.done():
                self.hear_guest()
        elif self.running and self.since_move >= PAUSE:
            self.step()

    @property
    def glide(self) -> float:
        return min(self.since_move / cake_io.GLIDE_SECONDS, 1) if self.gliding else 1

    # Changing the set-up

    def toggle_autoplay(self) -> None:
        self.autoplay = not self.autoplay and self.boards[0].turn is not None

    def toggle_guarantees(self) -> None:
        self.guarantees = not self.guarantees

    def toggle_table(self) -> None:
        if self.comparison:
            self.toggle_comparison()
        self.table = 0.0 if self.table is None else None

    def toggle_comparison(self) -> None:
        self.comparison = None if self.comparison else rivals(self.game)
        self.compared = len(self.game.moves)
        self.table, self.autoplay = None, False
        self.show(self.game)

    def change_player(self, side: int) -> None:
        kinds = list(self.roster)
        self.seats[side] = kinds[(kinds.index(self.seats[side]) + 1) % len(kinds)]
        self.show(self.game)

    def change_starter(self) -> None:
        game = self.scene.game
        self.scene = replace(self.scene, game=replace(game, starts=1 - game.starts))
        self.restart()

    def new_cake(self) -> None:
        self.seed += 1
        self.open(seeded(self.seed, self.size, self.game.starts))

    def next_preset(self) -> None:
        presets = list(PRESETS.values())
        cakes = [preset.game.pieces for preset in presets]
        number = cakes.index(self.game.pieces) + 1 if self.game.pieces in cakes else 0
        preset = presets[number % len(presets)]
        for side, kind in enumerate(preset.seats or ()):
            if not self.player(side).guest:
                self.seats[side] = kind
        self.open(preset)
