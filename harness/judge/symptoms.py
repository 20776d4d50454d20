"""Names a mistake from what the code did, for when there is no mend to name it."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence, Sized
from typing import Any, Protocol, runtime_checkable

from harness.judge.mends import (
    arithmetic,
    assignments,
    calls,
    conditions,
    names,
    returns,
    sequences,
    text,
)
from harness.judge.mends.parsed import blocks_of
from harness.judge.mistake import Mistake
from harness.judge.source import Source
from harness.model.evidence import Evidence, Judged, spread
from harness.model.faults import Error
from harness.model.values import leaves
from harness.source.nodes import find

Trace = Callable[[], Collection[tuple[str, int]]]  # gives each file and line that a case executes

SAMPLE = 40  # answers that are looked at
ENOUGH = 8  # answers, before what they share is taken to be more than chance

USES_NONE = Mistake(
    "none-as-value",
    "It uses None as if it were a value",
    "None comes from a function with no `return`, or from a method such as `sort()` or `append()`.",
)
MIXED_TYPES = Mistake(
    "mixed-types",
    "It combines values of types that do not go together",
    "Print both sides with `type()`, since one of them is not what the line takes it for.",
)
NOT_A_SEQUENCE = Mistake(
    "not-a-sequence",
    "A single value is treated as if it held items",
    "Print the value on that line, since it may be a position or an item where you meant the list.",
)
NOT_A_POSITION = Mistake(
    "not-a-whole-number",
    "Something else is used where a whole number is needed",
    "A position or a count must be an `int`, and not an item, a list or the result of `/`.",
)
NOT_THERE = Mistake(
    "item-not-there",
    "It asks for an item or key that is not there",
    "Print what is looked for and where, and test with `in` if it may be missing.",
)
UNPACKING = Mistake(
    "wrong-unpacking",
    "The names do not match the values that are unpacked",
    "`a, b = value` needs the value to have exactly two items, and so does `for a, b in items`.",
)
BY_ZERO = Mistake(
    "divides-by-zero",
    "It divides by zero",
    "Find the inputs for which the divisor is 0, such as an empty list, and deal with them first.",
)
# By how Python's own error starts, or what it holds. The first that fits is taken.
BY_ERROR = {
    r"UnboundLocalError|NameError: cannot access free": assignments.NOT_SET,
    r"NameError: name '": names.UNDEFINED,
    r"(Type|Attribute)Error: .*'NoneType'": USES_NONE,
    r"AttributeError: '(tuple|str)' .* '(append|extend|insert|pop|remove|sort)'": text.UNCHANGEABLE,
    r"TypeError: .* support item (assignment|deletion)": text.UNCHANGEABLE,
    r"AttributeError: '(list|tuple|str|dict|set|int|float)' object": names.NO_SUCH_METHOD,
    r"TypeError: '\w*(function|method)' object is not subscriptable": calls.WRONG_BRACKETS,
    r"TypeError: '(list|tuple|dict)' object is not callable": calls.WRONG_BRACKETS,
    r"TypeError: .*'\w*(function|method)'": calls.NOT_CALLED,
    r"TypeError: .*(positional|takes .*|expected .*) argument": calls.WRONG_ARGUMENTS,
    r"TypeError: .*'(int|float|bool)' .*(not subscriptable|not iterable|no len)": NOT_A_SEQUENCE,
    r"TypeError: .*(interpreted as an integer|indices must be)": NOT_A_POSITION,
    r"TypeError: .*(not supported between|unsupported operand|only concatenate)": MIXED_TYPES,
    r"IndexError: .*(out of range|from empty)": conditions.PAST_THE_END,
    r"KeyError|ValueError: .*not in (list|tuple)": NOT_THERE,
    r"ValueError: .*values to unpack|TypeError: cannot unpack": UNPACKING,
    r"ZeroDivisionError": BY_ZERO,
    r"RuntimeError: .* during iteration": sequences.CHANGED_IN_LOOP,
}
NEEDS_AN_ITEM = r"IndexError|UnboundLocalError|ZeroDivisionError|ValueError: .*empty"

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
# Each is named if it holds of every wrong answer, given that and the right one.
BY_ANSWERS: dict[Mistake, Callable[[Any, Any], bool]] = {
    arithmetic.OFF_BY_ONE: lambda got, due: type(got) is type(due) is int and abs(got - due) == 1,
    WRONG_CAPITALS: lambda got, due: type(got) is type(due) is str and got.lower() == due.lower(),
    calls.BACKWARDS: lambda got, due: _are_lists(got, due) and got == due[::-1],
    WRONG_ORDER: lambda got, due: _is_among(got, due) and _is_among(due, got),
    LOSES_ITEMS: lambda got, due: _is_among(got, due) and len(got) < len(due),
    EXTRA_ITEMS: lambda got, due: _is_among(due, got) and len(got) > len(due),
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
MISTAKES = (*BY_ERROR.values(), *BY_ANSWERS, *BY_ARGUMENTS, SAME_ANSWER)


@runtime_checkable
class Compared(Judged, Protocol):
    """An answer that was compared with the model's, as those of a function are."""

    answered: bool
    one_answer: bool
    got: Any
    expected: Any


