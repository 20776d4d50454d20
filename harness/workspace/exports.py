"""Fills in an LMS's sheet from a class's results, and keeps the sheet so as to do it again."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.lms import blackboard, brightspace, canvas, moodle
from harness.lms.cells import filled_csv
from harness.lms.columns import Wanted
from harness.lms.match import label
from harness.lms.plan import Plan, plan_export, sheet_times
from harness.lms.sheet import Sheet
from harness.marking.late import name_faults
from harness.model.marks import Result
from harness.model.records import Record
from harness.model.words import counted
from harness.system.files import write_whole
from harness.system.terminal import plain
from harness.workspace import store
from harness.workspace.course import Course
from harness.workspace.store import Export, Run

READERS = {
    "moodle": moodle.read_sheet,
    "canvas": canvas.read_sheet,
    "blackboard": blackboard.read_sheet,
    "brightspace": brightspace.read_sheet,
}
SHEETS = f"{store.PRIVATE}/sheets"
WIDEST = 300  # characters of a line in the notes
NO_PAGE = "Filled, but with no feedback page, as Moodle has no number for the group"
UPLOAD_ORDER = (
    "Upload the worksheet first and the zip second. Once the zip is in, Moodle skips the "
    "worksheet's grades."
)


@dataclass(frozen=True)
class Filled:
    lms: str
    sheet: Sheet
    plan: Plan
    pages: dict[str, str]  # for Moodle: whose page goes under each name in the zip
    faults: list[str]  # in the config's late policy

    def notes(self, folder: Path, most: int | None = None) -> list[str]:
        """What the tutor must know, with at most `most` students under each heading."""
        table, notes, *archive = (folder / Path(n).name for n in store.export_names(self.lms))
        lines = [
            f"Filled {len(self.plan.filled)} of {counted(len(self.sheet.students), 'row')} "
            f"under '{self.sheet.table.header[self.sheet.grade]}': {table}"
        ]
        if archive:
            lines += [f"{counted(len(self.pages), 'feedback page')}: {archive[0]}", UPLOAD_ORDER]
        lines += self.faults
        for heading, students in self.plan.lists.items():
            shown = students[:most]
            lines += ["", f"{heading}: {len(students)}", *(f"  {who[:WIDEST]}" for who in shown)]
            if len(shown) < len(students):
                lines.append(f"  and {len(students) - len(shown)} more in {notes}")
        return list(map(plain, lines))

    def files(self, page_of: Callable[[str], bytes]) -> dict[str, bytes]:
        """By their names in the reports folder."""
        notes = "".join(f"{line}\n" for line in self.notes(Path()))
        contents = [filled_csv(self.sheet, self.plan.filled), notes.encode()]
        if self.lms == "moodle":
            contents.append(moodle.feedback_zip((n, page_of(id)) for n, id in self.pages.items()))
        return dict(zip(store.export_names(self.lms), contents, strict=True))


def with_export(
    course: Course, run: Run, records: Sequence[Record], lms: str, path: Path, export: Export
) -> Run:
    """The run once it has the tutor's sheet at `path`, and the times that this gives."""
    sheet = READERS[lms](path, Wanted(course.assignment, export.column, export.out_of))
    times = dict(run.times)
    for id, rows in sheet_times(sheet, records, export.pairs).items():
        is_old = any(row.written in run.old_times.get(id, ()) for row in rows)
        if not is_old and (id not in times or any(row.written for row in rows)):
            times[id] = rows
    data = path.read_bytes()
    name = hashlib.sha256(data).hexdigest()
    write_whole(course.reports / SHEETS / name, data)
    return replace(run, times=times, exports=run.exports | {lms: replace(export, sheet=name)})


def fill(course: Course, run: Run, results: Sequence[Result], lms: str) -> Filled:
    export, records = run.exports[lms], [result.record for result in results]
    wanted = Wanted(course.assignment, export.column, export.out_of)
    sheet = READERS[lms](course.reports / SHEETS / export.sheet, wanted)
    ids = {id.casefold() for id in run.ids}  # a student who was paired may have left since
    pairs = [pair for pair in export.pairs if pair[0].casefold() in ids]
    policy = course.config.late
    plan, pages = plan_export(sheet, results, policy is not None, pairs), {}
    for student, result in plan.filled.items() if lms == "moodle" else ():
        record = result.record
        if name := moodle.page_name(student, record, run.lms.get(record.id) == "moodle"):
            pages[name] = record.id
        else:
            plan.lists.setdefault(NO_PAGE, []).append(label(student))
    return Filled(lms, sheet, plan, pages, name_faults(policy, records) if policy else [])


def forget_unused_sheets(reports: Path, run: Run) -> None:
    used = {export.sheet for export in run.exports.values()}
    for path in (reports / SHEETS).glob("*"):
        if path.name not in used:
            path.unlink()
