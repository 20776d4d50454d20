"""Lays the kit out, and tries it as a student would before it is given to one."""

import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from harness.judge.submission import Judge
from harness.judge.validation import model_files
from harness.kit.handout import TEXT, Handout
from harness.model.errors import UserError
from harness.source.imports import packages_imported
from harness.source.parsing import ANY_SIZE, parse
from harness.system.files import write_whole
from harness.system.scratch import scratch_folder
from harness.workspace.course import Course

SCRIPTS = Path(__file__).with_name("scripts")
OWN_FILES = {
    "check.py": "check.py",
    "pytest.ini": "pytest.ini",
    ".kit/test_check.py": "pytest_checks.py",
}


def lay_out(judge: Judge, handout: Handout, library: Mapping[str, bytes]) -> dict[str, bytes]:
    """Intake skips a folder whose name starts with a dot, so the whole kit can be handed in."""
    own = {name: (SCRIPTS / source).read_bytes() for name, source in OWN_FILES.items()}
    own[TEXT] = handout.public[TEXT]
    if taken := own.keys() & handout.starter.keys():
        raise UserError(
            f"The kit needs the name {min(taken)} for a file of its own. Rename the one in "
            "public/starter/."
        )
    shown = (
        file for suite in judge.suites.values() if not suite.hidden for file in suite.files.items()
    )
    tests = {name: data for name, data in shown if data in handout.public.values()}
    hidden = {f".kit/library/{name}": data for name, data in library.items()}
    return {**tests, **handout.starter, **own, **hidden}


def verify(course: Course, kit: Mapping[str, bytes]) -> None:
    """Raises UserError unless the kit's own check.py passes the model answer."""
    assignment = course.assignment
    model: dict[str, bytes] = {}
    for part in assignment.code_parts:
        model |= model_files(assignment, part)
    # Installed packages are hidden, as a student has none, unless the model needs some.
    trees = (parse(data, ANY_SIZE) for file, data in model.items() if file.endswith(".py"))
    used = {name for tree in trees for name in packages_imported(tree)}
    with scratch_folder() as folder:
        for name, data in {**kit, **model}.items():
            write_whole(folder / "kit" / name, data)
        lend_bytecode(folder / "kit/.kit/library")
        if faults := _faults(folder / "kit", bare=not used & set(course.config.limits.packages)):
            raise UserError(
                f"{course.folder}: the model answer does not pass the kit's check, so nothing was "
                f"written. {faults[0]}"
            )


def lend_bytecode(library: Path) -> None:
    """Spares Python compiling the modules in `library` that are copies of installed ones."""
    for copy in library.rglob("*.py"):
        name = copy.relative_to(library)
        home = SCRIPTS.parents[2] if name.parts[0] == "harness" else sysconfig.get_path("purelib")
        source = home / name
        compiled = f"__pycache__/{copy.stem}.{sys.implementation.cache_tag}.pyc"
        with suppress(OSError):
            if source.read_bytes() == copy.read_bytes():
                write_whole(copy.parent / compiled, (source.parent / compiled).read_bytes())
                os.utime(copy, ns=(0, source.stat().st_mtime_ns))  # which the bytecode names


def _faults(folder: Path, bare: bool) -> list[str]:
    command = [sys.executable, "-IS" if bare else "-I", "check.py", "--json"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    try:
        found = json.loads(done.stdout.splitlines()[-1])
    except (IndexError, ValueError):
        found = None
    checks = found["checks"] if found else []
    faults = [each["detail"] for each in checks if each["passed"] is False]
    if found is None or found["verdict"] == "marker-error":
        complaint = " ".join(done.stderr.decode(errors="replace").splitlines()[-1:] or faults[:1])
        raise UserError(
            f"The packed check does not run, so nothing was written. It said: {complaint}\n"
            "Code in public/ may use only the standard library, harness and public/ itself."
        )
    return faults
