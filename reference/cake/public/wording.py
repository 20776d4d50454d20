"""How a game of Piece of Cake is put into words."""

from collections.abc import Sequence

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


def paste(pieces: Pieces, moves: Sequence[int], student_starts: bool) -> str:
    """The picker is asked on its earlier turns too, in case it keeps something from them."""
    lines = [
        "import cake",
        "from cake_picker import CakePicker",
        f"game = cake.Cake({list(pieces)})",
        "picker = CakePicker(game)",
    ]
    if len(moves) + student_starts > 1:
        lines += [
            f"for turn, index in enumerate({list(moves)}):",
            f"    if turn % 2 == {int(not student_starts)}:",
            "        picker.pick()",
            "    game.take_piece(index)",
            "",  # ends the loop at Python's prompt
        ]
    else:
        lines += [f"game.take_piece({index})" for index in moves]
    return "\n".join([*lines, "print(picker.pick())"])
