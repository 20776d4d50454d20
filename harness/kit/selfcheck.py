"""The self-check, as the kit's check.py and `grade check` both run it."""

import argparse
import gc
import json
import os
import shutil
import sys
import tempfile
import textwrap
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path

from harness.intake.kit_files import PAGE
from harness.intake.roster.find import find_hand_ins
from harness.intake.unpack import read_folder, read_hand_in
from harness.judge.submission import Judge
from harness.kit import outcome
from harness.kit.packed import open_packed
from harness.marking.rubric import mark_record
from harness.model.assignment import Assignment, CodePart
from harness.model.errors import UserError
from harness.model.marks import Result
from harness.model.records import Findings
from harness.model.submission import Submission
from harness.reports.student import student_page
from harness.sandbox.forked import forking
from harness.sandbox.process import Launcher, make_setting
from harness.sandbox.setting import Limits
from harness.sandbox.spawned import spawning
from harness.source.versions import RUNNING
from harness.system.files import write_whole
from harness.system.terminal import escape_unencodable, plain

_STATUS = {True: "pass", False: "FAIL", None: "  - "}
_IN_ASCII = {
    "²": "^2",
    "³": "^3",
    "ⁿ": "^n",
    "×": "x",
    "−": "-",
    "…": "...",
    "’": "'",
    "Θ": "Theta",
}


def read_work(path: Path, assignment: Assignment, scratch: Path) -> Submission:
    if path.is_dir():
        return read_folder(path, assignment)
    hand_in, *others = find_hand_ins(path, assignment, scratch)
    if others:
        raise UserError(f"{path} holds several students' work. Give one submission.")
    return read_hand_in(hand_in, assignment)


def self_check(
    judge: Judge,
    launcher: Launcher,
    limits: Limits,
    work: Submission,
    page: Path,
    as_json: bool,
) -> int:
    """Prints the checks, writes the page, and returns the exit status."""
    assignment = _for_practice(judge.assignment)
    judge = replace(judge, assignment=assignment)
    result = mark_record(judge.record(launcher, work), assignment)
    for part in assignment.code_parts:
        package = outcome.missing_package(result.record.findings[part.label])
        if package in limits.packages and package not in launcher.setting.packages:
            doubt = (
                f"The course allows {package}, but this Python does not have it. Install it with "
                f"`python -m pip install {package}`, and check again."
            )
            result = outcome.with_doubt(result, assignment, part, doubt)
    checks = [
        check for part in assignment.code_parts for check in outcome.code_checks(result, part)
    ]
    try:
        write_whole(page, student_page(result, assignment, practice=True))
        ending = f"The full report, to open in a browser:\n{page.resolve().as_uri()}"
    except OSError as error:
        ending = f"The full report could not be written ({error.strerror})."
    if as_json:
        print(json.dumps({"python": f"3.{judge.python}", **_as_data(result, assignment, checks)}))
    else:
        _say(f"{assignment.title}: self-check on practice cases", _which_python(judge.python))
        _print_checks(result, assignment, checks)
        print(f"\n{ending}")
    return 1 if any(check.passed is False for check in checks) else 0


def _for_practice(assignment: Assignment) -> Assignment:
    parts = [
        replace(part, task=replace(part.task, practice=True))
        if isinstance(part, CodePart)
        else part
        for part in assignment.parts
    ]
    return replace(assignment, parts=parts)


def _which_python(marking: int) -> str:
    said = f"Your work will be marked with Python 3.{marking}"
    if marking == RUNNING:
        return f"{said}, which this is."
    return (
        f"{said}, and this is Python 3.{RUNNING}. The check finds the usual differences. To be "
        f"sure, run it with Python 3.{marking}."
    )


def _print_checks(result: Result, assignment: Assignment, checks: list[outcome.Check]) -> None:
    for code in assignment.code_parts:
        _say("", f"({code.label}) {code.title}")
        for check in (check for check in checks if check.part == code.label):
            _say(f"  {_STATUS[check.passed]}  {check.name}")
            if check.detail:
                _say(f"        {check.detail}")
        if explanation := list(outcome.explanation(result.record, code)):
            _say("", *(f"  {line}" for line in explanation))
        if paste := outcome.lines_to_paste(result.record.findings[code.label]):
            print("", *map(plain, paste), sep="\n")
        _say("", f"  Expected mark: {outcome.expected_mark(result, code)}")
    for part, reading in outcome.written(result, assignment):
        _say("", f"({part.label}) {part.title}", f"  {reading}")
        _say(f"  Expected mark: {outcome.say_mark(result.parts[part.label])}")
    _say("", *(f"Note: {note}" for note in result.record.notes))
    passed = not any(check.passed is False for check in checks)
    _say("Your code passes every check." if passed else "Your code does not pass yet.")


def _as_data(
    result: Result, assignment: Assignment, checks: list[outcome.Check]
) -> dict[str, object]:
    found = result.record.headline
    explanations = {
        part.label: [*map(plain, outcome.explanation(result.record, part))]
        for part in assignment.code_parts
    }
    return {
        "verdict": found.verdict,
        "growth": found.growth_kind,
        "checks": [asdict(check) for check in checks],
        "explanation": [line for lines in explanations.values() for line in lines],
        "parts": {
            label: {
                "mark": mark.mark,
                "suggested": mark.suggested,
                "out_of": mark.out_of,
                "explanation": explanations.get(label, []),
                **_where(result.record.findings.get(label)),
            }
            for label, mark in result.parts.items()
        },
    }


def _where(found: Findings | None) -> dict[str, object]:
    """A mend's lines, but never its change."""
    if found is None:
        return {}
    mend = found.mend and {"file": found.mend.file, "lines": found.mend.lines}
    paste = found.failure.paste if found.failure else ""
    return {"verdict": found.verdict, "paste": paste or None, "mend": mend}


def _say(*lines: str) -> None:
    for line in map(plain, lines):
        if "utf" not in (sys.stdout.encoding or "").lower():
            line = "".join(_IN_ASCII.get(character, character) for character in line)
        if sys.stdout.isatty():
            width = max(40, min(100, shutil.get_terminal_size().columns - 1))
            indent = line[: len(line) - len(line.lstrip())]
            line = textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
        print(line)


def main(kit: Path) -> int:
    """The kit's check.py. It runs the student's own code, so with time limits and no sandbox."""
    escape_unencodable()
    gc.set_threshold(100_000)  # suites are many small objects that last, so collecting is wasted
    parser = argparse.ArgumentParser("check.py", description="Check your work on practice cases.")
    parser.add_argument("path", nargs="?", type=Path, default=kit, help="default: this folder")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    args = parser.parse_args()
    try:
        packed = open_packed()
        judge, limits = packed.judge, packed.limits
        with tempfile.TemporaryDirectory(prefix="check-", ignore_cleanup_errors=True) as scratch:
            work = read_work(args.path, judge.assignment, Path(scratch))
            setting = make_setting(judge.assignment, Path(scratch, "code"), limits, "mimic")
            started = forking(setting) if hasattr(os, "fork") else nullcontext(spawning(setting))
            with started as launcher:
                return self_check(judge, launcher, limits, work, kit / PAGE, args.json)
    except UserError as error:
        print(plain(str(error)), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
