"""Writes the files that cover the whole class: index.html, marks.csv and results.json."""

import os
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from harness.marking.changes import by_student
from harness.model.assignment import Assignment
from harness.model.marks import Criteria, MarkChange, Result
from harness.model.records import Record
from harness.reports import summary
from harness.reports.example import example
from harness.reports.lined_up import lined_up
from harness.reports.mistakes import mistake_of, mistakes
from harness.reports.pages import template
from harness.reports.similar import find_matches
from harness.reports.tables import marks_csv, results_json
from harness.reports.words import clipped, tone
from harness.system.files import write_whole


def write_overview(
    results: Sequence[Result],
    assignment: Assignment,
    reports: Path,
    options: str,
    changes: Sequence[MarkChange] = (),
    audit: str = "",
    criteria: Criteria | None = None,
) -> None:
    """`options` is shell-quoted text to append to each command that the page offers."""
    write_whole(reports / "results.json", results_json(results, assignment))
    write_whole(reports / "marks.csv", marks_csv(results, assignment))
    records = [result.record for result in results]
    play = assignment.folder / "play.py"
    can_replay = play.is_file() and b"--replay" in play.read_bytes()
    code = [part.label for part in assignment.code_parts]
    out_of = sum(part.points for part in assignment.parts)
    tones = {record.id: summary.worst_tone(record) for record in records}

    def command(*words: str) -> str:
        return f"{shlex.join(['grade', *words])} {options.strip()}".rstrip()

    page = template("class.html").render(
        assignment=assignment,
        results=results,
        links={record.id: _link(record) for record in records},
        command=command,
        audit=audit,
        replays={
            record.id: command("play", f"--replay={record.id}")
            for record in records
            if can_replay
            and any(f.failure and f.failure.case is not None for f in record.findings.values())
        },
        tones=tones,
        tone_counts=Counter(tones.values()),
        changes=by_student(changes),
        finished=sum(result.total is not None for result in results),
        waiting=[
            (part, reasons)
            for part in sorted(assignment.parts, key=lambda part: part.label not in code)
            if (reasons := summary.waiting_reasons(results, part.label))
        ],
        **summary.remarks(results),
        code=code,
        out_of=out_of,
        spreads=[
            (part, summary.spread([each.parts[part.label].mark for each in results], part.points))
            for part in assignment.code_parts
        ],
        total_spread=summary.spread([result.total for result in results], out_of),
        lessons=[
            (
                part,
                Counter(tone(each.findings[part.label]) for each in records),
                mistakes(records, part),
            )
            for part in assignment.code_parts
        ],
        criteria=[
            (part, summary.ticks(results, part.label, criteria[part.label].values()))
            for part in assignment.parts
            if criteria and criteria.get(part.label)
        ],
        mistake_of=mistake_of,
        example=example,
        lined_up=lined_up,
        matches=find_matches(records, assignment),
    )
    write_whole(reports / "index.html", page)


def _link(record: Record) -> Markup:
    address = f"students/{quote(os.fsencode(record.id), safe='')}.html"
    name = clipped(record.name or record.id, 120)
    return Markup('<a href="{}"><bdi>{}</bdi></a>').format(address, name)
