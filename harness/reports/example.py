"""One student's code as an example of a mistake, without what would say whose it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from harness.model.assignment import NOT_WRITTEN, CodePart
from harness.model.records import Record
from harness.model.story import Fact
from harness.model.words import about_the_code
from harness.reports.highlight import Note, highlighted
from harness.reports.lines import changes, fault_line
from harness.reports.trace import end_of_function
from harness.reports.words import legible
from harness.source.tokens import COMMENT, STRING

MOST_LINES = 18
_REMARK = re.compile(f"({COMMENT}) | {STRING}", re.VERBOSE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    listing: Markup
    facts: list[Fact]  # the failing case
    changes: list[str]  # the lines that its mend takes out and puts in


def example(records: Sequence[Record], part: CodePart) -> Example | None:
    """That with the smallest mend, or else the shortest run. None if it has no code to show."""

    def plainest(record: Record) -> tuple[int, int]:
        found = record.findings[part.label]
        return found.mend.edits if found.mend else 9, found.trace.length if found.trace else 10**9

    record = min(records, key=plainest)
    found = record.findings[part.label]
    file, pointed, ran = _place(record, part)
    if file not in record.code or (found.cause and found.cause.label == NOT_WRITTEN):
        return None
    lines = _anonymous(record.code[file], record).split("\n")
    known = [*ran, *pointed] or _definition(lines, part.task.defines)
    first, last = min(known), end_of_function(lines, max(known))
    if pointed and (not ran or last - first > MOST_LINES):
        first = max(first if ran else 1, min(pointed) - MOST_LINES // 2)
    last = min(last, first + MOST_LINES)
    within = range(first, min(last, len(lines)) + 1)
    numbers = [number for number in within if lines[number - 1].strip() or number in pointed]
    notes = [Note(at, "") for at, number in enumerate(numbers, 1) if number in pointed]
    diff = changes(found.mend) if found.mend and not found.mend.is_guess else []
    return Example(
        highlighted("\n".join(lines[n - 1][:200] for n in numbers), notes),
        [_unnamed(fact, record) for fact in part.task.tell(found).facts],
        [line[0] + _anonymous(line[1:], record) for line in diff if line[0] in "+-"],
    )


def _place(record: Record, part: CodePart) -> tuple[str, Sequence[int], Sequence[int]]:
    """A file, the lines of it that are at fault, and those that ran."""
    found = record.findings[part.label]
    trace, pointed = found.trace, list[int]()
    file = trace.steps[trace.start].file if trace else part.task.file
    if found.mend:
        file, pointed = found.mend.file, [*found.mend.lines]
    elif fault := fault_line(found.failure, record):
        file, pointed = fault.file, [fault.number]
    elif found.growth and found.growth.line:
        file, pointed = found.growth.file, [found.growth.line]
    elif trace and trace.why:
        pointed = [trace.steps[trace.start].line]
    return file, pointed, [s.line for s in trace.steps if s.file == file] if trace else []


def _definition(lines: Sequence[str], names: Sequence[str]) -> list[int]:
    """For code with no run to go by: from where the part's function or class starts."""
    start = re.compile(rf"(def|class) +({'|'.join(names) or '.+'})\b")
    first = next((number for number, line in enumerate(lines, 1) if start.match(line)), 1)
    return [first, first + MOST_LINES]


def _anonymous(source: str, record: Record) -> str:
    """Without comments or docstrings, or the name in any string. Every line keeps its number."""

    def kept(token: re.Match[str]) -> str:
        is_remark = token[1] or token[0].startswith(('"""', "'''"))
        return "\n" * token[0].count("\n") if is_remark else _without_name(token[0], record)

    return _REMARK.sub(kept, legible(source))


def _without_name(text: str, record: Record) -> str:
    words = [re.escape(w) for w in re.findall(r"\w{2,}", f"{record.name} {record.id}")]
    return re.sub(rf"(?i)\b({'|'.join(words)})\b", "…", text) if words else text


def _unnamed(fact: Fact, record: Record) -> Fact:
    """Only what the code gave can hold a name."""
    text = _without_name(fact.text, record) if fact.tone == "bad" else fact.text
    return replace(fact, label=about_the_code(fact.label), text=text)
