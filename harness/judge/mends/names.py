"""Mistakes in which variable, attribute or function is named, and the edits that undo them."""

import ast
import builtins
import difflib
import re
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from harness.judge.mends.parsed import COMMON, LIKELY, NEEDED, POSSIBLE, RARE, Edit, Parsed, Splice
from harness.judge.mends.scope import Scope
from harness.judge.mends.sequences import ITEM_OR_LIST, WRONG_TYPE
from harness.judge.mistake import Mistake
from harness.model.samples import agree
from harness.source.nodes import (
    Function,
    assigned,
    called,
    find,
    is_remark,
    last_line,
    names_in,
    whole_number,
)

UNDEFINED = Mistake(
    "undefined-name",
    "It uses a name that was never defined",
    "A name must be given a value before it is used, and be spelt the same way everywhere.",
    {
        "total = i\nreturn totl + totl": "total = i\nreturn total + total",
        "def f(x):\n    return math.sqrt(x)": "def f(x):\n    import math\n    return math.sqrt(x)",
        "def f(date):\n    return day[0]": "def f(day):\n    return day[0]",
        "return Flase": "return False",
        "return missing(xs) + 1": "return n + 1",
    },
)
NO_SELF = Mistake(
    "missing-self",
    "An object's own value is used without self",
    "A method takes `self` first, and reaches the object's values and methods through `self.`.",
    {"class A:\n  def f():\n    return self.x": "class A:\n  def f(self):\n    return self.x"},
)


def undefined_names(file: Parsed, scope: Scope) -> Iterator[Edit]:
    """A name that has no value: misspelt in every place, or never given one."""
    owner = scope.function or file.tree
    for name in scope.undefined:
        for mistake, oddness, splices in _definitions(file, scope, name):
            yield file.edit(owner, mistake, oddness, *splices)


def _definitions(
    file: Parsed, scope: Scope, name: str
) -> Iterator[tuple[Mistake, int, Sequence[Splice]]]:
    uses, function = scope.uses[name], scope.function

    def renamed(other: str) -> list[Splice]:
        return [file.splice(use, other) for use in uses]

    if "self" in scope.known and re.search(rf"(self\.|def ){re.escape(name)}\b", file.text):
        yield NO_SELF, NEEDED, renamed(f"self.{name}")
    own = like(name, tuple(sorted(scope.known - set(dir(builtins)))), 0.6)
    # A built-in only if it is plainly what was typed: it may do the whole of the student's job.
    close = [*own, *like(name.lower(), tuple(dir(builtins)), 0.85)[:1]]
    close += like(name.title(), ("True", "False", "None"), 0.75)
    unused = [each for each in scope.parameters if not _is_read_anywhere(scope, each)]
    for other in close:
        yield UNDEFINED, NEEDED, renamed(other)
    calls = [call for use in uses if called(call := file.parent[use]) == name]
    for other in scope.variables:
        if len(calls) == len(uses):  # its result may be in a variable already
            yield (
                UNDEFINED,
                POSSIBLE,
                [file.splice(c, other) for c in calls if isinstance(c, ast.Call)],
            )
        else:
            yield UNDEFINED, NEEDED if other in unused else COMMON, renamed(other)
    for argument in function.args.args if function else ():
        if argument.arg in scope.parameters:
            start = file.start(argument)
            yield UNDEFINED, LIKELY, [(start, start + len(argument.arg), name)]
    for stored in (use for each in scope.variables for use in scope.uses.get(each, ())):
        if isinstance(stored.ctx, ast.Store) and stored.lineno < uses[0].lineno and not calls:
            yield UNDEFINED, COMMON, [file.splice(stored, name)]
    for helper in scope.functions if not calls else ():
        if helper is not function and name in {each.id for each in find(ast.Name, helper)}:
            yield from ((UNDEFINED, POSSIBLE, renamed(c)) for c in scope.calls_of(helper.name))
    for loop in scope.nodes if not calls else ():
        if isinstance(loop, ast.For) and loop.lineno < uses[0].lineno <= last_line(loop):
            for index in (0, 1):
                yield UNDEFINED, POSSIBLE, renamed(f"{file.atom(loop.target)}[{index}]")
    first = next(each for each in (function or file.tree).body if not is_remark(each))
    if file.starts_line(first):
        starts = [] if calls else [f"{name} = []", f"{name} = 0", f"{name} = {{}}"]
        for line in [f"import {name}"] if name in sys.stdlib_module_names else starts:
            is_filled = line.endswith("[]") and f"{name}.append(" in file.text
            yield UNDEFINED, NEEDED if is_filled else LIKELY, [file.put_before(first, line)]


def _is_read_anywhere(scope: Scope, name: str) -> bool:
    return any(isinstance(use.ctx, ast.Load) for use in scope.uses.get(name, ()))


