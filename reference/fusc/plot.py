"""Draws the four approaches' costs, in a window or as a picture."""

from collections.abc import Sequence
from functools import cache, partial
from math import log10

import pygame

from reference import screen

from .costs import Comparison

CANVAS = (2560, 1440)
PAPER, INK, SOFT, GRID = "#faf7f0", "#22211e", "#6b675e", "#ddd6c6"
# A colour, a width and a marker's corners. Widths fall, so that lines that coincide both show.
STYLES = (("#b04400", 9, 3), ("#0072b2", 9, 4), ("#e69f00", 16, 24), ("#22211e", 5, 24))
LEVELS = ("1", "10", "100", "1,000", "10,000", "100,000", "1 million", "10 million")


def draw(comparisons: Sequence[Comparison]) -> pygame.Surface:
    pygame.font.init()
    canvas, font = pygame.Surface(CANVAS, depth=32), cache(partial(pygame.font.Font, None))
    canvas.fill(PAPER)

    def write(text: str, size: int, colour: str, **place: tuple[float, float]) -> None:
        words = font(size).render(text, True, colour)
        canvas.blit(words, words.get_rect(**place))

    def trace(points: Sequence[tuple[float, float]], style: tuple[str, int, int]) -> None:
        colour, width, corners = style
        pygame.draw.lines(canvas, colour, False, points, width)
        spoke = pygame.Vector2(0, -(width + (12 if corners < 5 else 5)))
        for point in points:
            shape = [point + spoke.rotate(360 * n / corners) for n in range(corners)]
            pygame.draw.polygon(canvas, colour, shape)

    write("Four ways to compute fusc: calls and turns of a loop", 92, INK, center=(1280, 85))
    for panel, comparison in enumerate(comparisons):
        frame = pygame.Rect(250 + 1250 * panel, 280, 960, 850)
        xs = [
            frame.x + frame.w * n / (len(comparison.sizes) - 1)
            for n in range(len(comparison.sizes))
        ]
        decade = frame.h / (len(LEVELS) - 1)
        write(comparison.title, 68, INK, center=(frame.centerx, 215))
        for power, label in enumerate(LEVELS):
            y = frame.bottom - decade * power
            pygame.draw.line(canvas, GRID, (frame.x, y), (frame.right, y), 3)
            write(label, 50, SOFT, midright=(frame.x - 28, y))
        for x, size in zip(xs, comparison.sizes, strict=True):
            write(f"{size:,}", 50, SOFT, center=(x, frame.bottom + 45))
        write(comparison.unit, 58, INK, center=(frame.centerx, frame.bottom + 110))
        for steps, style in zip(comparison.steps.values(), STYLES, strict=True):
            ys = [frame.bottom - decade * log10(count) for count in steps]
            trace(list(zip(xs, ys, strict=True)), style)
    for index, (name, style) in enumerate(zip(comparisons[0].steps, STYLES, strict=True)):
        x = 200 + 590 * index
        trace([(x, 1350), (x + 90, 1350)], style)
        write(name, 62, INK, midleft=(x + 130, 1350))
    return canvas


def show(canvas: pygame.Surface, window: pygame.Surface) -> None:
    screen.present(canvas, window)
    while not screen.closes(event := pygame.event.wait(250)):
        if event.type not in (pygame.NOEVENT, pygame.MOUSEMOTION):
            screen.present(canvas, window)
