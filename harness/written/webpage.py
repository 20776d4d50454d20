"""Reads HTML, such as Moodle's online text."""

import html
import re

from harness.written.document import Document, list_number

# Not html.parser: before Python 3.11.13 it takes quadratic time on unclosed tags.
_TOKEN = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-z!?][\w:]*+)([^<>]*+)>|[^<]++|<", re.I | re.S)
_UNSEEN = ("head", "script", "style", "s", "del", "strike", "svg", "annotation")
_BLOCKS = re.compile(r"p|div|pre|blockquote|section|table|d[ltd]|hr|h[1-6]|[ou]l|li")
_KINDS = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}


def _list_start(attributes: str) -> tuple[str, int]:
    kind = re.search(r"(?:lower|upper)-\w+|(?<=\btype=)[\"']?[aAiI]\b", attributes)
    start = re.search(r"\bstart=[\"']?(\d{1,6})", attributes)
    return _KINDS.get(kind[0], kind[0][-1]) if kind else "1", int(start[1]) - 1 if start else 0


def read_webpage(page: str) -> Document:
    out: list[str] = []
    lists: list[tuple[str, int]] = []  # each open list's kind and count; no kind for bullets
    unseen, marker = "", ""
    pictures = verbatim = in_row = False
    for token in _TOKEN.finditer(page):
        closing, tag = bool(token[1]), (token[2] or "").lower()
        pictures |= tag in ("img", "svg", "object", "iframe", "video", "audio")
        if unseen:
            unseen = "" if (closing and tag == unseen) or tag == "body" else unseen
        elif not tag and not token[0].startswith("<!--"):
            text = html.unescape(token[0] if verbatim else re.sub(r"\s+", " ", token[0]))
            if text.strip():
                text, marker = text if in_row and marker == "- " else marker + text, ""
            out.append(text)
        elif tag in _UNSEEN and not closing and not token[3].endswith("/"):
            unseen = tag
        elif tag == "sup" and not closing:
            out.append("^")
        elif tag == "tr":
            out.append(f"\n{marker}\n" if marker else "\r")
            in_row, marker = not closing, ""
        elif tag in ("td", "th"):
            out.append("" if closing else " | ")
        elif tag == "br":
            out.append(" " if in_row else "\n")
        elif _BLOCKS.fullmatch(tag):
            in_row = in_row and tag != "table"
            out.append(" " if in_row else "\r")
            verbatim = not closing if tag == "pre" else verbatim
            if tag in ("ol", "ul"):
                if closing:
                    del lists[-1:]
                else:
                    lists.append(_list_start(token[3]) if tag == "ol" else ("", 0))
            elif tag == "li" and lists and not closing:
                kind, count = lists[-1] = lists[-1][0], lists[-1][1] + 1
                marker = f"{list_number(count, kind)}. " if kind else "- "
            elif tag[1:].isdigit() and not closing:
                marker = f"{'#' * int(tag[1])} {marker}"[:40]
    text = re.sub(r"\r[\r\n ]*", "\n", re.sub(" {2,}", " ", "".join(out)))
    return Document(text, pictures=pictures)
