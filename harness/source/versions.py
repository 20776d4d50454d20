"""Finds what code needs that only some versions of Python have. A version is the x of 3.x."""

import ast
import builtins
import re
import sys
import warnings
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from harness.model.faults import Error
from harness.source.imports import imported
from harness.source.library_changes import ADDED, REMOVED
from harness.source.names import Names
from harness.source.newer_syntax import newer_syntax
from harness.source.nodes import Function, find, name_of, names_in
from harness.source.parsing import PARSED_BYTES, as_python, parse
from harness.source.reach import reached
from harness.source.scopes import Scope

RUNNING = sys.version_info.minor
LAZY_ANNOTATIONS = 14  # from this version, an annotation is not evaluated until it is asked for
FOR_EVER = 99
# An `if` that mentions one of these, or a `try` that catches one, allows for other versions.
_GUARDS = {"version_info", "hasattr", "TYPE_CHECKING", "ImportError", "ModuleNotFoundError"}
_GUARDS |= {"AttributeError", "NameError"}


class Need(NamedTuple):
    file: str
    line: int
    what: str
    versions: range  # those that have it
    instead: str = ""  # how to do without it


def syntax_needs(file: str, source: bytes, oldest: int) -> list[Need]:
    """The parser is asked about version `oldest` too, for syntax that the scan does not know."""
    text = as_python(source[:PARSED_BYTES]).decode("utf-8-sig", "replace")
    needs = [
        Need(file, each.line, each.what, range(each.since, FOR_EVER), each.instead)
        for each in newer_syntax(text)
    ]
    if oldest < RUNNING and parse(source):
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(source, feature_version=(3, oldest))
        except SyntaxError as error:
            needs.append(Need(file, error.lineno or 1, "newer syntax", range(oldest + 1, FOR_EVER)))
    return needs


def tree_needs(modules: Mapping[str, ast.Module], asked: Collection[str], main: str) -> list[Need]:
    """Of what runs on import, and what the `asked` names use. `main` is run as a script."""
    names, needs, allowed_for = Names(modules, main), [], set()
    used = set(find(ast.AST, *(statement for _, statement in reached(modules, asked, main))))
    for file, module in modules.items():
        is_lazy = "__future__.annotations" in imported(module, in_functions=False)
        for node in ast.walk(module):
            scope = names.scopes.get(node)
            if scope is None or (scope.runs_later and node not in used):
                continue
            found = [*_library_needs(file, node, names)]
            found += () if is_lazy else _annotation_needs(file, node, names)
            needs += found
            if found and _is_guarded(node, names):
                allowed_for |= {need.what for need in found}
    return sorted((need for need in needs if need.what not in allowed_for), key=lambda n: n[:3])


def error_needs(error: Error) -> list[Need]:
    """A missing method. Only a run can show it, since the code does not say what type it is for."""
    missing = re.match(r"(?:type object )?'([\w.]+)'.* has no attribute '(\w+)'", error.message)
    if error.name != "AttributeError" or not missing:
        return []
    method = f".{missing[1].removeprefix('Posix').removeprefix('Windows')}.{missing[2]}"
    return [
        Need(error.file, error.line, _say(name), versions)
        for name, versions in _changes().items()
        if f".{name}".endswith(method)
    ]


@cache
def _changes() -> dict[str, range]:
    added = {name: since for since, names in ADDED.items() for name in names.split()}
    removed = {name: until for until, names in REMOVED.items() for name in names.split()}
    return {n: range(added.get(n, 0), removed.get(n, FOR_EVER)) for n in added | removed}


def _say(name: str) -> str:
    return f"`{name.replace(')', '=...)')}`"


def _library_needs(file: str, node: ast.AST, names: Names) -> Iterator[Need]:
    match node, names.parent.get(node):
        case ast.alias(), _:
            found = _imported_as(node, names)
            found |= {name.partition(".")[0] for name in found}
        case ast.keyword(keyword), ast.Call(function):
            functions = _library_names(function, names)
            if not functions and isinstance(function, ast.Attribute):
                functions = {f"str.{function.attr}"}
            found = {f"{name}({keyword})" for name in functions}
        case ast.Attribute() | ast.Name(), _:
            found = {name for name in _library_names(node, names) if "." in name}
        case _:
            return
    for name in found & _changes().keys():
        method = name.removeprefix("str.").partition("(")[0]
        if not name.startswith("str.") or not _has_own(method, names):
            yield Need(file, getattr(node, "lineno", 0), _say(name), _changes()[name])


