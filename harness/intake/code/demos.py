"""Takes demonstrations out of modules, leaving every other line where it was."""

import ast
from collections.abc import Mapping, Sequence
from itertools import accumulate

from harness.intake.code.required import RequiredFile
from harness.model.task import Task
from harness.source.effects import effects
from harness.source.imports import files_imported
from harness.source.main_guard import on_import
from harness.source.needs import needs
from harness.source.nodes import Definition, Import, bound_name, find, importing_only, root_name
from harness.source.scopes import runs_now

_ACTIVE = (ast.Call, ast.While, ast.For, ast.Raise, ast.Assert)
_MOST_ROUNDS = 500


def without_demos(
    code: Mapping[str, bytes], required: RequiredFile, task: Task
) -> tuple[list[str], dict[str, bytes]]:
    """What was changed, in words, and the code after it."""
    modules = required.modules(code)
    kept = _kept(modules, task)
    # The starter's other files are the game, whose import can start it or open a window.
    game = required.starter.keys() - {*required.fixed, *(each.file for each in required.every_task)}
    noisy = game | {
        path for path, tree in modules.items() if tree and any(map(_is_active, tree.body))
    }
    said, repaired = [], dict(code)
    for path, (needed, used) in kept.items():
        module = modules[path]
        assert module
        spare = [node for node in module.body if node not in needed and on_import([node])]
        demos = [node for node in spare if _is_active(node)]
        imports = [
            node
            for node in module.body
            if isinstance(node, Import) and node not in needed
            if not noisy.isdisjoint(files_imported(node, path))
        ]
        calls = (each for node in needed for each in runs_now(node) if isinstance(each, ast.Call))
        prompts = [call for call in calls if getattr(call.func, "id", "") == "input"]
        if demos or imports:
            said.append(f"left out what runs on import in {path}, {_lines(demos + imports)}")
        if prompts:
            said.append(f"answered 0 to the input() on {_lines(prompts)} of {path}")
        edits: list[tuple[ast.stmt | ast.expr, str]] = [(call, '"0"') for call in prompts]
        if demos or imports:  # what only the demonstration used goes with it
            rest = [node for node in spare if not isinstance(node, Definition | Import)]
            edits += [(node, "pass") for node in rest]
            used = used.union(*(effects(n).reads for n in spare if isinstance(n, Definition)))
            edits += _unused_imports(module, used, needed)
        repaired[path] = _edited(code[path], edits)
    return said, repaired


def _kept(
    modules: Mapping[str, ast.Module | None], task: Task
) -> dict[str, tuple[set[ast.stmt], set[str]]]:
    """For each module that is still imported, its needed statements and the names that they use."""
    wanted = {task.file: set(task.defines)}
    kept = {}
    queue = [task.file]
    for _ in range(_MOST_ROUNDS):
        if not queue:
            break
        path = queue.pop()
        if (module := modules.get(path)) is None:
            continue
        needed, used = needs([module.body], wanted[path])
        kept[path] = set(needed), used
        aliases = find(ast.alias, *needed)
        bound = set(map(bound_name, aliases))
        taken = {alias.name for alias in aliases} | (used if "*" in bound else set())
        taken |= {n.attr for n in find(ast.Attribute, *needed) if root_name(n) in bound}
        for other in sorted({name for node in needed for name in files_imported(node, path)}):
            if other in modules and (other not in wanted or not taken <= wanted[other]):
                wanted[other] = wanted.get(other, set()) | taken
                queue.append(other)
    return kept


def _is_active(node: ast.stmt) -> bool:
    return not isinstance(node, Definition) and any(isinstance(n, _ACTIVE) for n in runs_now(node))


def _unused_imports(
    module: ast.Module, used: set[str], needed: set[ast.stmt]
) -> list[tuple[ast.stmt, str]]:
    edits: list[tuple[ast.stmt, str]] = []
    for node in module.body:
        if isinstance(node, Import) and not (node in needed and node.names[0].name == "*"):
            kept = importing_only(node, used)
            if kept is None or kept.names != node.names:
                edits.append((node, ast.unparse(kept) if kept else "pass"))
    return edits


def _lines(nodes: Sequence[ast.stmt | ast.expr]) -> str:
    first = min(node.lineno for node in nodes)
    last = max(node.end_lineno or node.lineno for node in nodes)
    return f"line {first}" if first == last else f"lines {first} to {last}"


def _edited(source: bytes, edits: Sequence[tuple[ast.stmt | ast.expr, str]]) -> bytes:
    starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    pieces, done = [], 0
    for node, text in sorted(edits, key=lambda edit: (edit[0].lineno, edit[0].col_offset)):
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        if start >= done:
            text += "\n" * source.count(b"\n", start, end)
            text = f"({text})" if isinstance(node, ast.expr) else text
            pieces += [source[done:start], text.encode()]
            done = end
    return b"".join(pieces) + source[done:]
