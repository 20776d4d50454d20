"""Finds a part's question and its model answer in the assignment's Markdown files."""

import re
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_path
from markupsafe import Markup

from harness.model.assignment import Assignment, Part
from harness.review.drawing import markdown

GUIDE = "answers.md"  # in the assignment's folder, which students never get


@dataclass(frozen=True)
class Excerpt:
    html: Markup
    whole: bool  # the part's own section could not be told, so this is all of the file


def question(assignment: Assignment, part: Part) -> Excerpt | None:
    return _excerpt(assignment.public / "assignment.md", part)


def guide(assignment: Assignment, part: Part) -> Excerpt | None:
    return _excerpt(assignment.folder / GUIDE, part)


def _excerpt(path: Path, part: Part) -> Excerpt | None:
    text = str(from_path(path).best() or "") if path.is_file() else ""
    if not text.strip():
        return None
    parser = markdown()
    tokens = parser.parse(text)
    headings = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    own = [at for at in headings if _is_heading_of(tokens[at + 1].content, part)]
    if len(own) == 1:
        start, level = own[0], tokens[own[0]].tag
        end = next((at for at in headings if at > start and tokens[at].tag <= level), None)
        tokens = tokens[start:end]
    return Excerpt(Markup(parser.renderer.render(tokens, parser.options, {})), len(own) != 1)


def _is_heading_of(heading: str, part: Part) -> bool:
    """True of "(a) ...", "a. ...", "Part A" and the part's title, but not of "A hint"."""
    label = re.escape(part.label.strip("(). "))
    pattern = (
        rf"(?:(?:part|task|question|exercise|problem|q) ?)?\d*[. ]*\({label}\)"
        rf"|(?:part|task|question|exercise|problem|q) ?{label}(?!\.?\w)"
        rf"|{label}(?:[):]|\.(?!\w)| [–—-] |$)"
        rf"|{re.escape(part.title)}(?: \(.*\))?$"
    )
    return bool(re.match(pattern, heading.strip("*_` "), re.IGNORECASE))
