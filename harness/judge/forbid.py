"""Finds where a part's code uses a name, a method or a module that it may not, under any alias."""

import ast
import hashlib
import inspect
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from harness.judge.source import Source
from harness.source.functions import least_arguments
from harness.source.imports import IMPORTERS, files_for
from harness.source.names import Names
from harness.source.nodes import Definition, Function, Import, find, name_of, names_in
from harness.source.parsing import as_python, parse
from harness.source.values import BUILT_IN_TYPES, UNKNOWN, Value, Values

# These find a name from a string.
LOOKUPS = ("getattr", "eval", "exec", "methodcaller", "attrgetter", "__getattribute__", *IMPORTERS)
NAMESPACES = ("__builtins__", "__dict__", "vars", "globals", "modules")
WORKED_OUT = "works out a name as it runs, which may be a forbidden one"


@dataclass(frozen=True)
class Use:
    what: str = ""  # as `forbid` lists it; empty where the source does not settle it
    doubt: str = ""  # if so, why; it completes a sentence that starts with the line
    look_alike: str = ""  # the name in doubt, if it only resembles or wraps a forbidden one
    file: str = ""
    line: int = 0


def uses(source: Source, excused: Collection[str] = ()) -> list[Use]:
    """Those that are certain come first, in the order of the code. `excused` is from `excuses`."""
    if not source.part.forbid:
        return []
    search = _Search(source)
    found = [
        replace(use, file=file, line=getattr(node, "lineno", 0))
        for file, statement in source.used
        for node in _without_hints(statement)
        if node in search.names.scopes
        for use in search.at(node)
    ]
    code = _code_digest(source)
    found = [use for use in found if use.what or _digest(use, code) not in excused]
    return sorted(found, key=lambda u: (not u.what, u.file != source.part.task.file, u.line))


def excuses(model: Source) -> list[str]:
    """The doubts that the model answer raises, as digests, so that they can go in the kit."""
    code = _code_digest(model)
    return sorted({_digest(use, code) for use in uses(model) if not use.what})


def _digest(use: Use, code: str) -> str:
    """A look-alike is the same doubt in any code. Any other doubt is about this very code."""
    return hashlib.sha256(use.look_alike.encode()).hexdigest() if use.look_alike else code


def _code_digest(source: Source) -> str:
    files = (as_python(source.code.files[file]) for file in sorted(source.modules))
    return hashlib.sha256(b"\0".join(files)).hexdigest()


class _Search:
    def __init__(self, source: Source) -> None:
        self.source, self.forbid = source, source.part.forbid
        self.names = Names(source.modules, source.main)
        task = source.part.task
        self.values = Values(self.names, source.syntax, [*task.defines, *task.methods])

    def at(self, node: ast.AST) -> Iterator[Use]:
        match node:
            case ast.Name(ctx=ast.Load()) | ast.alias("*"):
                yield from self._from_outside(self.names.meanings(node))
            case ast.Attribute(owner, name, ast.Load()):
                yield from self._from_outside(self.names.meanings(node))
                yield from self._attribute(owner, name, self.values.call_of(node))
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
                yield from self._attribute(owner, name, self.values.call_of(node))
            case ast.Call(called, arguments) if _last_name(called) in LOOKUPS:
                for text in arguments[_last_name(called) == "getattr" :][:1]:
                    yield from self._named_by(text)
            case ast.Subscript(holder, text) if _last_name(holder) in NAMESPACES:
                yield from self._named_by(text)

    def _from_outside(self, meanings: set[Value]) -> Iterator[Use]:
        """Built-ins, and what libraries offer."""
        for name in sorted(each for each in meanings if isinstance(each, str)):
            if self.names.is_own(name):
                continue
            yield from (Use(what) for what in self.forbid if _is(what, name))
            if "." in name:
                yield from self._variant(name.rpartition(".")[2])
                yield from self._built_on(name)

    def _attribute(self, owner: ast.expr, name: str, call: ast.Call | None) -> Iterator[Use]:
        is_defined = any(self.values.setters_in(kind, name) for kind in self.values.classes)
        if call and not is_defined and not self.names.meanings(call.func):
            yield from () if self.values.stores[name] else self._variant(name)
        if not any(what.rpartition(".")[2] == name for what in self.forbid):
            return
        values = self.values.of(owner)
        for module in (each for each in values if isinstance(each, str) and each.isidentifier()):
            yield from self._from_outside(self.names.member(module, name))
        if f".{name}" in self.forbid:
            verdicts = {self._is_own(value, name, call) for value in values}
            if verdicts == {False}:
                yield Use(f".{name}")
            elif verdicts != {True}:
                doubt = f"uses .{name}, which may be the student's own or the forbidden one"
                yield Use(doubt=doubt)

    def _is_own(self, owner: Value, name: str, call: ast.Call | None) -> bool | None:
        """Whether `owner.name` is something that the student wrote. None if that is not known."""
        if isinstance(owner, str) and self.names.is_own(owner):
            return True
        members = [s for kind in self.values.classes for s in self.values.setters_in(kind, name)]
        is_stored = bool(self.values.stores[name])
        if not members and not is_stored:
            return False
        if isinstance(owner, ast.ClassDef):
            for kind in self.values.family(owner):
                if isinstance(kind, ast.ClassDef) and self.values.setters_in(kind, name):
                    return True
                if isinstance(kind, str) and hasattr(BUILT_IN_TYPES.get(kind), name):
                    return is_stored and not call
            inherits = any(isinstance(kind, str) for kind in self.values.family(owner))
            return is_stored or not inherits or None
        if owner != UNKNOWN:
            return False
        if call is None:  # a field such as `node.index`, or a method that is passed on
            is_method = any(isinstance(m, Function) and not m.decorator_list for m in members)
            return None if is_method else True
        if not any(_could_take(member, call) for member in members):
            return False
        return True if _no_built_in_takes(name, call) else None

    def _variant(self, name: str) -> Iterator[Use]:
        """Such as argsort for .sort, or rindex for .index."""
        for what in self.forbid:
            is_longer = what.startswith(".") and name.endswith(what[1:]) and name != what[1:]
            if is_longer and name not in self._starter_words:
                yield Use(doubt=f"uses {name}, which may be a form of {what}", look_alike=name)

    def _built_on(self, name: str) -> Iterator[Use]:
        """Such as queue.PriorityQueue for heapq."""
        modules = [w for w in self.forbid if w.partition(".")[0] in sys.stdlib_module_names]
        for member, used in _library_uses(name) if modules else ():
            for what in modules if member.startswith("_") or member in self._mentioned else ():
                if _is(what, used) and name.rpartition(".")[2] not in self._starter_words:
                    yield Use(doubt=f"uses {name}, which is built on {what}", look_alike=name)

    @cached_property
    def _starter_words(self) -> set[str]:
        """What the starter uses is allowed, whatever it is like."""
        starter = self.source.assignment.starter_files
        trees = [parse(starter[name]) for name in starter if name.endswith(".py")]
        return names_in(*trees) | {node.name for node in find(ast.FunctionDef, *trees)}

    @cached_property
    def _mentioned(self) -> set[str]:
        return names_in(*self.source.syntax)

    def _named_by(self, text: ast.expr) -> Iterator[Use]:
        if not isinstance(text, ast.Constant):
            yield Use(doubt=WORKED_OUT)
            return
        words = set(re.findall(r"\w+", str(text.value)))
        yield from (Use(what) for what in self.forbid if what.rpartition(".")[2] in words)
        every = (node for module in self.source.modules.values() for node in module.body)
        unsearched = set(every) - set(self.source.syntax)
        if any(isinstance(node, Definition) and node.name in words for node in unsearched):
            yield Use(doubt=WORKED_OUT)


