"""The program that `pdf_rtf` runs: a PDF or RTF file comes in, and its text goes out as JSON."""

import contextlib
import io
import json
import logging
import re
import sys
from collections import Counter

MOST_PAGES = 40
MOST_SECONDS = 5  # of processor time
MOST_MEMORY = 512 * 2**20
_HANDWRITING = 300  # strokes drawn; rules and table borders take fewer
_UNDECODED = re.compile("[\0-\x08\ufffd]")  # what a font with no map to Unicode comes out as
_BINARY = re.compile(r"\\\\|\\bin(\d+) ?")  # an escaped backslash starts no control word

_Reply = dict[str, str | bool | list[str]]


def _limit() -> None:
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: MOST_SECONDS,
            resource.RLIMIT_AS: MOST_MEMORY,
        }
        for kind, most in limits.items():
            with contextlib.suppress(ValueError, OSError):  # macOS refuses RLIMIT_AS
                resource.setrlimit(kind, (most, most))


def _pdf(data: bytes) -> _Reply:
    from pypdf import PdfReader

    # pypdf reads on past damage, and tells of it only in its log.
    complaints = io.StringIO()
    logging.getLogger("pypdf").addHandler(logging.StreamHandler(complaints))
    reader = PdfReader(io.BytesIO(data))
    pages = reader.pages
    if len(pages) > MOST_PAGES:
        return {"problem": f"is over the limit of {MOST_PAGES} pages"}
    drawn: Counter[bytes] = Counter()
    texts = [
        page.extract_text(visitor_operand_before=lambda operator, *_: drawn.update([operator]))
        for page in pages
    ]
    if not any(text.strip() for text in texts):
        return {"problem": "has no text, so it may be a scan"}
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
    return {"text": text, "pictures": bool(pictures), "gaps": [gap for gap in gaps if gaps[gap]]}


def _without_binary(source: str) -> str:
    r"""Drops each \binN, its space and the N raw bytes after it, which striprtf miscounts."""
    kept, at = [], 0
    while found := _BINARY.search(source, at):
        kept += [source[at : found.start()], " " if found[1] else found[0]]
        at = found.end() + int(found[1] or 0)
    return "".join(kept) + source[at:]


def _rtf(data: bytes) -> _Reply:
    from striprtf.striprtf import rtf_to_text

    source = _without_binary(data.decode("latin-1"))
    markup = re.sub(r"\\[\\{}]", "", source)
    if markup.count("{") > markup.count("}"):
        return {"problem": "is cut short"}
    pictures = bool(re.search(r"\\(?:pict|object|mmath|NeXTGraphic|shp|do)(?![a-z])", markup))
    notes = re.search(r"\\(?:footnote|annotation|(?:header|footer)[lrf]?)(?![a-z])", markup)
    gaps = ["holds notes, comments, headers or footers, which are not read"] if notes else []
    source = re.sub(r"\\super\b ?((?:\\[a-z]+-?\d* ?|\s)*+)(?=[\dn])", r"\1^", source)
    source = re.sub(
        r"(\\strike1?\b(?:\\(?!strike|par\b)[a-z]+-?\d* ?|\s)*+)[^\\{}]*+", r"\1", source
    )
    # striprtf drops the groups in which word processors spell out automatic numbers.
    source = re.sub(r"\{\\(?:listtext|pntext)\b", "{", source)
    text = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    return {"text": text.replace("\n|", "|"), "pictures": pictures, "gaps": gaps}


def main(kind: str, packages: str, most_characters: str) -> None:
    _limit()
    sys.path.append(packages)
    try:
        reply = (_pdf if kind == "pdf" else _rtf)(sys.stdin.buffer.read())
    except MemoryError:
        raise
    except Exception:
        reply = {"problem": "is damaged or protected"}
    if isinstance(text := reply.get("text"), str):
        reply["text"] = text[: int(most_characters) + 1]  # one more, so that the excess is seen
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
