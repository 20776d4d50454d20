"""Every kind of edit, and the mistakes that they undo."""

import ast
from collections.abc import Container, Iterator

from harness.judge.mends import (
    arithmetic,
    assignments,
    blocks,
    borrowed,
    calls,
    conditions,
    names,
    returns,
    sequences,
    syntax,
)
from harness.judge.mends.parsed import Edit, Parsed
from harness.judge.mends.scope import scopes
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, is_remark

# Where two kinds make the same edit and it is as odd in both, the earlier gives it its name.
_OF_FUNCTIONS = (
    *(names.reused_names, returns.last_returns, returns.base_cases, assignments.declarations),
    *(sequences.kept_parts, sequences.own_lists, conditions.ties),
)
_OF_STATEMENTS = (
    *(blocks.deletions, returns.returns, assignments.assignments, blocks.moves, blocks.branches),
    blocks.loops,
)
_OF_EXPRESSIONS = (
    conditions.extra_tests,
    *(calls.results_of_none, calls.brackets, conditions.comparisons, conditions.negations),
    *(conditions.joined_tests, conditions.empty_tests, arithmetic.operators, arithmetic.ranges),
    *(arithmetic.constants, sequences.loops_over, sequences.items, sequences.literals),
    *(calls.arguments, calls.strings, names.functions, names.variables, sequences.copies),
    arithmetic.values,
)
_MODULES = (arithmetic, assignments, blocks, borrowed, calls, conditions, names, returns, sequences)
MISTAKES = {
    each.label: each
    for module in (*_MODULES, syntax)
    for each in vars(module).values()
    if isinstance(each, Mistake)
}


def edits_on(file: Parsed, lines: Container[int]) -> Iterator[Edit]:
    """Those that a case could feel, if it ran the statements which start on these lines."""
    return (edit for edit in _edits(file, lines) if edit.line in lines)


def _edits(file: Parsed, lines: Container[int]) -> Iterator[Edit]:
    for scope in scopes(file):
        function = scope.function
        if function and (function.lineno not in lines or _is_stub(function)):
            continue
        yield from names.undefined_names(file, scope)
        if function and file.starts_line(function.body[0]):
            for of_function in _OF_FUNCTIONS:
                yield from of_function(file, scope, function)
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
