"""The templates, compiled once in each process, with all text escaped."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from harness.model.words import about_the_code, counted
from harness.reports import highlight, words


def _with_code(text: str) -> Markup:
    """Hints put code between backticks, as they are printed in a terminal too."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: words.legible(value) if type(value) is str else value,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        about_the_code=about_the_code,
        clipped=words.clipped,
        counted=counted,
        highlighted=highlight.highlighted,
        indentation=words.indentation,
        number=words.number,
        tone=words.tone,
        verdict=words.verdict_words,
        with_code=_with_code,
    )
    environment.globals.update(listing_css=highlight.CSS, hidden_test=words.HIDDEN_TEST)
    return environment


def template(name: str) -> Template:
    return _environment().get_template(name)
