"""Draws a cake as SVG, for the reports."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from math import cos, degrees, sin, tau

from harness import Move

# The centre is at 0, 0. Whole numbers on a large scale keep the text short.
RADIUS = 400
RIM = 300  # a taken piece leaves only the band from here outwards
LABELS = 350
INDICES = 436
PLATE = 474

INK = "#1f2430"
# Fill and text colours. They differ in lightness too, for the colour-blind and for printers.
LOOKS = {
    "left": ("#f3c877", INK),
    "first": ("#dcdad4", "#4a4f5a"),
    "second": ("#6b7280", "#fff"),
    "next": ("#7a4a12", "#fff"),
    "played": ("#c44e00", "#fff"),
    "illegal": ("#a3200f", "#fff"),
    "better": ("#0072b2", "#fff"),
}
SYMBOLS = {
    "next": "m0 -12v24m-11 -10l11 11l11 -11",
    "played": "m-11 -11l22 22m0 -22l-22 22",
    "illegal": "m0 -14v15m0 12v1",
    "better": "m-13 1l9 10l17 -21",
}


def draw(
    pieces: Sequence[int], moves: Sequence[Move], played: Move | None, best: Sequence[Move]
) -> str:
    """The cake after `moves`, pointing out the piece that is taken next and any better ones."""
    looks = _looks(pieces, moves, best)
    if played is not None:
        looks[int(played)] = "played" if best and played not in best else "next"
    names = {
        "played": "played",
        "next": "taken next",
        "better": "best" if played is None else "better",
    }
    return _cake(pieces, looks, moves, {k: v for k, v in names.items() if k in looks})


def draw_illegal(
    pieces: Sequence[int], moves: Sequence[Move], returned: object, best: Sequence[Move]
) -> str:
    """The same for a move that is not legal. One that is no piece's index is only named."""
    looks, why = _looks(pieces, moves, best), "no such index"
    if isinstance(returned, int) and 0 <= returned < len(pieces):
        why = "already taken" if returned in moves else "not beside the gap"
        looks[returned] = "illegal"
    names = {"illegal": f"returned {returned!s:.12}: {why}", "better": "best"}
    return _cake(pieces, looks, moves, names)


def _looks(pieces: Sequence[int], moves: Sequence[Move], best: Sequence[Move]) -> list[str]:
    looks = ["left"] * len(pieces)
    for turn, move in enumerate(moves):
        looks[int(move)] = "second" if turn % 2 else "first"
    for move in best:
        looks[int(move)] = "better"
    return looks


def _cake(
    pieces: Sequence[int], looks: Sequence[str], moves: Sequence[Move], names: dict[str, str]
) -> str:
    """`names` has the legend's words for the looks that point something out."""
    edges = _edges(tuple(pieces))
    middles = [(start + end) / 2 for start, end in pairwise(edges)]
    narrowest = min(end - start for start, end in pairwise(edges))

    digits = max(len(str(piece)) for piece in pieces)
    size, turned = _fit(narrowest * LABELS, digits, 64)
    size = min(size, round(150 / digits))
    shapes, labels = [], []
    for look, (fill, ink) in LOOKS.items():
        if indices := [index for index, each in enumerate(looks) if each == look]:
            path = "".join(_slice(edges[at], edges[at + 1], at in moves) for at in indices)
            shapes.append(f'<path fill="{fill}" d="{path}"/>')
            texts = (_label(pieces[index], middles[index], LABELS, turned) for index in indices)
            labels.append(f'<g fill="{ink}">{"".join(texts)}</g>')
    index_size, turned = _fit(narrowest * INDICES, len(str(len(pieces) - 1)), 36)
    numbers = (_label(index, angle, INDICES, turned) for index, angle in enumerate(middles))
    # Different distances from the centre keep the badges of neighbouring pieces apart.
    badges = (
        _badge(look, _point(angle, 185 if look == "better" else 255))
        for look, angle in zip(looks, middles, strict=True)
        if look in SYMBOLS
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-480 -480 960 1110" role="img" '
        f'aria-label="A cake of {len(pieces)} pieces, with {len(moves)} taken" '
        'font-family="system-ui,sans-serif" text-anchor="middle" dominant-baseline="central">'
        f'<circle r="{PLATE}" fill="#faf9f6" stroke="#e2ded5" stroke-width="4"/>'
        f'<g stroke="#fff" stroke-width="{5 if len(pieces) < 50 else 2}">{"".join(shapes)}</g>'
        f'<g font-size="{size}" font-weight="700">{"".join(labels)}</g>'
        f'<g font-size="{index_size}" fill="#5c6270">{"".join(numbers)}</g>'
        f"{''.join(badges)}{_legend(looks, names)}</svg>"
    )


