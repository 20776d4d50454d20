"""Chooses, among the files of a hand-in, the one to mark as a required file."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from harness.intake import limits, names
from harness.intake.code.modules import pasted_modules, read_modules
from harness.intake.code.notebook import Module
from harness.intake.code.renames import renames
from harness.intake.code.required import RequiredFile
from harness.intake.code.runnable import Runnable, runnable
from harness.intake.code.stand_ins import stand_ins
from harness.intake.code.starter import is_like_starter, is_starter_file
from harness.source.imports import files_imported
from harness.source.needs import needs
from harness.source.nodes import Import, shape
from harness.source.parsing import defined_in_text, parse


@dataclass(frozen=True)
class Choice:
    code: dict[str, bytes] = field(default_factory=dict)
    origins: dict[str, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


def choose(files: Mapping[str, bytes], required: RequiredFile) -> Choice:
    modules, unread = read_modules(files, required)
    doubts = [f"{path} {why}." for path, why in unread.items() if not required.names_another(path)]
    # A file that is named as another required file is that file, whatever it defines.
    taken = [p for p, m in modules.items() if required.names_another(p) and not m.notebook]
    paths = _candidates({p: m for p, m in modules.items() if p not in taken}, required)
    misplaced = [path for path in taken if required.is_defined_by(modules[path].source)]
    pasted = pasted_modules(files, required)
    notebooks = [p for p, m in modules.items() if m.notebook and p not in paths]
    unclaimed = not required.identifying_names and len(modules) > len(paths) + len(taken)
    # These are looked at only if no candidate has real work in it. Otherwise they are taken to be
    # quotations, experiments and helpers.
    if (misplaced or pasted or notebooks or unclaimed) and all(
        _is_not_begun(modules[path].source, required) for path in paths[: limits.CANDIDATES]
    ):
        doubts += [f"{path} defines what {required.name} should." for path in misplaced]
        modules |= pasted
        spare = _unclaimed(modules, required) if unclaimed else notebooks
        more = [path for path in pasted or spare if path not in paths]
        if more and unclaimed and (paths or not _others_are_there(modules, required)):
            doubts.append(
                f"{more[0]} may be the student's {required.name}, but nothing in it says so."
            )
        paths += more
    if not paths:
        spare = _unclaimed(modules, required)
        paths = [p for p in spare if defined_in_text(modules[p].source, required.defines)] or spare
    if not paths:
        return Choice(doubts=tuple(doubts))
    if len(paths) > limits.CANDIDATES:
        doubts.append(f"{len(paths)} files could each be the one to mark.")
    folders = {p: runnable(p, modules, files, required) for p in paths[: limits.CANDIDATES]}
    path, *rivals = _different(folders, required) if len(folders) > 1 else paths
    if rivals:
        doubts.append(
            f"Different files could be the one to mark: {', '.join([path, *rivals])}. "
            f"The results are for {path}."
        )
    folder, module = folders[path], modules[path]
    doubts += filter(None, [module.doubt, *folder.doubts])
    named = required.is_named_by(path) and not module.origins
    if not named and required.defines and not defined_in_text(module.source, required.defines):
        doubts.append(f"{path} was run, but does not define {' or '.join(required.defines)}.")
    if not module.source.strip():
        doubts.append(f"{path} is empty.")
    notes = module.notes
    if path != required.name:
        notes = (f"{path} was marked as {required.name}.", *notes)
    if passed := [other for other in folders if other != path and other not in rivals]:
        notes += (
            f"Passed over, since each is a copy, a helper or the starter: {', '.join(passed)}.",
        )
    origins = {n: modules[p].origins for n, p in folder.paths.items() if modules[p].origins}
    # A script may be outside the folder that is run, or among a notebook's experiments.
    outside = modules.keys() - folder.paths.values() - folders.keys()
    scripts = {p: modules[p].notebook or modules[p].source for p in sorted(outside)} | folder.code
    if module.notebook and folder.code:
        scripts[required.name] = module.notebook
    for task in required.tasks:
        for stand_in in stand_ins(scripts, required, task)[:1]:
            # A doubt here would hold every part in the file. Where a repair follows the script,
            # that holds only the part concerned, so no doubt is needed.
            readings = renames(folder.code, required, task) if len(required.tasks) > 1 else []
            if not any(reading.in_use for reading in readings):
                doubts.append(stand_in.doubt)
    return Choice(folder.code, origins, notes, tuple(doubts))


def _candidates(modules: Mapping[str, Module], required: RequiredFile) -> list[str]:
    """Files with the required name, or that define all that a task needs. Likeliest first."""
    if len(modules) == 1 and required.name in modules:
        return [required.name]
    found = {}
    for path, module in modules.items():
        named = required.is_named_by(path)
        if required.is_defined_by(module.source) or (
            named and not (module.notebook and required.identifying_names)
        ):
            found[path] = (
                names.leaf(path) != required.name,
                path.count("/"),
                not named,
                -len(defined_in_text(module.source, required.defines)),
                bool(module.origins),
            )
    return sorted(sorted(found, reverse=True), key=found.__getitem__)


def _is_not_begun(source: bytes, required: RequiredFile) -> bool:
    return not source.strip() or is_like_starter(parse(source), required)


def _unclaimed(modules: Mapping[str, Module], required: RequiredFile) -> list[str]:
    """The student's own modules that are neither another required file nor a helper of one."""
    starter = {names.leaf(path).lower() for path in required.starter} - {required.name.lower()}
    claimed = [
        path
        for path, module in modules.items()
        if required.names_another(path)
        or any(other.is_defined_by(module.source) for other in required.others)
    ]
    code = {path: module.source for path, module in modules.items()}
    helpers = {
        names.leaf(name)
        for path in claimed[: limits.CANDIDATES]
        for name in files_imported(parse(code[path]))
    }
    spare = [
        path
        for path in sorted(modules)
        if path not in claimed and names.leaf(path) not in helpers
        if names.uncopied(names.leaf(path)).lower() not in starter
    ]
    if required.identifying_names:
        return spare
    # With no names to go by, a file that imports the required one is at least known not to be it.
    first, rest = spare[: limits.CANDIDATES], spare[limits.CANDIDATES :]
    return [p for p in first if required.name not in files_imported(parse(code[p]))] + rest


