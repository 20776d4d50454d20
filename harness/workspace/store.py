"""Keeps a class's findings in the reports folder, for reviewing, re-marking and resuming.

A run stages its findings, and they replace the old ones only once all are there. So a run that
is killed leaves the last class whole.
"""

import hashlib
import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec

from harness.lms.upload import file_names
from harness.marking.late import SheetTime
from harness.marking.tutor_file import Cases
from harness.model.errors import UserError
from harness.model.records import Record
from harness.system.files import write_whole

FORMAT = 3
PRIVATE = ".grade"  # the subfolder that is wholly ours, and that shows the folder to be ours
STAGED = f"{PRIVATE}/staged"  # laid out as the reports folder is

T = TypeVar("T")


@dataclass(frozen=True)
class Export:
    """What an export was made from, so that it can follow the marks."""

    sheet: str  # the name of our copy
    column: str | None
    out_of: float | None
    pairs: list[tuple[str, str]]


@dataclass(frozen=True)
class Manifest:
    """The class in a reports folder. Paths are relative to it, so that a course can be moved."""

    format: int
    assignment: str  # a built-in name, or a folder
    config: str | None
    home: str  # the config's folder, or without one where the run was started
    source: str
    ids: list[str]
    folder_key: str = ""  # tells this reports folder from every other
    key: str = ""  # tells this class from others, here or in any other reports folder
    marks_file: str | None = None
    marks_file_seen: bool = False  # it has existed, so its absence is a loss
    lms: dict[str, str] = field(default_factory=dict)  # whose download each id came from
    times: dict[str, list[SheetTime]] = field(default_factory=dict)  # by id, from a worksheet
    exports: dict[str, Export] = field(default_factory=dict)  # by LMS
    # By id: the worksheet's times for work that has since been replaced.
    old_times: dict[str, list[str]] = field(default_factory=dict)
    # The `input_hashes` that the findings rest on. Empty until an upgraded folder is first opened.
    inputs: dict[str, str] = field(default_factory=dict)
    audit: str = ""  # how well the cases that it was marked on test the model answer
    cases: Cases | None = None  # None if it was marked by an older version


@dataclass(frozen=True)
class Stored:
    stamp: str  # of the submission, the settings and the marker; empty if it must not be reused
    record: Record
    copies: dict[str, str] = field(default_factory=dict)  # the hash of each original


class _Work(msgspec.Struct):
    name: str
    digest: str
    originals: list[str] = []


class _Outline(msgspec.Struct):
    """As much of a stored record, in any format, as says whose it is and which files it has."""

    stamp: str
    record: _Work
    copies: dict[str, str] = {}


def relative(path: Path, reports: Path) -> str:
    path, base = path.resolve(), reports.resolve()
    if path.anchor != base.anchor:
        return str(path)
    return Path(os.path.relpath(path, base)).as_posix()


def absolute(path: str, reports: Path) -> Path:
    return (reports.resolve() / path).resolve()


def page_name(id: str) -> str:
    return f"students/{id}.html"


def export_names(lms: str) -> list[str]:
    """The filled sheet comes first."""
    return [f"export/{name}" for name in file_names(lms)]


def is_reports_folder(folder: Path) -> bool:
    """A folder of format 1 is known by its manifest, or by a record if its run was stopped."""
    if (folder / PRIVATE).is_dir() or read_manifest(folder):
        return True
    return any(read_json(path, _Outline) for path in (folder / "records").glob("*.json"))


