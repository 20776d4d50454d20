"""A marked class: its findings, the tutors' marks, and the results that follow from them."""

import argparse
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from harness.marking.belonging import Class
from harness.marking.late import Lateness
from harness.marking.rubric import mark_record
from harness.marking.tutor import TutorMarks
from harness.marking.tutor_file import missing_from, read_marks
from harness.model.errors import UserError
from harness.model.folder import built_in_folders, find_folder
from harness.model.marks import Result
from harness.model.records import Record
from harness.model.words import first_few
from harness.system.files import file_state
from harness.system.scratch import clear_abandoned
from harness.system.terminal import plain
from harness.workspace import store, upgrade
from harness.workspace.course import Course, open_course
from harness.workspace.inputs import input_hashes
from harness.workspace.moved import follow_move
from harness.workspace.publish import Update, publish
from harness.workspace.reports_folder import locked
from harness.workspace.same_cases import keep_cases
from harness.workspace.store import Manifest


class MarksMissing(UserError):
    """The marks file that a reports folder was made from is not there."""


class Gradebook:
    def __init__(self, course: Course, manifest: Manifest, records: tuple[Record, ...]) -> None:
        config = course.config
        self.course, self.manifest, self.records = course, manifest, records
        self.marked = Class(course.assignment, config.cohort, manifest.key, records)
        self.tutor = TutorMarks(config.marks_file.resolve(), self.marked)
        with suppress(UserError):  # a marks file that cannot be written still serves for reading
            self.tutor.complete()
        self._lateness = Lateness(config.late, records)
        self._sources = self._source_states()
        self._published: object = None  # the tutors' marks that the reports show

    def result(self, record: Record) -> Result:
        result = self.tutor.apply(mark_record(record, self.course.assignment))
        lms, rows = self.manifest.lms.get(record.id, ""), self.manifest.times.get(record.id, [])
        return self._lateness.apply(result, lms, rows)

    def results(self) -> list[Result]:
        return [self.result(record) for record in self.records]

    def inputs(self) -> dict[str, str]:
        return input_hashes(self.course, store.absolute(self.manifest.source, self.course.reports))

    def out_of_date(self) -> str:
        """Why the class must be marked again; empty if it need not be."""
        then, now = self.manifest.inputs, self.inputs()
        changed = [name for name in then | now if then.get(name) != now.get(name)]
        if not changed:
            return ""
        source = shlex.quote(str(store.absolute(self.manifest.source, self.course.reports)))
        return (
            f"Changed since the class was marked: {first_few(changed, 3)}. Its marks may be out "
            f"of date, so mark it again: grade {source} {self.options}".rstrip()
        )

    def is_current(self) -> bool:
        """False once the class has been marked again, or the config edited."""
        return self._sources == self._source_states()

    @property
    def is_published(self) -> bool:
        return self._published is self.tutor.file

    def publish(self, jobs: int = 1, remarked: bool = False) -> Update:
        """Bring every page, table and export up to date. The caller holds the lock."""
        reports, marks_file = self.course.reports, self.course.config.marks_file
        place = store.relative(marks_file, reports)
        self.save_manifest(
            replace(self.manifest, marks_file=place, marks_file_seen=marks_file.exists())
        )
        keep_cases(self.course, self.manifest.cases)
        self._published = self.tutor.file
        results, criteria = self.results(), self.tutor.criteria
        update = publish(
            self.course, self.manifest, results, criteria, self.options, jobs, remarked
        )
        self.manifest = update.manifest
        return update

    def save_manifest(self, manifest: Manifest) -> None:
        if manifest != self.manifest:
            store.write_manifest(self.course.reports, manifest)
            self.manifest, self._sources = manifest, (self._source_states()[0], self._sources[1])

    @property
    def options(self) -> str:
        """What another command needs in order to find this class."""
        words = []
        config = self.course.config
        named = config.assignment if config.path == Path("config.yaml").resolve() else None
        if self.course.folder != folder_for(named, Path.cwd()):
            words += ["--assignment", assignment_name(self.course.folder)]
        if self.course.reports.resolve() != Path("reports").resolve():
            words += ["--reports", str(self.course.reports)]
        return shlex.join(words)

    def _source_states(self) -> tuple[object, object]:
        config = self.course.config
        config_file = config.path or config.home / "config.yaml"
        return file_state(self.course.reports / "run.json"), file_state(config_file)


