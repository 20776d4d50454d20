"""Reads a notebook's code cells as plain Python, keeping each line where it was."""

import ast
import re
import textwrap
from dataclasses import dataclass

from harness.intake.archives.tree import Unreadable
from harness.intake.names import leaf, usable
from harness.source.notebooks import NotANotebook, read_cells
from harness.source.parsing import PARSED_BYTES, parse_or_raise

_PYTHON_INSIDE = ("time", "timeit", "capture", "prun", "python", "python3")
_TIMED = re.compile(r"(\s*)%time +(.*)")
_MAGIC = re.compile(r"(\s*)(?:[%!?]|[\w, ]+= *[%!]|[\w.]+\?+\s*$|(?:pip|conda|cd|ls|cat) [^=(])")
_MOST_MAGICS = 50  # in one cell; each costs a parse


@dataclass(frozen=True)
class CodeCell:
    number: int  # counting every cell, from 1
    lines: tuple[str, ...]
    body: list[ast.stmt] | None  # None if it is not valid Python
    count: int = 0  # where it came in the order of running, if that was saved
    writes: str | None = None  # the file that %%writefile makes of it
    appends: bool = False


def code_cells(data: bytes) -> list[CodeCell]:
    try:
        cells = {number: cell for number, cell in enumerate(read_cells(data), 1) if cell.is_code}
    except NotANotebook as error:
        raise Unreadable("is damaged, or is not a notebook") from error
    if sum(len(cell.text) for cell in cells.values()) > PARSED_BYTES:
        raise Unreadable(f"has more than {PARSED_BYTES // 1000} kB of code")
    return [_as_python(number, cell.text, cell.count) for number, cell in cells.items()]


def _as_python(number: int, text: str, count: int) -> CodeCell:
    lines = re.split(r"\r\n|\r|\n", text)
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    if lines[first].lstrip().startswith("%%"):
        magic, *words = lines[first].strip()[2:].split() or [""]
        lines[first] = ""
        if magic in ("writefile", "file") and words:
            name = usable(leaf(words[-1].strip("'\"").replace("\\", "/")))
            appends = "-a" in words or "--append" in words
            return CodeCell(number, tuple(lines), [], count, name, appends)
        if magic not in _PYTHON_INSIDE:
            return CodeCell(number, (), [])
    lines, body = without_magics(textwrap.dedent("\n".join(lines)).split("\n"))
    return CodeCell(number, tuple(lines), body, count)


def without_magics(lines: list[str]) -> tuple[list[str], list[ast.stmt] | None]:
    """Blank IPython's own lines. Only the parser can tell `%n` from the rest of `a\\n%n`."""
    lines = list(lines)
    for _ in range(min(_MOST_MAGICS, 2 + PARSED_BYTES // (1 + sum(map(len, lines))))):
        try:
            return lines, parse_or_raise("\n".join(lines)).body
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
        if timed := _TIMED.fullmatch(lines[at]):
            lines[at] = timed[1] + timed[2]
        elif magic := _MAGIC.match(lines[at]):
            lines[at] = f"{magic[1]}pass"
        else:
            break
    return lines, None