def _is(what: str, name: str) -> bool:
    """`name` is such as "sorted" or "heapq.heappush"."""
    name = name.removeprefix("builtins.").removeprefix("__builtins__.")
    if what.startswith("."):  # a function imported by that name, such as numpy's sort
        return name.endswith(what)
    is_inside = f"{name}.".lstrip("_").startswith(f"{what}.")  # _heapq is heapq
    return is_inside or name.endswith(f".{what}")


def _is_unpacked(call: ast.Call) -> bool:
    return bool(find(ast.Starred, *call.args)) or any(not each.arg for each in call.keywords)


def _could_take(member: ast.AST, call: ast.Call) -> bool:
    """False for a method that needs more arguments than the call gives."""
    if not isinstance(member, Function) or _is_unpacked(call):
        return True
    return least_arguments(member) <= 1 + len(call.args) + len(call.keywords)


def _no_built_in_takes(name: str, call: ast.Call) -> bool:
    """As with `sorter.sort(items)`, since a list's own sort takes no such argument."""
    methods = [getattr(kind, name) for kind in BUILT_IN_TYPES.values() if hasattr(kind, name)]
    for method in methods:
        try:
            inspect.signature(method).bind(None, *call.args)
        except TypeError:
            continue
        except ValueError:  # its signature is not recorded
            pass
        return False
    return bool(methods and call.args) and not _is_unpacked(call)


@cache
def _library_uses(name: str) -> list[tuple[str, str]]:
    """What a function or class of the standard library takes from other modules, in its own code.

    Each comes with the name of the method that it is in, or "_" if it is in none.
    """
    module, _, last = name.rpartition(".")
    paths = [Path(inspect.__file__).parent / file for file in files_for([module])][-2:]
    tree = next((parse(path.read_bytes()) for path in paths if path.is_file()), None)
    body = tree.body if tree else []
    own = [node for node in body if isinstance(node, Definition) and node.name == last]
    imports = [node for node in body if isinstance(node, Import)]
    names = Names({"<library>": ast.Module([*imports, *own], [])})
    return [
        (getattr(member, "name", "_") if isinstance(definition, ast.ClassDef) else "_", meaning)
        for definition in own
        for member in definition.body
        for node in find(ast.expr, member)
        for meaning in names.meanings(node)
        if isinstance(meaning, str) and "." in meaning
    ]


def _without_hints(statement: ast.stmt) -> Sequence[ast.AST]:
    """Type hints use nothing."""
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
        nodes += [child for child in ast.iter_child_nodes(node) if child not in hints]
    return nodes


def _last_name(node: ast.expr) -> str:
    return name_of(node.func if isinstance(node, ast.Call) else node)