@lru_cache(maxsize=256)
def like(name: str, others: tuple[str, ...], likeness: float) -> list[str]:
    return difflib.get_close_matches(name, others, cutoff=likeness)


WRONG_VARIABLE = Mistake(
    "wrong-variable",
    "A line uses the wrong variable",
    "Say in words what each variable holds at this point, and which of them the line needs.",
    {"return xs[i]": "return xs[j]", "return j(xs[i])": "return j(n)"},
)
AFTER_LOOP = Mistake(
    "loop-variable-after-loop",
    "A loop's variable is used after the loop has ended",
    "After a loop, its variable holds the last item, and not the one that you were looking for.",
    {"for x in xs:\n    i = x\nj(x, x)": "for x in xs:\n    i = x\nj(i, i)"},
)
HIDDEN_NAME = Mistake(
    "name-reused",
    "One name is used for two things",
    "Giving a value to a name hides whatever that name stood for, so choose a new one.",
    {
        "len = len(xs)\nreturn len": "my_len = len(xs)\nreturn my_len",
        "for i in xs:\n    j(i[0] == i)": "for my_i in xs:\n    j(my_i[0] == i)",
    },
)
NOT_THE_ARGUMENT = Mistake(
    "global-for-argument",
    "It uses a variable from outside, and not the argument that it was given",
    "A function must work from its own parameters, or it is right for only one input.",
    {"a = [1]\ndef f(b):\n    return a + a": "a = [1]\ndef f(b):\n    return b + b"},
)


