"""Draws one frame of a lesson."""

from collections.abc import Sequence
from dataclasses import dataclass

import pygame
from pygame import Rect, Surface

from . import captions, table
from .game import Game
from .keys import Key, draw_keys
from .lesson import Lesson
from .scenes import Fault
from .starter import cake_io

ALARM = (168, 24, 52)


@dataclass(frozen=True)
class Places:
    unit: float  # one pixel of a 1280 by 720 window
    boards: Sequence[cake_io.Layout]
    table: Rect | None
    bar: Rect


def places(lesson: Lesson, size: tuple[int, int]) -> Places:
    width, height = size
    unit = min(width / 1180, height / 720)
    bar = Rect(0, height - 72 * unit, width, 68 * unit)
    stage = Rect(16 * unit, 108 * unit, width - 32 * unit, bar.top - 118 * unit)
    margin = 0.36 if lesson.guarantees or lesson.scene.fault else 0.16
    areas, panel = [stage], None
    if lesson.comparison:
        half = Rect(stage.topleft, (stage.w / 2 - 20 * unit, stage.h))
        areas = [half, half.move(stage.w - half.w, 0)]
    elif lesson.table is not None:
        areas = [Rect(stage.topleft, (stage.w * 0.42, stage.h))]
        panel = Rect(stage.x + stage.w * 0.44, stage.y, stage.w * 0.56, stage.h)
    return Places(unit, [cake_io.lay_out(area, margin) for area in areas], panel, bar)


def _draw_badge(
    screen: Surface,
    circle: cake_io.Circle,
    angle: float,
    lines: Sequence[str],
    size: float,
    face: cake_io.Colour,
) -> None:
    """A label just outside the dish. A white one gets a border."""
    widest = max(cake_io.lettering(line, round(size), face).get_width() for line in lines)
    box = Rect(0, 0, max(widest + size * 0.35, size), size * (0.2 + 0.75 * len(lines)))
    outwards = cake_io.Circle(0, 0, 1).point(angle)
    centre = circle.point(angle, 1.15) + outwards.elementwise() * pygame.Vector2(box.size) * 0.58
    box.center = round(centre.x), round(centre.y)
    pygame.draw.rect(screen, face, box, border_radius=round(size / 4))
    pale = face == cake_io.WHITE
    if pale:
        pygame.draw.rect(screen, cake_io.GREY, box, width=1, border_radius=round(size / 4))
    for number, line in enumerate(lines):
        middle = (box.centerx, box.centery + (number - (len(lines) - 1) / 2) * size * 0.75)
        cake_io.draw_text(screen, line, middle, size, cake_io.INK if pale else cake_io.WHITE)


def _draw_guarantees(screen: Surface, circle: cake_io.Circle, game: Game) -> None:
    angles, most = cake_io.slices(game.pieces), max(game.worths.values(), default=0)
    narrowest = min(end - start for start, end in angles) * (1 if game.cake.is_whole() else 2)
    size = circle.radius * min(0.2, 8 * narrowest / (0.4 + 0.4 * len(str(most))))
    for index, worth in game.worths.items():
        face = cake_io.INK if worth == most else cake_io.WHITE
        _draw_badge(screen, circle, sum(angles[index]) / 2, [str(worth)], size, face)


def _draw_fault(screen: Surface, circle: cake_io.Circle, fault: Fault) -> None:
    angles = cake_io.slices(fault.before.pieces)
    word = "best" if fault.played is None else "better"
    marks = [(index, word, cake_io.INK) for index in fault.best[:1]]
    if fault.played is not None:
        marks.append((fault.played, "played", ALARM))
    size = circle.radius * (0.16 if len(angles) <= 20 else 0.125)
    for index, word, face in marks:
        lines = [word, f"gets {fault.before.worths[index]}"]
        _draw_badge(screen, circle, sum(angles[index]) / 2, lines, size, face)


def _draw_words(screen: Surface, lesson: Lesson, unit: float) -> None:
    middle, room = screen.get_width() / 2, screen.get_width() * 0.96
    colour = ALARM if lesson.trouble or captions.fault_in_view(lesson) else cake_io.INK
    cake_io.draw_text(
        screen, captions.headline(lesson), (middle, 32 * unit), 56 * unit, colour, room
    )
    for number, line in enumerate(captions.note(lesson)):
        centre = (middle, (70 + 24 * number) * unit)
        cake_io.draw_text(screen, line, centre, 29 * unit, cake_io.GREY, room)


def draw(screen: Surface, lesson: Lesson, keys: list[list[Key]], mouse: tuple[int, int]) -> None:
    where = places(lesson, screen.get_size())
    screen.fill(cake_io.PAPER)
    _draw_words(screen, lesson, where.unit)
    draw_keys(screen, keys, where.bar)

    if lesson.comparison:
        top = where.boards[0].cake.point(0, 1.14).y
        divider = Rect(screen.get_width() // 2 - 1, top, 2, where.bar.top - 12 * where.unit - top)
        screen.fill(cake_io.EDGE, divider)

    lit: dict[int, cake_io.Colour] = {}
    if where.table and lesson.table is not None:
        entry = table.focus(where.table, lesson.game.pieces, lesson.table, mouse)
        table.draw_table(screen, where.table, lesson.game, lesson.table, entry)
        first, count = entry or (0, 0)
        lit = {(first + step) % len(lesson.game.pieces): table.SOURCE for step in range(count)}
    if lesson.human_to_move and lesson.game.turn is not None and lesson.chosen is not None:
        lit[lesson.chosen] = cake_io.PLAYERS[lesson.game.turn]

    fault = captions.fault_in_view(lesson)
    for number, (game, layout) in enumerate(zip(lesson.boards, where.boards, strict=True)):
        names = captions.names(lesson)
        if lesson.comparison:
            names = ("Opponent", ("Greedy", "Optimal")[number])
        cake_io.draw_cake(screen, layout.cake, game.cake, lit)
        if fault:
            _draw_fault(screen, layout.cake, fault)
        elif lesson.guarantees:
            _draw_guarantees(screen, layout.cake, game)
        pieces, glide = game.pieces, lesson.glide
        cake_io.draw_players(screen, layout, pieces, game.taken, names, game.turn, glide)
