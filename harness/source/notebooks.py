"""Reads a Jupyter notebook's cells, in format 4 or an earlier one."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any


class NotANotebook(ValueError):
    """The file is damaged, or is something else."""


@dataclass(frozen=True)
class Cell:
    is_code: bool
    text: str
    count: int  # where it came in the order of running; 0 if that was not saved
    outputs: Sequence[Any]  # these two are as the file has them, and may be malformed
    attachments: Mapping[str, Any]


def read_cells(data: bytes | str) -> list[Cell]:
    try:
        book = json.loads(data)
        cells = [cell for sheet in book.get("worksheets", [book]) for cell in sheet["cells"]]
        # Without nbformat the cells are read as they are stored. The kit cannot carry it, as it
        # needs a compiled package, and it refuses some notebooks that lack a field we do not use.
        if book.get("nbformat") in (2, 3, 4):
            with suppress(Exception):
                return list(map(_cell, _by_nbformat(data)))
        return list(map(_cell, cells))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise NotANotebook from error


def _by_nbformat(data: bytes | str) -> list[Any]:
    """The cells in format 4. `nbformat.reads` would also validate, which is slow and logs."""
    from nbformat import reader  # slow to import
    from nbformat.v4.convert import upgrade_cell

    book = reader.reads(data)
    if book.nbformat == 4:
        return list(book.cells)
    # The upgrade drops a code cell's text if it is under format 4's name.
    cells = [cell for sheet in book.worksheets for cell in sheet.cells]
    return [c if c.cell_type == "code" and "source" in c else upgrade_cell(c) for c in cells]


def _cell(stored: Mapping[str, Any]) -> Cell:
    """Format 3 has other names for two fields, and a kind of cell for headings."""
    text = "".join(stored.get("source", stored.get("input", "")))
    if stored["cell_type"] == "heading":
        text = f"{'#' * min(6, stored.get('level', 1))} {' '.join(text.splitlines())}"
    count = stored.get("execution_count", stored.get("prompt_number"))
    return Cell(
        stored["cell_type"] == "code",
        text.encode(errors="replace").decode(),
        count if isinstance(count, int) else 0,
        stored.get("outputs") or (),
        stored.get("attachments") or {},
    )
