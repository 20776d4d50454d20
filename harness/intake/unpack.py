"""Turns one hand-in into a Submission, in memory. Whatever is wrong with it becomes a doubt."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from harness.intake import names
from harness.intake.archives.gather import Gathered, gather
from harness.intake.archives.tree import named_by_user
from harness.intake.code.candidates import Choice, choose
from harness.intake.code.required import RequiredFile, required_files, starter_files
from harness.intake.code.runnable import is_mentioned
from harness.intake.code.starter import changes
from harness.intake.kit_files import without_kit
from harness.intake.roster import receipts
from harness.intake.roster.hand_in import Attempt, HandIn
from harness.model.assignment import Assignment
from harness.model.submission import Code, Submission
from harness.source.imports import files_wanted

_MOST_LISTED = 5  # in one message, so that it stays readable


def read_folder(path: Path, assignment: Assignment) -> Submission:
    """Read a folder or file that is known to be one submission."""
    entry = named_by_user(path)
    name = entry.name if entry.kind == "folder" else names.stem(entry.name)
    return read_hand_in(HandIn(name, name, (("", entry),)), assignment)


def read_hand_in(hand_in: HandIn, assignment: Assignment) -> Submission:
    found = _read(Attempt(hand_in.items, hand_in.receipt))
    left_behind = _left_behind(hand_in, found.files, starter_files(assignment))
    every_file = required_files(assignment)
    choices = {file.name: _choose(hand_in, found, left_behind, file) for file in every_file}
    notes = [note for choice in choices.values() for note in choice.notes]
    notes += _few([f"{path} {why}." for path, why in found.skipped.items()])
    if left_behind:
        notes.append(f"Only an earlier attempt has {_listed(left_behind)}.")
    code = {}
    for file in every_file:
        choice = _with_imports(file, choices)
        doubts = dict.fromkeys(filter(None, [hand_in.doubt, *choice.doubts]))
        code[file.name] = Code(choice.code, choice.origins, tuple(_few(list(doubts))))
    return Submission(
        hand_in.id,
        hand_in.name,
        found.files,
        code,
        (*hand_in.notes, *dict.fromkeys(notes)),
        hand_in.submitted,
        hand_in.late,
        bool(found.unread or found.skipped or left_behind),
    )


def _read(attempt: Attempt) -> Gathered:
    found = gather(attempt.items)
    found.files = without_kit(found.files)
    if attempt.receipt:
        found.files = receipts.typed(attempt.receipt) | found.files
    return found


def _left_behind(
    hand_in: HandIn, latest: Mapping[str, bytes], starter: Mapping[str, bytes]
) -> list[str]:
    """The names of the student's own files that earlier attempts have and the latest lacks."""
    if not hand_in.earlier:
        return []

    def name(path: str) -> str:
        return names.uncopied(names.leaf(path))

    ours = set(starter.values())
    known = ours | set(latest.values())
    replaced = {name(path).casefold() for path, data in latest.items() if data not in ours}
    lacking = []
    for attempt in hand_in.earlier:
        found = _read(attempt)
        own = [*(path for path, data in found.files.items() if data not in known), *found.unread]
        lacking += [name(path) for path in own if name(path).casefold() not in replaced]
    return list(dict.fromkeys(lacking))


def _choose(
    hand_in: HandIn, found: Gathered, left_behind: list[str], required: RequiredFile
) -> Choice:
    try:
        choice = choose(found.files, required)
        for attempt in hand_in.earlier if not choice.code else ():
            if (earlier := choose(_read(attempt).files, required)).code:
                doubt = f"The latest attempt has no {required.name}, so an earlier one's was run."
                choice = replace(earlier, doubts=(*choice.doubts, doubt, *earlier.doubts))
                break
        notes, changed = changes(choice.code, required)
    except Exception as error:  # a fault of ours costs one student a wait, not the class its run
        doubt = f"The marker could not make sense of the files ({type(error).__name__})."
        return Choice(doubts=(doubt,))
    doubts = [*_not_read(found, choice, required), *choice.doubts, *changed]
    wanted = files_wanted(required.modules(choice.code)) if left_behind else set()
    imported = {names.leaf(path) for path in wanted} | {required.name}
    for name in left_behind:
        is_lacking = choice.code.get(name) in (None, required.starter.get(name))
        if is_lacking and choice.code and (name in imported or is_mentioned(name, choice.code)):
            doubts.append(f"The student's own {name} is only in an earlier attempt.")
    if not choice.code and not doubts:
        missing = f"{required.name} was not found. " if required.others else ""
        only = f"{missing}The hand-in holds only {_listed(list(found.files))}."
        doubts = [only if found.files else "The hand-in is empty."]
    return replace(choice, notes=(*choice.notes, *notes), doubts=tuple(doubts))


def _not_read(found: Gathered, choice: Choice, required: RequiredFile) -> list[str]:
    """A doubt for each thing that was not read and could be, or be used by, the required file."""
    reasons = dict(found.unread)
    for path, why in found.skipped.items():
        name = names.leaf(path)
        could_be_code = names.code_kind(name) or names.is_archive(name)
        matters = could_be_code or not choice.code or is_mentioned(name, choice.code)
        if matters and name not in required.fixed:
            reasons[path] = why
    return [
        f"{path} {why}."
        for path, why in reasons.items()
        if not (names.code_kind(names.leaf(path)) == "py" and required.names_another(path))
    ]


def _with_imports(required: RequiredFile, choices: Mapping[str, Choice]) -> Choice:
    """Where one required file imports another, it gets the version chosen, with its doubts."""
    choice = choices[required.name]
    waiting = [other.name for other in required.others]
    while choice.code and any(is_mentioned(names.stem(name), choice.code) for name in waiting):
        wanted = files_wanted(required.modules(choice.code))
        name = next((name for name in waiting if name in wanted), None)
        if name is None:
            break
        waiting.remove(name)
        other = choices[name]
        taken = {p: data for p, data in other.code.items() if p == name or p not in choice.code}
        origins = {p: lines for p, lines in choice.origins.items() if p not in taken}
        origins |= {p: lines for p, lines in other.origins.items() if p in taken}
        choice = Choice(choice.code | taken, origins, choice.notes, choice.doubts + other.doubts)
    return choice


def _listed(paths: list[str]) -> str:
    return ", ".join(_few(paths, "and {} more"))


def _few(texts: list[str], more: str = "There are {} more like these.") -> list[str]:
    over = len(texts) - _MOST_LISTED
    return [*texts[:_MOST_LISTED], more.format(over)] if over > 0 else texts
