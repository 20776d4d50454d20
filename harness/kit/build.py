"""Lays the kit out, and tries it as a student would before it is given to one."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from harness.kit.handout import TEXT, Handout, packages_used
from harness.model.errors import UserError
from harness.system.files import write_whole
from harness.workspace.course import Course

SCRIPTS = Path(__file__).with_name("scripts")
OWN_FILES = {
    "check.py": "check.py",
    "pytest.ini": "pytest.ini",
    ".kit/test_check.py": "pytest_checks.py",
}


def lay_out(handout: Handout, library: Mapping[str, bytes]) -> dict[str, bytes]:
    """Intake skips a folder whose name starts with a dot, so the whole kit can be handed in."""
    own = {name: (SCRIPTS / source).read_bytes() for name, source in OWN_FILES.items()}
    own[TEXT] = handout.public[TEXT]
    if taken := own.keys() & handout.starter.keys():
        raise UserError(f"The kit has its own {min(taken)}. Rename the one in starter/.")
    hidden = {f".kit/library/{name}": data for name, data in library.items()}
    return {**handout.starter, **own, **hidden}


def verify(course: Course, kit: Mapping[str, bytes]) -> None:
    """Raises UserError unless the kit's own check.py fails the starter and passes the model."""
    entry = course.assignment.entry
    starter, model = course.assignment.starter / entry, course.folder / entry
    # Installed packages are hidden, as a student has none, unless these two need some.
    needed = (packages_used(starter) | packages_used(model)) & set(course.config.limits.packages)
    with tempfile.TemporaryDirectory(prefix="grade-") as scratch:
        folder = Path(scratch)
        for name, data in kit.items():
            write_whole(folder / name, data)
        if not _faults(folder, bare=not needed):
            raise UserError(
                f"{starter}: the starter passes, so nothing was written. Take the answer out of "
                "it, or set harder cases in exam.py."
            )
        write_whole(folder / entry, model.read_bytes())
        if faults := _faults(folder, bare=not needed):
            raise UserError(
                f"{model}: the model answer does not pass, so nothing was written. {faults[0]}\n"
                "Mend it, the rules or exam.py."
            )


def _faults(folder: Path, bare: bool) -> list[str]:
    command = [sys.executable, "-IS" if bare else "-I", "check.py", "--json"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    try:
        found = json.loads(done.stdout.splitlines()[-1])
    except (IndexError, ValueError):
        found = None
    if found is None or found["verdict"] == "marker-error":
        complaint = " ".join(done.stderr.decode(errors="replace").splitlines()[-1:])
        raise UserError(
            f"The packed check does not run, so nothing was written. It said: {complaint}\n"
            "Code in public/ may use only the standard library, harness and public/ itself."
        )
    return [check["detail"] for check in found["checks"] if check["passed"] is False]
