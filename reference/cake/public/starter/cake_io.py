"""Draws the game, and turns clicks and keys into pieces. You need not change this file.

Angles are in turns: 0 is the top of the cake, and they grow clockwise to 1. Players are numbered
0 (on the left) and 1 (on the right).
"""

import math
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

try:
    import pygame
    from pygame import Rect, Surface, Vector2
except ModuleNotFoundError:
    sys.exit("The game's window needs pygame. Install it with: python -m pip install pygame")

if TYPE_CHECKING:
    from cake import Cake

Colour = tuple[int, int, int]

PAPER = (248, 245, 239)
WHITE = (255, 255, 255)
INK = (38, 32, 30)
GREY = (104, 96, 90)
EDGE = (218, 211, 200)
CRUST = (84, 52, 36)
SPONGE = (217, 185, 143)
CREAM = (255, 239, 194)  # a piece that may be taken
PLAYERS = ((0, 106, 170), (200, 84, 0))  # blue and orange stay apart for the colour-blind
CRUMBS = ((190, 220, 240), (252, 214, 184))  # paler, to show who ate what once it is all gone

WINDOW = (1280, 720)
GLIDE_SECONDS = 0.5


# Geometry


@dataclass(frozen=True)
class Circle:
    x: float
    y: float
    radius: float

    def point(self, angle: float, reach: float = 1) -> Vector2:
        """The point at `angle` that lies `reach` times the radius from the centre."""
        return Vector2(self.x, self.y) + Vector2(0, -self.radius * reach).rotate(360 * angle)

    def scaled(self, factor: float) -> "Circle":
        return Circle(self.x, self.y, self.radius * factor)

    def towards(self, other: "Circle", progress: float) -> "Circle":
        """This circle on its way to becoming the other, starting and stopping gently."""
        part = (1 - math.cos(math.pi * progress)) / 2
        return Circle(
            self.x + (other.x - self.x) * part,
            self.y + (other.y - self.y) * part,
            self.radius + (other.radius - self.radius) * part,
        )


@dataclass(frozen=True)
class Layout:
    cake: Circle
    plates: Sequence[Circle]
    scores: Sequence[Rect]


def lay_out(area: Rect, margin: float = 0.16) -> Layout:
    """Fit the cake and both plates in `area`, keeping `margin` of its radius free round it."""
    width, height = area.size
    if width > 1.5 * height:  # the plates go beside the cake
        reach = min(height / 2, width * 0.28)
        size = min(height * 0.25, (width / 2 - reach) * 0.42)
        apart = min(reach + 1.5 * size, (width / 2 + reach) / 2)
        middle = area.top + height / 2
        plates = [Circle(area.centerx + x, middle + size / 2, size) for x in (-apart, apart)]
        scores = [Rect(p.x - size, p.y - 2.1 * size, 2 * size, size) for p in plates]
    else:  # they go below it
        reach = min(height * 0.39, width / 2)
        size = min(height * 0.125, width * 0.13)
        apart = min(width / 2 - size, 3.4 * size)
        middle = area.top + (height - 1.7 * size) / 2
        low = middle + reach + 0.7 * size
        plates = [Circle(area.centerx + x, low, size) for x in (-apart, apart)]
        wide = apart - 1.2 * size
        lefts = (area.centerx - wide - 0.1 * size, area.centerx + 0.1 * size)
        scores = [Rect(left, low - 0.4 * size, wide, 1.35 * size) for left in lefts]
    return Layout(Circle(area.centerx, middle, reach / (1 + margin)), plates, scores)


def slices(pieces: Sequence[int]) -> list[tuple[float, float]]:
    """The angles at which each piece starts and ends, in proportion to its thickness.

    Very thin pieces are widened, so that even a piece of 0 can be seen and clicked.
    """
    thinnest = max(sum(pieces), 1) / max(2 * len(pieces), 30)
    cuts = list(accumulate((max(piece, thinnest) for piece in pieces), initial=0))
    return list(pairwise(cut / cuts[-1] for cut in cuts))


# Input


def piece_at(cake: "Cake", circle: Circle, point: tuple[int, int]) -> int | None:
    """The index of the piece under `point`, if there is one and it may be taken."""
    x, y = point[0] - circle.x, point[1] - circle.y
    if math.hypot(x, y) > circle.radius:
        return None
    angle = math.atan2(x, -y) / math.tau % 1
    for index, (start, end) in enumerate(slices(cake.pieces)):
        if start <= angle < end and cake.can_take_piece(index):
            return index
    return None