def variables(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    numbers = [name for name in scope.variables if name not in scope.sequences]
    if whole_number(node) is not None and not isinstance(file.parent[node], ast.UnaryOp):
        loop = file.loop_around(node) if isinstance(file.parent[node], ast.AugAssign) else None
        for name in (name for name in numbers if scope.is_set(file, name, node)):
            is_item = name in names_in(getattr(loop, "target", None))  # it counts, and should add
            yield file.replace(node, name, WRONG_VARIABLE, POSSIBLE if is_item else RARE)
    is_item = isinstance(node, ast.Subscript) and file.is_read(node)
    is_worked_out = is_item or isinstance(node, ast.Call | ast.BinOp)
    if is_worked_out and not isinstance(file.parent[node], ast.Expr):
        mentioned = names_in(node)
        for name in scope.variables:
            if scope.is_set(file, name, node) and name not in mentioned:
                yield file.replace(node, name, WRONG_VARIABLE, RARE)
    if not isinstance(node, ast.Name):
        return
    is_indexed = isinstance(owner := file.parent[node], ast.Subscript) and owner.value is node
    is_built_in = node.id not in scope.variables and hasattr(builtins, node.id)
    is_undefined = node.id in scope.undefined or (is_built_in and is_indexed)  # as in `list[0]`
    if node.id not in scope.variables and not is_undefined:
        return
    mistake, test = UNDEFINED if is_undefined else WRONG_VARIABLE, file.parent[node]
    sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else []
    beside = [file.of(side) for side in sides]
    if scope.is_only_source(node):
        return
    types = file.checker(node).types
    for other in (name for name in scope.variables if name not in beside):  # not `low < low`
        alike = (other in scope.sequences) == (node.id in scope.sequences)
        if other in types and node.id in types:
            alike = agree(types[other], types[node.id])
        is_set = scope.is_set(file, other, node)
        oddness = LIKELY if is_undefined or (alike and is_set) else RARE
        if is_set or isinstance(node.ctx, ast.Store) or file.loop_around(node):
            yield file.replace(node, other, mistake, oddness + isinstance(node.ctx, ast.Store))
    if isinstance(node.ctx, ast.Load) and node.id in numbers:
        yield file.replace(node, "0", mistake, RARE)
        yield file.replace(node, "1", mistake, RARE)
    if "self" in scope.known and f"self.{node.id}" in file.text:
        yield file.replace(node, f"self.{node.id}", NO_SELF, LIKELY)


def reused_names(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    outside = assigned(file.tree.body).keys() - scope.assigned.keys()
    for name, uses in scope.uses.items():
        for other in scope.parameters if name in outside else ():
            renamed = (file.splice(use, other) for use in uses)
            yield file.edit(function, NOT_THE_ARGUMENT, LIKELY, *renamed)
        as_value = [use for use in uses if not file.is_called(use)]
        if name in scope.assignments and len(as_value) < len(uses):
            renamed = (file.splice(use, f"my_{name}") for use in as_value)
            yield file.edit(function, HIDDEN_NAME, COMMON, *renamed)
    for loop in (node for node in scope.nodes if isinstance(node, ast.For)):
        for target in find(ast.Name, loop.target):
            name, uses = target.id, scope.uses[target.id]
            if name in scope.parameters:
                inside = [use for use in find(ast.Name, *loop.body) if use in uses]
                indexed = [use for use in inside if isinstance(file.parent[use], ast.Subscript)]
                for chosen in (inside, indexed, []):
                    renamed = (file.splice(use, f"my_{name}") for use in (target, *chosen))
                    yield file.edit(loop, HIDDEN_NAME, COMMON, *renamed)
            body = [use for use in find(ast.Name, *loop.body) if use in file.parent]
            for whole in sorted(names_in(loop.iter) & {*scope.variables} - scope.sequences):
                renamed = (file.splice(use, name) for use in body if use.id == whole)
                if len(splices := [*renamed]) > 1:
                    yield file.edit(loop, WRONG_VARIABLE, LIKELY, *splices)
            later = [use for use in uses if use.lineno > last_line(loop)]
            if later and all(isinstance(use.ctx, ast.Load) for use in later):
                stored = [
                    each.id for each in find(ast.Name, *loop.body) if type(each.ctx) is ast.Store
                ]
                for other in dict.fromkeys(stored):
                    renamed = (file.splice(use, other) for use in later)
                    yield file.edit(
                        later[0], AFTER_LOOP, COMMON if find(ast.Break, loop) else NEEDED, *renamed
                    )


OPPOSITE_WORD = Mistake(
    "opposite-name",
    "It uses the opposite of what it needs",
    "Pairs such as `min` and `max` are easy to swap, so say in words which of them you need.",
    {"return min(i, j)": "return max(i, j)", "return xs.taken_min": "return xs.taken_max"},
)
WRONG_FUNCTION = Mistake(
    "wrong-function",
    "It uses the wrong function or attribute",
    "Check what this one really does, by trying it alone on a small value.",
    {"return j.keys()": "return j.values()"},
)
NO_SUCH_METHOD = Mistake(
    "no-such-method",
    "It uses a method that the value does not have",
    "Each type has its own methods, so check the spelling, and what type the value really is.",
    {"xs.apend(i)": "xs.append(i)", "xs.removal(i)": "xs.remove(i)", "xs.add(i)": "xs.append(i)"},
)
# Words that are taken for each other, alone or within a name such as `taken_min`. Neither of a
# pair does more than the other, so no edit can hand the student's job to the library.
_PAIRS = {
    OPPOSITE_WORD: "min/max argmin/argmax minimum/maximum any/all left/right next/prev first/last "
    "start/end low/high floor/ceil upper/lower startswith/endswith",
    WRONG_FUNCTION: "int/round append/appendleft pop/popleft remove/discard find/index keys/values "
    "keys/items values/items strip/lstrip strip/rstrip union/intersection",
    WRONG_TYPE: "int/float list/tuple",
    ITEM_OR_LIST: "append/extend",
    NO_SUCH_METHOD: "append/add",
}
# What a file must hold, for a value in it to have one of these methods.
_NEEDS = {"add": r"set\(|{", "discard": r"set\(|{", "appendleft": "deque", "popleft": "deque"}
_METHODS = tuple(sorted({n for kind in (list, dict, set, str) for n in dir(kind) if n[0] != "_"}))


@lru_cache(maxsize=256)
def siblings(name: str) -> dict[str, Mistake]:
    return {
        re.sub(rf"(?<![^_]){word}(?![^_])", other, name): mistake
        for mistake, pairs in _PAIRS.items()
        for pair in (*pairs.split(), *pairs.upper().split())
        for word, other in permutations(pair.split("/"))
        if word in name.split("_")
    }


def functions(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if isinstance(node, ast.Name):
        for other, mistake in siblings(node.id).items():
            if other in scope.known:
                yield file.replace(node, other, mistake, COMMON)
        peers = [each.name for each in scope.functions]
        for other in peers if node.id in peers and node.id not in scope.variables else []:
            is_own = scope.function and other == scope.function.name
            yield file.replace(node, other, WRONG_FUNCTION, RARE if is_own else LIKELY)
    if not isinstance(node, ast.Attribute):
        return
    end, owner = file.end(node), file.of(node.value)
    peers = [
        each.attr
        for each in file.nodes
        if isinstance(each, ast.Attribute)
        and file.of(each.value) == owner
        and file.is_called(each) == file.is_called(node)
    ]
    others = [(other, mistake, COMMON) for other, mistake in siblings(node.attr).items()]
    if file.is_called(node) and node.attr not in _METHODS:
        others += [(other, NO_SUCH_METHOD, COMMON) for other in like(node.attr, _METHODS, 0.7)[:1]]
    if owner == "self" and file.is_called(node):
        methods = re.findall(r"def (?!__)(\w+)\(self\b", file.text)
        others += [(other, WRONG_FUNCTION, LIKELY) for other in methods]
    others += [(other, WRONG_FUNCTION, POSSIBLE) for other in dict.fromkeys(peers)]
    for other, mistake, oddness in others:
        if re.search(_NEEDS.get(other, ""), file.text):
            yield file.edit(node, mistake, oddness, (end - len(node.attr), end, other))
