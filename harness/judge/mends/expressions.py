"""Edits within an expression: its operators, constants, order, bounds and copies."""

import ast
from collections.abc import Iterator
from itertools import combinations

from harness.judge.mends.scope import Scope
from harness.judge.mends.source import (
    COMMON,
    LIKELY,
    POSSIBLE,
    RARE,
    Edit,
    Source,
    called,
    whole_number,
)

# What may have been meant instead of each operator: first the likely, then the possible.
_OPERATORS: dict[type[ast.AST], tuple[tuple[str, ...], tuple[str, ...]]] = {
    ast.Lt: (("<=", ">"), (">=", "==", "!=")),
    ast.LtE: (("<", ">="), (">", "==")),
    ast.Gt: ((">=", "<"), ("<=", "==", "!=")),
    ast.GtE: ((">", "<="), ("<", "==")),
    ast.Eq: (("!=", ">=", "<="), (">", "<", "in")),
    ast.NotEq: (("==",), (">", "<")),
    ast.Is: (("==", "is not"), ()),
    ast.IsNot: (("!=", "is"), ()),
    ast.In: (("not in", "=="), ()),
    ast.NotIn: (("in", "!="), ()),
    ast.And: (("or",), ()),
    ast.Or: (("and",), ()),
    ast.Add: (("-",), ("*",)),
    ast.Sub: (("+",), ()),
    ast.Mult: ((), ("+", "//", "/")),
    ast.Div: (("//",), ("*", "%")),
    ast.FloorDiv: (("/", "%"), ("*",)),
    ast.Mod: (("//",), ()),
    ast.Pow: (("*",), ()),
    ast.BitXor: (("**",), ("|", "&")),
    ast.BitAnd: (("|", "and"), ()),
    ast.BitOr: (("&", "or"), ()),
    ast.LShift: ((">>",), ()),
    ast.RShift: (("<<",), ()),
}
_VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp)


