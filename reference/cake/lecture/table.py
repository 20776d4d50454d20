"""The model answer's table, filling in, with the position marked and one entry worked out."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from ..cake_picker import best_totals
from ..public.rules import Arc, Pieces, row
from .game import Game
from .starter import cake_io

PALEST, DEEPEST = pygame.Color(255, 255, 255), pygame.Color(176, 190, 204)
SOURCE = (255, 214, 92)  # the entries that another is worked out from, and its pieces
FOLLOWED = 8  # up to this many pieces, the table fills slowly enough to show each sum


@lru_cache(maxsize=1)
def _totals(pieces: Pieces) -> list[list[int]]:
    return best_totals(pieces)


def filled(pieces: Pieces, seconds: float) -> int:
    """How many entries are in, `seconds` after the table appeared."""
    entries = len(pieces) ** 2
    per_second = 3 if len(pieces) <= FOLLOWED else entries / 5
    return int(min(seconds * per_second, entries))


def _grid(area: Rect) -> Rect:
    unit = min(area.size) / 100
    return Rect(area.x + 5 * unit, area.y + 9 * unit, area.w - 5 * unit, area.h - 21 * unit)


def entry_box(area: Rect, n: int, entry: Arc) -> Rect:
    grid, (first, count) = _grid(area), entry
    left, right = (grid.x + grid.w * column // n for column in (first, first + 1))
    top, bottom = (grid.y + grid.h * line // n for line in (count - 1, count))
    return Rect(left, top, right - left, bottom - top)


def focus(area: Rect, pieces: Pieces, seconds: float, mouse: tuple[int, int]) -> Arc | None:
    """The entry under the mouse, or else the one being filled in."""
    n, grid, done = len(pieces), _grid(area), filled(pieces, seconds)
    if grid.collidepoint(mouse):
        first, line = (mouse[0] - grid.x) * n // grid.w, (mouse[1] - grid.y) * n // grid.h
        if line * n + first < done:
            return first, line + 1
    if n <= FOLLOWED and 0 < done < n * n:
        return (done - 1) % n, (done - 1) // n + 1
    return None


def working(game: Game, entry: Arc | None) -> tuple[str, str, list[Arc]]:
    """The sum behind `entry`, or behind the position; that in words; and the entries it reads."""
    pieces, n, best = game.pieces, len(game.pieces), _totals(game.pieces)
    first, count = entry or game.arc
    total = sum(row(pieces, (first, count)))
    if count == 0:
        return "Nothing is left", "", []
    if entry is None and count == n > 1:
        least = min(best[n - 1])
        sources = [(start, n - 1) for start in range(n) if best[n - 1][start] == least]
        words = f"the whole cake, less the least entry of row {n - 1}"
        return f"Starting guarantees {total} − {least} = {total - least}", words, sources
    name = f"best[{count}][{first}]"
    if count == 1:
        return f"{name} = {total}", "one piece is left, and the mover takes it", []
    sources = [(first, count - 1), ((first + 1) % n, count - 1)]
    options = ", ".join(str(best[count - 1][start]) for start, _ in sources)
    words = "all that is left, less what the other player can then guarantee"
    return f"{name} = {total} − min({options}) = {best[count][first]}", words, sources


def _draw_axes(screen: Surface, area: Rect, n: int) -> None:
    grid, unit = _grid(area), min(area.size) / 100
    title = "Down: pieces left.   Across: the index of the first, clockwise."
    cake_io.draw_text(screen, title, (grid.centerx, area.y + 2 * unit), 4.4 * unit, width=grid.w)
    for number in range(0, n, -(-n // 16)):
        box = entry_box(area, n, (number, number + 1))
        above, beside = (box.centerx, grid.y - 2 * unit), (grid.x - 2.5 * unit, box.centery)
        cake_io.draw_text(screen, str(number), above, 4 * unit, cake_io.GREY)
        cake_io.draw_text(screen, str(number + 1), beside, 4 * unit, cake_io.GREY)


def draw_table(screen: Surface, area: Rect, game: Game, seconds: float, entry: Arc | None) -> None:
    n, best, grid = len(game.pieces), _totals(game.pieces), _grid(area)
    unit, done = min(area.size) / 100, filled(game.pieces, seconds)
    formula, words, sources = working(game, entry)
    most = max(map(max, best)) or 1
    size = min(grid.h / n * 1.05, grid.w / n * 2.3 / len(str(most)), 9 * unit)
    marked = entry or (game.arc if game.moves else None)
    colour = cake_io.INK if entry or game.turn is None else cake_io.PLAYERS[game.turn]

    _draw_axes(screen, area, n)
    pygame.draw.rect(screen, cake_io.EDGE, grid.inflate(2, 2), width=1)
    for number in range(done):
        first, count = number % n, number // n + 1
        box, value, ink = entry_box(area, n, (first, count)), best[count][first], cake_io.INK
        face = PALEST.lerp(DEEPEST, value / most)
        if (first, count) == marked:
            face, ink = pygame.Color(colour), cake_io.WHITE
        elif (first, count) in sources:
            face = pygame.Color(SOURCE)
        screen.fill(face, (box.topleft, (box.w - (box.w > 8), box.h - (box.h > 8))))
        if size >= 11:
            cake_io.draw_text(screen, str(value), box.center, size, ink)

    # Outlines follow the game through the table, in the colour of whoever was to move.
    for number in range(1, min(len(game.moves), n - 1) + 1):
        past = game.rewound(number)
        box = entry_box(area, n, past.arc)
        side = cake_io.PLAYERS[(game.starts + number) % 2]
        pygame.draw.rect(screen, side, box, width=max(round(min(box.size) / 14), 1))
    if not game.moves:
        whole = entry_box(area, n, (0, n)).union(entry_box(area, n, (n - 1, n)))
        pygame.draw.rect(screen, cake_io.PLAYERS[game.starts], whole.inflate(4, 4), width=3)
    if entry or done == n * n:
        middle, low = grid.centerx, grid.bottom
        cake_io.draw_text(screen, formula, (middle, low + 4.6 * unit), 6.6 * unit, colour, grid.w)
        cake_io.draw_text(screen, words, (middle, low + 9.8 * unit), 4.4 * unit, width=grid.w)
