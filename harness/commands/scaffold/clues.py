"""What a solution's code and docstring show of the values that a parameter is meant to take."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from harness.commands.scaffold.code import OPERATORS, FunctionCode
from harness.source.functions import defaults_of
from harness.source.nodes import called, find, name_of, names_in

PRODUCTS = (ast.Mult, ast.Div, ast.Pow)
LARGEST = 1_000_000  # a larger constant, unless it is compared with, is a modulus or the like
# The names that a generator needs for itself.
TAKEN = "rng size draw steps nodes rows columns len list set dict tuple range sorted zip"
LENGTHS = range(5, 301)  # shorter ones come up anyway


class Clues:
    """About one parameter, and the items in it."""

    def __init__(self, code: FunctionCode, place: int) -> None:
        self.code, self.name = code, code.parameters[place].arg
        self.variable = self.name + "_" * (self.name in TAKEN.split())
        self.uses = code.uses_of(self.name, with_items=True)
        answered = (call.arguments for call in code.shown if not call.raises)
        self.given = [arguments[place] for arguments in answered if place < len(arguments)]
        self.bounds = [bound for _, bound in self.comparisons(*code.trees)]
        # What the function gives it when it calls itself.
        calls = [n for n in find(ast.Call, code.function) if called(n) == code.function.name]
        self.passed_on = [each for call in calls for each in call.args[place : place + 1]]
        self.passed_on += [k.value for call in calls for k in call.keywords if k.arg == self.name]
        self.is_varied = not self.uses.issuperset(self.passed_on)

    def is_called(self, pattern: str) -> bool:
        """Whether the pattern matches one of the words of its name."""
        return bool(re.search(rf"(^|_)({pattern})\d*(_|$)", self.name.lower()))

    def is_in(self, *trees: ast.AST) -> bool:
        return not self.uses.isdisjoint(find(ast.AST, *trees))

    def is_given_to(self, *functions: str, within: Sequence[ast.AST] = ()) -> bool:
        calls = find(ast.Call, *within or self.code.trees)
        return any(called(c) in functions and self.uses.intersection(c.args[:1]) for c in calls)

    def comparisons(self, *trees: ast.AST) -> Iterator[tuple[Callable[[float], bool], float]]:
        """Each test of it against a constant, and that constant."""
        for node in find(ast.Compare, *trees):
            for op, (a, b) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
                number = self.code.number(b if a in self.uses else a)
                if number is not None and type(op) in OPERATORS and self.uses & {a, b}:
                    yield _test(OPERATORS[type(op)], number, a in self.uses), number

    @property
    def refuses_negatives(self) -> bool:
        """Whether a lower bound on it decides if the model raises an error."""
        tests = self.comparisons(*self.code.guards)
        return any(bound <= 2 and test(bound - 1) != test(bound + 1) for test, bound in tests)

    @property
    def expects_negatives(self) -> bool:
        """Whether the model has a way for them that no other number takes.

        A test that ends a loop, or a recursion that counts down, is not such a way.
        """
        loops = {n for w in find(ast.While, *self.code.trees) for n in find(ast.Compare, w.test)}
        tests = list(self.comparisons(*set(find(ast.Compare, *self.code.trees)) - loops))
        tried = {0, 1, -1, *(bound + step for _, bound in tests for step in (-1, 0, 1))}
        ways = {number: [test(number) for test, _ in tests] for number in tried}
        usual = [way for number, way in ways.items() if number >= 0]
        has_way = any(way not in usual for way in ways.values())
        is_negated = any(n.operand in self.uses for n in find(ast.UnaryOp, *self.code.trees))
        return (has_way and (is_negated or not self.is_varied)) or self.is_given_to("abs", "fabs")

    @property
    def least_length(self) -> int:
        """A model that starts from infinity has no real answer for an empty collection."""
        code = self.code
        is_infinite = {"inf", "-inf"} & {*code.names, *code.constants(*code.trees)}
        is_alone = len(code.parameters) == 1
        needs_one = code.says("non.?empty|at least one") or (is_infinite and is_alone)
        is_asked = any(
            getattr(node.test, "operand", node.test) in self.uses
            or self.is_given_to("len", within=[node.test])
            for node in find(ast.If, *code.trees)
        )
        return int(bool(needs_one) and not is_asked)

    def constants(self) -> list[Any]:
        """The model's constants, but for factors and those that only another parameter meets."""
        others = {each.arg for each in self.code.parameters} - {self.name}
        compared = find(ast.Compare, *self.code.trees)
        foreign = [node for node in compared if names_in(node) & others and not self.is_in(node)]
        products = (n for n in find(ast.BinOp, *self.code.trees) if isinstance(n.op, PRODUCTS))
        factors = [n for each in products for n in (each.left, each.right) if not names_in(n)]
        every = self.code.constants(*self.code.trees, without=[*foreign, *factors])
        every = (each for each in every if isinstance(each, str) or abs(each) <= LARGEST)
        return list(dict.fromkeys([*self.bounds, *every]))

    def lengths(self) -> list[int]:
        """Those that its length is compared with."""
        found = set()
        for node in find(ast.Compare, *self.code.trees):
            if self.is_given_to("len", within=[node]):
                found |= {each for each in self.code.constants(node) if type(each) is int}
        return sorted(length for length in found if length in LENGTHS)

    def options(self) -> list[str]:
        """The strings that it is compared with as a whole, or that it is looked up among."""
        uses, among = self.code.uses_of(self.name, with_items=False), list[ast.AST | None]()
        for node in find(ast.AST, *self.code.trees):
            match node:
                case ast.Compare(key, [ast.In() | ast.NotIn()], [table]) if key in uses:
                    among += self._keys(table)
                case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
                    among += self._keys(table) * (key in uses)
                case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() as op], [right]):
                    if uses & {left, *getattr(left, "elts", ())}:
                        among += [right, *map(self.code.values.get, sorted(names_in(right)))]
                    elif right in uses and not isinstance(op, ast.In):
                        among.append(left)
                case ast.Match(subject, cases) if subject in uses:
                    among += [each.pattern for each in cases]
        found = dict.fromkeys(node.value for node in find(ast.Constant, *among))
        return [each for each in found if isinstance(each, str) and each]

    def _keys(self, table: ast.expr) -> list[Any]:
        table = self.code.values.get(name_of(table), table)
        return table.keys if isinstance(table, ast.Dict) else getattr(table, "elts", [])

    def quoted(self) -> list[str]:
        """Its default, and the words that the docstring quotes and the code does not."""
        default = getattr(defaults_of(self.code.function).get(self.name), "value", None)
        quoted = re.findall(r"""(?<!\w)["']([^\s"']{1,20})["']""", self.code.prose)
        taken = {node.value for node in find(ast.Constant, *self.code.trees)}
        return ([default] if isinstance(default, str) else []) + sorted(set(quoted) - taken)


def _test(compare: Callable[[Any, Any], Any], bound: float, first: bool) -> Callable[[float], bool]:
    return lambda number: bool(compare(number, bound) if first else compare(bound, number))
