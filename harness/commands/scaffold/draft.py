"""Drafts an assignment from a solution, with a part for each public function or class."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from string import ascii_lowercase

from harness.commands.scaffold.code import FunctionCode
from harness.commands.scaffold.generators import calls_generator, scripts_generator
from harness.commands.scaffold.hints import Hints, Kind
from harness.commands.scaffold.starter import last_name, public, starter
from harness.commands.scaffold.strings import ALPHABETS
from harness.commands.scaffold.values import NoCases
from harness.model.errors import UserError
from harness.model.folder import MAIN
from harness.source.functions import has_decorator, methods_of, returns_something
from harness.source.imports import modules_run, with_needs
from harness.source.nodes import Definition, Function, find, names_in
from harness.source.parsing import ANY_SIZE, parse_or_raise

POINTS = 5  # for each part, until the author says otherwise
# Special methods whose answers do not depend on how the class is written.
SPECIAL = "__len__ __contains__ __getitem__ __setitem__ __delitem__ __bool__ __iter__ __call__"
SPECIAL_IF_DESCRIBED = ("__str__", "__repr__")
HEAD = '''\
"""The parts, their points and their cases. Students never see this file.

The cases are guessed from your hints, code and docstrings, so narrow any that your text rules out.
skip_crashes leaves out those that the model answer cannot finish, or fails on without a `raise`.
"""
'''
UNDECIDED = "one_answer=False,  # delete this if no other answer is right, or else give check="
# Words that hint at a choice among answers, even where the answer is one number or string.
CHOICE = (
    r"\b(index|position|most|closest|nearest|longest|shortest|mode|peak|root|find|search|best)\b"
    r"|\b(any|unique|approximat\w+|estimat\w+|heuristic)\b"
    r"|\b(return|give|pick|choose)s? (an?|one|some)\b"
)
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
    generator: str = ""  # the source of its cases


def draft_from(name: str, path: Path) -> Draft:
    module, file = _read(path), path.name
    hints, notes = Hints(module), list[str]()
    definitions = {node.name: node for node in public(module.body) if node.name != "main"}
    classes = {n.name: n for n in definitions.values() if isinstance(n, ast.ClassDef)}
    parts = []
    for node in definitions.values():
        if isinstance(node, ast.ClassDef):
            part = _class_part(module, node, classes, hints, notes)
        else:
            part = _function_part(module, node, hints, notes)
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
    notes += _notes_on(source)
    beside = with_needs(path.parent, [file])
    files: dict[str, str | bytes] = {
        MAIN: source,
        **{each: beside[each] for each in modules_run(beside, file, most=ANY_SIZE)},
        "public/assignment.md": _text(name, file, labelled),
        f"public/starter/{file}": starter(module).strip() + "\n",
    }
    check = f"Read the cases in {MAIN}, and the docstrings, which are now in public/."
    return Draft(files, [*notes, check])


def _notes_on(source: str) -> Iterator[str]:
    lines = list(enumerate(source.splitlines(), 1))
    if checks := [str(number) for number, line in lines if UNDECIDED in line]:
        yield (
            f"Could answers other than yours be right? Say so on line {', '.join(checks)} of "
            f"{MAIN}. Until then, code that gives another answer waits for a tutor."
        )
    for number, line in lines:
        if gap := line.partition("# Fill in: ")[2]:
            yield f"Fill in line {number} of {MAIN}: {gap}"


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
        raise UserError(f"{path}{line}: {error.msg}. Correct that, and try again.") from None


def _gap(task: str, why: object) -> str:
    return f"{why}. In place of the dots, give {HOW_TO_FILL[task]}, a generator or a strategy."


def _function_part(
    module: ast.Module, function: Function, hints: Hints, notes: list[str]
) -> _Part | None:
    code, answers = FunctionCode(module, function, function), returns_something(function)
    kinds = [hints.kind(each.annotation).name for each in code.parameters]
    can_change = not set(kinds) <= {"int", "float", "str", "bool", "bytes", "tuple", "record"}
    if isinstance(function, ast.AsyncFunctionDef):
        notes.append(f"{function.name} has no part, since it is async. Mark it with Tests.")
        return None
    if not answers and ("print" in names_in(function) or not can_change):
        notes.append(f"{function.name} has no part, since it returns nothing. Mark it with Tests.")
        return None
    generator = partial(calls_generator, code, hints)
    part = _part("Calls", function, [code], generator, hints, notes)
    return part if answers else replace(part, arguments=[*part.arguments, 'arguments="compared"'])


def _part(
    task: str,
    node: Definition,
    marked: Sequence[FunctionCode],
    write_generator: Callable[[str], str],
    hints: Hints,
    notes: list[str],
) -> _Part:
    cases, gaps = re.sub("(?<=[a-z])(?=[A-Z])", "_", node.name).lower() + "_cases", list[str]()
    try:
        generator, arguments = write_generator(cases), [cases, "skip_crashes=True"]
    except NoCases as why:
        generator, arguments, gaps = "", ["..."], [_gap(task, why)]
    returned = [hints.kind(code.function.returns) for code in marked]
    if not all(kind.is_plain for kind in returned):
        arguments.append("observe=...")
        gaps.append("observe= takes a function that turns its answers into plain data.")
    if any(map(_may_choose, marked, returned)):
        arguments.append(UNDECIDED)
    notes += _unsaid_errors(node, marked)
    text = ast.get_docstring(node) or ""
    return _Part(node.name, task, [f'"{node.name}"', *arguments], text, gaps, generator)


def _unsaid_errors(node: Definition, marked: Sequence[FunctionCode]) -> Iterator[str]:
    raises = find(ast.Raise, *(tree for code in marked for tree in code.trees))
    errors = sorted({last_name(each.exc) for each in raises} - {""})
    docstrings = [ast.get_docstring(each) or "" for each in (node, *(c.function for c in marked))]
    if unsaid := [error for error in errors if error not in "".join(docstrings)]:
        yield (
            f"{node.name} raises {' and '.join(unsaid)}, so students' code must too. Say when, "
            "in public/assignment.md."
        )


def _may_choose(code: FunctionCode, returned: Kind) -> bool:
    """Whether another answer could be as good. Only a hint can show that it is a single value."""
    if not returns_something(code.function):
        return not code.is_method  # what it leaves in its arguments is its answer
    kinds = {each.name for each in (returned.inner if returned.name == "union" else [returned])}
    is_one_of_many = code.says(CHOICE) or bool(re.match(r"(An?|Any|Some|One) ", code.prose.strip()))
    is_single = kinds <= {"int", "float", "str", "none"} and "set" not in code.names
    return kinds != {"bool"} and (is_one_of_many or not is_single)


def _constructor(kind: ast.ClassDef) -> Function:
    """The one that a dataclass is given."""
    fields = [n for n in kind.body if isinstance(n, ast.AnnAssign) and n.value is None]
    is_record = kind.decorator_list or "NamedTuple" in map(last_name, kind.bases)
    parameters = ", ".join(map(ast.unparse, fields if is_record else ()))
    (function,) = ast.parse(f"def __init__(self, {parameters}): pass").body
    assert isinstance(function, ast.FunctionDef)
    return function


def _is_called(method: Function) -> bool:
    is_described = method.name in SPECIAL_IF_DESCRIBED and bool(ast.get_docstring(method))
    return method.name[0] != "_" or method.name in SPECIAL.split() or is_described


def _class_part(
    module: ast.Module,
    kind: ast.ClassDef,
    classes: Mapping[str, ast.ClassDef],
    hints: Hints,
    notes: list[str],
) -> _Part | None:
    inherited = methods_of(kind.name, classes).values()
    methods = {m.name: m for m in public(inherited) if isinstance(m, ast.FunctionDef)}
    constructor = methods.get("__init__") or _constructor(kind)
    marked = list(filter(_is_called, methods.values()))
    is_abstract = any(has_decorator(m, "abstractmethod") for m in marked)
    if is_abstract or not any(map(returns_something, marked)):
        why = "it is abstract" if is_abstract else "no public method of it gives an answer"
        notes += [f"{kind.name} has no part, since {why}."] if marked else []
        return None
    first, *steps = (FunctionCode(module, kind, method) for method in (constructor, *marked))
    generator = partial(scripts_generator, first, steps, hints)
    return _part("Methods", kind, steps, generator, hints, notes)


def _assignment(name: str, file: str, parts: Mapping[str, _Part]) -> str:
    body = "".join(_source(label, file, part) for label, part in parts.items())
    generators = "".join(f"\n{part.generator}\n" for part in parts.values() if part.generator)
    tasks = {"Assignment", "CodePart", *(part.task for part in parts.values())}
    imported = ", ".join(sorted([*tasks, *["Draw"] * bool(generators)]))
    named = [f'{word} = "{text}"\n' for word, text in ALPHABETS.items() if word in generators]
    main = f'ASSIGNMENT = Assignment("{name}", "{name}", [\n{body}])\n'
    sections = [HEAD, f"from harness import {imported}\n", "".join(named), generators, main]
    return "\n".join(filter(None, sections))


def _source(label: str, file: str, part: _Part) -> str:
    """What is to be filled in is said on the line that loading it will name."""
    gaps = f"  # Fill in: {' '.join(part.gaps)}" if part.gaps else ""
    given = [f'"{file}"', *(each for each in part.arguments if each != UNDECIDED)]
    lines = textwrap.wrap(", ".join(given) + ",", 92, break_long_words=False)
    lines += [UNDECIDED] * (UNDECIDED in part.arguments)
    arguments = "".join(f"        {line}\n" for line in lines)
    opening = f'    CodePart("{label}", "{part.title}", {part.task}({gaps}\n'
    return f"{opening}{arguments}    ), correct={POINTS}),\n"


def _text(name: str, file: str, parts: Mapping[str, _Part]) -> str:
    sections = [f"# {name}", f"Complete `{file}`, and hand it in."]
    for label, part in parts.items():
        sections += filter(None, [f"## ({label}) `{part.title}`", part.text])
    return "\n\n".join(sections) + "\n"
