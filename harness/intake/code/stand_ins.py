"""Finds where a student's own scripts call something in place of what marking calls."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from harness.intake import names
from harness.intake.code.required import RequiredFile
from harness.model.groups import grouped
from harness.model.task import Task
from harness.source.functions import likeness, methods_of, returns_something, takes_as
from harness.source.nodes import Definition, Function, find, name_of, names_in, reachable, shape
from harness.source.parsing import parse

_MOST_SCRIPTS = 20
_MOST_CLASSES = 50
_ALIKE = 0.6  # difflib's own cut-off for a close match
# An unindented line that does something. Without one, a file is no script and is not parsed.
_ACTS = re.compile(rb"^(?:(?:if|for|while|with|try)\b|(?!def |class )[\w(\[][^\n]*\()", re.M)


@dataclass(frozen=True)
class StandIn:
    script: str
    proper: str  # the function, method or class that marking calls
    name: str = ""  # what the script calls for it; empty if that is not known
    call: ast.Call | None = None

    @property
    def doubt(self) -> str:
        if not self.name:
            return f"The student's {self.script} no longer calls {self.proper}(), which is marked."
        if self.name == self.proper:
            return f"The student's {self.script} gives {self.proper}() its own arguments."
        return f"The student's {self.script} calls {self.name}(), but {self.proper}() is marked."


@dataclass(frozen=True)
class _Work:
    """What the required file and its helpers define."""

    marked: dict[str, Function | None]  # by each name that marking calls; None if it is missing
    others: dict[str, Function]  # the student's functions or methods that could stand in
    classes: set[str]  # the student's other classes that have every method which is called
    used: set[str]  # all the names that what is marked could reach
    functions: dict[str, Function]  # at the top level
    is_class: bool  # whether what is marked is the methods of a class


def stand_ins(code: Mapping[str, bytes], required: RequiredFile, task: Task) -> list[StandIn]:
    scripts = list(islice(_scripts(code, required, task), _MOST_SCRIPTS))
    if not scripts:
        return []
    run = required.modules(code)
    work = _work(reversed([module for module in run.values() if module]), required, task)
    found: list[StandIn] = []
    for path in scripts:
        ours = _starters_copy(path, required)
        if path == required.name:
            calls = _calls_on_running(run[path], work)
            found += _in_script(path, calls, {}, work, required, task)
        elif ours or path not in run:
            module = parse(code[path])
            usual = _calls(parse(ours))
            found += _in_script(path, _calls(module), usual, work, required, task) if module else []
            mentioned = _mentions(module) if module else _words(code[path])
            for name in work.marked.keys() & usual.keys() - mentioned:
                if not any(each.script == path for each in found):
                    found.append(StandIn(path, name))
    return found


def _scripts(code: Mapping[str, bytes], required: RequiredFile, task: Task) -> Iterator[str]:
    """The files that could run the task's code, the student's copies of the starter's first."""
    if required.name not in code or not task.defines:
        return
    words = [word.encode() for word in (names.stem(required.name), *task.defines)]
    for path in sorted(code, key=lambda path: not _starters_copy(path, required)):
        ours = _starters_copy(path, required)
        if not names.code_kind(names.leaf(path)) or not code[path].strip() or code[path] == ours:
            continue
        if path in required.fixed or required.names_another(path):
            continue
        is_about_it = any(word in code[path] or word in ours for word in words)
        if _ACTS.search(code[path]) if path == required.name else is_about_it:
            yield path


def _starters_copy(path: str, required: RequiredFile) -> bytes:
    """The starter's version of a script, such as the game, or nothing if it has none."""
    name = path if path in required.starter else names.uncopied(names.leaf(path))
    return b"" if name == required.name else required.starter.get(name, b"")


