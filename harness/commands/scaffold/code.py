"""One function or method of a solution, with its docstring and all that it may use."""

import ast
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from harness.commands.scaffold.doctests import calls_shown, parameters_of
from harness.source.nodes import (
    Definition,
    Function,
    assigned,
    called,
    find,
    is_remark,
    name_of,
    names_in,
    reachable,
)

OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
}
HUGE = 2**70
TIDYING = ("lower", "upper", "casefold", "strip", "lstrip", "rstrip", "title", "capitalize")


class FunctionCode:
    """`owner` is the function itself, or its class. `trees` are it, its helpers and constants."""

    def __init__(self, module: ast.Module, owner: Definition, function: Function) -> None:
        self.function, self.is_method = function, owner is not function
        self.is_predicate = name_of(function.returns) == "bool"
        self.parameters = parameters_of(function, self.is_method)
        self.shown = list(calls_shown(owner, function))
        classes = find(ast.ClassDef, module)
        body = [*module.body, *(node for each in classes for node in each.body), *owner.body]
        self.values = assigned(body)
        self.helpers = {node.name: node for node in body if isinstance(node, Function)}
        known: dict[str, ast.AST] = {**self.values, **self.helpers, function.name: function}
        used = reachable([function.name], {name: names_in(node) for name, node in known.items()})
        self.trees = [node for name, node in known.items() if name in used]
        self.names = names_in(*self.trees)
        # A name that is set twice, as a counter is, stands for no one value.
        stores = Counter(n.id for n in find(ast.Name, *self.trees) if isinstance(n.ctx, ast.Store))
        self._variables = {name for name, count in stores.items() if count > 1}
        self._variables |= {each.arg for each in find(ast.arg, *self.trees)}
        texts = (ast.get_docstring(each) or "" for each in dict.fromkeys([owner, function]))
        self.prose = re.sub(r">>>.*?(\n\s*\n|$)", " ", "\n\n".join(texts), flags=re.DOTALL)
        self.about = f"{owner.name} {function.name} {self.prose}".replace("_", " ").lower()
        # The tests that decide whether it raises an error.
        self.guards = [
            node.test
            for node in find(ast.If, *self.trees)
            if any(isinstance(each, ast.Raise) for each in (*node.body, *node.orelse))
        ]

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.about))

    def number(self, node: ast.AST) -> float | None:
        """The value of a constant, of a name for one, or of a sum such as 2**31 - 1."""
        if isinstance(node, ast.Name) and node.id not in self._variables:
            node = self.values.get(node.id, node)
        match node:
            case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
                return value if abs(value) < HUGE else None
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
                return -value if value < HUGE else None
            case ast.BinOp(left, op, right) if type(op) in OPERATORS and not names_in(node):
                apply, one, other = OPERATORS[type(op)], self.number(left), self.number(right)
                with suppress(ArithmeticError):  # a float overflows where an int would take hours
                    if one is not None and other is not None and apply(float(one), other):
                        return self.number(ast.Constant(apply(one, other)))
        return None

    def constants(self, *trees: ast.AST, without: Iterable[ast.AST] = ()) -> Iterator[Any]:
        """The numbers and strings in the trees, but for those that are only output."""
        todo, skipped = list(reversed(trees)), set(without)
        while todo:
            node = todo.pop()
            is_answer = isinstance(node, ast.Return) and isinstance(node.value, ast.Constant)
            is_output = is_answer or isinstance(node, ast.Raise | ast.JoinedStr | ast.arg)
            if is_output or is_remark(node) or node in skipped:
                continue
            if (number := self.number(node)) is not None:
                yield number
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
            else:
                todo += reversed(list(ast.iter_child_nodes(node)))

    def uses_of(self, name: str, with_items: bool) -> set[ast.AST]:
        """Where a parameter is read: here, in the helpers that it is passed to, or once tidied."""
        uses: set[ast.AST] = set()
        todo = [(self.function, name)]
        for function, name in todo:
            more: list[tuple[Function, str]] = []
            for node in reversed(find(ast.AST, function)):  # so a part comes before its whole
                match node:
                    case ast.Name(read) if read == name:
                        uses.add(node)
                    case ast.Call(ast.Attribute(text, how)) if text in uses and how in TIDYING:
                        uses.add(node)
                    case ast.Subscript(whole) if with_items and whole in uses:
                        uses.add(node)
            for node in find(ast.AST, function):
                match node:
                    case ast.Call(callee, given) if helper := self.helpers.get(called(node)):
                        theirs = parameters_of(helper, isinstance(callee, ast.Attribute))
                        pairs = zip(theirs, given, strict=False)
                        more += [(helper, each.arg) for each, value in pairs if value in uses]
                    case ast.Assign([ast.Name(alias)], value) if value in uses:
                        more.append((function, alias))
                    case ast.For(ast.Name(item), whole) | ast.comprehension(ast.Name(item), whole):
                        more += [(function, item)] * (with_items and whole in uses)
            todo += [each for each in dict.fromkeys(more) if each not in todo]
        return uses
