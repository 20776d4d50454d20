"""What each move on a cake is worth, from the model answer's table."""

from collections.abc import Callable
from itertools import accumulate

from .cake_picker import best_totals
from .public.rules import Arc, Pieces, after


def solve(pieces: Pieces) -> Callable[[Arc, int], int]:
    """The worth of a move is the total that its player can guarantee from there on."""
    best = best_totals(pieces)
    sums = list(accumulate(pieces + pieces, initial=0))

    def worth(arc: Arc, index: int) -> int:
        first, count = after(pieces, arc, index)
        return sums[arc[0] + arc[1]] - sums[arc[0]] - best[count][first]

    return worth
