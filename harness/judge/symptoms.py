"""Names a mistake from what the code did, for when there is no mend to name it."""

import ast
import re
from collections.abc import Callable, Collection
from typing import Any

from harness.judge import wrong_answers
from harness.judge.mends import (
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
from harness.judge.wrong_answers import ENOUGH, SAMPLE, Compared, by_answers, returned
from harness.model.evidence import Evidence, spread
from harness.model.faults import Error
from harness.model.runs import has_empty
from harness.source.nodes import find

Trace = Callable[[], Collection[tuple[str, int]]]  # gives each file and line that a case executes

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
NO_ITEMS = Mistake(
    "nothing-to-choose-from",
    "It asks for the largest or smallest of no items",
    "Print the list just before that line, and find out whether it should be empty by then.",
)
NOT_DIGITS = Mistake(
    "not-a-number",
    "It converts text that is not the kind of number asked for",
    "`int` needs text that is one whole number, and `float` one number, so print what is given.",
)
NOT_A_KEY = Mistake(
    "list-as-key",
    "A list or another value that can change is used as a key",
    "The keys of a dictionary and the items of a set must be fixed values, such as tuples.",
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
    r"ValueError: (max|min)\(\) .*empty": NO_ITEMS,
    r"ValueError: (invalid literal|could not convert string)": NOT_DIGITS,
    r"TypeError: unhashable type: '(?!slice)": NOT_A_KEY,
    r"TypeError: .*(str instance,|as left operand, not) (int|float)": text.NUMBER_FOR_TEXT,
    r"KeyError|ValueError: .*(not in (list|tuple)|not found)": NOT_THERE,
    r"ValueError: .*values to unpack|TypeError: cannot unpack": UNPACKING,
    r"ZeroDivisionError": BY_ZERO,
    r"RuntimeError: .* during iteration": sequences.CHANGED_IN_LOOP,
}
NEEDS_AN_ITEM = r"IndexError|UnboundLocalError|ZeroDivisionError|ValueError: .*empty"
MISTAKES = (*BY_ERROR.values(), *wrong_answers.MISTAKES)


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
    if shown is None or not returned(shown):
        return None
    if _changes_what_it_walks(source, trace):
        return sequences.CHANGED_IN_LOOP
    has_files = source.main and not isinstance(shown.expected.value, str)
    return by_answers(evidence, shown) if shown.one_answer and not has_files else None


def _is_pythons_own(error: Error, source: Source) -> bool:
    """Whether it arose in the student's code, and not from a `raise` there."""
    module = source.modules.get(error.file)
    return bool(module) and all(each.lineno != error.line for each in find(ast.Raise, module))


def _is_empty(case: object) -> bool:
    return isinstance(case, tuple) and has_empty(case)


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
