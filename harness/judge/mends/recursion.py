"""Mistakes in base cases and recursive calls, and the edits that undo them."""

import ast
import re
from collections.abc import Callable, Iterator, Sized
from itertools import pairwise, product
from typing import Any

from harness.judge.mends.conditions import EMPTY_INPUT, tested_for_empty
from harness.judge.mends.parsed import COMMON, POSSIBLE, RARE, Edit, Parsed
from harness.judge.mends.returns import results
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.model.runs import Due
from harness.model.values import same, show
from harness.source.nodes import Function, called

_Sum = ast.BinOp | ast.AugAssign
_TESTS_A_TYPE = re.compile(r"\b(isinstance|type)\(")
LONGEST_ANSWER = 12  # characters that a base case may spell out
_SMALL: dict[str, Callable[[Any], bool]] = {
    "len({}) == 0": lambda value: isinstance(value, Sized) and len(value) == 0,
    "len({}) <= 1": lambda value: isinstance(value, Sized) and len(value) <= 1,
    "{} == 0": lambda value: type(value) is int and value == 0,
    "{} <= 1": lambda value: type(value) is int and value <= 1,
}

NO_BASE_CASE = Mistake(
    "no-base-case",
    "A recursion does not stop at its smallest case",
    "A recursive function must answer its smallest cases without calling itself.",
    {"def f(n):\n  return f(n - 1)": "def f(n):\n  if n <= 1:\n    return 1\n  return f(n - 1)"},
)
SMALLEST_INPUT = Mistake(
    "smallest-input",
    "The smallest inputs are not handled",
    "A loop may not run at all for 0, 1 or a single item, so work out by hand what is due then.",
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
SAME_PROBLEM = Mistake(
    "same-problem-again",
    "A recursive call is given the whole problem again",
    "Each call must be on a part of the input, or on less of it, or the recursion never ends.",
    {
        "def f(xs):\n for x in xs:\n  g(f(xs))": "def f(xs):\n for x in xs:\n  g(f(x))",
        "def f(xs):\n return xs[0] + f(xs)": "def f(xs):\n return xs[0] + f(xs[1:])",
    },
)
WRONG_REST = Mistake(
    "drops-the-wrong-item",
    "The recursion drops the first item, and not the one that was chosen",
    "`items[1:]` is all but the first, so the chosen item can be met again while another is lost.",
    {
        "def f(s):\n m = g(s)\n return [m] + f(s[1:])": "def f(s):\n m = g(s)\n s.remove(m)\n"
        " return [m] + f(s)"
    },
)


def smaller_problems(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    for call in scope.recursive_calls:
        match file.parent[call], call.args:
            case ast.BinOp(ast.List([ast.Name(chosen)])), [ast.Subscript(items) as rest, *_]:
                taken = file.put_before(file.statement(call), f"{file.of(items)}.remove({chosen})")
                whole = file.splice(rest, file.of(items))
                yield file.edit(call, WRONG_REST, POSSIBLE, taken, whole)
        if [*map(file.of, call.args)] != scope.parameters:
            continue
        loop = file.loop_around(call)
        for given, name in zip(call.args, scope.parameters, strict=True):
            parts = [f"{name}[1:]", f"{name}[:-1]"] if name in scope.sequences else [f"{name} - 1"]
            for part in [file.of(loop.target)] if isinstance(loop, ast.For) else parts:
                yield file.replace(given, part, SAME_PROBLEM, COMMON)
    for node in scope.nodes if scope.recursive_calls else ():
        match node:
            case ast.If(ast.Compare(size, [ast.Eq()], [ast.Constant(0)]) as test):
                yield file.replace(test, f"{file.of(size)} <= 1", NO_BASE_CASE, POSSIBLE)


def base_cases(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """A first test for the empty or smallest input."""
    if file.facts.calls_of(function.name):
        yield from (known := [*_as_due(file, scope, function)])
        if known or not scope.recursive_calls:  # which may reach smaller cases than are asked
            return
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


def _as_due(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """Where the calls that a test would catch went wrong, and have one short answer."""
    calls, names = file.facts.calls_of(function.name), scope.parameters
    for (place, name), (test, holds) in product(enumerate(names), _SMALL.items()):
        caught = [each for each in calls if each.arguments[place:] and holds(each.arguments[place])]
        missed = [each.arguments[place] for each in caught if each in file.facts.missed]
        is_exact = test.endswith("== 0")
        # If only 0 or the empty input goes wrong, the exact test is the one to show.
        if not ((missed if is_exact else any(missed)) or (caught and scope.recursive_calls)):
            continue
        mistake = EMPTY_INPUT if test == "len({}) == 0" else SMALLEST_INPUT
        mistake = NO_BASE_CASE if scope.recursive_calls else mistake
        others = [each for each in names if each != name or scope.recursive_calls]
        first, *rest = (_ways(call, names, others, is_exact) for call in caught)
        for result in [text for text in first if all(text in each for each in rest)][:1]:
            lines = f"if {test.format(name)}:", f"{file.indent_step}return {result}"
            is_usual = is_exact or scope.recursive_calls or "len" not in test
            oddness = POSSIBLE if is_usual and not _tests_for_empty(scope, name) else RARE
            yield file.edit(function, mistake, oddness, file.put_first(function, *lines))


def _tests_for_empty(scope: Scope, name: str) -> bool:
    """If the student has such a test, it is better moved or put right than written again."""
    tests = (node.test for node in scope.nodes if isinstance(node, ast.If))
    return name in map(tested_for_empty, tests)


def _ways(call: Due, names: list[str], usable: list[str], is_exact: bool) -> list[str]:
    """To write the call's answer, as a fixed value or with one of the `usable` parameters.

    Only a test that fixes the whole input may have any fixed value, or that might fit one case.
    """
    given = [pair for pair in zip(names, call.arguments, strict=False) if pair[0] in usable]
    values = [*given, *((f"[{name}]", [value]) for name, value in given)]
    values += [(f"str({name})", str(value)) for name, value in given if type(value) is int]
    is_plain = not call.answer or call.answer in (1, -1)
    if is_plain or (is_exact and len(names) == 1 and len(show(call.answer)) <= LONGEST_ANSWER):
        values.insert(0, (show(call.answer), call.answer))
    return [text for text, value in values if same(value, call.answer)]


def recursions(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent, function = file.parent[node], scope.function
    is_gathered = isinstance(parent, ast.AugAssign) or called(parent) == "extend"
    is_gathered |= file.is_looped_over(node) and bool(_TESTS_A_TYPE.search(file.text))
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
