"""Reads a table as an LMS or a spreadsheet saves it, and writes it as plain CSV."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from harness.model.errors import UserError

MOST_BYTES = 50_000_000  # of a file, or of a workbook once unpacked
MOST_CELLS = 5_000_000
HEADER_WITHIN = 50  # rows
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # all that an LMS writes, and Excel's usual choices

IsHeader = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[list[str]]  # each as wide as the header, and none empty
    commas: bool  # whether commas separated the cells

    def find(self, *headings: str) -> int | None:
        return find(self.header, *headings)

    def column(self, heading: str) -> list[str]:
        """Each row's text under the heading, or blanks if there is none."""
        at = self.find(heading)
        return ["" if at is None else row[at].strip() for row in self.rows]

    def across(self, *headings: str) -> list[tuple[str, ...]]:
        return list(zip(*map(self.column, headings), strict=True))

    def joined(self, *headings: str) -> list[str]:
        return [" ".join(cells).strip() for cells in self.across(*headings)]


def find(header: Sequence[str], *headings: str) -> int | None:
    plain = [_plain(cell) for cell in header]
    return next((plain.index(h) for h in map(_plain, headings) if h in plain), None)


def _plain(heading: str) -> str:
    return "".join(heading.casefold().split())


def read_table(path: Path, is_header: IsHeader, expected: str) -> Table:
    """Read from the first row that `is_header` accepts. `expected` says what the file should be."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Give {expected}.") from error
    if len(data) > MOST_BYTES:
        raise _too_large(path)
    found = (_workbook if data.startswith(b"PK") else _text)(path, data, is_header)
    if found is None:
        raise UserError(
            f"{path} is not {expected}. Download it again, or save it as CSV UTF-8 or .xlsx."
        )
    return found


def _text(path: Path, data: bytes, is_header: IsHeader) -> Table | None:
    from charset_normalizer import from_bytes

    text = str(from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best() or "")
    csv.field_size_limit(MOST_BYTES)  # Moodle puts a whole online answer in one cell
    for separator in ",;\t|":
        try:
            start = islice(_split(text, separator, strict=False), HEADER_WITHIN)
            if any(map(is_header, start)):
                return _table(path, _split(text, separator, strict=True), is_header, separator)
        except csv.Error as error:
            raise UserError(
                f"{path} is cut short or has a stray quotation mark ({error}). Download it again."
            ) from error
    return None


def _split(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict)


def _workbook(path: Path, data: bytes, is_header: IsHeader) -> Table | None:
    from openpyxl import load_workbook

    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).filelist
        if sum(entry.file_size for entry in entries) > MOST_BYTES:
            raise _too_large(path)
        with warnings.catch_warnings(action="ignore"):  # about styles, which we don't read
            tables = {}
            for tab in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                rows = (["" if c is None else str(c) for c in row] for row in tab.values)
                if table := _table(path, rows, is_header, ","):
                    tables[tab.title] = table
    except UserError:
        raise
    except Exception:  # openpyxl has no exception of its own for a file that isn't a workbook
        return None
    if len(tables) > 1:
        raise UserError(f"{path} has grades on several tabs ({', '.join(tables)}). Keep only one.")
    return next(iter(tables.values()), None)


def _table(
    path: Path, lines: Iterable[list[str]], is_header: IsHeader, separator: str
) -> Table | None:
    numbered = enumerate(lines, 1)
    header = next((row for _, row in islice(numbered, HEADER_WITHIN) if is_header(row)), None)
    if header is None:
        return None
    used = [column for column, heading in enumerate(header) if heading.strip()]
    rows: list[list[str]] = []
    cells = 0
    for number, row in numbered:
        if (cells := cells + max(len(row), len(header))) > MOST_CELLS:
            raise _too_large(path)
        row += [""] * (len(header) - len(row))
        kept = [row[column] for column in used]
        if not any(map(str.strip, kept)):
            continue
        if any(map(str.strip, row[len(header) :])):
            raise UserError(
                f"{path}: row {number} has more cells than there are headings, so its columns "
                "may have slipped. Correct that row, or download the sheet again."
            )
        rows.append(kept)
    return Table(path, [header[column].strip() for column in used], rows, separator == ",")


def _too_large(path: Path) -> UserError:
    return UserError(
        f"{path} has over {MOST_BYTES // 10**6} MB or {MOST_CELLS:,} cells, which is too large "
        "for a grade sheet. Download only this assignment's column."
    )


def as_csv(rows: Iterable[Sequence[str]], encoding: str) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(encoding, "replace")
