"""Mistakes in what a function gives back, and the edits that undo them."""

import ast
import re
from collections.abc import Iterator

from harness.judge.mends.calls import IN_PLACE, THROWN_AWAY
from harness.judge.mends.parsed import (
    COMMON,
    LIKELY,
    NEEDED,
    POSSIBLE,
    RARE,
    Edit,
    Parsed,
    blocks_of,
)
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, called, find, name_of, whole_number

NO_RETURN = Mistake(
    "returns-nothing",
    "It returns None where a value is due",
    "Every way through a function must reach a `return` with a value, or the caller gets None.",
    {"i += 1": "i += 1\nreturn i", "f(xs, j, i)": "return f(xs, j, i)"},
)
PRINTS = Mistake(
    "print-or-return",
    "Printing is confused with returning",
    "`print` only shows a value on the screen, while `return` gives it to the caller.",
    {"print(n)": "return n"},
)
WRONG_RESULT = Mistake(
    "wrong-result",
    "One way through the function returns the wrong thing",
    "Say in words what is known by the time that this `return` is reached, and what is due then.",
    {"return i + 1": "return len(xs)"},
)
IGNORES_FINDINGS = Mistake(
    "ignores-what-it-found",
    "It returns a fixed answer where that should depend on what it found",
    "A loop can end with nothing found, so the answer after it must look at what was recorded.",
    {"k = 0\nreturn True": "k = 0\nreturn k > 0", "k = ''\nreturn True": "k = ''\nreturn k != ''"},
)
RETURNS_IN_LOOP = Mistake(
    "returns-inside-loop",
    "It gives its answer before the loop has finished",
    "`return` ends the whole function, so an answer that needs every item belongs after the loop.",
    {
        "for x in xs:\n    i += x\n    return i": "for x in xs:\n    i += x\nreturn i",
        "for x in xs:\n    return x == i": "for x in xs:\n    if x == i:\n        return True\n"
        "return False",
    },
)
NOT_FOUND = Mistake(
    "nothing-found",
    "Nothing is done when the loop finds no match",
    "A loop can end without reaching its `break`, and an `else` on the loop runs in that case.",
    {"for x in xs:\n    break": "for x in xs:\n    break\nelse:\n    return False"},
)
NOT_RAISED = Mistake(
    "error-not-raised",
    "An error is made, but never raised",
    "An error stops a function only through `raise`, and is otherwise a value like any other.",
    {"return ValueError('no')": "raise ValueError('no')", "KeyError(i)": "raise KeyError(i)"},
)


def results(file: Parsed, scope: Scope) -> dict[str, int]:
    """What the function might give back, each with its oddness."""
    returned = [node.value for node in scope.nodes if isinstance(node, ast.Return) and node.value]
    lengths = [f"len({name})" for name in scope.variables if name in scope.sequences]
    others = [name for name in scope.variables if name not in scope.sequences]
    plain = ["0", "1", "-1", "True", "False", "[]", '""', "None", *scope.variables, *lengths]
    if len(returned) > 1 and all(map(_is_true_or_false, returned)):
        plain = [name for name in others if name in scope.assignments]
    elif any(whole_number(each) is not None or called(each) == "len" for each in returned):
        plain = [*lengths, "0", "1", "-1", "None", *others]
    found = dict.fromkeys(plain, POSSIBLE)
    if scope.function and str in map(type, file.checker(scope.function).results):
        found |= {f"str({name})": POSSIBLE for name in scope.parameters}
    if re.search(r"""str\(|['"]0""", file.text):  # it writes numbers as text
        found['"0"'] = POSSIBLE
    for value in returned:
        if _is_true_or_false(value):
            found |= {"True": COMMON, "False": COMMON}
        elif isinstance(value, ast.Constant) or file.is_read(value) or called(value) == "len":
            found[file.of(value)] = LIKELY
    return found


def _is_true_or_false(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, bool)


def _is_error(node: ast.expr) -> bool:
    return (called(node) or name_of(node)).endswith(("Error", "Exception"))


