"""Turns HTML, such as Moodle's online text, into plain text."""

import html
import re
from dataclasses import dataclass

from harness.intake.list_numbers import list_number

# Not html.parser: before Python 3.11.13 it takes quadratic time on unclosed tags.
_TOKEN = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-z!?][\w:]*+)([^<>]*+)>|[^<]++|<", re.I | re.S)
_SKIPPED = ("head", "script", "style", "s", "del", "strike", "svg", "annotation")
_MEDIA = ("img", "svg", "canvas", "object", "embed", "iframe", "video", "audio")
_BLOCKS = re.compile(r"p|div|pre|blockquote|section|table|d[ltd]|hr|h[1-6]|[ou]l|li")
_KINDS = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}


@dataclass(frozen=True)
class Webpage:
    text: str
    pictures: bool  # it holds some, or other media
    cut_short: bool  # it ends inside an element or a comment that had to be closed


def _list_start(attributes: str) -> tuple[str, int]:
    kind = re.search(r"(?:lower|upper)-\w+|(?<=\btype=)[\"']?[aAiI]\b", attributes)
    start = re.search(r"\bstart=[\"']?(\d{1,6})", attributes)
    return _KINDS.get(kind[0], kind[0][-1]) if kind else "1", int(start[1]) - 1 if start else 0


def read_webpage(page: str, *, as_code: bool = False) -> Webpage:
    """Prose gains "#" for headings, list numbers, "|" between cells and "^" for what is raised.

    Code gains none of these, and keeps its white space.
    """
    out: list[str] = []
    lists: list[tuple[str, int]] = []  # each open list's kind and count; no kind for bullets
    skipping, marker = "", ""
    pictures = verbatim = in_row = in_comment = False
    for token in _TOKEN.finditer(page):
        closing, tag = bool(token[1]), (token[2] or "").lower()
        pictures |= tag in _MEDIA
        in_comment = token[0].startswith("<!--") and not token[0].endswith("-->")
        if skipping:
            skipping = "" if (closing and tag == skipping) or tag == "body" else skipping
        elif not tag and not token[0].startswith("<!--"):
            text = html.unescape(token[0] if verbatim or as_code else re.sub(r"\s+", " ", token[0]))
            if text.strip():
                text, marker = text if in_row and marker == "- " else marker + text, ""
            out.append(text)
        elif tag in _SKIPPED and not closing and not token[3].endswith("/"):
            skipping = tag
        elif as_code:
            out.append("\n" if tag in ("br", "tr") or _BLOCKS.fullmatch(tag) else "")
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
    text = "".join(out)
    if not as_code:
        text = re.sub(r"\r[\r\n ]*", "\n", re.sub(" {2,}", " ", text))
    unclosed = re.search("<html", page, re.I) and not re.search("</(?:html|body)", page, re.I)
    return Webpage(text, pictures, bool(skipping or in_comment or unclosed))
