"""Python source as a numbered, coloured listing."""

import builtins
import io
import keyword
import tokenize
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from markupsafe import Markup

from harness.reports.words import legible

MOST_LINES = 2_000
MOST_CHARACTERS = 100_000
# The tokenizer takes quadratic time on some text, so anything longer is shown without colours.
MOST_COLOURED = 20_000
WIDEST_COLOURED = 500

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

# By the token's type. From Python 3.12, an f-string comes as several tokens.
_STYLES = {"COMMENT": "c", "NUMBER": "n"} | dict.fromkeys(
    ("STRING", "FSTRING_START", "FSTRING_MIDDLE", "FSTRING_END"), "s"
)
_BUILT_IN = frozenset(dir(builtins))


@dataclass(frozen=True)
class Note:
    """Words under a line of a listing."""

    line: int  # from 1, as is the column
    text: str
    column: int = 0  # where a caret points, if anywhere


def highlighted(source: str, notes: Sequence[Note] = (), anchor: str = "") -> Markup:
    """The listing, to be shown with `CSS`. A huge file is cut, and the listing says so.

    A line with a note is marked, and has the id `anchor` followed by its number.
    """
    text, cut = _shown(source, MOST_LINES)
    lines = text.split("\n")
    plain = len(text) > MOST_COLOURED or max(map(len, lines)) > WIDEST_COLOURED
    rows = (escape(text) if plain else _coloured(text)).split("\n")
    notes = [note for note in notes if 0 < note.line <= len(lines)]
    for note in notes:
        if note.column:
            rows[note.line - 1] = _with_caret(lines[note.line - 1], note.column)
    for note in notes:
        rows[note.line - 1] += f'<small class="note">{escape(legible(note.text))}</small>'
    return _listing(rows, {note.line for note in notes}, cut, anchor)


def marked_listing(source: str, marked: Container[int], most_lines: int) -> Markup:
    """A listing without colours, in which the `marked` lines (counted from 1) stand out."""
    text, cut = _shown(source, most_lines)
    return _listing(escape(text).split("\n"), marked, cut)


def _with_caret(line: str, column: int) -> str:
    """The caret hangs from its character, so it stays in place when the line wraps."""
    at = min(column - 1, len(line))
    return f"{escape(line[:at])}<b>{escape(line[at : at + 1] or ' ')}</b>{escape(line[at + 1 :])}"


def _shown(source: str, most_lines: int) -> tuple[str, bool]:
    lines = legible(source[:MOST_CHARACTERS]).rstrip("\n").split("\n")
    cut = len(source) > MOST_CHARACTERS or len(lines) > most_lines
    return "\n".join(lines[:most_lines]), cut


@lru_cache(maxsize=16)  # many students hand in the starter's other files unchanged
def _coloured(text: str) -> str:
    """No span crosses a line's end, so the result can be split into lines."""
    pieces, done = [], 0
    for start, end, style in _styled(text):
        if start >= done:
            span = f'<span class="{style}">'
            token = escape(text[start:end]).replace("\n", f"</span>\n{span}")
            pieces.append(f"{escape(text[done:start])}{span}{token}</span>")
            done = end
    return "".join(pieces) + escape(text[done:])


def _styled(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each coloured token starts and ends, for as far as Python can read the text."""
    starts, before = [0, 0], ""
    for line in text.split("\n"):
        starts.append(starts[-1] + len(line) + 1)
    with suppress(tokenize.TokenError, SyntaxError):
        for kind, word, start, end, _ in tokenize.generate_tokens(io.StringIO(text).readline):
            if kind != tokenize.NAME:
                style = _STYLES.get(tokenize.tok_name[kind], "")
            elif keyword.iskeyword(word):
                style = "k"
            elif before in ("def", "class"):
                style = "d"
            else:
                style = "b" if word in _BUILT_IN and before != "." else ""
            if style:
                yield starts[start[0]] + start[1], starts[end[0]] + end[1], style
            before = word


def _listing(lines: Sequence[str], marked: Container[int], cut: bool, anchor: str = "") -> Markup:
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
