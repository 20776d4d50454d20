"""Cakes on which a faulty picker shows itself, far more often than on random ones.

An opponent who always takes the end opposite to the student's steers any game through the same
centred rows. So a row is grown outwards from its centre, a pair of ends at a time, choosing each
pair to make that layer a hard decision of some kind.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from random import Random

from harness import Setup

THICKNESSES = (5, 6, 7, 8, 9)
COUNTEREXAMPLE = (7, 9, 6, 5, 6)
OPPOSITE = 1
# A run of equal pieces puts off a fight between its two ends until the very last moves, so a search
# that stops anywhere short of them misjudges the first. Each is (head, the run's piece, tail).
# Found by search: under 1 random row in 1,000 troubles a picker that misses only four moves.
LONG_FUSES = (((8, 9, 8, 9, 7, 5), 8, (6,)), ((6, 9, 9, 9, 9, 5, 6), 9, (8,)))

# Scores a pair of ends, given how much better the left one is to take. The highest is chosen.
Taste = Callable[[int, int, int], float]


def close(left: int, right: int, edge: int) -> float:
    """The thicker end is wrong, by as little as can be."""
    return 0 if not edge else 2 * (edge * (left - right) <= 0) + 1 + 1 / abs(edge)


def narrow(left: int, right: int, edge: int) -> float:
    """Either end may be right, but only just, so any error in the table tips it."""
    return 1 / abs(edge) if edge else 0


def lopsided(left: int, right: int, edge: int) -> float:
    """The far thicker end is wrong."""
    return 1 + abs(left - right) if edge * (left - right) < 0 else narrow(left, right, edge) / 2


def level(left: int, right: int, edge: int) -> float:
    """The ends are equal, and the choice still matters."""
    return 0 if not edge else 1 + (left == right)


def careless(left: int, right: int, edge: int) -> float:
    return 0


def grow(
    rng: Random,
    length: int,
    tastes: Sequence[Taste],
    thicknesses: Sequence[int] = THICKNESSES,
    centre: Sequence[int] = (),
) -> list[int]:
    """A row of odd `length`. Each layer suits one of `tastes`, and the outermost the first."""
    row = [centre[len(centre) // 2] if centre else rng.choice(thicknesses)]
    # The mover's lead on each prefix of the row, and on each suffix, shortest first.
    prefixes, suffixes = list(row), list(row)
    while len(row) < length:
        backwards = row[::-1]
        lefts = {x: _extended(x, row, prefixes) for x in thicknesses}
        rights = {x: _extended(x, backwards, suffixes) for x in thicknesses}
        if len(row) < len(centre):
            outside = (len(centre) - len(row)) // 2
            left, right = centre[outside - 1], centre[-outside]
        else:
            taste = tastes[0] if len(row) + 2 == length else rng.choice(tastes)
            _, left, right = max(
                (taste(a, b, a - rights[b][-1] - b + lefts[a][-1]) + rng.random() / 100, a, b)
                for a in thicknesses
                for b in thicknesses
            )
        lead = max(left - rights[right][-1], right - lefts[left][-1])
        row = [left, *row, right]
        prefixes, suffixes = [*lefts[left], lead], [*rights[right], lead]
    return row


def _extended(end: int, row: Sequence[int], leads: Sequence[int]) -> list[int]:
    """The leads on the prefixes of `end` followed by `row`, from those on the row's own."""
    extended, lead = [end], end
    for piece, without_end in zip(row, leads, strict=True):
        a, b = end - without_end, piece - lead
        extended.append(lead := a if a > b else b)
    return extended


def steered(rng: Random, row: Sequence[int], opening: int) -> Setup:
    """The cake that leaves `row` once the piece at `opening` is taken, either way round."""
    return _opened([rng.choice(THICKNESSES), *(row if rng.random() < 0.5 else row[::-1])], opening)


def _opened(pieces: list[int], opening: int) -> Setup:
    """Turns the cake so that its first piece, which the opponent opens with, is at `opening`."""
    cut = -opening % len(pieces)
    replies = [OPPOSITE] * ((len(pieces) - 1) // 2)
    return Setup(tuple(pieces[cut:] + pieces[:cut]), [opening, *replies])


def long_fuses(rng: Random, size: int) -> Iterator[Setup]:
    """Both ways round, since a search that stops short may see a tie."""
    for head, piece, tail in LONG_FUSES:
        if (run := size - 1 - len(head) - len(tail)) > 0:
            row = [*head, *[piece] * run, *tail]
            for way in (row, row[::-1]):
                yield _opened([rng.choice(THICKNESSES), *way], rng.randrange(size))


def plain(rng: Random, size: int, thicknesses: Sequence[int] = THICKNESSES) -> Setup:
    return Setup(tuple(rng.choices(thicknesses, k=size)))


def is_cake(pieces: Sequence[int]) -> bool:
    """Whether the computer, moving second, faces odd rows of the usual thicknesses."""
    return len(pieces) % 2 == 0 < len(pieces) and set(pieces) <= set(THICKNESSES)


def cases(rng: Random, size: int) -> Iterator[Setup]:
    """Every family in turn, with the traps' gap rotating through every index."""
    openings = cycle(rng.sample(range(size), size))

    def trap(*tastes: Taste, of: Sequence[int] = THICKNESSES, centre: Sequence[int] = ()) -> Setup:
        return steered(rng, grow(rng, size - 1, tastes, of, centre), next(openings))

    fuses = long_fuses(rng, size)
    while True:
        few = rng.sample(THICKNESSES, rng.choice((2, 2, 3)))
        yield trap(close)
        yield plain(rng, size)
        yield trap(lopsided)
        yield trap(narrow)
        yield plain(rng, size)
        yield trap(close, narrow, centre=COUNTEREXAMPLE if size > len(COUNTEREXAMPLE) else ())
        yield trap(level, narrow)
        yield trap(narrow, close, of=few)
        yield trap(lopsided, careless, narrow)
        yield Setup(steered(rng, grow(rng, size - 1, (close, narrow)), 0).case)  # any opening
        yield trap(close, lopsided, level, narrow, careless)
        yield from fuses  # only the first time round


def hard_openings(rng: Random, size: int) -> Iterator[Setup]:
    """For growth, where only the first move is played: greedy gets it wrong."""
    while True:
        yield steered(rng, grow(rng, size - 1, (close, narrow, careless)), rng.randrange(size))