def returns(file: Parsed, scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [ast.Call() as inner])):  # which prints None
            if scope.is_own_call(inner):
                yield file.replace(node, file.of(inner), PRINTS, COMMON)
    match node if scope.function else None:
        case ast.Expr(ast.Call(ast.Name("print"), [shown])):
            yield file.replace(node, f"return {file.of(shown)}", PRINTS, COMMON)
        case ast.Return(ast.expr() as error) | ast.Expr(error) if _is_error(error):
            yield file.replace(node, f"raise {file.of(error)}", NOT_RAISED, COMMON)
        case ast.Expr(value) if called(value) not in IN_PLACE:
            yield file.replace(node, f"return {file.of(node)}", NO_RETURN, COMMON)
            if scope.is_own_call(value):
                yield from _searches(file, node, value, THROWN_AWAY)
        case ast.For(orelse=[]) | ast.While(orelse=[]):
            if any(file.loop_around(each) is node for each in find(ast.Break, node)):
                for result, oddness in results(file, scope).items():
                    otherwise = f"else:\n{file.indent(node)}{file.indent_step}return {result}"
                    oddness = LIKELY if result.startswith("len(") else oddness + 1
                    yield file.edit(node, NOT_FOUND, oddness, file.put_after(node, otherwise))
        case ast.Return(value):
            is_fixed = _is_true_or_false(value)
            is_none = value is None or file.of(value) == "None"
            # To keep just a part of the value is another kind of edit, with a better name.
            parts = [each.id for each in find(ast.Name, value) if file.parent.get(each) is value]
            for result, oddness in results(file, scope).items():
                is_found = is_fixed and result in scope.assignments
                mistake = IGNORES_FINDINGS if is_found else NO_RETURN if is_none else WRONG_RESULT
                oddness = min(oddness, LIKELY) if is_none else POSSIBLE
                if not is_fixed and scope.is_wasted(file, result):
                    oddness = NEEDED
                if result not in parts:
                    yield file.replace(node, f"return {result}", mistake, oddness)
            for test in _findings(file, scope) if is_fixed and not file.loop_around(node) else ():
                yield file.replace(node, f"return {test}", IGNORES_FINDINGS, POSSIBLE)
            if value and file.parent[node] is scope.function:  # elsewhere it switches a line off
                yield file.replace(node, f"print({file.of(value)})", PRINTS, RARE)
            if value and not is_fixed:
                yield from _searches(file, node, value, RETURNS_IN_LOOP)


def _findings(file: Parsed, scope: Scope) -> Iterator[str]:
    """Tests of what was counted or kept."""
    for name, (first, *_) in scope.assignments.items():
        amount = f"len({name})" if name in scope.sequences else name
        yield from (f"{amount} == 1", f"{amount} > 0", f"{amount} == 0")
        if isinstance(first.value, ast.Constant) and not _is_true_or_false(first.value):
            yield from (f"{name} {sign} {file.of(first.value)}" for sign in ("!=", "=="))


def _searches(file: Parsed, node: ast.stmt, test: ast.expr, mistake: Mistake) -> Iterator[Edit]:
    """A loop that should ask about every item, and answers for the first or for none."""
    loop = file.loop_around(node)
    if loop and isinstance(test, ast.Compare | ast.Call | ast.BoolOp) and file.starts_line(node):
        inner = f"\n{file.indent(node)}{file.indent_step}"
        is_last = any(block[-1] is loop for block in blocks_of(file.parent[loop]))
        for asked, answer in ((file.of(test), True), (f"not {file.atom(test)}", False)):
            at_once = file.splice(node, f"if {asked}:{inner}return {answer}")
            otherwise = [file.put_after(loop, f"return {not answer}")] * is_last
            yield file.edit(loop, mistake, LIKELY, at_once, *otherwise)


def last_returns(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    last = function.body[-1]
    if isinstance(last, ast.Return) or function.name == "__init__":
        return
    for result, oddness in results(file, scope).items():
        line = f"return {result}"
        splice = file.splice(last, line) if type(last) is ast.Pass else file.put_after(last, line)
        if result != "None":
            is_built = result in scope.assignments and not find(ast.Return, function)
            yield file.edit(
                function, NO_RETURN, min(oddness, COMMON if is_built else LIKELY), splice
            )
