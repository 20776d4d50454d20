"""Keeps an assignment's checked suites in the reports folder, for the next run."""

import io
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace

from harness.judge.audit import in_one_line
from harness.judge.submission import Judge
from harness.judge.suite_file import read_section, read_suite, suite_sections, zipped
from harness.judge.validation import make_judge, set_suite
from harness.model.values import Json
from harness.sandbox.process import Launcher
from harness.system.files import write_whole
from harness.workspace.course import Course
from harness.workspace.store import PRIVATE


def kept_judge(course: Course, launcher: Launcher, seed: int, stamp: str) -> tuple[Judge, str]:
    """With the audit's line for the class page.

    `stamp` covers all that the suites depend on. One that needs its solver is set again.
    """
    assignment, moves = course.assignment, course.config.moves
    path = course.reports / PRIVATE / "suites.zip"
    with suppress(OSError, KeyError, zipfile.BadZipFile, zlib.error):  # missing or damaged
        archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        if not archive.testzip() and read_section(archive, "stamp") == stamp:
            suites = {
                part.label: read_suite(archive, part.label, part.task)
                if f"{part.label}/main.json" in archive.namelist()
                else replace(
                    set_suite(assignment, part, launcher, seed, moves),
                    model_moves=read_section(archive, f"{part.label}/model-moves"),
                )
                for part in assignment.code_parts
            }
            return Judge(assignment, suites), read_section(archive, "audit")
    judge = make_judge(assignment, launcher, seed, moves)
    sections: dict[str, Json] = {"stamp": stamp, "audit": in_one_line(judge.suites)}
    for part in assignment.code_parts:
        if (suite := judge.suites[part.label]).needs_solver:
            sections[f"{part.label}/model-moves"] = suite.model_moves
        else:
            sections |= suite_sections(part.label, part.task, suite)
    write_whole(path, zipped(sections))
    return judge, sections["audit"]
