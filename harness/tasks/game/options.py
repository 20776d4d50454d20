"""All that an author may say about a Game task, and the wording that follows from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any

from harness.model.errors import AuthorError, check_function
from harness.model.task import CHILD, STAFF
from harness.model.values import show
from harness.model.words import counted
from harness.tasks.game.rules import Move, Position, Rules
from harness.tasks.sizes import SizedTask
from harness.tasks.sources import checked

OUTCOMES = {1: "a win", 0: "a draw", -1: "a loss"}
Extras = Mapping[str, Callable[[Random], Any]]


@dataclass(frozen=True)
class GameOptions(SizedTask):
    """A case is what one game starts from, or a Setup.

    `solve(case)(position, move)` is what the move guarantees its player from there to the end.
    Without it, the game is searched.
    """

    rules: Rules = field(metadata=CHILD)
    cases: Any = field(default=(), metadata=STAFF)  # the first should be as costly as any
    solve: Callable[[Any], Callable[[Position, Move], int]] | None = field(
        default=None, metadata=STAFF
    )
    _: KW_ONLY
    player: str = ""  # the function or class that `seat` uses, so that a misnamed one is found
    player_methods: Sequence[str] = ()  # what `seat` calls on it, if it is a class
    small_sizes: Sequence[int] = field(default=(), metadata=STAFF)  # by default, from 1 up
    # Whether the cases could have given this one. With it, a failing case is also cut down.
    valid: Callable[[Any], bool] | None = field(default=None, metadata=STAFF)
    showcase: Any = field(default=None, metadata=STAFF)  # the case that the adversary prefers
    variants: Extras = field(default_factory=dict, metadata=STAFF)  # faults here are only advice
    abilities: Extras = field(default_factory=dict, metadata=STAFF)  # unmarked, reported by name
    say_position: Callable[[Any, Position], str] | None = None
    say_move: Callable[[Any, Position, Move], str] | None = None
    say_worth: Callable[[int], str] | None = None
    # SVG of the position after some moves, pointing out the move played next and the best ones.
    draw: Callable[[Any, Sequence[Move], Move | None, Sequence[Move]], str] | None = None
    # The same, for an illegal move in place of the one played. It is made of whole numbers.
    draw_illegal: Callable[[Any, Sequence[Move], Any, Sequence[Move]], str] | None = None
    # From the case, the moves so far and whether the student began: lines for the student to paste,
    # which print their code's next move. By default, the calls that `seat` makes.
    paste: Callable[[Any, Sequence[Move], bool], str] | None = None
    # From the case, a position and what best play guarantees there: whether the self-check must
    # not show that position, because it would answer another part.
    withhold: Callable[[Any, Position, int], bool] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "cases", checked(self.cases))
        if not isinstance(self.rules, Rules):
            raise AuthorError(f"a Game's second argument is its Rules(…), not {self.rules!r:.60}.")
        if self.solve is not None:
            check_function("solve", self.solve, "case")

    @property
    def defines(self) -> tuple[str, ...]:
        return (self.player,) if self.player and not self.driver else ()

    @property
    def methods(self) -> tuple[str, ...]:
        return tuple(self.player_methods) if self.defines else ()

    def position_text(self, case: Any, position: Position) -> str:
        if self.say_position:
            return self.say_position(case, position)
        is_plain = case is None or isinstance(position, type(case))
        return show(position) if is_plain else f"{show(position)} of {show(case)}"

    def move_text(self, case: Any, position: Position, move: Move) -> str:
        return self.say_move(case, position, move) if self.say_move else show(move)

    def worth_text(self, worth: int) -> str:
        if self.say_worth:
            return self.say_worth(worth)
        return OUTCOMES[worth] if self.rules.outcome else counted(worth, "point")

    def withholds(self, case: Any, position: Position, best: int) -> bool:
        return bool(self.practice and self.withhold and self.withhold(case, position, best))
