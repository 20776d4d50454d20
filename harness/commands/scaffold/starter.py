"""Makes a starter from a solution: public signatures and their docstrings, and nothing else.

It is built up from what may be shown, rather than cut down, so nothing stays in by oversight.
"""

import ast
import builtins
import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from harness.source.effects import effects
from harness.source.nodes import (
    Definition,
    Import,
    assigned,
    find,
    importing_only,
    name_of,
    reachable,
)

# These say how a thing is used. Others, such as @cache, say how it is solved.
DECORATORS = ("property", "setter", "staticmethod", "classmethod", "dataclass")
RECORDS = ("dataclass", "NamedTuple", "TypedDict")  # whose fields are their signature
EMPTY_FIELD = r"[\w.]*field\(default_factory=(list|dict|set)\)"
TYPE_MAKERS = ("TypeVar", "NewType")


def last_name(node: ast.expr | None) -> str:
    """Such as "List" for typing.List[int]."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return name_of(node)


def public(body: Iterable[ast.stmt]) -> list[Definition]:
    return [
        node
        for node in body
        if isinstance(node, Definition) and re.match(r"[^_]|__\w+__$", node.name)
    ]


def type_aliases(module: ast.Module) -> dict[str, Any]:
    """The `type X = …` statements, which Python has had since 3.12."""
    statements: list[Any] = module.body
    return {node.name.id: node for node in statements if type(node).__name__ == "TypeAlias"}


def starter(module: ast.Module) -> str:
    values = assigned(module.body)
    stubs = [_stub(node, values) for node in public(module.body) if node.name != "main"]
    types = type_aliases(module) | {
        name: ast.parse(f"{name} = {ast.unparse(value)}").body[0]
        for name, value in values.items()
        if _is_type(value)
    }
    used = reachable(_names(stubs), {name: _names([node]) for name, node in types.items()})
    aliases = [node for name, node in types.items() if name in used]
    imports = [*_imports(module, used)]
    known = {*dir(builtins), *_bound([*imports, *aliases, *stubs])}
    if (used & _bound(module.body)) - known:  # a hint names something private
        imports.insert(0, ast.parse("from __future__ import annotations").body[0])
    head = "\n\n".join(filter(None, (_lines(imports), _lines(aliases))))
    return "\n\n\n".join(filter(None, [head, *map(ast.unparse, stubs)])) + "\n"


def _lines(statements: Sequence[ast.stmt]) -> str:
    return "\n".join(dict.fromkeys(map(ast.unparse, statements)))


def _stub(node: Definition, values: dict[str, ast.expr]) -> ast.stmt:
    stub = copy.deepcopy(node)
    stub.decorator_list = [d for d in stub.decorator_list if last_name(d) in DECORATORS]
    docstring = stub.body[:1] if ast.get_docstring(stub) else []
    if isinstance(stub, ast.ClassDef):
        members = [_stub(member, values) for member in public(stub.body)]
        stub.bases = [base for base in stub.bases if not last_name(base).startswith("_")]
        stub.body = [*docstring, *_fields(stub, values), *members] or [ast.Pass()]
        return stub
    arguments = stub.args
    arguments.defaults = [_default(value, values) for value in arguments.defaults]
    arguments.kw_defaults = [value and _default(value, values) for value in arguments.kw_defaults]
    stub.body = [*docstring, ast.Raise(ast.Name("NotImplementedError", ast.Load()))]
    return stub


def _fields(kind: ast.ClassDef, values: dict[str, ast.expr]) -> Iterator[ast.stmt]:
    marks = [last_name(node) for node in (*kind.bases, *kind.decorator_list)]
    for node in kind.body:
        if isinstance(node, ast.Assign) and any(mark.endswith("Enum") for mark in marks):
            yield node
        elif isinstance(node, ast.AnnAssign) and set(marks) & set(RECORDS):
            is_field = last_name(node.annotation) != "ClassVar"
            if is_field and not last_name(node.target).startswith("_"):
                if node.value and not re.fullmatch(EMPTY_FIELD, ast.unparse(node.value)):
                    node.value = _default(node.value, values)
                yield node


def _default(value: ast.expr, values: dict[str, ast.expr]) -> ast.expr:
    """A single number or word is part of the signature. A table or a function may be the answer."""
    value = values.get(value.id, value) if isinstance(value, ast.Name) else value
    is_empty = ast.unparse(value) in ("()", "[]", "{}")
    is_single = isinstance(getattr(value, "operand", value), ast.Constant)
    return value if is_empty or is_single else ast.Constant(None)


def _is_type(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return last_name(value) in TYPE_MAKERS
    return isinstance(value, ast.Subscript | ast.Name | ast.Attribute) or (
        isinstance(value, ast.BinOp) and isinstance(value.op, ast.BitOr)
    )


def _names(statements: Sequence[ast.stmt]) -> set[str]:
    return {node.id for node in find(ast.Name, *statements)}


def _bound(statements: Sequence[ast.stmt]) -> set[str]:
    return {name for node in statements for name in effects(node).sets}


def _imports(module: ast.Module, used: set[str]) -> Iterator[ast.stmt]:
    """Only those that the signatures need: `import heapq` would be a hint."""
    for node in (node for node in module.body if isinstance(node, Import)):
        source = getattr(node, "module", "")
        wanted = {*used, "*"} if source == "typing" else used
        if kept := node if source == "__future__" else importing_only(node, wanted):
            yield kept
