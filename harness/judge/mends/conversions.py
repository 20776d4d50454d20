"""Edits that give a value the type that its place needs, where a run has shown that they differ."""

import ast
from collections.abc import Iterator

from harness.judge.mends.calls import TEXT_FOR_NUMBER
from harness.judge.mends.parsed import LIKELY, POSSIBLE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mends.sequences import ITEM_OR_LIST, LIST_OR_LENGTH, WHOLE_FOR_PART, WRONG_TYPE
from harness.judge.mends.text import NOT_JOINED, NUMBER_FOR_TEXT
from harness.judge.mistake import Mistake
from harness.model.samples import LONGEST_RECORD, UNKNOWN
from harness.model.values import show


def conversions(file: Parsed, scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    if not (checker := file.checker(statement)).types:
        return
    for node in (each for each in checker.clashes(statement) if each in file.parent):
        for text, mistake, oddness in _converted(file, node, checker.type_of(node)):
            edit = file.replace(node, text, mistake, oddness)
            if file.clashes_added(edit) < 0:
                yield edit
        if isinstance(statement, ast.Assign) and isinstance(node, ast.Constant | ast.List):
            for kind in checker.results:
                yield file.replace(node, show(type(kind)()), WRONG_TYPE, LIKELY)


def _converted(file: Parsed, node: ast.expr, kind: object) -> Iterator[tuple[str, Mistake, int]]:
    text, atom = file.of(node), file.atom(node)
    is_written_out = isinstance(node, ast.Constant | ast.List | ast.Tuple)
    if kind is not UNKNOWN and kind is not None:
        yield f"[{text}]", ITEM_OR_LIST, POSSIBLE
    match kind:
        case bool():
            pass
        case int() | float():
            yield (f'"{text}"' if is_written_out else f"str({text})"), NUMBER_FOR_TEXT, LIKELY
        case str() if not is_written_out:
            yield f"int({text})", TEXT_FOR_NUMBER, LIKELY
            yield f"len({text})", LIST_OR_LENGTH, LIKELY
        case list() | tuple() | set() | dict() if not is_written_out:
            yield f"len({text})", LIST_OR_LENGTH, POSSIBLE
            yield f"list({text})", WRONG_TYPE, LIKELY
            yield f"tuple({text})", WRONG_TYPE, LIKELY
            for between in ("", " "):
                yield f'"{between}".join({text})', NOT_JOINED, LIKELY
            is_record = type(kind) is tuple and len(kind) <= LONGEST_RECORD
            for place in range(len(kind)) if is_record else ():
                yield f"{atom}[{place}]", WHOLE_FOR_PART, LIKELY
    if isinstance(node, ast.List | ast.Tuple) and node.elts:
        items = ", ".join(map(file.of, node.elts))
        yield f"[{items}]", WRONG_TYPE, LIKELY
        yield f"({items}{',' * (len(node.elts) == 1)})", WRONG_TYPE, LIKELY
