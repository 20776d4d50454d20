"""Finds a simpler game with the same fault."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

from harness.tasks.game.key import GameCase, extent
from harness.tasks.game.referee import GameRun, Referee

MOST_EDITS = 300
MOST_STEPS = 5_000_000


def among_small(referee: Referee, smaller: Iterable[GameRun], game: GameRun) -> GameRun:
    """The first of the author's smaller cases that goes wrong in the same way, if it replays."""
    found = next((small for small in smaller if small.like(game)), None)
    simpler = found and extent(found.case.data) <= extent(game.case.data)
    return again if found and simpler and (again := referee.replay(found)).like(game) else game


def by_edits(
    referee: Referee, game: GameRun, valid: Callable[[Any], bool], key: Callable[[Any], Any]
) -> GameRun:
    """Drops items and lowers numbers, among the cases that the author calls valid."""
    tried, spent, best = {repr(game.case.data)}, 0, game

    def attempt(data: Any) -> GameRun | None:
        nonlocal spent
        if repr(data) in tried or len(tried) > MOST_EDITS or spent > MOST_STEPS:
            return None
        with suppress(Exception):  # the rules or the solver do not expect such a case
            if valid(data):
                tried.add(repr(data))
                case: GameCase = replace(game.case, data=data, key=key(data))
                again = referee.play(case, replace(game.options, counted=True))
                spent += again.steps + (MOST_STEPS // 3 if again.fatal else 0)
                return again if again.like(game) else None
        return None

    while simpler := next(filter(None, map(attempt, _edits(best.case.data))), None):
        best = simpler
    return again if best is not game and (again := referee.replay(best)).like(game) else game


def _edits(data: Any) -> Iterator[Any]:
    """The boldest first. Items go in pairs too, since a game may need an even number."""
    if isinstance(data, tuple):
        places = range(len(data))
        for dropped in (
            *(pair for pair in combinations(places, 2) if pair[1] - pair[0] < 2 or len(data) < 13),
            *combinations(places, 1),
        ):
            yield tuple(item for at, item in enumerate(data) if at not in dropped)
        for at, item in enumerate(data):
            yield from ((*data[:at], edit, *data[at + 1 :]) for edit in _edits(item))
    elif type(data) is int:
        yield from (n for n in (*range(10), data // 2, data - 1) if 0 <= n < data)
