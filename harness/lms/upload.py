"""What a tutor uploads to each LMS: the filled sheet and, for Moodle, the feedback pages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.lms import blackboard, brightspace, canvas, moodle
from harness.lms.cells import filled_csv
from harness.lms.match import label
from harness.lms.plan import Plan
from harness.lms.sheet import Sheet
from harness.model.words import counted
from harness.system.terminal import plain

READERS = {
    "moodle": moodle.read_sheet,
    "canvas": canvas.read_sheet,
    "blackboard": blackboard.read_sheet,
    "brightspace": brightspace.read_sheet,
}
WIDEST = 300  # characters of a line in the notes
NO_PAGE = "Filled, but with no feedback page, as Moodle has no number for the group"
UPLOAD_ORDER = (
    "Upload the worksheet first and the zip second. Once the zip is in, Moodle skips the "
    "worksheet's grades."
)


def file_names(lms: str) -> list[str]:
    """The sheet, the notes and, for Moodle, the feedback pages."""
    names = [f"{lms}.csv", f"{lms}-notes.txt"]
    return [*names, "moodle-feedback.zip"] if lms == "moodle" else names


def name_pages(lms: str, plan: Plan, downloads: Mapping[str, str]) -> dict[str, str]:
    """Whose page goes under each name in the zip. A student who can get none is added to `plan`.

    `downloads` says which LMS each id came from.
    """
    pages = {}
    for student, result in plan.filled.items() if lms == "moodle" else ():
        record = result.record
        if name := moodle.page_name(student, record, downloads.get(record.id) == lms):
            pages[name] = record.id
        else:
            plan.lists.setdefault(NO_PAGE, []).append(label(student))
    return pages


@dataclass(frozen=True)
class Upload:
    lms: str
    sheet: Sheet
    plan: Plan
    pages: dict[str, str]  # from `name_pages`
    faults: list[str]  # in the config's late policy

    def notes(self, folder: Path, most: int | None = None) -> list[str]:
        """What the tutor must know, with at most `most` students under each heading."""
        table, notes, *archive = (folder / name for name in file_names(self.lms))
        lines = [
            f"Filled {len(self.plan.filled)} of {counted(len(self.sheet.students), 'row')} "
            f"under '{self.sheet.heading}': {table}"
        ]
        if archive and self.plan.filled:
            lines += [f"{counted(len(self.pages), 'feedback page')}: {archive[0]}", UPLOAD_ORDER]
        lines += self.faults
        for heading, students in self.plan.lists.items():
            shown = students[:most]
            lines += ["", f"{heading}: {len(students)}", *(f"  {who[:WIDEST]}" for who in shown)]
            if len(shown) < len(students):
                lines.append(f"  and {len(students) - len(shown)} more in {notes}")
        return list(map(plain, lines))

    def files(self, page_of: Callable[[str], bytes]) -> list[bytes]:
        """In the order of `file_names`."""
        notes = "".join(f"{line}\n" for line in self.notes(Path()))
        contents = [filled_csv(self.sheet, self.plan.filled), notes.encode()]
        if self.lms == "moodle":
            contents.append(moodle.feedback_zip((n, page_of(id)) for n, id in self.pages.items()))
        return contents
