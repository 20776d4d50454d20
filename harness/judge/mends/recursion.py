"""Mistakes in base cases and recursive calls, and the edits that undo them."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from harness.judge.mends.conditions import EMPTY_INPUT
from harness.judge.mends.parsed import POSSIBLE, RARE, Edit, Parsed
from harness.judge.mends.returns import results
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, called

_Sum = ast.BinOp | ast.AugAssign
_TESTS_A_TYPE = re.compile(r"\b(isinstance|type)\(")

NO_BASE_CASE = Mistake(
    "no-base-case",
    "A recursion does not stop at its smallest case",
    "A recursive function must answer its smallest cases without calling itself.",
    {"def f(n):\n  return f(n - 1)": "def f(n):\n  if n <= 1:\n    return 1\n  return f(n - 1)"},
)
SMALLEST_INPUT = Mistake(
    "smallest-input",
    "The smallest numbers are not handled",
    "A loop may not run at all for 0 or 1, so work out by hand what is due for those.",
    {
        "def f(n):\n  g(n)\n  return True": "def f(n):\n  if n <= 1:\n    return False\n"
        "  g(n)\n  return True"
    },
)
NOT_RECURSIVE = Mistake(
    "goes-only-one-level",
    "A part is used as it is, where the function must first be applied to it",
    "A part can have parts of its own, so call the function on it and use what comes back.",
    {"def f(xs):\n for x in xs:\n  t += x": "def f(xs):\n for x in xs:\n  t += f(x)"},
)
STOPS_EARLY = Mistake(
    "recursion-stops-early",
    "One way through the recursion never deals with the rest",
    "Unless it is a base case, each `return` needs the answer for the rest of the input too.",
    {
        "def f(s):\n if s:\n  return 1\n return f(s[1:])": "def f(s):\n if s:\n  "
        "return 1 + f(s[1:])\n return f(s[1:])"
    },
)


def base_cases(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """A first test for the empty or smallest input."""
    recursive, tests = bool(scope.recursive_calls), []
    for name in scope.parameters:
        if name in scope.sequences:
            tests += [f"len({name}) == 0", *[f"len({name}) <= 1"] * recursive]
        else:
            uses = [file.parent[use] for use in scope.uses.get(name, ())]
            is_number = any(isinstance(use, _Sum) or called(use) == "range" for use in uses)
            tests += [f"{name} == 0" if is_number else f"not {name}", f"{name} <= 1"]
    tests += [f"not {name}" for name in sorted(scope.sequences) if name.startswith("self.")]
    if recursive:
        tests += [f"{low} > {high}" for low, high in pairwise(scope.parameters)]
    fixed = ("0", "[]", "False", "True", "1", "-1", '""', "None", '"0"', *scope.parameters)
    fitting = results(file, scope)
    for test in tests:
        is_small = test.endswith(("<= 1", "== 0")) and "len(" not in test
        mistake = NO_BASE_CASE if recursive else SMALLEST_INPUT if is_small else EMPTY_INPUT
        oddness = POSSIBLE if "len(" in test or is_small else RARE
        for result in (each for each in fixed if each in fitting):
            splice = file.put_first(function, f"if {test}:", f"{file.indent_step}return {result}")
            yield file.edit(function, mistake, oddness, splice)


def recursions(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent, function = file.parent[node], scope.function
    is_gathered = isinstance(parent, ast.AugAssign) or called(parent) == "extend"
    is_part = file.is_read(node) and file.of(node) not in (*scope.parameters, *scope.assignments)
    if function and len(function.args.args) == 1 and is_gathered and is_part:
        yield file.replace(node, f"{function.name}({file.of(node)})", NOT_RECURSIVE, POSSIBLE)
    is_one_level = called(parent) in ("sum", "len", "max", "min") and file.is_called(node)
    if (
        function
        and len(function.args.args) == 1
        and is_one_level
        and _TESTS_A_TYPE.search(file.text)
    ):
        yield file.replace(node, function.name, NOT_RECURSIVE, POSSIBLE)
    if isinstance(parent, ast.Return) and isinstance(file.parent[parent], ast.If):
        text = file.of(node)
        for call in dict.fromkeys(map(file.of, scope.recursive_calls)):
            for other in () if call in text else (call, f"{text} + {call}"):
                yield file.replace(node, other, STOPS_EARLY, POSSIBLE)
