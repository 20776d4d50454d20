"""The program that `apart` runs: a PDF or RTF file comes in, and its text goes out as JSON."""

import contextlib
import io
import json
import re
import sys
from collections import Counter

MOST_PAGES = 40
MOST_SECONDS = 5  # of processor time
MOST_MEMORY = 512 * 2**20
_HANDWRITING = 300  # strokes drawn; rules and table borders take fewer

_Reply = dict[str, str | bool]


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

    pages = PdfReader(io.BytesIO(data)).pages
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
    return {"text": text, "pictures": bool(pictures or notes)}


def _rtf(data: bytes) -> _Reply:
    from striprtf.striprtf import rtf_to_text

    source = data.decode("latin-1")
    if not source.rstrip("\0\r\n ").endswith("}"):
        return {"problem": "is cut short"}
    pictures = bool(re.search(r"\\(?:pict|object|mmath|NeXTGraphic)\b", source))
    source = re.sub(r"\\super\b ?((?:\\[a-z]+-?\d* ?|\s)*+)(?=[\dn])", r"\1^", source)
    source = re.sub(
        r"(\\strike1?\b(?:\\(?!strike|par\b)[a-z]+-?\d* ?|\s)*+)[^\\{}]*+", r"\1", source
    )
    # striprtf drops the groups in which word processors spell out automatic numbers.
    source = re.sub(r"\{\\(?:listtext|pntext)\b", "{", source)
    text = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    return {"text": text.replace("\n|", "|"), "pictures": pictures}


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
