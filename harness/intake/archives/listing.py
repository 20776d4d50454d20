"""Lists a zip or tar archive as a folder. Nothing is ever written under a name from an archive."""

import bz2
import contextlib
import gzip
import io
import lzma
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from harness.intake import limits
from harness.intake.archives.tree import (
    Entry,
    Kind,
    Unreadable,
    contents,
    open_source,
    read,
    without_junk,
)
from harness.intake.names import usable

_UNKNOWN = "is damaged, or is a kind of archive that cannot be opened (zip and tar can)"
_TOO_MANY = "lists more files than the limit"
# Bounds the listing's recursion. It is well past the limit for a hand-in, which must still be seen
# to be exceeded inside the folders of a download.
_MOST_LEVELS = 2 * limits.FOLDER_DEPTH
_ZIP_RECORD = 160  # bytes of a zip's directory allowed for each entry


def decompressed(head: bytes, file: Any) -> io.BufferedIOBase | None:
    """A stream of what `file` holds, if it starts as gzip, bzip2 or xz does."""
    if head.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    if head.startswith(b"BZh"):
        return bz2.BZ2File(file)
    return lzma.LZMAFile(file) if head.startswith(b"\xfd7zXZ") else None


def is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def open_archive(name: str, source: str | bytes, most: int) -> tuple[Entry, int]:
    """A zip or an uncompressed tar as a folder, and the number of entries that it lists."""
    members: list[tuple[list[str], Entry]] = []
    try:
        with open_source(source) as file:
            tar = is_tar(file.read(512))
            file.seek(0)
            for member in _tar(file, source) if tar else _zip(file, source, most):
                if len(members) >= most:
                    raise Unreadable(_TOO_MANY)
                members.append((_parts(member.name), member))
    except Unreadable:
        raise
    except Exception as error:  # damage shows as half a dozen unrelated exception types
        raise Unreadable(_UNKNOWN) from error
    return _folder(name, source, members, 0), len(members)


def seekable(archive: Entry, scratch: Path) -> str | bytes:
    """The path of `archive` as a plain zip or tar, which may mean a copy in `scratch`."""
    if isinstance(archive.place, int):
        raise Unreadable("is an archive inside a tar archive")
    head = read(archive, 8)
    with open_source(archive.source) as file:
        packed = contents(archive, file)
        stream = decompressed(head, packed)
        if stream is None and archive.place is None:
            return archive.source
        # It may be a student's zip bomb. A file that was itself unpacked here may not grow again.
        source = Path(str(archive.source))
        swelling = 1 if source.parent.samefile(scratch) else limits.DOWNLOAD_SWELLING
        most = max(limits.FILE_BYTES, swelling * source.stat().st_size)
        with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
            try:
                while copy.tell() <= most and (block := (stream or packed).read(limits.MB)):
                    copy.write(block)
            except Exception as error:  # each format has its own exception types
                raise Unreadable(f"cannot be unpacked ({error})") from error
            if copy.tell() > most:
                raise Unreadable(f"unpacks to more than {most // limits.MB:,} MB")
    return copy.name


def _parts(path: str) -> list[str]:
    parts = [part for part in path.replace("\\", "/").split("/") if part.strip(".")]
    if len(parts) > _MOST_LEVELS:
        parts[_MOST_LEVELS:] = ["_".join(parts[_MOST_LEVELS:])]
    return [unicodedata.normalize("NFC", usable(part)) for part in parts]


def _folder(
    name: str, source: str | bytes, members: list[tuple[list[str], Entry]], depth: int
) -> Entry:
    entries = []
    folders: dict[str, list[tuple[list[str], Entry]]] = {}
    for parts, member in members:
        if len(parts) == depth + 1 and member.kind != "folder":
            entries.append(replace(member, name=parts[depth]))
        elif len(parts) > depth:
            folders.setdefault(parts[depth], []).append((parts, member))
    entries += [_folder(inner, source, held, depth + 1) for inner, held in folders.items()]
    return Entry(name, "folder", source, inside=without_junk(entries))


def _zip(file: Any, source: str | bytes, most: int) -> Iterator[Entry]:
    class Bounded(io.BufferedReader):
        """ZipFile reads the directory in one piece, so this refuses a huge one unparsed."""

        def read(self, size: int | None = -1, /) -> bytes:
            if size is not None and size > most * _ZIP_RECORD + 2**17:
                raise Unreadable(_TOO_MANY)
            return super().read(size)

    with Bounded(file) as bounded, zipfile.ZipFile(bounded) as archive:
        listing = archive.infolist()
    for info in listing:
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        kind: Kind = "folder" if name.endswith(("/", "\\")) else "file"
        if stat.S_ISLNK(info.external_attr >> 16):
            kind = "link"
        yield Entry(name, kind, source, info.file_size, info)


def _tar(file: IO[bytes], source: str | bytes) -> Iterator[Entry]:
    with tarfile.open(fileobj=file, mode="r:") as archive:
        for info in archive:
            kind: Kind = "folder" if info.isdir() else "special"
            if info.issym() or info.islnk():
                kind = "link"
            elif info.isreg() and not info.issparse() and info.size >= 0:
                kind = "file"
            yield Entry(info.name, kind, source, info.size, info.offset_data)
