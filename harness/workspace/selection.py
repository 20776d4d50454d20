"""Decides what `grade PATH` is to mark: a whole class, or one student of the class it holds."""

import argparse
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from harness.intake.roster.find import find_hand_ins
from harness.intake.roster.hand_in import HandIn
from harness.model.errors import UserError
from harness.model.folder import load_assignment
from harness.source.drivers import with_drivers
from harness.workspace import store
from harness.workspace.course import Course, open_course
from harness.workspace.gradebook import folder_for, with_marks_file
from harness.workspace.inputs import input_hashes
from harness.workspace.reports_folder import is_within
from harness.workspace.store import Manifest

MOST_VERSIONS = 3  # of their work that one student keeps side by side


@dataclass(frozen=True)
class Selection:
    course: Course
    hand_ins: list[HandIn]
    source: Path  # the class's
    others: list[str]  # the ids of the students who are kept as they are
    inputs: dict[str, str] = field(default_factory=dict)  # as they are before anything is marked


def select(args: argparse.Namespace, manifest: Manifest | None, scratch: Path) -> Selection:
    """`manifest` is the class that the reports folder holds."""

    @cache
    def find(place: Path, folder: Path) -> list[HandIn]:
        return find_hand_ins(
            place, with_drivers(load_assignment(folder)), Path(tempfile.mkdtemp(dir=scratch))
        )

    course = _course(args, manifest, args.assignment)
    selection = _one_of_the_class(args, manifest, course, find) if manifest else None
    selection = selection or Selection(course, find(args.path, course.folder), args.path, [])
    _check_apart(selection.course, args.path, selection.hand_ins)
    return replace(selection, inputs=input_hashes(selection.course, selection.source))


def _one_of_the_class(
    args: argparse.Namespace,
    manifest: Manifest,
    course: Course,
    find: Callable[[Path, Path], list[HandIn]],
) -> Selection | None:
    """A student is known by lying in the class's folder, or elsewhere by their id."""
    path, source = args.path, store.absolute(manifest.source, args.reports)
    if is_within(source, path):
        return None
    inside, folder = is_within(path, source), folder_for(manifest.assignment, args.reports)
    if folder is None or (folder != course.folder and (args.assignment or not inside)):
        return None
    if inside:  # the class's listing gives the id, and any other files that are the student's
        chosen = [hand_in for hand_in in find(source, folder) if hand_in.is_at(path)]
        # Several classes side by side may have been marked as one, a student to each.
        with suppress(UserError):
            if len(find(path, folder)) > max(len(manifest.ids), MOST_VERSIONS):
                return None
    elif len(found := find(path, folder)) != 1:
        return None
    else:
        chosen = [one for one in found if one.id in manifest.ids and one.is_at(path)]
    if len(chosen) != 1 or not (others := [id for id in manifest.ids if id != chosen[0].id]):
        return None
    return Selection(_course(args, manifest, str(folder)), chosen, source, others)


def check_overlap(path: Path, reports: Path) -> None:
    """`grade .` in a class folder is allowed its `reports`, which is not read as a student."""
    usual = reports == Path("reports") and is_within(Path(), path) and is_within(path, Path())
    if is_within(path, reports) or (is_within(reports, path) and not usual):
        raise _overlap(path, reports)


def _course(args: argparse.Namespace, manifest: Manifest | None, assignment: str | None) -> Course:
    """In a folder with no config of its own, the one that the reports were made with holds."""
    settings = argparse.Namespace(assignment=assignment, config=args.config, reports=args.reports)
    if manifest is None:
        return open_course(settings)
    home = store.absolute(manifest.home, args.reports)
    if args.config or Path("config.yaml").exists() or home == Path.cwd() or not home.is_dir():
        return with_marks_file(open_course(settings), manifest)
    settings.config = store.absolute(manifest.config, args.reports) if manifest.config else None
    return with_marks_file(open_course(settings, home), manifest)


def _check_apart(course: Course, path: Path, hand_ins: list[HandIn]) -> None:
    """Our own files must not become part of a hand-in, which would change with every mark."""
    reports, marks_file = course.reports.resolve(), course.config.marks_file.resolve()
    if is_within(reports, path) and any(hand_in.is_at(reports) for hand_in in hand_ins):
        raise _overlap(path, course.reports)
    if is_within(marks_file, path) and any(hand_in.is_at(marks_file) for hand_in in hand_ins):
        raise UserError(
            f"The tutors' marks would be kept in {marks_file}, inside a student's hand-in. "
            "Run grade from the course's folder, or give `marks_file` in a config."
        )


def _overlap(path: Path, reports: Path) -> UserError:
    return UserError(
        f"The reports folder ({reports}) and the hand-ins ({path}) overlap, so nothing was "
        "marked. Name a folder outside the hand-ins with --reports."
    )
