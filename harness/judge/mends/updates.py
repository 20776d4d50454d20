"""Steps that a loop needs to keep its variables up to date, and the edits that put them in."""

import ast
import re
from collections.abc import Iterator

from harness.judge.mends.blocks import NOT_RESET
from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, Edit, Leaves, Loop, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import called, find, names_in, root_name

NEVER_MOVES = Mistake(
    "loop-never-advances",
    "Nothing moves the loop on",
    "Every turn of a `while` loop must change something that its test looks at.",
    {
        "while i < n:\n    j(i)": "while i < n:\n    j(i)\n    i += 1",
        "while i:\n  if j:\n    continue\n  i -= 1": "while i:\n  if j:\n    i -= 1\n"
        "    continue\n  i -= 1",
        "while i:\n    j(i % 10)": "while i:\n    j(i % 10)\n    i //= 10",
    },
)
NOT_UPDATED = Mistake(
    "never-updated",
    "A variable is not kept up to date as the loop goes on",
    "A variable that says what has been seen so far must be set again whenever that changes.",
    {
        "k = 0\nfor x in xs:\n  j(x - k)": "k = 0\nfor x in xs:\n  j(x - k)\n  k = x",
        "k = 0\nfor x in xs:\n  if x > k:\n    j(x)": "k = 0\nfor x in xs:\n  if x > k:\n    j(x)\n"
        "    k = x",
    },
)
FLAG_OVERWRITTEN = Mistake(
    "only-last-turn-counts",
    "A later turn of the loop undoes what an earlier one found",
    "If every turn sets the answer, only the last item decides it, so set it once before the loop.",
    {
        "for x in xs:\n  if x:\n    i = True\n  else:\n    i = False": "i = False\nfor x in xs:\n"
        "  if x:\n    i = True"
    },
)
LAST_GROUP = Mistake(
    "last-group-left-out",
    "What was being gathered when the loop ended is left out",
    "A step that runs when a new group begins never runs for the last, so repeat it afterwards.",
    {
        "for x in xs:\n  if x:\n    j(i)\n    i = 0": "for x in xs:\n  if x:\n    j(i)\n    i = 0\n"
        "j(i)"
    },
)


def updates(file: Parsed, scope: Scope, loop: ast.stmt) -> Iterator[Edit]:
    if not isinstance(loop, Loop) or not (
        file.starts_line(loop) and file.starts_line(loop.body[0])
    ):
        return
    branches = [
        each
        for each in find(ast.If, loop)
        if file.loop_around(each) is loop and file.starts_line(each.body[0])
    ]
    changed, used = _changed(*loop.body), names_in(*loop.body)
    for name, (first, *_) in scope.assignments.items():
        if first.lineno > loop.lineno or name not in used:
            continue
        if isinstance(first.value, ast.Constant) and isinstance(first.value.value, bool):
            steps = [f"{name} = True", f"{name} = False"]
            yield from _at_ends(file, loop, branches, steps)
            for step in steps if name in changed else ():
                yield file.edit(loop, NOT_RESET, POSSIBLE, file.put_before(loop.body[0], step))
        elif name not in changed:
            yield from _new_values(file, loop, branches, name)
        elif isinstance(first.value, ast.Constant | ast.List):
            yield from _resets(file, branches, name, file.of(first))
    for name, line in scope.assigned.items():  # set in a pair, as in `name, best = xs[0]`
        is_given = name in scope.parameters or name in scope.assignments or file.loop_around(loop)
        if line < loop.lineno and not is_given and name in used - changed:
            yield from _new_values(file, loop, branches, name)
    for branch in branches:
        yield from _for_branch(file, loop, branch)
    if isinstance(loop, ast.While):
        yield from _restarts(file, scope, loop, changed)
        yield from _advances(file, scope, loop, changed)


def _changed(*nodes: ast.stmt) -> set[str]:
    """The variables that are assigned to, or have a method called for its effect."""
    stored = [each for each in find(ast.expr, *nodes) if type(getattr(each, "ctx", 0)) is ast.Store]
    calls = [each.value for each in find(ast.Expr, *nodes)]
    return {*map(root_name, stored), *(root_name(c.func) for c in calls if isinstance(c, ast.Call))}


def _new_values(file: Parsed, loop: Loop, branches: list[ast.If], name: str) -> Iterator[Edit]:
    """The variable takes the value that it is compared with, or the loop's item, or counts."""
    values = [file.of(loop.target)] if isinstance(loop, ast.For) else []
    for test in find(ast.Compare, *loop.body):
        sides = [file.of(side) for side in (test.left, *test.comparators)]
        values += [side for side in sides if side != name] if name in sides else []
    steps = [*(f"{name} = {value}" for value in dict.fromkeys(values)), f"{name} += 1"]
    return _at_ends(file, loop, branches, steps)


