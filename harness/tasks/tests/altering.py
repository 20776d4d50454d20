"""Changes the answers that a test file expects, and nothing that it asks.

Right code must never pass both versions of a test. So a value is changed only where it is plainly
used for nothing but one side of an equality that the test always reaches.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from harness.source.nodes import Function, assigned, called, find, name_of
from harness.source.parsing import parse_whole
from harness.tasks.tests.tampering import WATCHER, is_equality

Table = ast.List | ast.Tuple
Setting = Function | ast.Assign | ast.For  # each gives a variable its value


@dataclass(frozen=True)
class Altered:
    text: str
    changed: set[int]  # the lines of the assertions that now expect something else
    added: set[int]  # those of an `assert False`, which ends each test that has no such assertion


def altered(source: bytes) -> Altered:
    module = parse_whole(source)
    changed: list[ast.stmt] = []
    added: list[ast.stmt] = []
    for test in (node for node in ast.walk(module) if isinstance(node, Function)):
        if not test.name.startswith("test") or find(ast.Return, test):
            continue
        if own := [node for node in [*_always_run(test.body)] if _alter(node, test, module)]:
            changed += own
        else:
            added.append(ast.Assert(ast.Constant(False)))
            test.body.append(added[-1])
    text = ast.unparse(module)
    statements = zip(find(ast.stmt, module), find(ast.stmt, parse_whole(text)), strict=True)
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
    sides = [
        side.args[0]
        if isinstance(side, ast.Call) and called(side) == "approx" and side.args
        else side
        for side in (right, left)
    ]
    if any(change_value(side, is_exact) for side in sides):
        return True
    # A variable may be in the assertion's message too.
    spare = {*find(ast.Name, statement)} - {*find(ast.Name, left, right)} | {*sides}
    settings = []
    for name in (side.id for side in sides if isinstance(side, ast.Name)):
        uses = [n for n in find(ast.Name, *test.body) if n.id == name and n not in spare]
        if setting := _setting(name, uses, test):
            if [value for value in _values(name, setting, module) if change_value(value, is_exact)]:
                return True
            settings.append((name, setting))
    if settings:  # its value is worked out or read, so it is changed as the test runs
        name, setting = min(settings, key=lambda pair: pair[1].lineno)
        unlike = f"globals()[{WATCHER!r}].unlike"
        if isinstance(setting, ast.Assign):
            setting.value = ast.Call(ast.parse(unlike, mode="eval").body, [setting.value], [])
        else:
            setting.body[:0] = ast.parse(f"{name} = {unlike}({name})").body
    return bool(settings)


def _setting(name: str, uses: list[ast.Name], test: Function) -> Setting | None:
    """What gives the variable its value, if `uses` are no more than that."""
    if not uses and name in (argument.arg for argument in test.args.args):
        return test
    for node in find(ast.stmt, test) if len(uses) == 1 else ():
        if isinstance(node, ast.Assign) and node.targets == uses:
            return node
        if isinstance(node, ast.For) and uses[0] in find(ast.Name, node.target):
            return node
    return None


def _values(name: str, setting: Setting, module: ast.Module) -> list[ast.expr]:
    """The expressions that the variable is set to, where they are written out."""
    if isinstance(setting, ast.Assign):
        return [setting.value]
    if isinstance(setting, ast.For):
        columns = [*map(name_of, getattr(setting.target, "elts", ()))]
        return _column(name, columns, setting.iter, module)
    for decorator in setting.decorator_list:
        match decorator:
            case ast.Call(_, [names, rows, *_], keywords) if called(decorator) == "parametrize":
                texts = [str(each.value) for each in find(ast.Constant, names)]
                columns = ",".join(texts).replace(",", " ").split()
                if name in columns and "indirect" not in [each.arg for each in keywords]:
                    return _column(name, columns, rows, module)
    return []


def _column(name: str, columns: list[str], rows: ast.expr, module: ast.Module) -> list[ast.expr]:
    if isinstance(rows, ast.Name):
        if sum(each.id == rows.id for each in find(ast.Name, module)) != 2:  # another test's too
            return []
        rows = assigned(find(ast.stmt, module)).get(rows.id, rows)
    found = []
    for row in (
        rows.elts if isinstance(rows, Table) and name in columns and len(columns) > 1 else ()
    ):
        is_param = isinstance(row, ast.Call) and called(row) == "param"
        cells = getattr(row, "args" if is_param else "elts", ())
        if len(cells) == len(columns):
            found.append(cells[columns.index(name)])
    return found


def change_value(node: ast.expr, is_exact: bool) -> bool:
    """Changes the last value that is written out in it. False if there is none."""
    match node:
        case ast.Constant(bool(value)):
            node.value = not value
        case ast.Constant(int(value) | float(value)):
            node.value = value + 1 if is_exact else 1000 * value + 1_000_003
        case ast.Constant(str(value)):
            node.value = f"{value}x"
        case ast.UnaryOp(ast.USub(), inner):
            return change_value(inner, is_exact)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(_, items):
            return any(change_value(item, is_exact) for item in reversed(items))
        case _:
            return False
    return True
