"""Decides what a newly marked class takes over from the one that its reports folder held."""

import os
import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace

from harness.marking.tutor import Class
from harness.model.records import Record
from harness.workspace import store
from harness.workspace.gradebook import assignment_name
from harness.workspace.selection import Selection
from harness.workspace.store import Run


def next_run(
    selection: Selection, records: Sequence[Record], last: Run | None, new: Sequence[Record]
) -> Run:
    """`new` are the records that the folder does not have yet."""
    course = selection.course
    config, reports, name = course.config, course.reports, assignment_name(course.folder)
    folder = os.path.join(".", store.relative(course.folder, reports))
    run = Run(
        store.FORMAT,
        name if name == course.folder.name else folder,
        store.relative(config.path, reports) if config.path else None,
        store.relative(config.home, reports),
        store.relative(selection.source, reports),
        [record.id for record in records],
        folder_key=(last and last.folder_key) or secrets.token_hex(8),
        marks_file=store.relative(config.marks_file, reports),
        marks_file_seen=config.marks_file.exists(),
        lms={hand_in.id: hand_in.lms for hand_in in selection.hand_ins if hand_in.lms},
    )
    run = replace(run, key=f"{run.folder_key} {course.assignment.name} {run.source}")
    if last is None or not last.key or last.assignment != run.assignment:
        return run
    changed = {r.id for r in new if store.read_work(reports, r.id) != (r.name, r.digest)}
    unchanged = set(last.ids).intersection(run.ids) - changed
    marked = Class(course.assignment.name, None, run.key, records, course.assignment.starter)
    own_work = any(not marked.is_blank(marked.by_id[id]) for id in unchanged)
    # Ids and paths come back every year, but a student's own work does not.
    same_place = last.source == run.source
    most = 2 * len(unchanged) >= min(len(last.ids), len(run.ids))
    if selection.others or (own_work and (same_place or most)) or (same_place and not changed):
        run = replace(
            run,
            key=last.key,
            lms={id: lms for id, lms in last.lms.items() if id in unchanged} | run.lms,
            times={id: rows for id, rows in last.times.items() if id in unchanged},
            exports=last.exports,
        )
    if same_place or run.key == last.key:
        run = replace(run, old_times=_old_times(last, changed))
    # Everyone may have handed in again, which is worth telling but does not keep the exports.
    return replace(run, key=last.key) if same_place else run


def _old_times(last: Run, changed: Collection[str]) -> dict[str, list[str]]:
    """So that an old worksheet cannot make a late resubmission look punctual."""
    times = dict(last.old_times)
    for id in last.times.keys() & changed:
        times[id] = [*times.get(id, []), *(row.written for row in last.times[id] if row.written)]
    return times
