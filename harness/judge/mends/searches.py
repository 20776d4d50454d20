"""Mistakes in a loop that looks for an item or picks the best, and the edits that undo them."""

import ast
from collections.abc import Iterator

from harness.judge.mends.blocks import NOT_RESET, ONE_PASS
from harness.judge.mends.parsed import LIKELY, POSSIBLE, Edit, Loop, Parsed
from harness.judge.mends.returns import RETURNS_IN_LOOP, results
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, called, find, names_in

CHECK_IN_LOOP = Mistake(
    "check-inside-loop",
    "A special case is tested inside the loop",
    "A loop may not run at all, so a test that needs none of its values belongs before it.",
    {
        "for x in xs:\n  if i:\n    return 0\n  elif x:\n    return 1": "if i:\n  return 0\n"
        "for x in xs:\n  if x:\n    return 1"
    },
)
NOT_FOUND = Mistake(
    "nothing-found",
    "Nothing is done when the loop finds no match",
    "A loop can end without reaching its `break`, and an `else` on the loop runs in that case.",
    {
        "for x in xs:\n    break\nreturn True": "for x in xs:\n    break\nelse:\n    return False\n"
        "return True",
        "for k in j:\n    xs.insert(k, i)\n    break": "for k in j:\n    xs.insert(k, i)\n"
        "    break\nelse:\n    xs.append(i)",
    },
)
NOT_REMOVED = Mistake(
    "chosen-not-removed",
    "The item that was chosen is not taken out",
    "Take out the very item that was chosen, or the next round can choose it again.",
    {
        "while xs:\n    k = j(xs)": "while xs:\n    k = j(xs)\n    xs.remove(k)",
        "k = j(xs)\nreturn [k] + f(xs[1:])": "k = j(xs)\nxs.remove(k)\nreturn [k] + f(xs)",
    },
)


def searches(file: Parsed, scope: Scope, loop: ast.stmt) -> Iterator[Edit]:
    if not isinstance(loop, Loop) or loop.orelse:
        return
    if not all(map(file.starts_line, find(ast.stmt, loop))):
        return
    yield from _checks_first(file, loop)
    yield from _answers_after(file, loop)
    if any(file.loop_around(each) is loop for each in find(ast.Break, loop)):
        lines = [f"return {r}" for r, oddness in results(file, scope).items() if oddness <= LIKELY]
        for call in find(ast.Call, loop):
            match call:
                case ast.Call(ast.Attribute(items, "insert"), [_, item]):
                    lines.append(f"{file.of(items)}.append({file.of(item)})")
        for line in lines:
            otherwise = file.put_after(loop, f"else:\n{file.indent(loop.body[0])}{line}")
            yield file.edit(loop, NOT_FOUND, LIKELY, otherwise)
    if isinstance(loop, ast.While):
        yield from _next_rounds(file, scope, loop)


def _chain(file: Parsed, node: ast.stmt) -> list[ast.If]:
    """An `if` with each `elif` that follows it."""
    if not isinstance(node, ast.If):
        return []
    return [node, *(_chain(file, node.orelse[0]) if any(map(file.is_elif, node.orelse)) else ())]


def _set_in(*nodes: ast.AST) -> list[str]:
    return [*dict.fromkeys(n.id for n in find(ast.Name, *nodes) if isinstance(n.ctx, ast.Store))]


def _checks_first(file: Parsed, loop: Loop) -> Iterator[Edit]:
    """Every branch that returns, and names nothing which the loop sets, moves above it."""
    moved, splices, indent = "", [], file.indent(loop)
    for statement in loop.body:
        chain, kept = _chain(file, statement), ""
        for branch in chain:
            text = file.indented(branch, branch.body[-1], indent).lstrip().removeprefix("el")
            is_fixed = names_in(branch.test, *branch.body).isdisjoint(_set_in(loop))
            if is_fixed and isinstance(branch.body[-1], ast.Return):
                moved += indent + text
            else:
                own = file.text[file.start(branch) : file.below(branch.body[-1])].removeprefix("el")
                kept += f"{file.indent(branch)}{'el' * bool(kept)}{own}"
        if chain and chain[-1].orelse and not kept:
            return
        if chain:
            splices.append((file.above(statement), file.below(chain[-1].body[-1]), kept))
    if moved:
        above = file.above(loop), file.above(loop), moved
        yield file.edit(loop, CHECK_IN_LOOP, LIKELY, above, *splices)


