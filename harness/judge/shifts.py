"""Finds where code moves every item of a list along, as `pop(0)` does.

That takes linear time, but so little for each item that no size we can afford to time shows it.
"""

import ast
from collections.abc import Iterator

from harness.judge.source import Source
from harness.model.words import brief, say_line

INSORTS = ("insort", "insort_left", "insort_right")


def shift_doubt(source: Source) -> str | None:
    """It is only a doubt, since the list may stay short, or be a deque."""
    for file, node in _shifts(source):
        where = say_line(file, node.lineno, source.code.origins)
        return (
            f"On a list, `{brief(ast.unparse(node), 60)}` at {where} moves every later item. That "
            f"is too quick to time, but may make it slower than {source.part.within}."
        )
    return None


def _shifts(source: Source) -> Iterator[tuple[str, ast.expr | ast.stmt]]:
    nodes = [(file, node) for file, statement in source.used for node in ast.walk(statement)]
    defined = {node.name for _, node in nodes if isinstance(node, ast.FunctionDef)}
    for file, node in nodes:
        if isinstance(node, ast.expr | ast.stmt) and _is_shift(node, "insert" in defined):
            yield file, node


def _is_shift(node: ast.AST, has_own_insert: bool) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr="pop"), [place]):
            return _is_front(place)
        case ast.Call(ast.Attribute(attr="insert"), [place, _]):
            return _is_front(place) or not has_own_insert
        case ast.Call(ast.Attribute(attr="remove"), [ast.Subscript(slice=place)]):
            return _is_front(place)
        case ast.Call(ast.Attribute(attr=name) | ast.Name(name)):
            return name in INSORTS
        case ast.Subscript(slice=place, ctx=ast.Del()):
            return _is_front(place)
        case ast.Subscript(slice=ast.Slice(upper=ast.Constant(0 | 1)) as place, ctx=ast.Store()):
            return _is_front(place)
    return False


def _is_front(place: ast.expr) -> bool:
    match place:
        case ast.Constant(0) | ast.Slice(None | ast.Constant(0), ast.Constant()):
            return True
    return False
