"""Keeps out of the self-check the positions that would answer another part of the assignment."""

from itertools import islice

from harness.model.runs import Suite
from harness.tasks.game.details import Shown
from harness.tasks.game.key import Node
from harness.tasks.game.options import GameOptions
from harness.tasks.game.referee import GameRun, Referee, walk
from harness.tasks.game.rules import Position
from harness.tasks.game.schedule import play_small

MOST_GAMES = 600  # that are played in search of one to show: under a second for quick code


def turns_to_fault(task: GameOptions, game: GameRun) -> list[tuple[Position, Node, int | None]]:
    """The student's turns, ending with the one that is told as the fault."""
    turns = list(walk(task.rules, game))
    for count, (_, node, place) in enumerate(() if game.cut_short else turns, 1):
        if place is not None and node.worths[place] != node.best:
            return turns[:count]
    return turns


def shown(task: GameOptions, game: GameRun) -> Shown:
    turns = turns_to_fault(task, game)
    withheld = (task.withholds(game.case.data, at, node.best) for at, node, _ in reversed(turns))
    if next(withheld, False):
        return Shown.NOTHING
    return Shown.POSITION if any(withheld) else Shown.ALL


def most_shown(task: GameOptions, referee: Referee, suite: Suite, game: GameRun) -> GameRun:
    """A game with the same fault of which more may be shown, if there is one, or else this one."""
    best, level = game, shown(task, game)
    if level is Shown.ALL or game.fatal:
        return game
    for other in islice(play_small(referee, suite), MOST_GAMES):
        if other.like(game) and shown(task, other) > level:
            again = referee.replay(other)
            if again.like(game) and shown(task, again) > level:
                best, level = again, shown(task, again)
        if level is Shown.ALL:
            break
    return best
