"""Edits to whole statements: one dropped, moved, added, or turned into another kind."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from harness.judge.mends.scope import Scope
from harness.judge.mends.source import (
    COMMON,
    LIKELY,
    POSSIBLE,
    RARE,
    Edit,
    Function,
    Source,
    Splice,
    called,
    is_remark,
    last_line,
)

_Loop = ast.For | ast.While
_Leaves = ast.Return | ast.Break | ast.Continue | ast.Raise
_RETURN_NONE = ("sort", "reverse", "append", "extend", "insert", "remove", "add", "update")


def statement_edits(source: Source, scope: Scope) -> Iterator[Edit]:
    if scope.function and source.starts_line(scope.function.body[0]):
        yield from _last_returns(source, scope, scope.function)
        yield from _base_cases(source, scope, scope.function)
        yield from _declarations(source, scope, scope.function)
    for node in scope.nodes:
        if isinstance(node, ast.stmt):
            yield from _kinds(source, node)
            yield from _branches(source, node)
        if isinstance(node, ast.Return):
            yield from _returns(source, scope, node)
        if isinstance(node, _Loop) and source.starts_line(node.body[0]):
            yield from _loops(source, node)
        for block in _blocks(node):
            if all(source.starts_line(each) for each in block):
                yield from _moves(source, node, [each for each in block if not is_remark(each)])


def _blocks(node: ast.AST) -> list[list[ast.stmt]]:
    blocks = (getattr(node, name, None) for name in ("body", "orelse", "finalbody"))
    return [block for block in blocks if block and isinstance(block, list)]


def _keyword(source: Source, node: ast.stmt, old: str, new: str, oddness: int) -> Edit:
    return source.edit(node, oddness, (source.start(node), source.start(node) + len(old), new))


def _kinds(source: Source, node: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()]) as test):
            yield source.between(test.left, test.comparators[0], "=", COMMON)
        case ast.Expr(value=ast.Call(args=[shown]) as call) if called(call) == "print":
            yield source.replace(node, f"return {source.of(shown)}", COMMON)
        case ast.Expr(value=value) if called(value) not in _RETURN_NONE:  # a result thrown away
            yield source.replace(node, f"return {source.of(node)}", COMMON)
            for each in ast.walk(value):
                if isinstance(each, ast.Name) and each is not getattr(value, "func", None):
                    yield source.replace(node, f"{each.id} = {source.of(node)}", LIKELY)
        case ast.Assign(targets=[target], value=value):
            if called(value) in _RETURN_NONE:
                yield source.replace(node, source.of(value), COMMON)
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield source.swap(target, value, LIKELY)
            yield source.between(target, value, "+=", POSSIBLE)
        case ast.AugAssign():
            yield source.between(node.target, node.value, "=", POSSIBLE)
        case ast.Break():
            yield source.replace(node, "continue", LIKELY)
        case ast.Continue():
            yield source.replace(node, "break", LIKELY)


def _branches(source: Source, node: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.While):
        yield _keyword(source, node, "while", "if", POSSIBLE)
    if not isinstance(node, ast.If):
        return
    if source.of(node).startswith("elif"):
        yield _keyword(source, node, "elif", "if", POSSIBLE)
        if not node.orelse:
            yield source.edit(node, POSSIBLE, (source.start(node), source.end(node.test), "else"))
    elif not node.orelse:
        yield _keyword(source, node, "if", "while", POSSIBLE)
    for block in _blocks(source.parent[node]):
        if any(isinstance(one, ast.If) and other is node for one, other in pairwise(block)):
            yield _keyword(source, node, "if", "elif", POSSIBLE)


def _results(source: Source, scope: Scope, function: Function) -> dict[str, int]:
    """What the function might give back, each with its oddness."""
    found = dict.fromkeys(("0", "1", "-1", "True", "False", "[]", '""', "None"), POSSIBLE)
    found |= dict.fromkeys(scope.variables, POSSIBLE)
    found |= {f"len({name})": POSSIBLE for name in scope.variables if name in scope.sequences}
    for node in scope.nodes:
        if isinstance(node, ast.Return) and node.value:
            if isinstance(node.value, ast.Constant) and isinstance(node.value.value, bool):
                found |= {"True": COMMON, "False": COMMON}
            if isinstance(node.value, ast.Constant | ast.Name) or called(node.value) == "len":
                found[source.of(node.value)] = LIKELY
    return found


def _returns(source: Source, scope: Scope, node: ast.Return) -> Iterator[Edit]:
    value = node.value
    match value:
        case ast.Call(func=ast.Attribute(value=changed)) if called(value) in _RETURN_NONE:
            both = f"{source.of(value)}\n{source.indent(node)}return {source.of(changed)}"
            yield source.replace(node, both, COMMON)
    for result, oddness in (
        _results(source, scope, scope.function) if scope.function else {}
    ).items():
        yield source.replace(node, f"return {result}", max(oddness, POSSIBLE))
    if isinstance(value, ast.Constant) and isinstance(value.value, bool):
        for name in scope.variables:  # what was counted or found, and then not used
            if name not in scope.parameters:
                for test in (f"{name} == 1", f"{name} > 0"):
                    counted = f"len({name}){test[len(name) :]}" if name in scope.sequences else test
                    yield source.replace(value, counted, RARE)
    if value:
        yield source.replace(node, f"print({source.of(value)})", RARE)


def _last_returns(source: Source, scope: Scope, function: Function) -> Iterator[Edit]:
    last = function.body[-1]
    if isinstance(last, ast.Return) or function.name == "__init__":
        return
    for result, oddness in _results(source, scope, function).items():
        if isinstance(last, ast.Pass):
            splice = (source.start(last), source.end(last), f"return {result}")
        else:
            splice = source.new_lines(last_line(last) + 1, source.indent(last), f"return {result}")
        yield source.edit(function, min(oddness, LIKELY), splice)


def _base_cases(source: Source, scope: Scope, function: Function) -> Iterator[Edit]:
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
            lines = (f"if {test}:", f"{source.indent_step}return {result}")
            splice = source.new_lines(first.lineno, source.indent(first), *lines)
            yield source.edit(function, POSSIBLE if "len(" in test else RARE, splice)


def _declarations(source: Source, scope: Scope, function: Function) -> Iterator[Edit]:
    """A forgotten `self`, `global` or `nonlocal`, or a default that is shared between calls."""
    first = next(each for each in function.body if not is_remark(each))

    def at_top(*lines: str) -> Splice:
        return source.new_lines(first.lineno, source.indent(first), *lines)

    arguments = function.args.args
    if isinstance(source.parent[function], ast.ClassDef) and "self" not in scope.assigned:
        start = source.text.index("(", source.start(function)) + 1
        yield source.edit(function, COMMON, (start, start, "self, " if arguments else "self"))
    word = "nonlocal" if source.function(source.parent[function]) else "global"
    for name, uses in scope.uses.items():
        is_set = any(isinstance(use.ctx, ast.Store) for use in uses)
        if is_set and name in scope.known and name not in scope.assigned:
            yield source.edit(function, COMMON, at_top(f"{word} {name}"))
    for argument, default in zip(arguments[::-1], function.args.defaults[::-1], strict=False):
        if isinstance(default, ast.List | ast.Dict | ast.Call):
            fresh = f"{source.indent_step}{argument.arg} = {source.of(default)}"
            none = (source.start(default), source.end(default), "None")
            yield source.edit(function, COMMON, none, at_top(f"if {argument.arg} is None:", fresh))


def _loops(source: Source, loop: _Loop) -> Iterator[Edit]:
    inner, last = loop.body[0], loop.body[-1]
    if isinstance(loop, ast.For) and isinstance(inner, ast.For):
        splices = (
            source.swap(loop.target, inner.target, LIKELY).splices
            + source.swap(loop.iter, inner.iter, LIKELY).splices
        )
        yield source.edit(loop, LIKELY, *splices)
    if isinstance(loop, ast.While):  # a counter that is never moved on
        for name in ast.walk(loop.test):
            for step in ("+= 1", "-= 1") if isinstance(name, ast.Name) else ():
                line = f"{source.of(name)} {step}"  # type: ignore[arg-type]
                splice = source.new_lines(last_line(last) + 1, source.indent(last), line)
                yield source.edit(loop, POSSIBLE, splice)
    for branch in loop.body:
        if isinstance(branch, ast.If) and not isinstance(end := branch.body[-1], _Leaves):
            splice = source.new_lines(last_line(end) + 1, source.indent(end), "break")
            yield source.edit(end, POSSIBLE, splice)


def _moves(source: Source, owner: ast.AST, block: list[ast.stmt]) -> Iterator[Edit]:
    """A statement of `block` dropped, indented, unindented, or put before its neighbour."""
    if not block:
        return
    is_else = block[0] in getattr(owner, "orelse", ())
    for index, node in enumerate(block):
        if isinstance(node, Function | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Pass):
            continue
        if len(block) > 1:
            yield source.edit(node, POSSIBLE, _lines(source, node, node, ""))
        elif is_else:
            start = source.line_start(last_line(owner.body[-1]) + 1)  # type: ignore[attr-defined]
            yield source.edit(node, POSSIBLE, (start, source.line_start(last_line(node) + 1), ""))
        if source.of(node).startswith("elif"):
            continue
        if index:
            before = block[index - 1]
            yield source.swap(before, node, POSSIBLE)
            for inner in _last_blocks(source, before):
                for last in dict.fromkeys((node, block[-1])):
                    moved = _indented(source, node, last, source.indent(inner[0]))
                    yield source.edit(before, LIKELY, _lines(source, node, last, moved))
        if isinstance(owner, _Loop | ast.If | ast.With | ast.Try):
            yield from _moves_out(source, owner, block, index)


def _moves_out(
    source: Source, owner: ast.stmt, block: list[ast.stmt], index: int
) -> Iterator[Edit]:
    node, last = block[index], block[-1]
    if index == 0 and len(block) > 1:  # set afresh on every turn of a loop
        above = source.line_start(owner.lineno)
        moved = _indented(source, node, node, source.indent(owner))
        yield source.edit(owner, LIKELY, (above, above, moved), _lines(source, node, node, ""))
    removed = _lines(source, node, last, "")
    if index == 0:
        if node not in getattr(owner, "orelse", ()) or source.of(node).startswith("elif"):
            return
        # All of an `else` goes, as when it gives up on the first turn of a search.
        start = source.line_start(last_line(owner.body[-1]) + 1)  # type: ignore[attr-defined]
        removed = (start, removed[1], "")
    for outer in source.around(owner):
        if not isinstance(outer, ast.stmt) or isinstance(outer, Function | ast.ClassDef):
            break
        below = source.line_start(last_line(outer) + 1)
        moved = _indented(source, node, last, source.indent(outer))
        yield source.edit(outer, LIKELY, removed, (below, below, moved))


def _last_blocks(source: Source, node: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The blocks that end where `node` does, outermost first."""
    while (blocks := _blocks(node)) and source.starts_line(blocks[-1][0]):
        yield blocks[-1]
        node = blocks[-1][-1]


def _lines(source: Source, first: ast.stmt, last: ast.stmt, text: str) -> Splice:
    return source.line_start(first.lineno), source.line_start(last_line(last) + 1), text


def _indented(source: Source, first: ast.stmt, last: ast.stmt, indent: str) -> str:
    old = source.indent(first)
    lines = source.lines[first.lineno - 1 : last_line(last)]
    return "".join(
        f"{indent}{line[len(old) :]}\n" if line.strip() and line.startswith(old) else f"{line}\n"
        for line in lines
    )
