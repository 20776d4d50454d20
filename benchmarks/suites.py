"""Compares `Tests` with other people's own test runners, on their own suites, unchanged.

CHECKOUT is a checkout of one of these:

exercism/python. Each practice suite that plain pytest passes is set as hidden tests. The example
and a faulty variant of it are handed in, and must fail just the tests that they fail under pytest.

gradescope/autograder_samples. The sample hand-ins of its Python suite must get the scores that
gradescope-utils' own runner gives, which must be installed. Files that are refused are named.
"""

import argparse
import ast
import json
import os
import random
import resource
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from command import GRADE

POINTS = 100
MOST_VARIANTS = 12  # that are tried, to find one that passes some tests and fails others
REPEATS = 8  # of pytest, on a variant that uses chance
MOST_SECONDS, MOST_BYTES = 20, 2 << 30  # for a variant, which may never end
PAIRS = [(ast.Add, ast.Sub), (ast.And, ast.Or), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn)]
PAIRS += [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Mult, ast.FloorDiv)]
SWAPS = dict(PAIRS) | {other: one for one, other in PAIRS}
ASSIGNMENT = """
from harness import Assignment, CodePart, Tests
ASSIGNMENT = Assignment("week", "Week", [CodePart("a", "Tests", Tests({!r}, {!r}), {})])
"""
RECORDER = """
import json
passed = {}
def pytest_runtest_logreport(report):
    if report.failed or (report.when == "call" and report.passed):
        passed[report.nodeid] = passed.get(report.nodeid, True) and report.passed
def pytest_sessionfinish():
    with open("passed.json", "w") as file:
        json.dump(passed, file)
"""
THEIR_RUNNER = """
import unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
with open("results.json", "w") as file:
    JSONTestRunner(stream=file).run(unittest.defaultTestLoader.discover("tests"))
"""

Files = dict[str, bytes]


class Refused(Exception):
    """`grade` would not mark the class."""


def lay(folder: Path, files: Files) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def marked(home: Path, week: Files, hand_ins: dict[str, Files]) -> dict[str, Any]:
    """The part's results, by hand-in."""
    files = {f"week/{name}": data for name, data in week.items()}
    files |= {f"class/{id}/{n}": data for id, own in hand_ins.items() for n, data in own.items()}
    lay(home, files | {"config.yaml": b"seed: 1\nassignment: week\n"})
    done = subprocess.run([GRADE, "class", "--jobs", "1"], cwd=home, capture_output=True, text=True)
    if done.returncode:
        raise Refused(done.stderr.strip())
    results = json.loads((home / "reports/results.json").read_text(encoding="utf-8"))
    return {each["id"]: each["parts"]["a"] for each in results["submissions"]}


def limit() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def under_pytest(folder: Path, files: Files, tests: str) -> dict[str, bool]:
    """Whether each test that is not skipped passes. Empty if they could not all be run."""
    lay(folder, files | {"recorder.py": RECORDER.encode(), "pytest.ini": b""})
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0"}
    command = [sys.executable, "-m", "pytest", "-p", "recorder", "--tb=no", tests]
    try:
        done = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, preexec_fn=limit, timeout=120
        )
    except subprocess.TimeoutExpired:
        return {}
    return json.loads((folder / "passed.json").read_text()) if done.returncode in (0, 1) else {}


def variants(source: bytes, rng: random.Random) -> Iterator[bytes]:
    """Each has one operator or value changed, or one `return` that gives nothing."""
    places = [*range(len([*ast.walk(ast.parse(source))]))]
    rng.shuffle(places)
    for place in places:
        tree = ast.parse(source)
        match node := [*ast.walk(tree)][place]:
            case ast.BinOp(op=op) | ast.BoolOp(op=op) if type(op) in SWAPS:
                node.op = SWAPS[type(op)]()
            case ast.Compare(ops=[op]) if type(op) in SWAPS:
                node.ops = [SWAPS[type(op)]()]
            case ast.Constant(int(value)):
                node.value = value + 1
            case ast.Return(ast.expr()):
                node.value = None
            case _:
                continue
        yield ast.unparse(tree).encode()