def _has_own(method: str, names: Names) -> bool:
    return any(isinstance(node, Function) and node.name == method for node in names.scopes)


def _library_names(node: ast.expr, names: Names, dots: int = 2) -> set[str]:
    """The full names that `a` or `a.b.c` may have, if it is not the student's own."""
    if isinstance(node, ast.Attribute) and dots:
        return {f"{name}.{node.attr}" for name in _library_names(node.value, names, dots - 1)}
    if not isinstance(node, ast.Name):
        return set()
    owner = names.scopes[node].owner(node.id)
    if setters := owner.setters.get(node.id):
        return _imported_as(setters[-1], names)
    stars = (name for star in owner.setters.get("*", ()) for name in _imported_as(star, names))
    return {node.id, *(name.replace("*", node.id) for name in stars)}


def _imported_as(node: ast.AST, names: Names) -> set[str]:
    meanings = names.meanings(node) if isinstance(node, ast.alias) else ()
    return {m for m in meanings if isinstance(m, str) and not names.is_own(m.partition(".")[0])}


def _annotation_needs(file: str, node: ast.AST, names: Names) -> Iterator[Need]:
    """For an annotation that fails if it is evaluated where it stands, as it was before 3.14."""
    annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
    if isinstance(node, ast.AnnAssign) and isinstance(names.scopes[node].node, Function):
        return  # that of a local variable was never evaluated
    for part in find(ast.expr, annotation):
        match part:
            case ast.Name(name) if not _is_defined(part, names):
                what = f"`{name}` in an annotation before it is imported or defined"
            case ast.BinOp(ast.Constant(str()), ast.BitOr(), ast.Constant()) | ast.BinOp(
                ast.Constant(), ast.BitOr(), ast.Constant(str())
            ):
                what = "`|` beside a string in an annotation"
            case ast.Call(ast.Name("list" | "set" | "tuple" | "dict"), [ast.Name(), *_]):
                what = "round brackets after a type in an annotation"
            case _:
                continue

        instead = "Put the whole annotation in quotes."
        yield Need(file, part.lineno, what, range(LAZY_ANNOTATIONS, FOR_EVER), instead)


def _is_defined(name: ast.Name, names: Names) -> bool:
    """False only if it surely is not, when it is reached."""
    around = [*_ancestors(name, names)]
    parameters = (each.name for node in around for each in getattr(node, "type_params", ()))
    if hasattr(builtins, name.id) or name.id in parameters:
        return True
    scope: Scope | None = names.scopes[name]
    is_later = False  # the scopes further out may have run to their end
    while scope:
        for setter in [*scope.setters.get(name.id, ()), *scope.setters.get("*", ())]:
            is_before = _end(setter) < _end(name) or names.scopes[setter] is not scope
            if (is_later or is_before) and not _is_for_type_checkers(setter, names):
                return True
        is_later = is_later or isinstance(scope.node, Function)
        scope = scope.outer
    return False


def _end(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def _is_for_type_checkers(node: ast.AST, names: Names) -> bool:
    return any(
        isinstance(test := names.parent.get(each), ast.If)
        and name_of(test.test) == "TYPE_CHECKING"
        and each in test.body
        for each in _ancestors(node, names)
    )


def _is_guarded(node: ast.AST, names: Names) -> bool:
    for outer in _ancestors(node, names):
        if isinstance(outer, ast.If | ast.IfExp) and names_in(outer.test) & _GUARDS:
            return True
        if isinstance(outer, ast.Try):
            caught = names_in(*(handler.type for handler in outer.handlers))
            if isinstance(node, ast.alias) or caught & _GUARDS:
                return True
    return False


def _ancestors(node: ast.AST, names: Names) -> Iterator[ast.AST]:
    while node in names.parent:
        yield (node := names.parent[node])
