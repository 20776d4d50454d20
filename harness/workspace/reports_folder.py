"""Makes sure that a reports folder is ours, and lets one command at a time work in it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.intake.kit_files import PAGE
from harness.model.errors import UserError
from harness.model.words import first_few
from harness.workspace import store, upgrade

# A folder with only these is as good as empty. `grade check` writes the page.
HARMLESS = {".gitkeep", ".gitignore", ".DS_Store", "Thumbs.db", "desktop.ini", PAGE}


class Busy(UserError):
    """Another command is working in the reports folder."""


def check_ours(reports: Path) -> None:
    """Reports go only where nothing of anyone else's could be replaced."""
    if not reports.exists():
        return
    if not reports.is_dir():
        raise UserError(f"{reports} is a file. Name a new or empty folder with --reports.")
    others = sorted({path.name for path in reports.iterdir()} - HARMLESS)
    if others and not store.is_reports_folder(reports):
        named = first_few(others, 3)
        raise UserError(
            f"The folder {reports} holds other things ({named}), so no reports were written "
            "there. Name a new or empty folder with --reports."
        )


def is_within(path: Path, folder: Path) -> bool:
    """Whether `path` is `folder` or lies in it, whatever links or letter case name them."""
    path = path.resolve()
    return folder.exists() and any(p.exists() and p.samefile(folder) for p in (path, *path.parents))


@contextmanager
def locked(reports: Path, wait: float | None = None) -> Iterator[None]:
    """Waits `wait` seconds for another command to finish, or with None as long as it takes."""
    from filelock import FileLock, Timeout

    (reports / store.PRIVATE).mkdir(parents=True, exist_ok=True)
    lock = FileLock(reports / store.PRIVATE / "lock")
    try:
        lock.acquire(timeout=2 if wait is None else wait)  # a short wait needs no word
    except Timeout:
        if wait is not None:
            raise Busy(f"Another grade command is working in {reports}.") from None
        print(f"Waiting for another grade command to finish in {reports}.", file=sys.stderr)
        lock.acquire()
    try:
        store.finish_commit(reports)
        upgrade.from_format_2(reports)
        yield
    finally:
        lock.release()
