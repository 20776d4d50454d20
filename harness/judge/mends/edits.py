"""Every kind of edit, and the mistakes that they undo."""

import ast
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import pairwise

from harness.judge.mends import (
    arithmetic,
    assignments,
    blocks,
    borrowed,
    calls,
    classes,
    conditions,
    conversions,
    dictionaries,
    loops,
    names,
    orders,
    positions,
    ranges,
    recursion,
    returns,
    sequences,
    syntax,
    text,
    unfinished,
    updates,
)
from harness.judge.mends.parsed import LIKELY, Edit, Parsed, Splice
from harness.judge.mends.scope import Scope, scopes
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, is_remark

# Where two kinds make the same edit and it is as odd in both, the earlier gives it its name.
_OF_FUNCTIONS = (
    *(names.reused_names, returns.last_returns, recursion.base_cases, assignments.declarations),
    *(sequences.kept_parts, sequences.own_lists, conditions.ties, text.tidied_arguments),
    *(classes.special_methods, classes.attributes, arithmetic.wrapped_arguments),
    recursion.smaller_problems,
)
_OF_STATEMENTS = (
    *(blocks.deletions, returns.returns, assignments.assignments, blocks.moves, blocks.branches),
    *(loops.loops, updates.updates, positions.unfilled_lists, dictionaries.new_keys),
    *(conversions.conversions, unfinished.unfinished, positions.picked_again),
)
_OF_EXPRESSIONS = (
    conditions.extra_tests,
    *(calls.results_of_none, calls.brackets, conditions.comparisons, conditions.negations),
    *(conditions.joined_tests, conditions.empty_tests, arithmetic.operators, ranges.ranges),
    *(arithmetic.constants, sequences.loops_over, sequences.items, sequences.literals),
    *(calls.arguments, calls.strings, names.functions, names.variables, sequences.copies),
    *(arithmetic.values, text.conversions, dictionaries.entries, positions.tables),
    *(calls.methods_or_functions, recursion.recursions, positions.numbered_loops),
    *(positions.neighbours, orders.orders),
)
# Whoever makes one of these tends to make it throughout a function, so one edit undoes them all.
_HABITS = {
    *(returns.PRINTS, returns.NO_RETURN, assignments.COMPARES, conditions.IDENTITY, names.NO_SELF),
    *(calls.TEXT_FOR_NUMBER, calls.NOT_CALLED, calls.WRONG_BRACKETS, arithmetic.DIVISION),
    *(positions.OUTSIDE_BRACKETS, calls.THROWN_AWAY, calls.QUOTED_NAME),
}
# In mends of several edits, these are far commoner (above 0) or far rarer (below 0) than their
# number of tries would suggest.
_LEANINGS = {
    2: (returns.RETURNS_IN_LOOP, conditions.EMPTY_INPUT),
    1.5: (conditions.EQUAL_SIDES, returns.NO_RETURN),
    1: (
        *(arithmetic.STOPS_SHORT, recursion.SMALLEST_INPUT, orders.NOT_SORTED, calls.NOT_CALLED),
        *(conditions.PAST_THE_END, conditions.EMPTY_TEST, calls.WRONG_END, calls.THROWN_AWAY),
        *(loops.ONE_PASS, sequences.CHANGED_IN_LOOP, returns.NOT_FOUND),
    ),
    0.5: (
        conditions.REVERSED,
        blocks.EXTRA_BRANCH,
        sequences.ITEM_OR_LIST,
        sequences.ITEM_OR_INDEX,
    ),
    -0.5: (
        *(conditions.AND_OR, blocks.WRONG_ORDER, arithmetic.WRONG_POSITION, names.OPPOSITE_WORD),
        *(arithmetic.EXTRA_TERM, arithmetic.WRONG_START, ranges.DIRECTION),
    ),
    -1: (
        *(blocks.EXTRA_LINE, blocks.IF_OR_WHILE, sequences.NOT_COPIED, arithmetic.WRONG_SIGN),
        *(names.WRONG_VARIABLE, borrowed.WRONG_VALUE, calls.WRONG_TEXT),
    ),
    -2: (
        *(conditions.OPPOSITE, conditions.TOO_NARROW, blocks.TOO_SHALLOW, blocks.RETURNS_TOO_SOON),
        arithmetic.WRONG_OPERATOR,
    ),
}
_LEANING = {mistake: bits for bits, mistakes in _LEANINGS.items() for mistake in mistakes}
_MODULES = (
    *(arithmetic, assignments, blocks, borrowed, calls, classes, conditions, dictionaries, names),
    *(loops, orders, positions, ranges, recursion, returns, sequences, syntax, text, unfinished),
    updates,
)
MISTAKES = {
    each.label: each
    for module in _MODULES
    for each in vars(module).values()
    if isinstance(each, Mistake)
}


def leaning(edit: Edit) -> float:
    if edit.mistake is arithmetic.OFF_BY_ONE:  # 1 can be added to almost anything
        return (LIKELY - edit.oddness) * 1.5 - 0.5
    return _LEANING.get(edit.mistake, 0)


def edits_on(file: Parsed, lines: Container[int]) -> Iterator[Edit]:
    """Those that a case could feel, if it ran the statements which start on these lines."""
    return (edit for edit in _edits(file, lines) if edit.line in lines)


def _edits(file: Parsed, lines: Container[int]) -> Iterator[Edit]:
    for scope in scopes(file):
        function = scope.function
        if function and (function.lineno not in lines or _is_stub(function)):
            continue
        habits: dict[tuple[Mistake, int], list[Splice]] = defaultdict(list)
        for edit in _edits_in(file, scope, lines):
            yield edit
            if edit.mistake in _HABITS and edit.oddness <= LIKELY:
                habits[edit.kind] += edit.splices
        for (mistake, oddness), splices in habits.items():
            are_apart = all(one[1] <= other[0] for one, other in pairwise(sorted(splices)))
            if len(splices) > 1 and are_apart:
                yield file.edit(function or file.tree, mistake, oddness, *splices)


def _edits_in(file: Parsed, scope: Scope, lines: Container[int]) -> Iterator[Edit]:
    yield from names.undefined_names(file, scope)
    if scope.function and file.starts_line(scope.function.body[0]):
        for of_function in _OF_FUNCTIONS:
            yield from of_function(file, scope, scope.function)
    for node in scope.nodes:
        if isinstance(node, ast.stmt):
            for of_statement in _OF_STATEMENTS:
                yield from of_statement(file, scope, node)
        elif isinstance(node, ast.expr) and file.line[node] in lines:
            for of_expression in _OF_EXPRESSIONS:
                yield from of_expression(file, scope, node)
    yield from borrowed.borrowed_edits(file, scope)


def _is_stub(function: Function) -> bool:
    """Whether it is yet to be written, so that an edit would be writing it."""
    return all(
        is_remark(each)
        or isinstance(each, ast.Pass | ast.Raise)
        or (isinstance(each, ast.Return) and isinstance(each.value, ast.Constant | None))
        for each in function.body
    )
