"""Edits within an expression: its operators, constants, order, bounds and copies."""

import ast
from collections.abc import Iterator
from itertools import combinations

from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, RARE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.source.nodes import called, find, whole_number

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


def expression_edits(file: Parsed, scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes:
        if isinstance(node, ast.AugAssign):
            for text, oddness in _instead_of(node.op):
                yield file.between(node.target, node.value, f"{text}=", oddness)
        if not isinstance(node, ast.expr):
            continue
        yield from _operators(file, node)
        yield from _constants(file, scope, node)
        yield from _orders(file, node)
        yield from _calls(file, node)
        yield from _items(file, scope, node)
        yield from _conditions(file, scope, node)
        yield from _sequences(file, scope, node)
        if _may_be_a_number(file, scope, node):
            yield from _numbers(file, scope, node)


def _instead_of(operator: ast.AST) -> list[tuple[str, int]]:
    likely, possible = _OPERATORS.get(type(operator), ((), ()))
    return [(text, COMMON) for text in likely] + [(text, POSSIBLE) for text in possible]


def _operators(file: Parsed, node: ast.expr) -> Iterator[Edit]:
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
            yield file.replace(node, file.of(node.operand), LIKELY)
            return
        case ast.IfExp():
            operands, operators = [node.body, node.orelse], []
        case _:
            return
    for left, operator, right in zip(operands, operators, operands[1:], strict=False):
        for text, oddness in _instead_of(operator):
            yield file.between(left, right, text, oddness)
    if not isinstance(node, ast.Compare):
        off_by_one = whole_number(operands[-1]) == 1
        for kept in operands:
            if not isinstance(kept, ast.Constant):
                yield file.replace(node, file.of(kept), COMMON if off_by_one else POSSIBLE)
    if len(operands) > 2:
        yield file.edit(node, POSSIBLE, (file.start(node), file.start(operands[1]), ""))
        yield file.edit(node, POSSIBLE, (file.end(operands[-2]), file.end(node), ""))
    if isinstance(node, ast.BinOp):  # forgotten brackets, as in `low + high // 2`
        if isinstance(node.right, ast.BinOp):
            yield _bracketed(file, node.left, node.right.left)
        if isinstance(node.left, ast.BinOp):
            yield _bracketed(file, node.left.right, node.right)


def _bracketed(file: Parsed, first: ast.expr, last: ast.expr) -> Edit:
    start, end = file.start(first), file.end(last)
    return file.edit(first, POSSIBLE, (start, start, "("), (end, end, ")"))


def _constants(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    number = whole_number(node)
    if number is not None and whole_number(file.parent[node]) is None:
        for other in dict.fromkeys((number + 1, number - 1, 0, 1, -number)):
            yield file.replace(node, str(other), LIKELY if abs(other - number) == 1 else POSSIBLE)
        if isinstance(file.parent[node], ast.Assign):  # where a search for the best starts
            yield file.replace(node, 'float("inf")', POSSIBLE)
            yield file.replace(node, 'float("-inf")', POSSIBLE)
    match node:
        case ast.Constant(value=bool(value)):
            yield file.replace(node, str(not value), COMMON)
        case ast.Constant(value=str(value)):
            written = file.of(node)
            if value in ("True", "False", "None") or value.isdecimal():
                yield file.replace(node, value, LIKELY)
            if value in ("inf", "-inf"):
                yield file.replace(node, written.replace("inf", "-inf").replace("--", ""), COMMON)
            if "\\" not in written:
                for text in (written.lower(), written.upper(), written.title(), '""', '" "'):
                    yield file.replace(node, text, POSSIBLE)
            constants = (each for each in scope.nodes if isinstance(each, ast.Constant))
            strings = dict.fromkeys(file.of(each) for each in constants if type(each.value) is str)
            for text in strings if len(strings) <= 6 else ():  # more are data
                yield file.replace(node, text, POSSIBLE)
        case ast.Tuple(elts=[], ctx=ast.Load()):
            yield file.replace(node, "[]", LIKELY)
        case ast.List(elts=[], ctx=ast.Load()):
            yield file.replace(node, "()", POSSIBLE)
            yield file.replace(node, "[0]", POSSIBLE)
        case ast.Dict(keys=[]):
            yield file.replace(node, "set()", POSSIBLE)


def _orders(file: Parsed, node: ast.expr) -> Iterator[Edit]:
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
            yield file.replace(node, f":{file.of(bound)}", POSSIBLE)
        case ast.Slice(lower=None, upper=ast.expr() as bound, step=None):
            yield file.replace(node, f"{file.of(bound)}:", POSSIBLE)
    if len(pair) <= 4:  # a longer one is data
        for one, other in combinations(pair, 2):
            yield file.swap(one, other, LIKELY)


def _calls(file: Parsed, node: ast.expr) -> Iterator[Edit]:
    if isinstance(node, ast.Attribute) and type(node.ctx) is ast.Load and not file.is_called(node):
        oddness = COMMON if isinstance(file.parent[node], ast.Expr) else RARE
        yield file.replace(node, f"{file.of(node)}()", oddness)
    if not isinstance(node, ast.Call):
        return
    name, function, close = called(node), file.of(node.func), file.end(node) - 1
    arguments = [file.of(each) for each in node.args]
    if len(arguments) == 1 and not node.keywords and isinstance(node.func, ast.Name):
        yield file.replace_operand(node, arguments[0], POSSIBLE)
        yield file.replace(node, f"{function}[{arguments[0]}]", RARE)
    every = arguments + [file.of(each) for each in node.keywords]
    if len(every) > 1 or name in ("input", "pop", "split", "strip"):
        for index in range(len(every)):
            rest = ", ".join(every[:index] + every[index + 1 :])
            yield file.replace(node, f"{function}({rest})", POSSIBLE)
    if name in ("sort", "sorted"):
        yield file.edit(node, COMMON, (close, close, ", " * bool(every) + "reverse=True"))
    if name == "pop" and not every:
        yield file.edit(node, COMMON, (close, close, "0"))
    if name == "input":
        yield file.replace(node, f"int({file.of(node)})", LIKELY)
    if name == "range" and 1 <= len(arguments) <= 3:
        yield from _ranges(file, node, arguments)


def _ranges(file: Parsed, node: ast.Call, bounds: list[str]) -> Iterator[Edit]:
    if len(bounds) == 1:
        yield file.replace(node, f"range(1, {bounds[0]})", LIKELY)
        yield file.replace(node, f"range(1, {_plus(file, node.args[0], 1)})", LIKELY)
        yield file.replace(node, f"range(len({bounds[0]}))", POSSIBLE)
        return
    step = whole_number(node.args[2]) if len(bounds) == 3 else 1
    if step in (1, -1):
        first, stop = (_plus(file, bound, -step) for bound in (node.args[1], node.args[0]))
        backwards = f"{first}, {stop}" + ", -1" * (step == 1)
        yield file.replace(node, f"range({backwards})", COMMON)
        both = ", ".join([first, stop][::-1] + bounds[2:])
        yield file.replace(node, f"range({both})", POSSIBLE)
    if len(bounds) == 2:
        yield file.replace(node, f"range({', '.join(bounds)}, -1)", LIKELY)


def _plus(file: Parsed, node: ast.expr, amount: int) -> str:
    """The text of `node + amount`, as a person would write it."""
    if (number := whole_number(node)) is not None:
        return str(number + amount)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        last = whole_number(node.right)
        if last is not None:
            amount += last if isinstance(node.op, ast.Add) else -last
            node = node.left
    text = file.of(node) if isinstance(node, ast.BinOp) else file.atom(node)
    return f"{text} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else text


def _may_be_a_number(file: Parsed, scope: Scope, node: ast.expr) -> bool:
    parent = file.parent[node]
    if not isinstance(node, _VALUES) or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return False
    if isinstance(parent, ast.Attribute | ast.Expr | ast.For | ast.comprehension | ast.BoolOp):
        return False
    if isinstance(parent, ast.Subscript | ast.Call) and node is next(ast.iter_child_nodes(parent)):
        return False
    return file.of(node) not in scope.sequences and node is not getattr(parent, "test", None)


def _numbers(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """Off by one, the wrong sign, too small, or not wrapped round."""
    parent = file.parent[node]
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub):
        return  # the whole sum is edited instead
    is_index = isinstance(parent, ast.Subscript | ast.Slice) or called(parent) == "range"
    is_result = isinstance(parent, ast.Return | ast.Assign)
    for amount in (1, -1):
        oddness = LIKELY if is_index or is_result else POSSIBLE
        yield file.replace_operand(node, _plus(file, node, amount), oddness)
    if not is_index:
        yield file.replace(node, f"-{file.atom(node)}", POSSIBLE if is_result else RARE)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield file.replace(node, f"abs({file.of(node)})", RARE)
    if is_result and isinstance(node, ast.BinOp):
        for least in (0, 1):
            yield file.replace(node, f"max({least}, {file.of(node)})", RARE)
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    if is_sum or isinstance(parent, ast.Subscript):
        for length in _lengths(file, scope, parent):
            wrapped = f"{file.atom(node)} % {length}"
            yield file.replace_operand(node, wrapped, POSSIBLE if is_sum else RARE)


def _lengths(file: Parsed, scope: Scope, parent: ast.AST) -> list[str]:
    """What an index might have to wrap round at."""
    found = []
    for node in scope.nodes:
        match node:
            case ast.BinOp(op=ast.Mod()):
                found.append(file.atom(node.right))
            case ast.Assign(targets=[target]) if called(node.value) == "len":
                found.append(file.of(target))
    if isinstance(parent, ast.Subscript):
        found.append(f"len({file.of(parent.value)})")
    for node in file.nodes:  # and those that every method can see
        if isinstance(node, ast.Attribute) and file.of(node).startswith("self."):
            use = file.parent[node]
            is_repeated = isinstance(getattr(use, "op", None), ast.Mult)
            if called(use) == "len" or isinstance(use, ast.Subscript) or is_repeated:
                found.append(f"len({file.of(node)})")
            elif isinstance(use, ast.Assign) and called(use.value) == "len":
                found.append(file.of(node))
    found += [f"len({name})" for name in sorted(scope.sequences)]
    return list(dict.fromkeys(found))[:5]  # the nearest few


def _items(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """An item taken for the whole, or the whole for an item."""
    parent = file.parent[node]
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        yield file.replace(node, file.of(node.value), POSSIBLE)
        yield file.replace_operand(node, file.of(node.slice), RARE)
    if isinstance(node, ast.List | ast.Tuple) and len(node.elts) == 1:
        yield file.replace_operand(node, file.of(node.elts[0]), POSSIBLE)
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        sides = [node.left, *node.comparators]
        if all(isinstance(side, ast.Name | ast.Subscript) for side in sides):
            for index in ("[0]", "[1]"):
                ends = [(file.end(side), file.end(side), index) for side in sides]
                yield file.edit(node, LIKELY, *ends)
                yield from (file.edit(node, POSSIBLE, end) for end in ends)
    if not isinstance(node, ast.Name | ast.Subscript) or not isinstance(node.ctx, ast.Load):
        return
    text = file.of(node)
    if isinstance(getattr(parent, "op", None), ast.Add) and whole_number(parent) is None:
        yield file.replace(node, f"[{text}]", POSSIBLE)
        yield file.replace(node, f"({text},)", RARE)
    if isinstance(parent, ast.Compare | ast.BinOp) and text in scope.sequences:
        yield file.replace(node, f"len({text})", POSSIBLE)
    if isinstance(node, ast.Name) and _may_be_a_number(file, scope, node):
        for sequence in sorted(scope.sequences):
            yield file.replace(node, f"{sequence}[{text}]", RARE)


def _conditions(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent = file.parent[node]
    tests = [getattr(parent, "test", None), *getattr(parent, "ifs", ())]
    is_test = node in tests or isinstance(parent, ast.BoolOp)
    if isinstance(node, ast.Compare):
        # `== []` is false for an empty tuple or string, and `== 0` for any sequence.
        empty = file.of(node.comparators[0]) in ("[]", "()", '""', "''", "None", "0")
        if empty and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            test = "== 0" if isinstance(node.ops[0], ast.Eq) else "> 0"
            yield file.replace(node, f"len({file.of(node.left)}) {test}", COMMON)
    elif is_test and not isinstance(node, ast.UnaryOp | ast.Constant):
        yield file.replace(node, f"not {file.atom(node)}", LIKELY)
        if isinstance(node, ast.Name | ast.Attribute):  # 0 is false too
            yield file.replace(node, f"{file.of(node)} is not None", POSSIBLE)
    elif is_test and isinstance(node, ast.UnaryOp):
        yield file.replace(node, f"{file.of(node.operand)} is None", POSSIBLE)
    if isinstance(node, ast.Compare) and isinstance(parent, ast.If | ast.While):
        for name in dict.fromkeys(file.of(each.value) for each in find(ast.Subscript, node)):
            if name in scope.sequences:
                yield file.replace(node, f"{name} and {file.of(node)}", POSSIBLE)
                yield file.replace(node, f"not {name} or {file.of(node)}", POSSIBLE)


def _sequences(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """Shared where it should be copied, gone through backwards, or of the wrong type."""
    parent, text = file.parent[node], file.of(node)
    match node:
        case (
            ast.BinOp(left=ast.List(elts=[row]), op=ast.Mult(), right=count)
            | ast.BinOp(left=count, op=ast.Mult(), right=ast.List(elts=[row]))
        ) if not isinstance(row, ast.Constant):
            rows = f"[{file.of(row)} for _ in range({file.of(count)})]"
            yield file.replace(node, rows, COMMON)
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        if called(node) == "reversed":
            return
        yield file.replace(node, f"reversed({text})", LIKELY)
        if called(node) == "len":
            yield file.replace(node, f"range({text})", COMMON)
        elif isinstance(node, ast.Name | ast.Attribute):
            for form in ("list({})", "range(len({}))", "range({})", "enumerate({})", "{}[1:]"):
                yield file.replace(node, form.format(text), POSSIBLE)
    elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        is_kept = isinstance(parent, ast.Assign | ast.Return) or (
            isinstance(parent, ast.Call) and node in parent.args and called(parent) != "len"
        )
        if is_kept and isinstance(node.ctx, ast.Load):
            oddness = LIKELY if text in scope.sequences else RARE
            yield file.replace(node, f"{text}.copy()", oddness)
    is_slice = isinstance(getattr(node, "slice", None), ast.Slice)
    is_result = isinstance(parent, ast.Return) or (isinstance(parent, ast.Assign) and is_slice)
    if is_result and isinstance(node, _VALUES):
        oddness = POSSIBLE if text in scope.sequences else RARE
        for form in ("{1}[::-1]", "list({0})", "tuple({0})"):
            yield file.replace(node, form.format(text, file.atom(node)), oddness)
