"""What each move on a cake is worth, from the model answer's table."""

from collections.abc import Callable

from .cake_picker import best_totals
from .public.rules import Arc, Pieces, after, row


def solve(pieces: Pieces) -> Callable[[Arc, int], int]:
    """The worth of a move is the total that its player can guarantee from there on."""
    best = best_totals(pieces)

    def worth(arc: Arc, index: int) -> int:
        first, count = after(pieces, arc, index)
        return sum(row(pieces, arc)) - best[count][first]

    return worth
