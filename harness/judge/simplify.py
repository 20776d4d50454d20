"""Shrinks a failing case with Hypothesis, dropping items and lowering numbers.

Hypothesis shrinks only examples that it has drawn, and a rare fault would never be drawn. So it
draws edits to the game in hand: a row of dials, where almost any setting keeps a thing as it is
and zero, which Hypothesis shrinks towards, removes it or makes it least.

Dials are too coarse for large numbers and for the arguments of calls, so those are whittled.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from harness.judge import vet, whittle
from harness.judge.exam import Exam
from harness.judge.paper import Paper
from harness.judge.referee import Game, Referee
from harness.model.rules import Case

KEEP = 4  # from this setting up, a number stays as it is
MOST_GAMES = 150
MOST_WHITTLED = 1500
MOST_STEPS = 5_000_000


def simplify(exam: Exam, paper: Paper, referee: Referee, game: Game) -> Game:
    tried: dict[Case, Game | None] = {game.trial.case: game}
    spent = 0

    def attempt(case: Case, most: int) -> Game | None:
        """The game on that case, if it has the same fault."""
        nonlocal spent
        if case not in tried and len(tried) <= most and spent <= MOST_STEPS:
            tried[case] = None
            with suppress(Exception):  # the rules or the solver do not expect such a case
                trial = replace(game.trial, case=case, key=exam.key(case))
                tried[case] = game if exam.valid(case) and vet.keyed(referee.rules, trial) else None
            if tried[case]:
                again = referee.play(trial, game.terms)
                spent += again.steps + (MOST_STEPS // 3 if again.fatal else 0)
                tried[case] = again if again.like(game) else None
        return tried.get(case)

    calls, case = referee.rules.calls, game.trial.case
    seen = [*paper.games, *(t for size in paper.small_sizes[:1] for t in paper.small(size))]
    bounds = whittle.bounds([trial.case for trial in seen], calls, exam.least)
    if not calls and isinstance(case, tuple):
        sizes = paper.small_sizes
        stride = sizes[1] - sizes[0] if len(sizes) > 1 else 1
        case = _dialled(referee, case, stride, bounds[()], lambda c: bool(attempt(c, MOST_GAMES)))
    while True:
        edits = whittle.calls(case, bounds) if calls else whittle.numbers(case, bounds[()], KEEP)
        simpler = next((edit for edit in edits if attempt(edit, MOST_WHITTLED)), None)
        if simpler is None:
            return tried[case] or game
        case = simpler


def _dialled(
    referee: Referee, whole: Case, stride: int, bound: whittle.Bound, bad: Callable[[Case], bool]
) -> Case:
    # Hypothesis keeps caches in the working directory unless it is given another.
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = str(Path(referee.session.setting.stage).parent)
    from hypothesis import HealthCheck, Phase, find, settings, strategies
    from hypothesis.errors import NoSuchExample

    runs, begun = len(whole) // stride, False

    def edited(dials: list[int]) -> Case:
        case = _lowered(whole, iter(dials[runs:]), bound.least)
        return tuple(
            item for n, item in enumerate(case) if n >= runs * stride or dials[n // stride]
        )

    def fails(dials: list[int]) -> bool:
        nonlocal begun
        case = edited(dials)
        begun = begun or case == whole  # starting from the game in hand makes it repeatable
        return begun and len(case) >= bound.shortest and bad(case)

    count = runs + sum(1 for _ in whittle.numbers_in(whole))
    dials = strategies.lists(strategies.integers(0, 255), min_size=count, max_size=count)
    quiet = settings(
        database=None,
        deadline=None,
        max_examples=200,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
    )
    with suppress(NoSuchExample):
        return edited(find(dials, fails, settings=quiet, random=Random(0)))
    return whole


def _lowered(case: Case, dials: Iterator[int], least: int) -> Any:
    if isinstance(case, tuple):
        return tuple(_lowered(item, dials, least) for item in case)
    if type(case) is not int:
        return case
    return min(case, least + (case - least) * min(next(dials), KEEP) // KEEP)
