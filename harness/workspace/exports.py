"""Fills in an LMS's sheet from a class's results, and keeps the sheet so as to do it again."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.lms.columns import Wanted
from harness.lms.plan import plan_export, sheet_times
from harness.lms.upload import READERS, Upload, name_pages
from harness.marking.late import name_faults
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
    sheet = READERS[lms](path, Wanted(course.assignment, export.column, export.out_of))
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


def fill(course: Course, manifest: Manifest, results: Sequence[Result], lms: str) -> Upload:
    export, records = manifest.exports[lms], [result.record for result in results]
    wanted = Wanted(course.assignment, export.column, export.out_of)
    sheet = READERS[lms](course.reports / SHEETS / export.sheet, wanted)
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
