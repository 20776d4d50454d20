"""Names the line that takes right code past its bound, and what that line costs."""

from collections.abc import Mapping
from dataclasses import replace

from harness.judge.source import Source
from harness.model.records import Cause, Findings
from harness.model.runs import Run
from harness.model.task import Attempt
from harness.model.words import brief, say_line

MOST_TRACED = 30_000  # steps, since tracing lines is slow

LOOPS_TOO_MUCH = Cause(
    "loops-too-much",
    "One line runs more often than the bound allows",
    "runs {count:,} times",
    "Look at the loops and calls that lead to that line. Is the same call made twice? Could a "
    "result be kept from the turn before, found by halving, or looked up in a dictionary?",
)
SEARCHES_TOO_MUCH = Cause(
    "searches-too-much",
    "One line searches through more items than the bound allows",
    "goes through {count:,} items",
    "`min`, `max`, `sum`, `sorted`, `index`, `count`, `remove` and `in` on a list each hide a "
    "loop. Inside a loop of your own, the two multiply.",
)
MOVES_ITEMS = Cause(
    "moves-items",
    "It exceeds the bound only by moving or copying items",
    "moves, copies or hashes {count:,} items",
    "Taking an item out of a list, or putting one in, shifts all those after it, and a slice is a "
    "copy. Keep an index into the list instead, or use a `collections.deque`.",
)


def with_costly_line(found: Findings, source: Source, attempt: Attempt, run: Run) -> Findings:
    """`run` is itemised, and of the largest case that was counted."""
    growth, size = found.growth, run.case.size
    assert growth is not None
    searched = {(each.file, each.line): each.searched for each in run.reply.items}
    counts: Mapping[tuple[str, int], int]
    if growth.only_moves:
        cause = MOVES_ITEMS
        counts = {(each.file, each.line): each.moved for each in run.reply.items}
    elif max(searched.values(), default=0) > run.steps:
        cause, counts = SEARCHES_TOO_MUCH, searched
    else:
        cheap = (each for each in reversed(attempt.growth().runs) if each.steps < MOST_TRACED)
        small = next(cheap, attempt.growth().runs[0])
        options = replace(small.options, counted=False, itemised=False, traced=True)
        (traced,) = source.part.task.run(attempt.session, [small.case], options)
        cause, size = LOOPS_TOO_MUCH, small.case.size
        counts = {place: count for place, count in traced.reply.lines.items() if place[1]}
    files = source.assignment.starter_files | dict(source.code.files)
    # Of lines that run equally often, the later is the more deeply nested.
    file, line = max(counts, key=lambda place: (counts[place], place), default=("", 0))
    texts = files.get(file, b"").decode("utf-8-sig", "replace").split("\n")
    if not 0 < line <= len(texts):
        return found
    cost = cause.evidence.format(count=counts[file, line])
    evidence = (
        f"With {size:,} {source.part.task.unit}, {say_line(file, line, source.code.origins)}, "
        f"`{brief(texts[line - 1].strip(), 80)}`, {cost}."
    )
    growth = replace(growth, file=file, line=line)
    return replace(found, growth=growth, cause=replace(cause, evidence=evidence))