def _work(modules: Iterable[ast.Module], required: RequiredFile, task: Task) -> _Work:
    body = [node for module in modules for node in module.body]
    functions = {node.name: node for node in body if isinstance(node, Function)}
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    asked = {name for each in required.every_task for name in (*each.defines, *each.methods)}
    methods = required.methods_asked(task)
    asked.update(methods)
    own, complete = functions, set()
    if methods:
        families = {name: methods_of(name, classes) for name in list(classes)[-_MOST_CLASSES:]}
        every_method = {name: node for each in families.values() for name, node in each.items()}
        own = families.get(task.defines[0], every_method)
        complete = {name for name, each in families.items() if each.keys() >= set(methods)}
    uses: dict[str, set[str]] = {}
    for node in body:
        for member in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(member, Function):  # a special method runs without being named
                is_special = isinstance(node, ast.ClassDef) and member.name.startswith("__")
                owner = getattr(node if is_special else member, "name", "")
                uses.setdefault(owner, set()).update(_mentions(member))
            elif isinstance(member, ast.Assign):
                for target in _mentions(*member.targets):
                    uses.setdefault(target, set()).update(_mentions(member.value))
    taken = asked | required.our_functions.keys()
    return _Work(
        {name: own.get(name) for name in methods or task.defines if name not in classes},
        {name: node for name, node in own.items() if name not in taken and returns_something(node)},
        complete - asked,
        reachable(asked, uses),
        functions,
        bool(methods),
    )


def _in_script(
    path: str,
    calls: Mapping[str, list[ast.Call]],
    usual: Mapping[str, list[ast.Call]],
    work: _Work,
    required: RequiredFile,
    task: Task,
) -> Iterator[StandIn]:
    """`usual` has the calls in the starter's version of the script, if it has one."""
    new = {name: made[0] for name, made in calls.items() if name not in usual}
    # A script of the student's own that also calls what is marked is a test of it.
    is_test = not usual and any(name in calls for name in work.marked)
    is_test |= not usual and not work.is_class and any(name in calls for name in required.defines)
    for proper, theirs in work.marked.items():
        ours = required.our_functions.get(proper)
        is_dropped = proper in usual and proper not in calls
        is_undone = theirs is None or (ours is not None and shape([theirs]) == shape([ours]))
        is_only = len(work.marked) == len(required.defines) == 1
        for name in [name for name in new if name in work.others]:
            # If several things are marked, it must replace an unwritten method or have a like name.
            fits = is_only or (work.is_class and is_undone) or likeness(name, proper) >= _ALIKE
            # A method may take what the object already has, but a function has only its arguments.
            fits &= work.is_class or takes_as(work.others[name], ours or theirs)
            if is_dropped or (fits and name not in work.used and (is_undone or not is_test)):
                yield StandIn(path, proper, name, new[name])
        known = {_arguments(call) for call in usual.get(proper, ())}
        for call in calls.get(proper, ()) if known else ():
            if _arguments(call) not in known:
                yield StandIn(path, proper, proper, call)
    if usual or task.defines[0] not in calls:
        for name in sorted(work.classes & new.keys() - work.used):
            yield StandIn(path, task.defines[0], name, new[name])


def _calls(module: ast.AST | None) -> dict[str, list[ast.Call]]:
    """By the name of what is called, as its own module has it."""
    real = {alias.asname: alias.name for alias in find(ast.alias, module)}
    named = ((name_of(call.func), call) for call in find(ast.Call, module))
    return grouped((real.get(name, name), call) for name, call in named)


def _calls_on_running(module: ast.Module | None, work: _Work) -> dict[str, list[ast.Call]]:
    """The calls that the required file makes when run, by itself or through such as main()."""
    found: dict[str, list[ast.Call]] = {}
    queue = [node for node in (module.body if module else ()) if not isinstance(node, Definition)]
    marked = next(iter(work.marked.values()), None)
    for node in queue:
        for name, made in _calls(node).items():
            function = None if name in found or name in work.used else work.functions.get(name)
            if function and not (work.others.get(name) is function and takes_as(function, marked)):
                queue.append(function)
            found.setdefault(name, []).extend(made)
    return found


def _arguments(call: ast.Call) -> int:
    return len(call.args) + len(call.keywords)


def _mentions(*trees: ast.AST) -> set[str]:
    """With what is imported under another name going by its own."""
    renamed = {alias.asname: alias.name for alias in find(ast.alias, *trees) if alias.asname}
    return {*renamed.values(), *(names_in(*trees) - renamed.keys())}


def _words(source: bytes) -> set[str]:
    """Those outside comments, for a file that cannot be parsed."""
    return set(re.findall(r"#.*|\w+", source.decode(errors="replace")))
