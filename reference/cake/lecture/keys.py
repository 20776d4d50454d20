"""The keys, and the bar that shows them. Each can be clicked too."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame
from pygame import Rect, Surface

from .game import LEFT, RIGHT
from .lesson import Lesson
from .starter import cake_io


@dataclass(frozen=True)
class Key:
    cap: str
    label: str
    codes: tuple[int, ...]
    action: Callable[[], object]
    on: bool = False


def keys(lesson: Lesson, window_size: tuple[int, int]) -> list[list[Key]]:
    """The keys that work now, in the bar's rows."""

    def letter(cap: str, label: str, action: Callable[[], object], on: bool = False) -> Key:
        return Key(cap, label, (ord(cap.lower()),), action, on)

    def choose(step: int) -> None:
        if lesson.human_to_move:
            lesson.chosen = cake_io.next_choice(lesson.game.cake, lesson.chosen, step)

    def take() -> None:
        lesson.take(lesson.chosen)

    def full_screen() -> None:
        cake_io.toggle_full_screen(window_size)

    def leave() -> None:
        pygame.event.post(pygame.event.Event(pygame.QUIT))

    # A presenter's remote control sends Page Down and Page Up.
    play = [
        Key("Space", "step", (pygame.K_SPACE, pygame.K_PAGEDOWN), lesson.step),
        letter("A", "autoplay", lesson.toggle_autoplay, lesson.autoplay),
        Key("U", "undo", (pygame.K_u, pygame.K_BACKSPACE, pygame.K_PAGEUP), lesson.undo),
        letter("R", "restart", lesson.restart),
    ]
    choices = [
        Key("Left", "", (pygame.K_LEFT,), lambda: choose(-1)),
        Key("Right", "choose", (pygame.K_RIGHT,), lambda: choose(1)),
        Key("Enter", "take", (pygame.K_RETURN, pygame.K_KP_ENTER), take),
    ]
    window = [
        Key("F", "full screen", (pygame.K_f, pygame.K_F11), full_screen),
        letter("Q", "quit", leave),
    ]
    overlays = [
        letter("G", "guarantees", lesson.toggle_guarantees, lesson.guarantees),
        letter("T", "table", lesson.toggle_table, lesson.table is not None),
        letter("C", "compare", lesson.toggle_comparison, lesson.comparison is not None),
    ]
    if lesson.scene.fault:
        return [play + window, overlays]
    set_up = [
        letter("N", "new cake", lesson.new_cake),
        letter("P", "presets", lesson.next_preset),
        letter("S", "who starts", lesson.change_starter),
    ]
    if lesson.comparison:
        return [play + window, overlays + set_up]
    seats = [
        letter("1", "left player", lambda: lesson.change_player(LEFT)),
        letter("2", "right player", lambda: lesson.change_player(RIGHT)),
    ]
    return [choices + play + window, overlays + set_up + seats]


def _width(text: str, size: int) -> int:
    return cake_io.lettering(text, size, cake_io.INK).get_width()


def place(rows: list[list[Key]], bar: Rect) -> list[tuple[Key, Rect, Rect]]:
    """Each key, with the box of its cap and the box of its cap and label together."""
    pitch = bar.height / len(rows)
    size = round(pitch * 0.7)
    placed = []
    for number, row in enumerate(rows):
        boxes = []
        right = 0.0
        for key in row:
            width = max(_width(key.cap, size) + size * 0.6, size * 1.1)
            cap = Rect(right, bar.top + number * pitch, width, pitch * 0.8)
            whole = cap.copy()
            whole.width += _width(key.label, size) + size // 3 if key.label else 0
            right = whole.right + size * (0.9 if key.label else 0.2)
            boxes.append((key, cap, whole))
        shift = bar.centerx - boxes[-1][2].right // 2
        placed += [(key, cap.move(shift, 0), whole.move(shift, 0)) for key, cap, whole in boxes]
    return placed


def draw_keys(screen: Surface, rows: list[list[Key]], bar: Rect) -> None:
    size = round(bar.height / len(rows) * 0.7)
    for key, cap, whole in place(rows, bar):
        face, ink = (cake_io.INK, cake_io.WHITE) if key.on else (cake_io.EDGE, cake_io.INK)
        pygame.draw.rect(screen, face, cap, border_radius=size // 4)
        cake_io.draw_text(screen, key.cap, cap.center, size, ink)
        middle = (whole.right - _width(key.label, size) / 2, whole.centery)
        cake_io.draw_text(screen, key.label, middle, size, cake_io.INK if key.on else cake_io.GREY)