def read_json(path: Path, kind: type[T]) -> T | None:
    """None if the file is missing or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError):
        return None


def read_manifest(reports: Path) -> Manifest | None:
    manifest = read_json(reports / "run.json", Manifest)
    if manifest and manifest.format > FORMAT:
        raise UserError(f"{reports} was written by a newer version of grade. Upgrade grade.")
    return manifest


def write_manifest(reports: Path, manifest: Manifest) -> None:
    write_whole(reports / "run.json", msgspec.json.encode(manifest))


def read_stored(folder: Path, id: str) -> Stored | None:
    return read_json(record_path(folder, id), Stored)


def as_stored(record: Record) -> Record:
    """As a later command will read it, so that both make the very same pages from it."""
    return msgspec.json.decode(msgspec.json.encode(record), type=Record)


def read_work(reports: Path, id: str) -> tuple[str, str] | None:
    """The name and digest in a stored record."""
    outline = read_json(record_path(reports, id), _Outline)
    return (outline.record.name, outline.record.digest) if outline else None


def record_path(folder: Path, id: str) -> Path:
    return folder / "records" / f"{id}.json"


def stage(reports: Path, stamp: str, record: Record, originals: Mapping[str, bytes]) -> None:
    staged = reports / STAGED
    record_path(staged, record.id).unlink(missing_ok=True)
    shutil.rmtree(staged / "originals" / record.id, ignore_errors=True)
    for name, data in originals.items():
        write_whole(staged / "originals" / record.id / name, data)
    copies = {name: _hash(data) for name, data in originals.items()}
    write_whole(record_path(staged, record.id), msgspec.json.encode(Stored(stamp, record, copies)))


def commit(reports: Path, manifest: Manifest, staged_ids: Collection[str]) -> None:
    """Make `manifest` the folder's class, with the staged findings of these ids."""
    for path in (reports / STAGED / "records").glob("*.json"):
        if path.stem not in staged_ids:  # from a run that was stopped
            path.unlink()
    write_manifest(reports / STAGED, manifest)
    finish_commit(reports)


def finish_commit(reports: Path) -> None:
    """Move a finished run's findings into place. Each step can be repeated after a kill."""
    staged = reports / STAGED
    if (manifest := read_manifest(staged)) is None:
        return
    ids, old = set(manifest.ids), read_manifest(reports)
    # Another class's pages must not be sent out with this one's.
    for path in (reports / "records").glob("*.json"):
        if path.stem not in ids and (outline := read_json(path, _Outline)):
            (reports / page_name(path.stem)).unlink(missing_ok=True)
            _remove_originals(reports / "originals" / path.stem, outline, {})
            path.unlink()
    for lms in old.exports.keys() - manifest.exports.keys() if old else ():
        remove_export(reports, lms)
    (reports / "records").mkdir(exist_ok=True)
    for path in (staged / "records").glob("*.json"):
        _move_originals(reports, path.stem)
        path.replace(record_path(reports, path.stem))
    (staged / "run.json").replace(reports / "run.json")
    shutil.rmtree(staged, ignore_errors=True)


def remove_export(reports: Path, lms: str) -> None:
    for name in export_names(lms):
        (reports / name).unlink(missing_ok=True)


def _move_originals(reports: Path, id: str) -> None:
    folder, staged = reports / "originals" / id, reports / STAGED / "originals" / id
    old = read_json(record_path(reports, id), _Outline)
    new = read_json(record_path(reports / STAGED, id), _Outline)
    copies = new.copies if new else {}
    if old:
        _remove_originals(folder, old, copies)
    for name, hash in copies.items():
        copy, target = staged / name, folder / name
        if not copy.exists():
            continue  # moved before a kill
        unchanged = old and old.copies.get(name) == hash  # so a tutor's notes in our copy can stay
        if target.is_file() and (unchanged or _hash(target.read_bytes()) == hash):
            continue
        if target.exists():
            _set_aside(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        copy.replace(target)


def _set_aside(path: Path) -> None:
    """A tutor's file has the name that a student's file needs."""
    kept = path
    while kept.exists():
        kept = kept.with_stem(f"{kept.stem} (kept)")
    path.rename(kept)


def _remove_originals(folder: Path, old: _Outline, wanted: Mapping[str, str]) -> None:
    """Only our own copies go, and not one that a tutor has since written in."""
    for name in old.record.originals:
        path = folder / name
        if ".." in Path(name).parts or not path.is_relative_to(folder) or not path.is_file():
            continue
        hash = _hash(path.read_bytes())
        if hash != wanted.get(name) and old.copies.get(name, hash) == hash:
            path.unlink()
            with suppress(OSError):  # the first folder that is not empty ends this
                for parent in Path(name).parents:
                    (folder / parent).rmdir()


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
