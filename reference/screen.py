"""Opens the display or saves a picture, for the built-in assignments' demonstrations.

Import it before pygame, whose greeting it silences.
"""

import io
import os
import sys
from pathlib import Path

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from harness import UserError, write_whole

WINDOW = (1280, 720)


def open_window(title: str) -> pygame.Surface | None:
    """None if there is no display. Left to itself, pygame would draw where no one sees."""
    chosen = os.environ.get("SDL_VIDEODRIVER")
    if sys.platform == "linux" and not (chosen or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}):
        return None
    try:
        pygame.display.init()
        if not chosen and pygame.display.get_driver() in ("offscreen", "dummy"):
            return None
        pygame.display.set_caption(title)
        return pygame.display.set_mode(WINDOW, pygame.RESIZABLE)
    except pygame.error:
        return None


def view(canvas: tuple[int, int], window: pygame.Surface) -> pygame.Rect:
    """Where a canvas of that size goes in the window."""
    return pygame.Rect((0, 0), canvas).fit(window.get_rect())


def present(canvas: pygame.Surface, window: pygame.Surface) -> None:
    place = view(canvas.get_size(), window)
    window.fill(canvas.get_at((0, 0)))
    window.blit(pygame.transform.smoothscale(canvas, place.size), place)
    pygame.display.flip()


def closes(event: pygame.event.Event) -> bool:
    escape = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
    return bool(escape or event.type == pygame.QUIT)


def save(canvas: pygame.Surface, path: Path, size: tuple[int, int] = WINDOW) -> None:
    if path.suffix.lower() != ".png":
        raise UserError(f"--screenshot is {path}, but its name must end in .png.")
    png = io.BytesIO()
    pygame.image.save(pygame.transform.smoothscale(canvas, size), png, "png")
    try:
        write_whole(path, png.getvalue())
    except OSError as error:
        raise UserError(f"--screenshot: cannot write {path}: {error.strerror}.") from None