def _at_ends(file: Parsed, loop: Loop, branches: list[ast.If], steps: list[str]) -> Iterator[Edit]:
    for last in (loop.body[-1], *(each.body[-1] for each in branches)):
        for step in () if isinstance(last, Leaves) else steps:
            yield file.edit(loop, NOT_UPDATED, POSSIBLE, file.put_after(last, step))


def _resets(file: Parsed, branches: list[ast.If], name: str, start: str) -> Iterator[Edit]:
    """One side of a choice builds the variable up, or uses it, so it may need starting again."""
    for branch in branches:
        sides = [side for side in (branch.body, branch.orelse) if name not in _changed(*side)]
        if len(sides) != 1 and name not in names_in(*branch.body) - _changed(*branch.body):
            continue
        if not sides[0]:
            otherwise = f"else:\n{file.indent(branch.body[0])}{start}"
            yield file.edit(branch, NOT_RESET, POSSIBLE, file.put_after(branch, otherwise))
        elif not (isinstance(last := sides[0][-1], Leaves) or file.is_elif(last)):
            yield file.edit(branch, NOT_RESET, POSSIBLE, file.put_after(last, start))


def _for_branch(file: Parsed, loop: Loop, branch: ast.If) -> Iterator[Edit]:
    match branch.test:  # a counter that has reached its limit
        case ast.Compare(counter, [ast.Eq() | ast.GtE()], [ast.Constant(int(limit))]) if limit > 1:
            if file.is_read(counter) and not isinstance(last := branch.body[-1], Leaves):
                reset = file.put_after(last, f"{file.of(counter)} = 0")
                yield file.edit(branch, NOT_RESET, POSSIBLE, reset)
    match branch.body, branch.orelse:
        case _, [ast.Assign(value=ast.Constant()) as usual] if file.starts_line(usual):
            if _changed(usual) <= _changed(*branch.body):
                gone = file.below(branch.body[-1]), file.below(usual), ""
                first = file.put_before(loop, file.of(usual))
                yield file.edit(loop, FLAG_OVERWRITTEN, COMMON, first, gone)
    for block in (branch.body, branch.orelse):
        for place, step in enumerate(block):  # it uses a variable that is then started again
            if names_in(step) & _changed(*block[place + 1 :]) and file.starts_line(step):
                again = file.indented(step, step, file.indent(loop))
                if isinstance(loop, ast.For) and called(loop.iter) == "range":
                    again = re.sub(
                        rf"\[{re.escape(file.of(loop.target))}( ?- ?1)?\]", "[-1]", again
                    )
                end = file.below(loop)
                yield file.edit(loop, LAST_GROUP, LIKELY, (end, end, again))


def _restarts(file: Parsed, scope: Scope, loop: ast.While, changed: set[str]) -> Iterator[Edit]:
    """A counter that is still where an earlier loop, or an earlier run of this one, left it."""
    outer = file.loop_around(loop)
    earlier = [each for each in scope.nodes if isinstance(each, Loop) and each.lineno < loop.lineno]
    starts = ["0"]
    if isinstance(outer, ast.While) and isinstance(outer.test, ast.Compare):
        starts.append(f"{file.of(outer.test.left)} + 1")
    for name in sorted(names_in(loop.test) & changed & _changed(*earlier) - scope.sequences):
        for start in starts:
            yield file.edit(loop, NOT_RESET, POSSIBLE, file.put_before(loop, f"{name} = {start}"))


def _advances(file: Parsed, scope: Scope, loop: ast.While, changed: set[str]) -> Iterator[Edit]:
    last = loop.body[-1]
    oddness = LIKELY if changed.isdisjoint(names_in(loop.test)) else POSSIBLE
    for step in _steps(file, scope, loop, changed):
        yield file.edit(loop, NEVER_MOVES, oddness, file.put_after(last, step))
    for skip in find(ast.Continue, loop) if isinstance(last, ast.Assign | ast.AugAssign) else ():
        if file.loop_around(skip) is loop and file.starts_line(skip):
            yield file.edit(skip, NEVER_MOVES, LIKELY, file.put_before(skip, file.of(last)))


def _steps(file: Parsed, scope: Scope, loop: ast.While, changed: set[str]) -> Iterator[str]:
    """What might move on a variable that the loop's test looks at."""
    for node in find(ast.Name, loop.test):
        name = node.id
        if scope.may_be_a_number(file, node):
            yield from (f"{name} += 1", f"{name} -= 1")
        if name in changed or name not in scope.variables:
            continue
        for each in find(ast.expr, *loop.body):
            match each:
                case ast.BinOp(ast.Name(used), ast.Mod(), base) if used == name:
                    yield f"{name} //= {file.atom(base)}"
                case ast.Subscript(ast.Name(used), ast.Constant(0)) if used == name:
                    yield f"{name} = {name}[1:]"
        for start in scope.assignments.get(name, ()):  # such as `line = input()`
            if start.lineno < loop.lineno and find(ast.Call, start.value):
                yield file.of(start)
        if ".next" in file.text:
            yield f"{name} = {name}.next"
