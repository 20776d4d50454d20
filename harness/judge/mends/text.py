"""Mistakes in handling text, and the edits that undo them."""

import ast
import re
from collections.abc import Iterator

from harness.judge.mends.calls import TEXT_FOR_NUMBER
from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, called, name_of, whole_number

LETTER_CASE = Mistake(
    "letter-case",
    "Capital and small letters are treated as different",
    '`"A"` is not equal to `"a"`, so put the text into one case before comparing it.',
    {"def f(s):\n    return s == 'a'": "def f(s):\n    s = s.lower()\n    return s == 'a'"},
)
NOT_STRIPPED = Mistake(
    "not-stripped",
    "Spaces at the ends of the text are kept",
    "A space or a line break at either end is part of the text, until `strip()` takes it off.",
    {
        "def f(s):\n    return s == 'a'": "def f(s):\n    s = s.strip()\n    return s == 'a'",
        "j = ''\nreturn j": "j = ''\nreturn j.strip()",
    },
)
NOT_SPLIT = Mistake(
    "characters-for-words",
    "It works on characters where it needs words",
    "A string is made of single characters, and `split()` gives a list of its words.",
    {"for w in i:\n    j(w)": "for w in i.split():\n    j(w)"},
)
NOT_JOINED = Mistake(
    "list-for-text",
    "A list is given where text is due",
    'A list of strings is not a string, and `"".join(items)` makes one from it.',
    {
        "j = []\nreturn j": 'j = []\nreturn "".join(j)',
        "j = []\nreturn str(j)": 'j = []\nreturn "".join(j)',
    },
)
NUMBER_FOR_TEXT = Mistake(
    "number-for-text",
    "A number is used where text is needed",
    "A number has no characters and cannot be joined to text, until `str()` has converted it.",
    {
        "return 'no. ' + i": "return 'no. ' + str(i)",
        "for d in i:\n  j(d)": "for d in str(i):\n  j(d)",
    },
)
UNCHANGEABLE = Mistake(
    "changes-immutable",
    "It tries to change a tuple or a string",
    "Tuples and strings cannot be changed, so build a new one, or work on a list.",
    {"j = ''\nj.append(i)": "j = ''\nj += i"},
)
_GIVES_TEXT = re.compile(r"\b(str|input|split)\(")


def tidied_arguments(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    for name in scope.parameters:
        uses = [file.parent[use] for use in scope.uses.get(name, ())]
        if uses and all(hasattr(str, name_of(use) or "lower") for use in uses):
            for method, mistake in (("lower", LETTER_CASE), ("strip", NOT_STRIPPED)):
                tidied = file.put_first(function, f"{name} = {name}.{method}()")
                yield file.edit(function, mistake, POSSIBLE, tidied)


def conversions(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent, text = file.parent[node], file.of(node)
    match parent:
        case ast.For(iter=used) | ast.comprehension(iter=used) if used is node:
            if text in scope.parameters:
                yield file.replace(node, f"{text}.split()", NOT_SPLIT, POSSIBLE)
                yield file.replace(node, f"str({text})", NUMBER_FOR_TEXT, POSSIBLE)
        case ast.Attribute(attr="count") if text in scope.parameters and "split(" in file.text:
            yield file.replace(node, f"{text}.split()", NOT_SPLIT, POSSIBLE)
        case ast.Attribute(attr="append") if _starts_as_text(scope, text):
            match call := file.parent[parent], file.parent.get(call):
                case ast.Call(args=[item]), ast.Expr() as statement:
                    added = f"{text} += {file.of(item)}"
                    yield file.replace(statement, added, UNCHANGEABLE, COMMON)
        case ast.Return() if any(
            called(each.value) == "str" for each in scope.assignments.get(text, ())
        ):
            yield file.replace(node, f"int({text})", TEXT_FOR_NUMBER, LIKELY)
        case ast.Call(ast.Name("sum"), [items]) if items is node and _GIVES_TEXT.search(file.text):
            yield file.replace(node, f"map(int, {text})", TEXT_FOR_NUMBER, LIKELY)
        case ast.Call(ast.Name("len"), [items]) if items is node and f"str({text})" in file.text:
            yield file.replace(node, f"str({text})", NUMBER_FOR_TEXT, LIKELY)
        case ast.Compare(left, _, [right]) if node is left and whole_number(right) is not None:
            if _GIVES_TEXT.search(file.text) and file.is_read(node):
                yield file.replace(node, f"int({text})", TEXT_FOR_NUMBER, POSSIBLE)
        case ast.Return() if _starts_as_text(scope, text):
            yield file.replace(node, f"{text}.strip()", NOT_STRIPPED, LIKELY)
        case ast.Return() if whole_number(node) is not None and _builds_text(scope):
            yield file.replace(node, f'"{text}"', NUMBER_FOR_TEXT, LIKELY)
        case ast.Call(ast.Attribute(attr="join"), [items]) if items is node:
            yield file.replace(node, f"map(str, {text})", NUMBER_FOR_TEXT, LIKELY)
        case ast.Call(ast.Name("str"), [_]) if _makes_list(scope, node):
            for between in ("", " "):
                yield file.replace(parent, f'"{between}".join({text})', NOT_JOINED, COMMON)
        case ast.Return() if _makes_list(scope, node):
            for between in ("", " "):
                yield file.replace(node, f'"{between}".join({text})', NOT_JOINED, POSSIBLE)
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right) if file.is_read(
            node
        ) or called(node) in ("round", "len", "sum", "min", "max"):
            other = right if node is left else left
            if _has_text(scope, other) and not _starts_as_text(scope, text):
                yield file.replace(node, f"str({text})", NUMBER_FOR_TEXT, LIKELY)
            elif _GIVES_TEXT.search(file.text) and text not in scope.sequences:
                yield file.replace(node, f"int({text})", TEXT_FOR_NUMBER, POSSIBLE)


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _starts_as_text(scope: Scope, name: str) -> bool:
    return any(_is_text(each.value) for each in scope.assignments.get(name, ()))


def _builds_text(scope: Scope) -> bool:
    return any(_starts_as_text(scope, name) for name in scope.assignments)


def _has_text(scope: Scope, node: ast.expr) -> bool:
    return any(_is_text(each) or _starts_as_text(scope, name_of(each)) for each in ast.walk(node))


def _makes_list(scope: Scope, node: ast.expr) -> bool:
    values = [node, *(each.value for each in scope.assignments.get(name_of(node), ()))]
    return any(
        isinstance(each, ast.List | ast.ListComp)
        or called(each) in ("list", "split", "sorted", "reversed")
        for each in values
    )
