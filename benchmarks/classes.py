"""Times `grade` on right, slow and faulty classes, against one plain pytest process. Linux.

Each figure is processor time for one hand-in, on one core, with the start of the run shared among
the class. The pytest process plays 20 games of cake with a right picker, and has no plugins.
ZIP holds the real attempts that real.py describes.
"""

import argparse
import compileall
import os
import random
import shutil
import statistics
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from command import GRADE, processor_seconds
from real import HERE, TASKS, preamble

ROOT, KINDS = HERE.parent, HERE / "kinds"
SAMPLES = ROOT / "tests/samples/pickers"
SELF_CHECKED = ("bottom-up", "plain-recursion", "lookahead-8", "parity-trick", "table-off-by-one")
COPIES, REAL_ATTEMPTS = 60, 50  # in a class of right code, and for each real task
# Slips in change.py, of which the last has no mend.
SLIPS = [(">=", ">"), ("+= 1", "+= coin"), ("25, 10", "10, 25"), ("while", "if"), (", 5, 1", "")]

HandIns = dict[str, dict[str, bytes]]


@dataclass(frozen=True)
class Row:
    name: str
    classes: list[tuple[str | Path, HandIns]]  # each with its assignment


def files_in(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def copies(name: str, source: Path, count: int = COPIES) -> HandIns:
    """No two are the same, so that each is judged."""
    return {f"s{n:02}": {name: source.read_bytes() + b"\nID = %d\n" % n} for n in range(count)}


def real_attempts(zip: Path, label: str) -> list[tuple[str | Path, HandIns]]:
    classes = []
    for task, name in TASKS.items():
        question = zipfile.Path(zip, f"{name}/")
        files = sorted((question / label).iterdir(), key=lambda file: file.name)
        hand_ins = {
            file.stem: {f"{task}.py": preamble(question) + file.read_bytes()}
            for file in random.Random(1).sample(files, REAL_ATTEMPTS)
        }
        classes.append((HERE / "first_year" / task, hand_ins))
    return classes


def rows(zip: Path) -> Iterator[Row]:
    demonstration = {path.name: files_in(path) for path in (ROOT / "submissions").glob("*/")}
    yield Row(
        "submissions",
        [("cake", {id: demonstration[id] for id in demonstration if demonstration[id]})],
    )
    mixed = {path.name: files_in(path) for path in SAMPLES.iterdir() if path.is_dir()}
    mixed |= {p.stem: {"cake_picker.py": p.read_bytes()} for p in (HERE / "pickers").glob("*.py")}
    yield Row("mixed-cake", [("cake", mixed)])
    yield Row("faulty-calls", real_attempts(zip, "wrong"))
    tested = copies("change.py", KINDS / "change/change.py")
    for number, files in enumerate([*tested.values()][::4]):
        old, new = SLIPS[number % len(SLIPS)]
        files["change.py"] = files["change.py"].replace(old.encode(), new.encode())
    yield Row("tests", [(KINDS / "change", tested)])
    for name, kind in ("right-methods", "heap"), ("right-program", "total"):
        yield Row(name, [(KINDS / kind, copies(f"{kind}.py", KINDS / kind / f"{kind}.py"))])
    picker = SAMPLES / "bottom-up/cake_picker.py"
    yield Row("right-cake", [("cake", copies(picker.name, picker))])
    yield Row("right-calls", real_attempts(zip, "correct")[::2])
    yield Row("right-growth", [(KINDS / "sorts", copies("sorts.py", KINDS / "sorts/sorts.py", 20))])
    yield Row(
        "minimax", [(KINDS / "noughts", copies("player.py", KINDS / "noughts/minimax.py", 2))]
    )


def seconds_for(*command: object, home: Path, **options: object) -> float:
    before = processor_seconds()
    done = subprocess.run([*map(str, command)], cwd=home, stdout=subprocess.DEVNULL, **options)
    assert done.returncode in (0, 1), command  # a self-check of faulty code exits with 1
    return processor_seconds() - before


def new_course(home: Path, seed: int) -> None:
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True)
    (home / "config.yaml").write_text(f"seed: {seed}\n")


def marking(row: Row, scratch: Path, args: argparse.Namespace) -> float:
    seconds = 0.0
    for number, (assignment, hand_ins) in enumerate(row.classes):
        new_course(home := scratch / f"{row.name}-{number}", args.seed)
        for id, files in hand_ins.items():
            for name, data in files.items():
                (path := home / "class" / id / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
        options = ["--assignment", assignment, "--jobs", 1]
        seconds += seconds_for(args.grade, "class", *options, home=home, check=True)
    return seconds / sum(len(hand_ins) for _, hand_ins in row.classes)


def slowest_self_check(home: Path, args: argparse.Namespace) -> float:
    new_course(home, args.seed)
    seconds_for(args.grade, "kit", "kit.zip", home=home, check=True)
    zipfile.ZipFile(home / "kit.zip").extractall(home)
    check = [sys.executable, "cake-kit/check.py"]
    return max(seconds_for(*check, SAMPLES / name, home=home) for name in SELF_CHECKED)


def plain_pytest() -> float:
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-c", os.devnull]
    command += [f"--rootdir={HERE}", f"--confcutdir={HERE}"]  # or it lists the folders above
    path = f"{SAMPLES / 'bottom-up'}:{ROOT / 'reference/cake/public/starter'}"
    with TemporaryDirectory() as cache:
        env = {
            "PYTHONPATH": path,
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTHONPYCACHEPREFIX": cache,
        }
        test = HERE / "plain_check.py"
        times = [seconds_for(*command, test, home=HERE, env=env, check=True) for _ in range(8)]
    return statistics.median(times[1:])  # the first fills the cache of bytecode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path, metavar="ZIP")
    parser.add_argument("--only", nargs="+", metavar="ROW", help="default: every row")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--grade", type=Path, default=GRADE, help="another version's command")
    parser.add_argument("--keep", type=Path, help="a folder for the classes and their reports")
    args = parser.parse_args()
    if not args.only:
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    compileall.compile_dir(ROOT / "harness", quiet=1)  # as pytest is, whatever the environment says
    baseline = plain_pytest()

    def report(name: str, seconds: float) -> None:
        print(f"{name:<16}{seconds:>8.3f} s{seconds / baseline:>8.2f} × pytest", flush=True)

    report("pytest", baseline)
    with TemporaryDirectory() as folder:
        scratch = (args.keep or Path(folder)).resolve()
        for row in rows(args.zip):
            if row.name in (args.only or [row.name]):
                report(row.name, marking(row, scratch, args))
        if "self-check" in (args.only or ["self-check"]):
            report("self-check", slowest_self_check(scratch / "self-check", args))


if __name__ == "__main__":
    main()
