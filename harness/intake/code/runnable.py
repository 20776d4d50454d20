"""Builds the folder in which one candidate is run: it, its helpers and its data."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass

from harness.intake import limits, names
from harness.intake.code.notebook import Module
from harness.intake.code.required import RequiredFile
from harness.source.imports import files_wanted, modules_run

_NOT_DATA = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".html", ".htm", ".pages", ".pptx", ".tex"),
    *(".png", ".jpg", ".jpeg", ".gif", ".heic", ".mp4", ".mov"),
    *(".pyc", ".pyd", ".so", ".dll", ".exe"),
)


@dataclass(frozen=True)
class Runnable:
    code: dict[str, bytes]
    paths: dict[str, str]  # where each module of `code` is in the hand-in
    doubts: tuple[str, ...]


def runnable(
    chosen: str, modules: Mapping[str, Module], files: Mapping[str, bytes], required: RequiredFile
) -> Runnable:
    top = names.parent(chosen)
    paths = {required.name: chosen}
    starter = required.starter
    helpers = {p: m for p, m in modules.items() if p != chosen and _proper(p).endswith(".py")}
    doubts = []
    clashes = {}
    # A file under its own name comes before one that is only a numbered copy of it.
    for path in sorted(sorted(helpers, reverse=True), key=lambda path: path != _proper(path)):
        if path.startswith(top):
            name = _proper(path.removeprefix(top))
            name = name.lower() if name.lower() in starter else name
            kept = paths.setdefault(name, path)
            if name != required.name and modules[kept].source != modules[path].source:
                clashes[name] = f"{kept} and {path} differ. The results are for the first."
    # The chosen file's own name stays good for whatever imports it.
    own = _proper(names.leaf(chosen))
    word = names.stem(own).encode()
    if own.endswith(".py") and (own in starter or any(word in m.source for m in helpers.values())):
        paths.setdefault(own, chosen)
    elsewhere = {_proper(names.leaf(path)): path for path in helpers if not path.startswith(top)}
    elsewhere = {n: p for n, p in elsewhere.items() if n[:-3] not in sys.stdlib_module_names}
    code = {name: modules[path].source for name, path in paths.items()}
    if elsewhere or clashes:  # a helper may have been uploaded beside the archive with the rest
        run = modules_run(
            {n: modules[p].source for n, p in elsewhere.items()} | code, required.name
        )
        for name in elsewhere.keys() & (files_wanted(run) | starter.keys()) - paths.keys():
            paths[name], code[name] = elsewhere[name], modules[elsewhere[name]].source
        doubts += [why for name, why in clashes.items() if name in run and name not in starter]
    room = limits.CODE_BYTES - sum(map(len, code.values()))
    if room < 0:
        why = f"The Python files come to more than {limits.CODE_BYTES // limits.MB} MB."
        return Runnable({}, {}, (why,))
    for path, data in files.items():
        name = names.leaf(path)
        if path in modules or names.code_kind(name) or not path.startswith(top):
            continue
        is_data = not name.lower().endswith(_NOT_DATA) and not names.is_archive(name)
        if is_data and len(data) <= min(room, limits.DATA_BYTES):
            room -= len(data)
            code[path.removeprefix(top)] = data
        elif is_data and name not in required.fixed and is_mentioned(name, code):
            doubts.append(f"The code names {path}, which is too large to be given to it.")
    return Runnable(code, paths, tuple(doubts))


def is_mentioned(name: str, code: Mapping[str, bytes]) -> bool:
    return any(name.encode() in data for path, data in code.items() if path.endswith(".py"))


def _proper(path: str) -> str:
    return names.parent(path) + names.uncopied(names.leaf(path))
