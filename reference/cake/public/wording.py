"""How a game of Piece of Cake is put into words."""

from harness import counted

from .rules import Arc, Pieces, row


def say_position(pieces: Pieces, arc: Arc) -> str:
    left = row(pieces, arc)
    return f"the row {' '.join(map(str, left))}" if left else "no cake"


def say_move(pieces: Pieces, arc: Arc, index: int) -> str:
    if arc[1] in (1, len(pieces)):
        return f"piece {index} ({pieces[index]} thick)"
    return (
        f"the {'left' if index == arc[0] else 'right'} end (piece {index}, {pieces[index]} thick)"
    )


def say_worth(worth: int) -> str:
    return counted(worth, "unit")