def folder_for(assignment: str | None, start: Path) -> Path | None:
    """None if it is no longer there."""
    with suppress(UserError):
        return find_folder(assignment, start.resolve())
    return None


def assignment_name(folder: Path) -> str:
    """As --assignment takes it."""
    return folder.name if built_in_folders().get(folder.name) == folder else str(folder)


def open_gradebook(args: argparse.Namespace, wait: float | None = None) -> Gradebook:
    """The class in the reports folder as it now is, with its reports brought up to date."""
    with locked_gradebook(args, wait) as book:
        return book


@contextmanager
def locked_gradebook(args: argparse.Namespace, wait: float | None = None) -> Iterator[Gradebook]:
    """The class, with no other command at work on it. The reports follow at the end."""
    missing = UserError(
        f"{args.reports} holds no marked class. Run `grade PATH` first, or name another folder "
        "with --reports."
    )
    if not store.is_reports_folder(args.reports):
        raise missing
    clear_abandoned()
    with locked(args.reports, wait):
        if (manifest := store.read_manifest(args.reports)) is None:
            raise missing
        book = read_gradebook(args, follow_move(args, manifest))
        try:
            yield book
        except UserError:
            if not book.is_published:
                with suppress(UserError, OSError):  # the first error is the one to tell
                    book.publish()
            raise
        if not book.is_published:
            exports, update = book.manifest.exports, book.publish()
            for lms in exports.keys() - book.manifest.exports.keys():
                print(plain(update.notices[lms]), file=sys.stderr)


def read_gradebook(args: argparse.Namespace, manifest: Manifest) -> Gradebook:
    """With the assignment and config that it was marked by. The caller holds the lock."""
    reports, folder = args.reports, find_folder(manifest.assignment, args.reports.resolve())
    if args.assignment and find_folder(args.assignment, Path.cwd()) != folder:
        raise UserError(
            f"{reports} holds a class marked for {manifest.assignment}, not {args.assignment}. "
            "Name the right folder with --reports."
        )
    config = args.config or (store.absolute(manifest.config, reports) if manifest.config else None)
    settings = argparse.Namespace(assignment=str(folder), config=config, reports=reports)
    course = open_course(settings, store.absolute(manifest.home, reports))
    upgraded = upgrade.from_format_1(course, manifest) if manifest.format == 1 else manifest
    course = with_marks_file(course, upgraded)
    book = Gradebook(course, upgraded, read_records(course, manifest.ids))
    if not manifest.inputs:  # from an older format, so the present ones must stand for them
        marks_file = store.relative(course.config.marks_file, reports)
        book.save_manifest(replace(upgraded, marks_file=marks_file, inputs=book.inputs()))
    if args.config:  # or the next command would put every page back as it was
        config, home = (store.relative(p, reports) for p in (args.config, course.config.home))
        book.save_manifest(replace(book.manifest, config=config, home=home))
    return book


def read_records(course: Course, ids: list[str]) -> tuple[Record, ...]:
    labels, records = {part.label for part in course.assignment.code_parts}, []
    for id in ids:
        stored = store.read_stored(course.reports, id)
        if stored is None or stored.record.findings.keys() != labels:
            raise UserError(
                f"{course.reports} has no findings for {id} that fit the assignment as it now is. "
                "Run `grade PATH` on the whole class again."
            )
        records.append(stored.record)
    return tuple(records)


def with_marks_file(course: Course, manifest: Manifest) -> Course:
    """The course with the marks file that its reports were made from, wherever it is run."""
    config, reports = course.config, course.reports
    named = config.marks_file.resolve()
    known = store.absolute(manifest.marks_file, reports) if manifest.marks_file else named
    if not known.exists():
        if manifest.marks_file_seen and not named.exists():
            raise MarksMissing(
                f"The tutors' marks for {reports} were in {known}, which is missing. Put it back, "
                "or give its new place as `marks_file` in the config. To start again without it, "
                "name a new folder with --reports."
            )
        return course
    if not config.names_marks_file:
        return replace(course, config=replace(config, marks_file=known))
    if named != known and missing_from(read_marks(named).marks, read_marks(known).marks):
        raise UserError(
            f"The tutors' marks for {reports} are in {known}, but the config's `marks_file` is "
            f"{named}. Move the file there, or take that line out."
        )
    return course
