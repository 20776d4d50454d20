"""Small questions about a syntax tree. None recurses, since code may nest deeper than the stack."""

import ast
import copy
from collections.abc import Container, Iterable, Mapping
from typing import TypeVar

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom
Located = ast.expr | ast.stmt | ast.arg | ast.keyword
Node = TypeVar("Node", bound=ast.AST)


def find(kind: type[Node], *trees: ast.AST | None) -> list[Node]:
    """Every node of that kind, at any depth, in the order of `ast.walk`, which is slower."""
    return [node for tree in trees if tree for node in _nodes(tree) if isinstance(node, kind)]


def _nodes(tree: ast.AST) -> list[ast.AST]:
    found = [tree]
    for node in found:
        for name in node._fields:
            if isinstance(value := getattr(node, name, None), ast.AST):
                found.append(value)
            elif type(value) is list:
                found += [each for each in value if isinstance(each, ast.AST)]
    return found


def name_of(node: ast.AST | None) -> str:
    """Such as "a" for `a`, and "c" for `a.b.c`. Empty for any other kind of node."""
    return str(getattr(node, "id", getattr(node, "attr", "")))


def called(node: ast.AST | None) -> str:
    """The last name before a call's brackets, or nothing if `node` is not a call."""
    return name_of(node.func) if isinstance(node, ast.Call) else ""


def whole_number(node: ast.AST | None) -> int | None:
    sign = 1
    while isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        sign, node = -sign, node.operand
    return sign * node.value if isinstance(node, ast.Constant) and type(node.value) is int else None


def last_line(node: Located) -> int:
    return node.end_lineno or node.lineno


def root_name(node: ast.AST) -> str:
    """The name at the start of an expression such as `a.b[c].d`, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return name_of(node)


def names_in(*trees: ast.AST | None) -> set[str]:
    """The variables and attributes that the code mentions."""
    return {name_of(node) for node in find(ast.expr, *trees)} - {""}


def assigned(body: Iterable[ast.stmt]) -> dict[str, ast.expr]:
    """The value that the statements give each name, where they do so plainly."""
    found: dict[str, ast.expr] = {}
    for node in body:
        match node:
            case ast.Assign([ast.Name(name), *_], value) | ast.AnnAssign(ast.Name(name), _, value):
                found |= {name: value} if value else {}
    return found


def reachable(names: Iterable[str], leads_to: Mapping[str, set[str]]) -> set[str]:
    """The names, and all that they lead to, directly or not."""
    found, todo = set[str](), set(names)
    while todo:
        found |= todo
        todo = {each for name in todo for each in leads_to.get(name, ())} - found
    return found


def bound_name(alias: ast.alias) -> str:
    """The name that an import sets."""
    return alias.asname or alias.name.partition(".")[0]


def importing_only(node: Import, names: Container[str]) -> Import | None:
    """The import, cut down to those names. None if nothing is left."""
    kept = copy.copy(node)
    kept.names = [alias for alias in node.names if bound_name(alias) in names]
    return kept if kept.names else None


def shape(nodes: Iterable[ast.AST]) -> tuple[object, ...]:
    """Equal for code that differs only in comments, docstrings, annotations and layout."""
    flat: list[object] = []
    stack: list[object] = [list(nodes)]
    while stack:
        item = stack.pop()
        if isinstance(item, ast.AST):
            flat.append(type(item).__name__)
            stack += [v for k, v in ast.iter_fields(item) if k not in ("annotation", "returns")]
        elif isinstance(item, list):
            kept = [each for each in item if not is_remark(each)]
            flat.append(len(kept))
            stack += kept
        else:
            flat.append((type(item).__name__, item))
    return tuple(flat)


def is_remark(node: object) -> bool:
    """A statement that does nothing, such as a docstring or `...`."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
