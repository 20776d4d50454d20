"""Start an assignment of your own: a small working one, or one made from your solution."""

import argparse
import re
import shlex
from pathlib import Path

from harness.commands.scaffold.draft import draft_from
from harness.commands.scaffold.example import example
from harness.model.errors import UserError
from harness.model.folder import built_in_folders
from harness.system.files import write_whole
from harness.system.terminal import show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")
    what = "make a part for each public function or class in this file"
    parser.add_argument("--from", dest="solution", type=Path, metavar="SOLUTION.py", help=what)


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder.expanduser()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists and is not an empty folder. Name a new one.")
    # Tutors' marks and the config's rubric go by this name, so it must not be a built-in one's.
    name = re.sub(r"[\W_]+", "-", folder.resolve().name.lower()).strip("-") or "assignment"
    name = f"my-{name}" if name in built_in_folders() else name
    draft = draft_from(name, args.solution.expanduser()) if args.solution else example(name)
    for file, content in draft.files.items():
        write_whole(folder / file, content)

    ambiguous = str(folder).lower() in built_in_folders() or str(folder).startswith("-")
    path = f"./{folder}" if ambiguous else str(folder)
    show(
        f"Wrote an assignment in {folder}. Only public/ reaches students.",
        *(f"  {file}" for file in draft.files),
        *draft.notes,
        "To check the assignment after a change, and see the report on its starter:",
        f"  {shlex.join(['grade', f'{path}/public/starter', '--assignment', path])}",
        "To see how well its cases catch wrong code:",
        f"  {shlex.join(['grade', 'audit', '--assignment', path])}",
        f"To leave out --assignment, put `assignment: {path}` in config.yaml.",
    )
    return 0
