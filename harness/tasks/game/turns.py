"""The student's turns, as evidence for partial credit and for naming a cause."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from harness.model.evidence import spread
from harness.model.records import BY_CHANCE, Score
from harness.model.values import decode
from harness.model.words import counted
from harness.tasks.game.key import Node
from harness.tasks.game.referee import GameRun, Referee, walk
from harness.tasks.game.rules import Move, Position, Rules

RETRIALS = 10  # faults that must each vanish on a first turn, before kept state is blamed
FEWEST_MISLEADING = 20  # turns on which grabbing the most points is wrong; see _balanced
NAMED = 3  # positions, in saying what faults have in common


@dataclass(frozen=True)
class Turn:
    case: Any
    position: Position
    node: Node  # the legal moves and their worth
    move: Move | None  # what the code returned, legal or not; None if it returned no move
    turn: int  # 0 for its first in the game
    legal: bool
    right: bool

    @property
    def place(self) -> str:
        return repr((self.case, self.position))

    @property
    def decisive(self) -> bool:
        """Whether any legal move was worse than the best."""
        return min(self.node.worths, default=self.node.best) != self.node.best


def turns_of(rules: Rules, games: Sequence[GameRun]) -> list[Turn]:
    found = []
    for game in games:
        for turn, (position, node, place) in enumerate(walk(rules, game)):
            if place is not None:
                move, right = node.moves[place], node.worths[place] == node.best
            else:
                move, right = decode(game.reply.answers[turn]) if turn < game.turns else None, False
            if turn >= len(game.case.forced):
                legal = place is not None
                found.append(Turn(game.case.data, position, node, move, turn, legal, right))
    return found


def keeps_bug(turns: Sequence[Turn], starters_slips: Collection[str]) -> bool:
    """Whether the code goes wrong nearly wherever the starter does. Those are `Turn.place`s."""
    right = {turn.place: turn.right for turn in turns} if starters_slips else {}
    met = [right[place] for place in starters_slips if place in right]
    return bool(met) and sum(met) <= BY_CHANCE * len(met)


def score(rules: Rules, turns: Sequence[Turn]) -> Score:
    """A turn counts if a legal move could be wrong, or the code made none."""
    weighed = _balanced([turn for turn in turns if turn.decisive or not turn.legal], rules)
    # Code that stops every game at once is judged on openings, so each position counts once.
    weighed = list({(repr(turn.case), turn.position): turn for turn in weighed}.values())
    decisive = [turn.node for turn in weighed if turn.decisive]
    guessing = fmean([len(node.best_moves) / len(node.moves) for node in decisive] or [0])
    return Score(sum(turn.right for turn in weighed), len(weighed), guessing)


def _balanced(turns: Sequence[Turn], rules: Rules) -> list[Turn]:
    """The turns, thinned so that grabbing the most points is wrong as often as it is right.

    Otherwise code that never looks ahead would be credited for the many easy turns.
    """
    easy, misleading, others = list[Turn](), list[Turn](), list[Turn]()
    for turn in turns:
        node = turn.node
        gains = [rules.points(turn.case, turn.position, move)[0] for move in node.moves]
        pairs = zip(gains, node.worths, strict=True)
        grabs = {worth == node.best for gain, worth in pairs if gain == max(gains)}
        if not turn.legal or len(grabs) > 1:
            others.append(turn)
        else:
            (easy if all(grabs) else misleading).append(turn)
    misled = not all(turn.right for turn in misleading)
    if not misled or not FEWEST_MISLEADING <= len(misleading) < len(easy):
        return list(turns)
    return [*others, *misleading, *spread(easy, len(misleading))]


def is_stale(referee: Referee, games: Sequence[GameRun]) -> bool:
    """Tests whether the faults come from something that the code kept from an earlier turn."""
    faults = []
    for game in (game for game in games if game.fault):
        places = enumerate(walk(referee.rules, game))
        poor = (n for n, (_, at, place) in places if place is None or at.worths[place] != at.best)
        faults.append((game, next(poor, 0)))
    if len(faults) < RETRIALS or not all(turn and not game.fatal for game, turn in faults):
        return False
    for game, turn in faults[:RETRIALS]:
        own = game.moves[not game.case.student_starts :: 2]
        options = replace(game.options, counted=True, most_answers=turn + 1)
        if referee.play(replace(game.case, forced=tuple(own[:turn])), options).fault:
            return False
    # Skipping turns also skips random numbers, which would cure faults that come by chance.
    repeated = 0
    for game, _ in faults[:RETRIALS]:
        again = referee.play(replace(game.case, seed=game.case.seed ^ 1), game.options)
        repeated += again.verdict == game.verdict and again.slips[:1] == game.slips[:1]
    return repeated >= RETRIALS / 3


def pattern(
    made: Sequence[Turn],
    say_position: Callable[[Any, Position], str],
    withholds: Callable[[Any, Position, int], bool],
) -> str:
    wrong = [turn for turn in made if not turn.right]
    if not wrong or len(made) < 2:
        return ""
    share = "every one" if len(wrong) == len(made) else f"{len(wrong):,}"
    text = f"It went wrong on {share} of its {counted(len(made), 'turn')}"
    said = {say_position(turn.case, turn.position): turn for turn in wrong}
    simplest = [
        f"{one:.80}"
        for one in sorted(said, key=lambda one: (len(one), one))[:NAMED]
        if not withholds(said[one].case, said[one].position, said[one].node.best)
    ]
    if len(said) == len(simplest):
        return f"{text}{', and always' if len(wrong) > 1 else ':'} on {' or on '.join(simplest)}."
    first, last = min(turn.turn for turn in wrong) + 1, max(turn.turn for turn in wrong) + 1
    if last - first > max(turn.turn for turn in made) / 2:
        return f"{text}. Among the simplest: {'; '.join(simplest)}." if simplest else f"{text}."
    if first == last:
        return f"{text}, always on turn {first} of a game."
    return f"{text}, from turn {first} of a game to turn {last}, and never outside those."
