"""Turns Markdown, and the tables of a word processor, into HTML that can load and run nothing."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape

# Unicode keeps these for a program's own use. Each has a line to itself, as a cell's text does.
ROW, CELL, END = "\ufdd0", "\ufdd1", "\ufdd2"
_TAGS = {
    END + ROW: "</td></tr><tr><td>",
    ROW: "<table><tr><td>",
    CELL: "</td><td>",
    END: "</td></tr></table>",
}
_FORMULA = re.compile(r"\$\$[^$]{1,2000}\$\$|\$[^$\n]{1,500}\$")


def markdown() -> MarkdownIt:
    """Following a link would leave the review, and the page may load no picture from elsewhere."""
    parser = MarkdownIt("js-default").disable(["link", "autolink", "image", "reference"])
    parser.inline.ruler.before("escape", "formula", _formula)
    return parser


def _formula(state: StateInline, silent: bool) -> bool:
    """It is shown as it was typed, or its stars and backslashes would be taken for Markdown."""
    if found := _FORMULA.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("code_inline", "code", 0).content = found[0]
        state.pos = found.end()
    return bool(found)


def drawn_markdown(text: str) -> Markup:
    return Markup(markdown().render(text))


def marked_row(cells: list[str]) -> str:
    return "\n".join(["", ROW, f"\n{CELL}\n".join(cell.strip() for cell in cells), END, ""])


def drawn_tables(text: str) -> Markup:
    """The text, with each run of rows from `marked_row` as a table."""
    pieces = re.split(f"([{ROW}{CELL}{END}])", str(escape(text)))
    html = "".join(piece.strip("\n") for piece in pieces)
    for marks, tags in _TAGS.items():
        html = html.replace(marks, tags)
    return Markup(html)
