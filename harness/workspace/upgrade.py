"""Upgrades a reports folder of format 1 or 2, in steps that can be repeated after a kill."""

import json
import os
import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.lms.upload import READERS
from harness.marking.changes import Baseline, PartStanding, Standing
from harness.model.errors import UserError
from harness.system.files import write_whole
from harness.system.scratch import scratch_folder
from harness.workspace import records_2, store
from harness.workspace.course import Course
from harness.workspace.publish import Published, write_published
from harness.workspace.store import Manifest

# What a damaged or missing file raises. Its part of an upgrade is then left out.
DAMAGED = (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError)


def from_format_2(reports: Path) -> None:
    """Leaves a folder of any other format alone. The caller holds the lock."""
    manifest = store.read_manifest(reports)
    if manifest and manifest.format == 2:
        _upgrade_records(reports, manifest.ids)
        store.write_manifest(reports, replace(manifest, format=store.FORMAT))


def from_format_1(course: Course, manifest: Manifest) -> Manifest:
    """All but the last step, which is to write the manifest that this returns."""
    from harness.intake.roster.find import find_hand_ins  # slow to import, and seldom needed

    reports, marks_file = course.reports, course.config.marks_file
    label = course.assignment.code_parts[0].label
    digests = _upgrade_records(reports, manifest.ids, label)
    standings, lms = {}, {}
    with suppress(*DAMAGED):
        rows = json.loads((reports / "results.json").read_bytes())["submissions"]
        standings = {row["id"]: _standing(row, digests[row["id"]], label) for row in rows}
    by_tutor = any(part.by_tutor for each in standings.values() for part in each.parts.values())
    if by_tutor and not marks_file.exists():
        return replace(manifest, marks_file_seen=True)  # the caller refuses it: nothing is lost
    source = store.absolute(manifest.source, reports)
    with suppress(UserError), scratch_folder() as scratch:
        lms = {h.id: h.lms for h in find_hand_ins(source, course.assignment, scratch) if h.lms}
    exports = [name for name in READERS if (reports / store.export_names(name)[0]).exists()]
    exported = {id for id, each in standings.items() if exports and each.total is not None}
    key = Path(os.path.relpath(source, marks_file.resolve().parent)).as_posix()
    baseline = Baseline(standings, {}, course.config.cohort)
    write_published(reports, Published(key, baseline, exported))
    return replace(
        manifest,
        format=store.FORMAT,
        folder_key=secrets.token_hex(8),
        key=key,
        lms=lms,
        # Their sheets were not kept, so publishing removes them and says why.
        exports={name: store.Export("", None, None, []) for name in exports},
    )


def _upgrade_records(reports: Path, ids: list[str], label: str = "") -> dict[str, str]:
    """Gives each hand-in's digest. `label` is that of the one code part which format 1 had."""
    digests = {}
    for id in ids:
        with suppress(*DAMAGED):
            path = store.record_path(reports, id)
            stored = json.loads(path.read_bytes())
            record = stored["record"]
            if "meant" in record:  # of format 1; it has since moved into the findings of a part
                meant = record.pop("meant")
                meant = meant and meant | {"findings": _findings(meant["findings"])}
                record["findings"] = {label: _findings(record["findings"]) | {"meant": meant}}
            write_whole(path, json.dumps(stored | {"record": records_2.upgraded(record)}))
            digests[id] = record["digest"]
    return digests


def _findings(old: dict[str, Any]) -> dict[str, Any]:
    new = dict(old)
    right, tried, baseline = map(new.pop, ("decisive_right", "decisive", "guessable"))
    doubt = new.pop("doubt")
    new["scores"] = [{"right": right, "tried": tried, "baseline": baseline}] if tried else []
    new["doubts"] = [doubt] if doubt else []
    new["unjudged"] = new.pop("unseen")
    return new


def _standing(row: dict[str, Any], digest: str, code: str) -> Standing:
    verdict = ", ".join(filter(None, (row["verdict"], row["growth"])))
    parts = {
        label: PartStanding(p["mark"], p["out_of"], p["by_tutor"], verdict if label == code else "")
        for label, p in row["parts"].items()
    }
    share = row["penalty"]["share"] if row["penalty"] else 0
    return Standing(row["name"], digest, parts, share, row["total"])
