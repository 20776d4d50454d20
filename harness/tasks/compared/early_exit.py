"""Refuses growth cases on which slow code could stop early, and so seem fast. For staff only."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import Any

from harness.model.errors import AuthorError
from harness.model.evidence import spread
from harness.model.runs import Case, Rung
from harness.model.values import Json, decode, encode
from harness.model.words import brief
from harness.tasks.compared import answers
from harness.tasks.compared.model_answer import QUICK, Model
from harness.tasks.sources import is_generator

ITEMS = (list, tuple, str)
MARGIN = 0.35  # by which a log-log slope may fall short of a power of n, and still be that power
FEWEST_SIZES = 3
JOINED = 20  # small cases that are added to a large one
# Some of those are moved beyond the usual values, since code cannot know that none is less than 0.
SHIFTS = (0, -1000, 0, 1000)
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

    The sign is that the start of a large case has the answer of the whole, which nothing added to
    it can change: a long random list soon has a repeat, and still has one with any list joined on.
    """
    large = rungs[-1].cases if len(rungs) >= FEWEST_SIZES else ()
    if not large or not isinstance(decode(large[0].data), tuple):
        return

    def keys(cases: Iterable[Iterable[Any]]) -> list[Json]:
        drawn = [(large[0].size, encode(tuple(case))) for case in cases]
        return [each.key for each in model.solve_quickly(drawn, QUICK)]

    settled = [case for case in large if keys([map(_start, decode(case.data))]) == [case.key]]
    if len(settled) <= len(large) / 2:
        return
    first, key = decode(settled[0].data), settled[0].key
    # One answer for all may be "not found", which takes the most work. Another target shows that.
    is_alike = all(case.key == key for case in large)
    others = [decode(case.data) for case in spread([c for c in marked if c.key != key], JOINED)]
    found = keys(
        map(partial(_joined, shift, is_alike), first, other)
        for other, shift in zip(others, cycle(SHIFTS), strict=False)
        if len(other) == len(first)
    )
    if found and all(each == key for each in found):
        raise AuthorError(
            f"the first few items of a large case settle its answer, such as "
            f"{brief(str(answers.read(key[0])))}, whatever follows them. {REMEDY}.",
            model.task.source,
        )


def _start(argument: Any) -> Any:
    return argument[: len(argument) // 4] if isinstance(argument, ITEMS) else argument


def _joined(shift: int, takes_smalls: bool, large: Any, small: Any) -> Any:
    """One argument. The small case's items are repeated, so that they weigh as much."""
    if type(large) is type(small) and isinstance(small, ITEMS):
        return large + _shifted(small, shift) * (2 * len(large) // max(1, len(small)))
    return small if takes_smalls else large


def _shifted(value: Any, shift: int) -> Any:
    if isinstance(value, str):
        return "".join(chr(min(max(0, ord(each) + shift), sys.maxunicode)) for each in value)
    if isinstance(value, list | tuple):
        return type(value)(_shifted(item, shift) for item in value)
    return value + shift if type(value) in (int, float) else value


def _slope(amounts: Mapping[int, float]) -> float:
    """On a log-log plot, from the smallest size to the largest."""
    low, high = min(amounts), max(amounts)
    return math.log(amounts[high] / amounts[low]) / math.log(high / low)
