"""The task of playing a game as well as it can be played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from harness.model.faults import Fault
from harness.model.records import Failure, Findings
from harness.model.runs import ALL, MOST_CAP, Case, Run, RunOptions, Suite, SuiteResult, faulty
from harness.model.story import Story
from harness.model.task import Analysis, Attempt, Child, Session, SuiteContext, Wording
from harness.model.values import Json
from harness.model.words import counted
from harness.tasks.game import driver, packing, shrink, story, turns, withholding
from harness.tasks.game.details import BestResponse, Shown
from harness.tasks.game.key import GameCase, Node, extent
from harness.tasks.game.options import GameOptions
from harness.tasks.game.referee import GameRun, Referee, games
from harness.tasks.game.rules import Position
from harness.tasks.game.schedule import Played, play_small, play_suite, sample_size

ENOUGH_MOVES = 500  # with fewer in whole games, the code counts as too slow for them
FEWEST_WEIGHED = 100  # turns, for partial credit to rest on
GRAVEST_FIRST = ("memory", "timeout", "load-error", "crash", "illegal-move", "suboptimal")


@dataclass(frozen=True)
class Game(GameOptions):
    WORDING: ClassVar[Wording] = Wording(
        verdict="optimal",
        all_right="Every move was a best move.",
        checks=(
            ("Every move is legal", "illegal-move"),
            ("Every move is a best move", "suboptimal"),
        ),
        measured="while setting up and making the first move",
        scored="turn",
    )

    # What could solve a game is imported only inside methods, so that it is not in the kit.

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
        """For live play: the code's move after `moves`, or else a sentence on why it made none."""
        theirs = iter(moves[student_starts::2])

        def follow(position: Position, node: Node) -> int:
            move = next(theirs, None)
            return node.moves.index(move) if move in node.moves else 0

        options = RunOptions(MOST_CAP, most_answers=len(moves[not student_starts :: 2]) + 1)
        setup = GameCase(case, self.key(case), 0, 0, student_starts=student_starts)
        game = Referee(session, self.rules).converse(setup, options, follow)
        if game.cut_short:
            return None, story.failure(self, session, game).message
        if list(game.moves[:-1]) != list(moves):
            return None, "Your code would not have played the moves so far. Restart the game."
        return game.moves[-1], ""

    # Judging.

    def drive(self, child: Child, *sent: Any) -> None:
        driver.play(child, self.rules, self.entry, *sent)

    def run(self, session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
        return [*Referee(session, self.rules).play_all(cases, options)]

    def run_suite(self, attempt: Attempt) -> SuiteResult:
        referee, suite = Referee(attempt.session, self.rules), attempt.suite
        first = games(attempt.growth().runs[:1])
        # Being stopped by the clock on the smallest case costs seconds, and waits anyway.
        if first and (not first[0].reply.loaded or first[0].fault in (Fault.CLOCK, Fault.IDLE)):
            return SuiteResult(first, faulty(first))
        played = play_suite(referee, suite, attempt.growth())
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
        faults = sorted(games(faulty(runs) or faulty(small)), key=_gravest_and_simplest)
        details = {"adversary": vars(response)} if response else {}
        return SuiteResult(
            runs,
            faults,
            judged,
            tried,
            small,
            played.options,
            doubts,
            details=details,
            repeats=repeats,
        )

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
            weighed = sum(t.decisive or not t.legal for t in turns.turns_of(self.rules, runs))
            if 1 < weighed < FEWEST_WEIGHED:
                return ("It stopped the marking so early that little of it could be checked.",)
        return ()

    def analyse(self, attempt: Attempt, result: SuiteResult, fault: Run, repeats: bool) -> Analysis:
        referee, (game,) = Referee(attempt.session, self.rules), games([fault])
        if repeats and game.reply.loaded and game.fault not in (Fault.CLOCK, Fault.IDLE):
            game = self._simplest(attempt, referee, result, game)
        sample = games([*result.runs[: sample_size(attempt.suite)], *result.small])
        made = turns.turns_of(self.rules, games(result.every))
        score = turns.score(self.rules, turns.turns_of(self.rules, sample))
        keeps_bug = turns.keeps_bug(made, attempt.suite.details["starters_slips"])
        return Analysis(
            game,
            (replace(score, keeps_bug=keeps_bug),),
            made,
            turns.turns_of(self.rules, [game]),
            turns.is_stale(referee, games(result.every)),
            turns.pattern(made, self.position_text, self.withholds),
        )

    def _simplest(
        self, attempt: Attempt, referee: Referee, result: SuiteResult, game: GameRun
    ) -> GameRun:
        suite = attempt.suite
        if suite.ladder and faulty(result.runs):
            hangs = game.overran and attempt.growth().growth.kind == "polynomial"
            played = [] if game.overran else games(result.small)
            game = shrink.among_small(referee, played or play_small(referee, suite, hangs), game)
        if suite.ladder and self.valid and not game.fatal and not suite.packed:
            game = shrink.by_edits(referee, game, self.valid, self.key)
        return withholding.most_shown(self, referee, suite, game)

    # Retelling.

    def up_to_fault(self, session: Session, run: Run) -> Run | None:
        (game,) = games([run])
        if withholding.shown(self, game) is not Shown.ALL:
            return None
        turns = len(withholding.turns_to_fault(self, game))
        return replace(game, options=replace(game.options, most_answers=turns or ALL))

    def failure(self, attempt: Attempt, run: Run) -> Failure:
        return story.failure(self, attempt.session, *games([run]))

    def tell(self, findings: Findings) -> Story:
        failure, adversary = findings.failure, findings.details.get("adversary")
        told = story.tell(self, failure) if failure and failure.details else Story()
        aside = story.tell_adversary(self, BestResponse(**adversary)) if adversary else None
        return replace(told, aside=aside)


def _gravest_and_simplest(game: GameRun) -> tuple[int, int, int]:
    until = len(game.moves) if game.cut_short else game.slips[0]
    return GRAVEST_FIRST.index(str(game.verdict)), extent(game.case.data), until
