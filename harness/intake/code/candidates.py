"""Chooses the file to mark, and builds the folder in which it is run."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from harness.intake import limits, names
from harness.intake.code.modules import read_modules
from harness.intake.code.needs import needs
from harness.intake.code.notebook import Module
from harness.intake.code.pasted import pasted_code
from harness.intake.code.runnable import Runnable, runnable
from harness.intake.code.source import (
    defined_in_text,
    modules_run,
    parse,
    shape,
)
from harness.intake.code.starter import is_like_starter, is_untouched, starter_files
from harness.model.assignment import Assignment


@dataclass(frozen=True)
class Choice:
    code: dict[str, bytes] = field(default_factory=dict)
    origins: dict[str, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    holds: tuple[str, ...] = ()


def choose(files: Mapping[str, bytes], assignment: Assignment) -> Choice:
    modules, unread = read_modules(files, assignment)
    holds = [f"{path} {why}." for path, why in unread.items()]
    paths = _candidates(modules, assignment)
    texts = (p for p in files if not names.code_kind(names.leaf(p)))
    found = (
        (p, module) for p in texts if (module := pasted_code(names.leaf(p), files[p], assignment))
    )
    pasted = dict(islice(found, limits.CANDIDATES))
    notebooks = [p for p in modules if names.code_kind(names.leaf(p)) == "ipynb" and p not in paths]
    # Beside real code, these are only quotations and experiments.
    if (pasted or notebooks) and all(
        is_like_starter(parse(modules[p].source), assignment) for p in paths[: limits.CANDIDATES]
    ):
        modules |= pasted
        paths += pasted or notebooks
    paths = paths or _last_resort(modules, assignment)
    if not paths:
        return Choice(holds=tuple(holds))
    if len(paths) > limits.CANDIDATES:
        holds.append(f"{len(paths)} files could each be the one to mark.")
    folders = {p: runnable(p, modules, files, assignment) for p in paths[: limits.CANDIDATES]}
    path, *rivals = _different(folders, assignment) if len(folders) > 1 else paths
    if rivals:
        holds.append(
            f"Different files could be the one to mark: {', '.join([path, *rivals])}. "
            f"The results are for {path}."
        )
    folder = folders[path]
    holds += filter(None, [modules[path].hold, *folder.holds])
    named = names.is_named(names.leaf(path), assignment.entry) and not modules[path].origins
    if not named and not defined_in_text(modules[path].source, assignment.defines):
        holds.append(f"{path} was run, but does not define {' or '.join(assignment.defines)}.")
    if not modules[path].source.strip():
        holds.append(f"{path} is empty.")
    notes = modules[path].notes
    if path != assignment.entry:
        notes = (f"{path} was marked as {assignment.entry}.", *notes)
    if passed := [other for other in folders if other != path and other not in rivals]:
        notes += (f"Passed over as a copy, a helper or the starter: {', '.join(passed)}.",)
    origins = {n: modules[p].origins for n, p in folder.paths.items() if modules[p].origins}
    return Choice(folder.code, origins, notes, tuple(holds))


def _candidates(modules: Mapping[str, Module], assignment: Assignment) -> list[str]:
    """Files with the entry file's name, or that define all that it must. The likeliest is first."""
    if len(modules) == 1 and assignment.entry in modules:
        return [assignment.entry]
    found = {}
    for path, module in modules.items():
        name = names.leaf(path)
        defines = defined_in_text(module.source, assignment.defines) == set(assignment.defines)
        named = names.is_named(name, assignment.entry)
        if defines or (named and (not module.origins or name.endswith(".py"))):
            found[path] = (
                name != assignment.entry,
                path.count("/"),
                not named,
                bool(module.origins),
            )
    return sorted(sorted(found, reverse=True), key=found.__getitem__)


def _last_resort(modules: Mapping[str, Module], assignment: Assignment) -> list[str]:
    """With nothing better, the student's own modules that define part of the work, or anything."""
    starter = starter_files(assignment)
    own = [p for p in sorted(modules) if names.uncopied(names.leaf(p)).lower() not in starter]
    return [p for p in own if defined_in_text(modules[p].source, assignment.defines)] or own


def _different(folders: Mapping[str, Runnable], assignment: Assignment) -> list[str]:
    """The candidates left without helpers, blanks, copies and the starter. Likeliest first."""
    runs = {p: modules_run(f.code, assignment.entry, assignment.fixed) for p, f in folders.items()}
    uses = {p: {folders[p].paths[name] for name in runs[p]} - {p} for p in folders}
    # What another candidate imports is its helper, unless it is the very file that was asked for.
    paths = list(folders)
    for path in reversed(list(folders)):
        if names.leaf(path) != assignment.entry and any(path in uses[other] for other in paths):
            paths.remove(path)
    entries = {path: runs[path][assignment.entry] for path in paths}
    paths = [
        p for p in paths if (tree := entries[p]) is None or shape(tree.body) != shape([])
    ] or paths
    paths = [
        p for p in paths if not is_untouched(folders[p].code[assignment.entry], assignment)
    ] or paths
    distinct: dict[object, str] = {}
    for path in paths:
        key = []
        for name, module in sorted(runs[path].items()):
            body = module.body if module else []
            if name == assignment.entry:  # a notebook and its export differ only in experiments
                body = needs([body], assignment.defines)[0] or body
                body = [node for node in body if not isinstance(node, ast.Import | ast.ImportFrom)]
            key.append(shape(body) if module else folders[path].code[name])
        distinct.setdefault(tuple(key), path)
    paths = list(distinct.values())
    return [path for path in paths if not is_like_starter(entries[path], assignment)] or paths
