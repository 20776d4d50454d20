"""A game as it is set: its case, its opponent, and a key in which every move is looked up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from harness.model.runs import Case
from harness.model.values import Json, encode, same
from harness.tasks.game.rules import Move, Position


class Node(NamedTuple):
    """One position: its moves, what each guarantees its player, and where each leads."""

    moves: tuple[Move, ...]
    worths: tuple[int, ...]
    nexts: tuple[Position, ...]
    best: int

    @property
    def best_moves(self) -> tuple[Move, ...]:
        return tuple(m for m, w in zip(self.moves, self.worths, strict=True) if w == self.best)


class LazyKey(dict[Position, Node]):
    """Makes a node only when play reaches its position, as most are never reached."""

    def __init__(self, node: Callable[[Position], Node]) -> None:
        self._node = node

    def __missing__(self, position: Position) -> Node:
        node = self[position] = self._node(position)
        return node


@dataclass(frozen=True, eq=False)
class GameCase(Case):
    """The opponent follows `script`, which needs no key and so can go to the student's process.

    Each number, taken in a cycle, is added to the place that the student's last move had among
    the legal ones: with two moves to choose from, 0 follows the student and 1 does the opposite.
    With no script, the parent chooses each move as it comes, and by default plays optimally.
    """

    key: Mapping[Position, Node]
    script: tuple[int, ...] | None = None
    student_starts: bool = False
    forced: tuple[Move, ...] = ()  # the student's first moves, made without asking its code

    def sent(self) -> list[Json]:
        script = None if self.script is None else list(self.script)
        return [encode(self.data), self.student_starts, script, encode(self.forced)]


def place_of(move: Any, legal: Any) -> int | None:
    """Where the move is among the legal ones. Neither True nor 1.0 is the move 1."""
    try:
        place: int = legal.index(move)
    except (ValueError, ArithmeticError):
        return None
    own = legal[place]
    return place if type(own) is type(move) is int or _alike(move, own) else None


def _alike(move: Any, own: Any) -> bool:
    return isinstance(move, float) == isinstance(own, float) and same(move, own)


def extent(data: Any) -> int:
    """For putting simpler cases first: a number itself, or else how long it is to write."""
    return abs(data) if isinstance(data, int) else len(repr(data))
