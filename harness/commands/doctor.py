"""Check that this machine can mark, and print what a bug report needs.

It changes nothing, and prints no student's work and no secret. Exits with 1 if a check fails.
"""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from harness.judge.validation import make_judge
from harness.kit.packed import PRACTICE_SEED
from harness.model.errors import UserError
from harness.sandbox.clocks import best_clock
from harness.sandbox.imports import prove_imports
from harness.sandbox.launch import open_launcher
from harness.sandbox.setting import confinement_for
from harness.system.scratch import scratch_folder
from harness.system.terminal import plain
from harness.workspace.course import open_course

DISTRIBUTIONS = (
    *("piece-of-cake-marker", "numpy", "pygame", "pygame-ce", "pytest"),
    *("psutil", "landlock", "pyseccomp"),
)
# Modules of the standard library that load other libraries, which the sandbox must let them find.
LINKED_MODULES = ("_ctypes", "_decimal", "_hashlib", "_lzma", "_sqlite3", "zlib")


def run(args: argparse.Namespace) -> int:
    for name, value in _machine():
        _say(f"{name + ':':<13}{value}")
    failed: list[str] = []

    @contextmanager
    def check(claim: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # whatever went wrong belongs in the report
            failed.append(claim)
            _say(f"FAIL  {claim}")
            _say(f"      {error if isinstance(error, UserError) else repr(error)}")
        else:
            _say(f"pass  {claim}")

    print()
    with check("The config and the assignment load"):
        course = open_course(args)
    if failed:
        return 1
    assignment, limits = course.assignment, course.config.limits
    _say(f"      {assignment.name}, with {limits.memory_mb} MB and {limits.seconds:g} seconds")
    confinement = confinement_for(args.trusted)
    with ExitStack() as stack:
        with check("Code runs, with no sandbox" if args.trusted else "The sandbox holds"):
            scratch = stack.enter_context(scratch_folder())
            launcher = stack.enter_context(open_launcher(assignment, limits, confinement, scratch))
            launcher.start().close()
        if failed:
            return 1
        with check("The standard library can be imported"):
            prove_imports(launcher, filter(find_spec, LINKED_MODULES))
        for package in launcher.setting.packages:
            with check(f"{package} can be imported"):
                prove_imports(launcher, [package])
        with check("The model answer gets full marks, and the starter does not"):
            make_judge(assignment, launcher, PRACTICE_SEED, course.config.moves)
    return 1 if failed else 0


def _machine() -> Iterator[tuple[str, str]]:
    yield "System", f"{platform.platform()}, {os.cpu_count()} cores"
    yield "Python", f"{platform.python_version()} for {platform.machine()}, {sys.executable}"
    yield "Marker", str(Path(__file__).parents[2])
    yield "Temporary", tempfile.gettempdir()
    yield "Timed by", best_clock().name
    found = ((name, next(iter(metadata.distributions(name=name)), None)) for name in DISTRIBUTIONS)
    yield "Versions", ", ".join(f"{name} {one.version}" for name, one in found if one)


def _say(line: str) -> None:
    """A report may be posted in public, and a home folder is named after its owner."""
    home = os.path.expanduser("~").rstrip(os.sep)
    print(plain(line.replace(home + os.sep, "~" + os.sep) if home else line), flush=True)