def expression_edits(source: Source, scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes:
        if isinstance(node, ast.AugAssign):
            for text, oddness in _instead_of(node.op):
                yield source.between(node.target, node.value, f"{text}=", oddness)
        if not isinstance(node, ast.expr):
            continue
        yield from _operators(source, node)
        yield from _constants(source, scope, node)
        yield from _orders(source, node)
        yield from _calls(source, node)
        yield from _items(source, scope, node)
        yield from _conditions(source, scope, node)
        yield from _sequences(source, scope, node)
        if _may_be_a_number(source, scope, node):
            yield from _numbers(source, scope, node)


def _instead_of(operator: ast.AST) -> list[tuple[str, int]]:
    likely, possible = _OPERATORS.get(type(operator), ((), ()))
    return [(text, COMMON) for text in likely] + [(text, POSSIBLE) for text in possible]


def _operators(source: Source, node: ast.expr) -> Iterator[Edit]:
    """Another operator, or one operand without the rest."""
    operators: list[ast.AST]
    match node:
        case ast.Compare():
            operands, operators = [node.left, *node.comparators], [*node.ops]
        case ast.BinOp():
            operands, operators = [node.left, node.right], [node.op]
        case ast.BoolOp():
            operands, operators = node.values, [node.op] * (len(node.values) - 1)
        case ast.UnaryOp():
            yield source.replace(node, source.of(node.operand), LIKELY)
            return
        case ast.IfExp():
            operands, operators = [node.body, node.orelse], []
        case _:
            return
    for left, operator, right in zip(operands, operators, operands[1:], strict=False):
        for text, oddness in _instead_of(operator):
            yield source.between(left, right, text, oddness)
    if not isinstance(node, ast.Compare):
        off_by_one = whole_number(operands[-1]) == 1
        for kept in operands:
            if not isinstance(kept, ast.Constant):
                yield source.replace(node, source.of(kept), COMMON if off_by_one else POSSIBLE)
    if len(operands) > 2:
        yield source.edit(node, POSSIBLE, (source.start(node), source.start(operands[1]), ""))
        yield source.edit(node, POSSIBLE, (source.end(operands[-2]), source.end(node), ""))
    if isinstance(node, ast.BinOp):  # forgotten brackets, as in `low + high // 2`
        if isinstance(node.right, ast.BinOp):
            yield _bracketed(source, node.left, node.right.left)
        if isinstance(node.left, ast.BinOp):
            yield _bracketed(source, node.left.right, node.right)


def _bracketed(source: Source, first: ast.expr, last: ast.expr) -> Edit:
    start, end = source.start(first), source.end(last)
    return source.edit(first, POSSIBLE, (start, start, "("), (end, end, ")"))


def _constants(source: Source, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    number = whole_number(node)
    if number is not None and whole_number(source.parent[node]) is None:
        for other in dict.fromkeys((number + 1, number - 1, 0, 1, -number)):
            yield source.replace(node, str(other), LIKELY if abs(other - number) == 1 else POSSIBLE)
        if isinstance(source.parent[node], ast.Assign):  # where a search for the best starts
            yield source.replace(node, 'float("inf")', POSSIBLE)
            yield source.replace(node, 'float("-inf")', POSSIBLE)
    match node:
        case ast.Constant(value=bool(value)):
            yield source.replace(node, str(not value), COMMON)
        case ast.Constant(value=str(value)):
            written = source.of(node)
            if value in ("True", "False", "None") or value.isdecimal():
                yield source.replace(node, value, LIKELY)
            if value in ("inf", "-inf"):
                yield source.replace(node, written.replace("inf", "-inf").replace("--", ""), COMMON)
            if "\\" not in written:
                for text in (written.lower(), written.upper(), written.title(), '""', '" "'):
                    yield source.replace(node, text, POSSIBLE)
            for each in scope.nodes:
                if isinstance(each, ast.Constant) and isinstance(each.value, str):
                    yield source.replace(node, source.of(each), POSSIBLE)
        case ast.Tuple(elts=[], ctx=ast.Load()):
            yield source.replace(node, "[]", LIKELY)
        case ast.List(elts=[], ctx=ast.Load()):
            yield source.replace(node, "()", POSSIBLE)
        case ast.Dict(keys=[]):
            yield source.replace(node, "set()", POSSIBLE)


def _orders(source: Source, node: ast.expr) -> Iterator[Edit]:
    """Two things the wrong way round."""
    pair: list[ast.expr] = []
    match node:
        case ast.Call() if called(node) not in ("min", "max"):
            pair = node.args
        case ast.Tuple() | ast.List():
            pair = node.elts
        case ast.BinOp(op=ast.Add()) if whole_number(node.right) is not None:
            return
        case ast.BinOp() if not isinstance(node.op, ast.Mult):
            pair = [node.left, node.right]
        case ast.BoolOp():
            pair = node.values
        case ast.IfExp():
            pair = [node.body, node.orelse]
        case ast.Subscript(value=ast.Subscript() as row):
            pair = [row.slice, node.slice]
        case ast.Slice(lower=ast.expr() as bound, upper=None, step=None):
            yield source.replace(node, f":{source.of(bound)}", POSSIBLE)
        case ast.Slice(lower=None, upper=ast.expr() as bound, step=None):
            yield source.replace(node, f"{source.of(bound)}:", POSSIBLE)
    if len(pair) <= 4:  # a longer one is data
        for one, other in combinations(pair, 2):
            yield source.swap(one, other, LIKELY)


def _calls(source: Source, node: ast.expr) -> Iterator[Edit]:
    parent = source.parent[node]
    is_read = isinstance(getattr(node, "ctx", None), ast.Load)
    if isinstance(node, ast.Attribute) and is_read and getattr(parent, "func", None) is not node:
        oddness = COMMON if isinstance(parent, ast.Expr) else RARE
        yield source.replace(node, f"{source.of(node)}()", oddness)
    if not isinstance(node, ast.Call):
        return
    name, function, close = called(node), source.of(node.func), source.end(node) - 1
    arguments = [source.of(each) for each in node.args]
    if len(arguments) == 1 and not node.keywords and isinstance(node.func, ast.Name):
        yield source.replace_operand(node, arguments[0], POSSIBLE)
        yield source.replace(node, f"{function}[{arguments[0]}]", RARE)
    every = arguments + [source.of(each) for each in node.keywords]
    if len(every) > 1 or name in ("input", "pop", "split", "strip"):
        for index in range(len(every)):
            rest = ", ".join(every[:index] + every[index + 1 :])
            yield source.replace(node, f"{function}({rest})", POSSIBLE)
    if name in ("sort", "sorted"):
        yield source.edit(node, COMMON, (close, close, ", " * bool(every) + "reverse=True"))
    if name == "pop" and not every:
        yield source.edit(node, COMMON, (close, close, "0"))
    if name == "input":
        yield source.replace(node, f"int({source.of(node)})", LIKELY)
    if name == "range" and 1 <= len(arguments) <= 3:
        yield from _ranges(source, node, arguments)


def _ranges(source: Source, node: ast.Call, bounds: list[str]) -> Iterator[Edit]:
    if len(bounds) == 1:
        yield source.replace(node, f"range(1, {bounds[0]})", LIKELY)
        yield source.replace(node, f"range(1, {_plus(source, node.args[0], 1)})", LIKELY)
        yield source.replace(node, f"range(len({bounds[0]}))", POSSIBLE)
        return
    step = whole_number(node.args[2]) if len(bounds) == 3 else 1
    if step in (1, -1):
        first, stop = (_plus(source, bound, -step) for bound in (node.args[1], node.args[0]))
        backwards = f"{first}, {stop}" + ", -1" * (step == 1)
        yield source.replace(node, f"range({backwards})", COMMON)
        both = ", ".join([first, stop][::-1] + bounds[2:])
        yield source.replace(node, f"range({both})", POSSIBLE)
    if len(bounds) == 2:
        yield source.replace(node, f"range({', '.join(bounds)}, -1)", LIKELY)


def _plus(source: Source, node: ast.expr, amount: int) -> str:
    """The text of `node + amount`, as a person would write it."""
    if (number := whole_number(node)) is not None:
        return str(number + amount)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        last = whole_number(node.right)
        if last is not None:
            amount += last if isinstance(node.op, ast.Add) else -last
            node = node.left
    text = source.of(node) if isinstance(node, ast.BinOp) else source.atom(node)
    return f"{text} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else text


def _may_be_a_number(source: Source, scope: Scope, node: ast.expr) -> bool:
    parent = source.parent[node]
    if not isinstance(node, _VALUES) or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return False
    if isinstance(parent, ast.Attribute | ast.Expr | ast.For | ast.comprehension | ast.BoolOp):
        return False
    if isinstance(parent, ast.Subscript | ast.Call) and node is next(ast.iter_child_nodes(parent)):
        return False
    return source.of(node) not in scope.sequences and node is not getattr(parent, "test", None)


def _numbers(source: Source, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """Off by one, the wrong sign, or not wrapped round."""
    parent = source.parent[node]
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub):
        return  # the whole sum is edited instead
    is_index = isinstance(parent, ast.Subscript | ast.Slice) or called(parent) == "range"
    is_result = isinstance(parent, ast.Return | ast.Assign)
    for amount in (1, -1):
        oddness = LIKELY if is_index or is_result else POSSIBLE
        yield source.replace_operand(node, _plus(source, node, amount), oddness)
    if not is_index:
        yield source.replace(node, f"-{source.atom(node)}", POSSIBLE if is_result else RARE)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield source.replace(node, f"abs({source.of(node)})", RARE)
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    if is_sum or isinstance(parent, ast.Subscript):
        for length in _lengths(source, scope, parent):
            wrapped = f"{source.atom(node)} % {length}"
            yield source.replace_operand(node, wrapped, POSSIBLE if is_sum else RARE)


def _lengths(source: Source, scope: Scope, parent: ast.AST) -> list[str]:
    """What an index might have to wrap round at."""
    found = []
    for node in scope.nodes:
        match node:
            case ast.BinOp(op=ast.Mod()):
                found.append(source.atom(node.right))
            case ast.Assign(targets=[target]) if called(node.value) == "len":
                found.append(source.of(target))
    if isinstance(parent, ast.Subscript):
        found.append(f"len({source.of(parent.value)})")
    for node in source.nodes:  # and those that every method can see
        if isinstance(node, ast.Attribute) and source.of(node).startswith("self."):
            use = source.parent[node]
            if called(use) == "len" or isinstance(use, ast.Subscript):
                found.append(f"len({source.of(node)})")
            elif isinstance(use, ast.Assign) and called(use.value) == "len":
                found.append(source.of(node))
    found += [f"len({name})" for name in sorted(scope.sequences)]
    return list(dict.fromkeys(found))[:5]  # the nearest few


def _items(source: Source, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """An item taken for the whole, or the whole for an item."""
    parent = source.parent[node]
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        yield source.replace(node, source.of(node.value), POSSIBLE)
        yield source.replace_operand(node, source.of(node.slice), RARE)
    if isinstance(node, ast.List | ast.Tuple) and len(node.elts) == 1:
        yield source.replace_operand(node, source.of(node.elts[0]), POSSIBLE)
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        sides = [node.left, *node.comparators]
        if all(isinstance(side, ast.Name | ast.Subscript) for side in sides):
            for index in ("[0]", "[1]"):
                ends = [(source.end(side), source.end(side), index) for side in sides]
                yield source.edit(node, LIKELY, *ends)
                yield from (source.edit(node, POSSIBLE, end) for end in ends)
    if not isinstance(node, ast.Name | ast.Subscript) or not isinstance(node.ctx, ast.Load):
        return
    text = source.of(node)
    if isinstance(getattr(parent, "op", None), ast.Add) and whole_number(parent) is None:
        yield source.replace(node, f"[{text}]", POSSIBLE)
        yield source.replace(node, f"({text},)", RARE)
    if isinstance(parent, ast.Compare | ast.BinOp) and text in scope.sequences:
        yield source.replace(node, f"len({text})", POSSIBLE)
    if isinstance(node, ast.Name) and _may_be_a_number(source, scope, node):
        for sequence in sorted(scope.sequences):
            yield source.replace(node, f"{sequence}[{text}]", RARE)


def _conditions(source: Source, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent = source.parent[node]
    is_test = node is getattr(parent, "test", None) or isinstance(parent, ast.BoolOp)
    if isinstance(node, ast.Compare):
        # `== []` is false for an empty tuple or string, and `== 0` for any sequence.
        empty = source.of(node.comparators[0]) in ("[]", "()", '""', "''", "None", "0")
        if empty and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            test = "== 0" if isinstance(node.ops[0], ast.Eq) else "> 0"
            yield source.replace(node, f"len({source.of(node.left)}) {test}", COMMON)
    elif is_test and not isinstance(node, ast.UnaryOp | ast.Constant):
        yield source.replace(node, f"not {source.atom(node)}", LIKELY)
        if isinstance(node, ast.Name | ast.Attribute):  # 0 is false too
            yield source.replace(node, f"{source.of(node)} is not None", POSSIBLE)
    elif is_test and isinstance(node, ast.UnaryOp):
        yield source.replace(node, f"{source.of(node.operand)} is None", POSSIBLE)
    if isinstance(node, ast.Compare) and isinstance(parent, ast.If | ast.While):
        indexed = (each.value for each in ast.walk(node) if isinstance(each, ast.Subscript))
        for name in dict.fromkeys(source.of(each) for each in indexed):
            if name in scope.sequences:
                yield source.replace(node, f"{name} and {source.of(node)}", POSSIBLE)
                yield source.replace(node, f"not {name} or {source.of(node)}", POSSIBLE)


def _sequences(source: Source, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """Shared where it should be copied, gone through backwards, or of the wrong type."""
    parent, text = source.parent[node], source.of(node)
    match node:
        case (
            ast.BinOp(left=ast.List(elts=[row]), op=ast.Mult(), right=count)
            | ast.BinOp(left=count, op=ast.Mult(), right=ast.List(elts=[row]))
        ) if not isinstance(row, ast.Constant):
            rows = f"[{source.of(row)} for _ in range({source.of(count)})]"
            yield source.replace(node, rows, COMMON)
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        if called(node) == "reversed":
            return
        yield source.replace(node, f"reversed({text})", LIKELY)
        if called(node) == "len":
            yield source.replace(node, f"range({text})", COMMON)
        elif isinstance(node, ast.Name | ast.Attribute):
            for form in ("list({})", "range(len({}))", "range({})", "enumerate({})", "{}[1:]"):
                yield source.replace(node, form.format(text), POSSIBLE)
    elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        is_kept = isinstance(parent, ast.Assign | ast.Return) or (
            isinstance(parent, ast.Call) and node in parent.args and called(parent) != "len"
        )
        if is_kept and isinstance(node.ctx, ast.Load):
            oddness = LIKELY if text in scope.sequences else RARE
            yield source.replace(node, f"{text}.copy()", oddness)
    if isinstance(parent, ast.Return) and isinstance(node, _VALUES):
        oddness = POSSIBLE if text in scope.sequences else RARE
        for form in ("{1}[::-1]", "list({0})", "tuple({0})"):
            yield source.replace(node, form.format(text, source.atom(node)), oddness)