def next_choice(cake: "Cake", chosen: int | None, step: int) -> int | None:
    """The next piece that may be taken: clockwise if `step` is 1, anticlockwise if it is -1."""
    legal = [index for index in range(len(cake.pieces)) if cake.can_take_piece(index)]
    if not legal:
        return None
    if chosen in legal:
        return legal[(legal.index(chosen) + step) % len(legal)]
    return legal[0] if step == 1 else legal[-1]


# The window


def open_window(size: tuple[int, int] = WINDOW) -> None:
    """Open the window, or raise `pygame.error` if there is no display to put it on."""
    chosen = os.environ.get("SDL_VIDEODRIVER")
    if sys.platform == "linux" and not chosen and not os.environ.get("WAYLAND_DISPLAY"):
        os.environ["SDL_VIDEODRIVER"] = "x11"  # trying the other drivers only prints complaints
    pygame.display.init()
    if not chosen and pygame.display.get_driver() in ("offscreen", "dummy"):
        raise pygame.error("no display")  # left to itself, pygame would draw where no one sees
    pygame.font.init()
    pygame.display.set_caption("Piece of Cake")
    pygame.display.set_mode(size, pygame.RESIZABLE)


def window() -> Surface:
    screen = pygame.display.get_surface()
    assert screen is not None, "call open_window() first"
    return screen


def is_full_screen() -> bool:
    return bool(window().get_flags() & pygame.FULLSCREEN)


def toggle_full_screen(size: tuple[int, int] = WINDOW) -> None:
    """Fill the display, or go back to a window of `size`."""
    if is_full_screen():
        pygame.display.set_mode(size, pygame.RESIZABLE)
    else:
        pygame.display.set_mode((0, 0), pygame.FULLSCREEN)


# Drawing


@lru_cache(maxsize=2048)
def lettering(text: str, size: int, colour: Colour) -> Surface:
    return pygame.font.Font(None, max(size, 6)).render(text or " ", True, colour)


def draw_text(
    screen: Surface,
    text: str,
    centre: Vector2 | tuple[float, float],
    size: float,
    colour: Colour = INK,
    width: float = math.inf,
) -> None:
    """Draw one line of text, smaller than `size` if that is needed to fit `width`."""
    image = lettering(text, round(size), colour)
    if image.get_width() > width:
        image = lettering(text, int(size * width / image.get_width()), colour)
    screen.blit(image, image.get_rect(center=(round(centre[0]), round(centre[1] + size * 0.03))))


Wedge = tuple[float, float, Colour]  # start angle, end angle, filling
ZOOM = 2  # shapes are drawn this much too large and then shrunk, which smooths their edges


def outline(circle: Circle, start: float, end: float) -> list[Vector2]:
    """The corners of a wedge, with enough of them along its rim to look round."""
    steps = math.ceil((end - start) * 360)
    rim = [circle.point(start + (end - start) * step / steps) for step in range(steps + 1)]
    return [Vector2(circle.x, circle.y), *rim]


@lru_cache(maxsize=12)
def wedge_picture(wedges: tuple[Wedge, ...], radius: int) -> tuple[Surface, Vector2]:
    """A picture of the wedges, and the place in it of the cake's centre."""
    cut = max(radius / 200, 0.5) * ZOOM  # half the width of the line between two pieces
    corners = [p for start, end, _ in wedges for p in outline(Circle(0, 0, radius), start, end)]
    pad = math.ceil(cut) + 1
    centre = Vector2(pad - int(min(p.x for p in corners)), pad - int(min(p.y for p in corners)))
    size = centre + Vector2(int(max(p.x for p in corners)), int(max(p.y for p in corners)))
    size += Vector2(pad, pad)

    picture = Surface(size * ZOOM, pygame.SRCALPHA)
    picture.fill((*CRUST, 0))
    circle = Circle(centre.x * ZOOM, centre.y * ZOOM, radius * ZOOM)
    for start, end, filling in wedges:
        pygame.draw.polygon(picture, CRUST, outline(circle, start, end))
        pygame.draw.polygon(picture, filling, outline(circle.scaled(0.96), start, end))
    for angle in {angle for start, end, _ in wedges for angle in (start, end)}:
        hub, rim = circle.point(angle, 0), circle.point(angle)
        side = Vector2(cut, 0).rotate(360 * angle)
        line = [hub - side / 2, rim - side, rim + side, hub + side / 2]
        pygame.draw.polygon(picture, CRUST, line)
    return pygame.transform.smoothscale(picture, size), centre


