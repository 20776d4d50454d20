"""Fills in an LMS's sheet from a class's results, and keeps the sheet so as to do it again."""

import hashlib
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.lms.columns import Wanted, is_title_of
from harness.lms.plan import plan_export, sheet_times
from harness.lms.sheet import Sheet
from harness.lms.upload import READERS, Upload, name_pages
from harness.marking.late import name_faults
from harness.model.errors import UserError
from harness.model.marks import Result
from harness.model.records import Record
from harness.system.files import write_whole
from harness.workspace import store
from harness.workspace.course import Course
from harness.workspace.store import Export, Manifest

SHEETS = f"{store.PRIVATE}/sheets"


def with_export(
    course: Course,
    manifest: Manifest,
    records: Sequence[Record],
    lms: str,
    path: Path,
    export: Export,
) -> Manifest:
    """The manifest once it has the tutor's sheet at `path`, and the times that this gives."""
    sheet = _read(course, lms, export, path)
    if not export.column:
        _check_column(course, manifest, lms, sheet)
    times = dict(manifest.times)
    for id, rows in sheet_times(sheet, records, export.pairs).items():
        is_old = any(row.written in manifest.old_times.get(id, ()) for row in rows)
        if not is_old and (id not in times or any(row.written for row in rows)):
            times[id] = rows
    data = path.read_bytes()
    name = hashlib.sha256(data).hexdigest()
    write_whole(course.reports / SHEETS / name, data)
    return replace(
        manifest, times=times, exports=manifest.exports | {lms: replace(export, sheet=name)}
    )


def _read(course: Course, lms: str, export: Export, path: Path | None = None) -> Sheet:
    """With no `path`, from our copy."""
    wanted = Wanted(course.assignment, export.column, export.out_of)
    return READERS[lms](path or course.reports / SHEETS / export.sheet, wanted)


def _check_column(course: Course, manifest: Manifest, lms: str, sheet: Sheet) -> None:
    """A column that holds grades must name the assignment, or be the one that was last filled.

    One grade is enough: the export follows the marks, so it may replace that grade later.
    """
    if not sheet.title or is_title_of(course.assignment, sheet.title):
        return
    if not any(map(sheet.grade_of, sheet.students)):
        return
    with suppress(UserError):  # our copy has gone
        if (last := manifest.exports.get(lms)) and _read(
            course, lms, last
        ).heading == sheet.heading:
            return
    raise UserError(
        f"Nothing was exported. The only column for points in {sheet.table.path}, "
        f"{sheet.heading!r}, already holds grades and may be another assignment's. If it is the "
        f"one for {course.assignment.title}, add --column {shlex.quote(sheet.title)}."
    )


def fill(course: Course, manifest: Manifest, results: Sequence[Result], lms: str) -> Upload:
    export, records = manifest.exports[lms], [result.record for result in results]
    sheet = _read(course, lms, export)
    ids = {id.casefold() for id in manifest.ids}  # a student who was paired may have left since
    pairs = [pair for pair in export.pairs if pair[0].casefold() in ids]
    policy = course.config.late
    plan = plan_export(sheet, results, policy is not None, pairs)
    pages = name_pages(lms, plan, manifest.lms)
    return Upload(lms, sheet, plan, pages, name_faults(policy, records) if policy else [])


def forget_unused_sheets(reports: Path, manifest: Manifest) -> None:
    used = {export.sheet for export in manifest.exports.values()}
    for path in (reports / SHEETS).glob("*"):
        if path.name not in used:
            path.unlink()