@lru_cache(maxsize=4)
def _edges(pieces: tuple[int, ...]) -> list[float]:
    """Angles follow thickness, but never so closely that a piece is too thin for its label."""
    mean = sum(pieces) / len(pieces) or 1
    slack = min(0.6, 8 / len(pieces))
    weights = [min(max(piece / mean, 1 - slack), 1 + slack) for piece in pieces]
    whole = sum(weights)
    return [tau * part / whole for part in accumulate(weights, initial=0.0)]


def _fit(room: float, digits: int, largest: int) -> tuple[int, bool]:
    """The font size for labels with this much room each, and whether to turn them outwards."""
    upright = room / max(1.05, 0.72 * digits)
    if upright >= 26 or digits == 1:
        return round(min(largest, upright)), False
    return round(min(30, room * 0.95)), True


def _point(angle: float, radius: int) -> tuple[int, int]:
    """Clockwise from the top."""
    return round(radius * sin(angle)), round(-radius * cos(angle))


def _arc(start: float, end: float, radius: int) -> str:
    """In two halves where it is wide, since one SVG arc cannot be a full circle."""
    stops = [(start + end) / 2, end] if abs(end - start) > 3 else [end]
    points = (_point(stop, radius) for stop in stops)
    return "".join(f"A{radius} {radius} 0 0 {int(end > start)} {x} {y}" for x, y in points)


def _slice(start: float, end: float, taken: bool) -> str:
    x, y = _point(start, RADIUS)
    inner_x, inner_y = _point(end, RIM if taken else 0)
    back = _arc(end, start, RIM) if taken else ""
    return f"M{x} {y}{_arc(start, end, RADIUS)}L{inner_x} {inner_y}{back}Z"


def _label(value: int, angle: float, radius: int, turned: bool) -> str:
    if turned:
        turn, x = (
            (degrees(angle) - 90, radius) if angle < tau / 2 else (degrees(angle) + 90, -radius)
        )
        return f'<text x="{x}" transform="rotate({turn:.1f})">{value}</text>'
    x, y = _point(angle, radius)
    return f'<text x="{x}" y="{y}">{value}</text>'


def _badge(look: str, centre: tuple[int, int]) -> str:
    x, y = centre
    symbol = f'<path d="M{x} {y}{SYMBOLS[look]}" stroke-width="7"/>' if look in SYMBOLS else ""
    return (
        f'<g fill="none" stroke="#fff" stroke-linecap="round"><circle cx="{x}" cy="{y}" r="28" '
        f'fill="{LOOKS[look][0]}" stroke-width="4"/>{symbol}</g>'
    )


def _legend(looks: Sequence[str], names: dict[str, str]) -> str:
    took = {"first": "the opponent took", "second": "your side took"}  # in every game that is drawn
    names = names | {look: name for look, name in took.items() if look in looks}
    keys = []
    for at, look in enumerate(names):
        column = 620 if "illegal" in names and at < 2 else 440  # its words are longer
        x, y = -430 + column * (at % 2), 525 + 70 * (at // 2)
        keys.append(f'{_badge(look, (x, y))}<text x="{x + 44}" y="{y}">{names[look]}</text>')
    return f'<g font-size="38" text-anchor="start" fill="{INK}">{"".join(keys)}</g>'
