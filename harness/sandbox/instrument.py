"""Compiles Python with a counter of steps in it.

A step is one call of a function or one turn of a loop. The counter is a constant in the compiled
code, so it adds no name that the code could see, and every line keeps its number.
"""

import ast
import operator
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection
from functools import lru_cache, partial
from types import CodeType
from typing import Any

from harness.source.nodes import Function

# These stand in the syntax tree for objects, which can be put in only after it is compiled.
NEXT, METER, BUILT_INS = "\0next", "\0meter", "\0built-ins"
FunctionOrLoop = Function | ast.For | ast.AsyncFor | ast.While
LITERALS = (ast.Constant, ast.Tuple, ast.List, ast.Set)
NOT_RUN = ("annotation", "returns", "pattern")  # fields that must stay as they were written
_EXPRESSION_WORDS = re.compile(rb"for\b|lambda")  # an expression that takes steps has one
_KINDS: list[Any] = [ast.Module, ast.ExceptHandler, ast.match_case, *ast.stmt.__subclasses__()]
_BLOCK_FIELDS = {
    kind: names
    for kind in _KINDS
    if (names := [n for n in kind._fields if n.endswith(("body", "orelse", "handlers", "cases"))])
}


def compile_counted(
    source: bytes,
    path: str,
    meter: object,
    built_ins: object = None,
    rewrite: Callable[[ast.Module], object] = lambda tree: None,
) -> CodeType:
    """With `built_ins`, that object is also shown each operation that may hide a loop."""
    try:
        tree = compile(source, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        assert isinstance(tree, ast.Module)
        if built_ins is not None:
            _watch_operations(tree)
        _add_steps(tree, source)
        rewrite(tree)
        code = compile(tree, path, "exec", dont_inherit=True)
    except RecursionError:  # it nests too deeply for a tree, so only the clock can watch it
        return compile(source, path, "exec", dont_inherit=True)
    objects = {NEXT: next, METER: meter, BUILT_INS: built_ins}
    return with_constants(code, lambda each: objects.get(each, each) if type(each) is str else each)


def with_constants(code: CodeType, change: Callable[[Any], object]) -> CodeType:
    """Changes each constant of the code, and of the functions inside it."""
    constants = [
        with_constants(new, change)
        if (new := change(old)) is old and type(new) is CodeType
        else new
        for old in code.co_consts
    ]
    is_same = all(map(operator.is_, constants, code.co_consts))
    return code if is_same else code.replace(co_consts=tuple(constants))


def _add_steps(tree: ast.Module, source: bytes) -> None:
    """Visiting nodes takes most of the time, so the text is asked which need no visit."""
    blocks = _blocks(tree)
    loops = [node for node in blocks if type(node) is ast.For]
    if len(_EXPRESSION_WORDS.findall(source)) > len(loops):
        _add_to_expressions(tree, source, loops)
    for node in blocks:
        if isinstance(node, FunctionOrLoop):
            has_docstring = isinstance(node, Function) and ast.get_docstring(node) is not None
            place = 1 if has_docstring else 0
            node.body.insert(place, _step(node.body[min(place, len(node.body) - 1)].lineno))


def _blocks(tree: ast.Module) -> list[Any]:
    """Every statement or clause that holds statements."""
    found: list[Any] = [tree]
    for node in found:
        for name in _BLOCK_FIELDS[type(node)]:
            for inner in getattr(node, name):
                if type(inner) in _BLOCK_FIELDS:
                    found.append(inner)
    return found


def _add_to_expressions(tree: ast.Module, source: bytes, loops: Collection[ast.For]) -> None:
    headers = {loop.lineno for loop in loops}
    lines = [
        number
        for number, line in enumerate(source.splitlines(), 1)
        if len(_EXPRESSION_WORDS.findall(line)) > (number in headers)
    ]
    todo: list[Any] = [tree]
    for node in todo:
        last = getattr(node, "end_lineno", None)
        is_decorated = getattr(node, "decorator_list", None)  # those come before its first line
        if (
            last
            and not is_decorated
            and bisect_left(lines, node.lineno) == bisect_right(lines, last)
        ):
            continue
        todo += ast.iter_child_nodes(node)
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _step(node.target.lineno).value)
        elif isinstance(node, ast.Lambda):
            node.body = ast.BoolOp(
                ast.And(), [_step(node.body.lineno).value, node.body], **_at(node.body.lineno)
            )