def draw_pieces(
    screen: Surface, circle: Circle, pieces: Sequence[int], fillings: dict[int, Colour]
) -> None:
    """Draw the pieces whose indices are in `fillings`, each labelled with its thickness."""
    if not fillings:
        return
    angles = slices(pieces)
    wedges = tuple((*angles[index], filling) for index, filling in fillings.items())
    picture, centre = wedge_picture(wedges, round(circle.radius))
    screen.blit(picture, Vector2(round(circle.x), round(circle.y)) - centre)

    reach = 0.82 if len(pieces) > 12 else 0.66
    around = math.tau * reach * circle.radius
    for index, filling in fillings.items():
        start, end = angles[index]
        room = (end - start) * around
        size = min(0.36 * circle.radius, 1.2 * around / len(pieces), 1.5 * room)
        colour = WHITE if filling in PLAYERS else INK
        if size >= 11:  # anything smaller is only a smudge
            centre = circle.point((start + end) / 2, reach)
            draw_text(screen, str(pieces[index]), centre, size, colour, 0.85 * room)


@lru_cache(maxsize=8)
def plate_picture(radius: int, rim: Colour) -> Surface:
    large = radius * ZOOM
    picture = Surface((2 * large, 2 * large), pygame.SRCALPHA)
    picture.fill((*rim, 0))
    pygame.draw.circle(picture, rim, (large, large), large)
    pygame.draw.circle(picture, WHITE, (large, large), large - 3 * ZOOM)
    return pygame.transform.smoothscale(picture, (2 * radius, 2 * radius))


def draw_plate(screen: Surface, circle: Circle, rim: Colour) -> None:
    picture = plate_picture(round(circle.radius), rim)
    screen.blit(picture, picture.get_rect(center=(round(circle.x), round(circle.y))))


def draw_cake(screen: Surface, circle: Circle, cake: "Cake", lit: dict[int, Colour]) -> None:
    """Draw what is left of the cake, on a dish that shows each piece's index."""
    draw_plate(screen, circle.scaled(1.14), EDGE)
    fillings = {}
    for index, (start, end) in enumerate(slices(cake.pieces)):
        size = circle.radius * min(0.12, 5 * (end - start))
        draw_text(screen, str(index), circle.point((start + end) / 2, 1.065), size, GREY)
        if not cake.is_taken(index):
            fillings[index] = lit.get(index, CREAM if cake.can_take_piece(index) else SPONGE)
    draw_pieces(screen, circle, cake.pieces, fillings)


def draw_score(
    screen: Surface, box: Rect, name: str, score: int, colour: Colour, to_move: bool
) -> None:
    tag = Rect(box.left, box.top, box.width, box.height * 0.36)
    if to_move:
        pygame.draw.rect(screen, colour, tag, border_radius=tag.height // 4)
    draw_text(screen, name, tag.center, tag.height * 0.9, WHITE if to_move else colour, tag.w * 0.9)
    below = (box.centerx, box.top + box.height * 0.72)
    draw_text(screen, str(score), below, box.height * 0.8, colour, box.width)


def draw_players(
    screen: Surface,
    layout: Layout,
    pieces: Sequence[int],
    taken: dict[int, int],
    names: Sequence[str],
    turn: int | None,
    glide: float,
) -> None:
    """Draw both plates and scores. `taken` says who took each piece, in the order of play.

    The piece taken last is on its way to its plate while `glide` runs from 0 to 1.
    """
    moving = list(taken)[-1] if taken and glide < 1 else None
    for player, colour in enumerate(PLAYERS):
        own = [index for index in taken if taken[index] == player]
        score = sum(pieces[index] for index in own)
        draw_score(screen, layout.scores[player], names[player], score, colour, turn == player)
        draw_plate(screen, layout.plates[player], colour)
        landed = {index: colour for index in own if index != moving}
        draw_pieces(screen, layout.plates[player].scaled(0.9), pieces, landed)
    if moving is not None:
        player = taken[moving]
        circle = layout.cake.towards(layout.plates[player].scaled(0.9), glide)
        draw_pieces(screen, circle, pieces, {moving: PLAYERS[player]})
    elif len(taken) == len(pieces):
        draw_pieces(screen, layout.cake, pieces, {i: CRUMBS[who] for i, who in taken.items()})
