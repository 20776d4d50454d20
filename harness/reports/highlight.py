"""Python source as a numbered, coloured listing."""

from collections.abc import Container, Iterable, Iterator
from functools import cache, lru_cache
from html import escape

from markupsafe import Markup
from pygments.lexers.python import PythonLexer
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    String,
    _TokenType,
    is_token_subtype,
)

from harness.reports.words import legible

MOST_LINES = 2_000
MOST_CHARACTERS = 100_000
# The lexer takes quadratic time on some text, so anything longer is shown without colours.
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
.listing>.cut{font-style:italic;color:#5c6270}.listing>.cut::before{content:none}
.listing .k{color:#7a2a8c;font-weight:600}.listing .d{color:#005a94;font-weight:600}
.listing .b{color:#005a94}.listing .s{color:#0b6b50}.listing .n{color:#a34400}
.listing .c{color:#666b76;font-style:italic}
"""
)

_STYLES = (
    (Comment, "c"),
    (String, "s"),
    (Number, "n"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Function, "d"),
    (Name.Class, "d"),
    (Name.Decorator, "d"),
    (Name.Builtin, "b"),
)


def highlighted(source: str) -> Markup:
    """The listing, to be shown with `CSS`. A huge file is cut, and the listing says so."""
    text, cut = _shown(source, MOST_LINES)
    lines = text.split("\n")
    if len(text) > MOST_COLOURED or max(map(len, lines)) > WIDEST_COLOURED:
        return _listing(map(escape, lines), (), cut)
    return _listing(_coloured(text).split("\n"), (), cut)


def marked_listing(source: str, marked: Container[int], most_lines: int) -> Markup:
    """A listing without colours, in which the `marked` lines (counted from 1) stand out."""
    text, cut = _shown(source, most_lines)
    return _listing(map(escape, text.split("\n")), marked, cut)


def _shown(source: str, most_lines: int) -> tuple[str, bool]:
    lines = legible(source[:MOST_CHARACTERS]).rstrip("\n").split("\n")
    cut = len(source) > MOST_CHARACTERS or len(lines) > most_lines
    return "\n".join(lines[:most_lines]), cut


@cache
def _style(token: _TokenType) -> str:
    return next((style for kind, style in _STYLES if is_token_subtype(token, kind)), "")


@lru_cache(maxsize=16)  # many students hand in the starter's other files unchanged
def _coloured(text: str) -> str:
    return "".join(_spans(text))


def _spans(text: str) -> Iterator[str]:
    """No span crosses a line's end, so the result can be split into lines."""
    for _, token, value in PythonLexer().get_tokens_unprocessed(text):
        if style := _style(token):
            span = f'<span class="{style}">'
            yield span + escape(value).replace("\n", "</span>\n" + span) + "</span>"
        else:
            yield escape(value)


def _listing(lines: Iterable[str], marked: Container[int], cut: bool) -> Markup:
    rows = [
        f'<span class="marked">{line}\n</span>' if number in marked else f"<span>{line}\n</span>"
        for number, line in enumerate(lines, 1)
    ]
    if cut:
        rows.append('<span class="cut">The rest of this file is not shown.</span>')
    return Markup(f'<pre class="listing">{"".join(rows)}</pre>')
