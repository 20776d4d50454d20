"""Reads students' Python without running it."""

import ast
import importlib.util
import re
import warnings
from collections.abc import Iterable, Mapping

from harness.intake import limits

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # any bytes at all are Latin-1
_DECLARED = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


def as_python(data: bytes) -> bytes:
    """The same lines as UTF-8 with plain line ends, however an editor saved them."""
    if data.isascii():
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = _decoded(data).replace("\r\n", "\n").replace("\r", "\n")
    return (_DECLARED.sub(r"\1utf-8", text[:500]) + text[500:]).encode(errors="replace")


def _decoded(data: bytes) -> str:
    """As Python reads it, by its coding line or as UTF-8, or else as a Windows editor saves."""
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        from charset_normalizer import from_bytes  # slow to import, and seldom needed

        # Sampling one character stops it from judging how like prose the text is, so the first
        # encoding that fits is chosen.
        return str(from_bytes(data, 1, 1, threshold=9, cp_isolation=_ENCODINGS).best())


def parse_or_raise(source: str | bytes) -> ast.Module:
    # The parser's memory is quadratic in the length of a dotted name.
    dots = source.count(".") if isinstance(source, str) else source.count(b".")
    if len(source) > limits.PARSED_BYTES or dots > limits.DOTS:
        raise SyntaxError("too long to study")
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error)) from error


def parse(source: str | bytes) -> ast.Module | None:
    try:
        return parse_or_raise(source)
    except SyntaxError:
        return None


def defined_in_text(source: bytes, wanted: Iterable[str]) -> set[str]:
    """Which of `wanted` the source defines, even if it has a syntax error."""
    either = "|".join(wanted).encode()
    if not either:
        return set()
    pattern = rb"^(?:(?:class|def)[ \t]+(%b)\b|(%b)[ \t]*=)" % (either, either)
    return {(match[1] or match[2]).decode() for match in re.finditer(pattern, source, re.M)}


def shape(nodes: Iterable[ast.AST]) -> tuple[object, ...]:
    """Equal for code that differs only in comments, docstrings, annotations and layout."""
    flat: list[object] = []
    stack: list[object] = [list(nodes)]
    while stack:  # not recursive, since the code may nest deeper than the stack
        item = stack.pop()
        if isinstance(item, ast.AST):
            flat.append(type(item).__name__)
            stack += [v for k, v in ast.iter_fields(item) if k not in ("annotation", "returns")]
        elif isinstance(item, list):
            kept = [each for each in item if not _is_remark(each)]
            flat.append(len(kept))
            stack += kept
        else:
            flat.append((type(item).__name__, item))
    return tuple(flat)


def _is_remark(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def called(call: ast.Call) -> str:
    """The last name before the brackets."""
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


def imported(node: ast.AST | None, package: str = "") -> set[str]:
    """The dotted names of all that might be a module which `node` imports."""
    found = set()
    for each in ast.walk(node) if node else ():
        if isinstance(each, ast.Import):
            found |= {alias.name for alias in each.names}
        elif isinstance(each, ast.ImportFrom):
            parts = package.split(".")[: -each.level + 1 or None] if each.level else []
            start = ".".join(filter(None, [*parts, each.module]))
            found |= {f"{start}.{alias.name}".lstrip(".") for alias in each.names}
    return found


def files_imported(node: ast.AST | None, path: str) -> list[str]:
    """The paths that could answer the imports of `node`, which is in the file at `path`."""
    found = []
    for name in sorted(imported(node, path.rpartition("/")[0].replace("/", "."))):
        parts = name.split(".", limits.FOLDER_DEPTH)
        for count in range(1, len(parts) + 1):
            start = "/".join(parts[:count])
            found += [f"{start}/__init__.py", f"{start}.py"]
    return found


def files_wanted(code: Mapping[str, bytes], entry: str, without: Iterable[str] = ()) -> set[str]:
    """The paths that running `entry` could import, whether or not `code` has them."""
    run = modules_run(code, entry, without)
    return {name for path, module in run.items() for name in files_imported(module, path)}


def modules_run(
    code: Mapping[str, bytes], entry: str, without: Iterable[str] = ()
) -> dict[str, ast.Module | None]:
    """The entry file and each file that it imports, directly or not. None if not parsed."""
    run: dict[str, ast.Module | None] = {}
    queue = [entry]
    skip = set(without) - {entry}
    room = limits.PARSED_BYTES
    for path in queue:
        if path in code and path not in run and path not in skip:
            room -= len(code[path])
            run[path] = parse(code[path]) if room >= 0 else None
            queue += files_imported(run[path], path)
    return run
