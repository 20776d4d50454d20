"""Nim in a window. Each frame is drawn on one canvas, which is scaled to fit."""

import time
from collections.abc import Callable
from functools import cache, partial

import pygame

from reference import screen

from .game import GROUP, HUMAN
from .table import Table

CANVAS = (1920, 1080)
PER_ROW, STEP, RADIUS = 12, 144, 52
PAPER, INK, SOFT, TOKEN, BAND = "#faf7f0", "#22211e", "#6b675e", "#e6b84f", "#d9ecd0"
SIDES = ("#0072b2", "#b04400")
PAUSE = 0.9  # seconds, before a machine moves


def controls(table: Table) -> list[tuple[str, int, Callable[[], None]]]:
    """Each button's label, its key and what it does."""
    return [
        *((f"{n}  Take {n}", pygame.K_0 + n, partial(table.take, n)) for n in (1, 2, 3)),
        ("U  Undo", pygame.K_u, table.undo),
        ("R  New game", pygame.K_r, table.restart),
        ("F  First player", pygame.K_f, partial(table.change_player, 0)),
        ("S  Second player", pygame.K_s, partial(table.change_player, 1)),
        (f"M  {'Hide' if table.multiples else 'Show'} pattern", pygame.K_m, table.toggle_multiples),
        ("P  Resume" if table.paused else "P  Pause", pygame.K_p, table.toggle_pause),
        ("Space  Step", pygame.K_SPACE, table.step),
    ]


def button(index: int) -> pygame.Rect:
    return pygame.Rect(95 + index % 5 * 350, 910 + index // 5 * 78, 330, 64)


def token(pile: int, number: int) -> pygame.Rect:
    """Tokens are numbered from 1, and the highest are taken first."""
    row, column = divmod(number - 1, PER_ROW)
    left, top = (CANVAS[0] - STEP * min(pile, PER_ROW)) // 2, 500 - 65 * -(-pile // PER_ROW)
    return pygame.Rect(left + STEP * column, top + 130 * row, STEP, 130)


def _count_at(table: Table, point: tuple[int, int]) -> int:
    """How many a click there would take: that token and all after it."""
    game = table.game
    under = (n for n in game.legal if token(game.pile, game.tokens + 1 - n).collidepoint(point))
    return next(under, 0) if game.mover == HUMAN else 0


def draw(table: Table, mouse: tuple[int, int] = (-1, -1)) -> pygame.Surface:
    pygame.font.init()
    canvas, game = pygame.Surface(CANVAS, depth=32), table.game
    font = cache(partial(pygame.font.Font, None))
    canvas.fill(PAPER)

    def write(text: str, size: int, colour: str, centre: tuple[int, int]) -> None:
        words = font(size).render(text, True, colour)
        canvas.blit(words, words.get_rect(center=centre))

    moving = len(game.taken) % 2
    for side, x in enumerate((330, 1590)):
        write(game.name(side), 64, SIDES[side], (x, 75))
        write(f"Games won: {table.wins[side]}", 44, SOFT, (x, 130))
        if game.tokens and side == moving:
            pygame.draw.rect(canvas, SIDES[side], (x - 240, 30, 480, 135), 5, 20)
    write(f"{game.tokens} left", 130, INK, (960, 85))
    write("Whoever takes the last token wins.", 44, SOFT, (960, 160))

    for last in range(GROUP, game.tokens + 1, GROUP) if table.multiples else ():
        group = token(game.pile, last).union(token(game.pile, last - GROUP + 1))
        pygame.draw.rect(canvas, BAND, group.inflate(-10, -6), border_radius=62)
    takers = [turn % 2 for turn, count in enumerate(game.taken) for _ in range(count)]
    for number in range(1, game.pile + 1):
        centre = token(game.pile, number).center
        if number > game.tokens:
            side = takers[game.pile - number]
            pygame.draw.circle(canvas, SIDES[side], centre, RADIUS - 12, 4)
            write(f"P{side + 1}", 40, SIDES[side], centre)
        else:
            lit = number > game.tokens - _count_at(table, mouse)
            pygame.draw.circle(canvas, SIDES[moving] if lit else TOKEN, centre, RADIUS)
            pygame.draw.circle(canvas, INK, centre, RADIUS, 3)
            write(str(number), 60, PAPER if lit else INK, centre)

    if not game.tokens:
        write(f"{game.name(game.last_side)} wins", 84, SIDES[game.last_side], (960, 810))
    else:
        if game.taken:
            write(game.last_move(table.multiples), 54, INK, (960, 795))
        write(_prompt(table), 48, SIDES[moving], (960, 855))
    for index, (label, _, _) in enumerate(controls(table)):
        shade = "#ddd6c6" if button(index).collidepoint(mouse) else "#eee9dd"
        pygame.draw.rect(canvas, shade, button(index), border_radius=14)
        write(label, 44, INK, button(index).center)
    return canvas


def _prompt(table: Table) -> str:
    name, spare = table.game.name(len(table.game.taken) % 2), table.game.tokens % GROUP
    if not table.multiples:
        return f"{name} to move."
    if spare:
        return f"{name} can win: taking {spare} leaves a multiple of {GROUP}."
    return f"{name} faces a multiple of {GROUP}, and loses to best play."


def _on_canvas(window: pygame.Surface, point: tuple[int, int]) -> tuple[int, int]:
    view = screen.view(CANVAS, window)
    scale = CANVAS[0] / max(1, view.width)
    return int((point[0] - view.x) * scale), int((point[1] - view.y) * scale)


def handle(table: Table, window: pygame.Surface, event: pygame.event.Event) -> None:
    click = None
    if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
        table.take(_count_at(table, click := _on_canvas(window, event.pos)))
    for index, (_, key, action) in enumerate(controls(table)):
        pressed = event.type == pygame.KEYDOWN and event.key == key
        if pressed or (click and button(index).collidepoint(click)):
            action()


def run(table: Table, window: pygame.Surface) -> None:
    shown, due, changed = None, 0.0, True
    while True:
        if table.game is not shown:
            shown, due, changed = table.game, time.monotonic() + PAUSE, True
        if changed:
            screen.present(draw(table, _on_canvas(window, pygame.mouse.get_pos())), window)
        first = pygame.event.wait(50)
        changed = first.type != pygame.NOEVENT
        for event in (first, *pygame.event.get()):
            if screen.closes(event):
                return
            handle(table, window, event)
        if table.game is shown and not table.paused and time.monotonic() >= due:
            table.step()
