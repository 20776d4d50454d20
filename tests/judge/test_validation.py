"""An author's mistake is one message, with its file and line, and nobody is marked."""

import pytest
from conftest import write_files

FILES = {
    "config.yaml": "seed: 1\nmoves: 1000\nassignment: own\n",
    "class/ann/work.py": "def size(n): return 7\n",
    "own/public/checks.py": "",
    "own/test_broken.py": "import work\ndef test_it(:\n",
    "own/test_itself.py": "def size(n): return n\ndef test_it(): assert size(1) == 1\n",
    "own/test_starts.py": "import subprocess\ndef test_it(): subprocess.run(['true'])\n",
    "own/work.py": """
        def size(n): return abs(n)
        def thing(n): return object()
        def shows(n): print(n)
        def typo(n): return m
    """,
}
# The helper is on line 3, and the part on line 5.
ASSIGNMENT = """\
from collections import Counter
from harness import Assignment, Calls, CodePart, Game, Methods, Rules, Seat, Setup, Tests
{helper}
NIM = int, lambda case, left: [1, 2][:left], lambda case, left, move: left - move
ASSIGNMENT = Assignment("own", "Own", [CodePart("a", "A", {task}, 4)])
"""
SIZE = 'Calls("work.py", "size", [(1,), (-2,)]{})'
DRAWN = 'Calls("work.py", "size", helper)'
GAME = 'Game("work.py", Rules(*NIM, outcome=lambda case, left: 1, seat=helper), {})'
SEAT = "def helper(student, case): return Seat(student.size)"
HELPER, PART = "assignment.py, line 3", "assignment.py, line 5"
MISTAKES = [
    ("from public.checks import best", SIZE.format(""), HELPER, "from .public import"),
    ("import no_such", SIZE.format(""), HELPER, "Check its spelling, or install it"),
    ("from harness import Call5", SIZE.format(""), HELPER, "The names to import are in"),
    ("", 'Program("work.py", ["1"])', PART, "top of the file: from harness import Program"),
    ("helper = 1 / 0", SIZE.format(""), HELPER, "ZeroDivisionError: division by zero.\n"),
    ("raise SystemExit", SIZE.format(""), HELPER, "SystemExit"),
    ("", 'Calls("size", "work.py", [(1,)])', PART, "starts with the file"),
    ("", 'Calls("../work.py", "size", [(1,)])', PART, "starts with the file"),
    ("", 'Calls("other.py", "size", [(1,)])', PART, "no model answer other.py"),
    ("", 'Calls("work.py", "size", [1, 2])', PART, "with the comma"),
    ("", 'Calls("work.py", "size", iter(tuple, 0))', PART, "without calling it"),
    ("", 'Calls("work.py", "size", [(Counter("a"),)])', PART, "holds a Counter"),
    ("", 'Calls("work.py", "thing", [(1,)])', PART, "observe="),
    ("", 'Calls("work.py", "shows", [(1,)])', PART, "doing nothing would get full marks"),
    ("", 'Calls("work.py", "typo", [(1,)], skip_crashes=True)', "work.py, line 4", "NameError"),
    ("def helper(rng, size): yield (rng.randrange(size),)", DRAWN, HELPER, "with size 0"),
    ("def helper(got, expected): pass", SIZE.format(", check=helper"), HELPER, "(args, got,"),
    ("def helper(*_): return 'no'", SIZE.format(", check=helper"), HELPER, "accepts any"),
    ("def helper(n): return n.key", SIZE.format(", observe=helper"), HELPER, "`observe` fails"),
    ("", 'Methods("work.py", "Heap", [["pop"]])', PART, "needs its comma"),
    ("", 'Tests("work.py", "test_broken.py")', "test_broken.py, line 2", "SyntaxError"),
    ("", 'Tests("work.py", "test_itself.py")', PART, "does nothing gets full marks"),
    ("", 'Tests("work.py", "test_starts.py")', "test_starts.py, line 2", "use a Program part"),
    ("def helper(student): pass", GAME.format("[5]"), HELPER, "(student, case)"),
    (SEAT, GAME.format("[Setup(5, True)]"), PART, "student_starts=True"),
    (SEAT, GAME.format("[0]"), PART, "no case asks anything"),
]


def refusal(grade, home, files):
    write_files(home, files)
    done = grade("class", "--jobs", 1)
    assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
    assert not (home / "reports" / "results.json").exists()
    return done.stderr


@pytest.mark.parametrize(("helper", "task", "place", "said"), MISTAKES)
def test_a_mistake_is_named_with_its_line(grade, tmp_path, helper, task, place, said):
    assignment = ASSIGNMENT.format(helper=helper, task=task)
    message = refusal(grade, tmp_path, {**FILES, "own/assignment.py": assignment})
    assert f"{place}: " in message and said in message


def test_a_starter_with_the_answer_in_it_is_refused(grade, tmp_path):
    files = {
        "own/assignment.py": ASSIGNMENT.format(helper="", task=SIZE.format("")),
        "own/public/starter/work.py": "size = abs",
    }
    assert "starter/work.py: the starter gets full marks" in refusal(grade, tmp_path, FILES | files)


def test_the_old_form_points_to_the_upgrade_step(grade, tmp_path):
    files = {"own/exam.py": "", "own/public/assignment.py": ""}
    assert "CHANGELOG.md" in refusal(grade, tmp_path, FILES | files)
