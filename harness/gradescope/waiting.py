"""Finds the marks that wait for staff, in the export of an assignment's submissions."""

import zipfile
from pathlib import Path
from typing import Any

import yaml

from harness.gradescope.results import WAITING
from harness.model.errors import UserError
from harness.model.words import counted

METADATA = "submission_metadata.yml"
MOST_BYTES = 200_000_000
_REMEDY = f"Give the zip from Gradescope's Export Submissions, or the {METADATA} in it."


def list_waiting(export: Path) -> list[str]:
    """The lines hold students' text, unescaped."""
    # The base loader makes nothing but text of the export's Ruby tags.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        submissions = yaml.load(_metadata(export), loader)
        found = [
            (f"{name}: {'; '.join(map(_student, each[':submitters']))}", f"  {reason}")
            for name, each in submissions.items()
            if (reason := _reason(each))
        ]
    except (yaml.YAMLError, zipfile.BadZipFile, AttributeError, KeyError, TypeError):
        raise UserError(f"{export} is not an export that can be read. {_REMEDY}") from None
    heading = f"Waiting for staff: {len(found):,} of {counted(len(submissions), 'submission')}."
    return [heading, *(line for lines in found for line in lines)]


def _metadata(export: Path) -> bytes:
    if not export.exists():
        raise UserError(f"{export} does not exist. {_REMEDY}")
    file: Path | zipfile.Path = export
    if export.is_dir() or zipfile.is_zipfile(export):
        top = export if export.is_dir() else zipfile.Path(export)
        # No deeper, where a file of that name would be a student's.
        places = [top / METADATA, *(child / METADATA for child in top.iterdir())]
        found = [place for place in places if place.is_file()]
        if not found or (len(found) > 1 and found[0] is not places[0]):
            raise UserError(f"{export} does not hold one {METADATA}. {_REMEDY}")
        file = found[0]
    with file.open("rb") as stream:
        data: bytes = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise UserError(f"{file} is over the limit of {MOST_BYTES // 1_000_000} MB.")
    return data


def _reason(submission: Any) -> str | None:
    results = submission.get(":results")
    tests = results.get("tests") if isinstance(results, dict) else None
    if not tests or not isinstance(tests, list):
        return "The autograder gave no result."
    held = (test for test in tests if test["name"].startswith(WAITING))
    return " ".join(map(_said, held)) or None


def _said(test: Any) -> str:
    reason = test.get("output", "").partition("\n")[0]
    part = test["name"].removeprefix(f"{WAITING}: ").partition(" ")[0]
    return f"{part} {reason} It stands at {test['score']} for now.".strip()


def _student(submitter: Any) -> str:
    return " ".join(filter(None, (submitter.get(key) for key in (":name", ":sid", ":email"))))
