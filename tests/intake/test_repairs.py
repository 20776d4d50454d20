"""Repairs: each is run here, to see that it does what the student meant."""

import subprocess
import sys
from pathlib import Path

import pytest
from downloads import CAKE, NIM, code, doubt, notebook, small_assignment, write_folder

from harness.intake.repairs import repairs
from harness.intake.unpack import read_folder

ENTRY = "cake_picker.py"
STARTER = {path.name: path.read_text() for path in CAKE.starter.glob("*.py")}
MINE = """
class CakePicker:
    def __init__(self, cake):
        self.cake = cake

    def pick(self):
        return 7
"""
GREEDY = MINE.replace("7", "1")
DEMO = "picker = CakePicker([])\nwhile True:\n    print(input(), picker.pick())\n"


def app(call, build="CakePicker"):
    return (
        STARTER["cake_app.py"]
        .replace("picker.pick()", f"picker.{call}")
        .replace(".CakePicker(", f".{build}(")
    )


def offered(files, assignment=CAKE):
    return repairs(
        {path: text.encode() for path, text in files.items()},
        assignment,
        assignment.code_parts[0].task,
    )


def output(folder, repair, script="import cake_picker as m; print(m.CakePicker([7]).pick())"):
    write_folder(folder, repair.code | {"cake.py": STARTER["cake.py"]})
    command = [sys.executable, "-S", "-B", "-c", script]
    done = subprocess.run(command, cwd=folder, input="", capture_output=True, text=True, timeout=30)
    return done.stdout.strip() + done.stderr


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({ENTRY: MINE + DEMO}, "lines 8 to 10"),
        ({ENTRY: "name = input('Zoë?'); N = 7\n" + MINE.replace("7", "N")}, "line 1"),
        ({ENTRY: "QUIET = input(\n'quiet?')\n" + MINE.replace("7", "QUIET and 7")}, "input()"),
        (
            {
                ENTRY: "import math, no_such_plt\n"
                + MINE.replace("7", "math.isqrt(49)")
                + "no_such_plt.show()"
            },
            "line 9",
        ),
        (
            {
                ENTRY: "import cake\n"
                + MINE.replace("7", "cake.THINNEST + 2")
                + "cake = cake.Cake()\n"
                + DEMO
            },
            ENTRY,
        ),
        (
            {
                ENTRY: "T = []\nT.append(7)\n"
                + MINE.replace("7", "T[0]")
                + "def main():\n    input()\nmain()"
            },
            "line 12",
        ),
        (
            {
                ENTRY: "import dp\n" + MINE.replace("7", "dp.f()"),
                "dp.py": "N = 7\ndef f(): return N\ncake = input()",
            },
            "dp.py",
        ),
        (
            {
                ENTRY: "from p.a import f\n" + MINE.replace("7", "f()"),
                "p/a.py": "from .b import f",
                "p/b.py": "def f(): return 7\nexit()",
            },
            "p/b.py",
        ),
        (
            {
                ENTRY: "import cake_app\n" + MINE,
                "cake_app.py": "import cake_picker\nwhile True: input()",
            },
            "line 1",
        ),
        ({ENTRY: "from cake_app import *\n" + MINE}, "line 1"),
        ({ENTRY: "!pip install pygame\n" + MINE}, "notebook commands"),
        ({ENTRY: "class Node: pass\n" + MINE.replace("CakePicker", "Mine")}, "Mine"),
        ({ENTRY: MINE.replace("def pick", "def choose")}, "choose()"),
        (
            {
                ENTRY: MINE.replace("def pick", "def go").replace("7", "self.picks()")
                + "    def picks(self): return 7"
            },
            "go()",
        ),
        ({ENTRY: (MINE + DEMO).replace("CakePicker", "Mine").replace("pick(", "go(")}, "Mine"),
        (
            {ENTRY: GREEDY + "    def best(self): return 7", "cake_app.py": app("best()")},
            "as cake_app.py does",
        ),
        (
            {
                ENTRY: GREEDY + "    def best(self): return self.pick() + 6\n" + DEMO,
                "cake_app.py": app("best()"),
            },
            "best()",
        ),
        (
            {
                ENTRY: GREEDY + "    def best(self, c): return c[0]",
                "cake_app.py": app("best(self.cake)"),
            },
            "best(",
        ),
        (
            {
                ENTRY: MINE.replace("(self):", "(self, dp=False):").replace("7", "7 if dp else 1"),
                "cake_app.py": app("pick(dp=True)"),
            },
            "dp=True",
        ),
        (
            {
                ENTRY: GREEDY + "class Best(CakePicker):\n    def pick(self): return 7",
                "cake_app.py": app("pick()", "Best"),
            },
            "Best",
        ),
        (
            {ENTRY: STARTER[ENTRY], "mine.py": MINE.replace("CakePicker", "Best") + "input()"},
            "mine.py",
        ),
    ],
)
def test_the_first_repair_is_what_was_meant(tmp_path, files, words):
    found = offered(files)
    assert 1 <= len(found) <= 3
    assert words in found[0].change
    assert output(tmp_path, found[0]) == "7"
    for path, text in files.items():
        after = found[0].code[path].decode().split("\n")
        for before, line in zip(text.split("\n"), after, strict=False):
            assert "return 7" not in before or "return 7" in line
        assert len(after) >= len(text.split("\n"))


