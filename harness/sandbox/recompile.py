"""Compiles an edited file quickly, where the edits lie inside functions.

The search for a mend runs thousands of such files, and compiling them whole takes longer than
running them. Other functions keep their old line numbers, so this is only for that search.
"""

import ast
import re
from collections.abc import Callable, Iterator
from types import CodeType
from typing import NamedTuple

from harness.source.nodes import Function, last_line


class _Function(NamedTuple):
    owner: str  # its class, if it is a method
    name: str
    header: bytes
    body: bytes
    after: bytes  # all up to the next function's body
    outside: re.Pattern[bytes]  # finds a line that is indented too little for its body


class Recompiler:
    def __init__(self, source: bytes, compile: Callable[[bytes], CodeType]) -> None:
        self._code, self._compile = compile(source), compile
        self._start, self._functions = _split(source)

    def edited(self, source: bytes) -> CodeType:
        return self._by_function(source) or self._compile(source)

    def _by_function(self, source: bytes) -> CodeType | None:
        if not source.startswith(self._start):
            return None
        at, changed = len(self._start), []
        for each in self._functions:
            is_last = each is self._functions[-1]
            end = source.rfind(each.after, at) if is_last else source.find(each.after, at)
            if end < 0:
                return None
            if (body := source[at:end]) != each.body:
                if not body.endswith(b"\n") or each.outside.search(b"\n" + body):
                    return None
                changed.append((each, body, source.count(b"\n", 0, at)))
            at = end + len(each.after)
        code = self._code if at == len(source) else None
        for each, body, lines_before in changed:
            header = (f"class {each.owner}:\n".encode() if each.owner else b"") + each.header
            by_itself = b"\n" * (lines_before - header.count(b"\n")) + header + body
            names = [each.owner, each.name] if each.owner else [each.name]
            code = code and _swapped(code, names, self._compile(by_itself))
        return code


def _split(source: bytes) -> tuple[bytes, list[_Function]]:
    """What comes before the first function's body, and then each function."""
    lines = source.splitlines(keepends=True)
    found, end = list[_Function](), len(lines)
    for owner, node in reversed([*_functions(ast.parse(source))]):
        first, start, last = node.lineno - 1, node.body[0].lineno - 1, last_line(node)
        if lines[start][: node.body[0].col_offset].isspace():  # and not the end of its header
            texts = (b"".join(lines[a:b]) for a, b in ((first, start), (start, last), (last, end)))
            header, body, after = texts
            outside = re.compile(rb"\n[ \t]{0,%d}[^ \t\n#]" % node.col_offset)
            found.insert(0, _Function(owner, node.name, header, body, after, outside))
            end = start
    return b"".join(lines[:end]), found


def _functions(tree: ast.Module) -> Iterator[tuple[str, Function]]:
    """Each top-level function or method, with the name of its class."""
    for top in tree.body:
        owner, members = (top.name, top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        yield from ((owner, each) for each in members if isinstance(each, Function))


def _swapped(code: CodeType, names: list[str], source: CodeType) -> CodeType | None:
    """`code`, with the function that the names lead to taken from `source`, if it would fit."""
    if not names:
        return source if source.co_freevars == code.co_freevars else None
    match _places(code, names[0]), _places(source, names[0]):
        case [old], [new]:
            constants = [*code.co_consts]
            constants[old] = _swapped(constants[old], names[1:], source.co_consts[new])
            return code.replace(co_consts=tuple(constants)) if constants[old] else None
    return None


def _places(code: CodeType, name: str) -> list[int]:
    constants = enumerate(code.co_consts)
    return [n for n, each in constants if type(each) is CodeType and each.co_name == name]