def _answers_after(file: Parsed, loop: Loop) -> Iterator[Edit]:
    """The wrong answer is given at once, when it is known only after every item has been seen."""
    match _chain(file, loop.body[-1]):
        case [ast.If(test, [ast.Return() as gives_up], [ast.Return() as found]) as branch]:
            opposite = _opposite(file, test)
            search = file.splice(branch, f"if {opposite}:\n{file.indent(found)}{file.of(found)}")
            after = file.put_after(loop, file.of(gives_up))
            yield file.edit(loop, RETURNS_IN_LOOP, LIKELY, search, after)
        case [_, *_, ast.If(_, [ast.Return() as gives_up], []) as branch]:
            after = file.above(branch), file.end(branch), file.indent(loop) + file.of(gives_up)
            yield file.edit(loop, RETURNS_IN_LOOP, LIKELY, after)


def _opposite(file: Parsed, test: ast.expr) -> str:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return file.of(operand)
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [right]):
            other = "!=" if isinstance(sign, ast.Eq) else "=="
            return f"{file.atom(left)} {other} {file.atom(right)}"
    return f"not {file.atom(test)}"


def _next_rounds(file: Parsed, scope: Scope, loop: ast.While) -> Iterator[Edit]:
    """What a `while` loop must do before it goes round again."""
    tested = names_in(loop.test)
    for items in sorted(tested & {*scope.sequences, *scope.parameters}):
        for chosen in _set_in(loop) if not _shrunk(file, loop) else ():
            removal = file.put_after(loop.body[-1], f"{items}.remove({chosen})")
            yield file.edit(loop, NOT_REMOVED, LIKELY, removal)
    for name in sorted(tested & scope.assignments.keys()):
        start = scope.assignments[name][0]
        for branch in find(ast.If, loop) if start.lineno < loop.lineno else ():
            again = file.put_after(branch.body[-1], file.of(start))
            yield file.edit(branch, NOT_RESET, POSSIBLE, again)


def _shrunk(file: Parsed, *nodes: ast.stmt) -> list[str]:
    """The lists that these take an item from."""
    methods = (call.func for call in find(ast.Call, *nodes) if called(call) in ("remove", "pop"))
    return [file.of(each.value) for each in methods if isinstance(each, ast.Attribute)]


def selections(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """One item is picked out, and the same is due for the rest."""
    *steps, last = function.body
    if not isinstance(last, ast.Return) or not file.starts_line(last):
        return
    calls = [call for call in find(ast.Call, last) if called(call) == function.name]
    for rest in find(ast.Subscript, *calls):
        items = file.of(rest.value)
        if file.of(rest.slice) in ("1:", f"1:len({items})"):
            for chosen in sorted(names_in(last) & scope.assignments.keys()):
                removal = file.put_before(last, f"{items}.remove({chosen})")
                yield file.edit(last, NOT_REMOVED, LIKELY, removal, file.splice(rest, items))
    once = [step for step in steps if not isinstance(step, Loop)]
    for items in _shrunk(file, *once)[:1] if not calls else ():
        indent = file.indent(last)
        for first in (step for step in steps if items in names_in(step)):
            repeated = file.indented(first, steps[-1], indent + file.indent_step)
            splice = file.above(first), file.below(steps[-1]), f"{indent}while {items}:\n{repeated}"
            yield file.edit(first, ONE_PASS, LIKELY, splice)
