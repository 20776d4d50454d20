"""Finds the course of a reports folder that has been moved on its own."""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path

from harness.model.errors import UserError
from harness.model.folder import built_in_folders
from harness.system.terminal import plain
from harness.workspace import store
from harness.workspace.reports_folder import is_within
from harness.workspace.store import Manifest


def follow_move(args: argparse.Namespace, manifest: Manifest) -> Manifest:
    """With paths that lead to the course where the command is run. The caller holds the lock."""
    reports = args.reports
    home = args.config.resolve().parent if args.config else Path.cwd()
    source, needed = store.absolute(manifest.source, reports), _needed(manifest, reports)
    if not needed or any(path.exists() for path in needed):
        return manifest
    if source.exists() and not is_within(reports, source):
        return manifest  # the folder is where it was, and the rest has gone
    if home == store.absolute(manifest.home, reports) and (home / "config.yaml").exists():
        return manifest  # a new config may say where it has gone

    def moved(path: str) -> str:
        # Both paths start at the folder's old place, whose depth is not known.
        start = Path(reports.resolve(), *["_"] * (path + manifest.home).count(".."))
        from_home = os.path.relpath(start / path, start / manifest.home)
        return store.relative(home / from_home, reports)

    built_in = manifest.assignment in built_in_folders()
    found = replace(
        manifest,
        assignment=manifest.assignment if built_in else f"./{moved(manifest.assignment)}",
        config=manifest.config and moved(manifest.config),
        home=moved(manifest.home),
        source=moved(manifest.source),
        marks_file=manifest.marks_file and moved(manifest.marks_file),
    )
    if not all(path.exists() for path in _needed(found, reports)):
        raise UserError(
            f"{reports} seems to have been moved away from its course: it looks for {needed[0]}, "
            "which is missing. Run this command in the course's folder, or move it back. To start "
            "again, name a new folder with --reports."
        )
    store.write_manifest(reports, found)
    print(plain(f"{reports} has been moved. It now uses the course in {home}."), file=sys.stderr)
    return found


def _needed(manifest: Manifest, reports: Path) -> list[Path]:
    """The marks file, the config and the assignment, as far as the class has its own."""
    folder = None if manifest.assignment in built_in_folders() else manifest.assignment
    paths = [manifest.marks_file if manifest.marks_file_seen else None, manifest.config, folder]
    return [store.absolute(path, reports) for path in paths if path]
