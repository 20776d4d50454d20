"""Reads which of a student's functions call themselves, and whether they store their results."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.source.nodes import called, find, name_of, names_in, reachable

Function = ast.FunctionDef | ast.Lambda

CACHES = frozenset({"cache", "lru_cache"})  # the decorators in functools


@dataclass(frozen=True)
class Recursion:
    """Functions are matched by name, across files and classes."""

    functions: Mapping[str, Sequence[Function]]
    cached: Collection[str]  # the names of those that functools caches

    @classmethod
    def among(
        cls, used: Sequence[tuple[str, ast.stmt]], ran: Collection[tuple[str, int]] = ()
    ) -> "Recursion":
        """With `ran`, a function that executed none of those lines is left out."""
        nodes = [(file, node) for file, statement in used for node in ast.walk(statement)]
        aliases = (node for _, node in nodes if isinstance(node, ast.alias))
        caches = CACHES | {alias.asname for alias in aliases if alias.name in CACHES}
        functions: dict[str, list[Function]] = {}
        cached = set()
        for file, node in nodes:
            if isinstance(node, ast.FunctionDef):
                body = range(node.body[0].lineno, (node.end_lineno or 0) + 1)
                if not ran or any((file, line) in ran for line in body):
                    functions.setdefault(node.name, []).append(node)
                if names_in(*node.decorator_list) & caches:
                    cached.add(node.name)
            elif isinstance(node, ast.Assign):
                name = name_of(node.targets[0])
                for each in find(ast.Lambda, node.value):
                    if each is node.value or _wraps(node, caches):
                        functions.setdefault(name, []).append(each)
                if _wraps(node, caches):
                    cached.add(name)
        return cls(functions, cached)

    @cached_property
    def cycles(self) -> set[frozenset[str]]:
        """Each group of functions that call one another, or one that calls itself."""
        calls = {
            name: {callee for each in same for callee in _called(each)} & self.functions.keys()
            for name, same in self.functions.items()
        }
        reach = {name: reachable(calls[name], calls) for name in calls}
        return {
            frozenset(other for other in reach[name] if name in reach[other])
            for name in reach
            if name in reach[name]
        }

    def stores_results(self, cycle: frozenset[str]) -> bool | None:
        """None where they pass through other code that may store them."""
        members = [each for name in cycle for each in self.functions[name]]
        if any(name in self.cached for name in cycle) or any(_stores(m, cycle) for m in members):
            return True
        decorators = names_in(*(d for each in members for d in getattr(each, "decorator_list", ())))
        decorators -= {"staticmethod", "classmethod"}
        if self._writes_by_key(decorators):
            return True
        helpers = {name for each in members for name in _called(each)} - cycle
        return None if decorators or self._writes_by_key(helpers) else False

    def _writes_by_key(self, names: Collection[str]) -> bool:
        return any(any(_keyed_writes(f)) for name in names for f in self.functions.get(name, ()))


def repeats(used: Sequence[tuple[str, ast.stmt]]) -> bool:
    """Whether the code has a loop or a recursion."""
    nodes = find(ast.AST, *(statement for _, statement in used))
    loops = any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes)
    return loops or bool(Recursion.among(used).cycles)


def _wraps(node: ast.Assign, caches: Collection[str | None]) -> bool:
    """As in `best = cache(best)`."""
    return isinstance(node.value, ast.Call) and not names_in(node.value.func).isdisjoint(caches)


def _variables(code: ast.AST) -> set[str]:
    return {node.id for node in find(ast.Name, code) if isinstance(node.ctx, ast.Store)}


def _called(function: Function) -> Iterator[str]:
    """The names that it calls, or hands to a call such as map() or max(key=…)."""
    local = _variables(function) | {arg.arg for arg in function.args.args}
    for call in find(ast.Call, function):
        if called(getattr(call.func, "value", None)) != "super":
            yield name_of(call.func)
        handed = [*call.args, *(keyword.value for keyword in call.keywords)]
        yield from (name_of(each) for each in handed if getattr(each, "id", "") not in local)


def _keyed_writes(function: Function) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each container that is written into by a key, with the value that is put there."""
    for node in ast.walk(function):
        if isinstance(node, ast.Assign | ast.AugAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                while isinstance(target, ast.Subscript):
                    if not isinstance(target := target.value, ast.Subscript):
                        yield target, node.value
        elif isinstance(node, ast.Call) and name_of(node.func) in ("setdefault", "update"):
            yield from ((getattr(node.func, "value", node.func), last) for last in node.args[-1:])


def _stores(function: Function, cycle: frozenset[str]) -> bool:
    """Whether what a recursive call gave is put by a key into something meant to outlast the call.

    So a counter is no store, nor a board that is marked and cleared, nor a list of options.
    """
    results = _derived(function, cycle)
    scratch = _variables(function) - {arg.arg for arg in function.args.args}
    for node in ast.walk(function):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
            scratch -= names_in(*node.comparators)  # a store, though it may be made anew each time
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Attribute | ast.Name):
            scratch -= names_in(*node.targets)  # another name for something outside
    # A game that is won or lost stores True or False, under a test of what the call gave.
    tests = find(ast.If, function)
    decided = {each for node in tests if names_in(node.test) & results for each in ast.walk(node)}
    returned = names_in(*find(ast.Return, function))
    return any(
        (names_in(value) & results or (value in decided and name_of(container) in returned))
        and getattr(container, "id", "") not in scratch
        for container, value in _keyed_writes(function)
    )


def _derived(function: Function, sources: Collection[str]) -> set[str]:
    """`sources`, and the variables that are set from them or under a test of them."""
    flows: dict[str, set[str]] = {}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.NamedExpr | ast.If):
            read = node.test if isinstance(node, ast.If) else node.value
            written = _variables(node)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
            read, written = node.args[-1], {name_of(node.func.value)} - {"self"}  # as in append()
        else:
            continue
        for name in names_in(read):
            flows.setdefault(name, set()).update(written)
    return reachable(sources, flows)
