"""The model answer: optimal play by dynamic programming, in O(n²) for a whole game.

What is left of the cake is always an arc: `count` pieces in a row, starting at index `first`.
The player to move takes one end, and the other player then faces an arc that is one shorter.
Whatever that player cannot secure is the mover's, so

    best[count][first] = the arc's total - min(best[count - 1][first + 1], best[count - 1][first])

There are n² arcs and each takes constant time. The thicknesses never change, so one table serves
the whole game.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cake import Cake


def best_totals(pieces: Sequence[int]) -> list[list[int]]:
    """`best[count][first]` is the most that the player to move can guarantee from that arc."""
    n = len(pieces)
    best = [[0] * n]
    totals = [0] * n
    for count in range(1, n + 1):
        shorter = best[-1]
        row = []
        for first in range(n):
            totals[first] += pieces[(first + count - 1) % n]
            without_first, without_last = shorter[(first + 1) % n], shorter[first]
            row.append(totals[first] - min(without_first, without_last))
        best.append(row)
    return best


class CakePicker:
    def __init__(self, cake: "Cake") -> None:
        self.cake = cake
        self.best = best_totals(cake.pieces)

    def pick(self) -> int:
        """Take the piece that leaves the other player the least."""
        cake = self.cake
        n = len(cake.pieces)
        if cake.taken_min is None or cake.taken_max is None:
            # Part (d): on a whole cake every piece is a candidate, and leaves an arc of n - 1.
            return min(range(n), key=lambda index: self.best[n - 1][cake.next(index)])
        first, last = cake.taken_max, cake.prev(cake.taken_min)
        left_over = self.best[(last - first) % n]
        return first if left_over[cake.next(first)] < left_over[first] else last
