"""A notebook gives the same cells in each format, with nbformat and without it."""

import json
import sys

import nbformat
import pytest
from nbformat import v3, v4

from harness.source.notebooks import NotANotebook, read_cells

CODE = "def f():\n    return 1\n"
CELLS = [(False, "## Part b", 0), (False, "It is\nlinear.", 0), (True, CODE, 7)]


def format_3(**code):
    cells = [
        v3.new_heading_cell("Part b", level=2),
        v3.new_text_cell("markdown", "It is\nlinear."),
        v3.new_code_cell(CODE, prompt_number=7, **code),
    ]
    sheets = [v3.new_worksheet(cells=cells[:1]), v3.new_worksheet(cells=cells[1:])]
    return v3.writes_json(v3.new_notebook(worksheets=sheets))


def format_4():
    texts = [v4.new_markdown_cell(text) for _, text, _ in CELLS[:2]]
    return nbformat.writes(
        v4.new_notebook(cells=[*texts, v4.new_code_cell(CODE, execution_count=7)])
    )


def without(text, *fields):
    def dropped(found):
        return {key: value for key, value in found.items() if key not in fields}

    return json.dumps(json.loads(text, object_hook=dropped))


BOOKS = {
    "3": format_3(),
    "4": format_4(),
    "3 with no outputs": without(format_3(), "outputs"),
    "3 with a field of 4": format_3().replace('"input"', '"source"'),
    "4 with no metadata": without(format_4(), "metadata", "id"),
    "4 with no version": without(format_4(), "nbformat"),
    "4 that says 3": format_4().replace('"nbformat": 4', '"nbformat": 3'),
    "a later one": format_4().replace('"nbformat": 4', '"nbformat": 5'),
}


@pytest.mark.parametrize("has_nbformat", [True, False])
@pytest.mark.parametrize("name", BOOKS)
def test_the_cells(name, has_nbformat, monkeypatch, capfd):
    if not has_nbformat:
        monkeypatch.setitem(sys.modules, "nbformat", None)
    cells = read_cells(BOOKS[name].encode("utf-8-sig"))
    assert [(cell.is_code, cell.text, cell.count) for cell in cells] == CELLS
    assert capfd.readouterr() == ("", "")


def test_nbformat_gives_an_old_picture_its_present_name():
    book = format_3(outputs=[v3.new_output("display_data", output_png="abcd")])
    assert read_cells(book)[-1].outputs[0]["data"] == {"image/png": "abcd"}


@pytest.mark.parametrize("text", ["", "[]", "{}", "[" * 100_000, '{"cells": [1]}'], ids=len)
def test_anything_else_is_refused(text):
    with pytest.raises(NotANotebook):
        read_cells(text)
