"""What an author says about a game: who may do what, and how to ask the student's code.

Two players take turns. A case is the data that one game starts from. Cases and positions are
numbers, strings or nested tuples of them, so that they can be hashed and sent as JSON.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

Case: TypeAlias = Any
Position: TypeAlias = Any
Move: TypeAlias = int | str


class Foul(Exception):
    """Raised by a seat when the student's code breaks a rule other than by its choice of move."""


def _ignore(move: Any) -> None:
    pass


@dataclass(frozen=True)
class Seat:
    """The student's code, ready for one game. `hear` is told every move, its own included."""

    ask: Callable[[Position], object]
    hear: Callable[[Any], object] = _ignore


@dataclass(frozen=True)
class Rules:
    start: Callable[[Case], Position]
    moves: Callable[[Case, Position], Sequence[Move]]  # empty once the game is over
    after: Callable[[Case, Position, Any], Position]
    gain: Callable[[Case, Position, Any], int]  # the points that the move earns its player
    seat: Callable[[ModuleType, Case], Seat]
    # Set by `function_rules`: the opponent's moves are calls, and any answer may follow one.
    calls: bool = False


def frozen(value: Any) -> Any:
    """A case or position as it was before JSON turned its tuples into lists."""
    if isinstance(value, list):
        return tuple([frozen(item) if isinstance(item, list) else item for item in value])
    return value
