"""Edits to whole statements: one dropped, moved, added, or turned into another kind."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, RARE, Edit, Parsed, Splice
from harness.judge.mends.scope import Scope
from harness.source.nodes import Definition, Function, Import, called, find, is_remark

_Loop = ast.For | ast.While
_Leaves = ast.Return | ast.Break | ast.Continue | ast.Raise
_RETURN_NONE = ("sort", "reverse", "append", "extend", "insert", "remove", "add", "update")


def statement_edits(file: Parsed, scope: Scope) -> Iterator[Edit]:
    if scope.function and file.starts_line(scope.function.body[0]):
        yield from _last_returns(file, scope, scope.function)
        yield from _base_cases(file, scope, scope.function)
        yield from _declarations(file, scope, scope.function)
    for node in scope.nodes:
        if isinstance(node, ast.stmt):
            yield from _kinds(file, node)
            yield from _branches(file, node)
        if isinstance(node, ast.Return):
            yield from _returns(file, scope, node)
        if isinstance(node, _Loop) and file.starts_line(node.body[0]):
            yield from _loops(file, node)
        for block in _blocks(node):
            if all(file.starts_line(each) for each in block):
                yield from _moves(file, node, [each for each in block if not is_remark(each)])


def _blocks(node: ast.AST) -> list[list[ast.stmt]]:
    blocks = (getattr(node, name, None) for name in ("body", "orelse", "finalbody"))
    return [block for block in blocks if block and isinstance(block, list)]


def _keyword(file: Parsed, node: ast.stmt, old: str, new: str, oddness: int) -> Edit:
    return file.edit(node, oddness, (file.start(node), file.start(node) + len(old), new))


def _kinds(file: Parsed, node: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()]) as test):
            yield file.between(test.left, test.comparators[0], "=", COMMON)
        case ast.Expr(value=ast.Call(args=[shown]) as call) if called(call) == "print":
            yield file.replace(node, f"return {file.of(shown)}", COMMON)
        case ast.Expr(value=value) if called(value) not in _RETURN_NONE:  # a result thrown away
            yield file.replace(node, f"return {file.of(node)}", COMMON)
            for each in find(ast.Name, value):
                if each is not getattr(value, "func", None):
                    yield file.replace(node, f"{each.id} = {file.of(node)}", LIKELY)
        case ast.Assign(targets=[target], value=value):
            if called(value) in _RETURN_NONE:
                yield file.replace(node, file.of(value), COMMON)
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield file.swap(target, value, LIKELY)
            yield file.between(target, value, "+=", POSSIBLE)
        case ast.AugAssign():
            yield file.between(node.target, node.value, "=", POSSIBLE)
        case ast.Break():
            yield file.replace(node, "continue", LIKELY)
        case ast.Continue():
            yield file.replace(node, "break", LIKELY)


def _branches(file: Parsed, node: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.While):
        yield _keyword(file, node, "while", "if", POSSIBLE)
    if not isinstance(node, ast.If):
        return
    if file.of(node).startswith("elif"):
        yield _keyword(file, node, "elif", "if", POSSIBLE)
        if not node.orelse:
            yield file.edit(node, POSSIBLE, (file.start(node), file.end(node.test), "else"))
    elif not node.orelse:
        yield _keyword(file, node, "if", "while", POSSIBLE)
    for block in _blocks(file.parent[node]):
        if any(isinstance(one, ast.If) and other is node for one, other in pairwise(block)):
            yield _keyword(file, node, "if", "elif", POSSIBLE)


def _results(file: Parsed, scope: Scope) -> dict[str, int]:
    """What the function might give back, each with its oddness."""
    found = dict.fromkeys(("0", "1", "-1", "True", "False", "[]", '""', "None"), POSSIBLE)
    found |= dict.fromkeys(scope.variables, POSSIBLE)
    found |= {f"len({name})": POSSIBLE for name in scope.variables if name in scope.sequences}
    for node in scope.nodes:
        if isinstance(node, ast.Return) and node.value:
            if isinstance(node.value, ast.Constant) and isinstance(node.value.value, bool):
                found |= {"True": COMMON, "False": COMMON}
            if isinstance(node.value, ast.Constant | ast.Name) or called(node.value) == "len":
                found[file.of(node.value)] = LIKELY
    return found


def _returns(file: Parsed, scope: Scope, node: ast.Return) -> Iterator[Edit]:
    value = node.value
    match value:
        case ast.Call(func=ast.Attribute(value=changed)) if called(value) in _RETURN_NONE:
            both = f"{file.of(value)}\n{file.indent(node)}return {file.of(changed)}"
            yield file.replace(node, both, COMMON)
    for result, oddness in _results(file, scope).items() if scope.function else ():
        yield file.replace(node, f"return {result}", max(oddness, POSSIBLE))
    if isinstance(value, ast.Constant) and isinstance(value.value, bool):
        for name in scope.variables:  # what was counted or found, and then not used
            if name not in scope.parameters:
                for test in (f"{name} == 1", f"{name} > 0"):
                    counted = f"len({name}){test[len(name) :]}" if name in scope.sequences else test
                    yield file.replace(value, counted, RARE)
    if value:
        yield file.replace(node, f"print({file.of(value)})", RARE)


def _last_returns(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    last = function.body[-1]
    if isinstance(last, ast.Return) or function.name == "__init__":
        return
    for result, oddness in _results(file, scope).items():
        if isinstance(last, ast.Pass):
            splice = (file.start(last), file.end(last), f"return {result}")
        else:
            splice = file.put_after(last, f"return {result}")
        yield file.edit(function, min(oddness, LIKELY), splice)


def _base_cases(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """A first test for the empty or smallest input."""
    first = next(each for each in function.body if not is_remark(each))
    recursive = any(called(node) == function.name for node in scope.nodes)
    tests = []
    for name in scope.parameters:
        if name in scope.sequences:
            tests += [f"len({name}) == 0", *[f"len({name}) <= 1"] * recursive]
        else:
            tests += [f"not {name}", *[f"{name} <= 1"] * recursive]
    tests += [f"not {name}" for name in sorted(scope.sequences) if name.startswith("self.")]
    if recursive:
        tests += [f"{low} > {high}" for low, high in pairwise(scope.parameters)]
    for test in tests:
        for result in ("0", "[]", "False", "True", "1", "-1", '""', "None", *scope.parameters):
            splice = file.put_before(first, f"if {test}:", f"{file.indent_step}return {result}")
            yield file.edit(function, POSSIBLE if "len(" in test else RARE, splice)


def _declarations(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """A forgotten `self`, `global` or `nonlocal`, or a default that is shared between calls."""
    first = next(each for each in function.body if not is_remark(each))
    arguments = function.args.args
    if isinstance(file.parent[function], ast.ClassDef) and "self" not in scope.assigned:
        start = file.text.index("(", file.start(function)) + 1
        yield file.edit(function, COMMON, (start, start, "self, " if arguments else "self"))
    word = "nonlocal" if file.function(file.parent[function]) else "global"
    for name, uses in scope.uses.items():
        is_set = any(isinstance(use.ctx, ast.Store) for use in uses)
        if is_set and name in scope.known and name not in scope.assigned:
            yield file.edit(function, COMMON, file.put_before(first, f"{word} {name}"))
    for argument, default in zip(arguments[::-1], function.args.defaults[::-1], strict=False):
        if isinstance(default, ast.List | ast.Dict | ast.Call):
            fresh = f"{file.indent_step}{argument.arg} = {file.of(default)}"
            none = (file.start(default), file.end(default), "None")
            test = file.put_before(first, f"if {argument.arg} is None:", fresh)
            yield file.edit(function, COMMON, none, test)


def _loops(file: Parsed, loop: _Loop) -> Iterator[Edit]:
    inner, last = loop.body[0], loop.body[-1]
    if isinstance(loop, ast.For) and isinstance(inner, ast.For):
        targets = file.swap(loop.target, inner.target, LIKELY)
        sequences = file.swap(loop.iter, inner.iter, LIKELY)
        yield file.edit(loop, LIKELY, *targets.splices, *sequences.splices)
    if isinstance(loop, ast.While):  # a counter that is never moved on
        for name in find(ast.Name, loop.test):
            for step in ("+= 1", "-= 1"):
                yield file.edit(loop, POSSIBLE, file.put_after(last, f"{file.of(name)} {step}"))
    for branch in loop.body:
        if isinstance(branch, ast.If) and not isinstance(end := branch.body[-1], _Leaves):
            yield file.edit(end, POSSIBLE, file.put_after(end, "break"))


def _moves(file: Parsed, owner: ast.AST, block: list[ast.stmt]) -> Iterator[Edit]:
    """A statement of `block` dropped, indented, unindented, or put before its neighbour."""
    for index, node in enumerate(block):
        if isinstance(node, Definition | Import | ast.Pass):
            continue
        if len(block) > 1:
            yield file.edit(node, POSSIBLE, _lines(file, node, node, ""))
        elif node in getattr(owner, "orelse", ()):
            start = file.below(owner.body[-1])  # type: ignore[attr-defined]
            yield file.edit(node, POSSIBLE, (start, file.below(node), ""))
        if file.of(node).startswith("elif"):
            continue
        if index:
            before = block[index - 1]
            yield file.swap(before, node, POSSIBLE)
            for inner in _last_blocks(file, before):
                for last in dict.fromkeys((node, block[-1])):
                    moved = _indented(file, node, last, file.indent(inner[0]))
                    yield file.edit(before, LIKELY, _lines(file, node, last, moved))
        if isinstance(owner, _Loop | ast.If | ast.With | ast.Try):
            yield from _moves_out(file, owner, block, index)


def _moves_out(file: Parsed, owner: ast.stmt, block: list[ast.stmt], index: int) -> Iterator[Edit]:
    node, last = block[index], block[-1]
    if index == 0 and len(block) > 1:  # set afresh on every turn of a loop
        above = file.above(owner)
        moved = _indented(file, node, node, file.indent(owner))
        yield file.edit(owner, LIKELY, (above, above, moved), _lines(file, node, node, ""))
    removed = _lines(file, node, last, "")
    if index == 0:
        if node not in getattr(owner, "orelse", ()) or file.of(node).startswith("elif"):
            return
        # All of an `else` goes, as when it gives up on the first turn of a search.
        removed = (file.below(owner.body[-1]), file.below(last), "")  # type: ignore[attr-defined]
    for outer in file.around(owner):
        if not isinstance(outer, ast.stmt) or isinstance(outer, Definition):
            break
        below = file.below(outer)
        moved = _indented(file, node, last, file.indent(outer))
        yield file.edit(outer, LIKELY, removed, (below, below, moved))


def _last_blocks(file: Parsed, node: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The blocks that end where `node` does, outermost first."""
    while (blocks := _blocks(node)) and file.starts_line(blocks[-1][0]):
        yield blocks[-1]
        node = blocks[-1][-1]


def _lines(file: Parsed, first: ast.stmt, last: ast.stmt, text: str) -> Splice:
    return file.above(first), file.below(last), text


def _indented(file: Parsed, first: ast.stmt, last: ast.stmt, indent: str) -> str:
    old = file.indent(first)
    lines = file.lines[first.lineno - 1 : last.end_lineno]
    return "".join(
        f"{indent}{line[len(old) :]}\n" if line.strip() and line.startswith(old) else f"{line}\n"
        for line in lines
    )
