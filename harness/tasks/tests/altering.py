"""Changes the answers that a test file expects, and nothing that it asks.

Right code must never pass both versions of a test. So a value is changed only where it is plainly
used for nothing but one side of an equality that the test always reaches.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from harness.source.nodes import Function, assigned, called, find, name_of
from harness.source.parsing import ANY_SIZE, parse
from harness.tasks.tests.tampering import is_equality

Table = ast.List | ast.Tuple


@dataclass(frozen=True)
class Altered:
    text: str
    changed: set[int]  # the lines of the assertions that now expect something else
    added: set[int]  # those of an `assert False`, which ends each test that has no such assertion


def altered(source: bytes) -> Altered:
    module = parse(source, ANY_SIZE) or ast.Module([], [])
    changed: list[ast.stmt] = []
    added: list[ast.stmt] = []
    for test in (node for node in ast.walk(module) if isinstance(node, Function)):
        if not test.name.startswith("test") or find(ast.Return, test):
            continue
        if own := [node for node in _always_run(test.body) if _alter(node, test, module)]:
            changed += own
        else:
            added.append(ast.Assert(ast.Constant(False)))
            test.body.append(added[-1])
    text = ast.unparse(module)
    statements = zip(find(ast.stmt, module), find(ast.stmt, parse(text, ANY_SIZE)), strict=True)
    lines = {old: new.lineno for old, new in statements}
    return Altered(text, {lines[node] for node in changed}, {lines[node] for node in added})


def _always_run(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        is_left_early = any(isinstance(each, ast.Break | ast.Continue) for each in ast.walk(node))
        if isinstance(node, ast.For | ast.With | ast.AsyncWith) and not is_left_early:
            yield from _always_run(node.body)
        else:
            yield node


def _alter(statement: ast.stmt, test: Function, module: ast.Module) -> bool:
    """Whether it is an assertion, and what it expects has now been changed."""
    match statement:
        case ast.Assert(ast.Compare(left, [ast.Eq() | ast.Is()], [right])):
            is_exact = "approx" not in (called(left), called(right))
        case ast.Assert(ast.Call(function, [left, right])) if name_of(function) == "isclose":
            is_exact = False
        case ast.Assert(
            ast.Compare(
                ast.Call(ast.Name("abs"), [ast.BinOp(left, ast.Sub(), right)]),
                [ast.Lt() | ast.LtE()],
            )
        ):
            is_exact = False
        case ast.Expr(ast.Call(function, [left, right, *_])) if (
            is_equality(name_of(function)) or name_of(function) == "assertIs"
        ):
            is_exact = "Almost" not in name_of(function)
        case _:
            return False
    for side in (right, left):
        if isinstance(side, ast.Call) and called(side) == "approx" and side.args:
            side = side.args[0]
        values = [side]
        if isinstance(side, ast.Name):
            asked = {*find(ast.Name, left, right)} - {side}
            spare = {*find(ast.Name, statement)} - asked  # it may be in the message too
            uses = [n for n in find(ast.Name, *test.body) if n.id == side.id and n not in spare]
            values = _values(side.id, uses, test, module)
        if [value for value in values if _change(value, is_exact)]:
            return True
    return False


def _values(name: str, uses: list[ast.Name], test: Function, module: ast.Module) -> list[ast.expr]:
    """What the name is given, if `uses` are no more than that: in the test, or by its table."""
    if not uses:
        for decorator in test.decorator_list:
            match decorator:
                case ast.Call(_, [names, rows, *_], keywords) if called(decorator) == "parametrize":
                    texts = [str(each.value) for each in find(ast.Constant, names)]
                    columns = ",".join(texts).replace(",", " ").split()
                    if name in columns and "indirect" not in [each.arg for each in keywords]:
                        return _column(name, columns, rows, module)
    elif len(uses) == 1:
        for node in find(ast.stmt, test):
            match node:
                case ast.Assign([target], value) if target is uses[0]:
                    return [value]
                case ast.For(ast.Tuple(targets), rows) if uses[0] in targets:
                    return _column(name, [*map(name_of, targets)], rows, module)
    return []


def _column(name: str, columns: list[str], rows: ast.expr, module: ast.Module) -> list[ast.expr]:
    if isinstance(rows, ast.Name):
        if sum(each.id == rows.id for each in find(ast.Name, module)) != 2:  # another test's too
            return []
        rows = assigned(find(ast.stmt, module)).get(rows.id, rows)
    found = []
    for row in rows.elts if isinstance(rows, Table) and len(columns) > 1 else ():
        is_param = isinstance(row, ast.Call) and called(row) == "param"
        cells = getattr(row, "args" if is_param else "elts", ())
        if len(cells) == len(columns):
            found.append(cells[columns.index(name)])
    return found


def _change(node: ast.expr, is_exact: bool) -> bool:
    """Changes the last value that is written out in it. False if there is none."""
    match node:
        case ast.Constant(bool(value)):
            node.value = not value
        case ast.Constant(int(value) | float(value)):
            node.value = value + 1 if is_exact else 1000 * value + 1_000_003
        case ast.Constant(str(value)):
            node.value = f"{value}x"
        case ast.UnaryOp(ast.USub(), inner):
            return _change(inner, is_exact)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(_, items):
            return any(_change(item, is_exact) for item in reversed(items))
        case _:
            return False
    return True
