"""Makes modules of a notebook: the code that the assignment asks for, without the experiments."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, replace

from harness.intake.code.cells import CodeCell, code_cells
from harness.intake.code.required import RequiredFile
from harness.intake.names import stem
from harness.model.submission import EVERY_CELL
from harness.source.needs import needs
from harness.source.nodes import Definition, Import, assigned, importing_only
from harness.source.parsing import defined_in_text

Line = tuple[CodeCell, int, str]  # its cell, its number there, its text


@dataclass(frozen=True)
class Module:
    source: bytes
    origins: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    doubt: str | None = None
    notebook: bytes = b""  # if it is taken from a notebook's cells, all their valid code


def read_notebook(data: bytes, required: RequiredFile) -> tuple[Module | None, dict[str, Module]]:
    """The notebook's own code, if it defines anything, and the files that its cells write."""
    cells = code_cells(data)
    written: dict[str, list[Line]] = {}
    for cell in cells:
        if cell.writes:
            lines = written.setdefault(cell.writes, [])
            if not cell.appends:
                lines.clear()
            lines += _whole(cell)[1:]
    code = [cell for cell in cells if not cell.writes and any(map(str.strip, cell.lines))]
    own = _every_cell(code) if required.runs_whole else _own_code(code, required)
    if own:
        valid = _module(line for cell in code if cell.body is not None for line in _whole(cell))
        own = replace(own, notebook=valid.source or own.source)
    return own, {name: _module(lines) for name, lines in written.items()}


def _every_cell(cells: list[CodeCell]) -> Module | None:
    lines = [line for cell in cells for line in _whole(cell)]
    return _module(lines, doubt=EVERY_CELL if len(cells) > 1 else None) if lines else None


def _own_code(cells: list[CodeCell], required: RequiredFile) -> Module | None:
    defined = [(c, node) for c in cells for node in c.body or () if isinstance(node, Definition)]
    asked = [(cell, node) for cell, node in defined if node.name in required.defines]
    # The starter, pasted in for comparison, does not replace the student's own version.
    unchanged = {node for _, node in asked if required.is_ours(node)}
    changed = [(cell, node) for cell, node in asked if node not in unchanged]
    last = {node.name: cell for cell, node in changed}
    ignored = {n for c, n in asked if n in unchanged and c.number > last.get(n.name, c).number}
    wanted = set(required.defines)
    if last.keys() != wanted:  # perhaps under another name, which a repair can then find
        _, taken = needs([cell.body or () for cell in cells], required.defined_elsewhere)
        wanted |= {node.name for _, node in defined if _could_be_meant(node, required)} - taken
    bodies = [
        [node for node in cell.body or () if node not in ignored and not _imports(node, required)]
        for cell in cells
    ]
    statements, used = needs(bodies, wanted)
    kept = set(statements)
    notes, doubt = [], None
    for name, final in last.items():
        versions = [cell for cell, node in changed if node.name == name]
        if len(versions) > 1:
            notes.append(
                f"{name} is defined more than once. The last, in cell {final.number}, counts."
            )
            if 0 < final.count < max(cell.count for cell in versions):
                doubt = f"{name} is defined in several cells, and an earlier one was run last."
    working = {node.name: cell.number for cell, node in defined}
    lines: list[Line] = []
    for cell in cells:
        if cell.body is not None:
            lines += _lines(cell, [node for node in cell.body if node in kept], used)
            continue
        for name in sorted(defined_in_text("\n".join(cell.lines).encode(), used)):
            if name in working and working[name] < cell.number:
                doubt = f"Cell {cell.number} defines {name} again, but is not valid Python."
            elif name not in working and name not in assigned(statements):
                lines += _whole(cell)  # so that its error is reported
                break
    if not any(text.startswith(("class ", "def ")) for _, _, text in lines):
        return None
    notes.append("Only the notebook's definitions, and what they need, were run.")
    lines.sort(key=lambda line: not line[2].startswith("from __future__ "))
    return _module(lines, tuple(notes), doubt)


def _could_be_meant(node: Definition, required: RequiredFile) -> bool:
    is_class = isinstance(node, ast.ClassDef)
    return any(bool(required.methods_asked(task)) == is_class for task in required.tasks)


def _imports(node: ast.stmt, required: RequiredFile) -> bool:
    """Whether it imports from the required file, which this very code is about to become."""
    return isinstance(node, ast.ImportFrom) and node.module == stem(required.name)


def _whole(cell: CodeCell) -> list[Line]:
    return [(cell, number, text) for number, text in enumerate(cell.lines, 1)]


def _lines(cell: CodeCell, statements: list[ast.stmt], used: set[str]) -> list[Line]:
    lines = []
    for node in statements:
        if isinstance(node, Import):  # `import numpy, matplotlib` may be half needed
            lines.append((cell, node.lineno, ast.unparse(importing_only(node, used) or node)))
            continue
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        texts = list(cell.lines[first - 1 : node.end_lineno])
        after = texts[-1].encode()[node.end_col_offset :].decode()
        if after.lstrip().startswith(";"):
            texts[-1] = texts[-1].removesuffix(after)
        texts[0] = texts[0].encode()[node.col_offset :].decode()
        lines += [(cell, number, text) for number, text in enumerate(texts, first)]
    return lines


def _module(lines: Iterable[Line], notes: tuple[str, ...] = (), doubt: str | None = None) -> Module:
    lines = list(lines)
    source = "".join(f"{text}\n" for _, _, text in lines).encode()
    origins = tuple(f"cell {cell.number}, line {number}" for cell, number, _ in lines)
    return Module(source, origins, notes, doubt)
