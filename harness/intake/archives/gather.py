"""Reads a hand-in's files into memory, opening its archives, within the limits."""

import io
import os
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from harness.intake import limits, names
from harness.intake.archives.listing import decompressed, is_tar, open_archive
from harness.intake.archives.tree import Entry, Unreadable, children, read

_ARCHIVE_STARTS = (b"PK\x03\x04", b"Rar!\x1a", b"7z\xbc\xaf")


@dataclass
class Gathered:
    files: dict[str, bytes] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)  # why, by path
    skipped: dict[str, str] = field(default_factory=dict)  # links and devices: why, by path
    size: int = 0  # bytes read or unpacked
    listed: int = 0  # entries of archives


def gather(items: Iterable[tuple[str, Entry]]) -> Gathered:
    """Each item comes with its path in the hand-in, which is empty for the hand-in's own folder."""
    found = Gathered()
    # Breadth first, so that what a limit cuts off is deep and least likely to matter.
    queue = deque((path, entry, 0) for path, entry in items)
    seen = 0
    while queue:
        path, entry, depth = queue.popleft()
        seen += 1
        if seen > limits.FILES:
            found.unread["The hand-in"] = f"has more than {limits.FILES:,} files and folders"
            break
        try:
            if entry.kind == "link":
                found.skipped[path or entry.name] = "is a link, and links are not followed"
            elif entry.kind == "special":
                found.skipped[path or entry.name] = "is not an ordinary file"
            elif entry.kind == "file":
                if folder := _take(found, path or entry.name, entry, depth):
                    queue.append((path, folder, depth + 1))
            elif path.count("/") >= limits.FOLDER_DEPTH:
                raise Unreadable(f"is more than {limits.FOLDER_DEPTH} folders deep")
            else:
                queue.extend(
                    (f"{path}/{child.name}" if path else child.name, child, depth)
                    for child in children(entry)
                    if not child.name.startswith(".")
                )
        except Unreadable as error:
            found.unread[path or entry.name] = str(error)
    _rename_files_named_as_folders(found.files)
    return found


def _take(found: Gathered, path: str, entry: Entry, depth: int) -> Entry | None:
    """Keep a file, or return it as a folder if it is an archive."""
    if entry.size > limits.FILE_BYTES:
        raise Unreadable(f"is over the limit of {limits.FILE_BYTES // limits.MB} MB for one file")
    _spend(found, entry.size)
    data = read(entry)
    name = names.leaf(path)
    disguised = data.startswith(_ARCHIVE_STARTS) and ("." not in name or names.code_kind(name))
    if not names.is_archive(name) and not disguised:
        _keep(found.files, path, data)
        return None
    try:
        if depth >= limits.ARCHIVE_DEPTH:
            raise Unreadable(f"is inside more archives than the limit of {limits.ARCHIVE_DEPTH}")
        inner = _expand(found, data)
        if inner is not None and not is_tar(inner):  # one compressed file
            _keep(found.files, os.path.splitext(path)[0], inner)
            return None
        folder, count = open_archive(name, inner or data, limits.ARCHIVE_ENTRIES - found.listed)
    except Unreadable:
        _keep(found.files, path, data)  # for the tutor to open
        raise
    found.listed += count
    return folder


def _spend(found: Gathered, size: int) -> None:
    if found.size + size > limits.HAND_IN_BYTES:
        total = limits.HAND_IN_BYTES // limits.MB
        raise Unreadable(f"takes the hand-in over the limit of {total} MB, unpacked")
    found.size += size


def _expand(found: Gathered, data: bytes) -> bytes | None:
    stream = decompressed(data, io.BytesIO(data))
    if stream is None:
        return None
    whole = io.BytesIO()
    try:
        while block := stream.read(limits.MB):
            _spend(found, len(block))
            whole.write(block)
    except Unreadable:
        raise
    except Exception as error:  # each format has its own exception types
        raise Unreadable("is damaged") from error
    return whole.getvalue()


def _keep(files: dict[str, bytes], path: str, data: bytes) -> None:
    """An archive or an LMS can give two files one name, and neither may hide the other."""
    start, ending = os.path.splitext(path)
    while files.setdefault(path, data) != data:
        path = f"{start} ({len(files) + 1}){ending}"
        start += "_"


def _rename_files_named_as_folders(files: dict[str, bytes]) -> None:
    """An archive can hold both `a` and `a/b`, which could not be written to a disk."""
    folders = {path[:at] for path in files for at, char in enumerate(path) if char == "/"}
    for path in sorted(folders & files.keys()):
        _keep(files, f"{path} (file)", files.pop(path))
