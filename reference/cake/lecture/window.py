"""The main loop, which turns events into the lecturer's actions; and the screenshot."""

import math
from pathlib import Path

import pygame

from harness import UserError
from reference.screen import save

from . import table
from .keys import keys, place
from .lesson import Lesson
from .screen import draw, places
from .starter import cake_io

NOWHERE = (-1, -1)


class Window:
    def __init__(self, lesson: Lesson, size: tuple[int, int]) -> None:
        self.lesson = lesson
        self.size = size  # to go back to from full screen
        self.mouse = NOWHERE
        self.closed = False

    def _piece_at(self, point: tuple[int, int]) -> int | None:
        circle = places(self.lesson, cake_io.window().get_size()).boards[0].cake
        return cake_io.piece_at(self.lesson.game.cake, circle, point)

    def handle(self, event: pygame.event.Event) -> None:
        lesson, rows = self.lesson, keys(self.lesson, self.size)
        if not cake_io.is_full_screen():
            self.size = cake_io.window().get_size()
        if event.type == pygame.QUIT:
            self.closed = True
        elif event.type in (pygame.MOUSEMOTION, pygame.WINDOWLEAVE):
            self.mouse = event.pos if event.type == pygame.MOUSEMOTION else NOWHERE
            bar = places(lesson, cake_io.window().get_size()).bar
            if not bar.collidepoint(self.mouse):  # the bar's own buttons can choose a piece
                lesson.chosen = self._piece_at(self.mouse)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            lesson.take(self._piece_at(event.pos))
            for key, _, box in place(rows, places(lesson, cake_io.window().get_size()).bar):
                if box.collidepoint(event.pos):
                    key.action()
        elif event.type == pygame.KEYDOWN:
            if event.key == pygame.K_ESCAPE and cake_io.is_full_screen():
                cake_io.toggle_full_screen(self.size)
            for key in (key for row in rows for key in row if event.key in key.codes):
                key.action()

    def _moving(self) -> bool:
        lesson, pieces = self.lesson, self.lesson.game.pieces
        filling = lesson.table is not None and table.filled(pieces, lesson.table) < len(pieces) ** 2
        return filling or lesson.running or lesson.glide < 1

    def frame(self, seconds: float) -> None:
        """Act on the waiting events and let time pass. A still picture is not drawn again."""
        events = pygame.event.get()
        for event in events:
            self.handle(event)
        stale = bool(events) or self._moving()
        before = self.lesson.game
        self.lesson.update(seconds)
        if self.lesson.game is not before:
            self.lesson.chosen = self._piece_at(self.mouse)
        if stale:
            self.draw()

    def draw(self) -> None:
        draw(cake_io.window(), self.lesson, keys(self.lesson, self.size), self.mouse)
        pygame.display.flip()


def run(lesson: Lesson, size: tuple[int, int], full_screen: bool) -> None:
    try:
        cake_io.open_window(size)
    except pygame.error:
        raise UserError(
            "There is no display for the game's window; --screenshot FILE.png needs none."
        ) from None
    try:
        if full_screen:
            cake_io.toggle_full_screen()
        window, clock = Window(lesson, size), pygame.time.Clock()
        window.draw()
        while not window.closed:
            window.frame(min(clock.tick(60) / 1000, 0.1))
    finally:
        pygame.quit()


def screenshot(lesson: Lesson, size: tuple[int, int], path: Path) -> None:
    """Draw the lesson at rest: every piece landed, and the table full."""
    lesson.gliding = False
    if lesson.table is not None:
        lesson.table = math.inf
    pygame.font.init()
    picture = pygame.Surface(size, depth=32)
    draw(picture, lesson, keys(lesson, size), NOWHERE)
    save(picture, path, size)
