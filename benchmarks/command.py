"""Marks a class with the real command, and applies a mend with the real `patch`."""

import json
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

GRADE = Path(sys.executable).with_name("grade")


def mark(folder: Path, assignment: str | Path, jobs: int) -> tuple[dict[str, Any], float]:
    """Each submission's results by id, and the processor seconds of all the processes."""
    reports = folder.with_name(f"{folder.name}-reports")

    options = ["--assignment", assignment, "--reports", reports, "--jobs", str(jobs)]
    before = processor_seconds()
    subprocess.run([GRADE, folder, *options], cwd=folder.parent, stdout=subprocess.PIPE, check=True)
    seconds = processor_seconds() - before
    results = json.loads((reports / "results.json").read_text(encoding="utf-8"))
    return {each["id"]: each for each in results["submissions"]}, seconds


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def mended_copy(hand_in: Path, mend: dict[str, Any]) -> Path:
    copy = hand_in.parent.with_name("mended")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(hand_in, copy)
    subprocess.run(["patch", "-s", "-p0", "-F0"], input=mend["diff"].encode(), cwd=copy, check=True)
    return copy


def share(count: int, of: int) -> str:
    return f"{count} of {of} ({count / of:.0%})" if of else "none of none"
