"""Reads PDF and RTF, in a process of their own."""

import io
import json
import logging
import re
from collections import Counter

from harness.system.limited import ReaderFailed, run_reader
from harness.written.document import MOST_CHARACTERS, CannotRead, Document

MOST_PAGES = 40
MOST_SECONDS = 5  # of processor time
MOST_MEMORY = 512 * 2**20
_HANDWRITING = 300  # strokes drawn; rules and table borders take fewer
_UNDECODED = re.compile("[\0-\x08\ufffd]")  # what a font with no map to Unicode comes out as
_BINARY = re.compile(r"\\\\|\\bin(\d+) ?")  # an escaped backslash starts no control word


def read_pdf_or_rtf(data: bytes) -> Document:
    package = "striprtf" if data.startswith(b"{\\rtf") else "pypdf"
    try:
        output = run_reader(
            _as_json, data, package, packages=[package], seconds=MOST_SECONDS, memory=MOST_MEMORY
        )
    except ReaderFailed as error:
        raise CannotRead("takes more time or memory to read than is allowed") from error
    if isinstance(reply := json.loads(output), str):
        raise CannotRead(reply)
    text, pictures, gaps = reply
    return Document(text, pictures=pictures, gaps=tuple(gaps))


def _as_json(data: bytes, package: str) -> bytes:
    """The document's fields, or why it cannot be read."""
    try:
        document = _pdf(data) if package == "pypdf" else _rtf(data)
    except MemoryError:
        raise
    except Exception as error:  # each parser has its own ways to fail on a damaged file
        why = str(error) if isinstance(error, CannotRead) else "is damaged or protected"
        return json.dumps(why).encode()
    text = document.prose[: MOST_CHARACTERS + 1]  # one more, so that the excess is seen
    return json.dumps([text, document.pictures, document.gaps]).encode()


def _pdf(data: bytes) -> Document:
    from pypdf import PdfReader

    # pypdf reads on past damage, and tells of it only in its log.
    complaints = io.StringIO()
    logging.getLogger("pypdf").addHandler(logging.StreamHandler(complaints))
    reader = PdfReader(io.BytesIO(data))
    pages = reader.pages
    if len(pages) > MOST_PAGES:
        raise CannotRead(f"is over the limit of {MOST_PAGES} pages")
    drawn: Counter[bytes] = Counter()
    texts = [
        page.extract_text(visitor_operand_before=lambda operator, *_: drawn.update([operator]))
        for page in pages
    ]
    if not any(text.strip() for text in texts):
        raise CannotRead("has no text, so it may be a scan")
    notes = any(
        note.get_object().get("/Subtype") != "/Link"
        for page in pages
        for note in page.annotations or ()
    )
    pictures = drawn[b"Do"] or drawn[b"INLINE IMAGE"] or drawn[b"c"] + drawn[b"l"] > _HANDWRITING
    # A long line that breaks between two numbers was wrapped, not ended.
    text = re.sub(r"(?<=[^\n]{60}\d) ?\n(?=\d+(?![.)] [A-Z]|\d))", " ", "\n".join(texts))
    gaps = {
        "has a page with no text": not all(text.strip() for text in texts),
        "holds notes, form fields or attachments, which are not read": notes or reader.attachments,
        "has letters that could not be decoded": _UNDECODED.search(text),
        "may be damaged in part": complaints.getvalue() or b"%%EOF" not in data[-1024:],
    }
    return Document(text, pictures=bool(pictures), gaps=tuple(gap for gap in gaps if gaps[gap]))


def _without_binary(source: str) -> str:
    r"""Drops each \binN, its space and the N raw bytes after it, which striprtf miscounts."""
    kept, at = [], 0
    while found := _BINARY.search(source, at):
        kept += [source[at : found.start()], " " if found[1] else found[0]]
        at = found.end() + int(found[1] or 0)
    return "".join(kept) + source[at:]


def _rtf(data: bytes) -> Document:
    from striprtf.striprtf import rtf_to_text

    source = _without_binary(data.decode("latin-1"))
    markup = re.sub(r"\\[\\{}]", "", source)
    if markup.count("{") > markup.count("}"):
        raise CannotRead("is cut short")
    pictures = bool(re.search(r"\\(?:pict|object|mmath|NeXTGraphic|shp|do)(?![a-z])", markup))
    notes = re.search(r"\\(?:footnote|annotation|(?:header|footer)[lrf]?)(?![a-z])", markup)
    gaps = ("holds notes, comments, headers or footers, which are not read",) if notes else ()
    source = re.sub(r"\\super\b ?((?:\\[a-z]+-?\d* ?|\s)*+)(?=[\dn])", r"\1^", source)
    source = re.sub(
        r"(\\strike1?\b(?:\\(?!strike|par\b)[a-z]+-?\d* ?|\s)*+)[^\\{}]*+", r"\1", source
    )
    # striprtf drops the groups in which word processors spell out automatic numbers.
    source = re.sub(r"\{\\(?:listtext|pntext)\b", "{", source)
    text = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    return Document(text.replace("\n|", "|"), pictures=pictures, gaps=gaps)
