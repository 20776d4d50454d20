"""Keeps findings in the reports folder, for reviewing, for re-marking and for resuming a run."""

import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from harness.model.errors import UserError
from harness.model.records import Record
from harness.model.rules import frozen
from harness.system.files import write_whole

FORMAT = 1


@dataclass(frozen=True)
class Run:
    """What was last marked into a reports folder. Written only once every record is there."""

    format: int
    assignment: str  # a built-in name, or a folder
    config: str | None
    home: str  # where the run was started
    source: str
    ids: list[str]


@dataclass(frozen=True)
class Stored:
    stamp: str  # of the submission, the settings and the marker; empty if it must not be reused
    record: Record


def read_run(reports: Path) -> Run:
    try:
        run = msgspec.json.decode((reports / "run.json").read_bytes(), type=Run)
    except (OSError, msgspec.DecodeError):
        run = None
    if run is None or run.format != FORMAT:
        raise UserError(
            f"{reports} holds no marked class. Run `grade PATH` first, or name another folder "
            "with --reports."
        )
    return run


def begin_run(reports: Path) -> None:
    (reports / "records").mkdir(parents=True, exist_ok=True)
    (reports / "run.json").unlink(missing_ok=True)


def finish_run(reports: Path, run: Run) -> None:
    _forget_all_but(reports, set(run.ids))
    write_whole(reports / "run.json", msgspec.json.encode(run))


def read_stored(reports: Path, id: str) -> Stored | None:
    try:
        stored = msgspec.json.decode(_record_path(reports, id).read_bytes(), type=Stored)
    except (OSError, msgspec.DecodeError):
        return None
    record = stored.record
    own = record.headline
    for findings in (own, *([own.meant.findings] if own.meant else [])):
        for game in (findings.failure, findings.adversary):
            if game is not None:
                object.__setattr__(game, "case", frozen(game.case))
    return stored


def write_stored(reports: Path, stored: Stored, originals: Mapping[str, bytes]) -> None:
    folder = reports / "originals" / stored.record.id
    _record_path(reports, stored.record.id).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    for name, data in originals.items():
        write_whole(folder / name, data)
    write_whole(_record_path(reports, stored.record.id), msgspec.json.encode(stored))


def page_path(reports: Path, id: str) -> Path:
    return reports / "students" / f"{id}.html"


def _record_path(reports: Path, id: str) -> Path:
    return reports / "records" / f"{id}.json"


def _forget_all_but(reports: Path, ids: Collection[str]) -> None:
    """Another class's pages must not be sent out with this one's."""
    for path in (reports / "records").glob("*.json"):
        if path.stem not in ids and b'"stamp"' in path.read_bytes()[:10]:
            page_path(reports, path.stem).unlink(missing_ok=True)
            shutil.rmtree(reports / "originals" / path.stem, ignore_errors=True)
            path.unlink()
