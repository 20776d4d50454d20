"""A student's document as the page shows it: text, notebook cells, pictures and pages."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from harness.review.drawing import marked_row
from harness.review.extract import MOST_MEMORY, MOST_SECONDS, extract
from harness.system.limited import ReaderFailed, run_reader
from harness.written.document import MOST_CHARACTERS, CannotRead
from harness.written.formats import TEXT_ENDINGS, read_document

MOST_BYTES = 50_000_000  # a long scan in colour is about 20 MB
_PACKAGES = ("PIL", "pypdfium2", "nbformat")
_EXTRACTING = threading.Semaphore(2)  # a browser asks for many pages at once

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif")
_OFFICE = (".docx", ".docm", ".dotx", ".odt", ".pptx", ".odp")


@dataclass(frozen=True)
class Block:
    kind: str  # "text", "markdown", "code", "output", "picture", or "note" for words of ours
    text: str = ""
    number: int = 0  # what `picture` takes


def is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def blocks(path: Path, *, pdf_text: bool) -> list[Block]:
    """`pdf_text` also gives a PDF's words, which can be masked where its pages cannot."""
    if path.stat().st_size > MOST_BYTES:
        return [Block("note", f"This file is over the limit of {MOST_BYTES // 1_000_000} MB.")]
    if is_svg(path):
        return [Block("picture")]
    try:
        outline = json.loads(_extract(path, ""))
        found = [Block(kind, text, number) for number, (kind, text) in enumerate(outline)]
    except CannotRead as error:
        found = [Block("note", f"This file {error}.")]
    if _kind(path) in ("office", "text") or (_kind(path) == "pdf" and pdf_text):
        found = _words(path, has_pictures=any(b.kind == "picture" for b in found)) + found
    shown = [block for block in found if block.kind == "picture" or block.text.strip()]
    return shown or [Block("note", "Nothing was found to show in this file.")]


def picture(path: Path, number: int) -> bytes:
    """As JPEG. Raises CannotRead."""
    return _extract(path, str(number))


def _kind(path: Path) -> str:
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        if suffix == ".pdf" or file.read(4) == b"%PDF":
            return "pdf"
    if suffix == ".ipynb":
        return "notebook"
    return "picture" if suffix in _PICTURES else "office" if suffix in _OFFICE else "text"


def _words(path: Path, has_pictures: bool) -> list[Block]:
    """The text, with a note of anything in the file that the page leaves out."""
    data = path.read_bytes()
    if path.suffix.lower() in TEXT_ENDINGS and len(data) <= MOST_CHARACTERS and not has_pictures:
        with suppress(UnicodeDecodeError):  # as it was typed, since the reader drops some markup
            return [Block("text", data.decode("utf-8-sig"))]
    try:
        document = read_document(path.name, data, marked_row)
    except CannotRead as error:
        return [Block("note", f"This file {error}.")]
    gaps = list(document.gaps)
    if document.pictures and not has_pictures:
        gaps.append("holds drawings that can be seen only by downloading it")
    return [Block("text", document.prose), *(Block("note", f"This file {gap}.") for gap in gaps)]


def _extract(path: Path, number: str) -> bytes:
    if path.stat().st_size > MOST_BYTES:
        raise CannotRead("is too large")
    if (kind := _kind(path)) == "text" and b";base64," not in path.read_bytes():
        return b"[]"
    return _run(path, path.stat().st_mtime_ns, kind, number)


@lru_cache(maxsize=64)  # a document is opened again for each part
def _run(path: Path, changed: int, kind: str, number: str) -> bytes:
    try:
        with _EXTRACTING:
            job = extract, path.read_bytes(), kind, number
            return run_reader(*job, packages=_PACKAGES, seconds=MOST_SECONDS, memory=MOST_MEMORY)
    except ReaderFailed as error:
        raise CannotRead("is damaged or protected, or is too heavy to show") from error
