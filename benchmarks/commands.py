"""Times the commands that follow marking, in processor seconds, for a small and a large class.

Each student has a tutor's marks for two written parts, and the class has been exported to Moodle,
so a new mark must reach the student's page, the class page, the tables and the export. To spare
marking thousands of hand-ins, three are marked, and their findings are copied under other names.
"""

import argparse
import compileall
import os
import resource
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from command import GRADE

from harness.review.app import make_app
from harness.review.marks import Marks
from harness.workspace import store
from harness.workspace.gradebook import open_gradebook
from harness.workspace.mark_requests import giving

RIGHT = """def total(numbers):
    result = 0
    for number in numbers:
        if number > 0:
            result += number
    return result
"""
ASSIGNMENT = """from harness import Assignment, Calls, CodePart, WrittenPart
CASES = [([],), ([1],), ([2, -1],), ([3, 4, -5],), ([1, 2, 3],)]
ASSIGNMENT = Assignment("week", "Week", [
    CodePart("a", "Total", Calls("total.py", "total", CASES), correct=6),
    WrittenPart("b", "Why", 2),
    WrittenPart("c", "Cost", 2),
])
"""
FILES = {
    "config.yaml": "assignment: week\nseed: 1\n",
    "week/assignment.py": ASSIGNMENT,
    "week/total.py": RIGHT,
    "week/public/assignment.md": "Add up the positive numbers.",
    "week/public/starter/total.py": "def total(numbers):\n    pass\n",
    "class/s0/total.py": RIGHT.replace("result", "so_far"),
    "class/s1/total.py": "def total(numbers):\n    return sum(n for n in numbers if n > 0)\n",
    "class/s2/total.py": RIGHT.replace("+=", "="),
    **{f"class/s{n}/answers.txt": "(b) Each is added once.\n(c) Linear." for n in range(3)},
}
ARGS = argparse.Namespace(assignment=None, config=None, reports=Path("reports"))


def grade(*words: str) -> float:
    """The processor seconds of the command and its workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([GRADE, *words, "--jobs", "1"], stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def make_course(size: int) -> None:
    """In the current folder."""
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    grade("class")
    book, ids = open_gradebook(ARGS), [str(number) for number in range(size)]
    for id in ids:
        record = book.records[int(id) % len(book.records)]
        store.stage(ARGS.reports, "", replace(record, id=id, name=f"Student {id}", digest=id), {})
    store.commit(ARGS.reports, replace(book.manifest, ids=ids), set(ids))
    book = open_gradebook(ARGS)
    written = book.course.assignment.parts[1:]
    book.tutor.save(
        [giving(book, r, part, 1, "Say more.") for r in book.records for part in written]
    )
    header = "Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments\n"
    rows = (f"Participant {id},Student {id},,10,-,\n" for id in ids)
    Path("sheet.csv").write_text(header + "".join(rows))
    grade("export", "moodle", "sheet.csv")


def key_press() -> Callable[[int], float]:
    """Times the request that gives one mark. The reports follow later, as after `grade mark`."""
    client = make_app(Marks(ARGS, "tutor"), "token").test_client()
    students = client.get("/class?token=token").get_json()["students"]

    def press(turn: int) -> float:
        seen = {students[turn]["key"]: students[turn]["entries"]["c"]["version"]}
        body = {"action": "give", "part": "c", "seen": seen, "value": 2}
        began = time.process_time()
        reply = client.post("/marks?token=token", json=body, headers={"Origin": "http://localhost"})
        assert reply.status_code == 200, reply.text
        return time.process_time() - began

    return press


def measure(size: int, turns: int) -> dict[str, float]:
    def middle(action: Callable[[int], float]) -> float:
        return median(map(action, range(turns)))

    def export(turn: int) -> float:
        with Path("sheet.csv").open("a") as sheet:  # so that it is a new download
            sheet.write(f"Participant {size + turn},Absent {turn},,10,-,\n")
        return grade("export", "moodle", "sheet.csv")

    make_course(size)
    return {
        "`grade mark`": middle(lambda turn: grade("mark", str(turn), "b", "2")),
        "`grade export moodle`": middle(export),
        "a key press in the review": middle(key_press()),
        "`grade kit`": grade("kit", "kit.zip"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[30, 3000])
    parser.add_argument("--turns", type=int, default=3, help="of which the median is given")
    args, columns, start = parser.parse_args(), [], Path.cwd()
    compileall.compile_dir(Path(__file__).parents[1] / "harness", quiet=2)  # as an install does
    for size in args.sizes:
        with TemporaryDirectory() as folder:
            os.chdir(folder)
            columns.append(measure(size, args.turns))
            os.chdir(start)
    print("| Processor seconds |", " | ".join(f"{size:,} students" for size in args.sizes), "|")
    print("|---" * (len(columns) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(f"{column[row]:.3f}" for column in columns), "|")


if __name__ == "__main__":
    main()