def by_symptom(
    evidence: Evidence[Any], source: Source, error: Error, trace: Trace
) -> Mistake | None:
    """The name fits the failure that is shown. A hidden test's error has no text, so no name."""
    raised = str(error) if _is_pythons_own(error, source) else ""
    shown = evidence.shown if isinstance(evidence.shown, Compared) else None
    if shown and _fails_for_being_empty(evidence, shown, raised):
        return conditions.EMPTY_INPUT
    if error.name == returns.NO_RETURN.label:
        return returns.NO_RETURN
    if raised:
        return next((BY_ERROR[each] for each in BY_ERROR if re.match(each, raised)), None)
    if shown is None or not _returned(shown):
        return None
    if _changes_what_it_walks(source, trace):
        return sequences.CHANGED_IN_LOOP
    has_files = source.main and not isinstance(shown.expected.value, str)
    return next(_by_answers(evidence, shown), None) if shown.one_answer and not has_files else None


def _is_pythons_own(error: Error, source: Source) -> bool:
    """Whether it arose in the student's code, and not from a `raise` there."""
    module = source.modules.get(error.file)
    return bool(module) and all(each.lineno != error.line for each in find(ast.Raise, module))


def _is_empty(case: object) -> bool:
    arguments = case if isinstance(case, tuple) else ()
    return any(isinstance(each, Sized) and not len(each) for each in arguments)


def _fails_for_being_empty(evidence: Evidence[Compared], shown: Compared, raised: str) -> bool:
    if not _is_empty(shown.case):
        return False
    others = [each for each in spread(evidence.decisions, SAMPLE) if not _is_empty(each.case)]
    if re.match(NEEDS_AN_ITEM, raised):
        return sum(each.got.raised == shown.got.raised for each in others) < len(others) / 2
    is_only_fault = all(_is_empty(each.case) for each in spread(evidence.wrong, SAMPLE))
    return is_only_fault and len(others) >= ENOUGH


def _changes_what_it_walks(source: Source, trace: Trace) -> bool:
    """Whether the case ran a line that resizes a list, in a loop over it that then goes on."""
    places = [
        (file, change.lineno)
        for file, top in source.used
        for loop in find(ast.For, top)
        for change in sequences.resizes(loop)
        for owner in ast.walk(loop)
        for block in blocks_of(owner)
        if change in block and not isinstance(block[-1], ast.Return | ast.Break)
    ]
    return bool(places) and not set(trace()).isdisjoint(places)


def _returned(answer: Compared) -> bool:
    got, due = answer.got, answer.expected
    return (
        answer.answered and not (got.raised or due.raised) and got.is_attribute == due.is_attribute
    )


def _by_answers(evidence: Evidence[Compared], shown: Compared) -> Iterator[Mistake]:
    got, due = shown.got.value, shown.expected.value
    every = spread(evidence.decisions, SAMPLE)
    wrong = [shown, *filter(_returned, spread(evidence.wrong, SAMPLE))]
    if shown.got.arguments != shown.expected.arguments == shown.case and got == due:
        yield sequences.CHANGES_ARGUMENT
    is_due = any(type(each.expected.value) is type(got) for each in (shown, *every))
    if not is_due and not any(each.right and type(each.got.value) is type(got) for each in every):
        yield sequences.WRONG_TYPE
    if len(wrong) < ENOUGH:
        return
    is_fixed = all(_returned(each) and each.got.value == got for each in (*every, *wrong))
    if is_fixed and shown.got.arguments is None:
        yield SAME_ANSWER
    if all(type(each.got.value) is bool and not each.right for each in every):
        yield conditions.OPPOSITE
    for mistake, fits in BY_ANSWERS.items():
        if all(fits(each.got.value, each.expected.value) for each in wrong):
            yield mistake
    for mistake, holds in BY_ARGUMENTS.items() if isinstance(shown.case, tuple) else ():
        if _only_when(evidence, holds):
            yield mistake


def _only_when(evidence: Evidence[Compared], holds: Callable[[Any], bool]) -> bool:
    """Long cases have more of everything, so each is compared with others of its length."""
    return evidence.only_when(lambda each: holds(each.case), lambda each: len([*leaves(each.case)]))


def _has_repeat(items: object) -> bool:
    return isinstance(items, list | tuple) and len({*map(repr, items)}) < len(items)


def _are_lists(*values: object) -> bool:
    return all(isinstance(value, list | tuple | str) for value in values)


def _is_among(some: Sequence[object], others: Sequence[object]) -> bool:
    return _are_lists(some, others) and Counter(map(repr, some)) <= Counter(map(repr, others))
