"""A marked class: its findings, the tutors' marks, and the reports that follow from them."""

import argparse
import shlex
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from harness.marking.late import penalty
from harness.marking.rubric import mark_record
from harness.marking.tutor import TutorMarks, open_tutor_marks
from harness.model.errors import UserError
from harness.model.folder import built_in_folders, find_folder
from harness.model.marks import Result
from harness.model.records import Record
from harness.reports.overview import write_overview
from harness.reports.student import student_page
from harness.system.files import write_whole
from harness.system.workers import each
from harness.workspace import store
from harness.workspace.course import Course, open_course

PAGES_PER_JOB = 25  # fewer are quicker to render than to share out


@dataclass(frozen=True)
class Gradebook:
    course: Course
    records: tuple[Record, ...]
    source: Path
    tutor: TutorMarks

    def result(self, record: Record) -> Result:
        late = penalty(self.course.config.late, record)
        return mark_record(record, self.course.assignment, self.tutor.of(record), late)

    def results(self) -> list[Result]:
        return [self.result(record) for record in self.records]

    def publish(self, ids: Collection[str] | None = None, jobs: int = 1) -> None:
        """Rewrite these students' pages, or all, and the class's files."""
        assignment, reports, results = self.course.assignment, self.course.reports, self.results()
        chosen = [result for result in results if ids is None or result.record.id in ids]

        def render(result: Result) -> tuple[str, str]:
            return result.record.id, student_page(result, assignment)

        jobs = min(jobs, len(chosen) // PAGES_PER_JOB)
        if jobs > 1:
            render(chosen[0])  # so that the workers inherit compiled templates
        for id, page in each(lambda: nullcontext(render), chosen, jobs):
            write_whole(store.page_path(reports, id), page)
        write_overview(results, assignment, reports, self.options)

    @property
    def options(self) -> str:
        """What another command needs in order to find this class."""
        words = []
        if self.course.folder != find_folder(None, Path.cwd()):
            words += ["--assignment", assignment_name(self.course.folder)]
        if self.course.reports.resolve() != Path("reports").resolve():
            words += ["--reports", str(self.course.reports)]
        return shlex.join(words)


def assignment_name(folder: Path) -> str:
    """As --assignment takes it."""
    return folder.name if built_in_folders().get(folder.name) == folder else str(folder)


def make_gradebook(course: Course, records: tuple[Record, ...], source: Path) -> Gradebook:
    config = course.config
    tutor = open_tutor_marks(
        config.marks_file,
        course.assignment.name,
        config.cohort,
        source,
        records,
        course.assignment.starter,
    )
    return Gradebook(course, records, source, tutor)


def open_gradebook(args: argparse.Namespace) -> Gradebook:
    """The class in the reports folder, with the assignment and config that it was marked by."""
    run = store.read_run(args.reports)
    # Paths are kept relative to the reports, so that the whole course folder can be moved.
    base = args.reports.resolve()
    home, folder = (base / run.home).resolve(), find_folder(run.assignment, base)
    if args.assignment and find_folder(args.assignment, Path.cwd()) != folder:
        raise UserError(
            f"{args.reports} holds a class marked for {run.assignment}, not {args.assignment}. "
            "Name the right folder with --reports."
        )
    config = args.config or (base / run.config if run.config else None)
    settings = argparse.Namespace(assignment=str(folder), config=config, reports=args.reports)
    course = open_course(settings, home)
    records = []
    for id in run.ids:
        if (stored := store.read_stored(args.reports, id)) is None:
            raise UserError(f"{args.reports} has lost the findings for {id}. Run `grade` again.")
        records.append(stored.record)
    return make_gradebook(course, tuple(records), (base / run.source).resolve())