def _others_are_there(modules: Mapping[str, Module], required: RequiredFile) -> bool:
    return all(
        any(other.is_named_by(p) or other.is_defined_by(m.source) for p, m in modules.items())
        for other in required.others
    )


def _different(folders: Mapping[str, Runnable], required: RequiredFile) -> list[str]:
    """The candidates left without helpers, blanks, copies and the starter. Likeliest first."""
    entry = required.name
    # A folder that is over the limit has no code, and is a rival to any other.
    paths = [path for path, folder in folders.items() if folder.code]
    too_large = [path for path in folders if path not in paths]
    runs = {p: required.modules(folders[p].code) for p in paths}
    uses = {p: {folders[p].paths[name] for name in runs[p]} - {p} for p in paths}
    # What another candidate imports is its helper, unless it is the very file that was asked for.
    for path in reversed(list(paths)):
        if names.leaf(path) != entry and any(path in uses[other] for other in paths):
            paths.remove(path)
    entries = {path: runs[path][entry] for path in paths}
    paths = [
        p for p in paths if (tree := entries[p]) is None or shape(tree.body) != shape([])
    ] or paths
    paths = [p for p in paths if not is_starter_file(entries[p], required)] or paths
    distinct: dict[object, str] = {}
    for path in paths:
        key = []
        for name, module in sorted(runs[path].items()):
            body = module.body if module else []
            if name == entry and not required.runs_whole:
                # A notebook and its export differ only in experiments.
                body = needs([body], required.defines)[0] or body
                body = [node for node in body if not isinstance(node, Import)]
            key.append(shape(body) if module else folders[path].code[name])
        distinct.setdefault(tuple(key), path)
    paths = list(distinct.values())
    return ([p for p in paths if not is_like_starter(entries[p], required)] or paths) + too_large
