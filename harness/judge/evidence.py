"""What a diagnoser is shown of faulty code: every choice that it made, and how games ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from harness.judge.paper import Node
from harness.judge.referee import Game, Referee
from harness.model.records import Failure, Growth
from harness.model.rules import Case, Move, Position, Rules

RETRIALS = 10
FEWEST_MISLEADING = 20


@dataclass(frozen=True)
class Decision:
    """One of the student's turns."""

    case: Case
    position: Position
    node: Node  # the legal moves and their worth; for a call, only the right answer
    move: Move | None  # what the code returned, legal or not; None if it returned no move
    turn: int  # 0 for its first in the game

    @property
    def legal(self) -> bool:
        return self.move in self.node.moves

    @property
    def right(self) -> bool:
        return self.move in self.node.best_moves

    @property
    def decisive(self) -> bool:
        """Whether any legal move was worse than the best."""
        return min(self.node.worths) != self.node.best


@dataclass(frozen=True)
class Evidence:
    verdict: str
    decisions: Sequence[Decision]  # game by game, in the order played
    failure: Failure | None
    growth: Growth
    source: str  # the student's own code
    # Whether faults vanish when the code is asked about the same position as its first question.
    stale: bool = False

    @property
    def wrong(self) -> list[Decision]:
        return [decision for decision in self.decisions if not decision.right]

    def only_when(self, condition: Callable[[Decision], bool]) -> bool:
        """Whether every fault meets the condition, in too many games for that to be chance."""
        wrong = self.wrong
        if not wrong or not all(map(condition, wrong)):
            return False
        chances = [d for d in self.decisions if d.decisive or not all(w.legal for w in wrong[:20])]
        share = sum(map(condition, chances)) / len(chances)
        return bool(share ** len({decision.case for decision in wrong}) < 1e-4)


def decisions(referee: Referee, games: Sequence[Game]) -> list[Decision]:
    found = []
    for game in games:
        made = game.reply.moves
        for turn, (position, node, _) in enumerate(referee.walk(game)):
            move = made[turn] if turn < game.turns else None
            found.append(Decision(game.trial.case, position, node, move, turn))
    return found


def balanced(turns: Sequence[Decision], rules: Rules) -> list[Decision]:
    """The turns, thinned so that grabbing the most points is wrong as often as it is right.

    Otherwise code that never looks ahead would be credited for the many easy turns.
    """
    easy, misleading, others = list[Decision](), list[Decision](), list[Decision]()
    for turn in turns:
        gains = {move: rules.gain(turn.case, turn.position, move) for move in turn.node.moves}
        most, best = max(gains.values()), turn.node.best_moves
        grabs = {move in best for move, gain in gains.items() if gain == most}
        if not turn.legal or len(grabs) > 1:
            others.append(turn)
        else:
            (easy if all(grabs) else misleading).append(turn)
    misled = not all(turn.right for turn in misleading)
    if not misled or not FEWEST_MISLEADING <= len(misleading) < len(easy):
        return list(turns)
    return [*others, *misleading, *spread(easy, len(misleading))]


def spread(turns: Sequence[Decision], most: int) -> list[Decision]:
    """A sample from first to last, since slow code's early games show only its opening moves."""
    count = min(most, len(turns))
    return [turns[n * len(turns) // count] for n in range(count)]


def is_stale(referee: Referee, games: Sequence[Game]) -> bool:
    """Tests whether the faults come from something that the code kept from an earlier turn."""
    faults = []
    for game in games:
        if game.verdict:
            turns = enumerate(referee.walk(game))
            faults.append((game, next((n for n, (_, at, m) in turns if m not in at.best_moves), 0)))
    if len(faults) < RETRIALS or not all(turn and not game.fatal for game, turn in faults):
        return False
    for game, turn in faults[:RETRIALS]:
        forced = tuple(game.reply.moves[:turn])
        terms = replace(game.terms, counted=True, forced=forced, most_moves=turn + 1)
        if referee.play(game.trial, terms).verdict:
            return False
    # Skipping turns also skips random numbers, which would cure faults that come by chance.
    repeated = 0
    for game, _ in faults[:RETRIALS]:
        again = referee.play(replace(game.trial, seed=game.trial.seed ^ 1), game.terms)
        repeated += again.verdict == game.verdict and again.slips[:1] == game.slips[:1]
    return repeated >= RETRIALS / 3
