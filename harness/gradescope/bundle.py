"""Lays out the zip that is uploaded to Gradescope."""

import json
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from harness.gradescope.results import unmarked
from harness.kit.build import lay_out, verify
from harness.kit.handout import read_handout
from harness.kit.library import pack_library
from harness.model.errors import UserError
from harness.workspace.course import Course, course_seed
from harness.workspace.judging import open_judge

SCRIPTS = Path(__file__).with_name("scripts")
SCRIPT_NAMES = ("setup.sh", "install_python.py", "run_autograder")
ROOTS = ("harness.gradescope.autograder",)
# What the marker needs there besides what is packed. Staff on macOS have no version to go by.
NEEDS = ("landlock>=1.0.0.dev5", "pyseccomp>=0.1.2")
ALSO_INSTALLED = ("psutil",)


def bundle_files(course: Course) -> dict[str, bytes]:
    requirements = [*NEEDS, *_requirements([*ALSO_INSTALLED, *course.config.limits.packages])]
    handout = read_handout(course.assignment)
    # Only the lecturer's own code is run, so no sandbox is needed.
    with open_judge(course, course_seed(course), trusted=True) as (judge, _, _):
        library = pack_library(judge, course.config.limits, handout, ROOTS, keep_hidden=True)
    verify(course, lay_out(judge, handout, library))
    return {
        # A checkout on Windows may have changed the line ends, which bash would not accept.
        **{name: (SCRIPTS / name).read_text().encode() for name in SCRIPT_NAMES},
        "python-version": f"3.{judge.python}\n".encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        "unmarked.json": json.dumps(unmarked(course.assignment), indent=1).encode(),
        **{f"library/{name}": data for name, data in library.items()},
    }


def _requirements(modules: Iterable[str]) -> list[str]:
    """The versions installed here, or the nearest before them that can be had on its Linux."""
    owners, lines = metadata.packages_distributions(), set()
    for module in modules:
        if module not in owners:
            raise UserError(
                f"{module} was not installed by pip, so Gradescope cannot install it. "
                "Remove it from `packages` in the config."
            )
        lines |= {f"{name}<={metadata.version(name).partition('+')[0]}" for name in owners[module]}
    return sorted(lines)
