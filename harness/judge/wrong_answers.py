"""Names a mistake from what a function's wrong answers have in common."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import starmap
from statistics import mean
from typing import Any, Protocol, runtime_checkable

from harness.judge.mends import arithmetic, calls, conditions, sequences
from harness.judge.mistake import Mistake
from harness.model.evidence import Evidence, Judged, spread
from harness.model.samples import agree, sample
from harness.model.values import leaves, same

SAMPLE = 40  # answers that are looked at
ENOUGH = 8  # answers, before what they share is taken to be more than chance

SAME_ANSWER = Mistake(
    "same-answer",
    "It gives the same answer whatever it is asked",
    "Find the test or the step that should depend on the input, and print what it really sees.",
)
WRONG_ORDER = Mistake(
    "wrong-order",
    "It gives the right items in the wrong order",
    "Check what decides each item's place, and that it is compared with all the others it must be.",
)
LOSES_ITEMS = Mistake(
    "loses-items",
    "Items are missing from its answer",
    "Follow one of the missing items through the code, to the step that should have kept it.",
)
EXTRA_ITEMS = Mistake(
    "extra-items",
    "Its answer has items that should not be there",
    "Follow one of the extra items through the code, to the step that let it in.",
)
WRONG_CAPITALS = Mistake(
    "wrong-capitals",
    "Its answer has the right letters, but not in the right case",
    "Follow one of the letters that differ through the code, to the step that should set its case.",
)
WRONG_ENTRIES = Mistake(
    "wrong-entries",
    "Its dictionary has the right keys, and some wrong values",
    "Follow one of those keys through the code, and see what is stored each time that it is met.",
)
ITEM_TYPE = Mistake(
    "wrong-item-type",
    "The items of its answer are of the wrong type or shape",
    "Compare one of your items with one of the right answer's, in its brackets and quotes too.",
)
ACCEPTS_TOO_MUCH = Mistake(
    "accepts-too-much",
    "It says True where False is due, and never the reverse",
    "Say in words why the case shown should be False, and then look for the line that checks that.",
)
REJECTS_TOO_MUCH = Mistake(
    "rejects-too-much",
    "It says False where True is due, and never the reverse",
    "Find the test that turns down the case shown, and ask what else it should allow.",
)
TOO_HIGH = Mistake(
    "answer-too-high",
    "Its wrong answers are all too high",
    "On the case shown, look for something that is counted twice, or that should not count at all.",
)
TOO_LOW = Mistake(
    "answer-too-low",
    "Its wrong answers are all too low",
    "On the case shown, look for something that should count, and that the code never reaches.",
)
# Each is named if it holds of every wrong answer, given that and the right one.
BY_ANSWERS: dict[Mistake, Callable[[Any, Any], bool]] = {
    arithmetic.OFF_BY_ONE: lambda got, due: type(got) is type(due) is int and abs(got - due) == 1,
    WRONG_CAPITALS: lambda got, due: type(got) is type(due) is str and got.lower() == due.lower(),
    calls.BACKWARDS: lambda got, due: _are_lists(got, due) and got == due[::-1],
    WRONG_ORDER: lambda got, due: _are_lists(got) and _is_among(got, due) and _is_among(due, got),
    LOSES_ITEMS: lambda got, due: _is_among(got, due) and len(got) < len(due),
    EXTRA_ITEMS: lambda got, due: _is_among(due, got) and len(got) > len(due),
    WRONG_ENTRIES: lambda got, due: type(got) is type(due) is dict and got.keys() == due.keys(),
}
# Code with several faults has little in common throughout. These need hold only of the answer
# that is shown, and of most of the others.
OF_MOST = (WRONG_ORDER, LOSES_ITEMS, EXTRA_ITEMS, WRONG_ENTRIES)
# These say less, so they come last. Their titles speak of every wrong answer, not of a sample.
BY_DIRECTION: dict[Mistake, Callable[[Any, Any], bool]] = {
    ACCEPTS_TOO_MUCH: lambda got, due: got is True and due is False,
    REJECTS_TOO_MUCH: lambda got, due: got is False and due is True,
    TOO_HIGH: lambda got, due: {type(got), type(due)} <= {int, float} and got > due,
    TOO_LOW: lambda got, due: {type(got), type(due)} <= {int, float} and got < due,
}
REPEATS = Mistake(
    "repeated-items",
    "It goes wrong only when an item is repeated",
    "Follow two equal items through the code, and note that `index` and `remove` find the first.",
)
NEGATIVES = Mistake(
    "negative-numbers",
    "It goes wrong only when there is a negative number",
    "Look for a step that takes every number to be at least 0, such as a best so far of 0.",
)
# Each is named if it holds of the arguments of every wrong answer, and seldom by chance.
BY_ARGUMENTS: dict[Mistake, Callable[[tuple[Any, ...]], bool]] = {
    REPEATS: lambda given: any(_has_repeat(each) for each in given),
    NEGATIVES: lambda given: any(type(n) in (int, float) and n < 0 for n in leaves(given)),
}
MISTAKES = (*BY_ANSWERS, *BY_ARGUMENTS, *BY_DIRECTION, SAME_ANSWER, ITEM_TYPE)


@runtime_checkable
class Compared(Judged, Protocol):
    """An answer that was compared with the model's, as those of a function are."""

    answered: bool
    one_answer: bool
    got: Any
    expected: Any


