"""Decides what a newly marked class takes over from the one that its reports folder held."""

import os
import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace

from harness.marking.belonging import Class
from harness.model.records import Record
from harness.workspace import store
from harness.workspace.gradebook import assignment_name, folder_for
from harness.workspace.selection import Selection
from harness.workspace.store import Manifest


def next_manifest(
    selection: Selection, records: Sequence[Record], last: Manifest | None, new: Sequence[Record]
) -> Manifest:
    """`new` are the records that the folder does not have yet."""
    course, fresh = selection.course, _fresh_manifest(selection, records, last)
    if last is None or not last.key:
        return fresh
    same_folder = last.assignment == fresh.assignment
    if not same_folder and folder_for(last.assignment, course.reports):
        return fresh  # the last assignment is still there, so this is not its folder renamed
    changed = {r.id for r in new if store.read_work(course.reports, r.id) != (r.name, r.digest)}
    unchanged = set(last.ids).intersection(fresh.ids) - changed
    continued = replace(fresh, key=last.key, old_times=_old_times(last, changed))

    # Ids and paths come back every year, but a student's own work does not.
    marked = Class(course.assignment, None, fresh.key, records)
    own_work_kept = any(not marked.is_blank(marked.by_id[id]) for id in unchanged)
    same_place = same_folder and last.source == fresh.source
    if same_place:
        same_class = own_work_kept or not changed
    else:
        same_class = own_work_kept and 2 * len(unchanged) >= min(len(last.ids), len(fresh.ids))
    if same_class or selection.others:
        return replace(
            continued,
            lms={id: lms for id, lms in last.lms.items() if id in unchanged} | fresh.lms,
            times={id: rows for id, rows in last.times.items() if id in unchanged},
            exports=last.exports,
        )
    # Everyone may have handed in again, which is worth telling but does not keep the exports.
    return continued if same_place or fresh.key == last.key else fresh


def _fresh_manifest(
    selection: Selection, records: Sequence[Record], last: Manifest | None
) -> Manifest:
    """For a class that takes over nothing but the folder."""
    course = selection.course
    config, reports, name = course.config, course.reports, assignment_name(course.folder)
    folder = os.path.join(".", store.relative(course.folder, reports))
    folder_key = (last and last.folder_key) or secrets.token_hex(8)
    source = store.relative(selection.source, reports)
    return Manifest(
        format=store.FORMAT,
        assignment=name if name == course.folder.name else folder,
        config=store.relative(config.path, reports) if config.path else None,
        home=store.relative(config.home, reports),
        source=source,
        ids=[record.id for record in records],
        folder_key=folder_key,
        key=f"{folder_key} {course.assignment.name} {source}",
        marks_file=store.relative(config.marks_file, reports),
        marks_file_seen=config.marks_file.exists(),
        lms={hand_in.id: hand_in.lms for hand_in in selection.hand_ins if hand_in.lms},
        inputs=_inputs(selection, last),
    )


def _inputs(selection: Selection, last: Manifest | None) -> dict[str, str]:
    """An input on which the kept students and the others differ gets a hash that matches none."""
    now = selection.inputs
    kept = last.inputs if last and last.inputs and selection.others else now
    return {name: now[name] if now.get(name) == kept.get(name) else "" for name in now | kept}


def _old_times(last: Manifest, changed: Collection[str]) -> dict[str, list[str]]:
    """So that an old worksheet cannot make a late resubmission look punctual."""
    times = dict(last.old_times)
    for id in last.times.keys() & changed:
        times[id] = [*times.get(id, []), *(row.written for row in last.times[id] if row.written)]
    return times
