"""Start an assignment of your own: write a small working one, to be changed into yours."""

import argparse
import re
import shlex
from pathlib import Path

from harness.model.errors import UserError
from harness.model.folder import built_in_folders
from harness.system.files import write_whole
from harness.system.terminal import plain

TEMPLATE = Path(__file__).parents[1] / "template"
GUIDE = {
    "public/assignment.md": "the text that students read",
    "public/assignment.py": "the file that they hand in, and the rubric",
    "public/rules.py": "the game's rules",
    "public/starter/player.py": "what they start from",
    "player.py": "the model answer",
    "exam.py": "the solver and the cases",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder.expanduser()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists and is not an empty folder. Name a new one.")
    # Tutors' marks and the config's rubric go by this name, so it must not be a built-in one's.
    name = re.sub(r"[\W_]+", "-", folder.resolve().name.lower()).strip("-") or "assignment"
    name = f"my-{name}" if name in built_in_folders() else name
    for file in (*GUIDE, "__init__.py", "public/__init__.py"):
        text = (TEMPLATE / file).read_text(encoding="utf-8")
        write_whole(folder / file, text.replace('name="template"', f'name="{name}"'))

    ambiguous = str(folder).lower() in built_in_folders() or str(folder).startswith("-")
    path = f"./{folder}" if ambiguous else str(folder)
    print(plain(f"Wrote a working assignment in {folder}. Only public/ reaches students."))
    for file, purpose in GUIDE.items():
        print(f"  {file:<26}{purpose}")
    print("After each change, check it and see the starter's report with:")
    print(plain(f"  {shlex.join(['grade', f'{path}/public/starter', '--assignment', path])}"))
    return 0