def exercise(folder: Path, scratch: Path, counts: Counter[str]) -> Iterator[str]:
    """Each way in which the marker and pytest differ."""
    names = json.loads((folder / ".meta/config.json").read_text())["files"]
    file, tests = names["solution"][0], names["test"][0]
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    sources = {"example": (folder / names["example"][0]).read_bytes()}
    files[file] = sources["example"]
    due = {"example": under_pytest(scratch / "plain", files, tests)}
    if not due["example"] or not all(due["example"].values()):
        print(f"{folder.name}: left out, since plain pytest does not pass it", flush=True)
        return
    counts["suites"] += 1
    tries = variants(files[file], random.Random(folder.name))
    for _, variant in zip(range(MOST_VARIANTS), tries, strict=False):
        passed = under_pytest(scratch / "plain", files | {file: variant}, tests)
        # One that fails only by chance cannot be compared.
        repeats = range(REPEATS * any(word in variant for word in (b"random", b"secrets")))
        again = (under_pytest(scratch / "plain", files | {file: variant}, tests) for _ in repeats)
        if not all(passed.values()) and all(each == passed for each in again):
            sources["faulty"], due["faulty"] = variant, passed
            if any(passed.values()):
                break
    files["assignment.py"] = ASSIGNMENT.format(file, tests, POINTS).encode()
    try:
        parts = marked(scratch / "course", files, {id: {file: sources[id]} for id in sources})
    except Refused as refusal:
        yield f"refused: {refusal}"
        return
    for id, passed in due.items():
        part, failed = parts[id], {test for test in passed if not passed[test]}
        differing = failed ^ set(part["failed_tests"] or ())
        share = round(POINTS * (1 - len(failed) / len(passed)), 2)
        counts[f"{id}: hand-ins"] += 1
        counts[f"{id}: tests"] += len(passed)
        counts[f"{id}: tests that agree"] += max(0, part["moves_judged"] - len(differing))
        counts[f"{id}: marks that wait"] += part["mark"] is None
        if differing or part["moves_judged"] != len(passed):
            yield f"{id}: ran {part['moves_judged']} of {len(passed)}; {sorted(differing)} differ"
        elif part["mark"] != share and (part["mark"] is not None or id == "example"):
            yield f"{id}: {part['mark']}, not {share}. {part['reason']}"
        elif part["mark"] is None and share:
            print(f"{folder.name}: {id} passes {share}% and waits. {part['reason']}", flush=True)


def exercism(checkout: Path, scratch: Path, only: list[str] | None) -> int:
    counts, differences = Counter[str](), 0
    for folder in sorted((checkout / "exercises/practice").iterdir()):
        if only and folder.name not in only:
            continue
        for difference in exercise(folder, scratch, counts):
            print(f"{folder.name}: DIFFERS: {difference}", flush=True)
            differences += 1
    for name, count in counts.items():
        print(f"{count:>6,} {name}")
    return differences


def gradescope(checkout: Path, scratch: Path) -> int:
    source, file = checkout / "python/src", "calculator.py"
    tests = {f"tests/{path.name}": path.read_bytes() for path in (source / "tests").glob("*.py")}
    hand_ins = {path.parent.name: {file: path.read_bytes()} for path in source.glob(f"*/{file}")}

    def theirs(id: str) -> tuple[float, float]:
        folder = lay(scratch / "plain", tests | hand_ins[id])
        command = [sys.executable, "-c", THEIR_RUNNER]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
        if done.returncode:
            sys.exit(f"Their runner failed. Is gradescope-utils installed?\n{done.stderr}")
        results = json.loads((folder / "results.json").read_text())
        return results["score"], sum(test.get("max_score", 0) for test in results["tests"])

    while True:
        week = {"assignment.py": ASSIGNMENT.format(file, "tests", theirs("solution")[1]).encode()}
        try:
            parts = marked(scratch / "course", week | tests | hand_ins["solution"], hand_ins)
            break
        except Refused as refusal:
            name = next((name for name in tests if name in str(refusal)), None)
            if name is None:
                raise
            print(f"Left out {name}{str(refusal).partition(name)[2]}")
            del tests[name]
    differences = 0
    for id, part in sorted(parts.items()):
        score, most = theirs(id)
        ours = part["suggested"] if part["mark"] is None else part["mark"]
        notes = ", and waits" * (part["mark"] is None) + ": DIFFERS" * (ours != score)
        print(f"{id}: their runner gives {score:g} of {most:g}, and the marker {ours}{notes}")
        differences += ours != score
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path, metavar="CHECKOUT")
    parser.add_argument("--only", nargs="+", metavar="EXERCISE", help="default: every exercise")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if (args.checkout / "exercises/practice").is_dir():
            differences = exercism(args.checkout, Path(scratch), args.only)
        elif (args.checkout / "python/src/tests").is_dir():
            differences = gradescope(args.checkout, Path(scratch))
        else:
            parser.error(f"{args.checkout} is a checkout of neither repository")
    print(f"{differences} differences")
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
