"""Shrinks a failing case with Hypothesis, dropping items and lowering numbers.

Hypothesis shrinks only examples that it has drawn, and a rare fault would never be drawn. So it
draws edits to the game in hand: a row of dials, where almost any setting keeps a thing as it is
and zero, which Hypothesis shrinks towards, removes it or makes it least.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from harness.checks.referee import Game, Referee
from harness.rules import Case
from harness.staff.exam import Exam

KEEP = 4  # from this setting up, a number stays as it is
MOST_GAMES = 150
MOST_STEPS = 5_000_000


def simplify(exam: Exam, referee: Referee, game: Game) -> Game:
    # Hypothesis keeps caches in the working directory unless it is given another.
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = str(Path(referee.session.setting.stage).parent)
    from hypothesis import HealthCheck, Phase, find, settings, strategies
    from hypothesis.errors import NoSuchExample

    trial = game.trial
    stride = exam.small_sizes[1] - exam.small_sizes[0] if len(exam.small_sizes) > 1 else 1
    runs = len(trial.case) // stride if isinstance(trial.case, tuple) else 0
    tried: dict[Case, Game | None] = {}
    spent = 0

    def edited(dials: list[int]) -> Case:
        case = _lowered(trial.case, iter(dials[runs:]), exam.least)
        if not runs:
            return case
        return tuple(
            item for n, item in enumerate(case) if n >= runs * stride or dials[n // stride]
        )

    def fails(dials: list[int]) -> bool:
        nonlocal spent
        case = edited(dials)
        if case == trial.case:
            tried[case] = game
        elif case not in tried:
            if not tried or case == () or len(tried) > MOST_GAMES or spent > MOST_STEPS:
                return False  # shrinking starts from the game in hand, so that it is repeatable
            attempt = referee.play(replace(trial, case=case, key=exam.key(case)), game.terms)
            spent += attempt.steps + (MOST_STEPS // 3 if attempt.fatal else 0)
            tried[case] = attempt if attempt.like(game) else None
        return tried[case] is not None

    count = runs + sum(1 for _ in _numbers(trial.case))
    dials = strategies.lists(strategies.integers(0, 255), min_size=count, max_size=count)
    quiet = settings(
        database=None,
        deadline=None,
        max_examples=200,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
    )
    with suppress(NoSuchExample):
        return tried[edited(find(dials, fails, settings=quiet, random=Random(0)))] or game
    return game


def _numbers(case: Case) -> Iterator[int]:
    if isinstance(case, tuple):
        for item in case:
            yield from _numbers(item)
    elif type(case) is int:
        yield case


def _lowered(case: Case, dials: Iterator[int], least: int) -> Any:
    if isinstance(case, tuple):
        return tuple(_lowered(item, dials, least) for item in case)
    if type(case) is not int:
        return case
    return min(case, least + (case - least) * min(next(dials), KEEP) // KEEP)
