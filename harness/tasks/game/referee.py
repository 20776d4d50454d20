"""Plays games with a submission, and judges every move against the key."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, takewhile
from typing import Any

from harness.model.faults import Fault, MissingName
from harness.model.runs import Case, Reply, Run, RunOptions
from harness.model.task import Session
from harness.model.values import decode
from harness.tasks.game.key import GameCase, Node, place_of
from harness.tasks.game.rules import Move, Position, Rules

Strategy = Callable[[Position, Node], int]  # the place of the opponent's move among the legal ones


@dataclass(slots=True)
class GameRun(Run):
    case: GameCase  # with the script that the opponent turned out to follow
    moves: Sequence[Move]  # both players' legal moves
    slips: Sequence[int]  # the places in `moves` of the student's poor ones

    @property
    def verdict(self) -> str | None:
        """A file without its player has not loaded, as far as the game goes."""
        is_missing = self.error.name == MissingName.__name__
        return "load-error" if is_missing else super(GameRun, self).verdict  # slots need the names

    @property
    def turns(self) -> int:
        """The student's, with those that were forced."""
        return self.judged + len(self.case.forced)


def games(runs: Sequence[Run]) -> list[GameRun]:
    return [run for run in runs if isinstance(run, GameRun)]


@dataclass(frozen=True)
class Referee:
    session: Session
    rules: Rules

    def play(self, case: Case, options: RunOptions) -> GameRun:
        return self.play_all([case], options)[0]

    def play_all(self, cases: Sequence[Any], options: RunOptions) -> list[GameRun]:
        """Scripted games go to the process in one batch. Stops after a fatal fault."""
        played: list[GameRun] = []
        while len(played) < len(cases) and not (played and played[-1].fatal):
            rest = cases[len(played) :]
            if batch := list(takewhile(lambda case: case.script is not None, rest)):
                replies = self.session.ask(batch, options)
                played += [self._judge(c, options, r) for c, r in zip(batch, replies, strict=False)]
            else:
                played.append(self.converse(rest[0], options, optimal))
        return played

    def converse(self, case: GameCase, options: RunOptions, strategy: Strategy) -> GameRun:
        """One game in which the parent chooses each of the opponent's moves as it comes."""
        position, heard, script = self.rules.start(case.data), 0, list[int]()

        def respond(reply: Reply) -> int | None:
            nonlocal position, heard
            choice: int | None = 0
            if script or case.student_starts:
                node, heard = case.key[position], heard + 1
                if len(reply.answers) != heard:
                    return None
                if (choice := place_of(decode(reply.answers[-1]), node.moves)) is None:
                    return None
                position = node.nexts[choice]
            if not (node := case.key[position]).moves:
                return None
            place = strategy(position, node)
            script.append((place - (choice or 0)) % len(node.moves))
            position = node.nexts[place]
            return place

        unscripted = case if case.script is None else replace(case, script=None)
        (reply,) = self.session.ask([unscripted], options, respond)
        return self._judge(replace(case, script=tuple(script) or (0,)), options, reply)

    def replay(self, game: GameRun) -> GameRun:
        """The same game in a new process, as the real game would run it."""
        self.session.restart()
        return self.play(game.case, replace(game.options, counted=True, terse=False))

    def _judge(self, case: GameCase, options: RunOptions, reply: Reply) -> GameRun:
        made, start = tuple(reply.answers), self.rules.start(case.data)
        if {*map(type, made)} <= {int, str}:
            moves, turns, slips, ending = _follow_again(case, start, made, options.most_answers)
        else:
            made = tuple(map(decode, made))
            moves, turns, slips, ending = _follow(case, start, made, options.most_answers)
        fault = ending if ending is Fault.ILLEGAL_MOVE else reply.fault or ending
        fault = fault or (Fault.POOR_MOVE if slips else None)
        judged = turns - len(case.forced)
        return GameRun(case, options, reply, judged, fault, reply.error, moves, slips)


def walk(rules: Rules, game: GameRun) -> Iterator[tuple[Position, Node, int | None]]:
    """Each position at which the student was to move, with the place of its move if legal."""
    key, position, mine = game.case.key, rules.start(game.case.data), game.case.student_starts
    for move in game.moves:
        node = key[position]
        place = node.moves.index(move)
        if mine:
            yield position, node, place
        position, mine = node.nexts[place], not mine
    if mine and game.cut_short:
        yield position, key[position], None


def _follow(
    case: GameCase, start: Position, made: tuple[Move, ...], most: int
) -> tuple[tuple[Move, ...], int, tuple[int, ...], Fault | None]:
    """The opponent's moves are worked out again here, so only the student's are believed."""
    key, offsets, mine = case.key, cycle(case.script or (0,)), case.student_starts
    moves: list[Move] = []
    slips: list[int] = []
    turns, choice, ending = 0, 0, None
    legal, worths, nexts, best = key[start]
    while legal and turns != most:
        if not mine:
            choice = (next(offsets) + choice) % len(legal)
        elif turns == len(made):
            ending = Fault.GARBLED  # unless the reply gives a reason for stopping
            break
        elif (place := place_of(made[turns], legal)) is None:
            turns, ending = turns + 1, Fault.ILLEGAL_MOVE
            break
        else:
            choice, turns = place, turns + 1
            if worths[choice] != best:
                slips.append(len(moves))
        moves.append(legal[choice])
        (legal, worths, nexts, best), mine = key[nexts[choice]], not mine
    return tuple(moves), turns, tuple(slips), ending


# Right code differs only in its ties, so a class repeats its games.
_follow_again = lru_cache(maxsize=2048)(_follow)


def optimal(position: Position, node: Node) -> int:
    return node.worths.index(node.best)
