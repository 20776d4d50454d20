"""The program that opens a student's document for display, with its time and memory limited.

The document comes in on standard input. With no picture named, its outline goes out as JSON.
Otherwise that picture or page goes out, drawn afresh, so a browser never decodes a student's bytes.
"""

import base64
import contextlib
import io
import json
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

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


def _limit() -> None:
    if sys.platform != "win32":
        import resource

        for kind, most in (
            (resource.RLIMIT_CPU, MOST_SECONDS),
            (resource.RLIMIT_AS, MOST_MEMORY),
            (resource.RLIMIT_CORE, 0),
        ):
            with contextlib.suppress(ValueError, OSError):  # macOS refuses RLIMIT_AS
                resource.setrlimit(kind, (most, most))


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
    for cell in json.loads(data)["cells"]:
        source = "".join(cell["source"]).encode("utf-8", "replace")
        yield "code" if cell["cell_type"] == "code" else "text", _EMBEDDED.sub(b"", source).decode()
        yield from _text(source)
        for bundle in cell.get("attachments", {}).values():
            yield _bundle(bundle)
        for output in cell.get("outputs", ()):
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


def main(kind: str, number: str, *packages: str) -> None:
    _limit()
    sys.path.extend(packages)
    readers = {"picture": _picture, "pdf": _pdf, "office": _office, "notebook": _notebook}
    blocks = list(islice(readers.get(kind, _text)(sys.stdin.buffer.read()), MOST_BLOCKS + 1))
    if not number:
        sys.stdout.buffer.write(_outline(blocks))
    elif callable(draw := blocks[int(number)][1]):
        sys.stdout.buffer.write(_jpeg(draw()))


if __name__ == "__main__":
    main(*sys.argv[1:])
