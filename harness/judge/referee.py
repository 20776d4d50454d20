"""Plays trials with a submission, and judges every move against the key."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle

from harness.judge.paper import Node, Trial
from harness.model.assignment import Assignment
from harness.model.rules import Move, Position
from harness.sandbox.session import SURVIVED, Reply, Session

SECONDS_PER_STEP = 0.5e-6  # a few times what a counted step takes
ALL_MOVES = -1
Strategy = Callable[[Position, Node], int]  # the place of the opponent's move among the legal ones


@dataclass(frozen=True)
class Terms:
    """How a game is run."""

    cap: int  # on the steps of one move; applied when `counted`, as every replay is
    counted: bool = True
    most_moves: int = ALL_MOVES
    roomy: bool = False  # lift Python's recursion and cache limits
    forced: tuple[Move, ...] = ()  # the student's first moves, made without asking its code
    seconds: float = 0  # further time that is expected


@dataclass(frozen=True)
class Game:
    trial: Trial  # with the script that the opponent turned out to follow
    terms: Terms
    reply: Reply
    moves: Sequence[Move]  # both players' legal moves
    turns: int  # the student's moves that were judged
    slips: Sequence[int]  # the places in `moves` of the student's poor ones
    fault: str | None  # the verdict that ended the game early

    @property
    def verdict(self) -> str | None:
        return self.fault or ("suboptimal" if self.slips else None)

    @property
    def steps(self) -> int:
        return (self.reply.loading or 0) + sum(self.reply.steps)

    @property
    def overran(self) -> bool:
        """Whether it ended as code that is merely too costly would."""
        return self.reply.end in ("steps", "clock", "memory")

    @property
    def fatal(self) -> bool:
        return self.reply.end not in SURVIVED

    def like(self, other: "Game") -> bool:
        """Whether it went wrong in the same way: for a crash, with the same kind of error."""
        kinds = {game.reply.message.partition(":")[0] for game in (self, other)}
        return self.verdict == other.verdict and (self.verdict != "crash" or len(kinds) == 1)


class Referee:
    def __init__(
        self, session: Session, assignment: Assignment, isolated: bool = False, roomy: bool = False
    ) -> None:
        """With `isolated`, every game has its own process, and not just its own modules.

        With `roomy`, every game is played as if its terms were.
        """
        self.session, self.assignment, self.rules = session, assignment, assignment.rules
        self.isolated, self.roomy = isolated, roomy

    def play(self, trial: Trial, terms: Terms) -> Game:
        return self.play_all([trial], terms)[0]

    def play_all(self, trials: Sequence[Trial], terms: Terms) -> list[Game]:
        """Stops after a game that ends the process."""
        games: list[Game] = []
        while len(games) < len(trials) and not (games and games[-1].fatal):
            rest = trials[len(games) :]
            if rest[0].script is None:
                games.append(self.converse(rest[0], terms, optimal))
                continue
            count = next((n for n, trial in enumerate(rest) if trial.script is None), len(rest))
            batch = rest[: 1 if self.isolated else count]
            requests = [_request(t, *self._settings(terms)) for t in batch]
            replies = self.session.play(requests, self._prepare(terms))
            games += [self._judge(t, terms, r) for t, r in zip(batch, replies, strict=False)]
        return games

    def converse(self, trial: Trial, terms: Terms, strategy: Strategy) -> Game:
        """One game in which the parent chooses each of the opponent's moves as it comes."""
        position, heard, script = self.rules.start(trial.case), 0, list[int]()

        def answer(moves: Sequence[Move]) -> Move | None:
            nonlocal position, heard
            choice = 0
            if script or trial.student_starts:
                node = trial.key[position]
                if len(moves) != heard + 1 or moves[-1] not in node.moves:
                    return None
                choice, heard = node.moves.index(moves[-1]), heard + 1
                position = node.nexts[choice]
            if not (node := trial.key[position]).moves:
                return None
            place = strategy(position, node)
            script.append((place - choice) % len(node.moves))
            position = node.nexts[place]
            return node.moves[place]

        unscripted = trial if trial.script is None else replace(trial, script=None)
        request = _request(unscripted, *self._settings(terms))
        reply = self.session.converse(request, self._prepare(terms), answer)
        return self._judge(replace(trial, script=tuple(script) or (0,)), terms, reply)

    def replay(self, game: Game) -> Game:
        """The same game in a new process, as the real game would run it."""
        self.session.restart()
        return self.play(game.trial, replace(game.terms, counted=True))

    def walk(self, game: Game) -> Iterator[tuple[Position, Node, Move | None]]:
        """Each position at which the student was to move, with the legal move made, if any."""
        position, mine = self.rules.start(game.trial.case), game.trial.student_starts
        for move in game.moves:
            node = game.trial.key[position]
            if mine:
                yield position, node, move
            position, mine = node.nexts[node.moves.index(move)], not mine
        if mine and game.fault:
            yield position, game.trial.key[position], None

    def _settings(self, terms: Terms) -> tuple[object, ...]:
        cap = terms.cap if terms.counted else None
        return terms.most_moves, cap, terms.roomy or self.roomy, terms.forced

    def _prepare(self, terms: Terms) -> float:
        if self.isolated:
            self.session.restart()
        counting = terms.cap * SECONDS_PER_STEP if terms.counted else 0
        return self.session.setting.seconds + terms.seconds + counting

    def _judge(self, trial: Trial, terms: Terms, reply: Reply) -> Game:
        start = self.rules.start(trial.case)
        moves, turns, slips, ending = _follow(trial, start, tuple(reply.moves), terms.most_moves)
        fault = None
        if ending == "illegal":
            fault = "illegal-move"
        elif ending == "unfinished" or reply.end != "done":
            fault = _fault(reply)
        return Game(trial, terms, reply, moves, turns, slips, fault)


@lru_cache(maxsize=2048)  # right code differs only in its ties, so a class repeats its games
def _follow(
    trial: Trial, start: Position, made: tuple[Move, ...], most: int
) -> tuple[tuple[Move, ...], int, tuple[int, ...], str]:
    """The opponent's moves are worked out again here, so only the student's are believed."""
    key, offsets, mine = trial.key, cycle(trial.script or (0,)), trial.student_starts
    moves: list[Move] = []
    slips: list[int] = []
    turns, choice, ending = 0, 0, "over"
    legal, worths, nexts, best = key[start]
    while legal and turns != most:
        if not mine:
            choice = (next(offsets) + choice) % len(legal)
        elif turns == len(made):
            ending = "unfinished"
            break
        elif made[turns] not in legal:
            turns, ending = turns + 1, "illegal"
            break
        else:
            choice = legal.index(made[turns])
            turns += 1
            if worths[choice] != best:
                slips.append(len(moves))
        moves.append(legal[choice])
        (legal, worths, nexts, best), mine = key[nexts[choice]], not mine
    return tuple(moves), turns, tuple(slips), ending


def optimal(position: Position, node: Node) -> int:
    return node.worths.index(node.best)


def _fault(reply: Reply) -> str:
    if reply.end in ("steps", "clock", "idle", "asleep"):
        return "timeout"
    return {"memory": "memory", "foul": "illegal-move"}.get(reply.end, "crash")


@lru_cache(maxsize=4096)
def _request(trial: Trial, *settings: object) -> bytes:
    fields = [trial.case, trial.student_starts, trial.script, trial.seed, *settings]
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"
