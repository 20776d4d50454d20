"""The games that every submission is set, each with its key. All of it is data to look up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from harness.model.rules import Case, Move, Position

SAMPLE = 64


class Node(NamedTuple):
    """One position: its moves, what each guarantees its player, and where each leads."""

    moves: tuple[Move, ...]
    worths: tuple[int, ...]
    nexts: tuple[Position, ...]
    best: int

    @property
    def best_moves(self) -> tuple[Move, ...]:
        return tuple(m for m, w in zip(self.moves, self.worths, strict=True) if w == self.best)


Key: TypeAlias = Mapping[Position, Node]


@dataclass(frozen=True, eq=False)
class Trial:
    """One game to be played.

    The opponent follows `script`, which needs no key and so can be sent to the student's process.
    Each number, taken in a cycle, is added to the place that the student's last move had among
    the legal ones: with two moves to choose from, 0 follows the student and 1 does the opposite.
    With no script, the opponent plays optimally.
    """

    case: Case
    key: Key
    script: tuple[int, ...] | None
    student_starts: bool
    seed: int  # for the student's `random`


def extent(case: Case) -> int:
    """For putting simpler cases first: a number itself, or else how long it is to write."""
    return abs(case) if isinstance(case, int) else len(repr(case))


@dataclass(frozen=True)
class Rung:
    size: int
    trials: Sequence[Trial]  # the first is measured, and the others give a second opinion


@dataclass(frozen=True)
class Paper:
    size: int
    games: Sequence[Trial]  # the marks rest on these
    ladder: Sequence[Rung]  # for growth
    small_sizes: Sequence[int]
    small: Callable[[int], Sequence[Trial]]  # for code too slow for `games`, and for shrinking
    large: Sequence[Trial]  # whole games above `size`, to see that it is the same method there
    variants: Mapping[str, Sequence[Trial]]  # by description; a fault here is only advice
    abilities: Mapping[str, Sequence[Trial]]  # unmarked extras, reported by name

    @cached_property
    def sample(self) -> int:
        """How many games stand for all. Where they are of one size, the first few will do."""
        alike = len({extent(trial.case) for trial in self.games}) == 1
        return SAMPLE if alike else len(self.games)
