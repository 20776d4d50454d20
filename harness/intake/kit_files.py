"""Tells the kit's visible files from a student's work, when the whole folder is handed in."""

from collections.abc import Mapping

from harness.intake.names import leaf

PAGE = "self-check.html"
# How each file starts, since a student's own may have the same name.
_STARTS = {
    "check.py": b'"""The course\'s self-check.',
    "pytest.ini": b"[pytest]",
    PAGE: b"<!doctype html>",
}


def without_kit(files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {
        path: data
        for path, data in files.items()
        if not (start := _STARTS.get(leaf(path))) or not data.startswith(start)
    }
