"""Play Piece of Cake against the computer player in cake_picker.py.

python cake_app.py              plays on a random cake
python cake_app.py 8 5 9 6      plays on a cake of your own
"""

import sys

import cake_io
import cake_picker
import pygame
from cake import Cake

HUMAN, COMPUTER = 0, 1
NAMES = ("You", "Computer")
KEYS = (
    "Click: take a piece      Left, Right: choose      Enter: take      F: full screen      Q: quit"
)
THINKING_SECONDS = 0.8  # so that you can see one piece land before the next is taken


class Game:
    """One game on one cake. The human moves first."""

    def __init__(self, cake: Cake) -> None:
        self.cake = cake
        self.picker = cake_picker.CakePicker(cake)
        self.taken: dict[int, int] = {}  # who took each piece, in the order of play
        self.chosen: int | None = None  # the piece under the mouse, or chosen with the keys
        self.since_move = 0.0  # seconds

    def turn(self) -> int | None:
        """Who moves next, or None once the cake is eaten."""
        return None if self.cake.is_empty() else len(self.taken) % 2

    def score(self, player: int) -> int:
        return sum(self.cake.pieces[index] for index, who in self.taken.items() if who == player)

    def take(self, index: int, player: int) -> None:
        self.cake.take_piece(index)
        self.taken[index] = player
        self.chosen = None
        self.since_move = 0.0

    def take_chosen(self) -> None:
        if self.turn() == HUMAN and self.chosen is not None:
            self.take(self.chosen, HUMAN)

    def handle(self, event: pygame.event.Event) -> None:
        """React to the mouse or the keyboard."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self.chosen = cake_io.piece_at(self.cake, layout().cake, event.pos)
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self.take_chosen()
        elif event.type == pygame.KEYDOWN:
            if event.key in (pygame.K_LEFT, pygame.K_RIGHT):
                step = 1 if event.key == pygame.K_RIGHT else -1
                self.chosen = cake_io.next_choice(self.cake, self.chosen, step)
            elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
                self.take_chosen()
            elif event.key == pygame.K_f or (
                event.key == pygame.K_ESCAPE and cake_io.is_full_screen()
            ):
                cake_io.toggle_full_screen()

    def update(self, seconds: float) -> None:
        """Let time pass. The computer moves when its turn has come."""
        self.since_move += seconds
        if self.turn() == COMPUTER and self.since_move >= THINKING_SECONDS:
            self.take(self.picker.pick(), COMPUTER)

    def headline(self) -> str:
        if self.turn() == HUMAN:
            return "Take any piece" if self.cake.is_whole() else "Take a piece beside the gap"
        if self.turn() == COMPUTER:
            return "The computer is thinking"
        yours, theirs = self.score(HUMAN), self.score(COMPUTER)
        if yours == theirs:
            return f"A draw, {yours} each"
        return f"You {'win' if yours > theirs else 'lose'}, {yours} to {theirs}"

    def draw(self) -> None:
        screen, places = cake_io.window(), layout()
        width, height = screen.get_size()
        screen.fill(cake_io.PAPER)
        top, bottom = (width / 2, height * 0.06), (width / 2, height * 0.96)
        cake_io.draw_text(screen, self.headline(), top, height * 0.08, cake_io.INK, width * 0.95)
        cake_io.draw_text(screen, KEYS, bottom, height * 0.04, cake_io.GREY, width * 0.95)

        lit = {}
        if self.turn() == HUMAN and self.chosen is not None:
            lit[self.chosen] = cake_io.PLAYERS[HUMAN]
        cake_io.draw_cake(screen, places.cake, self.cake, lit)
        glide = self.since_move / cake_io.GLIDE_SECONDS
        pieces = self.cake.pieces
        cake_io.draw_players(screen, places, pieces, self.taken, NAMES, self.turn(), glide)
        pygame.display.flip()


def layout() -> cake_io.Layout:
    """Where everything goes, at the window's present size."""
    width, height = cake_io.window().get_size()
    return cake_io.lay_out(pygame.Rect(width * 0.02, height * 0.12, width * 0.96, height * 0.8))


def play(game: Game) -> None:
    """The main loop: react, update and draw, until the window is closed."""
    clock = pygame.time.Clock()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (
                event.type == pygame.KEYDOWN and event.key == pygame.K_q
            ):
                return
            game.handle(event)
        game.update(min(clock.tick(60) / 1000, 0.1))  # a slow pick() must not skip its glide
        game.draw()


def main() -> None:
    words = " ".join(sys.argv[1:]).replace(",", " ").split()
    if not all(word.isdecimal() for word in words):
        sys.exit("Give the thicknesses as whole numbers, such as: python cake_app.py 8 5 9 6")
    game = Game(Cake([int(word) for word in words] or None))
    try:
        cake_io.open_window()
    except pygame.error:
        sys.exit("There is no display for the game's window. python check.py needs none.")
    try:
        play(game)
    finally:
        pygame.quit()


if __name__ == "__main__":
    main()
