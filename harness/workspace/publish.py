"""Brings every page, table and export into line with a class's results.

Each file is noted with a hash of all that it was made from. A file is made again when that
differs, or when it is not as it was left, so any command repairs what another left undone.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import msgspec

from harness.lms.upload import Upload
from harness.marking import changes
from harness.marking.changes import Baseline
from harness.model.errors import UserError
from harness.model.marks import Criteria, MarkChange, Result
from harness.system.files import clear_drafts, file_state, write_whole
from harness.workspace import exports, store
from harness.workspace.course import Course
from harness.workspace.store import Manifest

PAGES_PER_JOB = 25  # fewer are quicker to render than to share out
MARKER = Path(__file__).parents[1]
OVERVIEW = ("results.json", "marks.csv", "index.html")
PUBLISHED = f"{store.PRIVATE}/published.json"

Note = tuple[str, tuple[int, int, int] | None]  # what a file was made from, and its state


@dataclass(frozen=True)
class Published:
    """What the reports folder last showed."""

    key: str = ""  # the manifest's
    baseline: Baseline | None = None
    exported: set[str] = field(default_factory=set)  # ids whose total has been in an export
    changes: list[MarkChange] = field(default_factory=list)  # those on the class page
    files: dict[str, Note] = field(default_factory=dict)


@dataclass(frozen=True)
class Update:
    results: Sequence[Result]
    manifest: Manifest  # without any export that could not be made again
    changes: list[MarkChange]  # since the reports were last written
    notices: dict[str, str]  # by LMS: what became of its export

    def lines(self) -> list[str]:
        """For the terminal. They hold students' text, unescaped."""
        return [*changes.say_changes(self.changes), *self.notices.values()]


class _Files:
    """The folder's files, and which of them are up to date."""

    def __init__(self, reports: Path, before: dict[str, Note]) -> None:
        self.reports, self._before = reports, before
        self.notes: dict[str, Note] = {}
        self.errors: list[OSError] = []

    def keep(self, names: Sequence[str], source: str) -> bool:
        """Whether the files can stay as they are."""
        notes = {name: (source, file_state(self.reports / name)) for name in names}
        current = all(self._before.get(name) == note for name, note in notes.items())
        if current:
            self.notes |= notes
        return current

    @contextmanager
    def writing(self, names: Sequence[str], source: str) -> Iterator[None]:
        """One file that cannot be written does not hold up the others."""
        try:
            yield
        except OSError as error:
            self.errors.append(error)
        else:
            self.notes |= {name: (source, file_state(self.reports / name)) for name in names}


def publish(
    course: Course,
    manifest: Manifest,
    results: Sequence[Result],
    criteria: Criteria,
    options: str,
    jobs: int,
    remarked: bool,
) -> Update:
    """The caller holds the lock. A re-mark starts the class page's list of changes afresh."""
    reports, assignment = course.reports, course.assignment
    last = store.read_json(reports / PUBLISHED, Published) or Published()
    if last.key != manifest.key:
        last = Published(files=last.files)
    now = changes.baseline(results, assignment, course.config.cohort)
    moved = changes.compare(last.baseline, now, last.exported) if last.baseline else []
    kept = [] if remarked else changes.still_true(last.changes, now)
    shown = [*{(c.id, c.part): c for c in [*kept, *moved]}.values()]

    for folder in ("", "students", "export", "records", store.PRIVATE):
        clear_drafts(reports / folder)
    files = _Files(reports, last.files)
    code = _code_hash(MARKER), _code_hash(assignment.public)
    makers = _hash(code, now.rubric, now.questions, assignment.name, assignment.title)
    sources = {result.record.id: _hash(makers, result) for result in results}
    _write_pages(course, results, sources, files, jobs)
    if not files.keep(OVERVIEW, source := _hash(sources, criteria, options, shown, manifest.audit)):
        from harness.reports.overview import write_overview

        with files.writing(OVERVIEW, source):
            write_overview(results, assignment, reports, options, shown, manifest.audit, criteria)
    exported, notices = set(last.exported), {}
    for lms, export in manifest.exports.items():
        source = _hash(sources, export, course.config.late)
        if files.keep(store.export_names(lms), source):
            continue
        table = reports / store.export_names(lms)[0]
        try:
            upload = exports.fill(course, manifest, results, lms)
        except UserError:
            store.remove_export(reports, lms)
            others = {name: each for name, each in manifest.exports.items() if name != lms}
            manifest = replace(manifest, exports=others)
            store.write_manifest(reports, manifest)
            notices[lms] = (
                f"{table} could not be kept up to date, so it was removed. "
                f"Run `grade export {lms} SHEET` again."
            )
            continue
        exported |= {result.record.id for result in upload.plan.filled.values()}
        if _write_export(course, upload, source, files):
            notices[lms] = f"{table} has changed. If you have uploaded it, export a fresh sheet."
    exports.forget_unused_sheets(reports, manifest)

    if files.errors:  # the old baseline stays, so that the changes are still told
        write_published(reports, replace(last, files=files.notes))
        error = files.errors[0]
        raise UserError(
            f"{error.filename2 or error.filename or reports} could not be written "
            f"({error.strerror}), so it is out of date. No mark is lost: once that is put right, "
            "the next grade command repairs the reports."
        )
    if (published := Published(manifest.key, now, exported, shown, files.notes)) != last:
        write_published(reports, published)
    return Update(results, manifest, moved, notices)


