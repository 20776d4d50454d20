"""What run_autograder starts: marks the one submission in Gradescope's folder layout.

Only staff see what it prints. If it stops early, the results that run_autograder left stand.
"""

import json
import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from harness.gradescope.results import marked
from harness.intake.unpack import read_folder
from harness.kit import outcome
from harness.kit.packed import open_packed
from harness.marking.rubric import mark_record
from harness.model.assignment import Assignment
from harness.model.errors import UserError
from harness.sandbox.launch import open_launcher
from harness.sandbox.process import Launcher
from harness.sandbox.setting import Limits
from harness.source.versions import RUNNING
from harness.system.files import write_whole
from harness.system.terminal import show

PRIVATE = ("source", "results", "submission", "submission_metadata.json")
UNNAMED_CAUSE = "Its mark may depend on the kind of mistake, which only staff's marker can name."


def main(root: Path) -> None:
    packed = open_packed()
    if packed.judge.python != RUNNING:
        sys.exit(f"The key was made by Python 3.{packed.judge.python}, and this is 3.{RUNNING}.")
    assignment = packed.judge.assignment
    submission = read_folder(root / "submission", assignment)
    with _confined(root, assignment, packed.limits) as launcher:
        print(f"Confinement: {launcher.setting.confinement}")
        result = mark_record(packed.judge.record(launcher, submission), assignment)
    for code in assignment.code_parts:
        if code.label in packed.more_causes and outcome.is_estimate(result, code):
            result = outcome.with_doubt(result, assignment, code, UNNAMED_CAUSE)
    write_whole(root / "results" / "results.json", json.dumps(marked(result, assignment), indent=1))
    for label, found in result.record.findings.items():
        mark = result.parts[label]
        detail = " ".join(found.doubts) if found.verdict == "marker-error" else mark.reason
        show(f"({label}) {outcome.say_mark(mark)}. {detail}")
    for part, reading in outcome.written(result, assignment):
        show(f"({part.label}) {outcome.say_mark(result.parts[part.label])}. {reading}")


@contextmanager
def _confined(root: Path, assignment: Assignment, limits: Limits) -> Iterator[Launcher]:
    with tempfile.TemporaryDirectory(prefix="grade-") as scratch, ExitStack() as stack:
        try:
            kernel = open_launcher(assignment, limits, "kernel", Path(scratch))
            launcher = stack.enter_context(kernel)
        except UserError:
            if os.geteuid() != 0:
                raise
            _keep_for_root(root)
            if root.name == "autograder":  # Gradescope's own machine, and not a lecturer's trial
                _close_shared_folders(root.parent, stack)
            account = open_launcher(assignment, limits, "account", Path(scratch))
            launcher = stack.enter_context(account)
        yield launcher


def _keep_for_root(root: Path) -> None:
    """Without Landlock, file permissions are all that keeps student code from these."""
    for path in filter(Path.exists, (root / name for name in PRIVATE)):
        os.chown(path, 0, -1)
        path.chmod(path.stat().st_mode & 0o700)


def _close_shared_folders(machine: Path, until: ExitStack) -> None:
    """Takes away everyone's right to write in /tmp, /dev/shm and the like."""
    for path in (*machine.glob("*"), *machine.glob("*/*")):
        with suppress(OSError):  # it has gone, or nobody can change it
            if stat.S_ISDIR(mode := path.lstat().st_mode) and mode & stat.S_IWOTH:
                path.chmod(mode & ~stat.S_IWOTH)
                until.callback(path.chmod, mode)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
