"""Marks real first-year attempts, and checks each fault and each mend in plain Python.

The attempts are from the data set of Y. Hu, U. Z. Ahmed, S. Mechtaev, B. Leong and A.
Roychoudhury, "Re-factoring based Program Repair applied to Programming Assignments", ASE 2019
(githubhuyang/refactory, LGPL-3.0). The zip holds question_N/{correct,wrong}/*.py, and each
question's instructor-tests.txt. The three tasks are set in first_year/.
"""

import argparse
import copy
import pickle
import random
import runpy
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from command import mark, mended_copy, share

HERE = Path(__file__).resolve().parent
TASKS = {"search": "question_1", "birthdays": "question_2", "ages": "question_4"}
FUNCTIONS = {"search": "search", "ages": "sort_age"}  # in birthdays, each part's label
# The edits were tuned on attempts up to these numbers. Neighbours are often one student's near
# copies, so the rest are held out as a block.
LAST_TUNED = {"search": 386, "birthdays": 316, "ages": 278}
UNWRITTEN = ("not-written", "missing-name")  # no edit may write a function for the student
NEW_CASES = 1500  # for each function

Call = tuple[str, tuple[Any, ...], Any]


def new_calls(task: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Made apart from the assignments' own cases: longer, and with other values."""
    rng = random.Random(task)
    for _ in range(NEW_CASES):
        size = rng.randint(0, rng.choice([4, 20]))
        if task == "search":
            top = rng.choice([3, 30, 1000])
            numbers = sorted(rng.randint(-top, top) for _ in range(size))
            yield "search", (rng.randint(-top - 1, top + 1), rng.choice([list, tuple])(numbers))
        elif task == "ages":
            yield (
                "sort_age",
                ([(rng.choice("FM"), age) for age in rng.sample(range(1, 111), size)],),
            )
        else:
            months = rng.sample(["January", "February", "March", "April", "May", "October"], 4)
            days = [str(day) for day in rng.sample(range(1, 32), rng.choice([5, 12]))]
            dates = tuple(rng.sample([(month, day) for month in months for day in days], size))
            yield "unique_day", (rng.choice(days), dates)
            yield "unique_month", (rng.choice(months), dates)
            yield "contains_unique_day", (rng.choice(months), dates)


def instructor_calls(question: zipfile.Path, model: dict[str, Any]) -> list[Call]:
    names = {name: lambda *given, name=name: (name, given) for name in model if name[0] != "_"}
    exec(preamble(question), names)
    tests = (question / "instructor-tests.txt").read_text().splitlines()
    pairs = (line.split(" => ") for line in tests if line)
    return [(*eval(call, names), eval(answer)) for call, answer in pairs]


def preamble(question: zipfile.Path) -> bytes:
    """What the course ran before each attempt."""
    file = question / "preamble.txt"
    return file.read_bytes() + b"\n" if file.exists() else b""


def faulty_functions(file: Path, calls: list[Call]) -> set[str]:
    command = [sys.executable, "-I", "-S", "-W", "ignore", HERE / "replay.py", file]
    sent = pickle.dumps(calls)
    done = subprocess.run(command, input=sent, stdout=subprocess.PIPE, check=True, timeout=120)
    return set(done.stdout.decode().split())


def readings(function: str, case: list[Any] | None) -> list[tuple[Any, ...]]:
    """The arguments of a failing case. results.json writes a tuple as a list."""
    if case is None:
        return []
    *first, items = case
    items = [tuple(item) if isinstance(item, list) else item for item in items]
    kinds = {"search": (list, tuple), "sort_age": (list,)}.get(function, (tuple,))
    return [(*first, kind(items)) for kind in kinds]


def number(name: str) -> int:
    return int(name.removesuffix(".py").rpartition("_")[2])


def measure(task: str, question: zipfile.Path, scratch: Path, args: Any) -> Counter[str]:
    model = runpy.run_path(str(HERE / "first_year" / task / f"{task}.py"))

    def answered(function: str, arguments: tuple[Any, ...]) -> Call:
        return function, arguments, model[function](*copy.deepcopy(arguments))

    new = [answered(*call) for call in new_calls(task)]
    instructors = instructor_calls(question, model)
    assert all(answered(*call[:2]) == call for call in instructors), "the model answer is wrong"
    tally: Counter[str] = Counter()

    def count(what: str, name: str = "") -> None:
        tally[what] += 1
        if name:
            print(f"  {what}: {name}")

    for label in args.labels:
        files = sorted((question / label).iterdir(), key=lambda file: file.name)
        files = [file for file in files if args.first <= number(file.name) <= args.last]
        files = random.Random(0).sample(files, min(len(files), args.sample or len(files)))
        folder = scratch / f"{task}-{label}"
        for file in files:
            (hand_in := folder / file.name.removesuffix(".py")).mkdir(parents=True)
            (hand_in / f"{task}.py").write_bytes(preamble(question) + file.read_bytes())
        results, seconds = mark(folder, HERE / "first_year" / task, args.jobs)
        assert len(results) == len(files)
        tally.update({label: len(files), f"{label} ms": round(seconds * 1000)})
        for name, result in results.items():
            file = folder / name / f"{task}.py"
            parts = {FUNCTIONS.get(task, key): part for key, part in result["parts"].items()}
            really = faulty_functions(file, instructors + new)
            failed = {key for key, part in parts.items() if part["verdict"] != "correct"}
            for function in really:
                count("faulty in plain Python")
                if parts[function]["mark"] == parts[function]["out_of"]:
                    count("FAULTY WITH FULL MARKS", f"{name} {function}")
            if label == "wrong" and not failed:
                agreed = not faulty_functions(file, instructors)
                count("labelled wrong, right on replay" if agreed else "NOT CONFIRMED", name)
            replayed = set()
            for function in failed:
                part = parts[function]
                held_out = "held out" if number(name) > LAST_TUNED[task] else "tuned on"
                count(f"{held_out} {'forbidden' if part['verdict'] == 'forbidden' else 'faulty'}")
                count("waits" if part["mark"] is None else "loses marks")
                if part["verdict"] != "forbidden":
                    case = part["failure"] and part["failure"]["case"]
                    calls = [answered(function, each) for each in readings(function, case)]
                    if function in faulty_functions(file, calls or instructors):
                        replayed.add(function)
                    else:
                        count("NOT CONFIRMED", f"{name} {function}")
                if part["diagnosis"]:
                    count(f"{held_out} named")
                if part["diagnosis"] in UNWRITTEN and not part["mend"]:
                    count(f"{held_out} unwritten")
                if part["mend"]:
                    count(f"{held_out} mended")
                    count(f"{part['mend']['edits']} edits")
                    mended = mended_copy(file.parent, part["mend"]) / file.name
                    if function in faulty_functions(mended, instructors + new):
                        count("WRONG MEND", f"{name} {function}")
            if label == "correct" and failed:
                count("missed by the instructor" if replayed else "labelled correct, not a fault")
    return tally


def report(title: str, tally: Counter[str]) -> None:
    print(f"{title}: {tally['correct']} attempts labelled correct and {tally['wrong']} wrong")
    lines = [
        f"parts that fail: {tally['loses marks']} lose marks and {tally['waits']} wait",
        f"parts faulty in plain Python with full marks: {tally['FAULTY WITH FULL MARKS']} "
        f"of {tally['faulty in plain Python']}",
        f"verdicts that a replay does not confirm: {tally['NOT CONFIRMED']}",
        f"labelled correct, but faulty on replay: {tally['missed by the instructor']}",
        f"labelled correct, but uses what is forbidden: {tally['labelled correct, not a fault']}",
        f"labelled wrong, but right on replay: {tally['labelled wrong, right on replay']}",
    ]
    for group in ("held out", "tuned on"):
        mended, faulty = tally[f"{group} mended"], tally[f"{group} faulty"]
        lines.append(
            f"faulty parts mended, {group}: {share(mended, faulty)}; counting forbidden ones too, "
            f"{share(mended, faulty + tally[f'{group} forbidden'])}"
        )
        named, unwritten = tally[f"{group} named"], tally[f"{group} unwritten"]
        lines += [
            f"faulty parts named, {group}: {share(named, faulty)}",
            f"  without the {unwritten} that were never written: "
            f"{share(mended, faulty - unwritten)} mended, "
            f"{share(named - unwritten, faulty - unwritten)} named",
        ]
    sizes = ", ".join(str(tally[f"{edits} edits"]) for edits in (1, 2, 3, 4))
    lines.append(f"mends of 1, 2, 3 and 4 edits: {sizes}; wrong mends: {tally['WRONG MEND']}")
    for label in ("wrong", "correct"):
        if tally[label]:
            seconds = tally[f"{label} ms"] / tally[label] / 1000
            lines.append(f"processor seconds for an attempt labelled {label}: {seconds:.2f}")
    print(*(f"  {line}" for line in lines), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    labels = ["wrong", "correct"]
    parser.add_argument("--labels", nargs="+", choices=labels, default=labels)
    parser.add_argument("--sample", type=int, help="attempts for each task and label; default: all")
    parser.add_argument("--first", type=int, default=0, help="the lowest attempt number to mark")
    parser.add_argument("--last", type=int, default=sys.maxsize, help="the highest")
    parser.add_argument("--keep", type=Path, help="a new folder for the hand-ins and reports")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    total: Counter[str] = Counter()
    with TemporaryDirectory() as scratch:
        for task in args.tasks:
            question = zipfile.Path(args.zip, f"{TASKS[task]}/")
            tally = measure(task, question, (args.keep or Path(scratch)).resolve(), args)
            report(task, tally)
            total += tally
    report("All", total)
    print("Attempts by students of the National University of Singapore (Hu et al., ASE 2019).")


if __name__ == "__main__":
    main()
