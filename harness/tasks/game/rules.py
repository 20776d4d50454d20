"""What an author says about a game: who may do what, and how to ask the student's code.

Two players take turns. A case is the data that one game starts from, and a position is how far it
has got. Positions must be hashable, so build them from numbers, strings and tuples.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

from harness.model.errors import AuthorError, check_function

Position: TypeAlias = Any
Move: TypeAlias = Any  # plain data

PARAMETERS = {
    "start": "case",
    "moves": "case position",
    "after": "case position move",
    "gain": "case position move",
    "seat": "student case",
    "outcome": "case position",
}


def _ignore(move: Move) -> None:
    pass


@dataclass(frozen=True)
class Seat:
    """The student's code, ready for one game. `hear` is told every move, its own included."""

    ask: Callable[[Position], object]
    hear: Callable[[Move], object] = _ignore


@dataclass(frozen=True)
class Rules:
    start: Callable[[Any], Position]  # from the case
    moves: Callable[[Any, Position], Sequence[Move]]  # empty once the game is over
    after: Callable[[Any, Position, Move], Position]
    gain: Callable[[Any, Position, Move], int] | None = None  # the points that the move earns
    seat: Callable[[ModuleType, Any], Seat] | None = None
    # For win, draw or lose: 1, 0 or -1 for the player who has just ended the game. It then
    # decides what a move is worth, and any `gain` is only shown.
    outcome: Callable[[Any, Position], int] | None = None

    def __post_init__(self) -> None:
        if self.gain is None and self.outcome is None:
            raise AuthorError("Rules need gain= for a game of points, or outcome= for win or lose.")
        if self.seat is None:
            raise AuthorError(
                "Rules need seat=, which says how to ask for a move, as in "
                "seat=lambda student, case: Seat(student.pick)."
            )
        for name, parameters in PARAMETERS.items():
            if getattr(self, name) is not None or name not in ("gain", "outcome"):
                check_function(name, getattr(self, name), *parameters.split())

    def points(self, case: Any, position: Position, move: Move) -> tuple[int, int]:
        """What the move is worth at once to its player, and to the other."""
        if self.outcome is None:
            assert self.gain is not None
            return self.gain(case, position, move), 0
        following = self.after(case, position, move)
        outcome = 0 if self.moves(case, following) else self.outcome(case, following)
        return outcome, -outcome


@dataclass(frozen=True)
class Setup:
    """A game to set. With no script (see GameCase), the opponent is random or optimal."""

    case: Any
    script: Sequence[int] | None = None
    student_starts: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.script, bool):
            raise AuthorError(
                "a Setup's second argument is not who starts. Write student_starts=True."
            )


def frozen(value: Any) -> Any:
    """A game's case has tuples in place of lists, so that no game can change it for the next."""
    if isinstance(value, list | tuple):
        return tuple([item if type(item) is int else frozen(item) for item in value])
    return value
