"""Chooses the column to fill, and reads its maximum."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.lms.table import Table
from harness.marking.names import words
from harness.model.assignment import Assignment
from harness.model.errors import UserError

FILLER = {"a", "the", "of", "assignment", "coursework", "exercise", "homework", "lab", "week"}


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: str  # as written
    id: str = ""


@dataclass(frozen=True)
class Wanted:
    assignment: Assignment
    column: str | None = None  # --column
    out_of: float | None = None  # --out-of


def choose(
    table: Table, columns: Sequence[Column], wanted: Wanted, if_none: str
) -> tuple[Column, float]:
    """The column to fill and its maximum. `if_none` says what to do when there is no column."""
    if not columns:
        raise UserError(f"{table.path} {if_none}")
    if wanted.column:
        text = wanted.column.strip().casefold()
        headed = [(c, table.header[c.index].casefold()) for c in columns]
        fits = [c for c, heading in headed if text in (heading, c.title.casefold(), c.id)]
        fits = fits or [c for c in columns if text in c.title.casefold()]
    else:
        fits = list(columns) if len(columns) == 1 else _named_after(wanted.assignment, columns)
    if len(fits) == 1:
        return fits[0], maximum(table, fits[0].maximum, wanted)
    trouble = "has several columns that could take the marks"
    if wanted.column and not fits:
        trouble = f"has no column for points called {wanted.column!r}"
    choices = ", ".join(repr(table.header[c.index]) for c in fits or columns)
    raise UserError(f"{table.path} {trouble}. Give --column with the title of one of: {choices}.")


def _named_after(assignment: Assignment, columns: Sequence[Column]) -> list[Column]:
    """The columns that mention the assignment, unless the only one is, say, a quiz about it."""
    fits = [column for column in columns if _mentions(column.title, assignment)]
    return [] if len(fits) == 1 and not is_title_of(assignment, fits[0].title) else fits


def _mentions(title: str, assignment: Assignment) -> bool:
    for name in assignment.name, assignment.title:
        needed = set(words(name)) - FILLER
        if all(map(str.isdigit, needed)):  # Lab 1 is not Homework 1
            needed = set(words(name))
        if needed and needed <= set(words(title)):
            return True
    return False


def is_title_of(assignment: Assignment, title: str) -> bool:
    """Whether a column's title names the assignment, and nothing else."""
    ours = FILLER.union(*map(words, (assignment.name, assignment.title, *assignment.files)))
    return _mentions(title, assignment) and all(w in ours or w.isdigit() for w in words(title))


def number(text: str) -> float | None:
    """A number with a decimal point or comma. None for 1,000, which could be either."""
    text = "".join(text.split())
    if match := re.fullmatch(r"(\d{1,3}(?:([.,])\d{3})+)(?!\2)[.,](\d+)", text):
        return float(f"{match[1].replace(match[2], '')}.{match[3]}")
    if re.fullmatch(r"\d{1,9}(?:[.,](?!\d{3}$)\d+)?", text):
        return float(text.replace(",", "."))
    if re.fullmatch(r"\d(?:[.,]\d+)?[Ee][-+]?0*\d", text):  # a spreadsheet's scientific format
        return float(text.replace(",", "."))
    return None


def maximum(table: Table, text: str, wanted: Wanted) -> float:
    given = number(text)
    if given and wanted.out_of and given != wanted.out_of:
        raise UserError(
            f"{table.path} gives a maximum of {given:g}, not {wanted.out_of:g}. "
            "Leave out --out-of, or change the maximum in the LMS and download the sheet again."
        )
    if points := given or wanted.out_of:
        return points
    raise UserError(
        f"{table.path} gives {f'a maximum of {text!r}' if text else 'no maximum'}, so the marks "
        "cannot be scaled. Give the maximum with --out-of, as in --out-of 100."
    )
