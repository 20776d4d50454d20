"""Refuses growth cases on which slow code could stop early, and so seem fast. For staff only."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from harness.model.errors import AuthorError
from harness.model.evidence import spread
from harness.model.runs import Case, Rung
from harness.model.values import decode, encode, to_text
from harness.model.words import brief
from harness.tasks.compared import answers
from harness.tasks.compared.model_answer import QUICK, Model
from harness.tasks.sources import is_generator

MARGIN = 0.35  # by which a log-log slope may fall short of a power of n, and still be that power
FEWEST_SIZES = 3
JOINED = 20  # small cases that are added to a large one
REMEDY = (
    "These cases let code stop early, so a slow method could get the points for growth. "
    "Give growth_cases=, a generator of the cases that take the most work"
)


def check_work(
    model: Model,
    marked: Sequence[Case],
    work: Mapping[int, float],
    rungs: Sequence[Rung],
    bound: int,
) -> None:
    """`work` is the model's, built-ins included, on the first few sizes of `rungs`.

    A model may simply be better than the bound asks. So this needs a sign that it can do more:
    it does so on the marked cases, or its loops leave most of the input unread.
    """
    if len(work) < FEWEST_SIZES:
        return
    steps = {rung.size: 1 + max(case.model_steps for case in rung.cases) for rung in rungs}
    is_in_steps = work[max(work)] <= 2 * steps[max(work)]  # which are known for larger cases too
    # A power of n less, or clearly below linear. A model that takes n log n is not refused for n^2.
    if (degree := _slope(steps if is_in_steps else work)) >= max(1 - MARGIN, bound - 0.95):
        return
    task, small = model.task, 0.0
    if is_generator(task.source):
        sizes = (task.size // 2, task.size)
        most = {n: max((c.model_steps for c in marked if c.size == n), default=0) for n in sizes}
        small = _slope(most) if task.size > 3 and all(most.values()) else 0
    loops = len({case.model_steps for case in marked}) > FEWEST_SIZES
    length = _slope({rung.size: len(rung.cases[0].order) for rung in rungs[1:]})
    if small >= bound - MARGIN or (loops and degree < 1 - MARGIN < length):
        raise AuthorError(
            f"on the cases for growth, the model answer's work grows only like n^{degree:.1f}, far "
            f"less than the bound allows. {REMEDY}, or a lower `within`.",
            task.growth_cases or task.source,
        )


def check_answers(model: Model, marked: Sequence[Case], rungs: Sequence[Rung]) -> None:
    """A model made of built-ins does all its work even where a few items settle the answer.

    The sign is that every large case has one answer, which nothing added to it can change: a long
    random list has a repeat, and still has one with any other list joined on.
    """
    large = [case for rung in rungs[-2:] for case in rung.cases]
    if len(rungs) < FEWEST_SIZES or len({to_text(case.key) for case in large}) > 1:
        return
    if not isinstance(answers.read(large[0].key[0]).value, bool):  # as a search's answer is
        return
    others = spread([case for case in marked if case.key != large[0].key], JOINED)
    first = decode(large[0].data)
    if not others or not isinstance(first, tuple):
        return
    joined = [
        (large[0].size, encode(tuple(map(_joined, first, case))))
        for other in others
        if len(case := decode(other.data)) == len(first)
    ]
    found = model.solve_quickly(joined, QUICK)
    if found and all(case.key == large[0].key for case in found):
        answer = brief(str(answers.read(large[0].key[0])))
        raise AuthorError(
            f"on every large case the answer is {answer}, whatever is added to it. {REMEDY}.",
            model.task.source,
        )


def _joined(large: Any, small: Any) -> Any:
    """One argument. The small case's items are repeated, so that they weigh as much."""
    if type(large) is type(small) and isinstance(small, list | tuple | str):
        return large + small * (2 * len(large) // max(1, len(small)))
    return small


def _slope(amounts: Mapping[int, float]) -> float:
    """On a log-log plot, from the smallest size to the largest."""
    low, high = min(amounts), max(amounts)
    return math.log(amounts[high] / amounts[low]) / math.log(high / low)
