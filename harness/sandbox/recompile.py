"""Compiles an edited file quickly, where the edit lies inside one function.

The search for a mend runs thousands of such files, and compiling them whole takes longer than
running them. Later functions keep their old line numbers, so this is only for that search.
"""

import ast
from collections.abc import Callable, Iterator
from types import CodeType

from harness.sandbox.instrument import with_constants
from harness.source.nodes import Function


class Recompiler:
    def __init__(self, source: bytes, compile: Callable[[bytes], CodeType]) -> None:
        self._code, self._compile = compile(source), compile
        self._lines = source.splitlines(keepends=True)
        self._functions = list(_functions(ast.parse(source)))

    def edited(self, source: bytes) -> CodeType:
        old, new = self._lines, source.splitlines(keepends=True)
        if new == old:
            return self._code
        for owner, function in self._functions:
            first, last = function.lineno, (function.end_lineno or 0) + len(new) - len(old)
            header = function.body[0].lineno - 1  # how many lines come before its body
            if header < first or new[:header] != old[:header]:
                continue
            if new[last:] == old[function.end_lineno :] and _stays_inside(new[first - 1 : last]):
                opening = f"class {owner}:\n".encode() if owner else b""
                by_itself = (
                    b"\n" * (first - 1 - bool(owner)) + opening + b"".join(new[first - 1 : last])
                )
                name = f"{owner}.{function.name}" if owner else function.name
                if code := _swapped(self._code, name, self._compile(by_itself)):
                    return code
        return self._compile(source)


def _functions(tree: ast.Module) -> Iterator[tuple[str, Function]]:
    """Each top-level function or method, with the name of its class."""
    for top in tree.body:
        owner, members = (top.name, top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        yield from ((owner, each) for each in members if isinstance(each, Function))


def _stays_inside(lines: list[bytes]) -> bool:
    indents = [len(line) - len(line.lstrip()) for line in lines if line.strip()]
    return len(indents) > 1 and min(indents[1:]) > indents[0]


def _named(code: CodeType, name: str) -> list[CodeType]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    inner += [method for each in inner for method in each.co_consts if isinstance(method, CodeType)]
    return [each for each in inner if each.co_qualname == name]


def _swapped(module: CodeType, name: str, by_itself: CodeType) -> CodeType | None:
    """The module with that function taken from `by_itself`, unless it would not fit."""
    match _named(module, name), _named(by_itself, name):
        case [old], [new] if old.co_freevars == new.co_freevars:
            return with_constants(module, lambda constant: new if constant is old else constant)
    return None
