"""A task's place in an assignment: a new kind in one file, a fixed driver, and `about`."""

import json
import subprocess
import sys

import pytest
from conftest import mark_class, run_grade, unpack, write_files

# A whole kind of task: the student's file must define some constants.
CONSTANTS = """
from dataclasses import dataclass

from harness.model.faults import Fault
from harness.model.records import Failure
from harness.model.runs import Case, Run, Suite
from harness.model.story import Fact, Story
from harness.model.task import Task


@dataclass(frozen=True)
class Constants(Task):
    def set_suite(self, context):
        return Suite(0, [Case("DOZEN", 12, 0, 0), Case("SCORE", 20, 0, 0)])

    def drive(self, child, name):
        child.answers.append(getattr(child.load(), name, None))

    def run(self, session, cases, options):
        runs = []
        for case, reply in zip(cases, session.ask(cases, options)):
            wrong = None if reply.answers == [case.key] else Fault.WRONG_ANSWER
            runs.append(Run(case, options, reply, 1, reply.fault or wrong, reply.error))
        return runs

    def failure(self, attempt, run):
        return Failure(f"{run.case.data} is wrong.", run.case.data)

    def tell(self, findings):
        return Story((Fact("The constant", findings.failure.case),) if findings.failure else ())
"""
WEEK = {
    "config.yaml": "seed: 1\nmoves: 1000\nassignment: week\n",
    "week/assignment.py": """
        from harness import Assignment, Calls, CodePart, WrittenPart, judge_complexity
        from .public.constants import Constants

        def lists(rng, size):
            while True:
                yield (rng.choices(range(4 * size + 1), k=size),)

        ASSIGNMENT = Assignment("week", "Week", [
            CodePart("a", "Pairs", Calls("work.py", "pairs", lists), 4, efficient=1),
            CodePart("b", "Total", Calls("work.py", "total", lists), 4, efficient=1),
            WrittenPart("c", "Running time", 2, judge_complexity, about="b"),
            CodePart("d", "Largest", Calls("driver.py", "run", lists), 4, forbid=["max"]),
            CodePart("e", "Constants", Constants("work.py"), 2),
        ], fixed=["driver.py", "adapter.py"])
    """,
    "week/public/constants.py": CONSTANTS,
    "week/public/assignment.md": "# Week",
    "week/public/starter/driver.py": "import adapter\ndef run(items): return adapter.ask(items)",
    "week/public/starter/adapter.py": "from top import top\ndef ask(items): return top(items)",
    "week/public/starter/top.py": "def top(items):\n    return 0\n",
}
WORK = """
DOZEN, SCORE = 12, 20
def pairs(items):
    return sum(a > b for a in items for b in items)
def total(items):
    return sum(item for item in items)
"""
TOP = """
NONE = -1
def top(items):
    best = NONE
    for item in items:
        if item > best:
            best = item
    return best
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("seam")
    write_files(home, WEEK | {"week/work.py": WORK, "week/top.py": TOP})
    return home


@pytest.fixture(scope="module")
def parts(home):
    hand_ins = {
        "ann": {"work.py": WORK, "top.py": TOP, "answers.md": "(c) O(n)"},
        "bob": {
            "work.py": WORK.replace("20", "'twenty'"),
            "top.py": TOP.replace(">", "<"),
            "driver.py": "def run(items): return max(items, default=-1)",
            "answers.md": "(c) O(n^2)",
        },
        "cyd": {"work.py": WORK, "top.py": "def top(items): return max(items, default=-1)"},
        "dee": {"work.py": WORK},
    }
    return {id: row["parts"] for id, row in mark_class(home, hand_ins).items()}


def test_a_claim_is_held_against_the_part_that_it_is_about(parts):
    assert (parts["ann"]["c"]["suggested"], parts["bob"]["c"]["suggested"]) == (2, None)
    assert parts["bob"]["c"]["status"] != "agrees"


def test_a_student_hands_in_only_the_file_that_a_fixed_driver_imports(parts):
    assert parts["ann"]["d"]["mark"] == 4
    assert parts["dee"]["d"]["verdict"] == "no-submission"
    assert "top.py" in parts["dee"]["d"]["summary"]


def test_the_file_behind_a_driver_is_mended_and_checked_for_what_is_forbidden(parts):
    assert parts["bob"]["d"]["verdict"] == "wrong-answer"
    assert parts["bob"]["d"]["mend"]["file"] == "top.py"
    assert parts["cyd"]["d"]["verdict"] == "forbidden"


def test_a_kind_of_task_in_one_file_is_marked_and_retold(home, parts):
    assert parts["ann"]["e"]["mark"] == 2
    assert parts["bob"]["e"]["failure"]["case"] == "SCORE"
    assert "The constant" in (home / "reports/students/bob.html").read_text()


def test_the_kit_runs_them_all(home, parts):
    assert run_grade("kit", "kit.zip", cwd=home).returncode == 0
    unpack(home / "kit.zip", home)
    command = [sys.executable, "-IS", home / "week-kit/check.py", home / "class/ann", "--json"]
    marks = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["parts"]
    assert [marks[label]["mark"] for label in "abde"] == [5, 5, 4, 2]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (', about="b"', "", "line 11: part (c) asks for a running time, and there are several"),
        ('about="b"', 'about="c"', "line 11: `about` is 'c'. Give the label of a code part"),
        (
            '"adapter.py"]',
            '"adapter.py", "top.py"]',
            "line 12: driver.py is `fixed` and imports no",
        ),
    ],
)
def test_an_authors_mistake_is_named(tmp_path, old, new, said):
    changed = {"week/assignment.py": WEEK["week/assignment.py"].replace(old, new)}
    files = {"week/work.py": WORK, "week/top.py": TOP, "class/ann/work.py": WORK}
    write_files(tmp_path, WEEK | changed | files)
    done = run_grade("class", cwd=tmp_path)
    assert done.returncode == 2
    assert said in done.stderr
