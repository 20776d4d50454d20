"""Opens a student's document for display. This runs in a process of its own."""

import base64
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from harness.source.notebooks import read_cells

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_SECONDS = 10  # of processor time; a scanned page takes less than one
MOST_MEMORY = 2**30  # a photo of 50 megapixels takes 200 MB for each copy
MOST_PICTURE_BYTES = 30_000_000  # unpacked
MOST_BLOCKS = 300  # cells, outputs, pages and pictures of one document
MOST_CHARACTERS = 20_000  # of one cell or output
LONGEST_SIDE = 2200  # pixels: small handwriting on an A4 page can still be read

_EMBEDDED = re.compile(rb"data:image/(?:png|jpeg|gif|webp|bmp);base64,([A-Za-z0-9+/=\r\n]+)")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")

# A kind of block with its text, or "picture" with what draws it.
Block = tuple[str, "str | Callable[[], Image]"]


def _decoded(data: bytes) -> "Image":
    from PIL import Image, ImageOps

    # Named, since Pillow would hand some other formats to outside programs.
    formats = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
    picture = Image.open(io.BytesIO(data), formats=formats)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return ImageOps.exif_transpose(picture)


def _embedded(encoded: str | bytes) -> Block:
    return "picture", lambda: _decoded(base64.b64decode(encoded))


def _picture(data: bytes) -> Iterator[Block]:
    yield "picture", partial(_decoded, data)


def _pdf(data: bytes) -> Iterator[Block]:
    import pypdfium2

    document = pypdfium2.PdfDocument(data)
    document.init_forms()  # or answers typed into a form would not be drawn

    def draw(number: int) -> Any:
        page = document[number]
        return page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()

    return (("picture", partial(draw, number)) for number in range(len(document)))


def _office(data: bytes) -> Iterator[Block]:
    archive = zipfile.ZipFile(io.BytesIO(data))

    def draw(name: str) -> "Image":
        with archive.open(name) as file:
            return _decoded(file.read(MOST_PICTURE_BYTES))

    names = [n for n in archive.namelist() if re.search(r"(?:^|/)(?:media|Pictures)/[^/]", n)]
    names.sort(key=lambda name: (len(name), name))  # image2 before image10
    return (("picture", partial(draw, name)) for name in names)


def _text(data: bytes) -> Iterator[Block]:
    return (_embedded(found[1]) for found in _EMBEDDED.finditer(data))


def _notebook(data: bytes) -> Iterator[Block]:
    for cell in read_cells(data):
        source = cell.text.encode()
        yield "code" if cell.is_code else "markdown", _EMBEDDED.sub(b"", source).decode()
        yield from _text(source)
        yield from map(_bundle, cell.attachments.values())
        for output in cell.outputs:
            printed = "".join(output.get("text", "")) or "\n".join(output.get("traceback", ()))
            yield ("output", _COLOURS.sub("", printed)) if printed else _bundle(output.get("data"))


def _bundle(forms: dict[str, Any] | None) -> Block:
    """A notebook keeps one output in several forms."""
    forms = forms or {}
    if picture := forms.get("image/png") or forms.get("image/jpeg"):
        return _embedded("".join(picture))
    return "output", "".join(forms.get("text/plain", ""))


def _outline(blocks: list[Block]) -> bytes:
    def shown(text: str) -> str:
        cut = len(text) > MOST_CHARACTERS
        return text[:MOST_CHARACTERS] + ("\n[The rest is in the original.]" if cut else "")

    outline = [(kind, shown(body) if isinstance(body, str) else "") for kind, body in blocks]
    if len(outline) > MOST_BLOCKS:
        outline[MOST_BLOCKS] = "note", f"Only the first {MOST_BLOCKS} pages or cells are shown."
    return json.dumps(outline).encode()


def _jpeg(picture: "Image") -> bytes:
    from PIL import Image

    paper = Image.new("RGBA", picture.size, "white")  # ink on a clear ground would be lost on black
    paper.alpha_composite(picture.convert("RGBA"))
    file = io.BytesIO()
    paper.convert("RGB").save(file, "JPEG", quality=90)
    return file.getvalue()


def extract(data: bytes, kind: str, number: str) -> bytes:
    """With no number, the document's outline as JSON.

    Otherwise that picture or page, drawn afresh, so that a browser never decodes a student's bytes.
    """
    readers = {"picture": _picture, "pdf": _pdf, "office": _office, "notebook": _notebook}
    blocks = list(islice(readers.get(kind, _text)(data), MOST_BLOCKS + 1))
    if not number:
        return _outline(blocks)
    return _jpeg(draw()) if callable(draw := blocks[int(number)][1]) else b""