def returned(answer: Compared) -> bool:
    got, due = answer.got, answer.expected
    return (
        answer.answered and not (got.raised or due.raised) and got.is_attribute == due.is_attribute
    )


def by_answers(evidence: Evidence[Compared], shown: Compared) -> Mistake | None:
    return next(_fitting(evidence, shown), None)


def _fitting(evidence: Evidence[Compared], shown: Compared) -> Iterator[Mistake]:
    got, due = shown.got.value, shown.expected.value
    every = spread(evidence.decisions, SAMPLE)
    wrong = [shown, *filter(returned, spread(evidence.wrong, SAMPLE))]
    if shown.got.arguments != shown.expected.arguments == shown.case and got == due:
        yield sequences.CHANGES_ARGUMENT
    if same(got, due):  # the fault is in what it did to its arguments
        return
    is_due = any(type(each.expected.value) is type(got) for each in (shown, *every))
    if not is_due and not any(each.right and type(each.got.value) is type(got) for each in every):
        yield sequences.WRONG_TYPE
    filled = [sample(each.expected.value) for each in (shown, *every) if each.expected.value]
    if due and type(got) is type(due) and not any(agree(sample(got), each) for each in filled):
        yield ITEM_TYPE
    if len(wrong) < ENOUGH:
        return
    is_fixed = all(returned(each) and each.got.value == got for each in (*every, *wrong))
    if is_fixed and shown.got.arguments is None:
        yield SAME_ANSWER
    if all(type(each.got.value) is bool and not each.right for each in every):
        yield conditions.OPPOSITE
    pairs = [(each.got.value, each.expected.value) for each in wrong]
    yield from (mistake for mistake, fits in BY_ANSWERS.items() if all(starmap(fits, pairs)))
    for mistake, holds in BY_ARGUMENTS.items() if isinstance(shown.case, tuple) else ():
        if _only_when(evidence, holds):
            yield mistake
    for mistake in OF_MOST:
        if BY_ANSWERS[mistake](got, due) and mean(starmap(BY_ANSWERS[mistake], pairs)) > 1 / 2:
            yield mistake
    is_ever_right = any(each.right for each in evidence.decisions)  # if not, that is what to say
    for mistake, fits in BY_DIRECTION.items() if is_ever_right else ():
        answers = filter(returned, evidence.wrong)
        if fits(got, due) and all(fits(each.got.value, each.expected.value) for each in answers):
            yield mistake


def _only_when(evidence: Evidence[Compared], holds: Callable[[Any], bool]) -> bool:
    """Long cases have more of everything, so each is compared with others of its length."""
    return evidence.only_when(lambda each: holds(each.case), lambda each: len([*leaves(each.case)]))


def _has_repeat(items: object) -> bool:
    return isinstance(items, list | tuple) and len({*map(repr, items)}) < len(items)


def _are_lists(*values: object) -> bool:
    return all(isinstance(value, list | tuple | str) for value in values)


def _is_among(some: Any, others: Any) -> bool:
    """A dictionary's items are its keys."""
    is_alike = _are_lists(some, others) or type(some) is type(others) in (dict, set)
    return is_alike and Counter(map(repr, some)) <= Counter(map(repr, others))
