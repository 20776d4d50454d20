"""The staff's judge of part (a): the kit's reading, with an exact check of longer rows."""

from fractions import Fraction
from math import lcm

from harness import Answer, Findings, Writing

from .cake_picker import best_totals
from .public.example import judge_with
from .public.lists import Row
from .public.verify import Totals

MOST_PIECES = 63


def _greedy_total(row: list[int], *, left_on_tie: bool) -> int:
    """What greedy gets from an odd row when the human holds it to the least."""
    totals = row  # totals[first] is for the `count` pieces from `first`, with greedy to move
    for count in range(3, len(row) + 1, 2):
        shorter, totals = totals, []
        for first in range(len(row) - count + 1):
            left, right = row[first], row[first + count - 1]
            rest = first + 1 if left > right or (left == right and left_on_tie) else first
            totals.append(max(left, right) + min(shorter[rest], shorter[rest + 1]))
    return totals[0]


def exact_totals(row: Row) -> Totals | None:
    if len(row) > MOST_PIECES:
        return None
    scale = lcm(*(piece.denominator for piece in row))
    whole = [int(piece * scale) for piece in row]
    left, right = (Fraction(_greedy_total(whole, left_on_tie=tie), scale) for tie in (True, False))
    return Totals((left, right), Fraction(best_totals(whole)[len(whole)][0], scale))


def judge_example(writing: Writing, findings: Findings) -> Answer:
    return judge_with(exact_totals, writing)
