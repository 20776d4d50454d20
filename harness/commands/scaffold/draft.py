"""Drafts an assignment from a solution, with a part for each public function or class."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from harness.commands.scaffold.hints import NAMED, Hints, NoStrategy
from harness.commands.scaffold.starter import last_name, public, starter
from harness.model.errors import UserError
from harness.model.folder import MAIN
from harness.source.functions import has_decorator, methods_of, returns_something
from harness.source.imports import modules_run, with_needs
from harness.source.nodes import Function, assigned
from harness.source.parsing import ANY_SIZE, parse_or_raise

POINTS = 5  # for each part, until the author says otherwise
# Special methods whose answers do not depend on how the class is written.
SPECIAL = ("__len__", "__contains__", "__getitem__", "__setitem__", "__delitem__", "__bool__")
HEAD = '''\
"""The parts, their points and their cases. Students never see this file.

A hint does not say which values make sense, so narrow any cases that your text rules out.
skip_crashes leaves out those that the model answer cannot finish, or fails on without a `raise`.
"""
'''
SCRIPTS = """
def step(name, *arguments):
    return st.tuples(st.just(name), *arguments)


def scripts(first, *steps):
    # A run of one kind of step fills the object up, or empties it.
    runs = [st.lists(each, min_size=least, max_size=12) for each in steps for least in (1, 8)]
    mixed = st.lists(st.one_of(steps), min_size=4, max_size=12)
    rest = st.lists(st.one_of(runs) | mixed, min_size=2, max_size=5)
    return st.builds(lambda start, parts: sum(parts, [start]), first, rest)

