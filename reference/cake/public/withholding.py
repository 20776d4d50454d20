"""Which rows the self-check keeps to itself: those that would answer part (a)."""

from itertools import product

from .rules import Arc, Pieces, row

LONGEST_TRIED = 15  # every run of replies is tried, so longer rows are withheld untried


def _greedy_gets(pieces: Pieces, replies: tuple[int, ...], end_on_tie: int) -> int:
    """An end is 0 for the left, and -1 for the right."""
    left, total = list(pieces), 0
    for reply in replies:
        total += left.pop(end_on_tie if left[0] == left[-1] else -(left[0] < left[-1]))
        left.pop(reply)
    return total + sum(left)


def may_beat_greedy(pieces: Pieces, arc: Arc, best: int) -> bool:
    """`best` is what best play guarantees there."""
    left = row(pieces, arc)
    if len(left) > LONGEST_TRIED or len(left) % 2 == 0:
        return True
    games = product(product((0, -1), repeat=len(left) // 2), (0, -1))
    return any(_greedy_gets(left, replies, tie) < best for replies, tie in games)
