"""Lists and reads files in one way, whether they are on disk or in an archive."""

import io
import os
import struct
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from harness.intake.names import is_junk, usable

Kind = Literal["file", "folder", "link", "special"]


class Unreadable(Exception):
    """The message completes a sentence that starts with the file's name."""


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    kind: Kind
    source: str | bytes  # its own path, or the path or bytes of the archive that it is in
    size: int = 0
    place: zipfile.ZipInfo | int | None = None  # in a zip, or its offset in a tar
    inside: "tuple[Entry, ...] | None" = None  # for a folder in an archive


def named_by_user(path: Path) -> Entry:
    """The only link that is ever followed is one that the user names."""
    real = path.resolve()
    name = usable(os.path.basename(os.path.abspath(path)))
    if real.is_file():
        return Entry(name, "file", str(real), real.stat().st_size)
    return Entry(name, "folder" if real.is_dir() else "special", str(real))


def children(folder: Entry) -> Sequence[Entry]:
    if folder.inside is not None:
        return folder.inside
    assert isinstance(folder.source, str)
    try:
        with os.scandir(folder.source) as listing:
            return without_junk([_on_disk(item) for item in listing])
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from error


def without_junk(entries: list[Entry]) -> tuple[Entry, ...]:
    names = {entry.name for entry in entries}
    if "conda-meta" in names:
        return ()
    venv = "pyvenv.cfg" in names
    kept = [e for e in entries if not is_junk(e.name, is_folder=e.kind == "folder", in_venv=venv)]
    return tuple(sorted(kept, key=lambda entry: entry.name))


def _on_disk(item: os.DirEntry[str]) -> Entry:
    name = usable(item.name)
    if item.is_symlink():
        return Entry(name, "link", item.path)
    if item.is_file():
        return Entry(name, "file", item.path, item.stat().st_size)
    return Entry(name, "folder" if item.is_dir() else "special", item.path)


def open_source(source: str | bytes) -> IO[bytes]:
    return io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb")


def contents(entry: Entry, file: IO[bytes]) -> IO[bytes] | zipfile.ZipExtFile:
    """A stream at the start of `entry`, given its open source. Read `entry.size` bytes at most."""
    info = entry.place
    if not isinstance(info, zipfile.ZipInfo):
        file.seek(info or 0)
        return file
    if info.flag_bits & 1:
        raise Unreadable("is protected by a password")
    # zipfile puts no bound on what one block of any other method expands to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("is compressed by an unusual method")
    # ZipFile.open would mean reading a whole download's directory again for each student.
    file.seek(info.header_offset + 26)
    file.seek(sum(struct.unpack("<HH", file.read(4))), os.SEEK_CUR)
    return zipfile.ZipExtFile(file, "r", info)


def read(entry: Entry, most: int | None = None) -> bytes:
    wanted = entry.size if most is None else min(most, entry.size)
    try:
        with open_source(entry.source) as file:
            return contents(entry, file).read(wanted)
    except Unreadable:
        raise
    except PermissionError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from error
    except Exception as error:  # damage shows as half a dozen unrelated exception types
        raise Unreadable("is damaged") from error
