"""Finds where a line uses a value in a way that its type does not allow.

Each operation is done on samples of the types that the variables were seen to hold. Every value
is made a sample again, so nothing can grow, and only Python's own operations are ever called.
"""

import ast
import builtins
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import Any

from harness.model.samples import UNKNOWN, agree, item_of, sample
from harness.source.nodes import whole_number
from harness.source.parsing import parse

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.Mod: lambda left, right: left if type(left) is str else left % right,
    **dict.fromkeys((ast.Lt, ast.LtE, ast.Gt, ast.GtE), operator.lt),
}
_FUNCTIONS = {"abs", "chr", "ord", "round", "sum", "min", "max", "sorted"}
_FUNCTIONS |= {"range", "reversed", "enumerate", "zip", "tuple", "set"}
_GIVES = {"len": 1, "int": 1, "float": 1.0, "str": "1", "bool": True, "list": []}


class Checker:
    """For the lines of one function. `results` are the types that it may return, if known."""

    def __init__(
        self, types: Mapping[str, Any], results: Sequence[Any], returned: Sequence[str]
    ) -> None:
        """`returned` are the variables that it returns as they are."""
        self.types, self.results = types, results
        due = [each for each in results if each is not None]
        self.wanted = dict.fromkeys(returned, due[0]) if len(due) == 1 else {}
        self._found: list[ast.expr] = []
        self._known: dict[ast.expr, Any] = {}  # or a chain of calls would take exponential time
        self._has_clash = lru_cache(maxsize=4096)(self._check)  # an edit is made to many versions

    def count(self, lines: str) -> int:
        """How many of the lines have a clash. Part of a statement is taken to have none."""
        if not self.types:
            return 0
        if "\n" not in lines:
            return self._has_clash(lines.strip())
        return sum(map(self._has_clash, map(str.strip, lines.split("\n"))))

    def _check(self, line: str) -> bool:
        node = _statement(line)
        return bool(node and self.clashes(node))

    def clashes(self, node: ast.stmt) -> list[ast.expr]:
        """The operands that may be to blame, in the statement but not in its blocks."""
        self._found, self._known = [], {}
        match node:
            case ast.Return(ast.expr() as value):
                self._expect(value, *self.results)
            case ast.Assign([ast.Name(name)], value) if name in self.wanted:
                self._expect(value, self.wanted[name], None)
            case ast.Assign([ast.Subscript(ast.Name(name), index) as place], value):
                self._store(place, self.wanted.get(name, UNKNOWN), index, value)
            case ast.AugAssign(target, ast.Add(), value) if type(self._type(target)) is list:
                self._do(item_of, value)
            case ast.AugAssign(target, sign, value):
                self._do(_OPERATORS.get(type(sign)), target, value)
            case ast.For(iter=items):
                self._do(item_of, items)
            case ast.Assign(value=value) | ast.Expr(value) | ast.If(value) | ast.While(value):
                self._type(value)
        return [*dict.fromkeys(self._found)]

    def type_of(self, node: ast.expr) -> Any:
        self._found, self._known = [], {}
        return self._type(node)

    def _type(self, node: ast.expr) -> Any:
        if node not in self._known:
            self._known[node] = self._work_out(node)
        return self._known[node]

    def _work_out(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return sample(value)
            case ast.JoinedStr():
                return "1"
            case ast.Name(name):
                return self.types.get(name, UNKNOWN)
            case ast.List(items) | ast.Tuple(items):
                found = [*map(self._type, items)]
                return sample(found if isinstance(node, ast.List) else tuple(found))
            case ast.ListComp():
                return []
            case ast.Dict() | ast.DictComp():
                return {}
            case ast.BinOp(left, sign, right):
                return self._do(_OPERATORS.get(type(sign)), left, right)
            case ast.UnaryOp(ast.USub(), operand):
                return self._do(operator.neg, operand)
            case ast.Compare(left, signs, others):
                for one, test, other in zip([left, *others], signs, others, strict=False):
                    self._compare(one, test, other)
                return True
            case ast.Subscript(whole, index):
                return self._item(whole, index)
            case ast.Call(ast.Name(name), given, []) if name not in self.types:
                known = name in _FUNCTIONS or name in _GIVES
                found = self._do(getattr(builtins, name) if known else None, *given)
                usual = self.types.get(f"{name}()", _GIVES.get(name, UNKNOWN))
                return usual if found is UNKNOWN else found
            case ast.Call(ast.Attribute(owner, method), given, []) if method[0] != "_":
                return self._method(owner, method, given)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr) and not isinstance(node, ast.Lambda | ast.GeneratorExp):
                self._type(child)
        return UNKNOWN

    def _do(self, operation: Callable[..., Any] | None, *operands: ast.expr) -> Any:
        given = [self._type(each) for each in operands]
        if operation is None or UNKNOWN in given:
            return UNKNOWN
        try:
            found = operation(*map(copy, given))
            return sample([*found] if isinstance(found, range) else found)
        except (TypeError, AttributeError):
            self._found += operands
        except (ArithmeticError, LookupError, ValueError):  # which the real values need not raise
            pass
        return UNKNOWN

    def _expect(self, node: ast.expr, *wanted: Any) -> None:
        found = self._type(node)
        if wanted and not any(agree(found, each) for each in wanted):
            self._found.append(node)

    def _compare(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> None:
        """Values of different types are never equal, so to ask is as wrong as an error."""

        def equal(one: Any, other: Any) -> None:
            if not (agree(one, other) or one is None or other is None or one == other):
                raise TypeError

        if isinstance(sign, ast.In | ast.NotIn):
            self._do(lambda item, whole: equal(item, item_of(whole)), left, right)
        else:
            is_equality = isinstance(sign, ast.Eq | ast.NotEq)
            self._do(equal if is_equality else _OPERATORS.get(type(sign)), left, right)

    def _item(self, whole: ast.expr, index: ast.expr) -> Any:
        items, place = self._type(whole), whole_number(index)
        if isinstance(index, ast.Slice):
            for bound in filter(None, (index.lower, index.upper, index.step)):
                self._do(operator.index, bound)
            found = self._do(lambda each: each[:], whole)
            return () if type(found) is tuple else found
        if type(items) is dict:
            self._expect(index, *items)
            return item_of([*items.values()])
        if type(items) is tuple and place is not None and -len(items) <= place < len(items):
            return items[place]
        self._do(None if items is UNKNOWN else operator.index, index)
        return self._do(lambda each: item_of(each[:]), whole)

    def _store(self, place: ast.expr, wanted: Any, index: ast.expr, value: ast.expr) -> None:
        self._type(place)
        if type(wanted) is dict:
            self._expect(index, *wanted)
            self._expect(value, *wanted.values())
        else:
            self._expect(value, *wanted if type(wanted) is list else ())

    def _method(self, owner: ast.expr, name: str, given: list[ast.expr]) -> Any:
        wanted = self.wanted.get(getattr(owner, "id", ""))
        if name in ("append", "insert") and given and type(wanted) is list:
            self._expect(given[-1], *wanted)
        if name in ("remove", "index", "count") and len(given) == 1:
            self._compare(given[0], ast.In(), owner)
        self._do(lambda thing: getattr(thing, name), owner)
        found = self._do(lambda thing, *rest: getattr(thing, name)(*rest), owner, *given)
        return UNKNOWN if name in ("get", "setdefault") else found


@lru_cache(maxsize=4096)
def _statement(line: str) -> ast.stmt | None:
    whole = re.sub(r"^elif\b", "if", line)
    tree = parse(f"{whole}\n pass" if re.match(r"(if|for|while)\b", whole) else whole)
    return tree.body[0] if tree and tree.body else None
