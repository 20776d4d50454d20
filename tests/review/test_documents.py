"""What it costs to show a student's document."""

import io

import pytest
from PIL import Image
from pypdf import PdfWriter

from harness.review.documents import blocks, picture
from harness.review.extract import LONGEST_SIDE, MOST_BLOCKS
from harness.written.document import CannotRead


def test_a_document_made_to_be_heavy_is_refused_or_drawn_small(tmp_path):
    bomb = tmp_path / "bomb.png"
    Image.new("1", (20_000, 20_000)).save(bomb)
    with pytest.raises(CannotRead, match="too heavy"):
        picture(bomb, 0)
    writer = PdfWriter()
    for _ in range(MOST_BLOCKS + 5):
        writer.add_blank_page(14_000, 14_000)
    writer.write(tmp_path / "long.pdf")
    *pages, note = blocks(tmp_path / "long.pdf", pdf_text=False)
    assert (len(pages), note.kind) == (MOST_BLOCKS, "note")
    assert Image.open(io.BytesIO(picture(tmp_path / "long.pdf", 0))).width <= LONGEST_SIDE + 1
