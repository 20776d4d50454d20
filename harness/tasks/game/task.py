"""The task of playing a game as well as it can be played."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any, ClassVar

from harness.model.errors import AuthorError, check_function
from harness.model.faults import Fault
from harness.model.records import BestResponse, Failure, Score, Shown
from harness.model.runs import (
    ALL,
    MOST_CAP,
    Case,
    GrowthMeasurement,
    Run,
    RunOptions,
    Suite,
    SuiteResult,
)
from harness.model.story import Story
from harness.model.task import CHILD, STAFF, Child, Session, SuiteContext, Task
from harness.model.values import Json, show
from harness.model.words import counted
from harness.tasks.game import driver, packing, shrink, story, turns, withholding
from harness.tasks.game.key import GameCase, Node, extent
from harness.tasks.game.paste import from_seat
from harness.tasks.game.referee import GameRun, Referee, games
from harness.tasks.game.rules import Move, Position, Rules
from harness.tasks.game.schedule import Played, play_small, play_suite, sample_size
from harness.tasks.sizes import check_sizes
from harness.tasks.sources import checked

ENOUGH_MOVES = 500  # with fewer in whole games, the code counts as too slow for them
FEWEST_WEIGHED = 100  # turns, for partial credit to rest on
GRAVEST_FIRST = ("memory", "timeout", "load-error", "crash", "illegal-move", "suboptimal")
OUTCOMES = {1: "a win", 0: "a draw", -1: "a loss"}
Extras = Mapping[str, Callable[[Random], Any]]


@dataclass(frozen=True)
class Game(Task):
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
    size: int = 12  # the marks rest on cases(rng, size)
    player: str = ""  # the function or class that `seat` uses, so that a misnamed one is found
    player_methods: Sequence[str] = ()  # what `seat` calls on it, if it is a class
    small_sizes: Sequence[int] = field(default=(), metadata=STAFF)  # by default, from 1 up
    growth_sizes: Sequence[int] = field(default=(), metadata=STAFF)
    growth_cases: Any = field(default=None, metadata=STAFF)  # hard from the first move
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

    RIGHT: ClassVar[str] = "optimal"
    ALL_RIGHT: ClassVar[str] = "Every move was a best move."
    CHECKS: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "Every move is legal": ("illegal-move",),
        "Every move is a best move": ("suboptimal",),
    }
    SCORED: ClassVar[str] = "turn"
    MEASURED: ClassVar[str] = "while setting up and making the first move"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "cases", checked(self.cases))
        if not isinstance(self.rules, Rules):
            raise AuthorError(f"a Game's second argument is its Rules(…), not {self.rules!r:.60}.")
        if self.solve is not None:
            check_function("solve", self.solve, "case")
        check_sizes(self.size, self.growth_sizes)

    @property
    def defines(self) -> tuple[str, ...]:
        return (self.player,) if self.player else ()

    @property
    def methods(self) -> tuple[str, ...]:
        return tuple(self.player_methods)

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

    # Staff side. What could solve a game is imported only here, and is not in the kit.

    def set_suite(self, context: SuiteContext) -> Suite:
        from harness.tasks.game.suite import set_suite

        return set_suite(self, context)

    def key(self, case: Any) -> Mapping[Position, Node]:
        from harness.tasks.game.search import make_key

        return make_key(self.rules, self.solve, case)

    def dump_cases(self, cases: Sequence[Case], most_answers: int = ALL) -> Json:
        game_cases = [case for case in cases if isinstance(case, GameCase)]
        return packing.dump_cases(self.rules, game_cases, most_answers)

    def load_cases(self, data: Json) -> Sequence[Case]:
        return packing.load_cases(data)

    def next_move(
        self, session: Session, case: Any, moves: Sequence[Any], student_starts: bool
    ) -> tuple[Any, str]:
        theirs = iter(moves[student_starts::2])

        def follow(position: Position, node: Node) -> int:
            move = next(theirs, None)
            return node.moves.index(move) if move in node.moves else 0

        options = RunOptions(MOST_CAP, most_answers=len(moves[not student_starts :: 2]) + 1)
        setup = GameCase(case, self.key(case), 0, 0, None, student_starts)
        game = Referee(session, self.rules).converse(setup, options, follow)
        if game.cut_short:
            return None, story.failure(self, session, game).message
        if list(game.moves[:-1]) != list(moves):
            return None, "Your code would not have played the moves so far. Restart the game."
        return game.moves[-1], ""

    # Judging.

    def drive_case(self, child: Child, *sent: Any) -> None:
        driver.play(child, self.rules, self.file, *sent)

    def run(self, session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
        return [*Referee(session, self.rules).play_all(cases, options)]

    def run_suite(
        self, session: Session, suite: Suite, climb: Callable[[], GrowthMeasurement]
    ) -> SuiteResult:
        referee, first = Referee(session, self.rules), games(climb().runs[:1])
        # Being stopped by the clock on the smallest case costs seconds, and waits anyway.
        if first and (not first[0].reply.loaded or first[0].fault in (Fault.CLOCK, Fault.IDLE)):
            return SuiteResult(first)
        played = play_suite(referee, suite, climb())
        runs, response, last = list(played.games), None, played.games[-1]
        if not suite.packed:
            from harness.tasks.game.adversary import best_response

            response, searched = best_response(self.showcase, referee, played)
            runs += searched
        whole = [game for game in runs if game.options.most_answers == ALL]
        judged, small = sum(game.judged for game in whole), played.small
        stopped = last.cut_short and (last.fatal or not last.reply.loaded)
        if not played.complete and judged < ENOUGH_MOVES and not stopped and not small:
            small = list(play_small(referee, suite))
        tried = self._tried(suite, played, len(whole), judged, small)
        doubts = self._doubts(played, [*runs, *small])
        steps = played.games[0].reply.steps
        repeats = sum(steps) > 2.5 * steps[0] if len(steps) > 1 else None
        return SuiteResult(runs, judged, tried, small, played.options, doubts, response, repeats)

    def _tried(
        self, suite: Suite, played: Played, count: int, moves: int, small: Sequence[GameRun]
    ) -> str:
        text = (
            f"{counted(moves, 'move')} judged in {counted(count, 'game')}."
            if moves >= count > 0
            else ""
        )
        if more := sum(game.judged for game in small):
            slow = f"with {suite.size} {self.unit}" if suite.ladder else "early in a game"
            where = "on smaller cases" if suite.ladder else "later in games"
            judged = (
                f"{counted(more, 'more move' if text else 'move')} {'were' if more > 1 else 'was'}"
            )
            return f"{text} It is too slow {slow}, so {judged} judged {where}.".strip()
        last = played.games[-1]
        if text and not played.complete and not (last.cut_short and last.fatal):
            return f"{text} That is fewer than usual, because the code is slow."
        return text

    def _doubts(self, played: Played, runs: Sequence[GameRun]) -> tuple[str, ...]:
        if not any(run.fault for run in runs):
            enough = played.complete or sum(run.judged for run in runs) >= ENOUGH_MOVES
            return () if enough else ("It is so slow that too little of it could be checked.",)
        if runs[-1].cut_short and runs[-1].fatal:
            weighed = sum(turn.decisive or not turn.legal for turn in self.decisions(runs))
            if 1 < weighed < FEWEST_WEIGHED:
                return ("It stopped the marking so early that little of it could be checked.",)
        return ()

    def faults(self, outcome: SuiteResult) -> list[Run]:
        def order(game: GameRun) -> tuple[int, int, int]:
            until = len(game.moves) if game.cut_short else game.slips[0]
            return GRAVEST_FIRST.index(str(game.verdict)), extent(game.case.data), until

        own, small = ([g for g in games(runs) if g.fault] for runs in (outcome.runs, outcome.small))
        return [*sorted(own or small, key=order)]

    def shrink(
        self,
        session: Session,
        suite: Suite,
        run: Run,
        climb: Callable[[], GrowthMeasurement],
        outcome: SuiteResult,
    ) -> Run:
        referee, (game,) = Referee(session, self.rules), games([run])
        if game.fault in (Fault.CLOCK, Fault.IDLE):
            return game
        if not suite.ladder:
            return withholding.most_shown(self, referee, suite, game)
        if any(each.fault for each in outcome.runs):
            hangs = game.overran and climb().growth.kind == "polynomial"
            game = shrink.among_small(referee, suite, game, hangs)
        if self.valid and not game.fatal and not suite.packed:
            game = shrink.by_edits(referee, game, self.valid, self.key)
        return withholding.most_shown(self, referee, suite, game)

    def decisions(self, runs: Sequence[Run]) -> list[turns.Turn]:
        return turns.turns_of(self.rules, games(runs))

    def scores(self, suite: Suite, outcome: SuiteResult) -> tuple[Score, ...]:
        sample = [*outcome.runs[: sample_size(suite)], *outcome.small]
        return (turns.score(self.rules, self.decisions(sample)),)

    def is_stale(self, session: Session, runs: Sequence[Run]) -> bool:
        return turns.is_stale(Referee(session, self.rules), games(runs))

    def pattern(self, decisions: Sequence[turns.Turn]) -> str:
        return turns.pattern(decisions, self.position_text, self.withholds)

    # Retelling.

    def failure(self, session: Session, run: Run) -> Failure:
        return story.failure(self, session, *games([run]))

    def lines_to_paste(self, failure: Failure, syntax: Sequence[ast.stmt]) -> str:
        if failure.shown is not Shown.ALL:
            return ""
        case, moves = story.before_fault(failure)
        if self.paste:
            return self.paste(case, moves, failure.student_starts)
        return from_seat(self.rules, self.module, case, moves, failure.student_starts)

    def tell(self, failure: Failure | None) -> Story:
        if failure is None or failure.is_before_any_case:
            return Story()
        return story.tell(self, failure)

    def tell_adversary(self, found: BestResponse) -> Story:
        return story.tell_adversary(self, found)
