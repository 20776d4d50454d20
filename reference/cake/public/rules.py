"""Piece of Cake as the marker sees it.

A case is the tuple of thicknesses, and a move is a piece's index. A position is the arc that is
left, as (its first index, its number of pieces).
"""

from collections.abc import Sequence
from types import ModuleType

from harness import Foul, Rules, Seat

Pieces = tuple[int, ...]
Arc = tuple[int, int]

CHANGES_CAKE = "changes-cake"  # the label of the foul


def start(pieces: Pieces) -> Arc:
    return 0, len(pieces)


def moves(pieces: Pieces, arc: Arc) -> Sequence[int]:
    first, count = arc
    n = len(pieces)
    if count == n:
        return range(n)
    if count > 1:
        return first, (first + count - 1) % n
    return (first,) if count else ()


def after(pieces: Pieces, arc: Arc, index: int) -> Arc:
    first, count = arc
    n = len(pieces)
    if index == first or count == n:
        return (index + 1) % n, count - 1
    return first, count - 1


def gain(pieces: Pieces, arc: Arc, index: int) -> int:
    return pieces[index]


def row(pieces: Pieces, arc: Arc) -> Pieces:
    """The thicknesses that are left, from one side of the gap round to the other."""
    first, count = arc
    return (pieces + pieces)[first : first + count]


def seat(student: ModuleType, pieces: Pieces) -> Seat:
    """As in the real game: the picker is built once, on the whole cake, and shares it live."""
    baked, n = list(pieces), len(pieces)
    cake = __import__("cake").Cake(list(pieces))
    picker = student.CakePicker(cake)

    def ask(arc: Arc) -> object:
        first, count = arc
        index = picker.pick()
        if count == n:
            gap_kept = cake.taken_min is None
        else:
            gap_kept = cake.taken_max == first and cake.taken_min == (first + count) % n
        if not gap_kept:
            raise Foul(
                "Your code changed the live cake's gap. Only the game may take a piece.",
                CHANGES_CAKE,
            )
        if type(cake.pieces) is not list or cake.pieces != baked:
            now = tuple(cake.pieces)
            if len(now) != n or row(now, arc) != row(pieces, arc):
                raise Foul(
                    "Your code changed the live cake's pieces. Work on a copy of the list.",
                    CHANGES_CAKE,
                )
        return index

    return Seat(ask, cake.take_piece)


RULES = Rules(start, moves, after, gain, seat)
