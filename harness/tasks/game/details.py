"""What the findings keep of a game, so that it can be retold. Moves are held as tagged JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from harness.model.values import Json


class Shown(IntEnum):
    """How much of a failing game a self-check may tell without answering another part."""

    NOTHING = 0
    POSITION = 1  # where it went wrong, but not the game that led there
    ALL = 2


@dataclass(frozen=True)
class FailedGame:
    """The details of a game's Failure, which `FailedGame(**failure.details)` reads."""

    moves: Sequence[Json]  # from the first on, ending with the poor one if there was one
    student_starts: bool = False
    best: Sequence[Json] = ()  # the best moves where it went wrong
    worth: int | None = None  # what a poor move guarantees from there on; None for other faults
    best_worth: int | None = None
    returned: str = ""  # an illegal move, as Python writes it
    forced: int = 0  # how many of the student's first moves were made for it
    # How the game ends with best play: the moves after a poor move, and those after best[0].
    endings: Sequence[Sequence[Json]] = ()
    shown: int = Shown.ALL


@dataclass(frozen=True)
class BestResponse:
    """The game in which the adversary held the code to its lowest total."""

    case: Json
    moves: Sequence[Json]
    student_starts: bool
    total: int
    guaranteed: int  # what best play gets after the same opening
    games: int  # how many the search took
    slips: Sequence[int] = ()  # the places in `moves` of the student's poor ones
