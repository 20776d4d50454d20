"""Finds work that a count of executed lines misses, such as sum() of a slice in an inner loop.

It reads the code and runs nothing, so the result is the same every time. Whatever is not known to
take constant time may hide a loop: a false alarm only leaves a tutor without a suggestion.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf

from harness.source.nodes import Function, name_of
from harness.source.parsing import parse

MOST_CALL_DEPTH = 20  # deeper calls are taken for recursion, which keeps the search linear

_CONSTANT_TIME = frozenset(
    """
    abs append appendleft bool ceil divmod enumerate float floor id int isinstance items
    iter keys len next popleft randint random range reversed round values zip
    """.split()  # noqa: SIM905
)
_HASHED = ("dict", "set", "frozenset", "defaultdict", "OrderedDict", "Counter", "range")
_SEQUENCES = ("list", "tuple", "sorted", "deque", "join")
_ARRAY_PACKAGES = {"numpy", "scipy", "pandas", "numba"}  # in which any operator may be a loop
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class _Place:
    node: ast.AST
    file: str
    function: str  # empty at the top level
    loops: int  # those around it in that function


@dataclass(frozen=True)
class _Names:
    """What names stand for, as far as their use anywhere in the code shows."""

    defined: set[str]
    cached: set[str]  # decorated functions, which may hash their arguments
    hashed: set[str]  # dictionaries and sets
    sequences: set[str]


def hidden_loop(code: Mapping[str, bytes], degree: float) -> str | None:
    """Where the code may cost more than the `degree` that its executed lines show."""
    places: list[_Place] = []
    for file, source in code.items():
        if (tree := parse(source)) is None:
            return file
        places += _places(tree, file)
    names, runs_in = _names(places), _loops_around_functions(places)
    # One loop can run n² times, so the innermost code is suspect however shallow it is.
    deep = min(degree, max((runs_in[p.function] + p.loops for p in places), default=0))
    for place in places:
        hidden = _loops_in(place.node, names)
        if hidden and runs_in[place.function] + place.loops + hidden > deep:
            text = ast.unparse(place.node)
            shown = text if len(text) <= 60 else f"{text[:57]}..."
            return f"`{shown}` in {place.file}"
    return None


def _places(tree: ast.Module, file: str) -> Iterator[_Place]:
    stack = [_Place(tree, file, "", 0)]
    while stack:  # not recursive, since the code may nest deeper than the stack
        yield (place := stack.pop())
        node = place.node
        for child in reversed(list(ast.iter_child_nodes(node))):
            if _is_never_run(child, node):
                continue
            if isinstance(node, Function) and isinstance(child, ast.stmt):
                stack.append(_Place(child, file, node.name, 0))
            else:
                stack.append(_Place(child, file, place.function, place.loops + _adds(node, child)))


def _is_never_run(node: ast.AST, parent: ast.AST) -> bool:
    """In a game that goes right: a demonstration, an error or a type annotation."""
    if isinstance(node, ast.If) and isinstance(node.test, ast.Compare):
        return _name(node.test.left) == "__name__"
    annotations = getattr(parent, "annotation", None), getattr(parent, "returns", None)
    return isinstance(node, ast.Raise) or node in annotations


def _adds(parent: ast.AST, child: ast.AST) -> int:
    """The loops that lie between a node and its child."""
    if isinstance(parent, _COMPREHENSIONS):
        if isinstance(child, ast.comprehension):
            return parent.generators.index(child)
        return len(parent.generators)
    if isinstance(parent, ast.For | ast.comprehension):
        return child is not parent.iter
    return isinstance(parent, ast.While | ast.Lambda)


def _name(node: ast.AST) -> str:
    return getattr(node, "attr", getattr(node, "id", getattr(node, "arg", "")))


def _loops_around_functions(places: list[_Place]) -> dict[str, float]:
    """The most loops that each function is called in. Recursion counts as any number."""
    functions = {place.function for place in places}
    uses: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for place in places:
        node, loops = place.node, place.loops
        if isinstance(node, ast.Call):
            uses[name_of(node.func)].append((place.function, loops))
            # A function that is passed on, as to map() or key=, is called in a loop.
            for passed in (*node.args, *(keyword.value for keyword in node.keywords)):
                uses[_name(passed)].append((place.function, loops + 1))
        elif isinstance(node, ast.ClassDef):
            uses["__init__"].append((node.name, 0))
            functions.add(node.name)
    loops_around: dict[str, float] = {"": 0}
    waiting = functions - {""}
    for _ in range(MOST_CALL_DEPTH):
        ready = [name for name in waiting if all(c not in waiting for c, _ in uses[name])]
        for name in ready:
            loops_around[name] = max((loops_around[c] + n for c, n in uses[name]), default=0)
        waiting.difference_update(ready)
    return loops_around | dict.fromkeys(waiting, inf)


def _names(places: list[_Place]) -> _Names:
    names = _Names(set(), set(), set(), set())
    for node in (place.node for place in places):
        if isinstance(node, Function | ast.ClassDef):
            names.defined.add(node.name)
            if {*map(_name, node.decorator_list)} - {"staticmethod", "classmethod", "dataclass"}:
                names.cached.add(node.name)
        elif isinstance(node, ast.Subscript) and _name(node.value):
            names.sequences.add(_name(node.value))
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for name, value in _assigned(node, node.value):
                if _is_hashed(value):
                    names.hashed.add(name)
                elif _holds_sequence(value, names):
                    names.sequences.add(name)
    return names


def _assigned(node: ast.Assign | ast.AnnAssign, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
        pairs = [(target, value)]
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            pairs = list(zip(target.elts, value.elts, strict=False))
        yield from ((_name(left), right) for left, right in pairs if _name(left))


def _is_hashed(node: ast.AST) -> bool:
    literal = isinstance(node, ast.Dict | ast.Set | ast.DictComp | ast.SetComp)
    return literal or (isinstance(node, ast.Call) and name_of(node.func) in _HASHED)


def _is_sequence(node: ast.AST, names: _Names) -> bool:
    if isinstance(node, ast.Call):
        return name_of(node.func) in _SEQUENCES
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Slice)
    return isinstance(node, ast.List | ast.ListComp) or _name(node) in names.sequences


def _holds_sequence(node: ast.AST, names: _Names) -> bool:
    items = node.elts if isinstance(node, ast.Tuple) else [node]
    return any(_is_sequence(item, names) for item in items)


def _loops_in(node: ast.AST, names: _Names) -> float:
    """How many nested loops this one operation may hide."""
    match node:
        case ast.Import() | ast.ImportFrom():
            words = ast.unparse(node).replace(".", " ").replace(",", " ").split()
            return inf if _ARRAY_PACKAGES.intersection(words) else 0
        case ast.Call():
            return 2 if name_of(node.func) == "deepcopy" else not _is_constant_call(node, names)
        case ast.Subscript(slice=key):
            return isinstance(key, ast.Slice) or _holds_sequence(key, names)
        case ast.Starred():
            return 1
        case ast.Dict(keys=keys):
            return None in keys  # as in {**other}
        case ast.BinOp(left=left, right=right) | ast.AugAssign(target=left, value=right):
            return any(
                isinstance(side, ast.Tuple)
                or _is_sequence(side, names)
                or _is_hashed(side)
                or _name(side) in names.hashed
                for side in (left, right)
            )
        case ast.Compare(left=left, ops=[ast.In() | ast.NotIn()], comparators=[within]):
            few = isinstance(within, ast.Tuple | ast.List)
            quick = few or _is_hashed(within) or _name(within) in names.hashed
            return not quick or _holds_sequence(left, names)
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq()], comparators=[right]):
            return _is_sequence(left, names) and _is_sequence(right, names)
    return 0


def _is_constant_call(call: ast.Call, names: _Names) -> bool:
    """Apart from the lines of the student's own that it runs, which are counted."""
    name, arguments = name_of(call.func), call.args
    if name in ("get", "setdefault", "add"):
        return not any(_holds_sequence(key, names) for key in arguments[:1])
    if name in names.cached or name in ("print", "str"):
        return not any(_holds_sequence(each, names) for each in arguments)
    if name in names.defined or name in _CONSTANT_TIME:
        return True
    if name in ("pop", "dict", "list", "set") and not arguments:
        return True
    if name in ("min", "max") and len(arguments) > 1:
        return True
    # These go through what was written out in full, or was just made by a counted loop.
    return (
        name in ("min", "max", "sum", "any", "all", "list", "tuple")
        and len(arguments) == 1
        and isinstance(arguments[0], (ast.Tuple, ast.List, *_COMPREHENSIONS))
    )
