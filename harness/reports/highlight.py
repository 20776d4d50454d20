"""Python source as a numbered, coloured listing."""

import builtins
import keyword
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from markupsafe import Markup

from harness.reports.words import legible
from harness.source.tokens import COMMENT, STRING

MOST_LINES = 2_000
MOST_CHARACTERS = 100_000
MOST_COLOURED = 20_000  # characters; colours make a listing many times longer

CSS = Markup(
    """
.listing{margin:0;padding:.6rem 0;counter-reset:line;background:#fbfaf7;color:#1f2430;
 border:1px solid #e2ded5;border-radius:8px;tab-size:4;white-space:pre-wrap;
 font:.82rem/1.55 ui-monospace,SFMono-Regular,Menlo,Consolas,"DejaVu Sans Mono",monospace}
.listing>span{display:block;position:relative;padding:0 .6em 0 3.8em;min-height:1.55em;
 overflow-wrap:anywhere}
.listing>span::before{counter-increment:line;content:counter(line);position:absolute;left:0;
 width:2.8em;text-align:right;color:#767268}
.listing>.marked{background:#fdeecb;box-shadow:inset 3px 0 #b36b00}
.listing>.marked>b{font-weight:400;position:relative}
.listing>.marked>b::after{content:"^";position:absolute;left:0;top:.85em;font-weight:700;color:#b04400}
.listing .note{display:block;margin-top:.35em;font:600 .8rem/1.5 system-ui,sans-serif;color:#75400a}
.listing>.cut{font-style:italic;color:#5c6270}.listing>.cut::before{content:none}
.listing .k{color:#7a2a8c;font-weight:600}.listing .d{color:#005a94;font-weight:600}
.listing .b{color:#005a94}.listing .s{color:#0b6b50}.listing .n{color:#a34400}
.listing .c{color:#666b76;font-style:italic}
"""
)

# Each group is named after its style.
_TOKEN = re.compile(
    rf"""(?P<c>{COMMENT}) | (?P<s>[rRbBfFuU]{{0,2}}{STRING}) | (?P<n>\.?\d[\w.]*+)
    | (?P<d>(?:(?<=\bdef\ )|(?<=\bclass\ ))\w++) | \.?\w++""",
    re.VERBOSE | re.DOTALL,
)
_WORD_STYLES = dict.fromkeys(dir(builtins), "b") | dict.fromkeys(keyword.kwlist, "k")


@dataclass(frozen=True)
class Note:
    """Marks a line of a listing, with any words under it."""

    line: int  # from 1, as is the column
    text: str
    column: int = 0  # where a caret points, if anywhere


def highlighted(source: str, notes: Sequence[Note] = (), anchor: str = "") -> Markup:
    """The listing, to be shown with `CSS`. A huge file is cut, and the listing says so.

    A line with a note is marked, and has the id `anchor` followed by its number.
    """
    text, cut = _shown(source)
    lines = text.split("\n")
    rows = (escape(text) if len(text) > MOST_COLOURED else _coloured(text)).split("\n")
    notes = [note for note in notes if 0 < note.line <= len(lines)]
    for note in notes:
        if note.column:
            rows[note.line - 1] = _with_caret(lines[note.line - 1], note.column)
    for note in (note for note in notes if note.text):
        rows[note.line - 1] += f'<small class="note">{escape(legible(note.text))}</small>'
    return _listing(rows, {note.line for note in notes}, cut, anchor)


def _with_caret(line: str, column: int) -> str:
    """The caret hangs from its character, so it stays in place when the line wraps."""
    at = min(column - 1, len(line))
    return f"{escape(line[:at])}<b>{escape(line[at : at + 1] or ' ')}</b>{escape(line[at + 1 :])}"


def _shown(source: str) -> tuple[str, bool]:
    lines = legible(source[:MOST_CHARACTERS]).rstrip("\n").split("\n")
    cut = len(source) > MOST_CHARACTERS or len(lines) > MOST_LINES
    return "\n".join(lines[:MOST_LINES]), cut


@lru_cache(maxsize=16)  # many students hand in the starter's other files unchanged
def _coloured(text: str) -> str:
    """No span crosses a line's end, so the result can be split into lines."""
    pieces, done = [], 0
    for token in _TOKEN.finditer(text):
        if style := token.lastgroup or _WORD_STYLES.get(token[0]):
            span = f'<span class="{style}">'
            inside = escape(token[0]).replace("\n", f"</span>\n{span}")
            pieces.append(f"{escape(text[done : token.start()])}{span}{inside}</span>")
            done = token.end()
    return "".join(pieces) + escape(text[done:])


def _listing(lines: Sequence[str], marked: Container[int], cut: bool, anchor: str) -> Markup:
    rows = []
    for number, line in enumerate(lines, 1):
        if number not in marked:
            rows.append(f"<span>{line}\n</span>")
        elif anchor:  # the line's note ends it
            rows.append(f'<span class="marked" id="{escape(anchor)}{number}">{line}</span>')
        else:
            rows.append(f'<span class="marked">{line}\n</span>')
    if cut:
        rows.append('<span class="cut">The rest of this file is not shown.</span>')
    return Markup(f'<pre class="listing">{"".join(rows)}</pre>')