def write_published(reports: Path, published: Published) -> None:
    write_whole(reports / PUBLISHED, msgspec.json.encode(published))


def _page(result: Result, course: Course) -> bytes:
    from harness.reports.student import student_page

    return student_page(result, course.assignment).encode("utf-8", "replace")


def _write_pages(
    course: Course, results: Sequence[Result], sources: dict[str, str], files: _Files, jobs: int
) -> None:
    def render(result: Result) -> tuple[str, bytes]:
        return result.record.id, _page(result, course)

    stale = [
        r for r in results if not files.keep([store.page_name(r.record.id)], sources[r.record.id])
    ]
    if stale:
        _keep_compiled_templates(course.reports)
    jobs = min(jobs, len(stale) // PAGES_PER_JOB)
    pages: Iterable[tuple[str, bytes]] = map(render, stale)
    if jobs > 1:
        from harness.system.workers import each

        render(stale[0])  # so that the workers inherit compiled templates
        pages = each(lambda: nullcontext(render), stale, jobs)
    for id, page in pages:
        with files.writing([store.page_name(id)], sources[id]):
            write_whole(course.reports / store.page_name(id), page)


def _keep_compiled_templates(reports: Path) -> None:
    """Compiling them would be a third of what `grade mark` costs."""
    from jinja2 import FileSystemBytecodeCache

    from harness.reports.pages import template

    folder = reports.resolve() / store.PRIVATE / "templates"
    folder.mkdir(exist_ok=True)
    names = f"{_code_hash(MARKER)[:12]}-%s"  # another version may compile them differently
    template("page.html").environment.bytecode_cache = FileSystemBytecodeCache(str(folder), names)


def _write_export(course: Course, upload: Upload, source: str, files: _Files) -> bool:
    """Whether a sheet that was there has changed."""
    results = {result.record.id: result for result in upload.plan.filled.values()}

    def page_of(id: str) -> bytes:
        if store.page_name(id) in files.notes:
            return (course.reports / store.page_name(id)).read_bytes()
        return _page(results[id], course)

    names, changed = store.export_names(upload.lms), False
    with files.writing(names, source):
        contents, table = upload.files(page_of), course.reports / names[0]
        changed = table.exists() and table.read_bytes() != contents[0]
        for name, data in zip(names, contents, strict=True):
            write_whole(course.reports / name, data)
    return changed


@cache  # as Python keeps the modules that it has loaded
def _code_hash(folder: Path) -> str:
    kinds = (".py", ".html", ".css", ".js")
    paths: Iterable[Path] = sorted(path for path in folder.rglob("*") if path.suffix in kinds)
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _hash(*things: object) -> str:
    return hashlib.sha256(msgspec.json.encode(things)).hexdigest()[:32]
