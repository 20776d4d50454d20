"""Times `grade` on right first-year attempts, beside one plain pytest process for each. Linux.

The attempts and tasks are those of real.py. Pytest runs the instructor's own tests, with no
plugins and no sandbox. Both are held to one core.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from command import mark
from real import HERE, TASKS, preamble

MOST = 200  # attempts at each task


def right_attempts(task: str, question: zipfile.Path, folder: Path) -> list[Path]:
    for file in (question / "correct").iterdir():
        (hand_in := folder / file.name.removesuffix(".py")).mkdir(parents=True)
        (hand_in / f"{task}.py").write_bytes(preamble(question) + file.read_bytes())
    results, _ = mark(folder, HERE / "first_year" / task, 1)
    right = sorted(id for id, result in results.items() if result["total"] == result["out_of"])
    for id in results.keys() - right[:MOST]:
        shutil.rmtree(folder / id)
    return [folder / id for id in right[:MOST]]


def grade_seconds(task: str, folder: Path) -> float:
    shutil.rmtree(folder.with_name(f"{folder.name}-reports"))
    began = time.perf_counter()
    results, _ = mark(folder, HERE / "first_year" / task, 1)
    seconds = time.perf_counter() - began
    parts = [part for result in results.values() for part in result["parts"].values()]
    assert all(part["verdict"] == "correct" and part["moves_judged"] >= 1000 for part in parts)
    return seconds / len(results)


def pytest_seconds(task: str, question: zipfile.Path, hand_ins: list[Path]) -> float:
    lines = (question / "instructor-tests.txt").read_text().splitlines()
    checks = [line.replace(" => ", " == ") for line in lines if line]
    tests = [f"def test_{n}():\n    assert {check}\n" for n, check in enumerate(checks)]
    file = hand_ins[0].parents[1] / f"test_{task}.py"
    file.write_text("\n".join([f"from {task} import *", *tests]))
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-c", os.devnull]
    began = time.perf_counter()
    for hand_in in hand_ins:
        env = {"PYTHONPATH": str(hand_in), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        subprocess.run([*command, file], env=env, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - began) / len(hand_ins)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with TemporaryDirectory() as scratch:
        for task in args.tasks:
            question, folder = zipfile.Path(args.zip, f"{TASKS[task]}/"), Path(scratch, task)
            hand_ins = right_attempts(task, question, folder)
            rounds = [
                (grade_seconds(task, folder), pytest_seconds(task, question, hand_ins))
                for _ in range(args.rounds)
            ]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            print(
                f"{task}, {len(hand_ins)} attempts: grade {ours:.3f} s each, pytest "
                f"{theirs:.3f} s, or {ours / theirs:.2f} of its time",
                flush=True,
            )


if __name__ == "__main__":
    main()
