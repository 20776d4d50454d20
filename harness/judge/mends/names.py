"""Edits that put one name for another: a variable, an attribute or a function."""

import ast
import builtins
import difflib
import re
import sys
from collections.abc import Iterator
from itertools import permutations

from harness.judge.mends.parsed import COMMON, LIKELY, NEEDED, POSSIBLE, RARE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.source.nodes import whole_number

# Words that are taken for each other, alone or within a name such as `taken_min`. Neither of a
# pair does more than the other, so no edit can hand the student's job to the library.
_SIBLINGS = (
    *(("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("any", "all")),
    *(("left", "right"), ("next", "prev"), ("first", "last"), ("start", "end"), ("low", "high")),
    *(("floor", "ceil"), ("int", "float"), ("int", "round"), ("upper", "lower")),
    *(("append", "extend"), ("append", "add"), ("append", "appendleft"), ("list", "tuple")),
    *(("pop", "popleft"), ("pop", "remove"), ("remove", "discard"), ("find", "index")),
    *(("keys", "values"), ("keys", "items"), ("values", "items"), ("startswith", "endswith")),
)
_METHODS = sorted({name for kind in (list, dict, set, str) for name in dir(kind) if name[0] != "_"})


def name_edits(file: Parsed, scope: Scope) -> Iterator[Edit]:
    undefined = scope.undefined()
    for name in undefined:
        yield from _undefined(file, scope, name)
    for node in scope.nodes:
        if isinstance(node, ast.Name):
            yield from _names(file, scope, node, node.id in undefined)
        elif isinstance(node, ast.Attribute):
            yield from _attributes(file, node)
        elif isinstance(node, ast.expr) and whole_number(node) is not None:
            for name in scope.variables:
                if name not in scope.sequences:
                    yield file.replace(node, name, RARE)


def siblings(name: str) -> Iterator[str]:
    for pair in _SIBLINGS:
        for word, other in (*permutations(pair), *permutations(map(str.upper, pair))):
            if word in name.split("_"):
                yield re.sub(rf"(?<![^_]){word}(?![^_])", other, name)


def _undefined(file: Parsed, scope: Scope, name: str) -> Iterator[Edit]:
    """A name that has no value: misspelt in every place, or never given one."""
    uses = scope.uses[name]
    # A built-in only if it is plainly what was typed: it may do the whole of the student's job.
    close = difflib.get_close_matches(name, sorted(scope.known - set(dir(builtins))))
    close += difflib.get_close_matches(name.lower(), dir(builtins), 1, 0.85)
    close += [word for word in ("True", "False", "None") if word.lower() == name.lower()]
    others = [*close, *scope.variables]
    if "self" in scope.known and re.search(rf"(self\.|def ){re.escape(name)}\b", file.text):
        others.insert(0, f"self.{name}")
    line = scope.function.lineno if scope.function else 0
    for other in others:
        splices = tuple((file.start(use), file.end(use), other) for use in uses)
        yield Edit(splices, NEEDED if other in others[:1] + close else COMMON, line)
    body = scope.function.body if scope.function else file.tree.body
    first = next(each for each in body if each in file.parent)
    if file.starts_line(first):
        starts = [f"{name} = []", f"{name} = 0", f"{name} = {{}}"]
        for start in [f"import {name}"] if name in sys.stdlib_module_names else starts:
            yield Edit((file.put_before(first, start),), LIKELY, line)


def _names(file: Parsed, scope: Scope, node: ast.Name, undefined: bool) -> Iterator[Edit]:
    for sibling in siblings(node.id):
        if sibling in scope.known:
            yield file.replace(node, sibling, COMMON)
    if node.id in scope.variables or undefined:
        test = file.parent[node]
        sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else []
        beside = [file.of(side) for side in sides]
        for other in (name for name in scope.variables if name not in beside):  # not `low < low`
            alike = (other in scope.sequences) == (node.id in scope.sequences)
            is_set = scope.assigned.get(other, 0) <= node.lineno
            oddness = LIKELY if undefined or (alike and is_set) else RARE
            yield file.replace(node, other, oddness + isinstance(node.ctx, ast.Store))
        if isinstance(node.ctx, ast.Load) and node.id not in scope.sequences:
            yield file.replace(node, "0", RARE)
            yield file.replace(node, "1", RARE)
        if "self" in scope.known and f"self.{node.id}" in file.text:
            yield file.replace(node, f"self.{node.id}", LIKELY)
    elif not hasattr(builtins, node.id):
        peers = [each.name for each in scope.functions]
        for other in peers if node.id in peers else []:
            yield file.replace(node, other, LIKELY)


def _attributes(file: Parsed, node: ast.Attribute) -> Iterator[Edit]:
    end, owner = file.end(node), file.of(node.value)
    peers = [
        each.attr
        for each in file.nodes
        if isinstance(each, ast.Attribute)
        and file.of(each.value) == owner
        and file.is_called(each) == file.is_called(node)
    ]
    if owner == "self" and file.is_called(node):
        peers += re.findall(r"def (\w+)\(self\b", file.text)
    misspelt = set(difflib.get_close_matches(node.attr, _METHODS, 1, 0.8)) - {node.attr}
    for oddness, others in ((COMMON, [*siblings(node.attr), *misspelt]), (POSSIBLE, peers)):
        for other in dict.fromkeys(others):
            yield file.edit(node, oddness, (end - len(node.attr), end, other))