@lru_cache(maxsize=1024)
def _step(line: int) -> ast.Expr:
    """`next(meter.fuel)`, which is true, and runs no Python of ours until the cap is met."""
    at = _at(line)
    # A call on a constant draws a SyntaxWarning. `c if True else c` compiles to the same, quietly.
    function = ast.IfExp(ast.Constant(True, **at), *[ast.Constant(NEXT, **at)] * 2, **at)
    return ast.Expr(ast.Call(function, [_member(METER, "fuel", line)], [], **at), **at)


def _member(owner: str, name: str, line: int) -> ast.expr:
    return ast.Attribute(ast.Constant(owner, **_at(line)), name, ast.Load(), **_at(line))


def _at(line: int) -> dict[str, Any]:
    return {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}


def _watch_operations(tree: ast.Module) -> None:
    """The methods that are called here are those of built_ins.BuiltIns."""
    nodes: list[ast.AST] = [tree]
    for node in nodes:
        for name, value in ast.iter_fields(node):
            children = value if isinstance(value, list) else [value]
            nodes += [c for c in children if isinstance(c, ast.AST) and name not in NOT_RUN]
    appends = {add for node in nodes for add in _appends(node)}
    watch = partial(_watch_result, appends=appends)
    for node in reversed(nodes):  # from the inside out, so that nothing is wrapped twice
        for name, value in ast.iter_fields(node):
            if isinstance(value, list):
                value[:] = map(watch, value)
            elif name not in NOT_RUN:
                setattr(node, name, watch(value))
        _watch_operands(node)


def _passed_to(method: str, *nodes: ast.expr) -> ast.expr:
    line = nodes[-1].lineno
    return ast.Call(_member(BUILT_INS, method, line), [*nodes], [], **_at(line))


def _appends(node: ast.AST) -> list[ast.BinOp]:
    """The additions in `x = x + a + b`."""
    if not isinstance(node, ast.Assign):
        return []
    chain, first = [], node.value
    while isinstance(first, ast.BinOp):
        chain.append(first)
        first = first.left
    return chain if chain and ast.unparse(first) == ast.unparse(node.targets[0]) else []


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and not isinstance(node.value, str | bytes)


def _watch_result(node: Any, appends: Collection[ast.BinOp]) -> Any:
    """A slice, or an operator that may make a new list, is charged for its result."""
    match node:
        case ast.Subscript(slice=ast.Slice() | ast.Tuple(), ctx=ast.Load()) if _slices(node):
            return _passed_to("copied", node)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.BitOr() | ast.BitAnd(), right):
            method = "appended" if node in appends else "joined"
            return node if _is_number(left) or _is_number(right) else _passed_to(method, node)
        case ast.BinOp(op=ast.Mult() | ast.BitXor()):
            return _passed_to("joined", node)
    return node


def _slices(node: ast.Subscript) -> bool:
    return any(isinstance(part, ast.Slice) for part in getattr(node.slice, "elts", [node.slice]))


def _watch_operands(node: ast.AST) -> None:
    match node:
        case ast.Call():
            node.func = _passed_to("called", node.func)
        case ast.Compare(ops=[*_, ast.In() | ast.NotIn()], comparators=[*_, last]):
            if not isinstance(last, LITERALS):
                node.comparators[-1] = _passed_to("looked_in", last)
        case ast.Starred(ctx=ast.Load()):
            node.value = _passed_to("copied", node.value)
        case ast.Dict(keys, values):
            node.values = [
                v if k else _passed_to("copied", v) for k, v in zip(keys, values, strict=True)
            ]
        case ast.AugAssign(target, ast.Add() | ast.BitOr(), value):
            if isinstance(target, ast.Name) and not isinstance(value, ast.Constant):
                node.value = _passed_to(
                    "added", ast.Name(target.id, ast.Load(), **_at(target.lineno)), value
                )
            elif not isinstance(value, ast.Constant):
                node.value = _passed_to("joined", value)
        case ast.Assign([ast.Tuple(parts) | ast.List(parts)]):
            if any(isinstance(part, ast.Starred) for part in parts):
                node.value = _passed_to("copied", node.value)
        case ast.Subscript(ctx=ast.Del()) | ast.Subscript(slice=ast.Slice(), ctx=ast.Store()):
            node.value = _passed_to("changed", node.value)