"""
HOW_TO_FILL = {
    "Calls": "a list of argument tuples, such as [(3, [1, 2]), (0, [])]",
    "Methods": 'a list of scripts, such as [[("push", 3), ("pop",)]]',
    "Program": 'a list of inputs, such as ["2\\n3 4\\n"]',
}


@dataclass(frozen=True)
class Draft:
    files: Mapping[str, str | bytes]
    notes: Sequence[str]  # for the author


@dataclass(frozen=True)
class _Part:
    title: str
    task: str  # the name of its class
    arguments: Sequence[str]  # of the task, after the file
    text: str = ""  # for students
    gaps: Sequence[str] = ()  # what the author must fill in


def draft_from(name: str, path: Path) -> Draft:
    module, file = _read(path), path.name
    hints, notes = Hints(assigned(module.body)), list[str]()
    definitions = {node.name: node for node in public(module.body) if node.name != "main"}
    classes = {n.name: n for n in definitions.values() if isinstance(n, ast.ClassDef)}
    parts = []
    for node in definitions.values():
        if isinstance(node, ast.ClassDef):
            part = _class_part(node, classes, hints, notes)
        else:
            part = _function_part(node, hints, notes)
        parts += [part] if part else []
    if not parts and not re.search(r"\binput\(|\bstdin\b|\bopen\(0", ast.unparse(module)):
        raise UserError(
            f"{path} has no public function or class that gives an answer, and reads no input. "
            "Name the file that holds your solution."
        )
    gap = _gap("Program", "it reads its input")
    parts = parts or [_Part(path.stem, "Program", ["..."], gaps=[gap])]
    labels = [*ascii_lowercase, *map(str, range(27, len(parts) + 1))]
    labelled = dict(zip(labels, parts, strict=False))
    source = _assignment(name, file, labelled)
    notes += [
        f"Fill in line {number} of {MAIN}: {line.partition('# Fill in: ')[2]}"
        for number, line in enumerate(source.splitlines(), 1)
        if "# Fill in: " in line
    ]
    beside = with_needs(path.parent, [file])
    files: dict[str, str | bytes] = {
        MAIN: source,
        **{each: beside[each] for each in modules_run(beside, file, most=ANY_SIZE)},
        "public/assignment.md": _text(name, file, labelled),
        f"public/starter/{file}": starter(module).strip() + "\n",
    }
    check = f"Read the cases in {MAIN}, and the docstrings, which are now in public/."
    return Draft(files, [*notes, check])


def _read(path: Path) -> ast.Module:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give --from your solution's .py file.")
    is_module = path.suffix == ".py" and path.stem.isidentifier()
    if not is_module or path.stem in ("assignment", "public"):
        raise UserError(
            f"Students would hand in a file called {path.name}, which cannot be imported as their "
            "own. Rename it to something like sorts.py."
        )
    try:
        return parse_or_raise(path.read_bytes(), ANY_SIZE)
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        raise UserError(f"{path}{line}: {error.msg}. Mend it, and try again.") from None


def _gap(task: str, why: object) -> str:
    return f"{why}. In place of the dots, give {HOW_TO_FILL[task]}, a generator or a strategy."


def _function_part(function: Function, hints: Hints, notes: list[str]) -> _Part | None:
    options, gaps = list[str](), list[str]()
    try:
        calls = hints.arguments(function, is_method=False)
        cases = " | ".join(f"st.tuples({', '.join(call)})" for call in calls)
    except NoStrategy as why:
        cases, gaps = "...", [_gap("Calls", why)]
    can_change = bool(gaps or re.search(r"st\.(lists|sets|dictionaries)", cases))
    only_prints = not returns_something(function) and "print(" in ast.unparse(function)
    if isinstance(function, ast.AsyncFunctionDef):
        notes.append(f"{function.name} has no part, since it is async. Mark it with Tests.")
        return None
    if only_prints or not (returns_something(function) or can_change):
        notes.append(f"{function.name} has no part, since it returns nothing. Mark it with Tests.")
        return None
    if not returns_something(function):
        options.append('arguments="compared"')
    elif not hints.is_plain(function.returns):
        options.append("observe=...")
        gaps.append("observe= takes a function that turns its answer into plain data.")
    arguments = [f'"{function.name}"', cases, *options, *["skip_crashes=True"] * (cases != "...")]
    return _Part(function.name, "Calls", arguments, ast.get_docstring(function) or "", gaps)


def _constructor(kind: ast.ClassDef) -> Function:
    """The one that a dataclass is given."""
    fields = [n for n in kind.body if isinstance(n, ast.AnnAssign) and n.value is None]
    is_record = kind.decorator_list or "NamedTuple" in map(last_name, kind.bases)
    parameters = ", ".join(map(ast.unparse, fields if is_record else ()))
    (function,) = ast.parse(f"def __init__(self, {parameters}): pass").body
    assert isinstance(function, ast.FunctionDef)
    return function


def _class_part(
    kind: ast.ClassDef, classes: Mapping[str, ast.ClassDef], hints: Hints, notes: list[str]
) -> _Part | None:
    inherited = methods_of(kind.name, classes).values()
    methods = {m.name: m for m in public(inherited) if isinstance(m, ast.FunctionDef)}
    constructor = methods.get("__init__") or _constructor(kind)
    called = [m for name, m in sorted(methods.items()) if name[0] != "_" or name in SPECIAL]
    is_abstract = any(has_decorator(m, "abstractmethod") for m in called)
    if is_abstract or not any(map(returns_something, called)):
        why = "it is abstract" if is_abstract else "no public method of it gives an answer"
        notes += [f"{kind.name} has no part, since {why}."] if called else []
        return None
    text, name = ast.get_docstring(kind) or "", f'"{kind.name}"'
    try:
        steps = [step for method in called for step in _steps(method, hints)]
        first = " | ".join(_steps(constructor, hints))
    except NoStrategy as why:
        return _Part(kind.name, "Methods", [name, "..."], text, [_gap("Methods", why)])
    choices = "".join(f"    {step},\n" for step in steps)
    arguments, gaps = [name, f"scripts(\n    {first},\n{choices})"], []
    if not all(hints.is_plain(method.returns) for method in called):
        arguments.append("observe=...")
        gaps.append("observe= takes a function that turns its methods' answers into plain data.")
    return _Part(kind.name, "Methods", [*arguments, "skip_crashes=True"], text, gaps)


def _steps(method: Function, hints: Hints) -> list[str]:
    calls = hints.arguments(method, is_method=True)
    return ["step({})".format(", ".join([f'"{method.name}"', *call])) for call in calls]


def _assignment(name: str, file: str, parts: Mapping[str, _Part]) -> str:
    body = "".join(_source(label, file, part) for label, part in parts.items())
    tasks = sorted({"Assignment", "CodePart", *(part.task for part in parts.values())})
    named = "".join(f"{word} = {text}\n" for word, text in NAMED.items() if word in body)
    return "\n".join(
        [
            HEAD,
            *["from hypothesis import strategies as st\n"] * bool(named or "st." in body),
            f"from harness import {', '.join(tasks)}\n",
            *[named] * bool(named),
            *[SCRIPTS] * ("scripts(\n" in body),
            f'ASSIGNMENT = Assignment("{name}", "{name}", [\n{body}])\n',
        ]
    )


def _source(label: str, file: str, part: _Part) -> str:
    """What is to be filled in is said on the line that loading it will name."""
    gaps = f"  # Fill in: {' '.join(part.gaps)}" if part.gaps else ""
    lines = "".join(f"{argument},\n" for argument in (f'"{file}"', *part.arguments))
    arguments = "".join(f"        {line}\n" for line in lines.splitlines())
    opening = f'    CodePart("{label}", "{part.title}", {part.task}({gaps}\n'
    return f"{opening}{arguments}    ), correct={POINTS}),\n"


def _text(name: str, file: str, parts: Mapping[str, _Part]) -> str:
    sections = [f"# {name}", f"Complete `{file}`, and hand it in."]
    for label, part in parts.items():
        sections += filter(None, [f"## ({label}) `{part.title}`", part.text])
    return "\n\n".join(sections) + "\n"
