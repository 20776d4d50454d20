"""Shows a trace beside the student's own code, for a page or a terminal."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from markupsafe import Markup

from harness.model.groups import grouped
from harness.model.records import Record
from harness.model.trace import Trace, TraceStep
from harness.reports.highlight import highlighted
from harness.reports.words import clipped, legible

MOST_AFTER = 8  # lines of code after the last that ran
_NEXT_THING = re.compile(r"\S|\s*(def |class |@)")
IN_TERMINAL = 8  # steps


def traced_code(record: Record, trace: Trace) -> dict[str, tuple[int, Markup]]:
    """For each file: how many lines come before the first that ran, and a listing from there."""
    listings = {}
    for file, ran in grouped(
        (s.file, s.line) for s in trace.steps if s.file in record.code
    ).items():
        lines = _lines(record.code[file])
        lines = lines[min(ran) - 1 : end_of_function(lines, max(ran))]
        listings[file] = min(ran) - 1, highlighted("\n".join(lines))
    return listings


def end_of_function(lines: Sequence[str], number: int) -> int:
    """The last line of the one that holds line `number`, or one a little way on if that is far."""
    rest = takewhile(lambda line: not _NEXT_THING.match(line), lines[number : number + MOST_AFTER])
    return number + len([*rest])


def line_text(record: Record, step: TraceStep) -> str:
    return "".join(_lines(record.code.get(step.file, ""))[step.line - 1 : step.line]).strip()


def place(record: Record, step: TraceStep) -> str:
    """By its cell, if it is a notebook's."""
    cells = record.origins.get(step.file, ())
    return cells[step.line - 1] if step.line <= len(cells) else f"line {step.line}"


def first_steps(record: Record, trace: Trace) -> Iterator[str]:
    """Those that lead to where the page opens, each with the variables that it changed."""
    start = max(0, trace.start + 2 - IN_TERMINAL)
    shown = trace.steps[start : start + IN_TERMINAL]
    part = f", steps {shown[0].number} to {shown[-1].number}" if len(shown) < trace.length else ""
    yield f"How your code runs on it{part}:"
    for step in shown:
        said = [f"{name} = {step.variables[name]}" for name in step.changed]
        said += [step.note] * (step.note not in ("", "is called"))
        after = f"   # {clipped(', '.join(said), 200)}" if said else ""
        yield f"  {place(record, step)}: {clipped(line_text(record, step), 100)}{after}"


@lru_cache(maxsize=8)
def _lines(source: str) -> list[str]:
    return legible(source).split("\n")
