"""Upgrades a reports folder of format 2, in steps that can be repeated after a kill."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.system.files import write_whole
from harness.workspace import records_2, store

# What a damaged or missing file raises. Its part of an upgrade is then left out.
DAMAGED = (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError)


def upgrade(reports: Path) -> None:
    """Leaves a folder of any other format alone. The caller holds the lock."""
    manifest = store.read_manifest(reports)
    if manifest is None or manifest.format != 2:
        return
    for id in manifest.ids:
        path = store.record_path(reports, id)
        with suppress(*DAMAGED):
            stored = json.loads(path.read_bytes())
            write_whole(path, json.dumps(stored | {"record": records_2.upgraded(stored["record"])}))
    store.write_manifest(reports, replace(manifest, format=store.FORMAT))
