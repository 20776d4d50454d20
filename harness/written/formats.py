"""Chooses the files that may hold answers, and turns each into plain text."""

import re
import unicodedata
from dataclasses import replace
from pathlib import PurePosixPath

from harness.intake.webpage import read_webpage
from harness.source.notebooks import read_cells
from harness.source.parsing import as_python
from harness.written.comments import comment_blocks
from harness.written.document import (
    CUT_SHORT,
    MOST_CHARACTERS,
    CannotRead,
    Document,
    Row,
    table_line,
)

MOST_BYTES = 30_000_000
MOST_TEXT_BYTES = 1_000_000

TEXT_ENDINGS = (".txt", ".text", ".md", ".markdown", ".rst", ".tex", ".org", ".csv", ".tsv")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".heic", ".webp", ".bmp", ".tif", ".tiff", ".svg")
_NOT_WRITING = re.compile(
    r"(?:^|/)(?:\.[^/]|~\$|(?:__MACOSX|__pycache__|site-packages|venv|harness)/)"
    r"|(?:^|/)(?:requirements[^/]*\.txt|licen[cs]e(?:\.\w+)?|makefile|thumbs\.db)$"
    r"|\.(?:py[cio]|toml|ini|cfg|ya?ml|json|lock|iml|log|gz|sh|bat|css|js|[to]tf|wav|ogg)$",
    re.I,
)
# The self-check's page quotes an earlier answer, and is often handed in with the rest.
_OUR_PAGE = b'document.documentElement.classList.add("scripted")'
# What Markdown, reStructuredText and LaTeX show without holding it as text.
_INCLUDED = re.compile(
    r"!\[[^\]\[\n]*\](?:\([^()\n]*\))?|!\[\[|<(?:img|svg|object|embed|iframe|video)\b[^<>]*>"
    r"|\.\. (?:image|figure)::|\\include(?:graphics|pdf)|\\begin\{tikzpicture\}"
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᴺ", "0123456789nN")


def is_code(path: str) -> bool:
    return path.lower().endswith((".py", ".pyw", ".py.txt"))


def may_hold_writing(path: str) -> bool:
    return not _NOT_WRITING.search(path)


def _decoded(data: bytes) -> str:
    if len(data) > MOST_TEXT_BYTES:
        raise CannotRead(f"is over the limit of {MOST_TEXT_BYTES // 1_000_000} MB for text")
    text = as_python(data).decode()  # prose is saved in the same ways as code
    if "\0" in text:
        raise CannotRead("is not text in UTF-8, UTF-16 or Windows-1252")
    return text


def _plain(text: str) -> str:
    """One spelling for line ends, spaces, raised digits and full-width or mathematical letters."""
    if not text.isascii() and len(text) <= MOST_CHARACTERS:
        text = re.sub("[⁰¹²³⁴-⁹ⁿᴺ]+", lambda run: "^" + run[0].translate(_RAISED), text)
        text = re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", "+", text)
        text = re.sub("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff\ud800-\udfff]", "", text)
        text = unicodedata.normalize("NFKC", text)
    if len(text) > MOST_CHARACTERS:
        raise CannotRead(f"is over the limit of {MOST_CHARACTERS:,} characters")
    return "\n".join(line.rstrip() for line in text.replace("\t", "  ").splitlines())


def _markdown(text: str) -> Document:
    text, pictures = _INCLUDED.subn("", text)
    text = re.sub(r"(?<!~)~~[^~\n]+~~(?!~)|<!--|-->(?=\s*$)", "", text, flags=re.M)
    text = re.sub(r"<sup>(\w{1,9})</sup>", r"^\1", text)
    text = re.sub(
        r"\\(?:(?:sub)*section\*?|paragraph|textbf)\{([^{}]*)\}|\\item ?\[([^\[\]]*)\]",
        r"\1\2",
        text,
    )
    return Document(text, pictures=pictures > 0)


def _webpage(html: str) -> Document:
    page = read_webpage(html)
    return Document(page.text, pictures=page.pictures, gaps=(CUT_SHORT,) if page.cut_short else ())


def _notebook(data: bytes) -> Document:
    cells = read_cells(data)
    shown = any(cell.outputs or cell.attachments for cell in cells)
    gaps = ("holds cell outputs or attachments, which are not read",) if shown else ()
    page = _markdown("\n\n".join(cell.text for cell in cells if not cell.is_code))
    code = _plain("\npass\n".join(cell.text for cell in cells if cell.is_code))
    return Document(page.prose, tuple(comment_blocks(code)), page.pictures, gaps)


def _read(path: str, data: bytes, row: Row) -> Document:
    suffix = PurePosixPath(path).suffix.lower()
    if len(data) > MOST_BYTES:
        raise CannotRead(f"is over the limit of {MOST_BYTES // 1_000_000} MB")
    if is_code(path):
        return Document(comments=tuple(comment_blocks(_plain(_decoded(data)))))
    if suffix == ".ipynb":
        return _notebook(data)
    # The other readers are imported on demand, as most hand-ins need none of them.
    if data.startswith((b"%PDF", b"{\\rtf")) or suffix in (".pdf", ".rtf"):
        from harness.written.extract import read_pdf_or_rtf

        return read_pdf_or_rtf(data)
    if suffix in (".docx", ".docm", ".dotx"):
        from harness.written.word import read_word

        return read_word(data, row)
    if suffix == ".odt":
        from harness.written.opendocument import read_opendocument

        return read_opendocument(data, row)
    if suffix in (".html", ".htm", ".xhtml"):
        return Document() if _OUR_PAGE in data else _webpage(_decoded(data))
    if suffix in ("", *TEXT_ENDINGS):
        return _markdown(_plain(_decoded(data)))
    raise CannotRead("is a picture" if suffix in _PICTURES else "is of a type that is not read")


def read_document(path: str, data: bytes, row: Row = table_line) -> Document:
    """Raises CannotRead, and nothing else, whatever the file holds."""
    if not data:
        return Document()
    try:
        document = _read(path, data, row)
    except CannotRead:
        raise
    except ImportError as error:
        raise CannotRead(f"cannot be read here without the package {error.name}") from error
    except Exception as error:  # each parser has its own ways to fail on a damaged file
        raise CannotRead("is damaged or protected") from error
    return replace(document, prose=_plain(document.prose))