@pytest.mark.parametrize(
    "files",
    [
        {},
        STARTER,
        STARTER | {ENTRY: GREEDY + "    def best(self): return 7\n    def draw(self): return 1"},
        {ENTRY: MINE.replace("return 7", "while True: input()")},
        {ENTRY: MINE + "if __name__ == '__main__':\n    input()"},
        {ENTRY: "import sys\nsys.setrecursionlimit(9999)\nM = dict()\n" + MINE.replace("7", "M")},
        {ENTRY: GREEDY + MINE.replace("CakePicker", "BruteForce")},
        {ENTRY: GREEDY + "    def worth(self): return 7", "test.py": "p.worth(); p.pick()"},
        {ENTRY: "x = " + "(" * 5000},
        {ENTRY: "x = " + "-" * 50_000 + "1"},
        {ENTRY: MINE + "x = " + "1+" * 100_000 + "1"},
        {ENTRY: MINE + "x = " + "1+" * 900 + "1"},
        {ENTRY: "\0"},
    ],
)
def test_nothing_applies(files):
    assert offered(files) == []


def test_no_sample_needs_a_repair():
    folders = sorted((Path(__file__).parents[1] / "samples/pickers").glob("*/"))
    assert len(folders) > 30
    for folder in folders:
        assert offered({path.name: path.read_text() for path in folder.glob("*.py")}) == []


def test_renamed_functions(tmp_path):
    starter = {"a.py": "def nth(n): ...\ndef nth_list(count): ..."}
    assignment = small_assignment(tmp_path, ("a.py", "nth", "nth_list"), starter=starter)
    source = "def add(a, b): ...\ndef getNthList(n): return [n]\ndef getNth(n): return n\ninput()"
    first = offered({"a.py": source}, assignment)[0]
    assert output(tmp_path, first, "import a; print(a.nth(1), a.nth_list(2))") == "1 [2]"


PLAN = GREEDY + "\n    def plan(self):\n        return 7\n"
SCRIPT = "import cake_picker\npicker = cake_picker.CakePicker([])\n"


@pytest.mark.parametrize(
    ("files", "words", "is_repaired"),
    [
        ({ENTRY: PLAN, "cake_app.py": app("plan()")}, "cake_app.py calls plan()", True),
        ({ENTRY: PLAN, "my game.py": SCRIPT + "picker.plan()"}, "my game.py calls plan()", True),
        ({ENTRY: PLAN + "def main(): CakePicker([]).plan()\nmain()"}, "calls plan()", True),
        (
            {
                ENTRY: STARTER[ENTRY] + "    def plan(self): return 7",
                "compare.py": SCRIPT + "picker.plan(), picker.pick()",
            },
            "compare.py calls plan()",
            True,
        ),
        (
            {
                ENTRY: GREEDY + MINE.replace("CakePicker", "Best"),
                "cake_app.py": app("pick()", "Best"),
            },
            "calls Best()",
            True,
        ),
        (
            {
                ENTRY: MINE.replace("(self):", "(self, dp=False):").replace("7", "7 if dp else 1"),
                "cake_app.py": app("pick(True)"),
            },
            "its own arguments",
            True,
        ),
        ({ENTRY: GREEDY, "cake_app.py": app("cake.best()")}, "no longer calls pick()", False),
        ({ENTRY: PLAN, "cake_app.py": app("plan(")}, "no longer calls pick()", False),
        ({f"src/{ENTRY}": PLAN, "play.py": SCRIPT + "picker.plan()"}, "calls plan()", False),
        (STARTER | {ENTRY: PLAN, "cake_app (1).py": app("plan()")}, "calls plan()", False),
        ({"a.ipynb": notebook(PLAN, "CakePicker([]).plan()")}, "calls plan()", False),
    ],
)
def test_a_script_that_calls_something_else_waits(tmp_path, files, words, is_repaired):
    submission = read_folder(write_folder(tmp_path / "ada", files), CAKE)
    assert words in doubt(submission)
    found = repairs(code(submission), CAKE, CAKE.code_parts[0].task)
    assert any(repair.in_use for repair in found) == is_repaired
    if is_repaired:
        assert found[0].in_use
        assert output(tmp_path / "run", found[0]) == "7"


@pytest.mark.parametrize(
    "files",
    [
        STARTER | {ENTRY: PLAN},
        {ENTRY: PLAN, "cake_app.py": "# mine\n" + STARTER["cake_app.py"]},
        {ENTRY: PLAN, "cake_app.py": STARTER["cake_app.py"] + "("},
        {ENTRY: PLAN, "test.py": SCRIPT + "assert picker.plan() == picker.pick()"},
        {ENTRY: PLAN.replace("return 1", "return self.plan()"), "t.py": SCRIPT + "picker.plan()"},
        {ENTRY: PLAN + DEMO},
    ],
)
def test_a_script_that_calls_what_is_marked_raises_no_doubt(tmp_path, files):
    assert doubt(read_folder(write_folder(tmp_path, files), CAKE)) is None
    assert not any(repair.in_use for repair in offered(files))


def test_a_game_that_calls_another_function(tmp_path):
    game = (NIM.starter / "nim_game.py").read_text()
    files = {
        "nim_player.py": "def pick(tokens): return 1\ndef best(n): return n % 4 or pick(n)\n",
        "nim_game.py": game.replace("import pick", "import best as pick"),
    }
    assert "calls best()" in doubt(read_folder(write_folder(tmp_path / "ada", files), NIM))
    first = offered(files, NIM)[0]
    assert first.in_use
    assert output(tmp_path, first, "from nim_player import pick; print(pick(7), pick(8))") == "3 1"
